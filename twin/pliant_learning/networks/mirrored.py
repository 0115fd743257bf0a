"""A network that is mirror-symmetric by construction: reflect its input and its output is reflected.

A hidden layer's units come in left-right pairs, held as their sums (even) and differences (odd), which do
not mix in a linear layer. That halves the arithmetic, and every sample trains both sides.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from pliant_core.policy.mirror import Mirror
from pliant_learning.networks.pairs import activate_pairs, combine_pairs


class ParityBasis:
    """The even (`parity` 1) or odd (-1) coordinates of a vector: `x[first] * a + x[second] * b`, or `basis @ x`."""

    def __init__(self, mirror: Mirror, parity: int) -> None:
        index, eye = np.arange(len(mirror)), np.eye(len(mirror), dtype=np.float32)
        is_unpaired = mirror.source == index
        self.first = np.flatnonzero((index < mirror.source) | (is_unpaired & (mirror.sign == parity)))
        self.second = mirror.source[self.first]
        self.a = np.where(is_unpaired[self.first], 0.5, math.sqrt(0.5)).astype(np.float32)
        self.b = (self.a * parity * mirror.sign[self.first]).astype(np.float32)
        self.basis = eye[self.first] * self.a[:, None] + eye[self.second] * self.b[:, None]


class MirroredMlp(nn.Module):
    """A SiLU network for which f(mirror(x)) = mirror(f(x)). Its layers' products are in `hidden_dtype`."""

    first: Tensor
    second: Tensor
    a: Tensor
    b: Tensor
    basis: Tensor

    def __init__(self, inputs: Mirror, widths: tuple[int, ...], outputs: Mirror, last_gain: float) -> None:
        super().__init__()
        self.hidden_dtype = torch.float32
        self.cached_weights: list[Tensor] = []
        """`cast_weights()`, cached while the weights are constant."""
        self.inputs, self.outputs = (
            (ParityBasis(item, 1), ParityBasis(item, -1)) for item in (inputs, outputs)
        )
        for name in ("first", "second", "a", "b"):
            self.register_buffer(name, _stack_halves(self.inputs, name), persistent=False)
        self.register_buffer("basis", _stack_halves(self.outputs, "basis"), persistent=False)
        self._sizes = [
            [len(first.a), *(width // 2 for width in widths), len(last.a)]
            for first, last in zip(self.inputs, self.outputs, strict=True)
        ]
        shapes = list(pairwise(map(max, zip(*self._sizes, strict=True))))
        self.weights = nn.ParameterList(torch.zeros(2, *shape) for shape in shapes)
        """(2, inputs, outputs): the even half on the odd one. What pads the smaller has no effect."""
        self.biases = nn.ParameterList(torch.zeros(outputs) for _, outputs in shapes)
        """Only the even half has any."""
        for _, layer, weight in self._iterate_halves():
            gain = last_gain if layer == len(widths) else 0.85
            weight.normal_(std=gain / math.sqrt(weight.shape[1]))

    def forward(self, x: Tensor) -> Tensor:
        return self.forward_split(self.split_input(x))

    def split_input(self, x: Tensor) -> Tensor:
        """Return an input's even and odd coordinates, (2, batch, size). A rollout keeps it in this form."""
        return combine_pairs(x, self.first, self.second, self.a, self.b, self.hidden_dtype)

    def forward_split(self, units: Tensor) -> Tensor:
        *weights, last_weight = self.cached_weights or self.cast_weights()
        *biases, last_bias = self.biases.parameters()
        for weight, bias in zip(weights, biases, strict=True):
            units = activate_pairs(units.bmm(weight), bias)
        even, odd = units.bmm(last_weight).float()
        return torch.addmm(odd @ self.basis[1], even + last_bias, self.basis[0])

    def cast_weights(self) -> list[Tensor]:
        return [weight.to(self.hidden_dtype) for weight in self.weights]

    def get_named_weights(self) -> dict[str, Tensor]:
        """Return live views of the weights, (outputs, inputs), and biases, by their names in a bundle."""
        weights = {f"{half}.{layer}.weight": weight for half, layer, weight in self._iterate_halves()}
        return weights | {
            f"even.{layer}.bias": bias.data[: self._sizes[0][layer + 1]]
            for layer, bias in enumerate(self.biases)
        }

    def _iterate_halves(self) -> Iterator[tuple[str, int, Tensor]]:
        for index, half in enumerate(("even", "odd")):
            for layer, (inputs, outputs) in enumerate(pairwise(self._sizes[index])):
                yield half, layer, self.weights[layer].data[index, :inputs, :outputs].T


def _stack_halves(parts: tuple[ParityBasis, ParityBasis], name: str) -> Tensor:
    """The shorter half is padded with zeros."""
    return pad_sequence([torch.tensor(getattr(part, name)) for part in parts], batch_first=True)
