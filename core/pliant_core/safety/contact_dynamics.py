"""Solves the equations of motion for the pelvis' acceleration and the feet's wrenches, without the IMU."""

from dataclasses import dataclass

import numpy as np
import pinocchio as pin

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.states import Sensors
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.model import build_model

BASE_FORCE_STD_RATIO = 0.02
"""Of the weight: the error of the pelvis' six equations, in N and in N m."""
TORQUE_STD_RATIO = 0.04
"""Of a leg joint's torque limit."""
ARMATURE_STD = 0.125
"""kg m², for a 70 kg robot. It makes a joint's equation less certain during an impact."""
FRICTION_SPEED_RAD_S = 0.1


@dataclass(frozen=True, slots=True)
class FrameKinematics:
    """A frame's placement in the pelvis' frame, and its (6, 6 + joints) Jacobian in its own."""

    placement: pin.SE3
    jacobian: Array


@dataclass(frozen=True, slots=True)
class ContactSolution:
    acceleration: Array
    """(6,) the pelvis' proper linear acceleration and its angular acceleration, in its own frame."""
    covariance: Array
    """(6, 6) of `acceleration`."""
    wrench_gain: Array
    """(6, 6) the derivative of `acceleration` by an external wrench on the pelvis."""
    foot_wrenches: Array
    """(2, 6) the floor's force and moment on each sole, in that sole's frame."""


class ContactDynamics:
    """Each tick: `update_kinematics`, then `solve_contacts`."""

    def __init__(self, robot: Robot) -> None:
        self._model = model = robot.rigid_body
        self._data, self._configuration = model.createData(), pin.neutral(model)
        self._frames = [model.getFrameId(name) for name in ("imu", *(f"{side}_sole" for side in SIDES))]
        nominal, joint_count = build_model(robot)[0], len(robot.joints)
        self._friction, self._damping = nominal["friction"][:joint_count], nominal["damping"][:joint_count]
        self._weight_n, self._row_count = GRAVITY * robot.mass, 6 + robot.legs.size
        self._equation_std = np.concatenate(
            (
                np.full(6, BASE_FORCE_STD_RATIO * self._weight_n),
                TORQUE_STD_RATIO * robot.torque_limit[: robot.legs.size],
            )
        )
        self._armature_std = ARMATURE_STD * robot.profile.force_scale
        self._wrench_precision = np.diag(np.repeat([0.0, self._weight_n**-2], [6, 12]))
        """A weak prior on the feet's wrenches, since a straight knee's torque does not determine them."""
        self.imu: FrameKinematics
        self.soles: list[FrameKinematics]

    def update_kinematics(self, q: Array) -> None:
        """Set `imu` and `soles` for the joint angles `q`."""
        model, data = self._model, self._data
        self._configuration[7:] = q
        pin.computeJointJacobians(model, data, self._configuration)
        self.imu, *self.soles = (
            FrameKinematics(
                pin.updateFramePlacement(model, data, frame),
                pin.getFrameJacobian(model, data, frame, pin.LOCAL),
            )
            for frame in self._frames
        )

    def solve_contacts(self, sensors: Sensors, ddq: Array, twist: Array, wrench: Array) -> ContactSolution:
        """Fit the pelvis' and the legs' equations, given the pelvis' `twist` and an external `wrench` on it."""
        model, data, rows = self._model, self._data, self._row_count
        # The configuration's pelvis is level, so this acceleration cancels gravity.
        free_fall = np.concatenate(((0, 0, -GRAVITY, 0, 0, 0), ddq))
        residual = pin.rnea(model, data, self._configuration, np.concatenate((twist, sensors.dq)), free_fall)
        friction = self._friction * np.tanh(sensors.dq / FRICTION_SPEED_RAD_S) + self._damping * sensors.dq
        residual = (np.concatenate((wrench, sensors.tau - friction)) - residual)[:rows]
        inertia = pin.crba(model, data, self._configuration)[:6]
        design = np.concatenate((inertia, *(-sole.jacobian for sole in self.soles)))[:, :rows]
        variance = self._equation_std**2
        variance[6:] += (self._armature_std * ddq[: rows - 6]) ** 2
        covariance = np.linalg.inv((design / variance) @ design.T + self._wrench_precision)
        gain = covariance @ (design / variance)
        solution = gain @ residual
        return ContactSolution(solution[:6], covariance[:6, :6], gain[:6, :6], solution[6:].reshape(2, 6))

    def compute_specific_force(self, velocity: Array, acceleration: Array) -> Array:
        """Return the accelerometer's reading for a generalised `velocity` and proper `acceleration`."""
        pin.forwardKinematics(self._model, self._data, self._configuration, velocity, acceleration)
        return pin.getFrameClassicalAcceleration(self._model, self._data, self._frames[0], pin.LOCAL).linear
