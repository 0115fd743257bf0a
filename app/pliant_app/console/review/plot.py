"""One plot of the review: a standard chart or any signals, for every overlaid session."""

import numpy as np
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QResizeEvent
from PyQt6.QtWidgets import QFrame

from pliant_app.console.formatting import describe_styles, format_estimate
from pliant_app.console.review.canvas import Canvas, Line
from pliant_app.console.review.playback import PlaybackModel, Track
from pliant_app.console.review.timeline import TRACK_STYLES
from pliant_app.console.widgets.bands import has_band, make_band_colour, make_band_path
from pliant_app.console.widgets.fields import Choice
from pliant_app.console.widgets.legend import Legend
from pliant_app.console.widgets.plots import make_pen
from pliant_app.console.widgets.style import STRETCH, make_button, make_column, make_label, make_row, set_role
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import Channel
from pliant_recordings.charts import (
    CHARTS,
    Curve,
    compute_outlines,
    evaluate_curves,
    filter_recorded_curves,
    list_intervals,
)
from pliant_resources import theme

Subject = str | tuple[str, ...]
"""A standard chart's title, or the names of channels."""
MAX_CURVES = 32
_CHARTS = {chart.title: chart for chart in CHARTS}


def _make_channel_curves(channels: list[Channel], names: tuple[str, ...]) -> list[Curve]:
    """Name channels by the parts in which they differ, in their sites' colours if those differ too."""
    split = [name.split("/") for name in names]
    shared = set.intersection(*map(set, split)) if len(split) > 1 else set(split[0][:-1])
    sites = [next((part for part in parts if part in theme.SITE_COLOURS), "") for parts in split]
    by_site = all(sites) and len(set(sites)) == len(sites)
    curves = []
    for channel in channels:
        index = names.index(channel.name)
        name = theme.format_label(" ".join(part for part in split[index] if part not in shared))
        series = theme.SERIES_COLOURS[index % len(theme.SERIES_COLOURS)]
        colour = theme.SITE_COLOURS[sites[index]] if by_site else series
        curves.append(Curve(name, colour, channel.path, (channel.column,)))
    return curves


def _format_value(values: dict[Curve, Array], curve: Curve) -> str:
    value, half_width = (values[key][0] if key in values else None for key in (curve, curve.interval))
    return format_estimate(value, half_width)


class ReviewPlot(QFrame):
    """`subject` is the user's choice; a `substitute` is shown instead for a session that lacks it."""

    closed = pyqtSignal(object)

    def __init__(self, playback: PlaybackModel, subject: Subject) -> None:
        super().__init__()
        self._playback, self.subject = playback, subject
        self._shown_subject, self._curves = subject, list[list[Curve]]()
        self._labelled: list[Curve] = []
        self.is_user_selected = False
        """Whether the user picked the subject from this plot's list."""
        self.choice = Choice(tip="Choose what to plot. The Signals tab plots any other signal.")
        set_role(self.choice, "flat")
        if popup := self.choice.view():
            popup.setMinimumWidth(210)
        self.choice.activated.connect(self._select_subject)
        self.legend, self.note, self.canvas = Legend(), make_label(role="muted"), Canvas(playback)
        close = make_button("×", self._request_close, "Remove this plot", "flat")
        layout = make_column(
            make_row(self.choice, STRETCH, self.note, close, spacing=0), self.legend, self.canvas, spacing=0
        )
        layout.setContentsMargins(4, 2, 4, 2)
        self.setLayout(layout)
        set_role(self, "card")
        playback.span_changed.connect(self.request_redraw)
        playback.cursor_moved.connect(self._read_cursor)

    def show_content(self, substitute: Subject | None = None) -> None:
        """Load the playback's tracks, or a new subject."""
        tracks, self._shown_subject = self._playback.tracks, substitute or self.subject
        self._curves = [self._list_track_curves(track) for track in tracks]
        self.choice.clear()
        if isinstance(self.subject, tuple):
            channels = [c for name in self.subject for t in tracks[:1] if (c := t.session.channels.get(name))]
            title = (
                ", ".join(dict.fromkeys([*(c.path for c in channels), *(c.units for c in channels)]))
                or "Signals"
            )
            self.choice.addItem(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 145))
        for chart in CHARTS:
            self.choice.addItem(f"{chart.title}, {chart.unit}".replace(" of limit", ""), chart.title)
            if tracks and chart not in tracks[0].charts:
                index = self.choice.count() - 1
                self.choice.setItemData(index, QColor(theme.FAINT), Qt.ItemDataRole.ForegroundRole)
        self.choice.select_value(self._shown_subject if isinstance(self._shown_subject, str) else None)
        bold = QFont(self.font())
        bold.setBold(True)
        self.choice.setFixedWidth(QFontMetrics(bold).horizontalAdvance(self.choice.currentText()) + 34)
        self.request_redraw()

    def request_redraw(self) -> None:
        playback, width = self._playback, max(int(self.canvas.area.width()), 100)
        chart = _CHARTS.get(self._shown_subject) if isinstance(self._shown_subject, str) else None
        limits = list(chart.span) if chart and any(chart.span) else []
        labelled, lines, bands, has_dashes, (start, stop) = [], [], [], False, playback.span
        for track, curves, style in zip(playback.tracks, self._curves, TRACK_STYLES, strict=False):
            # Overlaid sessions have no bands, which would hide each other.
            intervals = (
                filter_recorded_curves(track.session, list_intervals(curves))
                if len(playback.tracks) == 1
                else []
            )
            try:
                times, outlines = compute_outlines(
                    track.session, curves + intervals, start - track.shift_s, stop - track.shift_s, width
                )
            except PliantError as error:
                playback.failed.emit(str(error))
                continue
            if track.session.damage:
                playback.damage_found.emit()
            half_widths = dict(zip(intervals, outlines[len(curves) :], strict=True))
            for curve, values in zip(curves, outlines, strict=False):
                finite = values[np.isfinite(values)]
                if not finite.size or not curve.is_visible(finite):
                    continue
                limits += [finite.min(), finite.max()]
                has_dashes |= curve.reference
                labelled += [curve] * (not curve.reference)
                line = make_pen(curve.colour, curve.reference)
                line.setStyle(line.style() if curve.reference else style)
                lines.append(Line(times + track.shift_s, values, line))
                if chart and curve.interval in half_widths and has_band(finite, chart.span):
                    half_width = half_widths[curve.interval]
                    bands.append((make_band_path(times, values, half_width), make_band_colour(curve.colour)))
                    limits.append(np.fmax.reduce(values + half_width, initial=0))
        self._labelled, self.canvas.bands = list(dict.fromkeys(labelled)), bands
        is_absent = bool(playback.tracks) and not lines
        note = describe_styles(chart.dashed * has_dashes if chart else "", bool(bands))
        self.note.setText("not recorded here" if is_absent else note)
        set_role(self.note, "warning" if is_absent else "muted")
        low, high = min(limits, default=0), max(limits, default=1)
        margin = max(0.06 * (high - low), 0.002 * abs(high), 1e-6)
        self.canvas.lines, self.canvas.limits = lines, (float(low - margin), float(high + margin))
        self.canvas.invalidate_cache()
        self._read_cursor()

    def disconnect_playback(self) -> None:
        """Disconnect from the playback's signals, before deletion."""
        self._playback.span_changed.disconnect(self.request_redraw)
        self._playback.cursor_moved.disconnect(self._read_cursor)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event and event.size().width() != event.oldSize().width():  # The curves have a bin per pixel.
            self.request_redraw()

    def _list_track_curves(self, track: Track) -> list[Curve]:
        if isinstance(self._shown_subject, tuple):
            channels = track.session.channels
            return _make_channel_curves(
                [channels[name] for name in self._shown_subject if name in channels], self._shown_subject
            )
        curves = _CHARTS[self._shown_subject].curves(track.robot) if track.robot else []
        return filter_recorded_curves(
            track.session, [c for c in curves if track is self._playback.tracks[0] or not c.reference]
        )

    def _read_cursor(self) -> None:
        track_values = [
            {}
            if track.row is None
            else evaluate_curves(curves + list_intervals(curves), np.atleast_1d(track.row))
            for track, curves in zip(self._playback.tracks, self._curves, strict=False)
        ]
        self.legend.set_entries(
            [
                (
                    curve.colour,
                    curve.name,
                    " / ".join(_format_value(values, curve) for values in track_values),
                )
                for curve in self._labelled
            ]
        )

    def _select_subject(self) -> None:
        self.subject, self.is_user_selected = self.choice.currentData() or self.subject, True
        self.show_content()

    def _request_close(self) -> None:
        self.closed.emit(self)
