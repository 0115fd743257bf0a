"""The `pliant` command. Each subcommand imports what it needs when it runs, to keep start-up short."""

import copy
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from pliant_app.cli import (
    bench,
    calibration,
    cameras,
    console,
    control,
    endpoints,
    headset,
    install,
    manual,
    policies,
    robots,
    sessions,
    training,
)
from pliant_app.cli.options import DEFAULT_ROBOT
from pliant_core import workspace
from pliant_core.interfaces.errors import PliantError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (
    console,
    control,
    endpoints,
    headset,
    sessions,
    cameras,
    training,
    policies,
    calibration,
    robots,
    install,
    bench,
    manual,
):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def handle_global_options(
    context: typer.Context,
    directory: Annotated[
        Path | None, typer.Option("--workspace", help="Where sessions, runs and robots are kept.")
    ] = None,
    robot: Annotated[
        str | None, typer.Option("--robot", help="With no command, the robot that the console opens with.")
    ] = None,
) -> None:
    """Whole-body compliant control of a heavy humanoid. With no command, open the console on its own twin."""
    if directory:
        os.environ[workspace.WORKSPACE_VARIABLE] = str(directory.resolve())
    if context.invoked_subcommand is None:
        console.open_console(robot=robot or DEFAULT_ROBOT)
    elif robot:
        raise PliantError(
            f"Put --robot after the command: `pliant {context.invoked_subcommand} --robot {robot}`."
        )


def _select_command(name: str) -> typer.Typer:
    """Return `app` with only the command `name`, if that is one: Typer builds every command before it runs any."""
    for group in app.registered_groups:
        commands = group.typer_instance.registered_commands if group.typer_instance else []
        if selected := [command for command in commands if command.name == name]:
            reduced_app = copy.copy(app)
            reduced_app.registered_groups, reduced_app.registered_commands = [], selected
            return reduced_app
    return app


def main() -> None:
    """Run a command; a user's mistake gets one line on standard error and exit status 2."""
    arguments = sys.argv[1:]
    for index, argument in enumerate(arguments):  # The root's option is also accepted after the command.
        if argument.split("=")[0] == "--workspace":
            end = index + (1 if "=" in argument else 2)
            arguments = arguments[index:end] + arguments[:index] + arguments[end:]
            break
    words = arguments[2:] if arguments[:1] == ["--workspace"] else arguments
    selected_app = _select_command(next((word for word in words if not word.startswith("--workspace=")), ""))
    try:
        selected_app(arguments, prog_name="pliant")
    except (PliantError, OSError) as error:
        print(f"pliant: {error}", file=sys.stderr)
        sys.exit(2)
