"""The choice of one optional file."""

from pathlib import Path

from PyQt6.QtWidgets import QWidget

from pliant_app.console.widgets.dialogs import choose_path
from pliant_app.console.widgets.style import ElidedLabel, make_button, make_column, make_row


class FileField(QWidget):
    """Shows `placeholder` while `path` is None. `extra_buttons` go between Choose and Clear."""

    def __init__(self, placeholder: str, name_filter: str, tip: str, *extra_buttons: QWidget) -> None:
        super().__init__()
        self.path: Path | None = None
        self._placeholder, self._name_filter = placeholder, name_filter
        self._name = ElidedLabel("muted")
        self._clear_button = make_button("Clear", self._clear_path)
        buttons = make_row(make_button("Choose…", self._choose_path, tip), *extra_buttons, self._clear_button)
        self.setLayout(make_column(self._name, buttons))
        self.set_path(None)

    def set_path(self, path: Path | None) -> None:
        self.path = path
        self._name.show_text(path.name if path else self._placeholder)
        self._clear_button.setEnabled(path is not None)

    def _choose_path(self) -> None:
        choose_path(self, "Choose a file", self.set_path, "open", self.path, self._name_filter)

    def _clear_path(self) -> None:
        self.set_path(None)
