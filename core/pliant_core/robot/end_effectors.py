"""Grippers and dexterous hands, as a profile describes them. No policy sees or moves their joints."""

from typing import Annotated, Literal, get_args

import msgspec

from pliant_core.interfaces.tables import Positive, Table, Vector

FingerInput = Literal["thumb", "index", "middle", "ring", "little", "opposition"]
FINGER_INPUTS = get_args(FingerInput)
"""The order of an operator's finger closures. `opposition` is the thumb's swing across the palm."""
MAX_COORDINATE_M = 0.5


class EffectorJoint(Table, frozen=True):
    """One actuator. Its position is a closure, from 0 (open) to 1 (closed)."""

    input: FingerInput | Literal["grip"] = "grip"
    """What drives it. With a trigger instead of tracked fingers, `grip` drives every joint."""
    speed: Positive = 1.5
    """The highest rate of closure, in 1/s."""
    max_force_n: Positive = 10.0
    """In the twin, the joint stalls when its links press this hard."""


class EffectorLink(Table, frozen=True):
    """A capsule that turns with a joint. Vectors are in the hand link's axes, with every joint open."""

    joint: str
    axis: Vector
    travel_rad: Annotated[float, msgspec.Meta(ge=-3.2, le=3.2)]
    """Its turn about `axis`, relative to its parent, from open to closed."""
    extent: Vector
    """m, from its pivot to its tip."""
    parent: str = ""
    """An earlier link, or none for the hand itself."""
    offset: Vector = (0.0, 0.0, 0.0)
    """m, to its pivot from the parent's tip, or from the hand's site."""
    radius: Annotated[float, msgspec.Meta(gt=0, le=0.1)] = 0.008

    def __post_init__(self) -> None:
        if not all(abs(value) <= MAX_COORDINATE_M for value in (*self.extent, *self.offset)):
            raise ValueError(f"extent and offset are in m, and at most {MAX_COORDINATE_M:g}")
        if not (0.99 < sum(value**2 for value in self.axis) < 1.01 and any(self.extent)):
            raise ValueError("a link needs a unit axis and a non-zero extent")


class EndEffector(Table, frozen=True):
    """What one wrist carries. Without `links` it has no shape in the twin."""

    joints: Annotated[dict[str, EffectorJoint], msgspec.Meta(min_length=1, max_length=32)]
    links: dict[str, EffectorLink] = {}

    def __post_init__(self) -> None:
        earlier_links = {""}
        for name, link in self.links.items():
            if link.joint not in self.joints:
                raise ValueError(
                    f'link {name} has the joint "{link.joint}"; choose from {", ".join(self.joints)}'
                )
            if link.parent not in earlier_links:
                raise ValueError(f'link {name} has the parent "{link.parent}", which is not an earlier link')
            earlier_links.add(name)


def list_effector_joints(
    end_effectors: dict[Literal["left", "right"], EndEffector],
) -> dict[str, EffectorJoint]:
    """Return every joint as `<side>_<name>`, left first: the order of every vector of closures."""
    return {
        f"{side}_{name}": joint
        for side, effector in sorted(end_effectors.items())
        for name, joint in effector.joints.items()
    }
