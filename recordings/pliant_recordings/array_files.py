"""NumPy files and pickles, read so that no file can run code."""

import math
import pickle
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.tables import check_size

MAX_LOADED_BYTES = 1 << 30
_READ_ERRORS = (
    *(ValueError, EOFError, MemoryError, OverflowError, RuntimeError, TypeError, LookupError, AttributeError),
    *(TokenError, zipfile.BadZipFile, zlib.error, pickle.UnpicklingError),
)


class ArrayFile:
    """An `.npy` file, read in parts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        array = np.lib.format.open_memmap(path, mode="r")
        self.shape, self.dtype = array.shape, array.dtype

    def read_rows(self, start: int, stop: int) -> Array:
        """Return flattened rows. The file is mapped anew each time, so that its pages do not stay resident."""
        rows = np.array(np.lib.format.open_memmap(self._path, mode="r")[start:stop])
        return rows.reshape(len(rows), math.prod(self.shape[1:]))


def open_arrays(path: Path, scratch_directory: Path) -> dict[str, ArrayFile]:
    """Open an `.npy` file, or unpack an `.npz` file under `scratch_directory`. Pickled objects are refused."""
    with _translate_errors(path):
        if path.suffix.lower() == ".npy":
            return {path.stem: ArrayFile(path)}
        arrays = {}
        for name, member in _iterate_members(path, None):
            with tempfile.NamedTemporaryFile(dir=scratch_directory, delete=False) as file:
                shutil.copyfileobj(member, file)
            arrays[name] = ArrayFile(Path(file.name))
        return arrays


def load_arrays(path: Path) -> dict[str, Array]:
    """Return the arrays of an `.npz` file or of a pickled dictionary. Other entries, such as None, are empty."""
    with _translate_errors(path):
        if path.suffix.lower() == ".npz":
            entries = {
                name: _read_member(member) for name, member in _iterate_members(path, MAX_LOADED_BYTES)
            }
        else:
            check_size(path, path.stat().st_size, MAX_LOADED_BYTES)
            with path.open("rb") as file:
                entries = _unwrap_dictionary(_DataUnpickler(file).load())
        arrays = {str(name): np.asarray(_resolve_records(value)) for name, value in entries.items()}
        return {name: np.empty(0) if array.dtype.hasobject else array for name, array in arrays.items()}


@contextmanager
def _translate_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        raise PliantError(f"{path} is truncated, or holds more than plain NumPy arrays: {error}") from error


def _iterate_members(path: Path, max_bytes: int | None) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        check_size(path, sum(member.file_size for member in members), max_bytes)
        for member in members:
            with archive.open(member) as file:
                yield member.filename.removesuffix(".npy"), file


def _unwrap_dictionary(content: object) -> dict:
    """A dictionary whose only entry is another, as under a motion's name, stands for that one."""
    if not isinstance(content, dict):
        raise ValueError("it is not a dictionary of arrays")
    first = next(iter(content.values()), None)
    return first if len(content) == 1 and isinstance(first, dict) else content


def _read_member(file: IO[bytes]) -> object:
    is_version_1 = np.lib.format.read_magic(file) == (1, 0)
    read_header = np.lib.format.read_array_header_1_0 if is_version_1 else np.lib.format.read_array_header_2_0
    if read_header(file)[2].hasobject:
        return _DataUnpickler(file).load()
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


class _Record:
    """Stands in for a NumPy constructor, and only stores what the pickle passes to it.

    NumPy's own constructors trust their arguments, so even an allow-list of them could corrupt memory.
    """

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments
        self.state: Any = None

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.split(".")[0] == "numpy" and name in (
            "_reconstruct",
            "_frombuffer",
            "ndarray",
            "dtype",
            "scalar",
        ):
            return type(name, (_Record,), {})
        if (module, name) == ("_codecs", "encode"):  # Protocol 2 stores bytes as text.
            return lambda text, _: text.encode("latin-1")
        if (module, name) == ("collections", "OrderedDict"):
            return dict
        raise pickle.UnpicklingError(f"it would call {module}.{name}, and Pliant runs no code from a file")


def _resolve_records(value: Any, depth: int = 0) -> Any:
    """Build the arrays that `_Record`s describe. Anything but numbers, text and lists of them becomes None."""
    if isinstance(value, list | tuple):
        return [_resolve_records(item, depth + 1) for item in value] if depth < 2 else None
    if not isinstance(value, _Record):
        return value if isinstance(value, np.ndarray | int | float | str) else None
    match type(value).__name__:
        case "_reconstruct":
            shape, dtype, is_fortran, data = value.state[-4:]
        case "_frombuffer":
            data, dtype, shape, order = value.arguments[:4]
            is_fortran = order == "F"
        case _:
            (dtype, data), shape, is_fortran = value.arguments, (), False
    if isinstance(data, list):  # An array of objects.
        return _resolve_records(data[0] if shape == () else data, depth)
    item_type = np.dtype(str(dtype.arguments[0])).newbyteorder(dtype.state[1])
    return np.frombuffer(data, item_type).reshape(shape, order="F" if is_fortran else "C")
