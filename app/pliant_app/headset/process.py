"""Starts the headset's server beside a rig. It is a process of its own, so that no window delays a pose."""

import signal
import subprocess
import threading
import time
from contextlib import suppress
from typing import IO

import msgspec

from pliant_app.cameras import CameraFeed, CameraSpec
from pliant_app.cameras.messages import CameraProblem, encode_message
from pliant_app.headset.addresses import get_default_address, parse_address
from pliant_app.headset.messages import HeadsetStatus
from pliant_app.rig import Rig
from pliant_core.interfaces.errors import PliantError
from pliant_core.processes import ChildProcess

START_TIMEOUT_S, CLOSE_TIMEOUT_S = 60.0, 3.0
PICTURE_POLL_S = 0.005
TWIN_CAMERA = CameraSpec("headset", "twin")


class HeadsetProcess:
    """The page shows the rig's first camera or, on a twin with none, the view from its head."""

    def __init__(
        self, rig: Rig, address: str | None = None, operator: str = "", has_picture: bool = True
    ) -> None:
        parse_address(address := address or get_default_address())
        self._rig, self._has_picture = rig, has_picture
        self.status: HeadsetStatus | None = None
        """None until the server listens."""
        arguments = ["--controller", rig.controller_url, "--address", address, "--robot", rig.settings.robot]
        pipe = subprocess.PIPE
        self._child = ChildProcess("headset", *arguments, f"--operator={operator}", stdin=pipe, stdout=pipe)
        self._twin_feed: CameraFeed | None = None
        self._stop_event = threading.Event()
        process = self._child.process
        self._threads = [
            threading.Thread(target=self._receive_statuses, args=(process.stdout,), daemon=True),
            threading.Thread(target=self._forward_pictures, args=(process.stdin,), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def describe_failure(self) -> str | None:
        """Return one line on why the server has ended, if it failed."""
        return self._child.describe_failure()

    def wait_until_listening(self) -> HeadsetStatus:
        """Block until the server listens, or raise why it cannot."""
        deadline_s = time.monotonic() + START_TIMEOUT_S
        while not self.status:
            if self._child.process.poll() is not None or time.monotonic() > deadline_s:
                raise PliantError(self.describe_failure() or "The headset's server did not start.")
            time.sleep(0.02)
        return self.status

    def take_over(self) -> None:
        """Disconnect the headset's operator, holding the robot if they were engaged, and draw a new code."""
        if self.status:
            self._child.process.send_signal(signal.SIGUSR1)

    def request_shutdown(self) -> None:
        """Tell the server to end, which holds the robot if an operator is engaged."""
        self._stop_event.set()
        self._child.process.terminate()

    def close(self) -> None:
        """End the server, and wait for that."""
        self.request_shutdown()
        with suppress(BrokenPipeError):
            self._child.stop(CLOSE_TIMEOUT_S)
        for thread in self._threads:
            thread.join()
        if self._twin_feed:
            self._twin_feed.close()

    def _receive_statuses(self, pipe: IO[bytes]) -> None:
        with suppress(ValueError):  # `close` closes the pipe.
            for line in pipe:
                self.status = msgspec.json.decode(line, type=HeadsetStatus)

    def _select_feed(self) -> CameraFeed | None:
        """Return the camera to show, starting the twin's once an operator connects."""
        if not (self._has_picture and self.status and self.status.operator_host):
            return None
        if cameras := list(self._rig.cameras.values()):
            return cameras[0]
        if self.status.is_twin and not self._twin_feed:
            self._twin_feed = CameraFeed(TWIN_CAMERA, self._rig.controller_url)
        return self._twin_feed

    def _forward_pictures(self, pipe: IO[bytes]) -> None:
        sent_frame, sent_problem = None, ""
        with suppress(ValueError, BrokenPipeError):
            while not self._stop_event.wait(PICTURE_POLL_S):
                if not (feed := self._select_feed()):
                    continue
                if (frame := feed.get_latest_frame()) and frame is not sent_frame:
                    pipe.write(encode_message(sent_frame := frame))
                if (problem := feed.describe_problem()) != sent_problem:
                    pipe.write(encode_message(CameraProblem(sent_problem := problem)))
                pipe.flush()
