"""A simulation's ground truth. It is for display and scores; no control law may read it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import SITES

SHAPES = ("", "box", "sphere", "capsule", "cylinder")
MAX_PROPS = 12
PROP_SIZE = 15


class Prop(NamedTuple):
    """A shape of the twin's scene, for drawing, in the world frame."""

    shape: str
    size: Sequence[float]
    """m: three half sides of a box; a radius; or a radius and a half length along z. Always three numbers."""
    position: Sequence[float]
    quat_wxyz: Sequence[float]
    rgba: Sequence[float]

    def to_row(self) -> list[float]:
        """Return the prop's encoding in a message or a recording."""
        numbers = (SHAPES.index(self.shape), *self.size, *self.position, *self.quat_wxyz, *self.rgba)
        return [float(number) for number in numbers]


def decode_props(rows: Any) -> list[Prop]:
    """Return the props in `Truth.props`, or in one row of a recording's `truth/props`."""
    return [
        Prop(SHAPES[int(row[0])], row[1:4], row[4:7], row[7:11], row[11:15])
        for row in rows
        if len(row) == PROP_SIZE and 1 <= row[0] < len(SHAPES)
    ]


class Truth(msgspec.Struct, omit_defaults=True, gc=False):
    """The `truth` of a state. Another lab's twin may leave any key out."""

    base_position: list[float] = []
    """m, the pelvis in the world."""
    base_quat_wxyz: list[float] = []
    base_velocity: list[float] = []
    """m/s, in the heading frame."""
    wrench: list[float] = []
    """sites × 6, flat: N and N m about each site, in the heading frame. Floor and hoist are left out."""
    site_position: list[float] = []
    """sites × 3, flat: m, in the heading frame."""
    contacts: list[list[float]] = []
    """Per contact of the robot: its point, then the force on the robot, both in the world."""
    hoist_n: float = 0.0
    """The hoist's upward pull."""
    hoisted: bool = False
    """The tether is taut."""
    fallen: bool = False
    props: list[list[float]] = []
    """Rows from `Prop.to_row`."""
    measures: dict[str, float] = {}
    """What the scene measures for its task's score."""


TRUTH_SIGNALS: dict[str, tuple[tuple[int, ...], str]] = {
    "base_position": ((3,), "m"),
    "base_quat_wxyz": ((4,), "1"),
    "base_velocity": ((3,), "m/s"),
    "wrench": ((len(SITES), 6), "N, N m"),
    "hoist_n": ((), "N"),
    "fallen": ((), "1"),
    "props": ((MAX_PROPS, PROP_SIZE), "shape, m, m, 1, rgba"),
}
"""The shape and units of each array of `convert_truth_to_arrays`, the same in every scene."""


def convert_truth_to_arrays(truth: Truth) -> dict[str, Array | float]:
    """Return the recorded fields of `truth`. One that is missing or has the wrong size is NaN."""
    props = np.zeros((MAX_PROPS, PROP_SIZE))
    if rows := [row for row in truth.props[:MAX_PROPS] if len(row) == PROP_SIZE]:
        props[: len(rows)] = rows
    return {
        "base_position": _to_array_or_nan(truth.base_position, 3),
        "base_quat_wxyz": _to_array_or_nan(truth.base_quat_wxyz, 4),
        "base_velocity": _to_array_or_nan(truth.base_velocity, 3),
        "wrench": _to_array_or_nan(truth.wrench, 6 * len(SITES)).reshape(-1, 6),
        "hoist_n": truth.hoist_n,
        "fallen": float(truth.fallen),
        "props": props,
    }


def _to_array_or_nan(numbers: list[float], size: int) -> Array:
    return np.array(numbers) if len(numbers) == size else np.full(size, np.nan)
