"""Conversion of the networks to a policy bundle and back."""

import hashlib
import io
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from pliant_core.command import RANGES
from pliant_core.files import check_output, replace_content
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import ControlSettings
from pliant_core.policy.bundle import (
    FORMAT_VERSION,
    NETWORKS,
    TRAINING_FILE,
    Bundle,
    Manifest,
    TrainingRecord,
    write_manifest,
)
from pliant_core.policy.observation import build_layout
from pliant_core.robot import Robot
from pliant_learning.networks.models import Networks
from pliant_learning.networks.onnx_graphs import GRAPHS, OnnxExporter


def export_bundle(
    exporter: OnnxExporter,
    robot: Robot,
    directory: Path,
    settings: ControlSettings,
    yielding_sites: tuple[str, ...],
    lineage: tuple[TrainingRecord, ...],
    postures: tuple[str, ...] = (),
) -> None:
    """Write a bundle, replacing `directory` only once the new one is complete."""
    onnx_prefixes = tuple(f"{path}." for path, _ in GRAPHS.values())
    training_weights: Any = {
        name: weight.numpy(force=True)
        for name, weight in exporter.networks.get_named_weights().items()
        if not name.startswith(onnx_prefixes)
    }
    np.savez(archive := io.BytesIO(), **training_weights)
    files = exporter.serialise_models() | {TRAINING_FILE: archive.getvalue()}
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        settings=settings,
        name=lineage[-1].run,
        robot=robot.name,
        robot_hash=robot.hash,
        joints=robot.joints,
        kp=tuple(robot.kp.tolist()),
        kd=tuple(robot.kd.tolist()),
        action_scale=tuple(robot.action_scale.tolist()),
        observation_layout=build_layout(robot).sizes,
        command_ranges=RANGES,
        yielding_sites=yielding_sites,
        sha256={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        lineage=lineage,
        postures=postures,
    )
    for existing in directory.rglob("*"):  # The directory is replaced whole.
        check_output(existing, replace=True)
    partial = directory.with_name(f"{directory.name}.partial")
    partial.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        replace_content(partial / name, content)
    write_manifest(partial, manifest)
    shutil.rmtree(directory, ignore_errors=True)
    partial.rename(directory)


def load_weights(networks: Networks, bundle: Bundle) -> None:
    """Set the networks to a bundle's, so that training can continue from it."""
    arrays = dict(np.load(io.BytesIO(bundle.files[TRAINING_FILE]), allow_pickle=False))
    for name in NETWORKS:
        graph = onnx.load_model_from_string(bundle.files[f"{name}.onnx"]).graph
        arrays |= {constant.name: numpy_helper.to_array(constant) for constant in graph.initializer}
    weights = networks.get_named_weights()
    if set(arrays) >= set(weights):
        _extend_inputs(arrays, weights)
    for name, weight in weights.items():
        if name not in arrays or arrays[name].shape != weight.shape:
            raise PliantError(
                f"Training cannot continue from {bundle.directory}: its {name} is missing, "
                "or has another size than the [networks] settings give."
            )
        weight.copy_(torch.tensor(arrays[name]))


def _extend_inputs(arrays: dict[str, Array], weights: dict[str, torch.Tensor]) -> None:
    """Give the first layers in `arrays` zero columns for the inputs that the tables have gained since."""

    def insert_columns(name: str, index: int, count: int) -> None:
        arrays[name] = np.insert(arrays[name], [index] * count, 0.0, axis=1)

    for half in ("even", "odd"):
        # The critic's input is the base policy's, followed by the privileged one.
        base_name = f"base.mean.{half}.0.weight"
        base_size = arrays[base_name].shape[1]
        insert_columns(f"critic.{half}.0.weight", base_size, weights[base_name].shape[1] - base_size)
        for network in ("encoder.body", "residual.mean", "base.mean", "critic"):
            size = arrays[name := f"{network}.{half}.0.weight"].shape[1]
            insert_columns(name, size, weights[name].shape[1] - size)
