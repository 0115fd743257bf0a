"""The whole controller on robots that differ from their model, with and without a calibration."""

import msgspec
import numpy as np
import pytest

from control_bench import ControlHarness
from pliant_core.control import intents
from pliant_core.control.calibration_check import find_calibration_faults
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.sites import PELVIS
from pliant_core.link.messages import Push
from pliant_core.robot import SITES
from pliant_core.robot.active_calibration import load_control_calibration
from pliant_core.robot.calibration import Calibration, HandLoad, load_calibration, validate_for_control
from pliant_twin.world.mismatch import perturb_calibration, sample_robot

replace = msgspec.structs.replace
HAND = SITES.index("left_hand")


@pytest.fixture(scope="module")
def physics(robot):
    return sample_robot(robot, np.random.default_rng(21))


@pytest.fixture(scope="module")
def calibration(robot, physics):
    return perturb_calibration(physics, robot, np.random.default_rng(22), 1.0)


def get_forces(harness, tick_count):
    return harness.rows["estimate/wrench"][-tick_count:, :, :3]


def test_a_calibrated_robot_feels_nothing_then_a_push_and_a_load(robot, physics, calibration):
    harness = ControlHarness(robot, physics=physics, calibration=calibration).arm().run(3)
    assert not find_calibration_faults(harness.controller.policy)
    assert np.linalg.norm(get_forces(harness, 200).sum(1), axis=1).mean() < 8
    harness.plant.handle_request(Push("test", at="left_hand", force=(0, 0, -25)))
    assert np.linalg.norm(get_forces(harness.run(4), 200)[:, HAND] - (0, 0, -25), axis=1).mean() < 3
    harness.plant.handle_request(Push("test", at="pelvis", force=(0, 0, -110)))
    assert np.linalg.norm(get_forces(harness.run(4), 200)[:, PELVIS] - (0, 0, -110), axis=1).mean() < 12


@pytest.mark.parametrize("seed", [31, 32])
def test_an_uncalibrated_robot_does_not_walk_off_with_follow_on(robot, seed):
    harness = ControlHarness(robot, physics=sample_robot(robot, np.random.default_rng(seed))).arm()
    start = harness.plant.compute_truth().base_position
    harness.run(10, intents.Drive(0, 0, 0, True))
    assert np.linalg.norm(np.subtract(harness.plant.compute_truth().base_position, start)) < 0.05


@pytest.mark.parametrize("change", ["tool", "encoder"])
def test_the_tare_names_what_made_the_calibration_stale(robot, physics, calibration, change):
    if change == "tool":
        hand = physics.hands["left"]
        changed = replace(physics, hands=physics.hands | {"left": HandLoad(hand.mass_kg + 1, hand.offset)})
    else:
        changed = replace(physics, encoder_offset=physics.encoder_offset | {"left_knee_joint": 0.08})
    harness = ControlHarness(robot, physics=changed, calibration=calibration).arm()
    assert any(change in fault for fault in find_calibration_faults(harness.controller.policy))


def test_three_times_the_true_friction_makes_no_joint_drive_itself(robot, physics, calibration):
    limits = dict(zip(robot.joints, 0.15 * robot.torque_limit, strict=True))
    friction = {joint: min(3 * value, limits[joint]) for joint, value in calibration.friction.items()}
    harness = ControlHarness(
        robot, physics=physics, calibration=replace(calibration, friction=friction)
    ).arm()
    harness.plant.handle_request(Push("test", at="left_hand", force=(15, 0, -15)))
    harness.run(1.5).plant.handle_request(Push("test"))
    angles = harness.run(6).rows["state/q"][-300:]
    assert harness.is_upright
    assert np.ptp(angles[:, robot.arms], axis=0).max() < 0.015


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('robot = "g1"', "made for the robot g1"),
        ("[motor_gain]\nleft_knee_joint = 0.4", "motor_gain of left_knee_joint is 0.4"),
        ("[friction]\nleft_elbow_joint = 30", "friction of left_elbow_joint is 30"),
        ("[encoder_offset]\nleft_knee_joint = 2", "encoder_offset of left_knee_joint is 2"),
        ("[friction]\nleft_kne_joint = 1", "lacks: left_kne_joint"),
        ("extra_mass_kg = 74", "extra_mass_kg is 74"),
        ("delay_s = nan", "delay_s is nan"),
    ],
)
def test_an_implausible_calibration_is_refused_by_name(robot, tmp_path, text, message):
    path = tmp_path / "lab.toml"
    path.write_text(text)
    with pytest.raises(PliantError, match=message):
        validate_for_control(load_calibration(path, robot), robot, path.name)


def test_a_calibration_saved_on_windows_reads_the_same(robot, tmp_path):
    path = tmp_path / "lab.toml"
    path.write_text("extra_mass_kg = 2\n[friction]\nleft_knee_joint = 3\n", "utf-8-sig", newline="\r\n")
    assert load_calibration(path, robot) == Calibration(extra_mass_kg=2, friction={"left_knee_joint": 3})


@pytest.mark.parametrize("text", ["", 'format_version = 2\nrobot = "h1_2"\n'])
def test_a_file_with_no_values_does_not_count_as_a_calibration(robot, tmp_path, text):
    (path := tmp_path / "empty.toml").write_text(text)
    with pytest.raises(PliantError, match="no calibrated value"):
        load_control_calibration(path, robot)
