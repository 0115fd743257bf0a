"""The final limits on every motor command, whatever its source."""

import math

import numpy as np

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_core.safety.guards import get_joint_ratings
from pliant_core.safety.measures import LOWER, SPEED, TORQUE, UPPER

Q, DQ, KP, KD, TAU = range(5)
"""The rows of a motor command."""


class Limiter:
    """Converts any setpoints into a finite command within the joints' position, speed and torque limits."""

    def __init__(self, robot: Robot) -> None:
        self.motors = np.zeros((5, len(robot.joints)))
        """The last command."""
        self._ratings = get_joint_ratings(robot)
        self.stiffness_ratios = np.ones(len(robot.joints))
        """Scales each joint's kp."""
        self._max_step_rad = robot.profile.guards.largest_step_rad

    def restart(self, q: Array) -> None:
        """Start from a measured pose, with no torque."""
        self.motors[:] = 0
        self.motors[Q] = np.clip(q, self._ratings[LOWER], self._ratings[UPPER])

    def limit_command(self, setpoints: Array, gains: Array, q: Array, dq: Array) -> bool:
        """Set `motors` from the rows q, dq and tau of `setpoints`; return whether any was limited.

        `gains` has the rows kp and kd. `q` and `dq` are the validated measurements.
        """
        return limit_command(
            setpoints, q, dq, self._ratings, gains, self.stiffness_ratios, self._max_step_rad, self.motors
        )


@compiled
def limit_command(
    setpoints: Array,
    q: Array,
    dq: Array,
    ratings: Array,
    gains: Array,
    stiffness_ratios: Array,
    max_step_rad: float,
    motors: Array,
) -> bool:
    is_limited = False
    for j in range(len(q)):
        target, speed, torque = setpoints[0, j], setpoints[1, j], setpoints[2, j]
        if not math.isfinite(target + speed + torque):
            target, speed, torque = motors[Q, j], 0.0, motors[TAU, j]
        target = min(max(target, ratings[LOWER, j]), ratings[UPPER, j])
        is_limited |= abs(target - motors[Q, j]) > max_step_rad
        target = min(max(target, motors[Q, j] - max_step_rad), motors[Q, j] + max_step_rad)
        speed = min(max(speed, -ratings[SPEED, j]), ratings[SPEED, j])
        max_torque = ratings[TORQUE, j]
        torque = min(max(torque, -max_torque), max_torque)
        # Scaling all terms of the PD law always reaches the limit and preserves the torque's sign.
        kp = stiffness_ratios[j] * gains[0, j]
        total = abs(torque + kp * (target - q[j]) + gains[1, j] * (speed - dq[j]))
        scale = max_torque / total if total > max_torque else 1.0
        is_limited |= total > max_torque
        motors[Q, j], motors[DQ, j], motors[TAU, j] = target, speed, scale * torque
        motors[KP, j], motors[KD, j] = scale * kp, scale * gains[1, j]
    return is_limited
