"""One handle per process on a file that is still being written.

HDF5 gives all handles on a file one cache, refuses handles that differ in mode, and cannot refresh a dataset
that is open twice. So the readers of a live file share a reference-counted handle and its datasets.
"""

import threading
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import h5py

CACHE_BYTES = 1 << 18
"""Per dataset: two chunks of a compressed copy."""
"""For each dataset's chunks."""
_lock = threading.Lock()
_open_files: WeakValueDictionary[tuple[int, int], _LiveFile] = WeakValueDictionary()


class _LiveFile(h5py.File):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "r", rdcc_nbytes=CACHE_BYTES, swmr=True, locking=False)
        self._file_id, self._reader_count = _get_file_id(path), 0
        self._members: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        with _lock:
            if name not in self._members:
                self._members[name] = super().__getitem__(name)
            elif isinstance(self._members[name], h5py.Dataset):
                self._members[name].refresh()
            return self._members[name]

    def close(self) -> None:
        with _lock:
            self._reader_count -= 1
            if not self._reader_count:
                del _open_files[self._file_id]
                super().close()


def is_open_as_live(path: Path) -> bool:
    """Return whether this process has had `path` open since it was live."""
    return _get_file_id(path) in _open_files


def open_live_file(path: Path) -> h5py.File:
    """Return a handle whose datasets are up to date whenever they are looked up. Close it exactly once."""
    with _lock:
        file = _open_files.get(_get_file_id(path)) or _LiveFile(path)
        _open_files[file._file_id] = file
        file._reader_count += 1
        return file


def _get_file_id(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
