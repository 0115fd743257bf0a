"""The tare: weighing the mass, leg friction and force bias that the model lacks.

Friction in a knee passes for load, with the sign of the last motion. So the robot dips and rises while it
weighs itself, and a linear regression of the net force on the modelled friction gives both.
"""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.residuals import ResidualState, Tare, subtract_foot_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import (
    HAND,
)
from pliant_core.robot.dynamics import (
    HAND_PAYLOAD,
)
from pliant_core.robot.kinematics import (
    Pose,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    Vector3,
    add,
    clip,
    cross,
    fill_array,
    get_moment,
    norm,
    store_wrench,
    to_vector,
)

TARE_DELAY_S = 0.8
"""From engaging to the tare, for the tether to go slack."""
CYCLE_TICKS = 70
BLEND_TICKS = 40
SWAY_RATIO = 0.8
ZERO_FILTER_S = 0.5
MAX_BIAS_RATIO = 0.1
"""Of the robot's weight."""
MAX_HAND_MASS_RATIO = 0.05
HAND_MASS_DEADBAND_KG = 0.25
"""A smaller result is within an arm's friction, so it is ignored."""
MIN_FRICTION_SPREAD_N = 0.5
"""Where the modelled friction varies by less than this, little is learned of the true one."""


class TareState(Record):
    """The arrays and the two products are means over the weighing."""

    remaining_ticks: int
    net_wrench: Array = array_field(6)
    friction_wrench: Array = array_field(6)
    """The net wrench that the modelled friction passes for."""
    hand_force: Array = array_field(2)
    """Vertical."""
    instant_force: float
    friction_squared: float
    friction_times_force: float
    slow_wrench: Array = array_field(6)
    """For the zero tracking."""
    scratch_torque: Array = array_field(MAX_JOINTS)
    scratch: Array = array_field(2, 6)


@compiled
def count_tare_ticks(model: RobotModel) -> int:
    return model.settings.estimation.tare_cycles * CYCLE_TICKS + BLEND_TICKS


@compiled
def compute_tare_offset(model: RobotModel, state: TareState) -> Vector3:
    """Return the pelvis' offset in m during the weighing: dips, and with each a sway to the other side."""
    settings, angle = (
        model.settings.estimation,
        math.pi * max(state.remaining_ticks - BLEND_TICKS, 0) / CYCLE_TICKS,
    )
    depth = settings.tare_dip_ratio * model.height
    return (
        0.0,
        SWAY_RATIO * settings.tare_bias_weight * depth * math.sin(angle) ** 3,
        -depth * math.sin(angle) ** 2,
    )


@compiled
def compute_estimate_weight(model: RobotModel, state: TareState) -> float:
    """Return 0 while a tare defines the present load as none, and otherwise 1."""
    return 1 - model.settings.estimation.tare_bias_weight * min(state.remaining_ticks / 5, 1.0)


@compiled
def _accumulate_tare(
    model: RobotModel, pose: Pose, residuals: ResidualState, tare: Tare, site_force: Array, state: TareState
) -> None:
    friction, rate = state.scratch[0], 1 / (count_tare_ticks(model) - state.remaining_ticks + 1)
    fill_array(friction, 0.0)
    for j in range(2 * model.leg_length):
        state.scratch_torque[j] = (
            -residuals.friction[j] / max(1 + tare.extra_friction[0], 1e-9) * residuals.slip[j]
        )
    for side in range(2):
        subtract_foot_wrench(model, pose, side, state.scratch_torque, state.scratch[1], friction)
        state.hand_force[side] += rate * (site_force[HAND + side, 2] - state.hand_force[side])
    for row in range(6):
        state.net_wrench[row] += rate * (residuals.net_wrench[row] - state.net_wrench[row])
        state.friction_wrench[row] += rate * (friction[row] - state.friction_wrench[row])
    force = residuals.instant_wrench[2]
    state.instant_force += rate * (force - state.instant_force)
    state.friction_squared += rate * (friction[2] ** 2 - state.friction_squared)
    state.friction_times_force += rate * (friction[2] * force - state.friction_times_force)


@compiled
def _blend_in(model: RobotModel, pose: Pose, tare: Tare, state: TareState) -> None:
    settings, mean_friction = model.settings.estimation, state.friction_wrench[2]
    share = 2 * math.sin(math.pi * state.remaining_ticks / BLEND_TICKS) ** 2 / BLEND_TICKS
    variance = state.friction_squared - mean_friction**2 + (MIN_FRICTION_SPREAD_N * model.force_scale) ** 2
    slope = (state.friction_times_force - mean_friction * state.instant_force) / variance
    slope *= (
        settings.friction_adaptation_rate == 0.0
    )  # Each joint's own adaptation replaces the common factor.
    tare.extra_friction[0] = clip(
        tare.extra_friction[0] + share * slope, -0.999, settings.max_friction_factor - 1
    )
    wrench = state.scratch[0]
    for row in range(6):  # The observer's mean over whole cycles has no friction in it.
        unobserved = (1 - settings.friction_observer_weight) * slope * state.friction_wrench[row]
        wrench[row] = state.net_wrench[row] - unobserved
    for side in range(2):
        mass = -settings.tare_bias_weight * state.hand_force[side] / GRAVITY
        mass *= abs(mass) > HAND_MASS_DEADBAND_KG * model.force_scale
        limit = MAX_HAND_MASS_RATIO * model.total_mass
        tare.payload[HAND_PAYLOAD + side] = clip(
            tare.payload[HAND_PAYLOAD + side] + share * mass, -limit, limit
        )
        lift = (0.0, 0.0, GRAVITY * mass)
        moment = cross(to_vector(pose.point[HAND + side]), lift)
        store_wrench(wrench, add(to_vector(wrench), lift), add(get_moment(wrench), moment))
    for index, (row, sign) in enumerate(((2, -1.0), (4, 1.0), (3, -1.0))):
        limit = settings.max_tare_ratio * model.total_mass * (0.15 if index else 1.0)
        tare.payload[index] = clip(tare.payload[index] + share * sign * wrench[row] / GRAVITY, -limit, limit)
    for row in (0, 1, 5):
        limit = MAX_BIAS_RATIO * GRAVITY * model.total_mass
        bias = tare.wrench_bias[row] + share * settings.tare_bias_weight * wrench[row]
        tare.wrench_bias[row] = clip(bias, -limit, limit)


@compiled
def _track_zero(
    model: RobotModel, residuals: ResidualState, site_force: Array, tare: Tare, state: TareState
) -> None:
    """Take a small steady net wrench for bias, as a weighing scale does, while the robot stands with its arms free."""
    settings, slow = model.settings.estimation, state.slow_wrench
    for row in range(6):
        slow[row] += (residuals.net_wrench[row] - slow[row]) * TICK_S / ZERO_FILTER_S
    threshold = settings.zero_tracking_n * model.force_scale * (1.0 if model.is_calibrated else 1.5)
    horizontal, on_hands = (
        math.hypot(slow[0], slow[1]),
        norm(to_vector(site_force[HAND])) + norm(to_vector(site_force[HAND + 1])),
    )
    if max(1.5 * horizontal, abs(slow[2]), 4 * norm(get_moment(slow)), 2 * on_hands) > threshold:
        return
    limit = MAX_BIAS_RATIO * GRAVITY * model.total_mass
    for row in range(6):
        change = settings.zero_tracking_rate * TICK_S * residuals.standing * slow[row]
        tare.wrench_bias[row] = clip(tare.wrench_bias[row] + change, -limit, limit)


@compiled
def advance_tare(
    model: RobotModel, pose: Pose, residuals: ResidualState, site_force: Array, tare: Tare, state: TareState
) -> None:
    """Run a tick of the tare, if one is under way. Nobody may be touching the robot.

    It weighs first and blends the result in afterwards: a change moves the posture, which would be weighed too.
    """
    if state.remaining_ticks > BLEND_TICKS:
        _accumulate_tare(model, pose, residuals, tare, site_force, state)
    elif state.remaining_ticks > 0:
        _blend_in(model, pose, tare, state)
    else:
        _track_zero(model, residuals, site_force, tare, state)
    state.remaining_ticks = max(state.remaining_ticks - 1, 0)
