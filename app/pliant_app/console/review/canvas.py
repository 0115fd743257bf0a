"""The drawing area of a review plot.

It paints its own two axes: pyqtgraph's cost more to rebuild at each zoom than all the curves do.
"""

from dataclasses import dataclass

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen, QPixmap, QTransform
from PyQt6.QtWidgets import QSizePolicy, QWidget
from pyqtgraph import arrayToQPath

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.review.pointer import TimePointer
from pliant_app.console.review.ticks import compute_time_ticks, compute_value_ticks
from pliant_core.interfaces.arrays import Array
from pliant_resources import theme

MAX_ANTIALIASED_PX = 4000
"""How much line one plot may draw with smoothing, which is ten times slower and is lost on a band of noise."""


@dataclass(frozen=True)
class Line:
    times: Array
    values: Array
    pen: QPen


class CachedTimeWidget(QWidget):
    """A widget with a time axis. `paint_background` is cached, under the cursor and the selection."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self.playback = playback
        self._pixmap: QPixmap | None = None
        TimePointer(self, playback, self.convert_x_to_time)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        playback.cursor_moved.connect(self.update)
        playback.controls_changed.connect(self.update)

    @property
    def area(self) -> QRectF:
        """The rectangle that the playback's span maps to."""
        raise NotImplementedError

    def paint_background(self, painter: QPainter) -> None:
        raise NotImplementedError

    def invalidate_cache(self) -> None:
        self._pixmap = None
        self.update()

    def convert_time_to_x(self, time_s: float) -> float:
        area, (start, stop) = self.area, self.playback.span
        return area.left() + min(max((time_s - start) / (stop - start), -1), 2) * area.width()

    def convert_x_to_time(self, x: float) -> float:
        area, (start, stop) = self.area, self.playback.span
        return start + (x - area.left()) / area.width() * (stop - start)

    def resizeEvent(self, event: object) -> None:
        self._pixmap = None

    def paintEvent(self, event: object) -> None:
        if self._pixmap is None:
            self._pixmap = QPixmap(self.size() * self.devicePixelRatioF())
            self._pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            self._pixmap.fill(QColor(theme.PANEL))
            font = QFont(self.font())
            font.setPixelSize(10)
            with QPainter(self._pixmap) as painter:
                painter.setFont(font)
                self.paint_background(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._pixmap)
            painter.setClipRect(self.area.adjusted(0, 0, 1, 0))
            if self.playback.selection:
                left, right = map(self.convert_time_to_x, self.playback.selection)
                painter.fillRect(
                    QRectF(left, 0, right - left, self.height()), make_translucent(theme.TEXT, 30)
                )
            if self.playback.tracks:
                painter.fillRect(
                    round(self.convert_time_to_x(self.playback.cursor_s)),
                    0,
                    1,
                    self.height(),
                    QColor(theme.TEXT),
                )


class Canvas(CachedTimeWidget):
    """Lines over the playback's span, between two values."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__(playback)
        self.lines: list[Line] = []
        self.bands: list[tuple[QPainterPath, QColor]] = []
        """Shaded areas, in the data's units."""
        self.limits = (0.0, 1.0)
        self.setMinimumSize(120, 50)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def area(self) -> QRectF:
        return QRectF(42, 2, self.width() - 48, self.height() - 18)

    def paint_background(self, painter: QPainter) -> None:
        area, (low, high), (start, stop) = self.area, self.limits, self.playback.span
        metrics, scale = painter.fontMetrics(), area.height() / (high - low)
        painter.setPen(QColor(theme.MUTED))
        for value, text in compute_value_ticks(low, high, area.height()) if self.lines else ():
            y = round(area.bottom() - (value - low) * scale)
            painter.fillRect(QRectF(area.left(), y, area.width(), 1), QColor(theme.RAISED))
            painter.drawText(
                QPointF(max(area.left() - 5 - metrics.horizontalAdvance(text), 0), max(y + 4, 8)), text
            )
        for time_s, text in (
            compute_time_ticks(self.playback.span, area.width(), self.playback.extent[1])
            if self.playback.tracks
            else ()
        ):
            x, width = round(self.convert_time_to_x(time_s)), metrics.horizontalAdvance(text)
            painter.fillRect(QRectF(x, area.bottom(), 1, 4), QColor(theme.BORDER))
            painter.drawText(QPointF(min(x - width / 2, self.width() - width), self.height() - 2), text)
        painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), QColor(theme.BORDER))
        painter.setClipRect(area)
        to_pixels = (
            QTransform()
            .translate(area.left(), area.bottom())
            .scale(area.width() / (stop - start), -scale)
            .translate(-start, -low)
        )
        for band, colour in self.bands:
            painter.fillPath(to_pixels.map(band), colour)
        heights = [area.bottom() - (line.values - low) * scale for line in self.lines]
        length = sum(np.nansum(np.abs(np.diff(line_heights))) for line_heights in heights)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, bool(length < MAX_ANTIALIASED_PX))
        for line, ys in zip(self.lines, heights, strict=True):
            xs = area.left() + (line.times - start) * (area.width() / (stop - start))
            painter.setPen(line.pen)
            painter.drawPath(path := arrayToQPath(xs, ys, connect="finite"))
            if self.devicePixelRatioF() > 1.5:  # Two hairlines are far quicker than one wide line.
                painter.drawPath(path.translated(0.5, 0.5))


def make_translucent(colour: str, alpha: int) -> QColor:
    return QColor(*theme.parse_rgb(colour), alpha)
