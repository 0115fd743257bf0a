"""The linear equations of a contact fit: the residual, and what a unit force at a site would add to it.

The rows are the net wrench, then a torque per joint. A standing leg's torques went into the net wrench, so a
leg's rows count only while its foot is in the air.
"""

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.residuals import ResidualState, subtract_foot_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import ELBOW, HIP, TORSO
from pliant_core.robot.kinematics import Pose, add_wrench_torques
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import ZERO, cross, fill_array, store_wrench, to_vector

ROW_COUNT = 6 + MAX_JOINTS


class ContactEquations(Record):
    residual: Array = array_field(ROW_COUNT)
    regressor: Array = array_field(3, ROW_COUNT)
    """Of the site being fitted, per axis of its force."""
    weight: Array = array_field(ROW_COUNT)
    filters: Array = array_field(2, ROW_COUNT)
    leg_filters: Array = array_field(TORSO - HIP, 3, 2, ROW_COUNT)
    """The legs' regressors pass through the same filters as the residual, so that the two stay matched."""
    scratch: Array = array_field(6)


@compiled
def _filter_rows(model: RobotModel, airborne: Array, filters: Array, rows: Array, is_first: bool) -> None:
    """Mute a standing leg's rows, and pass the legs' and the net wrench's through two filters, in place."""
    for side in range(2):
        for j in range(side * model.leg_length, (side + 1) * model.leg_length):
            rows[6 + j] *= airborne[side]
    rate = 1.0 if is_first else TICK_S / model.settings.estimation.residual_filter_s
    for row in range(6 + 2 * model.leg_length):
        filters[0, row] += rate * (rows[row] - filters[0, row])
        filters[1, row] += rate * (filters[0, row] - filters[1, row])
        rows[row] = filters[1, row]


@compiled
def load_residual(
    model: RobotModel, residuals: ResidualState, equations: ContactEquations, is_first: bool
) -> None:
    for row in range(6):
        equations.residual[row] = residuals.net_wrench[row]
    for j in range(model.joint_count):
        equations.residual[6 + j] = (
            residuals.torque[j] if j < 2 * model.leg_length else residuals.mean_torque[j]
        )
    _filter_rows(model, residuals.airborne, equations.filters, equations.residual, is_first)


@compiled
def compute_site_regressor(
    model: RobotModel, pose: Pose, airborne: Array, equations: ContactEquations, site: int, is_first: bool
) -> None:
    """Write a site's regressor. Call it once per tick and site."""
    point = to_vector(pose.point[site])
    for axis in range(3):
        force, rows = (1.0 * (axis == 0), 1.0 * (axis == 1), 1.0 * (axis == 2)), equations.regressor[axis]
        fill_array(rows, 0.0)
        store_wrench(rows, force, cross(point, force))
        add_wrench_torques(model, pose, model.point_body[site], point, force, ZERO, rows[6:])
        if HIP <= site < TORSO:  # Part of a push on a leg passes for the floor's.
            subtract_foot_wrench(model, pose, site % 2, rows[6:], equations.scratch, rows)
            _filter_rows(model, airborne, equations.leg_filters[site - HIP, axis], rows, is_first)


@compiled
def compute_arm_torque_noise(model: RobotModel, joint: int) -> float:
    """Return N m for a 70 kg robot. A joint's friction at rest is uncertain in proportion to its size."""
    settings, first = model.settings.estimation, joint - (joint - model.first_arm_joint) % model.arm_length
    mean_friction = model.friction[first : first + model.arm_length].mean()
    relative = model.friction[joint] / mean_friction if mean_friction > 0.0 else 1.0
    return settings.arm_torque_noise * (1 + settings.arm_friction_noise_ratio * (relative - 1))


@compiled
def compute_row_weights(
    model: RobotModel, stepping_level: float, kneeling_weight: float, weight: Array, site: int
) -> None:
    """Write the rows' weights for a site. A hand uses its own arm alone, so that no other push disturbs it."""
    settings = model.settings.estimation
    fill_array(weight, 0.0)
    if site >= ELBOW:
        for row in range(6):
            weight[row] = (1 - kneeling_weight) / (settings.net_wrench_noise[row] * (1 + stepping_level)) ** 2
    if site < HIP:
        first = model.first_arm_joint + site % 2 * model.arm_length
        for j in range(first, first + model.arm_length):
            weight[6 + j] = 1 / compute_arm_torque_noise(model, j) ** 2
        return
    for side in range(2):
        for j in range(side * model.leg_length, model.point_body[HIP + side]):
            weight[6 + j] = 1 / settings.hip_torque_noise**2
    for j in range(2 * model.leg_length, model.first_arm_joint):
        weight[6 + j] = 1 / settings.waist_torque_noise**2
