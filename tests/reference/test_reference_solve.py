"""Single solves, against MuJoCo's dynamics and a general-purpose optimiser."""

from dataclasses import replace

import mujoco
import numpy as np
import pytest
from scipy.optimize import minimize

from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from pliant_core.interfaces.errors import PliantError
from pliant_core.reference import EnergyTank, ReferenceController, site_stiffness, supports
from pliant_core.reference.balance import FORCE_WEIGHT, MOMENT_WEIGHT, BalanceQp, assemble_cost
from pliant_core.reference.telemetry import RowReference
from torque_rig import TorqueHarness, make_wrench


@pytest.fixture(scope="module")
def harness(robot):
    return TorqueHarness(robot)


def sample_case(harness, rng):
    qpos = harness.data.qpos + rng.normal(0, 0.05, harness.model.nq)
    qpos[3:7] /= np.linalg.norm(qpos[3:7])
    wrench = rng.normal(0, 20, (10, 6)) * (rng.random((10, 1)) < 0.3) * [1, 1, 1, 0.1, 0.1, 0.1]
    goal = replace(harness.goal, stiffness=site_stiffness(400, wrench))
    return qpos, rng.normal(0, 0.3, harness.model.nv), rng.random((2, 3)) < 0.6, goal, wrench


def test_any_state_gives_bounded_torques_and_forces_inside_their_cones(robot, harness):
    rng = np.random.default_rng(0)
    for _ in range(200):
        case = sample_case(harness, rng)
        tau, forces = harness.controller.solve(*case)
        assert (np.abs(tau) <= robot.torque_limit).all()
        assert (np.hypot(forces[:, 0], forces[:, 1]) <= 0.7 * forces[:, 2] + 1e-9).all()
        assert not forces[~case[2].repeat([2, 2, 1] * 2)].any()


def test_solve_is_independent_of_history_position_and_heading(robot, harness):
    rng = np.random.default_rng(1)
    qpos, qvel, *rest = sample_case(harness, rng)
    first = ReferenceController(robot).solve(qpos, qvel, *rest).tau
    harness.controller.solve(*sample_case(harness, rng))
    np.testing.assert_allclose(harness.controller.solve(qpos, qvel, *rest).tau, first, atol=1e-9)
    turn = np.array([np.cos(1.1), 0, 0, np.sin(1.1)])
    mujoco.mju_mulQuat(qpos[3:7], turn, qpos[3:7].copy())
    mujoco.mju_rotVecQuat(qvel[:3], qvel[:3].copy(), turn)
    qpos[:2] += 3
    np.testing.assert_allclose(harness.controller.solve(qpos, qvel, *rest).tau, first, atol=1e-6)


def test_site_springs_do_not_change_the_contact_forces(harness):
    state = harness.data.qpos, harness.data.qvel, supports()
    plain = harness.controller.solve(*state, harness.goal, make_wrench())
    for site in range(8):
        goal = replace(
            harness.goal, sites=harness.goal.sites + 0.03, stiffness=500.0 * (np.arange(10) == site)
        )
        sprung = harness.controller.solve(*state, goal, make_wrench())
        assert np.abs(sprung.tau - plain.tau).max() > 0.3
        np.testing.assert_allclose(sprung.contact_forces, plain.contact_forces, atol=1e-6)


@pytest.mark.parametrize(
    "target_wrench", [(0.05, 0, 1, 0, -0.06, 0), (0.9, 0, 1, 0.1, 0.2, 0.1), (0, 0, -1, 0, 0, 0)]
)
def test_the_qp_finds_the_optimum(harness, target_wrench):
    terms = harness.controller.dynamics.compute_terms(harness.data.qpos, harness.data.qvel)
    points, _ = harness.controller.dynamics.compute_points(terms)
    touching = supports().repeat([2, 2, 1] * 2)
    levers = (points[10:] - terms.com)[touching]

    def compute_cost(flat):
        forces = flat.reshape(-1, 3)
        error = np.r_[forces.sum(axis=0), np.cross(levers, forces).sum(axis=0)] - target_wrench
        return error**2 @ np.repeat([1, MOMENT_WEIGHT], 3) + (forces**2 * FORCE_WEIGHT).sum()

    cones = np.kron(np.eye(8), [[1, 0, 0.5], [-1, 0, 0.5], [0, 1, 0.5], [0, -1, 0.5]])
    limits = {"type": "ineq", "fun": lambda flat: cones @ flat}
    best = minimize(compute_cost, np.zeros(24), constraints=limits, tol=1e-12, options={"maxiter": 500})
    actual = BalanceQp(1.0, 0.5 * np.sqrt(2)).solve(
        *assemble_cost(points, terms.com, supports(), np.array(target_wrench, float))
    )
    assert compute_cost(actual[touching].ravel()) == pytest.approx(best.fun, rel=0.02)


def test_tank_energy_never_falls_below_its_floor():
    rng, tank = np.random.default_rng(2), EnergyTank(step_s=0.01, spare_j=1, capacity_j=2)
    for work in rng.normal(0.1, 1, 2000):
        before = tank.energy_j
        fraction = tank.withdraw_energy(work)
        assert tank.floor_j <= tank.energy_j <= tank.floor_j + tank.capacity_j
        assert fraction * work <= before - tank.energy_j + 1e-12


def test_bad_arguments_are_named(harness):
    state = harness.data.qpos, harness.data.qvel, supports(), harness.goal
    with pytest.raises(PliantError, match="not finite"):
        harness.controller.solve(*state, make_wrench(torso=(np.nan, 0, 0)))
    with pytest.raises(PliantError, match=r"not .*\(10, 3\)\)"):
        harness.controller.solve(*state, np.zeros((10, 3)))


def test_a_telemetry_row_gives_the_torques_that_hold_the_robot(robot):
    harness, wrench = TorqueHarness(robot, yaw=0.7), make_wrench(right_hand=(15, 0, -10))
    harness.goal = replace(harness.goal, stiffness=site_stiffness(400, wrench))
    harness.apply_wrench(wrench)
    row = np.zeros(1, make_row_dtype(make_standard_columns(len(robot.joints))))[0]
    reference = RowReference(robot)
    reference.warm_up()
    assert np.isnan(reference.compute_torques(row)).all()
    row["estimate/base_position"], row["estimate/base_quat_wxyz"], row["state/q"] = np.split(
        harness.data.qpos, [3, 7]
    )
    row["estimate/wrench"], row["estimate/foot_wrench"][:, 2], row["motor/balancing"] = wrench, 340, 1
    row["operator/hand_stiffness"], row["operator/pelvis_stiffness"] = 400, 2000
    row["operator/posture"] = robot.stance
    np.testing.assert_allclose(reference.compute_torques(row), harness.result.tau, atol=1.0)
