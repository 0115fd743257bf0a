"""The bounds that an endpoint puts on motor commands, whatever controller sends them."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.messages import MotorCommand, RefusedError
from pliant_core.robot import Robot
from pliant_core.robot.gain_limits import compute_max_gains

ROWS = (("q", "rad"), ("dq", "rad/s"), ("kp", "N m/rad"), ("kd", "N m s/rad"), ("tau", "N m"))
TARGET_MARGIN = 1.0
"""rad. A soft joint needs a target beyond its range to give its torque near the end of it."""
TORQUE_TOLERANCE = 1e-3
"""N m. Accepts a torque that was clipped to its limit in single precision."""


class MotorLimits:
    """The bounds of each element of a command, from the robot's model and profile."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        zero = np.zeros(len(robot.joints))
        speed, torque = 2 * robot.speed_limit, robot.torque_limit + TORQUE_TOLERANCE
        kp, kd = compute_max_gains(robot)
        self.low = np.array([robot.lower - TARGET_MARGIN, -speed, zero, zero, -torque])
        self.high = np.array([robot.upper + TARGET_MARGIN, speed, kp, kd, torque])

    def validate_command(self, command: MotorCommand) -> Array:
        """Return `command` as a (5, joints) array, or raise `RefusedError` with the joint, value and limits."""
        vectors = (command.q, command.dq, command.kp, command.kd, command.tau)
        joint_count = len(self.robot.joints)
        for (key, _), vector in zip(ROWS, vectors, strict=True):
            if len(vector) != joint_count:
                raise RefusedError(f"{key} has {len(vector)} numbers; this robot has {joint_count} joints")
        motors = np.array(vectors)
        is_within_limits = (motors >= self.low) & (motors <= self.high)
        if not is_within_limits.all():
            index = tuple(np.argwhere(~is_within_limits)[0])
            key, unit = ROWS[index[0]]
            raise RefusedError(
                f"{key} of {self.robot.joints[index[1]]} is {motors[index]:.4g}; "
                f"the limits are {self.low[index]:.4g} to {self.high[index]:.4g} {unit}"
            )
        return motors


def damping(robot: Robot) -> Array:
    """Return the command that leaves the motors only their damping."""
    motors = np.zeros((5, len(robot.joints)))
    motors[3] = robot.kd
    return motors


def within_torque(motors: Array, q_now: Array, dq_now: Array, limit: Array) -> Array:
    """Return a command whose whole torque is within `limit` at this state, for motors that close the loop.

    The excess comes off the position target, or off the feed-forward torque of a joint with no stiffness.
    """
    q, dq, kp, kd, tau = motors
    torque = tau + kp * (q - q_now) + kd * (dq - dq_now)
    excess = torque - np.clip(torque, -limit, limit)
    if not excess.any():
        return motors
    has_stiffness = kp >= 1.0
    return np.array(
        [q - has_stiffness * excess / np.maximum(kp, 1.0), dq, kp, kd, tau - ~has_stiffness * excess]
    )
