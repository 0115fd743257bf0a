"""Paints the renderer's marks with Qt. It works in any thread."""

from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QImage, QPainter, QPen, QPolygonF

from pliant_resources import theme
from pliant_twin.view import marks as m


def paint_image(marks: list[m.Mark], width: int, height: int, pixel_ratio: float, font: QFont) -> QImage:
    """Return an image of `width` × `height` logical pixels, for a screen with this device pixel ratio."""
    image = QImage(round(width * pixel_ratio), round(height * pixel_ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(pixel_ratio)
    image.fill(QColor(theme.VIEW))
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setFont(font)
        for mark in marks:
            painter.setOpacity(getattr(mark, "opacity", 1.0))
            _paint_mark(painter, mark)
    return image


def _paint_mark(painter: QPainter, mark: m.Mark) -> None:
    match mark:
        case m.Lines():
            # Qt's fast path is for lines one device pixel wide.
            pen = QPen(QColor(mark.colour), mark.width if mark.width > 1 else 0)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            if lines := [QLineF(*ends) for ends in mark.segments.reshape(-1, 4).tolist()]:
                painter.drawLines(*lines)
        case m.Area():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(mark.colour))
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in mark.points.tolist()]))
        case m.Dot():
            painter.setPen(QPen(QColor(mark.colour), mark.ring) if mark.ring else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(Qt.BrushStyle.NoBrush if mark.ring else QColor(mark.colour))
            painter.drawEllipse(QPointF(*mark.centre.tolist()), mark.radius, mark.radius)
        case m.Label():
            if mark.plate:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(*theme.parse_rgb(theme.BACKGROUND), 205))
                painter.drawRoundedRect(QRectF(mark.left, mark.top, mark.width, mark.height), 4, 4)
            for line, (text, colour) in enumerate(mark.lines):
                painter.setPen(QColor(colour))
                baseline = mark.top + m.LABEL_PAD_PX / 2 + line * m.LABEL_LINE_PX + m.LABEL_PX
                painter.drawText(QPointF(mark.left + m.LABEL_PAD_PX, baseline), text)
        case m.Sprite():
            rows, columns, _ = mark.pixels.shape
            sprite = QImage(mark.pixels.data, columns, rows, QImage.Format.Format_RGBA8888_Premultiplied)  # type: ignore[call-overload]
            painter.drawImage(QRectF(*mark.box), sprite)
