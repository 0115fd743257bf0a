"""The pelvis' attitude, velocity and position, from the IMU and the loaded feet."""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.readings import SensorReading
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import (
    IMU,
    SOLE,
)
from pliant_core.robot.dynamics import (
    compute_centre_velocity,
)
from pliant_core.robot.kinematics import (
    Pose,
    compute_point_acceleration,
    compute_point_velocity,
    propagate_motion,
    update_kinematics,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Vector3,
    add,
    compute_roll_pitch_yaw,
    mul,
    rotate,
    rotate_about_z,
    rotate_by_quat,
    rotate_inverse,
    store_tilt_rotation,
    store_vector,
    sub,
    to_vector,
)

MIN_FOOT_LOAD_RATIO = 0.1
PLANTED_LOAD_RATIO = 0.2


class Support(Record):
    """How the reference means the robot to touch the floor. Each weight is from 0 to 1."""

    toe_weight: Array = array_field(2)
    kneeling_weight: float
    """The floor's force on a knee cannot be told from a push, so it mutes the estimate on legs and trunk."""


class BaseState(Record):
    """Vectors are in the heading frame, unless their name says otherwise."""

    pose: Pose
    support: Support
    attitude: Array = array_field(3)
    """Roll, pitch and yaw of the pelvis."""
    quat_wxyz: Array = array_field(4)
    dq: Array = array_field(MAX_JOINTS)
    ddq: Array = array_field(MAX_JOINTS)
    imu_acceleration: Array = array_field(3)
    """The accelerometer's reading."""
    height: float
    velocity: Array = array_field(3)
    centre_velocity: Array = array_field(3)
    imu_velocity_in_odometry: Array = array_field(3)
    position_in_odometry: Array = array_field(3)
    feet_in_odometry: Array = array_field(3)
    """From the pelvis to between the soles."""


@compiled
def compute_contact_point(model: RobotModel, pose: Pose, side: int, toe_weight: float) -> Vector3:
    """Return a sole's centre at a `toe_weight` of 0, and its toe at 1."""
    point = SOLE + side
    along = rotate(model.point_rotation[point], (toe_weight * model.half_length, 0.0, 0.0))
    return add(to_vector(pose.point[point]), rotate(pose.rotation[model.point_body[point]], along))


@compiled
def _rotate_from_imu(model: RobotModel, pose: Pose, vector: Array) -> Vector3:
    return rotate(pose.rotation[model.point_body[IMU]], rotate(model.point_rotation[IMU], to_vector(vector)))


@compiled
def store_quaternion(quat_wxyz: Array, attitude: Vector3) -> None:
    cr, cp, cy = math.cos(attitude[0] / 2), math.cos(attitude[1] / 2), math.cos(attitude[2] / 2)
    sr, sp, sy = math.sin(attitude[0] / 2), math.sin(attitude[1] / 2), math.sin(attitude[2] / 2)
    quat_wxyz[0], quat_wxyz[1] = cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy
    quat_wxyz[2], quat_wxyz[3] = cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy


@compiled
def _update_attitude(model: RobotModel, base: BaseState, reading: SensorReading) -> None:
    pose, imu_body, quat = base.pose, model.point_body[IMU], reading.imu_quat_wxyz
    store_tilt_rotation(pose.rotation[0], 0.0, 0.0)
    update_kinematics(model, pose, reading.q, 2 * model.leg_length, model.first_arm_joint)
    forward = rotate_inverse(model.point_rotation[IMU], to_vector(pose.rotation[imu_body, 0]))
    left = rotate_inverse(model.point_rotation[IMU], to_vector(pose.rotation[imu_body, 1]))
    store_vector(
        base.attitude, compute_roll_pitch_yaw(rotate_by_quat(quat, forward), rotate_by_quat(quat, left))
    )
    store_quaternion(base.quat_wxyz, to_vector(base.attitude))
    store_tilt_rotation(pose.rotation[0], base.attitude[0], base.attitude[1])
    update_kinematics(model, pose, reading.q, 0, model.joint_count)


@compiled
def update_base_motion(model: RobotModel, base: BaseState, reading: SensorReading, is_first: bool) -> Vector3:
    """Update every body's placement and motion, and return the proper acceleration of the pelvis' origin."""
    _update_attitude(model, base, reading)
    pose, body = base.pose, model.point_body[IMU]
    angular_velocity = _rotate_from_imu(model, pose, reading.gyro)
    while body > 0:
        angular_velocity = sub(angular_velocity, mul(to_vector(pose.axis[body]), reading.dq[body - 1]))
        body = model.parent[body]
    # These differences are noisy, but the noise cancels in a mean over several ticks.
    rate = 0.0 if is_first else 1 / TICK_S
    store_vector(
        pose.angular_acceleration[0], mul(sub(angular_velocity, to_vector(pose.angular_velocity[0])), rate)
    )
    store_vector(pose.angular_velocity[0], angular_velocity)
    for j in range(model.joint_count):
        base.ddq[j], base.dq[j] = (reading.dq[j] - base.dq[j]) * rate, reading.dq[j]
    propagate_motion(model, pose, base.dq, base.ddq)
    store_vector(base.imu_acceleration, _rotate_from_imu(model, pose, reading.accel))
    relative = compute_point_acceleration(pose, model.point_body[IMU], to_vector(pose.point[IMU]))
    return sub(to_vector(base.imu_acceleration), relative)


@compiled
def update_odometry(model: RobotModel, base: BaseState, foot_wrench: Array, is_first: bool) -> None:
    """Blend the integrated accelerometer with the velocity that the loaded feet imply."""
    pose, yaw = base.pose, base.attitude[2]
    min_load = MIN_FOOT_LOAD_RATIO * GRAVITY * model.total_mass
    total, implied, floor = 0.0, ZERO, 0.0
    for side in range(2):
        sole = compute_contact_point(model, pose, side, base.support.toe_weight[side])
        weight = max(foot_wrench[side, 2] - min_load, 1e-3) ** 2
        implied = sub(implied, mul(compute_point_velocity(pose, model.point_body[SOLE + side], sole), weight))
        total, floor = total + weight, floor + weight * sole[2]
    imu_on_pelvis = compute_point_velocity(pose, model.point_body[IMU], to_vector(pose.point[IMU]))
    measured = add(mul(implied, 1 / total), imu_on_pelvis) if total > 1.0 else ZERO
    acceleration = sub(to_vector(base.imu_acceleration), (0.0, 0.0, GRAVITY))
    predicted = add(rotate_about_z(to_vector(base.imu_velocity_in_odometry), -yaw), mul(acceleration, TICK_S))
    gain = 1.0 if is_first else model.settings.estimation.odometry_gain
    blended = add(predicted, mul(sub(measured, predicted), gain))
    store_vector(base.imu_velocity_in_odometry, rotate_about_z(blended, yaw))
    velocity = sub(blended, imu_on_pelvis)
    store_vector(base.velocity, velocity)
    store_vector(base.centre_velocity, add(velocity, compute_centre_velocity(model, pose)))
    base.height = -floor / total
    middle = rotate_about_z(mul(add(to_vector(pose.point[SOLE]), to_vector(pose.point[SOLE + 1])), 0.5), yaw)
    # On two planted feet the legs give the position itself, where the gyro's bias would add up to a drift.
    is_planted = min(foot_wrench[0, 2], foot_wrench[1, 2]) > PLANTED_LOAD_RATIO * GRAVITY * model.total_mass
    step = (
        sub(to_vector(base.feet_in_odometry), middle)
        if is_planted and not is_first
        else mul(rotate_about_z(velocity, yaw), TICK_S)
    )
    store_vector(base.feet_in_odometry, middle)
    position = add(to_vector(base.position_in_odometry), step)
    store_vector(base.position_in_odometry, (position[0], position[1], base.height))
