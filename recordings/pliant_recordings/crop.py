"""Copying a part of a session to a new file."""

import itertools
import math
import uuid
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pliant_core.files import write_atomically
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.files import find_videos, get_video_path
from pliant_recordings.integrity import DamageError
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.records import Details, format_missing_rows
from pliant_recordings.session import Session
from pliant_recordings.writer import SessionWriter
from pliant_recordings.zero_runs import find_true_runs

COARSE_STEPS = {
    "rad": 2**-11,
    "rad/s": 2**-6,
    "N": 2**-3,
    "N m": 2**-4,
    "N, N m": 2**-3,
    "m": 2**-12,
    "m/s": 2**-9,
    "m/s^2": 2**-6,
}
"""A coarse copy's quantisation step, by units: under 0.03°, 0.13 N and 0.25 mm. Powers of two compress well."""


def select_rows(session: Session, start_s: float, stop_s: float | None) -> slice:
    """Return the rows from `start_s` to `stop_s`; raise `PliantError` if there are none."""
    rows = session.find_rows_between(start_s, stop_s)
    if rows.start >= rows.stop or math.isnan(start_s + (stop_s or 0)):
        end = "its end" if stop_s is None else f"{stop_s:g} s"
        raise PliantError(
            f"{session.path} has no rows from {start_s:g} s to {end}; it lasts {session.duration_s:g} s."
        )
    return rows


def crop(
    session: Session,
    output: Path | str,
    start_s: float = 0.0,
    stop_s: float | None = None,
    *,
    coarse: bool = False,
    without: Collection[str] = (),
    substitutes: Mapping[str, Array] | None = None,
    policy: str | None = None,
    calibration: str | None = None,
    title: str | None = None,
    progress: Progress = ignore_progress,
) -> Path:
    """Write the rows between two times to a compressed session, with their events, videos and edited notes.

    `coarse` rounds for a small file to show around, and `without` leaves signals out. `substitutes` are
    signals with a row for each of the session's, as another `policy` would have given them.
    Damaged rows are left out, as a gap with an event of kind `damage`.
    """
    rows, substitutes = select_rows(session, start_s, stop_s), substitutes or {}
    if unknown := set(without) - (set(session.signals) - {"time_s"}):
        raise PliantError(f"Cannot leave out {', '.join(sorted(unknown))}: not a signal that may be dropped.")
    fields = {path: session.dtype[path] for path in session.signals if path not in without}
    stored_paths = [path for path in fields if path not in substitutes]
    blocks = [slice(start, min(start + 2048, rows.stop)) for start in range(rows.start, rows.stop, 2048)]
    is_intact = np.concatenate([session.find_intact_rows(block, stored_paths) for block in blocks])
    runs = [(rows.start + start, rows.start + stop) for start, stop in find_true_runs(is_intact)]
    if not runs:
        raise DamageError(
            f"{session.path} is damaged {'; '.join(map(str, session.damage))}. No intact row remains."
        )
    session.require_metadata("attributes")
    first_s, last_s = session.get_row_time(runs[0][0]), session.get_row_time(runs[-1][1] - 1)
    fields |= {path: np.dtype((np.float32, values.shape[1:])) for path, values in substitutes.items()}
    dtype = np.dtype(list(fields.items()))
    units = {"estimate/wrench": "N, N m"} | {path: signal.units for path, signal in session.signals.items()}
    header = replace(session.header, session_id=uuid.uuid4().hex, task=session.task)
    trial = [event.elapsed_s for event in session.events if event.kind == "task"] or [0.0, session.duration_s]
    details = _crop_details(
        session, first_s, last_s, first_s <= trial[0] and trial[-1] <= last_s and not substitutes
    )
    if title is not None:
        details = replace(details, notes=replace(details.notes, title=title))
    with (
        ExitStack() as video_outputs,
        SessionWriter(
            Path(output),
            replace(header, policy=policy or header.policy, calibration=calibration or header.calibration),
            dtype,
            units=units,
            choices={path: signal.choices for path, signal in session.signals.items() if signal.choices},
            details=details,
            compact=True,
            detect_events=False,
        ) as writer,
    ):
        if not substitutes and find_videos(session.path):
            from pliant_recordings.video import open_videos

            with open_videos(session) as videos:
                for name, video in videos.items():
                    video_path = video_outputs.enter_context(
                        write_atomically(get_video_path(Path(output), name))
                    )
                    video.copy_range(video_path, first_s, last_s, header.session_id)
        for start, stop, mode in session.modes:
            if start <= last_s and (stop > first_s or stop == session.duration_s):
                writer.add_event("mode", mode, max(start - first_s, 0.0))
        for event in session.events:
            is_inside = first_s <= event.elapsed_s <= last_s and event.kind != "mode"
            if is_inside and (event.kind, event.elapsed_s) != ("gap", first_s):
                writer.add_event(event.kind, event.text, event.elapsed_s - first_s, event.count)
        for damage in session.damage:
            writer.add_event(
                "damage",
                f"The original is damaged {damage}",
                min(max(damage.start_s, first_s), last_s) - first_s,
            )
        for (_, stop), (start, _) in itertools.pairwise(runs):
            # Rounded as the writer rounds its clock, so that the event falls on the row after the gap.
            gap_s = round(session.get_row_time(start) - first_s, 9)
            writer.add_event("gap", f"{format_missing_rows(start - stop)}, damaged", gap_s, start - stop)
        for start, stop in (
            (start, min(start + 2048, end)) for first, end in runs for start in range(first, end, 2048)
        ):
            block = np.empty(stop - start, dtype)
            for path in fields:
                values = (
                    substitutes[path][start:stop] if path in substitutes else session.read(path, start, stop)
                )
                block[path] = _quantise_values(values, path, units[path]) if coarse else values
            writer.append(block)
            progress((stop - rows.start) / (rows.stop - rows.start))
    return Path(output)


def _crop_details(session: Session, first_s: float, last_s: float, has_whole_trial: bool) -> Details:
    """Return the details from `first_s` to `last_s`. Scores are kept only if `has_whole_trial`."""
    stretches = tuple(
        replace(
            interval,
            start_s=max(interval.start_s - first_s, 0.0),
            stop_s=min(interval.stop_s, last_s) - first_s,
        )
        for interval in session.stretches
        if interval.stop_s is not None and interval.start_s <= last_s and interval.stop_s >= first_s
    )
    notes = replace(session.notes, stretches=stretches, markers=())
    details = replace(
        session.details,
        task=session.task,
        notes=notes,
        original_id=session.details.original_id or session.header.session_id,
    )
    return details if has_whole_trial else replace(details, scores={}, result={})


def _quantise_values(values: Array, path: str, units: str) -> Array:
    if values.dtype != np.float32:
        return values
    step = 2**-20 if units == "s" else 2**-3 if "latent" in path else COARSE_STEPS.get(units, 2**-12)
    return np.rint(values / step) * step + 0.0  # Adding zero turns −0 into 0.
