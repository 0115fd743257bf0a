"""Options and output that commands share."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer

from pliant_core.tasks.plugins import register_task_files

RobotName = Annotated[str, typer.Option("--robot", help="A shipped or added robot's name, or its directory.")]
PolicyDirectory = Annotated[
    Path | None,
    typer.Option("--policy", help="A policy bundle's directory.", show_default="the shipped policy"),
]
CalibrationFile = Annotated[
    Path | None,
    typer.Option(
        "--calibration", metavar="FILE", help="Correct the controller with a file from `pliant calibrate`."
    ),
]
TaskFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--task-file",
        metavar="FILE.py",
        callback=lambda paths: register_task_files(paths or ()),
        help="Execute this Python file, and add the tasks and scenes that it defines.",
    ),
]
Cameras = Annotated[
    list[str] | None,
    typer.Option(
        "--camera",
        metavar="[NAME=]SOURCE",
        help="Record a camera with each session: twin, twin-outside, /dev/video0 or a stream's URL. Repeatable.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of everything random.")]
DEFAULT_ROBOT = "h1_2"
FloorName = Annotated[
    Literal["level", "slope", "bumps", "mat", "slick"], typer.Option("--floor", help="The twin's floor.")
]


def print_json(result: object) -> None:
    """Print a result as one line of JSON, with non-finite numbers as null."""
    print(msgspec.json.encode(result, enc_hook=_to_builtin).decode())


def _to_builtin(value: object) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)
