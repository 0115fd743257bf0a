"""Replaces stuck IMU signals with a Kalman filter's estimate from the joints' angles, speeds and torques.

Kinematics alone do not suffice while the robot steps: a sole rocks on its edges at each touchdown, and the policy's
feedback on a differentiated velocity is unstable. So the equations of motion predict the pelvis' twist, and the
loaded feet correct it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.states import Sensors
from pliant_core.robot import Robot
from pliant_core.safety.contact_dynamics import ContactDynamics, ContactSolution
from pliant_core.safety.stuck_signals import ACCELEROMETER, GYRO, HEALTHY, QUATERNION

# The filter's state: the attitude's error in the world frame; the pelvis' twist, and the wrench on it that the model
# lacks, in its own frame; and the roll and pitch that each flat sole reads, from encoder offsets and the floor's slope.
ATTITUDE, TWIST, WRENCH, SOLE_TILTS = slice(0, 3), slice(3, 9), slice(9, 15), slice(15, 19)
LINEAR_VELOCITY, ANGULAR_VELOCITY = slice(3, 6), slice(6, 9)
IDENTITY = np.eye(SOLE_TILTS.stop)
UP = np.array([0.0, 0.0, 1.0])

ATTITUDE_STD_RAD, GYRO_STD_RAD_S = 0.005, 0.02
"""Of a healthy IMU signal."""
INITIAL_TWIST_STD = np.repeat([1.0, 0.15], 3)
"""m/s and rad/s. The gyro's last value is two ticks old when the filter starts."""
WRENCH_STD_RATIOS = np.array([0.016, 0.016, 0.15, 0.04, 0.04, 0.01])
"""Of the weight, in N and N m."""
SOLE_TILT_COVARIANCE = 0.03**2 * np.tile(np.eye(2), (2, 2)) + 0.015**2 * np.eye(4)
"""rad². The soles share the floor's slope."""
WRENCH_DRIFT_S, SOLE_TILT_DRIFT_S = 10.0, 30.0
"""The times in which these states drift by their prior deviation."""
CONTACT_LOAD_RATIOS = (0.1, 0.4)
"""Of the weight. A foot's contact weight rises from 0 to 1 between these loads."""
SETTLING_S = 0.15
"""The time in which a foot comes to lie flat after its touchdown."""
SLIP_STD_M_S, TILT_STD_RAD, HEIGHT_STD_M = 0.075, 0.01, 0.015
SOLE_RATE_STD_RAD_S = np.array([0.065, 0.065, 0.2])
TIPPING_RATIOS, TIPPING_MARGIN_RATIO = np.array([0.75, 1.0]), 0.7
"""Of a sole's half width and half length: the centre of pressure at which it rolls and pitches, and the distance
from there at which it surely lies flat."""
OUTLIER_STDS = 0.8
"""A larger innovation counts less."""
CORRECTION_RATIO = 0.3
"""The share of the twist's correction that the substituted accelerometer shows."""
MAX_FLIGHT_S = 0.15
"""A robot with no loaded foot for longer is taken to hang still."""
MAX_TWIST = 10.0
"""m/s and rad/s."""


class Measurement(NamedTuple):
    error: Array
    """Predicted minus measured."""
    jacobian: Array
    std: Array


class ImuSubstitute:
    """Keeps the robot balanced while it stops. It runs only during a fault, so it need not be compiled."""

    def __init__(self, robot: Robot) -> None:
        self._dynamics, self._weight_n = ContactDynamics(robot), GRAVITY * robot.mass
        self._half_size = np.array(robot.profile.feet["left"].half_size)
        wrench_variance = (WRENCH_STD_RATIOS * self._weight_n) ** 2
        self._initial_covariance = np.diag(
            np.concatenate((3 * [ATTITUDE_STD_RAD**2], INITIAL_TWIST_STD**2, wrench_variance, np.zeros(4)))
        )
        self._initial_covariance[SOLE_TILTS, SOLE_TILTS] = SOLE_TILT_COVARIANCE
        self._drift_rate = np.zeros_like(IDENTITY)
        self._drift_rate[WRENCH, WRENCH] = np.diag(wrench_variance) / WRENCH_DRIFT_S
        self._drift_rate[SOLE_TILTS, SOLE_TILTS] = SOLE_TILT_COVARIANCE / SOLE_TILT_DRIFT_S
        self._state, self._covariance = np.zeros(len(IDENTITY)), self._initial_covariance
        self._rotation = np.eye(3)
        """From the pelvis to the world."""
        self._previous_dq, self._previous_tau = np.zeros((2, len(robot.joints)))
        self._settled_weights, self._flight_s = np.ones(2), 0.0
        self.is_active = False

    def reset(self) -> None:
        """Start the next substitution from the IMU's last attitude and angular velocity."""
        self.is_active = False

    def replace_imu_vectors(self, dt: float, sensors: Sensors, status: Array) -> None:
        """Overwrite the IMU vectors of `sensors` whose `status` is not healthy."""
        dynamics, state, is_first = self._dynamics, self._state, not self.is_active
        dynamics.update_kinematics(sensors.q)
        if is_first:
            self._start_filter(sensors)
        ddq = (sensors.dq - self._previous_dq) / max(dt, 0.1 * TICK_S)
        dt = min(max(dt, 0.1 * TICK_S), 2 * TICK_S)
        midpoint = replace(
            sensors, dq=(sensors.dq + self._previous_dq) / 2, tau=(sensors.tau + self._previous_tau) / 2
        )
        self._previous_dq[:], self._previous_tau[:] = sensors.dq, sensors.tau
        solution = dynamics.solve_contacts(midpoint, ddq, state[TWIST], state[WRENCH])
        contact_weights = self._update_contacts(dt, solution.foot_wrenches)
        if self._flight_s > MAX_FLIGHT_S:
            state[TWIST] = 0.0
            acceleration = np.concatenate((GRAVITY * self._rotation[2], np.zeros(3)))
        else:
            self._predict_state(dt, solution)
            acceleration = solution.acceleration
        measurements = list(self._measure_imu(sensors, status))
        moments, loads_n = solution.foot_wrenches[:, 3:], np.maximum(solution.foot_wrenches[:, 2:3], 1.0)
        centres = np.clip(moments[:, 1::-1] * (-1, 1) / loads_n, -self._half_size, self._half_size)
        for side in np.flatnonzero(contact_weights).tolist():
            measurements += self._measure_foot(side, sensors.dq, centres[side], contact_weights[side])
        if contact_weights.all():
            measurements.append(self._measure_height_difference(contact_weights.min()))
        if measurements:
            correction = self._correct_state(measurements)
            acceleration = acceleration + (not is_first) * CORRECTION_RATIO * correction[TWIST] / dt
        state[TWIST] = np.clip(state[TWIST], -MAX_TWIST, MAX_TWIST)

        velocity = np.concatenate((state[TWIST], sensors.dq))
        if status[QUATERNION] != HEALTHY:
            x, y, z, w = (
                pin.Quaternion(self._rotation @ dynamics.imu.placement.rotation).normalized().coeffs()
            )
            sensors.imu_quat_wxyz[:] = w, x, y, z
        if status[GYRO] != HEALTHY:
            sensors.gyro[:] = dynamics.imu.jacobian[3:] @ velocity
        if status[ACCELEROMETER] != HEALTHY:
            sensors.accel[:] = dynamics.compute_specific_force(velocity, np.concatenate((acceleration, ddq)))

    def _convert_imu(self, sensors: Sensors) -> tuple[Array, Array]:
        """Return the pelvis' rotation and angular velocity that the IMU's signals imply."""
        imu = self._dynamics.imu
        rotation = pin.Quaternion(*sensors.imu_quat_wxyz).matrix() @ imu.placement.rotation.T
        return rotation, imu.placement.rotation @ (sensors.gyro - imu.jacobian[3:, 6:] @ sensors.dq)

    def _start_filter(self, sensors: Sensors) -> None:
        rotation, angular_velocity = self._convert_imu(sensors)
        self._rotation = rotation @ pin.exp3(angular_velocity * TICK_S)
        self._state[:], self._state[ANGULAR_VELOCITY] = 0.0, angular_velocity
        self._covariance = self._initial_covariance.copy()
        self._previous_dq[:], self._previous_tau[:] = sensors.dq, sensors.tau
        self._settled_weights[:], self._flight_s, self.is_active = 1.0, 0.0, True

    def _update_contacts(self, dt: float, foot_wrenches: Array) -> Array:
        """Return each foot's contact weight, from 0 to 1."""
        loads_n = [
            self._rotation[2] @ sole.placement.rotation @ wrench[:3]
            for sole, wrench in zip(self._dynamics.soles, foot_wrenches, strict=True)
        ]
        weights = np.interp(np.divide(loads_n, self._weight_n), CONTACT_LOAD_RATIOS, (0.0, 1.0))
        self._settled_weights = np.minimum(weights, self._settled_weights + dt / SETTLING_S)
        self._flight_s = 0.0 if weights.any() else self._flight_s + dt
        return weights

    def _predict_state(self, dt: float, solution: ContactSolution) -> None:
        state, rotation, transition = self._state, self._rotation, IDENTITY.copy()
        transition[ATTITUDE, ANGULAR_VELOCITY] = dt * rotation
        transition[LINEAR_VELOCITY, ATTITUDE] = -dt * GRAVITY * rotation.T @ pin.skew(UP)
        transition[TWIST, WRENCH] = dt * solution.wrench_gain
        self._covariance = transition @ self._covariance @ transition.T + dt * self._drift_rate
        self._covariance[TWIST, TWIST] += dt**2 * solution.covariance
        self._rotation = rotation @ pin.exp3(
            dt * (state[ANGULAR_VELOCITY] + dt * solution.acceleration[3:] / 2)
        )
        state[TWIST] += dt * solution.acceleration
        state[LINEAR_VELOCITY] -= dt * GRAVITY * rotation[2]

    def _measure_imu(self, sensors: Sensors, status: Array) -> Iterator[Measurement]:
        if status[QUATERNION] == HEALTHY:
            error = pin.log3(self._rotation @ self._convert_imu(sensors)[0].T)
            yield Measurement(error, IDENTITY[ATTITUDE], np.full(3, ATTITUDE_STD_RAD))
        if status[GYRO] == HEALTHY:
            error = self._state[ANGULAR_VELOCITY] - self._convert_imu(sensors)[1]
            yield Measurement(error, IDENTITY[ANGULAR_VELOCITY], np.full(3, GYRO_STD_RAD_S))

    def _measure_foot(
        self, side: int, dq: Array, centre: Array, contact_weight: float
    ) -> Iterator[Measurement]:
        """A loaded foot's centre of pressure is at rest. Its sole lies flat, unless that centre is at an edge."""
        sole, velocity = self._dynamics.soles[side], np.concatenate((self._state[TWIST], dq))
        linear = sole.jacobian[:3] - pin.skew(np.append(centre, 0.0)) @ sole.jacobian[3:]
        yield Measurement(
            linear @ velocity, linear[:, :6] @ IDENTITY[TWIST], np.full(3, SLIP_STD_M_S / contact_weight)
        )
        axes = (self._rotation @ sole.placement.rotation).T
        offset = IDENTITY[SOLE_TILTS][2 * side : 2 * side + 2]
        tilt, rate = (axes[1, 2], -axes[0, 2]) - offset @ self._state, sole.jacobian[3:] @ velocity
        # A sole tips only over the edge that carries it, so a roll or pitch the other way is the estimate's error.
        tipping = (centre / self._half_size)[::-1] * (-1, 1)
        is_tipped, is_tipping = tilt * tipping > 0, rate[:2] * tipping > 0
        margins = np.clip((TIPPING_RATIOS - np.abs(tipping)) / TIPPING_MARGIN_RATIO, 0.05, 1.0)
        tilt_weights = self._settled_weights[side] * np.where(is_tipped, margins, 1.0)
        rate_weights = self._settled_weights[side] * np.append(
            np.where(is_tipped | is_tipping, margins, 1.0), 1.0
        )
        yield Measurement(tilt, axes[:2] @ IDENTITY[ATTITUDE] - offset, TILT_STD_RAD / tilt_weights**2)
        yield Measurement(
            rate, sole.jacobian[3:, :6] @ IDENTITY[TWIST], SOLE_RATE_STD_RAD_S / rate_weights**2
        )

    def _measure_height_difference(self, contact_weight: float) -> Measurement:
        """Two loaded feet are at one height, whether or not they lie flat."""
        left, right = (self._rotation @ sole.placement.translation for sole in self._dynamics.soles)
        jacobian = (pin.skew(left - right) @ UP)[None] @ IDENTITY[ATTITUDE]
        return Measurement((left - right)[2:], jacobian, np.array([HEIGHT_STD_M / contact_weight]))

    def _correct_state(self, measurements: list[Measurement]) -> Array:
        """Apply the Kalman update, and return the state's correction."""
        error, jacobian, std = (np.concatenate(column) for column in zip(*measurements, strict=True))
        cross_covariance = jacobian @ self._covariance
        predicted = cross_covariance @ jacobian.T
        variance = std**2 * np.maximum(1.0, (error / OUTLIER_STDS) ** 2 / (predicted.diagonal() + std**2))
        gain = np.linalg.solve(predicted + np.diag(variance), cross_covariance).T
        correction, covariance = -gain @ error, self._covariance - gain @ cross_covariance
        self._state[TWIST.start :] += correction[TWIST.start :]
        self._rotation = pin.exp3(correction[ATTITUDE]) @ self._rotation
        self._covariance = (covariance + covariance.T) / 2
        return correction
