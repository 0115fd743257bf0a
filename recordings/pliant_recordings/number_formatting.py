"""Rows as text, with every number in its shortest form that reads back exactly."""

from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np
import orjson

from pliant_core.interfaces.arrays import Array
from pliant_recordings.progress import Progress
from pliant_recordings.session import Session
from pliant_recordings.signals import Channel

BLOCK_ROWS = 1024


def iterate_formatted_rows(
    session: Session,
    channels: list[Channel],
    rows: slice,
    format_numbers: Callable[[Array], bytes],
    progress: Progress,
) -> Iterator[tuple[int, list[bytes]]]:
    """Yield blocks of rows as comma-separated numbers, each in its shortest round-trip form."""
    paths = {channel.path for channel in channels}
    runs = [
        list(run) for _, run in groupby(channels, lambda channel: _get_export_dtype(session, channel.path))
    ]
    for start in range(rows.start, rows.stop, BLOCK_ROWS):
        stop = min(start + BLOCK_ROWS, rows.stop)
        flat = {path: session.read(path, start, stop).reshape(stop - start, -1) for path in paths}
        parts = []
        for run in runs:
            table: Array = np.array(
                [flat[item.path][:, item.column] for item in run], _get_export_dtype(session, run[0].path)
            )
            parts.append(format_numbers(table.T.copy())[2:-2].split(b"],["))
        yield start, list(map(b",".join, zip(*parts, strict=True)))
        progress((stop - rows.start) / (rows.stop - rows.start))


def _get_export_dtype(session: Session, path: str) -> type:
    stored = (session.signals.get(path) or session.derived[path]).dtype
    floats = np.float32 if stored.itemsize <= 4 else np.float64
    return {"f": floats, "i": np.int64}.get(stored.kind, np.uint64)


def format_json_numbers(table: Array) -> bytes:
    """Format `table` as JSON, with null for non-finite values."""
    return orjson.dumps(table, option=orjson.OPT_SERIALIZE_NUMPY)
