"""What only a simulator knows of each robot, for rewards and metrics."""

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.impedance.targets import VirtualTargets
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, MAX_JOINTS
from pliant_core.interfaces.sites import PELVIS, SITE_COUNT, SOLE
from pliant_core.robot.dynamics import compute_centre_velocity
from pliant_core.robot.kinematics import Pose, compute_point_velocity, propagate_motion, update_kinematics
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    add,
    compute_roll_pitch_yaw,
    rotate,
    rotate_about_z,
    rotate_by_quat,
    store_tilt_rotation,
    store_vector,
    sub,
    to_vector,
)

MIN_FLOOR_LOAD_RATIO, FLOOR_FILTER_GAIN = 0.4, 0.2
"""An uneven floor's height is that of the soles, while they carry this share of the weight."""


class GroundTruth(Record):
    """Vectors are in the heading frame."""

    pose: Pose
    attitude: Array = array_field(3)
    height: float
    """Above the floor."""
    floor_height: float
    is_floor_uneven: bool
    centre_velocity: Array = array_field(3)
    foot_velocity: Array = array_field(2, 3)
    foot_load: Array = array_field(2)
    knee_load: Array = array_field(2)
    q: Array = array_field(MAX_JOINTS)
    dq: Array = array_field(MAX_JOINTS)
    tau: Array = array_field(MAX_JOINTS)
    wrench: Array = array_field(SITE_COUNT, 6)
    yielding: Array = array_field(SITE_COUNT)
    """1 at each site whose wrench should move the targets."""
    effective_wrench: Array = array_field(SITE_COUNT, 6)
    targets: VirtualTargets
    """Of the true wrench."""
    zero_shift: Array = array_field(SITE_COUNT, 3)
    error: Array = array_field(SITE_COUNT, 3)
    """Target minus position; for the pelvis, of its height."""
    tilt_error: float
    fallen: bool


@compiled
def update_truth(model: RobotModel, truth: GroundTruth, qpos: Array, qvel: Array) -> None:
    """Take in MuJoCo's state of one robot, and compare it with the targets."""
    pose, quat = truth.pose, qpos[3:7]
    attitude = compute_roll_pitch_yaw(
        rotate_by_quat(quat, (1.0, 0.0, 0.0)), rotate_by_quat(quat, (0.0, 1.0, 0.0))
    )
    store_vector(truth.attitude, attitude)
    for j in range(model.joint_count):
        truth.q[j], truth.dq[j] = qpos[7 + j], qvel[6 + j]
    store_tilt_rotation(pose.rotation[0], attitude[0], attitude[1])
    update_kinematics(model, pose, truth.q, 0, model.joint_count)
    left_load, right_load = truth.foot_load[0], truth.foot_load[1]
    if truth.is_floor_uneven and left_load + right_load > MIN_FLOOR_LOAD_RATIO * GRAVITY * model.total_mass:
        soles = (left_load * pose.point[SOLE, 2] + right_load * pose.point[SOLE + 1, 2]) / (
            left_load + right_load
        )
        truth.floor_height += FLOOR_FILTER_GAIN * (qpos[2] + soles - truth.floor_height)
    truth.height = qpos[2] - truth.floor_height
    store_vector(pose.angular_velocity[0], rotate(pose.rotation[0], (qvel[3], qvel[4], qvel[5])))
    propagate_motion(model, pose, truth.dq, truth.dq)  # Only the velocities are used.
    velocity = rotate_about_z(to_vector(qvel), -attitude[2])
    store_vector(truth.centre_velocity, add(velocity, compute_centre_velocity(model, pose)))
    for side in range(2):
        on_pelvis = compute_point_velocity(
            pose, model.point_body[SOLE + side], to_vector(pose.point[SOLE + side])
        )
        store_vector(truth.foot_velocity[side], add(velocity, on_pelvis))
    targets = truth.targets
    for site in range(SITE_COUNT):
        store_vector(truth.error[site], sub(to_vector(targets.pose.point[site]), to_vector(pose.point[site])))
    store_vector(truth.error[PELVIS], (0.0, 0.0, targets.height - truth.height))
    truth.tilt_error = max(abs(attitude[0] - targets.roll), abs(attitude[1] - targets.pitch))
