import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.lib.recfunctions import repack_fields

from pliant_core.command import Command
from pliant_core.control.command_filter import SMOOTHED_LIMITS
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_core.robot.calibration import Calibration, load_calibration, validate_for_control
from pliant_core.robot.model import build_model
from pliant_twin.calibration.calibrate import calibrate
from pliant_twin.calibration.excitation import generate_excitation
from pliant_twin.calibration.parameters import LINEAR_TABLES
from pliant_twin.calibration.profiles import list_twins
from pliant_twin.world.mismatch import sample_robot
from twin_sessions import save_session, simulate_rows

KNEE, ELBOW = "left_knee_joint", "right_elbow_joint"


def expand_routine(robot, *spans_s):
    """Return a command per tick for the routine's (start, end) spans, each of which starts near the stance."""
    commands = generate_excitation(robot, walking=True)
    return [each for start, end in spans_s for each in commands[10 * start : 10 * end] for _ in range(10)]


def index_estimates(result):
    return {estimate.name: estimate for estimate in result.estimates}


@pytest.fixture(scope="module")
def true_robot(robot):
    return sample_robot(robot, np.random.default_rng(11))


@pytest.fixture(scope="module")
def rows(robot, true_robot):
    return simulate_rows(robot, true_robot, expand_routine(robot, (0, 96)))


def test_it_finds_a_mismatched_robot_and_cuts_the_phantom_force(robot, true_robot, rows, tmp_path):
    true_kg = build_model(robot, true_robot)["total_mass"][0]
    result = calibrate([save_session(tmp_path / "trial.h5", robot, rows)], weighed_kg=true_kg)
    assert result.total_mass_kg == pytest.approx(true_kg, abs=0.1)
    assert result.force_after_n < min(8, result.force_before_n / 3)
    assert result.hand_force_after_n < min(3, result.hand_force_before_n / 3)
    assert result.gap_after < result.gap_before / 2
    assert result.fitted_s + result.held_out_s >= 84, "Mismatch was taken for contact."

    (path,) = list_twins(robot)
    assert str(path) == result.profile
    profile, found = load_calibration(path, robot), index_estimates(result)
    validate_for_control(profile, robot, "the fit")
    for joint in (KNEE, ELBOW):
        assert profile.motor_gain[joint] == pytest.approx(true_robot.motor_gain[joint], abs=0.06)
    is_covered = [
        abs(estimate.value - getattr(true_robot, table)[joint]) <= estimate.uncertainty
        for table in (*LINEAR_TABLES, "encoder_offset", "link_mass_ratio")
        for joint in robot.joints
        if (estimate := found[f"{table}/{joint}"]).determined
    ]
    assert len(is_covered) > 100
    assert np.mean(is_covered) > 0.9
    for side, hand in true_robot.hands.items():
        assert abs(profile.hands[side].mass_kg - hand.mass_kg) <= found[f"hand_mass/{side}"].uncertainty < 0.2


@pytest.mark.slow
def test_a_weighed_mass_tells_weak_legs_from_a_heavy_body(robot, tmp_path):
    gains = {robot.joints[joint]: 0.92 for joint in (*robot.legs.ravel(), *robot.waist)}
    rows = simulate_rows(robot, Calibration(delay_s=0.012, motor_gain=gains), expand_routine(robot, (0, 14)))
    path = save_session(tmp_path / "weak.h5", robot, rows)
    weighed = calibrate([path], weighed_kg=70, output=tmp_path / "twin.toml")
    assert weighed.total_mass_kg == pytest.approx(70, abs=0.05)
    assert index_estimates(weighed)[f"motor_gain/{KNEE}"].value == pytest.approx(0.92, abs=0.02)
    with pytest.raises(PliantError, match="already exists"):
        calibrate([path], output=tmp_path / "twin.toml")
    with pytest.raises(PliantError, match="154 kg is too far"):
        calibrate([path], weighed_kg=154)


@pytest.mark.slow
def test_standing_still_determines_little_and_a_load_is_not_taken_for_mass(robot, tmp_path):
    pushes = {500: ("pelvis", (0, 0, -120)), 900: ("pelvis", (0, 0, 0))}
    rows = simulate_rows(robot, Calibration(extra_mass_kg=3), [Command()] * 2000, pushes)
    result = calibrate([save_session(tmp_path / "still.h5", robot, rows)])
    unloaded = np.concatenate([rows[:490], rows[1200:]])
    expected = calibrate([save_session(tmp_path / "unloaded.h5", robot, unloaded)])
    assert result.total_mass_kg == pytest.approx(expected.total_mass_kg, abs=0.5)
    assert result.total_mass_kg == pytest.approx(73, abs=2)  # Standing still tells mass from gains poorly.
    assert "something touched it" in result.notes[0]
    assert {"damping/left_wrist_yaw_joint", "armature/left_wrist_yaw_joint"} <= set(result.undetermined)


@pytest.mark.slow
def test_the_held_out_stretches_do_not_reach_the_fit(robot, rows, tmp_path):
    corrupted = rows[:960].copy()
    corrupted["state/q"][240:390] += 0.02
    clean, other = (
        calibrate([save_session(tmp_path / f"{index}.h5", robot, each)])
        for index, each in enumerate((rows[:960], corrupted))
    )
    assert other.estimates == clean.estimates
    assert other.gap_after > 1.2 * clean.gap_after


def test_too_little_data_is_refused(robot, rows, tmp_path):
    with pytest.raises(PliantError, match=r"at least 6 s .* found 2 s"):
        calibrate([save_session(tmp_path / "short.h5", robot, rows[:400])])
    angles_only = repack_fields(rows[["time_s", "state/q", "state/dq"]])
    with pytest.raises(PliantError, match="lacks state/tau"):
        calibrate([save_session(tmp_path / "bare.h5", robot, angles_only)])


def test_a_real_arms_poses_halve_its_phantom_force_on_unseen_poses(shared, robot):
    result = calibrate(sorted((shared / "logs/arm_poses").glob("*.csv")), robot)
    assert result.hand_force_before_n > 14
    assert result.hand_force_after_n < 6


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("q_elbow,tau_elbow", "0.5,1", "names no joint"),
        ("q_left_elbow,tau_left_elbow", "45,1", "angles are in rad"),
        ("q_left_elbow,tau_left_elbow", "0.5,", "has no number"),
        ("q_left_elbow,tau_left_elbow", "0.5,1", "neither all the angles and torques of an arm"),
    ],
)
def test_a_bad_table_of_poses_is_refused_by_cause(robot, tmp_path, header, row, message):
    path = tmp_path / "poses.csv"
    path.write_text("\n".join([header, *[row] * 5]))
    with pytest.raises(PliantError, match=message):
        calibrate([path], robot)


def test_a_log_without_an_imu_fits_the_arms_and_names_the_rest(robot, rows, tmp_path):
    kept = ["time_s", "state/q", "state/dq", "state/tau", "motor/q", "motor/dq", "motor/tau"]
    path = save_session(tmp_path / "log.h5", robot, repack_fields(rows[:4000][kept]))
    run = subprocess.run(
        [sys.executable, "-m", "pliant_app", "calibrate", path, "--json"], capture_output=True
    )
    result = json.loads(run.stdout)
    assert result["total_mass_kg"] is None
    assert result["hand_force_after_n"] < result["hand_force_before_n"] / 2
    assert {"mass", "delay", f"friction/{KNEE}"} <= set(result["undetermined"])
    knee = next(estimate for estimate in result["estimates"] if estimate["name"] == f"stiffness/{KNEE}")
    assert knee["value"] == pytest.approx(300, rel=0.03)


@pytest.mark.parametrize("start", [100, 400])
@pytest.mark.parametrize("log", ["re1_real_encode", "re2_real_no_encode", "re3_real_no_encode_tr1"])
@pytest.mark.slow
def test_real_logs_give_the_hip_stiffness_from_a_wrong_start(shared, robot, tmp_path, log, start):
    directory = shutil.copytree(robot.directory, tmp_path / "wrong")
    text = robot.profile_text.replace("hip_pitch_joint = { kp = 200", f"hip_pitch_joint = {{ kp = {start}")
    (directory / "profile.toml").write_text(text)
    found = index_estimates(calibrate([shared / "logs/h1_2" / log], Robot(directory)))
    for side in ("left", "right"):
        hip = found[f"stiffness/{side}_hip_pitch_joint"]
        assert (hip.before, hip.determined) == (start, True)
        assert hip.value == pytest.approx(200, rel=0.03)


@pytest.mark.parametrize("walking", [False, True])
def test_the_routine_is_slow_in_range_and_comes_home(robot, walking):
    commands = generate_excitation(robot, walking)
    assert len(commands) <= 1800
    frames = np.array([command.to_vector(robot) for command in commands])
    np.testing.assert_array_equal(
        frames, [command.clip_to_ranges(robot).to_vector(robot) for command in commands]
    )
    np.testing.assert_allclose(frames[[0, -1]], [Command().to_vector(robot)] * 2)
    speeds = np.abs(np.diff(frames, axis=0)).max(axis=0) * 10
    assert (speeds[3:5] <= [SMOOTHED_LIMITS.squat, SMOOTHED_LIMITS.tilt]).all()
    assert speeds[8:].max() <= SMOOTHED_LIMITS.joint
    travelled = np.cumsum(frames[:, :3], axis=0) / 10
    assert np.abs(travelled).max() < (0.7 if walking else 1e-9)
    assert np.abs(travelled[-1]).max() < 0.05
