"""A figure for a paper: a panel per task and signal, with the mean and band of each condition."""

import io
import itertools
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.alignment import START, find_anchors
from pliant_recordings.progress import Progress
from pliant_recordings.reports.curves import NET_FORCE, MeanCurve, compute_mean_curve
from pliant_recordings.reports.trials import CONFIDENCE, TrialGroup, compute_t_quantile
from pliant_recordings.session import Session
from pliant_resources import theme

COLUMN_WIDTH_IN = 3.5
"""Of a two-column IEEE paper."""
PANEL_HEIGHT_IN, LEGEND_LINE_IN, PNG_DPI = 1.9, 0.14, 600
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
"""Okabe and Ito's, which stay distinct under colour blindness."""
LINE_STYLES = ("solid", "dashed", "dashdot", "dotted")
BAND_TITLES = {"sd": "mean ± SD", "ci": f"mean, {CONFIDENCE:.0%} CI"}
_STYLE: Any = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # Publishers reject Type 3 fonts.
    "svg.fonttype": "none",
    "text.parse_math": False,
}


def render_figure(
    groups: Sequence[TrialGroup],
    suffix: str,
    anchor: str | None,
    signals: Sequence[str],
    band: str,
    progress: Progress,
) -> bytes:
    """The default `anchor` is the task's start, if every trial has one, and the default signal `NET_FORCE`."""
    if not (groups := [group for group in groups if group.trials]):
        raise PliantError("Every trial is excluded, so there is nothing to draw.")
    anchor = anchor or ("task" if all(map(_has_task_events, groups)) else START)
    has_several_sources = len({group.source for group in groups}) > 1
    keys = list(dict.fromkeys((group.condition, group.source) for group in groups))
    panels = list(itertools.product(dict.fromkeys(group.task for group in groups), signals or [NET_FORCE]))
    with rc_context(_STYLE):
        heights = [
            PANEL_HEIGHT_IN + LEGEND_LINE_IN * sum(group.task == task for group in groups)
            for task, _ in panels
        ]
        figure = Figure(figsize=(COLUMN_WIDTH_IN, sum(heights)), layout="constrained")
        subfigures = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)[:, 0]
        for number, (subfigure, (task, subject)) in enumerate(zip(subfigures, panels, strict=True), 1):
            signal, _, quantity = map(str.strip, subject.partition("="))
            axes, lines, labels = subfigure.subplots(), [], []
            for group in (group for group in groups if group.task == task):
                curve = compute_mean_curve([trial.path for trial in group.trials], signal, anchor)
                lines.append(_draw_curve(axes, curve, band, keys.index((group.condition, group.source))))
                name = ", ".join(filter(None, (group.condition, group.source * has_several_sources)))
                labels.append(textwrap.fill(f"{name or 'no condition'} (n = {len(group.trials)})", 48))
            quantity = quantity or (
                "Estimated force" if signal == NET_FORCE else theme.format_label(signal.replace("/", " "))
            )
            axes.set_ylabel(textwrap.fill(quantity + f" ({curve.unit})" * (curve.unit not in ("", "1")), 28))
            axes.set_xlabel(
                textwrap.fill(f"Time from {'task start' if anchor == 'task' else anchor} (s)", 50)
            )
            axes.set_title(textwrap.fill(task, 32), loc="left")
            axes.set_title(BAND_TITLES[band], loc="right")
            axes.margins(x=0)
            column_count = 2 if max(map(len, labels)) <= 22 else 1
            subfigure.legend(lines, labels, loc="outside lower center", ncols=column_count, frameon=False)
            progress(number / len(panels))
        figure.savefig(buffer := io.BytesIO(), format=suffix[1:], dpi=PNG_DPI)
    return buffer.getvalue()


def _has_task_events(group: TrialGroup) -> bool:
    for trial in group.trials:
        with Session(trial.path) as session:
            if "task" not in find_anchors(session):
                return False
    return True


def _draw_curve(axes: Axes, curve: MeanCurve, band: str, style_index: int) -> Line2D:
    colour, half_width = COLOURS[style_index % len(COLOURS)], curve.std
    if band == "ci":
        counts = np.maximum(curve.trial_counts, 2)
        half_width = curve.std * np.array(list(map(compute_t_quantile, counts))) / np.sqrt(counts)
    low, high = curve.mean - half_width, curve.mean + half_width
    axes.fill_between(curve.times_s, low, high, color=colour, alpha=0.22, linewidth=0)
    style = LINE_STYLES[style_index % len(LINE_STYLES)]
    return axes.plot(curve.times_s, curve.mean, color=colour, linewidth=1.0, linestyle=style)[0]
