"""Tasks done by a scripted operator, through the retargeter and the controller. Like a person, it sees the scene."""

from functools import partial

import numpy as np
import pytest

from operated_trial import FRAME_S, OperatedTrial
from pliant_core.control import intents
from pliant_core.tasks.wiping_scores import MIN_COVERAGE_PCT

WIDE_AREA = {"width": 1.0, "height": 0.8}
BEND_PER_CROUCH = 0.6


def push_cart(trial):
    trial.run(1.5, shift=(0, 0, -0.08), crouch=0.08)

    def lower_hands():
        decision = trial.harness.controller.decision
        ahead_m = trial.locate_body("cart")[0] - decision.site_position[:2, 0].mean()
        trial.hands += FRAME_S * np.array([2 * ahead_m, 0, -0.05])
        return None if decision.wrench[:4, 2].sum() > 35 else (0, 0, 0)

    trial.run_while(lower_hands)
    start = trial.measures["x"]

    def compute_drive():
        covered_m = trial.measures["x"] - start
        return (
            (min(0.1 + 0.5 * max(min(covered_m, 3.1 - covered_m), 0), 0.3), 0, 0) if covered_m < 3.1 else None
        )

    trial.run_while(compute_drive)
    return trial.finish_trial(6)


def wipe_row(trial, lefts, up, crouch_per_m):
    """Wipe through the points `lefts` at the height `up`, and crouch by `crouch_per_m` of the hand's descent."""

    def regulate_hand(left):
        felt_n = -trial.harness.controller.decision.wrench[[1, 3], 0].sum()
        error = np.subtract((left, up), (trial.measures["left"], trial.measures["up"]))
        step = FRAME_S * np.array([(15.7 - felt_n) / 200, *np.clip(4 * error, -0.1, 0.1) * (1, 0.5)])
        trial.hands[1] += step * (1, 1, 1 - crouch_per_m)
        trial.operator.crouch -= crouch_per_m * step[2]
        trial.operator.bend = BEND_PER_CROUCH * trial.operator.crouch
        return None if np.abs(error).max() < 0.015 and felt_n > 12 else (0, 0, 0)

    for left in lefts:
        trial.run_while(partial(regulate_hand, left))


def wipe_area(trial, columns, heights, crouch_per_m):
    """Wipe `columns` from the top. Step into position for each, and again whenever the feet have crept."""
    lowered, top = np.array([[0.1, 0.3, -0.08], [0.1, -0.3, -0.08]]), heights[0]

    def move_body(hands, crouch):
        shifts, operator = hands - trial.hands, trial.operator
        trial.run(2, shifts[0], crouch - operator.crouch, BEND_PER_CROUCH * crouch - operator.bend, shifts[1])

    def step_to_row(column, left, up):
        trial.run(0.6, right_shift=(-0.15, 0, 0))
        move_body(lowered, 0.0)
        trial.walk_to("board", (0.47, -0.27 - column), 0.025)
        trial.wait_for_standstill()
        (ahead, board_left, board_up), crouch = trial.locate_body("board"), crouch_per_m * (top - up)
        move_body(np.array([lowered[0], (ahead - 0.12, board_left + left, board_up + up + crouch)]), crouch)

    for column in columns:
        for row, up in enumerate(heights):
            lefts = column + np.array([0.115, -0.115])[:: (-1) ** row]
            if row == 0 or abs(trial.harness.plant.world.get_yaw()) > 0.15:
                if trial.harness.status.task.score_values()["coverage_pct"] >= MIN_COVERAGE_PCT:
                    break  # Leaving the board now ends the trial.
                step_to_row(column, lefts[0], up)
            wipe_row(trial, lefts, up, crouch_per_m)
    trial.hands[1, 0] -= 0.15
    return trial.finish_trial(4.5)


def wipe_board(trial):
    return wipe_area(trial, [0.0], (0.06, 0.02, -0.02, -0.06), 0.0)


def wipe_wide_board(trial):
    return wipe_area(trial, (0.375, 0.125, -0.125, -0.375), np.linspace(0.37, -0.37, 16), 0.33)


def carry_box(trial, depth_m=0.1):
    """`depth_m` is how far inside each of the box's sides the operator puts their hand."""
    trial.reach_for_box()
    squeeze_m = trial.hands[0, 1] - 0.285 + depth_m
    trial.run(2.5, shift=(0, -squeeze_m, 0))
    # A bent elbow passes less of each footfall to the box.
    trial.run(5, shift=(0.3 - trial.hands[0, 0], 0, 0.15), crouch=-0.2, bend=-0.72)
    trial.walk_to("first_shelf", (0.8, 0), 0.1)
    trial.walk_to("second_shelf", (0.8, 0), 0.1)
    trial.walk_to("second_shelf", (0.48, 0), 0.05)
    trial.wait_for_standstill()
    trial.run(5, shift=(0.19, 0, -0.07), crouch=0.2, bend=0.72)

    def lower_hands():
        trial.hands[:, 2] -= 0.04 * FRAME_S
        return None if trial.measures["shelved"] else (0, 0, 0)

    trial.run_while(lower_hands)
    trial.run(2, shift=(0, squeeze_m, 0))
    return trial.finish_trial(1.5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings", "operate"),
    [
        ("cart", {}, push_cart),
        ("wiping", {}, wipe_board),
        ("wiping", WIDE_AREA, wipe_wide_board),
        ("box", {}, partial(carry_box, depth_m=0.075)),
        ("box", {}, partial(carry_box, depth_m=0.225)),
    ],
    ids=["cart", "wiping", "wide wiping", "box", "box squeezed 15 cm too far"],
)
def test_an_operator_passes_a_task(robot, name, settings, operate):
    status = operate(OperatedTrial(robot, name, seed=1, **settings))
    assert status.success, status
    assert {score.basis for score in status.scores if score.goal} == {"truth"}


def test_an_operator_who_confirms_at_once_fails_and_keeps_the_robot(robot):
    trial = OperatedTrial(robot, "cart")
    trial.harness.send(intents.Proceed())
    status = trial.finish_trial(0.1)
    assert status.done and "distance was" in status.outcome and trial.harness.status.is_movable
