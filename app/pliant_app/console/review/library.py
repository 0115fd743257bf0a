"""The list of sessions, with search and filters."""

from pathlib import Path
from typing import Any

from PyQt6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QPainter
from PyQt6.QtWidgets import (
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from pliant_app.console.widgets.fields import Choice, make_checkbox
from pliant_app.console.widgets.style import make_column, make_label, make_row
from pliant_recordings.library import FILTERS, Entry, describe_group, group_by_condition, search
from pliant_recordings.notes import SAMPLES
from pliant_recordings.summary import format_duration
from pliant_resources import theme

_OUTCOME_COLOURS = {"success": theme.GOOD, "aborted": theme.WARNING, "trip": theme.WARNING}
_OUTCOME_COLOURS |= dict.fromkeys(("failure", "stop", "fall", "recording", "unreadable"), theme.DANGER)


class _EntryModel(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[Entry | str] = []
        """Sessions, and the headings of their groups."""

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.rows)

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        row = self.rows[index.row()]
        title = row if isinstance(row, str) else row.name
        roles: dict[int, object] = {Qt.ItemDataRole.DisplayRole: title, Qt.ItemDataRole.UserRole: row}
        return roles.get(role)

    def flags(self, index: QModelIndex) -> Qt.ItemFlag:
        is_heading = index.isValid() and isinstance(self.rows[index.row()], str)
        return Qt.ItemFlag.NoItemFlags if is_heading else super().flags(index)


class _EntryDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(100, 42)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        if painter is None:
            return
        entry: Entry | str = index.data(Qt.ItemDataRole.UserRole)
        box = option.rect.adjusted(7, 4, -7, -4)
        if isinstance(entry, str):
            painter.setPen(QColor(theme.ACCENT))
            painter.drawText(
                box, Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap, " ".join(entry.split())
            )
            return
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(theme.RAISED))
            painter.fillRect(
                QRect(option.rect.topLeft(), QSize(2, option.rect.height())), QColor(theme.ACCENT)
            )
        outcome = entry.state[:12]
        details = [
            entry.created[5:16].replace("T", " "),
            entry.notes.condition,
            entry.source,
            entry.task,
            *entry.notes.tags,
        ]
        lines = (
            (entry.name, theme.TEXT, outcome, _OUTCOME_COLOURS.get(outcome, theme.MUTED)),
            (
                " · ".join(filter(None, details)),
                theme.MUTED,
                "" if entry.problem else format_duration(entry.duration_s),
                theme.MUTED,
            ),
        )
        metrics = option.fontMetrics
        for line, (left, colour, right, right_colour) in enumerate(lines):
            position = QRect(box.left(), box.top() + 17 * line, box.width(), 17)
            available_width = box.width() - metrics.horizontalAdvance(right) - 8
            painter.setPen(QColor(colour))
            text = metrics.elidedText(" ".join(left.split()), Qt.TextElideMode.ElideRight, available_width)
            painter.drawText(position, Qt.AlignmentFlag.AlignVCenter, text)
            painter.setPen(QColor(right_colour))
            painter.drawText(position, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, right)


class LibraryPanel(QWidget):
    """A click opens a session, and a Ctrl-click lays it over the open one."""

    chosen = pyqtSignal(object)
    overlaid = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__()
        self._all_entries: list[Entry] = []
        self._open_paths: list[str] = []
        self._model = _EntryModel(self)
        self.search_field = QLineEdit()
        self.search_field.setPlaceholderText("Search names, notes and markers")
        self.search_field.setClearButtonEnabled(True)
        self.search_field.textChanged.connect(self._apply_filters)
        self.filters = {kind: Choice(tip=f"Show only one {kind}.") for kind in FILTERS}
        for choice in self.filters.values():
            choice.currentIndexChanged.connect(self._apply_filters)
        self.list = QListView()
        self.list.setModel(self._model)
        self.list.setItemDelegate(_EntryDelegate(self.list))
        self.list.setUniformItemSizes(True)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(self._handle_click)
        self.list.activated.connect(self._handle_click)
        self.count = make_label(role="muted", wrap=True)
        self.grouped = make_checkbox("Group", "Group the sessions by task and condition.")
        self.grouped.toggled.connect(self._apply_filters)
        task, source, outcome, tag, condition = self.filters.values()
        condition_row = make_row(condition, self.grouped)
        condition_row.setStretch(0, 1)
        self.setLayout(
            make_column(
                self.search_field,
                make_row(task, source),
                make_row(outcome, tag),
                condition_row,
                self.list,
                self.count,
            )
        )
        self.show_entries([])

    @property
    def shown(self) -> list[Entry]:
        return [row for row in self._model.rows if isinstance(row, Entry)]

    def get_finished_paths(self) -> list[Path]:
        """Return the listed sessions that are readable and closed, oldest first.

        The shipped samples are left out, unless nothing else is listed: they must not count as the user's trials.
        """
        entries = sorted(self.shown, key=lambda entry: (entry.created, entry.path))
        paths = [Path(entry.path) for entry in entries if not (entry.problem or entry.live)]
        return [path for path in paths if path.parent != SAMPLES] or paths

    def show_entries(self, entries: list[Entry]) -> None:
        if entries and entries == self._all_entries:
            return
        self._all_entries = entries
        for kind, choice in self.filters.items():
            selected = choice.currentData()
            choice.blockSignals(True)
            choice.clear()
            choice.addItem(f"Any {kind}", None)
            for value in sorted({value for entry in entries for value in entry.get_filter_values(kind)}):
                choice.addItem(value, value)
            choice.select_value(selected)
            choice.blockSignals(False)
        self._apply_filters()

    def mark_open(self, paths: list[Path]) -> None:
        """Highlight the sessions that are open."""
        self._open_paths = [str(path) for path in paths]
        self.list.clearSelection()
        if selection := self.list.selectionModel():
            for position, entry in enumerate(self._model.rows):
                if isinstance(entry, Entry) and entry.path in self._open_paths:
                    selection.select(self._model.index(position), selection.SelectionFlag.Select)

    def _apply_filters(self) -> None:
        self._model.beginResetModel()
        filters = {kind: choice.currentData() for kind, choice in self.filters.items()}
        entries = search(self._all_entries, self.search_field.text(), **filters)
        self._model.rows = [] if self.grouped.isChecked() else list(entries)
        for key, members in group_by_condition(entries).items() if self.grouped.isChecked() else ():
            self._model.rows += [describe_group(*key, members), *members]
        self._model.endResetModel()
        self.mark_open(list(map(Path, self._open_paths)))
        shown, total = len(self.shown), len(self._all_entries)
        count_text = (
            f"{total} session{'s' * (total != 1)}" if shown == total else f"{shown} of {total} sessions"
        )
        self.count.setText(
            f"{count_text}. Ctrl-click overlays." if total else "Nothing yet. Press Record, or import a log."
        )

    def _handle_click(self, index: QModelIndex) -> None:
        if isinstance(row := self._model.rows[index.row()], str):
            return
        path = row.path
        selection = self.list.selectionModel()
        is_adding = selection is not None and len(selection.selectedIndexes()) > 1 and bool(self._open_paths)
        if is_adding and path not in self._open_paths:
            self.overlaid.emit(Path(path))
        elif not is_adding and self._open_paths != [path]:
            self.chosen.emit(Path(path))
