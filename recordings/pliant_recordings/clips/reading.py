"""Reading a clip into SI units and the robot's joint order."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_recordings.clips import plausibility
from pliant_recordings.clips.layouts import RawClip, normalize_joint_name, read_raw_clip

QuaternionOrder = Literal["wxyz", "xyzw"]
AngleUnit = Literal["rad", "deg"]
LengthUnit = Literal["m", "cm", "mm"]
_SCALES = {
    "angle_unit": {"rad": 1.0, "deg": math.pi / 180},
    "length_unit": {"m": 1.0, "cm": 0.01, "mm": 0.001},
}


@dataclass(frozen=True)
class Clip:
    fps: float
    position: Array
    """(frames, 3) m, the pelvis in the world."""
    quat_wxyz: Array
    q: Array
    """(frames, joints) rad, in the robot's order."""


def read_clip(
    path: Path | str,
    robot: Robot,
    fps: float | None = None,
    quaternion: QuaternionOrder | None = None,
    angle_unit: AngleUnit | None = None,
    length_unit: LengthUnit | None = None,
    decimal: str | None = None,
) -> Clip:
    """Read a clip from an imported session or a CSV, npz or pickle file, and refuse one that is implausible.

    `fps` and `quaternion` are needed where the file does not tell them. Units default to the layout's, or to SI.
    An option must agree with what the file states.
    """
    path = Path(path)
    raw = read_raw_clip(path, robot, decimal)
    position, rotation, q = (_validate_frames(values, path) for values in (raw.position, raw.rotation, raw.q))
    if position.shape != (len(q), 3) or len(rotation) != len(q):
        raise PliantError(
            f"{path} has {len(q)} frames, but base arrays of {position.shape} and {rotation.shape}."
        )
    q = _reorder_joints(q, raw.joint_names, robot, path)
    options = _resolve_options(
        raw, path, fps=fps, quaternion=quaternion, angle_unit=angle_unit, length_unit=length_unit
    )
    angle_scale, length_scale = (_SCALES[name][options[name]] for name in _SCALES)
    position, q = position * length_scale, q * angle_scale
    if raw.may_be_breadth_first and not raw.joint_names:
        q = plausibility.choose_joint_order(q, robot)
    plausibility.check_angles(path, q, options["angle_unit"], robot)
    plausibility.check_positions(path, position, options["length_unit"], options["fps"])
    if rotation.shape[1] == 3:
        from scipy.spatial.transform import Rotation

        quat_wxyz = Rotation.from_euler("xyz", rotation * angle_scale).as_quat(scalar_first=True)
    else:
        if (is_not_unit := np.abs(np.linalg.norm(rotation, axis=1) - 1) > 0.02).any():
            raise PliantError(
                f"In frame {np.argmax(is_not_unit) + 1} of {path}, the quaternion is not of unit length."
            )
        readings = {"wxyz": rotation, "xyzw": np.roll(rotation, 1, axis=1)}
        quat_wxyz = readings.pop(options["quaternion"])
        if "quaternion" not in raw.stated:
            plausibility.check_quaternion_order(path, position, quat_wxyz, *readings.popitem())
    return Clip(options["fps"], *(values.astype(np.float32) for values in (position, quat_wxyz, q)))


def _resolve_options(raw: RawClip, path: Path, **given: Any) -> dict[str, Any]:
    given = {name: value for name, value in given.items() if value is not None}
    if "quaternion" in raw.stated and path.suffix.lower() not in (".npz", ".pkl", ".pickle"):
        given.pop("quaternion", None)  # Columns that are named by axis have no order.
    for name, value in given.items():
        if raw.stated.get(name, value) != value:
            raise PliantError(
                f"{path} states {raw.stated[name]}, which --{name.replace('_', '-')} {value} contradicts."
            )
    options: dict[str, Any] = {"angle_unit": "rad", "length_unit": "m"} | raw.conventions | raw.stated | given
    required = ["fps"] + ["quaternion"] * (raw.rotation.shape[1] == 4)
    if missing := [f"--{name}" for name in required if name not in options]:
        raise PliantError(
            f"{path} is read as a motion clip, and needs {' and '.join(missing)} on import, which it does not state "
            "(retargeted LAFAN1 clips take --fps 30 --quaternion xyzw, and BONES-SEED's --fps 120)."
        )
    for name, scales in _SCALES.items():
        if options[name] not in scales:
            raise PliantError(f'{path} is in "{options[name]}"; a clip takes {", ".join(scales)}.')
    if not 0 < options["fps"] <= 10_000:
        raise PliantError(f"A clip cannot have {options['fps']:g} frames a second.")
    return options | {"fps": float(options["fps"])}


def _validate_frames(values: Array, path: Path) -> Array:
    if values.ndim != 2 or len(values) < 2 or values.dtype.kind not in "iuf":
        raise PliantError(
            f"In {path}, the base pose and the joints are not tables of numbers with at least two frames."
        )
    if not (is_finite := np.isfinite(values).all(axis=1)).all():
        raise PliantError(f"Frame {np.argmin(is_finite) + 1} of {path} lacks a number.")
    return values.astype(float)


def _reorder_joints(q: Array, names: list[str] | None, robot: Robot, path: Path) -> Array:
    listed = list(map(normalize_joint_name, names or robot.joints))
    if q.shape[1] != len(listed):
        raise PliantError(
            f"{path} is not a clip for {robot.name}: it has {q.shape[1]} joint columns, not {len(listed)}. "
            "A log needs a header or a mapping file."
        )
    for joint in robot.joints if names else ():
        if (count := listed.count(normalize_joint_name(joint))) != 1:
            raise PliantError(
                f"{path} is not a clip for {robot.name}: it {'repeats' if count else 'lacks'} {joint}."
            )
    return q[:, [listed.index(normalize_joint_name(joint)) for joint in robot.joints]] if names else q
