"""Turns the page's frames and buttons into intents. It has no socket and no clock."""

import math

from msgspec.structs import replace

from pliant_app.headset.messages import ActionName, Frame
from pliant_core.control import intents
from pliant_core.control.intents import Drive, Intent
from pliant_core.control.messages import Event, Status
from pliant_core.robot import Robot
from pliant_core.teleop.hand_monitor import MAX_REPEAT_S
from pliant_core.teleop.session import TeleopSession

WALK_RANGE_RATIO = 0.65
"""The share of the trained speeds that a full deflection requests. The operator sees little around the robot."""
STIFFNESS_STEP = 100.0
"""N/m per press."""
UNTRACKED_TIMEOUT_S = 1.0
"""Bare hands hold no grip, so a tracked hand is their dead-man control: this long without one disengages."""
NOTICE_S = 4.0
NOTICE_KINDS = ("limit", "trip", "refused", "link", "fall")
HEADSET_TAG = "headset"


class HeadsetControls:
    """The operator engages anew, by a fresh press, after anything but their own release has disengaged them."""

    def __init__(self, robot: Robot, operator: str = "") -> None:
        self.session, self._operator = TeleopSession(robot, "the headset"), operator
        self.status: Status | None = None
        self.must_release = True
        self._drive = Drive()
        self._notice, self._notice_s = "", -math.inf
        self._was_engaged, self._last_present_s = False, -math.inf

    @property
    def is_recording(self) -> bool:
        return bool(self.status and self.status.recorder and self.status.recorder.recording)

    def post_notice(self, text: str, now_s: float) -> None:
        self._notice, self._notice_s = text, now_s

    def get_notice(self, now_s: float) -> str:
        """Return the controller's last warning, if it is recent."""
        return self._notice if now_s - self._notice_s < NOTICE_S else ""

    def handle_report(self, message: object, now_s: float) -> None:
        """Take in a message from the controller."""
        self.session.handle_report(message)
        if isinstance(message, Status):
            self.status = message
        elif isinstance(message, Event) and message.kind in NOTICE_KINDS:
            self.post_notice(message.text, now_s)

    def handle_frame(self, frame: Frame, now_s: float) -> list[Intent]:
        session, poses = self.session, frame.poses
        result = self.check_timeout(now_s)
        if not (frame.latched and session.retargeter) or session.retargeter.has_measured_hand:
            self._last_present_s = now_s
        elif now_s - self._last_present_s > UNTRACKED_TIMEOUT_S:
            self.must_release = True
            self.post_notice("Let go, since neither hand is tracked.", now_s)
        self.must_release = poses.engaged and (self.must_release or not session.is_movable)
        result += session.handle_frame(
            replace(poses, engaged=False) if self.must_release else poses, now_s, frame.eye_height
        )
        if session.retargeter and any(isinstance(intent, intents.Track) for intent in result):
            forward, sideways, turn = (
                WALK_RANGE_RATIO * abs(deflection) * session.ranges[name][deflection > 0] + 0.0
                for name, deflection in zip(("forward", "sideways", "turn"), frame.walk, strict=True)
            )
            is_present = now_s - self._last_present_s <= MAX_REPEAT_S
            drive = Drive(forward, sideways, turn) if is_present else Drive()
            result += self._set_drive(session.retargeter.limiter.limit_drive(drive))
        self._was_engaged = session.is_engaged
        return result if session.is_engaged else result + self._set_drive(Drive())

    def check_timeout(self, now_s: float) -> list[Intent]:
        """Return a `Hold` if the engaged operator's frames have stopped."""
        return self._note_disengagement(self.session.check_timeout(now_s))

    def hold_if_engaged(self, reason: str) -> list[Intent]:
        """Return a `Hold` if the operator was engaged."""
        self.must_release = True
        return self._note_disengagement(self.session.hold(reason))

    def handle_action(self, name: ActionName) -> list[Intent]:
        match name:
            case "hold" | "stop":
                self.hold_if_engaged("")
                intent_type = intents.Hold if name == "hold" else intents.Stop
                return [intent_type(f"{name.upper()} in the headset")]
            case "hidden":
                return self.hold_if_engaged("the headset was taken off, or its page hidden")
            case "resume":
                return [intents.Engage()]
            case "proceed":
                return [intents.Proceed()]
            case "record" if self.is_recording:
                return [intents.StopRecording()]
            case "record":
                return [intents.StartRecording(operator=self._operator, tags=(HEADSET_TAG,))]
            case "good" | "bad":
                return [intents.RateEpisode(name)]
        if self.session.row is None:
            return []
        step = STIFFNESS_STEP if name == "stiffer" else -STIFFNESS_STEP
        return [intents.Adjust(hand_stiffness=float(self.session.row["operator/hand_stiffness"]) + step)]

    def _set_drive(self, drive: Drive) -> list[Intent]:
        """A non-zero `Drive` is repeated, and a zero one sent once."""
        previous, self._drive = self._drive, drive
        return [drive] if Drive() != drive or Drive() != previous else []

    def _note_disengagement(self, result: list[Intent]) -> list[Intent]:
        if self._was_engaged and not self.session.is_engaged:
            self.must_release, self._was_engaged = True, False
            return result + self._set_drive(Drive())
        return result
