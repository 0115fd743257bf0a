"""The legs' part of the whole-body reference: a command's `LEG_FIELDS`, smoothed, and their release to the gait.

A posture places the feet itself. If the robot must step to stay up, the gait takes the feet over from where
they are, and the posture is ignored until the command has withdrawn it.
"""

import math

from pliant_core.command import (
    BANDWIDTH,
    CENTRE,
    FOOT_LIFT,
    FOOT_PITCH,
    FOOT_SIZE,
    FOOT_X,
    FOOT_Y,
    KNEE_SHARE,
    LEG_SIZE,
    LOAD_SHIFT,
    POSTURE,
    ROLL,
    STRIDE_PHASE,
    STRIDE_RATE,
)
from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.base_state import Support
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.motion.gait import GaitState, start_in_swing
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import Vector3, clip, fill_array

TOE_PITCH_RAD = 0.12
"""From this pitch on, a foot touches the floor with its toe alone."""
KNEELING_SHARE = 0.05
"""From this share on, a knee counts fully as a support."""
COMMITTED_PITCH_RAD = 0.85
"""A leg whose foot is pitched further is too folded to take a step."""
RELEASE_FREQUENCY = 18.0
"""rad/s."""
PLANTED_LIFT_M = 0.005
UNLOADED_SHIFT = 0.8
NEGLIGIBLE = 1e-5


class LegReference(Record):
    value: Array = array_field(LEG_SIZE)
    rate: Array = array_field(LEG_SIZE)
    centre_acceleration: Array = array_field(2)
    is_posed: bool
    """The feet, the centre or the load differ from the stance's."""
    is_released: bool
    released_offset: Array = array_field(2, 2)
    """For one tick: the feet's x and y that pass to the gait."""


@compiled
def step_second_order(
    value: Array, rate: Array, index: int, goal: float, frequency: float, damping_ratio: float
) -> None:
    damping = min(2 * damping_ratio, 1 / (TICK_S * frequency))
    rate[index] += TICK_S * frequency * (frequency * (goal - value[index]) - damping * rate[index])
    value[index] += TICK_S * rate[index]


@compiled
def get_command_frequency(model: RobotModel, command: Array) -> float:
    """Return the natural frequency in rad/s with which the reference follows a command."""
    return max(command[BANDWIDTH], model.settings.impedance.command_frequency)


@compiled
def get_leg_command(model: RobotModel, command: Array) -> Array:
    return command[POSTURE + model.joint_count : BANDWIDTH]


@compiled
def _has_posture(fields: Array) -> bool:
    total = 0.0
    for index in range(ROLL):
        total += abs(fields[index])
    return total > 0.0


@compiled
def reset_leg_reference(model: RobotModel, legs: LegReference, command: Array) -> None:
    requested = get_leg_command(model, command)
    for index in range(LEG_SIZE):
        legs.value[index], legs.rate[index] = requested[index], 0.0
    for side in range(2):
        fill_array(legs.released_offset[side], 0.0)
    legs.is_posed, legs.is_released = _has_posture(legs.value), False


@compiled
def _release_to_gait(model: RobotModel, legs: LegReference, gait: GaitState) -> None:
    value, rate = legs.value, legs.rate
    for axis in range(2):
        for side in range(2):
            index = side * FOOT_SIZE + axis
            legs.released_offset[side, axis] = value[index] - value[CENTRE + axis]
            value[index] = rate[index] = 0.0
        value[CENTRE + axis] = rate[CENTRE + axis] = 0.0
    if abs(value[LOAD_SHIFT]) > UNLOADED_SHIFT:
        side = int(value[LOAD_SHIFT] > 0.0)
        value[side * FOOT_SIZE + FOOT_LIFT] -= start_in_swing(model, gait, side)
    legs.is_released = True


@compiled
def advance_leg_reference(model: RobotModel, legs: LegReference, gait: GaitState, command: Array) -> None:
    """Follow the command for a tick. Call it after the gait has advanced."""
    requested, frequency = get_leg_command(model, command), get_command_frequency(model, command)
    for side in range(2):
        fill_array(legs.released_offset[side], 0.0)
    if gait.amplitude > 0.0 and not legs.is_released and (legs.is_posed or _has_posture(requested)):
        _release_to_gait(model, legs, gait)
    legs.is_released &= legs.is_posed or _has_posture(requested)
    for index in range(STRIDE_RATE):
        is_dropped = legs.is_released and index < ROLL
        goal = 0.0 if is_dropped else requested[index]
        previous_rate = legs.rate[index]
        step_second_order(
            legs.value, legs.rate, index, goal, RELEASE_FREQUENCY if is_dropped else frequency, 1.0
        )
        if CENTRE <= index < LOAD_SHIFT:
            legs.centre_acceleration[index - CENTRE] = (legs.rate[index] - previous_rate) / TICK_S
        if goal == 0.0 and abs(legs.value[index]) + abs(legs.rate[index]) < NEGLIGIBLE:
            legs.value[index] = legs.rate[index] = 0.0
    legs.value[STRIDE_RATE], legs.value[STRIDE_PHASE] = requested[STRIDE_RATE], requested[STRIDE_PHASE]
    legs.is_posed = _has_posture(legs.value)


@compiled
def get_foot_pitch(legs: LegReference, side: int) -> float:
    return legs.value[side * FOOT_SIZE + FOOT_PITCH]


@compiled
def compute_sole_offset(model: RobotModel, legs: LegReference, side: int) -> Vector3:
    """Return the offset of a sole's centre from its position in the stance."""
    foot, pitch = legs.value[side * FOOT_SIZE :], get_foot_pitch(legs, side)
    return (
        foot[FOOT_X] + model.half_length * (1 - math.cos(pitch)),
        foot[FOOT_Y],
        foot[FOOT_LIFT] + model.half_length * math.sin(pitch),
    )


@compiled
def compute_toe_weight(legs: LegReference, side: int) -> float:
    return clip(get_foot_pitch(legs, side) / TOE_PITCH_RAD, 0.0, 1.0)


@compiled
def compute_kneeling_weight(legs: LegReference) -> float:
    return clip((legs.value[KNEE_SHARE] + legs.value[KNEE_SHARE + 1]) / KNEELING_SHARE, 0.0, 1.0)


@compiled
def is_foot_planted(legs: LegReference, side: int) -> bool:
    return legs.value[side * FOOT_SIZE + FOOT_LIFT] < PLANTED_LIFT_M


@compiled
def compute_unloaded_weight(legs: LegReference, side: int) -> float:
    """Return 0, rising to 1 as a posture takes the last of the load off a foot."""
    away_shift = legs.value[LOAD_SHIFT] * (2 * side - 1)
    return clip((away_shift - UNLOADED_SHIFT) / (0.98 - UNLOADED_SHIFT), 0.0, 1.0)


@compiled
def is_committed(legs: LegReference) -> bool:
    """Return whether the posture is so low that a step cannot help."""
    return max(get_foot_pitch(legs, 0), get_foot_pitch(legs, 1)) > COMMITTED_PITCH_RAD


@compiled
def write_support(legs: LegReference, support: Support) -> None:
    for side in range(2):
        support.toe_weight[side] = compute_toe_weight(legs, side)
    support.kneeling_weight = compute_kneeling_weight(legs)
