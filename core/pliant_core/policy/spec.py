"""The declarative spec of an external policy: its network's interface, observations, joints and rate."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.tables import NonNegative, Positive, Table
from pliant_core.robot import Robot
from pliant_core.robot.gain_limits import compute_max_gains

TICK_RATE_HZ = round(1 / TICK_S)
Finite = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
ObservationName = Literal[
    "angular_velocity",
    "linear_velocity",
    "projected_gravity",
    "velocity_command",
    "joint_positions",
    "joint_velocities",
    "previous_action",
    "gait_phase",
]


class NetworkSpec(Table, frozen=True):
    """The names of the ONNX model's inputs and outputs."""

    observation_input: str
    action_output: str
    state: dict[str, str] = {}
    """Maps each recurrent input to the output that holds its next value. Each starts at zero."""


class ObservationSpec(Table, frozen=True):
    """One block of the observation vector."""

    name: ObservationName
    scale: Finite | tuple[Finite, ...] = 1.0


class JointSpec(Table, frozen=True):
    """A joint's default angle and PD gains."""

    name: str
    default_rad: Finite
    kp: Positive
    kd: NonNegative


class PolicySpec(Table, frozen=True, kw_only=True):
    """The contents of the file that `pliant policy add --spec` reads."""

    rate_hz: Annotated[int, msgspec.Meta(ge=1, le=TICK_RATE_HZ)]
    always_steps: bool
    """Whether the policy steps at zero commanded velocity, which rules out a tare."""
    action_scale: Finite | tuple[Finite, ...]
    """rad per unit of action."""
    max_action: Positive = 100.0
    max_velocity: tuple[NonNegative, NonNegative, NonNegative] = (1e6, 1e6, 1e6)
    """m/s, m/s and rad/s. Clips the magnitude of the velocity command."""
    gait_period_s: Positive | None = None
    history_length: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 1
    """The number of consecutive observation vectors in the input, oldest first."""
    network: NetworkSpec
    observations: Annotated[tuple[ObservationSpec, ...], msgspec.Meta(min_length=1)]
    joints: Annotated[tuple[JointSpec, ...], msgspec.Meta(min_length=1)]
    """In the order of the network's actions and joint observations."""
    held_joints: tuple[JointSpec, ...] = ()
    """A joint in neither list is held at the robot's stance, with the profile's gains."""

    def __post_init__(self) -> None:
        names = [joint.name for joint in self.joints + self.held_joints]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"joints and held_joints list {', '.join(repeated)} more than once")
        scales = [("action_scale", self.action_scale, len(self.joints))]
        for block in self.observations:
            scales.append((f"the scale of {block.name}", block.scale, self.get_block_size(block)))
            if block.name == "gait_phase" and self.gait_period_s is None:
                raise ValueError("the observation gait_phase needs gait_period_s")
        for label, scale, size in scales:
            if isinstance(scale, tuple) and len(scale) != size:
                raise ValueError(f"{label} has {len(scale)} values; expected one number or {size}")

    def get_block_size(self, block: ObservationSpec) -> int:
        """Return the number of values that `block` adds to an observation vector."""
        if block.name in ("joint_positions", "joint_velocities", "previous_action"):
            return len(self.joints)
        return 2 if block.name == "gait_phase" else 3


def read_spec(path: Path) -> PolicySpec:
    """Read a TOML spec, or raise `PliantError` with the key that is invalid."""
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=PolicySpec)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise PliantError(f"Cannot read the policy spec {path}: {error}.") from error


def validate_joints(spec: PolicySpec, robot: Robot) -> None:
    """Raise `PliantError` for a joint that `robot` lacks, or whose `default_rad`, `kp` or `kd` is out of range."""
    max_gains = compute_max_gains(robot)
    for joint in spec.joints + spec.held_joints:
        if joint.name not in robot.joints:
            raise PliantError(
                f"The spec's joint {joint.name!r} is not in {robot.name}; choose from {', '.join(robot.joints)}."
            )
        index = robot.joints.index(joint.name)
        if not robot.lower[index] <= joint.default_rad <= robot.upper[index]:
            raise PliantError(
                f"The spec's default_rad of {joint.name} is {joint.default_rad:g}, outside its range of "
                f"{robot.lower[index]:g} to {robot.upper[index]:g} rad."
            )
        for key, gain, limit in zip(("kp", "kd"), (joint.kp, joint.kd), max_gains[:, index], strict=True):
            if gain > limit:
                raise PliantError(
                    f"The spec's {key} of {joint.name} is {gain:g}; an endpoint accepts at most {limit:g}."
                )


def build_stance(spec: PolicySpec | None, robot: Robot) -> Array:
    """Return the spec's `default_rad` for the joints that it lists, and otherwise the profile's stance."""
    stance = robot.stance.astype(float)
    for joint in spec.joints + spec.held_joints if spec else ():
        stance[robot.joints.index(joint.name)] = joint.default_rad
    return stance


def build_gains(spec: PolicySpec | None, robot: Robot) -> Array:
    """Return the rows kp and kd: the spec's for the joints that it lists, and otherwise the profile's."""
    gains = np.array([robot.kp, robot.kd], dtype=float)
    for joint in spec.joints + spec.held_joints if spec else ():
        gains[:, robot.joints.index(joint.name)] = joint.kp, joint.kd
    return gains
