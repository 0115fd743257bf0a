"""The gait clock: when each foot swings, how the weight is shared, and where the feet go."""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    Vector3,
    clip,
    fill_array,
)

MAX_STRETCH_RATIO = 1.2
STRETCH_FILTER_S = 0.08
PHASE_LOCK_GAIN, MAX_PHASE_CORRECTION = 2.0, 0.3
"""The stride rate changes by this share per cycle of phase error, up to the second."""
RELEASE_PROGRESS = 0.35
"""Of a swing."""


class GaitState(Record):
    phase: float
    """0 to 1. The left foot is in mid-swing at 0.25, and the right at 0.75."""
    amplitude: float
    """0 standing, 1 stepping."""
    linger_s: float
    cadence_ratio: float
    """The share by which the clock runs faster, while the robot recovers from a shove."""
    stretch_ratio: float
    """The share by which a cycle is longer than the gait's own, to follow a clip."""
    swing_ratio: float
    """At the last tick of the clock."""
    lifted: Array = array_field(2)
    """1 while a foot is in a swing that leaves the floor."""


@compiled
def reset_gait(gait: GaitState) -> None:
    gait.phase = gait.amplitude = gait.linger_s = gait.cadence_ratio = gait.stretch_ratio = (
        gait.swing_ratio
    ) = 0.0
    fill_array(gait.lifted, 0.0)


@compiled
def compute_natural_period_s(model: RobotModel) -> float:
    return model.settings.gait.period_per_root_height * math.sqrt(model.height)


@compiled
def compute_period_s(model: RobotModel, gait: GaitState) -> float:
    return compute_natural_period_s(model) * (1 + gait.stretch_ratio) / (1 + gait.cadence_ratio)


@compiled
def compute_swing_ratio(model: RobotModel, gait: GaitState) -> float:
    return model.settings.gait.swing_ratio / (1 + model.settings.gait.stretch_swing_loss * gait.stretch_ratio)


@compiled
def compute_narrowing(model: RobotModel, gait: GaitState) -> float:
    """Return the m by which each foot lands nearer the middle in a long stride."""
    return model.settings.gait.stretch_width_loss * min(gait.stretch_ratio, 1.0) * model.half_width


@compiled
def lock_gait(
    model: RobotModel, gait: GaitState, stride_rate: float, stride_phase: float, urgency: float
) -> None:
    """Stretch the cycle towards a clip's rate and phase, unless `stride_rate` is 0 or the robot is recovering."""
    goal = 0.0
    if stride_rate > 0.0:
        error = (stride_phase - gait.phase + 0.5) % 1.0 - 0.5
        correction = clip(
            gait.amplitude * PHASE_LOCK_GAIN * error, -MAX_PHASE_CORRECTION, MAX_PHASE_CORRECTION
        )
        goal = 1 / (stride_rate * (1 + correction) * compute_natural_period_s(model)) - 1
    goal = clip(goal, 0.0, MAX_STRETCH_RATIO) * (1 - urgency)
    gait.stretch_ratio += (goal - gait.stretch_ratio) * TICK_S / STRETCH_FILTER_S
    gait.stretch_ratio *= gait.stretch_ratio > 1e-6


@compiled
def _compute_lift(model: RobotModel, progress: float) -> float:
    return model.settings.gait.lift_ratio * model.height * 16 * (progress * (1 - progress)) ** 2


@compiled
def start_in_swing(model: RobotModel, gait: GaitState, side: int) -> float:
    """Put the clock into the swing of a foot that is already unloaded, and return that foot's lift."""
    gait.phase = 0.25 + 0.5 * side + (RELEASE_PROGRESS - 0.5) * compute_swing_ratio(model, gait)
    gait.amplitude = gait.lifted[side] = 1.0
    return _compute_lift(model, RELEASE_PROGRESS)


@compiled
def compute_swing_progress(swing_ratio: float, phase: float, side: int) -> float:
    """Return 0 at a foot's lift-off and 1 at its touch-down; above 1, it is on the floor."""
    return (phase - 0.25 - 0.5 * side + swing_ratio / 2) % 1.0 / swing_ratio


@compiled
def advance_gait(
    model: RobotModel, gait: GaitState, is_requested: bool, is_leftward: bool, urgency: float
) -> None:
    """Run the clock for a tick. It starts and stops in a mid-swing that keeps the foot on the floor.

    `urgency`, from 0 to 1, shortens the weight shift before the first step.
    """
    settings = model.settings.gait
    gait.linger_s = settings.linger_s if is_requested else max(gait.linger_s - TICK_S, 0.0)
    if gait.amplitude == 0.0:
        if not is_requested:
            return
        gait.phase = 0.75 if is_leftward else 0.25
    previous_phase, swing_ratio = gait.phase, compute_swing_ratio(model, gait)
    phase_speedup = 1 + 3 * urgency * (gait.lifted[0] + gait.lifted[1] == 0.0 and gait.amplitude < 1.0)
    gait.phase = (previous_phase + phase_speedup * TICK_S / compute_period_s(model, gait)) % 1.0
    for side in range(2):
        progress = compute_swing_progress(swing_ratio, gait.phase, side)
        is_lift_off = progress < compute_swing_progress(gait.swing_ratio or swing_ratio, previous_phase, side)
        if progress >= 1.0:
            gait.lifted[side] = 0.0
        elif is_lift_off and gait.linger_s > 0.0 and gait.amplitude > 0.99:
            gait.lifted[side] = 1.0
    gait.swing_ratio = swing_ratio
    is_stepping = gait.linger_s > 0.0 or gait.lifted[0] + gait.lifted[1] > 0.0
    rate = phase_speedup * (1 + gait.cadence_ratio) / (1 + gait.stretch_ratio) if is_stepping else -0.6
    gait.amplitude = clip(gait.amplitude + rate * TICK_S / settings.weight_shift_s, 0.0, 1.0)


@compiled
def compute_left_load_share(model: RobotModel, gait: GaitState, standing_share: float) -> float:
    """Return the share of the weight that is scheduled for the left foot."""
    from_right_swing = abs((gait.phase - 0.25) % 1.0 - 0.5)
    stepping_share = clip(
        0.5 + (0.25 - from_right_swing) / (0.5 - compute_swing_ratio(model, gait)), 0.0, 1.0
    )
    return standing_share + gait.amplitude * (stepping_share - standing_share)


@compiled
def compute_sway(model: RobotModel, gait: GaitState) -> tuple[float, float]:
    """Return the centre of mass' sideways offset and speed, for a pendulum rocked from foot to foot."""
    frequency = 2 * math.pi / compute_period_s(model, gait)
    amplitude = (
        gait.amplitude
        * 1.2
        * (model.half_width - compute_narrowing(model, gait))
        / (1 + frequency**2 * model.height / GRAVITY)
    )
    angle = 2 * math.pi * gait.phase
    return -amplitude * math.sin(angle), -amplitude * frequency * math.cos(angle)


@compiled
def _compute_smoothstep(fraction: float) -> float:
    fraction = min(fraction, 1.0)
    return fraction * fraction * (3 - 2 * fraction)


@compiled
def advance_feet(
    model: RobotModel, gait: GaitState, velocity: Vector3, capture: Vector3, feet: Array
) -> None:
    """Update `feet`, (2, 4): each sole's x, y, lift and yaw, relative to its position in the stance.

    `velocity` is the forward, sideways and turning speed. A swing lands half a stride ahead, plus `capture`.
    """
    settings, period_s = model.settings.gait, compute_period_s(model, gait)
    swing_ratio = compute_swing_ratio(model, gait)
    swing_s = swing_ratio * period_s
    for side in range(2):
        outward, foot = 1.0 - 2.0 * side, feet[side]
        ground = (velocity[0] - velocity[2] * outward * model.half_width, velocity[1], velocity[2])
        progress = compute_swing_progress(swing_ratio, gait.phase, side)
        done, remaining_s = _compute_smoothstep(progress), (1 - progress) * swing_s
        share = (
            gait.lifted[side]
            * (_compute_smoothstep(progress + TICK_S / swing_s) - done)
            / max(1 - done, 1e-9)
        )
        foot[2] = gait.lifted[side] * _compute_lift(model, progress)
        for axis, column in ((0, 0), (1, 1), (2, 3)):
            landing = ground[axis] * (period_s - swing_s) / 2 + capture[axis]
            if axis == 1:  # The feet must not collide.
                landing -= outward * compute_narrowing(model, gait)
                other = feet[1 - side, 1] - ground[1] * remaining_s
                clearance = (2 - settings.min_foot_distance) * model.half_width
                landing = outward * max(outward * landing, outward * other - clearance)
            at_landing = foot[column] - ground[axis] * remaining_s
            foot[column] += share * (landing - at_landing) - gait.amplitude * ground[axis] * TICK_S
            foot[column] *= 1 - 2 * TICK_S * (1 - gait.amplitude)
