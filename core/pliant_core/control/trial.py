"""Runs a task inside the controller, and has it recorded."""

import msgspec

from pliant_core.command import Command, Ranges
from pliant_core.control.event_queue import EventQueue
from pliant_core.control.intents import StartRecording, StartTask, StopRecording
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.states import PolicyOutput, Sensors
from pliant_core.link.truth import Truth
from pliant_core.robot import Robot
from pliant_core.tasks.catalog import make_task
from pliant_core.tasks.records import TaskStatus
from pliant_core.tasks.task import Task


class Trial:
    """The running task, or else the last one's result."""

    def __init__(self, robot: Robot, event_queue: EventQueue, simulated: bool) -> None:
        self._robot, self._event_queue, self._is_simulated = robot, event_queue, simulated
        self._task: Task | None = None
        self._result: TaskStatus | None = None
        self._is_recorded, self._time_s = False, 0.0

    @property
    def is_running(self) -> bool:
        return self._task is not None

    @property
    def is_commanding(self) -> bool:
        """Whether a task generates the command, and not only scores the operator's."""
        return self._task is not None and not self._task.is_handed_over

    def get_status(self) -> TaskStatus | None:
        """Return the progress or the result, if any task has run."""
        return _get_task_status(self._task) if self._task else self._result

    def start(self, intent: StartTask, command: Command, ranges: Ranges, record: bool) -> None:
        """Start a task from the operator's command. With `record`, it gets a session of its own."""
        if self._task:
            raise PliantError("A task is already running.")
        self._task = task = make_task(
            intent.name,
            self._robot,
            intent.parameters,
            command=command,
            simulated=self._is_simulated,
            attended=intent.attended,
            seed=intent.seed,
            ranges=ranges,
        )
        self._is_recorded, self._time_s = record, 0.0
        if record:
            self._event_queue.reports.append(
                StartRecording(None, intent.name, intent.operator, intent.notes, condition=intent.condition)
            )
        data = {
            "name": intent.name,
            "settings": task.settings,
            "operator": intent.operator,
            "notes": intent.notes,
            "seed": intent.seed,
        }
        self._event_queue.report_event("task", f"{intent.name} started", data)

    def step(
        self, dt: float, decision: PolicyOutput, sensors: Sensors, truth: Truth | None, current: Command
    ) -> Command | None:
        """Return the task's next command, clipped, or None if the operator's `current` one was in force."""
        task = self._require_task()
        self._time_s += dt
        if was_handed_over := task.is_handed_over:
            task.command = current
        command = task.step(self._time_s, decision, sensors, truth).clip_to_ranges(self._robot)
        self._event_queue.requests += task.take_requests()
        if task.done:
            self._finish_task(task, aborted=False)
        return None if was_handed_over else command

    def confirm_prompt(self) -> None:
        """Confirm the task's current prompt."""
        self._require_task().confirm_prompt()

    def abort(self, reason: str) -> None:
        """End the running task, if there is one."""
        if task := self._task:
            task.abort(reason)
            self._event_queue.requests += task.take_requests()
            self._finish_task(task, aborted=True)

    def _require_task(self) -> Task:
        if not self._task:
            raise PliantError("No task is running.")
        return self._task

    def _finish_task(self, task: Task, aborted: bool) -> None:
        self._task = None
        self._result = result = _get_task_status(task)
        task.close()
        data = {
            "name": result.name,
            "outcome": "aborted" if aborted else "success" if result.success else "failure",
            "success": result.success,
            "scores": result.score_values(),
            "status": msgspec.to_builtins(result),
        }
        self._event_queue.report_event("task", f"{result.name}: {result.outcome}", data)
        if self._is_recorded:
            self._event_queue.reports.append(StopRecording())


def _get_task_status(task: Task) -> TaskStatus:
    try:
        return task.get_status()
    except Exception as error:  # An exception in a score must not terminate the control process.
        problem = f"its scores failed: {error!r}"
        return TaskStatus(
            name=task.name,
            step=task.phase,
            prompt=task.prompt,
            waiting=False,
            progress=0.0,
            scores=[],
            done=task.done,
            outcome=problem,
        )
