"""Plots in the theme."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFont, QPen
from PyQt6.QtWidgets import QGraphicsPathItem, QWidget

from pliant_app.console.formatting import format_estimate
from pliant_app.console.widgets.bands import has_band, make_band_colour, make_band_path
from pliant_app.console.widgets.legend import Legend
from pliant_app.console.widgets.style import make_column
from pliant_core.interfaces.arrays import Array
from pliant_recordings.charts import Trace
from pliant_resources import theme


def _make_axis(side: str, box: pg.ViewBox) -> pg.AxisItem:
    font = QFont()
    font.setPixelSize(10)
    axis = pg.AxisItem(side, theme.BORDER, theme.MUTED, linkView=box)
    axis.setStyle(tickFont=font, maxTickLevel=0, tickLength=3)
    axis.enableAutoSIPrefix(False)
    axis.setZValue(-1000)
    return axis


def make_pen(colour: str, reference: bool = False, width: float = 1.0) -> QPen:
    """Return a curve's pen. Widths above 1 are several times slower to draw."""
    return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if reference else Qt.PenStyle.SolidLine)


class TracePlot(QWidget):
    """Curves on one horizontal axis, under a legend that gives their newest values. A count has no unit."""

    def __init__(self, x_unit: str = "s") -> None:
        super().__init__()
        # A `PlotWidget` would also build menus, which take ten times as long as all of this.
        self.plot = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.plot.disableAutoRange()
        self._left, bottom = _make_axis("left", self.plot), _make_axis("bottom", self.plot)
        self._left.setWidth(40)
        self._left.setTickDensity(1.4)
        self._left.setGrid(110)
        self._left.setStyle(showValues=False)
        bottom.setTickDensity(1.0 if x_unit else 0.6)
        bottom.tickStrings = lambda values, *_: [
            f"{value:g} {x_unit}" if x_unit else pg.siFormat(value).strip() for value in values
        ]
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(1, 1, 1, 1)
        grid.setSpacing(0)
        for item, index in ((self._left, (0, 0)), (self.plot, (0, 1)), (bottom, (1, 1))):
            grid.addItem(item, *index)
        self.canvas = pg.GraphicsView(background=theme.PANEL)
        self.canvas.setCentralItem(grid)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setMinimumSize(120, 60)
        self.legend = Legend()
        self.curves: list[pg.PlotCurveItem] = []
        self.shows_latest_values = True
        """Whether the legend gives each curve's last value."""
        self.bands: list[QGraphicsPathItem] = []
        self._styles: list[tuple[str, bool, int]] = []
        self._range = (0.0, 0.0)
        self.setLayout(make_column(self.legend, self.canvas, spacing=0))

    def show_traces(
        self,
        x: Array,
        traces: Sequence[Trace],
        unit: str = "",
        span: tuple[float, float] = (0, 0),
        x_range: tuple[float, float] | None = None,
    ) -> None:
        """Replace the curves. The vertical axis covers them and `span`, unless that is (0, 0)."""
        # Wide lines are fast only unsmoothed, which a dense screen does not need.
        width = round(self.devicePixelRatioF())
        self._set_curve_styles(traces, width)
        for curve, trace in zip(self.curves, traces, strict=False):
            curve.setData(x, np.asarray(trace.values, float), connect="finite", antialias=width < 2)
        if x_range or len(x) > 1:
            target_range = list(x_range or (x[0], x[-1]))
            if target_range != self.plot.viewRange()[0]:
                self.plot.setXRange(*target_range, padding=0)
        upper_bounds = self._show_bands(x, traces, span)
        values = np.concatenate(
            [span if any(span) else (), *(trace.values for trace in traces), *upper_bounds]
        )
        if (values := values[np.isfinite(values)]).size:
            self._update_y_range(float(values.min()), float(values.max()))
        self.legend.set_entries(
            [
                (trace.colour, trace.name, _format_latest(trace, unit) * self.shows_latest_values)
                for trace in traces
                if not trace.reference and len(x)
            ]
        )

    def _show_bands(self, x: Array, traces: Sequence[Trace], span: tuple[float, float]) -> list[Array]:
        """Shade the intervals, and return their upper bounds."""
        upper_bounds: list[Array] = []
        for trace in traces:
            if trace.interval is not None and has_band(trace.values, span):
                if len(self.bands) == len(upper_bounds):
                    self.bands.append(band := QGraphicsPathItem())
                    band.setPen(QPen(Qt.PenStyle.NoPen))
                    band.setZValue(-1)
                    self.plot.addItem(band, ignoreBounds=True)
                band = self.bands[len(upper_bounds)]
                band.setBrush(make_band_colour(trace.colour))
                band.setPath(make_band_path(x, trace.values, trace.interval))
                upper_bounds.append(trace.values + trace.interval)
        for index, band in enumerate(self.bands):
            band.setVisible(index < len(upper_bounds))
        return upper_bounds

    def _set_curve_styles(self, traces: Sequence[Trace], width: int) -> None:
        styles = [(trace.colour, trace.reference, width) for trace in traces]
        if styles == self._styles:
            return
        self._styles = styles
        while len(self.curves) < len(styles):
            self.curves.append(pg.PlotCurveItem())
            self.plot.addItem(self.curves[-1], ignoreBounds=True)
        for index, curve in enumerate(self.curves):
            curve.setVisible(index < len(styles))
            if index < len(styles):
                curve.setPen(make_pen(*styles[index]))

    def _update_y_range(self, low: float, high: float) -> None:
        """Rescale with hysteresis: an axis that changes often is hard to read, and slow to draw."""
        extent = max(high - low, 0.04 * max(abs(low), abs(high)), 1e-9)
        bottom, top = self._range
        if low < bottom or high > top or top - bottom > 2 * extent:
            margin = (1.3 * extent - (high - low)) / 2
            self._range = low - (0.03 * extent if 0 <= low < margin else margin), high + margin
            self.plot.setYRange(*self._range, padding=0)
            self._left.setStyle(showValues=True)


def _format_latest(trace: Trace, unit: str) -> str:
    number = format_estimate(trace.values[-1], None if trace.interval is None else trace.interval[-1])
    return f"{number} {unit}".strip()
