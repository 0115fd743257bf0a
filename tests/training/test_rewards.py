from math import exp
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import VERSION_1_SETTINGS
from pliant_core.interfaces.sites import ELBOW, HAND, HIP, KNEE, PELVIS, SOLE, TORSO
from pliant_core.policy.pipeline import Pipeline
from pliant_learning.rewards.privileged import PRIVILEGED_MIRROR, write_privileged_inputs
from pliant_learning.rewards.table import TERMS, RewardFunction, RewardTerm, load_custom_terms
from pliant_twin.batch import simulation as batch_simulation
from pliant_twin.batch.pushes import MAX_PUSHES, PushState
from pliant_twin.batch.truth import GroundTruth


@pytest.fixture
def simulation(robot):
    return SimpleNamespace(count=1, pipeline=Pipeline(robot, 1), truth=GroundTruth.zeros(1))


def test_each_term_matches_hand_arithmetic(robot, simulation):
    truth, state, model = simulation.truth[0], simulation.pipeline.state[0], simulation.pipeline.models[0]
    rewards, right_arm = RewardFunction(simulation, {}), robot.arms[1]
    weight_n, half_width = model["total_mass"] * GRAVITY, model["half_width"]
    truth["centre_velocity"], truth["pose"]["angular_velocity"][0] = (0.06, 0.08, 0), (0.3, 0.4, 0.2)
    truth["error"][[PELVIS, TORSO, HIP, KNEE + 1, HAND + 1, ELBOW + 1], 2] = 0.02, 0.04, 0.04, 0.2, 0.02, 0.03
    truth["height"], truth["pose"]["point"][SOLE] = 1.0, (0.1, half_width / 4, -0.95)
    truth["pose"]["point"][SOLE + 1] = 0, 0, -1.0
    truth["targets"]["pose"]["point"][SOLE, 1] = half_width / 4
    truth["foot_load"], truth["foot_velocity"][:, 0] = (0.1 * weight_n, 0.3 * weight_n), (0.2, 0.4)
    truth["q"][0] = 0.5 * robot.action_scale[0] * model["first_arm_joint"]
    truth["tau"][[1, right_arm[0]]] = robot.torque_limit[[1, right_arm[0]]] * (-1.0, 0.9)
    truth["wrench"][TORSO, 0] = -10.0
    state["feedforward"]["left_share"], state["motors"]["action"][[2, right_arm[1]]] = 0.6, (0.5, 2.0)
    rewards.state["previous_action"][0, [2, right_arm[1]]], rewards.state["reference_gap"] = (0.2, 0.5), 0.3
    expected = {
        "velocity": exp(-0.1 / 0.2),
        "mean_velocity": exp(-0.1 / 60 / 0.08),
        "turn": exp(-0.2 / 0.4),
        "mean_turn": exp(-0.2 / 60 / 0.08),
        "height": exp(-1),
        "tilt": exp(-2),
        "foot_height": exp(-0.05 / 0.025),
        "foot_load": exp(-1),
        "leg_sites": exp(-0.06 / 0.02),
        "posture": exp(-0.5 / 0.25),
        "reference_torque": exp(-3),
        "place": exp(-0.05 / 0.025),
        "work": 0.6 / 2,
        "slip": 0.5 * 0.2 + 0.4,
        "action_change": 0.3**2,
        "body_rate": 0.25,
        "saturation": 0.5,
        "crossed_feet": 0.75,
        "standing_action": 0.25,
        "lost_posture": 0.0,
        "hand": exp(-0.5),
        "hand_closely": exp(-2),
        "elbow": exp(-1.5),
        "arm_action": 4.0,
        "arm_action_change": 1.5**2,
        "arm_saturation": 0.25,
    }
    reward = rewards.compute_rewards()[0]
    values = [*rewards.leg_values[0], *rewards.arm_values[0, 1]]
    assert dict(zip((term.name for term in TERMS), values, strict=True)) == pytest.approx(expected)
    assert rewards.arm_values[0, 0].tolist() == [1, 1, 1, 0, 0, 0]
    assert reward[1:].tolist() == [1.0, 0.05]  # The right arm's sum is negative.


def test_the_privileged_input_matches_hand_arithmetic(simulation):
    state, models = RewardFunction(simulation, {}).state, simulation.pipeline.models
    state["velocity_error"], state["reference_gap"], simulation.truth["error"][0, PELVIS, 2] = 0.1, 0.2, 0.04
    inputs = np.full((1, len(PRIVILEGED_MIRROR) + 1), 9, np.float32)
    write_privileged_inputs(models, simulation.truth, state, np.full((1, 2), 1.25), inputs)
    expected = [0.5, 0.5] + [0] * 36 + [1.0] + [0] * 10 + [0.25, 2.0, 0, 0, 0, 9]
    assert inputs[0] == pytest.approx(expected)


def test_rewards_match_the_rollout_of_the_release(robot):
    rollout = dict(np.load(Path(__file__).parents[1] / "policy/version-1-rollout.npz"))
    simulation = batch_simulation.BatchSimulation(
        robot, 2, np.random.default_rng(0), settings=VERSION_1_SETTINGS
    )
    simulation.reset(np.arange(2), disturbance=0.0)
    released_weights = {
        "height": 1.2,
        "tilt": 1.2,
        "leg_sites": 1.2,
        "standing_action": 0.0,
        "lost_posture": 0.0,
    }
    rewards = RewardFunction(simulation, released_weights)
    pipeline, truth = simulation.pipeline, simulation.truth
    pipeline.models[:] = Pipeline(robot, 2, VERSION_1_SETTINGS).models
    pushes = PushState.zeros((2, MAX_PUSHES))
    for push, site, force in zip(pushes[:, 0], (HAND, PELVIS), ((15, 10, -8), (30, 0, -90)), strict=True):
        push["site"], push["force"], push["age_s"], push["ramp_s"], push["hold_s"] = site, force, -1.3, 0.4, 2
    applied, sensors = np.zeros_like(rollout["true_qvel"][0], float), np.zeros((2, 14))
    for tick, command in enumerate(rollout["command"]):
        if tick == 5:
            pipeline.start_tare()
        pipeline.command[:, : command.shape[1]] = command
        for name in pipeline.reading.dtype.names:
            pipeline.reading[name][:, : rollout[name].shape[2]] = rollout[name][tick]
        pipeline.build_encoder_input()
        pipeline.update_wrench_estimate(rollout["latent"][tick], rollout["wrench"][tick])
        pipeline.compute_virtual_targets(rollout["shift"][tick])
        pipeline.compute_motor_targets(rollout["action"][tick])
        batch_simulation._advance_truth(
            pipeline.models, pipeline.state, pipeline.command, truth, pushes, applied, False
        )
        sensors[:, 10:12] = rollout["true_foot_load"][tick]
        qpos, qvel, tau = (rollout[f"true_{name}"][tick].astype(float) for name in ("qpos", "qvel", "tau"))
        batch_simulation._update_truths(pipeline.models, truth, np.arange(2), qpos, qvel, tau, sensors)
        reward = rewards.compute_rewards()
        actual = {"leg_terms": rewards.leg_values[:, :18], "arm_terms": rewards.arm_values, "reward": reward}
        for name, values in actual.items() if tick % 10 == 9 else ():
            np.testing.assert_allclose(
                values, rollout[name][tick // 10], atol=1e-3, err_msg=f"{name} at {tick}"
            )


def test_a_custom_term_joins_the_weighted_sum(simulation):
    term = RewardTerm("extra", lambda simulation: np.array([[0.5, 0.25]]), 1.0, "arms")
    rewards = RewardFunction(simulation, {"extra": 4.0, "elbow": 0.0}, [term])
    assert rewards.compute_rewards()[0, 1:] == pytest.approx([(3 + 2) / 7, (3 + 1) / 7])
    assert rewards.compute_mean_terms()["right_extra"] == 0.25


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (RewardTerm("extra", lambda simulation: [1, 2], 1.0), r"shape \(2,\); expected \(1,\)"),
        (RewardTerm("extra", lambda simulation: [np.nan], 1.0), "not finite"),
        (RewardTerm("extra", lambda simulation: simulation.absent, 1.0), "raised AttributeError"),
        (RewardTerm("slip", lambda simulation: [0], 1.0), 'Two reward terms are named "slip"'),
    ],
)
def test_a_faulty_custom_term_is_named(simulation, term, message):
    with pytest.raises(PliantError, match=message):
        RewardFunction(simulation, {}, [term]).compute_rewards()


def test_an_installed_package_adds_a_term(tmp_path, monkeypatch):
    (metadata := tmp_path / "lab_terms-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: lab_terms\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[pliant.rewards]\nlab = lab_terms:TERM\n")
    source = "from pliant_learning.rewards.table import RewardTerm\nTERM = RewardTerm('lab', len, 0.5)"
    (tmp_path / "lab_terms.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    assert [(term.name, term.weight) for term in load_custom_terms([])] == [("lab", 0.5)]


@pytest.mark.parametrize(("source", "message"), [("x = 1", "defines no RewardTerm"), ("def", "SyntaxError")])
def test_a_faulty_reward_file_is_named(tmp_path, source, message):
    (path := tmp_path / "terms.py").write_text(source)
    with pytest.raises(PliantError, match=f"terms.py .*{message}"):
        load_custom_terms([str(path)])
