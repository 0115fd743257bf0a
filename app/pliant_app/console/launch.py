"""Runs the window as a program: signals, errors that nothing caught, and unattended runs."""

import gc
import os
import signal
import sys
import time
import traceback
from pathlib import Path
from types import TracebackType

from PyQt6.QtCore import QObject, qInstallMessageHandler
from PyQt6.QtWidgets import QApplication
from pyqtgraph.util.garbage_collector import GarbageCollector

from pliant_app.console.demonstration import Demonstration
from pliant_app.console.widgets.style import apply_theme
from pliant_app.console.window import Window
from pliant_app.rig import RigSettings
from pliant_app.screenshots import save_screenshot
from pliant_core.interfaces.errors import PliantError

SCREENSHOT_SIZE = (1440, 860)
SCREENSHOT_DELAY_S = 5.0
"""The delay before a screenshot, if no duration is given."""
START_TIMEOUT_S = 120.0
"""For a twin to stand up, which at the first start on a machine includes compiling."""


def make_application() -> QApplication:
    """Return the themed application."""
    # Beside a busy thread, each event and each paint waits this long for the interpreter; by default, 5 ms.
    sys.setswitchinterval(0.0002)
    qInstallMessageHandler(_print_qt_message)
    app = QApplication(["pliant"] if _has_display() else ["pliant", "-platform", "offscreen"])
    app.setApplicationName("Pliant")
    apply_theme(app)
    # Garbage is collected on the GUI thread alone, since it may hold widgets.
    app.setProperty("collector", GarbageCollector())
    return app


def show_window(window: Window) -> None:
    """Show the window, having first done whatever would hold the interpreter while keys are waiting."""
    window.model.robot.torque_limit  # noqa: B018  It loads the rigid-body library.
    window.views.preload_content()
    window.operate.scene.preload_content()
    gc.freeze()  # Going through all that exists by now would stall each collection.
    window.show()


def run_console(
    settings: RigSettings,
    session: Path | None = None,
    screenshot: Path | None = None,
    duration_s: float | None = None,
) -> None:
    """Show the window until it is closed. With `session` and no address, nothing is started."""
    if not _has_display() and screenshot is None and duration_s is None:
        raise PliantError("There is no display to open a window on. `pliant run` works without one.")
    app = make_application()
    window = Window(settings)
    lifecycle = _Lifecycle(
        window, screenshot, SCREENSHOT_DELAY_S if screenshot and duration_s is None else duration_s
    )
    try:
        if session:
            window.views.open_session(session)
        if not session or settings.connect or settings.attach:
            window.model.source.open_source(settings)
        if screenshot and app.platformName() == "offscreen":
            window.resize(*SCREENSHOT_SIZE)
        show_window(window)
        app.exec()
    finally:
        window.force_close()
    if lifecycle.failure:
        raise PliantError(lifecycle.failure)


def _has_display() -> bool:
    return any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def _print_qt_message(kind: object, context: object, text: str | None) -> None:
    if "propagateSizeHints" not in str(text):  # Qt prints this for every offscreen window.
        print(text, file=sys.stderr)


class _Lifecycle(QObject):
    def __init__(self, window: Window, screenshot: Path | None, duration_s: float | None) -> None:
        super().__init__(window)
        self._window, self._screenshot, self._duration_s = window, screenshot, duration_s
        self._demonstration: Demonstration | None = None
        self._started_at = time.monotonic()
        self._interrupt_count = self._handled_count = 0
        self.failure = ""
        sys.excepthook = self._report_exception
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._count_signal)
        window.model.ticked.connect(self._check_exit)

    def _count_signal(self, number: int, frame: object) -> None:
        self._interrupt_count += 1 if number == signal.SIGINT else 2

    def _check_exit(self) -> None:
        window = self._window
        if self._interrupt_count > self._handled_count:
            self._handled_count = self._interrupt_count
            self._close_window(is_forced=self._interrupt_count > 1)
        elif self._duration_s is not None and self._is_over(self._duration_s):
            self._duration_s, self.failure = None, window.model.error_message
            try:
                if self._screenshot:
                    save_screenshot(self._screenshot, lambda name: window.grab().save(name, "PNG"))
            except PliantError as error:
                self.failure = str(error)
            self._close_window(is_forced=False)

    def _is_over(self, duration_s: float) -> bool:
        model, elapsed_s = self._window.model, time.monotonic() - self._started_at
        if model.error_message:
            return True
        if self._screenshot and model.source.rig and model.source.rig.owns_twin:
            if self._demonstration is None:
                self._demonstration = Demonstration(model, duration_s)
                self._window.operate.gauges.with_reference.setChecked(True)
            self._window.operate.scene.is_full_quality = self._demonstration.elapsed_s > duration_s - 0.7
            return self._demonstration.elapsed_s >= duration_s or elapsed_s > duration_s + START_TIMEOUT_S
        # An address at which nobody answers is reported, however short the duration.
        return elapsed_s > duration_s + START_TIMEOUT_S * model.is_starting

    def _close_window(self, is_forced: bool) -> None:
        window = self._window
        is_holding = window.model.is_balancing_hardware and not window.model.settings.attach
        if is_holding and is_forced:
            print("pliant: the robot is left in hold. Connect again to take it down.", file=sys.stderr)
        elif is_holding:
            print(
                "pliant: holding until you confirm in the window that the robot is hoisted.", file=sys.stderr
            )
        window.force_close() if is_forced else window.close()

    def _report_exception(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Qt would abort the program, and take HOLD and STOP with it."""
        if isinstance(error, PliantError | OSError):
            self._window.notices.show_notice("error", str(error))
        else:
            traceback.print_exception(error)
            self._window.notices.show_notice(
                "error", f"A fault in the window, with no effect on control: {error!r}"
            )
