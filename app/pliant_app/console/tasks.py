"""Background tasks for the window, each in a process of its own. Nothing heavy is imported until it runs."""

import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pliant_core.interfaces.errors import PliantError

NICENESS = 10
REFERENCE_INTERVAL_S = 0.08
Progress = Callable[..., None]
"""Takes the completed fraction and, optionally, a description of the current step."""


def run_task(pipe: Connection, task: Callable[..., Any], options: dict[str, Any]) -> None:
    """Run a task in this process, sending its progress and then its result or its failure.

    One that yields sends a result at each yield, until it is cancelled.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The window ends it.
    signal.signal(
        signal.SIGTERM, lambda number, _: sys.exit(128 + number)
    )  # SystemExit removes temporary files.
    os.nice(NICENESS)
    try:
        result = task(lambda fraction, text="": pipe.send(("progress", (float(fraction), text))), **options)
        for part in result if isinstance(result, Iterator) else ():
            pipe.send(("part", part))
        pipe.send(("done", result))
    except BrokenPipeError:
        pass
    except Exception as error:
        if not isinstance(error, PliantError | OSError):
            traceback.print_exc()
        pipe.send(("failed", str(error) or type(error).__name__))


def compare_recording(progress: Progress, path: Path, **options: Any) -> Any:
    from pliant_recordings import open_session
    from pliant_twin.compare.recorded import compare_session

    with open_session(path) as session:
        return (*compare_session(path, progress=progress, **options), session.header)


def compare_policies(progress: Progress, robot: str, **options: Any) -> Any:
    from pliant_core.robot import load_robot
    from pliant_twin.compare.duel import run_duel

    return run_duel(load_robot(robot), progress=progress, **options)


def fit_calibration(progress: Progress, **options: Any) -> Any:
    from pliant_twin.calibration.calibrate import calibrate

    return calibrate(progress=progress, **options)


def weigh_twin(progress: Progress, robot: str, seed: int) -> float:
    """Return the mass in kg of the mismatched robot of `seed`."""
    from pliant_core.robot import load_robot
    from pliant_twin.simulation.twin import make_plant

    return float(make_plant(load_robot(robot), seed=seed, randomise=True).model.body_mass.sum())


def export_session(progress: Progress, **options: Any) -> Path:
    from pliant_app.exporting import export

    return export(progress=progress, **options)


def write_report(progress: Progress, **options: Any) -> Path:
    from pliant_recordings.report import write_report

    return write_report(progress=progress, **options)


def export_dataset(progress: Progress, **options: Any) -> Any:
    from pliant_app.datasets import export_dataset

    return export_dataset(progress=progress, **options)


def import_log(progress: Progress, robot: str, **options: Any) -> Path:
    from pliant_core.robot import load_robot
    from pliant_recordings.importing import import_log

    return import_log(robot=load_robot(robot), progress=progress, **options)


def estimate_forces(progress: Progress, path: Path, **options: Any) -> Path:
    from pliant_recordings import open_session
    from pliant_recordings.reestimate import reestimate

    with open_session(path) as session:
        return reestimate(session, progress=progress, **options)


def read_clip(progress: Progress, path: Path, robot: str, **options: Any) -> Any:
    """Return the intent that plays a file."""
    from pliant_core.robot import load_robot
    from pliant_core.teleop.clips import make_clip_intent
    from pliant_recordings.clips import read_clip

    clip = read_clip(path, loaded_robot := load_robot(robot), **options)
    return make_clip_intent(loaded_robot, path.stem, clip.fps, clip.position, clip.quat_wxyz, clip.q)


def stream_reference_torques(progress: Progress, controller_url: str, robot: str) -> Iterator[Any]:
    """Keep yielding the reference controller's torques for a controller's newest row, or NaN if none came."""
    import numpy as np

    from pliant_core.control.client import ControllerClient
    from pliant_core.reference.telemetry import RowReference
    from pliant_core.robot import load_robot

    reference = RowReference(load_robot(robot))
    reference.warm_up()
    with ControllerClient(controller_url, "observer") as client:
        while True:
            blocks = [message for message in client.poll() if isinstance(message, np.ndarray)]
            yield (
                reference.compute_torques(blocks[-1][-1])
                if blocks
                else np.full_like(reference.robot.stance, np.nan)
            )
            time.sleep(REFERENCE_INTERVAL_S)


def install_training(progress: Progress) -> None:
    from pliant_app.install import install_training

    install_training()


def list_tasks(progress: Progress) -> Any:
    """Describe the tasks, whose own code would load the compiler into the window."""
    from pliant_core.tasks.catalog import load_tasks

    return {
        name: SimpleNamespace(name=name, title=task.title, summary=task.summary, parameters=task.parameters)
        for name, task in load_tasks().items()
    }


def examine_robot(progress: Progress, model_path: Path | None, directory: Path, text: str | None) -> Any:
    """Add a model, or save a directory's profile, or only check that directory."""
    from pliant_core.robot import load_robot
    from pliant_twin.robot_import.add import add_robot, check_robot, save_profile
    from pliant_twin.robot_import.checks import build_stance_row

    if model_path:
        report = add_robot(model_path)
    else:
        report = check_robot(load_robot(str(directory))) if text is None else save_profile(directory, text)
    return report, build_stance_row(load_robot(report.folder))
