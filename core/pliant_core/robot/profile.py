"""The profile: a robot's settings that its model file does not contain."""

from typing import Annotated, Literal

import msgspec

from pliant_core.interfaces.tables import Positive, Range, Table, Vector
from pliant_core.robot.end_effectors import EndEffector


class Point(Table, frozen=True):
    """A point on a link."""

    link: str
    offset: Vector = (0.0, 0.0, 0.0)
    """m, in the link's frame."""


class Foot(Table, frozen=True):
    """A rectangular sole, parallel to its link's x-y plane."""

    link: str
    sole: Vector
    """m, the centre of the sole's underside in the link's frame."""
    half_size: tuple[Positive, Positive]
    """m, half the sole's length and width."""


class Joint(Table, frozen=True):
    """One motor. Its position and torque limits are only in the model file."""

    kp: Positive
    kd: Positive
    speed_limit: Positive
    """rad/s, as the maker rates it."""
    action_scale: Positive
    """rad of joint target per unit of the policy's action."""
    stance: float = 0.0
    """rad, standing with no command."""
    command: Range | None = None
    """rad, the postures that an operator may ask of a waist or arm joint."""
    reach: Range | None = None
    """rad, how far the joint may yield; by default, to just short of its limits."""

    def __post_init__(self) -> None:
        for name, (low, high) in {"command": self.command or (0, 0), "reach": self.reach or (0, 0)}.items():
            if not -10 < low <= high < 10:
                raise ValueError(f"{name} is [{low}, {high}]; it must go from low to high, in rad")
        if not abs(self.stance) < 10:
            raise ValueError(f"stance is {self.stance}; it must be in rad")


class Limbs(Table, frozen=True):
    """Joint names from the pelvis outward."""

    left_leg: tuple[str, ...]
    right_leg: tuple[str, ...]
    waist: tuple[str, ...]
    left_arm: tuple[str, ...]
    right_arm: tuple[str, ...]

    def __post_init__(self) -> None:
        if not (
            0 < len(self.left_leg) == len(self.right_leg) and 0 < len(self.left_arm) == len(self.right_arm)
        ):
            raise ValueError("both legs need the same number of joints, and so do both arms")
        names = [name for limb in msgspec.structs.astuple(self) for name in limb]
        if duplicates := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"{', '.join(duplicates)} is listed twice")


class GuardThresholds(Table, frozen=True):
    """The thresholds at which one guard's responses start. None disables a response."""

    warn: float | None = None
    hold: float | None = None
    damp: float | None = None
    hold_after_s: float = 0.0
    """How long the value must exceed `hold`. The timer counts down while the value is below it."""
    damp_after_s: float = 0.0

    def __post_init__(self) -> None:
        if not all(value is None or 0 <= value < float("inf") for value in msgspec.structs.astuple(self)):
            raise ValueError("a guard's limits and times are finite and not negative")


class GuardLimits(Table, frozen=True):
    """When the guards act. docs/safety.md defines each measure."""

    largest_step_rad: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.3
    """No motor target moves further in one tick."""
    invalid_sensor: GuardThresholds = GuardThresholds(hold=0, damp=0, damp_after_s=0.1)
    invalid_output: GuardThresholds = GuardThresholds(hold=0, damp=0, damp_after_s=0.1)
    state_age_s: GuardThresholds = GuardThresholds(hold=0.08, damp=0.5)
    position_rad: GuardThresholds = GuardThresholds(hold=0.2, damp=0.5, damp_after_s=0.05)
    speed_ratio: GuardThresholds = GuardThresholds(hold=1.6, damp=2.5, hold_after_s=0.025, damp_after_s=0.1)
    torque_ratio: GuardThresholds = GuardThresholds(warn=0.95, hold=1.1, damp=1.5, damp_after_s=0.1)
    saturation_s: GuardThresholds = GuardThresholds(hold=10)
    target_step_rad: GuardThresholds = GuardThresholds(hold=0.5, damp=0.5, damp_after_s=0.3)
    oscillation_hz: GuardThresholds = GuardThresholds(hold=9, damp=9, hold_after_s=0.2, damp_after_s=3)
    shaking_s: GuardThresholds = GuardThresholds(hold=1.5)
    tilt_rad: GuardThresholds = GuardThresholds(hold=0.75, damp=1.05, damp_after_s=0.025)
    collapse_ratio: GuardThresholds = GuardThresholds(damp=0.45, damp_after_s=0.1)
    imu_mismatch_rad: GuardThresholds = GuardThresholds(hold=0.2)
    temperature_c: GuardThresholds = GuardThresholds(
        warn=80, hold=95, damp=120, hold_after_s=0.2, damp_after_s=1
    )
    battery_used_pct: GuardThresholds = GuardThresholds(warn=80, hold=90, hold_after_s=1)
    motor_fault: GuardThresholds = GuardThresholds(hold=0)
    arm_force_n: GuardThresholds = GuardThresholds(hold=150, hold_after_s=0.025)
    body_force_n: GuardThresholds = GuardThresholds(hold=420, hold_after_s=0.025)
    stuck_sensors: GuardThresholds = GuardThresholds(hold=0)
    torque_mismatch_ratio: GuardThresholds = GuardThresholds(hold=0.1, hold_after_s=0.3)
    unloaded_ratio: GuardThresholds = GuardThresholds(hold=0.55, hold_after_s=0.06)
    blind_balance: GuardThresholds = GuardThresholds(damp=0, damp_after_s=0.03)


class Profile(Table, frozen=True):
    """The contents of `profile.toml`."""

    name: str
    model: str
    """The MJCF file, beside the profile."""
    imu: Point
    """The IMU's axes are those of its link."""
    limbs: Limbs
    feet: dict[str, Foot]
    sites: dict[str, Point]
    joints: dict[str, Joint]
    guards: GuardLimits = GuardLimits()
    force_scale: Positive = 1.0
    """Training and evaluation forces, relative to those for a 70 kg robot."""
    end_effectors: dict[Literal["left", "right"], EndEffector] = {}
    format_version: Literal[1] = 1
