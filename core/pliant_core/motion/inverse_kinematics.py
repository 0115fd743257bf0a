"""Inverse kinematics of arms and legs, kept within each joint's reach."""

import math

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import (
    SOLE,
)
from pliant_core.robot.kinematics import (
    Pose,
    compute_hip_singularity,
    compute_jacobian_column,
    factor_leg_jacobian,
    update_kinematics,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    Vector3,
    add,
    add_scaled,
    clip,
    compute_outer_product,
    cross,
    dot,
    get_moment,
    invert_symmetric,
    limit_norm,
    make_diagonal,
    mul,
    norm,
    rotate,
    rotate_about_z,
    solve_cholesky,
    store_wrench,
    sub,
    to_vector,
)

MAX_STEP_M = 0.15
"""m per iteration, within which the linearisation holds."""
SINGULAR_LEAK_RATIO = 0.3
TOLERANCE_M = 2e-5
"""m."""


@compiled
def solve_arm_ik(
    model: RobotModel, pose: Pose, q: Array, point: int, goal: Vector3, damping: float, iterations: int
) -> None:
    """Move a hand or elbow towards a goal by damped least squares, sparing joints with a small action scale."""
    first = model.first_arm_joint + point % 2 * model.arm_length
    for _ in range(iterations):
        at = to_vector(pose.point[point])
        if norm(sub(goal, at)) < TOLERANCE_M:
            return
        gram = make_diagonal(damping**2)
        for j in range(first, model.point_body[point]):
            gram = add_scaled(
                gram,
                compute_outer_product(compute_jacobian_column(pose, j + 1, at)),
                (model.action_scale[j] / model.action_scale[first]) ** 2,
            )
        multiplier = rotate(invert_symmetric(gram), limit_norm(sub(goal, at), MAX_STEP_M))
        for j in range(first, model.point_body[point]):
            step = (
                dot(compute_jacobian_column(pose, j + 1, at), multiplier)
                * (model.action_scale[j] / model.action_scale[first]) ** 2
            )
            q[j] = clip(q[j] + step, model.reach_lower[j], model.reach_upper[j])
        update_kinematics(model, pose, q, first, first + model.arm_length)


@compiled
def solve_leg_ik(
    model: RobotModel, pose: Pose, q: Array, side: int, goal: Vector3, yaw: float, pitch: float
) -> None:
    """Take one Newton step towards a sole at `goal`; from the last tick's answer, one is enough."""
    point, first = SOLE + side, side * model.leg_length
    singularity = compute_hip_singularity(model, pose, side)
    if singularity > 0.0:
        for j in (first, first + 2):  # These two could otherwise turn against each other without bound.
            q[j] += SINGULAR_LEAK_RATIO * singularity * (model.stance[j] - q[j])
        update_kinematics(model, pose, q, first, first + model.leg_length)
    at, rotation, own = (
        to_vector(pose.point[point]),
        pose.rotation[model.point_body[point]],
        model.point_rotation[point],
    )
    forward = rotate(rotation, (own[0, 0], own[1, 0], own[2, 0]))
    up = rotate(rotation, (own[0, 2], own[1, 2], own[2, 2]))
    goal_forward = rotate_about_z((math.cos(pitch), 0.0, -math.sin(pitch)), yaw)
    goal_up = rotate_about_z((math.sin(pitch), 0.0, math.cos(pitch)), yaw)
    twist = add(cross(up, goal_up), mul(goal_up, dot(cross(forward, goal_forward), goal_up)))
    factor_leg_jacobian(model, pose, side, 1e-4)
    multiplier = pose.scratch
    store_wrench(multiplier, limit_norm(sub(goal, at), MAX_STEP_M), twist)
    solve_cholesky(pose.gram[side], 6, multiplier)
    for j in range(first, first + model.leg_length):
        step = dot(compute_jacobian_column(pose, j + 1, at), to_vector(multiplier)) + dot(
            to_vector(pose.axis[j + 1]), get_moment(multiplier)
        )
        q[j] = clip(q[j] + step, model.reach_lower[j], model.reach_upper[j])
    update_kinematics(model, pose, q, first, first + model.leg_length)
