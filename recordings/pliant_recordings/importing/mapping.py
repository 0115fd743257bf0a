"""The mapping file, which supplies what a log's column names do not specify."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.tables import Table

MAX_BYTES = 1 << 20


class Mapping(Table, frozen=True):
    """Every key is optional. A signal is a dataset's path, which may go on to a joint, site or axis."""

    time: str | None = None
    """The column or array with each row's time."""
    time_unit: Literal["s", "ms", "us", "ns"] | None = None
    rate_hz: Annotated[float, msgspec.Meta(gt=0, le=100_000)] | None = None
    """For a log without times."""
    angle_unit: Literal["rad", "deg"] | None = None
    decimal: Literal[".", ","] | None = None
    joints: tuple[str, ...] | None = None
    """The order of the columns of per-joint arrays, if it is not the robot's."""
    topics: tuple[str, ...] = ()
    """The only topics of a bag or of a PlotJuggler file to read."""
    signals: dict[str, str | list[str]] = msgspec.field(default_factory=dict)
    """For each signal, the array, column or list of columns that holds it."""
    constants: dict[str, float | list[float]] = msgspec.field(default_factory=dict)
    """Signals that were not logged but are known not to have changed, such as gains."""


def read_mapping(path: Path) -> Mapping:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PliantError(f"{path} is too large for a mapping file.")
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Mapping)
    except (OSError, UnicodeError, RecursionError, msgspec.DecodeError) as error:
        raise PliantError(f"Cannot read the mapping {path}: {error}") from error
