"""Gives the console priority over a headset or a pose stream, which attach in the role `teleop`."""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from pliant_core.control import intents
from pliant_core.control.intents import Intent
from pliant_core.control.messages import Status
from pliant_core.control.supervisor import Supervisor
from pliant_core.interfaces.modes import Mode

OVERRIDE_S = 1.0
"""A teleoperator's input is ignored for this long after the console's input of the same kind."""


@dataclass(frozen=True, slots=True)
class TeleopIntent:
    """An intent from a client in the role `teleop`."""

    intent: Intent


class Arbiter:
    """Passes intents to the supervisor. A teleoperator may resume only from a hold that is theirs alone."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor, self._controller = supervisor, supervisor.controller
        self._console_drive_s = self._console_posture_s = -math.inf
        self._own_interruption_count = -1
        """The controller's `interruption_count` after the teleoperator's hold. Any other hold changes that."""

    @property
    def is_resumable(self) -> bool:
        controller = self._controller
        return controller.mode is Mode.HOLD and controller.interruption_count == self._own_interruption_count

    def handle_intent(self, message: Intent | TeleopIntent, now_s: float) -> None:
        if isinstance(message, TeleopIntent):
            self._handle_teleop_intent(message.intent, now_s)
            return
        if isinstance(message, intents.Drive) and message != intents.Drive():
            self._console_drive_s = now_s
        elif _is_posture_intent(message):
            self._console_posture_s = now_s
            self._supervisor.handle_intent(intents.EndTrack(), now_s)
        self._supervisor.handle_intent(message, now_s)

    def annotate_status(self, status: Status, now_s: float) -> Status:
        is_overridden = now_s - self._console_posture_s < OVERRIDE_S
        return replace(status, teleop_overridden=is_overridden, teleop_resumable=self.is_resumable)

    def _handle_teleop_intent(self, intent: Intent, now_s: float) -> None:
        controller = self._controller
        if isinstance(intent, intents.Engage) and not self.is_resumable:
            self._supervisor.event_queue.report_event("refused", "Only the console can engage the robot now.")
            return
        if isinstance(intent, intents.Drive) and now_s - self._console_drive_s < OVERRIDE_S:
            return
        is_motion = isinstance(intent, intents.Track | intents.Drive) and intent != intents.Drive()
        if is_motion and (now_s - self._console_posture_s < OVERRIDE_S or not controller.is_movable):
            return  # It was sent before its sender saw the status.
        is_own_hold = isinstance(intent, intents.Hold) and (
            controller.mode is Mode.COMPLIANT or self.is_resumable
        )
        self._supervisor.handle_intent(intent, now_s)
        if is_own_hold:
            self._own_interruption_count = controller.interruption_count


def _is_posture_intent(intent: Intent) -> bool:
    if isinstance(intent, intents.Adjust):
        return (intent.squat, intent.lean, intent.posture) != (None, None, None)
    return isinstance(intent, intents.HandGoal | intents.PlayClip | intents.TakePosture)
