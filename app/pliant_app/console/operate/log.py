"""What has happened, and the operator's markers and labels."""

import time

from PyQt6.QtGui import QColor, QTextCharFormat, QTextCursor
from PyQt6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.fields import NumberField, make_site_choice
from pliant_app.console.widgets.style import make_button, make_column, make_label, make_row
from pliant_core.control.intents import MarkStretch, Note
from pliant_core.control.messages import Event
from pliant_recordings.records import NO_CONTACT
from pliant_resources import theme

COLOURS = {
    **dict.fromkeys(("limit", "refused", "link", "warning"), theme.WARNING),
    **dict.fromkeys(("trip", "stop", "fall", "error"), "#ff8589"),
    "note": theme.ACCENT,
}
MAX_LINES = 500


class LogPanel(QWidget):
    """Lists events, and labels intervals of a recording for training."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self.lines = QPlainTextEdit()
        self.lines.setReadOnly(True)
        self.lines.setMaximumBlockCount(MAX_LINES)
        self.lines.setPlaceholderText("Changes of mode, guard trips and markers are listed here.")
        self.marker = QLineEdit()
        self.marker.setPlaceholderText("Marker's text")
        self.marker.returnPressed.connect(self.add_marker)
        self.site, self.mass = make_site_choice("pelvis"), NumberField(2, 0.1, 40, "kg", 1)
        self.no_contact_button = make_button(
            "No contact", self._label_no_contact, "Nothing touches the robot, until you click again."
        )
        self.payload_button = make_button(
            "Known payload", self._label_payload, "Only this mass acts, at this site."
        )
        for toggle in (self.no_contact_button, self.payload_button):
            toggle.setCheckable(True)
        self._labels = QWidget()
        self._labels.setLayout(
            make_column(make_row(self.site, self.mass), make_row(self.no_contact_button, self.payload_button))
        )
        self.setLayout(
            make_column(
                self.lines,
                make_row(
                    self.marker,
                    make_button("Mark", self.add_marker, "Put a marker on the timeline (Ctrl+M)."),
                ),
                make_label("Label for training", "heading"),
                make_label("While recording, say what truly acts on the robot.", "muted", wrap=True),
                self._labels,
            )
        )
        model.event_received.connect(self._add_event)
        model.notice_posted.connect(self._add_notice)
        model.changed.connect(self._update_widgets)
        self._update_widgets()

    def add_marker(self) -> None:
        """Put a marker, with the text typed so far, on the timeline."""
        self._model.commands.send_intent(Note(self.marker.text().strip() or "Marker"))
        self.marker.clear()
        self.marker.clearFocus()

    def _update_widgets(self) -> None:
        status = self._model.status
        interval = status.recorder.stretch if status and status.recorder else ""
        self._labels.setEnabled(self._model.is_recording)
        self.no_contact_button.setChecked(interval == NO_CONTACT)
        self.payload_button.setChecked(interval not in ("", NO_CONTACT))

    def _label_no_contact(self) -> None:
        self._model.commands.send_intent(
            MarkStretch("no_contact" if self.no_contact_button.isChecked() else "")
        )

    def _label_payload(self) -> None:
        interval = MarkStretch("known_payload", self.site.currentData(), self.mass.value())
        self._model.commands.send_intent(interval if self.payload_button.isChecked() else MarkStretch())

    def _add_event(self, event: Event) -> None:
        self._append_line(event.kind, f"Mode {event.text}" if event.kind == "mode" else event.text)

    def _add_notice(self, level: str, text: str) -> None:
        if level != "info":
            self._append_line(level, text)

    def _append_line(self, kind: str, text: str) -> None:
        cursor, text_format = QTextCursor(self.lines.document()), QTextCharFormat()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if not cursor.atStart():
            cursor.insertBlock()
        for part, colour in (
            (time.strftime("%H:%M:%S  "), theme.MUTED),
            (text, COLOURS.get(kind, theme.TEXT)),
        ):
            text_format.setForeground(QColor(colour))
            cursor.insertText(part, text_format)
        if not self.lines.underMouse():
            self.lines.setTextCursor(cursor)
