"""The headset's server, which the console and `pliant run --headset` start."""

from typing import Annotated

import typer

from pliant_app.cli.options import DEFAULT_ROBOT, RobotName

commands = typer.Typer()


@commands.command("headset", hidden=True)
def run_headset_server(
    controller: Annotated[str, typer.Option()],
    address: Annotated[str, typer.Option()],
    operator: str = "",
    robot: RobotName = DEFAULT_ROBOT,
) -> None:
    from pliant_app.headset.service import serve_headset
    from pliant_core.robot import load_robot

    serve_headset(load_robot(robot), controller, address, operator)
