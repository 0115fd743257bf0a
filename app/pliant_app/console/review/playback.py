"""What is under review: the sessions, the cursor, the span that is shown and the selection."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_recordings import Session, alignment, open_session
from pliant_recordings.charts import CHARTS, Chart, find_available_charts
from pliant_recordings.summary import count_missing_joints, list_missing_signals

MAX_TRACKS = 4
MIN_SPAN_S = 0.1


@dataclass
class Track:
    """An open session on the shared time axis."""

    session: Session
    robot: Robot | None
    robot_error: str
    charts: list[Chart]
    """The standard charts for which it has the signals."""
    missing: list[str]
    unknown_joints: int
    shift_s: float = 0.0
    """Added to its own times."""
    row: np.void | None = None
    """The one under the cursor, if the session reaches that far."""

    @classmethod
    def load(cls, path: Path) -> Track:
        """Do the slow part of opening, which any thread may."""
        session = open_session(path)
        try:
            robot, problem = session.robot(), ""
        except PliantError as error:
            robot, problem = None, str(error)
        try:
            charts = (
                (list(CHARTS) if session.is_live else find_available_charts(session, robot)) if robot else []
            )
            return cls(
                session, robot, problem, charts, list_missing_signals(session), count_missing_joints(session)
            )
        except BaseException:
            session.close()
            raise

    @property
    def name(self) -> str:
        return self.session.notes.title or self.session.path.stem


class PlaybackModel(QObject):
    """Times are on the first track's clock."""

    tracks_changed = pyqtSignal()
    contents_changed = pyqtSignal()
    """Notes were edited, or a live session grew."""
    span_changed = pyqtSignal()
    cursor_moved = pyqtSignal()
    controls_changed = pyqtSignal()
    """Playing, speed, loop or selection."""
    damage_found = pyqtSignal()
    """A plot has read damaged rows, which are in the session's `damage`."""
    failed = pyqtSignal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tracks: list[Track] = []
        self.anchor = alignment.START
        self.cursor_s = 0.0
        self.extent = self.span = (0.0, 1.0)
        self.selection: tuple[float, float] | None = None
        self.speed, self.is_looping = 1.0, False
        self._played_at = 0.0
        self._timer = QTimer(self)
        self._timer.setInterval(33)
        self._timer.timeout.connect(self._handle_timer)

    @property
    def session(self) -> Session | None:
        return self.tracks[0].session if self.tracks else None

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def replace_tracks(self, track: Track | None) -> None:
        """Replace all that is open."""
        self._timer.stop()
        for old in self.tracks:
            old.session.close()
        self.tracks = [track] if track else []
        self.cursor_s, self.selection = 0.0, None
        self.align_tracks(alignment.START)

    def add_overlay(self, track: Track) -> None:
        if len(self.tracks) >= MAX_TRACKS:
            track.session.close()
            self.failed.emit(f"At most {MAX_TRACKS} sessions can be overlaid; remove one first.")
            return
        self.tracks.append(track)
        self.align_tracks(self.anchor if self.anchor in self.list_anchors() else alignment.START)

    def remove_overlays(self) -> None:
        while len(self.tracks) > 1:
            self.tracks.pop().session.close()
        self.align_tracks(alignment.START)

    def list_anchors(self) -> list[str]:
        return alignment.find_common_anchors([track.session for track in self.tracks]) if self.tracks else []

    def align_tracks(self, anchor: str) -> None:
        self.anchor = anchor
        if self.tracks:
            shifts = alignment.compute_shifts([track.session for track in self.tracks], anchor)
            for track, shift_s in zip(self.tracks, shifts, strict=True):
                track.shift_s = shift_s
        self._update_extent()
        self.span = self.extent
        self._read_rows(self.cursor_s)
        self.tracks_changed.emit()
        self.controls_changed.emit()

    def read_new_rows(self) -> None:
        """Read the rows recorded since the last call, following the end if the cursor or the span was there."""
        if not any(track.session.is_live for track in self.tracks):
            return
        shows_all, is_at_end = self.span == self.extent, self.cursor_s >= self.extent[1]
        try:
            for track in self.tracks:
                if track.session.is_live:
                    track.session.refresh()
        except PliantError as error:
            self.replace_tracks(None)
            self.failed.emit(str(error))
            return
        self._update_extent()
        self.span = self.extent if shows_all else self.span
        self.contents_changed.emit()
        self.span_changed.emit()
        self.seek_time(self.extent[1] if is_at_end else self.cursor_s)

    def seek_time(self, time_s: float) -> None:
        """Move the cursor, and the span with it if the cursor would leave it."""
        self._read_rows(time_s)
        start, stop = self.span
        if not start <= self.cursor_s <= stop:
            start = self.cursor_s - (stop - start) * (0.05 if self.is_playing else 0.5)
            self.set_span(start, start + self.span[1] - self.span[0])
        self.cursor_moved.emit()

    def step_rows(self, rows: int) -> None:
        if (session := self.session) and session.rows:
            self.set_playing(False)
            row = session.row_at(self.cursor_s) + rows
            self.seek_time(session.get_row_time(min(max(row, 0), session.rows - 1)))

    def jump_to_event(self, direction: int) -> None:
        """Go to the next event, or with -1 the one before; past the last, to that end."""
        if session := self.session:
            times = [self.extent[0], *(event.elapsed_s for event in session.events), self.extent[1]]
            later_times = [
                time_s for time_s in times[::direction] if direction * (time_s - self.cursor_s) > 1e-6
            ]
            self.seek_time(later_times[0] if later_times else self.cursor_s)

    def set_span(self, start_s: float, stop_s: float) -> None:
        first, last = self.extent
        width = max(stop_s - start_s, MIN_SPAN_S)
        start_s = min(max(start_s, first), last - width)
        span = self.extent if width >= last - first else (start_s, start_s + width)
        if span != self.span:
            self.span = span
            self.span_changed.emit()

    def zoom_span(self, factor: float, centre_s: float | None = None) -> None:
        """Show `factor` times as much time, centred on `centre_s`, by default the cursor."""
        centre_s = self.cursor_s if centre_s is None else centre_s
        start, stop = self.span
        factor = max(factor, MIN_SPAN_S / (stop - start))
        self.set_span(centre_s - factor * (centre_s - start), centre_s + factor * (stop - centre_s))

    def select_range(self, first_s: float | None, second_s: float = 0.0) -> None:
        start, stop = np.clip(sorted((first_s or 0.0, second_s)), *self.extent).tolist()
        self.selection = (start, stop) if first_s is not None and start < stop else None
        self.controls_changed.emit()

    def set_playing(self, playing: bool) -> None:
        self._timer.stop()
        if playing and self.tracks:
            start, stop = self.selection or self.extent
            if not start <= self.cursor_s < stop:
                self.seek_time(start)
            self._played_at = time.monotonic()
            self._timer.start()
        self.controls_changed.emit()

    def advance_playback(self, wall_s: float) -> None:
        """Play on by some time of the wall clock, within the selection if there is one."""
        start, stop = self.selection or self.extent
        time_s = self.cursor_s + self.speed * wall_s
        if time_s >= stop and self.is_looping:
            time_s = start + (time_s - stop) % (stop - start)
        elif time_s >= stop:
            time_s = stop
            if not any(track.session.is_live for track in self.tracks):
                self.set_playing(False)
        self.seek_time(time_s)

    def _handle_timer(self) -> None:
        previous_at, self._played_at = self._played_at, time.monotonic()
        self.advance_playback(self._played_at - previous_at)

    def _update_extent(self) -> None:
        first = min((track.shift_s for track in self.tracks), default=0.0)
        last = max((track.shift_s + track.session.duration_s for track in self.tracks), default=1.0)
        self.extent = (first, max(last, first + MIN_SPAN_S))

    def _read_rows(self, time_s: float) -> None:
        self.cursor_s = min(max(time_s, self.extent[0]), self.extent[1])
        for track in self.tracks:
            session, track_time_s, track.row = track.session, self.cursor_s - track.shift_s, None
            if session.rows and -1e-6 <= track_time_s <= session.duration_s + 1e-6:
                try:
                    track.row = session.row(session.row_at(track_time_s))
                except PliantError as error:
                    self.failed.emit(str(error))
