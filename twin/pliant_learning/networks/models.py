"""The encoder, the two actors and the critic."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pliant_core.interfaces.constants import LATENT_SIZE
from pliant_core.interfaces.sites import HIP, SITE_COUNT
from pliant_core.policy.mirror import HEAD, LATENT, SCALAR, SHIFT, Mirror, build_joint_mirror
from pliant_core.policy.observation import Blocks, build_layout, get_block_slice, join_blocks
from pliant_core.robot import Robot
from pliant_learning.config import NetworkSettings
from pliant_learning.networks.mirrored import MirroredMlp
from pliant_learning.rewards.privileged import PRIVILEGED_MIRROR

CORRECTION_SCALE = 0.3
LIMB_GROUPS = SCALAR + SCALAR.per_side
"""The legs with the waist, the left arm and the right arm."""


def append_no_push_logit(logit: Tensor) -> Tensor:
    """Return the logits of the legs' and trunk's sites, then 0 for none of them.

    These gates share one softmax, since each of those fits explains all of the net force: uncertainty about
    a load's site then distributes it between sites, and preserves its sum.
    """
    return functional.pad(logit[:, HIP:], (0, 1))


class Encoder(nn.Module):
    """The variational force encoder with its wrench head."""

    def __init__(self, blocks: Blocks, widths: NetworkSettings) -> None:
        super().__init__()
        self.body = MirroredMlp(join_blocks(blocks), widths.encoder, LATENT + SCALAR * LATENT_SIZE, 0.5)
        self.head = MirroredMlp(LATENT, widths.wrench_head, HEAD, 0.05)
        self.fitted_force_columns = get_block_slice(blocks, "fitted_force")

    def compute_distribution(self, window: Tensor) -> tuple[Tensor, Tensor]:
        """Return the latent's mean and log variance."""
        mean, log_variance = self.body(window).split(LATENT_SIZE, 1)
        return mean, (log_variance - 5).clamp(-10, 2)

    def decode(self, latent: Tensor, window: Tensor) -> tuple[Tensor, Tensor]:
        """Return the wrenches, (batch, sites, 6), and the logits of the gates on the window's fitted forces."""
        logit, blend, correction = self.head(latent).unflatten(1, (SITE_COUNT, -1)).split((1, 3, 6), 2)
        fast, slow = window[:, self.fitted_force_columns].view(-1, 2, SITE_COUNT, 3).unbind(1)
        gate = torch.cat(
            [logit[:, :HIP].sigmoid(), append_no_push_logit(logit[..., 0]).softmax(1)[:, :-1, None]], 1
        )
        fitted = gate * (fast + blend.sigmoid() * (slow - fast))
        return CORRECTION_SCALE * correction + functional.pad(fitted, (0, 3)), logit[..., 0]

    def forward(self, window: Tensor) -> tuple[Tensor, Tensor]:
        """Return the latent's mean and the wrenches, detached: the gradient barrier."""
        mean = self.body(window)[:, :LATENT_SIZE].detach().contiguous()
        return mean, self.decode(mean, window)[0].detach()


class Actor(nn.Module):
    """A Gaussian policy whose outputs each belong to one limb group, with that stage's critic."""

    groups: Tensor
    partner: Tensor

    def __init__(
        self, inputs: Mirror, widths: tuple[int, ...], outputs: Mirror, groups: list[int], deviation: float
    ) -> None:
        super().__init__()
        self.mean = MirroredMlp(inputs, widths, outputs, 0.01)
        self.log_deviation = nn.Parameter(torch.full((len(outputs),), math.log(deviation)))
        self.register_buffer("groups", functional.one_hot(torch.tensor(groups), 3).float(), persistent=False)
        self.register_buffer("partner", torch.tensor(outputs.source), persistent=False)

    def compute_deviation(self) -> Tensor:
        return ((self.log_deviation + self.log_deviation[self.partner]) / 2).exp()

    def compute_log_probability(self, mean: Tensor, action: Tensor) -> Tensor:
        """Return it per limb group, (batch, 3), up to a constant."""
        deviation = self.compute_deviation()
        return (-0.5 * ((action - mean) / deviation) ** 2 - deviation.log()) @ self.groups


class Networks(nn.Module):
    """Everything that is trained. The two stages share the critic, since they share the reward."""

    def __init__(self, robot: Robot, widths: NetworkSettings) -> None:
        super().__init__()
        layout, groups = build_layout(robot), np.zeros(len(robot.joints), int)
        groups[robot.arms[0]], groups[robot.arms[1]] = 1, 2
        self.encoder = Encoder(layout.encoder, widths)
        self.base = Actor(
            join_blocks(layout.base), widths.base, build_joint_mirror(robot), groups.tolist(), 0.3
        )
        self.residual = Actor(
            join_blocks(layout.residual), widths.residual, SHIFT, [1] * 3 + [2] * 3 + [0] * 3, 0.25
        )
        nn.init.zeros_(self.residual.mean.weights[-1])  # Until stage 2, it shifts nothing.
        self.critic = MirroredMlp(
            join_blocks(layout.base) + PRIVILEGED_MIRROR, widths.critic, LIMB_GROUPS, 0.05
        )

    def set_hidden_dtype(self, hidden_dtype: torch.dtype) -> None:
        """Set the large networks' precision. The wrench head is small, and stays in float32."""
        for network in (self.encoder.body, self.base.mean, self.residual.mean, self.critic):
            network.hidden_dtype = hidden_dtype

    def get_named_weights(self) -> dict[str, Tensor]:
        """Return live views of all that is learnt, by its names in a bundle."""
        deviations = {name: item.data for name, item in self.named_parameters() if "deviation" in name}
        return deviations | {
            f"{path}.{name}": values
            for path, network in self.named_modules()
            if isinstance(network, MirroredMlp)
            for name, values in network.get_named_weights().items()
        }

    @contextmanager
    def cache_weights(self) -> Iterator[None]:
        """Cast the weights once for a whole rollout. They must not change inside this context."""
        networks = [item for item in self.modules() if isinstance(item, MirroredMlp)]
        with torch.no_grad():
            for network in networks:
                network.cached_weights = network.cast_weights()
        try:
            yield
        finally:
            for network in networks:
                network.cached_weights = []
