"""Signals, which are the datasets with a row per tick, and channels, which are their single columns."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from pliant_core.robot import SIDES

WRENCH = ("fx", "fy", "fz", "mx", "my", "mz")


@dataclass(frozen=True, slots=True)
class Channel:
    """One column, such as `estimate/wrench/left_hand/fx`."""

    name: str
    path: str
    column: int
    """Its index in a flattened row of the signal."""
    units: str


@dataclass(frozen=True, kw_only=True)
class Signal:
    """One dataset."""

    path: str
    shape: tuple[int, ...]
    """Of one row."""
    dtype: np.dtype
    units: str
    labels: tuple[tuple[str, ...], ...]
    """The names along each axis of a row."""
    choices: tuple[str, ...] = ()
    """What the values 0, 1, ... stand for, if they are codes."""

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    def list_channels(self) -> list[Channel]:
        """Return the columns, in the order of a flattened row."""
        return [
            Channel("/".join((self.path, *parts)), self.path, column, self._get_column_units(column))
            for column, parts in enumerate(itertools.product(*self.labels))
        ]

    def _get_column_units(self, column: int) -> str:
        """Return the units of `column`. A list such as `N, N m` divides the last axis equally."""
        parts = self.units.split(", ")
        if not self.shape or self.shape[-1] % len(parts):
            return self.units
        return parts[column % self.shape[-1] * len(parts) // self.shape[-1]]


def make_axis_labels(
    path: str, shape: tuple[int, ...], joints: tuple[str, ...], sites: tuple[str, ...]
) -> tuple[tuple[str, ...], ...]:
    """Name the entries along each axis of a row, or number them where their meaning is not known."""
    if len(shape) == 2:
        candidates = [(sites, SIDES), (WRENCH,) if "wrench" in path else (tuple("xyz"),)]
    elif "latent" in path or len(shape) > 2:
        candidates = [()] * len(shape)
    elif path.endswith("wxyz"):
        candidates = [(tuple("wxyz"),)]
    else:
        candidates = [(joints, sites, tuple("xyz"), *([WRENCH] if "wrench" in path else []))]
    return tuple(
        next((names for names in options if len(names) == size), tuple(map(str, range(size))))
        for size, options in zip(shape, candidates, strict=False)
    )
