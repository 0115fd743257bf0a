"""Starting and stopping a `pliant` subcommand as a child process."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from pliant_core.files import replace_content
from pliant_core.workspace import ensure_directory

_SINGLE_THREADED = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class ChildProcess:
    """Runs `pliant NAME ARGUMENTS` in a session of its own, so that Ctrl-C reaches only the parent."""

    def __init__(
        self,
        name: str,
        *arguments: str,
        stdin: int = subprocess.DEVNULL,
        stdout: int = subprocess.DEVNULL,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", _find_command_package(), name, *arguments],
            stdin=stdin,
            stdout=stdout,
            stderr=self._stderr,
            env={**os.environ, **_SINGLE_THREADED, **(environment or {})},
            start_new_session=True,
        )

    def describe_failure(self) -> str | None:
        """Return the cause of a non-zero exit status in one line, or None. After `stop` it is None."""
        if not (status := self.process.poll()) or self._stderr.closed:
            return None
        self._stderr.seek(0)
        output = self._stderr.read().strip()
        if status == 2 and output:
            return output.decode(errors="replace").splitlines()[-1].removeprefix("pliant: ")
        if status < 0:
            return f"The {self.name} was ended by signal {-status}."
        log = ensure_directory("logs") / f"{self.name}-{self.process.pid}.log"
        if not log.exists():
            replace_content(log, output)
        return f"The {self.name} crashed; see {log}."

    def stop(self, timeout_s: float) -> None:
        """Send SIGTERM, then SIGKILL after `timeout_s`, and wait for the exit."""
        with self.process, self._stderr:
            self.process.terminate()
            try:
                self.process.wait(timeout_s)
            except subprocess.TimeoutExpired:
                self.process.kill()


@cache
def _find_command_package() -> str:
    """Return the package that declares the `pliant` script. It is in a higher layer than this module."""
    return entry_points(group="console_scripts")["pliant"].module.partition(".")[0]
