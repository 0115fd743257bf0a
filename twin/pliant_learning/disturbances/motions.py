"""Generated motions for training: variations of the postures, and clips made of random oscillations."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pliant_core.command import (
    BANDWIDTH,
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
    UPRIGHT_SQUAT,
    WALKING_SQUAT,
    Command,
)
from pliant_core.impedance.posture import find_feasible_postures
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.motion.postures import (
    KEYFRAMES,
    POSTURES,
    Keyframe,
    PostureName,
    PosturePlayer,
    plan_posture,
)
from pliant_core.motion.strides import compute_stride_squat, get_stride_period_range, limit_stride_speed
from pliant_core.robot import Robot
from pliant_learning.disturbances.commands import sample_posture, sample_stiffness
from pliant_learning.disturbances.settings import MotionSampling

LEAD_IN_TICKS = 80
"""For the policy's own smoothing to reach a motion's first row."""
FADE_S = 0.8


class Segment(NamedTuple):
    first_row: int
    end_row: int


def list_trained_postures(robot: Robot, settings: MotionSampling) -> tuple[PostureName, ...]:
    """Return the postures that are within this robot's reach and that `settings` sample."""
    weights = dict(zip(POSTURES, settings.posture_weights, strict=True))
    return tuple(
        name for name in find_feasible_postures(robot) if weights[name] * settings.posture_probability
    )


class MotionLibrary:
    """`commands` has one command vector per tick, of all `postures` and `clips` in turn."""

    def __init__(self, robot: Robot, settings: MotionSampling, count: int, rng: np.random.Generator) -> None:
        self._robot, self._settings, self._rng = robot, settings, rng
        trained = list_trained_postures(robot, settings)
        weights = np.array(settings.posture_weights) * [name in trained for name in POSTURES]
        quantiles = (np.arange(count) + 0.5) / count * weights.sum()
        names = [POSTURES[i] for i in np.cumsum(weights).searchsorted(quantiles)] if weights.any() else []
        tracks = [*map(self._generate_posture, names), *(self._generate_clip() for _ in range(2 * count))]
        self.commands = np.concatenate(tracks, dtype=np.float32)
        ends = np.cumsum([len(track) for track in tracks]).tolist()
        segments = [Segment(end - len(track), end) for end, track in zip(ends, tracks, strict=True)]
        self.postures, self.clips = segments[: len(names)], segments[len(names) :]

    def _generate_posture(self, name: PostureName) -> Array:
        robot, rng = self._robot, self._rng
        start = Command(**sample_stiffness(rng)).clip_to_ranges(robot)
        if rng.uniform() < 0.4:
            start = replace(start, posture=sample_posture(robot, rng))
        side = str(rng.choice(["left", "right"]))
        player = PosturePlayer(plan_posture(robot, name, start, side, self._vary_keyframes(name)))
        if rng.uniform() < self._settings.reversal_probability:
            player.goal_s *= rng.uniform(0.3, 1.0)
            hold_s = 0.0
        else:
            hold_s = rng.uniform(*self._settings.hold_s)
        rows = [start.to_vector(robot)] * LEAD_IN_TICKS
        for pause_s in (hold_s, FADE_S):
            while not player.is_at_goal:
                rows.append(player.advance_posture(TICK_S))
            rows += rows[-1:] * round(pause_s / TICK_S)
            player.goal_s = 0.0
        commands = np.array(rows)
        if not player.plan.moves_arms and rng.uniform() < 0.3:
            self._add_arm_motion(commands[LEAD_IN_TICKS:], max_frequency_hz=0.3)
        return commands

    def _vary_keyframes(self, name: PostureName) -> tuple[Keyframe, ...]:
        """Half of the plans are the posture's own. A kneel's geometry has no slack, so only its pace varies."""
        is_varied = self._rng.uniform() < 0.5
        pace, size = self._rng.uniform((0.85, 0.7), (1.15, 1.0)) if is_varied else (1.0, 1.0)
        size = 1.0 if name == "kneel" else size
        scaled = ("squat", "lean", "foot_x", "foot_pitch", "centre_x")
        return tuple(
            frame._replace(
                duration_s=pace * frame.duration_s, **{key: size * getattr(frame, key) for key in scaled}
            )
            for frame in KEYFRAMES[name]
        )

    def _sample_oscillations(self, row_count: int, column_count: int, max_frequency_hz: float) -> Array:
        """Return smooth signals within ±1 that start and end at 0."""
        time_s = np.arange(row_count)[:, None] * TICK_S
        frequency_hz = self._rng.uniform(0.1, 1.0, (2, 1, column_count)) * max_frequency_hz
        waves = np.sin(2 * np.pi * (frequency_hz * time_s + self._rng.uniform(size=frequency_hz.shape)))
        fade = np.sin(np.pi / 2 * np.minimum(np.minimum(time_s, time_s[::-1]) / FADE_S, 1.0)) ** 2
        return fade * (0.75 * waves[0] + 0.25 * waves[1])

    def _add_arm_motion(self, commands: Array, max_frequency_hz: float) -> None:
        (low, high), posture = self._robot.command_range.T, commands[:, JOINTS]
        room = np.minimum(posture[0] - low, high - posture[0])
        amplitude = np.minimum(room, MAX_CLIP_JOINT_SPEED / (2 * np.pi * max_frequency_hz))
        amplitude *= self._rng.uniform(size=len(room)) ** 0.7
        amplitude[self._robot.waist] *= min(0.4 / max_frequency_hz, 1.0)
        amplitude[self._robot.legs] = 0
        posture += amplitude * self._sample_oscillations(len(posture), len(room), max_frequency_hz)

    def _generate_clip(self) -> Array:
        robot, rng = self._robot, self._rng
        start = Command(posture=sample_posture(robot, rng), **sample_stiffness(rng)).clip_to_ranges(robot)
        row_count = round(rng.uniform(*self._settings.clip_duration_s) / TICK_S)
        commands = np.tile(start.to_vector(robot), (LEAD_IN_TICKS + row_count, 1))
        rows = commands[LEAD_IN_TICKS:]
        rows[:, BANDWIDTH] = rng.uniform(15, 40)
        self._add_arm_motion(rows, rng.uniform(0.3, 1.3))
        slow = self._sample_oscillations(row_count, 6, 0.25)
        fast = self._sample_oscillations(row_count, 3, 0.9) * rng.uniform(size=3)
        legs = rows[:, LEGS]
        legs[:, ROLL] = MAX_CLIP_ROLL * fast[:, 0]
        if rng.uniform() < self._settings.clip_walk_probability:
            low, high = np.array([RANGES[name] for name in ("forward", "sideways", "turn")]).T
            mean = rng.uniform(1.1 * low, 1.1 * high) * (1.0, rng.uniform() ** 2, rng.uniform())
            rows[:, :SQUAT] = np.clip(
                mean + 0.3 * (high - low) * slow[:, :3] * rng.uniform(size=3), low, high
            )
            bounds_s = get_stride_period_range(robot)
            period_s = rng.triangular(bounds_s[0], 0.9 * bounds_s[1], bounds_s[1]) * (1 + 0.15 * slow[:, 3])
            legs[:, STRIDE_RATE] = 1 / np.clip(period_s, *bounds_s)
            rows[:, 0] = limit_stride_speed(robot, rows[:, 0], 1 / legs[:, STRIDE_RATE])
            rows[:, 1] *= bounds_s[0] * legs[:, STRIDE_RATE]
            legs[:, STRIDE_PHASE] = rng.uniform() + np.cumsum(legs[:, STRIDE_RATE]) * TICK_S
            commands[:, SQUAT] = compute_stride_squat(robot, rows[:, 0], period_s).max()
            rows[:, SQUAT] = np.minimum(rows[:, SQUAT] + 0.04 * slow[:, 4] ** 2, WALKING_SQUAT)
            rows[:, LEAN] = 0.15 * slow[:, 5] ** 2 + 0.05 * fast[:, 1]
        else:
            rows[:, SQUAT] = UPRIGHT_SQUAT * rng.uniform() * slow[:, 4] ** 2
            rows[:, LEAN] = (UPRIGHT_LEAN - 0.05) * slow[:, 5] ** 2 + 0.05 * fast[:, 1]
        return commands


class MotionPlayback:
    """Writes the library's rows into `commands`, one row of which is each robot's."""

    def __init__(self, library: MotionLibrary, commands: Array) -> None:
        self.library, self._commands = library, commands
        self.row, self.end_row = np.zeros((2, len(commands)), int)

    def start_segment(self, index: int, segment: Segment, fraction: float = 0.0) -> int:
        """Start `fraction` of the way into a segment, and return the number of ticks that remain."""
        self.row[index] = row = segment.first_row + int(fraction * (segment.end_row - segment.first_row))
        self.end_row[index], self._commands[index] = segment.end_row, self.library.commands[row]
        return segment.end_row - row

    def stop_segments(self, indices: Array | int) -> None:
        self.end_row[indices] = 0

    def advance_tick(self) -> None:
        playing = np.flatnonzero(self.row < self.end_row)
        self._commands[playing] = self.library.commands[self.row[playing]]
        self.row[playing] += 1
