"""A twin in a child process, which exits when its parent does."""

import os
import select
import subprocess
from pathlib import Path
from typing import Self

import msgspec

from pliant_core.interfaces.errors import PliantError
from pliant_core.processes import ChildProcess
from pliant_core.robot import BUILT_IN

START_TIMEOUT_S = 60.0
STOP_TIMEOUT_S = 5.0


class TwinProcess:
    """Starts `pliant twin` on a free loopback port, and waits until it listens at `url`."""

    def __init__(
        self,
        robot: str = BUILT_IN,
        lockstep: bool = False,
        seed: int = 0,
        randomise: bool = False,
        profile: Path | None = None,
    ) -> None:
        command = ["--json", "--bind", "tcp://127.0.0.1:*"]
        command += ["--robot", robot, "--seed", str(seed), "--parent", str(os.getpid())]
        command += ["--lockstep"] * lockstep + ["--randomise"] * randomise
        command += ["--profile", str(profile)] if profile else []
        self._child = ChildProcess("twin", *command, stdout=subprocess.PIPE)
        self.process = self._child.process
        try:
            self.url = self._read_url()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Stop the twin's process and wait for it to exit."""
        self._child.stop(STOP_TIMEOUT_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _read_url(self) -> str:
        output = self.process.stdout
        if not output or not select.select([output], [], [], START_TIMEOUT_S)[0]:
            raise PliantError(f"The twin did not start within {START_TIMEOUT_S:g} s.")
        if not (line := output.readline()):
            self.process.wait()
            raise PliantError(f"The twin ended before it listened. {self._child.describe_failure() or ''}")
        return msgspec.json.decode(line)["url"]
