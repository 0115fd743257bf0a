"""The error with which the robot tracks a clip."""

import numpy as np

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_core.robot.kinematics import Pose, update_kinematics
from pliant_core.robot.model import build_model
from pliant_core.robot.vectors import norm, store_tilt_rotation, sub, to_vector


class LinkErrorMeter:
    """Measures the mean distance between the origins of all links in two postures, in the pelvis' frame."""

    def __init__(self, robot: Robot) -> None:
        self._models, self._poses = build_model(robot), Pose.zeros(2)
        self.measure_error(robot.stance[None], robot.stance[None])

    def measure_error(self, q: Array, reference_q: Array) -> Array:
        """Return the error in m for each row of two arrays of shape (rows, joints). The pelvis counts as a link."""
        errors = np.zeros(len(q))
        _write_link_errors(self._models, self._poses, np.array([q, reference_q], dtype=float), errors)
        return errors


@compiled
def _write_link_errors(models: Array, poses: Array, angles: Array, errors: Array) -> None:
    model = models[0]
    for row in range(len(errors)):
        for index in range(2):
            store_tilt_rotation(poses[index].rotation[0], 0.0, 0.0)
            update_kinematics(model, poses[index], angles[index, row], 0, model.joint_count)
        for body in range(model.joint_count + 1):
            offset = sub(to_vector(poses[0].position[body]), to_vector(poses[1].position[body]))
            errors[row] += norm(offset) / (model.joint_count + 1)
