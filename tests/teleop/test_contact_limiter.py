"""An operator who drives the hands far into rigid objects, on a mismatched robot."""

import numpy as np
import pytest

from operated_trial import FRAME_S, OperatedTrial
from pliant_core.control import intents
from pliant_core.interfaces.modes import Mode
from pliant_core.link.messages import Stage

HOLD_S = 2.0


def make_trial(robot, task, stiffness=1000.0):
    trial = OperatedTrial(robot, task, seed=2)
    trial.harness.send(intents.Adjust(hand_stiffness=stiffness))
    return trial


def make_wall_trial(robot, stiffness=1000.0):
    """Return a trial whose scene is a wide board, about 10 cm ahead of both hands."""
    trial = make_trial(robot, "cart", stiffness)
    trial.run(1, shift=(-0.05, 0, 0.1))
    trial.harness.plant.handle_request(Stage("board", 0, {"x": 0.42, "y": 0, "width": 1, "height": 0.8}))
    return trial


def measure_steady_forces(trial):
    """Return the true (2, 3) forces on the arms, after asserting that no guard has tripped or is about to."""
    trial.run(2 * HOLD_S)
    harness, rows = trial.harness, trial.harness.rows[-round(100 * HOLD_S) :]
    assert harness.is_upright and harness.mode is Mode.COMPLIANT and not harness.get_events("trip")
    # The saturation guard's timer grows only while a joint is saturated for over half of the time.
    assert (np.abs(rows["state/tau"]) > 0.95 * harness.robot.torque_limit).mean(axis=0).max() < 0.5
    forces = rows["truth/wrench"].reshape(len(rows), -1, 6)[:, :, :3].mean(axis=0)
    return forces[:2] + forces[2:4]


@pytest.mark.slow
def test_any_deep_squeeze_gives_the_same_grip(robot):
    squeezes_n = []
    for depth_m, seconds in ((0.08, 2.0), (0.23, 2.0), (0.28, 0.5)):
        trial = make_trial(robot, "box")
        trial.reach_for_box()
        trial.run(seconds, shift=(0, 0.285 - depth_m - trial.hands[0, 1], 0))
        left_n, right_n = measure_steady_forces(trial)[:, 1]
        squeezes_n.append((left_n - right_n) / 2)
    # At the shelf the shoulders' torque limits the squeeze below 70 N. The box needs 35 N at the lowest friction.
    assert min(squeezes_n) > 45 and max(squeezes_n) < 75 and np.ptp(squeezes_n) < 10


@pytest.mark.parametrize("stiffness", [300.0, 1000.0])
def test_a_hand_far_inside_a_board_presses_at_the_limit_and_follows_again_once_withdrawn(robot, stiffness):
    trial = make_wall_trial(robot, stiffness)
    start = trial.harness.controller.decision.site_position[1].copy()
    trial.run(2, right_shift=(0.35, 0, 0))
    np.testing.assert_allclose(measure_steady_forces(trial)[:, 0], (0, -33), atol=8)
    trial.run(1, right_shift=(-0.35, 0, 0))
    trial.run(0.5)
    np.testing.assert_allclose(trial.harness.controller.decision.site_position[1], start, atol=0.02)


def test_both_hands_and_a_walk_into_a_board_leave_the_robot_standing(robot):
    trial = make_wall_trial(robot)
    trial.run(2, shift=(0.35, 0, 0))
    for _ in range(round(3 / FRAME_S)):
        trial.send_frame((0.3, 0, 0))
    assert measure_steady_forces(trial)[:, 0].sum() == pytest.approx(-42, abs=10)


def test_hands_far_below_the_carts_handle_rest_on_it(robot):
    trial = make_trial(robot, "cart")
    trial.run(1.5, shift=(0, 0, -0.25))
    trial.run(1.5, shift=(0.1, 0, -0.35))
    np.testing.assert_allclose(measure_steady_forces(trial)[:, 2], 35, atol=7)


def test_crossed_hands_do_not_press_on_each_other(robot):
    trial = make_trial(robot, "cart")
    trial.run(0.6, shift=(0, -0.35, 0))
    measure_steady_forces(trial)
    left, right = trial.harness.controller.decision.site_position[:2]
    assert 0.07 < np.linalg.norm(left - right) < 0.2
