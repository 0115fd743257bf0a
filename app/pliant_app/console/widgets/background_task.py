"""Runs a task in a process of its own, where it can neither delay a key nor leave its memory behind."""

import multiprocessing
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal

from pliant_app.console.tasks import run_task
from pliant_app.console.widgets.background import BackgroundThread
from pliant_core.interfaces.errors import PliantError


class BackgroundTask(QObject):
    """One task at a time. A cancelled task emits no further signals."""

    progressed = pyqtSignal(float, str)
    failed = pyqtSignal(str)
    finished = pyqtSignal()
    """Comes just before the result is handed over."""
    _message_received = pyqtSignal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process: BaseProcess | None = None
        self._background = BackgroundThread(self)
        self._message_received.connect(self._handle_message)

    @property
    def is_busy(self) -> bool:
        return self._process is not None

    def start(
        self, task: Callable[..., Any], on_result: Callable[[Any], object], options: dict[str, Any]
    ) -> None:
        """Run a function of `tasks`, cancelling any that is running, and pass its result to `on_result`."""
        self.cancel()
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=run_task, args=(sender, task, options), daemon=True)
        process.start()
        sender.close()
        self._process = process

        def receive_messages() -> Any:
            with receiver, suppress(EOFError):
                while (message := receiver.recv())[0] in ("progress", "part"):
                    self._message_received.emit(process, on_result, message)
                if message[0] == "failed":
                    raise PliantError(message[1])
                return message[1]
            process.join()
            raise PliantError(f"The work ended early, with status {process.exitcode}.")

        self._background.submit_function(
            receive_messages,
            partial(self._handle_result, process, on_result),
            partial(self._handle_error, process),
        )

    def cancel(self) -> None:
        """End the task, if one is running. It removes any file that it has begun."""
        if process := self._process:
            self._process = None
            process.terminate()

    def shutdown(self) -> None:
        """End the task and the thread that listens to it."""
        self.cancel()
        self._background.shutdown()

    def _handle_message(
        self, process: BaseProcess, on_result: Callable[[Any], object], message: tuple[str, Any]
    ) -> None:
        if process is self._process:
            if message[0] == "part":
                on_result(message[1])
            else:
                self.progressed.emit(*message[1])

    def _handle_result(self, process: BaseProcess, on_result: Callable[[Any], object], result: Any) -> None:
        if process is self._process:
            self._process = None
            self.finished.emit()
            on_result(result)

    def _handle_error(self, process: BaseProcess, error_message: str) -> None:
        if process is self._process:
            self._process = None
            self.failed.emit(error_message)
