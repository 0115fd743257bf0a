"""Turns about the vertical, for code that is not compiled."""

import math
from collections.abc import Sequence

import numpy as np

from pliant_core.interfaces.arrays import Array


def compute_yaw(quat_wxyz: Sequence[float] | Array) -> float:
    """Return the direction of a body's forward axis."""
    w, x, y, z = quat_wxyz
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def make_yaw_quat(yaw: float) -> list[float]:
    """Return a turn about the vertical, scalar first."""
    return [math.cos(yaw / 2), 0.0, 0.0, math.sin(yaw / 2)]


def rotate_by_yaw(vector: Array, yaw: float) -> Array:
    """Return a vector turned about the vertical."""
    (x, y, z), cos, sin = vector, math.cos(yaw), math.sin(yaw)
    return np.array([cos * x - sin * y, sin * x + cos * y, z])


def make_yaw_rotation(yaw: float) -> Array:
    """Return a turn about the vertical as a matrix."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
