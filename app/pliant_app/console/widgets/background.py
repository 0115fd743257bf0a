"""Work that must not run on the GUI thread."""

import os
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from PyQt6.QtCore import QObject, Qt, pyqtSignal

from pliant_core.interfaces.errors import PliantError

NICENESS = 5


def lower_thread_priority() -> None:
    """Lower the calling thread's priority below the GUI thread's."""
    os.nice(NICENESS)


class BackgroundThread(QObject):
    """Runs functions one after another in one thread, and reports on the GUI thread."""

    _finished = pyqtSignal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.pending_count = 0
        """How many functions have yet to report."""
        self._pool: ThreadPoolExecutor | None = ThreadPoolExecutor(1, initializer=lower_thread_priority)
        self._finished.connect(self._report_result, Qt.ConnectionType.QueuedConnection)

    def submit_function(
        self,
        function: Callable[[], Any],
        on_result: Callable[[Any], object] | None = None,
        on_error: Callable[[str], object] | None = None,
    ) -> None:
        """Queue a function. `on_result` gets its result, or `on_error` the message of what it raised."""
        if self._pool:
            self.pending_count += 1
            future = self._pool.submit(function)
            future.add_done_callback(partial(self._finished.emit, on_result, on_error))

    def shutdown(self) -> None:
        """Wait for what is queued, and report no more."""
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown()

    def _report_result(self, on_result: Callable | None, on_error: Callable | None, future: Future) -> None:
        self.pending_count -= 1
        if self._pool is None:
            return
        if (error := future.exception()) is None:
            if on_result:
                on_result(future.result())
            return
        if not isinstance(error, PliantError | OSError):
            traceback.print_exception(error)
        if on_error:
            on_error(str(error) or type(error).__name__)
