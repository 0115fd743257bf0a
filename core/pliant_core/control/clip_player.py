"""Plays a clip's frames as goals for the command filter, and measures how the robot tracks them."""

import math

import numpy as np

from pliant_core.command import (
    BANDWIDTH,
    JOINTS,
    LEGS,
    MAX_CLIP_ROLL,
    ROLL,
    SQUAT,
    STRIDE_PHASE,
    STRIDE_RATE,
    Command,
)
from pliant_core.control.intents import PlayClip
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.motion.tracking import LinkErrorMeter
from pliant_core.robot import Robot

SETTLING_S = 0.6
"""For the policy's own smoothing to reach the first frame."""
MEASURE_INTERVAL_TICKS = 3


def sample_frames(frames: Array, rate_hz: float, time_s: float) -> Array:
    """Return the command vector at a time. Of its legs' fields it keeps only those that a clip may set."""
    index, fraction = divmod(min(time_s * rate_hz, len(frames) - 1.000001), 1.0)
    frame = frames[int(index)].astype(float)
    vector = frame + fraction * (frames[int(index) + 1] - frame)
    legs = vector[LEGS]
    legs[:ROLL], legs[ROLL] = 0.0, min(max(legs[ROLL], -MAX_CLIP_ROLL), MAX_CLIP_ROLL)
    legs[STRIDE_RATE] = frame[LEGS][STRIDE_RATE]
    legs[STRIDE_PHASE] = (frame[LEGS][STRIDE_PHASE] + legs[STRIDE_RATE] * fraction / rate_hz) % 1.0
    return vector


class ClipPlayer:
    """Its clock starts once the command has reached the first frame."""

    def __init__(self, robot: Robot, clip: PlayClip, meter: LinkErrorMeter) -> None:
        width = len(Command().to_vector(robot))
        if not 0 < clip.rate_hz < math.inf or len(clip.frames) % (4 * width) or len(clip.frames) < 8 * width:
            raise PliantError(f"A clip needs a positive rate, and two or more frames of {width} numbers.")
        self.name, self._rate_hz, self._meter = clip.name, clip.rate_hz, meter
        self._frames = np.frombuffer(clip.frames, "<f4").reshape(-1, width)
        if not math.isfinite(self._frames.sum(dtype=float)):
            raise PliantError("An input holds a number that is not finite.")
        bandwidth = float(self._frames[0, BANDWIDTH])
        self.is_tracked = bandwidth > 0
        """Whether its joints are a reference, and not merely goals that the policy smooths."""
        self._lead_s = 2 / bandwidth + TICK_S if self.is_tracked else 0.0
        self.time_s = -SETTLING_S * self.is_tracked - self._lead_s
        self._error_sum_m, self._error_count, self._tick_count = 0.0, 0, 0

    @property
    def is_finished(self) -> bool:
        return self.time_s * self._rate_hz >= len(self._frames) - 1

    @property
    def mean_error_mm(self) -> float | None:
        """The mean link error in the pelvis' frame so far."""
        return 1000 * self._error_sum_m / self._error_count if self._error_count else None

    def advance_clip(self, dt: float, has_arrived: bool) -> Command:
        """Return the next goal. `has_arrived` says that the command has reached the previous one."""
        is_waiting = self.time_s + self._lead_s <= 0
        self.time_s += dt * (has_arrived or not is_waiting)
        vector = sample_frames(self._frames, self._rate_hz, max(self.time_s + self._lead_s, 0.0))
        if is_waiting:
            vector[:SQUAT] = vector[LEGS] = vector[BANDWIDTH] = 0.0
        return Command.from_vector(vector)

    def measure_error(self, q: Array) -> None:
        """Compare a tick's joint angles with the clip's."""
        self._tick_count += 1
        if self.is_tracked and self.time_s > 0 and self._tick_count % MEASURE_INTERVAL_TICKS == 0:
            reference_q = sample_frames(self._frames, self._rate_hz, self.time_s)[JOINTS]
            self._error_sum_m += self._meter.measure_error(q[None], reference_q[None]).item()
            self._error_count += 1
