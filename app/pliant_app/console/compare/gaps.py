"""Plots of the gap, and the joints ranked by it."""

import numpy as np
import pyqtgraph as pg
from PyQt6.QtWidgets import QWidget

from pliant_app.console.compare.robot_pair import RobotPair
from pliant_app.console.formatting import format_number
from pliant_app.console.widgets.plots import TracePlot, make_pen
from pliant_app.console.widgets.style import make_card, make_column, make_label, set_role, set_stretch_factors
from pliant_app.console.widgets.table import Cell, Table
from pliant_core.interfaces.arrays import Array
from pliant_recordings.charts import Trace
from pliant_resources import theme

MAX_POINTS = 1200
WORST_COLOURS = theme.HEAT_COLOURS[:0:-1]
"""Of the worst joints' curves, in order."""
LIVE_RANGE_S = (-10.0, 0.3)


def _decimate_values(values: Array, stride: int) -> Array:
    """Keep the largest of each `stride` values, so that a long recording's peaks survive."""
    groups = values[: len(values) // stride * stride].reshape(-1, stride)
    return groups[np.arange(len(groups)), np.nan_to_num(np.abs(groups)).argmax(axis=1)]


class GapsColumn(QWidget):
    """For a twin: the worst joints' gaps, one joint in both robots, and the ranking. For policies: loads."""

    def __init__(self) -> None:
        super().__init__()
        self._pair: RobotPair | None = None
        self._is_live = False
        self.verdict = make_label(role="muted", wrap=True)
        self.titles = make_label(role="subject"), make_label(role="subject")
        self.plots = TracePlot(), TracePlot()
        self._cursors = [pg.InfiniteLine(pen=make_pen(theme.MUTED)) for _ in self.plots]
        for plot, cursor in zip(self.plots, self._cursors, strict=True):
            plot.plot.addItem(cursor, ignoreBounds=True)
        self.ranking = Table(
            ("Joint, worst first", "Angle, RMS", "Torque, RMS"),
            "Once a twin runs, its joints are ranked here.",
        )
        self.ranking.selects_first = False
        self.ranking.setToolTip("Click a joint to plot it.")
        self.ranking.chosen.connect(self._draw_plots)
        self.scores = Table(("Policy", "Yield", "Peak torque", "Fell"), selectable=False)
        cards = [
            make_card(title, plot, margin=7, spacing=2)
            for title, plot in zip(self.titles, self.plots, strict=True)
        ]
        layout = make_column(*cards, make_card(self.verdict, self.ranking, self.scores, margin=7))
        set_stretch_factors(layout, 5, 5, 7)
        self.setLayout(layout)
        self.setMinimumWidth(380)
        self.show_pair(None)

    def show_pair(self, pair: RobotPair | None, live: bool = False) -> None:
        """Show a pair's metrics, or none."""
        self._pair, self._is_live = pair, live
        gaps, duel = pair and pair.gaps, pair and pair.duel
        self.ranking.setVisible(not duel)
        self.scores.setVisible(bool(duel))
        ranked: dict[object, list[Cell]] = {}
        if pair and gaps:
            for index, joint in enumerate(gaps.ranking):
                colour = WORST_COLOURS[index] if index < len(WORST_COLOURS) else theme.TEXT
                angle, torque = (
                    format_number(1000 * gaps.rms_rad[joint]),
                    format_number(gaps.rms_torque[joint]),
                )
                ranked[joint] = [
                    (theme.format_label(pair.robot.joints[joint]), colour),
                    f"{angle} mrad",
                    f"{torque} N m",
                ]
        self.ranking.show_rows(ranked)
        if pair and duel:
            metrics = zip(pair.names, duel.shift_m, duel.peak_torque_ratio, duel.fell, strict=True)
            self.scores.show_rows(
                {
                    index: [
                        name,
                        f"{format_number(100 * shift)} cm",
                        f"{peak:.0%} of limit",
                        "yes" if fell else "no",
                    ]
                    for index, (name, shift, peak, fell) in enumerate(metrics)
                }
            )
        overall = f"Gap over all joints: {format_number(1000 * gaps.overall_rad)} mrad RMS." if gaps else ""
        self.verdict.setText(gaps.alarm if gaps and gaps.alarm else overall)
        self.verdict.setVisible(bool(gaps))
        set_role(self.verdict, "warning" if gaps and gaps.alarm else "muted")
        for cursor in self._cursors:
            cursor.setVisible(pair is not None and not live)
        self._draw_plots()

    def move_cursor(self, time_s: float) -> None:
        """Move the cursors to `time_s`, the time that the 3D view shows."""
        for cursor in self._cursors:
            if abs(cursor.value() - time_s) > 0.08:
                cursor.setValue(time_s)

    def _draw_plots(self) -> None:
        pair, times = self._pair, np.zeros(0)
        charts: list[tuple[str, str, list[Trace]]] = [
            ("Gap of the worst joints", "mrad", []),
            ("The worst joint", "°", []),
        ]
        if pair and len(pair.rows) > 1:
            times = pair.rows["time_s"] - pair.rows["time_s"][-1 if self._is_live else 0]
            charts = (
                self._make_torque_charts(pair)
                if pair.duel
                else self._make_gap_charts(pair, pair.gaps.ranking)
                if pair.gaps
                else charts
            )
        stride = 3 if self._is_live else -(-max(len(times), 1) // MAX_POINTS)
        x = times[: len(times) // stride * stride : stride]
        for title, plot, (text, unit, traces) in zip(self.titles, self.plots, charts, strict=True):
            title.setText(f"{text}, {'degrees' if unit == '°' else unit}")
            decimated = [
                Trace(item.name, item.colour, _decimate_values(item.values, stride)) for item in traces
            ]
            plot.shows_latest_values = self._is_live
            plot.show_traces(x, decimated, x_range=LIVE_RANGE_S if self._is_live or not len(x) else None)

    def _make_gap_charts(
        self, pair: RobotPair, ranking: tuple[int, ...]
    ) -> list[tuple[str, str, list[Trace]]]:
        rows, names = pair.rows, [theme.format_label(joint) for joint in pair.robot.joints]
        worst = [
            Trace(names[joint], colour, 1000 * rows["gap/q"][:, joint])
            for joint, colour in zip(ranking, WORST_COLOURS, strict=False)
        ]
        joint = self.ranking.key if isinstance(self.ranking.key, int) else ranking[0]
        both = _make_pair_traces(
            pair, [np.degrees(rows[f"{prefix}state/q"][:, joint]) for prefix in ("", "twin/")]
        )
        return [("Gap of the worst joints", "mrad", worst), (names[joint], "°", both)]

    def _make_torque_charts(self, pair: RobotPair) -> list[tuple[str, str, list[Trace]]]:
        robot = pair.robot
        percentages = [
            100 * np.abs(pair.rows[f"{prefix}state/tau"]) / robot.torque_limit for prefix in ("", "twin/")
        ]
        return [
            (
                f"Highest {limb} torque",
                "% of limit",
                _make_pair_traces(pair, [s[:, joints.ravel()].max(axis=1) for s in percentages]),
            )
            for limb, joints in (("arm", robot.arms), ("leg", robot.legs))
        ]


def _make_pair_traces(pair: RobotPair, values: list[Array]) -> list[Trace]:
    return [Trace(*item) for item in zip(pair.names, (theme.TEXT, theme.ACCENT), values, strict=True)]
