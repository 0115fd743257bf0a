"""The three ONNX files of a bundle. Each weight keeps the name that `Networks.get_named_weights` gives it."""

import hashlib
import io
import logging
import pickle
import warnings
from copy import deepcopy
from typing import Any

import numpy as np
import onnx
import platformdirs
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from pliant_core.compiled import compute_source_digest
from pliant_core.files import replace_content
from pliant_learning.networks.mirrored import MirroredMlp
from pliant_learning.networks.models import Networks

GRAPHS = {
    "encoder.onnx": ("encoder", ("latent", "wrench")),
    "residual.onnx": ("residual.mean", ("shift",)),
    "base.onnx": ("base.mean", ("action",)),
}
"""Each file's submodule and output names."""


class _UnstackedMlp(nn.Module):
    """A `MirroredMlp`'s shape in plain layers, with which ONNX Runtime also does half a dense network's work."""

    def __init__(self, network: MirroredMlp) -> None:
        super().__init__()
        self.inputs = [
            [torch.tensor(array) for array in (half.first, half.a, half.second, half.b)]
            for half in network.inputs
        ]
        self.basis = torch.tensor(np.concatenate([half.basis for half in network.outputs]))
        self.even, self.odd = nn.ModuleList(), nn.ModuleList()
        for name, weight in network.get_named_weights().items():
            if name.endswith("weight"):
                is_even = name.startswith("even")
                (self.even if is_even else self.odd).append(nn.Linear(weight.shape[1], len(weight), is_even))

    def forward(self, x: Tensor) -> Tensor:
        even, odd = (
            x.index_select(1, first) * a + x.index_select(1, second) * b
            for first, a, second, b in self.inputs
        )
        for index, (even_layer, odd_layer) in enumerate(zip(self.even, self.odd, strict=True)):
            if index:
                left, right = functional.silu(even + odd), functional.silu(even - odd)
                even, odd = left + right, left - right
            even, odd = even_layer(even), odd_layer(odd)
        return torch.cat([even, odd], 1) @ self.basis


class OnnxExporter:
    """Traces each architecture once, which takes seconds, caches the graph, and then only replaces the weights."""

    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self._models = {name: _load_graph(networks, *row) for name, row in GRAPHS.items()}

    def serialise_models(self) -> dict[str, bytes]:
        """Return each file's content, with the present weights."""
        weights = self.networks.get_named_weights()
        for model in self._models.values():
            for initializer in model.graph.initializer:
                if (name := initializer.name) in weights:
                    initializer.CopyFrom(numpy_helper.from_array(weights[name].numpy(force=True), name))
        return {name: model.SerializeToString() for name, model in self._models.items()}


class _ArchitecturePickler(pickle.Pickler):
    """Writes all of a module that its graph depends on, which leaves out the parameters' values."""

    def persistent_id(self, value: object) -> object:
        if isinstance(value, nn.Parameter):
            return tuple(value.shape)
        if isinstance(value, Tensor):
            return value.tolist()
        return sorted(value) if isinstance(value, set) else None


def _load_graph(networks: Networks, path: str, output_names: tuple[str, ...]) -> onnx.ModelProto:
    root = nn.Sequential(deepcopy(networks.get_submodule(path)).cpu())
    mlps = {name: module for name, module in root.named_modules() if isinstance(module, MirroredMlp)}
    for name, mlp in mlps.items():
        root.set_submodule(name, _UnstackedMlp(mlp))
    example = torch.zeros(2, next(iter(mlps.values())).inputs[0].basis.shape[1])
    _ArchitecturePickler(key := io.BytesIO()).dump(
        (root, path, torch.__version__, compute_source_digest(__name__))
    )
    directory = platformdirs.user_cache_path("pliant", appauthor=False, ensure_exists=True)
    if not (file := directory / f"{hashlib.sha256(key.getvalue()).hexdigest()[:16]}.onnx").exists():
        replace_content(file, _trace_module(root, example, path, output_names).SerializeToString())
    return onnx.load(file)


def _trace_module(
    root: nn.Module, example: Tensor, path: str, output_names: tuple[str, ...]
) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # It warns that torchvision is absent.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program: Any = torch.onnx.export(
            root.eval(),
            (example,),
            input_names=["input"],
            output_names=output_names,
            dynamic_shapes=({0: "batch"},),
            verbose=False,
        )
    graph = program.model.graph
    for name, _ in root.named_parameters():
        graph.initializers[name].name = path + name.removeprefix("0")
    for node in graph:
        node.metadata_props.clear()  # Stack traces, with this machine's paths.
    return program.model_proto
