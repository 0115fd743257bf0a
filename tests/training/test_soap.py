from copy import deepcopy

import pytest
import torch

from pliant_learning.training.soap import Soap


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_soap_beats_adam_on_correlated_inputs(dtype):
    torch.manual_seed(0)
    inputs = torch.randn(256, 12) * torch.logspace(0, -2, 12) @ torch.linalg.qr(torch.randn(12, 12)).Q
    expected = inputs @ torch.randn(12, 4)

    adam_weight, soap_weight = (torch.zeros(1, 12, 4, requires_grad=True) for _ in range(2))
    adam, soap = torch.optim.Adam([adam_weight], 0.02), Soap([soap_weight], 0.02, 1e9, dtype)

    def compute_loss(weight):
        return (inputs @ weight - expected).square().mean()

    for _ in range(300):
        adam.zero_grad()
        compute_loss(adam_weight).backward()
        adam.step()
        soap.minimise_loss(compute_loss(soap_weight))
    assert compute_loss(soap_weight) < 0.7 * compute_loss(adam_weight)


def test_a_vector_takes_torchs_clipped_adam_steps():
    torch.manual_seed(0)
    actual, expected = (torch.zeros(7, requires_grad=True) for _ in range(2))
    soap, adam = Soap([actual], 0.1, 2.0, torch.float32), torch.optim.Adam([expected], 0.1, (0.9, 0.99))
    for gradient in torch.randn(20, 7):
        soap.minimise_loss(actual @ gradient)
        expected.grad = gradient.clone()
        torch.nn.utils.clip_grad_norm_(expected, 2.0)
        adam.step()
    torch.testing.assert_close(actual, expected)


def test_a_restored_optimiser_takes_the_same_steps():
    torch.manual_seed(0)
    weight, gradients = torch.zeros(2, 6, 5, requires_grad=True), torch.randn(50, 2, 6, 5)
    soap = Soap([weight], 0.1, 1.0, torch.bfloat16)
    for gradient in gradients[:20]:
        soap.minimise_loss((weight * gradient).sum())
    copy = weight.detach().clone().requires_grad_()
    restored = Soap([copy], 0.0, 1.0, torch.bfloat16)
    restored.load_state_dict(deepcopy(soap.state_dict()))
    for gradient in gradients[20:]:
        soap.minimise_loss((weight * gradient).sum())
        restored.minimise_loss((copy * gradient).sum())
    assert copy.equal(weight)
