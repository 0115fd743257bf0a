"""Faults that the twin can simulate, so that a lab can rehearse them."""

from dataclasses import replace

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.states import Sensors
from pliant_core.link.messages import FAULTS, Fault
from pliant_core.robot import SITES, Robot
from pliant_twin.world.world import World

IMU_SIGNALS = ("imu_quat_wxyz", "gyro", "accel")
FROZEN_JOINT_SIGNAL = {"angle-frozen": "q", "speed-frozen": "dq", "torque-frozen": "tau"}
FROZEN_SIGNALS = {"imu-frozen": IMU_SIGNALS, "all-frozen": ("q", "dq", "tau", *IMU_SIGNALS)}
CLOCK_STEP_S = 1.0
TETHER_WEIGHT_RATIO = 0.25
"""The share of the robot's weight that a taut tether carries."""
TETHER_RAMP_S = 0.7
LIFT_HEIGHT_M = 0.15
LIFT_SPEED_M_S = 0.06
ROPE_LENGTH_M = 1.2
ROPE_STIFFNESS_PER_WEIGHT = 25.0
"""1/m. The rope stretches by 4 cm under the robot's weight."""
ROPE_DAMPING_S = 0.04
"""The rope's damping divided by its stiffness."""


class FaultInjector:
    """Applies one `Fault` to a simulated robot's readings, commands and tether."""

    def __init__(self, robot: Robot, fault: Fault) -> None:
        if fault.kind and fault.kind not in FAULTS:
            raise PliantError(f'No fault "{fault.kind}"; choose from {", ".join(FAULTS)}.')
        joint = fault.joint or robot.joints[robot.legs[0, len(robot.legs[0]) // 2]]
        if joint not in robot.joints:
            raise PliantError(f'No joint "{joint}"; choose from {", ".join(robot.joints)}.')
        self.request, self.kind = fault, fault.kind
        self.clock_step_s = CLOCK_STEP_S if fault.kind == "clock-jump" else 0.0
        self._is_affected = np.array(robot.joints) == joint
        self._sign = np.where(self._is_affected & (fault.kind == "reversed"), -1.0, 1.0)
        self._frozen: Sensors | None = None
        self._tether_ratio = 0.0
        self._rope_anchor: Array | None = None
        self._rope_length_m = ROPE_LENGTH_M

    def corrupt_readings(self, sensors: Sensors) -> Sensors:
        """Return `sensors` as the faulty robot reports them."""
        frozen = self._frozen = self._frozen or sensors
        if signal := FROZEN_JOINT_SIGNAL.get(self.kind):
            values = np.where(self._is_affected, getattr(frozen, signal), getattr(sensors, signal))
            return replace(sensors, **{signal: values})
        match self.kind:
            case "imu-frozen" | "all-frozen":
                return replace(sensors, **{name: getattr(frozen, name) for name in FROZEN_SIGNALS[self.kind]})
            case "reversed":
                sign = self._sign
                return replace(sensors, q=sign * sensors.q, dq=sign * sensors.dq, tau=sign * sensors.tau)
            case "quaternion-xyzw":
                return replace(sensors, imu_quat_wxyz=np.roll(sensors.imu_quat_wxyz, -1))
            case "gyro-in-world":
                w, axis = sensors.imu_quat_wxyz[0], sensors.imu_quat_wxyz[1:]
                twice = 2 * np.cross(axis, sensors.gyro)
                return replace(sensors, gyro=sensors.gyro + w * twice + np.cross(axis, twice))
        return sensors

    def corrupt_command(self, motors: Array) -> Array:
        """Return a copy of the rows q, dq, kp, kd and tau as the faulty motors apply them."""
        motors = np.array(motors)
        if self.kind == "reversed":
            motors[[0, 1, 4]] *= self._sign
        return motors

    def apply_tether(self, world: World) -> None:
        """Add the tether's force on the torso for the coming tick."""
        if self.kind not in ("taut-tether", "lifted"):
            return
        site = world.sites[SITES.index("torso")]
        body, point = world.model.site_bodyid[site], world.data.site_xpos[site]
        if self.kind == "taut-tether":
            self._tether_ratio = min(self._tether_ratio + TICK_S / TETHER_RAMP_S, 1.0)
            pull_n = self._tether_ratio * TETHER_WEIGHT_RATIO * world.weight
            world.apply_force(body, point, np.array([0.0, 0.0, pull_n]))
            return
        if self._rope_anchor is None:
            self._rope_anchor = point + np.array([0.0, 0.0, ROPE_LENGTH_M])
        self._rope_length_m = max(
            self._rope_length_m - LIFT_SPEED_M_S * TICK_S, ROPE_LENGTH_M - LIFT_HEIGHT_M
        )
        distance = np.linalg.norm(self._rope_anchor - point)
        direction = (self._rope_anchor - point) / distance
        if distance > self._rope_length_m:
            stretch = (
                distance
                - self._rope_length_m
                - ROPE_DAMPING_S * world.compute_point_velocity(body, point) @ direction
            )
            world.apply_force(
                body, point, max(stretch, 0.0) * ROPE_STIFFNESS_PER_WEIGHT * world.weight * direction
            )
