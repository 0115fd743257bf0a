"""Adds a robot to the workspace, checks it, and saves corrections to its profile."""

import itertools
import re
import shutil
import tempfile
from pathlib import Path

import msgspec

from pliant_core.files import replace_content
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot, load_robot
from pliant_core.robot.description import PROFILE_FILE
from pliant_core.workspace import ensure_directory
from pliant_resources import get_resource_path
from pliant_twin.robot_import.checks import build_standing_world, find_problems
from pliant_twin.robot_import.proposal import propose_profile
from pliant_twin.robot_import.reading import read_model
from pliant_twin.robot_import.report import RobotReport
from pliant_twin.robot_import.skeleton import find_skeleton
from pliant_twin.robot_import.writing import write_mjcf, write_profile

NAME = re.compile(r"[A-Za-z0-9][\w-]{0,59}", re.ASCII)


def add_robot(model: Path, name: str | None = None) -> RobotReport:
    """Create a robot's directory from an MJCF or URDF. It is kept even if a check fails, to be corrected."""
    robots_directory = ensure_directory("robots")
    name = choose_unused_name(name, model, robots_directory)
    skeleton = find_skeleton(read_model(model))
    profile = propose_profile(skeleton, name)
    with tempfile.TemporaryDirectory(dir=robots_directory, prefix=".") as temporary_directory:
        staged = Path(temporary_directory) / name
        staged.mkdir()
        (staged / profile.model).write_text(write_mjcf(skeleton, profile), encoding="utf-8")
        (staged / PROFILE_FILE).write_text(write_profile(profile, skeleton.notes), encoding="utf-8")
        report = check_robot(Robot(staged))
        staged.rename(robots_directory / name)
    return msgspec.structs.replace(report, folder=str(robots_directory / name), notes=tuple(skeleton.notes))


def check_robot(robot: Robot) -> RobotReport:
    """Run every check on a robot."""
    problems = tuple(find_problems(robot))
    shipped = (load_robot(directory.name) for directory in get_resource_path("robots").iterdir())
    return RobotReport(
        name=robot.name,
        folder=str(robot.directory),
        joints=robot.joints,
        mass_kg=round(robot.mass, 3),
        height_m=round(float(build_standing_world(robot).data.qpos[2]), 3),
        fits_policy_of=next((other.name for other in shipped if other.hash == robot.hash), ""),
        notes=(),
        problems=problems,
        ok=not problems,
    )


def save_profile(directory: Path, text: str) -> RobotReport:
    """Replace a robot's profile, unless the new text does not load."""
    directory = Path(directory)
    if directory.resolve().is_relative_to(get_resource_path("robots").resolve()):
        raise PliantError(
            f"{directory.name} ships with Pliant; add its model under a name of your own to change it."
        )
    with tempfile.TemporaryDirectory(dir=directory.parent, prefix=".") as temporary_directory:
        staged = Path(shutil.copytree(directory, Path(temporary_directory) / directory.name))
        (staged / PROFILE_FILE).write_text(text, encoding="utf-8")
        try:
            report = check_robot(Robot(staged))
        except PliantError as error:
            raise PliantError(str(error).replace(str(staged), str(directory))) from error
    replace_content(directory / PROFILE_FILE, text.encode())
    return msgspec.structs.replace(report, folder=str(directory))


def choose_unused_name(name: str | None, model: Path, robots_directory: Path) -> str:
    def is_taken(candidate: str) -> bool:
        return (robots_directory / candidate).exists() or (get_resource_path("robots") / candidate).exists()

    if name is None:
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", model.stem)[:50].strip("_-") or "robot"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return next(candidate for candidate in names if not is_taken(candidate))
    if not NAME.fullmatch(name):
        raise PliantError(f'"{name}" cannot name a robot; use up to 60 letters, digits, "_" and "-".')
    if is_taken(name):
        raise PliantError(f'There already is a robot "{name}"; choose another name.')
    return name
