"""Opens an HDF5 file safely: rejects one that is not a session, and recovers one that was never closed."""

import fcntl
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np

from pliant_core.files import HDF5_SIGNATURE
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.global_heap import is_heap_intact
from pliant_recordings.live_files import CACHE_BYTES, is_open_as_live, open_live_file
from pliant_recordings.records import FORMAT_VERSION
from pliant_recordings.superblock import mark_closed, read_superblock
from pliant_recordings.twin_stream import GROUPS

MAX_LINKS = 2000
MAX_ROWS = 100_000_000
MAX_CHUNK_BYTES = 64 << 20
MAX_EXPANSION = 1100
"""Declared bytes per byte of file. Deflate cannot exceed 1032, so a larger ratio is invalid."""
UNFLUSHED_BYTES = 1 << 20
"""HDF5 reserves space before it fills it, so a killed writer's file may be this much shorter than declared."""
HDF5_ERRORS = (OSError, RuntimeError, KeyError, ValueError, TypeError)
_BUILT_IN_FILTERS = {h5py.h5z.FILTER_DEFLATE, h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_FLETCHER32}


@contextmanager
def translate_read_errors(path: Path) -> Iterator[None]:
    """Convert h5py's exceptions for a damaged file into a `PliantError` that names `path`."""
    try:
        yield
    except HDF5_ERRORS as error:
        raise PliantError(f"{path} is damaged or cut short: {' '.join(str(error).split())}") from error


def open_file(path: Path) -> tuple[h5py.File, str]:
    """Open a session read-only, and return its state: `closed`, `live`, `recovered` or `unclosed`.

    `unclosed` is a cut-off file that is readable here but cannot be repaired now, as on a read-only disk.
    """
    if not path.is_file():
        raise PliantError(f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    with path.open("rb") as probe:
        if os.pread(probe.fileno(), len(HDF5_SIGNATURE), 0) != HDF5_SIGNATURE:
            raise PliantError(f"{path} is not a Pliant session; `pliant import` takes other kinds of log.")
        if not is_heap_intact(probe.fileno()):
            raise PliantError(
                f"{path} is damaged in its attributes, which describe every row. Copy it again."
            )
        state = _recover_if_unclosed(path, probe.fileno())
    with translate_read_errors(path):
        return _open_checked(path, is_unclosed=state in ("live", "unclosed")), state


def _recover_if_unclosed(path: Path, descriptor: int) -> str:
    """Return the file's state, after repairing it if no writer holds the shared lock on it."""
    block = read_superblock(descriptor)
    if block is None:
        return "closed"
    size = os.fstat(descriptor).st_size
    if size < block.end - block.is_unclosed * UNFLUSHED_BYTES:
        raise PliantError(f"{path} is truncated: it has {size:,} of {block.end:,} bytes. Copy it again.")
    if not block.is_unclosed:
        return "closed"
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        fcntl.flock(descriptor, fcntl.LOCK_SH)  # Waits only while another process is repairing it.
        block = read_superblock(descriptor)
        return "live" if block and block.is_unclosed else "closed"
    if is_open_as_live(path):  # HDF5 would not open it for the repair.
        return "unclosed"
    with translate_read_errors(path):
        with _open_checked(path, is_unclosed=True) as file:
            present, rows = select_recorded_signals(list_signal_datasets(file, path))
            lengths = {name: dataset.shape[0] for name, dataset in present.items()}
            if rows:  # A copy that stopped early must be refused, not padded.
                for name, length in lengths.items():
                    file[name][max(min(rows, length) - 1, 0) : rows]
        try:
            with path.open("r+b") as repair:
                mark_closed(repair.fileno())
        except OSError:
            return "unclosed"
        if uneven := [name for name, length in lengths.items() if length != rows]:
            with h5py.File(path, "r+", libver=("v110", "v110"), locking=False) as file:
                datasets = [file[name] for name in uneven]
                file.swmr_mode = True
                for dataset in datasets:
                    dataset.resize(rows, axis=0)
    return "recovered"


def _open_checked(path: Path, *, is_unclosed: bool) -> h5py.File:
    file = (
        open_live_file(path)
        if is_unclosed or is_open_as_live(path)
        else h5py.File(path, "r", rdcc_nbytes=CACHE_BYTES)
    )
    try:
        version = file.attrs.get("format_version")
        if not isinstance(version, int | np.integer) or version < 1:
            raise PliantError(f"{path} is an HDF5 file but not a Pliant session: it has no format_version.")
        if version > FORMAT_VERSION:
            raise PliantError(
                f"{path} has the newer format version {version}; this Pliant reads up to "
                f"{FORMAT_VERSION}. Update Pliant."
            )
    except BaseException:
        file.close()
        raise
    return file


def list_signal_datasets(file: h5py.File, path: Path) -> dict[str, h5py.Dataset]:
    """Validate every object in the file, and return the datasets that have a row per tick, by path."""
    links: list[bytes] = []

    def collect_link(name: bytes) -> bool | None:
        links.append(name)
        return len(links) > MAX_LINKS or None

    if file.id.links.visit(collect_link):
        raise PliantError(f"{path} is too large: it holds more than {MAX_LINKS} datasets and groups.")
    members = {name: get_validated_member(file, name, path) for name in map(bytes.decode, links)}
    signals = {
        name: item
        for name, item in members.items()
        if isinstance(item, h5py.Dataset) and name.split("/")[0] not in ("events", "details", "overview")
    }
    if "time_s" not in signals:
        raise PliantError(f"{path} is not a Pliant session: it has no time_s.")
    for name, dataset in signals.items():
        if not dataset.shape or dataset.dtype.kind not in "biuf":
            raise PliantError(f"{path} is not a Pliant session: {name} does not hold rows of numbers.")
    return signals


def select_recorded_signals(datasets: dict[str, h5py.Dataset]) -> tuple[dict[str, h5py.Dataset], int]:
    """Return the datasets, without a twin's if none ran, and the row count. A twin's lag in a live file."""
    twin = [name for name in datasets if name.startswith(GROUPS) and datasets[name].dtype.kind == "f"]
    rows = min(dataset.shape[0] for name, dataset in datasets.items() if name not in twin)
    if not any(datasets[name].shape[0] for name in twin):
        datasets = {name: dataset for name, dataset in datasets.items() if name not in twin}
    return datasets, rows


def get_validated_member(file: h5py.File, name: str, path: Path) -> h5py.Dataset | h5py.Group:
    """Return a dataset or group, after checking that it has no external data and a plausible size."""
    link_error = PliantError(f"{path} links to data elsewhere at {name}; Pliant follows no links.")
    if file.id.links.get_info(name.encode()).type != h5py.h5l.TYPE_HARD:
        raise link_error
    item = file[name]
    if not isinstance(item, h5py.Dataset):
        return item
    storage = item.id.get_create_plist()
    layout = storage.get_layout()
    if layout == h5py.h5d.VIRTUAL or storage.get_external_count():
        raise link_error
    if any(storage.get_filter(index)[0] not in _BUILT_IN_FILTERS for index in range(storage.get_nfilters())):
        raise PliantError(f"{path} stores {name} through a filter plug-in, which Pliant does not load.")
    shape, item_bytes = item.shape or (), item.dtype.itemsize
    chunk_bytes = math.prod(storage.get_chunk()) * item_bytes if layout == h5py.h5d.CHUNKED else 0
    if (
        math.prod(shape) * item_bytes > MAX_EXPANSION * file.id.get_filesize()
        or max(shape, default=0) > MAX_ROWS
        or chunk_bytes > MAX_CHUNK_BYTES
    ):
        raise PliantError(f"{path} is too large: {name} claims the shape {shape}.")
    return item
