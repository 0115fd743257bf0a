"""Primitive shapes, and their fit to a mesh."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull

from pliant_core.interfaces.arrays import Array

_GRID = np.array([point for point in itertools.product(range(-2, 3), repeat=3) if any(point)], dtype=float)
_DIRECTIONS = _GRID / np.linalg.norm(_GRID, axis=1, keepdims=True)
MAX_SPLIT_VOLUME_RATIO, MIN_SPLIT_LENGTH_M = 0.8, 0.25
"""A long mesh is split if its parts' bounding boxes have less than this ratio of its own volume."""
_VOLUMES = {"box": 8.0, "cylinder": 2 * np.pi, "ellipsoid": 4 / 3 * np.pi}


@dataclass(frozen=True)
class Shape:
    """A box, cylinder, capsule or ellipsoid. Round ones lie along their own z."""

    kind: str
    half: Array
    """m, half the extent along each of its own axes."""
    centre: Array
    rotation: Array
    outline: Array
    """(n, 3) points on the convex hull of the geometry that it approximates."""
    collides: bool = False

    @property
    def volume(self) -> float:
        if self.kind == "capsule":
            return float(2 * np.pi * self.half[0] ** 2 * (self.half[2] - self.half[0] / 3))
        return float(_VOLUMES[self.kind] * self.half.prod())

    def transform_shape(self, rotation: Array, shift: Array) -> Shape:
        """Return it rotated about the origin, then shifted."""
        centre, outline = rotation @ self.centre + shift, self.outline @ rotation.T + shift
        return replace(self, centre=centre, rotation=rotation @ self.rotation, outline=outline)

    def to_capsule(self) -> Shape:
        """Return a capsule as long and as thick, which is the cheapest shape to collide."""
        order = np.roll([0, 1, 2], 2 - self.half.argmax())
        thin, thick, long = self.half[order]
        half = np.array([np.sqrt(thin * thick)] * 2 + [long])
        return replace(self, kind="capsule", half=half, rotation=self.rotation[:, order])


def make_primitive(kind: str, half: Array, collides: bool = False) -> Shape:
    """Return a shape at the origin."""
    return Shape(kind, half, np.zeros(3), np.eye(3), _compute_support_points(kind, half), collides)


def make_capsule(start: Array, end: Array, radius: float) -> Shape:
    """Return a capsule between two points."""
    _, _, axes = np.linalg.svd((end - start)[None])
    rotation = np.c_[axes[1], np.cross(axes[0], axes[1]), axes[0]]
    half = np.array([radius, radius, radius + np.linalg.norm(end - start) / 2])
    return make_primitive("capsule", half).transform_shape(rotation, (start + end) / 2)


def fit_mesh(vertices: Array, max_splits: int = 2) -> list[Shape]:
    """Return a few primitives for a mesh, cut across its length where it narrows, as at a neck."""
    along = np.ptp(vertices, axis=0).argmax()
    ordered = vertices[np.argsort(vertices[:, along])]
    length = np.ptp(ordered[:, along])
    if max_splits and len(ordered) > 100 and length > MIN_SPLIT_LENGTH_M:
        before, after = (
            (np.maximum.accumulate(points) - np.minimum.accumulate(points)).prod(axis=1)
            for points in (ordered, ordered[::-1])
        )
        fraction = (ordered[:-1, along] - ordered[0, along]) / max(length, 1e-9)
        # A long face has no vertices in its middle, and a cut there would leave a hole.
        allowed = (np.abs(fraction - 0.5) < 0.35) & (np.diff(ordered[:, along]) < 0.02 * length)
        allowed[:8] = allowed[-8:] = False
        volumes = np.where(allowed, before[:-1] + after[-2::-1], np.inf)
        if volumes.min() < MAX_SPLIT_VOLUME_RATIO * before[-1]:
            return [
                shape
                for part in np.split(ordered, [volumes.argmin() + 1])
                for shape in fit_mesh(part, max_splits - 1)
            ]
    return [_fit_convex(vertices)]


def _fit_convex(vertices: Array) -> Shape:
    """Return the primitive whose outline is nearest that of the convex hull."""
    outline = vertices[ConvexHull(vertices, qhull_options="QJ").vertices]
    _, principal = np.linalg.eigh(np.cov(outline.T))
    principal[:, 0] *= np.linalg.det(principal)
    candidates = []
    for frame, cost_weight in ((np.eye(3), 0.8), (principal, 1.0)):
        for turn in range(3):
            rotation = np.roll(frame, turn, axis=1)
            local = outline @ rotation
            centre = (local.max(axis=0) + local.min(axis=0)) / 2
            half = np.maximum(np.ptp(local, axis=0) / 2, 1e-3)
            reach = ((local - centre) @ _DIRECTIONS.T).max(axis=0)
            radius = half[:2].mean()
            rounded = np.array([radius, radius, half[2]])
            options = [("box", half), ("ellipsoid", half), ("cylinder", rounded)]
            for kind, size in options + [("capsule", rounded)] * bool(half[2] > radius):
                support = (_compute_support_points(kind, size) * _DIRECTIONS).sum(axis=1)
                scale = min(support @ reach / (support @ support), 1.0)
                shape = Shape(kind, scale * size, rotation @ centre, rotation, outline)
                candidates.append((cost_weight * np.linalg.norm(scale * support - reach), shape))
    return min(candidates, key=lambda candidate: candidate[0])[1]


def _compute_support_points(kind: str, half: Array) -> Array:
    """Return the shape's furthest point in each direction."""
    ends = np.sign(_DIRECTIONS)
    if kind == "box":
        return ends * half
    if kind == "capsule":
        return half[0] * _DIRECTIONS + ends * [0, 0, half[2] - half[0]]
    if kind == "cylinder":
        across = np.maximum(np.hypot(*_DIRECTIONS.T[:2]), 1e-9)[:, None]
        return np.c_[half[0] * _DIRECTIONS[:, :2] / across, half[2] * ends[:, 2]]
    return half**2 * _DIRECTIONS / np.linalg.norm(half * _DIRECTIONS, axis=1, keepdims=True)
