"""A frame fixed to the floor, in which a task places its hands and walks."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.heading import compute_yaw, rotate_by_yaw
from pliant_core.interfaces.states import PolicyOutput
from pliant_core.tasks.task import Steps, Task, TaskError

POSITION_GAIN, YAW_GAIN = 1.0, 1.2
"""1/s."""
MAX_SPEEDS = np.array([0.3, 0.18, 0.35])
"""m/s forward, m/s sideways and rad/s."""
MAX_BACKWARD_SPEED = 0.18
POSITION_TOLERANCE_M, YAW_TOLERANCE_RAD = 0.03, 0.04
VELOCITY_HORIZON_S = 0.35
"""The robot's position is extrapolated by this time, in which it comes to rest."""
WALK_TIMEOUT_S, STANDSTILL_TIMEOUT_S = 30.0, 8.0


@dataclass(frozen=True)
class FloorFrame:
    """The heading frame as it was at one moment, tracked by odometry."""

    origin: Array
    yaw: float

    @classmethod
    def from_estimate(cls, estimate: PolicyOutput) -> FloorFrame:
        return cls(estimate.base_position.copy(), compute_yaw(estimate.base_quat_wxyz))

    def transform_to_heading(self, point: Array, estimate: PolicyOutput) -> Array:
        """Return a point of this frame in the present heading frame."""
        in_odometry = self.origin + rotate_by_yaw(point, self.yaw)
        return rotate_by_yaw(in_odometry - estimate.base_position, -compute_yaw(estimate.base_quat_wxyz))

    def transform_from_heading(self, point: Array, estimate: PolicyOutput) -> Array:
        """Return a point of the present heading frame in this frame."""
        in_odometry = estimate.base_position + rotate_by_yaw(point, compute_yaw(estimate.base_quat_wxyz))
        return rotate_by_yaw(in_odometry - self.origin, -self.yaw)

    def compute_yaw_error(self, yaw: float, estimate: PolicyOutput) -> float:
        """Return the turn that would make the robot face `yaw` of this frame."""
        return math.remainder(self.yaw + yaw - compute_yaw(estimate.base_quat_wxyz), math.tau)


def walk_to(
    task: Task, frame: FloorFrame, position: Array, yaw: float = 0.0, speed_ratio: float = 1.0
) -> Steps:
    """Walk until the pelvis is over `position` of `frame`, facing `yaw`, and then stand still.

    `speed_ratio` scales the forward speed.
    """
    velocity = np.zeros(2)
    for _ in task.iterate_fractions(WALK_TIMEOUT_S):
        estimate = task.estimate
        velocity += task.dt / 0.5 * (estimate.base_velocity[:2] - velocity)
        error = frame.transform_to_heading(position, estimate)[:2] - VELOCITY_HORIZON_S * velocity
        yaw_error = frame.compute_yaw_error(yaw, estimate)
        if math.hypot(*error) < POSITION_TOLERANCE_M and abs(yaw_error) < YAW_TOLERANCE_RAD:
            yield from stand_still(task)
            return
        speeds = np.clip([*(POSITION_GAIN * error), YAW_GAIN * yaw_error], -MAX_SPEEDS, MAX_SPEEDS).tolist()
        task.command = replace(
            task.command,
            forward=max(speed_ratio * speeds[0], -MAX_BACKWARD_SPEED),
            sideways=speeds[1],
            turn=speeds[2],
        )
        yield
    raise TaskError(f"the robot did not reach its position in {WALK_TIMEOUT_S:g} s")


def stand_still(task: Task) -> Steps:
    """End the walk, and wait until the feet are planted."""
    task.command = replace(task.command, forward=0.0, sideways=0.0, turn=0.0)
    for _ in task.iterate_fractions(STANDSTILL_TIMEOUT_S):
        yield
        if task.estimate.stepping[0] == 0:
            return
    raise TaskError(f"the robot was still stepping after {STANDSTILL_TIMEOUT_S:g} s")
