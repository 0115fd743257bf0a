"""rsl-rl-lib's PPO on Pliant's environment and networks, for the benchmark."""

from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from pliant_core.robot import Robot
from pliant_learning.config import TrainingConfig
from pliant_learning.environment import Environment
from pliant_learning.networks.models import Networks
from pliant_learning.recorded import RecordedData

_TUNED = {"num_learning_epochs": 2, "entropy_coef": 0.0}
PEER_SETTINGS: dict[str, tuple[dict[str, Any], bool]] = {
    "its defaults": ({}, False),
    "2 epochs and a KL of 0.05": (_TUNED | {"desired_kl": 0.05}, False),
    "Pliant's pretraining and a KL of 0.005": (_TUNED | {"desired_kl": 0.005, "learning_rate": 5e-5}, True),
}
"""The arguments of its PPO, and whether the base policy is pretrained."""
REWARD_SCALE = 0.05
"""It gives returns of about the size that the critic has in Pliant's PPO."""


class _PeerEnvironment:
    """The environment behind rsl-rl-lib's `VecEnv` interface, which has one reward and no encoder."""

    device = "cpu"

    def __init__(self, environment: Environment, networks: Networks) -> None:
        self.environment, self.encoder = environment, networks.encoder
        self.num_envs, self.num_actions = environment.simulation.count, len(environment.robot.joints)
        self.max_episode_length = environment.episode_ticks
        self.cfg: dict[str, Any] = {}
        self._update_observations()

    def get_observations(self) -> Any:
        return self._observations

    def step(self, action: Tensor) -> tuple[Any, Tensor, Tensor, dict[str, Tensor]]:
        self.environment.simulation.pipeline.compute_motor_targets(action.numpy())
        rewards, has_fallen, has_timed_out = self.environment.step()
        self._update_observations()
        reward = torch.tensor(REWARD_SCALE * rewards.mean(1, dtype=np.float32))
        extras = {"time_outs": torch.tensor(has_timed_out)}
        return self._observations, reward, torch.tensor(has_fallen | has_timed_out), extras

    @torch.no_grad()
    def _update_observations(self) -> None:
        from tensordict import TensorDict

        environment, pipeline = self.environment, self.environment.simulation.pipeline
        latent, wrench = self.encoder(torch.from_numpy(pipeline.build_encoder_input()))
        pipeline.update_wrench_estimate(latent.numpy(), wrench.numpy() + environment.estimate_bias)
        inputs = {
            "policy": torch.tensor(pipeline.compute_virtual_targets(pipeline.zero_shift)),
            "privileged": torch.tensor(environment.build_privileged_input()),
        }
        self._observations = TensorDict(inputs, [self.num_envs])


class _MeanValue(nn.Module):
    def forward(self, values: Tensor) -> Tensor:
        return values.mean(1, keepdim=True)


def create_peer_runner(
    robot: Robot, config: TrainingConfig, networks: Networks, settings: dict[str, Any], core_count: int
) -> Any:
    """Return an `OnPolicyRunner` that trains the base policy and critic of `networks` in place."""
    from rsl_rl.runners import OnPolicyRunner

    torch.set_num_threads(core_count)
    environment = _PeerEnvironment(
        Environment(robot, config, RecordedData(), config.seed, core_count), networks
    )
    placeholder = {"class_name": "MLPModel", "hidden_dims": [2]}
    noise = {"class_name": "GaussianDistribution", "init_std": 0.3}
    runner_settings = {
        "num_steps_per_env": config.steps,
        "save_interval": 10**9,
        "obs_groups": {"actor": ["policy"], "critic": ["policy", "privileged"]},
        "actor": placeholder | {"distribution_cfg": noise},
        "critic": dict(placeholder),
        "algorithm": {"class_name": "PPO"} | settings,
    }
    runner = OnPolicyRunner(environment, runner_settings)
    algorithm = runner.alg
    algorithm.actor.mlp, algorithm.critic.mlp = (
        networks.base.mean,
        nn.Sequential(networks.critic, _MeanValue()),
    )
    parameters = chain(algorithm.actor.parameters(), algorithm.critic.parameters())
    algorithm.optimizer = torch.optim.Adam(parameters, algorithm.learning_rate)
    return runner
