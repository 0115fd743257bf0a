import pytest
import torch
import torch._dynamo  # It loads Triton, which crashes once a rendering test has loaded Mesa's LLVM.

from pliant_learning.config import NetworkSettings
from pliant_learning.networks.models import Networks


@pytest.fixture
def networks(robot):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    networks = Networks(robot, NetworkSettings())
    for parameter in networks.parameters():
        parameter.data += 0.02 * torch.randn_like(parameter)
    return networks
