"""What the mouse does on any widget with a time axis."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QMouseEvent, QWheelEvent
from PyQt6.QtWidgets import QWidget

from pliant_app.console.review.playback import PlaybackModel

HELP = (
    "Drag to seek, and turn the wheel to zoom. Shift-drag or right-drag selects, middle-drag pans, "
    "and a double click shows everything."
)


class TimePointer(QObject):
    """Gives a widget the gestures of `HELP`. `time_at` turns its horizontal pixels into time."""

    def __init__(self, widget: QWidget, playback: PlaybackModel, time_at: Callable[[float], float]) -> None:
        super().__init__(widget)
        self._playback, self._x_to_time = playback, time_at
        self._press_time_s = 0.0
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if isinstance(event, QWheelEvent):
            wheel_delta, (start, stop) = event.angleDelta(), self._playback.span
            self._pan_span(-wheel_delta.x() / 1200 * (stop - start))
            self._playback.zoom_span(0.998 ** wheel_delta.y(), self._x_to_time(event.position().x()))
            return True
        if not isinstance(event, QMouseEvent):
            return False
        time_s, buttons = self._x_to_time(event.position().x()), event.buttons()
        if event.type() == QEvent.Type.MouseButtonPress:
            self._press_time_s = time_s
        if event.type() == QEvent.Type.MouseButtonDblClick:
            self._playback.set_span(*self._playback.extent)
        elif buttons & Qt.MouseButton.MiddleButton:
            self._pan_span(self._press_time_s - time_s)
        elif buttons & Qt.MouseButton.RightButton or (
            buttons and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self._playback.select_range(self._press_time_s, time_s)
        elif buttons & Qt.MouseButton.LeftButton:
            self._playback.seek_time(min(max(time_s, self._playback.span[0]), self._playback.span[1]))
        return True

    def _pan_span(self, offset_s: float) -> None:
        if offset_s:
            self._playback.set_span(self._playback.span[0] + offset_s, self._playback.span[1] + offset_s)
