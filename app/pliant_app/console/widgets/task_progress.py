"""Runs a task, and shows its progress and its error."""

from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QProgressBar, QWidget

from pliant_app.console.widgets.background_task import BackgroundTask
from pliant_app.console.widgets.style import make_button, make_column, make_label, make_row, set_role


class TaskProgressBar(QWidget):
    """It is hidden while it has no message."""

    busy_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._task = BackgroundTask(self)
        self.message = make_label(wrap=True)
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self._cancel_button = make_button("Cancel", self.cancel, role="flat")
        self.setLayout(make_column(make_row(self.bar, self._cancel_button), self.message, spacing=0))
        self._task.progressed.connect(self._show_progress)
        self._task.failed.connect(self.show_error)
        self._task.finished.connect(self._show_message)
        self._show_message()

    @property
    def is_busy(self) -> bool:
        return self._task.is_busy

    def start(
        self, text: str, task: Callable[..., Any], on_result: Callable[[Any], object], /, **options: Any
    ) -> None:
        """Run a function of `tasks`, cancelling any that is running, and pass its result to `on_result`."""
        self._task.start(task, on_result, options)
        self.bar.setRange(0, 0)
        self._show_message(text)

    def cancel(self) -> None:
        """End the task, if one is running."""
        if self.is_busy:
            self._task.cancel()
            self._show_message()

    def show_error(self, message: str) -> None:
        """Show an error message."""
        self._show_message(message, "error")

    def shutdown(self) -> None:
        self._task.shutdown()

    def _show_progress(self, fraction: float, text: str) -> None:
        self.bar.setRange(0, 100)
        self.bar.setValue(round(100 * fraction))
        self.message.setText(text or self.message.text())

    def _show_message(self, text: str = "", role: str = "muted") -> None:
        self.message.setText(text)
        set_role(self.message, role)
        self.bar.setVisible(self.is_busy)
        self._cancel_button.setVisible(self.is_busy)
        self.setVisible(bool(text))
        self.busy_changed.emit()
