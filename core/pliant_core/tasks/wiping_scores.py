"""The scores of the wiping task, whoever moves the robot."""

from pliant_core.tasks.coverage import CoverageMap
from pliant_core.tasks.observation import RunningMean
from pliant_core.tasks.records import Basis, Score
from pliant_core.tasks.task import make_goal_score

TOUCH_N = 5.0
"""The force from which the pad touches, and wipes."""
TOLERANCE_N = 5.0
PRESS_S, LIFT_OFF_S = 2.5, 0.5
"""A stroke starts this long after the touch, and an operator's ends once the pad has been off for this long."""
MIN_COVERAGE_PCT, MIN_IN_BAND_PCT = 90.0, 90.0
FINISHED_RELEASE_S = 3.0
"""An operator has finished once the area is wiped and the pad has been off the board for this long."""


class WipingScores:
    def __init__(self, coverage: CoverageMap, force_n: float, max_force_n: float) -> None:
        self.coverage, self._force_n, self._max_force_n = coverage, force_n, max_force_n
        self._in_band, self._force = RunningMean(), RunningMean()
        self._peak_n = self._released_s = self._pressed_s = 0.0
        self._force_bases = set[Basis]()

    @property
    def is_finished(self) -> bool:
        return (
            self._released_s > FINISHED_RELEASE_S and self.coverage.compute_percentage() >= MIN_COVERAGE_PCT
        )

    def add_sample(
        self, normal_n: float, basis: Basis, left: float, up: float, is_stroke: bool | None, dt: float
    ) -> None:
        """Score a tick. For an operator `is_stroke` is None, and the contact's timing decides it."""
        self._force_bases.add(basis)
        self._peak_n = max(self._peak_n, normal_n)
        if is_touching := normal_n >= TOUCH_N:
            self.coverage.mark_wiped(left, up)
        self._released_s = 0.0 if is_touching else self._released_s + dt
        self._pressed_s = 0.0 if self._released_s > LIFT_OFF_S else self._pressed_s + dt
        if (is_touching and self._pressed_s > PRESS_S) if is_stroke is None else is_stroke:
            self._force.add(normal_n)
            self._in_band.add(abs(normal_n - self._force_n) <= TOLERANCE_N)

    def list_scores(self, position_basis: Basis) -> list[Score]:
        weakest_first: tuple[Basis, ...] = ("estimate", "load cell", "truth")
        basis = next((each for each in weakest_first if each in self._force_bases), position_basis)
        coverage_pct, in_band_pct = self.coverage.compute_percentage(), self._in_band.to_score_value(100)
        label = f"Stroke within {TOLERANCE_N:g} N of the goal"
        return [
            make_goal_score(
                "coverage_pct", "Area wiped", coverage_pct, "%", position_basis, MIN_COVERAGE_PCT
            ),
            make_goal_score("force_in_band_pct", label, in_band_pct, "%", basis, MIN_IN_BAND_PCT),
            Score("mean_force_n", "Mean normal force", self._force.to_score_value(), "N", basis=basis),
            make_goal_score(
                "peak_force_n", "Peak force", self._peak_n, "N", basis, at_most=self._max_force_n
            ),
        ]
