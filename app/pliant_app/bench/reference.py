"""The cost of one reference solve, against the library calls inside it."""

import timeit
from collections.abc import Callable

import numpy as np
import pinocchio as pin

from pliant_app.bench.row import Row
from pliant_core.command import Command
from pliant_core.impedance.posture import commanded_sites
from pliant_core.reference import Goal, ReferenceController, site_stiffness, supports
from pliant_core.reference.balance import assemble_cost
from pliant_core.robot import SITES, load_robot
from pliant_core.robot.model import build_model

CALL_COUNT = 300


def measure_reference() -> list[Row]:
    """Time a standing robot with a hand pushed. The floor is `computeAllTerms` and OSQP on the same QP."""
    robot = load_robot()
    controller, height = ReferenceController(robot), float(build_model(robot)["height"][0])
    qpos = np.r_[0, 0, height, 1, 0, 0, 0, robot.stance]
    qvel, contacts, wrench = np.zeros(len(qpos) - 1), supports(), np.zeros((len(SITES), 6))
    wrench[0, 0] = 20
    sites, stiffness = commanded_sites(robot, Command()), site_stiffness(400, wrench)
    goal = Goal(posture=robot.stance, height=height, sites=sites, stiffness=stiffness)
    forces = controller.solve(qpos, qvel, contacts, goal, wrench).contact_forces

    dynamics, solver = controller.dynamics, controller.qp.solver
    terms = dynamics.compute_terms(qpos, qvel)
    points, _ = dynamics.compute_points(terms)
    target_wrench = np.r_[forces.sum(axis=0), np.cross(points[len(SITES) :] - terms.com, forces).sum(axis=0)]
    hessian, gradient = assemble_cost(points, terms.com, contacts, target_wrench / controller.qp.weight_n)

    def call_libraries() -> None:
        pin.computeAllTerms(dynamics.model, dynamics.data, terms.q, terms.v)
        solver.update(Px=hessian, q=gradient)
        solver.solve(raise_error=True)

    return [
        Row(
            name="reference controller, one solve",
            value=_time_call_us(lambda: controller.solve(qpos, qvel, contacts, goal, wrench)),
            unit="µs",
            peer="Pinocchio terms + OSQP",
            peer_value=_time_call_us(call_libraries),
            goal="at most 3 × the peer",
        )
    ]


def _time_call_us(call: Callable[[], object]) -> float:
    return 1e6 * min(timeit.repeat(call, number=CALL_COUNT, repeat=7)) / CALL_COUNT
