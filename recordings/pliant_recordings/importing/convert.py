"""Writing an imported log or clip as a session."""

import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pliant_core.files import check_output
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot, load_robot
from pliant_recordings.clips import (
    PICKLE_SUFFIXES,
    AngleUnit,
    Clip,
    LengthUnit,
    QuaternionOrder,
    is_clip,
    read_clip,
)
from pliant_recordings.importing.mapping import Mapping, read_mapping
from pliant_recordings.importing.naming import ColumnAssignment
from pliant_recordings.importing.sources import BAG_SUFFIXES, read_files
from pliant_recordings.importing.synchronization import Synchronizer
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.records import Details, Header, Notes
from pliant_recordings.session import MAX_CHANNELS, Session
from pliant_recordings.tables import TEXT_SUFFIXES
from pliant_recordings.writer import SessionWriter

FOREIGN_SUFFIXES = (*TEXT_SUFFIXES, ".npz", ".npy", *PICKLE_SUFFIXES, *BAG_SUFFIXES)
MAX_SIGNALS = 1500


def import_log(
    source: Path | str,
    output: Path | str,
    robot: Robot | None = None,
    mapping: Mapping | Path | None = None,
    *,
    fps: float | None = None,
    quaternion: QuaternionOrder | None = None,
    angle_unit: AngleUnit | None = None,
    length_unit: LengthUnit | None = None,
    topics: Sequence[str] = (),
    resample_hz: float | None = None,
    progress: Progress = ignore_progress,
) -> Path:
    """Import a log, a directory of log files, a ROS bag or a motion clip; return the session's path.

    `fps`, `quaternion` and `length_unit` are for clips that do not state them, and `topics` for bags. Where each
    channel came from, what was left out, and any warnings are kept in the session's `details.parameters`.
    """
    source, output, robot = Path(source), Path(output), robot or load_robot()
    if not source.exists():
        raise PliantError(f"{source} does not exist.")
    if not source.is_dir() and source.suffix.lower() not in FOREIGN_SUFFIXES:
        raise PliantError(
            f"Cannot import {source}: expected a directory, or one of {', '.join(FOREIGN_SUFFIXES)}."
        )
    check_output(output)  # Fail early if the output exists.
    rules = read_mapping(mapping) if isinstance(mapping, Path) else mapping or Mapping()
    rules = replace(rules, angle_unit=angle_unit or rules.angle_unit, topics=tuple(topics) or rules.topics)
    is_bag = (
        (source / "metadata.yaml").is_file() if source.is_dir() else source.suffix.lower() in BAG_SUFFIXES
    )
    if not rules.signals and is_clip(source, rules.decimal):
        if resample_hz:
            raise PliantError(f"{source} is a motion clip, not a log, so --resample does not apply.")
        clip = read_clip(source, robot, fps, quaternion, rules.angle_unit, length_unit, rules.decimal)
        _write_clip(source, output, robot, clip)
    elif fps or quaternion or length_unit:
        raise PliantError(
            f"{source} is a log, not a motion clip, so --fps, --quaternion and --length-unit do not apply."
        )
    else:
        output.parent.mkdir(parents=True, exist_ok=True)
        # The system's temporary directory may be in memory.
        with tempfile.TemporaryDirectory(prefix=".pliant-", dir=output.parent) as directory:
            _convert_log(source, output, robot, rules, is_bag, resample_hz, Path(directory), progress)
    return output


def open_any(path: Path | str, robot: Robot | None = None) -> Session:
    """Open a session, or a foreign log through a temporary one."""
    path = Path(path)
    if not path.is_dir() and path.suffix.lower() not in FOREIGN_SUFFIXES:
        return Session(path)
    # The open file stays readable after it is unlinked.
    with tempfile.TemporaryDirectory(prefix="pliant-") as directory:
        session = Session(import_log(path, Path(directory) / "imported.h5", robot))
    session.path = path
    return session


def _write_clip(source: Path, output: Path, robot: Robot, clip: Clip) -> None:
    signals = {
        "time_s": np.arange(len(clip.q)) / clip.fps,
        "state/q": clip.q,
        "truth/base_position": clip.position,
        "truth/base_quat_wxyz": clip.quat_wxyz,
    }
    rows = np.empty(len(clip.q), [(path, values.dtype, values.shape[1:]) for path, values in signals.items()])
    for path, values in signals.items():
        rows[path] = values
    header = Header.create_for_robot(
        robot, source_kind="clip", rate_hz=clip.fps, source_name=source.resolve().name
    )
    units, details = (
        {"state/q": "rad", "truth/base_position": "m"},
        Details(notes=Notes(title=source.resolve().stem)),
    )
    with SessionWriter(output, header, rows.dtype, units=units, details=details, compact=True) as writer:
        writer.append(rows)


def _convert_log(
    source: Path,
    output: Path,
    robot: Robot,
    rules: Mapping,
    is_bag: bool,
    resample_hz: float | None,
    scratch_directory: Path,
    progress: Progress,
) -> None:
    if is_bag:
        from pliant_recordings.importing.bags import read_bag

        log = read_bag(source, rules, scratch_directory)
    else:
        log = read_files(source, rules, scratch_directory)
    assignment = ColumnAssignment(robot, rules, log)
    assignment.assign_columns(source)
    signals = assignment.signals
    if (
        len(signals) > MAX_SIGNALS
        or sum(len(signal.defaults) for signal in signals.values()) >= MAX_CHANNELS - 2
    ):
        raise PliantError(f"{source} is too large: it has too many columns for a session.")
    synchronizer = Synchronizer(log, signals, resample_hz)
    header = Header.create_for_robot(
        robot, source_kind="imported", rate_hz=synchronizer.rate_hz, source_name=source.resolve().name
    )
    parameters = {"columns": assignment.origins, "left_out": log.left_out, "warnings": log.warnings}
    details = Details(notes=Notes(title=source.resolve().stem), parameters=parameters)
    units = {path: signal.units for path, signal in signals.items()}
    blocks = synchronizer.iterate_blocks()
    with SessionWriter(
        output, header, synchronizer.dtype, units=units, details=details, atomic=True
    ) as writer:
        for rows in blocks if rules.angle_unit or "state/q" not in signals else _check_angles(blocks, robot):
            writer.append(rows)
            writer.flush()
            progress(0.5 + 0.5 * writer.rows / len(synchronizer.times_s))


def _check_angles(blocks: Iterable[Array], robot: Robot) -> Iterator[Array]:
    """Pass `blocks` on, and raise at their end if a joint exceeds a full turn in most rows."""
    row_count = invalid_count = 0
    example = ""
    for rows in blocks:
        is_invalid = np.abs(rows["state/q"]) > 2 * math.pi
        row_count, invalid_count = row_count + len(rows), invalid_count + int(is_invalid.any(axis=1).sum())
        for row, joint in np.argwhere(is_invalid)[:1] if invalid_count and not example else ():
            example = f"{robot.joints[joint]} is at {rows['state/q'][row, joint]:.1f} rad"
        yield rows
    if 2 * invalid_count > row_count:
        raise PliantError(
            f"Joint angles exceed a full turn: {example}. They are probably in degrees; "
            "give --angle-unit deg, or set angle_unit in a mapping file."
        )
