"""The arms' posture for holding an object between the hands. It needs no compiler, since the window imports it."""

from itertools import product
from operator import itemgetter

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import SIDES
from pliant_core.robot.description import Robot
from pliant_core.robot.rigid_body import compute_frame_position

PROBE_RAD = 0.05
SQUEEZING_RATIOS = (1.0, 0.65, 0.8)
"""The shares of their ranges by which the three joints turn."""


def compute_squeezing_posture(robot: Robot) -> Array:
    """Return the stance with each elbow drawn in, the forearm turned outward, and the wrist turned back inward.

    With the elbows out, a squeeze would add to a load's torque on them. The wrists keep the forearms off the load.
    """
    posture = robot.stance.copy()
    for side, joints in enumerate(robot.arms):
        candidates, stance_offsets = [], _compute_outward_offsets(robot, robot.stance, side)
        for joint, bound in product(joints, range(2)):
            moved = robot.stance.copy()
            moved[joint] = np.clip(moved[joint] + PROBE_RAD * (2 * bound - 1), *robot.command_range[joint])
            elbow_m, hand_m = _compute_outward_offsets(robot, moved, side) - stance_offsets
            scores = -elbow_m, hand_m - 2 * abs(elbow_m), -hand_m * (joint == joints[-1])
            candidates.append((*scores, joint, robot.command_range[joint, bound]))
        for criterion, ratio in enumerate(SQUEEZING_RATIOS):
            *_, joint, limit = max(candidates, key=itemgetter(criterion))
            posture[joint] += ratio * (limit - posture[joint])
    return posture


def _compute_outward_offsets(robot: Robot, q: Array, side: int) -> Array:
    """Return the distances in m of one arm's elbow and hand from the sagittal plane."""
    frames = (f"site_{SIDES[side]}_{name}" for name in ("elbow", "hand"))
    return (1 - 2 * side) * np.array(
        [compute_frame_position(robot.rigid_body, q, name)[1] for name in frames]
    )
