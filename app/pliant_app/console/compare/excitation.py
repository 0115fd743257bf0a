"""Plays the excitation routine on the live robot, and records it."""

import time
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.background import BackgroundThread
from pliant_core.command import Command
from pliant_core.control.intents import PlayClip, StartRecording, StopRecording
from pliant_core.control.messages import Status
from pliant_core.robot import Robot

START_TIMEOUT_S = 5.0
"""How long the controller may take to start the clip."""
END_TOLERANCE_S = 0.5


def _make_clip(robot: Robot, walking: bool) -> PlayClip:
    from pliant_twin.calibration.excitation import make_excitation_clip  # It loads SciPy, which is slow.

    return make_excitation_clip(robot, walking)


class ExcitationRecorder(QObject):
    """The recording ends with the clip, whatever ends that: its last frame, HOLD, a guard or the operator's input."""

    changed = pyqtSignal()
    recorded = pyqtSignal(object, bool)
    """The closed session's path, and whether the routine ran to its end."""

    def __init__(self, model: ConsoleModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._background = model, BackgroundThread(self)
        self.elapsed_s, self.duration_s = 0.0, 1.0
        self.is_playing = False
        self._is_requested = self._has_started = self._is_closing = self._is_complete = False
        self._requested_at = self._start_s = 0.0
        self._previous_path: str | None = None
        model.changed.connect(self._track_clip)
        model.motion_halted.connect(self._cancel_request)

    @property
    def is_available(self) -> bool:
        """Whether the routine can start now."""
        model = self._model
        is_idle = not (self._is_requested or self.is_playing or self._is_closing or model.is_recording)
        return is_idle and model.is_movable and bool(model.status and model.status.recorder)

    def start_routine(self, walking: bool) -> None:
        self._is_requested = True
        self._background.submit_function(partial(_make_clip, self._model.robot, walking), self._play_clip)
        self.changed.emit()

    def end_routine(self) -> None:
        self._model.commands.send_intent(PlayClip())

    def shutdown(self) -> None:
        self._background.shutdown()

    def _cancel_request(self) -> None:
        self._is_requested = False

    def _play_clip(self, clip: PlayClip) -> None:
        model, was_requested, self._is_requested = self._model, self._is_requested, False
        if was_requested and self.is_available and (status := model.status) and status.recorder:
            frame_bytes = 4 * len(Command().to_vector(model.robot))
            self.elapsed_s, self.duration_s = 0.0, (len(clip.frames) / frame_bytes - 1) / clip.rate_hz
            self.is_playing, self._has_started = True, False
            self._requested_at, self._start_s = time.monotonic(), status.time_s
            self._previous_path = status.recorder.path
            model.commands.send_intent(StartRecording(operator=model.operator, tags=("excitation",)))
            model.commands.send_intent(clip)
        self.changed.emit()

    def _track_clip(self) -> None:
        if (status := self._model.status) is None or status.recorder is None:
            self.is_playing = self._is_closing = False
        elif self.is_playing:
            self._update_progress(status)
        elif self._is_closing and not status.recorder.recording:
            is_new = status.recorder.path and status.recorder.path != self._previous_path
            self._is_closing = not (is_new or status.recorder.error)
            if is_new:
                self.recorded.emit(Path(status.recorder.path), self._is_complete)
        self.changed.emit()

    def _update_progress(self, status: Status) -> None:
        self.elapsed_s = min(status.time_s - self._start_s, self.duration_s)
        if status.clip:
            self._has_started = True
        elif self._has_started or time.monotonic() - self._requested_at > START_TIMEOUT_S:
            self.is_playing, self._is_closing = False, True
            self._is_complete = (
                self._has_started and status.ready and self.elapsed_s > self.duration_s - END_TOLERANCE_S
            )
            self._model.commands.send_intent(StopRecording())
