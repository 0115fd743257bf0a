"""The sessions in the workspace, listed from a cache that the files themselves can always rebuild."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

import msgspec

from pliant_core.files import replace_content
from pliant_core.interfaces.errors import PliantError
from pliant_core.workspace import ensure_directory, get_workspace
from pliant_recordings.notes import SAMPLES, SUFFIX, get_notes_path, read_notes
from pliant_recordings.records import Notes
from pliant_recordings.session import Session
from pliant_recordings.summary_trailer import SEARCHABLE_KINDS, SessionSummary, join_remarks, read_summary

CACHE_FILE = "library-2.json"
FILTERS = ("task", "source", "outcome", "tag", "condition")


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """One session in the library."""

    path: str
    created: str = ""
    source: str = ""
    task: str = ""
    duration_s: float = 0.0
    missing_rows: int = 0
    notes: Notes = Notes()
    remarks: str = ""
    """The texts of markers and faults, for searching."""
    live: bool = False
    problem: str = ""
    """Why it cannot be opened."""

    @property
    def name(self) -> str:
        return self.notes.title or Path(self.path).stem

    @property
    def state(self) -> str:
        """The outcome, unless the session is unreadable, being recorded or excluded."""
        flags = {"unreadable": self.problem, "recording": self.live, "excluded": self.notes.exclusion}
        return next((name for name, is_set in flags.items() if is_set), self.notes.outcome)

    def get_filter_values(self, kind: str) -> tuple[str, ...]:
        """Return the entry's values for `kind`, one of `FILTERS`."""
        single = {
            "task": self.task,
            "source": self.source,
            "outcome": self.notes.outcome,
            "condition": self.notes.condition,
        }
        return self.notes.tags if kind == "tag" else (single[kind],) if single[kind] else ()


Fingerprint = tuple[int, int, int, int]
_Cache = dict[str, tuple[Fingerprint, Entry]]


def list_sessions(directories: Iterable[Path] | None = None) -> list[Entry]:
    """Return the sessions under `directories`, newest first; by default the workspace's and the samples."""
    roots = (
        [ensure_directory("sessions"), SAMPLES]
        if directories is None
        else [root.resolve() for root in directories]
    )
    cache_path = get_workspace() / CACHE_FILE
    try:
        cache = msgspec.json.decode(cache_path.read_bytes(), type=_Cache)
    except OSError, msgspec.DecodeError:
        cache = {}
    found: _Cache = {}
    for path, fingerprint in (item for root in roots for item in _scan_directory(root)):
        cached = cache.get(path)
        is_fresh = cached and cached[0] == fingerprint and not (cached[1].live or cached[1].problem)
        found[path] = cached if cached and is_fresh else (fingerprint, read_entry(Path(path)))
    if directories is None and found != cache:
        with contextlib.suppress(OSError, PliantError):  # On a full disk the list is merely slower next time.
            replace_content(cache_path, msgspec.json.encode(found))
    return sorted((entry for _, entry in found.values()), key=lambda e: (e.created, e.path), reverse=True)


def search(entries: Iterable[Entry], text: str = "", **filters: str | None) -> list[Entry]:
    """Return the entries that hold every word of `text` and match each of `FILTERS` that is given."""
    words = text.casefold().split()

    def is_match(entry: Entry) -> bool:
        for kind, required in filters.items():
            if required and required.casefold() not in map(str.casefold, entry.get_filter_values(kind)):
                return False
        notes = entry.notes
        parts = (Path(entry.path).stem, entry.created[:10], entry.source, entry.task, entry.remarks)
        searchable_text = " ".join(
            (
                *parts,
                notes.title,
                notes.operator,
                notes.outcome,
                notes.condition,
                notes.exclusion,
                notes.text,
                *notes.tags,
            )
        )
        return all(word in searchable_text.casefold() for word in words)

    return list(filter(is_match, entries))


def group_by_condition(entries: Iterable[Entry]) -> dict[tuple[str, str], list[Entry]]:
    """Return the entries by task and condition, sorted by those, with unlabelled entries last."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in sorted(entries, key=lambda e: (not e.notes.condition, e.task, e.notes.condition)):
        groups.setdefault((entry.task, entry.notes.condition), []).append(entry)
    return groups


def describe_group(task: str, condition: str, entries: Sequence[Entry]) -> str:
    """Return a heading such as "wiping, soft: 5 sessions, 1 excluded"."""
    name = ", ".join(filter(None, (task, condition or "no condition")))
    excluded_count = sum(bool(entry.notes.exclusion) for entry in entries)
    return (
        f"{name}: {len(entries)} session{'s' * (len(entries) != 1)}"
        + f", {excluded_count} excluded" * bool(excluded_count)
    )


def collect_session_paths(
    locations: Iterable[Path], day: str | None = None, task: str | None = None, conditions: Sequence[str] = ()
) -> list[Path]:
    """Return the files in `locations` and the sessions under its directories, oldest first.

    With a `day`, "today" or YYYY-MM-DD, directories are filtered by it. `task` and `conditions` filter files too,
    and the result is in the order of `conditions`. With any filter, the workspace is the default location.
    """
    try:
        prefix = "" if day is None else str(date.today() if day == "today" else date.fromisoformat(day))
    except ValueError as error:
        raise PliantError(f'"{day}" is not a day; write "today" or YYYY-MM-DD.') from error
    is_filtered = bool(day or task or conditions)
    entries: list[Entry] = []
    for location in list(locations) or [ensure_directory("sessions")] * is_filtered:
        if location.is_dir():
            entries += [
                entry for entry in reversed(list_sessions([location])) if entry.created.startswith(prefix)
            ]
        elif (entry := read_entry(location)).problem:
            raise PliantError(entry.problem)
        else:
            entries.append(entry)
    paths = []
    for condition in conditions or [""]:
        if not (matches := search(entries, task=task, condition=condition)):
            criteria = {
                "is from": prefix,
                "has the task": task and f'"{task}"',
                "has the condition": condition and f'"{condition}"',
            }
            unmet = " and ".join(f"{phrase} {value}" for phrase, value in criteria.items() if value)
            raise PliantError(
                f"No session {unmet}."
                if unmet
                else "Name sessions, a directory of them, a --day or a --condition."
            )
        paths += [Path(entry.path) for entry in matches]
    return paths


def read_entry(path: Path) -> Entry:
    try:
        summary, live = (found, False) if (found := read_summary(path)) else _build_summary(path)
        notes = read_notes(path, summary.session_id) or summary.notes
    except (PliantError, OSError) as error:
        return Entry(path=str(path), problem=str(error))
    return Entry(
        path=str(path),
        created=summary.created,
        source=summary.source_kind,
        task=summary.task,
        duration_s=summary.duration_s,
        missing_rows=summary.missing_rows,
        notes=msgspec.structs.replace(notes, stretches=(), markers=()),
        remarks=join_remarks((summary.remarks, *(marker.text for marker in notes.markers))),
        live=live,
    )


def _build_summary(path: Path) -> tuple[SessionSummary, bool]:
    """Return the summary of a file that stores none, and whether it is still being written."""
    with Session(path) as session:
        summary = SessionSummary(
            session_id=session.header.session_id,
            created=session.header.created,
            source_kind=session.source_kind,
            task=session.task,
            duration_s=session.duration_s,
            missing_rows=session.missing_rows,
            notes=session.notes,
            remarks=join_remarks(event.text for event in session.events if event.kind in SEARCHABLE_KINDS),
        )
        return summary, session.is_live


def _scan_directory(root: Path) -> Iterable[tuple[str, Fingerprint]]:
    for parent, _, names in os.walk(root):
        present = set(names)
        for name in names:
            if name.endswith((".h5", ".hdf5")) and not name.startswith("."):
                path = Path(parent, name)
                edited = (0, 0)
                with contextlib.suppress(OSError):
                    if root == SAMPLES or name + SUFFIX in present:
                        edited = _get_size_and_mtime(get_notes_path(path))
                with contextlib.suppress(OSError):
                    yield str(path), (*_get_size_and_mtime(path), *edited)


def _get_size_and_mtime(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
