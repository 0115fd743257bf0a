"""A report's plots, as SVG."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.charts import (
    CHARTS,
    GAP,
    Chart,
    compute_outlines,
    filter_recorded_curves,
    find_available_charts,
)
from pliant_recordings.session import Session
from pliant_recordings.summary import EVENT_COLOURS
from pliant_resources import theme

LINE_STYLES = ("solid", "dashed", "dotted", "dashdot")
"""Of overlaid sessions, in their order."""
MAX_MARKERS = 100
_PREFERRED = ("Estimated force", "Distance to target", "Pelvis height", "Velocity", "Highest torque")
_STYLE: Any = {
    "font.size": 8.5,
    "svg.fonttype": "none",
    "text.parse_math": False,
    "text.color": theme.TEXT,
    "axes.facecolor": theme.PANEL,
    "axes.edgecolor": theme.BORDER,
    "axes.labelcolor": theme.MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": theme.MUTED,
    "ytick.color": theme.MUTED,
    "grid.color": theme.RAISED,
}


def draw_plots(sessions: Sequence[Session], shifts_s: Sequence[float]) -> bytes:
    """Draw the first session's modes and events, and the standard plots of all of them."""
    first = sessions[0]
    preferred = [chart for title in _PREFERRED for chart in CHARTS if chart.title == title]
    angles = [chart for chart in CHARTS if chart.unit == "rad"]
    charts = find_available_charts(first, first.robot(), preferred + angles)[: len(_PREFERRED)]
    charts += find_available_charts(first, first.robot(), [GAP])
    if not charts or not first.duration_s:
        raise PliantError("the session has none of the usual signals.")
    with rc_context(_STYLE):
        figure = Figure(figsize=(11, 0.7 + 1.55 * len(charts)), facecolor=theme.PANEL)
        figure.subplots_adjust(0.055, 0.45 / figure.get_figheight(), 0.83, 0.99, hspace=0.4)
        mode_axes, *plots = figure.subplots(
            len(charts) + 1, sharex=True, height_ratios=[0.14] + [1] * len(charts)
        )
        mode_axes.set_axis_off()
        for start, stop, mode in first.modes[:MAX_MARKERS]:
            mode_axes.axvspan(start, stop, color=theme.MODE_COLOURS.get(mode, theme.FAINT), linewidth=0)
            if stop - start > 0.008 * len(mode) * first.duration_s:
                mode_axes.text(
                    (start + stop) / 2, 0.45, mode, ha="center", va="center", color=theme.BACKGROUND
                )
        for plot, chart in zip(plots, charts, strict=True):
            _draw_chart(plot, chart, sessions, shifts_s)
        plots[-1].set(xlim=(0, first.duration_s), xlabel="time (s)")
        buffer = io.BytesIO()
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()


def _draw_chart(plot: Axes, chart: Chart, sessions: Sequence[Session], shifts_s: Sequence[float]) -> None:
    first, dashed = sessions[0], ""
    for session, shift, style in zip(sessions, shifts_s, LINE_STYLES, strict=False):
        # In an overlay the line style distinguishes the sessions, so reference curves are omitted.
        candidates = [
            curve for curve in chart.curves(session.robot()) if len(sessions) == 1 or not curve.reference
        ]
        curves = filter_recorded_curves(session, candidates)
        times, outline = compute_outlines(session, curves, -shift, first.duration_s - shift, 700)
        for curve, values in zip(curves, outline, strict=True):
            if curve.is_visible(values):
                dashed = f"; dashed: {chart.dashed}" if curve.reference else dashed
                name = curve.name if session is first and not curve.reference else None
                line = "dashed" if curve.reference else style
                plot.plot(
                    times + shift, values, color=curve.colour, linewidth=0.9, linestyle=line, label=name
                )
    plot.set_title(f"{chart.title} ({chart.unit}){dashed}", loc="left", fontsize=9.5)
    plot.legend(loc="upper left", bbox_to_anchor=(1, 1.15), frameon=False, fontsize=7, labelspacing=0.1)
    plot.grid(axis="y")
    if any(chart.span):
        low, high = plot.get_ylim()
        plot.set_ylim(min(low, chart.span[0]), max(high, chart.span[1]))
    for event in [event for event in first.events if event.kind in EVENT_COLOURS][:MAX_MARKERS]:
        plot.axvline(event.elapsed_s, color=EVENT_COLOURS[event.kind], linewidth=0.6, linestyle=":")
