"""One physical robot's differences from its model file. The same file corrects the controller and builds the twin."""

import math
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from pliant_core.files import write_atomically
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.sites import SIDES
from pliant_core.interfaces.tables import Range, Table, Vector
from pliant_core.robot.description import Robot

JOINT_RANGES: dict[str, Range] = {
    "friction": (0, 100),
    "load_friction": (0, 0.3),
    "damping": (0, 100),
    "armature": (0, 10),
    "motor_gain": (0.1, 10),
    "torque_bias": (-10, 10),
    "encoder_offset": (-0.2, 0.2),
    "gear_compliance": (0, 0.01),
    "backlash": (0, 0.005),
    "link_mass_ratio": (0.5, 2),
    "stiction_ratio": (0, 1),
    "cogging": (0, 10),
    "cable_stiffness": (0, 10),
    "encoder_eccentricity": (-0.02, 0.02),
}
"""The plausible range of each table that goes by joint name."""
SCALAR_RANGES: dict[str, Range] = {
    "extra_mass_kg": (-200, 200),
    "delay_s": (0, 0.1),
    "sensor_delay_s": (0, 0.01),
    "speed_filter_s": (0, 0.05),
    "attitude_drift_rad": (0, 0.05),
    "sole_inset": (0, 0.5),
}
VECTOR_LIMITS = {"imu_rotation": 0.2, "gyro_bias": 0.1, "accel_bias": 1.0}
MAX_HAND_MASS_KG = 10.0
MAX_FRICTION_RATIO = 0.15
"""Of a joint's torque limit. The controller refuses more, since it feeds friction forward."""
CONTROL_GAIN_RANGE = (0.6, 1.5)
BACKLASH_TORQUE_NM = 1.8
"""The torque, for a 70 kg robot, over which a gear's play is taken up."""
JointTable = dict[str, float]


class HandLoad(Table, frozen=True):
    """A hand or tool that the model lacks, as a point mass."""

    mass_kg: float
    offset: Vector = (0.0, 0.0, 0.0)
    """m from the hand's site, in its link's frame."""


class Calibration(Table, frozen=True):
    """A calibration or twin profile. A joint that a table leaves out keeps the model's value."""

    format_version: Literal[1, 2] = 1
    robot: str = ""
    """The name of the robot that it was fitted for; any robot with these joints if empty."""
    extra_mass_kg: float = 0.0
    """A point mass on the link of the torso site. It may be negative."""
    extra_mass_position: Vector | None = None
    """m, in that link's frame; by default at its centre of mass."""
    delay_s: float = 0.004
    """From a command's arrival to its effect at the motors."""
    sensor_delay_s: float = 0.0
    speed_filter_s: float = 0.0
    """The time constant of the reported joint speeds."""
    imu_rotation: Vector = (0.0, 0.0, 0.0)
    """rad, the rotation vector from the IMU's link to its actual mounting."""
    gyro_bias: Vector = (0.0, 0.0, 0.0)
    accel_bias: Vector = (0.0, 0.0, 0.0)
    attitude_drift_rad: float = 0.0
    """The standard deviation of the attitude's slowly changing error."""
    sole_inset: float | None = None
    """Rounds the soles' corners, and draws their edges in by this share of half their width."""
    friction_sticks: bool = False
    """False leaves MuJoCo's soft dry friction, which creeps away within a second."""
    hands: dict[Literal["left", "right"], HandLoad] = {}
    friction: JointTable = {}
    """N m of dry friction, with no load."""
    load_friction: JointTable = {}
    """Further dry friction, as a share of the torque."""
    damping: JointTable = {}
    """N m s/rad."""
    armature: JointTable = {}
    """kg m²."""
    motor_gain: JointTable = {}
    """Torque given per torque asked, 1 by default. The motor reports what was asked."""
    torque_bias: JointTable = {}
    """N m that the motor reports beyond that."""
    encoder_offset: JointTable = {}
    """rad that the encoder reads beyond the joint's angle."""
    gear_compliance: JointTable = {}
    """rad per N m that it reads beyond that, under torque."""
    backlash: JointTable = {}
    """rad, half the gear's play."""
    link_mass_ratio: JointTable = {}
    """Scales the mass and inertia of the link that the joint moves."""
    stiction_ratio: JointTable = {}
    """The share by which friction is higher at rest. Only the twin uses this and the next three."""
    cogging: JointTable = {}
    """N m, the amplitude of a torque ripple over the angle."""
    cable_stiffness: JointTable = {}
    """N m/rad of cables that pull the joint towards zero."""
    encoder_eccentricity: JointTable = {}
    """rad, the amplitude of an encoder error that repeats twice a turn."""
    uncertainty: dict[str, float] = {}
    """Half the 95% interval of each fitted parameter, by names such as `friction/left_knee_joint`."""

    def __post_init__(self) -> None:
        checks = [(name, getattr(self, name) or 0.0, *bounds) for name, bounds in SCALAR_RANGES.items()]
        for table, bounds in JOINT_RANGES.items():
            checks += [
                (f"{table} of {joint}", value, *bounds) for joint, value in getattr(self, table).items()
            ]
        for name, limit in VECTOR_LIMITS.items():
            checks += [(name, value, -limit, limit) for value in getattr(self, name)]
        for side, hand in self.hands.items():
            checks.append((f"mass_kg of the {side} hand", hand.mass_kg, 0, MAX_HAND_MASS_KG))
            checks += [(f"offset of the {side} hand", value, -0.5, 0.5) for value in hand.offset]
        for name, value, low, high in checks:
            if not low <= value <= high:
                raise ValueError(f"{name} is {value}; it must be {low} to {high}")
        if not all(map(math.isfinite, self.extra_mass_position or ())):
            raise ValueError("extra_mass_position must be finite")

    def get_joint_vector(self, robot: Robot, table: str, default: Array | float | None = None) -> Array:
        """Return a table as a joint vector. By default a missing joint gets the neutral value."""
        neutral = float(table in ("motor_gain", "link_mass_ratio")) if default is None else default
        defaults, values = np.broadcast_to(neutral, len(robot.joints)), getattr(self, table)
        return np.array(
            [values.get(name, fallback) for name, fallback in zip(robot.joints, defaults, strict=True)]
        )

    def list_point_masses(self, robot: Robot) -> list[tuple[str, float, Array | None]]:
        """Return the link, kg and position in that link of each added mass. None is the link's centre of mass."""
        sites, position = robot.profile.sites, self.extra_mass_position
        masses = [(sites["torso"].link, self.extra_mass_kg, None if position is None else np.array(position))]
        for side in SIDES:
            if hand := self.hands.get(side):  # type: ignore[call-overload]
                site = sites[f"{side}_hand"]
                masses.append((site.link, hand.mass_kg, np.add(site.offset, hand.offset)))
        return [entry for entry in masses if entry[1]]


NOMINAL = Calibration()
"""The ideal robot: exactly its model file."""


def validate_calibration(calibration: Calibration, robot: Robot, source: str) -> None:
    """Refuse a calibration that names another robot, or joints that `robot` lacks."""
    if calibration.robot not in ("", robot.name):
        raise PliantError(f"{source} was made for the robot {calibration.robot}, not for {robot.name}.")
    named = {joint for table in JOINT_RANGES for joint in getattr(calibration, table)}
    if unknown := sorted(named - set(robot.joints)):
        raise PliantError(f"{source} names joints that {robot.name} lacks: {', '.join(unknown)}.")


def validate_for_control(calibration: Calibration, robot: Robot, source: str) -> None:
    """Refuse values that a twin may have, but with which correcting a real robot would be unsafe."""
    validate_calibration(calibration, robot, source)
    limits: dict[str, tuple[float, float | Array]] = {
        "motor_gain": CONTROL_GAIN_RANGE,
        "friction": (0, MAX_FRICTION_RATIO * robot.torque_limit),
    }
    for table, bounds in limits.items():
        values = calibration.get_joint_vector(robot, table)
        for joint, value, low, high in np.broadcast(robot.joints, values, *bounds):
            if not low <= value <= high:
                raise PliantError(
                    f"{source}: {table} of {joint} is {value:g}; control needs {low:g} to {high:g}."
                )
    if not -0.2 * robot.mass <= calibration.extra_mass_kg <= 0.5 * robot.mass:
        raise PliantError(
            f"{source}: extra_mass_kg is {calibration.extra_mass_kg:g}, implausible for {robot.mass:.0f} kg."
        )


def decode_calibration(text: str, source: str) -> Calibration:
    """Parse a calibration's TOML. `source` names it in an error."""
    try:
        return msgspec.toml.decode(text, type=Calibration)
    except (RecursionError, msgspec.DecodeError) as error:
        raise PliantError(f"Cannot read the calibration {source}: {error}") from error


def encode_calibration(calibration: Calibration) -> str:
    return msgspec.toml.encode(
        msgspec.structs.replace(calibration, format_version=2), enc_hook=float
    ).decode()


def load_calibration(path: Path, robot: Robot) -> Calibration:
    """Read a calibration or twin profile, and check that it is for this robot."""
    try:
        calibration = decode_calibration(path.read_text(encoding="utf-8-sig"), str(path))
    except (OSError, UnicodeError) as error:
        raise PliantError(f"Cannot read the calibration {path}: {error}") from error
    validate_calibration(calibration, robot, str(path))
    return calibration


def save_calibration(calibration: Calibration, path: Path) -> None:
    with write_atomically(path) as temporary:
        temporary.write_text(encode_calibration(calibration), encoding="utf-8")
