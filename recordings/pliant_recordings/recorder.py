"""Writes the controller's stream to recordings and the black box, with the operator's labels."""

import contextlib
import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pliant_core.control.intents import (
    MarkStretch,
    RateEpisode,
    RecorderReport,
    StartRecording,
    StopRecording,
)
from pliant_core.control.messages import Description, Event, Report
from pliant_core.control.telemetry import make_row_dtype
from pliant_core.files import check_output
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import Mode
from pliant_core.workspace import ensure_directory
from pliant_recordings.files import make_dated_path
from pliant_recordings.records import BLACK_BOX_TAG, Details, Header, Notes, TimeInterval, get_policy_name
from pliant_recordings.session import open_session
from pliant_recordings.twin_stream import TICK, TwinRows, make_twin_columns
from pliant_recordings.writer import SessionWriter, join_rows

BLACK_BOX_S = 30.0
POST_TRIGGER_S = 3.0
"""How long a black box keeps recording after its last fault."""
FLUSH_S = 0.15
FLUSH_ROWS = 25
"""Lockstep outruns the wall clock, so a flush is also due after this many rows."""
RATINGS = ("good", "bad")
RATED_BAD = "rated bad by the operator"
"""The reason for which reports and datasets leave such an episode out."""
CHOICES = {"mode": [mode.label for mode in Mode], "guard/level": ["none", "limit", "hold", "damp"]}


Item = Array | Event | TwinRows


def build_header(source: Description, task: str = "") -> Header:
    """Return the header for the rows that a controller describes."""
    return Header(
        joints=source.joints,
        sites=source.sites,
        source_kind=source.source_kind,
        rate_hz=source.rate_hz,
        task=task,
        source_name=source.endpoint if source.source_kind == "hardware" else "",
        policy=get_policy_name(Path(source.policy)),
        robot_name=source.robot,
        robot_profile=source.profile,
        robot_model=source.mjcf,
        calibration=source.calibration,
    )


def start_session(path: Path, source: Description, details: Details) -> SessionWriter:
    """Create a session for the rows of `source`, with empty datasets for a twin's."""
    late = (TICK, *make_twin_columns(len(source.joints)))
    units = {column.name: column.units for column in late + source.columns}
    return SessionWriter(
        path,
        build_header(source, details.task),
        make_row_dtype(source.columns),
        units=units,
        choices=CHOICES,
        details=details,
        late=make_row_dtype(late),
    )


def start_dated_session(label: str, source: Description, details: Details) -> tuple[Path, SessionWriter]:
    """Create a session in the library. If another recorder takes its name first, use the next one."""
    while True:
        path = make_dated_path(ensure_directory("sessions"), label)
        try:
            return path, start_session(path, source, details)
        except PliantError:
            if not path.exists():
                raise


class Recorder:
    """Processes the controller's messages in order. Errors are stored in `report`, not raised."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.report = RecorderReport()
        self._clock = clock
        self._source: Description | None = None
        self._recording: SessionWriter | None = None
        self._black_box: SessionWriter | None = None
        self._pending_start: StartRecording | None = None
        self._recent: deque[Item] = deque()
        self._recent_rows = self._unflushed_rows = 0
        self._black_box_rows = 0
        self._black_box_deadline_s = self._last_flush_s = 0.0

    @property
    def _writers(self) -> list[SessionWriter]:
        return [writer for writer in (self._recording, self._black_box) if writer]

    def handle_message(self, message: Report | Item) -> None:
        with self._report_errors():
            if isinstance(message, np.ndarray | Event | TwinRows):
                self._store_item(message)
            elif isinstance(message, Description):
                self._handle_description(message)
            elif isinstance(message, StartRecording):
                self._start_recording(message)
            elif isinstance(message, StopRecording):
                self._stop_recording()
            elif isinstance(message, MarkStretch):
                self._mark_interval(message)
            elif isinstance(message, RateEpisode):
                self._rate_episode(message.rating)

    def run_maintenance(self) -> None:
        """Flush if due, and close a finished black box. Call it at least every 50 ms."""
        now = self._clock()
        if now - self._last_flush_s >= FLUSH_S or self._unflushed_rows >= FLUSH_ROWS:
            self._last_flush_s, self._unflushed_rows = now, 0
            for writer in self._writers:
                with self._report_errors():
                    writer.flush()
        # A black box ends by its row count, or by the wall clock if rows have stopped arriving.
        if self._black_box and (
            self._black_box.rows >= self._black_box_rows or now > self._black_box_deadline_s
        ):
            with self._report_errors():
                self._end_black_box()

    def sync_to_disk(self) -> None:
        """Sync flushed data to the disk, to survive a power cut. Another thread may call this."""
        for writer in self._writers:
            with contextlib.suppress(OSError, ValueError):  # The file may have been closed meanwhile.
                os.fdatasync(writer.fileno())

    def close(self) -> None:
        for end in (self._stop_recording, self._end_black_box):
            with self._report_errors():
                end()

    def _handle_description(self, source: Description) -> None:
        previous, self._source = self._source, source
        if previous and replace(previous, policy=source.policy) != source:
            self.close()
            self._recent.clear()
            self._recent_rows = 0
        elif previous and previous.policy != source.policy:
            for writer in self._writers:
                writer.add_event("info", f"Policy changed to {get_policy_name(Path(source.policy))}")
        if self._pending_start:
            request, self._pending_start = self._pending_start, None
            self._start_recording(request)

    def _start_recording(self, request: StartRecording) -> None:
        if self._source is None:
            self._pending_start = request
            return
        if request.path:
            check_output(Path(request.path))  # An existing output must not end the running recording.
        self._stop_recording()
        notes = Notes(
            operator=request.operator, text=request.notes, tags=request.tags, condition=request.condition
        )
        details = Details(task=request.task, notes=notes)
        if request.path:
            self._recording = start_session(path := Path(request.path), self._source, details)
        else:
            label = f"{request.task}_{request.condition}".strip("_")
            path, self._recording = start_dated_session(label, self._source, details)
        self.report = replace(self.report, path=str(path), error="", rating="")

    def _stop_recording(self) -> None:
        self._pending_start = None
        if self._recording:
            self._mark_interval(MarkStretch())
            self._update_report()
            writer, self._recording = self._recording, None
            writer.close()

    def _rate_episode(self, rating: str) -> None:
        def replace_rating(notes: Notes) -> Notes:
            tags = (*(tag for tag in notes.tags if tag not in RATINGS), rating)
            other_exclusion = "" if notes.exclusion == RATED_BAD else notes.exclusion
            return replace(notes, tags=tags, exclusion=other_exclusion or RATED_BAD * (rating == "bad"))

        if writer := self._recording:
            writer.details = replace(writer.details, notes=replace_rating(writer.details.notes))
        elif self.report.path:
            with open_session(Path(self.report.path)) as session:
                notes = replace_rating(session.notes)
                session.edit_notes(tags=notes.tags, exclusion=notes.exclusion)
        else:
            raise PliantError("Only a recording can be marked good or bad; press Record first.")
        self.report = replace(self.report, rating=rating)

    def _mark_interval(self, request: MarkStretch) -> None:
        if not (writer := self._recording):
            if request.kind:
                raise PliantError("Only a recording can be labelled; press Record first.")
            return
        now = writer.elapsed_s
        stretches = [
            replace(stretch, stop_s=max(now, stretch.start_s)) if stretch.stop_s is None else stretch
            for stretch in writer.details.notes.stretches
        ]
        if request.kind:
            # The label starts at the next row.
            start_s = now + bool(writer.rows) * 0.5 / writer.header.rate_hz
            payload = (request.site, request.mass_kg) if request.kind == "known_payload" else ("", 0.0)
            stretches.append(TimeInterval(start_s, None, request.kind, *payload))
        if tuple(stretches) != writer.details.notes.stretches:
            notes = replace(writer.details.notes, stretches=tuple(stretches))
            writer.details = replace(writer.details, notes=notes)

    def _store_item(self, item: Item) -> None:
        if self._source is None:
            return
        self._buffer_item(item, round(BLACK_BOX_S * self._source.rate_hz) + 1)
        for writer in self._writers:
            with self._report_errors():
                _write_item(writer, item)
        if isinstance(item, Event) and item.is_black_box_trigger:
            self._save_black_box(item, self._source)

    def _buffer_item(self, item: Item, rows: int) -> None:
        self._recent.append(item)
        if isinstance(item, np.ndarray):
            self._recent_rows += len(item)
            self._unflushed_rows += len(item)
        while self._recent_rows > rows or len(self._recent) > 4 * rows:
            oldest = self._recent.popleft()
            if isinstance(oldest, np.ndarray):
                self._recent_rows -= len(oldest)
                if (deficit := min(rows - self._recent_rows, len(oldest) - 1)) > 0:
                    self._recent.appendleft(oldest[-deficit:])
                    self._recent_rows += deficit

    def _save_black_box(self, fault: Event, source: Description) -> None:
        if not self._black_box:
            if not self._recent_rows or (self._recording and self._recording.rows >= self._recent_rows):
                return
            notes = Notes(title=fault.text[:120], outcome=fault.kind, tags=(BLACK_BOX_TAG,))
            path, self._black_box = start_dated_session("black-box", source, Details(notes=notes))
            robot_items = (item for item in self._recent if not _is_eventless_twin_packet(item))
            for are_rows, items in groupby(robot_items, lambda item: isinstance(item, np.ndarray)):
                for item in [join_rows(list(items))] if are_rows else items:  # type: ignore[arg-type]
                    _write_item(self._black_box, item)
            for item in filter(_is_eventless_twin_packet, self._recent):
                _write_item(self._black_box, item)
            self._black_box.flush()
            self.report = replace(self.report, black_box=str(path))
        self._black_box_rows = self._black_box.rows + round(POST_TRIGGER_S * source.rate_hz)
        self._black_box_deadline_s = self._clock() + 2 * POST_TRIGGER_S

    def _end_black_box(self) -> None:
        writer, self._black_box = self._black_box, None
        if writer:
            writer.close()

    @contextlib.contextmanager
    def _report_errors(self) -> Iterator[None]:
        try:
            yield
        except (PliantError, OSError) as error:
            message = str(error)
            if self._recording and self._recording.closed:
                message += f" The recording has ended, and keeps its first {self._recording.stored_s:.1f} s."
                self._recording = None
            if self._black_box and self._black_box.closed:
                self._black_box = None
            self.report = replace(self.report, error=message)
        self._update_report()

    def _update_report(self) -> None:
        if not (writer := self._recording):
            self.report = replace(self.report, recording=False, stretch="")
            return
        label = next(
            (interval.label for interval in writer.details.notes.stretches if interval.stop_s is None), ""
        )
        self.report = replace(
            self.report, recording=True, rows=writer.rows, lost_rows=writer.missing_rows, stretch=label
        )


def _is_eventless_twin_packet(item: Item) -> bool:
    """Return whether `item` is twin rows without events. Those are matched by tick, in any order."""
    return isinstance(item, TwinRows) and not item.events


def _write_item(writer: SessionWriter, item: Item) -> None:
    if isinstance(item, np.ndarray):
        writer.append(item)
    elif isinstance(item, TwinRows):
        writer.add_late_rows(item.rows)
        for kind, text in item.events:
            writer.add_event(kind, text)
    else:
        _write_event(writer, item)


def _write_event(writer: SessionWriter, item: Event) -> None:
    if item.kind != "mode":  # The writer takes modes from the rows, where they are exact.
        writer.add_event("marker" if item.kind == "note" else item.kind, item.text)
    details = writer.details
    if item.is_black_box_trigger and details.notes.outcome in ("", "trip") and not details.task:
        writer.details = replace(details, notes=replace(details.notes, outcome=item.kind))
    elif item.kind == "task" and "outcome" in item.data:
        aborted = "abort" in str(item.data["outcome"]).lower()
        outcome = "success" if item.data.get("success") else "aborted" if aborted else "failure"
        writer.details = replace(
            details,
            task=item.data.get("name", details.task),
            scores=item.data.get("scores", {}),
            result=item.data.get("status", {}),
            notes=replace(details.notes, outcome=outcome),
        )
    elif item.kind == "task" and "settings" in item.data:
        writer.details = replace(
            details,
            task=item.data["name"],
            parameters=item.data["settings"],
            seed=item.data.get("seed"),
            scores={},
            result={},
        )
