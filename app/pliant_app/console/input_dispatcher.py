"""Turns keyboard and gamepad into intents, and owns the pose stream and the headset's server."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from pliant_app.console.headset import HeadsetModel
from pliant_app.console.keys import KeyFilter
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.background import BackgroundThread
from pliant_core.command import RANGES
from pliant_core.control.intents import Drive, Hold, Stop
from pliant_core.interfaces.errors import PliantError

if TYPE_CHECKING:
    from pliant_core.teleop.gamepad import Gamepad
    from pliant_core.teleop.poses import PoseStream


class InputDispatcher(QObject):
    """Polls every input at each of the console's ticks, whichever view is shown."""

    def __init__(self, model: ConsoleModel, keys: KeyFilter) -> None:
        super().__init__(model)
        self._model, self._keys = model, keys
        self.speed = 0.4
        """m/s forward per key. Sidestep and turn get the same fraction of their range, and at least half."""
        self.follow = False
        self.button_direction = (0, 0, 0)
        """The direction requested by the on-screen buttons."""
        self.gamepad: Gamepad | None = None
        self.gamepad_error = ""
        self.poses: PoseStream | None = None
        self.poses_url = ""
        """Where to listen for poses; empty is the usual address."""
        self.headset = HeadsetModel(model)
        self._last_drive, self._is_binding = Drive(), False
        self._background = BackgroundThread(self)
        self._background.submit_function(_import_gamepad, self._open_gamepad, self._record_gamepad_error)
        model.ticked.connect(self._poll_inputs)
        model.motion_halted.connect(self._release_inputs)
        model.source_replaced.connect(self._close_poses)

    @property
    def direction(self) -> tuple[int, int, int]:
        """-1, 0 or 1 for each of forward, sideways and turn."""
        return self.button_direction if any(self.button_direction) else self._keys.direction

    @property
    def is_listening(self) -> bool:
        """Whether the stream of poses is open, or being opened."""
        return self.poses is not None or self._is_binding

    def listen_for_poses(self, is_enabled: bool) -> None:
        """Open or close the stream of head and hand poses."""
        self._close_poses()
        self._is_binding = is_enabled
        if is_enabled:
            self.headset.stop_server()  # One operator moves the arms at a time.
            self._background.submit_function(self._bind_poses, self._accept_poses, self._report_bind_error)

    def shutdown(self) -> None:
        """Close the input devices."""
        self.headset.shutdown()
        self._background.shutdown()
        for source in (self.gamepad, self.poses):
            if source:
                source.close()
        self.gamepad = self.poses = None

    def _poll_inputs(self) -> None:
        model = self._model
        speed_ratio = max(self.speed / RANGES["forward"][1], 0.5)
        forward_sign, left_sign, turn_sign = self.direction
        forward = max(forward_sign * self.speed, RANGES["forward"][0])
        sideways, turn = (
            left_sign * speed_ratio * RANGES["sideways"][1],
            turn_sign * speed_ratio * RANGES["turn"][1],
        )
        drive = Drive(forward, sideways, turn, self.follow)
        # A missing `Drive` counts as lost input, so one zero `Drive` is sent on release.
        if model.is_movable and (drive != Drive() or self._last_drive != Drive()):
            model.commands.send_intent(drive)
        self._last_drive = drive
        for intent in self.gamepad.poll() if self.gamepad else ():
            if isinstance(intent, Stop):
                model.commands.stop_robot(intent.reason)
            elif isinstance(intent, Hold):
                model.commands.hold_robot(intent.reason)
            elif model.is_movable:
                model.commands.send_intent(intent)

    def _release_inputs(self) -> None:
        self.follow, self.button_direction = False, (0, 0, 0)

    def _open_gamepad(self, gamepad_class: type[Gamepad]) -> None:
        try:
            self.gamepad = gamepad_class()
        except PliantError as error:
            self._record_gamepad_error(str(error))

    def _record_gamepad_error(self, message: str) -> None:
        self.gamepad_error = message

    def _bind_poses(self) -> PoseStream:
        from pliant_core.teleop.poses import DEFAULT_URL, PoseStream

        return PoseStream(self._model.robot, self.poses_url or DEFAULT_URL)

    def _accept_poses(self, poses: PoseStream) -> None:
        self.poses, is_enabled, self._is_binding = poses, self._is_binding, False
        if is_enabled and (rig := self._model.source.rig):
            poses.start(rig.controller_url)
        else:
            self._close_poses()

    def _close_poses(self) -> None:
        if self.poses:
            self.poses.close()
        self.poses, self._is_binding = None, False

    def _report_bind_error(self, message: str) -> None:
        self._is_binding = False
        self._model.notice_posted.emit("warning", message)


def _import_gamepad() -> type[Gamepad]:
    from pliant_core.teleop.gamepad import Gamepad

    return Gamepad
