"""A policy bundle: three ONNX files or an external policy's one, and a manifest of their robot and inputs."""

import hashlib
import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from pliant_core import workspace
from pliant_core.files import replace_content
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import VERSION_1_SETTINGS, ControlSettings
from pliant_core.policy.spec import PolicySpec, validate_joints
from pliant_core.robot import SITES, Robot
from pliant_resources import get_resource_path

FORMAT_VERSION = 2
MANIFEST_FILE = "manifest.json"
NETWORKS = ("encoder", "residual", "base")
EXTERNAL_MODEL_FILE = "policy.onnx"
TRAINING_FILE = "training.npz"
"""What training needs beyond the three networks: the critic and the exploration noise."""
RELIABLE_PCT = 95.0
MAX_FILE_BYTES = 200_000_000
"""Bytes."""


class TrainingRecord(msgspec.Struct, frozen=True, kw_only=True):
    """One run in a policy's lineage."""

    run: str
    config: dict[str, Any]
    samples: int
    minutes: float


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """The contents of `manifest.json`."""

    format_version: int
    name: str
    robot: str
    robot_hash: str
    joints: tuple[str, ...]
    kp: tuple[float, ...]
    kd: tuple[float, ...]
    action_scale: tuple[float, ...]
    observation_layout: dict[str, dict[str, int]]
    command_ranges: dict[str, tuple[float, float]]
    yielding_sites: tuple[str, ...]
    sha256: dict[str, str]
    lineage: tuple[TrainingRecord, ...]
    """Oldest first."""
    evaluation: dict[str, float] = {}
    postures: tuple[str, ...] = ()
    """Those that it is trained in."""
    settings: ControlSettings = VERSION_1_SETTINGS
    external: PolicySpec | None = None
    """The spec of a policy from `pliant policy add`, which has `EXTERNAL_MODEL_FILE` in place of `NETWORKS`."""


class _Version(msgspec.Struct):
    format_version: int


@dataclass(frozen=True)
class Bundle:
    """A validated bundle, held in memory so that a run which rewrites its directory cannot change it."""

    directory: Path
    manifest: Manifest
    files: dict[str, bytes]


def find_default_directory(robot: Robot) -> Path:
    """Return the shipped bundle that fits a robot or, if none does, the workspace's best evaluated one."""
    if shipped := _find_matching_manifests(robot, get_resource_path("policies").iterdir()):
        return min(shipped)
    trained = {
        directory: (-manifest.evaluation["success_pct"], manifest.evaluation.get("e_imp_cm", math.inf))
        for directory, manifest in _find_matching_manifests(
            robot, workspace.ensure_directory("runs").glob("*/policy")
        ).items()
        if "success_pct" in manifest.evaluation and manifest.yielding_sites == SITES
    }
    if not trained:
        raise PliantError(
            f"No shipped or evaluated policy fits {robot.name}; make one with `pliant train --robot {robot.name}`, "
            "or name one with --policy."
        )
    return min(trained, key=trained.__getitem__)


def _find_matching_manifests(robot: Robot, directories: Iterable[Path]) -> dict[Path, Manifest]:
    manifests = {}
    for directory in sorted(directories):
        with suppress(PliantError):  # A damaged one is refused when it is named.
            manifests[directory] = read_manifest(directory)
    return {
        directory: manifest for directory, manifest in manifests.items() if manifest.robot_hash == robot.hash
    }


def read_manifest(directory: Path) -> Manifest:
    try:
        text = read_policy_file(directory / MANIFEST_FILE)
        if (version := msgspec.json.decode(text, type=_Version).format_version) not in (1, FORMAT_VERSION):
            raise PliantError(
                f"The policy in {directory} has format {version}; this Pliant reads 1 to {FORMAT_VERSION}."
            )
        return msgspec.json.decode(text, type=Manifest)
    except msgspec.DecodeError as error:
        raise PliantError(f"The policy in {directory} is damaged: {MANIFEST_FILE}: {error}.") from error


def load_bundle(directory: Path | None, robot: Robot) -> Bundle:
    """Load a bundle, or that of `find_default_directory`, refusing one that is damaged or does not fit the robot."""
    from pliant_core.policy.observation import build_layout

    directory = directory or find_default_directory(robot)
    manifest = read_manifest(directory)
    if mismatched := sorted(set(manifest.joints) ^ set(robot.joints)):
        raise PliantError(
            f"The policy in {directory} is for {manifest.robot}, not {robot.name}: "
            f"only one of them has {', '.join(mismatched)}."
        )
    if manifest.robot_hash != robot.hash:
        raise PliantError(
            f"The policy in {directory} is for a {manifest.robot} whose link lengths, limits, gains or stance differ "
            f"from those of {robot.name}; train one with `pliant train --robot {robot.name}`."
        )
    if manifest.external:
        validate_joints(manifest.external, robot)
        return _read_bundle(directory, manifest, [EXTERNAL_MODEL_FILE])
    for network, blocks in build_layout(robot).sizes.items():
        stored = list(manifest.observation_layout.get(network, {}).items())
        if not stored or stored != list(blocks.items())[: len(stored)]:
            raise PliantError(
                f"The policy in {directory} expects other observations for its {network} network, or in another order, "
                "than this Pliant builds."
            )
    return _read_bundle(directory, manifest, [*(f"{network}.onnx" for network in NETWORKS), TRAINING_FILE])


def format_posture_key(posture: str, is_calibrated: bool) -> str:
    """Return the key of a posture's success rate in a manifest's `evaluation`."""
    return f"{posture.replace('-', '_')}{'' if is_calibrated else '_uncalibrated'}_pct"


def list_reliable_postures(manifest: Manifest, is_calibrated: bool) -> tuple[str, ...]:
    """Return the postures that the policy holds on at least `RELIABLE_PCT` of mismatched robots.

    A kneel passes through the lunge, where HOLD may end it, so it needs both.
    """
    reliable = [
        name
        for name in manifest.postures
        if manifest.evaluation.get(format_posture_key(name, is_calibrated), 0) >= RELIABLE_PCT
    ]
    return tuple(name for name in reliable if name != "kneel" or "lunge" in reliable)


def require_native_policy(bundle: Bundle, purpose: str) -> None:
    """Raise `PliantError` if `bundle` is an external policy. `purpose` is the subject of the message."""
    if bundle.manifest.external:
        raise PliantError(
            f"{purpose} needs a policy from `pliant train`; {bundle.directory} is from `pliant policy add`."
        )


def _read_bundle(directory: Path, manifest: Manifest, file_names: list[str]) -> Bundle:
    files = {name: read_policy_file(directory / name) for name in file_names}
    for name, content in files.items():
        if hashlib.sha256(content).hexdigest() != manifest.sha256.get(name):
            raise PliantError(f"The policy in {directory} is damaged: {name} does not match its checksum.")
    return Bundle(directory, manifest, files)


def write_manifest(directory: Path, manifest: Manifest) -> None:
    replace_content(directory / MANIFEST_FILE, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def read_policy_file(path: Path) -> bytes:
    if not path.is_file():
        raise PliantError(f"{path.parent} is not a whole policy bundle: it has no {path.name}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise PliantError(
            f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB, the limit for a policy's files."
        )
    return path.read_bytes()
