"""The reference controller: the law's generalised force, limited by the tank, minus the contact forces."""

import math
from typing import NamedTuple

import numpy as np

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.errors import PliantError
from pliant_core.reference.balance import BalanceQp, assemble_cost
from pliant_core.reference.goal import Goal
from pliant_core.reference.law import (
    FlatGoal,
    build_model_parameters,
    compute_com_wrench,
    compute_generalised_force,
)
from pliant_core.reference.tank import EnergyTank
from pliant_core.reference.terms import SITE_COUNT, Dynamics
from pliant_core.robot import Robot


class Reference(NamedTuple):
    """One solve's result."""

    tau: Array
    """N m, within the motors' limits."""
    contact_forces: Array
    """(10, 3) N in the heading frame: left then right, two heel corners, two toe corners and the knee."""


class ReferenceController:
    """Computes joint torques for any state. It is stateless, apart from a `tank` passed to `solve`."""

    def __init__(self, robot: Robot, friction: float = 0.7) -> None:
        self.robot = robot
        self.dynamics = Dynamics(robot)
        self.qp = BalanceQp(robot.mass * GRAVITY, friction)
        self._parameters = build_model_parameters(robot, self.dynamics)
        self._shapes = ((SITE_COUNT, 3), (SITE_COUNT,), robot.stance.shape, (2, 3), (SITE_COUNT, 6))

    def solve(
        self,
        qpos: Array,
        qvel: Array,
        contacts: Array,
        goal: Goal,
        wrench: Array,
        tank: EnergyTank | None = None,
    ) -> Reference:
        """Return the torques for a state in MuJoCo's layout, with the floor at z = 0.

        `contacts` is as `supports` makes it. `wrench` is (sites, 6), in the heading frame.
        """
        if not math.isfinite(qpos @ qpos + qvel @ qvel + np.vdot(wrench, wrench)):
            raise PliantError("The reference controller was given a state or wrench that is not finite.")
        terms = self.dynamics.compute_terms(qpos, qvel)
        points, jacobians = self.dynamics.compute_points(terms)
        flat_goal = _flatten_goal(goal)
        shapes = (
            flat_goal.sites.shape,
            flat_goal.stiffness.shape,
            flat_goal.posture.shape,
            contacts.shape,
            wrench.shape,
        )
        if shapes != self._shapes:
            raise PliantError(
                f"Sites, stiffness, posture, contacts and wrench need shapes {self._shapes}, not {shapes}."
            )
        if tank:
            displacement = flat_goal.sites + np.array([0, 0, terms.q[2]]) - points[:SITE_COUNT]
            squares = np.append((displacement**2).sum(axis=1), (flat_goal.height - terms.q[2]) ** 2)
            stiffness = tank.update_stiffness(
                np.append(flat_goal.stiffness, flat_goal.pelvis_stiffness), squares
            )
            flat_goal = flat_goal._replace(stiffness=stiffness[:-1], pelvis_stiffness=float(stiffness[-1]))
        passive, active, damped_w = compute_generalised_force(
            self._parameters, terms, points, jacobians, contacts, flat_goal, _to_float_array(wrench)
        )
        if tank:
            tank.withdraw_energy(-damped_w * tank.step_s)
            active *= tank.withdraw_energy(float(active @ terms.v) * tank.step_s)
        force = terms.bias + passive + active
        forces = self.qp.solve(
            *assemble_cost(points, terms.com, contacts, compute_com_wrench(terms, force) / self.qp.weight_n)
        )
        return Reference(_compute_motor_torques(force, jacobians, forces, self.robot.torque_limit), forces)


def _to_float_array(values: Array) -> Array:
    """Give the compiled code one array type, so that it is compiled once."""
    return np.array(values, dtype=float, order="C")


def _flatten_goal(goal: Goal) -> FlatGoal:
    centre = (math.nan, math.nan) if goal.pressure_centre is None else goal.pressure_centre
    scalars = (goal.pelvis_stiffness, goal.height, goal.lean, goal.stepping, *goal.velocity, *centre)
    return FlatGoal._make(
        (
            _to_float_array(goal.posture),
            _to_float_array(goal.sites),
            _to_float_array(goal.stiffness),
            *map(float, scalars),
        )
    )


@compiled
def _compute_motor_torques(force: Array, jacobians: Array, contact_forces: Array, limit: Array) -> Array:
    tau = np.empty(len(limit))
    for joint in range(len(tau)):
        torque = force[6 + joint]
        for point in range(len(contact_forces)):
            for i in range(3):
                torque -= jacobians[SITE_COUNT + point, i, 6 + joint] * contact_forces[point, i]
        tau[joint] = min(max(torque, -limit[joint]), limit[joint])
    return tau
