"""Time alignment of sessions."""

from collections.abc import Sequence

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.session import Session

START, CLOCK = "start", "clock"


def find_anchors(session: Session) -> dict[str, float]:
    """Return the times by which a session can be aligned, on its own clock.

    They are its `start`, the zero of the endpoint's `clock`, and the first event of each kind and text.
    """
    times = {START: 0.0, CLOCK: -float(session.read("time_s", 0, 1).sum())}
    for event in session.events:
        if event.kind != "mode":
            times.setdefault(event.kind, event.elapsed_s)
        if event.kind in ("mode", "marker", "task") and event.text:
            times.setdefault(f"{event.kind}: {event.text}", event.elapsed_s)
    return times


def find_common_anchors(sessions: Sequence[Session]) -> list[str]:
    first, *others = map(find_anchors, sessions)
    return [name for name in first if all(name in other for other in others)]


def compute_shifts(sessions: Sequence[Session], anchor: str = START) -> list[float]:
    """Return the time offset for each session that aligns its `anchor` with the first session's."""
    if anchor not in (common := find_common_anchors(sessions)):
        choices = ", ".join(f'"{name}"' for name in common[:12])
        raise PliantError(f'Not all of these sessions have "{anchor}"; choose from {choices}.')
    anchor_times = [find_anchors(session)[anchor] for session in sessions]
    return [anchor_times[0] - anchor_time for anchor_time in anchor_times]
