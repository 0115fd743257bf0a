"""A plot's legend, which names every curve and wraps onto as many lines as that takes."""

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PyQt6.QtWidgets import QSizePolicy, QWidget

from pliant_resources import theme

LegendEntry = tuple[str, str, str]
"""A curve's colour, name and formatted value."""
MAX_FULL_SIZE_ENTRIES = 3
MARKER_PX, SPACING_PX = 10, 6


class Legend(QWidget):
    """A grid of entries. With more than `MAX_FULL_SIZE_ENTRIES`, the font is smaller and "Left" is "L"."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[LegendEntry] = []
        self._names: list[str] = []
        self._font = QFont(self.font())
        self._cell_width = self._column_count = self._line_height = 1
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_entries([])

    def set_entries(self, entries: list[LegendEntry]) -> None:
        """Show `entries`. While their names stay the same, cells only widen, so that the layout is stable."""
        self.entries, is_compact = entries, len(entries) > MAX_FULL_SIZE_ENTRIES
        names = [
            name.replace("Left ", "L ").replace("Right ", "R ") if is_compact else name
            for _, name, _ in entries
        ]
        if names != self._names:
            self._names, self._cell_width = names, 1
        self._font.setPixelSize(10 if is_compact else 12)
        metrics = QFontMetrics(self._font)
        for name, (_, _, value) in zip(names, entries, strict=True):
            width = MARKER_PX + metrics.horizontalAdvance(f"{name} {value}") + SPACING_PX
            self._cell_width = max(self._cell_width, width)
        self._line_height = 12 if is_compact else 16
        self._update_layout()

    def resizeEvent(self, event: object) -> None:
        self._update_layout()

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            metrics = painter.fontMetrics()
            for index, (name, (colour, _, value)) in enumerate(zip(self._names, self.entries, strict=True)):
                line, cell = divmod(index, self._column_count)
                x, y = cell * self._cell_width, (line + 0.5) * self._line_height
                baseline = y + (metrics.ascent() - metrics.descent()) / 2
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colour))
                painter.drawEllipse(QPointF(x + 4, y), 3, 3)
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(QPointF(x + MARKER_PX, baseline), name)
                painter.setPen(QColor(theme.TEXT))
                painter.drawText(
                    QPointF(x + MARKER_PX + metrics.horizontalAdvance(f"{name} "), baseline), value
                )

    def _update_layout(self) -> None:
        self._column_count = max((self.width() + SPACING_PX) // self._cell_width, 1)
        self.setFixedHeight(self._line_height * max(-(-len(self.entries) // self._column_count), 1))
        self.update()
