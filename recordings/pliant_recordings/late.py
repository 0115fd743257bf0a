"""Joins signals from another process, which arrive late or never, with the rows of the same tick."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from pliant_core.interfaces.arrays import Array

MAX_PENDING_ROWS = 500
"""A block is released without its late signals once this many newer rows are pending."""
MAX_LATE_ROWS = 10_000


class LateSignals:
    """Queues blocks of rows until their late signals arrive. `dtype` is `tick`, and then the signals."""

    def __init__(self, dtype: np.dtype) -> None:
        self.fields = {name: dtype[name] for name in dtype.names or () if name != "tick"}
        self._dtype = dtype
        self._packed = bytearray()
        self._blocks: deque[tuple[Array, Array]] = deque()
        self._pending_count = 0

    def enqueue_block(self, rows: Array, elapsed: Array) -> None:
        self._blocks.append((rows, elapsed))
        self._pending_count += len(rows)

    def add_late_rows(self, packed: bytes) -> None:
        """Add late rows, which may arrive before their block. Data with another row size is ignored."""
        if len(packed) % self._dtype.itemsize == 0:
            self._packed += packed
            del self._packed[: -MAX_LATE_ROWS * self._dtype.itemsize]

    def pop_ready_blocks(self, is_final: bool) -> Iterator[tuple[Array, Array, dict[str, Array] | None]]:
        """Yield the ready blocks with their late signals: NaN for unmatched rows, or None if none matched."""
        while self._blocks:
            (rows, elapsed), late_rows = self._blocks[0], np.frombuffer(bytes(self._packed), self._dtype)
            is_newer = late_rows["tick"] > rows["tick"][-1]
            if not (is_final or is_newer.any() or self._pending_count - len(rows) >= MAX_PENDING_ROWS):
                return
            self._blocks.popleft()
            self._pending_count -= len(rows)
            self._packed = bytearray(late_rows[is_newer].tobytes())
            _, indices, matches = np.intersect1d(rows["tick"], late_rows["tick"], return_indices=True)
            signals = self.make_nan_signals(len(rows)) if len(indices) else None
            for name, values in (signals or {}).items():
                values[indices] = late_rows[name][matches]
            yield rows, elapsed, signals

    def make_nan_signals(self, rows: int) -> dict[str, Array]:
        return {
            name: np.full((rows, *field.shape), np.nan, field.base) for name, field in self.fields.items()
        }
