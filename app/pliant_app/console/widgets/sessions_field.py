"""A choice of session files."""

from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from pliant_app.console.widgets.dialogs import choose_path
from pliant_app.console.widgets.style import ElidedLabel, make_button, make_column, make_row
from pliant_core import workspace


class SessionsField(QWidget):
    """Holds one session, or with `is_multiple` any number."""

    changed = pyqtSignal()

    def __init__(self, is_multiple: bool, placeholder: str) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self._is_multiple, self._placeholder = is_multiple, placeholder
        self._names = ElidedLabel("muted")
        self.newest = make_button(
            "Newest", self._select_newest, "The last session recorded in this workspace."
        )
        self._clear = make_button("Clear", self._clear_selection)
        self.setLayout(
            make_column(
                self._names, make_row(make_button("Choose…", self._choose_sessions), self.newest, self._clear)
            )
        )
        self.set_paths([])

    def set_paths(self, paths: list[Path]) -> None:
        """Replace the choice."""
        self.paths = paths
        count = f"{len(paths)} sessions: " if len(paths) > 1 else ""
        self._names.show_text(count + ", ".join(path.name for path in paths) or self._placeholder)
        self._clear.setEnabled(bool(paths))
        self.changed.emit()

    def _choose_sessions(self) -> None:
        start, name_filter = workspace.ensure_directory("sessions"), "Sessions (*.h5)"
        if self._is_multiple:
            choose_path(self, "Choose sessions", self.set_paths, "files", start, name_filter)
        else:
            choose_path(
                self, "Choose a session", lambda path: self.set_paths([path]), "open", start, name_filter
            )

    def _select_newest(self) -> None:
        sessions = list(workspace.ensure_directory("sessions").glob("[!.]*.h5"))
        self.set_paths(sorted(sessions, key=lambda path: path.stat().st_mtime)[-1:])
        if not sessions:
            self._names.show_text("Nothing has been recorded yet.")

    def _clear_selection(self) -> None:
        self.set_paths([])
