"""How a marked area is divided: into patches that the robot wipes from one standpoint, and each into rows."""

import math
from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array

MAX_STANDING_WIDTH_M, MAX_PATCH_WIDTH_M = 0.3, 0.25
"""A wider area than the first is divided, with room for the arm to make up for where the feet land."""
MAX_PATCH_HEIGHT_M = 0.4
"""The feet creep under the hand's force, so the robot takes a new stance after this much."""
MAX_STANDING_HEIGHT_M, MAX_SQUAT_M = 0.3, 0.25
"""Of a taller area than the first, a squat of up to the second covers the rest."""
ROW_PITCH_RATIO = 1.55
"""Of the pad's radius."""


@dataclass(frozen=True)
class Patch:
    left: float
    """Of its centre."""
    width: float
    row_heights: Array
    """In the order of wiping: the row furthest from the area's middle is first, while the feet have not crept yet."""


@dataclass(frozen=True)
class WipingPlan:
    """Coordinates are in m from the area's centre: to the robot's left, and up."""

    width: float
    height: float
    pad_radius: float

    @property
    def max_squat(self) -> float:
        return min(max(self.height - MAX_STANDING_HEIGHT_M, 0.0), MAX_SQUAT_M)

    def list_patches(self) -> list[Patch]:
        """Return the patches column by column, from the top left."""
        count = 1 if self.width <= MAX_STANDING_WIDTH_M else math.ceil(self.width / MAX_PATCH_WIDTH_M)
        top = max(self.height / 2 - self.pad_radius / 3, 0.0)
        rows = np.linspace(top, -top, 1 + math.ceil(2 * top / (ROW_PITCH_RATIO * self.pad_radius)))
        bands = np.array_split(rows, math.ceil(self.height / MAX_PATCH_HEIGHT_M))
        bands = [band[::-1] if index and band.mean() < 0 else band for index, band in enumerate(bands)]
        return [
            Patch(self.width * ((count - 1) / 2 - column) / count, self.width / count, row_heights)
            for column in range(count)
            for row_heights in bands
        ]

    def compute_squat(self, up: float) -> float:
        """Return the squat with which the hand is at the height `up`: none at the top, the deepest at the bottom."""
        return self.max_squat * min(max(0.5 - up / self.height, 0.0), 1.0)
