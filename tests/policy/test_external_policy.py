"""`pliant policy add`, and the policies that it wraps."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from control_bench import ControlHarness
from external_policy import SPEC, WEIGHTS, write_policy_files
from link_helpers import run_pliant
from pliant_app.jobs import list_policies
from pliant_core.command import Command
from pliant_core.control import intents
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import Mode
from pliant_core.interfaces.states import Sensors
from pliant_core.policy.bundle import load_bundle, require_native_policy
from pliant_core.policy.importing import add_policy
from pliant_core.policy.runtime import Policy
from pliant_core.policy.spec import read_spec, validate_joints
from pliant_learning.evaluation.protocol import Trial, run_trials
from pliant_recordings.session import load

JOINTS = ("right_elbow_joint", "left_elbow_joint")
DEFAULT_Q, ACTION_SCALE = np.array([0.3, 0.2]), np.array([0.5, 0.25])


def load_tiny_policy(robot, directory, *arguments):
    return Policy(robot, load_bundle(add_policy(*write_policy_files(directory, *arguments), robot), robot))


def make_resting_sensors(robot):
    zeros = np.zeros(len(robot.joints))
    return Sensors(robot.stance, zeros, zeros, np.eye(4)[0], np.zeros(3), np.array([0, 0, 9.81]))


def test_commands_match_hand_arithmetic(robot, tmp_path):
    policy, rng = load_tiny_policy(robot, tmp_path), np.random.default_rng(1)
    joints, torso = robot.get_joint_indices(JOINTS), robot.joints.index("torso_joint")
    # The IMU is on the torso, which is pitched by 0.2 rad and turned by 90° from the pelvis.
    pitch_rad, quat_wxyz = 0.2, np.array([np.cos(0.1), 0, np.sin(0.1), 0])
    gravity = [0, np.sin(pitch_rad), -np.cos(pitch_rad)]
    for _ in range(2):
        policy.reset()
        action = np.zeros(2)
        for tick in range(9):
            q, dq = robot.stance + rng.normal(0, 0.05, len(robot.joints)), rng.normal(size=len(robot.joints))
            q[torso], gyro = np.pi / 2, rng.normal(size=3)
            sensors = Sensors(q, dq, 0 * q, quat_wxyz, gyro, np.array([0, 0, 9.81]))
            output = policy.step(sensors, Command(forward=0.5, sideways=-0.1, turn=0.2))
            if tick % 2 == 0:
                angle = 2 * np.pi * tick / 80
                observation = np.r_[
                    0.25 * np.array([-gyro[1], gyro[0], gyro[2] - dq[torso]]),
                    gravity,
                    [2 * 0.3, 2 * -0.1, 0.25 * 0.2],
                    q[joints] - DEFAULT_Q,
                    0.05 * dq[joints],
                    action,
                    [np.sin(angle), np.cos(angle)],
                ]
                action = observation @ WEIGHTS + 0.001 * tick / 2
            expected = robot.stance.copy()
            expected[joints], expected[torso] = DEFAULT_Q + ACTION_SCALE * action, 0.1
            np.testing.assert_allclose(output.q, expected, atol=1e-6)
            assert not output.dq.any() and not output.tau.any()
    assert output.gains[:, [*joints, torso, 0]].tolist() == [[50, 30, 250, 200], [1.5, 2.5, 4, 5]]


def test_history_is_oldest_first(robot, tmp_path):
    weights = np.zeros((3 * 17, 2), np.float32)
    weights[15, 0] = weights[2 * 17 + 15, 1] = 1  # The sine of the oldest phase, and of the newest.
    policy = load_tiny_policy(robot, tmp_path, "history_length = 3" + SPEC, weights)
    for _ in range(11):
        output = policy.step(make_resting_sensors(robot), Command())
    expected = DEFAULT_Q + ACTION_SCALE * (np.sin(2 * np.pi * np.array([6, 10]) / 80) + 0.005)
    np.testing.assert_allclose(output.q[robot.get_joint_indices(JOINTS)], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rate_hz = 50", "rate_hz = 200", "<= 100.*rate_hz"),
        ("rate_hz", "rate", "unknown field `rate`"),
        ("gait_period_s = 0.8", "", "gait_phase needs gait_period_s"),
        ("scale = 0.25", "scale = nan", r"observations\[0\].scale"),
        ("[0.5, 0.25]", "[0.5]", "action_scale has 1 values"),
        ('"projected_gravity"', '"height_scan"', "height_scan"),
        ('{ name = "gait_phase" },', "", "takes 17 values, but the spec gives 15"),
        ("left_elbow_joint", "left_elbow", "'left_elbow' is not in h1_2"),
        ("torso_joint", "left_elbow_joint", "left_elbow_joint more than once"),
        ("default_rad = 0.3", "default_rad = 30", "outside its range"),
        ("kp = 50", "kp = 101", "kp of right_elbow_joint is 101; an endpoint accepts at most 100"),
        ('state = { count_in = "count_out" }', "", "inputs are .*count_in"),
        ('"count_out"', '"hidden"', "no output 'hidden'"),
        ('"count_out"', '"action"', r"has shape \(1, 1\)"),
        ('output = "action"', 'output = "count_out"', "has 1 values, but the spec lists 2 joints"),
    ],
)
def test_invalid_spec_is_refused_with_its_cause(robot, tmp_path, workspace, old, new, message):
    with pytest.raises(PliantError, match=message):
        add_policy(*write_policy_files(tmp_path, SPEC.replace(old, new)), robot)
    assert not (workspace / "policies").exists()


def test_bundle_is_listed_checksummed_and_never_replaced(robot, tmp_path):
    model_path, spec_path = write_policy_files(tmp_path)
    directory = add_policy(model_path, spec_path, robot)
    assert directory in [entry.folder for entry in list_policies()]
    with pytest.raises(PliantError, match="already exists"):
        add_policy(model_path, spec_path, robot)
    with pytest.raises(PliantError, match="policy name"):
        add_policy(model_path, spec_path, robot, "../tiny")
    with pytest.raises(PliantError, match="needs a policy from `pliant train`"):
        require_native_policy(load_bundle(directory, robot), "Training")
    (directory / "policy.onnx").write_bytes(b"damaged")
    with pytest.raises(PliantError, match="checksum"):
        load_bundle(directory, robot)


def test_policy_is_added_run_and_recorded_from_the_command_line(robot, tmp_path):
    model_path, spec_path = write_policy_files(tmp_path, weights=0 * WEIGHTS)
    refused = run_pliant("policy", "add", spec_path, "--spec", spec_path)
    assert refused.returncode == 2 and "Cannot load the ONNX model" in refused.stderr
    directory = json.loads(run_pliant("policy", "add", model_path, "--spec", spec_path, "--json").stdout)[
        "policy"
    ]
    model_path.unlink()
    spec_path.unlink()
    # This policy does not balance, so the run ends before the robot can fall.
    recording = tmp_path / "run.h5"
    result = run_pliant(
        "run", "--lockstep", "--duration", 0.6, "--policy", directory, "--record", recording, "--json"
    )
    assert json.loads(result.stdout)["outcome"] == "completed", result.stderr
    assert "is not tared" in result.stderr
    rows, elbow = load(recording), robot.joints.index(JOINTS[0])
    engaged = np.flatnonzero(rows["motor/balancing"])
    assert rows["motor/kp"][[engaged[0] - 1, engaged[0]], elbow].tolist() == [40, 50]
    ticks = np.arange(52, 58)  # After the 0.5 s blend.
    np.testing.assert_allclose(
        rows["motor/q"][engaged[ticks], elbow], 0.3 + 0.5 * 0.001 * (ticks // 2), atol=1e-6
    )


def start_harness(robot, policy):
    harness = ControlHarness(robot, kind="hardware")
    harness.controller.change_policy(policy)
    harness.send(intents.Confirm(), intents.Arm())
    return harness


def test_always_stepping_policy_waits_in_its_default_pose_and_refuses_a_tare(robot, tmp_path):
    harness = start_harness(robot, load_tiny_policy(robot, tmp_path))
    harness.run_until(lambda: harness.mode is Mode.SHADOW)
    assert harness.controller.limiter.motors[0, robot.get_joint_indices(JOINTS)] == pytest.approx(DEFAULT_Q)
    harness.run_until(lambda: harness.controller.is_ready)
    harness.send(intents.Tare(), intents.Hold("test"), intents.Hoisted())
    tare, hoist = (event.text for event in harness.get_events("refused"))
    assert "always steps" in tare and "until the feet are unloaded" in hoist
    assert not harness.refusals


@pytest.mark.parametrize(
    ("kp", "offset_rad", "expected_limit"),
    [(40, 1.0, "0.8"), (50, 0.7, "0.64"), (25, 1.0, None), (4, 1.7, "1.6")],
)
def test_preflight_bounds_the_torque_that_engaging_adds(robot, tmp_path, kp, offset_rad, expected_limit):
    weights = 0 * WEIGHTS
    weights[5, 0] = -2 * offset_rad  # Gravity's z is -1, and the right elbow's action scale is 0.5.
    spec = SPEC.replace("kp = 50", f"kp = {kp}")  # The profile's is 40.
    harness = start_harness(robot, load_tiny_policy(robot, tmp_path, spec, weights))
    harness.run_until(lambda: harness.mode is Mode.SHADOW).run(1.5)
    match = re.search(
        r"right_elbow_joint's target is .* rad away; the limit is ([\d.]*\d)", harness.status.prompt
    )
    assert (match and match[1]) == expected_limit
    assert (harness.mode is Mode.SHADOW) == bool(expected_limit)


def test_evaluation_keeps_a_recurrent_state_per_robot(robot, tmp_path):
    spec = SPEC.replace("always_steps = true", "always_steps = false")
    bundle = load_tiny_policy(robot, tmp_path, spec).bundle
    signals = run_trials(robot, bundle, [Trial(0, np.zeros(3), (Command(),))], np.random.default_rng(0))
    # With no force, the paired robots differ only if their recurrent states are mixed up.
    np.testing.assert_allclose(signals["tau"][:100, 0], signals["tau"][:100, 1], atol=1e-3)
    assert not signals["latent"].any() and not signals["shift"].any()


def test_walker_spec_fits_the_h1_2(robot):
    spec = read_spec(Path(__file__).parents[2] / "examples/unitree_h1_2_walker.toml")
    validate_joints(spec, robot)
    assert sum(map(spec.get_block_size, spec.observations)) == 47
    assert tuple(joint.name for joint in spec.joints) == robot.joints[:12]
