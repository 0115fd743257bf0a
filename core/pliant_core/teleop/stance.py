"""Splits the travel of the operator's head into a crouch, a bend and steps, which move nothing."""

import math
from collections.abc import Sequence

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.teleop.trunk import NECK_TO_EYES, TrunkEstimator

TRUNK_M = 0.7
"""From a person's hips to their head."""
MIN_BEND_DROP_M, MAX_BEND_SLOPE = 0.01, 8.0
"""A bend lowers the head: its forward travel is at most `MAX_BEND_SLOPE` times the drop beyond this minimum."""
STEP_FILTER_S, MAX_STEP_EXCESS_M = 1.5, 0.2
"""Forward travel that no bend explains is a step. It is forgotten over this time, and at once beyond this size."""
BOUNCE_M = 0.06
"""A crouch smaller than this is attenuated, since the head bounces in walking."""
HEAD_LEAN_RANGE_M = (-0.07, 0.25)
VELOCITY_FILTER_S, HEIGHT_FILTER_S = 0.1, 2.0


class StanceEstimator:
    """`standing_height` is the head's height that stands for no crouch.

    With `has_fixed_reference`, that height never adapts, and a head that moves ahead of the hands also leans.
    """

    def __init__(self, trunk: TrunkEstimator, standing_height: float, has_fixed_reference: bool) -> None:
        self._trunk, self._standing_height = trunk, standing_height
        self._has_fixed_reference = has_fixed_reference
        self._origin, self._forward_m, self._head_lean_m = trunk.origin, 0.0, 0.0
        self._hands: Sequence[Array | None] = (None, None)
        self._speeds = np.zeros(2)
        """Of the head and of the hands, forward, low-pass filtered."""
        self.crouch_m = self.lean_rad = 0.0
        self.head_offset = np.zeros(3)
        """The head's displacement by the crouch and the bend, in the trunk's level frame."""

    def preset_lean(self, lean_rad: float) -> None:
        """Assume that the operator is bent by up to `lean_rad`, as far as the head's height allows."""
        self._forward_m = TRUNK_M * math.sin(max(lean_rad, 0.0))

    def update_estimate(self, hands: Sequence[Array | None], dt: float) -> None:
        """Advance by a frame, after the trunk's estimate. `hands` holds the positions measured in it."""
        trunk = self._trunk
        heading = np.array([math.cos(trunk.yaw), math.sin(trunk.yaw), 0.0])
        travel_m, self._origin = float((trunk.origin - self._origin) @ heading), trunk.origin
        drop_m = self._standing_height - trunk.origin[2]
        if self._has_fixed_reference:
            self._update_head_lean(travel_m, hands, heading, dt)
        elif drop_m < 0:
            self._standing_height -= drop_m * min(dt / HEIGHT_FILTER_S, 1.0)
        drop_m, length = max(drop_m, 0.0), TRUNK_M - trunk.neck_ratio * NECK_TO_EYES[2]
        max_bend_m = min(
            math.sqrt(length**2 - max(length - drop_m, 0.0) ** 2),
            MAX_BEND_SLOPE * max(drop_m - MIN_BEND_DROP_M, 0.0),
        )
        forward_m = max(self._forward_m + travel_m, min(self._head_lean_m, 0.0))
        bend_m = min(forward_m, max(max_bend_m, self._head_lean_m))
        excess_m = min(forward_m - bend_m, MAX_STEP_EXCESS_M)
        self._forward_m = bend_m + excess_m * (1 - min(dt / STEP_FILTER_S, 1.0))
        self.lean_rad = math.asin(min(bend_m / length, 1.0))
        bend_drop_m = min(length * (1 - math.cos(self.lean_rad)), drop_m)
        crouch_m = drop_m - bend_drop_m
        self.crouch_m = crouch_m * min(crouch_m / BOUNCE_M, 1.0)
        self.head_offset = np.array([bend_m, 0.0, -bend_drop_m - self.crouch_m])

    def _update_head_lean(
        self, travel_m: float, hands: Sequence[Array | None], heading: Array, dt: float
    ) -> None:
        travels = [
            (new - old) @ heading
            for old, new in zip(self._hands, hands, strict=True)
            if old is not None and new is not None
        ]
        self._hands = hands
        hand_travel_m = sum(travels) / max(len(travels), 1)
        self._speeds += (np.array([travel_m, hand_travel_m]) - dt * self._speeds) / max(VELOCITY_FILTER_S, dt)
        head_speed, hand_speed = self._speeds
        if hand_speed * head_speed < head_speed**2 / 2:
            low, high = HEAD_LEAN_RANGE_M
            self._head_lean_m = min(max(self._head_lean_m + travel_m, low), high)
