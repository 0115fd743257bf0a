"""PPO with one advantage and one probability ratio per limb group."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from pliant_learning.config import PpoSettings
from pliant_learning.networks.mirrored import MirroredMlp
from pliant_learning.networks.models import Actor
from pliant_learning.training import ranks
from pliant_learning.training.soap import Soap

UpdateStep = Callable[[], dict[str, float]]
"""One network's update, which returns its metrics."""
MAX_IMPORTANCE_WEIGHT = 3.0
WARM_UP_UPDATES = 14
"""The learning rate does not rise in these. All robots tare at first, and a rate fit for that would wreck a policy."""


@dataclass(frozen=True)
class Rollout:
    """(steps, robots, ...) tensors. `value` has one more step, for the state in which the rollout ends.

    The networks' inputs are already split and flattened, so they are (2, steps × robots, size); the critic's
    includes that last step.
    """

    observation: Tensor
    critic_input: Tensor
    mean: Tensor
    action: Tensor
    value: Tensor
    reward: Tensor
    has_fallen: Tensor
    has_timed_out: Tensor
    is_stale: bool = False
    """Whether the weights have been updated since the rollout began."""


def compute_advantages(rollout: Rollout, settings: PpoSettings, lambdas: tuple[float, ...]) -> Tensor:
    """Return generalised advantage estimates. A timeout bootstraps from the value of its last state."""
    discount, decay, fall_cost = map(
        rollout.value.new_tensor, (settings.discounts, lambdas, settings.fall_costs)
    )
    value, has_fallen, has_timed_out = (
        rollout.value[:-1],
        rollout.has_fallen[..., None],
        rollout.has_timed_out[..., None],
    )
    continues = ~(has_fallen | has_timed_out)
    next_value = continues * rollout.value[1:] + has_timed_out * value
    reward = settings.value_scale * (1 - discount) * rollout.reward - fall_cost * has_fallen
    advantages, trace = reward + discount * next_value - value, discount * decay * continues
    for step in reversed(range(len(advantages) - 1)):
        advantages[step] += trace[step] * advantages[step + 1]
    return advantages


class Ppo:
    """Updates an actor and the critic. The actor's learning rate follows the legs' KL divergence.

    `deviation_range` bounds the exploration noise. `mean_penalty` weights the squared output of the actor against
    the normalised advantage.
    """

    def __init__(
        self,
        actor: Actor,
        critic: MirroredMlp,
        settings: PpoSettings,
        lambdas: tuple[float, ...],
        deviation_range: tuple[float, float],
        mean_penalty: float,
    ) -> None:
        self.actor, self.critic, self.settings = actor, critic, settings
        self.lambdas, self.deviation_range, self.mean_penalty = lambdas, deviation_range, mean_penalty
        self._update_count = 0
        self.actor_optimiser = Soap(
            actor.parameters(), settings.initial_learning_rate, 5.0, actor.mean.hidden_dtype
        )
        self.critic_optimiser = Soap(
            critic.parameters(), settings.critic_learning_rate, 1.0, critic.hidden_dtype
        )

    def prepare_updates(
        self, rollout: Rollout, epochs: int, minibatches: int, target_kl: float
    ) -> list[UpdateStep]:
        """Return the actor's update and the critic's, which may run concurrently."""
        advantage = compute_advantages(rollout, self.settings, self.lambdas).flatten(0, 1)
        returns = advantage + rollout.value[:-1].flatten(0, 1)
        orders = [torch.randperm(len(returns), device=returns.device) for _ in range(epochs)]
        batches = [rows for order in orders for rows in order.chunk(minibatches)]
        return [
            partial(self._update_actor, rollout, advantage, batches, target_kl),
            partial(self._update_critic, rollout.critic_input, returns, batches),
        ]

    def _update_actor(
        self, rollout: Rollout, advantages: Tensor, batches: list[Tensor], target_kl: float
    ) -> dict[str, float]:
        actor, optimiser, clip_ratio = self.actor, self.actor_optimiser, self.settings.clip_ratio
        advantages = (advantages - advantages.mean(0)) / (advantages.std(0, correction=0) + 1e-8)
        actions, old_means = rollout.action.flatten(0, 1), rollout.mean.flatten(0, 1)
        with torch.no_grad():
            old_log_probabilities = actor.compute_log_probability(old_means, actions)
            old_deviation, advantages = actor.compute_deviation(), advantages.clamp(-10, 10)
            if rollout.is_stale:
                # The rollout overlapped the previous update. The ratio is clipped about the current policy, and
                # an importance weight corrects for the one that acted (Hilton et al. 2022).
                behaviour_log_probabilities = old_log_probabilities
                old_means = actor.mean.forward_split(rollout.observation)
                old_log_probabilities = actor.compute_log_probability(old_means, actions)
                weights = (old_log_probabilities - behaviour_log_probabilities).exp()
                advantages *= weights.clamp(max=MAX_IMPORTANCE_WEIGHT)
        for rows in batches:
            action, old_log_probability, advantage = (
                column.index_select(0, rows) for column in (actions, old_log_probabilities, advantages)
            )
            mean = actor.mean.forward_split(rollout.observation.index_select(1, rows))
            ratio = (actor.compute_log_probability(mean, action) - old_log_probability).clamp(-4, 2).exp()
            surrogate = torch.min(ratio * advantage, ratio.clamp(1 - clip_ratio, 1 + clip_ratio) * advantage)
            penalty = 0.01 * functional.softshrink(mean, 3).square() + self.mean_penalty * mean.square()
            optimiser.minimise_loss((penalty.sum() - surrogate.sum()) / len(rows))
            actor.log_deviation.data.clamp_(*map(math.log, self.deviation_range))
        squared_change = ((mean.detach() - old_means[rows]) / old_deviation).square()
        kl = (squared_change @ actor.groups[:, 0]).mean() / 2
        ranks.average_tensors([kl])
        factor = min(max((target_kl / max(kl.item(), 1e-8)) ** 0.25, 0.6), 1.3)
        self._update_count += 1
        factor = factor if self._update_count > WARM_UP_UPDATES else min(factor, 1.0)
        optimiser.learning_rate = min(max(optimiser.learning_rate * factor, 1e-6), 2e-3)
        return {
            "kl": kl.item(),
            "learning_rate": optimiser.learning_rate,
            "deviation": actor.compute_deviation().mean().item(),
        }

    def _update_critic(
        self, critic_input: Tensor, returns: Tensor, batches: list[Tensor]
    ) -> dict[str, float]:
        for rows in batches:
            value = self.critic.forward_split(critic_input.index_select(1, rows))
            loss = functional.mse_loss(value, returns.index_select(0, rows))
            self.critic_optimiser.minimise_loss(loss)
        return {"value_loss": loss.item()}
