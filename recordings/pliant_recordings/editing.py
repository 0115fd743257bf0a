"""Adding markers and training labels to a finished session."""

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.crop import select_rows
from pliant_recordings.records import Event, TimeInterval
from pliant_recordings.session import Session


def add_marker(session: Session, elapsed_s: float, text: str) -> None:
    if not 0 <= elapsed_s <= session.duration_s:
        raise PliantError(f"{session.path} lasts {session.duration_s:g} s, so it has no {elapsed_s:g} s.")
    session.edit_notes(markers=(*session.notes.markers, Event(elapsed_s, "marker", text)))


def add_stretch(session: Session, stretch: TimeInterval) -> None:
    """Label an interval. Only payloads at different sites may overlap."""
    select_rows(session, stretch.start_s, stretch.stop_s)
    for other in session.stretches:
        is_other_site = stretch.site and other.site and stretch.site != other.site
        if not is_other_site and _is_overlapping(other, stretch.start_s, stretch.stop_s):
            raise PliantError(
                f'From {other.start_s:.2f} s to {other.stop_s:.2f} s is already labelled "{other.label}"; '
                "remove that label first."
            )
    session.edit_notes(stretches=(*session.notes.stretches, stretch))


def remove_labels(session: Session, start_s: float, stop_s: float) -> None:
    """Remove the labels that overlap `start_s` to `stop_s`, and the markers added there after recording."""
    session.edit_notes(
        stretches=tuple(
            item for item in session.notes.stretches if not _is_overlapping(item, start_s, stop_s)
        ),
        markers=tuple(item for item in session.notes.markers if not start_s <= item.elapsed_s <= stop_s),
    )


def _is_overlapping(stretch: TimeInterval, start_s: float, stop_s: float | None) -> bool:
    ends_before = stretch.stop_s is not None and stretch.stop_s < start_s
    return not ends_before and (stop_s is None or stretch.start_s <= stop_s)
