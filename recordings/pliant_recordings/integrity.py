"""Verified reads of a session's datasets: each returns the values and a mask of the damaged rows."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property

import h5py
import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import overview
from pliant_recordings.checksums import BLOCK_ROWS, GROUP, compute_checksum
from pliant_recordings.container import HDF5_ERRORS
from pliant_recordings.zero_runs import ZeroRunDetector

OVERVIEW_SAMPLE_COUNT = 4
"""How many zero bins of an overview without checksums are compared with their rows, per read."""


class Damage(msgspec.Struct, frozen=True):
    """A time range in which the stored values of `paths` are damaged."""

    start_s: float
    stop_s: float
    paths: tuple[str, ...]

    def __str__(self) -> str:
        others = f" and {len(self.paths) - 3} more" if len(self.paths) > 3 else ""
        return f"from {self.start_s:.2f} s to {self.stop_s:.2f} s ({', '.join(self.paths[:3])}{others})"


class DamageError(PliantError):
    """The requested rows are damaged. Rows outside the time range in the message remain readable."""


class VerifiedReader:
    """Reads datasets, and verifies each block against its checksum the first time that it is read."""

    def __init__(
        self, file: h5py.File, datasets: Mapping[str, h5py.Dataset], first_channel: Mapping[str, int]
    ) -> None:
        self._file, self._datasets, self._first_channel = file, datasets, first_channel
        self._zero_runs = ZeroRunDetector(datasets, file.id.get_vfd_handle(), self._contradicts_overview)
        self._verified_blocks: dict[str, set[int]] = {}
        self._columns: dict[str, dict[bytes, int]] = {}
        self._bin_flags: dict[tuple[str, int], Array] = {}
        self._entries: dict[str, Array] = {}
        self._is_compressed: dict[str, bool] = {}

    def read_signal(self, path: str, start: int, stop: int) -> tuple[Array, Array]:
        """Read rows of a per-tick dataset. `stop` must not exceed its length."""
        dataset = self._datasets[path]
        return self._read_verified(
            path, dataset, (), start, stop, lambda row, values: self._find_zeroed(path, row, values)
        )

    def read_log(self, name: str, dataset: h5py.Dataset) -> tuple[Array, Array]:
        """Read all of `events` or `details`, in which no kind is empty and no byte is zero."""

        def find_zeroed(_: int, values: Array) -> Array:
            is_zeroed = values["kind"] == b"" if name == "events" else values == 0
            return np.convolve(is_zeroed, [1, 1, 1])[1:-1] > 0

        return self._read_verified(name, dataset, (), 0, len(dataset), find_zeroed)

    def read_overview_times(self, level: int, dataset: h5py.Dataset, start: int, stop: int) -> Array | None:
        """Return the times of bins, or None if any is damaged."""

        def find_zeroed(first: int, times: Array) -> Array:
            return (times == 0) & (np.arange(first, first + len(times)) > 0)

        values, damaged = self._read_verified(f"{level}/time", dataset, (), start, stop, find_zeroed)
        return None if damaged.any() else values

    def read_overview_ranges(
        self,
        level: int,
        dataset: h5py.Dataset,
        channel: int,
        bins: range,
        is_zero_at: Callable[[int], bool],
    ) -> Array | None:
        """Return (bins, 2) extremes of one channel, or None if any is damaged. `is_zero_at` takes a row."""

        def find_zeroed(first: int, ranges: Array) -> Array:
            zero_bins = first + np.flatnonzero(~ranges.any(axis=1))
            sampled = zero_bins[:: max(len(zero_bins) // OVERVIEW_SAMPLE_COUNT, 1)].tolist()
            return np.full(len(ranges), not all(is_zero_at(index * level) for index in sampled))

        key = f"{level}/{channel}"
        values, damaged = self._read_verified(key, dataset, (channel,), bins.start, bins.stop, find_zeroed)
        return None if damaged.any() else values

    def _read_verified(
        self,
        key: str,
        dataset: h5py.Dataset,
        prefix: tuple[int, ...],
        start: int,
        stop: int,
        find_zeroed: Callable[[int, Array], Array],
    ) -> tuple[Array, Array]:
        """Read `dataset[*prefix, start:stop]`. `find_zeroed` checks the rows that have no checksum."""
        if key not in self._is_compressed:
            self._is_compressed[key] = dataset.compression is not None
        verified = self._verified_blocks.setdefault(key, set())
        blocks = range(start // BLOCK_ROWS, -(-stop // BLOCK_ROWS))
        if start >= stop or self._is_compressed[key] or verified.issuperset(blocks):
            return _read_chunks(dataset, prefix, start, stop)
        origin = blocks.start * BLOCK_ROWS
        end = min(blocks.stop * BLOCK_ROWS, dataset.shape[len(prefix)])
        values, damaged = _read_chunks(dataset, prefix, origin, end)
        unchecked = 0
        for block, (row_count, checksum) in zip(blocks, self._read_entries(key, blocks), strict=False):
            rows = slice(unchecked, min(unchecked + BLOCK_ROWS, len(values)))
            if block not in verified:
                damaged[rows] |= not row_count or compute_checksum(values[rows][:row_count]) != checksum
            unchecked = rows.stop
        if unchecked < len(values):
            try:
                damaged[unchecked:] |= find_zeroed(origin + unchecked, values[unchecked:])
            except HDF5_ERRORS:
                damaged[unchecked:] = True
        if not damaged.any():
            verified.update(blocks)
        return values[start - origin : stop - origin], damaged[start - origin : stop - origin]

    def _find_zeroed(self, path: str, start: int, values: Array) -> Array:
        return self._zero_runs.find_damaged_rows(path, start, values)

    def _read_entries(self, key: str, blocks: range) -> list[list[int]]:
        """Return the row count and checksum of the leading `blocks` that have an entry."""
        if (location := self._locate_checksum(key)) is None:
            return []
        name, column = location
        if name not in self._entries:
            table = self._file[f"{GROUP}/{name}"]
            self._entries[name] = _read_chunks(table, (), 0, len(table))[0]
        return self._entries[name][blocks.start : blocks.stop, : column + 1 : column].tolist()

    def _locate_checksum(self, key: str) -> tuple[str, int] | None:
        """Return the name of the table that covers `key`, and its column there."""
        for name in ("signals", "twin") if key in self._datasets else (key.split("/")[0],):
            if name not in self._columns:
                path = f"{GROUP}/{name}"
                keys = self._file[path].attrs["columns"].tolist() if path in self._file else []
                self._columns[name] = {each: column for column, each in enumerate(keys, start=1)}
            if column := self._columns[name].get(key.encode()):
                return name, column
        return None

    @cached_property
    def _finest_overview(self) -> h5py.Dataset | None:
        name = f"overview/{overview.LEVELS[0]}/range"
        is_usable = name in self._file and len(self._file[name]) == self._first_channel[""]
        return self._file[name] if is_usable else None

    def _contradicts_overview(self, path: str, start: int, stop: int) -> bool:
        """Whether the overview records non-zero values in the all-zero rows from `start` to `stop`."""
        size = overview.LEVELS[0]
        first, last = start // size, -(-stop // size)
        blocks = range(first // BLOCK_ROWS, -(-last // BLOCK_ROWS))
        flags = np.hstack([self._classify_bins(path, block) for block in blocks])
        excludes_zero, has_nonzero = flags[:, first - blocks.start * BLOCK_ROWS :]
        whole_bins = slice(int(start % size > 0), stop // size - first)
        return bool(excludes_zero[: last - first].any() or has_nonzero[whole_bins].any())

    def _classify_bins(self, path: str, block: int) -> Array:
        """Return two flags per finest bin of a block: a channel is never zero; a channel is ever non-zero."""
        if (path, block) not in self._bin_flags:
            flags = self._bin_flags[path, block] = np.zeros((2, BLOCK_ROWS), bool)
            ranges, start = self._finest_overview, block * BLOCK_ROWS
            if ranges is not None and start < ranges.shape[1]:
                channel, width = self._first_channel[path], math.prod(self._datasets[path].shape[1:])
                stop = min(start + BLOCK_ROWS, ranges.shape[1])
                bins = _read_chunks(ranges, (slice(channel, channel + width),), start, stop)[0]
                low, high = bins[..., 0], bins[..., 1]
                flags[0, : stop - start] = ((low > 0) | (high < 0)).any(axis=0)
                flags[1, : stop - start] = ((low < 0) | (high > 0)).any(axis=0)
        return self._bin_flags[path, block]


def _read_chunks(dataset: h5py.Dataset, prefix: tuple, start: int, stop: int) -> tuple[Array, Array]:
    """Read `dataset[*prefix, start:stop]`, with zeros and a mask for the chunks that HDF5 cannot read."""
    damaged = np.zeros(max(stop - start, 0), bool)
    try:
        return dataset[*prefix, start:stop], damaged
    except HDF5_ERRORS:
        pass
    template = np.broadcast_to(np.zeros((), dataset.dtype), dataset.shape)[*prefix, start:stop]
    values = template.copy()
    kept_axes = tuple(slice(None) for index in prefix if isinstance(index, slice))
    step = (dataset.chunks or dataset.shape)[len(prefix)]
    for origin in range(start - start % step, stop, step):
        first, last = max(origin, start), min(origin + step, stop)
        try:
            values[*kept_axes, first - start : last - start] = dataset[*prefix, first:last]
        except HDF5_ERRORS:
            damaged[first - start : last - start] = True
    return values, damaged
