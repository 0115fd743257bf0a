"""Runs the real window on its own twin, recording and being pushed, and prints how fast it was."""

import json
import math
import sys
import time
from collections.abc import Iterator

import psutil
from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtWidgets import QTabWidget, QWidget

from pliant_app.console.demonstration import Demonstration
from pliant_app.console.frame.views import TITLES
from pliant_app.console.launch import START_TIMEOUT_S, make_application, show_window
from pliant_app.console.window import Window
from pliant_app.rig import RigSettings

SIZE = (1366, 768)
TIMER_INTERVAL_MS = 4
PERIOD_S, PANEL_INTERVAL_S = 10.0, 0.4
WARM_UP_RATIO = 0.2
"""Memory's growth is counted from this fraction of the run on."""


class Probe(QObject):
    """The interval between its timer's events measures how long a key press would wait."""

    def __init__(self, window: Window, duration_s: float) -> None:
        super().__init__(window)
        self.metrics: dict[str, float] = {}
        self._window, self._scene = window, window.operate.scene
        self._demonstration = Demonstration(window.model, PERIOD_S)
        self._duration_s = duration_s
        self._timer_at = self._ready_at = math.nan
        self._stall_s = self._processor_s = self._next_panel_at = 0.0
        self._settled_mb = 0.0
        self._panel_iterator = _visit_panels(window)
        self._frame_count, self._frame = 0, object()
        self._scene.installEventFilter(self)
        timer = QTimer(self)
        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._handle_timer)
        timer.start(TIMER_INTERVAL_MS)

    def eventFilter(self, target: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Paint and self._scene.frame not in (None, self._frame):
            self.metrics.setdefault("first_frame_at", time.time())
            self._frame_count, self._frame = self._frame_count + 1, self._scene.frame
        return False

    def _handle_timer(self) -> None:
        model, now = self._window.model, time.monotonic()
        self._stall_s, self._timer_at = max(self._stall_s, now - self._timer_at), now
        if math.isnan(self._ready_at):
            if model.is_movable and model.status and model.status.recorder:
                self.metrics |= {"ready_at": time.time(), "start_stall_s": self._stall_s}
                self._ready_at, self._stall_s, self._frame_count = now, 0.0, 0
                self._processor_s = time.process_time()
                model.commands.toggle_recording()
        elif "stall_s" not in self.metrics:
            if not self._settled_mb and self._demonstration.elapsed_s >= WARM_UP_RATIO * self._duration_s:
                self._settled_mb = _measure_allocated_mb()
            if self._demonstration.elapsed_s >= self._duration_s:
                self._record_metrics(now - self._ready_at)
        elif now > self._next_panel_at and not self._window.is_closed:
            self._next_panel_at = now + PANEL_INTERVAL_S
            if next(self._panel_iterator, None) is None:
                self.metrics["tour_stall_s"] = self._stall_s
                self._window.close()

    def _record_metrics(self, elapsed_s: float) -> None:
        self.metrics |= {
            "frames_per_s": self._frame_count / elapsed_s,
            "stall_s": self._stall_s,
            "processor_share": (time.process_time() - self._processor_s) / elapsed_s,
            "grown_mb": _measure_allocated_mb() - self._settled_mb,
        }
        memory = [item.memory_full_info() for item in _list_processes()]
        self.metrics["resident_mb"] = sum(item.rss for item in memory) / 1e6
        self.metrics["proportional_mb"] = sum(item.pss for item in memory) / 1e6
        # Reading the memory is no stall of the window's.
        self._stall_s, self._timer_at = 0.0, time.monotonic()


def _list_processes() -> list[psutil.Process]:
    return [psutil.Process(), *psutil.Process().children()]


def _measure_allocated_mb() -> float:
    """Libraries' pages are left out, since the system may drop them, which would hide a leak."""
    return sum(item.rss - item.shared for item in map(psutil.Process.memory_info, _list_processes())) / 1e6


def _visit_panels(window: Window) -> Iterator[QWidget]:
    """Turn to each panel of each view, one at a step."""
    for title in TITLES:
        window.views.show_view(title)
        yield (view := window.views.currentWidget() or window)
        for panels in view.findChildren(QTabWidget):
            for index in range(panels.count()):
                panels.setCurrentIndex(index)
                yield panels


def main(duration_s: float) -> None:
    app = make_application()
    window = Window(RigSettings())
    probe = Probe(window, duration_s)
    window.model.source.open_twin()
    window.resize(*SIZE)
    show_window(window)
    QTimer.singleShot(round(1000 * (START_TIMEOUT_S + 2 * duration_s)), window.close)
    app.exec()
    print(json.dumps(probe.metrics))


if __name__ == "__main__":
    main(float(sys.argv[1]))
