"""The last seconds of telemetry, in a buffer of fixed size."""

import numpy as np

from pliant_core.interfaces.arrays import Array


class History:
    """Keeps the newest `capacity` rows."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.latest: np.void | None = None
        """The newest row. It never changes, so another thread may read it."""
        self._buffer: Array = np.zeros(0)
        self._start = self._end = 0

    def __len__(self) -> int:
        return self._end - self._start

    @property
    def rows(self) -> Array:
        """The rows, oldest first, as a view that the next `extend` may overwrite."""
        return self._buffer[self._start : self._end]

    def extend(self, rows: Array) -> None:
        """Add rows. A new dtype, or a time earlier than the last row's, clears the buffer first."""
        if rows.dtype != self._buffer.dtype:
            self._buffer = np.zeros(2 * self.capacity, rows.dtype)
            self.clear()
        elif self.latest is not None and rows["time_s"][0] < self.latest["time_s"]:
            self.clear()
        rows = rows[-self.capacity :]
        # As plain bytes, rows copy many times faster than field by field.
        raw = self._buffer.view(f"V{rows.itemsize}")
        if self._end + len(rows) > len(raw):
            raw[: len(self)] = raw[self._start : self._end]
            self._start, self._end = 0, len(self)
        raw[self._end : self._end + len(rows)] = rows.view(raw.dtype)
        self._end += len(rows)
        self._start = max(self._start, self._end - self.capacity)
        self.latest = rows[-1]

    def clear(self) -> None:
        """Remove every row."""
        self._start = self._end = 0
        self.latest = None
