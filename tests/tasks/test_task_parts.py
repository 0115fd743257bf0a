import math

import numpy as np
import pytest

from link_helpers import make_stance_motors
from pliant_core.command import RANGES
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.messages import Stage
from pliant_core.tasks.box_scores import BoxScores, BoxState
from pliant_core.tasks.catalog import TASKS, make_task
from pliant_core.tasks.coverage import CoverageMap
from pliant_core.tasks.wiping_plan import WipingPlan
from pliant_twin.simulation.plant import Plant


@pytest.mark.parametrize("name", TASKS)
def test_a_task_that_has_not_run_has_not_succeeded(robot, name):
    task = make_task(name, robot)
    task.abort("early")
    status = task.get_status()
    assert status.done and not status.success and any(score.goal for score in status.scores)
    assert (
        make_task(name, robot, {key: str(value) for key, value in task.settings.items()}).settings
        == task.settings
    )


def test_typed_settings_are_normalised(robot):
    task = make_task("push-standing", robot, {"sites": " Left-Hand, torso left_hand", "load_n": " 8e1 "})
    assert (task.settings["sites"], task.settings["load_n"]) == ("left_hand,torso", 80)


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("wipe", {}, 'No task "wipe"; choose from push-standing'),
        ("wiping", {"force": 10}, 'no setting "force"; choose from hand, force_n'),
        ("wiping", {"force_n": "15 N"}, "must be a number from 8 to 25 N"),
        ("wiping", {"force_n": math.nan}, "must be a number"),
        ("wiping", {"force_n": 25, "max_force_n": 20}, "5 N above"),
        ("wiping", {"hand": "left,right"}, "choose one of left, right"),
        ("wiping", {"load_cell": "scale"}, "is not an address"),
        ("squat", {"mass_kg": 25}, "less depth, less mass"),
        ("squat", {"repeats": 2.5}, "a whole number"),
        ("push-walking", {"sites": ""}, "one or more of"),
        ("known-weight", {"mass_kg": 10}, "An arm takes at most"),
    ],
)
def test_a_bad_setting_is_explained(robot, name, settings, expected):
    with pytest.raises(PliantError, match=expected):
        make_task(name, robot, settings)


def test_coverage_is_the_area_swept_by_the_pad():
    area = CoverageMap(0.4, 0.2, pad_radius=0.03)
    for left in np.linspace(0.05, 0.15, 100):
        area.mark_wiped(left, 0.05)
    assert area.compute_percentage() == pytest.approx(100 * (0.1 * 0.06 + math.pi * 0.03**2) / 0.08, rel=0.03)
    record = area.to_record()
    wiped = np.frombuffer(record.wiped, bool).reshape(record.rows, record.columns)
    assert wiped[:20, :40].sum() == wiped.sum()


def test_board_is_within_3_cm_of_its_expected_position(robot):
    plant, offsets = Plant(robot), []
    for seed in range(30):
        plant.handle_request(Stage("board", seed, {"x": 0.6}))
        offsets.append(plant.data.body("board").xpos[0] - 0.6 - 0.034)
    assert -0.03 <= min(offsets) < -0.02 and 0.02 < max(offsets) <= 0.03


def test_the_bar_rests_on_the_forearms_by_contact_alone_and_can_fall_off(robot):
    plant, motors = Plant(robot), make_stance_motors(robot)

    def run_ticks(ticks):
        for _ in range(ticks):
            plant.step(motors)
        return plant.compute_truth()

    elbows = robot.get_joint_indices(("left_elbow_joint", "right_elbow_joint"))
    motors[0, elbows] = -0.2
    run_ticks(150)
    plant.handle_request(Stage("bar"))
    truth = run_ticks(300)
    assert plant.model.neq == 0 and not truth.measures["dropped"]
    assert np.reshape(truth.wrench, (-1, 6))[:4, 2].sum() == pytest.approx(-5 * 9.81, rel=0.05)
    motors[0, elbows] = 1.6
    assert run_ticks(200).measures["dropped"]


@pytest.mark.parametrize(
    ("width", "height", "pad_radius"), [(0.24, 0.16, 0.03), (1.0, 0.8, 0.03), (1.5, 0.45, 0.015)]
)
def test_the_rows_of_a_wiping_plan_cover_its_area(width, height, pad_radius):
    coverage = CoverageMap(width, height, pad_radius)
    for patch in WipingPlan(width, height, pad_radius).list_patches():
        for up in patch.row_heights:
            for left in patch.left + patch.width * np.linspace(
                -0.5, 0.5, round(2 * patch.width / pad_radius)
            ):
                coverage.mark_wiped(left, up)
    assert coverage.compute_percentage() > 99.5


@pytest.mark.parametrize(
    ("x", "fall_speed", "is_dropped", "failed"),
    [
        (2.1, 0.1, 0, []),
        (1.9, 0.1, 0, ["distance_m"]),
        (2.1, 0.9, 0, ["landing_speed_m_s"]),
        (2.1, 0.1, 1, ["drops"]),
    ],
)
def test_a_box_must_arrive_gently_and_rest(x, fall_speed, is_dropped, failed):
    scores = BoxScores(2.0)
    for state in (
        BoxState(0, 0, 0, 0, 1, 0),
        BoxState(x, 0, fall_speed, 1, 0, is_dropped),
        BoxState(x, 0, 0, 0, 1, 0),
    ):
        assert not scores.is_delivered
        scores.add_sample(state, 1.0)
    assert [score.name for score in scores.list_scores("truth") if not score.passed] == failed


def test_a_shelf_below_the_policys_reach_is_refused(robot):
    with pytest.raises(PliantError, match=r"shelf_height must be 0\.5\d m or more"):
        make_task("box", robot, ranges=RANGES | {"squat": (0.0, 0.25), "lean": (-0.1, 0.35)})
