"""Copies a robot into the workspace with grippers or hands in its profile."""

import re
import shutil
import tempfile
from pathlib import Path

import msgspec
import tomli_w
from msgspec.structs import replace

from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.description import PROFILE_FILE
from pliant_core.robot.end_effectors import EffectorLink, EndEffector
from pliant_core.workspace import ensure_directory
from pliant_resources import get_resource_path
from pliant_twin.robot_import.add import choose_unused_name


def list_end_effector_kinds() -> list[str]:
    return sorted(path.stem for path in get_resource_path("end_effectors").iterdir())


def equip_robot(robot: Robot, kind: str, name: str | None = None) -> Robot:
    """Return a new robot with an end effector of `kind` on each wrist. The same policies fit it."""
    if kind not in (kinds := list_end_effector_kinds()):
        raise PliantError(f'No end effector "{kind}"; choose from {", ".join(kinds)}.')
    if robot.effector_joints:
        raise PliantError(f"{robot.name} already has end effectors.")
    left = msgspec.toml.decode(
        get_resource_path("end_effectors", f"{kind}.toml").read_bytes(), type=EndEffector
    )
    right = replace(left, links={name: _mirror_link(link) for name, link in left.links.items()})
    tables = msgspec.to_builtins({"end_effectors": dict(zip(SIDES, (left, right), strict=True))})
    robots_directory = ensure_directory("robots")
    name = choose_unused_name(name, Path(f"{robot.name}_{kind}"), robots_directory)
    text = re.sub(r"(?m)^name *=.*$", f'name = "{name}"', robot.profile_text, count=1)
    with tempfile.TemporaryDirectory(dir=robots_directory, prefix=".") as temporary_directory:
        staged = shutil.copytree(
            robot.directory, Path(temporary_directory) / name, copy_function=shutil.copyfile
        )
        (staged / PROFILE_FILE).write_text(f"{text}\n{tomli_w.dumps(tables)}", encoding="utf-8")
        Robot(staged)
        return Robot(staged.rename(robots_directory / name))


def _mirror_link(link: EffectorLink) -> EffectorLink:
    """Reflect a link in the x-z plane, which reverses the other two components of a rotation's axis."""
    (x, y, z), offset, extent = link.axis, link.offset, link.extent
    return replace(
        link,
        axis=(0 - x, y, 0 - z),
        offset=(offset[0], 0 - offset[1], offset[2]),
        extent=(extent[0], 0 - extent[1], extent[2]),
    )
