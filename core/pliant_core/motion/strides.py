"""What a stride of a given length asks of the legs."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_core.robot.model import build_model

STRIDE_PERIOD_RATIOS = (1.0, 1.7)
"""The range of a clip's stride period, in multiples of the gait's own. Longer strides make the robot fall."""
LEG_HEIGHT_RATIO, LEG_LENGTH_RATIO = 0.765, 0.8
"""Hip above ankle in the stance, and a nearly straight leg, as shares of the pelvis' height."""
STANCE_RATIO = 0.68
MAX_EXCURSION_RATIO = 0.3
"""How far a foot may get ahead of the pelvis or behind it, as a share of its height."""


def get_stride_period_range(robot: Robot) -> tuple[float, float]:
    """Return the shortest and the longest stride period, in s."""
    model = build_model(robot)[0]
    natural_s = float(model["settings"]["gait"]["period_per_root_height"] * np.sqrt(model["height"]))
    return natural_s * STRIDE_PERIOD_RATIOS[0], natural_s * STRIDE_PERIOD_RATIOS[1]


def compute_stride_squat(robot: Robot, speed: Array, period_s: Array | float) -> Array:
    """Return the least squat, in m, at which the feet reach both ends of a stride."""
    height = build_model(robot)["height"][0]
    excursion = np.minimum(np.abs(speed) * period_s * STANCE_RATIO / 2 / height, LEG_LENGTH_RATIO / 2)
    return height * np.maximum(LEG_HEIGHT_RATIO - np.sqrt(LEG_LENGTH_RATIO**2 - excursion**2), 0.0)


def limit_stride_speed(robot: Robot, speed: Array, period_s: Array) -> Array:
    """Return the speed in m/s, reduced where a stride of `period_s` would otherwise be too long."""
    max_speed = (
        2
        * MAX_EXCURSION_RATIO
        * build_model(robot)["height"][0]
        / (STANCE_RATIO * np.maximum(period_s, 1e-9))
    )
    return np.clip(speed, -max_speed, max_speed)
