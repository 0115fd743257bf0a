import json
import subprocess
import sys

import numpy as np
import pytest

from pliant_core.command import Command
from pliant_core.interfaces.sites import HAND, PELVIS
from pliant_core.policy.bundle import load_bundle
from pliant_core.robot import SITES
from pliant_learning.evaluation.cycles import measure_cycle_work
from pliant_learning.evaluation.metrics import compute_trial_metrics
from pliant_learning.evaluation.protocol import END, HOLD_END, PUSH_START, Trial, run_trials, sample_trials
from pliant_learning.evaluation.setup import Conditions


def test_trials_follow_the_protocol(robot):
    trials = sample_trials(robot, 108, np.random.default_rng(0))
    assert sum(trial.motion == "stand" for trial in trials) == 54
    assert len({(trial.kind, trial.motion) for trial in trials}) == 6 * 4
    for trial in trials:
        low, high = {"hand": (10, 45), "elbow": (10, 60), "pelvis": (30, 250)}.get(trial.kind, (30, 100))
        assert low <= np.linalg.norm(trial.force) <= high


def test_the_shipped_policy_yields_and_stands_still_and_pairs_share_their_start(robot):
    commands = (Command().clip_to_ranges(robot),)
    trials = [
        Trial(HAND, np.array([0, 20.0, 0]), commands),
        Trial(PELVIS, np.array([0, 0, -100.0]), commands),
    ]
    signals = run_trials(robot, load_bundle(None, robot), trials, np.random.default_rng(0))
    assert not signals["fallen"].any()
    assert np.allclose(signals["tau"][: PUSH_START - 1, 0], signals["tau"][: PUSH_START - 1, 1], atol=0.05)
    pushed, free = signals["off_command"][HOLD_END - 100 : HOLD_END].mean(0)
    assert (pushed - free)[0, HAND] == pytest.approx([0, 0.05, 0], abs=0.008)
    assert (pushed - free)[1, PELVIS, 2] == pytest.approx(-0.05, abs=0.008)
    assert np.ptp(signals["position"][PUSH_START:, 1, :, SITES.index("left_knee")], axis=0).max() < 0.02


def test_metrics_match_hand_arithmetic(robot):
    names = ("off_command", "error", "estimate", "force", "shift", "force_std")
    signals = {name: np.zeros((END, 2, 1, len(SITES), 3)) for name in names}
    signals |= {"tau": np.zeros((END, 2, 1, len(robot.joints))), "fallen": np.zeros((END, 2, 1))}
    signals["off_command"][:, 1, 0, HAND] = (0.03, 0.04, 0)
    signals["error"][:, 0, 0, HAND] = (0, 0, 0.012)
    signals["force"][:, 0, 0, HAND], signals["estimate"][:, 0, 0, [HAND, PELVIS]] = (20, 0, 0), (9, 0, 0)
    signals["tau"][:, 0, 0, [robot.legs[0, 0], robot.arms[0, 3]]] = (51, 17)
    signals["force_std"][:, 0, 0, HAND] = (5, 1, 3)
    metrics = compute_trial_metrics(robot, [Trial(HAND, np.zeros(3), ())], signals)
    expected = {
        "e_free_cm": 1.0,
        "e_imp_cm": 1.2,
        "force_error_n": 11,
        "net_force_error_n": 2,
        "false_force_n": 1,
        "leg_share_pct": 75,
        "saturation_pct": 100 / len(robot.joints),
        "success_pct": 100,
        "interval_coverage_pct": 200 / 3,
        "interval_n": 1.96 * 3,
    }
    assert {name: metrics[name][0] for name in expected} == pytest.approx(expected)


def test_the_command_prints_its_keys():
    command = [sys.executable, "-m", "pliant_app", "evaluate", "--rollouts", "2", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    keys = (
        "e_free_cm",
        "e_force_cm",
        "e_imp_cm",
        "saturation_pct",
        "leg_share_pct",
        "success_pct",
        "force_error_n",
    )
    assert set(keys) <= set(result)
    assert result["success_pct"] == 100
    assert result["e_imp_cm"] < result["e_force_cm"]
    assert list(result["per_site"]) == ["hand", "elbow"]


def test_the_shipped_policy_returns_no_work_over_a_closed_cycle_of_force(robot):
    work_j = measure_cycle_work(robot, load_bundle(None, robot), np.random.default_rng(0))
    assert max(work_j["hand"].max(), work_j["pelvis"].max()) < 0


@pytest.mark.parametrize(("source", "tolerance_n"), [("fits", 4.0), ("truth", 0.1)])
def test_another_wrench_source_replaces_the_encoder(robot, source, tolerance_n):
    trials = [Trial(HAND, np.array([0, 20.0, 0]), (Command().clip_to_ranges(robot),))]
    conditions = Conditions(wrench_source=source)
    signals = run_trials(robot, load_bundle(None, robot), trials, np.random.default_rng(0), conditions)
    assert compute_trial_metrics(robot, trials, signals)["force_error_n"][0] < tolerance_n
    assert signals["latent"].any() == (source == "truth")
