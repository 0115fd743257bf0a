from contextlib import closing
from copy import deepcopy

import numpy as np
import pytest
import torch

from pliant_core.interfaces.errors import PliantError
from pliant_learning.config import PpoSettings, TrainingConfig
from pliant_learning.environment import Environment
from pliant_learning.recorded import RecordedData
from pliant_learning.training.collector import Collector, RolloutRequest
from pliant_learning.training.encoder import compute_contrastive_loss
from pliant_learning.training.learner import Learner, scale_config
from pliant_learning.training.ppo import Rollout, compute_advantages


def find_changed_networks(learner, stage):
    networks = learner.networks
    previous = deepcopy(networks.state_dict())
    learner.run_iteration(stage, 0.0)
    return {
        name.split(".")[0] for name, value in networks.state_dict().items() if not value.equal(previous[name])
    }


def test_each_stage_trains_only_its_own_networks_and_ppo_never_the_encoder(robot, networks, monkeypatch):
    config = TrainingConfig(robots=10, steps=8)
    with closing(Learner(robot, config, networks, RecordedData(), 0, 2, is_overlapped=True)) as learner:
        assert find_changed_networks(learner, 1) == {"base", "critic", "encoder"}
        assert find_changed_networks(learner, 2) == {"residual", "critic"}
        monkeypatch.setattr(learner.encoder_learner, "update_encoder", lambda *_: {})
        assert find_changed_networks(learner, 1) == {"base", "critic"}


@pytest.mark.slow
def test_two_workers_fill_their_shares_with_the_current_weights_and_repeat_a_seed(robot, networks):
    config, results = TrainingConfig(robots=10, steps=8), []
    for copy in (deepcopy(networks), deepcopy(networks)):
        torch.manual_seed(0)
        with closing(Learner(robot, config, copy, RecordedData(), 0, 2)) as learner:
            learner.run_iteration(1, 1.0)
            # Per worker, one deterministic robot gives 4 examples and the other four give 2 each.
            assert len(learner.encoder_learner.simulated) == 2 * (4 + 4 * 2)
            learner.workers.request_rollout(RolloutRequest(1, deterministic_count=1))
            columns = learner.workers.receive_rollout().columns
            inputs, means, actions = (columns[f"base_{name}"][-1] for name in ("input", "mean", "action"))
            assert means == pytest.approx(copy.base.mean(torch.tensor(inputs)).numpy(force=True), abs=1e-4)
            assert (actions == means).all(1).tolist() == ([True] + [False] * 4) * 2
            assert len(np.unique(inputs, axis=0)) == 10
            results.append(copy.state_dict())
    torch.testing.assert_close(*results, atol=0, rtol=0)


@pytest.mark.slow
def test_a_killed_worker_ends_training_with_an_error(robot, networks):
    with closing(
        Learner(robot, TrainingConfig(robots=2, steps=2), networks, RecordedData(), 0, 1)
    ) as learner:
        learner.workers._processes[0].kill()
        with pytest.raises(PliantError, match="worker ended unexpectedly"):
            learner.run_iteration(1, 0.0)


@pytest.mark.parametrize(("worker_count", "expected"), [(1, (256, 4, 512)), (15, (1920, 8, 3840))])
def test_sizes_scale_with_the_workers(worker_count, expected):
    config = scale_config(TrainingConfig(), worker_count)
    assert (config.robots, config.minibatches, config.encoder.batch_size) == expected


@pytest.mark.parametrize("budget", [{"samples": 1}, {"minutes": 0.001}])
def test_no_budget_is_too_small_for_stage_2(budget):
    config = TrainingConfig(**budget)
    assert config.get_stage(config.compute_progress(1, 8192, 1.0)) == (2, 0.0)
    assert config.compute_progress(2, 16384, 2.0) == 1


def test_advantages_match_hand_arithmetic():
    settings = PpoSettings(discounts=(0.5,) * 3, value_scale=2.0, fall_costs=(3.0,) * 3)
    rollout = Rollout(
        *[torch.zeros(0)] * 4,
        value=torch.tensor([1.0, 2, 4])[:, None, None].expand(3, 3, 3),
        reward=torch.ones(2, 3, 3),
        has_fallen=torch.tensor([[False, True, False], [False] * 3]),
        has_timed_out=torch.tensor([[False, False, True], [False] * 3]),
    )
    # Continuing: (1 + 1 - 1) + 0.25 (1 + 2 - 2). Fall: 1 - 1 - 3. Timeout: 1 + 0.5 - 1.
    assert compute_advantages(rollout, settings, (0.5,) * 3)[..., 0].tolist() == [
        [1.25, -3.0, 0.5],
        [1.0, 1.0, 1.0],
    ]


def test_the_contrastive_loss_prefers_clusters_by_class():
    classes = torch.tensor([0, 0, 1, 1])
    clustered = compute_contrastive_loss(torch.eye(2)[classes], classes, 0.2)
    assert clustered.item() == pytest.approx(np.log(1 + 2 * np.exp(-5)), abs=1e-5)
    assert compute_contrastive_loss(torch.eye(2)[[0, 1, 0, 1]], classes, 0.2) > clustered + 1


def test_the_critic_cannot_see_the_shift_that_it_evaluates(robot, networks):
    config, ticks = TrainingConfig(robots=4, steps=1), []
    for seed in (1, 2):
        collector = Collector(Environment(robot, config, RecordedData(), 0), networks)
        collector.environment.rng = np.random.default_rng(seed)
        ticks.append(collector.run_controllers(RolloutRequest(2)))
    assert not np.array_equal(ticks[0]["residual_action"], ticks[1]["residual_action"])
    for name in ("base_input", "privileged_input"):
        assert np.array_equal(ticks[0][name], ticks[1][name])
