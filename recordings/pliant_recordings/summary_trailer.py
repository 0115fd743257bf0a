"""A closed session's summary: a line of JSON after the end of its HDF5 data, which HDF5 ignores.

It duplicates data in the file, for sessions that the library's cache has not seen: opening one takes about 25 ms, and
reading this line 0.04 ms. A program that modifies the file truncates the summary, and the library then opens it.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.records import FORMAT_VERSION, Notes
from pliant_recordings.superblock import read_superblock

MAX_BYTES = 1 << 20
SEARCHABLE_KINDS = ("marker", "trip", "stop", "fall")
"""The kinds of event whose text can be searched for."""


class SessionSummary(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    session_id: str
    created: str
    source_kind: str
    task: str
    duration_s: float
    missing_rows: int
    notes: Notes
    remarks: str


def join_remarks(texts: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, texts)))[:20_000]


def write_summary(descriptor: int, summary: SessionSummary) -> None:
    """Replace whatever follows the HDF5 data with `summary`."""
    if block := read_superblock(descriptor):
        line = msgspec.json.encode(summary) + b"\n"
        os.ftruncate(descriptor, block.end + os.pwrite(descriptor, line, block.end))


def read_summary(path: Path) -> SessionSummary | None:
    if not path.is_file():
        return None
    with path.open("rb", buffering=0) as file:
        block = read_superblock(file.fileno())
        size = os.fstat(file.fileno()).st_size
        if block is None or block.is_unclosed or not 0 < size - block.end <= MAX_BYTES:
            return None
        try:
            summary = msgspec.json.decode(
                os.pread(file.fileno(), size - block.end, block.end), type=SessionSummary
            )
        except msgspec.DecodeError, UnicodeError, RecursionError, PliantError:
            return None
    return summary if summary.format_version <= FORMAT_VERSION else None
