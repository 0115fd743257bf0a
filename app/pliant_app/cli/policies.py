"""`pliant policy`: add and list policies."""

from pathlib import Path
from typing import Annotated

import typer

from pliant_app.cli.options import DEFAULT_ROBOT, AsJson, RobotName, print_json

commands = typer.Typer()
policy = typer.Typer(help="Add and list policies.", no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(policy, name="policy")


@policy.command("add")
def add_external_policy(
    model: Annotated[Path, typer.Argument(help="An ONNX file that includes its weights.")],
    spec: Annotated[Path, typer.Option(help="A TOML file with its observations, joints, gains and rate.")],
    name: Annotated[str | None, typer.Option(help="Its name.", show_default="the spec's file name")] = None,
    robot: RobotName = DEFAULT_ROBOT,
    as_json: AsJson = False,
) -> None:
    """Wrap a policy that was trained elsewhere into a bundle for --policy."""
    from pliant_core.policy.importing import add_policy
    from pliant_core.robot import load_robot

    directory = add_policy(model, spec, load_robot(robot), name)
    print_json({"policy": directory}) if as_json else print(f"Added. Use it with --policy {directory}")


@policy.command("list")
def print_policies(as_json: AsJson = False) -> None:
    """List the shipped, added and trained policies."""
    from pliant_app.jobs import list_policies

    entries = list_policies()
    if as_json:
        print_json({"policies": [entry.folder for entry in entries]})
    else:
        print(
            "\n".join(
                f"{entry.manifest.name:<24} {entry.manifest.robot:<12} {entry.folder}" for entry in entries
            )
        )
