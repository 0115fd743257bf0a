"""Keeping several processes' networks identical, when `torchrun` starts the trainer."""

import os
from collections.abc import Iterable

import torch
from torch import Tensor, distributed


def join_group() -> tuple[int, torch.device]:
    """Return this process' rank and device, joining its group if it has one."""
    cuda = torch.cuda.is_available()
    device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0))) if cuda else torch.device("cpu")
    if cuda:
        torch.cuda.set_device(device)
    if int(os.environ.get("WORLD_SIZE", 1)) > 1 and not distributed.is_initialized():
        distributed.init_process_group("nccl" if cuda else "gloo")
    return int(os.environ.get("RANK", 0)), device


def get_world_size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def average_tensors(tensors: Iterable[Tensor]) -> None:
    """Replace tensors by their means over the ranks."""
    if get_world_size() > 1:
        tensors = list(tensors)
        flat = torch.cat([tensor.reshape(-1) for tensor in tensors])
        distributed.all_reduce(flat)
        for tensor, part in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(part.view_as(tensor) / get_world_size())
