"""The encoder's supervised learning from labelled windows: its four losses and their replay buffer."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from pliant_core.interfaces.constants import LATENT_SIZE
from pliant_core.interfaces.sites import HIP
from pliant_core.policy.observation_terms import FORCE_UNIT, MOMENT_UNIT
from pliant_learning.config import LossWeights
from pliant_learning.disturbances.contact_class import TOUCH_FORCE_N, classify_contact
from pliant_learning.networks.models import Encoder, append_no_push_logit
from pliant_learning.training.soap import Soap

CONTRAST_GROUP_SIZE = 128
"""Latents are contrasted within groups of this size, since the cost is quadratic."""
WARM_UP_BATCHES = 25
"""The learning rate rises until this many batches of examples with a contact have been added.

Full steps would memorise the first few examples, and a run's first seconds have no contact at all.
"""
PAIR_INTERVAL = 8
"""One window in this many is paired with the next tick's, for the smoothness loss."""
RECORDED_INTERVAL = 8
"""One window in this many is recorded. They are a minority, since their labels cover few kinds of contact."""


class Examples(NamedTuple):
    window: Tensor
    next_window: Tensor
    wrench: Tensor
    """The true one, in the networks' units."""
    position: Tensor
    """Of the sites."""
    contact_class: Tensor


def label_examples(window: Tensor, next_window: Tensor, wrench: Tensor, position: Tensor) -> Examples:
    classes = classify_contact(wrench[..., :3].numpy(force=True) * FORCE_UNIT, 1.0)
    return Examples(window, next_window, wrench, position, torch.as_tensor(classes, device=window.device))


class ReplayBuffer:
    """The newest `capacity` examples."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.added_count = capacity, 0
        self._columns: list[Tensor] = []

    def __len__(self) -> int:
        return min(self.added_count, self.capacity)

    def add_examples(self, examples: Examples) -> None:
        self._columns = self._columns or [
            column.new_empty(self.capacity, *column.shape[1:]) for column in examples
        ]
        count = min(len(examples.window), self.capacity)
        rows = (self.added_count + torch.arange(count, device=examples.window.device)) % self.capacity
        for column, values in zip(self._columns, examples, strict=True):
            column.index_copy_(0, rows, values[:count])
        self.added_count += count

    def sample_batch(self, count: int) -> Examples:
        rows = torch.randint(len(self), (count,), device=self._columns[0].device)
        return Examples(*(column.index_select(0, rows) for column in self._columns))


def _compute_smooth_norm(error: Tensor) -> Tensor:
    """The Euclidean norm, smoothed near zero. Unlike its square, it favours one of two likely sites."""
    return (error.square().sum(-1) + 0.02**2).sqrt()


def compute_wrench_loss(estimate: Tensor, gate_logit: Tensor, wrench: Tensor, position: Tensor) -> Tensor:
    error = estimate - wrench
    force, moment = error.split(3, 2)
    site_loss = _compute_smooth_norm(force) + 0.5 * _compute_smooth_norm(moment)
    net_moment = (moment + torch.cross(position, force, 2) * (FORCE_UNIT / MOMENT_UNIT)).sum(1)
    is_touched = (wrench[..., :3].norm(dim=2) > 0.5 * TOUCH_FORCE_N / FORCE_UNIT).float()
    body_contact_count = is_touched[:, HIP:].sum(1, keepdim=True)
    shares = torch.cat([is_touched[:, HIP:] / body_contact_count.clamp(min=1), body_contact_count == 0], 1)
    gate_loss = functional.cross_entropy(append_no_push_logit(gate_logit), shares, reduction="none")
    arm_gate_loss = functional.binary_cross_entropy_with_logits(
        gate_logit[:, :HIP], is_touched[:, :HIP], reduction="none"
    )
    gate_loss += arm_gate_loss.sum(1)
    # An arm is five times as compliant as the legs, so its errors count for more.
    net_loss = _compute_smooth_norm(force.sum(1)) + 0.7 * _compute_smooth_norm(net_moment)
    return 3 * (site_loss.sum(1) + 1.5 * site_loss[:, :HIP].sum(1) + net_loss + 0.1 * gate_loss).mean()


def compute_contrastive_loss(latent: Tensor, classes: Tensor, temperature: float) -> Tensor:
    """The supervised contrastive loss of Khosla et al. 2020, on the latent's direction."""
    size = min(len(latent), CONTRAST_GROUP_SIZE)
    unit, classes = functional.normalize(latent, dim=1).unflatten(0, (-1, size)), classes.view(-1, size, 1)
    identity = torch.eye(size, device=unit.device)
    log_probability = torch.baddbmm(-1e4 * identity, unit, unit.mT, alpha=1 / temperature).log_softmax(2)
    is_positive = (classes == classes.mT).float() - identity
    return -((log_probability * is_positive).sum(2) / is_positive.sum(2).clamp(min=1)).mean()


def compute_losses(encoder: Encoder, batch: Examples, noise: Tensor, temperature: float) -> dict[str, Tensor]:
    """Return the four unweighted losses. `noise` is standard normal, and samples the latent."""
    size, pair_count = len(batch.window), len(batch.window) // PAIR_INTERVAL
    means, log_variances = encoder.compute_distribution(
        torch.cat([batch.window, batch.next_window[:pair_count]])
    )
    mean, log_variance, next_mean = means[:size], log_variances[:size], means[size:]
    latent = mean + noise * (log_variance / 2).exp()
    return {
        "wrench": compute_wrench_loss(*encoder.decode(latent, batch.window), batch.wrench, batch.position),
        "contrastive": compute_contrastive_loss(mean, batch.contact_class, temperature),
        "kl": (mean.square() + log_variance.exp() - log_variance - 1).sum(1).mean() / 2,
        "smoothness": (next_mean - mean[:pair_count]).square().mean(),
    }


class EncoderLearner:
    """Trains the encoder on simulated examples and, where there are any, on recorded ones."""

    def __init__(
        self,
        encoder: Encoder,
        weights: LossWeights,
        batch_size: int,
        simulated: ReplayBuffer,
        recorded: ReplayBuffer,
    ) -> None:
        self.encoder, self.weights, self.batch_size = encoder, weights, batch_size
        self.simulated, self.recorded = simulated, recorded
        self.optimiser = Soap(encoder.parameters(), 0.0, 10.0, encoder.body.hidden_dtype)
        self._contact_count = 0

    def update_encoder(self, examples: Examples, step_count: int, learning_rate: float) -> dict[str, float]:
        """Add `examples` to the simulated ones, and take `step_count` steps on samples of all."""
        self.simulated.add_examples(examples)
        if not len(self.simulated):
            return {}
        self._contact_count += int(examples.contact_class.count_nonzero())
        warm_up_ratio = self._contact_count / (WARM_UP_BATCHES * self.batch_size)
        self.optimiser.learning_rate = learning_rate * min(max(warm_up_ratio, 0.01), 1.0)
        history = [self._take_step() for _ in range(step_count)]
        return {
            f"encoder/{name}": torch.stack([losses[name].detach() for losses in history]).mean().item()
            for name in history[0]
        }

    def _take_step(self) -> dict[str, Tensor]:
        batch = self.simulated.sample_batch(self.batch_size)
        if len(self.recorded):
            recorded = self.recorded.sample_batch(self.batch_size // RECORDED_INTERVAL)
            for column, values in zip(batch, recorded, strict=True):
                column[::RECORDED_INTERVAL] = values
        noise = torch.randn(self.batch_size, LATENT_SIZE, device=batch.window.device)
        losses = compute_losses(self.encoder, batch, noise, self.weights.contrastive_temperature)
        weighted = [getattr(self.weights, name) * loss for name, loss in losses.items()]
        self.optimiser.minimise_loss(torch.stack(weighted).sum())
        return losses
