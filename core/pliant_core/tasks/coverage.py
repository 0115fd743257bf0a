"""The marked area of a board, and which of it a round pad has passed over."""

import numpy as np

from pliant_core.tasks.records import Coverage

CELL_SIZE_M = 0.005


class CoverageMap:
    """Coordinates are in m from the area's centre: to the robot's left, and up."""

    def __init__(self, width: float, height: float, pad_radius: float) -> None:
        rows, columns = round(height / CELL_SIZE_M), round(width / CELL_SIZE_M)
        self._up = CELL_SIZE_M * ((rows - 1) / 2 - np.arange(rows))[:, None]
        self._left = CELL_SIZE_M * ((columns - 1) / 2 - np.arange(columns))
        self._pad_radius = pad_radius
        self._wiped = np.zeros((rows, columns), dtype=bool)

    def mark_wiped(self, left: float, up: float) -> None:
        """Mark what lies under the pad."""
        self._wiped |= (self._left - left) ** 2 <= self._pad_radius**2 - (self._up - up) ** 2

    def compute_percentage(self) -> float:
        """Return the percentage of the area that has been wiped."""
        return 100 * float(self._wiped.mean())

    def to_record(self) -> Coverage:
        """Return the map as `TaskStatus` stores it."""
        rows, columns = self._wiped.shape
        return Coverage(rows, columns, CELL_SIZE_M, self._wiped.tobytes())
