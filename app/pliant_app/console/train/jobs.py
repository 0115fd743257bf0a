"""The queue of jobs, and the curves and log of the one that is selected."""

from functools import partial

import numpy as np
from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QTextCursor
from PyQt6.QtWidgets import QGridLayout, QPlainTextEdit, QProgressBar, QTabWidget, QWidget

from pliant_app.console.formatting import format_duration
from pliant_app.console.train.snapshot import JobSnapshot
from pliant_app.console.widgets.plots import TracePlot
from pliant_app.console.widgets.style import (
    make_button,
    make_card,
    make_column,
    make_label,
    make_row,
    set_role,
    set_stretch_factors,
)
from pliant_app.console.widgets.table import Cell, Table
from pliant_app.jobs.job import LIVE_STATES
from pliant_learning.runs import Status
from pliant_recordings.charts import Trace
from pliant_resources import theme

CURVES = (
    ("", {"reward": "Reward"}),
    ("per 10 s", {"falls_per_10_s": "Falls"}),
    ("cm", {"hand_error_cm": "Hands", "height_error_cm": "Height"}),
    ("N", {"force_error_n": "Force error"}),
    ("m/s", {"velocity_error_m_s": "Velocity error"}),
    ("per s", {"samples_per_s": "Samples"}),
)
STATE_COLOURS = {
    "running": theme.ACCENT,
    "evaluating": theme.ACCENT,
    "finished": theme.GOOD,
    "failed": theme.DANGER,
    "interrupted": theme.WARNING,
}
MAX_POINTS = 400
DRAW_INTERVAL_MS = 25


def _format_cells(name: str, status: Status) -> list[Cell]:
    remaining = (
        format_duration(status.remaining_s)
        if status.remaining_s and status.state in ("running", "paused")
        else "–"
    )
    state = status.state, STATE_COLOURS.get(status.state, theme.MUTED)
    return [name, state, str(status.stage or "–"), f"{status.progress:.0%}", remaining]


def _describe_activity(status: Status, is_pausing: bool) -> str:
    """Say what a job is busy with while its progress stands still."""
    if status.state == "running" and is_pausing:
        return "Pausing at the end of this update…"
    if status.state == "running" and not status.samples:
        return "Loading the trainer and building the robots…"
    return {"queued": "Waiting for its turn.", "evaluating": "Evaluating the policy…"}.get(status.state, "")


def _draw_plot(plot: TracePlot, unit: str, titles: dict[str, str], curves: dict[str, list[float]]) -> None:
    samples = np.array(curves.get("samples", ()), float)
    rows = np.linspace(0, len(samples) - 1, min(len(samples), MAX_POINTS)).round().astype(int)
    traces = [
        Trace(title, colour, np.array(curves[name])[rows])
        for (name, title), colour in zip(titles.items(), (theme.ACCENT, theme.TEXT), strict=False)
        if name in curves
    ]
    plot.show_traces(samples[rows], traces, unit, (0, 0.01) if unit else (0, 0))
    plot.setVisible(bool(traces))


class JobsPanel(QWidget):
    """Shows a snapshot, and requests actions on a job."""

    action_requested = pyqtSignal(object)
    """A function to run in the background."""

    def __init__(self) -> None:
        super().__init__()
        self._snapshot: JobSnapshot | None = None
        self._curves: object = None
        self._pausing_key: object = None
        self._pending_draws: list[partial[None]] = []
        self._draw_timer = QTimer(self)
        self._draw_timer.timeout.connect(self._draw_next)
        empty = "No jobs yet. Press Train to make a policy of your own."
        self.table = Table(("Job", "State", "Stage", "Done", "Time left"), empty)
        self.table.chosen.connect(self._show_job)
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self.message = make_label(role="muted", wrap=True)
        self.buttons = {
            name: make_button(name.capitalize(), partial(self._request_action, name), tip)
            for name, tip in (
                ("pause", "Save a checkpoint and free the processor."),
                ("resume", "Go on from the last checkpoint."),
                ("cancel", "End it now. Its last checkpoint and policy are kept."),
            )
        }
        controls = make_row(self.progress, *self.buttons.values())
        controls.setStretch(0, 1)

        self.plots = [TracePlot("") for _ in CURVES]
        grid, curves = QGridLayout(), QWidget()
        grid.setSpacing(10)
        for index, plot in enumerate(self.plots):
            plot.setToolTip("Against samples. Errors are measured under training's hard pushes.")
            policy = plot.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            plot.setSizePolicy(policy)
            grid.addWidget(plot, *divmod(index, 2))
            plot.hide()
        self._no_curves = make_label("A job's curves appear after its first update.", "muted")
        grid.addWidget(self._no_curves, 0, 0, len(CURVES) // 2, 2, Qt.AlignmentFlag.AlignCenter)
        curves.setLayout(grid)
        self.log = QPlainTextEdit()
        self.log.setReadOnly(True)
        set_role(self.log, "code")
        self._details = QTabWidget()
        self._details.addTab(curves, "Curves")
        self._details.addTab(self.log, "Log")
        layout = make_column(
            make_card(self.table, controls, self.message, margin=8), make_card(self._details, margin=4)
        )
        self.table.setMaximumHeight(125)
        set_stretch_factors(layout, 0, 1)
        self.setLayout(layout)
        self._show_job()

    def show_snapshot(self, snapshot: JobSnapshot, select: str | None) -> None:
        """Show the jobs as they stand."""
        self._snapshot = snapshot
        self.table.show_rows(
            {name: _format_cells(name, status) for name, (_, status) in snapshot.jobs.items()}, select
        )
        self._show_job()
        if snapshot.log != self.log.toPlainText() and not self.log.textCursor().hasSelection():
            self.log.setPlainText(snapshot.log)
            self.log.moveCursor(QTextCursor.MoveOperation.End)
        if (curves := (snapshot.detailed_name, snapshot.curves.get("samples"))) != self._curves:
            self._curves = curves
            self._draw_curves(snapshot.curves)

    def _draw_curves(self, curves: dict[str, list[float]]) -> None:
        self._no_curves.setVisible(not curves.get("samples"))
        self._pending_draws = [
            partial(_draw_plot, plot, *each, curves) for plot, each in zip(self.plots, CURVES, strict=True)
        ]
        self._draw_timer.start(DRAW_INTERVAL_MS)

    def _draw_next(self) -> None:
        """One plot at a time, so that keys are answered in between."""
        self._pending_draws.pop(0)()
        if not self._pending_draws:
            self._draw_timer.stop()

    def _get_selected_status(self) -> Status | None:
        entry = self._snapshot.jobs.get(str(self.table.key)) if self._snapshot else None
        return entry[1] if entry else None

    def _show_job(self) -> None:
        status = self._get_selected_status()
        state = status.state if status else "finished"
        self.buttons["pause"].setEnabled(state in ("queued", "running"))
        self.buttons["resume"].setEnabled(state not in (*LIVE_STATES, "finished"))
        self.buttons["cancel"].setEnabled(state in (*LIVE_STATES, "paused", "interrupted"))
        if state != "running":
            self._pausing_key = None if self._pausing_key == self.table.key else self._pausing_key
        activity = _describe_activity(status, self._pausing_key == self.table.key) if status else ""
        self.progress.setRange(0, 0 if activity and state != "queued" else 100)
        self.progress.setValue(round(100 * status.progress) if status else 0)
        summary = (
            f"{status.samples:,} samples in {format_duration(status.elapsed_s)}."
            if status and status.samples
            else ""
        )
        self.message.setText(f"{summary} {activity or status.message}".strip() if status else "")
        set_role(self.message, "error" if state == "failed" else "muted")

    def _request_action(self, action: str) -> None:
        if self._snapshot and (entry := self._snapshot.jobs.get(str(self.table.key))):
            self._pausing_key = self.table.key if action == "pause" else None
            self.action_requested.emit(getattr(entry[0], action))
            self._show_job()
