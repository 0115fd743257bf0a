"""The equations that an untouched robot obeys, by the same code that the controller estimates with.

Each free joint's torques balance. The torques of a leg on the floor give that foot's wrench, and the feet's
wrenches balance the whole body. A loaded sole is level.
"""

from dataclasses import dataclass

import numpy as np

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.base_state import update_base_motion
from pliant_core.estimation.estimator import EstimatorState
from pliant_core.estimation.readings import correct_reading
from pliant_core.estimation.regressors import compute_arm_torque_noise
from pliant_core.estimation.residuals import JACOBIAN_RIDGE, subtract_foot_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_JOINTS
from pliant_core.interfaces.sites import (
    HAND,
    SOLE,
)
from pliant_core.robot import Robot
from pliant_core.robot.calibration import Calibration
from pliant_core.robot.dynamics import (
    compute_inverse_dynamics,
)
from pliant_core.robot.kinematics import (
    compute_jacobian_column,
    factor_leg_jacobian,
)
from pliant_core.robot.model import RobotModel, build_model
from pliant_core.robot.vectors import (
    ZERO,
    rotate,
    store_vector,
    store_wrench,
    to_vector,
)
from pliant_twin.calibration.samples import Samples


class ModelTerms(Record):
    """What a model says of one sample, with no friction."""

    torque: Array = array_field(MAX_JOINTS)
    """Needed, minus delivered."""
    wrench: Array = array_field(6)
    """Needed for the whole body's motion, about the pelvis."""
    columns: Array = array_field(MAX_JOINTS, 6)
    """What 1 N m of a leg joint's `torque` adds to the net wrench."""
    hand_jacobian: Array = array_field(MAX_JOINTS, 3)
    """For each arm joint, of its own hand."""
    arm_noise: Array = array_field(MAX_JOINTS)
    sole_tilt: Array = array_field(2, 2)
    sole_height: Array = array_field(2)


@dataclass(frozen=True)
class Residuals:
    """What a calibration leaves unexplained, with one row per sample."""

    terms: Array
    torque: Array
    """(samples, joints), with friction taken out."""
    friction: Array
    mass_kg: float


def compute_residuals(robot: Robot, calibration: Calibration | None, samples: Samples) -> Residuals:
    models, terms, count = (
        build_model(robot, calibration),
        ModelTerms.zeros(len(samples.group)),
        len(robot.joints),
    )
    _write_model_terms(models, EstimatorState.zeros(), samples.readings, terms)
    model = {name: models[name][0, :count] for name in ("friction", "load_friction", "motor_gain")}
    load = model["motor_gain"] * np.abs(samples.readings["tau"][:, 1, :count])
    friction = model["friction"] + model["load_friction"] * load
    return Residuals(
        terms,
        terms["torque"][:, :count] + friction * samples.direction,
        friction,
        float(models["total_mass"][0]),
    )


def compute_net_wrenches(robot: Robot, residuals: Residuals, is_grounded: Array) -> Array:
    """Return (samples, 6). `is_grounded`, (samples, leg joints), leaves out the legs in the air."""
    count = robot.legs.size
    torque = residuals.torque[:, :count] * is_grounded
    return residuals.terms["wrench"] + np.einsum("sj,sjr->sr", torque, residuals.terms["columns"][:, :count])


def compute_hand_forces(robot: Robot, residuals: Residuals) -> Array:
    """Return the force at each hand, (samples, 2, 3), fitted to its arm's torques as the controller fits it."""
    jacobians = residuals.terms["hand_jacobian"][:, robot.arms]
    weights = 1 / residuals.terms["arm_noise"][:, robot.arms, None]
    return (np.linalg.pinv(weights * jacobians) @ (weights * residuals.torque[:, robot.arms, None]))[..., 0]


@compiled
def _write_model_terms(models: Array, states: Array, readings: Array, outputs: Array) -> None:
    model: RobotModel = models[0]
    state: EstimatorState = states[0]
    base, pose, unit_torque = state.base, state.base.pose, state.tare_state.scratch_torque
    for row in range(len(outputs)):
        terms: ModelTerms = outputs[row]
        acceleration = ZERO
        for step in range(2):
            correct_reading(model, readings[row, step], state.reading)
            acceleration = update_base_motion(model, base, state.reading, step == 0)
        force, moment = compute_inverse_dynamics(
            model, pose, base.dq, base.ddq, acceleration, state.tare.payload, terms.torque
        )
        store_wrench(terms.wrench, force, moment)
        for j in range(model.joint_count):
            terms.torque[j] -= state.reading.tau[j]
        for j in range(model.first_arm_joint, model.joint_count):
            terms.arm_noise[j] = compute_arm_torque_noise(model, j)
        for side in range(2):
            factor_leg_jacobian(model, pose, side, JACOBIAN_RIDGE)
            for j in range(side * model.leg_length, (side + 1) * model.leg_length):
                unit_torque[j] = 1.0
                subtract_foot_wrench(
                    model, pose, side, unit_torque, state.residuals.scratch[0], terms.columns[j]
                )
                unit_torque[j] = 0.0
            for j in range(model.first_arm_joint + side * model.arm_length, model.point_body[HAND + side]):
                store_vector(
                    terms.hand_jacobian[j],
                    compute_jacobian_column(pose, j + 1, to_vector(pose.point[HAND + side])),
                )
            own = model.point_rotation[SOLE + side]
            up = rotate(pose.rotation[model.point_body[SOLE + side]], (own[0, 2], own[1, 2], own[2, 2]))
            terms.sole_tilt[side, 0], terms.sole_tilt[side, 1] = up[0], up[1]
            terms.sole_height[side] = pose.point[SOLE + side, 2]
