"""Dialogs that never block the window, so that HOLD and STOP stay within reach."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from PyQt6.QtCore import QPoint, Qt, QUrl
from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import QDialog, QFileDialog, QToolButton, QWidget

from pliant_app.console.widgets.style import LayoutItem, make_column
from pliant_core import workspace
from pliant_resources import get_resource_path

TOP_BAR = "top-bar"
"""The name of the widget that no dialog covers when it opens."""
TITLE_BAR_PX = 32
_ARROWS = {"backButton": "left", "forwardButton": "right", "toParentButton": "up"}
_MODES = {
    "open": QFileDialog.FileMode.ExistingFile,
    "files": QFileDialog.FileMode.ExistingFiles,
    "directory": QFileDialog.FileMode.Directory,
    "save": QFileDialog.FileMode.AnyFile,
}


def choose_path(
    parent: QWidget,
    title: str,
    slot: Callable[[Any], object],
    kind: Literal["open", "files", "directory", "save"] = "open",
    start: Path | None = None,
    filter: str = "",
) -> QFileDialog:
    """Ask for a path, or with `files` for a list of them, and pass the choice to `slot`."""
    dialog = QFileDialog(parent, title, str(start or ""), filter)
    # A native dialog would keep the HOLD and STOP keys from the application.
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(_MODES[kind])
    if kind == "save":
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.filesSelected.connect(
        lambda names: slot([Path(name) for name in names] if kind == "files" else Path(names[0]))
    )
    directories = (Path.home(), workspace.ensure_directory("sessions"), workspace.ensure_directory("runs"))
    dialog.setSidebarUrls([QUrl.fromLocalFile(str(directory)) for directory in directories])
    for name, direction in _ARROWS.items():  # Qt's own are black.
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(QIcon(str(get_resource_path("theme", f"{direction}.svg"))))
    dialog.resize(720, 440)
    _show_below_bar(dialog)
    return dialog


def _show_below_bar(dialog: QDialog) -> None:
    if not dialog.testAttribute(Qt.WidgetAttribute.WA_Resized):
        dialog.adjustSize()
    main_window: QWidget = dialog
    while parent := main_window.parentWidget():
        main_window = parent
    if bar := main_window.findChild(QWidget, TOP_BAR):
        corner = bar.mapToGlobal(bar.rect().bottomLeft())
        available_height = main_window.geometry().bottom() - corner.y() - TITLE_BAR_PX
        dialog.resize(dialog.width(), min(dialog.height(), available_height - 12))
        dialog.move(
            corner
            + QPoint((bar.width() - dialog.width()) // 2, 4 + (available_height - dialog.height()) // 3)
        )
    dialog.show()


class Dialog(QDialog):
    """A non-modal window that holds a column of items, and is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def show_content(self, *parts: LayoutItem) -> None:
        """Fill it and show it."""
        layout = make_column(*parts, spacing=10)
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        _show_below_bar(self)
