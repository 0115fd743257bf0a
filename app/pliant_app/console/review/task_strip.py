"""Background tasks, and the strip that shows its progress, its result or an error."""

from collections.abc import Callable
from typing import Any

from PyQt6.QtWidgets import QFrame, QProgressBar

from pliant_app.console.widgets.background_task import BackgroundTask
from pliant_app.console.widgets.style import make_button, make_label, make_row, set_role


class TaskStrip(QFrame):
    """Runs one task at a time. It is hidden while it has no message."""

    def __init__(self) -> None:
        super().__init__()
        self.message = make_label(wrap=True)
        self._task, self._title = BackgroundTask(self), ""
        self._task.progressed.connect(self._show_progress)
        self._task.failed.connect(self.show_error)
        self._task.finished.connect(self.hide)
        self._bar = QProgressBar()
        self._bar.setFixedWidth(180)
        self._button = make_button("", self._cancel_or_dismiss, role="flat")
        self._button.setMinimumWidth(70)
        layout = make_row(self.message, self._bar, self._button)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 4, 4, 4)
        self.setLayout(layout)
        self.hide()

    @property
    def is_busy(self) -> bool:
        return self._task.is_busy

    def start_task(
        self, title: str, task: Callable[..., Any], on_result: Callable[[Any], object], /, **options: Any
    ) -> None:
        if self.is_busy:
            self.show_error(f"Wait for this to end, or cancel it: {self._title}")
            return
        self._title = title
        self._task.start(task, on_result, options)
        self._bar.setRange(0, 0)
        self.show_notice(title)

    def show_notice(self, text: str, role: str = "notice") -> None:
        self.message.setText(text)
        set_role(self, role)
        self._bar.setVisible(self.is_busy)
        self._button.setText("Cancel" if self.is_busy else "Dismiss")
        self.show()

    def show_error(self, text: str) -> None:
        self.show_notice(text, "notice-error")

    def dismiss_notice(self) -> None:
        if self.is_busy:
            self.show_notice(self._title)
        else:
            self.hide()

    def shutdown(self) -> None:
        self._task.shutdown()

    def _show_progress(self, fraction: float, _: str) -> None:
        self._bar.setRange(0, 1000)
        self._bar.setValue(round(1000 * fraction))

    def _cancel_or_dismiss(self) -> None:
        if self.is_busy:
            self._task.cancel()
            self.show_notice("Cancelled.")
        else:
            self.hide()
