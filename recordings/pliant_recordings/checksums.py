"""CRC-32 checksums of a session's uncompressed datasets, per block of `BLOCK_ROWS` rows.

A table has one entry per block: the block's row count, then one checksum per column. An entry of zeros is
therefore invalid. Compressed datasets need no table, since a zeroed or altered chunk fails to decompress.
"""

from collections.abc import Sequence

import h5py
import msgspec
import numpy as np
from zlib_ng import zlib_ng

from pliant_core.interfaces.arrays import Array
from pliant_recordings.overview import BLOCK_BINS
from pliant_recordings.records import Header

BLOCK_ROWS = BLOCK_BINS
GROUP = "overview/checksums"
"""Under `overview`, where no reader of format version 1 looks for signals."""
HEADER_ATTRIBUTE = "header_crc32"


def compute_header_checksum(header: Header) -> int:
    """Return the checksum of the header's text, which HDF5 stores in a heap that has no checksum."""
    fields = [value for value in msgspec.structs.astuple(header) if isinstance(value, str | tuple)]
    return zlib_ng.crc32(msgspec.json.encode(fields))


def compute_checksum(values: Array, previous: int = 0) -> int:
    return zlib_ng.crc32(np.ascontiguousarray(values).data, previous)


class ChecksumWriter:
    """Accumulates the checksums of columns that grow together, and appends them to one table."""

    def __init__(self, file: h5py.File, name: str, columns: Sequence[str]) -> None:
        width = 1 + len(columns)
        chunks = (max(1024 // width, 1), width)
        self._table = file.create_dataset(
            f"{GROUP}/{name}", (0, width), "<u4", maxshape=(None, width), chunks=chunks
        )
        self._table.attrs["units"] = "row count, CRC-32"
        self._table.attrs["columns"] = np.array([column.encode() for column in columns])
        self._row_count, self._checksums = 0, [0] * len(columns)
        self._pending: list[list[int]] = []

    def update(self, columns: Sequence[Array]) -> None:
        """Take the next rows of each column, in the dtype in which they are stored."""
        start = 0
        while start < len(columns[0]):
            stop = min(start + BLOCK_ROWS - self._row_count, len(columns[0]))
            self._checksums = [
                compute_checksum(column[start:stop], previous)
                for column, previous in zip(columns, self._checksums, strict=True)
            ]
            self._row_count += stop - start
            start = stop
            if self._row_count == BLOCK_ROWS:
                self.finish_block()

    def finish_block(self) -> None:
        """End the current block. Only the last block of a file may be incomplete."""
        if self._row_count:
            self._pending.append([self._row_count, *self._checksums])
            self._row_count, self._checksums = 0, [0] * len(self._checksums)

    def write_entries(self) -> None:
        """Append the finished entries. Call it after flushing their rows, so that a kill leaves no orphan."""
        if self._pending:
            self._table.resize(len(self._table) + len(self._pending), axis=0)
            self._table[-len(self._pending) :] = self._pending
            self._pending = []
