"""The scores of the box task, whoever moves the robot."""

import math
from typing import NamedTuple

from pliant_core.tasks.records import Basis, Score
from pliant_core.tasks.task import make_goal_score

MAX_LANDING_SPEED = 0.5
"""m/s, that of a fall from 13 mm."""
REST_S = 1.0
"""The box is set down once it has stood on a shelf, untouched, for this long."""


class BoxState(NamedTuple):
    """The measures of the twin's scene, or their estimates. The last three are 0 or 1."""

    x: float
    y: float
    fall_speed: float
    held: float
    shelved: float
    dropped: float


class BoxScores:
    def __init__(self, goal_distance: float) -> None:
        self._goal_distance = goal_distance
        self.is_lifted = self.has_dropped = False
        self._origin: tuple[float, ...] | None = None
        self._distance = self._rest_s = self._fall_speed = 0.0
        self._landing_speed: float | None = None

    @property
    def is_delivered(self) -> bool:
        return self._distance >= self._goal_distance and self._rest_s >= REST_S

    def add_sample(self, box: BoxState, dt: float) -> None:
        if self._origin is None or (box.shelved and self._landing_speed is None and not self.is_lifted):
            self._origin = box[:2]
        self._distance = math.dist(box[:2], self._origin)
        if self.is_lifted and box.shelved:
            self._landing_speed = max(self._landing_speed or 0.0, self._fall_speed)
        self.is_lifted, self._fall_speed = not box.shelved, box.fall_speed
        self.has_dropped |= bool(box.dropped)
        is_resting = self._landing_speed is not None and box.shelved and not box.held
        self._rest_s = self._rest_s + dt if is_resting else 0.0

    def list_scores(self, basis: Basis) -> list[Score]:
        is_placed, speed = float(self._rest_s >= REST_S), self._landing_speed
        return [
            make_goal_score(
                "distance_m", "Distance", self._distance, "m", basis, at_least=self._goal_distance
            ),
            make_goal_score("drops", "Drops", float(self.has_dropped), "", basis, at_most=0),
            make_goal_score("placed", "Left upright on a shelf", is_placed, "", basis, at_least=1),
            make_goal_score(
                "landing_speed_m_s", "Landing speed", speed, "m/s", basis, at_most=MAX_LANDING_SPEED
            ),
        ]
