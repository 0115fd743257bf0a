"""`pliant camera`."""

import os
from typing import Annotated

import typer

commands = typer.Typer()
NICENESS = 5


@commands.command("camera")
def run_camera(
    camera: Annotated[
        str, typer.Argument(metavar="[NAME=]SOURCE", envvar="PLIANT_CAMERA", help="As for --camera.")
    ],
    controller: Annotated[str, typer.Option(metavar="URL", help="The controller's address.")],
    parent: Annotated[int | None, typer.Option(min=1, hidden=True)] = None,
) -> None:
    """Record one camera, on the recorder's computer. The console and `run` start one for each --camera."""
    from pliant_app.cameras import parse_camera_specs
    from pliant_app.cameras.service import serve_camera
    from pliant_app.niceness import lower_priority
    from pliant_core.link.ending import Ending

    should_exit = Ending(parent)
    (spec,) = parse_camera_specs([camera])
    lower_priority(NICENESS)
    serve_camera(spec, controller, should_exit, publish_frames=parent is not None)
    os._exit(
        0
    )  # The capture thread may be inside FFmpeg or OpenGL, which crash if they are unloaded under it.
