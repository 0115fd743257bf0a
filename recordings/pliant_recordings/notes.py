"""Notes edited after recording. They are stored in a sidecar file, so the data is never opened for writing."""

from pathlib import Path

import msgspec

from pliant_core.files import replace_content
from pliant_core.interfaces.errors import PliantError
from pliant_core.workspace import get_workspace
from pliant_recordings.records import FORMAT_VERSION, Notes

SUFFIX = ".notes.json"
MAX_BYTES = 16 << 20
_PACKAGE = Path(__file__).parent
SAMPLES = (_PACKAGE.parent if _PACKAGE.parent.name == "recordings" else _PACKAGE) / "samples"
"""One session of each task in a checkout; in a wheel, just one."""


class _NotesFile(msgspec.Struct):
    format_version: int
    session_id: str
    notes: Notes


def get_notes_path(session: Path) -> Path:
    """Return where a session's edited notes are kept: beside it, or for a shipped one in the workspace."""
    directory = get_workspace() / "sessions" if session.absolute().parent == SAMPLES else session.parent
    return directory / (session.name + SUFFIX)


def read_notes(session: Path, session_id: str) -> Notes | None:
    """Return the edited notes, unless there are none or they belong to an earlier file of the same name."""
    path = get_notes_path(session)
    if not path.is_file():
        return None
    if path.stat().st_size > MAX_BYTES:
        raise PliantError(f"The notes in {path} are larger than {MAX_BYTES >> 20} MB.")
    try:
        edited = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_NotesFile)
    except (msgspec.DecodeError, UnicodeError, RecursionError, PliantError) as error:
        raise PliantError(f"Cannot read the notes in {path}: {error}. Repair or remove that file.") from error
    if edited.format_version > FORMAT_VERSION:
        raise PliantError(f"{path} has the newer format version {edited.format_version}. Update Pliant.")
    return edited.notes if edited.session_id == session_id else None


def write_notes(session: Path, session_id: str, notes: Notes) -> None:
    """Replace the edited notes atomically."""
    path = get_notes_path(session)
    try:
        replace_content(
            path, msgspec.json.format(msgspec.json.encode(_NotesFile(FORMAT_VERSION, session_id, notes)))
        )
    except OSError as error:
        raise PliantError(f"Cannot save the notes in {path}: {error.strerror}.") from error
