"""The inside of a job: wait for its turn, train, evaluate, and report how it ended."""

import fcntl
import os
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

import psutil

from pliant_app.jobs.job import INSTALL_HINT, has_training_dependencies
from pliant_app.niceness import lower_priority
from pliant_core import workspace
from pliant_core.interfaces.errors import PliantError
from pliant_learning.runs import RunDirectory

NICENESS = 19


def run_job(run: RunDirectory, queued: bool, on_metrics: Callable[[dict[str, float]], None]) -> None:
    """Train a run in this process. SIGTERM and SIGINT pause it at a checkpoint."""
    if not has_training_dependencies():
        raise PliantError(INSTALL_HINT)
    _lower_priority()
    interrupted = threading.Event()
    if int(os.environ.get("RANK", 0)):
        _train_run(run, interrupted, on_metrics)
        return
    with ExitStack() as stack:
        stack.enter_context(run.lock_directory())
        if queued:
            fcntl.flock(
                stack.enter_context((workspace.ensure_directory("runs") / "queue.lock").open("w")),
                fcntl.LOCK_EX,
            )
        run.update_status(
            state="running", message="", pid=os.getpid(), started=psutil.Process().create_time()
        )
        try:
            done = _train_run(run, interrupted, on_metrics)
            if done and run.read_config().evaluation_rollouts:
                run.update_status(state="evaluating")
                _evaluate_run(run)
        except Exception as error:
            run.update_status(state="failed", message=str(error) or type(error).__name__)
            raise
        run.update_status(state="finished" if done else "paused")


def _lower_priority() -> None:
    lower_priority(NICENESS)
    with suppress(OSError):  # A core that it holds then counts as free.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    # Threads that spin while they wait would hold the cores that the controller needs.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def _evaluate_run(run: RunDirectory) -> None:
    from pliant_core.policy.bundle import load_bundle
    from pliant_core.robot import load_robot
    from pliant_learning.evaluation import store_evaluation

    robot = load_robot(run.read_config().robot)
    store_evaluation(robot, load_bundle(run.bundle, robot), run.read_config().evaluation_rollouts)


def _train_run(
    run: RunDirectory, interrupted: threading.Event, on_metrics: Callable[[dict[str, float]], None]
) -> bool:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: interrupted.set())
    from pliant_learning.training.trainer import Trainer

    with closing(Trainer(run)) as trainer:
        return trainer.train_policy(interrupted.is_set, on_metrics)
