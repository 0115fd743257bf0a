"""A session with no window, as `pliant run` has it."""

import math
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from pliant_app.answers import AnswerReader
from pliant_app.cameras import CameraSpec
from pliant_app.devices import Device
from pliant_app.rig import Rig, RigSettings
from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import Hoisted, Intent, PlayClip, Proceed, Quit, StartTask, Stop
from pliant_core.control.messages import QUIT_REASON, Event, Status
from pliant_core.control.plan import SETTLING_TIME_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, Mode
from pliant_core.robot import load_robot

SIMULATED_CALIBRATION_NOTICE = (
    "The twin is a mismatched robot with a simulated calibration; --uncalibrated withholds that."
)
CONTROLLER_TIMEOUT_S = 10.0
ANSWER_DELAY_S = 0.5
"""Input is ignored for this long after an answer, while the status may still show the answered prompt."""
PROMPT_INTERVAL_S = 2.0
"""Prompts that hold a changing value are shown no more often than this."""


@dataclass
class RunResult:
    """How a run went."""

    outcome: str = "completed"
    """`completed`, or else `held`, `stopped` or `fell`, with the cause in `fault`."""
    fault: str = ""
    source_kind: str = ""
    balanced_s: float = 0.0
    """On the robot's clock."""
    trips: list[dict[str, Any]] = field(default_factory=list)
    task: str | None = None
    success: bool | None = None
    scores: dict[str, float | None] = field(default_factory=dict)
    score_basis: dict[str, str] = field(default_factory=dict)
    """What each score rests on: truth, a load cell or the estimate."""
    task_outcome: str = ""
    posture: str | None = None
    held_s: float = 0.0
    """In the posture."""
    link_error_mm: float | None = None
    """A clip's mean link error in the pelvis' frame."""
    clip_warnings: list[str] = field(default_factory=list)
    """What the robot cannot follow of the clip."""
    recording: str | None = None
    lost_rows: int = 0
    black_box: str | None = None
    recorder_error: str = ""
    is_interrupted: bool = False
    """Whether a signal ended the run."""
    earlier_trials: list[RunResult] = field(default_factory=list)
    """Of a run with several `tasks`."""


def load_clip(robot: str, path: Path) -> PlayClip:
    """Return the intent that plays a clip's file."""
    from pliant_core.teleop.clips import make_clip_intent
    from pliant_recordings.clips import read_clip

    loaded_robot = load_robot(robot)
    clip = read_clip(path, loaded_robot)
    return make_clip_intent(loaded_robot, path.stem, clip.fps, clip.position, clip.quat_wxyz, clip.q)


def run_session(
    settings: RigSettings,
    print_line: Callable[[str], None] = lambda line: None,
    devices: Sequence[Device] = (),
    clip: PlayClip | None = None,
    tasks: Sequence[StartTask] = (),
) -> RunResult:
    """Run a rig until its plan or clip is over, the endpoint stops, or Ctrl-C. Call it from the main thread.

    Over a balancing real robot it ends only once "hoisted" is typed on standard input. `tasks` are started
    in turn, on hardware each by the operator's Enter, for a plan whose own task is deferred.
    """
    with _collect_signals() as signals:
        rig = Rig(replace(settings, plan=msgspec.structs.replace(settings.plan, unattended=True)))
        if rig.is_adopted:
            raise PliantError(
                f"A controller is already running for {rig.endpoint_url}. "
                f"Take it over with `pliant console --connect {rig.endpoint_url}`."
            )
        with rig, ControllerClient(rig.controller_url, rows=False) as client, ExitStack() as attachments:
            for device in devices:
                attachments.enter_context(device.attach(rig, print_line))
            for feed in rig.cameras.values():  # The plan starts once the client polls.
                feed.wait_for_frame(lambda: signals or rig.describe_failure())
            terminal = Terminal(rig, client, print_line, tasks)
            terminal.follow_controller(signals, devices, clip)
    if client.closing and client.closing.error:
        raise PliantError(client.closing.reason)
    for result in (*terminal.result.earlier_trials, terminal.result):
        result.source_kind = terminal.result.source_kind
        if client.description and client.description.lockstep and result.recording:
            _render_twin_cameras(Path(result.recording), settings.cameras)
    return terminal.result


def _render_twin_cameras(session_path: Path, cameras: Sequence[CameraSpec]) -> None:
    """Record the twin's cameras after a lockstep run, which is faster than they can render."""
    for spec in cameras:
        if spec.kind == "twin":
            from pliant_recordings import open_session
            from pliant_twin.playback import render_twin_video

            with open_session(session_path) as session:
                render_twin_video(session, spec.name, is_on_head=spec.is_on_head)


class Terminal:
    """The terminal interface: prints events and prompts, and forwards typed answers."""

    def __init__(
        self,
        rig: Rig,
        client: ControllerClient,
        print_line: Callable[[str], None],
        tasks: Sequence[StartTask] = (),
    ) -> None:
        self._tasks, self._started_count, self._finished_count = tasks, 0, 0
        self._is_start_pending = False
        self._rig, self._client, self._print_line = rig, client, print_line
        self.result = RunResult()
        if task := rig.settings.plan.task:
            self.result.task, self.result.success = task.name, False
        if posture := rig.settings.plan.posture:
            self.result.posture, self.result.success = posture.name, False
        self._shown_prompt, self._shown_at = "", time.monotonic()
        self._engaged_s: float | None = None
        self._clip_s = math.inf
        self._answers = AnswerReader()
        self._question, self._answered_at = "", -math.inf

    def follow_controller(self, signals: list[int], devices: Sequence[Device], clip: PlayClip | None) -> None:
        """Follow the controller until it has ended."""
        client, received_at = self._client, time.monotonic()
        while not client.closing:
            if messages := client.poll(0.02 if devices else 0.1):
                received_at = time.monotonic()
            elif failure := self._rig.describe_failure():
                raise PliantError(failure)
            elif client.description and time.monotonic() - received_at > CONTROLLER_TIMEOUT_S:
                raise PliantError(f"The controller has not answered for {CONTROLLER_TIMEOUT_S:g} s.")
            for message in messages:
                if isinstance(message, Event):
                    self._record_event(message)
                elif isinstance(message, Status):
                    self._record_status(message)
            self.result.is_interrupted |= bool(signals)
            if signals and not client.status:
                return
            if signals and client.send(Quit()):
                signals.clear()
                self._shown_prompt = ""
            if client.status:
                self._handle_prompts(client.status)
                if clip and client.status.ready and client.send(clip):
                    self.result.clip_warnings, clip = list(clip.warnings), None
            for device in devices:
                for intent in device.poll():
                    self._send_intent(intent)
        self.result.source_kind = client.description.source_kind if client.description else ""

    def _send_intent(self, intent: Intent) -> None:
        if isinstance(intent, Stop):
            self._rig.stop(intent.reason)
        self._client.send(intent)

    def _record_event(self, event: Event) -> None:
        result = self.result
        self._print_line(f"{event.time_s:8.2f} s  {event.text}")
        if "guard" in event.data and event.kind != "limit":
            result.trips.append({"time_s": event.time_s, "text": event.text, **event.data})
        if self._finished_count < self._started_count and event.kind == "task" and "outcome" in event.data:
            self._finished_count += 1
        if self._is_start_pending and event.kind in ("task", "refused"):
            self._is_start_pending = False
            if event.kind == "refused":
                self._client.send(Quit())
        if event.kind == "fall":
            result.outcome = "fell"
        if "clip" in event.data:
            result.link_error_mm = event.data["link_error_mm"]
        if "posture" in event.data and result.posture:
            result.held_s = event.data["held_s"]
            result.success = event.data["completed"] and not result.fault

    def _record_status(self, status: Status) -> None:
        result = self.result
        if status.mode in BALANCING:
            if self._engaged_s is None:
                self._engaged_s = status.time_s
                if self._rig.settings.simulates_calibration:
                    self._print_line(SIMULATED_CALIBRATION_NOTICE)
            result.balanced_s = round(status.time_s - self._engaged_s, 2)
        if status.mode is Mode.STOPPED or (status.mode is Mode.DAMPING and status.fault):
            result.outcome, result.fault = "fell" if result.outcome == "fell" else "stopped", status.fault
        elif status.mode is Mode.HOLD and not result.fault and status.fault != QUIT_REASON:
            result.outcome, result.fault = "held", status.fault
        if status.clip:
            self._clip_s = status.time_s
        elif status.time_s > self._clip_s + SETTLING_TIME_S and not status.quitting:
            self._client.send(Quit())
        # Until a started task has finished, the status may still describe the previous one.
        if (task := status.task) and self._finished_count == self._started_count:
            result.success, result.scores, result.task_outcome = (
                task.success,
                task.score_values(),
                task.outcome,
            )
            result.score_basis = {score.name: score.basis for score in task.scores}
        if recorder := status.recorder:
            if recorder.error and recorder.error != result.recorder_error:
                self._print_line(recorder.error)
            result.recording, result.lost_rows = recorder.path or result.recording, recorder.lost_rows
            result.black_box, result.recorder_error = recorder.black_box or result.black_box, recorder.error

    def _handle_prompts(self, status: Status) -> None:
        task = status.task if status.task and not status.task.done else None
        source = self._client.description
        is_shutting_down = (
            status.quitting and status.mode is Mode.HOLD and source and source.source_kind == "hardware"
        )
        is_waiting = bool(task and task.waiting)
        question = "hoisted" if is_shutting_down else task.prompt if task and is_waiting else ""
        start_prompt = self._advance_tasks(status)
        question = question or start_prompt
        is_settling = time.monotonic() - self._answered_at < ANSWER_DELAY_S
        if question and question != self._question:
            self._answers.discard_input()
            self._answered_at, is_settling = -math.inf, False
        self._question = question
        if is_shutting_down:
            self._show_prompt(
                f'{status.prompt} Type "hoisted" to do so; "stop" drops the robot.', is_urgent=True
            )
        elif task:
            self._show_prompt(task.prompt + is_waiting * " Then press Enter.", is_urgent=True)
        elif start_prompt:
            self._show_prompt(start_prompt, is_urgent=True)
        elif status.arming or not status.link.connected:
            self._show_prompt(status.prompt, is_urgent=False)
        answers = self._answers.read_answers() if question else []
        if "stop" in answers:
            self._send_intent(Stop())
        elif ("hoisted" if is_shutting_down else "") in answers and not is_settling:
            if start_prompt:
                self._start_next_task()
            else:
                self._client.send(Hoisted() if is_shutting_down else Proceed())
            self._answered_at = time.monotonic()

    def _advance_tasks(self, status: Status) -> str:
        """Between trials: quit after the last, start the next on a twin, or return the prompt for hardware."""
        is_recording = status.recorder and status.recorder.recording
        is_busy = self._started_count > self._finished_count or (status.task and not status.task.done)
        if not self._tasks or is_busy or is_recording or status.quitting or not status.ready:
            return ""
        if self._started_count == len(self._tasks):
            self._client.send(Quit())
        elif self._client.description and self._client.description.source_kind == "twin":
            self._start_next_task()
        else:
            return f"Trial {self._started_count + 1} of {len(self._tasks)}. Press Enter to start it."
        return ""

    def _start_next_task(self) -> None:
        task, previous = self._tasks[self._started_count], self.result
        if self._client.send(task):
            if self._started_count:
                earlier = [*previous.earlier_trials, replace(previous, earlier_trials=[])]
                self.result, self._engaged_s = (
                    RunResult(task=task.name, success=False, earlier_trials=earlier),
                    None,
                )
            self._started_count, self._is_start_pending = self._started_count + 1, True

    def _show_prompt(self, prompt: str, is_urgent: bool) -> None:
        if prompt != self._shown_prompt and (
            is_urgent or time.monotonic() - self._shown_at > PROMPT_INTERVAL_S
        ):
            self._shown_prompt, self._shown_at = prompt, time.monotonic()
            self._print_line(prompt)


@contextmanager
def _collect_signals() -> Iterator[list[int]]:
    """Collect the signals that would end the process, so that it shuts down cleanly instead."""
    received: list[int] = []
    previous_handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
