"""A robot as a tree of rigid links, all in one frame, with every joint at zero."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.transform import Rotation

from pliant_core.interfaces.arrays import Array
from pliant_twin.robot_import.shapes import Shape


@dataclass(kw_only=True)
class Joint:
    """A parameter that the file omits is 0, or None for `limits`."""

    name: str
    kind: str
    """hinge, slide or ball."""
    anchor: Array
    axis: Array
    limits: tuple[float, float] | None
    torque: float
    speed: float
    armature: float
    damping: float
    friction: float


@dataclass(eq=False, kw_only=True)
class Link:
    """A rigid body, with the joint that connects it to its parent."""

    name: str
    origin: Array
    rotation: Array
    mass: float
    centre: Array
    inertia: Array
    """About `centre`."""
    joint: Joint
    shapes: list[Shape] = field(default_factory=list)
    children: list[Link] = field(default_factory=list)
    members: set[str] = field(default_factory=set)
    """The names of the file's bodies that it is made of."""

    def iterate_subtree(self) -> Iterator[Link]:
        """Yield this link and all its descendants."""
        yield self
        for child in self.children:
            yield from child.iterate_subtree()

    @property
    def subtree_mass(self) -> float:
        return sum(link.mass for link in self.iterate_subtree())

    @property
    def depth(self) -> int:
        """The number of links in the longest chain that starts with it."""
        return 1 + max((child.depth for child in self.children), default=0)

    def weld_link(self, other: Link) -> None:
        """Weld another link to it, without that link's children."""
        mass = self.mass + other.mass
        if other.mass > 0:
            gap = other.centre - self.centre
            parallel_axis_term = self.mass * other.mass / mass * (gap @ gap * np.eye(3) - np.outer(gap, gap))
            self.inertia = self.inertia + other.inertia + parallel_axis_term
            self.mass, self.centre = mass, self.centre + other.mass / mass * gap
        self.shapes += other.shapes
        self.members |= other.members

    def apply_transform(self, rotation: Array, shift: Array) -> None:
        """Rotate the link alone about the origin, then shift it."""
        self.origin, self.centre = rotation @ self.origin + shift, rotation @ self.centre + shift
        self.rotation, self.inertia = rotation @ self.rotation, rotation @ self.inertia @ rotation.T
        self.joint.anchor, self.joint.axis = rotation @ self.joint.anchor + shift, rotation @ self.joint.axis
        self.shapes = [shape.transform_shape(rotation, shift) for shape in self.shapes]


@dataclass(kw_only=True)
class Source:
    """The contents of a model file."""

    root: Link
    """The root link. Its `joint` is unused."""
    imus: list[tuple[str, Array, Array]]
    """The body, position and axes of each IMU."""
    loops: list[tuple[str, str, str]]
    """Each constraint that ties two bodies together, and those bodies."""
    couplings: list[tuple[str, str]]
    """Pairs of joints that move together."""
    notes: list[str]


def find_path(root: Link, end: Link) -> list[Link]:
    """Return the links below `root` down to `end`."""
    path = []
    while root is not end:
        root = next(child for child in root.children if end in child.iterate_subtree())
        path.append(root)
    return path


def reroot_tree(root: Link, new: Link) -> Link:
    """Make `new` the root of the tree. A reversed joint keeps the meaning of its angle."""
    for child in find_path(root, new):
        root.children.remove(child)
        child.children.append(root)
        root.joint, root = replace(child.joint, axis=-child.joint.axis), child
    return new


def compute_transforms(chain: list[Link], q: Array) -> Array:
    """Return (links, 4, 4): the transform of each link of `chain` from its zero pose, at the angles `q`."""
    transforms, transform = np.empty((len(chain), 4, 4)), np.eye(4)
    rotations = Rotation.from_rotvec(np.array([link.joint.axis for link in chain]) * q[:, None]).as_matrix()
    for index, (link, joint_rotation) in enumerate(zip(chain, rotations, strict=True)):
        step = np.eye(4)
        step[:3, :3], step[:3, 3] = joint_rotation, link.joint.anchor - joint_rotation @ link.joint.anchor
        transforms[index] = transform = transform @ step
    return transforms


def apply_transform(transform: Array, point: Array) -> Array:
    """Apply a homogeneous `transform` to `point`."""
    return transform[:3, :3] @ point + transform[:3, 3]
