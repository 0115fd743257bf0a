"""Notifications for the operator, shown over the view without taking the focus."""

import time
from collections import deque
from pathlib import Path

from PyQt6.QtCore import QEvent, QObject, QTimer, pyqtSignal
from PyQt6.QtWidgets import QFrame, QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.style import make_button, make_label, make_row, set_role
from pliant_core.control.intents import RecorderReport
from pliant_core.control.messages import Event

DISPLAY_MS = {"info": 5000, "warning": 9000}
"""An error stays until it is dismissed."""
LEVELS = {"refused": "warning", "limit": "warning", "link": "warning", "info": "info"}
"""Of the events that the guidance line does not already show."""
MAX_WIDTH_PX, CENTRE_OFFSET_PX = 500, 18
"""px, which keeps it over the 3D view and clear of the panels."""
MAX_TEXT_LENGTH = 600
MIN_REPORTED_ROWS = 10
"""Fewer missing rows are only counted, on the record button."""
MIN_WARNING_S = 2.5
"""A warning is not covered by another notice before it has been up for this long."""


class Notices(QFrame):
    """One notice at a time, at the top of the widget that it lies over."""

    review_requested = pyqtSignal(object)

    def __init__(self, model: ConsoleModel, host: QWidget) -> None:
        super().__init__(host)
        self._model, self._host = model, host
        self._recorder = RecorderReport()
        self._session: Path | None = None
        self._errors: list[str] = []
        self._queue = deque[tuple[str, str, Path | None]](maxlen=2)
        self._covered_after = 0.0
        self.text = make_label(wrap=True)
        self.review = make_button("Review", self._request_review, "Open this session in the Review view.")
        layout = make_row(self.text, self.review, make_button("✕", self.dismiss_notice, "Dismiss", "flat"))
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 4, 4, 4)
        self.setLayout(layout)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._show_next_notice)
        self.hide()
        host.installEventFilter(self)
        model.notice_posted.connect(self.show_notice)
        model.event_received.connect(self._show_event)
        model.changed.connect(self._report_recorder_changes)

    def show_notice(self, level: str, text: str, session: Path | None = None) -> None:
        """Show a notice, now or once a fresh warning has been read. An error that it covers comes back."""
        if (
            level != "error"
            and self.isVisible()
            and (remaining_s := self._covered_after - time.monotonic()) > 0
        ):
            if text != self.text.text() and (level, text, session) not in self._queue:
                self._queue.append((level, text, session))
                self._timer.start(round(1000 * remaining_s))
            return
        self._covered_after = time.monotonic() + MIN_WARNING_S * (level == "warning")
        text, self._session = text[:MAX_TEXT_LENGTH], session
        self.text.setText(text)
        self.review.setVisible(session is not None)
        set_role(self, f"toast-{level}")
        self._timer.stop()
        if level in DISPLAY_MS:
            self._timer.start(DISPLAY_MS[level] * (2 if session else 1))
        elif text not in self._errors:
            self._errors = [*self._errors[-4:], text]
        self._update_geometry()
        self.show()

    def dismiss_notice(self) -> None:
        """Remove the notice permanently."""
        self._errors = [error for error in self._errors if error != self.text.text()]
        self._show_next_notice()

    def eventFilter(self, target: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize:
            self._update_geometry()
        return False

    def _show_next_notice(self) -> None:
        self.hide()
        if self._queue:
            self.show_notice(*self._queue.popleft())
            if self._queue:
                self._timer.start(round(1000 * MIN_WARNING_S))
        elif self._errors:
            self.show_notice("error", self._errors[-1])

    def _update_geometry(self) -> None:
        buttons_px = 130 if self._session else 60
        width = min(self.text.fontMetrics().horizontalAdvance(self.text.text()) + buttons_px, MAX_WIDTH_PX)
        left = (self._host.width() - width) // 2 - CENTRE_OFFSET_PX
        self.setGeometry(left, 6, width, self.heightForWidth(width))
        self.raise_()

    def _show_event(self, event: Event) -> None:
        if event.kind in LEVELS:
            self.show_notice(LEVELS[event.kind], event.text)

    def _report_recorder_changes(self) -> None:
        if not (self._model.status and (current := self._model.status.recorder)):
            return
        previous, self._recorder = self._recorder, current
        if previous.error and not current.error:  # It has passed, as a stalled disk does.
            self._errors = [error for error in self._errors if error != previous.error[:MAX_TEXT_LENGTH]]
            if self.text.text() == previous.error[:MAX_TEXT_LENGTH]:
                self._show_next_notice()
        if current.error and current.error != previous.error:
            self.show_notice("error", current.error)
        elif (
            current.recording
            and current.lost_rows >= MIN_REPORTED_ROWS > previous.lost_rows * previous.recording
        ):
            self.show_notice("warning", "The recording has gaps. The record button counts the missing rows.")
        elif previous.recording and not current.recording and current.path:
            self.show_notice("info", f"Saved {Path(current.path).name}.", Path(current.path))
        elif current.black_box and current.black_box != previous.black_box:
            self.show_notice(
                "info", f"The black box saved {Path(current.black_box).name}.", Path(current.black_box)
            )

    def _request_review(self) -> None:
        session = self._session
        self.dismiss_notice()
        self.review_requested.emit(session)
