"""Compiled kinematics.

Pinocchio cannot be called from compiled code, and a Python call per robot would dominate training.
"""

import math

import numpy as np

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_BODIES
from pliant_core.interfaces.sites import (
    POINT_COUNT,
    SOLE,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    Vector3,
    add,
    clip,
    cross,
    dot,
    factor_cholesky,
    fill_array,
    mul,
    rotate,
    rotate_inverse,
    store_vector,
    store_wrench,
    sub,
    to_vector,
)

SINGULAR_ALIGNMENTS = (0.9, 0.98)
SINGULAR_RIDGES = (0.0, 0.003, 0.0, 0.0, 0.0, 0.1)


class Pose(Record):
    """Every body's placement and motion, relative to the pelvis' origin."""

    rotation: Array = array_field(MAX_BODIES, 3, 3)
    """The caller writes the pelvis' own."""
    hinge: Array = array_field(MAX_BODIES, 3)
    """The last angle, its sine and its versine, since most are placed again unchanged."""
    position: Array = array_field(MAX_BODIES, 3)
    axis: Array = array_field(MAX_BODIES, 3)
    angular_velocity: Array = array_field(MAX_BODIES, 3)
    angular_acceleration: Array = array_field(MAX_BODIES, 3)
    velocity: Array = array_field(MAX_BODIES, 3)
    acceleration: Array = array_field(MAX_BODIES, 3)
    force: Array = array_field(MAX_BODIES, 3)
    moment: Array = array_field(MAX_BODIES, 3)
    point: Array = array_field(POINT_COUNT, 3)
    gram: Array = array_field(2, 6, 6)
    scratch: Array = array_field(6)


def compute_pose(models: Array, q: Array, pelvis_rotation: Array) -> Array:
    """Return the `Pose` of one posture."""
    poses = Pose.zeros()
    poses["rotation"][0, 0] = pelvis_rotation
    update_kinematics(models[0], poses[0], np.array(q, dtype=float), 0, len(q))
    return poses[0]


def compute_points(models: Array, q: Array, pelvis_rotation: Array) -> Array:
    """Return the sites, soles and IMU, (points, 3), for one posture."""
    return compute_pose(models, q, pelvis_rotation)["point"]


@compiled
def update_kinematics(model: RobotModel, pose: Pose, q: Array, first: int, end: int) -> None:
    """Forward kinematics of joints `first` to `end`, and of the points on them and on the pelvis."""
    for body in range(first + 1, end + 1):
        above, axis = pose.rotation[model.parent[body]], to_vector(model.axis[body])
        angle = q[body - 1]
        if angle != pose.hinge[body, 0]:
            store_vector(pose.hinge[body], (angle, math.sin(angle), 1 - math.cos(angle)))
        _, sin, versine = to_vector(pose.hinge[body])
        for i in range(3):
            row = rotate_inverse(model.rotation[body], to_vector(above[i]))
            along = dot(row, axis)
            pose.axis[body, i] = along
            store_vector(
                pose.rotation[body, i],
                add(add(mul(row, 1 - versine), mul(cross(row, axis), sin)), mul(axis, along * versine)),
            )
        store_vector(
            pose.position[body],
            add(to_vector(pose.position[model.parent[body]]), rotate(above, to_vector(model.offset[body]))),
        )
    for point in range(POINT_COUNT):
        body = model.point_body[point]
        if body == 0 or first < body <= end:
            store_vector(pose.point[point], transform_point(pose, body, to_vector(model.point_offset[point])))


@compiled
def transform_point(pose: Pose, body: int, offset: Vector3) -> Vector3:
    return add(to_vector(pose.position[body]), rotate(pose.rotation[body], offset))


@compiled
def compute_jacobian_column(pose: Pose, body: int, position: Vector3) -> Vector3:
    """Return the velocity of a point per unit speed of the joint that moves `body`."""
    return cross(to_vector(pose.axis[body]), sub(position, to_vector(pose.position[body])))


@compiled
def add_wrench_torques(
    model: RobotModel, pose: Pose, body: int, at: Vector3, force: Vector3, moment: Vector3, tau: Array
) -> None:
    """Add Jᵀ w, the joint torques of a wrench on a body, to `tau`."""
    while body > 0:
        tau[body - 1] += dot(compute_jacobian_column(pose, body, at), force) + dot(
            to_vector(pose.axis[body]), moment
        )
        body = model.parent[body]


@compiled
def compute_hip_singularity(model: RobotModel, pose: Pose, side: int) -> float:
    """Return 0, rising to 1 as a raised thigh aligns the hip's first and third axes and the leg loses a direction."""
    first = side * model.leg_length + 1
    alignment = abs(dot(to_vector(pose.axis[first]), to_vector(pose.axis[first + 2])))
    low, high = SINGULAR_ALIGNMENTS
    return model.settings.estimation.hip_singularity_weight * clip((alignment - low) / (high - low), 0.0, 1.0)


@compiled
def factor_leg_jacobian(model: RobotModel, pose: Pose, side: int, ridge: float) -> None:
    """Factor J Jᵀ + ridge I of a sole's Jacobian into `pose.gram[side]`.

    Near the hip's singularity the ridge grows for the sole's sideways motion and its yaw.
    """
    gram, column, singularity = pose.gram[side], pose.scratch, compute_hip_singularity(model, pose, side)
    for i in range(6):
        fill_array(gram[i], 0.0)
        gram[i, i] = ridge + singularity * SINGULAR_RIDGES[i]
    for body in range(side * model.leg_length + 1, (side + 1) * model.leg_length + 1):
        store_wrench(
            column,
            compute_jacobian_column(pose, body, to_vector(pose.point[SOLE + side])),
            to_vector(pose.axis[body]),
        )
        for i in range(6):
            for j in range(i + 1):
                gram[i, j] += column[i] * column[j]
    factor_cholesky(gram, 6)


@compiled
def propagate_motion(model: RobotModel, pose: Pose, dq: Array, ddq: Array) -> None:
    """Propagate the pelvis' `angular_velocity` and `angular_acceleration` and the joints' motion to every body."""
    for body in range(1, model.joint_count + 1):
        above, axis, at = model.parent[body], to_vector(pose.axis[body]), to_vector(pose.position[body])
        spin, own = to_vector(pose.angular_velocity[above]), mul(axis, dq[body - 1])
        store_vector(pose.angular_velocity[body], add(spin, own))
        store_vector(
            pose.angular_acceleration[body],
            add(add(to_vector(pose.angular_acceleration[above]), mul(axis, ddq[body - 1])), cross(spin, own)),
        )
        store_vector(pose.velocity[body], compute_point_velocity(pose, above, at))
        store_vector(pose.acceleration[body], compute_point_acceleration(pose, above, at))


@compiled
def compute_point_velocity(pose: Pose, body: int, at: Vector3) -> Vector3:
    return add(
        to_vector(pose.velocity[body]),
        cross(to_vector(pose.angular_velocity[body]), sub(at, to_vector(pose.position[body]))),
    )


@compiled
def compute_point_acceleration(pose: Pose, body: int, at: Vector3) -> Vector3:
    arm, spin = sub(at, to_vector(pose.position[body])), to_vector(pose.angular_velocity[body])
    return add(
        add(to_vector(pose.acceleration[body]), cross(to_vector(pose.angular_acceleration[body]), arm)),
        cross(spin, cross(spin, arm)),
    )
