"""The base class of tasks: a procedure that runs one tick at a time, prompts, and separate scoring."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from pliant_core.command import RANGES, Command, Ranges
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.states import PolicyOutput, Sensors
from pliant_core.link.messages import Push, Stage, TwinRequest
from pliant_core.link.truth import Truth
from pliant_core.robot import Robot
from pliant_core.tasks.load_cell import LoadCell
from pliant_core.tasks.observation import Observation, RunningMean, build_observation
from pliant_core.tasks.records import Basis, Coverage, Parameter, Score, Setting, TaskStatus
from pliant_core.tasks.settings import resolve_settings

Steps = Iterator[None]
"""A part of a procedure. Each `yield` ends a tick."""
PARTNER = "task"
"""The name of the simulated partner's push."""
UNATTENDED_PROMPT_S = 8.0
"""How long a prompt is shown when no operator is present to confirm it."""
JOINT_SPEED = 0.6
"""rad/s, the mean joint speed of `move_to`."""
LOAD_CELL = Parameter("load_cell", "", "The address of a load cell's stream, to score the force with.")
CONTROL = Parameter(
    "control", "robot", "Who moves the robot: the task, or an operator.", choices=("robot", "operator")
)
OPERATOR_TIMEOUT_S = 900.0


class TaskError(Exception):
    """The procedure cannot continue. The task runs `restore_posture` and fails with this message."""


class Task(ABC):
    """A guided trial.

    `procedure` moves the robot and sees only `estimate` and `sensors`, so it runs the same on hardware.
    `observe` and `scores` judge it, and may see the twin's truth.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]

    def __init__(
        self,
        robot: Robot,
        settings: Mapping[str, Setting],
        command: Command,
        simulated: bool,
        attended: bool,
        seed: int,
        ranges: Ranges = RANGES,
    ) -> None:
        self.robot = robot
        self.ranges = ranges
        """Those of the policy's command."""
        self.settings = resolve_settings(self.parameters, settings)
        self.command = replace(command, forward=0.0, sideways=0.0, turn=0.0, follow=False).clip_to_ranges(
            robot
        )
        self.seed = seed
        self.done = False
        self.estimate: PolicyOutput
        self.sensors: Sensors
        self.time_s = self.dt = 0.0
        self.phase, self.prompt, self.progress = "start", "Stand clear of the robot.", 0.0
        self.basis: Basis = "estimate"
        """The source of the latest `Observation`."""
        self.is_operated = self.settings.get(CONTROL.name) == "operator"
        """The procedure then calls `delegate_to_operator`, and `restore_posture` is not run."""
        self.is_handed_over = False
        """The operator's command moves the robot now, and `command` follows it."""
        self._is_simulated, self._is_attended = simulated, attended
        self._is_waiting = self._has_fallen = self._has_started = False
        self._failure = ""
        self._requests: list[TwinRequest] = []
        self._steps = self._run_procedure()
        self.prepare()
        self._load_cell = LoadCell(str(url)) if (url := self.settings.get(LOAD_CELL.name)) else None

    @abstractmethod
    def prepare(self) -> None:
        """Set the task's own state up, before the first tick."""

    @abstractmethod
    def procedure(self) -> Steps:
        """Run the trial by setting `command`; raise `TaskError` to fail."""

    def restore_posture(self) -> Steps:
        """Return the robot to a safe posture, after success or a `TaskError`."""
        yield from ()

    @abstractmethod
    def observe(self, observation: Observation) -> None:
        """Update the scores with one tick."""

    @abstractmethod
    def scores(self) -> list[Score]:
        """Return the current scores. The task succeeds if each that has a goal has passed."""

    def get_coverage(self) -> Coverage | None:
        """Return the map of a task that has one."""
        return None

    def describe_outcome(self) -> str:
        """Return the outcome of a trial that passed, in words."""
        return "passed"

    def step(
        self, time_s: float, policy_output: PolicyOutput, sensors: Sensors, truth: Truth | None
    ) -> Command:
        """Advance by a tick, and return the command for the next."""
        if self.done:
            return self.command
        self.dt, self._has_started = min(time_s - self.time_s, 0.05) if self._has_started else 0.0, True
        self.time_s, self.estimate, self.sensors = time_s, policy_output, sensors
        observation = build_observation(
            policy_output, truth, self._load_cell.read_force() if self._load_cell else None
        )
        self.basis, self._has_fallen = observation.basis, self._has_fallen or observation.fallen
        self.observe(observation)
        next(self._steps, None)
        return self.command

    def confirm_prompt(self) -> None:
        """Continue after the operator has completed the prompt's action."""
        self._is_waiting = False

    def abort(self, reason: str) -> None:
        """End at once, as a failure."""
        if not self.done:
            self._failure = f"aborted: {reason}"
            self._finish_task()

    def take_requests(self) -> list[TwinRequest]:
        """Return and clear the queued requests for the twin's simulated partner."""
        requests, self._requests = self._requests, []
        return requests

    def get_status(self) -> TaskStatus:
        """Return the progress, and at the end the outcome."""
        scores = [
            *self.scores(),
            make_goal_score("falls", "Falls", float(self._has_fallen), "", self.basis, at_most=0),
        ]
        failed_scores = [_describe_failed_score(score) for score in scores if score.goal and not score.passed]
        problem = self._failure or "; ".join(failed_scores)
        return TaskStatus(
            name=self.name,
            step=self.phase,
            prompt=self.prompt,
            waiting=self._is_waiting,
            progress=float(self.progress),
            scores=scores,
            done=self.done,
            success=self.done and not problem,
            outcome=(problem or self.describe_outcome()) if self.done else "",
            coverage=self.get_coverage(),
            teleoperated=self.is_handed_over,
        )

    def close(self) -> None:
        """Close the load cell's socket."""
        if self._load_cell:
            self._load_cell.close()
            self._load_cell = None

    def get_numeric_setting(self, name: str) -> float:
        """Return a numeric setting."""
        return float(self.settings[name])

    def compute_net_force(self) -> Array:
        """Return the estimated force summed over the sites, in the heading frame."""
        return self.estimate.wrench[:, :3].sum(axis=0)

    def set_prompt(self, phase: str, prompt: str, progress: float | None = None) -> None:
        """Set `phase` and `prompt`. After a failure, the prompt is prefixed with its cause."""
        self.phase, self.prompt = phase, f"Failed: {self._failure}. {prompt}" if self._failure else prompt
        self.progress = self.progress if progress is None else progress

    def request_partner_action(self, request: TwinRequest) -> None:
        """On the twin, have the simulated partner do what the prompt asks of a person."""
        if self._is_simulated:
            self._requests.append(request)

    def ask(self, phase: str, prompt: str, request: TwinRequest | None = None) -> Steps:
        """Prompt a person, and wait until they have done it."""
        self.set_prompt(phase, prompt)
        if self._is_simulated:
            self._requests += [request] if request else []
        elif self._is_attended:
            self._is_waiting = True
            while self._is_waiting:
                yield
        else:
            yield from self.pause(UNATTENDED_PROMPT_S)

    def delegate_to_operator(self, prompt: str, is_complete: Callable[[], bool]) -> Steps:
        """Let the operator move the robot until they confirm the prompt, or the scores say `is_complete`."""
        self.set_prompt("operate", prompt)
        self.is_handed_over = self._is_waiting = True
        for _ in self.iterate_fractions(OPERATOR_TIMEOUT_S):
            yield
            if is_complete() or not self._is_waiting:
                return
        raise TaskError(f"the operator did not finish in {OPERATOR_TIMEOUT_S:g} s")

    def iterate_fractions(self, seconds: float) -> Iterator[float]:
        """Yield the elapsed fraction of `seconds`, up to 1. The caller must `yield` once per iteration."""
        elapsed_s = 0.0
        while elapsed_s < seconds:
            elapsed_s += self.dt
            yield float(min(elapsed_s / seconds, 1.0))

    def pause(self, seconds: float) -> Steps:
        """Keep the command."""
        for _ in self.iterate_fractions(seconds):
            yield

    def average_forces(self, seconds: float) -> Generator[None, None, Array]:
        """Return the mean estimated force at each site over `seconds`."""
        mean = RunningMean()
        for _ in self.iterate_fractions(seconds):
            mean.add(self.estimate.wrench[:, :3])
            yield
        return mean.value

    def move_to(self, posture: Array | None = None) -> Steps:
        """Ease into a posture, by default the present one, upright and at full height."""
        start = self.command
        posture_change = np.asarray(start.posture if posture is None else posture) - start.posture
        size = max(np.abs(posture_change).max(), 4 * start.squat, 2 * abs(start.lean))
        for fraction in map(compute_smoothstep, self.iterate_fractions(size / JOINT_SPEED)):
            squat, lean = (1 - fraction) * start.squat, (1 - fraction) * start.lean
            self.command = replace(
                start, posture=start.posture + fraction * posture_change, squat=squat, lean=lean
            )
            yield
        yield from self.pause(0.8 if size > 0.01 else 0.0)

    def _run_procedure(self) -> Steps:
        try:
            yield from self.procedure()
        except TaskError as error:
            self._failure = str(error)
        self._end_walk()
        if not self.is_operated:
            yield from self.restore_posture()
        self.progress = 1.0
        self._finish_task()

    def _end_walk(self) -> None:
        self.command = replace(self.command, forward=0.0, sideways=0.0, turn=0.0, follow=False)

    def _finish_task(self) -> None:
        self.done, self._is_waiting, self.is_handed_over = True, False, False
        self._end_walk()
        self.phase, self.prompt = "done", "The trial is over."
        self.request_partner_action(Push(PARTNER))
        self.request_partner_action(Stage())


def compute_smoothstep(fraction: float) -> float:
    """Map `fraction` from 0 to 1 with zero slope at both ends."""
    return fraction * fraction * (3 - 2 * fraction)


def make_goal_score(
    name: str,
    label: str,
    value: float | None,
    unit: str,
    basis: Basis,
    at_least: float | None = None,
    at_most: float | None = None,
) -> Score:
    """Return a score that has a goal."""
    if at_least is not None:
        goal, passed = f"≥ {at_least:g}", value is not None and value >= at_least
    else:
        goal, passed = f"≤ {at_most:g}", value is not None and value <= (at_most or 0)
    if value is None:
        return Score(name, label, None, unit, goal, None, basis)
    return Score(name, label, float(value), unit, goal, bool(passed), basis)


def _describe_failed_score(score: Score) -> str:
    measurement = "was not measured" if score.value is None else f"was {score.value:.3g} {score.unit}".strip()
    return f"{score.label[0].lower()}{score.label[1:]} {measurement}, and the goal is {score.goal}"
