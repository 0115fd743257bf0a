"""Decides, frame by frame, whether a reported hand position is a measurement."""

import math
from enum import Enum

import numpy as np

from pliant_core.interfaces.arrays import Array

MAX_REACH_M = 1.3
"""A hand farther than this from the head has lost tracking."""
MAX_STEP_M, MAX_SPEED = 0.12, 3.0
"""A hand that moves by more than `MAX_STEP_M` + `MAX_SPEED` dt between two frames has jumped."""
RECOVERY_S = 0.2
"""A lost hand must be measured continuously for this long."""
RECOVERY_RADIUS_M, RECOVERY_RADIUS_RATE = 0.15, 0.2
"""It must also be within this radius of its last valid position. The radius grows at this rate, in m/s."""
MAX_REPEAT_S = 0.1
"""A tracker that is slower than its stream repeats a position for up to this long."""


class Tracking(Enum):
    MEASURED = "measured"
    REPEATED = "repeated"
    """The position is exactly the previous one, as from a frozen tracker."""
    LOST = "lost"


class HandMonitor:
    """Follows one hand. Its first plausible position counts as measured."""

    def __init__(self) -> None:
        self.tracking = Tracking.LOST
        self._reported: tuple[float, ...] | None = None
        self._position, self._change_s = np.zeros(3), -math.inf
        self._frame_s = 0.0
        self._valid_offset, self._valid_s = np.zeros(3), -math.inf
        """The last valid position, from the head, and its time."""
        self._continuous_since_s = math.inf

    def update_tracking(
        self, reported: tuple[float, ...] | None, position: Array, head_position: Array, time_s: float
    ) -> None:
        """Classify a frame. `reported` is the tracker's own position, and `position` the same point, recentred."""
        previous, self._reported = self._reported, reported
        repeated_s, self._frame_s = self._frame_s - self._change_s, time_s
        if (
            reported is None
            or math.hypot(*reported) < 1e-6
            or math.dist(position, head_position) > MAX_REACH_M
        ):
            self.tracking, self._continuous_since_s = Tracking.LOST, math.inf
            return
        if reported == previous:
            if self.tracking is Tracking.MEASURED:
                self.tracking = Tracking.REPEATED
            return
        dt, offset = time_s - self._change_s, position - head_position
        has_jumped = math.dist(position, self._position) > MAX_STEP_M + MAX_SPEED * min(dt, MAX_REPEAT_S / 3)
        self._position, self._change_s = position, time_s
        if has_jumped or repeated_s > MAX_REPEAT_S or self._continuous_since_s == math.inf:
            self._continuous_since_s = time_s
        if self._valid_s == -math.inf:
            is_valid = True
        elif self.tracking is Tracking.LOST:
            radius_m = RECOVERY_RADIUS_M + RECOVERY_RADIUS_RATE * (time_s - self._valid_s)
            is_valid = (
                time_s - self._continuous_since_s >= RECOVERY_S
                and math.dist(offset, self._valid_offset) < radius_m
            )
        else:
            is_valid = not has_jumped
        self.tracking = Tracking.MEASURED if is_valid else Tracking.LOST
        if is_valid:
            self._valid_offset, self._valid_s = offset, time_s
