"""The calibration that the operator has applied to a robot, which later starts use by themselves."""

import hashlib
from pathlib import Path

import msgspec

from pliant_core.files import replace_content
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot.calibration import (
    NOMINAL,
    Calibration,
    encode_calibration,
    load_calibration,
    validate_for_control,
)
from pliant_core.robot.description import Robot
from pliant_core.workspace import get_workspace


def load_control_calibration(path: Path, robot: Robot) -> Calibration:
    """Read a calibration, and refuse one that is for another robot or unsafe to control with."""
    calibration = load_calibration(path, robot)
    if msgspec.structs.replace(calibration, format_version=NOMINAL.format_version, robot="") == NOMINAL:
        raise PliantError(f"{path} holds no calibrated value; make a calibration with `pliant calibrate`.")
    validate_for_control(calibration, robot, str(path))
    return calibration


def get_active_path(robot: Robot, endpoint_url: str) -> Path:
    """A physical robot is known by its profile's name and its endpoint's address. The file may not exist."""
    return (
        get_workspace()
        / "calibrations"
        / f"{robot.name}-{hashlib.sha256(endpoint_url.encode()).hexdigest()[:8]}.toml"
    )


def store_active_calibration(robot: Robot, endpoint_url: str, calibration: Calibration | None) -> None:
    """Save `calibration` for later starts on `endpoint_url`. None deletes the saved copy."""
    path = get_active_path(robot, endpoint_url)
    if calibration:
        replace_content(path, encode_calibration(calibration).encode())
    else:
        path.unlink(missing_ok=True)
