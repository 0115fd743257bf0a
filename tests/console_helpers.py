"""A window to test, and a simulated endpoint that reports the kind "hardware"."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from unittest.mock import patch

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QAbstractButton, QApplication, QLabel

from pliant_app.console.frame.advice import Step
from pliant_app.console.widgets.render_thread import RenderThread
from pliant_app.console.widgets.style import apply_theme
from pliant_app.console.window import Window
from pliant_app.rig import RigSettings

TIMEOUT_MS = 180_000
"""Only a failure waits this long, or a first start that has to compile."""
MAX_LAYOUT_DEPTH = 10
AS_HARDWARE = """
import time
from pliant_app.cli import main
from pliant_twin.simulation.twin import TwinDriver
advance = TwinDriver.advance
TwinDriver.kind, TwinDriver.extras = "hardware", ()
TwinDriver.advance = lambda self: (time.sleep(0.001), advance(self))
main()
"""


def _draw_throttled(thread, request, is_draft, draw=RenderThread._render_frame):
    """Five images a second leave the cores to the robot."""
    time.sleep(0.2)
    return draw(thread, request, is_draft)


@contextmanager
def open_console(qtbot, size=(1366, 700), **settings):
    """A shown window with no source yet. Its own twin runs in lockstep, so that no test depends on speed."""
    if not QApplication.instance().styleSheet():
        apply_theme(QApplication.instance())
    window = Window(RigSettings(lockstep=True, **settings))
    window.resize(*size)
    with qtbot.waitActive(window, timeout=TIMEOUT_MS):
        window.show()
        window.activateWindow()
    try:
        with patch.object(RenderThread, "_render_frame", _draw_throttled):
            yield window
    finally:
        window.force_close()
        window.deleteLater()
        qtbot.wait(1)


@contextmanager
def start_simulated_hardware(*arguments):
    """Yield the URL and process of a simulated robot that reports the kind "hardware"."""
    command = [
        sys.executable,
        "-c",
        AS_HARDWARE,
        "twin",
        "--bind",
        "tcp://127.0.0.1:*",
        "--lockstep",
        "--json",
        *map(str, arguments),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"], process
        finally:
            process.kill()


def wait_until_qt(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=TIMEOUT_MS)


def engage_robot(qtbot, window):
    for step in (Step.CONFIRM, Step.STAND, Step.SHADOW, Step.ENGAGE):
        click_button(qtbot, window.guidance.buttons[step])
    wait_until_qt(qtbot, lambda: window.model.is_movable)


def run_for(qtbot, model, seconds):
    """Wait for so many seconds of the robot's own time, and return the newest row."""
    end_s = model.history.latest["time_s"] + seconds
    wait_until_qt(qtbot, lambda: model.history.latest["time_s"] > end_s)
    return model.history.latest


def click_button(qtbot, button):
    """Click a button once a user could."""
    wait_until_qt(qtbot, lambda: button.isVisible() and button.isEnabled())
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def open_view(window, title):
    window.views.show_view(title)
    return window.views.currentWidget()


def find_clipped_texts(window):
    """The texts of the visible labels and buttons that are clipped."""
    QTest.qWait(30)  # Layouts settle in the event loop.
    for _ in range(MAX_LAYOUT_DEPTH):  # A text set during that wait has moved up only one level per pass.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    found = []
    for widget in window.findChildren((QLabel, QAbstractButton)):
        if not widget.isVisible() or not widget.text() or "<span" in widget.text():
            continue
        if isinstance(widget, QLabel) and widget.wordWrap():
            fits = widget.heightForWidth(widget.width()) <= widget.height()
        else:
            fits = widget.fontMetrics().horizontalAdvance(widget.text().replace("&", "")) <= widget.width()
        seen = widget.visibleRegion().boundingRect()
        if not fits or 0 < seen.width() < widget.width():
            found.append(widget.text())
    return found
