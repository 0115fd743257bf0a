"""The tree of the open session's signals."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import (
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.widgets.style import STRETCH, make_button, make_column, make_label, make_row

_DATA = Qt.ItemDataRole.UserRole


class SignalsPanel(QWidget):
    """Every signal and channel of the session, to be searched and plotted."""

    plot_requested = pyqtSignal(object)
    """The names of the channels for a new plot."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self._playback = playback
        self._is_stale = True
        self.search_field = QLineEdit()
        self.search_field.setPlaceholderText("Search, such as: knee tau")
        self.search_field.setClearButtonEnabled(True)
        self.search_field.textChanged.connect(self._list_signals)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(14)
        self.tree.setUniformRowHeights(True)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.tree.itemActivated.connect(self.plot_selection)
        plot = make_button("Plot", self.plot_selection, "Draw the chosen signals in a new plot.")
        self.setLayout(
            make_column(
                self.search_field,
                self.tree,
                make_row(make_label("Ctrl-click for several", "muted"), STRETCH, plot),
            )
        )
        playback.tracks_changed.connect(self._list_signals)

    def plot_selection(self) -> None:
        if names := tuple(
            dict.fromkeys(name for item in self.tree.selectedItems() for name in item.data(0, _DATA))
        ):
            self.plot_requested.emit(names)

    def showEvent(self, event: object) -> None:
        if self._is_stale:
            self._list_signals()

    def _list_signals(self) -> None:
        self._is_stale = not self.isVisible()
        self.tree.clear()
        if self._is_stale or not (session := self._playback.session):
            return
        words = self.search_field.text().casefold().split()
        for path, signal in (session.signals | session.derived).items():
            channels = [
                channel
                for channel in signal.list_channels()
                if all(word in channel.name.casefold() for word in words)
            ]
            if not channels:
                continue
            parent = QTreeWidgetItem(
                self.tree, [path if signal.units == "1" else f"{path}  ({signal.units})"]
            )
            parent.setData(0, _DATA, [channel.name for channel in channels])
            for channel in channels if signal.shape else ():
                child = QTreeWidgetItem(parent, [channel.name.removeprefix(f"{path}/")])
                child.setData(0, _DATA, [channel.name])
            parent.setExpanded(bool(words))
        for missing in () if words else self._playback.tracks[0].missing:
            QTreeWidgetItem(self.tree, [f"missing: {missing}"]).setDisabled(True)
