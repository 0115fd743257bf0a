"""`pliant robot`: add, check and list robots."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pliant_app.cli.options import DEFAULT_ROBOT, AsJson, RobotName, print_json

if TYPE_CHECKING:
    from pliant_twin.robot_import.report import RobotReport

commands = typer.Typer()
robot = typer.Typer(help="Add, check and list robots.", no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(robot, name="robot")


@robot.command("add")
def add_robot_model(
    model: Annotated[Path, typer.Argument(help="An MJCF or URDF of a biped with arms.")],
    name: Annotated[str | None, typer.Option(help="For --robot.", show_default="the file's name")] = None,
    as_json: AsJson = False,
) -> None:
    """Propose and check a profile for your own robot. The exit status is 1 if it needs correcting."""
    from pliant_twin.robot_import.add import add_robot

    _print_report(add_robot(model, name), as_json)


@robot.command("equip")
def add_end_effectors(
    kind: Annotated[str, typer.Argument(help="inspire, for dexterous hands, or gripper.")],
    base: RobotName = DEFAULT_ROBOT,
    name: Annotated[str | None, typer.Option(help="For --robot.", show_default="ROBOT_KIND")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a copy of a robot with an end effector on each wrist."""
    from pliant_core.robot import load_robot
    from pliant_twin.robot_import.add import check_robot
    from pliant_twin.robot_import.equip import equip_robot

    _print_report(check_robot(equip_robot(load_robot(base), kind, name)), as_json)


@robot.command("check")
def check_robot_profile(
    name: Annotated[str, typer.Argument(help="A robot's name or directory.")], as_json: AsJson = False
) -> None:
    """Check a robot after a correction. The exit status is 1 if a check fails."""
    from pliant_core.robot import load_robot
    from pliant_twin.robot_import.add import check_robot

    _print_report(check_robot(load_robot(name)), as_json)


@robot.command("list")
def list_robots(as_json: AsJson = False) -> None:
    """List the shipped robots and yours."""
    from pliant_core.robot.description import PROFILE_FILE
    from pliant_core.workspace import get_workspace
    from pliant_resources import get_resource_path

    parents = (get_resource_path("robots"), get_workspace() / "robots")
    directories = {
        path.parent.name: path.parent
        for parent in parents
        for path in sorted(parent.glob(f"*/{PROFILE_FILE}"))
    }
    if as_json:
        print_json({"robots": directories})
    else:
        print("\n".join(f"{name:<24} {directory}" for name, directory in directories.items()))


def _print_report(report: RobotReport, as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        summary = f"{len(report.joints)} joints, {report.mass_kg:.1f} kg, pelvis at {report.height_m:.2f} m"
        print(f"{report.name}: {summary}\nProfile and model: {report.folder}")
        for kind, sentences in (("note", report.notes), ("PROBLEM", report.problems)):
            for sentence in sentences:
                print(f"  {kind}: {sentence}")
        if not report.ok:
            print(f"Correct profile.toml there, then run `pliant robot check {report.name}`.")
        elif report.fits_policy_of:
            print(f"All checks pass, and the shipped policy fits it: `pliant console --robot {report.name}`.")
        else:
            print(f"All checks pass. It needs a policy of its own: `pliant train --robot {report.name}`.")
    if not report.ok:
        raise typer.Exit(1)
