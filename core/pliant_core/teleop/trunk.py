"""Estimates the operator's trunk from the head and the hands, the only parts that are tracked.

The trunk turns by what head and hands turn together, so a glance or an arm's motion alone leaves it still.
"""

import math
from collections.abc import Sequence

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.heading import make_yaw_rotation, rotate_by_yaw
from pliant_core.teleop.hand_monitor import MAX_REPEAT_S
from pliant_core.teleop.recentring import Placement

NECK_TO_EYES = np.array([0.1, 0.0, 0.08])
"""m, in the head's frame."""
NECK_PRIOR_WEIGHT = 1e-5
"""m², the weight of the initial `neck_ratio` in its least-squares fit."""
MAX_NECK_YAW_RAD = 1.75
TURN_DEADBAND_RAD, TURN_MEMORY_S = 0.008, 2.0
"""The hands' rotation counts beyond this deadband, and is forgotten over this time unless the head follows."""
REALIGN_START_RAD, REALIGN_END_RAD, REALIGN_SPEED = 0.35, 0.05, 0.8
"""The estimate moves at this rate, in rad/s, once head and hands all point this far to one side of it."""
MIN_LEVER_M = 0.12
"""A shorter horizontal vector has no usable direction."""
HANDS_TIMEOUT_S, HEAD_FILTER_S = 2.0, 1.0
"""With no hand for this long, the trunk follows the head with this time constant."""


class TrunkEstimator:
    """`is_at_eyes` says that the head's pose is a headset's: between the eyes, with a level gaze along x."""

    def __init__(self, head: Placement, hands: Sequence[Array | None], is_at_eyes: bool) -> None:
        self.yaw = _compute_gaze_yaw(head.rotation)
        if is_at_eyes and len(errors := self._compute_yaw_errors(head, hands)) == 3:
            self.yaw += sorted(errors)[1]  # The operator may be looking at a button.
        self.neck_ratio = self._initial_neck_ratio = float(is_at_eyes)
        """The head's tracked point is this multiple of `NECK_TO_EYES` from its pivot."""
        lever = self._compute_lever(head.rotation)
        self._neutral_lever = NECK_TO_EYES if is_at_eyes else lever
        self._neck_sums = np.zeros(2)
        self._head, self._time_s, self._hands_s = head, 0.0, 0.0
        self._bearings: list[tuple[float, float] | None] = [None] * 3
        """For each of `_list_hand_vectors`: its last direction and the time of that."""
        self._pending_turns = [0.0] * 3
        self._is_realigning = False
        self.origin = self._compute_origin(head)
        """Where the head would be if it faced the trunk's way."""

    def update_estimate(
        self, head: Placement, hands: Sequence[Array | None], has_hands: bool, dt: float
    ) -> None:
        """Advance by a frame. `hands` holds the positions measured in it; `has_hands` also counts repeated ones."""
        self._time_s += dt
        self._hands_s = self._time_s if has_hands else self._hands_s
        previous_lever = self._compute_lever(self._head.rotation)
        self._update_yaw(head, hands, dt)
        self._fit_neck(head, self._compute_lever(head.rotation) - previous_lever)
        self._head, self.origin = head, self._compute_origin(head)

    def _compute_lever(self, rotation: Array) -> Array:
        return rotate_by_yaw(rotation @ NECK_TO_EYES, -self.yaw)

    def _compute_origin(self, head: Placement) -> Array:
        neutral_lever = make_yaw_rotation(self.yaw) @ self._neutral_lever
        return head.position - self.neck_ratio * (head.rotation @ NECK_TO_EYES - neutral_lever)

    def _fit_neck(self, head: Placement, lever_change: Array) -> None:
        """Regress the head's travel on its rotation, over the frames in which only the neck can have moved."""
        travel = rotate_by_yaw(head.position - self._head.position, -self.yaw)
        if travel @ travel < 4 * (square := lever_change @ lever_change) and square > 1e-7:
            self._neck_sums += travel @ lever_change, square
            product, weight = self._neck_sums + NECK_PRIOR_WEIGHT * np.array([self._initial_neck_ratio, 1])
            self.neck_ratio = min(max(product / weight, 0.0), 1.5)

    def _update_yaw(self, head: Placement, hands: Sequence[Array | None], dt: float) -> None:
        head_error = math.remainder(_compute_gaze_yaw(head.rotation) - self.yaw, math.tau)
        indices = self._accumulate_turns(_list_hand_vectors(self._compute_origin(head), hands), dt)
        turns = [self._pending_turns[index] for index in indices]
        turn = _compute_minmod([head_error, *turns]) if turns else 0.0
        turn -= min(max(turn, -TURN_DEADBAND_RAD), TURN_DEADBAND_RAD)
        for index in indices:
            self._pending_turns[index] -= turn
        self.yaw += turn
        head_error -= turn
        if len(errors := self._compute_yaw_errors(head, hands)) == 3:
            error = _compute_minmod(errors)
            self._is_realigning = abs(error) > (REALIGN_END_RAD if self._is_realigning else REALIGN_START_RAD)
            self.yaw += self._is_realigning * math.copysign(min(REALIGN_SPEED * dt, abs(error)), error)
        if self._time_s - self._hands_s > HANDS_TIMEOUT_S:
            self.yaw += head_error * min(dt / HEAD_FILTER_S, 1.0)
        elif abs(head_error) > MAX_NECK_YAW_RAD:
            self.yaw += head_error - math.copysign(MAX_NECK_YAW_RAD, head_error)

    def _accumulate_turns(self, vectors: list[Array | None], dt: float) -> list[int]:
        """Add each vector's rotation to its pending turn, and return the indices of those that are current."""
        indices = []
        for index, vector in enumerate(vectors):
            if vector is None or math.hypot(vector[0], vector[1]) < MIN_LEVER_M:
                continue
            bearing, previous = math.atan2(vector[1], vector[0]), self._bearings[index]
            self._bearings[index] = bearing, self._time_s
            if previous and self._time_s - dt - previous[1] <= MAX_REPEAT_S:
                self._pending_turns[index] *= 1 - min(dt / TURN_MEMORY_S, 1.0)
                self._pending_turns[index] += math.remainder(bearing - previous[0], math.tau)
                indices.append(index)
            else:
                self._pending_turns[index] = 0.0
        return indices

    def _compute_yaw_errors(self, head: Placement, hands: Sequence[Array | None]) -> list[float]:
        """Return the directions, from `yaw`, of the gaze, the hands' midpoint and the normal of their line."""
        yaws = [_compute_gaze_yaw(head.rotation)]
        left, right = hands
        if left is not None and right is not None:
            midpoint, across = (left + right) / 2 - head.position, left - right
            for x, y in ((midpoint[0], midpoint[1]), (across[1], -across[0])):
                if math.hypot(x, y) > MIN_LEVER_M:
                    yaws.append(math.atan2(y, x))
        return [math.remainder(yaw - self.yaw, math.tau) for yaw in yaws]


def _list_hand_vectors(origin: Array, hands: Sequence[Array | None]) -> list[Array | None]:
    """Return the vectors that a turn of the trunk rotates: to each hand, and from one hand to the other."""
    left, right = hands
    across = None if left is None or right is None else left - right
    return [*(None if hand is None else hand - origin for hand in hands), across]


def _compute_gaze_yaw(rotation: Array) -> float:
    """Return the head's yaw from its lateral axis, which stays level when the operator looks at the floor."""
    return math.atan2(-rotation[0, 1], rotation[1, 1])


def _compute_minmod(values: Sequence[float]) -> float:
    """Return the value nearest 0 if all have the same sign, and otherwise 0."""
    return max(min(values), 0.0) + min(max(values), 0.0)
