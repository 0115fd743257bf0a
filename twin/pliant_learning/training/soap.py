"""SOAP (Vyas et al. 2024): Adam in the eigenbasis of each weight matrix's gradient covariances."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from pliant_learning.training import ranks

MOMENTUM, VARIANCE_DECAY, COVARIANCE_DECAY = 0.9, 0.99, 0.97
COVARIANCE_INTERVAL, BASIS_INTERVAL = 3, 36
SIDES = ("left", "right")


class Soap(torch.optim.Optimizer):
    """A parameter is a stack of matrices, whose products are in `product_dtype`, or a vector for plain Adam.

    The covariances are kept in the eigenbasis too. They are nearly diagonal there, so rounding a product
    does not drown their small eigenvalues.
    """

    def __init__(
        self, parameters: Iterable[Tensor], learning_rate: float, max_norm: float, product_dtype: torch.dtype
    ) -> None:
        super().__init__(parameters, {"lr": learning_rate})
        self.max_norm, self.product_dtype = max_norm, product_dtype
        self._cast_bases: dict[Tensor, list[Tensor]] = {}

    @property
    def learning_rate(self) -> float:
        return float(self.param_groups[0]["lr"])

    @learning_rate.setter
    def learning_rate(self, value: float) -> None:
        self.param_groups[0]["lr"] = value

    def minimise_loss(self, loss: Tensor) -> None:
        """Take one step down the mean of a loss over the ranks."""
        parameters = self.param_groups[0]["params"]
        gradients = torch.autograd.grad(loss, parameters)
        ranks.average_tensors(gradients)
        scale = (self.max_norm / torch.nn.utils.get_total_norm(gradients)).clamp(max=1)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            state = self.state[parameter] = self.state[parameter] or _create_state(parameter)
            state["count"] += 1
            if parameter.ndim == 1:
                direction = _compute_adam_direction(gradient * scale, state)
            else:
                direction = self._compute_rotated_direction(parameter, gradient * scale, state)
            parameter.data.sub_(direction, alpha=self.learning_rate)

    def _compute_rotated_direction(
        self, parameter: Tensor, gradient: Tensor, state: dict[str, Any]
    ) -> Tensor:
        if parameter not in self._cast_bases:
            self._cast_bases[parameter] = [state[side].to(self.product_dtype) for side in SIDES]
        left, right = self._cast_bases[parameter]
        rotated = left.mT.bmm(gradient.to(self.product_dtype)).bmm(right)
        direction = left.bmm(_compute_adam_direction(rotated.float(), state).to(self.product_dtype)).bmm(
            right.mT
        )
        if state["count"] % COVARIANCE_INTERVAL == 0:
            for side, rows in zip(SIDES, (rotated, rotated.mT), strict=True):
                state[f"{side}_covariance"].lerp_(rows.bmm(rows.mT).float(), 1 - COVARIANCE_DECAY)
        if state["count"] % BASIS_INTERVAL == 0 or state["count"] == 2 * COVARIANCE_INTERVAL:
            _refresh_bases(state)
            del self._cast_bases[parameter]
        return direction.float()


def _create_state(parameter: Tensor) -> dict[str, Any]:
    state = {"count": 0, "mean": torch.zeros_like(parameter), "variance": torch.zeros_like(parameter)}
    for side, size in zip(SIDES, parameter.shape[1:], strict=False):
        state[side] = torch.eye(size, device=parameter.device).repeat(len(parameter), 1, 1)
        state[f"{side}_covariance"] = parameter.new_zeros(len(parameter), size, size)
    return state


def _compute_adam_direction(gradient: Tensor, state: dict[str, Any]) -> Tensor:
    """Both moments are kept free of the bias towards their start at zero."""
    mean, variance, count = state["mean"], state["variance"], state["count"]
    mean.lerp_(gradient, (1 - MOMENTUM) / (1 - MOMENTUM**count))
    variance.lerp_(gradient.square(), (1 - VARIANCE_DECAY) / (1 - VARIANCE_DECAY**count))
    return (variance + 1e-18).rsqrt_().mul_(mean)


def _refresh_bases(state: dict[str, Any]) -> None:
    """Take one step of orthogonal iteration on each side, and carry all moments into the new bases."""
    rotations = []
    for side in SIDES:
        covariance = state[f"{side}_covariance"]
        eigenvalues, order = covariance.diagonal(dim1=1, dim2=2).sort(descending=True)
        regularised = covariance + (1e-6 * eigenvalues[:, :1] + 1e-30).expand_as(eigenvalues).diag_embed()
        rotations.append(rotation := torch.linalg.qr(regularised.take_along_dim(order[:, None], 2)).Q)
        state[side], state[f"{side}_covariance"] = state[side] @ rotation, rotation.mT @ covariance @ rotation
    state["mean"] = rotations[0].mT @ state["mean"] @ rotations[1]
    state["variance"] = rotations[0].mT.square() @ state["variance"] @ rotations[1].square()
