"""`pliant bench`."""

import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from pliant_app.cli.options import AsJson, print_json

commands = typer.Typer()


class Area(StrEnum):
    CONTROL = "control"
    TELEOP = "teleop"
    LINK = "link"
    REFERENCE = "reference"
    TRAINING = "training"
    SESSIONS = "sessions"
    FEATURES = "features"
    CONSOLE = "console"
    SOAK = "soak"


@commands.command("bench")
def run_benchmarks(
    areas: Annotated[
        list[Area] | None, typer.Argument(show_default="all but soak, which takes ten minutes")
    ] = None,
    duration: Annotated[
        float | None,
        typer.Option(
            metavar="S",
            min=1,
            max=86_400,
            help="Of console, teleop, soak and the long session.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure this machine's speed, each figure beside its peer or floor. Close other work first."""
    from pliant_app.bench import console, control, features, link, reference, sessions, soak, teleop, training
    from pliant_app.bench.row import HEADER, Row
    from pliant_app.cli import app

    measures: dict[Area, Callable[[], Iterable[Row]]] = {
        Area.CONTROL: control.measure_control,
        Area.TELEOP: partial(teleop.measure_teleop, duration),
        Area.LINK: link.measure_link,
        Area.REFERENCE: reference.measure_reference,
        Area.TRAINING: training.measure_training,
        Area.SESSIONS: sessions.measure_sessions,
        Area.FEATURES: partial(
            features.measure_features,
            partial(app, standalone_mode=False),
            duration,
        ),
        Area.CONSOLE: partial(console.measure_console, duration),
        Area.SOAK: partial(soak.measure_soak, duration),
    }
    rows, screen = [], sys.stderr if as_json else sys.stdout
    print(HEADER, file=screen)
    for area in areas or [each for each in Area if each != Area.SOAK]:
        for row in measures[area]():
            rows.append(row)
            print(row.format_markdown(), file=screen, flush=True)
    if as_json:
        print_json({"rows": rows})
