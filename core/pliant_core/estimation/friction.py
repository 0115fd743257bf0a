"""The friction observer.

A sliding joint's friction opposes its motion. A stuck joint's is anywhere in its band, so it hides force. The
observer therefore bounds each joint's friction by how surely it slides, and within those bounds changes its
estimate of the external load as little as it can. That load is each joint's torque on the arms, and the
net wrench on the legs.
"""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_JOINTS, TICK_S
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    clip,
)

MEAN_TICKS = 8
"""Accelerations are differences of noisy speeds, and that noise cancels in a mean over this many ticks."""
ADAPTATION_FILTER_S = 0.3
MAX_ADAPTATION_ERROR_RATIO = 0.01
"""Of a joint's torque limit. A larger change of torque is a push, not a friction error."""
SWEEP_COUNT = 2


class FrictionObserver(Record):
    """The histories are ring buffers with one row per joint or wrench component."""

    history_index: int
    torque_history: Array = array_field(MAX_JOINTS, MEAN_TICKS)
    angle_history: Array = array_field(MAX_JOINTS, MEAN_TICKS)
    wrench_history: Array = array_field(6, MEAN_TICKS)
    direction: Array = array_field(MAX_JOINTS)
    """-1 to 1: the share of the window in which the joint surely slid, with its sign."""
    sliding: Array = array_field(MAX_JOINTS)
    """0 to 1: that share, whatever the sign."""
    slow_direction: Array = array_field(MAX_JOINTS)
    torque: Array = array_field(MAX_JOINTS)
    """The friction torque of each leg joint, and the external torque of each other joint."""
    columns: Array = array_field(MAX_JOINTS, 6)
    """The net wrench that 1 N m of friction at each leg joint passes for."""
    wrench: Array = array_field(6)
    slow_wrench: Array = array_field(6)
    measured_wrench: Array = array_field(6)
    weights: Array = array_field(6)


@compiled
def update_mean(history: Array, row: int, index: int, value: float, is_first: bool) -> float:
    """Put `value` into one row of a ring buffer, and return that row's mean."""
    total = 0.0
    for column in range(MEAN_TICKS):
        if is_first or column == index:
            history[row, column] = value
        total += history[row, column]
    return total / MEAN_TICKS


@compiled
def update_sliding(model: RobotModel, observer: FrictionObserver, q: Array, is_first: bool) -> None:
    """Start a tick, and judge from the angles whether each joint slid in each half of the window."""
    index = observer.history_index = (observer.history_index + 1) % MEAN_TICKS
    threshold = model.settings.estimation.sliding_speed_rad_s * TICK_S * MEAN_TICKS / 2
    for j in range(model.joint_count):
        oldest, middle = (
            observer.angle_history[j, index],
            observer.angle_history[j, (index + MEAN_TICKS // 2) % MEAN_TICKS],
        )
        observer.direction[j] = observer.sliding[j] = 0.0
        for travel in (q[j] - middle, middle - oldest):
            share = 0.0 if is_first else clip(abs(travel) / threshold - 1, 0.0, 1.0) / 2
            observer.direction[j] += math.copysign(share, travel)
            observer.sliding[j] += share
        update_mean(observer.angle_history, j, index, q[j], is_first)


@compiled
def _clip_to_band(observer: FrictionObserver, joint: int, friction_torque: float, friction: float) -> float:
    centre, margin = friction * observer.direction[joint], friction * (1 - observer.sliding[joint])
    return clip(friction_torque, centre - margin, centre + margin)


@compiled
def observe_joint_torque(
    model: RobotModel,
    observer: FrictionObserver,
    joint: int,
    residual: float,
    friction: float,
    is_first: bool,
) -> float:
    """Return the external torque on a joint of waist or arms, from its residual with no friction taken out."""
    settings = model.settings.estimation
    mean = update_mean(observer.torque_history, joint, observer.history_index, residual, is_first)
    held = 0.0 if is_first else observer.torque[joint] * (1 - TICK_S / settings.stuck_decay_s)
    observer.torque[joint] = mean + _clip_to_band(
        observer, joint, held - mean, settings.arm_friction_ratio * friction
    )
    return mean + settings.friction_observer_weight * (observer.torque[joint] - mean)


@compiled
def _project_on_joint(observer: FrictionObserver, joint: int, wrench: Array, reference: Array) -> float:
    """Return the torque at a leg joint that best explains `wrench` minus `reference`."""
    product, square = 0.0, 1e-12
    for row in range(6):
        weighted = observer.weights[row] * observer.columns[joint, row]
        product, square = (
            product + weighted * (wrench[row] - reference[row]),
            square + weighted * observer.columns[joint, row],
        )
    return product / square


@compiled
def observe_net_wrench(
    model: RobotModel,
    observer: FrictionObserver,
    frictionless: Array,
    friction: Array,
    friction_offset: Array,
    standing: float,
    is_first: bool,
) -> None:
    """Update `observer.wrench` from this tick's net wrench with no friction taken out, and adapt `friction_offset`."""
    settings, measured, leg_joint_count = (
        model.settings.estimation,
        observer.measured_wrench,
        2 * model.leg_length,
    )
    for row in range(6):
        observer.weights[row] = 1 / settings.net_wrench_noise[row] ** 2
        measured[row] = update_mean(
            observer.wrench_history, row, observer.history_index, frictionless[row], is_first
        )
    for j in range(leg_joint_count):
        # The decay keeps the two legs from settling on large frictions that cancel.
        observer.torque[j] = _clip_to_band(observer, j, 0.95 * standing * observer.torque[j], friction[j])
        for row in range(6):
            measured[row] += observer.columns[j, row] * observer.torque[j]
    for _ in range(SWEEP_COUNT * (standing > 0.0 and not is_first)):  # Projected coordinate descent.
        for j in range(leg_joint_count):
            excess = _project_on_joint(observer, j, measured, observer.wrench)
            change = _clip_to_band(observer, j, observer.torque[j] - excess, friction[j]) - observer.torque[j]
            observer.torque[j] += change
            for row in range(6):
                measured[row] += observer.columns[j, row] * change
    for j in range(
        leg_joint_count
    ):  # Least mean squares: an external load does not jump when a joint reverses.
        limit = MAX_ADAPTATION_ERROR_RATIO * model.torque_limit[j]
        error = clip(_project_on_joint(observer, j, measured, observer.slow_wrench), -limit, limit)
        reversal = observer.direction[j] - observer.slow_direction[j]
        friction_offset[j] -= (
            settings.friction_adaptation_rate * TICK_S * standing * observer.sliding[j] * error * reversal
        )
        observer.slow_direction[j] += reversal * observer.sliding[j] * TICK_S / ADAPTATION_FILTER_S
    gain = 1.0 if is_first else TICK_S / settings.observer_filter_s
    for row in range(6):
        observer.wrench[row] += (
            gain * (measured[row] - observer.wrench[row])
            - observer.wrench[row] * TICK_S / settings.stuck_decay_s
        )
        observer.slow_wrench[row] += (
            (measured[row] - observer.slow_wrench[row]) * TICK_S / ADAPTATION_FILTER_S
        )
