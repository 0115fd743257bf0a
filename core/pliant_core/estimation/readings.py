"""Applies a calibration to the readings, and undoes it on the commands."""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_JOINTS
from pliant_core.robot.calibration import BACKLASH_TORQUE_NM
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    store_vector,
    sub,
    to_vector,
)


class SensorReading(Record):
    """`Sensors` for compiled code."""

    q: Array = array_field(MAX_JOINTS)
    dq: Array = array_field(MAX_JOINTS)
    tau: Array = array_field(MAX_JOINTS)
    imu_quat_wxyz: Array = array_field(4)
    gyro: Array = array_field(3)
    accel: Array = array_field(3)


@compiled
def compute_encoder_error(model: RobotModel, joint: int, motor_torque: float) -> float:
    """Return by how many rad an encoder reads beyond its joint: its offset, and the gear's deflection and play."""
    play = motor_torque / math.sqrt(motor_torque**2 + (BACKLASH_TORQUE_NM * model.force_scale) ** 2)
    return (
        model.encoder_offset[joint]
        + model.gear_compliance[joint] * motor_torque
        + model.backlash[joint] * play
    )


@compiled
def correct_reading(model: RobotModel, raw: SensorReading, corrected: SensorReading) -> None:
    """Write the joints' own angles and the torques that the motors deliver. The IMU's mounting is in the model."""
    for j in range(model.joint_count):
        motor_torque = raw.tau[j] - model.torque_bias[j]
        corrected.q[j] = raw.q[j] - compute_encoder_error(model, j, motor_torque)
        corrected.dq[j], corrected.tau[j] = raw.dq[j], model.motor_gain[j] * motor_torque
    for index in range(4):
        corrected.imu_quat_wxyz[index] = raw.imu_quat_wxyz[index]
    store_vector(corrected.gyro, sub(to_vector(raw.gyro), to_vector(model.gyro_bias)))
    store_vector(corrected.accel, sub(to_vector(raw.accel), to_vector(model.accel_bias)))
