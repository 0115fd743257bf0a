"""The row of a comparison: the robot's own signals, the twin's under `twin/`, and their gap."""

from typing import Any

import numpy as np

from pliant_core.control.telemetry import Column, make_row_dtype
from pliant_core.interfaces.arrays import Array
from pliant_recordings.twin_stream import GROUPS, PREFIX, TWIN_SIGNALS, make_twin_columns


def add_twin_columns(columns: tuple[Column, ...], joint_count: int) -> tuple[Column, ...]:
    """Return the columns of a comparison. Those of an earlier one are replaced."""
    return (
        *(column for column in columns if not column.name.startswith(GROUPS)),
        *make_twin_columns(joint_count),
    )


def extend_rows(rows: Array, columns: tuple[Column, ...]) -> Array:
    """Return a copy of the robot's rows in a comparison's layout, with the twin's part NaN."""
    combined = np.empty(len(rows), make_row_dtype(columns))
    for column in columns:
        combined[column.name] = np.nan if column.name.startswith(GROUPS) else rows[column.name]
    return combined


def fill_gaps(rows: Array) -> None:
    """Write the twin's angles and torques minus the robot's."""
    for name in ("q", "tau"):
        rows[f"gap/{name}"] = rows[f"{PREFIX}state/{name}"] - rows[f"state/{name}"]


def extract_twin_row(row: Any) -> dict[str, Array]:
    """Return the twin's part of a row under the usual names, to be drawn."""
    return {name: row[PREFIX + name] for name in TWIN_SIGNALS}
