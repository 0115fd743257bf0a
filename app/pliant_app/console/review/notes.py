"""The open session's notes, scores and facts."""

from html import escape

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.widgets.fields import make_form
from pliant_app.console.widgets.style import STRETCH, make_column, set_tooltip
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import Notes, Session
from pliant_recordings.summary import format_properties, format_scores
from pliant_resources import theme

_EDITABLE_FIELDS = ("Title", "Operator", "Outcome", "Condition", "Excluded", "Tags", "Notes")
_BREAKABLE = "_\u200b"


class NotesPanel(QWidget):
    """Edits are saved by themselves, a moment after the last key."""

    saved = pyqtSignal()

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self._playback = playback
        self._session: Session | None = None
        self.title, self.operator, self.tags = QLineEdit(), QLineEdit(), QLineEdit()
        self.condition, self.exclusion = QLineEdit(), QLineEdit()
        self.exclusion.setPlaceholderText("the reason, if it is")
        self.tags.setPlaceholderText("separated by commas")
        self.outcome = QComboBox()
        self.outcome.setEditable(True)
        self.outcome.addItems(["", "success", "failure", "aborted"])
        self.text = QPlainTextEdit()
        self.text.setPlaceholderText("Notes")
        self.text.setFixedHeight(64)
        self.text.setTabChangesFocus(True)
        self.properties_label = QLabel()
        self.properties_label.setTextFormat(Qt.TextFormat.RichText)
        self.properties_label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.properties_label.setWordWrap(True)
        self.properties_label.setMinimumWidth(40)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setInterval(700)
        self._timer.timeout.connect(self._save_notes)
        for field in (self.title, self.operator, self.condition, self.exclusion, self.tags, self.text):
            field.textChanged.connect(self._schedule_save)
        self.outcome.currentTextChanged.connect(self._schedule_save)
        self._fields = QWidget()
        fields = (
            ("Title", self.title),
            ("Operator", self.operator),
            ("Outcome", self.outcome),
            ("Condition", self.condition),
            ("Excluded", self.exclusion),
            ("Tags", self.tags),
        )
        self._fields.setLayout(make_column(make_form(*fields), self.text))
        self.setLayout(make_column(self._fields, self.properties_label, STRETCH))
        playback.tracks_changed.connect(self._load_notes)
        playback.contents_changed.connect(self._show_properties)
        self._load_notes()

    def save_pending(self) -> None:
        """Save what has just been typed."""
        if self._timer.isActive():
            self._timer.stop()
            self._save_notes()

    def _schedule_save(self) -> None:
        self._timer.start()

    def _load_notes(self) -> None:
        self.save_pending()
        self._session = self._playback.session
        notes = self._session.notes if self._session else Notes()
        for field, text in (
            (self.title, notes.title),
            (self.operator, notes.operator),
            (self.condition, notes.condition),
            (self.exclusion, notes.exclusion),
            (self.tags, ", ".join(notes.tags)),
        ):
            field.setText(text)
            field.setCursorPosition(0)
        self.outcome.setCurrentText(notes.outcome)
        self.text.setPlainText(notes.text)
        self._timer.stop()
        self._show_properties()

    def _show_properties(self) -> None:
        session = self._session
        if session and not session.is_live and not self._fields.isEnabled():  # The recording has just ended.
            self._fields.setEnabled(True)
            self._load_notes()
            return
        self._fields.setEnabled(session is not None and not session.is_live)
        parts = []
        if session:
            properties = format_properties(session) | {"File": session.path.name}
            read_only = [item for item in properties.items() if item[0] not in _EDITABLE_FIELDS]
            parts = [_format_table(format_scores(session), 46), _format_table(read_only, 24)]
        self.properties_label.setText("".join(parts))
        set_tooltip(self.properties_label, str(session.path) if session else "")

    def _save_notes(self) -> None:
        if self._session is None:
            return
        try:
            self._session.edit_notes(
                title=self.title.text().strip(),
                operator=self.operator.text().strip(),
                outcome=self.outcome.currentText().strip(),
                condition=self.condition.text().strip(),
                exclusion=self.exclusion.text().strip(),
                tags=tuple(filter(None, map(str.strip, self.tags.text().split(",")))),
                text=self.text.toPlainText(),
            )
        except PliantError as error:
            self._playback.failed.emit(str(error))
        self.saved.emit()


def _format_table(lines: list[tuple[str, str]], name_pct: int) -> str:
    rows = "".join(
        f'<tr><td width="{name_pct}%" style="color:{theme.MUTED}">{escape(name)}</td>'
        f"<td>{escape(text).replace('_', _BREAKABLE)}</td></tr>"
        for name, text in lines
    )
    return f'<table width="100%" cellspacing="3" style="margin-top:6px">{rows}</table>' if rows else ""
