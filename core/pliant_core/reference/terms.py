"""The rigid-body terms of one state, from Pinocchio, with the heading frame's axes and the floor at z = 0."""

import math
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.heading import compute_yaw
from pliant_core.robot import SIDES, SITES, Robot
from pliant_core.robot.rigid_body import convert_from_mujoco

KNEES = [SITES.index(f"{side}_knee") for side in SIDES]
SITE_COUNT = len(SITES)
POINTS_PER_SIDE = 5
"""Two heel corners, two toe corners and the knee."""


class Terms(NamedTuple):
    """Spatial quantities are linear, then angular."""

    q: Array
    v: Array
    """Pinocchio's configuration and velocity."""
    poses: Array
    """(sites + 2, 4, 4) of the sites, then the soles."""
    axes: Array
    """(6, nv) each degree of freedom's twist at the origin."""
    bias: Array
    """Gravity and Coriolis forces."""
    com: Array
    momentum: Array
    """(6, nv) the centroidal momentum matrix."""
    inertia: Array
    """(3, 3) the locked inertia about the centre of mass."""


class Dynamics:
    """Computes `Terms` for one robot. Its points are the sites, then each side's contact points."""

    def __init__(self, robot: Robot) -> None:
        self.model = model = robot.rigid_body
        self.data = model.createData()
        sites = [model.getFrameId(f"site_{name}") for name in SITES]
        self.frames = sites + [model.getFrameId(f"{side}_sole") for side in SIDES]
        signs = np.array([[-1, -1, 0], [-1, 1, 0], [1, -1, 0], [1, 1, 0]])
        owners, offsets = list(range(SITE_COUNT)), [np.zeros((SITE_COUNT, 3))]
        for index, side in enumerate(SIDES):
            owners += [SITE_COUNT + index] * 4 + [KNEES[index]]
            offsets += [signs * [*robot.profile.feet[side].half_size, 0], np.zeros((1, 3))]
        self._owners, self._offsets = np.array(owners), np.concatenate(offsets)
        self.moved_by = np.zeros((len(owners), model.nv))
        """1 where a degree of freedom moves a point."""
        self.moved_by[:, :6] = 1
        for point, owner in enumerate(owners):
            for joint in list(model.supports[model.frames[self.frames[owner]].parentJoint])[2:]:
                self.moved_by[point, model.idx_vs[joint]] = 1

    def compute_terms(self, qpos: Array, qvel: Array) -> Terms:
        """Evaluate a state in MuJoCo's layout."""
        q, v = convert_from_mujoco(np.asarray(qpos, dtype=float), qvel)
        x, y, z, w = q[3:7].tolist()
        half_yaw = compute_yaw((w, x, y, z)) / 2
        cos, sin = math.cos(half_yaw), math.sin(half_yaw)
        q[:7] = 0, 0, q[2], cos * x + sin * y, cos * y - sin * x, cos * z - sin * w, cos * w + sin * z
        return self.compute_pinocchio_terms(q, v)

    def compute_pinocchio_terms(self, q: Array, v: Array) -> Terms:
        """Evaluate a state in Pinocchio's layout. The arrays are views that the next call overwrites."""
        model, data = self.model, self.data
        pin.computeAllTerms(model, data, q, v)
        poses = np.array([pin.updateFramePlacement(model, data, frame).homogeneous for frame in self.frames])
        return Terms(q, v, poses, data.J, data.nle, data.com[0], data.Ag, data.Ig.inertia)

    def compute_points(self, terms: Terms) -> tuple[Array, Array]:
        """Return the points' positions and their (points, 3, nv) Jacobians."""
        return _compute_points(terms.poses, terms.axes, self._owners, self._offsets, self.moved_by)


@compiled
def _compute_points(
    poses: Array, axes: Array, owners: Array, offsets: Array, moved_by: Array
) -> tuple[Array, Array]:
    points = np.empty((len(owners), 3))
    jacobians = np.empty((len(owners), 3, axes.shape[1]))
    for point, owner in enumerate(owners):
        for i in range(3):
            points[point, i] = poses[owner, i, 3]
            for j in range(3):
                points[point, i] += poses[owner, i, j] * offsets[point, j]
        if point >= SITE_COUNT > owner:
            points[point, 2] = 0  # A knee touches the floor beneath its site.
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            for dof in range(axes.shape[1]):
                rotational_part = axes[3 + j, dof] * points[point, k] - axes[3 + k, dof] * points[point, j]
                jacobians[point, i, dof] = moved_by[point, dof] * (axes[i, dof] + rotational_part)
    return points, jacobians
