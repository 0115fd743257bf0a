"""The minutes of training until a fixed evaluation score, for Pliant's trainer and for rsl-rl-lib.

Every contender starts from the same random base policy and critic, in the same environment, beside the same frozen
encoder. Pretraining is timed; starting the workers and evaluating are not.
"""

import time
from collections.abc import Callable
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from statistics import median
from typing import NamedTuple

import msgspec
import torch

from pliant_core.policy.bundle import Bundle
from pliant_core.robot import Robot
from pliant_learning.config import EncoderSettings, NetworkSettings, TrainingConfig
from pliant_learning.evaluation import evaluate_policy
from pliant_learning.networks.export import load_weights
from pliant_learning.networks.models import Networks
from pliant_learning.networks.onnx_graphs import OnnxExporter
from pliant_learning.recorded import RecordedData
from pliant_learning.training.collector import RolloutRequest
from pliant_learning.training.learner import ROBOTS_PER_WORKER, Learner, scale_config
from pliant_learning.training.peer import PEER_SETTINGS, create_peer_runner
from pliant_learning.training.pretraining import pretrain_policy
from pliant_learning.training.workers import WorkerPool

TARGETS_PCT = (50.0, 90.0)
"""Shares of the evaluation's pairs that end without a fall."""
EVALUATION_PAIRS, TIMED_ROLLOUT_COUNT = 48, 15
FIRST_EVALUATION_S, EVALUATION_TIME_RATIO = 10.0, 1.3


class CurvePoint(NamedTuple):
    minutes: float
    success_pct: float


class TrainingBenchmark:
    """A curve ends at the last of `TARGETS_PCT`, or after `max_minutes`. `bundle` supplies the encoder."""

    def __init__(
        self, robot: Robot, bundle: Bundle, core_count: int, max_minutes: float, seed: int = 0
    ) -> None:
        self.robot, self.bundle, self.core_count, self.max_minutes = robot, bundle, core_count, max_minutes
        config = TrainingConfig(control=bundle.manifest.settings, encoder=EncoderSettings(steps=0), seed=seed)
        self.config = scale_config(config, core_count)
        trained = Networks(robot, NetworkSettings())
        load_weights(trained, bundle)
        torch.manual_seed(seed)
        self.networks = Networks(robot, NetworkSettings())
        self.networks.encoder = trained.encoder
        self._initial_state, self._exporter = (
            deepcopy(self.networks.state_dict()),
            OnnxExporter(self.networks),
        )

    def measure_rollout_rate(self, worker_count: int) -> float:
        """Return the samples per second that `worker_count` workers collect, each with the default share of robots."""
        config = msgspec.structs.replace(self.config, robots=ROBOTS_PER_WORKER * worker_count)
        with closing(
            WorkerPool(config, self.networks, RecordedData(), config.seed, worker_count, 1)
        ) as workers:
            durations_s = []
            for _ in range(TIMED_ROLLOUT_COUNT):
                start_s = time.perf_counter()
                workers.request_rollout(RolloutRequest(1))
                workers.receive_rollout()
                durations_s.append(time.perf_counter() - start_s)
        return config.robots * config.steps / median(durations_s)

    def measure_own_curve(self) -> list[CurvePoint]:
        config = self.config
        learner = Learner(self.robot, config, self.networks, RecordedData(), config.seed, self.core_count)
        with closing(learner):
            return self._record_curve(partial(learner.run_iteration, 1, 0.0), is_pretrained=True)

    def measure_peer_curves(self) -> dict[str, list[CurvePoint]]:
        """Return a curve for each of `PEER_SETTINGS`, if rsl-rl-lib is installed."""
        curves = {}
        for name, (settings, is_pretrained) in PEER_SETTINGS.items() if find_spec("rsl_rl") else ():
            runner = create_peer_runner(self.robot, self.config, self.networks, settings, self.core_count)
            curves[name] = self._record_curve(partial(runner.learn, 1), is_pretrained)
        return curves

    def _record_curve(self, run_iteration: Callable[[], object], is_pretrained: bool) -> list[CurvePoint]:
        self.networks.load_state_dict(self._initial_state)
        torch.manual_seed(self.config.seed)
        curve: list[CurvePoint] = []
        start_s, evaluation_s = time.perf_counter(), FIRST_EVALUATION_S
        if is_pretrained:
            pretrain_policy(self.networks.base.mean, self.robot, self.config.pretraining)
        while not curve or (curve[-1].success_pct < TARGETS_PCT[-1] and curve[-1].minutes < self.max_minutes):
            while (elapsed_s := time.perf_counter() - start_s) < min(evaluation_s, 60 * self.max_minutes):
                run_iteration()
            candidate = replace(self.bundle, files=self.bundle.files | self._exporter.serialise_models())
            scores = evaluate_policy(self.robot, candidate, EVALUATION_PAIRS).overall
            curve.append(CurvePoint(elapsed_s / 60, scores["success_pct"]))
            start_s, evaluation_s = time.perf_counter() - elapsed_s, evaluation_s * EVALUATION_TIME_RATIO
        return curve
