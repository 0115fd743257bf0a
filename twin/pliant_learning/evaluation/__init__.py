"""The evaluation protocol, run on exported policies."""

import math

import msgspec
import numpy as np

from pliant_core.policy.bundle import Bundle, write_manifest
from pliant_core.robot import Robot
from pliant_learning.evaluation.concurrency import run_concurrently
from pliant_learning.evaluation.metrics import Scores, summarise_trials
from pliant_learning.evaluation.protocol import run_trials, sample_trials
from pliant_learning.evaluation.setup import DEFAULT_CONDITIONS, Conditions
from pliant_learning.evaluation.whole_body import WholeBodyEvaluation

ROLLOUTS_PER_POSTURE_TRIAL, MIN_POSTURE_TRIALS = 5, 20
__all__ = ["Scores", "evaluate_policy", "store_evaluation"]


def evaluate_policy(
    robot: Robot,
    bundle: Bundle,
    rollouts: int = 100,
    seed: int = 0,
    conditions: Conditions = DEFAULT_CONDITIONS,
) -> Scores:
    """Run `rollouts` pairs. The same seed gives every policy the same robots, commands and pushes."""
    rng = np.random.default_rng(seed)
    trials = sample_trials(robot, rollouts, rng)
    return summarise_trials(robot, trials, run_trials(robot, bundle, trials, rng, conditions))


def store_evaluation(robot: Robot, bundle: Bundle, rollouts: int) -> None:
    """Write a policy's figures, at seed 0 on calibrated, mismatched robots, into its manifest.

    Those of its postures, with a calibration and without, decide which of them hardware is offered.
    """
    overall = evaluate_policy(robot, bundle, rollouts).overall
    if (count := rollouts // ROLLOUTS_PER_POSTURE_TRIAL) >= MIN_POSTURE_TRIALS:
        for figures in run_concurrently(
            WholeBodyEvaluation(robot, bundle, count, 0, Conditions(None, is_calibrated)).measure_postures
            for is_calibrated in (True, False)
        ):
            overall |= figures
    metrics = {name: round(value, 3) for name, value in overall.items() if math.isfinite(value)}
    write_manifest(
        bundle.directory,
        msgspec.structs.replace(bundle.manifest, evaluation=metrics | {"rollouts": rollouts}),
    )
