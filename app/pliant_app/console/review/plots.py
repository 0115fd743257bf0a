"""The review's plots, and their layout as the user left it."""

import contextlib

import msgspec
from PyQt6.QtWidgets import QGridLayout, QWidget

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.review.plot import MAX_CURVES, ReviewPlot, Subject
from pliant_recordings.charts import CHARTS, GAP

DEFAULT_LAYOUT: list[Subject] = ["Estimated force", "Distance to target", "Highest torque"]
MAX_PLOTS = 8


class PlotStack(QWidget):
    """One column of plots, or two when there are more than four."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self._playback = playback
        self.plots: list[ReviewPlot] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        playback.tracks_changed.connect(self._load_tracks)
        self.set_subjects(DEFAULT_LAYOUT)

    def set_subjects(self, subjects: list[Subject]) -> None:
        for plot in self.plots:
            self._delete_plot(plot)
        self.plots = [self._make_plot(subject) for subject in subjects[:MAX_PLOTS]]
        self._update_layout()

    def add_plot(self, subject: Subject | None = None) -> None:
        """Add a plot; by default, of the first standard chart that is not shown yet."""
        if len(self.plots) >= MAX_PLOTS:
            self._playback.failed.emit(f"There is room for {MAX_PLOTS} plots; remove one first.")
        elif isinstance(subject, tuple) and len(subject) > MAX_CURVES:
            self._playback.failed.emit(f"A plot takes {MAX_CURVES} curves, not {len(subject)}; choose fewer.")
        else:
            self.plots.append(
                self._make_plot(subject or next(iter(self._list_unused_charts()), CHARTS[0].title))
            )
            self._update_layout()

    def encode_layout(self) -> str:
        return msgspec.json.encode([plot.subject for plot in self.plots]).decode()

    def restore_layout(self, encoded: str) -> None:
        titles = [chart.title for chart in CHARTS]
        with contextlib.suppress(msgspec.DecodeError):
            subjects = msgspec.json.decode(encoded, type=list[Subject])
            valid = [
                subject
                for subject in subjects
                if subject in titles or (subject and isinstance(subject, tuple))
            ]
            self.set_subjects(valid or DEFAULT_LAYOUT)

    def _list_unused_charts(self) -> list[str]:
        charts = self._playback.tracks[0].charts if self._playback.tracks else CHARTS
        return [chart.title for chart in charts if all(plot.subject != chart.title for plot in self.plots)]

    def _make_plot(self, subject: Subject) -> ReviewPlot:
        plot = ReviewPlot(self._playback, subject)
        plot.closed.connect(self._remove_plot)
        return plot

    def _remove_plot(self, plot: ReviewPlot) -> None:
        self.plots.remove(plot)
        self._delete_plot(plot)
        self._update_layout()

    def _delete_plot(self, plot: ReviewPlot) -> None:
        plot.disconnect_playback()
        self._grid.removeWidget(plot)
        plot.hide()
        plot.deleteLater()

    def _update_layout(self) -> None:
        column_count = 1 if len(self.plots) <= 4 else 2
        for index, plot in enumerate(self.plots):
            self._grid.addWidget(plot, *divmod(index, column_count))
        self._load_tracks()

    def _load_tracks(self) -> None:
        """An imported log lacks most standard charts, so those that it has are substituted.

        A twin's gap replaces the standard layout's last plot.
        """
        unused = self._list_unused_charts()
        available = [chart.title for track in self._playback.tracks[:1] for chart in track.charts]
        session = self._playback.session
        has_twin = session and "gap/q" in session and GAP.title in unused
        for plot in self.plots:
            if (
                has_twin
                and plot is self.plots[-1]
                and plot.subject == DEFAULT_LAYOUT[-1]
                and not plot.is_user_selected
            ):
                plot.show_content(GAP.title)
            else:
                is_missing = available and isinstance(plot.subject, str) and plot.subject not in available
                plot.show_content(unused.pop(0) if is_missing and unused else None)
