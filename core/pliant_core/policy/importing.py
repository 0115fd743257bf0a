"""Wraps an external policy's ONNX file and spec into a bundle in the workspace."""

import hashlib
import re
import tempfile
from pathlib import Path

import numpy as np

from pliant_core.files import check_output
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import ControlSettings, DitherSettings, EstimationSettings
from pliant_core.policy.bundle import (
    EXTERNAL_MODEL_FILE,
    FORMAT_VERSION,
    Manifest,
    read_policy_file,
    write_manifest,
)
from pliant_core.policy.spec import build_gains, read_spec, validate_joints
from pliant_core.robot import Robot
from pliant_core.workspace import get_workspace

EXTERNAL_SETTINGS = ControlSettings(
    estimation=EstimationSettings(tare_dip_ratio=0.0), dither=DitherSettings(height_m=0.0, sideways_m=0.0)
)
"""An external policy does not track the virtual targets, so it executes neither the dither nor the tare's dip."""


def get_policies_directory() -> Path:
    """Return the parent directory of the added policies, which may not exist yet."""
    return get_workspace() / "policies"


def add_policy(model_path: Path, spec_path: Path, robot: Robot, name: str | None = None) -> Path:
    """Validate a model against its spec and `robot`, and return the new bundle's directory.

    `name` defaults to the spec's file name. An existing bundle is never replaced.
    """
    from pliant_core.policy.external_network import ExternalNetwork  # The window must start without it.

    name = spec_path.stem if name is None else name
    if not re.fullmatch(r"\w[\w .-]{0,63}", name):
        raise PliantError(
            f"The policy name {name!r} must be 1 to 64 letters, digits, spaces, '_', '.' or '-'."
        )
    spec = read_spec(spec_path)
    validate_joints(spec, robot)
    if not model_path.is_file():
        raise PliantError(f"The ONNX model {model_path} is not a file.")
    model = read_policy_file(model_path)
    ExternalNetwork(model, spec)

    kp, kd = build_gains(spec, robot)
    action_scale = np.zeros(len(robot.joints))
    action_scale[robot.get_joint_indices(tuple(joint.name for joint in spec.joints))] = spec.action_scale
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        name=name,
        robot=robot.name,
        robot_hash=robot.hash,
        joints=robot.joints,
        kp=tuple(kp.tolist()),
        kd=tuple(kd.tolist()),
        action_scale=tuple(action_scale.tolist()),
        observation_layout={},
        command_ranges={},
        yielding_sites=(),
        sha256={EXTERNAL_MODEL_FILE: hashlib.sha256(model).hexdigest()},
        lineage=(),
        settings=EXTERNAL_SETTINGS,
        external=spec,
    )
    directory = get_policies_directory() / name
    check_output(directory)
    directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".pliant-", dir=directory.parent) as temporary:
        staged = Path(temporary) / name
        write_manifest(staged, manifest)
        (staged / EXTERNAL_MODEL_FILE).write_bytes(model)
        staged.rename(directory)
    return directory
