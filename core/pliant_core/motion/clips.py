"""A motion clip as whole-body commands, and the parts of it that the robot cannot follow.

The upper body takes the clip's angles. The gait takes its velocity, and locks to the rate and phase of its
strides. The pelvis takes its height above the feet, its lean and its roll.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation

from pliant_core.command import (
    JOINTS,
    LEAN,
    LEGS,
    MAX_CLIP_JOINT_SPEED,
    MAX_CLIP_ROLL,
    RANGES,
    ROLL,
    SQUAT,
    STRIDE_PHASE,
    STRIDE_RATE,
    UPRIGHT_LEAN,
    Command,
)
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.sites import SOLE
from pliant_core.motion.strides import compute_stride_squat, get_stride_period_range, limit_stride_speed
from pliant_core.robot import Robot
from pliant_core.robot.kinematics import compute_points
from pliant_core.robot.model import build_model

BANDWIDTH_RAD_S = 30.0
WALKING_ENVELOPE = ((-0.3, 0.65), (-0.25, 0.25), (-0.6, 0.6))
"""The semi-axes of an ellipsoid of forward, sideways and turning speeds. With arms and trunk swinging, the robot
is not safe at the corners of the trained range."""
WALKING_ROLL_RAD, WALKING_LEAN_RAD, FULL_WALKING_RATIO = 0.04, 0.2, 0.3
"""The limits from that share of the envelope on."""
DEFAULT_STRIDE_S = 0.7
"""Where no strides are found, the base's motion is averaged over this time."""
POSE_FILTER_S = 0.25
MIN_WALKING_SPEED = 0.08
"""m/s and rad/s. Slower than this is standing, unless the feet step."""
MIN_SWING_SPEED = 0.35
"""m/s by which one foot outruns the other in a step."""
MAX_STEP_INTERVAL_S = 1.15
RELOCK_S = 1.0
"""The gait keeps its own clock for this long before and after a stride that it cannot follow."""
MIN_REPORTED_S = 0.2
TOLERANCES = {"forward": 0.1, "sideways": 0.1, "turn": 0.2, "squat": 0.03, "lean": 0.1}
UNITS = {"forward": "m/s", "sideways": "m/s", "turn": "rad/s", "squat": "m", "lean": "rad"}
SUBJECTS = {"forward": "The forward speed", "sideways": "The sideways speed", "turn": "The turning rate"}
ANGLE_TOLERANCE_RAD = 0.1
FOOT_TOLERANCE_RATIO = 0.17
"""Of the pelvis' height."""


class ClipCommands(NamedTuple):
    commands: Array
    """One `Command.to_vector` per frame, before any clipping. Its joints are the clip's own, the legs' too."""
    soles: Array
    """(frames, 2, 3) m, in the heading frame."""
    is_out_of_step: Array
    """Per frame: the clip's strides are too long or too short in time, so the gait keeps its own clock."""


def convert_clip(robot: Robot, rate_hz: float, position: Array, quat_wxyz: Array, q: Array) -> ClipCommands:
    """Convert the pelvis' pose and the joints of each frame."""
    if len(q) < 2 or not all(np.isfinite(signal).all() for signal in (position, quat_wxyz, q)):
        raise PliantError("A clip needs at least two frames, all of finite numbers.")
    models, time_s = build_model(robot), np.arange(len(q)) / rate_hz
    yaw, pitch, roll = Rotation.from_quat(quat_wxyz, scalar_first=True).as_euler("ZYX").T
    tilts = Rotation.from_euler("YX", np.c_[pitch, roll]).as_matrix()
    soles = np.array(
        [compute_points(models, *frame)[SOLE : SOLE + 2] for frame in zip(q, tilts, strict=True)]
    )
    heading = np.exp(1j * yaw)
    track = position[:, 0] + 1j * position[:, 1]
    feet = track[:, None] + heading[:, None] * (soles[..., 0] + 1j * soles[..., 1])
    stride_rate, stride_phase = _find_strides(feet, rate_hz)

    def filter_signal(signal: Array, window_s: float) -> Array:
        return uniform_filter1d(signal, max(1, round(window_s * rate_hz)) | 1, mode="nearest")

    def differentiate_over_stride(signal: Array) -> Array:
        """Differentiate over one stride, which takes the clip's own sway out."""
        half_s = 0.5 / np.where(stride_rate > 0, stride_rate, 1 / DEFAULT_STRIDE_S)
        start_s, end_s = np.maximum(time_s - half_s, 0), np.minimum(time_s + half_s, time_s[-1])
        return (np.interp(end_s, time_s, signal) - np.interp(start_s, time_s, signal)) / (end_s - start_s)

    commands = np.tile(Command(bandwidth=BANDWIDTH_RAD_S).to_vector(robot), (len(q), 1))
    mean_yaw = differentiate_over_stride(np.cumsum(np.unwrap(yaw)) / rate_hz)
    velocity = differentiate_over_stride(track) / np.exp(1j * mean_yaw)
    commands[:, :SQUAT] = np.c_[velocity.real, velocity.imag, differentiate_over_stride(np.unwrap(yaw))]
    commands[(np.abs(commands[:, :SQUAT]).max(1) < MIN_WALKING_SPEED) & (stride_rate == 0), :SQUAT] = 0
    min_s, max_s = get_stride_period_range(robot)
    is_beyond_range = (stride_rate > 0) & ((stride_rate * max_s < 1) | (stride_rate * min_s > 1))
    is_out_of_step = maximum_filter1d(is_beyond_range, round(2 * RELOCK_S * rate_hz) | 1) & (stride_rate > 0)
    stride_rate = stride_rate * ~is_out_of_step
    period_s = _compute_stride_period(robot, stride_rate)
    stride_squat = compute_stride_squat(
        robot, limit_stride_speed(robot, commands[:, 0].clip(*RANGES["forward"]), period_s), period_s
    )
    stride_squat = maximum_filter1d(stride_squat, round(rate_hz) | 1)
    squat = np.maximum(models["height"][0] + soles[..., 2].min(1), stride_squat)
    commands[:, SQUAT], commands[:, LEAN] = (
        filter_signal(signal, POSE_FILTER_S) for signal in (squat, pitch)
    )
    commands[:, JOINTS] = q
    legs = commands[:, LEGS]
    legs[:, ROLL], legs[:, STRIDE_RATE], legs[:, STRIDE_PHASE] = (
        filter_signal(roll, POSE_FILTER_S),
        stride_rate,
        stride_phase,
    )
    return ClipCommands(commands, soles, is_out_of_step)


def _find_strides(feet: Array, rate_hz: float) -> tuple[Array, Array]:
    """Return the rate and phase of the strides of two complex foot positions. The rate is 0 outside a walk."""
    speed = uniform_filter1d(
        np.abs(np.gradient(feet, axis=0)) * rate_hz, max(1, round(0.15 * rate_hz)) | 1, axis=0
    )
    lead = speed[:, 0] - speed[:, 1]
    swings = sorted(
        (frame, side)
        for side, signal in enumerate((lead, -lead))
        for frame in find_peaks(signal, height=MIN_SWING_SPEED, prominence=MIN_SWING_SPEED)[0].tolist()
    )
    rate, phase, cycle_count = np.zeros(len(feet)), np.zeros(len(feet)), 0
    frames = np.arange(len(feet))
    filled_until = 0
    for (start, side), (end, next_side) in pairwise(swings):
        cycle_count += side == 0
        if side == next_side or end - start > MAX_STEP_INTERVAL_S * rate_hz:
            continue
        # The gait needs a step's time to shift its weight before the first swing, and half of one to end the last.
        first = start if filled_until > start else max(2 * start - end, filled_until)
        filled_until = end + (end - start) // 2
        rows = slice(first, filled_until)
        rate[rows] = 0.5 * rate_hz / (end - start)
        phase[rows] = cycle_count + 0.25 + 0.5 * side + 0.5 * (frames[rows] - start) / (end - start)
    return rate, phase


def _compute_stride_period(robot: Robot, stride_rate: Array) -> Array:
    """Return the period in s at which the gait will step, or 0 where it keeps its own."""
    return np.clip(1 / np.maximum(stride_rate, 1e-9), *get_stride_period_range(robot)) * (stride_rate > 0)


def clip_commands(robot: Robot, commands: Array) -> Array:
    """Return command vectors inside the trained ranges."""
    clipped = np.array([Command.from_vector(row).clip_to_ranges(robot).to_vector(robot) for row in commands])
    low, high = np.array(WALKING_ENVELOPE).T
    velocity = clipped[:, :SQUAT]
    velocity /= np.maximum(np.linalg.norm(velocity / np.where(velocity > 0, high, low), axis=1), 1.0)[:, None]
    walking = np.minimum(np.linalg.norm(velocity / high, axis=1) / FULL_WALKING_RATIO, 1.0)
    max_roll = MAX_CLIP_ROLL + walking * (WALKING_ROLL_RAD - MAX_CLIP_ROLL)
    clipped[:, LEGS][:, ROLL] = clipped[:, LEGS][:, ROLL].clip(-max_roll, max_roll)
    max_lean = np.where(walking > 0, UPRIGHT_LEAN + walking * (WALKING_LEAN_RAD - UPRIGHT_LEAN), np.inf)
    clipped[:, LEAN] = np.minimum(clipped[:, LEAN], max_lean)
    period_s = _compute_stride_period(robot, clipped[:, LEGS][:, STRIDE_RATE])
    clipped[:, 0] = limit_stride_speed(robot, clipped[:, 0], period_s)
    max_sideways = RANGES["sideways"][1] * get_stride_period_range(robot)[0] / np.maximum(period_s, 1e-9)
    clipped[:, 1] = clipped[:, 1].clip(-max_sideways, max_sideways)
    return clipped


def find_unreachable_parts(robot: Robot, rate_hz: float, clip: ClipCommands) -> list[str]:
    """Return one sentence for each way in which the robot will depart from a clip."""
    commands, clipped, findings = clip.commands, clip_commands(robot, clip.commands), []
    model = build_model(robot)[0]

    def report_excess(text: str, is_exceeded: Array) -> None:
        if (duration_s := is_exceeded.sum() / rate_hz) >= MIN_REPORTED_S:
            findings.append(
                f"{text}, for {duration_s:.1f} s in all, first at {is_exceeded.argmax() / rate_hz:.1f} s."
            )

    for column, (name, tolerance) in enumerate(TOLERANCES.items()):
        cut = np.abs(commands[:, column] - clipped[:, column])
        report_excess(
            f"{SUBJECTS.get(name, f'The {name}')} is cut by up to {cut.max():.2f} {UNITS[name]}",
            cut > tolerance,
        )
    cut = np.abs(commands[:, LEGS] - clipped[:, LEGS])[:, ROLL]
    report_excess(f"The roll is cut by up to {cut.max():.2f} rad", cut > ANGLE_TOLERANCE_RAD)
    upper_body = range(robot.legs.size, len(robot.joints))
    cuts = np.abs(commands[:, JOINTS] - clipped[:, JOINTS])
    speeds = np.abs(np.gradient(clipped[:, JOINTS], axis=0)) * rate_hz
    for j in upper_body:
        report_excess(
            f"{robot.joints[j]} is cut by up to {cuts[:, j].max():.2f} rad", cuts[:, j] > ANGLE_TOLERANCE_RAD
        )
        text = f"{robot.joints[j]} is slowed from {speeds[:, j].max():.1f} to {MAX_CLIP_JOINT_SPEED:g} rad/s"
        report_excess(text, speeds[:, j] > 1.1 * MAX_CLIP_JOINT_SPEED)
    rate, (min_s, max_s) = commands[:, LEGS][:, STRIDE_RATE], get_stride_period_range(robot)
    text = f"The feet fall out of step, since a stride must take {min_s:.1f} to {max_s:.1f} s"
    report_excess(text, clip.is_out_of_step)
    apart = clip.soles[:, 0] - clip.soles[:, 1] - (0, 2 * model["half_width"], 0)
    is_standing = (rate == 0) & ~commands[:, :SQUAT].any(1)
    is_apart = np.linalg.norm(apart, axis=1) > FOOT_TOLERANCE_RATIO * model["height"]
    report_excess(
        "The feet stay in the stance where the clip stands with them split or lifted", is_standing & is_apart
    )
    return findings
