"""A lab's own tasks, from Python files that the user names and from installed packages."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pliant_core.interfaces.errors import PliantError
from pliant_core.plugins import load_plugins

if TYPE_CHECKING:
    from numpy.random import Generator

    from pliant_core.tasks.task import Task

ENTRY_POINT_GROUP = "pliant.tasks"
FILES_VARIABLE = "PLIANT_TASK_FILES"
"""Passes the files on to the controller, the twin and the window's workers."""


@dataclass(frozen=True)
class TaskPlugin:
    """A task, and the scenes that it stages on the twin."""

    task: type[Task]
    scenes: Mapping[str, Callable[[dict[str, float], Generator], Any]] = field(default_factory=dict)
    """By name, what makes a `pliant_twin.scenes.scene.Scene` from a `Stage` request's settings."""


def register_task_files(paths: Sequence[Path]) -> None:
    """Have this process and its children load `paths`, which they will execute."""
    for path in paths:
        if not path.is_file():
            raise PliantError(f"The task file {path} does not exist.")
        if os.pathsep in str(path.resolve()):
            raise PliantError(f'The path of the task file {path.resolve()} must not contain "{os.pathsep}".')
    if paths:
        os.environ[FILES_VARIABLE] = os.pathsep.join(str(path.resolve()) for path in paths)


def load_task_plugins() -> list[TaskPlugin]:
    """Return the installed and registered plug-ins. Only the first call executes them."""
    return _load_once(os.environ.get(FILES_VARIABLE, ""))


@cache
def _load_once(paths: str) -> list[TaskPlugin]:
    return load_plugins(TaskPlugin, ENTRY_POINT_GROUP, map(Path, filter(None, paths.split(os.pathsep))))
