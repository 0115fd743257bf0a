"""One frame of an operator's head and hand poses, and the rejection of frames that arrive late."""

import math
from typing import Annotated, Literal

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.tables import Ratio

MAX_FRAME_AGE_S = 0.15
"""A frame that was delayed by more than this, beyond the fastest one, is dropped."""
MAX_CLOCK_DRIFT = 2e-4
"""s/s between the sender's clock and the receiver's."""
RESYNCHRONISATION_S, MAX_GAP_S = 2.0, 0.5
"""Frames that are rejected for this long, with no gap as long as the second, become the new reference."""


class Pose(msgspec.Struct):
    """In a right-handed world frame with z up. The head looks along its own x."""

    position: tuple[float, float, float]
    quat_wxyz: tuple[float, float, float, float] = (1.0, 0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if not (math.hypot(*self.position) < 1e4 and abs(math.hypot(*self.quat_wxyz) - 1) < 0.1):
            raise ValueError("a pose needs a finite position in metres and a unit quaternion")

    def compute_rotation(self) -> Array:
        """Return the rotation matrix from the pose's frame to the world."""
        norm = math.hypot(*self.quat_wxyz)
        w, x, y, z = (component / norm for component in self.quat_wxyz)
        return 2 * np.array(
            [
                [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
                [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
                [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
            ]
        )


class HandPose(Pose):
    """The hand's x is along its extended fingers, and its z on the thumb's side."""

    grip: Ratio | None = None
    """A trigger or a pinch, from 0 (open) to 1 (closed)."""
    fingers: tuple[Ratio, Ratio, Ratio, Ratio, Ratio, Ratio] | None = None
    """The closure of each of `FINGER_INPUTS`."""


class Poses(msgspec.Struct):
    """One frame. A hand that is not tracked is left out, and its arm stays."""

    version: Literal[1]
    engaged: bool
    """The operator's dead-man switch."""
    head: Pose
    left_hand: HandPose | None = None
    right_hand: HandPose | None = None
    time_s: Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)] | None = None
    """When the poses were measured, on any monotonic clock of the sender's."""
    reach_m: Annotated[float, msgspec.Meta(ge=0.3, le=1.0)] | None = None
    """From the operator's shoulder to the palm. None leaves the motion unscaled."""
    recentre_count: int = 0
    """Changes whenever the tracker redefines its world frame."""


class FrameAgeFilter:
    """Measures each frame's delay against the smallest one seen, which needs no synchronised clocks."""

    def __init__(self) -> None:
        self._min_offset_s, self._newest_s = math.inf, -math.inf
        self._received_s = self._accepted_s = -math.inf

    def is_fresh(self, sent_s: float, received_s: float) -> bool:
        """Record a frame, and return whether it is in order and at most `MAX_FRAME_AGE_S` late."""
        if received_s - self._received_s > MAX_GAP_S:
            self._accepted_s = received_s
        elif received_s - self._accepted_s > RESYNCHRONISATION_S:  # The sender's clock has stepped.
            self._min_offset_s, self._newest_s = math.inf, -math.inf
        self._received_s = received_s
        if sent_s < self._newest_s:
            return False
        offset_s, drift_s = received_s - sent_s, MAX_CLOCK_DRIFT * min(sent_s - self._newest_s, 1.0)
        self._min_offset_s, self._newest_s = min(self._min_offset_s + drift_s, offset_s), sent_s
        if offset_s - self._min_offset_s > MAX_FRAME_AGE_S:
            return False
        self._accepted_s = received_s
        return True
