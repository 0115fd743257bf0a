"""A training run's directory, through which the trainer reports and from which it resumes."""

import fcntl
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec

from pliant_core import workspace
from pliant_core.files import replace_content
from pliant_core.interfaces.errors import PliantError
from pliant_learning.config import TrainingConfig
from pliant_learning.config_file import resolve_config

State = Literal["queued", "running", "evaluating", "paused", "interrupted", "finished", "cancelled", "failed"]


class Status(msgspec.Struct, frozen=True, kw_only=True):
    """The contents of `status.json`."""

    state: State = "queued"
    stage: int = 0
    progress: float = 0.0
    """From 0 to 1."""
    samples: int = 0
    elapsed_s: float = 0.0
    message: str = ""
    pid: int = 0
    started: float = 0.0
    """When that process started, in seconds since the epoch."""

    @property
    def remaining_s(self) -> float | None:
        return self.elapsed_s * (1 - self.progress) / self.progress if self.progress else None


def approve_reward_files(paths: Iterable[str]) -> None:
    """Record in the workspace that the user named these files, with their present content."""
    for path in paths:
        approval_path = _get_approval_path(path)
        approval_path.parent.mkdir(exist_ok=True)
        approval_path.touch()


def _get_approval_path(path: str) -> Path:
    if not Path(path).is_file():
        raise PliantError(f"No reward file at {path}.")
    return (
        workspace.ensure_directory("keys")
        / "reward-files"
        / hashlib.sha256(Path(path).read_bytes()).hexdigest()
    )


@dataclass(frozen=True)
class RunDirectory:
    path: Path

    @classmethod
    def create(cls, config: TrainingConfig, path: Path | None = None) -> RunDirectory:
        """Create a run with the resolved `config`, by default under a dated name in the workspace."""
        config = resolve_config(msgspec.to_builtins(config))
        approve_reward_files(config.reward_files)
        if path is None:
            stem = workspace.ensure_directory("runs") / f"{datetime.now():%Y-%m-%d-%H%M%S}"
            names = (stem.with_name(f"{stem.name}-{n}") if n > 1 else stem for n in count(1))
            path = next(name for name in names if not name.exists())
        if path.exists() and any(path.iterdir()):
            raise PliantError(f"{path} is not empty; resume it with --resume, or name a new directory.")
        path.mkdir(parents=True, exist_ok=True)
        run = cls(path.resolve())
        run.write_json("config.json", config)
        run.write_json("status.json", Status())
        return run

    @classmethod
    def find(cls, name: str) -> RunDirectory:
        """Open a run by its path, or by its name in the workspace."""
        for path in (Path(name), workspace.ensure_directory("runs") / name):
            if (path / "config.json").is_file():
                return cls(path.resolve())
        raise PliantError(f'No training run "{name}"; `pliant jobs` lists them.')

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def bundle(self) -> Path:
        """The newest policy; absent until the first checkpoint."""
        return self.path / "policy"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.pt"

    def read_config(self) -> TrainingConfig:
        try:
            return msgspec.json.decode((self.path / "config.json").read_bytes(), type=TrainingConfig)
        except msgspec.DecodeError as error:
            raise PliantError(f"{self.path / 'config.json'} is damaged: {error}.") from error

    def check_reward_files(self) -> None:
        """Refuse a reward file that the user has not named: a run from elsewhere must not execute its own code."""
        for path in self.read_config().reward_files:
            if not _get_approval_path(path).exists():
                raise PliantError(
                    f"The run {self.name} uses the reward file {path}, which is new to this workspace or has "
                    "changed. To execute it, resume with --reward-file and that path."
                )

    def read_status(self) -> Status:
        try:
            return msgspec.json.decode((self.path / "status.json").read_bytes(), type=Status)
        except (OSError, msgspec.DecodeError) as error:
            return Status(state="interrupted", message=f"Its status cannot be read: {error}")

    def update_status(self, **changes: object) -> None:
        self.write_json("status.json", msgspec.structs.replace(self.read_status(), **changes))

    def read_curves(self) -> dict[str, list[float]]:
        """Return each logged metric per iteration, NaN where an iteration has none."""
        path = self.path / "progress.jsonl"
        rows: list[dict[str, float]] = []
        for line in path.read_bytes().splitlines() if path.exists() else ():
            if line.endswith(b"}"):  # A kill may cut a line short, or roll back to a checkpoint.
                row = msgspec.json.decode(line)
                while rows and rows[-1]["samples"] >= row["samples"]:
                    rows.pop()
                rows.append(row)
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [row.get(name, float("nan")) for row in rows] for name in names}

    def append_metrics(self, metrics: dict[str, float]) -> None:
        with (self.path / "progress.jsonl").open("ab") as file:
            line = msgspec.json.encode({name: float(f"{value:.9g}") for name, value in metrics.items()})
            file.write(
                b"\n" + line if file.tell() else line
            )  # The break comes first, to end a line that was cut.

    def write_json(self, name: str, content: msgspec.Struct) -> None:
        replace_content(self.path / name, msgspec.json.format(msgspec.json.encode(content)))

    @contextmanager
    def lock_directory(self) -> Iterator[None]:
        """Exclude other trainers from the directory. The lock is released when the process ends."""
        with (self.path / "lock").open("w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise PliantError(f"The run {self.name} is being trained already.") from None
            yield
