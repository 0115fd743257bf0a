"""A simulated person who leads the robot by the far end of a bar. They watch it, but only apply force."""

import math

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S

SPEEDS = (0.19, 0.23)
"""m/s, the range of the partner's walking speed."""
DAMPING, INTEGRAL_GAIN = 60.0, 60.0
"""N s/m and N/m: the proportional and integral gains from speed error to pull."""
MAX_PULL_N, MAX_LATERAL_N = 48.0, 20.0
"""N along the bar, and across it."""
LATERAL_STIFFNESS = 120.0
"""N/m."""
BEND = (0.2, 0.65)
"""The fractions of the course at which the turn starts and ends."""
DISTANCE_MARGIN_M, TURN_MARGIN_RAD = 0.12, math.radians(6.0)
"""The partner overshoots the goal by these margins."""


class Partner:
    """Stands still until `start_leading`, then walks the course and stops."""

    def __init__(self, distance: float, turn: float, rng: np.random.Generator) -> None:
        self._distance, self._turn = distance, turn
        self._speed = rng.uniform(*SPEEDS)
        self._start: tuple[Array, float] | None = None
        self._bearing: float | None = None
        """The target direction of the bar."""
        self._integral_n = self._extra_turn = 0.0

    def start_leading(self, robot_position: Array, robot_yaw: float) -> None:
        """Start the course from the robot's current pose."""
        self._start = robot_position.copy(), robot_yaw

    def stop_leading(self) -> None:
        """Stand still."""
        self._start = None

    def compute_force(self, bar: Array, velocity: Array, robot_position: Array, robot_yaw: float) -> Array:
        """Return the level force on the bar's far end, given the bar as a vector and that end's velocity."""
        length, direction = math.hypot(bar[0], bar[1]), math.atan2(bar[1], bar[0])
        along = np.array([math.cos(direction), math.sin(direction), 0.0])
        across = np.array([-along[1], along[0], 0.0])
        speed = self._update_plan(robot_position, robot_yaw)
        self._bearing = direction if self._bearing is None else self._bearing
        speed_error = speed - velocity @ along
        if speed:
            self._integral_n = min(
                max(self._integral_n + INTEGRAL_GAIN * speed_error * TICK_S, 0.0), MAX_PULL_N
            )
        else:
            self._integral_n *= 1 - TICK_S / 0.4
        pull = self._integral_n + DAMPING * speed_error
        lateral = LATERAL_STIFFNESS * length * math.remainder(self._bearing - direction, math.tau)
        lateral -= DAMPING / 2 * velocity @ across
        return _clip_magnitude(pull, MAX_PULL_N) * along + _clip_magnitude(lateral, MAX_LATERAL_N) * across

    def _update_plan(self, robot_position: Array, robot_yaw: float) -> float:
        """Choose the bearing, and return the speed."""
        if not self._start:
            return 0.0
        origin, yaw = self._start
        covered, side = math.dist(robot_position[:2], origin[:2]), float(np.sign(self._turn))
        turn_fraction = float(np.interp(covered / self._distance, BEND, (0.0, 1.0)))
        turn_error = abs(self._turn) + TURN_MARGIN_RAD - side * math.remainder(robot_yaw - yaw, math.tau)
        if (
            turn_fraction == 1.0
        ):  # The robot lags the bar by its arms' deflection, so the partner turns further.
            self._extra_turn = _clip_magnitude(self._extra_turn + 0.5 * turn_error * TICK_S, 0.4)
        self._bearing = (
            yaw + turn_fraction * self._turn + side * (turn_fraction * TURN_MARGIN_RAD + self._extra_turn)
        )
        if covered > self._distance + DISTANCE_MARGIN_M and (turn_error < TURN_MARGIN_RAD / 2 or not side):
            self.stop_leading()
        return self._speed


def _clip_magnitude(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
