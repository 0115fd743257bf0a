"""A trial's progress, scores and coverage map."""

import numpy as np
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QPainter
from PyQt6.QtWidgets import QLabel, QProgressBar, QWidget

from pliant_app.console.formatting import format_number
from pliant_app.console.widgets.style import STRETCH, make_column, make_label, make_row, set_role
from pliant_core.tasks.records import Coverage, Score, TaskStatus
from pliant_resources import theme

BASIS_LABELS = {"truth": "ground truth", "load cell": "load cell", "estimate": "rests on the estimate"}


class CoverageMap(QWidget):
    """The marked area as the robot faces it, with the wiped cells highlighted."""

    def __init__(self) -> None:
        super().__init__()
        self.coverage: Coverage | None = None
        self.setFixedHeight(110)
        self.setToolTip("The marked area, as the robot faces it. Wiped cells are lit.")

    def paintEvent(self, event: object) -> None:
        if (coverage := self.coverage) is None:
            return
        cells = np.frombuffer(coverage.wiped, np.uint8).reshape(coverage.rows, coverage.columns)
        side = min(self.width() / coverage.columns, self.height() / coverage.rows)
        left = (self.width() - side * coverage.columns) / 2
        with QPainter(self) as painter:
            painter.fillRect(
                QRectF(left, 0, side * coverage.columns, side * coverage.rows), QColor(theme.BORDER)
            )
            for line, index in np.argwhere(cells).tolist():
                painter.fillRect(QRectF(left + side * index, side * line, side, side), QColor(theme.ACCENT))
            if not cells.any():
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Nothing wiped")


class TaskResult(QWidget):
    """Shows the running trial, or else the last one."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = make_label(role="prompt", wrap=True)
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self.map = CoverageMap()
        self.lines: list[tuple[QWidget, QLabel, QLabel, QLabel]] = []
        self._scores = make_column(spacing=5)
        self._shown: TaskStatus | None = None
        self.setLayout(make_column(self.headline, self.progress, self.map, self._scores))

    def show_status(self, status: TaskStatus, title: str) -> None:
        """Show a trial as it stands."""
        if status == self._shown:
            return
        self._shown = status
        self.headline.setText(f"{title}: {status.outcome if status.done else status.step}")
        set_role(self.headline, "prompt" if not status.done else "good" if status.success else "warning")
        self.progress.setValue(round(100 * status.progress))
        self.progress.setVisible(not status.done)
        self.map.coverage = status.coverage
        self.map.setVisible(status.coverage is not None)
        self.map.update()
        while len(self.lines) < len(status.scores):
            line, name, value, note = QWidget(), make_label(wrap=True), make_label(), make_label(role="muted")
            top = make_row(name, value)
            top.setStretch(0, 1)
            line.setLayout(make_column(top, make_row(note, STRETCH), spacing=0))
            self._scores.addWidget(line)
            self.lines.append((line, name, value, note))
        for index, (line, *labels) in enumerate(self.lines):
            line.setVisible(index < len(status.scores))
            if index < len(status.scores):
                _show_score(status.scores[index], status.done, *labels)


def _show_score(score: Score, done: bool, name: QLabel, value: QLabel, note: QLabel) -> None:
    passed = score.passed if done else score.passed or None  # A goal not yet reached is no failure.
    name.setText(score.label)
    number = (
        f"{score.value:.0f}"
        if score.value is not None and not score.value % 1
        else format_number(score.value)
    )
    unit = "" if score.value is None else score.unit
    value.setText(f"{number} {unit}".strip() + {True: "  ✓", False: "  ✗", None: ""}[passed])
    set_role(value, {True: "good", False: "warning", None: ""}[passed])
    goal = f"goal {score.goal} {score.unit}".strip() + " · " if score.goal else ""
    note.setText(goal + BASIS_LABELS[score.basis])
