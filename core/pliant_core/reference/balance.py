"""The balancing QP: the feasible contact forces whose wrench is closest to a target.

    minimise  |G f - w|²_W + |f|²_R   over the force f at each contact point,
    such that f_z >= 0 and |f_x|, |f_y| <= mu f_z / sqrt(2), with f = 0 where nothing touches.

Forces that only push, at the soles' corners, keep the centre of pressure inside the support polygon.
"""

import math

import numpy as np
import osqp
from scipy import sparse

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.reference.terms import POINTS_PER_SIDE, SITE_COUNT

POINTS = 2 * POINTS_PER_SIDE
MOMENT_WEIGHT = 30.0
"""W, against 1 for a force: a moment's error counts as that of a force on a lever of 18 cm."""
FORCE_WEIGHT = (0.01, 0.01, 0.005)
"""R. It distributes the load evenly, and penalises tangential forces more than normal ones."""
USABLE_STATUSES = ("solved", "solved inaccurate", "maximum iterations reached")


class BalanceQp:
    """One OSQP workspace. Each solve starts cold, so that its answer depends on its arguments alone."""

    def __init__(self, weight_n: float, friction: float) -> None:
        self.weight_n = weight_n
        self.slope = slope = friction / np.sqrt(2)
        cone = [[1, 0, slope], [-1, 0, slope], [0, 1, slope], [0, -1, slope]]
        self.solver = osqp.OSQP()
        self.solver.setup(
            P=sparse.csc_matrix(np.triu(np.eye(3 * POINTS) + 1e-6)),
            q=np.zeros(3 * POINTS),
            A=sparse.csc_matrix(np.kron(np.eye(POINTS), cone)),
            l=np.zeros(len(cone) * POINTS),
            u=np.full(len(cone) * POINTS, np.inf),
            verbose=False,
            warm_starting=False,
            adaptive_rho=False,
            scaling=0,
            rho=0.03,
            eps_abs=1e-4,
            eps_rel=0,
            check_termination=5,
            check_dualgap=False,
            max_iter=200,
        )

    def solve(self, hessian: Array, gradient: Array) -> Array:
        """Return the (points, 3) forces in N, for a cost from `assemble_cost`."""
        self.solver.update(Px=hessian, q=gradient)
        result = self.solver.solve(raise_error=False)
        if result.info.status not in USABLE_STATUSES or not math.isfinite(result.info.obj_val):
            raise PliantError(
                f"The reference controller's balancing QP has no finite answer ({result.info.status})."
            )
        return _clip_to_friction_cones(result.x, self.weight_n, self.slope)


@compiled
def assemble_cost(points: Array, com: Array, contacts: Array, wrench: Array) -> tuple[Array, Array]:
    """Return the cost's Hessian, as its upper triangle by columns, and its gradient.

    `wrench` is about the centre of mass, and like the QP's forces it is in units of the robot's weight.
    """
    size = 3 * POINTS
    grasp = np.zeros((size, 6))
    for point in range(POINTS):
        if contacts[point // POINTS_PER_SIDE, point % POINTS_PER_SIDE // 2]:
            for i in range(3):
                j, k = (i + 1) % 3, (i + 2) % 3
                grasp[3 * point + i, i] = 1
                grasp[3 * point + i, 3 + j] = points[SITE_COUNT + point, k] - com[k]
                grasp[3 * point + i, 3 + k] = com[j] - points[SITE_COUNT + point, j]
    hessian, gradient = np.zeros(size * (size + 1) // 2), np.zeros(size)
    for column in range(size):
        start = column * (column + 1) // 2
        for axis in range(6):
            weighted = grasp[column, axis] * (1.0 if axis < 3 else MOMENT_WEIGHT)
            gradient[column] -= weighted * wrench[axis]
            for row in range(column + 1):
                hessian[start + row] += weighted * grasp[row, axis]
        hessian[start + column] += FORCE_WEIGHT[column % 3]
    return hessian, gradient


@compiled
def _clip_to_friction_cones(solution: Array, weight_n: float, slope: float) -> Array:
    """Clip the solution to the friction cones, which OSQP satisfies only to its tolerance."""
    forces = np.empty((POINTS, 3))
    for point in range(POINTS):
        forces[point, 2] = max(solution[3 * point + 2] * weight_n, 0.0)
        max_tangential = slope * forces[point, 2]
        for i in range(2):
            forces[point, i] = min(max(solution[3 * point + i] * weight_n, -max_tangential), max_tangential)
    return forces
