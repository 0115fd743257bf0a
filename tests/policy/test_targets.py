from dataclasses import replace

import numpy as np
import pytest

from pliant_core.command import Command
from pliant_core.impedance.posture import commanded_sites, solve_hand_posture
from pliant_core.interfaces.settings import (
    DEFAULT_SETTINGS,
    BalanceSettings,
    ControlSettings,
    DitherSettings,
    ImpedanceSettings,
    WrenchSettings,
)
from pliant_core.interfaces.sites import ELBOW, HAND, PELVIS, SOLE, TORSO
from pliant_core.policy.pipeline import Pipeline
from pliant_core.robot import SITES

EXACT = ControlSettings(
    wrench=WrenchSettings(deadband_stds=0.0),
    impedance=ImpedanceSettings(follow_threshold_stds=0.0),
    balance=BalanceSettings(recovery_velocity_rate=0.0, recovery_mute_ratio=0.0),
    dither=DitherSettings(height_m=0.0, sideways_m=0.0),
)
"""The impedance law alone, for a wrench that has no uncertainty, on a robot that is never shoved."""


def run_pipeline(robot, command, ticks, wrench=lambda tick: 0.0, shift=lambda tick: 0.0, settings=EXACT):
    """Yield the controller's state for a robot at rest that is given a wrench in N and a residual's output."""
    pipeline, latent = Pipeline(robot, 1, settings), np.zeros((1, 32), np.float32)
    pipeline.command[0] = command.clip_to_ranges(robot).to_vector(robot)
    pipeline.reading["q"][0, : len(robot.joints)] = robot.stance
    pipeline.reading["imu_quat_wxyz"], pipeline.reading["accel"] = (1, 0, 0, 0), (0, 0, 9.81)
    pipeline.state["wrench"]["is_unbounded"] = True
    pipeline.build_encoder_input()
    for tick in range(ticks):
        given = np.zeros((1, len(SITES), 6)) + wrench(tick)
        pipeline.update_wrench_estimate(latent, (given / pipeline.wrench_unit).astype(np.float32))
        pipeline.compute_virtual_targets((pipeline.zero_shift + shift(tick)).astype(np.float32))
        yield pipeline.state[0]


def make_wrench(site, force):
    wrench = np.zeros((len(SITES), 6))
    wrench[site, :3] = force
    return lambda tick: wrench


def settle_targets(robot, command, wrench):
    *_, state = run_pipeline(robot, command, 500, wrench)
    return state["targets"]


@pytest.mark.parametrize("stiffness", [200, 400, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_a_hand_yields_by_force_over_stiffness(robot, stiffness, seed):
    force = np.random.default_rng(seed).uniform(-12, 12, 3)
    command = Command(hand_stiffness=stiffness, lean=0.1 * seed)
    targets, commanded = (
        settle_targets(robot, command, make_wrench(HAND, force)),
        commanded_sites(robot, command),
    )
    assert targets["pose"]["point"][HAND] == pytest.approx(commanded[HAND] + force / stiffness, abs=5e-4)
    assert targets["pose"]["point"][HAND + 1] == pytest.approx(commanded[HAND + 1], abs=5e-4)


@pytest.mark.parametrize(("force_n", "expected_m"), [(3, 0.0), (25, (25 - 3.125**2 / 25) / 400)])
def test_an_uncalibrated_hand_ignores_a_force_within_its_uncertainty(robot, force_n, expected_m):
    wrench = make_wrench(HAND, (force_n, 0, 0))
    *_, state = run_pipeline(robot, Command(), 400, wrench, settings=DEFAULT_SETTINGS)
    travel_m = state["targets"]["pose"]["point"][HAND, 0] - commanded_sites(robot, Command())[HAND, 0]
    assert travel_m == pytest.approx(expected_m, abs=5e-4)


def test_an_elbow_yields_as_far_as_its_arm_allows(robot):
    moved = settle_targets(robot, Command(), make_wrench(ELBOW, (-20, 0, 0)))["pose"]["point"][ELBOW]
    assert moved[0] - commanded_sites(robot, Command())[ELBOW, 0] == pytest.approx(-0.05, abs=0.003)


def test_the_response_never_overshoots(robot):
    start = commanded_sites(robot, Command())[HAND, 2]
    path = [
        state["targets"]["pose"]["point"][HAND, 2] - start
        for state in run_pipeline(robot, Command(), 200, make_wrench(HAND, (0, 0, 20)))
    ]
    assert np.diff(path).min() > -1e-5
    assert path[-1] == pytest.approx(0.05, abs=5e-4)


def test_the_pelvis_sinks_under_the_net_load_within_the_legs_range(robot):
    stance = settle_targets(robot, Command(), make_wrench(PELVIS, 0))["height"]
    assert stance - settle_targets(robot, Command(), make_wrench(PELVIS, (0, 0, -100)))[
        "height"
    ] == pytest.approx(0.05, abs=1e-4)
    assert stance - settle_targets(robot, Command(), make_wrench(HAND, (0, 0, -40)))[
        "height"
    ] == pytest.approx(0.02, abs=1e-4)
    deepest = settle_targets(robot, Command(squat=0.25), make_wrench(PELVIS, (0, 0, -400)))
    assert 0.25 < stance - deepest["height"] < 0.3
    assert deepest["pose"]["point"][SOLE : SOLE + 2, 2] == pytest.approx(-deepest["height"], abs=5e-3)


def test_the_trunk_tilts_with_the_moment(robot):
    assert settle_targets(robot, Command(), make_wrench(TORSO, (60, 0, 0)))["pitch"] == pytest.approx(
        60 * 0.35 / 600, rel=0.02
    )


@pytest.mark.parametrize(
    ("follow", "force", "speed"), [(True, 47, 0.4), (True, 10, 0), (True, 200, 0.5), (False, 47, 0)]
)
def test_it_walks_along_a_force_only_with_follow_on(robot, follow, force, speed):
    velocity = settle_targets(robot, Command(follow=follow), make_wrench(PELVIS, (force, 0, 0)))["velocity"]
    # The robot of this test never moves, so the trim winds up to its limit.
    assert velocity[0] == pytest.approx(
        speed + (DEFAULT_SETTINGS.balance.max_trim[0] if speed else 0), abs=1e-3
    )


@pytest.mark.parametrize(
    ("commanded", "force", "speed"),
    [(0, 100, 0.5), (0.3, 100, 0.5), (0.7, 100, 0.7), (-0.1, -100, -0.22), (0.4, -100, 0.18)],
)
def test_a_pull_never_hurries_it_past_the_speeds_of_following(robot, commanded, force, speed):
    velocity = settle_targets(
        robot, Command(forward=commanded, follow=True), make_wrench(PELVIS, (force, 0, 0))
    )["velocity"]
    assert velocity[0] == pytest.approx(
        speed + np.sign(speed) * DEFAULT_SETTINGS.balance.max_trim[0], abs=1e-3
    )


@pytest.mark.parametrize(("opposed_n", "turns"), [(9, False), (30, True)])  # About 5 and 16 N m.
def test_a_small_moment_alone_does_not_keep_it_marching(robot, opposed_n, turns):
    def couple(tick):
        return make_wrench(HAND, (opposed_n, 0, 0))(tick) + make_wrench(HAND + 1, (-opposed_n, 0, 0))(tick)

    assert (abs(settle_targets(robot, Command(follow=True), couple)["velocity"][2]) > 0.02) == turns


def test_the_shift_is_capped_and_paid_for_on_any_input(robot):
    rng = np.random.default_rng(0)
    outputs = [rng.choice([0, 1, -1, 1e3, -1e20, np.inf, np.nan], 9) for _ in range(30)]
    work, before, largest = 0.0, np.zeros((len(SITES), 3)), 0.0
    for tick, state in enumerate(
        run_pipeline(robot, Command(), 3000, make_wrench(HAND, (30, 0, 0)), lambda tick: outputs[tick // 100])
    ):
        shift = state["tank"]["shift"].copy()
        largest = max(largest, np.linalg.norm(shift, axis=1).max())
        assert 0 <= state["tank"]["energy"] <= DEFAULT_SETTINGS.action.tank_capacity_j
        if tick > 200:  # The force is steady by now, so nothing charges the tank but the shift's own moves.
            work -= 30 * (shift - before)[[HAND, PELVIS], 0].sum()
            assert work <= DEFAULT_SETTINGS.action.tank_capacity_j
        before = shift
    assert 0.049 < largest <= 0.05 + 1e-12


def test_an_empty_tank_stops_a_move_against_the_force(robot):
    against = np.r_[-1.0, np.zeros(8)]
    *_, state = run_pipeline(
        robot,
        Command(hand_stiffness=1000),
        500,
        make_wrench(HAND, (40, 0, 0)),
        lambda tick: against * (tick > 150),
    )
    # A critically damped step dissipates f² / 2K at most, 0.8 J, which buys 2 cm against 40 N.
    assert -0.02 < state["tank"]["shift"][HAND, 0] < -0.005
    assert state["tank"]["energy"] == pytest.approx(0, abs=1e-6)


def test_an_extreme_estimate_is_bounded_and_rate_limited(robot):
    sizes = [
        np.linalg.norm(state["wrench"]["filtered"][HAND, :3])
        for state in run_pipeline(robot, Command(), 60, make_wrench(HAND, (500, 0, 0)))
    ]
    assert max(sizes) <= 100 and np.diff(sizes).max() <= 12 + 1e-9


def test_a_hand_goal_becomes_a_posture_in_the_trained_range(robot):
    goal = commanded_sites(robot, Command())[HAND + 1] + (0.1, -0.1, 0.2)
    posture = solve_hand_posture(robot, Command(), "right", goal)
    assert commanded_sites(robot, replace(Command(), posture=posture))[HAND + 1] == pytest.approx(
        goal, abs=1e-4
    )
    far = solve_hand_posture(robot, Command(), "right", goal * 10)
    assert np.all((robot.command_range[:, 0] <= far) & (far <= robot.command_range[:, 1]))
