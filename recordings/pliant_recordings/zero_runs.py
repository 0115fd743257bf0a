"""Detection of zeroed bytes in rows that have no checksum.

These are the uncompressed rows of files without checksum tables, and the last rows of a killed recorder.
Many signals are legitimately zero, so a run of zero bytes counts as damage only with further evidence.
"""

import bisect
import math
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property

import h5py
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.modes import BALANCING, ON_HOIST
from pliant_recordings.container import HDF5_ERRORS

NONZERO_SIGNALS = ("time_s", "elapsed_s", "tick", "state/seq", "state/q", "state/imu_quat_wxyz")
"""Signals of which no row after the first is all zeros, unless the source lacks them."""
_POWERED_SIGNALS = (
    *("state/tau", "state/accel", "motor/q", "motor/kp", "motor/kd", "host_time_s"),
    *("timing/compute_s", "truth/base_position", "truth/base_quat_wxyz", "truth/base_velocity"),
)
_BALANCING_SIGNALS = (
    *("state/dq", "state/gyro", "motor/tau", "motor/authority", "target/position"),
    *(f"estimate/{name}" for name in ("wrench", "latent", "site_position", "foot_position", "foot_wrench")),
    *(f"estimate/base_{name}" for name in ("position", "quat_wxyz", "velocity")),
    *("operator/hand_stiffness", "operator/pelvis_stiffness"),
)
NONZERO_MODES = dict.fromkeys(_POWERED_SIGNALS, ON_HOIST + BALANCING) | dict.fromkeys(
    _BALANCING_SIGNALS, BALANCING
)
"""For each signal, the modes in which it is never zero for `SECTOR_BYTES`, unless the source lacks it."""
SECTOR_BYTES = 512
SHORT_SESSION_ROWS = 8192
"""Longer sessions have an overview, which gives the same evidence without indexing every chunk."""
MIN_CUT_COLUMNS = 3
CUT_CONTEXT_ROWS = 16
"""A row is cut if `MIN_CUT_COLUMNS` of its zeros are in columns that have none in this many adjacent rows."""


def find_true_runs(mask: Array) -> list[tuple[int, int]]:
    """Return the start and stop index of each run of True in `mask`."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


class ZeroRunDetector:
    """Classifies the runs of all-zero rows in a chunk as data or as damage."""

    def __init__(
        self,
        datasets: Mapping[str, h5py.Dataset],
        descriptor: int,
        contradicts_overview: Callable[[str, int, int], bool],
    ) -> None:
        self._datasets, self._descriptor = datasets, descriptor
        self._contradicts_overview = contradicts_overview
        self._recorded: dict[str, bool] = {}
        self._chunk_offsets: dict[str, dict[int, int]] = {}
        self._damaged_by_chunk: dict[tuple[str, int], list[tuple[int, int]]] = {}

    def find_damaged_rows(self, path: str, start: int, values: Array) -> Array:
        """Return a mask over `values`, which are the rows of the dataset `path` from row `start`."""
        damaged = np.zeros(len(values), bool)
        chunks = self._datasets[path].chunks
        if not chunks:
            return damaged
        flat, chunk_rows = values.reshape(len(values), -1), chunks[0]
        for chunk in range(start // chunk_rows, -(-(start + len(values)) // chunk_rows)):
            part = flat[max(chunk * chunk_rows - start, 0) : (chunk + 1) * chunk_rows - start]
            if part[:, 0].all() and part[:, -1].all():  # Any run that is checked zeroes an end of a row.
                continue
            if (path, chunk) not in self._damaged_by_chunk:
                self._damaged_by_chunk[path, chunk] = self._check_chunk(path, chunk)
            for first, stop in self._damaged_by_chunk[path, chunk]:
                damaged[max(first - start, 0) : max(stop - start, 0)] = True
        return damaged

    def _check_chunk(self, path: str, chunk: int) -> list[tuple[int, int]]:
        dataset = self._datasets[path]
        chunk_rows = dataset.chunks[0]
        origin = chunk * chunk_rows
        values = dataset[origin : origin + chunk_rows]
        row_bytes = values.nbytes // len(values)
        runs = _find_zero_byte_runs(values)
        if not runs or (offset := self._get_chunk_offsets(path).get(origin)) is None:
            return []
        damaged = []
        for low, high in runs:
            first, stop = -(-low // row_bytes), high // row_bytes
            is_long = first < stop and high - low >= SECTOR_BYTES
            cuts = _find_cut_rows(values, low, high) if is_long else []
            if (
                (first < stop and origin + stop > 1 and path in NONZERO_SIGNALS and self._is_recorded(path))
                or (is_long and self._count_nonzero_rows(path, origin + first, origin + stop) > 1)
                or (cuts and (low == 0 or high == values.nbytes))
                or (low == 0 and self._reaches_nonzero_row(offset, -1))
                or (high == values.nbytes and self._reaches_nonzero_row(offset + high, 1))
                or len(cuts) == 2
                or any((offset + cut) % SECTOR_BYTES == 0 for cut in cuts)
                or (first < stop and self._contradicts_overview(path, origin + first, origin + stop))
            ):
                damaged.append((origin + low // row_bytes, origin - (-high // row_bytes)))
        return damaged

    def _reaches_nonzero_row(self, offset: int, direction: int) -> bool:
        """Whether the file is zero from `offset` through the nearest row that cannot be zero.

        `direction` is 1 for the next such row, and -1 for the previous one.
        """
        extents = self._nonzero_extents
        index = bisect.bisect_left(extents, (offset,)) - (direction < 0)
        if not 0 <= index < len(extents):
            return False
        start, stop, size = extents[index]
        row_offset = start if direction > 0 else stop - size
        if any(os.pread(self._descriptor, size, row_offset)):
            return False
        low, high = sorted((offset, row_offset))
        return not np.frombuffer(os.pread(self._descriptor, high - low, low), np.uint8).any()

    def _get_chunk_offsets(self, path: str) -> dict[int, int]:
        """Return the file offset of each stored chunk of a dataset, by its first row."""
        if path not in self._chunk_offsets:
            offsets = self._chunk_offsets[path] = {}
            with suppress(*HDF5_ERRORS):  # Reading the rows reports a damaged index.
                self._datasets[path].id.chunk_iter(
                    lambda chunk: offsets.update({chunk.chunk_offset[0]: chunk.byte_offset})
                )
        return self._chunk_offsets[path]

    def _is_recorded(self, path: str) -> bool:
        """Whether `path` is stored uncompressed, and the source filled it."""
        if path not in self._recorded:
            dataset, self._recorded[path] = self._datasets.get(path), False
            with suppress(*HDF5_ERRORS):
                if dataset and dataset.chunks and not dataset.compression:
                    self._recorded[path] = _has_nonzero_row(dataset)
        return self._recorded[path]

    def _count_nonzero_rows(self, path: str, start: int, stop: int) -> int:
        """Count the rows from `start` to `stop` in which `NONZERO_MODES` expects `path` to be non-zero."""
        if path in NONZERO_MODES and self._is_recorded(path):
            with suppress(*HDF5_ERRORS):
                is_expected = np.isin(self._modes[start:stop], NONZERO_MODES[path])
                if path in ("estimate/wrench", "estimate/latent"):  # An ignored estimate may be zero.
                    is_expected &= self._datasets["estimate/trust"][start:stop] > 0
                return int(is_expected.sum())
        return 0

    @cached_property
    def _modes(self) -> Array:
        return self._datasets["mode"][:]

    @cached_property
    def _nonzero_extents(self) -> list[tuple[int, int, int]]:
        """Start offset, stop offset and minimum run length of the chunks that cannot be zero, in file order."""
        extents = []
        is_short = len(self._datasets["time_s"]) < SHORT_SESSION_ROWS
        for path in filter(self._is_recorded, NONZERO_SIGNALS + tuple(NONZERO_MODES) * is_short):
            dataset = self._datasets[path]
            row_count, chunk_rows = len(dataset), dataset.chunks[0]
            row_bytes = dataset.dtype.itemsize * math.prod(dataset.shape[1:])
            for origin, offset in self._get_chunk_offsets(path).items():
                first, stop = int(origin == 0), min(row_count - origin, chunk_rows)
                low, high = offset + first * row_bytes, offset + stop * row_bytes
                if path in NONZERO_SIGNALS and low < high:
                    extents.append((low, high, row_bytes))
                elif (
                    high - low >= SECTOR_BYTES
                    and self._count_nonzero_rows(path, origin, origin + stop) == stop
                ):
                    extents.append((low, high, SECTOR_BYTES))
        return sorted(extents)


def _find_zero_byte_runs(values: Array) -> list[tuple[int, int]]:
    """Return the byte ranges of zeros in `values` that hold a whole row, or touch either end."""
    content = values.tobytes()
    rows = np.frombuffer(content, np.uint8).reshape(len(values), -1)
    row_bytes = rows.shape[1]
    if not rows.any():
        return [(0, len(content))]
    runs = set()
    for first, stop in ((0, 0), *find_true_runs(~rows.any(axis=1)), (len(rows), len(rows))):
        low, high = first * row_bytes, stop * row_bytes
        before, after = content[max(low - row_bytes, 0) : low], content[high : high + row_bytes]
        low -= len(before) - len(before.rstrip(b"\0"))
        high += len(after) - len(after.lstrip(b"\0"))
        if low < high:
            runs.add((low, high))
    return sorted(runs)


def _has_nonzero_row(dataset: h5py.Dataset) -> bool:
    """Distinguish a signal that the source never filled. A session always has its clock, angles and attitude."""
    is_required = dataset.name in ("/time_s", "/elapsed_s", "/state/q", "/state/imu_quat_wxyz")
    return is_required or bool(dataset[:: max(len(dataset) // 16, 1)].any())


def _find_cut_rows(values: Array, low: int, high: int) -> list[int]:
    """Return those of the byte offsets `low` and `high` that leave a row only partly zeroed."""
    flat = values.reshape(len(values), -1)
    row_bytes = flat[0].nbytes
    cuts = []
    for offset, step in ((low, -1), (high, 1)):
        row = offset // row_bytes
        if offset % row_bytes and 0 <= row + step * CUT_CONTEXT_ROWS < len(flat):
            context = flat[row + step * np.arange(1, CUT_CONTEXT_ROWS + 1)]
            is_zeroed = (flat[row] == 0) & (context != 0).all(axis=0)
            if is_zeroed.sum() >= MIN_CUT_COLUMNS and flat[row].any():
                cuts.append(offset)
    return cuts
