"""The tasks, by name."""

from collections.abc import Mapping

from pliant_core.command import RANGES, Command, Ranges
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_core.tasks.box import Box
from pliant_core.tasks.cart import Cart
from pliant_core.tasks.known_weight import KnownWeight
from pliant_core.tasks.payload import Payload
from pliant_core.tasks.plugins import load_task_plugins
from pliant_core.tasks.pushing import PushStanding, PushWalking
from pliant_core.tasks.records import Setting
from pliant_core.tasks.squat import Squat
from pliant_core.tasks.task import Task
from pliant_core.tasks.wiping import Wiping

_ALL: tuple[type[Task], ...] = (PushStanding, PushWalking, Wiping, Squat, Payload, Box, Cart, KnownWeight)
TASKS = {task.name: task for task in _ALL}
"""The built-in tasks."""


def load_tasks() -> dict[str, type[Task]]:
    """Return the built-in tasks and those of the plug-ins."""
    tasks = dict(TASKS)
    for task in (plugin.task for plugin in load_task_plugins()):
        if not (isinstance(task, type) and issubclass(task, Task)):
            raise PliantError(f"A TaskPlugin needs a subclass of Task, not {task!r}.")
        attributes = [name for name in ("name", "title", "summary", "parameters") if not hasattr(task, name)]
        if missing := attributes + sorted(task.__abstractmethods__):
            raise PliantError(f"The task class {task.__name__} lacks {', '.join(missing)}.")
        if tasks.setdefault(task.name, task) is not task:
            raise PliantError(f'Two tasks are named "{task.name}".')
    return tasks


def make_task(
    name: str,
    robot: Robot,
    settings: Mapping[str, Setting] | None = None,
    *,
    command: Command | None = None,
    simulated: bool = False,
    attended: bool = False,
    seed: int = 0,
    ranges: Ranges = RANGES,
) -> Task:
    """Return a task that starts from the operator's `command`, and keeps its stiffnesses.

    `simulated` lets the twin play the partner. Otherwise prompts wait for `confirm_prompt` if `attended`,
    and for a few seconds if not.
    """
    if name not in (tasks := load_tasks()):
        raise PliantError(f'No task "{name}"; choose from {", ".join(tasks)}.')
    return tasks[name](robot, settings or {}, command or Command(), simulated, attended, abs(seed), ranges)
