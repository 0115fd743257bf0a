"""Schedules the tare, and repeats it for as long as a tether carries part of the robot."""

import math

from pliant_core.interfaces.constants import GRAVITY
from pliant_core.policy.runtime import Policy

MIN_MASS_RATIO = -0.08
"""A tare below this share of the model's mass is taken for a taut tether."""
MAX_CHANGE_RATIO = 0.02
"""After a taut tether, two consecutive tares must agree to within this share of the mass."""


class TareSequence:
    """Call `advance_tare` once per tick while the robot balances."""

    def __init__(self) -> None:
        self._start_s: float | None = None
        self._is_measuring = self._is_checked = False
        self._previous_kg: float | None = None
        self.tether_force_n = 0.0
        """The pull that the last tare attributed to a tether; 0 once one is accepted."""

    @property
    def is_pending(self) -> bool:
        return self._start_s is not None or self._is_measuring

    def schedule_tare(self, start_s: float, is_checked: bool) -> None:
        """Tare at `start_s`. Without `is_checked` any result is accepted, as the operator has asked for it."""
        self.cancel()
        self._start_s, self._is_checked = start_s, is_checked

    def cancel(self) -> None:
        self._start_s, self._is_measuring, self._previous_kg, self.tether_force_n = None, False, None, 0.0

    def advance_tare(self, policy: Policy, elapsed_s: float) -> bool:
        """Return whether a tare has just been accepted."""
        if self._start_s is not None and elapsed_s >= self._start_s:
            self._start_s, self._is_measuring = None, True
            policy.start_tare()
        elif self._is_measuring and not policy.is_taring:
            tare_kg, previous_kg = policy.tare_kg, self._previous_kg
            is_light = tare_kg < MIN_MASS_RATIO * policy.expected_mass_kg
            is_changing = previous_kg is not None and not math.isclose(
                tare_kg, previous_kg, abs_tol=MAX_CHANGE_RATIO * policy.expected_mass_kg
            )
            if self._is_checked and (is_light or is_changing):
                self._previous_kg, self.tether_force_n = tare_kg, -GRAVITY * tare_kg * is_light
                policy.start_tare()
            else:
                self.cancel()
                return True
        return False
