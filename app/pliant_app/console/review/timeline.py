"""The timeline: a ruler, a lane of modes and events per session, and the operator's labels."""

import html

import numpy as np
from PyQt6.QtCore import QEvent, QRectF, Qt
from PyQt6.QtGui import QColor, QHelpEvent, QPainter, QPen
from PyQt6.QtWidgets import QToolTip

from pliant_app.console.review.canvas import CachedTimeWidget, make_translucent
from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.review.pointer import HELP
from pliant_app.console.review.ticks import compute_time_ticks
from pliant_core.interfaces.arrays import Array
from pliant_recordings import Event
from pliant_recordings.summary import EVENT_COLOURS
from pliant_resources import theme

TRACK_STYLES = (
    Qt.PenStyle.SolidLine,
    Qt.PenStyle.DotLine,
    Qt.PenStyle.DashDotLine,
    Qt.PenStyle.DashDotDotLine,
)
"""The line style of each overlaid session."""
RULER_PX, LANE_PX, OVERVIEW_PX = 17, 17, 5
"""Heights in pixels."""
_EVENT_COLOURS = (theme.FAINT, theme.WARNING, theme.GOOD, theme.ACCENT, theme.DANGER)
"""The colours of events, from the least important."""
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Timeline(CachedTimeWidget):
    """Shows the playback's span, over a thin map of where that lies in the whole."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__(playback)
        self._events: list[list[Event]] = []
        self._marks: list[tuple[Array, Array]] = []
        """Per track, the events' times on the shared axis and their places in `_EVENT_COLOURS`."""
        self.setAccessibleName("Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for signal in (playback.tracks_changed, playback.contents_changed):
            signal.connect(self._load_events)
        playback.span_changed.connect(self.invalidate_cache)
        self._load_events()

    @property
    def _gutter(self) -> int:
        return 150 if len(self.playback.tracks) > 1 else 48

    @property
    def area(self) -> QRectF:
        return QRectF(
            self._gutter,
            RULER_PX - 4,
            self.width() - self._gutter - 6,
            self.height() - RULER_PX - OVERVIEW_PX + 2,
        )

    def event(self, event: QEvent | None) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        start, stop = self.convert_x_to_time(event.x() - 5), self.convert_x_to_time(event.x() + 5)
        descriptions = [
            f"{item.elapsed_s + track.shift_s:.2f} s, {item.kind}: {item.text}"
            for track, events in zip(self.playback.tracks, self._events, strict=True)
            for item in events
            if start <= item.elapsed_s + track.shift_s <= stop
        ]
        QToolTip.showText(
            event.globalPos(), f"<qt>{'<br>'.join(map(html.escape, descriptions[:8])) or HELP}</qt>", self
        )
        return True

    def _load_events(self) -> None:
        self._events = [
            [e for e in track.session.events if e.kind != "mode"] for track in self.playback.tracks
        ]
        self._marks = [
            (
                np.array([event.elapsed_s for event in events]) + track.shift_s,
                np.array(
                    [_EVENT_COLOURS.index(EVENT_COLOURS.get(event.kind, theme.FAINT)) for event in events]
                ),
            )
            for track, events in zip(self.playback.tracks, self._events, strict=True)
        ]
        self.setFixedHeight(RULER_PX + LANE_PX * (max(len(self._events), 1) + 2) + OVERVIEW_PX + 4)
        self.invalidate_cache()

    def paint_background(self, painter: QPainter) -> None:
        playback = self.playback
        names = [track.name for track in playback.tracks] if len(playback.tracks) > 1 else ["Mode"]
        tops = [RULER_PX + LANE_PX * lane for lane in range(len(names) + 2)]
        for lane, (name, top) in enumerate(zip([*names, "Events", "Labels"], tops, strict=True)):
            indent = 26 if len(names) > 1 and lane < len(names) else 0
            if indent:
                painter.setPen(QPen(QColor(theme.TEXT), 1, TRACK_STYLES[lane]))
                painter.drawLine(0, top + LANE_PX // 2, 21, top + LANE_PX // 2)
            _draw_text(
                painter, QRectF(indent, top, self._gutter - indent - 6, LANE_PX - 2), name, theme.MUTED
            )
            painter.fillRect(self._compute_box(*playback.span, top), QColor(theme.VIEW))
        if not playback.tracks:
            return
        first, last = playback.extent
        left, width = self.area.left(), self.area.width()
        if playback.span != playback.extent:
            start, stop = (left + width * (time_s - first) / (last - first) for time_s in playback.span)
            painter.fillRect(QRectF(left, self.height() - OVERVIEW_PX, width, 3), QColor(theme.RAISED))
            painter.fillRect(
                QRectF(start, self.height() - OVERVIEW_PX, max(stop - start, 3), 3), QColor(theme.ACCENT)
            )
        for time_s, text in compute_time_ticks(playback.span, width, last):
            x = round(self.convert_time_to_x(time_s))
            painter.fillRect(x, 3, 1, RULER_PX - 4, QColor(theme.BORDER))
            if x + 4 + painter.fontMetrics().horizontalAdvance(text) < self.width():
                _draw_text(painter, QRectF(x + 4, 0, 76, RULER_PX - 4), text, theme.MUTED)
        for lane, (track, top) in enumerate(zip(playback.tracks, tops, strict=False)):
            whole = [(0.0, track.session.duration_s, "no modes recorded")]
            for start, stop, mode in track.session.modes or whole:
                colour = theme.MODE_COLOURS.get(mode, theme.RAISED)
                text_colour = theme.TEXT if colour in (theme.RAISED, theme.FAINT) else theme.BACKGROUND
                self._paint_bar(
                    painter, start + track.shift_s, stop + track.shift_s, top, mode, colour, text_colour
                )
            self._paint_events(painter, lane, top if lane else tops[-2])
        for item in playback.tracks[0].session.stretches:
            colour = theme.SITE_COLOURS.get(item.site, theme.GOOD)
            self._paint_bar(
                painter, item.start_s, item.stop_s or 0, tops[-1], item.label, colour, theme.BACKGROUND
            )

    def _compute_box(self, start_s: float, stop_s: float, top: int) -> QRectF:
        left, right = (
            self.convert_time_to_x(max(start_s, self.playback.span[0])),
            self.convert_time_to_x(min(stop_s, self.playback.span[1])),
        )
        return QRectF(left, top, max(right - left, 1), LANE_PX - 2)

    def _paint_bar(
        self,
        painter: QPainter,
        start_s: float,
        stop_s: float,
        top: int,
        text: str,
        colour: str,
        text_colour: str,
    ) -> None:
        if stop_s >= self.playback.span[0] and start_s <= self.playback.span[1]:
            box = self._compute_box(start_s, stop_s, top)
            painter.fillRect(box, make_translucent(colour, 215))
            if painter.fontMetrics().horizontalAdvance(text) + 8 < box.width():
                _draw_text(painter, box.adjusted(4, 0, 0, 0), text, text_colour)

    def _paint_events(self, painter: QPainter, lane: int, top: int) -> None:
        """Draw only the most important event of each few pixels, however many there are."""
        (times, ranks), (start, stop), area = self._marks[lane], self.playback.span, self.area
        inside = np.flatnonzero((times >= start - 1e-6) & (times <= stop + 1e-6))
        inside = inside[np.argsort(-ranks[inside], kind="stable")]
        pixels = np.rint(area.left() + (times[inside] - start) * area.width() / (stop - start)).astype(int)
        _, first_indices = np.unique(pixels // 4, return_index=True)
        positions = [*pixels[first_indices].tolist(), self.width()]
        for index, x, next_x in zip(inside[first_indices], positions, positions[1:], strict=False):
            if not lane and next_x - x > 50 and (event := self._events[lane][index]).kind != "gap":
                _draw_text(painter, QRectF(x + 5, top, next_x - x - 10, LANE_PX - 2), event.text, theme.MUTED)
            offset_px = (
                LANE_PX - 7 if lane else 0
            )  # An overlay's events share its lane, under the modes' names.
            painter.fillRect(x - 2, top + offset_px, 4, LANE_PX - 2 - offset_px, QColor(theme.VIEW))
            painter.fillRect(
                x - 1, top + offset_px, 2, LANE_PX - 2 - offset_px, QColor(_EVENT_COLOURS[ranks[index]])
            )


def _draw_text(painter: QPainter, box: QRectF, text: str, colour: str) -> None:
    painter.setPen(QColor(colour))
    line = painter.fontMetrics().elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, int(box.width())
    )
    painter.drawText(box, _LEFT, line)
