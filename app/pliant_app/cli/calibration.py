"""Commands that set a twin beside the robot, and fit it to what was recorded."""

import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pliant_app.cli.options import DEFAULT_ROBOT, AsJson, PolicyDirectory, RobotName, print_json
from pliant_core.interfaces.errors import PliantError

if TYPE_CHECKING:
    from pliant_twin.calibration.result import CalibrationReport
    from pliant_twin.compare.gaps import GapReport

commands = typer.Typer()
TwinProfile = Annotated[Path | None, typer.Option(metavar="FILE", help="A profile from `pliant calibrate`.")]
StreamsOutput = Annotated[Path | None, typer.Option("--output", "-o", help="Save both streams as a session.")]
NICENESS = 10
MAX_LISTED = 6


@commands.command("calibrate")
def fit_calibration(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Sessions, logs or tables of poses.")
    ],
    mass: Annotated[float | None, typer.Option(metavar="KG", help="The robot's weighed mass.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The calibration.", show_default="in the workspace")
    ] = None,
    robot: Annotated[
        str | None, typer.Option("--robot", help="Start from this robot.", show_default="the session's")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fit one robot's calibration, for --calibration and for its twin."""
    from pliant_core.robot import load_robot
    from pliant_twin.calibration.calibrate import calibrate

    def print_progress(share: float, text: str) -> None:
        if sys.stderr.isatty():
            print(f"{share:4.0%} {text}", file=sys.stderr)

    result = calibrate(files, load_robot(robot) if robot else None, mass, output, print_progress)
    if as_json:
        print_json(result)
    else:
        _print_calibration(result)


@commands.command("excite")
def record_excitation(
    record: Annotated[Path, typer.Argument(metavar="FILE", help="The session to record.")],
    connect: Annotated[
        str | None, typer.Option(metavar="URL", help="An endpoint.", show_default="a twin of its own")
    ] = None,
    engage: Annotated[
        bool, typer.Option("--engage", help="Your word that the tether is on and the power cut in reach.")
    ] = False,
    walking: Annotated[
        bool, typer.Option("--walking", help="Also step, within a metre of the start.")
    ] = False,
    lockstep: Annotated[bool, typer.Option("--lockstep", help="Run its own twin as fast as it can.")] = False,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Its own twin is the mismatched robot of this seed.")
    ] = None,
    twin_profile: TwinProfile = None,
    policy: PolicyDirectory = None,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Record the routine for `pliant calibrate`: 70 s, or 124 s with --walking. Nobody may touch the robot."""
    from pliant_app import headless
    from pliant_app.rig import RigSettings
    from pliant_core.control.intents import StartRecording
    from pliant_core.control.plan import Plan
    from pliant_core.robot import load_robot
    from pliant_twin.calibration.excitation import make_excitation_clip

    if connect and not engage:
        raise PliantError("Moving a connected robot needs --engage.")
    if os.path.lexists(record):
        raise PliantError(f"{record} exists; Pliant never overwrites.")
    rig = RigSettings(
        connect=connect,
        robot=robot,
        policy=policy,
        engage=True,
        lockstep=lockstep,
        seed=seed or 0,
        randomise=seed is not None,
        twin_profile=twin_profile,
        plan=Plan(recording=StartRecording(str(record.absolute()), tags=("excitation",))),
    )
    clip = make_excitation_clip(load_robot(robot), walking)
    result = headless.run_session(rig, lambda line: print(line, file=sys.stderr, flush=True), clip=clip)
    if as_json:
        print_json(result)
    else:
        print(f"{result.outcome.capitalize()}. {result.fault}".strip() + f"\nSession: {result.recording}")


@commands.command("compare")
def compare_with_twin(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A session.")] = None,
    controller: Annotated[str | None, typer.Option(metavar="URL", help="Or a running controller.")] = None,
    mode: Annotated[
        str, typer.Option(help="predict, mirror, or recorded: the twin that FILE holds.")
    ] = "predict",
    twin_profile: TwinProfile = None,
    policy: Annotated[
        Path | None, typer.Option(help="The mirror's policy.", show_default="the robot's own")
    ] = None,
    output: StreamsOutput = None,
    as_json: AsJson = False,
    publish: Annotated[str | None, typer.Option(hidden=True)] = None,
    parent: Annotated[int | None, typer.Option(min=1, hidden=True)] = None,
) -> None:
    """Run a twin beside a recording or a live robot, and rank the joints by their gap."""
    if bool(file) == bool(controller):
        raise PliantError("Give either a session or --controller.")
    report: GapReport | None
    if file:
        from pliant_twin.compare.recorded import compare_session

        report = compare_session(file, mode, twin_profile, policy, output, max_rows=1)[1]
    elif output:
        raise PliantError("Live, both streams go into the session being recorded; leave out --output.")
    else:
        report = _compare_live(str(controller), mode, twin_profile, policy, publish, parent)
    if as_json:
        print_json(report)
    elif report:
        print(f"Gap over {report.compared_s:g} s in {report.mode} mode: {1000 * report.overall_rad:.1f} mrad")
        for joint in report.ranking[:8]:
            gaps = f"{1000 * report.rms_rad[joint]:6.1f} mrad {report.rms_torque[joint]:6.1f} N m"
            print(f"  {report.joints[joint]:<28} {gaps}")
        print(report.alarm or "No drift alarm.")
        if report.saved:
            print(f"Both streams: {report.saved}")


@commands.command("duel")
def compare_policies(
    first: Annotated[Path | None, typer.Option(help="A policy.", show_default="the shipped one")] = None,
    second: Annotated[
        Path | None, typer.Option(help="Another.", show_default="the first, at its highest stiffness")
    ] = None,
    site: Annotated[str, typer.Option(help="Where to push.")] = "left_hand",
    force: Annotated[tuple[float, float, float], typer.Option(metavar="FX FY FZ", help="N.")] = (20, 0, 0),
    twin_profile: TwinProfile = None,
    output: StreamsOutput = None,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Compare two policies on identical twins, under the same push."""
    from pliant_core.robot import load_robot
    from pliant_twin.compare.duel import run_duel

    _, report = run_duel(
        load_robot(robot), first, second or first, site, force, not second, output, twin=twin_profile
    )
    if as_json:
        print_json(report)
        return
    for name, shift, peak, fell in zip(
        report.names, report.shift_m, report.peak_torque_ratio, report.fell, strict=True
    ):
        outcome = "fell" if fell else f"{site} moved {100 * shift:.1f} cm"
        print(f"{name}: {outcome}; peak torque {peak:.0%} of a limit")


def _compare_live(
    url: str, mode: str, twin: Path | None, policy: Path | None, publish: str | None, parent: int | None
) -> GapReport | None:
    from pliant_core.link.ending import Ending

    os.nice(NICENESS)
    ending, shown_at = Ending(parent), 0.0
    from pliant_twin.compare.live import LiveComparison
    from pliant_twin.compare.process import Publisher

    def print_report(columns: object, rows: object, report: GapReport) -> None:
        nonlocal shown_at
        if report.compared_s and time.monotonic() - shown_at > 1:
            shown_at, worst = time.monotonic(), report.joints[report.ranking[0]]
            print(f"{1000 * report.overall_rad:5.1f} mrad, worst {worst}. {report.alarm}", file=sys.stderr)

    return LiveComparison(mode, twin, policy).run_comparison(
        url, Publisher(publish) if publish else print_report, ending
    )


def _print_calibration(result: CalibrationReport) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("parameter", "model", "fitted", "± 95%", "unit", box=None)
    for estimate in result.estimates:
        # Motor gains are listed only for a log without an IMU, which determines little else.
        is_uninformative = result.gap_unit == "rad" and estimate.name.startswith(
            ("stiffness", "motor_damping")
        )
        if estimate.determined and not is_uninformative:
            table.add_row(
                Text(estimate.name),
                f"{estimate.before:.4g}",
                f"{estimate.value:.4g}",
                f"{estimate.uncertainty:.2g}",
                estimate.unit,
            )
    Console(width=110).print(table)
    kinds: dict[str, list[str]] = {}
    for name in result.undetermined:
        kinds.setdefault(name.partition("/")[0], []).append(name.partition("/")[2])
    print("\nThe data cannot determine:")
    for kind, parts in kinds.items():
        names = ", ".join(parts) if len(parts) <= MAX_LISTED else f"{len(parts)} joints"
        print(f"  {kind}{': ' * any(parts)}{names}")
    gaps = f"{result.gap_before:.3g} before, {result.gap_after:.3g} after"
    print(f"\nOn the held-out data:\n  gap in {result.gap_unit}: {gaps}")
    for name, before_n, after_n in (
        ("net force", result.force_before_n, result.force_after_n),
        ("force at a hand", result.hand_force_before_n, result.hand_force_after_n),
    ):
        if before_n is not None:
            print(f"  {name} while untouched: {before_n:.1f} N before, {after_n:.1f} N after")
    for note in result.notes:
        print(note)
    if result.profile:
        print(f"Calibration: {result.profile}")
