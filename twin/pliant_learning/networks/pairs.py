"""Arithmetic on left-right pairs of values that are held as their sums and differences.

On a CPU each is one compiled pass. In plain torch, a gradient step takes a fifth longer, and the inference of
a rollout more than half as long again.
"""

from typing import Any

import numpy as np
import torch
from numba import types
from numba.extending import overload
from torch import Tensor
from torch.nn import functional

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array

_ONE, _HALF, _TENTH, _LAST, _SIXTEENTH = map(np.float32, (1, 1 / 2, 1 / 10, 1 / 120, 1 / 16))
_STORAGE_DTYPES = {torch.float32: np.float32, torch.bfloat16: np.uint16}
"""NumPy has no bfloat16."""


def combine_pairs(
    x: Tensor, first: Tensor, second: Tensor, a: Tensor, b: Tensor, dtype: torch.dtype
) -> Tensor:
    """Return `x[:, first] * a + x[:, second] * b` as (2, batch, size); the other four are (2, size)."""
    if x.requires_grad or not x.is_cpu:
        return (x[:, first] * a + x[:, second] * b).transpose(0, 1).to(dtype).contiguous()
    result = np.empty((2, len(x), first.shape[1]), _STORAGE_DTYPES[dtype])
    _combine_columns(_to_array(x), first.numpy(), second.numpy(), a.numpy(), b.numpy(), result)
    return _to_tensor(result)


def activate_pairs(units: Tensor, bias: Tensor) -> Tensor:
    """Apply SiLU to each side. `units` is (2, batch, pairs): the sums, which get the bias, then the differences."""
    if not units.is_cpu:
        left, right = (functional.silu(units[0] + bias + side) for side in (units[1], -units[1]))
        return torch.stack([left + right, left - right])
    return _FusedActivation.apply(units, bias) if units.requires_grad else _apply_activation(units, bias)


def _apply_activation(units: Tensor, bias: Tensor) -> Tensor:
    result = np.empty(units.shape, _STORAGE_DTYPES[units.dtype])
    _compute_forward(_to_array(units), _to_array(bias), result)
    return _to_tensor(result)


class _FusedActivation(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, units: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(units, bias)
        return _apply_activation(units, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        units, bias = map(_to_array, context.saved_tensors)
        units_gradient, bias_gradient = np.empty_like(units), np.zeros_like(bias)
        _compute_backward(units, bias, _to_array(gradient), units_gradient, bias_gradient)
        return _to_tensor(units_gradient), _to_tensor(bias_gradient)


def _to_array(tensor: Tensor) -> Array:
    storage = tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor
    return np.ascontiguousarray(storage.numpy(force=True))


def _to_tensor(array: Array) -> Tensor:
    tensor = torch.from_numpy(array)
    return tensor.view(torch.bfloat16) if array.dtype == np.uint16 else tensor


def _read_element(array: Array, i: Any) -> Any:
    """Return an element as float32. This and `_write_element` exist in compiled code only."""


def _write_element(array: Array, i: Any, value: Any) -> None:
    """Set an element, rounded to the array's precision."""


@overload(_read_element, strict=False)
def _overload_read(array: Any, i: Any) -> Any:
    if array.dtype == types.uint16:
        return lambda array, i: np.uint32(np.uint32(array[i]) << 16).view(np.float32)
    return lambda array, i: array[i]


@overload(_write_element, strict=False)
def _overload_write(array: Any, i: Any, value: Any) -> Any:
    def write_bfloat16(array: Any, i: Any, value: Any) -> None:
        array[i] = np.uint32(np.float32(value).view(np.uint32) + 0x8000) >> 16

    def write_float32(array: Any, i: Any, value: Any) -> None:
        array[i] = value

    return write_bfloat16 if array.dtype == types.uint16 else write_float32


@compiled
def _compute_sigmoid(x: Any) -> Any:
    """Within 1e-6, from the 16th power of a Padé approximant of exp(x / 16). Unlike exp, it vectorises."""
    u = min(max(x * _SIXTEENTH, -_ONE), _ONE)
    even, odd = _ONE + _TENTH * u * u, u * (_HALF + _LAST * u * u)
    up, down = even + odd, even - odd
    for _ in range(4):
        up, down = up * up, down * down
    return up / (up + down)


@compiled
def _compute_silu_slope(x: Any) -> Any:
    sigmoid = _compute_sigmoid(x)
    return sigmoid * (_ONE + x * (_ONE - sigmoid))


@compiled
def _combine_columns(x: Array, first: Array, second: Array, a: Array, b: Array, result: Array) -> None:
    for row, values in enumerate(x):
        for half in range(2):
            for i in range(first.shape[1]):
                one, other = values[np.uint64(first[half, i])], values[np.uint64(second[half, i])]
                _write_element(result, (half, row, i), one * a[half, i] + other * b[half, i])


@compiled
def _read_sides(units: Array, row: int, i: int, bias: Any) -> tuple[Any, Any]:
    even, odd = _read_element(units, (0, row, i)) + bias, _read_element(units, (1, row, i))
    return even + odd, even - odd


@compiled
def _write_pair(units: Array, row: int, i: int, left: Any, right: Any) -> None:
    _write_element(units, (0, row, i), left + right)
    _write_element(units, (1, row, i), left - right)


@compiled
def _compute_forward(units: Array, bias: Array, result: Array) -> None:
    for row in range(units.shape[1]):
        for i in range(len(bias)):
            left, right = _read_sides(units, row, i, bias[i])
            _write_pair(result, row, i, left * _compute_sigmoid(left), right * _compute_sigmoid(right))


@compiled
def _compute_backward(
    units: Array, bias: Array, gradient: Array, units_gradient: Array, bias_gradient: Array
) -> None:
    for row in range(units.shape[1]):
        for i in range(len(bias)):
            left, right = _read_sides(units, row, i, bias[i])
            left_gradient, right_gradient = _read_sides(gradient, row, i, np.float32(0))
            left_gradient, right_gradient = (
                left_gradient * _compute_silu_slope(left),
                right_gradient * _compute_silu_slope(right),
            )
            _write_pair(units_gradient, row, i, left_gradient, right_gradient)
            bias_gradient[i] += left_gradient + right_gradient
