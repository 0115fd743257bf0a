"""Writing a session so that it survives a kill at any moment.

The file is in HDF5's single-writer, multiple-reader mode, which orders its writes so that what is on disk is
always consistent. That mode allows only appends, so every dataset exists before the file gets its name.
"""

import contextlib
import fcntl
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import h5py
import msgspec
import numpy as np

from pliant_core.files import check_output, make_temporary_path, rename_exclusively
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import overview
from pliant_recordings.checksums import HEADER_ATTRIBUTE, ChecksumWriter, compute_header_checksum
from pliant_recordings.container import HDF5_ERRORS
from pliant_recordings.derived import find_derivable_signals
from pliant_recordings.late import LateSignals
from pliant_recordings.live_files import CACHE_BYTES
from pliant_recordings.records import (
    CONTINUED,
    EVENT_ROW,
    EVENT_TEXT_BYTES,
    FORMAT_VERSION,
    Details,
    Header,
    format_missing_rows,
)
from pliant_recordings.summary_trailer import SEARCHABLE_KINDS, SessionSummary, join_remarks, write_summary

COUNTERS = ("tick", "state/seq")
"""Fields that count up by one per row. Without them, gaps are judged from the clock."""
_CHUNK_BYTES = 32 << 10
_METADATA_BYTES = 128 << 10
_COMPRESSED = {"compression": "gzip", "shuffle": True, "fletcher32": True}
"""Not for a live file: there a compressed chunk would be written anew, elsewhere, at every flush."""


class DiskError(PliantError):
    """A write failed. Everything up to the last flush is intact."""


class SessionWriter:
    """A new session. `append` buffers rows in memory, and `flush` makes them survive a kill.

    With `compact`, the file is compressed and appears only once it is closed, which suits copies. `atomic` does the
    latter alone, and is several times faster.
    Without `detect_events`, the caller supplies the events for gaps and modes. `late` is the row layout for
    `add_late_rows`, whose datasets stay empty until its first call.
    """

    def __init__(
        self,
        path: Path,
        header: Header,
        dtype: np.dtype,
        *,
        units: Mapping[str, str],
        choices: Mapping[str, Sequence[str]] | None = None,
        details: Details | None = None,
        compact: bool = False,
        atomic: bool = False,
        detect_events: bool = True,
        late: np.dtype | None = None,
    ) -> None:
        self.path, self.header = Path(path), header
        self.rows = self.missing_rows = 0
        self.elapsed_s = 0.0
        """Of the newest row."""
        self.stored_s = 0.0
        """Of the newest row that has been flushed."""
        self.details = details or Details(task=header.task)
        """Replace it to change the task, notes or scores; the next flush stores it."""
        self._stored_details: Details | None = None
        self._compact, self._detect_events = compact, detect_events
        self._is_atomic = atomic or compact
        self._storage: dict[str, Any] = _COMPRESSED if compact else {"fill_time": "never"}
        self._choices = dict(choices or {})
        self._fields = {name: dtype[name] for name in dtype.names or ()} | {"elapsed_s": np.dtype("<f8")}
        self._units = {"time_s": "s", **units, "elapsed_s": "s"}
        self._blocks: list[tuple[Array, Array]] = []
        self._events: list[tuple[float, bytes, bytes, int]] = []
        self._last: Array | None = None
        self._unflushed = 0
        self._remarks = ""
        self._derived = find_derivable_signals(dtype)
        self._late = None if late is None else LateSignals(late)
        self._late_fields = self._late.fields if self._late else {}
        self._finalised_rows = 0
        """The number of rows whose late signals and overview are final."""
        signals = self._fields | self._late_fields | self._derived
        self._channels = sum(math.prod(signal.shape) for signal in signals.values())
        sizes = (overview.LEVELS[0],) + (overview.STEP,) * (len(overview.LEVELS) - 1)
        self._levels = [overview.Level(size, self._channels) for size in sizes]
        self._datasets: dict[str, h5py.Dataset] = {}
        self._checksums: dict[str, ChecksumWriter] = {}
        self._file: h5py.File | None = None
        check_output(self.path)
        self._temporary_path = make_temporary_path(self.path)
        self._lock = self._temporary_path.open("xb+", buffering=0)
        try:
            # This lock lets readers distinguish a live file from an unclosed one, and excludes other writers.
            fcntl.flock(self._lock, fcntl.LOCK_SH)
            with self._reserve_space(
                len(header.robot_model) + len(header.robot_profile) + len(header.calibration)
            ):
                self._create_file()
            self.flush()
            if not self._is_atomic:
                rename_exclusively(self._temporary_path, self.path)
        except BaseException:
            self._discard_file()
            raise

    def append(self, rows: Array) -> None:
        """Add structured rows, and an event for each gap and each change of mode among them."""
        if not len(rows):
            return
        joined = join_rows([rows[:1] if self._last is None else self._last, rows])
        steps = np.diff(joined["time_s"].astype(float))
        # If the endpoint's clock goes back at a restart, the session's clock advances by one tick.
        steps[~(np.isfinite(steps) & (steps >= 0))] = 1 / self.header.rate_hz
        # Float64 resolves Unix times to only 0.24 µs.
        elapsed = np.round(self.elapsed_s + np.cumsum(steps), 6 if abs(joined["time_s"][0]) > 1e8 else 9)
        if self._detect_events:
            self._add_gap_and_mode_events(joined, steps, elapsed)
        self._blocks.append((joined[1:], elapsed))
        self._last, self.elapsed_s = joined[-1:].copy(), float(elapsed[-1])
        self.rows += len(rows)
        self._unflushed += len(rows)
        if self._unflushed >= 4096:
            self.flush()

    def add_late_rows(self, late: bytes) -> None:
        """Add late signals to the rows that have their `tick`. A stored row never waits for them."""
        if self._late:
            self._late.add_late_rows(late)

    def add_event(self, kind: str, text: str = "", elapsed_s: float | None = None, count: int = 0) -> None:
        """Add an event, by default at the newest row."""
        event_s = self.elapsed_s if elapsed_s is None else elapsed_s
        encoded = text.replace("\0", "").encode(errors="replace")
        for start in range(0, max(len(encoded), 1), EVENT_TEXT_BYTES):
            part = encoded[start : start + EVENT_TEXT_BYTES]
            self._events.append((event_s, CONTINUED if start else kind.encode(), part, count))
        if kind == "gap":
            self.missing_rows += count
        elif kind in SEARCHABLE_KINDS and text not in self._remarks:
            self._remarks = join_remarks((self._remarks, encoded.decode()))

    def flush(self) -> None:
        """Write all buffered data to the operating system."""
        if self._file is None:
            raise DiskError(f"{self.path} is closed.")
        if self._blocks:
            blocks, times = zip(*self._blocks, strict=True)
            rows, elapsed = join_rows(blocks), np.concatenate(times)
            self._blocks, self._unflushed = [], 0
            self._write_rows(rows, elapsed)
        self._write_late_signals(is_final=False)
        line = b"" if self.details is self._stored_details else _encode_details(self.details) + b"\n"
        events, self._events = np.array(self._events, EVENT_ROW), []
        with self._reserve_space(events.nbytes + len(line)):
            self._extend_dataset("events", events)
            self._extend_dataset("details", np.frombuffer(line, np.uint8))
            self._update_checksums("events", [events])
            self._update_checksums("details", [np.frombuffer(line, np.uint8)])
            self._file.flush()
            for checksums in self._checksums.values():
                checksums.write_entries()
        self._stored_details, self.stored_s = self.details, self.elapsed_s

    @property
    def closed(self) -> bool:
        """Whether it has ended, by `close` or by a `DiskError`."""
        return self._file is None

    def fileno(self) -> int:
        return self._lock.fileno()

    def close(self) -> None:
        if self._file is None:
            return
        self.flush()
        self._write_late_signals(is_final=True)
        if self.rows >= overview.BLOCK_BINS * overview.LEVELS[0]:
            self._write_levels(min_bins=overview.BLOCK_BINS // overview.STEP)
        with self._reserve_space(0):
            self._file.flush()
            for checksums in self._checksums.values():
                checksums.finish_block()
                checksums.write_entries()
            self._file.close()
            self._file = None
            write_summary(self.fileno(), self._build_summary())
            os.fsync(self.fileno())
        self._lock.close()
        if self._is_atomic:
            rename_exclusively(self._temporary_path, self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure and self._is_atomic:
            self._discard_file()
        else:
            self.close()

    def _build_summary(self) -> SessionSummary:
        return SessionSummary(
            session_id=self.header.session_id,
            created=self.header.created,
            source_kind=self.header.source_kind,
            task=self.details.task,
            duration_s=self.elapsed_s,
            missing_rows=self.missing_rows,
            notes=self.details.notes,
            remarks=self._remarks,
        )

    def _create_file(self) -> None:
        cache = (
            CACHE_BYTES if self._compact else 0
        )  # Uncached, a flush writes the new rows and not whole chunks.
        file = h5py.File(self._temporary_path, "w", libver=("v110", "v110"), locking=False, rdcc_nbytes=cache)
        self._file = file
        file.attrs["format_version"] = FORMAT_VERSION
        for name, value in msgspec.structs.asdict(self.header).items():
            file.attrs[name] = np.array(value, h5py.string_dtype()) if isinstance(value, tuple) else value
        file.attrs[HEADER_ATTRIBUTE] = compute_header_checksum(self.header)
        for name, field in (self._fields | self._late_fields).items():
            rows = min(max(_CHUNK_BYTES // max(field.itemsize, 1), 16), 1024) * (4 if self._is_atomic else 1)
            self._create_dataset(name, field.base, (rows, *field.shape), self._units.get(name, ""))
            if name in self._choices:
                self._datasets[name].attrs["choices"] = list(self._choices[name])
        self._create_dataset("events", EVENT_ROW, (16,), "s")
        self._create_dataset("details", np.dtype("u1"), (4096,), "JSON lines")
        for size in overview.LEVELS:
            self._create_dataset(f"overview/{size}/elapsed_s", np.dtype("<f8"), (overview.BLOCK_BINS,), "s")
            self._datasets[f"overview/{size}/range"] = ranges = file.create_dataset(
                f"overview/{size}/range",
                (self._channels, 0, 2),
                "<f4",
                maxshape=(self._channels, None, 2),
                chunks=(min(self._channels, 4), overview.BLOCK_BINS, 2),
                **self._storage,
            )
            ranges.attrs["units"] = "those of each channel"
        tables = {"twin": list(self._late_fields)} if self._late else {}
        if not self._compact:
            tables |= {"signals": list(self._fields), "events": ["events"], "details": ["details"]}
            for size in overview.LEVELS:
                tables[str(size)] = [f"{size}/{column}" for column in ("time", *range(self._channels))]
        self._checksums = {name: ChecksumWriter(file, name, columns) for name, columns in tables.items()}
        if not self._is_atomic:
            file.swmr_mode = True

    def _update_checksums(self, table: str, columns: Sequence[Array]) -> None:
        if table in self._checksums:
            self._checksums[table].update(columns)

    def _create_dataset(self, name: str, dtype: np.dtype, chunks: tuple[int, ...], units: str) -> None:
        assert self._file is not None
        storage = {"fillvalue": np.nan} if name in self._late_fields else self._storage
        self._datasets[name] = self._file.create_dataset(
            name, (0, *chunks[1:]), dtype, maxshape=(None, *chunks[1:]), chunks=chunks, **storage
        )
        self._datasets[name].attrs["units"] = units or "1"

    def _extend_dataset(self, name: str, values: Array, axis: int = 0) -> None:
        """Append through h5py's low-level calls, which cost a fifth of `resize` and slicing."""
        if not values.size:
            return
        dataset = self._datasets[name].id
        shape, start = list(dataset.shape), [0] * values.ndim
        start[axis] = shape[axis]
        shape[axis] += values.shape[axis]
        dataset.set_extent(tuple(shape))
        space = dataset.get_space()
        space.select_hyperslab(tuple(start), values.shape)
        dataset.write(h5py.h5s.create_simple(values.shape), space, np.ascontiguousarray(values))

    def _write_rows(self, rows: Array, elapsed: Array) -> None:
        with self._reserve_space(rows.nbytes + len(self._fields) * _CHUNK_BYTES):
            columns = [
                np.ascontiguousarray(elapsed if name == "elapsed_s" else rows[name]) for name in self._fields
            ]
            for name, values in zip(self._fields, columns, strict=True):
                self._extend_dataset(name, values)
        self._update_checksums("signals", columns)
        if self._late:
            self._late.enqueue_block(rows, elapsed)
        else:
            self._update_overview(rows, elapsed, {})

    def _write_late_signals(self, is_final: bool) -> None:
        if self._late is None:
            return
        for rows, elapsed, signals in self._late.pop_ready_blocks(is_final):
            size = sum(values.nbytes + 2 * _CHUNK_BYTES for values in (signals or {}).values())
            with self._reserve_space(size) if signals else contextlib.nullcontext():
                for name, values in (signals or {}).items():
                    self._datasets[name].resize(self._finalised_rows, axis=0)  # Skipped rows take no space.
                    self._extend_dataset(name, values)
            self._finalised_rows += len(rows)
            stored = signals or self._late.make_nan_signals(len(rows))
            self._update_checksums("twin", list(stored.values()))
            self._update_overview(rows, elapsed, stored)
        if is_final:
            with self._reserve_space(0):
                for name in self._late_fields:
                    if len(self._datasets[name]):
                        self._datasets[name].resize(self.rows, axis=0)

    def _update_overview(self, rows: Array, elapsed: Array, late: dict[str, Array]) -> None:
        columns = {name: elapsed if name == "elapsed_s" else rows[name] for name in self._fields} | late
        plotted = [columns[name] for name in sorted(columns)]
        plotted += [derived.compute_values(rows) for derived in self._derived.values()]
        with np.errstate(over="ignore"):
            flat = np.hstack([values.reshape(len(rows), -1) for values in plotted], dtype=np.float32)
        entries = (elapsed, flat, flat)
        for level in self._levels:
            entries = level.add_entries(*entries)
        self._write_levels(min_bins=overview.BLOCK_BINS)

    def _write_levels(self, min_bins: int) -> None:
        for size, level in zip(overview.LEVELS, self._levels, strict=True):
            while level.pending_count >= min_bins:
                times, ranges = level.pop_bins(min(level.pending_count, overview.BLOCK_BINS))
                with self._reserve_space(self._channels * overview.BLOCK_BINS * 8):
                    self._extend_dataset(f"overview/{size}/range", ranges, axis=1)
                    self._extend_dataset(f"overview/{size}/elapsed_s", times)
                self._update_checksums(str(size), [times, *ranges])

    def _add_gap_and_mode_events(self, joined: Array, steps: Array, elapsed: Array) -> None:
        """`joined` starts with the row before the new ones."""
        if counters := [name for name in COUNTERS if name in self._fields]:
            missing = np.max([np.diff(joined[name].astype(np.int64)) - 1 for name in counters], axis=0)
        else:
            ticks = steps * self.header.rate_hz
            missing = np.where(ticks > 1.9, np.rint(ticks) - 1, 0)
        for index in np.flatnonzero(missing > 0):
            count = int(missing[index])
            # If `tick` is consecutive, the controller itself missed the states.
            skipped = "tick" in counters and joined["tick"][index + 1] - joined["tick"][index] == 1
            self.add_event(
                "gap",
                format_missing_rows(count) + ", unseen by the controller" * bool(skipped),
                elapsed[index],
                count,
            )
        if modes := self._choices.get("mode"):
            changed = joined["mode"][1:] != joined["mode"][:-1]
            changed[0] |= self._last is None
            for index in np.flatnonzero(changed):
                self.add_event("mode", modes[joined["mode"][index + 1]], elapsed[index])

    @contextlib.contextmanager
    def _reserve_space(self, size: int) -> Iterator[None]:
        """Allocate `size` bytes first: HDF5 cannot reliably close a file after one of its writes failed."""
        try:
            end = self._file.id.get_filesize() if self._file else 0
            os.posix_fallocate(self.fileno(), end, size + _METADATA_BYTES)
            yield
        except HDF5_ERRORS as error:
            self._discard_file()
            cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
            raise DiskError(f"Cannot write {self.path}: {cause}.") from error

    def _discard_file(self) -> None:
        file, self._file = self._file, None
        if file:
            with contextlib.suppress(*HDF5_ERRORS):
                file.close()
        self._lock.close()
        self._temporary_path.unlink(missing_ok=True)


def join_rows(blocks: Sequence[Array]) -> Array:
    """Join blocks of one layout. As plain bytes, that is many times faster than field by field."""
    return np.frombuffer(b"".join(block.tobytes() for block in blocks), blocks[0].dtype)


def _encode_details(details: Details) -> bytes:
    return msgspec.json.encode(details, enc_hook=lambda value: value.tolist())
