"""Reading a session. Opening one reads no rows, so it takes the same time whatever its length."""

import bisect
import difflib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import SITES, Robot
from pliant_recordings import metadata, overview
from pliant_recordings.checksums import HEADER_ATTRIBUTE, compute_header_checksum
from pliant_recordings.container import (
    list_signal_datasets,
    open_file,
    select_recorded_signals,
    translate_read_errors,
)
from pliant_recordings.derived import DERIVED, find_derivable_signals
from pliant_recordings.integrity import Damage, DamageError, VerifiedReader
from pliant_recordings.notes import read_notes, write_notes
from pliant_recordings.records import Event, Notes, TimeInterval
from pliant_recordings.signals import Channel, Signal, make_axis_labels
from pliant_recordings.zero_runs import find_true_runs

NEAR_ROWS = 512
SCAN_ROWS = 16384
SAMPLING_BLOCK_ROWS = 1024
MAX_CHANNELS = 20_000
MAX_READ_BYTES = 4 << 30
"""Of one array. Longer sessions are read in parts."""


class Session:
    """An open session file. Rows count from 0, and times are on the session's own clock, `elapsed_s`."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._open_file()

    def _open_file(self) -> None:
        self._file, self.open_state = open_file(self.path)
        self._is_closed = False
        try:
            with translate_read_errors(self.path):
                self._read_structure()
            edited = read_notes(self.path, self.header.session_id)
            self.notes: Notes = edited or self.details.notes
        except BaseException:
            self.close()
            raise

    def _read_structure(self) -> None:
        stored = dict(sorted(list_signal_datasets(self._file, self.path).items()))
        self._datasets, self.rows = select_recorded_signals(stored)
        self._lengths = {path: dataset.shape[0] for path, dataset in stored.items()}
        self.format_version = int(self._file.attrs["format_version"])
        self.header = header = metadata.read_header(self._file, self.path)
        self.joints, self.sites = header.joints, header.sites
        self.source_kind, self.rate_hz = header.source_kind, header.rate_hz
        if sum(np.prod(dataset.shape[1:], dtype=float) for dataset in self._datasets.values()) > MAX_CHANNELS:
            raise PliantError(f"{self.path} is too large: its rows have more than {MAX_CHANNELS} numbers.")
        self.signals = {
            path: Signal(
                path=path,
                shape=dataset.shape[1:],
                dtype=dataset.dtype,
                units=str(dataset.attrs.get("units", "")),
                labels=make_axis_labels(path, dataset.shape[1:], self.joints, self.sites),
                choices=tuple(map(str, dataset.attrs["choices"])) if "choices" in dataset.attrs else (),
            )
            for path, dataset in self._datasets.items()
        }
        self.dtype = np.dtype([(path, signal.dtype, signal.shape) for path, signal in self.signals.items()])
        self.derived = {
            path: Signal(
                path=path,
                shape=derived.shape,
                dtype=np.dtype("<f4"),
                units=derived.units,
                labels=(SITES,) * len(derived.shape),
            )
            for path, derived in find_derivable_signals(self.dtype).items()
        }
        self._plottable = self.signals | self.derived
        widths = {path: math.prod(dataset.shape[1:]) for path, dataset in stored.items()}
        widths |= {path: signal.width for path, signal in self.derived.items()}
        starts = itertools.accumulate(widths.values(), initial=0)
        self._first_channel = dict(zip([*widths, ""], starts, strict=True))
        self._reader = VerifiedReader(self._file, self._datasets, self._first_channel)
        self._damaged_rows: dict[str, Array] = {}
        self._interpolated_clock: Array | None = None
        self._clock_path = "elapsed_s" if "elapsed_s" in self else "time_s"
        if self._datasets[self._clock_path].ndim != 1:
            raise PliantError(f"{self.path} is not a Pliant session: its clock is not one number per row.")
        self._origin = float(self._read_clock(0, 1)[0]) if self.rows else 0.0
        self.duration_s = self.get_row_time(self.rows - 1) if self.rows else 0.0
        if not 0 <= self.duration_s < np.inf:
            raise PliantError(f"{self.path} is damaged: its clock ends at {self.duration_s} s.")
        self._read_logs()
        self._levels = [
            (size, self._file[f"overview/{size}/elapsed_s"], ranges)
            for size in overview.LEVELS
            if f"overview/{size}/range" in self._file
            # Another program may have added or removed a dataset, which shifts the channels.
            and (ranges := self._file[f"overview/{size}/range"]).shape[0] == self._first_channel[""]
        ]

    def _read_logs(self) -> None:
        """Read events and details, and record damage in them and in the header."""
        events, damaged = metadata.read_log(self._file, "events", self.path, self._reader)
        self._recorded_events = metadata.decode_events(events[~damaged])
        details, damaged_details = metadata.read_log(self._file, "details", self.path, self._reader)
        self.details = metadata.decode_details(details[:0] if damaged_details.any() else details)
        self.task, self.scores = self.details.task or self.header.task, self.details.scores
        checksum = compute_header_checksum(self.header)
        is_damaged = {
            "attributes": self._file.attrs.get(HEADER_ATTRIBUTE, checksum) != checksum,
            "details": damaged_details.any(),
            "events": damaged.any(),
        }
        self._damaged_metadata = tuple(name for name, value in is_damaged.items() if value)

    @property
    def damage(self) -> list[Damage]:
        """The damage that reads have detected so far. `find_damage` reads everything."""
        results = [Damage(0.0, self.duration_s, self._damaged_metadata)] if self._damaged_metadata else []
        masks = dict(self._damaged_rows)
        for start, stop in find_true_runs(np.any(list(masks.values()), axis=0)) if masks else ():
            paths = tuple(sorted(path for path, mask in masks.items() if mask[start:stop].any()))
            results.append(Damage(self.get_row_time(start), self.get_row_time(stop - 1), paths))
        return results

    def find_damage(self) -> list[Damage]:
        """Verify every row of every signal, and return the damaged time ranges."""
        for path, start in itertools.product(self.signals, range(0, self.rows, SCAN_ROWS)):
            self._read_masked(path, start, min(start + SCAN_ROWS, self.rows))
        return self.damage

    def find_intact_rows(self, rows: slice, paths: Iterable[str]) -> Array:
        """Return a mask over `rows` that is True where none of the signals `paths` is damaged."""
        return ~np.any([self._read_masked(path, rows.start, rows.stop)[1] for path in paths], axis=0)

    def _read_masked(self, path: str, start: int, stop: int) -> tuple[Array, Array]:
        """Return rows of a stored signal and a mask of the damaged ones, whose values are arbitrary."""
        length = self._lengths[path]
        with translate_read_errors(self.path):
            values, damaged = self._reader.read_signal(path, min(start, length), min(stop, length))
        if missing_count := stop - start - len(values):  # A twin's newest rows have not been written yet.
            values = np.concatenate(
                [values, np.full((missing_count, *values.shape[1:]), np.nan, values.dtype)]
            )
            damaged = np.pad(damaged, (0, missing_count))
        if damaged.any():
            self._damaged_rows.setdefault(path, np.zeros(self.rows, bool))[start:stop] |= damaged
        return values, damaged

    def _read_clock(self, start: int, stop: int) -> Array:
        """Return clock values for seeking. Those of damaged rows are interpolated."""
        if self._interpolated_clock is None:
            values, damaged = self._read_masked(self._clock_path, start, stop)
            if not damaged.any():
                return values
            values, damaged = self._read_masked(self._clock_path, 0, self.rows)
            nominal = np.arange(self.rows) / self.rate_hz
            offsets = (values - nominal)[~damaged]
            offset = 0 if damaged.all() else np.interp(nominal, nominal[~damaged], offsets)
            self._interpolated_clock = np.where(damaged, nominal + offset, values)
        return self._interpolated_clock[start:stop]

    def _make_damage_error(self, path: str, row: int) -> DamageError:
        """Describe the whole damaged range of the signal `path` that contains `row`."""
        for start in range(0, self.rows, SCAN_ROWS):
            self._read_masked(path, start, min(start + SCAN_ROWS, self.rows))
        start, stop = next(run for run in find_true_runs(self._damaged_rows[path]) if row < run[1])
        return DamageError(
            f"{self.path} is damaged {Damage(self.get_row_time(start), self.get_row_time(stop - 1), (path,))}. "
            "Copy it again, or keep its intact rows with `pliant crop`."
        )

    def require_metadata(self, name: str) -> None:
        if name in self._damaged_metadata:
            raise DamageError(
                f"{self.path} is damaged {Damage(0.0, self.duration_s, (name,))}. Copy it again."
            )

    @property
    def is_live(self) -> bool:
        """Whether a recorder was still writing when the file was last opened or refreshed."""
        return self.open_state == "live"

    def refresh(self) -> None:
        """Reopen the file, to include the rows written since it was opened."""
        self.close()
        self._open_file()

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __contains__(self, path: str) -> bool:
        return path in self.signals

    def __getitem__(self, name: str) -> Array:
        return self.read(name)

    def read(self, name: str, start: int = 0, stop: int | None = None) -> Array:
        """Return rows of a signal, such as `state/q`, or of a channel, such as `state/q/torso_joint`.

        Raises `DamageError` if any of the rows is damaged.
        """
        start, stop, _ = slice(start, stop).indices(self.rows)
        stop = max(start, stop)
        if name in self.derived:
            return DERIVED[name].compute_values(
                {path: self.read(path, start, stop) for path in DERIVED[name].sources}
            )
        if name not in self.signals:
            channel = self.get_channel(name)
            return self._read_flattened(channel.path, start, stop)[:, channel.column].copy()
        self._check_size((stop - start) * self.dtype[name].itemsize)
        values, damaged = self._read_masked(name, start, stop)
        if name in self._damaged_rows and damaged.any():
            raise self._make_damage_error(name, start + int(damaged.argmax()))
        return values

    def read_table(
        self, start: int = 0, stop: int | None = None, paths: Iterable[str] | None = None
    ) -> Array:
        """Return structured rows whose fields are the signals' paths, like the controller's telemetry."""
        dtype = self.dtype if paths is None else np.dtype([(path, self.dtype[path]) for path in paths])
        count = len(range(*slice(start, stop).indices(self.rows)))
        self._check_size(count * dtype.itemsize)
        table = np.empty(count, dtype)
        for path in dtype.names or ():
            table[path] = self.read(path, start, stop)
        return table

    def iterate_blocks(self, start: int = 0, stop: int | None = None, size: int = 2048) -> Iterator[Array]:
        """Yield `read_table` in blocks of `size` rows, so that memory use does not grow with the session."""
        start, stop, _ = slice(start, stop).indices(self.rows)
        for first in range(start, stop, size):
            yield self.read_table(first, min(first + size, stop))

    def sample_rows(
        self, rate_hz: float, start: int = 0, stop: int | None = None, paths: Sequence[str] | None = None
    ) -> Iterator[tuple[np.void, float]]:
        """Yield the latest row at each multiple of 1 / `rate_hz` after row `start`, with that time."""
        start, stop, _ = slice(start, stop).indices(self.rows)
        first_s, sample_index = self.get_row_time(start), 0
        for first in range(start, stop, SAMPLING_BLOCK_ROWS):
            last = min(first + SAMPLING_BLOCK_ROWS, stop)
            rows, times = self.read_table(first, last, paths), self.read_times(first, last)
            end_s = self.get_row_time(last) - 1e-7 if last < stop else times[-1] + 1e-7
            while (sample_s := first_s + sample_index / rate_hz) < end_s:
                yield rows[np.searchsorted(times, sample_s + 1e-7, "right") - 1], sample_s
                sample_index += 1

    def row(self, index: int) -> np.void:
        index = range(self.rows)[index]
        return self.read_table(index, index + 1)[0]

    def read_times(self, start: int = 0, stop: int | None = None) -> Array:
        """Return the rows' times since the first."""
        return self.read(self._clock_path, start, stop) - self._origin

    def get_row_time(self, index: int) -> float:
        index = range(self.rows)[index]
        return float(self._read_clock(index, index + 1)[0]) - self._origin

    def row_at(self, elapsed_s: float) -> int:
        """Return the last row at or before a time, or the first row."""
        return max(self._count_rows_before(elapsed_s + 1e-7) - 1, 0)

    def find_rows_between(self, start_s: float, stop_s: float | None) -> slice:
        """Return the rows from one time to another, both included."""
        stop = self.rows if stop_s is None else self._count_rows_before(stop_s + 1e-7)
        return slice(self._count_rows_before(start_s - 1e-7), stop)

    def _count_rows_before(self, elapsed_s: float) -> int:
        """Return the number of rows before `elapsed_s`, searching first where a uniform clock would put it."""
        clock_value = elapsed_s + self._origin
        fraction = min(elapsed_s / self.duration_s, 1) if elapsed_s > 0 < self.duration_s else 0
        start = max(int(fraction * self.rows) - NEAR_ROWS, 0)
        near = self._read_clock(start, min(start + 2 * NEAR_ROWS, self.rows))
        index = bisect.bisect_left(near, clock_value)
        if 0 < index < len(near):
            return start + index
        low, high = (start + index, self.rows) if index else (0, start)
        return bisect.bisect_left(
            range(self.rows), clock_value, low, high, key=lambda row: self._read_clock(row, row + 1)[0]
        )

    @cached_property
    def channels(self) -> dict[str, Channel]:
        return {
            channel.name: channel for signal in self._plottable.values() for channel in signal.list_channels()
        }

    def get_channel(self, name: str) -> Channel:
        if name not in self.channels:
            near = difflib.get_close_matches(name, [*self.signals, *self.channels], n=1)
            raise PliantError(f'{self.path} has no signal "{name}"{f"; try {near[0]}" if near else ""}.')
        return self.channels[name]

    def compute_envelope(
        self,
        names: Sequence[str | Channel],
        start_s: float = 0.0,
        stop_s: float | None = None,
        bins: int = 1000,
    ) -> tuple[Array, Array, Array]:
        """Return times (n,), minima and maxima (n, channels) in about `bins` bins, whatever the span.

        No peak is lost. The bins reach a little past both ends; where rows are few, each is its own bin.
        Damaged rows count as NaN, and are added to `damage`.
        """
        channels = [self.get_channel(name) if isinstance(name, str) else name for name in names]
        rows = self.find_rows_between(start_s, stop_s)
        start, stop = max(rows.start - 1, 0), min(rows.stop + 1, self.rows)
        size = 1 << max((stop - start - 1) // bins, 0).bit_length()
        start -= start % size  # Bin boundaries stay fixed while the view pans, so curves do not flicker.
        parts = []
        with translate_read_errors(self.path):
            for level, times, ranges in reversed(self._levels):
                first, last = start // level, min(-(-stop // level), self.rows // level)
                last = min(last, times.shape[0], ranges.shape[1])
                if level > size or first >= last:
                    continue
                bin_times = self._reader.read_overview_times(level, times, first, last)
                extremes = [
                    self._reader.read_overview_ranges(
                        level,
                        ranges,
                        self._first_channel[channel.path] + channel.column,
                        range(first, last),
                        partial(self._is_zero_at, channel),
                    )
                    for channel in channels
                ]
                intact = [item for item in extremes if item is not None]
                # A damaged level is left to the finer ones, and finally to the rows.
                if bin_times is not None and len(intact) == len(channels):
                    bins_read = np.array(intact, np.float32).reshape(-1, last - first, 2).swapaxes(0, 1)
                    parts.append(
                        overview.merge_bins(bin_times, bins_read[..., 0], bins_read[..., 1], size // level)
                    )
                    start = last * level
        block = size * max(16384 // size, 1)
        for first in range(start, max(stop, start + (not parts)), block):
            last = min(first + block, stop)
            flat = {
                path: self._read_plottable(path, first, last)
                for path in {channel.path for channel in channels}
            }
            results = np.empty((last - first, len(channels)), order="F")
            for index, channel in enumerate(channels):
                results[:, index] = flat[channel.path][:, channel.column]
            parts.append(
                overview.merge_bins(self._read_clock(first, last) - self._origin, results, results, size)
            )
        times, low, high = map(np.concatenate, zip(*parts, strict=True))
        return times, low, high

    def _read_plottable(self, path: str, start: int, stop: int) -> Array:
        """Return (rows, channels) values of a stored or derived signal, with NaN in damaged rows."""
        sources = DERIVED[path].sources if path in self.derived else (path,)
        read = {source: self._read_masked(source, start, stop) for source in sources}
        stored = {source: values for source, (values, _) in read.items()}
        damaged = np.any([mask for _, mask in read.values()], axis=0)
        with np.errstate(all="ignore"):
            values = DERIVED[path].compute_values(stored) if path in self.derived else stored[path]
        values = values.reshape(-1, self._plottable[path].width)
        return np.where(damaged[:, None], np.nan, values) if damaged.any() else values

    def _is_zero_at(self, channel: Channel, row: int) -> bool:
        return not abs(self._read_plottable(channel.path, row, row + 1)[0, channel.column]) > 0

    @property
    def events(self) -> list[Event]:
        return sorted([*self._recorded_events, *self.notes.markers], key=lambda event: event.elapsed_s)

    @property
    def gaps(self) -> list[Event]:
        return [event for event in self._recorded_events if event.kind == "gap"]

    @property
    def missing_rows(self) -> int:
        return sum(gap.count for gap in self.gaps)

    def find_contiguous_runs(self) -> list[slice]:
        """Return the runs of rows that have no gap inside."""
        self.require_metadata("events")
        boundaries = sorted({0, self.rows, *(self.row_at(gap.elapsed_s) for gap in self.gaps)})
        return [slice(start, stop) for start, stop in itertools.pairwise(boundaries)]

    @property
    def modes(self) -> list[tuple[float, float, str]]:
        """The start time, end time and mode name of each interval in one mode."""
        changes = [event for event in self._recorded_events if event.kind == "mode"]
        ends = [event.elapsed_s for event in changes[1:]] + [self.duration_s]
        return [(event.elapsed_s, end, event.text) for event, end in zip(changes, ends, strict=False)]

    @property
    def stretches(self) -> list[TimeInterval]:
        """The operator's labels. One that was left open ends with the session."""
        return [
            msgspec.structs.replace(stretch, stop_s=max(self.duration_s, stretch.start_s))
            if stretch.stop_s is None
            else stretch
            for stretch in self.notes.stretches
        ]

    def build_wrench_labels(self) -> Array | None:
        """Return (rows, sites, 6) wrenches known to be true, NaN where unknown; None if none is known.

        They come from the source's ground truth or else from the operator's stretches, never from estimates.
        Payloads that overlap in time add up; a payload that overlaps "no contact" leaves the rows unknown.
        """
        labels = np.zeros((self.rows, len(self.sites), 6), np.float32)
        marked = {kind: np.zeros(self.rows, bool) for kind in ("no_contact", "known_payload")}
        for stretch in self.stretches:
            rows = self.find_rows_between(stretch.start_s, stretch.stop_s)
            marked[stretch.kind][rows] = True
            if stretch.kind == "known_payload":
                labels[rows, self.sites.index(stretch.site), 2] -= GRAVITY * stretch.mass_kg
        labels[marked["no_contact"] == marked["known_payload"]] = np.nan
        if "truth/wrench" in self:
            truth = self["truth/wrench"]
            known = np.isfinite(truth).all(axis=(1, 2))
            labels[known] = truth[known]
        return labels if np.isfinite(labels).any() else None

    def edit_notes(self, **changes: Any) -> None:
        """Change fields of `notes` and save them beside the file, which is not touched."""
        if self.is_live:
            raise PliantError(f"{self.path} is still being recorded; edit its notes once it is closed.")
        current = read_notes(self.path, self.header.session_id) or self.notes
        try:
            notes = msgspec.convert(msgspec.to_builtins(msgspec.structs.replace(current, **changes)), Notes)
        except (msgspec.ValidationError, TypeError) as error:
            raise PliantError(f"The notes are invalid: {error}.") from error
        write_notes(self.path, self.header.session_id, notes)
        self.notes = notes

    def robot(self) -> Robot:
        """Return the robot as it was when this was recorded."""
        self.require_metadata("attributes")
        return metadata.unpack_robot(self.header)

    def _read_flattened(self, path: str, start: int, stop: int) -> Array:
        return self.read(path, start, stop).reshape(-1, self._plottable[path].width)

    def _check_size(self, size: int) -> None:
        if size > MAX_READ_BYTES:
            raise PliantError(
                f"{self.path} is too large to read at once ({size >> 20} MB); read it in parts."
            )


def open_session(path: Path | str) -> Session:
    """Open a session, recovering it first if its recorder was killed."""
    return Session(path)


def load(path: Path | str) -> dict[str, Array]:
    """Return all signals of a session as arrays, by path."""
    with Session(path) as session:
        session._check_size(session.rows * session.dtype.itemsize)
        return {name: session[name] for name in session.signals}
