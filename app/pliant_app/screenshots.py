"""The rule for writing a screenshot: it replaces an earlier PNG image, and no other file."""

from collections.abc import Callable
from pathlib import Path

from pliant_core.files import check_output, has_signature, write_atomically
from pliant_core.interfaces.errors import PliantError

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def check_screenshot_path(path: Path) -> None:
    """Raise if `save_screenshot` would refuse `path`."""
    check_output(path, replace=has_signature(path, PNG_SIGNATURE))


def save_screenshot(path: Path, save_image: Callable[[str], bool]) -> None:
    """Write `path` with `save_image`, which takes a file name and returns whether it succeeded."""
    try:
        with write_atomically(path, replace=has_signature(path, PNG_SIGNATURE)) as temporary:
            if not save_image(str(temporary)):
                raise PliantError(f"Cannot write {path}.")
    except OSError as error:
        raise PliantError(f"Cannot write {path}: {error.strerror}.") from error
