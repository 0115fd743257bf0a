"""The reference controller drives the robot by torque alone, in MuJoCo."""

from dataclasses import replace

import numpy as np
import pytest

from pliant_core.reference import site_stiffness, supports
from pliant_core.reference.goal import KNEE, TOE
from pliant_core.robot import SITES
from torque_rig import STEP_S, TorqueHarness, make_wrench

ZERO_WRENCH = make_wrench()


def measure_deflection_error(harness, site, force, stiffness):
    """Apply `force` at `site`, and return the deflection's error relative to f / K."""
    wrench = make_wrench(**{site: force})
    harness.goal = replace(harness.goal, stiffness=site_stiffness(stiffness, wrench))
    before = harness.get_site_positions()[SITES.index(site)]
    harness.apply_wrench(wrench)
    expected = np.array(force[:3]) / stiffness
    return np.linalg.norm(
        harness.get_site_positions()[SITES.index(site)] - before - expected
    ) / np.linalg.norm(expected)


def interpolate_goal(harness, duration_s, *, until=lambda: False, centre=None, **changes):
    """Interpolate the goal to `changes`. `centre` returns the target pressure centre in the world."""
    start = {name: getattr(harness.goal, name) for name in changes}
    for time_s in np.arange(0, duration_s, STEP_S):
        fraction = (1 - np.cos(np.pi * time_s / duration_s)) / 2
        values = {name: start[name] + fraction * (changes[name] - start[name]) for name in changes}
        if centre:
            values["pressure_centre"] = harness.to_heading_frame(centre(fraction))[:2]
        harness.goal = replace(harness.goal, **values)
        harness.step(ZERO_WRENCH)
        if until():
            return True
    return False


def test_reference_stands_still(robot):
    harness = TorqueHarness(robot, yaw=2.0)
    harness.apply_wrench(ZERO_WRENCH, hold_s=2.5)
    assert harness.data.qpos[2] == pytest.approx(harness.goal.height, abs=0.003)
    assert np.abs(harness.data.qvel).max() < 0.01
    assert harness.measure_floor_force("left_foot") == pytest.approx(robot.mass * 9.81 / 2, rel=0.02)


@pytest.mark.parametrize(
    ("site", "force", "stiffness"),
    [
        ("left_hand", (20, 0, 0), 400),
        ("left_hand", (0, 15, 10), 200),
        ("right_hand", (-30, -10, -30), 1000),
        ("right_hand", (10, -20, 5, 1, -1, 0.5), 400),
    ],
)
def test_a_hand_yields_force_over_stiffness(robot, site, force, stiffness):
    harness = TorqueHarness(robot, yaw=1.0)
    assert measure_deflection_error(harness, site, force, stiffness) < 0.1
    assert harness.lowest_energy_j > harness.tank.floor_j


def test_an_elbow_yields_along_its_arc(robot):
    harness, force = TorqueHarness(robot), np.array([-20.0, 0, 0])
    measure_deflection_error(harness, "left_elbow", force, 400)
    assert (harness.get_site_positions() - harness.goal.sites)[SITES.index("left_elbow"), 0] == pytest.approx(
        -0.05, rel=0.1
    )


@pytest.mark.parametrize(("load", "stiffness"), [(100, 2000), (300, 4000)])
def test_the_pelvis_sinks_load_over_stiffness(robot, load, stiffness):
    harness = TorqueHarness(robot)
    harness.goal = replace(harness.goal, pelvis_stiffness=stiffness)
    harness.apply_wrench(make_wrench(pelvis=(0, 0, -load)))
    assert harness.goal.height - harness.data.qpos[2] == pytest.approx(load / stiffness, rel=0.03)


def test_reference_leans_against_a_push_that_would_tip_a_rigid_robot(robot):
    harness = TorqueHarness(robot)
    start = harness.data.subtree_com[1, 0]
    harness.apply_wrench(make_wrench(torso=(80, 0, 0)), ramp_s=2.5)
    # At 1.3 m, 80 N moves the centre of pressure 0.15 m, which is beyond the toes.
    assert harness.data.subtree_com[1, 0] < start - 0.1
    assert np.abs(harness.data.qvel).max() < 0.05


def test_reference_steps_back_kneels_and_remains_compliant(robot):
    harness = TorqueHarness(robot)
    left, right = (harness.data.site(f"{side}_sole").xpos for side in ("left", "right"))
    middle = (left + right) / 2
    interpolate_goal(harness, 1.5, height=0.9, centre=lambda fraction: middle + fraction * (left - middle))
    interpolate_goal(harness, 0.5, centre=lambda _: left)

    harness.contacts = supports(right=False)
    harness.goal = replace(harness.goal, posture=harness.data.qpos[7:].copy())
    for hip, knee, ankle in ((-0.5, 1.5, -0.8), (0.4, 1.2, -0.3), (0.42, 0.85, 0.15)):
        posture = robot.stance.copy()
        posture[robot.legs[1]] = 0, hip, -0.15, knee, ankle, 0
        interpolate_goal(harness, 1.2, posture=posture, centre=lambda _: left)
    assert interpolate_goal(
        harness,
        2,
        height=0.77,
        centre=lambda _: left,
        until=lambda: harness.measure_floor_force("right_foot") > 5,
    )

    harness.contacts[1, TOE] = True
    between = left + 0.35 * (right - left)
    interpolate_goal(
        harness, 2, height=0.75, centre=lambda fraction: left + (0.3 + 0.7 * fraction) * (between - left)
    )
    posture = posture.copy()
    posture[robot.legs[1, 4]] = -0.75
    assert interpolate_goal(
        harness,
        4,
        height=0.55,
        posture=posture,
        centre=lambda _: between,
        until=lambda: harness.measure_floor_force("right_knee") > 5,
    )

    harness.contacts[1, KNEE] = True
    harness.goal = replace(harness.goal, height=harness.data.qpos[2], pressure_centre=None)
    harness.apply_wrench(ZERO_WRENCH)
    assert harness.measure_floor_force("right_knee") > 0.1 * robot.mass * 9.81
    assert harness.measure_floor_force("right_knee") == pytest.approx(
        harness.result.contact_forces[9, 2], rel=0.25
    )
    assert measure_deflection_error(harness, "left_hand", (-10, 20, 10), 400) < 0.1
    assert np.abs(harness.data.qvel).max() < 0.05
    assert harness.lowest_energy_j >= harness.tank.floor_j


def test_empty_tank_limits_a_stiffness_increase(robot):
    """Stiffening a stretched spring adds more energy than the small tank holds."""
    harnesses = [TorqueHarness(robot, spare_j=spare, capacity_j=spare) for spare in (0.05, 20)]
    wrench = make_wrench(left_hand=(0, 25, 0))
    for harness in harnesses:
        measure_deflection_error(harness, "left_hand", wrench[0, :3], 200)
        stretch = np.linalg.norm((harness.get_site_positions() - harness.goal.sites)[0])
        before = harness.tank.spare_j
        harness.goal = replace(harness.goal, stiffness=site_stiffness(1000, wrench))
        harness.step(wrench)
        withdrawn_j = min(before, 800 * stretch**2 / 2)
        assert harness.tank.stiffness[0] == pytest.approx(200 + 2 * withdrawn_j / stretch**2, rel=0.01)
        assert harness.tank.spare_j == pytest.approx(before - withdrawn_j, abs=0.05)
        harness.apply_wrench(wrench, ramp_s=STEP_S, hold_s=0.5)
        assert harness.lowest_energy_j >= harness.tank.floor_j
    assert harnesses[0].lowest_energy_j < harnesses[0].tank.floor_j + 0.01
    assert harnesses[0].data.qpos[2] > 0.9
