"""How far a commanded posture keeps the forearms from the trunk, the thighs and each other.

Limbs are capsules between the sites, with radii in proportion to the robot's height.
"""

import math

import numpy as np

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import ELBOW, HAND, HIP, KNEE, PELVIS, TORSO
from pliant_core.robot import Robot
from pliant_core.robot.kinematics import compute_points
from pliant_core.robot.model import build_model

FOREARM, THIGH, TRUNK = 0.05, 0.075, 0.13
"""Radii, with a margin, as shares of the pelvis' standing height."""
TRUNK_LENGTH_RATIO = 1.85
"""The trunk's capsule is this many times as long as the way from the pelvis' site to the torso's."""
SAMPLE_COUNT = 9


class Clearance:
    """Measures postures of one robot."""

    def __init__(self, robot: Robot) -> None:
        self._tree = build_model(robot)
        self._radii = self._tree["height"][0] * np.array([FOREARM, THIGH, TRUNK])
        self._upright = compute_points(self._tree, robot.stance, np.eye(3))
        self._thigh = self._tree["height"][0] * 0.42
        self._stance_offsets = np.zeros(2)
        # The stance is clear by definition, however slender the robot is.
        self._stance_offsets = np.minimum(self(robot.stance, 0.0, 0.0) - 0.005, 0.0)

    def __call__(self, posture: Array, lean: float, squat: float) -> Array:
        """Return each arm's distance in m from its nearest obstacle, left first; below 0 it is too near."""
        cos, sin = math.cos(lean), math.sin(lean)
        points = compute_points(self._tree, posture, np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]))
        for side in range(2):
            # The trunk leans over the thighs, and a squat swings them up about the hips.
            hip, knee = self._upright[HIP + side], self._upright[KNEE + side]
            down = (knee - hip) / np.linalg.norm(knee - hip)
            joint = knee - self._thigh * down
            drop = min(1.0, max(0.0, -down[2] - squat / (2 * self._thigh)))
            points[HIP + side] = cos * joint[0] + sin * joint[2], joint[1], cos * joint[2] - sin * joint[0]
            points[KNEE + side] = points[HIP + side] + self._thigh * np.array(
                [(1 - drop**2) ** 0.5, 0, -drop]
            )
        return _compute_clearances(points, self._radii) - self._stance_offsets


@compiled
def _compute_segment_distance(point: Array, start: Array, end: Array) -> float:
    segment = end - start
    fraction = min(1.0, max(0.0, ((point - start) * segment).sum() / (segment * segment).sum()))
    return math.sqrt(((point - start - fraction * segment) ** 2).sum())


@compiled
def _compute_clearances(points: Array, radii: Array) -> Array:
    forearm, thigh, trunk = radii
    head = points[PELVIS] + TRUNK_LENGTH_RATIO * (points[TORSO] - points[PELVIS])
    gaps = np.full(2, np.inf)
    for side in range(2):
        for sample in range(SAMPLE_COUNT):
            point = points[ELBOW + side] + sample / (SAMPLE_COUNT - 1) * (
                points[HAND + side] - points[ELBOW + side]
            )
            gap = min(
                _compute_segment_distance(point, points[PELVIS], head) - trunk,
                _compute_segment_distance(point, points[HIP + side], points[KNEE + side]) - thigh,
                _compute_segment_distance(point, points[ELBOW + 1 - side], points[HAND + 1 - side]) - forearm,
            )
            gaps[side] = min(gaps[side], gap - forearm)
    return gaps
