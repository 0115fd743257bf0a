"""A table of text whose rows can be replaced without losing the selection."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from pliant_resources import theme

Cell = str | tuple[str, str]
"""Text, or text and its colour."""


class Table(QTreeWidget):
    """The first column takes the remaining width; the others are as wide as their contents, and right-aligned."""

    chosen = pyqtSignal()

    def __init__(self, titles: Sequence[str], placeholder: str = "", selectable: bool = True) -> None:
        super().__init__()
        self.keys: list[Hashable] = []
        self.selects_first = True
        """With no other selection, select the first row."""
        self.placeholder = placeholder
        """Shown while there are no rows."""
        self.setHeaderLabels(titles)
        self.setRootIsDecorated(False)
        self.setAutoScroll(False)
        self.setUniformRowHeights(True)
        self.setMinimumHeight(60)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if not selectable:
            self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if (header := self.header()) and (header_item := self.headerItem()):
            header.setStretchLastSection(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            _align_cells(header_item, len(titles))
        self.itemSelectionChanged.connect(self.chosen)

    @property
    def key(self) -> Any:
        """The selected row's key, or None."""
        return next((self.keys[index.row()] for index in self.selectedIndexes()), None)

    def show_rows(self, rows: Mapping[Hashable, Sequence[Cell]], select: Hashable | None = None) -> None:
        """Replace the rows. The selection goes to `select`, or stays with its key, or goes to the first."""
        previous_key = self.key
        self.blockSignals(True)
        self.keys = list(rows)
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        for index, cells in enumerate(rows.values()):
            item = self.topLevelItem(index) or _align_cells(QTreeWidgetItem(self), len(cells))
            for column_index, cell in enumerate(cells):
                text, colour = (cell, theme.TEXT) if isinstance(cell, str) else cell
                item.setText(column_index, text)
                item.setForeground(column_index, QColor(colour))
        target_key = next(
            (key for key in (select, previous_key, *self.keys[: self.selects_first]) if key in rows), None
        )
        if (
            target_key not in (None, self.key)
            and self.selectionMode() != QTreeWidget.SelectionMode.NoSelection
        ):
            self.setCurrentItem(self.topLevelItem(self.keys.index(target_key)))
        self.blockSignals(False)
        if self.key != previous_key:
            self.chosen.emit()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        if not self.keys and (viewport := self.viewport()):
            with QPainter(viewport) as painter:
                painter.setPen(QColor(theme.MUTED))
                text_rect = viewport.rect().adjusted(16, 0, -16, 0)
                painter.drawText(
                    text_rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder
                )


def _align_cells(item: QTreeWidgetItem, column_count: int) -> QTreeWidgetItem:
    for column_index in range(1, column_count):
        item.setTextAlignment(column_index, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item
