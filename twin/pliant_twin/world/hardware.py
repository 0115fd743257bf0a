"""Simulated motors and sensors, for one robot or a batch: delay, gains, gears, friction and noise."""

import itertools
import math

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.states import Sensors
from pliant_core.robot import Robot
from pliant_core.robot.calibration import JOINT_RANGES, Calibration
from pliant_twin.world.builder import MOTOR_STEP_S

SUBSTEPS = round(TICK_S / MOTOR_STEP_S)
NOISE = {"q": 2e-4, "dq": 0.02, "tau": 0.1, "gyro": 0.01, "accel": 0.1}
"""Standard deviations, in SI units."""
TORQUE_STEP_NM = 0.08
"""A real H1-2 reports its torque in steps of 0.06 to 0.09."""
STICTION_SPEED_RAD_S = 0.02
COGGING_PERIODS_PER_RAD = 19.0
BACKLASH_TORQUE_NM = 2.5
"""The torque, for a 70 kg robot, at which a gear's play is fully taken up."""
ATTITUDE_DRIFT_S = 3.0
FALLEN_TILT_RAD = 0.6
FALLEN_SINK_RATIO = 0.22
_SMALL_ROTATION = (
    np.array(
        [
            [[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, -1, 0]],
            [[0, 0, -1, 0], [0, 0, 0, -1], [1, 0, 0, 0], [0, 1, 0, 0]],
            [[0, 0, 0, -1], [0, 0, 1, 0], [0, -1, 0, 0], [1, 0, 0, 0]],
        ]
    )
    .transpose(2, 0, 1)
    .reshape(4, 12)
    / 2
)
"""Maps a quaternion to its three derivatives with respect to a rotation in its own frame."""


def has_fallen(tilt_error_rad: Array | float, sink_ratio: Array | float) -> Array:
    """Judge the pelvis' tilt from its target, and its drop below its target as a share of the stance's height."""
    return ~(np.less(tilt_error_rad, FALLEN_TILT_RAD) & np.less(sink_ratio, FALLEN_SINK_RATIO))


class SimulatedHardware:
    """Each tick: `send_command`, then `compute_actuation` for each physics step, then `read_sensors`.

    Arrays have one row per robot. `state` is all that changes during an episode.
    """

    def __init__(self, robot: Robot, count: int, max_delay_s: float) -> None:
        self._robot, joint_count = robot, len(robot.joints)
        self._tables = {name: np.zeros((count, joint_count)) for name in JOINT_RANGES}
        self.delay_ticks, self._sensor_lag, self._speed_gain, self._drift_step, self._noise_scale = np.zeros(
            (5, count, 1)
        )
        self._imu_bias = np.zeros((count, 6))
        self._rows = np.arange(count)
        self._noise = np.repeat(list(NOISE.values()), (joint_count,) * 3 + (3, 3))
        self.noise_size = len(self._noise) + 3
        fields = [
            (
                "commands",
                float,
                (math.floor(max_delay_s / TICK_S + 1e-9) + 2, 5, joint_count),
            ),  # Newest first.
            *(
                (name, float, joint_count)
                for name in ("motor_torque", "passive_torque", "encoder_error", "speed")
            ),
            ("reading", float, 3 * joint_count + 10),
            ("attitude_drift", float, 3),
            ("has_reading", float, (1,)),
        ]
        self.state = np.zeros(count, fields)
        self._views = {name: self.state[name] for name, *_ in fields}

    def configure_robot(
        self, index: int, calibration: Calibration, friction: Array, noise_scale: float = 1.0
    ) -> None:
        """Set one robot's parameters. `friction` is its compiled model's."""
        for name, table in self._tables.items():
            table[index] = calibration.get_joint_vector(self._robot, name)
        self._tables["friction"][index] = friction
        self.delay_ticks[index] = round(calibration.delay_s / TICK_S, 9)
        self._sensor_lag[index] = calibration.sensor_delay_s / TICK_S
        self._speed_gain[index] = TICK_S / (TICK_S + calibration.speed_filter_s)
        self._drift_step[index] = calibration.attitude_drift_rad * math.sqrt(2 * TICK_S / ATTITUDE_DRIFT_S)
        self._imu_bias[index], self._noise_scale[index] = (
            calibration.gyro_bias + calibration.accel_bias,
            noise_scale,
        )

    def reset(self, indices: Array | slice, motors: Array) -> None:
        """Clear the robots' state, as if `motors`, (..., 5, joints), had always been their command."""
        self.state[indices] = 0
        self._views["commands"][indices] = motors[..., None, :, :]
        self._views["encoder_error"][indices] = self._tables["encoder_offset"][indices]

    def send_command(self, motors: Array) -> None:
        """Queue the rows q, dq, kp, kd and tau of each robot."""
        commands = self._views["commands"]
        commands[:, 1:] = commands[:, :-1]
        commands[:, 0] = motors

    def compute_actuation(
        self, q: Array, dq: Array, start: float = 0.0, end: float = 1.0
    ) -> tuple[Array, Array, Array]:
        """Return MuJoCo's controls, the actuators' affine biases, (robots, joints, 2), and the dry friction.

        They hold between the fractions `start` and `end` of this tick, with the mean of the commands in force then.
        """
        tables, views = self._tables, self._views
        age, switch = np.divmod(self.delay_ticks, 1.0)
        newer_share = np.clip((end - switch) / (end - start), 0.0, 1.0)[..., None]
        newer, older = (views["commands"][self._rows, age[:, 0].astype(int) + back] for back in (0, 1))
        target_q, target_dq, kp, kd, tau = (older + newer_share * (newer - older)).transpose(1, 0, 2)
        gain, passive = tables["motor_gain"], views["passive_torque"]
        passive[:] = (
            tables["cogging"] * np.sin(2 * np.pi * COGGING_PERIODS_PER_RAD * q)
            - tables["cable_stiffness"] * q
        )
        controls = gain * (tau + kp * (target_q - views["encoder_error"]) + kd * target_dq) + passive
        friction = tables["friction"] + tables["load_friction"] * gain * np.abs(views["motor_torque"])
        friction *= 1 + tables["stiction_ratio"] * np.exp(np.abs(dq) / -STICTION_SPEED_RAD_S)
        return controls, np.stack((-gain * kp, -gain * kd), axis=2), friction

    def compute_motor_torque(self, actuator_torque: Array) -> Array:
        """Return the torque that the motors were asked for, from what MuJoCo's actuators applied."""
        return (actuator_torque - self._views["passive_torque"]) / self._tables["motor_gain"]

    def read_sensors(
        self,
        q: Array,
        dq: Array,
        actuator_torque: Array,
        imu: Array,
        noise: Array,
        indices: Array | slice = slice(None),
    ) -> Sensors:
        """Take in this tick's true state of the robots `indices`, and return their readings.

        Every array has a row for each robot; `imu` is quaternion, gyro and accelerometer; `noise` is standard normal.
        """
        tables, views, count = self._tables, self._views, q.shape[1]
        torque = self.compute_motor_torque(actuator_torque)
        play = np.clip(torque / (BACKLASH_TORQUE_NM * self._robot.profile.force_scale), -1.0, 1.0)
        error = tables["encoder_offset"] + tables["encoder_eccentricity"] * np.sin(2 * q)
        error += tables["gear_compliance"] * torque + tables["backlash"] * play
        speed = dq + views["has_reading"] * (1 - self._speed_gain) * (views["speed"] - dq)
        drift = views["attitude_drift"] * (1 - TICK_S / ATTITUDE_DRIFT_S) + self._drift_step * noise[:, -3:]
        quat = imu[:, :4] + (drift[:, None] @ (imu[:, :4] @ _SMALL_ROTATION).reshape(-1, 3, 4))[:, 0]
        current = np.concatenate(
            (q + error, speed, torque + tables["torque_bias"], imu[:, 4:10] + self._imu_bias, quat), axis=1
        )
        values = current + views["has_reading"] * self._sensor_lag * (views["reading"] - current)
        updates = {
            "motor_torque": torque,
            "encoder_error": error,
            "speed": speed,
            "attitude_drift": drift,
            "reading": current,
        }
        for name, update in updates.items():
            views[name][indices] = update[indices]
        views["has_reading"][indices] = 1.0
        values[:, :-4] += self._noise_scale * self._noise * noise[:, :-3]
        tau = values[:, 2 * count : 3 * count]
        tau[:] = np.where(self._noise_scale > 0, np.rint(tau / TORQUE_STEP_NM) * TORQUE_STEP_NM, tau)
        values = values[indices]
        joints = (values[:, signal * count : (signal + 1) * count] for signal in range(3))
        return Sensors(*joints, values[:, -4:], values[:, -10:-7], values[:, -7:-4])  # type: ignore[call-arg]


class SingleHardware(SimulatedHardware):
    """The hardware of one robot, in an `MjModel` of its own that is stepped at the motors' rate."""

    def __init__(
        self, robot: Robot, calibration: Calibration, model: mujoco.MjModel, noise_scale: float
    ) -> None:
        super().__init__(robot, 1, calibration.delay_s)
        self._dofs, self._angles = slice(6, 6 + len(robot.joints)), slice(7, 7 + len(robot.joints))
        self.configure_robot(0, calibration, model.dof_frictionloss[self._dofs], noise_scale)
        # The step in which the command switches gets a blend, which makes the delay continuous.
        switch = round(float(self.delay_ticks[0, 0]) % 1.0 * SUBSTEPS, 9)
        self._spans = list(itertools.pairwise(sorted({0, math.floor(switch), math.ceil(switch), SUBSTEPS})))

    def step_physics(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        """Let a tick pass under the queued commands."""
        for start, end in self._spans:
            q, dq = data.qpos[None, self._angles], data.qvel[None, self._dofs]
            controls, biases, friction = self.compute_actuation(q, dq, start / SUBSTEPS, end / SUBSTEPS)
            data.ctrl[:], model.actuator_biasprm[:, 1:3], model.dof_frictionloss[self._dofs] = (
                controls[0],
                biases[0],
                friction[0],
            )
            mujoco.mj_step(model, data, end - start)

    def read(self, data: mujoco.MjData, noise: Array) -> Sensors:
        """Return this tick's reading."""
        true_state = (
            data.qpos[self._angles],
            data.qvel[self._dofs],
            data.qfrc_actuator[self._dofs],
            data.sensordata,
            noise,
        )
        batch = self.read_sensors(*(values[None] for values in true_state))
        return Sensors(
            batch.q[0], batch.dq[0], batch.tau[0], batch.imu_quat_wxyz[0], batch.gyro[0], batch.accel[0]
        )
