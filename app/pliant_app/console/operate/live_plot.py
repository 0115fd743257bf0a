"""A plot of the last ten seconds, whose subject the operator chooses."""

from PyQt6.QtWidgets import QFrame

from pliant_app.console.formatting import describe_styles
from pliant_app.console.model import HISTORY_ROWS, ConsoleModel
from pliant_app.console.widgets.fields import Choice
from pliant_app.console.widgets.plots import TracePlot
from pliant_app.console.widgets.style import STRETCH, make_column, make_label, make_row, set_role
from pliant_core.interfaces.constants import TICK_S
from pliant_recordings.charts import CHARTS, GAP

STRIDE = 3
"""Every third row is still more than a plot has pixels for."""


class LivePlot(QFrame):
    """One of the standard charts."""

    def __init__(self, model: ConsoleModel, chart: int) -> None:
        super().__init__()
        self._model = model
        self.choice = Choice(
            ((f"{option.title}, {option.unit}", option) for option in CHARTS if option is not GAP),
            "Choose what to plot.",
        )
        set_role(self.choice, "flat")
        self.choice.setCurrentIndex(chart)
        self._style_note = make_label(role="muted")
        self.plot = TracePlot()
        layout = make_column(make_row(self.choice, STRETCH, self._style_note), self.plot, spacing=0)
        layout.setContentsMargins(5, 4, 9, 2)
        self.setLayout(layout)
        set_role(self, "card")
        self.choice.currentIndexChanged.connect(self._resize_title)
        self.choice.currentIndexChanged.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """Draw the history as it stands."""
        chart, rows = self.choice.currentData(), self._model.history.rows
        traces, relative_s = [], rows
        if len(rows) > STRIDE:
            # The same rows are chosen each time, or the curves would shimmer.
            stride = 1 if chart.unit == "ms" else STRIDE
            now_s, rows = rows["time_s"][-1], rows[-rows["tick"][0] % stride :: stride]
            traces, relative_s = chart.compute_traces(self._model.robot, rows), rows["time_s"] - now_s
        has_dashes = any(trace.reference for trace in traces)
        has_interval = any(trace.interval is not None for trace in traces)
        self._style_note.setText(describe_styles(chart.dashed * has_dashes, has_interval))
        self.plot.show_traces(relative_s, traces, "", chart.span, (-HISTORY_ROWS * TICK_S, 0.5))

    def showEvent(self, event: object) -> None:
        self._resize_title()

    def _resize_title(self) -> None:
        self.choice.setFixedWidth(self.choice.fontMetrics().horizontalAdvance(self.choice.currentText()) + 38)
