"""How a vector changes when the robot's left and right are exchanged."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import LATENT_SIZE
from pliant_core.robot import Robot
from pliant_core.robot.kinematics import Pose, update_kinematics
from pliant_core.robot.model import build_model


@dataclass(frozen=True)
class Mirror:
    """A left-right reflection of a vector x: `sign * x[source]`. `+` concatenates, and `*` repeats."""

    source: Array
    sign: Array

    def __len__(self) -> int:
        return len(self.source)

    def __call__(self, x: Array) -> Array:
        return x[..., self.source] * self.sign.astype(x.dtype)

    def __add__(self, other: Mirror) -> Mirror:
        return Mirror(np.r_[self.source, other.source + len(self)], np.r_[self.sign, other.sign])

    def __mul__(self, count: int) -> Mirror:
        return sum([self] * (count - 1), self)

    @property
    def per_side(self) -> Mirror:
        """The mirror of a left copy followed by a right one."""
        return Mirror(np.r_[self.source + len(self), self.source], np.r_[self.sign, self.sign])

    @property
    def per_site(self) -> Mirror:
        return self.per_side * 4 + self * 2


def make_mirror(*signs: int) -> Mirror:
    """Return the mirror of values that keep their indices."""
    return Mirror(np.arange(len(signs)), np.array(signs, dtype=float))


SCALAR = make_mirror(1)
VECTOR = make_mirror(1, -1, 1)
AXIAL = make_mirror(-1, 1, -1)
PLANAR = make_mirror(1, -1, -1)
"""Forward speed, sideways speed and turning rate."""
WRENCH = VECTOR + AXIAL
LATENT = make_mirror(1) * (LATENT_SIZE // 2) + make_mirror(-1) * (LATENT_SIZE // 2)
SHIFT = VECTOR.per_side + VECTOR
HEAD = (SCALAR * 4 + WRENCH).per_site
"""The wrench head's output per site: a gate on the fitted force, the slow fit's share per axis, a correction."""


@cache
def build_joint_mirror(robot: Robot) -> Mirror:
    """Return the mirror of a joint vector, from the joints' axes in the stance."""
    count, pose = len(robot.joints), Pose.zeros()[0]
    pose["rotation"][0] = np.eye(3)
    update_kinematics(build_model(robot)[0], pose, robot.stance, 0, count)
    source, axes = np.arange(count), pose["axis"][1 : count + 1]
    for limbs in (robot.legs, robot.arms):
        source[limbs] = limbs[::-1]
    return Mirror(source, np.sign(np.sum(AXIAL(axes[source]) * axes, axis=1)))


def build_upper_body_mirror(robot: Robot) -> Mirror:
    """Return the mirror of the joints of waist and arms."""
    joints, first = build_joint_mirror(robot), robot.legs.size
    return Mirror(joints.source[first:] - first, joints.sign[first:])
