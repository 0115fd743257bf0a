"""Atomic file output. Every file that a command or dialog writes goes through `write_atomically`."""

import errno
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pliant_core.interfaces.errors import PliantError

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


@contextmanager
def write_atomically(path: Path, *, replace: bool = False, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a temporary path to write, which becomes `path` only if the block raises nothing.

    An existing file is refused, unless `replace` is set. A session or one of `inputs` is always refused.
    """
    inputs = tuple(inputs)
    check_output(path, replace=replace, inputs=inputs)
    temporary = make_temporary_path(path)
    try:
        yield temporary
        with temporary.open("rb") as file:
            os.fsync(file.fileno())
        if replace:
            check_output(path, replace=True, inputs=inputs)
            temporary.replace(path)
        else:
            rename_exclusively(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def replace_content(path: Path, content: bytes) -> None:
    """Create or replace `path` with `content`, through `write_atomically`."""
    with write_atomically(path, replace=True) as temporary:
        temporary.write_bytes(content)


def check_output(path: Path, *, replace: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Raise if `write_atomically` would refuse `path`. Call it before long work."""
    if not os.path.lexists(path):
        return
    if not replace:
        raise _make_exists_error(path)
    if path.suffix.lower() in (".h5", ".hdf5") or has_signature(path, HDF5_SIGNATURE):
        raise PliantError(f"{path} is a session, which Pliant never replaces; choose another name.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise PliantError(f"{path} is an input of this command; choose another name for the output.")


def has_signature(path: Path, signature: bytes) -> bool:
    """Whether `path` is a regular file that starts with `signature`."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(signature)) == signature


def make_temporary_path(path: Path) -> Path:
    """Return an unused hidden name beside `path`, with the same suffix. The directory is created."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".pliant-{uuid.uuid4().hex[:12]}{path.suffix}")


def rename_exclusively(temporary: Path, path: Path) -> None:
    """Rename `temporary` to `path`, unless `path` exists."""
    try:
        try:
            os.link(temporary, path)
        except OSError as error:
            if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
                raise
            path.touch(exist_ok=False)  # FAT and some network file systems have no hard links.
            temporary.replace(path)
    except FileExistsError as error:
        raise _make_exists_error(path) from error
    finally:
        temporary.unlink(missing_ok=True)


def _make_exists_error(path: Path) -> PliantError:
    return PliantError(f"{path} already exists, and Pliant does not overwrite it; choose another name.")
