"""The layouts of clip files: which arrays or columns hold the base pose and the joints, and in which units."""

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_recordings.array_files import load_arrays
from pliant_recordings.column_names import SECONDS, TIME_NAMES, split_unit, to_snake_case
from pliant_recordings.csv_layout import detect_layout
from pliant_recordings.session import Session
from pliant_recordings.tables import TEXT_SUFFIXES

PICKLE_SUFFIXES = (".pkl", ".pickle")
POSITION_KEYS = ("position", "base_position", "root_pos", "root_trans", "root_trans_offset", "base_pos_w")
QUATERNION_KEYS = tuple(
    stem + order
    for order in ("_wxyz", "_xyzw", "")
    for stem in ("quat", "base_quat", "root_quat", "root_rot", "base_quat_w")
)
JOINT_KEYS = ("q", "dof_pos", "joint_pos", "dof")
JOINT_NAME_KEYS = ("joint_names", "joints", "dof_names")
RATE_KEYS = ("fps", "frame_rate", "framerate", "frequency")
_BASE = r"(?:(?:root|base|pelvis)_?)?"
_POSITION_COLUMN = re.compile(rf"{_BASE}(?:pos|position|translate|translation|trans|p|t)?_?([xyz0-2])")
_ROTATION_COLUMN = re.compile(
    rf"{_BASE}(?:(?:q|quat|quaternion|rot|rotate|rotation|orientation|euler|r)_?([xyzw])|(roll|pitch|yaw)|(?:quat|rot)_?([0-3]))"
)
_JOINT_AFFIX = re.compile(r"^(?:(?:q|dof|joint|pos)_)+|(?:_(?:q|dof|joint|pos|position|angle))+$")
_NUMBERED_JOINT = re.compile(r"(?:q|j|dof|joint)(?:_?pos)?_?(\d+)")
_LOG_COLUMN = re.compile(r"(?:^|_)(?:dq|tau|torque|effort|vel|velocity|angle|q(?!_[xyzw]$))(?:$|_|\d)")
"""Beside a column of times, such a name makes a table a log."""


@dataclass(kw_only=True)
class RawClip:
    """A clip's arrays as its file has them."""

    position: Array
    rotation: Array
    """Quaternions, or with three columns extrinsic x-y-z Euler angles."""
    q: Array
    joint_names: list[str] | None = None
    stated: dict[str, Any] = field(default_factory=dict)
    """The values of `read_clip`'s options that the file states."""
    conventions: dict[str, Any] = field(default_factory=dict)
    """Those that its layout usually has, which an option overrides."""
    may_be_breadth_first: bool = False
    """Whether unnamed joints may be in Isaac Lab's order."""


def is_clip(path: Path, decimal: str | None = None) -> bool:
    """Return whether `path` is a clip: a base pose and joint angles, with no velocities or torques on a clock."""
    suffix = path.suffix.lower()
    if suffix == ".npz" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            keys = {name.removesuffix(".npy") for name in archive.namelist()}
        return not keys & {*TIME_NAMES} and bool(keys & {*QUATERNION_KEYS, *RATE_KEYS, "qpos", "body_quat_w"})
    if not path.is_file() or suffix not in TEXT_SUFFIXES:
        return path.is_file() and suffix in PICKLE_SUFFIXES
    if (names := detect_layout(path, decimal).names) is None:
        return True
    column_keys = [to_snake_case(split_unit(name)[0]) for name in names]
    is_log = bool({*TIME_NAMES} & {*column_keys}) and any(map(_LOG_COLUMN.search, column_keys))
    return not is_log and _find_base_columns(column_keys) is not None


def read_raw_clip(path: Path, robot: Robot, decimal: str | None = None) -> RawClip:
    if not path.is_file():
        raise PliantError(f"{path} is not a file.")
    if path.suffix.lower() in TEXT_SUFFIXES:
        from pliant_recordings.csv_reader import read_csv

        names, table = read_csv(path, decimal)
        return _parse_named_columns(path, names, table, robot) if names else _split_qpos(table, robot)
    if path.suffix.lower() in (".npz", *PICKLE_SUFFIXES):
        return _parse_arrays(path, load_arrays(path), robot)
    with Session(path) as session:
        group = "truth" if "truth/base_quat_wxyz" in session else "estimate"
        return RawClip(
            position=session[f"{group}/base_position"],
            rotation=session[f"{group}/base_quat_wxyz"],
            q=session["state/q"],
            joint_names=list(session.joints),
            stated={"fps": session.rate_hz, "quaternion": "wxyz"},
        )


def normalize_joint_name(name: str) -> str:
    """Return `left_knee` for `left_knee_joint`, `left_knee_joint_dof` or `robot/q_left_knee`."""
    return _JOINT_AFFIX.sub("", to_snake_case(name.rpartition("/")[2]))


def _split_qpos(table: Array, robot: Robot) -> RawClip:
    has_frame_numbers = table.shape[1] == len(robot.joints) + 8 and (np.diff(table[:, 0]) == 1).all()
    position, rotation, q = np.split(table[:, int(has_frame_numbers) :], [3, 7], axis=1)
    return RawClip(position=position, rotation=rotation, q=q)


def _find_base_columns(keys: list[str]) -> tuple[list[int], list[int], bool] | None:
    """Return the indices of the position and of the rotation, and whether the latter's axes are named."""
    axes = {"0": "x", "1": "y", "2": "z", "roll": "x", "pitch": "y", "yaw": "z"}
    position, rotation = {}, {}
    for index, key in enumerate(keys):
        if (match := _POSITION_COLUMN.fullmatch(key)) and not key.isdigit():
            position[axes.get(match[1], match[1])] = index
        elif match := _ROTATION_COLUMN.fullmatch(key):
            rotation[match[1] or match[3] or axes[match[2]]] = index
    order = next((order for order in ("wxyz", "0123", "xyz") if rotation.keys() >= {*order}), None)
    if order is None or len(position) < 3:
        return None
    return [position[axis] for axis in "xyz"], [rotation[axis] for axis in order], order == "wxyz"


def _parse_named_columns(path: Path, names: list[str], table: Array, robot: Robot) -> RawClip:
    bare_names, units = zip(*map(split_unit, names), strict=True)
    keys = list(map(to_snake_case, bare_names))
    if (base_columns := _find_base_columns(keys)) is None:
        raise PliantError(f"{path} is not a clip: it has no base pose, such as x, y, z, qx, qy, qz and qw.")
    position, rotation, is_order_stated = base_columns
    known = set(map(normalize_joint_name, robot.joints))
    named = [index for index, key in enumerate(keys) if normalize_joint_name(key) in known]
    numbered = {
        int(match[1]): index for index, key in enumerate(keys) if (match := _NUMBERED_JOINT.fullmatch(key))
    }
    joints = named or [numbered[number] for number in sorted(numbered)]
    stated: dict[str, Any] = {"quaternion": "wxyz"} if is_order_stated else {}
    for option, indices in (
        ("length_unit", position),
        ("angle_unit", joints + rotation * (len(rotation) == 3)),
    ):
        found = {units[index].lower().replace("°", "deg").removesuffix("rees") for index in indices} - {""}
        if len(found) > 1:
            raise PliantError(f"{path} mixes the units {' and '.join(sorted(found))}; convert it to one.")
        stated |= {option: found.pop()} if found else {}
    if clock := next(([index] for index, key in enumerate(keys) if key in TIME_NAMES), None):
        steps_s = np.diff(table[:, clock[0]]) * SECONDS.get(units[clock[0]].lower(), 1.0)
        if not (len(steps_s) and steps_s.mean() > 0 and np.ptp(steps_s) < 0.5 * steps_s.mean()):
            raise PliantError(
                f"In {path}, {names[clock[0]]} does not advance evenly, as a clip's frames must."
            )
        stated["fps"] = float(f"{1 / steps_s.mean():.4g}")
    return RawClip(
        position=table[:, position],
        rotation=table[:, rotation],
        q=table[:, joints],
        joint_names=[keys[index] for index in named] or None,
        stated=stated,
        # BONES-SEED.
        conventions={"length_unit": "cm", "angle_unit": "deg"}
        if {"root_translate_x", "root_rotate_x"} <= {*keys}
        else {},
    )


def _parse_arrays(path: Path, arrays: dict[str, Array], robot: Robot) -> RawClip:
    def find_key(options: tuple[str, ...]) -> str:
        for key in options:
            if key in arrays:
                return key
        raise PliantError(
            f"{path} has no array called {' or '.join(options[:4])}; it has {', '.join(arrays)}."
        )

    names = (
        next((arrays[key].astype(str).ravel().tolist() for key in JOINT_NAME_KEYS if key in arrays), None)
        or None
    )
    if "body_pos_w" in arrays and not arrays.keys() & POSITION_KEYS:  # BeyondMimic, mjlab and holosoma.
        positions, rotations, q = (
            arrays[find_key(keys)] for keys in (("body_pos_w",), ("body_quat_w",), JOINT_KEYS)
        )
        body = _find_base_body(path, positions, rotations, arrays.get("body_names"), robot)
        has_base_columns = q.ndim == 2 and q.shape[1] == len(names or robot.joints) + 7
        clip = RawClip(
            position=positions[:, body], rotation=rotations[:, body], q=q[..., 7 * has_base_columns :]
        )
        clip.conventions["quaternion"], clip.may_be_breadth_first = "wxyz", True
    elif "qpos" in arrays and arrays["qpos"].ndim == 2 and not arrays.keys() & JOINT_KEYS:
        clip = _split_qpos(arrays["qpos"], robot)
    else:
        keys = [find_key(options) for options in (POSITION_KEYS, QUATERNION_KEYS, JOINT_KEYS)]
        clip = RawClip(position=arrays[keys[0]], rotation=arrays[keys[1]], q=arrays[keys[2]])
        if clip.rotation.shape[1:] != (4,):
            raise PliantError(
                f"In {path}, {keys[1]} has the shape {clip.rotation.shape}, not four numbers a frame."
            )
        if keys[1].endswith(("wxyz", "xyzw")):
            clip.stated["quaternion"] = keys[1][-4:]
        elif keys[1] == "root_rot" and (path.suffix.lower() in PICKLE_SUFFIXES or "link_body_list" in arrays):
            clip.conventions["quaternion"] = "xyzw"  # GMR and TWIST2.
    clip.joint_names = names
    for rate in [arrays[key] for key in RATE_KEYS if key in arrays][:1]:
        if rate.size != 1 or rate.dtype.kind not in "iuf":
            raise PliantError(f"The frame rate in {path} is not one number.")
        clip.stated["fps"] = float(rate.item())
    return clip


def _find_base_body(path: Path, positions: Array, rotations: Array, names: Array | None, robot: Robot) -> int:
    """Without names, the base is the first body that is not the world's fixed origin."""
    if positions.ndim != 3 or not positions.size or rotations.shape != (*positions.shape[:2], 4):
        raise PliantError(f"In {path}, body_pos_w and body_quat_w are not frames × bodies × 3 and 4.")
    if names is None or not names.size:
        return int(positions.any(axis=(0, 2)).argmax())
    listed = [name.rpartition("/")[2] for name in names.astype(str).ravel()][: positions.shape[1]]
    for name in (candidates := (robot.profile.sites["pelvis"].link, "pelvis", "base_link", "base")):
        if name in listed:
            return listed.index(name)
    raise PliantError(f'{path} has no body called "{candidates[0]}"; it has {", ".join(listed[:8])}.')
