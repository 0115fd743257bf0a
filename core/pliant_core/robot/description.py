"""A robot loaded from its directory, with its parameters as arrays in joint order."""

import hashlib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.sites import SIDES, SITES
from pliant_core.robot.end_effectors import list_effector_joints
from pliant_core.robot.profile import Profile
from pliant_core.workspace import get_workspace
from pliant_resources import get_resource_path

BUILT_IN = "h1_2"
PROFILE_FILE = "profile.toml"


class Robot:
    """A profile and its model. Joint vectors everywhere in Pliant follow `joints`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        try:
            self.profile_text = (directory / PROFILE_FILE).read_text(encoding="utf-8-sig")
            self.profile = profile = msgspec.toml.decode(self.profile_text, type=Profile)
            self.model_path = directory / profile.model
            self.mjcf = self.model_path.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeError, msgspec.DecodeError) as error:
            raise PliantError(f"Cannot read the robot of {directory / PROFILE_FILE}: {error}") from error
        self.name = profile.name
        limbs = profile.limbs
        self.joints = limbs.left_leg + limbs.right_leg + limbs.waist + limbs.left_arm + limbs.right_arm
        for table, listed, required in (
            ("joints", profile.joints, self.joints),
            ("sites", profile.sites, SITES),
            ("feet", profile.feet, SIDES),
        ):
            if mismatched := set(listed) ^ set(required):
                raise PliantError(
                    f"[{table}] of {directory / PROFILE_FILE} lacks or adds {', '.join(sorted(mismatched))}."
                )
        self.legs = np.array(
            [self.get_joint_indices(limbs.left_leg), self.get_joint_indices(limbs.right_leg)]
        )
        """(2, joints per leg) indices, left first."""
        self.arms = np.array(
            [self.get_joint_indices(limbs.left_arm), self.get_joint_indices(limbs.right_arm)]
        )
        self.waist = self.get_joint_indices(limbs.waist)
        motors = [profile.joints[name] for name in self.joints]
        self.kp = np.array([motor.kp for motor in motors])
        self.kd = np.array([motor.kd for motor in motors])
        self.stance = np.array([motor.stance for motor in motors])
        self.speed_limit = np.array([motor.speed_limit for motor in motors])
        self.action_scale = np.array([motor.action_scale for motor in motors])
        self.command_range = np.array([motor.command or (motor.stance, motor.stance) for motor in motors])
        """(joints, 2) rad."""
        self.effector_joints = list_effector_joints(profile.end_effectors)
        """The joints of grippers and hands, by name. They are not among `joints`."""

    def get_joint_indices(self, names: tuple[str, ...]) -> Array:
        """Return the indices of `names` in a joint vector."""
        return np.array([self.joints.index(name) for name in names], dtype=np.int64)

    @cached_property
    def rigid_body(self) -> Any:
        """The Pinocchio model, loaded on first use because a bridge has no need of it."""
        from pliant_core.robot.rigid_body import build_pinocchio_model

        return build_pinocchio_model(self.model_path, self.profile, self.joints)

    @cached_property
    def lower(self) -> Array:
        """rad."""
        return np.array(self.rigid_body.lowerPositionLimit[7:])

    @cached_property
    def upper(self) -> Array:
        """rad."""
        return np.array(self.rigid_body.upperPositionLimit[7:])

    @cached_property
    def torque_limit(self) -> Array:
        """N m."""
        return np.array(self.rigid_body.effortLimit[6:])

    @cached_property
    def mass(self) -> float:
        """kg."""
        return float(sum(inertia.mass for inertia in list(self.rigid_body.inertias)[1:]))

    @cached_property
    def hash(self) -> str:
        """A digest of what a policy cannot adapt to: joints, link lengths, limits, gains and stance."""
        offsets = np.array([placement.translation for placement in list(self.rigid_body.jointPlacements)[2:]])
        limits = [self.lower, self.upper, self.torque_limit]
        parameters = np.concatenate(
            [offsets.ravel(), *limits, self.kp, self.kd, self.stance, self.action_scale]
        )
        rounded = np.rint(parameters * 1000).astype("<i8")
        return hashlib.sha256(" ".join(self.joints).encode() + rounded.tobytes()).hexdigest()[:16]


def load_robot(name: str = BUILT_IN) -> Robot:
    """Load a robot by its name, shipped or in the workspace, or from the path of its directory."""
    roots = (get_resource_path("robots"), get_workspace() / "robots")
    for directory in (*(root / name for root in roots), Path(name)):
        if (directory / PROFILE_FILE).is_file():
            return _load_cached_robot(directory.resolve(), (directory / PROFILE_FILE).stat().st_mtime_ns)
    known = sorted(path.parent.name for root in roots for path in root.glob(f"*/{PROFILE_FILE}"))
    raise PliantError(
        f'No robot "{name}"; choose from {", ".join(known)}, or add one with `pliant robot add`.'
    )


@cache
def _load_cached_robot(directory: Path, modified_ns: int) -> Robot:
    return Robot(directory)
