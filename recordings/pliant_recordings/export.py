"""Sessions as CSV and as MCAP."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pliant_core.files import write_atomically
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.crop import select_rows
from pliant_recordings.mcap_export import SceneSource, write_mcap
from pliant_recordings.number_formatting import format_json_numbers, iterate_formatted_rows
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.session import Session
from pliant_recordings.signals import Channel
from pliant_recordings.spreadsheets import escape_formula


def export_table(
    session: Session,
    output: Path,
    start_s: float = 0.0,
    stop_s: float | None = None,
    signals: Sequence[str] = (),
    progress: Progress = ignore_progress,
    scene: SceneSource | None = None,
) -> Path:
    """Write the rows between two times as CSV or MCAP, by the output's suffix. No `signals` means all.

    `scene` adds messages to an MCAP file; `pliant_app.exporting.export` passes those for Foxglove's 3D panel.
    """
    if output.suffix.lower() not in (".csv", ".mcap"):
        raise PliantError(f"Cannot tell the format of {output}; end its name in .csv or .mcap.")
    rows, channels = select_rows(session, start_s, stop_s), _select_channels(session, signals)
    with write_atomically(output) as temporary_path:
        if output.suffix.lower() == ".csv":
            _write_csv(session, temporary_path, rows, channels, progress)
        else:
            write_mcap(session, temporary_path, rows, channels, scene, progress)
    return output


def _write_csv(
    session: Session, path: Path, rows: slice, channels: list[Channel], progress: Progress
) -> None:
    """Write a row per tick and a column per channel, with events in the last one."""
    clocks = [session.get_channel(name) for name in ("time_s", "elapsed_s") if name in session]
    channels = clocks + [channel for channel in channels if channel not in clocks]
    events = defaultdict(list)
    for event in session.events:
        events[session.row_at(event.elapsed_s)].append(f"{event.kind}: {event.text}")
    names = [f"{item.name} [{item.units}]" if item.units not in ("", "1") else item.name for item in channels]
    with path.open("wb") as file:
        file.write(_format_csv_line([*map(escape_formula, names), "events"]))
        for start, lines in iterate_formatted_rows(session, channels, rows, _format_csv_numbers, progress):
            for row, line in enumerate(lines, start):
                ending = (
                    _format_csv_line(["", escape_formula("; ".join(events[row]))])
                    if row in events
                    else b",\r\n"
                )
                file.write(line + ending)


def _format_csv_line(cells: list[str]) -> bytes:
    csv.writer(text := io.StringIO()).writerow(cells)
    return text.getvalue().encode()


def _select_channels(session: Session, names: Sequence[str]) -> list[Channel]:
    """Return the channels that each of `names` is a prefix of, such as `state`; all if there are no names."""
    if not names:
        return [channel for channel in session.channels.values() if channel.path in session]
    selected: dict[Channel, None] = {}
    for name in names:
        matches = [
            item for key, item in session.channels.items() if f"{key}/".startswith(f"{name.strip('/')}/")
        ]
        selected |= dict.fromkeys(matches or [session.get_channel(name)])
    return list(selected)


def _format_csv_numbers(table: Array) -> bytes:
    """Format `table` as JSON does, except that NaN is empty and infinity is `inf`."""
    non_finite = table[~np.isfinite(table)].tolist()
    replacements = tuple(b"" if value != value else b"%g" % value for value in non_finite)
    return format_json_numbers(table).replace(b"null", b"%b") % replacements
