"""Reading a session's header, events and details, and unpacking its robot."""

import contextlib
import re
import tempfile
from functools import cache
from pathlib import Path

import h5py
import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import BUILT_IN, Profile, Robot, load_robot
from pliant_core.robot.description import PROFILE_FILE
from pliant_recordings.container import get_validated_member
from pliant_recordings.integrity import VerifiedReader
from pliant_recordings.records import CONTINUED, EVENT_ROW, Details, Event, Header

MAX_LOG_BYTES = 256 << 20
_robot_directories: list[tempfile.TemporaryDirectory] = []


def read_header(file: h5py.File, path: Path) -> Header:
    attributes = {name: file.attrs[name] for name in file.attrs if name in Header.__struct_fields__}
    plain = {name: _to_builtin(value) for name, value in attributes.items()}
    try:
        header = msgspec.convert({"session_id": "", "created": "", "rate_hz": 100.0} | plain, Header)
    except msgspec.ValidationError as error:
        raise PliantError(f"{path} is not a Pliant session: in its attributes, {error}.") from error
    if not 0 < header.rate_hz < 1e6:
        raise PliantError(f"{path} is damaged: its rate is {header.rate_hz} Hz.")
    return header


def decode_events(rows: Array) -> list[Event]:
    joined: list[list] = []
    for elapsed_s, kind, text, count in rows.tolist():
        if kind == CONTINUED and joined:
            joined[-1][2] += text
        elif kind and np.isfinite(elapsed_s):
            joined.append([elapsed_s, kind, text, count])
    return [
        Event(elapsed_s, kind.decode(errors="replace"), text.decode(errors="replace"), count)
        for elapsed_s, kind, text, count in joined
    ]


def decode_details(log: Array) -> Details:
    """Return the last completely written `Details`."""
    for line in reversed(log.tobytes().split(b"\n")[-3:-1]):
        try:
            return msgspec.json.decode(line, type=Details)
        except msgspec.DecodeError, RecursionError:
            continue
    return Details()


def unpack_robot(header: Header) -> Robot:
    """Return the robot that a session describes, which need not be installed here.

    Where the description cannot stand alone, an installed robot of that name and those joints is taken.
    """
    installed = None
    with contextlib.suppress(PliantError):
        named = load_robot(Path(header.robot_name).name or BUILT_IN)
        installed = named if named.joints == header.joints else None
    if installed and (installed.mjcf, installed.profile_text) == (header.robot_model, header.robot_profile):
        return installed
    try:
        return _build_robot(header.robot_profile, header.robot_model)
    except PliantError:
        if installed is None:
            raise
        return installed


@cache
def _build_robot(profile: str, model: str) -> Robot:
    if not model:
        raise PliantError("This session does not describe its robot.")
    try:
        name = msgspec.toml.decode(profile, type=Profile).model
    except (msgspec.DecodeError, RecursionError) as error:
        raise PliantError(f"Cannot read the robot's profile in this session: {error}") from error
    if Path(name).name != name or re.search(r"<\s*(include|plugin|extension)\b|\sfile\w*\s*=", model):
        raise PliantError(
            "This session's robot refers to other files; add that robot with `pliant robot add`."
        )
    _robot_directories.append(tempfile.TemporaryDirectory(prefix="pliant-robot-"))
    directory = Path(_robot_directories[-1].name)
    (directory / name).write_text(model, encoding="utf-8")
    (directory / PROFILE_FILE).write_text(profile, encoding="utf-8")
    return Robot(directory)


def read_log(file: h5py.File, name: str, path: Path, reader: VerifiedReader) -> tuple[Array, Array]:
    """Return the rows of `events` or `details`, and a mask of the damaged ones."""
    dtype = EVENT_ROW if name == "events" else np.dtype("u1")
    if not file.id.links.exists(name.encode()):
        return np.empty(0, dtype), np.empty(0, bool)
    dataset = get_validated_member(file, name, path)
    if not isinstance(dataset, h5py.Dataset) or dataset.dtype != dtype or dataset.ndim != 1:
        raise PliantError(f"{path} is not a Pliant session: its {name} have another layout.")
    if dataset.nbytes > MAX_LOG_BYTES:
        raise PliantError(f"{path} is too large: its {name} take more than {MAX_LOG_BYTES >> 20} MB.")
    return reader.read_log(name, dataset)


def _to_builtin(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [_to_builtin(item) for item in value]
    return value.decode(errors="replace") if isinstance(value, bytes) else value
