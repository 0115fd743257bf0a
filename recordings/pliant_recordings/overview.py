"""Minima and maxima of every channel at coarser and coarser levels, so that plots of any span are quick.

`overview/<rows per bin>/range` is channels × bins × (min, max), with the signals in the order of their
paths and then the derived ones. `overview/<rows per bin>/elapsed_s` is the time of each bin's first row.
"""

import numpy as np

from pliant_core.interfaces.arrays import Array

STEP = 8
LEVELS = (16, 16 * STEP, 16 * STEP**2, 16 * STEP**3)
"""Rows per bin."""
BLOCK_BINS = 256
"""Bins are written a whole chunk at a time; readers take what is not yet written from finer levels."""


def merge_bins(times: Array, low: Array, high: Array, size: int) -> tuple[Array, Array, Array]:
    """Merge each `size` entries along the first axis into one bin, ignoring NaN. The last may be partial."""
    if size <= 1:
        return times, low, high
    complete_count = len(times) // size * size

    def reduce_bins(values: Array, extreme: np.ufunc) -> Array:
        bins = extreme.reduce(
            values[:complete_count].reshape(complete_count // size, size, *values.shape[1:]), axis=1
        )
        if complete_count == len(times):
            return bins
        return np.concatenate([bins, extreme.reduce(values[complete_count:], axis=0, keepdims=True)])

    return times[::size], reduce_bins(low, np.fmin), reduce_bins(high, np.fmax)


class Level:
    """Merges the entries of the next finer level into bins, and buffers them until they are written."""

    def __init__(self, size: int, channels: int) -> None:
        self._size = size
        empty = np.empty((0, channels), np.float32)
        self._remainder: tuple[Array, ...] = (np.empty(0), empty, empty)
        self._bins: list[tuple[Array, Array, Array]] = []
        self.pending_count = 0

    def add_entries(self, times: Array, low: Array, high: Array) -> tuple[Array, Array, Array]:
        """Add entries, and return the bins that they complete."""
        if len(self._remainder[0]):
            times, low, high = map(np.concatenate, zip(self._remainder, (times, low, high), strict=True))
        complete_count = len(times) // self._size * self._size
        self._remainder = tuple(part[complete_count:].copy() for part in (times, low, high))
        bins = merge_bins(times[:complete_count], low[:complete_count], high[:complete_count], self._size)
        if complete_count:
            self._bins.append(bins)
            self.pending_count += complete_count // self._size
        return bins

    def pop_bins(self, count: int) -> tuple[Array, Array]:
        """Remove the oldest `count` bins, and return their times and ranges in the file's layout."""
        times, low, high = map(np.concatenate, zip(*self._bins, strict=True))
        self._bins = [(times[count:].copy(), low[count:].copy(), high[count:].copy())]
        self.pending_count -= count
        return times[:count], np.stack([low[:count].T, high[:count].T], axis=-1)
