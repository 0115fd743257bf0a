"""The robot as one record, which compiled code reads: its tree, its calibration and the control settings.

Body 0 is the pelvis, and joint j moves body j + 1. The legs come first, then the waist, then the arms.
"""

from functools import cache

import numpy as np
import pinocchio as pin

from pliant_core.compiled import Record, array_field, store_struct
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_BODIES, MAX_JOINTS
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import DEFAULT_SETTINGS, ControlSettings
from pliant_core.interfaces.sites import IMU, POINT_COUNT, SIDES, SITES
from pliant_core.robot.calibration import Calibration
from pliant_core.robot.description import Robot
from pliant_core.robot.rigid_body import compute_frame_position

REACH_MARGIN_RAD = 0.02
CORRECTION_TABLES = (
    "load_friction",
    "motor_gain",
    "torque_bias",
    "encoder_offset",
    "gear_compliance",
    "backlash",
)


class RobotModel(Record):
    """Joint vectors have the units of `Robot` and `Calibration`."""

    joint_count: int
    leg_length: int
    """Joints per leg."""
    arm_length: int
    first_arm_joint: int
    parent: Array = array_field(MAX_BODIES, dtype=int)
    offset: Array = array_field(MAX_BODIES, 3)
    rotation: Array = array_field(MAX_BODIES, 3, 3)
    axis: Array = array_field(MAX_BODIES, 3)
    mass: Array = array_field(MAX_BODIES)
    centre: Array = array_field(MAX_BODIES, 3)
    inertia: Array = array_field(MAX_BODIES, 3, 3)
    point_body: Array = array_field(POINT_COUNT, dtype=int)
    point_offset: Array = array_field(POINT_COUNT, 3)
    point_rotation: Array = array_field(POINT_COUNT, 3, 3)
    armature: Array = array_field(MAX_JOINTS)
    damping: Array = array_field(MAX_JOINTS)
    friction: Array = array_field(MAX_JOINTS)
    load_friction: Array = array_field(MAX_JOINTS)
    motor_gain: Array = array_field(MAX_JOINTS)
    torque_bias: Array = array_field(MAX_JOINTS)
    encoder_offset: Array = array_field(MAX_JOINTS)
    gear_compliance: Array = array_field(MAX_JOINTS)
    backlash: Array = array_field(MAX_JOINTS)
    kp: Array = array_field(MAX_JOINTS)
    kd: Array = array_field(MAX_JOINTS)
    stance: Array = array_field(MAX_JOINTS)
    action_scale: Array = array_field(MAX_JOINTS)
    lower: Array = array_field(MAX_JOINTS)
    upper: Array = array_field(MAX_JOINTS)
    reach_lower: Array = array_field(MAX_JOINTS)
    reach_upper: Array = array_field(MAX_JOINTS)
    torque_limit: Array = array_field(MAX_JOINTS)
    gyro_bias: Array = array_field(3)
    accel_bias: Array = array_field(3)
    is_calibrated: bool
    total_mass: float
    force_scale: float
    height: float
    """Of the pelvis in the stance."""
    half_width: float
    """From between the feet to a sole's centre."""
    half_length: float
    """Of a sole."""
    settings: ControlSettings


def build_model(
    robot: Robot, calibration: Calibration | None = None, settings: ControlSettings = DEFAULT_SETTINGS
) -> Array:
    """Return a one-element array of `RobotModel`."""
    models = _build_nominal_model(robot).copy()
    model, legs = models[0], robot.legs.ravel()
    store_struct(model["settings"], settings)
    if calibration:
        _apply_calibration(model, robot, calibration)
    elif ratio := settings.estimation.default_friction_ratio:
        model["friction"][legs] = ratio * robot.torque_limit[legs]
        model["load_friction"][legs] = settings.estimation.default_load_friction
    return models


def _apply_calibration(model: np.void, robot: Robot, calibration: Calibration) -> None:
    count, rigid_body = len(robot.joints), robot.rigid_body
    for table in ("armature", "damping", "friction", *CORRECTION_TABLES):
        model[table][:count] = calibration.get_joint_vector(robot, table, model[table][:count])
    ratios = calibration.get_joint_vector(robot, "link_mass_ratio")
    model["mass"][1 : count + 1] *= ratios
    model["inertia"][1 : count + 1] *= ratios[:, None, None]
    for link, mass_kg, position in calibration.list_point_masses(robot):
        frame = rigid_body.frames[rigid_body.getFrameId(link, pin.BODY)]
        body = frame.parentJoint - 1
        mass, centre = model["mass"][body], model["centre"][body]
        lever = np.zeros(3) if position is None else frame.placement.act(position) - centre
        model["inertia"][body] += compute_point_inertia(mass, mass_kg, lever)
        centre += mass_kg / (mass + mass_kg) * lever
        model["mass"][body] += mass_kg
    model["point_rotation"][IMU] @= pin.exp3(np.array(calibration.imu_rotation))
    model["gyro_bias"], model["accel_bias"] = calibration.gyro_bias, calibration.accel_bias
    model["total_mass"], model["is_calibrated"] = model["mass"].sum(), True


def compute_point_inertia(body_kg: float, point_kg: float, lever: Array) -> Array:
    """Return the inertia that a point mass adds about the new centre of mass, at `lever` from the old one.

    A point beyond any link's reach only stands for a shifted centre of mass, and adds none.
    """
    is_physical = point_kg > 0 and lever @ lever < 0.25
    return (
        is_physical
        * body_kg
        * point_kg
        / (body_kg + point_kg)
        * (lever @ lever * np.eye(3) - np.outer(lever, lever))
    )


@cache
def _build_nominal_model(robot: Robot) -> Array:
    rigid_body, count = robot.rigid_body, len(robot.joints)
    if count > MAX_JOINTS:
        raise PliantError(f"{robot.name} has {count} joints; Pliant controls at most {MAX_JOINTS}.")
    models = RobotModel.zeros()
    model, data = models[0], rigid_body.createData()
    model["joint_count"], model["first_arm_joint"] = count, robot.arms[0, 0]
    model["leg_length"], model["arm_length"] = robot.legs.shape[1], robot.arms.shape[1]
    for body in range(count + 1):
        inertia, placement = rigid_body.inertias[body + 1], rigid_body.jointPlacements[body + 1]
        model["parent"][body] = rigid_body.parents[body + 1] - 1
        model["offset"][body], model["rotation"][body] = placement.translation, placement.rotation
        model["mass"][body], model["centre"][body] = inertia.mass, inertia.lever
        model["inertia"][body] = inertia.inertia
        if body:
            model["axis"][body] = np.ravel(data.joints[body + 1].S)[3:]
    for point, name in enumerate([f"site_{site}" for site in SITES] + ["left_sole", "right_sole", "imu"]):
        frame = rigid_body.frames[rigid_body.getFrameId(name)]
        model["point_body"][point] = frame.parentJoint - 1
        model["point_offset"][point] = frame.placement.translation
        model["point_rotation"][point] = frame.placement.rotation
    widest = np.c_[robot.lower + REACH_MARGIN_RAD, robot.upper - REACH_MARGIN_RAD]
    reach = np.array([robot.profile.joints[name].reach or widest[j] for j, name in enumerate(robot.joints)])
    model["reach_lower"][:count], model["reach_upper"][:count] = reach.T
    model["armature"][:count], model["damping"][:count] = rigid_body.armature[6:], rigid_body.damping[6:]
    model["friction"][:count], model["motor_gain"] = rigid_body.upperDryFrictionLimit[6:], 1.0
    for name in ("kp", "kd", "stance", "action_scale", "lower", "upper", "torque_limit"):
        model[name][:count] = getattr(robot, name)
    model["total_mass"], model["force_scale"] = robot.mass, robot.profile.force_scale
    soles = np.array([compute_frame_position(rigid_body, robot.stance, f"{side}_sole") for side in SIDES])
    model["height"], model["half_width"] = -soles[:, 2].mean(), (soles[0, 1] - soles[1, 1]) / 2
    model["half_length"] = robot.profile.feet["left"].half_size[0]
    return models
