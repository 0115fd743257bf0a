"""The self-test: a short motion on the hoist that shows reversed joints and wrong IMU conventions.

A reversed joint follows its command and reports consistent values, so only the physics gives it away. Each
joint is negated in turn, and the test fails if that explains its limb's torques much better.
"""

from collections.abc import Generator

import numpy as np
import pinocchio as pin

from pliant_core.estimation.estimator import compute_torque_residuals
from pliant_core.estimation.readings import SensorReading
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import HAND
from pliant_core.interfaces.states import Sensors
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.model import build_model

LEG_TICKS = 200
"""Each leg is lifted for this long, while arms and waist move throughout."""
TICK_COUNT = 2 * LEG_TICKS
LIFT_RATIO = 0.11
"""How far a foot is lifted, as a share of the pelvis' height."""
KNEE_GAIN_RATIO = 0.3
"""Soft knees leave the weight on the hoist, and limit the torque of a reversed one."""
HIP_WAVES = ((0.1, 2.0), (0.05, 3.0), (0.05, 1.4))
"""Amplitude in rad and frequency in Hz for a leg's first three joints."""
WAIST_WAVE = (0.12, 1.1)
ARM_AMPLITUDE_RAD = 0.35
ARM_FREQUENCIES_HZ = (0.5, 0.37, 0.62, 0.75, 0.44, 0.56, 0.69)
MAX_TRACKING_ERROR_RAD = 0.45
MAX_COST_RATIO = 0.75
"""A negated joint is reported if it leaves less than this share of the squared residual."""
NOISE_RATIO = 0.004
"""The residual that counts as noise, as a share of a joint's torque limit."""
MAX_GYRO_ERROR_RAD = 0.03
GYRO_SPAN_TICKS = 20
SMOOTHING_TICKS = 7


class SelfTest:
    """Add `offset` to the stance and call `advance_test`, once per tick, until `failure` is no longer None."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._model = robot, build_model(robot)
        lift = _compute_leg_lift(robot, LIFT_RATIO * self._model["height"][0])
        self._offsets = _plan_motion(robot, lift)
        self.gain_ratios = np.ones(len(robot.joints))
        """The share of each joint's stiffness during the ramp and the test."""
        self.gain_ratios[robot.legs[[0, 1], lift[robot.legs].argmax(axis=1)]] = KNEE_GAIN_RATIO
        self._readings = SensorReading.zeros(TICK_COUNT)
        self.restart()

    def restart(self) -> None:
        self._tick, self._analysis = 0, self._analyse_readings()
        self.failure: str | None = None
        """The cause of a failed test, "" after a passed one, and None until then."""

    @property
    def offset(self) -> Array:
        """rad, a joint vector."""
        return self._offsets[min(self._tick, TICK_COUNT - 1)]

    def advance_test(self, sensors: Sensors) -> None:
        """Record a reading or, after the motion, analyse one hypothesis, which takes a few milliseconds."""
        if self._tick == TICK_COUNT:
            try:
                next(self._analysis)
            except StopIteration as end:
                self.failure = end.value
            return
        for name in SensorReading.dtype.names or ():
            values = getattr(sensors, name)
            self._readings[name][self._tick, : len(values)] = values
        error = np.abs(self._robot.stance + self.offset - sensors.q)
        if error.max() > MAX_TRACKING_ERROR_RAD:
            joint = self._robot.joints[error.argmax()]
            self.failure = f"{joint} stays {error.max():.2f} rad from its target: it is reversed or blocked"
        self._tick += 1

    def interrupt_test(self, reason: str) -> str:
        """End the test early, and return the cause: a wrong IMU convention trips a guard once the robot moves."""
        cause = (
            check_imu_conventions(self._readings[: self._tick]) if self._tick > 2 * GYRO_SPAN_TICKS else ""
        )
        self.failure = cause or f"it was interrupted ({reason})"
        return self.failure

    def _analyse_readings(self) -> Generator[None, None, str]:
        if failure := check_imu_conventions(self._readings):
            return failure
        robot, limb_length = self._robot, max(self._robot.legs.shape[1], self._robot.arms.shape[1])
        limbs = [*robot.legs, *robot.arms]
        nominal = yield from self._compute_costs([])
        ratios = np.ones(len(robot.joints))
        for position in range(limb_length):  # Limbs are independent, so each negates one joint at a time.
            joints = {index: limb[position] for index, limb in enumerate(limbs) if position < len(limb)}
            costs = yield from self._compute_costs(list(joints.values()))
            ratios[list(joints.values())] = (costs / nominal)[list(joints)]
        # The waist rotates the pelvis relative to the IMU, which changes the leg torques.
        for joint in robot.waist:
            ratios[joint] = (yield from self._compute_costs([joint]))[:2].sum() / nominal[:2].sum()
        if ratios.min() < MAX_COST_RATIO:
            return f"{robot.joints[ratios.argmin()]} is reversed: the torques fit the opposite sign"
        return ""

    def _compute_costs(self, negated: list[int]) -> Generator[None, None, Array]:
        """Return the mean squared residual, in units of noise, of each leg and arm."""
        robot, readings = self._robot, self._readings.copy()
        for name in ("q", "dq", "tau"):
            readings[name][:, negated] *= -1
        residuals = compute_torque_residuals(self._model, readings)
        yield
        with_hands = self._model.copy()
        for hand in (HAND, HAND + 1):
            body = with_hands["point_body"][0, hand]
            mass, centre = with_hands["mass"][0, body], with_hands["centre"][0, body]
            centre[:] = (mass * centre + with_hands["point_offset"][0, hand]) / (mass + 1)
            with_hands["mass"][0, body] += 1
        per_hand_kg = compute_torque_residuals(with_hands, readings) - residuals
        yield
        airborne = np.arange(round(0.2 * LEG_TICKS), round(0.8 * LEG_TICKS))
        spans = (airborne, airborne + LEG_TICKS, *2 * [np.arange(SMOOTHING_TICKS, TICK_COUNT)])
        costs = []
        for joints, rows in zip((*robot.legs, *robot.arms), spans, strict=True):
            noise = NOISE_RATIO * np.maximum(robot.torque_limit[joints], robot.torque_limit[joints].mean())
            costs.append(_fit_limb(readings[rows], residuals[rows], per_hand_kg[rows], joints, noise))
            yield
        return np.array(costs)


def _compute_leg_lift(robot: Robot, height_m: float) -> Array:
    """Return the joint offsets from the stance that raise both soles by `height_m`."""
    model, data = robot.rigid_body, robot.rigid_body.createData()
    configuration, step_count = np.r_[pin.neutral(model)[:7], robot.stance], 10
    for side, leg in list(zip(SIDES, robot.legs, strict=True)) * step_count:
        frame = model.getFrameId(f"{side}_sole")
        jacobian = pin.computeFrameJacobian(model, data, configuration, frame, pin.LOCAL_WORLD_ALIGNED)
        configuration[7 + leg] += np.linalg.lstsq(jacobian[:, 6 + leg], np.eye(6)[2] * height_m / step_count)[
            0
        ]
    return np.clip(configuration[7:], robot.lower, robot.upper) - robot.stance


def _plan_motion(robot: Robot, lift: Array) -> Array:
    """Return the offsets from the stance, (ticks, joints), which start and end at zero."""
    time_s, offsets = np.arange(TICK_COUNT) * TICK_S, np.zeros((TICK_COUNT, len(robot.joints)))

    def compute_envelope(first: int, length: int, edge: int) -> Array:
        ticks = np.arange(TICK_COUNT) - first
        rise = np.clip(np.minimum(ticks, length - 1 - ticks) / edge, 0, 1)
        return rise * rise * (3 - 2 * rise)

    for side, leg in enumerate(robot.legs):
        offsets[:, leg] = np.outer(compute_envelope(side * LEG_TICKS, LEG_TICKS, 50), lift[leg])
        envelope = compute_envelope(side * LEG_TICKS + 20, LEG_TICKS - 40, 30)
        for joint, (amplitude, frequency_hz) in zip(leg, HIP_WAVES, strict=False):
            offsets[:, joint] += amplitude * envelope * np.sin(2 * np.pi * frequency_hz * time_s)
    envelope = compute_envelope(0, TICK_COUNT, 70)
    offsets[:, robot.waist] = (WAIST_WAVE[0] * envelope * np.sin(2 * np.pi * WAIST_WAVE[1] * time_s))[:, None]
    for arm in robot.arms:
        for joint, frequency_hz in zip(arm, ARM_FREQUENCIES_HZ, strict=False):
            # Each joint swings towards the wider side of its command range, which is away from the body.
            margins = robot.command_range[joint] - robot.stance[joint]
            peak_rad = np.clip(
                margins[np.abs(margins).argmax()], -2 * ARM_AMPLITUDE_RAD, 2 * ARM_AMPLITUDE_RAD
            )
            offsets[:, joint] = peak_rad * envelope * np.sin(np.pi * frequency_hz * time_s) ** 2
    return offsets


def _compute_moving_average(values: Array) -> Array:
    return np.lib.stride_tricks.sliding_window_view(values, SMOOTHING_TICKS, axis=0).mean(axis=-1)


def _fit_limb(readings: Array, residuals: Array, per_hand_kg: Array, joints: Array, noise: Array) -> float:
    """Return the mean squared residual that bias, friction, armature, gain and a hand's mass leave, plus 1."""
    projected = []
    for joint, deviation in zip(joints, noise, strict=True):
        dq, tau = readings["dq"][:, joint], readings["tau"][:, joint]
        # Each column is scaled by its parameter's prior deviation.
        columns = np.c_[
            np.full_like(dq, 2),
            6 * np.tanh(dq / 0.08),
            dq,
            0.3 * np.gradient(dq, TICK_S),
            0.1 * tau / deviation,
        ]
        regressor, target = (
            _compute_moving_average(columns),
            _compute_moving_average(np.c_[residuals[:, joint], per_hand_kg[:, joint]] / deviation),
        )
        prior = np.sqrt(len(regressor)) * np.eye(regressor.shape[1])
        regressor, target = np.r_[regressor, prior], np.r_[target, np.zeros((len(prior), 2))]
        projected.append(target - regressor @ np.linalg.lstsq(regressor, target)[0])
    residual, hand = np.concatenate(projected).T
    hand_kg = np.clip(-(residual @ hand) / max(hand @ hand, 1e-9), 0.0, 5.0)
    return float(np.mean((residual + hand_kg * hand) ** 2)) + 1.0


def check_imu_conventions(readings: Array) -> str:
    """Return what is wrong with the quaternion's order or the gyro's frame over a motion, or ""."""
    quaternions, gyro = readings["imu_quat_wxyz"], readings["gyro"]

    def compute_gyro_error(quat_wxyz: Array, is_in_world: bool = False) -> float:
        rotations = np.array([pin.Quaternion(*quat).matrix() for quat in quat_wxyz])
        span = GYRO_SPAN_TICKS
        turns = np.array([pin.log3(a.T @ b) for a, b in zip(rotations, rotations[span:], strict=False)])
        rates = np.einsum("tij,ti->tj", rotations, gyro) if is_in_world else gyro
        angles = np.cumsum(rates, axis=0) * TICK_S
        errors = turns - (angles[span:] - angles[:-span])
        return float(np.sqrt(np.mean(np.sum((errors - errors.mean(axis=0)) ** 2, axis=1))))

    error = compute_gyro_error(quaternions)
    if compute_gyro_error(np.roll(quaternions, 1, axis=1)) < error / 2:
        return "the IMU's quaternion is in xyzw order; send wxyz"
    if compute_gyro_error(quaternions, is_in_world=True) < error / 2:
        return "the gyro is in the world frame; send it in the IMU's frame"
    if error > MAX_GYRO_ERROR_RAD:
        return f"gyro and attitude differ by {error:.2f} rad; check the gyro's axes and units"
    return ""
