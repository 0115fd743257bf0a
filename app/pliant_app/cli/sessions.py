"""Commands that record, inspect, import and export sessions."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pliant_app.cli.options import (
    DEFAULT_ROBOT,
    AsJson,
    CalibrationFile,
    PolicyDirectory,
    RobotName,
    print_json,
)
from pliant_core.interfaces.errors import PliantError

if TYPE_CHECKING:
    from pliant_recordings.library import Entry

commands = typer.Typer()

SessionFile = Annotated[Path, typer.Argument(metavar="FILE", help="A session.")]
NewSession = Annotated[
    Path | None, typer.Option("-o", "--output", help="The new session.", show_default="in the workspace")
]
Start = Annotated[float, typer.Option(help="From this time, in seconds since the first row.")]
Stop = Annotated[float | None, typer.Option(help="Up to this time.", show_default="the end")]
CameraNames = Annotated[
    list[str] | None,
    typer.Option("--camera", metavar="NAME", help="Only this camera. Repeatable.", show_default="all"),
]
NoCameras = Annotated[bool, typer.Option("--no-cameras", help="Leave the cameras out.")]
SessionFiles = Annotated[
    list[Path] | None, typer.Argument(metavar="FILE...", help="Sessions, or directories.")
]
Day = Annotated[str | None, typer.Option(help='The workspace\'s sessions of a day: "today" or YYYY-MM-DD.')]
TaskFilter = Annotated[str | None, typer.Option("--task", metavar="NAME", help="Only this task's trials.")]
Conditions = Annotated[
    list[str] | None,
    typer.Option("--condition", metavar="NAME", help="Only these, in this order. Repeatable."),
]


@commands.command("recorder")
def run_recorder(controller: Annotated[str, typer.Option(help="The controller's address.")]) -> None:
    """Record for a running controller, and keep its black box. The console and `run` start one themselves."""
    import signal
    import threading

    from pliant_recordings.service import serve_recorder

    stop_event = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop_event.set())
    serve_recorder(controller, stop_event)


@commands.command("info")
def print_info(file: SessionFile, as_json: AsJson = False) -> None:
    """Summarise a session, and recover it if it was cut off."""
    _print_summary(file, as_json, is_verified=True)


def _print_summary(file: Path, as_json: bool, is_verified: bool) -> None:
    """With `is_verified`, every row is read, to find damage."""
    from pliant_recordings import open_session
    from pliant_recordings.summary import describe, format_properties, format_scores

    with open_session(file) as session:
        if as_json:
            print_json(describe(session, is_verified))
            return
        if is_verified:
            session.find_damage()
        lines = [*format_properties(session).items(), *format_scores(session)]
        lines += [
            (f"{interval.start_s:.2f} s", f"{interval.label}, until {interval.stop_s:.2f} s")
            for interval in session.stretches
        ]
        events = session.events
        lines += [(f"{event.elapsed_s:.2f} s", f"{event.kind}: {event.text}") for event in events[:30]]
        lines += [("…", f"{len(events) - 30} more events, which --json lists")] if len(events) > 30 else []
    _print_table(lines)


@commands.command("import")
def import_session(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="A log, a directory of .npy or .csv files, a ROS bag or MCAP file, or a clip.",
        ),
    ],
    output: NewSession = None,
    mapping: Annotated[Path | None, typer.Option(help="A TOML file that says which column is what.")] = None,
    fps: Annotated[float | None, typer.Option(help="A motion clip's frame rate.")] = None,
    quaternion: Annotated[
        Literal["wxyz", "xyzw"] | None, typer.Option(help="A motion clip's quaternion order.")
    ] = None,
    angle_unit: Annotated[
        Literal["rad", "deg"] | None, typer.Option(help="Of angles whose file does not say.")
    ] = None,
    length_unit: Annotated[
        Literal["m", "cm", "mm"] | None, typer.Option(help="Of a motion clip's base position.")
    ] = None,
    topics: Annotated[
        list[str] | None,
        typer.Option("--topic", metavar="NAME", help="Only this topic of a bag. Repeatable."),
    ] = None,
    resample: Annotated[
        float | None,
        typer.Option(min=1, metavar="HZ", help="Keep the nearest rows at this rate; the networks need 100."),
    ] = None,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Turn another lab's log, a ROS bag or a motion clip, into a session."""
    from pliant_core.robot import load_robot
    from pliant_recordings.importing import import_log

    output = output or _find_workspace_path(source.resolve().stem)
    with _show_progress("Importing") as progress:
        import_log(
            source,
            output,
            load_robot(robot),
            mapping,
            fps=fps,
            quaternion=quaternion,
            angle_unit=angle_unit,
            length_unit=length_unit,
            topics=topics or (),
            resample_hz=resample,
            progress=progress,
        )
    _print_summary(output, as_json, is_verified=False)


@commands.command("export")
def export_session(
    file: SessionFile,
    output: Annotated[Path, typer.Option("-o", "--output", help="A new .csv, .mcap, .mp4 or .html file.")],
    start: Start = 0.0,
    stop: Stop = None,
    signal: Annotated[
        list[str] | None, typer.Option(help="Only what is under this path, such as state/q. Repeatable.")
    ] = None,
    size: Annotated[tuple[int, int], typer.Option(help="A video's width and height.")] = (1280, 720),
    cameras: CameraNames = None,
    no_cameras: NoCameras = False,
    as_json: AsJson = False,
) -> None:
    """Write a session as CSV, as MCAP for Foxglove and PlotJuggler, or as a video with overlays."""
    from pliant_app import exporting

    with _show_progress("Exporting") as progress:
        exporting.export(
            file, output, start, stop, signal or (), size, progress, () if no_cameras else cameras
        )
    _print_output_path(output, as_json)


@commands.command("dataset")
def export_dataset(
    output: Annotated[Path, typer.Option("-o", "--output", help="The new directory.")],
    files: SessionFiles = None,
    day: Day = None,
    task: TaskFilter = None,
    conditions: Conditions = None,
    task_text: Annotated[
        str,
        typer.Option(metavar="TEXT", help="The instruction.", show_default="each session's title or task"),
    ] = "",
    fps: Annotated[int, typer.Option(help="Frames a second.")] = 30,
    cameras: CameraNames = None,
    no_cameras: NoCameras = False,
    as_json: AsJson = False,
) -> None:
    """Write sessions as the episodes of a LeRobot dataset, with estimated wrenches, stiffness and video."""
    from pliant_app import datasets
    from pliant_recordings.library import collect_session_paths

    paths = collect_session_paths(files or (), day, task, conditions or ())
    with _show_progress("Exporting") as progress:
        result = datasets.export_dataset(
            paths, output, task_text, fps, () if no_cameras else cameras, progress
        )
    if as_json:
        print_json(result)
    else:
        _print_table([(f"Left out {path}. {reason}",) for path, reason in result.skipped.items()])
        print(f"{output}: {result.episode_count} episodes, {result.frame_count:,} frames")


@commands.command("crop")
def crop_session(
    file: SessionFile,
    output: NewSession = None,
    start: Start = 0.0,
    stop: Stop = None,
    coarse: Annotated[bool, typer.Option("--coarse", help="Round, for a small file to show around.")] = False,
    without: Annotated[list[str] | None, typer.Option(help="Leave this signal out. Repeatable.")] = None,
    as_json: AsJson = False,
) -> None:
    """Copy a session, or a part of it, to a new and compressed file."""
    from pliant_recordings import crop, open_session

    output = output or _find_workspace_path(f"{file.stem}-crop")
    with open_session(file) as session, _show_progress("Copying") as progress:
        crop.crop(session, output, start, stop, coarse=coarse, without=without or (), progress=progress)
        for damage in session.damage:
            typer.echo(f"{file} is damaged {damage}; the copy leaves that out.", err=True)
    _print_output_path(output, as_json)


@commands.command("estimate")
def estimate_forces(
    file: SessionFile,
    output: NewSession = None,
    policy: PolicyDirectory = None,
    calibration: CalibrationFile = None,
    as_json: AsJson = False,
) -> None:
    """Run a policy's force estimator over a session, into a copy that can be overlaid on it."""
    from pliant_recordings import open_session
    from pliant_recordings.reestimate import reestimate

    output = output or _find_workspace_path(f"{file.stem}-estimate")
    with open_session(file) as session, _show_progress("Estimating") as progress:
        reestimate(session, policy, output, progress, calibration)
    _print_output_path(output, as_json)


@commands.command("report")
def write_report(
    files: SessionFiles = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            help="A new page (.html), table (.csv, .tex, .md) or figure (.pdf, .svg, .png).",
            show_default="a page in this directory",
        ),
    ] = None,
    day: Day = None,
    task: TaskFilter = None,
    conditions: Conditions = None,
    scores: Annotated[
        list[str] | None,
        typer.Option("--score", metavar="NAME", help="A table's column. Repeatable.", show_default="all"),
    ] = None,
    signals: Annotated[
        list[str] | None,
        typer.Option(
            "--signal",
            metavar="CHANNEL[=LABEL]",
            help="A figure's panel, such as state/q/torso_joint. Repeatable.",
            show_default="the net estimated force",
        ),
    ] = None,
    band: Annotated[
        Literal["sd", "ci"],
        typer.Option(help="A figure's band: standard deviation or 95% confidence interval."),
    ] = "sd",
    align: Annotated[
        str | None,
        typer.Option(
            help='Align on "start", "clock" or an event, such as "task"; in a figure also on "contact".'
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a page about sessions, or a table or figure of their trials by task and condition."""
    from pliant_recordings import report
    from pliant_recordings.files import find_unused_path
    from pliant_recordings.library import collect_session_paths

    paths = collect_session_paths(files or (), day, task, conditions or ())
    output = output or find_unused_path(Path(), paths[0].stem if len(paths) == 1 else "report", ".html")
    with _show_progress("Drawing") as progress:
        report.write_report(
            paths, output, align, progress, signals=signals or (), scores=scores or (), band=band
        )
    _print_output_path(output, as_json)


@commands.command("sessions")
def search_sessions(
    words: Annotated[list[str] | None, typer.Argument(help="Words in names, notes and markers.")] = None,
    task: str | None = None,
    source: Annotated[str | None, typer.Option(help="twin, hardware, imported or clip.")] = None,
    outcome: str | None = None,
    tag: str | None = None,
    condition: str | None = None,
    group: Annotated[bool, typer.Option("--group", help="Group by task and condition.")] = False,
    directory: Annotated[
        Path | None, typer.Option("--folder", exists=True, help="Look here, not in the workspace.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List and search the session library."""
    from pliant_recordings.library import describe_group, group_by_condition, list_sessions, search

    entries = list_sessions([directory] if directory else None)
    matches = search(
        entries,
        " ".join(words or ()),
        task=task,
        source=source,
        outcome=outcome,
        tag=tag,
        condition=condition,
    )
    groups = group_by_condition(matches)
    if as_json:
        listed = [
            {"task": key[0], "condition": key[1], "paths": [entry.path for entry in entries]}
            for key, entries in groups.items()
        ]
        print_json({"sessions": matches} | ({"groups": listed} if group else {}))
    elif not matches:
        print("No session matches.")
    elif group:
        for key, entries in groups.items():
            _print_table([(describe_group(*key, entries),)])
            _print_entries(entries)
            print()
    else:
        _print_entries(matches)


def _print_entries(entries: Sequence[Entry]) -> None:
    from pliant_recordings.summary import format_duration

    lines = [("Created", "Length", "Source", "Task", "Condition", "Outcome", "Tags", "File")]
    for entry in entries:
        created, length = entry.created[:16].replace("T", " "), format_duration(entry.duration_s)
        lines.append(
            (
                created,
                length,
                entry.source,
                entry.task,
                entry.notes.condition,
                entry.state,
                ", ".join(entry.notes.tags),
                entry.path,
            )
        )
    _print_table(lines)


@commands.command("note")
def edit_notes(
    file: SessionFile,
    title: str | None = None,
    operator: str | None = None,
    outcome: str | None = None,
    text: str | None = None,
    condition: str | None = None,
    exclude: Annotated[
        str | None, typer.Option(metavar="REASON", help="Leave this trial out of reports and datasets.")
    ] = None,
    include: Annotated[bool, typer.Option("--include", help="Undo --exclude.")] = False,
    tag: Annotated[list[str] | None, typer.Option(help="Replaces the tags. Repeatable.")] = None,
    marker: Annotated[tuple[float, str] | None, typer.Option(metavar="AT TEXT", help="Add a marker.")] = None,
    no_contact: Annotated[
        tuple[float, float] | None, typer.Option(metavar="FROM TO", help="Label a stretch for training.")
    ] = None,
    payload: Annotated[
        tuple[float, float, str, float] | None, typer.Option(metavar="FROM TO SITE KG", help="Likewise.")
    ] = None,
    unlabel: Annotated[
        tuple[float, float] | None, typer.Option(metavar="FROM TO", help="Remove labels and added markers.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Edit a session's notes, markers and labels. They are kept beside the file, which is never changed."""
    from pliant_recordings import TimeInterval, editing, open_session

    note_fields = {"title": title, "operator": operator, "outcome": outcome, "text": text, "tags": tag}
    if exclude is not None and (include or not exclude.strip()):
        raise PliantError("--exclude needs a reason, and cannot go with --include.")
    note_fields |= {"condition": condition and condition.strip(), "exclusion": "" if include else exclude}
    with open_session(file) as session:
        if unlabel:
            editing.remove_labels(session, *unlabel)
        if marker:
            editing.add_marker(session, *marker)
        if no_contact:
            editing.add_stretch(session, TimeInterval(*no_contact, "no_contact"))
        if payload:
            editing.add_stretch(session, TimeInterval(*payload[:2], "known_payload", *payload[2:]))
        if changes := {name: value for name, value in note_fields.items() if value is not None}:
            session.edit_notes(**changes)
    _print_summary(file, as_json, is_verified=False)


def _find_workspace_path(stem: str) -> Path:
    from pliant_core.workspace import ensure_directory
    from pliant_recordings.files import find_unused_path

    return find_unused_path(ensure_directory("sessions"), stem)


@contextmanager
def _show_progress(title: str) -> Iterator[Callable[[float], None]]:
    if not sys.stderr.isatty():
        yield lambda fraction: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        job = bar.add_task(title, total=1)
        yield lambda fraction: bar.update(job, completed=fraction)


def _print_output_path(path: Path, as_json: bool) -> None:
    if as_json:
        print_json({"path": path})
    else:
        print(path)


def _print_table(lines: Sequence[Sequence[str]]) -> None:
    """Print columns. Control characters in users' text would command the terminal, so they become spaces."""
    cells = [["".join(c if c.isprintable() else " " for c in cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
