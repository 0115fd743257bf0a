"""Signals that are computed from stored ones. They read like any other, and have their own overview.

The extremes of a size or a difference cannot be found from the extremes of its parts, which is why the
overview holds them. It does so in the order of `DERIVED`, which is therefore part of the file format.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import SITES

Rows = Any
"""Anything that gives a (T, ...) array for a dataset's path, such as a structured array."""
_PELVIS = SITES.index("pelvis")
_WRENCHES, _POINTS = (len(SITES), 6), (len(SITES), 3)


@dataclass(frozen=True)
class DerivedSignal:
    units: str
    sources: Mapping[str, tuple[int, ...]]
    """The paths of the arguments of `function`, and the shapes of their rows."""
    function: Callable[..., Array]
    shape: tuple[int, ...] = (len(SITES),)

    def compute_values(self, rows: Rows) -> Array:
        with np.errstate(invalid="ignore", over="ignore"):
            return self.function(*(rows[path] for path in self.sources))


def _compute_norms(vectors: Array) -> Array:
    return np.sqrt(np.einsum("tsi,tsi->ts", vectors, vectors))


def _compute_force_norms(wrench: Array) -> Array:
    return _compute_norms(wrench[..., :3])


def _compute_moment_norms(wrench: Array) -> Array:
    return _compute_norms(wrench[..., 3:])


def _compute_distances(target: Array, site: Array) -> Array:
    return _compute_norms(target - site)


def _compute_target_height(base: Array, target: Array, site: Array) -> Array:
    return base[:, 2] + target[:, _PELVIS, 2] - site[:, _PELVIS, 2]


_TARGETS = {"target/position": _POINTS, "estimate/site_position": _POINTS}
DERIVED = {
    "derived/force": DerivedSignal("N", {"estimate/wrench": _WRENCHES}, _compute_force_norms),
    "derived/moment": DerivedSignal("N m", {"estimate/wrench": _WRENCHES}, _compute_moment_norms),
    "derived/true_force": DerivedSignal("N", {"truth/wrench": _WRENCHES}, _compute_force_norms),
    "derived/true_moment": DerivedSignal("N m", {"truth/wrench": _WRENCHES}, _compute_moment_norms),
    "derived/residual_shift": DerivedSignal("m", {"target/residual_shift": _POINTS}, _compute_norms),
    "derived/target_distance": DerivedSignal("m", _TARGETS, _compute_distances),
    "derived/target_height": DerivedSignal(
        "m", {"estimate/base_position": (3,), **_TARGETS}, _compute_target_height, ()
    ),
}


def find_derivable_signals(dtype: np.dtype) -> dict[str, DerivedSignal]:
    """Return the derived signals whose sources are among the fields of `dtype`."""
    shapes = {name: dtype[name].shape for name in dtype.names or ()}
    return {
        path: derived
        for path, derived in DERIVED.items()
        if path not in shapes and derived.sources.items() <= shapes.items()
    }
