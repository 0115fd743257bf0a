"""The live state that every view draws."""

import math
import time

from PyQt6.QtCore import QObject, pyqtSignal

from pliant_app.console.commands import OperatorCommands
from pliant_app.console.history import History
from pliant_app.console.source import SourceManager
from pliant_app.rig import RigSettings
from pliant_core.control.messages import Description, Status
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.modes import BALANCING, Mode
from pliant_core.robot import Robot, load_robot

HISTORY_ROWS = 1000
MAX_ROW_AGE_S = 0.5
"""Rows older than this are no longer shown as live."""


class ConsoleModel(QObject):
    """The state of one source at a time. `source` updates it, and `commands` sends the operator's intents."""

    ticked = pyqtSignal()
    """About 33 times a second, after new rows have been added to `history`."""
    changed = pyqtSignal()
    """`status`, `description` or `error_message` has changed."""
    source_replaced = pyqtSignal()
    """There is another source, or none."""
    event_received = pyqtSignal(object)
    """An `Event`."""
    notice_posted = pyqtSignal(str, str)
    """A message for the operator: its level (info, warning or error) and its text."""
    motion_halted = pyqtSignal()
    """HOLD or STOP was pressed, or the robot no longer accepts motion commands: inputs must be released."""
    policy_tried = pyqtSignal()
    """A policy was started on a twin, which should be brought into view."""
    twin_reset = pyqtSignal()
    """The twin is back on its hoist, with no pushes."""

    def __init__(self, settings: RigSettings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.settings = settings
        self.robot: Robot = load_robot(settings.robot)
        self.description: Description | None = None
        self.status: Status | None = None
        """None while no controller responds."""
        self.error_message = ""
        """Why the source has failed."""
        self.history = History(HISTORY_ROWS)
        self.is_starting = False
        self.operator = self.notes = self.condition = ""
        """Stored with each recording."""
        self._row_received_at = -math.inf
        self.source = SourceManager(self)
        self.commands = OperatorCommands(self)

    @property
    def mode(self) -> Mode | None:
        return self.status.mode if self.status else None

    @property
    def authority(self) -> float:
        """The policy's weight in the motor commands, from 0 to 1."""
        return 0.0 if self.history.latest is None else float(self.history.latest["motor/authority"])

    @property
    def is_hardware(self) -> bool:
        return self.description is not None and self.description.source_kind != "twin"

    @property
    def is_twin(self) -> bool:
        return self.source.twin_client is not None

    @property
    def has_fresh_rows(self) -> bool:
        return time.monotonic() - self._row_received_at < MAX_ROW_AGE_S

    @property
    def is_movable(self) -> bool:
        """Whether the robot accepts the operator's motion commands."""
        return self.status is not None and self.status.is_movable

    @property
    def is_recording(self) -> bool:
        return bool(self.status and self.status.recorder and self.status.recorder.recording)

    @property
    def is_balancing_hardware(self) -> bool:
        """Whether a real robot depends on this source's controller to stay upright."""
        return self.is_hardware and self.mode in BALANCING

    def add_rows(self, rows: Array) -> None:
        self.history.extend(rows)
        self._row_received_at = time.monotonic()

    def set_status(self, status: Status | None) -> None:
        was_movable, self.status = self.is_movable, status
        self.is_starting &= self.description is None
        if was_movable and not self.is_movable:
            self.motion_halted.emit()
        self.changed.emit()

    def set_error(self, message: str) -> None:
        """Record why the source has failed."""
        if message != self.error_message:
            self.error_message, self.is_starting = message, False
            self.changed.emit()

    def post_warning(self, text: str) -> None:
        self.notice_posted.emit("warning", text)

    def clear_state(self) -> None:
        """Discard all that the source has sent."""
        self.description = self.status = None
        self.error_message, self.is_starting, self._row_received_at = "", False, -math.inf
        self.history.clear()
