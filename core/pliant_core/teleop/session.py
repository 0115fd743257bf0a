"""The engagement of one pose source: when its frames move the robot, and when their absence holds it."""

import math

import numpy as np

from pliant_core.command import RANGES, Command, Ranges
from pliant_core.control.intents import EndTrack, Hold, Intent
from pliant_core.control.messages import Description, Status
from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_core.teleop.contact_limiter import ContactState
from pliant_core.teleop.frames import FrameAgeFilter, Poses
from pliant_core.teleop.retargeting import Retargeter

FRAME_TIMEOUT_S = 0.5
"""An engaged source with no usable frame for this long means hold."""


class TeleopSession:
    """Feed it the controller's messages and the source's frames, and send the intents that it returns.

    It has no socket and no clock. `name` is the source's, for the reason of a hold.
    """

    def __init__(self, robot: Robot, name: str) -> None:
        self.robot, self._name = robot, name
        self.retargeter: Retargeter | None = None
        """None unless an operator is engaged."""
        self.row: np.void | None = None
        """The controller's newest."""
        self.ranges: Ranges = RANGES
        self.is_movable = False
        """Whether the controller accepts this source's motion."""
        self._age_filter = FrameAgeFilter()
        self._last_usable_s = self._last_frame_s = -math.inf
        robot.rigid_body  # noqa: B018  Loading it would delay the first frame.

    @property
    def is_engaged(self) -> bool:
        return self.retargeter is not None

    def handle_report(self, message: object) -> None:
        """Take in rows, a status or a description from the controller."""
        match message:
            case np.ndarray():
                self.row = message[-1]
            case Description():
                self.ranges = RANGES | message.ranges
            case Status():
                self.is_movable = message.is_movable and not (message.teleop_overridden or message.posture)
                if not self.is_movable:
                    self.retargeter = None

    def handle_frame(self, poses: Poses, now_s: float, eye_height: float | None = None) -> list[Intent]:
        """Return the intents for the newest frame. `eye_height` is as `Retargeter` takes it."""
        intents = self.check_timeout(now_s)
        is_fresh = poses.time_s is None or self._age_filter.is_fresh(poses.time_s, now_s)
        if not poses.engaged:
            return intents + self.release()
        if not (is_fresh and self.is_movable) or self.row is None:
            return intents
        frame_s = now_s if poses.time_s is None else poses.time_s
        if not self.retargeter:
            self.retargeter = Retargeter(self.robot, poses, *self._read_command(self.row), eye_height)
            self._last_frame_s = frame_s
        dt, self._last_frame_s = max(frame_s - self._last_frame_s, 0.0), frame_s
        if track := self.retargeter.retarget_frame(
            poses, frame_s, dt, self.ranges, ContactState.from_row(self.row)
        ):
            self._last_usable_s = now_s
            intents.append(track)
        return intents

    def reset_clock(self) -> None:
        """Measure frame delays anew, for a sender with another clock."""
        self._age_filter = FrameAgeFilter()

    def check_timeout(self, now_s: float) -> list[Intent]:
        """Return a `Hold` if the engaged source has had no usable frame for `FRAME_TIMEOUT_S`."""
        return self.hold(f"{self._name} was lost") if now_s - self._last_usable_s > FRAME_TIMEOUT_S else []

    def hold(self, reason: str) -> list[Intent]:
        """Disengage, and return a `Hold` if an operator was engaged."""
        if not self.release():
            return []
        self.is_movable = False
        return [Hold(reason)]

    def release(self) -> list[Intent]:
        """Disengage, which leaves the robot in its posture."""
        was_engaged, self.retargeter = self.is_engaged, None
        return [EndTrack()] * was_engaged

    def _read_command(self, row: np.void) -> tuple[Command, Array]:
        squat, lean = float(row["operator/squat"]), float(row["operator/lean"])
        has_closures = "motor/end_effector" in (row.dtype.names or ())
        closures = row["motor/end_effector"] if has_closures else np.zeros(len(self.robot.effector_joints))
        return Command(squat=squat, lean=lean, posture=row["operator/posture"]), closures
