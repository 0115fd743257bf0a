"""The twin profiles in the workspace."""

from pathlib import Path

from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_core.robot.calibration import load_calibration
from pliant_core.workspace import get_workspace


def list_twins(robot: Robot) -> list[Path]:
    """Return those that load for a robot, newest first."""

    def is_compatible(path: Path) -> bool:
        try:
            load_calibration(path, robot)
        except PliantError:
            return False
        return True

    paths = filter(is_compatible, (get_workspace() / "twins").glob("[!.]*.toml"))
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)
