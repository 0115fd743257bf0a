"""Moves one arm's joint targets after a hand goal, without a jump when the goal appears or returns."""

import math

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.teleop.arm_solver import ArmSolver
from pliant_core.teleop.hand_monitor import MAX_REPEAT_S

MAX_HAND_SPEED = 1.0
"""m/s, relative to the trunk."""
MAX_GOAL_STEP_M, MAX_GOAL_SPEED = 0.04, 2.0
"""A goal that moves by more than `MAX_GOAL_STEP_M` + `MAX_GOAL_SPEED` dt is rejoined instead of followed."""
MAX_TURN_STEP_RAD, MAX_TURN_SPEED = 0.3, 15.0
"""The same for its orientation."""
JOIN_SPEED, JOIN_ACCELERATION, JOIN_RATE = 0.6, 2.0, 4.0
"""rad/s, rad/s² and 1/s: the limits with which the distance to a rejoined goal decays."""
TRACKING_ITERATIONS, JOINING_ITERATIONS = 2, 15


class ArmFollower:
    """The joint targets are the goal's inverse kinematics plus an offset, which absorbs every discontinuity."""

    def __init__(self, solver: ArmSolver, q: Array) -> None:
        self._solver, self._solution, self._offset = solver, q, np.zeros_like(q)
        self._goal, self._position = np.zeros(3), np.zeros(3)
        self._rotation: Array | None = None
        self._goal_age_s, self._join_speed = math.inf, 0.0

    @property
    def q(self) -> Array:
        """The joint targets."""
        return np.minimum(np.maximum(self._solution + self._offset, self._solver.lower), self._solver.upper)

    def set_goal(self, position: Array, rotation: Array | None, dt: float) -> None:
        """Follow a measured pose, in the pelvis' frame."""
        elapsed_s = self._goal_age_s + dt
        if self._is_continuous(position, rotation, elapsed_s):
            step = position - self._position
            self._position = self._position + step * min(
                1.0, MAX_HAND_SPEED * elapsed_s / max(math.hypot(*step), 1e-9)
            )
            self._solution = self._solver.solve_pose(
                self._solution, self._position, rotation, TRACKING_ITERATIONS
            )
        else:
            q, self._position = self.q, position
            self._solution = self._solver.solve_pose(
                self._solver.stance, position, rotation, JOINING_ITERATIONS
            )
            self._offset, self._join_speed = q - self._solution, 0.0
        self._goal, self._rotation, self._goal_age_s = position, rotation, 0.0
        self._decay_offset(dt)

    def keep_goal(self, dt: float) -> None:
        """Continue towards the last goal."""
        self._goal_age_s += dt
        self._decay_offset(dt)

    def drop_goal(self) -> None:
        """Keep the joint targets where they are."""
        self._solution, self._offset, self._goal_age_s = self.q, np.zeros_like(self._offset), math.inf

    def _is_continuous(self, position: Array, rotation: Array | None, elapsed_s: float) -> bool:
        if (
            self._goal_age_s > MAX_REPEAT_S
            or math.dist(position, self._goal) > MAX_GOAL_STEP_M + MAX_GOAL_SPEED * elapsed_s
        ):
            return False
        if rotation is None or self._rotation is None:
            return rotation is self._rotation
        cosine = ((rotation * self._rotation).sum() - 1) / 2
        return bool(cosine > math.cos(MAX_TURN_STEP_RAD + MAX_TURN_SPEED * elapsed_s))

    def _decay_offset(self, dt: float) -> None:
        if size := math.hypot(*self._offset):
            self._join_speed = min(
                self._join_speed + JOIN_ACCELERATION * dt, JOIN_SPEED, JOIN_RATE * size + 0.01
            )
            self._offset = self._offset * max(1 - self._join_speed * dt / size, 0.0)
