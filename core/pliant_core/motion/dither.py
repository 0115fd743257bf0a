"""The small periodic motion that keeps the joints sliding, so that their friction has a known sign."""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import (
    SOLE,
)
from pliant_core.robot.kinematics import (
    Pose,
    compute_jacobian_column,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Vector3,
    clip,
    dot,
    get_moment,
    mul,
    solve_cholesky,
    store_vector,
    store_wrench,
    sub,
    to_vector,
)

FADE_S = 0.3
SIDEWAYS_FREQUENCY_RATIO = 0.5


class DitherState(Record):
    phase: float
    """rad, of the height."""
    amplitude: float
    """0 to 1."""
    pelvis_offset: Array = array_field(3)
    """m."""
    previous_pelvis_offset: Array = array_field(3)
    """With the tare's dip."""
    joint_speed: Array = array_field(MAX_JOINTS)
    """rad/s, of dither and dip alone."""


@compiled
def advance_dither(model: RobotModel, dither: DitherState, is_active: bool) -> None:
    settings = model.settings.dither
    dither.phase = (dither.phase + 2 * math.pi * settings.frequency_hz * TICK_S) % (4 * math.pi)
    dither.amplitude = clip(dither.amplitude + (1.0 if is_active else -1.0) * TICK_S / FADE_S, 0.0, 1.0)
    sideways = settings.sideways_m * math.sin(SIDEWAYS_FREQUENCY_RATIO * dither.phase)
    offset = (0.0, sideways, settings.height_m * math.sin(dither.phase))
    store_vector(dither.pelvis_offset, mul(offset, dither.amplitude))


@compiled
def update_leg_speeds(model: RobotModel, dither: DitherState, pose: Pose, pelvis_offset: Vector3) -> None:
    """Write the legs' `joint_speed`. `pose` is the target posture, with its legs' Jacobians factored."""
    sole_velocity = mul(sub(to_vector(dither.previous_pelvis_offset), pelvis_offset), 1 / TICK_S)
    store_vector(dither.previous_pelvis_offset, pelvis_offset)
    for side in range(2):
        multiplier, sole = pose.scratch, to_vector(pose.point[SOLE + side])
        store_wrench(multiplier, sole_velocity, ZERO)
        solve_cholesky(pose.gram[side], 6, multiplier)
        for j in range(side * model.leg_length, (side + 1) * model.leg_length):
            linear = dot(compute_jacobian_column(pose, j + 1, sole), to_vector(multiplier))
            dither.joint_speed[j] = linear + dot(to_vector(pose.axis[j + 1]), get_moment(multiplier))
