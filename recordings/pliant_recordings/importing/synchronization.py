"""Puts a log's streams on one clock. A row takes each stream's nearest sample; nothing is interpolated."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.importing.naming import PlannedSignal
from pliant_recordings.importing.streams import Log, RowSource, Stream, compute_period

MAX_BLOCK_ROWS, MAX_BLOCK_BYTES = 4096, 4 << 20
MAX_SAMPLE_AGE_PERIODS = 1.5
"""A row that is further than this from every sample of an asynchronous stream has NaN."""


class Synchronizer:
    """The rows are those of the stream with the most joint angles, over the time that all sensors cover."""

    def __init__(self, log: Log, signals: dict[str, PlannedSignal], resample_hz: float | None) -> None:
        self._signals = signals
        stream_by_source = {column.source: stream for stream in log.streams for column in stream.columns}
        self._copies: dict[tuple[Stream, RowSource], dict[str, list[tuple[int, int, float]]]] = {}
        paths_by_stream = defaultdict(list)
        for path, signal in signals.items():
            for index, (column, offset, scale) in signal.sources.items():
                stream = stream_by_source[column.source]
                self._copies.setdefault((stream, column.source), defaultdict(list))[path].append(
                    (index, offset, scale)
                )
                paths_by_stream[stream].append(path)
        sensors = [
            stream for stream, paths in paths_by_stream.items() if any(p.startswith("state/") for p in paths)
        ]
        self._base = base = max(
            sensors or paths_by_stream or log.streams,
            key=lambda stream: (paths_by_stream[stream].count("state/q"), len(stream.times_s)),
        )
        start = base.times_s.searchsorted(max(s.times_s[0] - _get_tolerance(s) for s in sensors or [base]))
        stop = base.times_s.searchsorted(
            min(s.times_s[-1] + _get_tolerance(s) for s in sensors or [base]), "right"
        )
        if stop - start < 2:
            raise PliantError(f"{' and '.join(stream.name for stream in sensors)} do not overlap in time.")
        self._start, self.times_s = int(start), base.times_s[start:stop]
        log.warnings += _describe_unequal_lengths(log, base, sensors, len(self.times_s))
        self._is_resampled = bool(resample_hz)
        self.rate_hz = float(f"{1 / compute_period(self.times_s):.6g}")
        if resample_hz:
            if not resample_hz <= 1.1 * self.rate_hz or np.ptp(self.times_s) * resample_hz < 1:
                raise PliantError(
                    f"Cannot resample {len(self.times_s)} rows at {self.rate_hz:g} Hz to {resample_hz:g} Hz."
                )
            grid_s = (
                self.times_s[0] + np.arange(int(np.ptp(self.times_s) * resample_hz + 1e-3) + 1) / resample_hz
            )
            distances_s = np.abs(base.times_s[_find_nearest(base.times_s, grid_s)] - grid_s)
            self.times_s, self.rate_hz = (
                grid_s[distances_s <= MAX_SAMPLE_AGE_PERIODS * base.period_s],
                resample_hz,
            )
        is_exact = len(log.streams) == 1 and not resample_hz
        fields = [
            (path, s.dtype if is_exact or s.dtype.kind == "f" else float, s.shape)
            for path, s in signals.items()
        ]
        self.dtype = np.dtype([("time_s", float), *fields])

    def iterate_blocks(self) -> Iterator[Array]:
        copies: list[tuple[Stream, RowSource, list]] = [
            (
                stream,
                source,
                [(path, *map(np.array, zip(*items, strict=True))) for path, items in by_path.items()],
            )
            for (stream, source), by_path in self._copies.items()
        ]
        step = min(MAX_BLOCK_ROWS, MAX_BLOCK_BYTES // self.dtype.itemsize)
        for start in range(0, len(self.times_s), step):
            times_s = self.times_s[start : start + step]
            flat = {}
            for path, signal in self._signals.items():
                flat[path] = np.empty((len(times_s), len(signal.defaults)), self.dtype[path].base)
                if len(signal.sources) < len(signal.defaults):
                    flat[path][:] = signal.defaults
            for stream, source, signals in copies:
                values = self._read_samples(stream, source, start, times_s)
                for path, indices, offsets, scales in signals:
                    with np.errstate(over="ignore"):
                        selected = values[:, _to_slice(offsets)]
                        flat[path][:, _to_slice(indices)] = (
                            selected if (scales == 1).all() else selected * scales
                        )
            rows = np.empty(len(times_s), self.dtype)
            rows["time_s"] = times_s
            for path, values in flat.items():
                rows[path] = values.reshape(rows[path].shape)
            yield rows

    def _read_samples(self, stream: Stream, source: RowSource, start: int, times_s: Array) -> Array:
        if stream is self._base and not self._is_resampled:
            return source.read_rows(self._start + start, self._start + start + len(times_s))
        if stream.is_asynchronous or self._is_resampled:
            indices = _find_nearest(stream.times_s, times_s)
        else:
            indices = np.minimum(self._start + start + np.arange(len(times_s)), len(stream.times_s) - 1)
        values = source.read_rows(indices[0], indices[-1] + 1)[indices - indices[0]].astype(float)
        tolerance_s = (
            MAX_SAMPLE_AGE_PERIODS * stream.period_s if self._is_resampled else _get_tolerance(stream)
        )
        values[np.abs(stream.times_s[indices] - times_s) > tolerance_s] = np.nan
        return values


def _get_tolerance(stream: Stream) -> float:
    return (MAX_SAMPLE_AGE_PERIODS if stream.is_asynchronous else 0.6) * stream.period_s


def _find_nearest(times_s: Array, queries_s: Array) -> Array:
    after = times_s.searchsorted(queries_s).clip(1, len(times_s) - 1)
    return after - (queries_s - times_s[after - 1] <= times_s[after] - queries_s + 1e-6)


def _to_slice(indices: Array) -> slice | Array:
    """A slice copies several times faster than consecutive indices do."""
    return slice(indices[0], indices[-1] + 1) if (np.diff(indices) == 1).all() else indices


def _describe_unequal_lengths(log: Log, base: Stream, sensors: list[Stream], row_count: int) -> list[str]:
    files = [stream for stream in log.streams if not stream.is_asynchronous]
    if len({len(stream.times_s) for stream in files}) > 1:
        counts = " and ".join(f"{len(stream.times_s):,}" for stream in files)
        names = " and ".join(stream.name for stream in files)
        return [
            f"{names} have {counts} rows; the first {row_count:,}, which have every sensor, are imported."
        ]
    if row_count < len(base.times_s):
        spans = ", ".join(
            f"{s.name} {s.times_s[0] - base.times_s[0]:z.2f} s to {s.times_s[-1] - base.times_s[0]:.2f} s"
            for s in sensors
        )
        return [
            f"Only {row_count:,} of {len(base.times_s):,} rows have every sensor and are imported: {spans}."
        ]
    return []
