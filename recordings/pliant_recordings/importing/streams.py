"""A log as streams: groups of columns that share their rows' times."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_recordings.column_names import split_unit, to_snake_case
from pliant_recordings.tables import BLOCK_CELLS, SpooledTable

SAMPLE_ROWS = 1024


class RowSource(Protocol):
    def read_rows(self, start: int, stop: int) -> Array:
        """Return rows, flattened."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Column:
    """A CSV column or a NumPy array, with one entry per row."""

    name: str
    """The name in the log."""
    file: str
    """The stem of its file."""
    source: RowSource
    row_count: int
    offset: int = 0
    """Its first index in a row of `source`."""
    shape: tuple[int, ...] = ()
    """Of one entry."""
    dtype: np.dtype = field(default=np.dtype(float))
    has_numbers: bool = True

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def name_and_unit(self) -> tuple[str, str]:
        return split_unit(self.name)

    @cached_property
    def key(self) -> str:
        return to_snake_case(self.name_and_unit[0])

    def read_sample(self) -> Array:
        """Return flattened entries from the middle of the log."""
        start = max(self.row_count - SAMPLE_ROWS, 0) // 2
        return self.source.read_rows(start, start + SAMPLE_ROWS)[:, self.offset : self.offset + self.width]

    def read_all(self) -> Array:
        """Return a column of one number per row."""
        values, step = np.empty(self.row_count), BLOCK_CELLS // 64
        for start in range(0, self.row_count, step):
            values[start : start + step] = self.source.read_rows(start, start + step)[:, self.offset]
        return values


@dataclass(eq=False)
class Stream:
    name: str
    """A file's or a topic's."""
    times_s: Array
    columns: list[Column]
    is_asynchronous: bool = False
    """Whether it has a rate of its own, as a ROS topic does."""

    @cached_property
    def period_s(self) -> float:
        return compute_period(self.times_s)


@dataclass
class Log:
    streams: list[Stream] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """The names of what has no numbers per row, and of topics of other types."""
    warnings: list[str] = field(default_factory=list)


def compute_period(times_s: Array) -> float:
    """Return the median step. Float64 resolves Unix times to only 0.24 µs, so their step is rounded to 1 µs."""
    steps_s = np.diff(times_s)
    steps_s.partition(middle := (len(steps_s) - 1) // 2)
    step_s = float(steps_s[middle])
    return round(step_s, 6) if abs(times_s[0]) > 1e8 else step_s


def list_table_columns(table: SpooledTable, file: str) -> list[Column]:
    """Return the named columns of `table`."""
    return [
        Column(
            name=name,
            file=file,
            source=table,
            row_count=table.row_count,
            offset=index,
            has_numbers=bool(table.has_values[index]) and index not in table.categories,
        )
        for index, name in enumerate(table.names)
        if name
    ]
