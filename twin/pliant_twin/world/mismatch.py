"""Samples robots that differ from their model as real ones do, and the imperfect calibrations of such robots."""

import math

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.settings import Settings
from pliant_core.interfaces.tables import NonNegative, Range, Ratio, Vector
from pliant_core.robot import Robot
from pliant_core.robot.calibration import JOINT_RANGES, SCALAR_RANGES, Calibration, HandLoad

FRICTION_EXPONENT = 0.75
ARMATURE_EXPONENT = 1.15
MIN_DAMPING = 0.02
MIN_ARMATURE_PER_KD_S = 0.0033
"""A lighter rotor would make the batch's explicit step unstable."""
MAX_EXTRA_DELAY_S = 0.004
"""By which a perturbed robot's delay may exceed that of its calibration."""


class MismatchRanges(Settings, frozen=True):
    """Uniform ranges. Masses and torques are for a 70 kg robot, and scale with the profile's `force_scale`."""

    hand_mass_kg: Range = (0.6, 1.4)
    link_mass_ratio: Range = (0.9, 1.13)
    trunk_mass_kg: Range = (-2.0, 7.0)
    trunk_centre_m: NonNegative = 0.028
    armature: Range = (1.2e-4, 4.4e-4)
    """Times (torque limit × kp) to the power 0.575, which gives an H1-2's knee 0.08 to 0.3 kg m²."""
    damping_rate: Range = (0.5, 5.0)
    """1/s: viscous friction over armature."""
    friction: Range = (0.022, 0.088)
    """Times (torque limit × kp) to the power 0.375, which gives an H1-2's knee 1.6 to 6.3 N m."""
    load_friction: Range = (0.015, 0.06)
    stiction_ratio: Range = (0.0, 0.2)
    cogging_ratio: Range = (0.0, 0.08)
    """Of the joint's friction."""
    cable_stiffness_ratio: Range = (0.0, 0.15)
    """Of the joint's friction, per rad."""
    motor_gain: Range = (0.94, 1.06)
    torque_bias_nm: NonNegative = 0.2
    encoder_offset_rad: NonNegative = 0.016
    encoder_eccentricity_rad: NonNegative = 0.002
    gear_stiffness_ratio: Range = (25.0, 60.0)
    """N m/rad per N m of the torque limit."""
    backlash_rad: Range = (0.0005, 0.003)
    imu_rotation_rad: NonNegative = 0.018
    gyro_bias: NonNegative = 0.005
    accel_bias: NonNegative = 0.08
    attitude_drift_rad: Range = (0.001, 0.006)
    delay_s: Range = (0.001, 0.012)
    sensor_delay_s: Range = (0.001, 0.006)
    speed_filter_s: Range = (0.0, 0.005)
    noise_scale: Range = (0.3, 1.4)
    floor_friction: Range = (0.5, 1.2)
    floor_probabilities: tuple[Ratio, Ratio, Ratio, Ratio] = (0.06, 0.07, 0.07, 0.04)
    """Of a slope, bumps, a mat and a slick floor. The rest is level."""
    weak_leg_probability: Ratio = 0.25
    """That the legs' large motors deliver only `weak_leg_gain` of what they report."""
    weak_leg_gain: Range = (0.8, 0.92)
    leg_offset_probability: Ratio = 0.25
    """That the legs' large pitch joints share a further `leg_offset_rad`."""
    leg_offset_rad: Range = (0.02, 0.047)
    calibration_error: Range = (0.5, 1.5)
    """Scales the errors that `perturb_calibration` gives the controller's calibration."""
    uncalibrated_probability: Ratio = 0.3

    def __post_init__(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if isinstance(value, tuple) and len(value) == 2 and not -1e6 < value[0] <= value[1] < 1e6:
                raise ValueError(f"{name} is {list(value)}; it must be a finite range from low to high")
        if (total := sum(self.floor_probabilities)) > 1 + 1e-9:
            raise ValueError(f"floor_probabilities sum to {total:g}; the maximum is 1")


DEFAULT_RANGES = MismatchRanges(floor_probabilities=(0, 0, 0, 0))
"""Those of training, on a level floor."""


def _to_tables(robot: Robot, vectors: dict[str, Array]) -> dict:
    return {
        name: dict(zip(robot.joints, np.clip(values, *JOINT_RANGES[name]).tolist(), strict=True))
        for name, values in vectors.items()
    }


def _to_vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


def _get_trunk_inertia(robot: Robot) -> tuple[float, Array]:
    model = robot.rigid_body
    inertia = model.inertias[model.frames[model.getFrameId("site_torso")].parentJoint]
    return inertia.mass, inertia.lever


def sample_robot(
    robot: Robot, rng: np.random.Generator, ranges: MismatchRanges = DEFAULT_RANGES
) -> Calibration:
    """Return the true parameters of one robot of this type."""
    count, scale = len(robot.joints), robot.profile.force_scale

    def sample_symmetric(limit: float, size: int = count) -> Array:
        return rng.uniform(-limit, limit, size)

    def sample_joints(bounds: Range) -> Array:
        return rng.uniform(*bounds, count)

    is_large = np.zeros(count, bool)
    is_large[robot.legs] = robot.torque_limit[robot.legs] > 0.5 * robot.torque_limit[robot.legs].max()
    is_weak, is_offset = rng.uniform(size=2) < (ranges.weak_leg_probability, ranges.leg_offset_probability)
    leg_offset = is_offset * rng.uniform(*ranges.leg_offset_rad) * rng.choice((-1, 1))
    size = np.sqrt(robot.torque_limit * robot.kp) / scale
    friction = sample_joints(ranges.friction) * scale * size**FRICTION_EXPONENT
    armature = (
        np.exp(sample_joints((math.log(ranges.armature[0]), math.log(ranges.armature[1]))))
        * scale
        * size**ARMATURE_EXPONENT
    )
    armature = np.maximum(armature, MIN_ARMATURE_PER_KD_S * robot.kd)
    vectors = {
        "friction": friction,
        "load_friction": sample_joints(ranges.load_friction),
        "damping": MIN_DAMPING * scale + armature * sample_joints(ranges.damping_rate),
        "armature": armature,
        "motor_gain": sample_joints(ranges.motor_gain)
        * np.where(is_large & is_weak, rng.uniform(*ranges.weak_leg_gain), 1),
        "torque_bias": scale * sample_symmetric(ranges.torque_bias_nm),
        # The pitch joints are those that are bent in the stance.
        "encoder_offset": sample_symmetric(ranges.encoder_offset_rad)
        + leg_offset * (is_large & (np.abs(robot.stance) > 0.1)),
        "gear_compliance": 1 / (robot.torque_limit * sample_joints(ranges.gear_stiffness_ratio)),
        "backlash": sample_joints(ranges.backlash_rad),
        "link_mass_ratio": sample_joints(ranges.link_mass_ratio),
        "stiction_ratio": sample_joints(ranges.stiction_ratio),
        "cogging": friction * sample_joints(ranges.cogging_ratio),
        "cable_stiffness": friction * sample_joints(ranges.cable_stiffness_ratio),
        "encoder_eccentricity": sample_symmetric(ranges.encoder_eccentricity_rad),
    }
    trunk_kg, trunk_centre = _get_trunk_inertia(robot)
    extra_kg = scale * rng.uniform(*ranges.trunk_mass_kg) or 1e-3
    shift = sample_symmetric(ranges.trunk_centre_m, 3)
    hands = [
        HandLoad(
            scale * rng.uniform(*ranges.hand_mass_kg),
            _to_vector(sample_symmetric(0.015, 3) + np.array([0.025, 0, 0])),
        )
        for _ in range(2)
    ]
    return Calibration(
        extra_mass_kg=extra_kg,
        extra_mass_position=_to_vector(trunk_centre + shift * (trunk_kg + extra_kg) / extra_kg),
        delay_s=rng.uniform(*ranges.delay_s),
        sensor_delay_s=rng.uniform(*ranges.sensor_delay_s),
        speed_filter_s=rng.uniform(*ranges.speed_filter_s),
        imu_rotation=_to_vector(sample_symmetric(ranges.imu_rotation_rad, 3)),
        gyro_bias=_to_vector(sample_symmetric(ranges.gyro_bias, 3)),
        accel_bias=_to_vector(sample_symmetric(ranges.accel_bias, 3)),
        attitude_drift_rad=rng.uniform(*ranges.attitude_drift_rad),
        friction_sticks=True,
        hands={"left": hands[0], "right": hands[1]},
        **_to_tables(robot, vectors),
    )


def perturb_calibration(
    calibration: Calibration, robot: Robot, rng: np.random.Generator, error_scale: float
) -> Calibration:
    """Add Gaussian errors: at an `error_scale` of 1, of about the size that `pliant calibrate` leaves."""
    count, scale, model = len(robot.joints), robot.profile.force_scale, robot.rigid_body

    def sample_error(std: float, size: int = count) -> Array:
        return rng.normal(0.0, error_scale * std, size)

    defaults = {
        "friction": model.upperDryFrictionLimit[6:],
        "damping": model.damping[6:],
        "armature": model.armature[6:],
    }
    relative_stds = {
        "friction": 0.1,
        "load_friction": 0.15,
        "damping": 0.3,
        "armature": 0.15,
        "gear_compliance": 0.2,
        "backlash": 0.2,
        "motor_gain": 0.012,
        "link_mass_ratio": 0.015,
    }
    vectors = {
        name: calibration.get_joint_vector(robot, name, defaults.get(name)) * np.exp(sample_error(std))
        for name, std in relative_stds.items()
    }
    vectors["armature"] = np.maximum(vectors["armature"], MIN_ARMATURE_PER_KD_S * robot.kd)
    for name, std in (("torque_bias", 0.06 * scale), ("encoder_offset", 0.004)):
        vectors[name] = calibration.get_joint_vector(robot, name) + sample_error(std)
    hands = {
        side: HandLoad(
            max(hand.mass_kg + sample_error(0.025 * scale, 1).item(), 0.0),
            _to_vector(hand.offset + sample_error(0.005, 3)),
        )
        for side, hand in calibration.hands.items()
    }
    imu = {
        name: _to_vector(getattr(calibration, name) + sample_error(std, 3))
        for name, std in (("imu_rotation", 0.004), ("gyro_bias", 5e-4), ("accel_bias", 0.015))
    }
    delay_error_s = np.clip(sample_error(0.0015, 1).item(), -MAX_EXTRA_DELAY_S, MAX_EXTRA_DELAY_S)
    delay_s = float(np.clip(calibration.delay_s + delay_error_s, *SCALAR_RANGES["delay_s"]))
    return msgspec.structs.replace(
        calibration, hands=hands, delay_s=delay_s, **imu, **_to_tables(robot, vectors)
    )
