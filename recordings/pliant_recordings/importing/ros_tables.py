"""CSV files of ROS messages, from PlotJuggler and from `rostopic echo -p`."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from pliant_recordings.column_names import TIME_NAMES, to_snake_case
from pliant_recordings.tables import SpooledTable

PLOTJUGGLER_TIME = "__time"
_JOINT_STATE_COLUMN = re.compile(r"(.*?)(name|position|velocity|effort)[./\[]?(\d+)\]?", re.I)


def is_ros_table(names: list[str]) -> bool:
    topic_column_count = sum(name.lower().startswith(("/", "field.")) for name in names)
    return PLOTJUGGLER_TIME in names or (
        find_time_index(names) is not None and 2 * topic_column_count >= len(names)
    )


def find_time_index(names: list[str]) -> int | None:
    return next((index for index, name in enumerate(names) if to_snake_case(name) in TIME_NAMES), None)


def name_joint_columns(table: SpooledTable, scratch_directory: Path) -> SpooledTable:
    """Replace a `JointState`'s `position0` by a column per joint, as its `name0` says in each row."""
    fields = {
        tuple(map(str.lower, match.groups())): index
        for index, name in enumerate(table.names)
        if (match := _JOINT_STATE_COLUMN.fullmatch(name))
    }
    moves: list[tuple[int, int, int, str]] = []
    for (prefix, field, number), index in fields.items():
        name_index = fields.get((prefix, "name", number), -1)
        if field != "name":
            joints = enumerate(table.categories.get(name_index, ()))
            moves += [(index, name_index, code, f"{prefix}{joint}/{field}") for code, joint in joints]
    if not moves:
        return table
    replaced = {index for move in moves for index in move[:2]}
    kept = [index for index in range(len(table.names)) if index not in replaced]
    new_indices = {
        name: index for index, name in enumerate(dict.fromkeys(move[3] for move in moves), len(kept))
    }
    named = SpooledTable([*(table.names[index] for index in kept), *new_indices], scratch_directory)
    named.categories = {
        kept.index(index): texts for index, texts in table.categories.items() if index in kept
    }
    for block in table.iterate_blocks():
        rows = np.hstack([block[:, kept], np.full((len(block), len(new_indices)), np.nan)])
        for index, name_index, code, name in moves:
            np.copyto(rows[:, new_indices[name]], block[:, index], where=block[:, name_index] == code)
        named.append_rows(rows)
    return named


def split_by_topic(table: SpooledTable, scratch_directory: Path) -> list[SpooledTable]:
    """Return a dense table for each set of columns that are filled in the same rows, as one topic's are."""
    # Columns are grouped by a random hash of the rows in which they have a value.
    hashes, generator = np.zeros(len(table.names), np.uint64), np.random.default_rng(0)
    for block in table.iterate_blocks():
        hashes += generator.integers(1 << 63, size=len(block), dtype=np.uint64) @ ~np.isnan(block)
    time_index = find_time_index(table.names) or 0
    groups: dict[int, list[int]] = defaultdict(lambda: [time_index])
    for index, name in enumerate(table.names):
        if name and index != time_index and table.has_values[index] and index not in table.categories:
            groups[int(hashes[index])].append(index)
    if list(groups) in ([], [hashes[time_index]]):
        return [table]
    parts = [
        (SpooledTable([table.names[i] for i in indices], scratch_directory), indices)
        for indices in groups.values()
    ]
    for block in table.iterate_blocks():
        for part, indices in parts:
            part.append_rows(block[np.ix_(~np.isnan(block[:, indices[1]]), indices)])
    return [part for part, _ in parts]
