"""The shutdown condition of an endpoint's process."""

import signal
import time
from types import FrameType

import psutil

from pliant_core.interfaces.errors import PliantError

PARENT_CHECK_S = 0.2


class Ending:
    """A callable that returns whether a signal arrived or `parent` exited. Create it in the main thread."""

    def __init__(self, parent: int | None = None) -> None:
        self.signal: int | None = None
        try:
            self._parent = None if parent is None else psutil.Process(parent)
        except psutil.NoSuchProcess:
            raise PliantError(f"There is no process {parent} to end with.") from None
        self._last_check_s = 0.0
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
                signal.signal(number, self._handle_signal)

    def __call__(self) -> bool:
        return self.signal is not None or self._has_parent_exited()

    def _handle_signal(self, number: int, frame: FrameType | None) -> None:
        self.signal = number

    def _has_parent_exited(self) -> bool:
        if self._parent is None or time.monotonic() - self._last_check_s < PARENT_CHECK_S:
            return False
        try:
            has_exited = not self._parent.is_running() or self._parent.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            has_exited = True
        if not has_exited:
            self._last_check_s = time.monotonic()
        return has_exited
