"""Two robots on one clock, with what is known of the gap between them."""

from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_twin.compare.duel_report import DuelReport
from pliant_twin.compare.gaps import HEAT_SCALE_RAD, GapReport
from pliant_twin.compare.rows import extract_twin_row
from pliant_twin.view import Shot


@dataclass(frozen=True, kw_only=True)
class RobotPair:
    """Rows of the first robot, which hold the second's signals under `twin/`."""

    robot: Robot
    rows: Array
    names: tuple[str, str]
    gaps: GapReport | None = None
    """Between a robot and its twin."""
    duel: DuelReport | None = None
    """Between two policies."""

    def make_shot(self, row: np.void, beside: bool, heat: bool) -> Shot:
        """Return the `Shot` of one row. The second robot is left out while it is not running."""
        if not np.isfinite(row["twin/state/q"]).any():
            return Shot(row)
        if not (heat and self.gaps):
            return Shot(row, extract_twin_row(row), beside, self.names)
        scale = f"gap, 0 to {1000 * HEAT_SCALE_RAD[self.gaps.mode]:.0f} mrad"
        return Shot(row, extract_twin_row(row), beside, self.names, np.array(self.gaps.heat), scale)
