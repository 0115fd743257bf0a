"""Starts a camera's process, and holds its latest frame."""

import os
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from pliant_app.cameras.messages import CameraFrame, read_messages
from pliant_app.cameras.spec import CameraSpec
from pliant_core.interfaces.errors import PliantError
from pliant_core.processes import ChildProcess

START_TIMEOUT_S, CLOSE_TIMEOUT_S = 120.0, 20.0
"""The first start on a machine includes compiling, before which a twin's camera has no rows."""


class CameraFeed:
    """One camera, which also records whenever the controller at `controller_url` is being recorded.

    Only `wait_for_frame` and `close` block. Any thread may read from it.
    """

    def __init__(self, spec: CameraSpec, controller_url: str) -> None:
        self.spec = spec
        self._frame: CameraFrame | None = None
        self._problem = ""
        arguments = ("--controller", controller_url, "--parent", str(os.getpid()))
        # A URL may hold a password, and other users can read a process's arguments.
        self._child = ChildProcess(
            "camera", *arguments, stdout=subprocess.PIPE, environment={"PLIANT_CAMERA": str(spec)}
        )
        threading.Thread(target=self._receive_messages, daemon=True).start()

    def get_latest_frame(self) -> CameraFrame | None:
        """Return the newest frame, or None before the first. Its `host_time_s` tells whether it is stale."""
        return self._frame

    def describe_problem(self) -> str:
        """Return why no frames arrive or none are recorded, or an empty string."""
        return self._child.describe_failure() or self._problem

    def wait_for_frame(self, should_cancel: Callable[[], object] = lambda: False) -> None:
        """Block until the first frame has arrived, and raise if the camera reports a problem before that."""
        deadline_s = time.monotonic() + START_TIMEOUT_S
        while self._frame is None and not should_cancel():
            if problem := self.describe_problem():
                raise PliantError(problem)
            if time.monotonic() > deadline_s:
                raise PliantError(f'Camera "{self.spec.name}" gave no frame in {START_TIMEOUT_S:g} s.')
            time.sleep(0.02)

    def close(self) -> None:
        """End the process, with its video closed."""
        self._child.stop(CLOSE_TIMEOUT_S)

    def _receive_messages(self) -> None:
        assert self._child.process.stdout
        with suppress(ValueError):  # `close` closes the pipe.
            for message in read_messages(self._child.process.stdout):
                if isinstance(message, CameraFrame):
                    self._frame = message
                else:
                    self._problem = message.text
