"""`pliant run --repeat N --condition NAME`: a series of trials, each a session in the library."""

import getpass
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from pliant_app.answers import AnswerReader
from pliant_app.headless import Device, RunResult, run_session
from pliant_app.rig import RigSettings
from pliant_core.control.intents import PlayClip, StartRecording
from pliant_core.interfaces.errors import PliantError


def run_trials(
    settings: RigSettings,
    trial_count: int,
    condition: str = "",
    print_line: Callable[[str], None] = lambda line: None,
    devices: Sequence[Device] = (),
    clip: PlayClip | None = None,
) -> list[RunResult]:
    """Run `settings.plan` `trial_count` times, or until Ctrl-C. Call it from the main thread.

    Trial i has the seed `settings.seed` + i, which also draws its own twin. On hardware the operator starts
    each trial with Enter, a task's trials share one engagement, and a hold or a stop ends the series.
    """
    if trial_count < 1:
        raise PliantError(f"The number of trials must be at least 1, not {trial_count}.")
    if trial_count > 1 and settings.plan.recording and settings.plan.recording.path:
        raise PliantError(
            "--record names one file, but each trial is a session in the library; leave it out."
        )
    trials = [_make_trial_settings(settings, index, condition.strip()) for index in range(trial_count)]
    if settings.connect and settings.plan.task and trial_count > 1:
        plan = structs.replace(trials[0].plan, is_task_deferred=True)
        tasks = [trial.plan.task for trial in trials if trial.plan.task]
        last = run_session(replace(settings, plan=plan), print_line, devices, tasks=tasks)
        return [*last.earlier_trials, replace(last, earlier_trials=[])]
    results: list[RunResult] = []
    for number, trial in enumerate(trials, 1):
        title = f"Trial {number} of {trial_count}"
        if results and results[-1].source_kind == "hardware":
            if not _wait_for_enter(f"{title}. Press Enter to arm the robot, or Ctrl-C to end.", print_line):
                break
        elif trial_count > 1:
            print_line(title)
        results.append(result := run_session(trial, print_line, devices, clip))
        if result.is_interrupted or (settings.connect and result.outcome != "completed"):
            break
    return results


def _make_trial_settings(settings: RigSettings, index: int, condition: str) -> RigSettings:
    plan = settings.plan
    recording = plan.recording or (None if plan.task else StartRecording(operator=getpass.getuser()))
    plan = structs.replace(
        plan,
        recording=recording and structs.replace(recording, condition=condition),
        task=plan.task and structs.replace(plan.task, condition=condition, seed=plan.task.seed + index),
        reset_seed=None if plan.reset_seed is None else plan.reset_seed + index,
    )
    return replace(settings, seed=settings.seed + index, plan=plan)


def _wait_for_enter(prompt: str, print_line: Callable[[str], None]) -> bool:
    """Return False on Ctrl-C."""
    reader = AnswerReader()
    reader.discard_input()
    print_line(prompt)
    try:
        while "" not in reader.read_answers():
            time.sleep(0.05)
    except KeyboardInterrupt:
        return False
    return True
