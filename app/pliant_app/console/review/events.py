"""The list of the open session's events."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
)

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.review.ticks import format_time
from pliant_recordings.summary import EVENT_COLOURS
from pliant_resources import theme

MAX_EVENTS = 500
_DATA = Qt.ItemDataRole.UserRole


class EventsPanel(QListWidget):
    """A click goes to the event."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self._playback = playback
        self._events: list[tuple[float, str, str]] = []
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.currentItemChanged.connect(self._seek_event)
        self.itemClicked.connect(self._seek_event)
        for signal in (playback.tracks_changed, playback.contents_changed):
            signal.connect(self._list_events)

    def _list_events(self) -> None:
        session, events = self._playback.session, []
        if session:
            events = [(event.elapsed_s, event.kind, event.text) for event in session.events]
            events += [(entry.start_s, "label", entry.label) for entry in session.stretches]
        if events == self._events:
            return
        self._events = events
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)
        # Beyond MAX_EVENTS, gaps and warnings are dropped before faults and markers.
        shown_events = sorted(events, key=lambda entry: entry[1] in ("gap", "limit"))[:MAX_EVENTS]
        for time_s, kind, text in sorted(shown_events):
            item = QListWidgetItem(
                f"{format_time(time_s, 2, self._playback.extent[1])}   {kind}: {text}", self
            )
            item.setData(_DATA, time_s)
            item.setForeground(QColor(EVENT_COLOURS.get(kind, theme.MUTED)))
        if len(events) > len(shown_events):
            self.addItem(f"{len(events) - len(shown_events)} more are on the timeline.")

    def _seek_event(self, item: QListWidgetItem | None) -> None:
        if item and item.data(_DATA) is not None:
            self._playback.seek_time(item.data(_DATA))
