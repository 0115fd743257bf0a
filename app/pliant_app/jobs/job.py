"""Starting, watching and ending a training job from outside its process."""

import subprocess
import sys
from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
import psutil

from pliant_core import workspace
from pliant_core.interfaces.errors import PliantError
from pliant_learning.config import TrainingConfig as TrainingRequest
from pliant_learning.config_file import read_config_file, resolve_config
from pliant_learning.runs import RunDirectory, Status

INSTALL_HINT = "Training needs PyTorch: run `pliant install train`, a download of about 3 GB."
LIVE_STATES = ("queued", "running", "evaluating")
LOG_TAIL_BYTES = 20_000


def has_training_dependencies() -> bool:
    invalidate_caches()  # `pliant install train` may have run since the last call.
    return all(find_spec(name) for name in ("torch", "onnx", "onnxscript", "tensorboard"))


class Job:
    """A run, as the window and `pliant jobs` see it."""

    def __init__(self, run: RunDirectory) -> None:
        self.run, self.name, self.directory = run, run.name, run.path
        self.read_config, self.read_curves = run.read_config, run.read_curves

    @property
    def bundle(self) -> Path | None:
        """The job's newest policy, once it has one."""
        return self.run.bundle if self.run.bundle.is_dir() else None

    def read_status(self) -> Status:
        status = self.run.read_status()
        if status.state in LIVE_STATES and self._find_process() is None:
            # It may have ended properly between the two looks.
            status = self.run.read_status()
            if status.state in LIVE_STATES:
                return msgspec.structs.replace(
                    status, state="interrupted", message="Its process ended; resume it."
                )
        return status

    def read_log(self) -> str:
        """Return the end of what the job printed."""
        path = self.directory / "log.txt"
        return path.read_bytes()[-LOG_TAIL_BYTES:].decode(errors="replace") if path.exists() else ""

    def resume(self) -> None:
        """Queue the job, to go on from its last checkpoint."""
        if not has_training_dependencies():
            raise PliantError(INSTALL_HINT)
        if (state := self.read_status().state) in (*LIVE_STATES, "finished"):
            raise PliantError(f"The run {self.name} is {state}, so it cannot be resumed.")
        self.run.check_reward_files()
        command = [sys.executable, "-m", "pliant_app", "train", "--resume", str(self.directory), "--queued"]
        with (self.directory / "log.txt").open("ab") as log:
            process = psutil.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        self.run.update_status(state="queued", message="", pid=process.pid, started=process.create_time())

    def pause(self) -> None:
        """Ask the job to save a checkpoint and end. It does so within an iteration."""
        if (process := self._find_process()) is None:
            raise PliantError(f"The run {self.name} is {self.read_status().state}, so it cannot be paused.")
        if self.run.read_status().state == "queued":
            self.run.update_status(state="paused")
        with suppress(psutil.NoSuchProcess):
            process.terminate()

    def cancel(self) -> None:
        """End the job now. Its last checkpoint and policy are kept."""
        if self.read_status().state == "finished":
            raise PliantError(f"The run {self.name} is finished, so it cannot be cancelled.")
        if process := self._find_process():
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                process.kill()
                process.wait(2)
        self.run.update_status(state="cancelled", message="")

    def _find_process(self) -> psutil.Process | None:
        status = self.run.read_status()
        with suppress(psutil.Error):
            process = psutil.Process(status.pid)
            # The start time tells the job from a stranger that has inherited its number.
            is_ours = status.state in LIVE_STATES and abs(process.create_time() - status.started) < 2
            if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


def build_request(config_file: Path | None = None, **changes: Any) -> TrainingRequest:
    """Return the resolved settings of a TOML file, with those `changes` to its top-level keys that are not None.

    With recordings, a twin or stage 2, `start` defaults to the robot's default policy; "" means new networks.
    """
    from pliant_core.policy.bundle import find_default_directory
    from pliant_core.robot import BUILT_IN, load_robot

    table = read_config_file(config_file) if config_file else {}
    table |= {key: value for key, value in changes.items() if value is not None}
    if "start" not in table and (table.get("recordings") or table.get("twin") or table.get("stage") == "2"):
        table["start"] = str(find_default_directory(load_robot(str(table.get("robot", BUILT_IN)))))
    return resolve_config(table | {"start": table.get("start") or None})


def start_job(request: TrainingRequest, directory: Path | None = None) -> Job:
    """Check a request and queue it. The job outlives this process."""
    job = Job(create_run(request, directory))
    job.resume()
    return job


def create_run(request: TrainingRequest, directory: Path | None = None) -> RunDirectory:
    """Validate every input that the request names, then create the run's directory."""
    from pliant_core.policy.bundle import load_bundle, require_native_policy
    from pliant_core.robot import load_robot
    from pliant_core.robot.calibration import load_calibration

    if not has_training_dependencies():
        raise PliantError(INSTALL_HINT)
    robot = load_robot(request.robot)
    if request.start:
        require_native_policy(load_bundle(Path(request.start), robot), "Continuing to train")
    if request.twin:
        load_calibration(Path(request.twin), robot)
    if missing := [path for path in request.recordings if not Path(path).exists()]:
        raise PliantError(f"No recording at {missing[0]}.")
    absolute = msgspec.structs.replace(
        request,
        robot=str(robot.directory) if Path(request.robot).is_dir() else request.robot,
        start=request.start and str(Path(request.start).resolve()),
        twin=request.twin and str(Path(request.twin).resolve()),
        recordings=tuple(str(Path(path).resolve()) for path in request.recordings),
        reward_files=tuple(str(Path(path).resolve()) for path in request.reward_files),
    )
    return RunDirectory.create(absolute, directory)


def list_jobs() -> list[Job]:
    """Return the workspace's jobs, newest first."""
    configs = sorted(
        workspace.ensure_directory("runs").glob("*/config.json"), key=lambda path: path.stat().st_mtime
    )
    return [Job(RunDirectory(path.parent)) for path in reversed(configs)]
