"""Tables of numbers that are kept on disk, so that memory does not grow with a log's length."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError

MAX_BYTES = 16 << 30
"""Of a log, on disk and unpacked."""
BLOCK_CELLS = 1 << 18
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")


def check_size(path: Path, size: int, max_bytes: int | None = None) -> None:
    if size > (max_bytes := max_bytes or MAX_BYTES):
        raise PliantError(f"{path} is too large: {size >> 20:,} MB, over {max_bytes >> 20:,} MB. Split it.")


class SpooledTable:
    """Named float64 columns in a file under `scratch_directory`, which the caller removes. NaN is an empty cell."""

    def __init__(self, names: Sequence[str], scratch_directory: Path) -> None:
        self.names, self.row_count = list(names), 0
        self.has_values = np.zeros(len(names), bool)
        """For each column, whether any cell is not NaN."""
        self.categories: dict[int, list[str]] = {}
        """For each column of text, the texts that its numbers index."""
        descriptor, name = tempfile.mkstemp(dir=scratch_directory)
        os.close(descriptor)
        self._path = Path(name)

    def append_rows(self, rows: Array) -> None:
        with self._path.open("ab") as file:
            file.write(np.ascontiguousarray(rows, float).data)
        self.row_count += len(rows)
        empty = np.flatnonzero(~self.has_values)
        self.has_values[empty] = ~np.isnan(rows[:, empty]).all(axis=0)

    def read_rows(self, start: int, stop: int) -> Array:
        width = len(self.names)
        count = max(min(stop, self.row_count) - start, 0) * width
        return np.fromfile(self._path, float, count, offset=8 * width * start).reshape(-1, width)

    def iterate_blocks(self) -> Iterator[Array]:
        step = max(BLOCK_CELLS // len(self.names), 1)
        for start in range(0, self.row_count, step):
            yield self.read_rows(start, start + step)
