"""The modes in a row, with the current one highlighted."""

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QPainter, QPolygonF
from PyQt6.QtWidgets import QWidget

from pliant_app.console.widgets.style import set_tooltip
from pliant_core.interfaces.modes import Mode
from pliant_resources import theme

POINT_PX, GAP_PX = 9, 3
MODE_DESCRIPTIONS = (
    "Damping: limp, on the hoist.\n"
    "Stand: stiff in its stance, on the hoist.\n"
    "Shadow: the networks run and are checked, with no authority.\n"
    "Compliant: the networks keep it up, and it takes commands.\n"
    "Hold: still balancing, with no task and no walking.\n"
    "Stopped: limp, until the stop is cleared."
)


class ModeStepper(QWidget):
    """It only shows the mode; the buttons beside the guidance change it."""

    def __init__(self) -> None:
        super().__init__()
        self.mode: Mode | None = None
        self.setFixedHeight(30)
        self.setMinimumWidth(440)
        self.setMaximumWidth(600)
        set_tooltip(self, MODE_DESCRIPTIONS)

    def show_mode(self, mode: Mode | None) -> None:
        """Highlight a mode, or none."""
        if mode is not self.mode:
            self.mode = mode
            self.setAccessibleName(f"Mode: {'none' if mode is None else mode.label}")
            self.update()

    def paintEvent(self, event: object) -> None:
        weights = [len(mode.label) + 5 for mode in Mode]
        unit, height = (self.width() - POINT_PX) / sum(weights), self.height()
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        left = 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            for mode, weight in zip(Mode, weights, strict=True):
                right, is_current = left + weight * unit - GAP_PX, mode is self.mode
                notch_px = POINT_PX * (mode is not Mode.DAMPING)
                corners = [(left, 0), (right, 0), (right + POINT_PX, height / 2), (right, height)]
                corners += [(left, height), (left + notch_px, height / 2)]
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.MODE_COLOURS[mode.label] if is_current else theme.RAISED))
                painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
                text_colour = theme.TEXT if mode in (Mode.DAMPING, Mode.STOPPED) else theme.BACKGROUND
                painter.setPen(QColor(text_colour if is_current else theme.MUTED))
                box = QRectF(left + notch_px, 0, right - left - notch_px + POINT_PX / 2, height)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mode.label.capitalize())
                left = right + GAP_PX
