"""A torch device that computes on the CPU, but refuses what CUDA refuses: mixed devices, and direct NumPy views.

Importing this registers the device for the whole process.
"""

from functools import partial

import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("simulated")
DEVICE = torch.device("simulated", 0)
aten = torch.ops.aten
FACTORIES = (
    aten.empty.memory_format,
    aten.empty_strided.default,
    aten.arange.default,
    aten.randperm.default,
    aten.eye.default,
)
CROSS_DEVICE_OPERATORS = {aten.copy_, aten._has_compatible_shallow_copy_type}
INDEXING_OPERATORS = {aten.index, aten.index_put_, aten._index_put_impl_}
"""A device's tensor may be indexed by the host's."""


class DeviceTensor(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, host):
        tensor = cls._make_wrapper_subclass(
            cls, host.shape, host.stride(), host.storage_offset(), dtype=host.dtype, device=DEVICE
        )
        tensor.host = host
        return tensor

    def __reduce_ex__(self, protocol):
        return self.host.__reduce_ex__(protocol)

    def numpy(self, force=False):
        if not force:
            raise TypeError("A device's tensor has no NumPy view.")
        return self.host.clone().numpy()

    @classmethod
    def __torch_dispatch__(cls, operator, types, arguments=(), keywords=None):
        keywords = keywords or {}
        if operator.overloadpacket not in CROSS_DEVICE_OPERATORS:
            checked = (
                (arguments[0], arguments[2:]) if operator.overloadpacket in INDEXING_OPERATORS else arguments
            )
            if any(torch.is_tensor(leaf) and leaf.is_cpu and leaf.ndim for leaf in tree_leaves(checked)):
                raise RuntimeError(f"{operator} mixes the device's tensors with the host's.")
        host_arguments, host_keywords = tree_map_only(cls, lambda tensor: tensor.host, (arguments, keywords))
        if "device" in keywords:
            host_keywords["device"] = "cpu"
        result = operator(*host_arguments, **host_keywords)
        if operator._schema.is_mutable:
            return arguments[0] if "out" not in keywords else _adopt_result(keywords["out"])
        if (keywords.get("device") or DEVICE).type == "cpu":
            return result
        return return_and_correct_aliasing(
            operator, arguments, keywords, tree_map_only(torch.Tensor, cls, result)
        )


def _adopt_result(output):
    return DeviceTensor(output.host)


def _create_tensor(operator, *arguments, **keywords):
    return DeviceTensor(operator(*arguments, **keywords | {"device": "cpu"}))


def _copy_from_host(source, destination, non_blocking=False):
    destination.host.copy_(source)
    return destination


_library = torch.library.Library("aten", "IMPL")
_library.impl("_copy_from", _copy_from_host, "PrivateUse1")
for _factory in FACTORIES:
    _library.impl(_factory, partial(_create_tensor, _factory), "PrivateUse1")
