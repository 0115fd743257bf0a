"""The highest PD gains that an endpoint accepts."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot.description import Robot


def compute_max_gains(robot: Robot) -> Array:
    """Return the rows kp and kd."""
    kp = np.minimum(2.5 * robot.kp, 1.25 * robot.kp.max())
    kd = np.maximum(2 * robot.kd, np.median(robot.kd[robot.legs]))
    return np.array([kp, kd])
