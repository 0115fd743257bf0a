"""A twin beside a recording."""

import uuid
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import msgspec
import numpy as np

from pliant_core.control.telemetry import Column, make_row_dtype
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.workspace import get_workspace
from pliant_recordings import Header, Session, SessionWriter, open_session
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.recorder import CHOICES
from pliant_recordings.records import Details
from pliant_recordings.summary import describe_twins
from pliant_twin.compare.comparison import Comparison
from pliant_twin.compare.gaps import GapMeter, GapReport, format_first_alarm

MAX_RETURNED_ROWS = 20_000
"""A longer session is decimated to this many returned rows; the report and `output` use all."""
RECORDED = "recorded"
"""The mode that runs no twin, and reads the one that the session holds."""


def compare_session(
    path: Path,
    mode: str = "predict",
    twin: Path | None = None,
    policy: Path | None = None,
    output: Path | None = None,
    progress: Progress = ignore_progress,
    max_rows: int = MAX_RETURNED_ROWS,
) -> tuple[Array, GapReport]:
    """Return both streams as rows, and the gaps over the whole session. `output` saves them as a session."""
    with open_session(path) as session:
        if mode != RECORDED:
            return _run_twin(
                session,
                mode,
                twin,
                policy or find_workspace_policy(session.header.policy),
                output,
                max_rows,
                progress,
            )
        if twin or policy or output:
            raise PliantError("A recorded twin is read as it is, with no profile, policy or output.")
        return _read_twin(session, max_rows, progress)


def find_workspace_policy(name: str) -> Path | None:
    """Return the workspace's policy that a session names, or else None for the shipped one."""
    bundle = get_workspace() / "runs" / Path(name).name / "policy"
    return bundle if bundle.is_dir() else None


def _run_twin(
    session: Session,
    mode: str,
    twin: Path | None,
    policy: Path | None,
    output: Path | None,
    max_rows: int,
    progress: Progress,
) -> tuple[Array, GapReport]:
    columns = tuple(
        Column(signal.path, signal.units, signal.shape, session.dtype[signal.path].base.str)
        for signal in session.signals.values()
        if signal.path != "elapsed_s"
    )
    comparison = Comparison(session.robot(), columns, mode, twin, policy)
    header = msgspec.structs.replace(session.header, session_id=uuid.uuid4().hex, task=session.task)
    with create_session(output, header, comparison.columns) if output else nullcontext() as writer:

        def process_block(block: Array) -> Array:
            reported_count, rows = len(comparison.alarms), comparison.process_rows(block)
            if writer:
                writer.append(rows)
                for time_s, text in comparison.alarms[reported_count:]:
                    writer.add_event("drift", text, writer.elapsed_s - (rows["time_s"][-1] - time_s))
            return rows

        kept = _process_and_decimate(session, process_block, max_rows, progress)
        report = comparison.build_report(is_total=True)
        if not report.compared_s:
            raise PliantError(
                f"The robot never balances by itself in {session.path}, so there is nothing to compare."
            )
        if writer:
            writer.details = msgspec.structs.replace(
                session.details,
                task=session.task,
                notes=session.notes,
                original_id=session.details.original_id or session.header.session_id,
            )
            writer.add_event("twin", comparison.title, 0.0)
            for event in session.events:
                if event.kind not in ("mode", "gap", "twin", "drift") and event not in session.notes.markers:
                    writer.add_event(event.kind, event.text, event.elapsed_s)
    return kept, msgspec.structs.replace(report, saved=str(output or ""))


def _read_twin(session: Session, max_rows: int, progress: Progress) -> tuple[Array, GapReport]:
    if not all(path in session for path in ("twin/mirror", "gap/q", "gap/tau")):
        raise PliantError(f"No twin ran while {session.path.name} was recorded; choose predict or mirror.")
    gaps, modes = GapMeter(session.joints), set[float]()

    def process_block(rows: Array) -> Array:
        compared = np.isfinite(rows["gap/q"]).all(axis=1)
        gaps.add(rows["gap/q"][compared], rows["gap/tau"][compared])
        modes.update(rows["twin/mirror"][compared].tolist())
        return rows

    kept = _process_and_decimate(session, process_block, max_rows, progress)
    if not gaps.count:
        raise PliantError(f"No twin ran during any row of {session.path.name}; choose predict or mirror.")
    alarm = format_first_alarm(
        [(event.elapsed_s, event.text) for event in session.events if event.kind == "drift"]
    )
    report = gaps.build_report(
        "mirror" if 1 in modes else "predict", describe_twins(session), alarm, is_total=True
    )
    return kept, msgspec.structs.replace(report, saved=str(session.path))


def _process_and_decimate(
    session: Session, process_block: Callable[[Array], Array], max_rows: int, progress: Progress
) -> Array:
    """Pass every row through `process_block`, and return at most `max_rows` of its results, evenly spaced."""
    kept, stride, row_count = np.empty(0), -(-max(session.rows, 1) // max_rows), 0
    for block in session.iterate_blocks(size=256):
        rows = process_block(block)[-row_count % stride :: stride]
        kept = kept if row_count else np.empty(-(-session.rows // stride), rows.dtype)
        kept[-(-row_count // stride) :][: len(rows)] = rows
        row_count += len(block)
        progress(row_count / session.rows)
    return kept


def create_session(path: Path, header: Header, columns: tuple[Column, ...]) -> SessionWriter:
    """Create a session that appears only once it is closed."""
    units = {column.name: column.units for column in columns}
    details, choices = Details(task=header.task), CHOICES if "mode" in units else None
    return SessionWriter(
        path, header, make_row_dtype(columns), units=units, choices=choices, details=details, compact=True
    )
