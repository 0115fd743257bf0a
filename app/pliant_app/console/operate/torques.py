"""A bar for each joint's torque, as a ratio of its limit."""

import numpy as np
from PyQt6.QtCore import QEvent, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QHelpEvent, QPainter
from PyQt6.QtWidgets import QToolTip, QWidget

from pliant_app.console.formatting import format_number
from pliant_app.console.widgets.style import format_tooltip
from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_resources import theme

WARNING_RATIO, SATURATION_RATIO = 0.7, 0.9
AXIS_PX, NAMES_PX = 36, 15


class TorqueBars(QWidget):
    """Bars grow up or down from zero, grouped by limb. A white tick is the reference controller's torque."""

    def __init__(self, robot: Robot) -> None:
        super().__init__()
        self.setMinimumHeight(64)
        self.set_robot(robot)

    def set_robot(self, robot: Robot) -> None:
        """Lay the bars out for a robot, empty."""
        self._robot = robot
        self.torque: Array = np.full(len(robot.joints), np.nan)
        self.reference: Array = self.torque
        limbs = ("Left leg", "Right leg", "Waist", "Left arm", "Right arm")
        groups = zip(limbs, (*robot.legs, robot.waist, *robot.arms), strict=True)
        self._groups = [(name, joints) for name, joints in groups if len(joints)]
        self._slots = np.zeros(len(robot.joints))
        for gaps, (_, joints) in enumerate(self._groups):
            self._slots[joints] = joints + gaps
        self.update()

    def compute_ratios(self, torque: Array) -> Array:
        """Return torques as signed ratios of the limits."""
        return np.clip(torque / self._robot.torque_limit, -1, 1) if np.isfinite(torque).any() else torque

    def paintEvent(self, event: object) -> None:
        lefts, pitch = self._compute_bar_positions()
        half = (self.height() - NAMES_PX) / 2
        font = QFont(self.font())
        font.setPixelSize(10)
        with QPainter(self) as painter:
            painter.setFont(font)
            for left, ratio, reference in zip(
                lefts, self.compute_ratios(self.torque), self.compute_ratios(self.reference), strict=True
            ):
                painter.fillRect(QRectF(left, 0, pitch - 2, 2 * half), QColor(theme.RAISED))
                if np.isfinite(ratio):
                    magnitude = abs(ratio)
                    colour = (
                        theme.DANGER
                        if magnitude > SATURATION_RATIO
                        else theme.WARNING
                        if magnitude > WARNING_RATIO
                        else theme.ACCENT
                    )
                    bar = QRectF(left, half - max(ratio, 0) * half, pitch - 2, max(magnitude * half, 1))
                    painter.fillRect(bar, QColor(colour))
                if np.isfinite(reference):
                    painter.fillRect(
                        QRectF(left, half - reference * (half - 1) - 1, pitch - 2, 2), QColor(theme.TRUTH)
                    )
            painter.setPen(QColor(theme.MUTED))
            for name, joints in self._groups:
                middle = lefts[joints].mean() + pitch / 2 - 1
                painter.drawText(
                    QRectF(middle - 40, 2 * half + 2, 80, 13), Qt.AlignmentFlag.AlignCenter, name
                )
            for text, top in (("100%", 0), ("0", half - 6), ("−100%", 2 * half - 12)):
                painter.drawText(QRectF(-4, top, AXIS_PX, 12), Qt.AlignmentFlag.AlignRight, text)

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            lefts, pitch = self._compute_bar_positions()
            joint = int(np.abs(lefts + pitch / 2 - event.pos().x()).argmin())
            text = (
                f"{theme.format_label(self._robot.joints[joint])}: {format_number(self.torque[joint])} N m "
                f"of {self._robot.torque_limit[joint]:g} N m\n"
                f"Reference controller: {format_number(self.reference[joint])} N m"
            )
            QToolTip.showText(event.globalPos(), format_tooltip(text), self)
            return True
        return super().event(event)

    def _compute_bar_positions(self) -> tuple[Array, float]:
        pitch = (self.width() - AXIS_PX) / (self._slots.max() + 1)
        return AXIS_PX + pitch * self._slots, pitch
