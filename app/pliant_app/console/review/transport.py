"""The buttons that move the cursor."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QColor, QIcon, QKeySequence, QPainter, QPixmap, QShortcut
from PyQt6.QtWidgets import QPushButton, QWidget

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.review.ticks import format_time
from pliant_app.console.widgets.fields import Choice
from pliant_app.console.widgets.style import ElidedLabel, make_button, make_label, make_row
from pliant_resources import theme

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0)
Shape = tuple[tuple[int, int], ...]


def _make_bar(left: int, width: int = 4) -> Shape:
    return ((left, 5), (left + width, 5), (left + width, 27), (left, 27))


def _make_arrow(back: int, tip: int) -> Shape:
    return ((back, 5), (tip, 16), (back, 27))


def _make_icon(*shapes: Shape) -> QIcon:
    """Drawn, since the fonts of a bare system lack these symbols."""
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.TEXT))
        for shape in shapes:
            painter.drawPolygon([QPointF(*point) for point in shape])
    return QIcon(pixmap)


class Transport(QWidget):
    """Play, step, jump, speed and loop, with the cursor's time and the selection. Keys work in `scope`."""

    def __init__(self, playback: PlaybackModel, scope: QWidget) -> None:
        super().__init__()
        self._playback = playback
        self._icons = {
            False: _make_icon(_make_arrow(9, 27)),
            True: _make_icon(_make_bar(8, 6), _make_bar(18, 6)),
        }
        keys: dict[str, Callable[[], object]] = {
            "K": self._toggle_playback,
            "[": partial(playback.jump_to_event, -1),
            ",": partial(playback.step_rows, -1),
            ".": partial(playback.step_rows, 1),
            "]": partial(playback.jump_to_event, 1),
            "I": self._set_selection_start,
            "O": self._set_selection_end,
            "X": partial(playback.select_range, None),
            "+": partial(playback.zoom_span, 0.5),
            "-": partial(playback.zoom_span, 2.0),
        }
        for key, slot in keys.items():
            shortcut = QShortcut(QKeySequence(key), scope)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(slot)

        def make_key_button(key: str, tip: str, content: QIcon | str) -> QPushButton:
            key_button = make_button(
                content if isinstance(content, str) else "", keys[key], f"{tip}  ( {key} )"
            )
            key_button.setAccessibleName(tip)
            if isinstance(content, QIcon):
                key_button.setIcon(content)
            return key_button

        self.play = make_key_button("K", "Play or pause", self._icons[False])
        self.speed = Choice(((f"{speed:g} ×", speed) for speed in SPEEDS), "Playback speed")
        self.speed.setMinimumContentsLength(2)
        self.speed.select_value(1.0)
        self.speed.currentIndexChanged.connect(self._apply_controls)
        self.loop = make_button("Loop", tip="Repeat the selection, or else the whole session.")
        self.loop.setCheckable(True)
        self.loop.toggled.connect(self._apply_controls)
        self.clock, self.selected = make_label(role="title"), ElidedLabel("muted")
        self.selected.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._clear = make_key_button("X", "Select nothing", "Clear")
        self.parts = make_row(
            make_key_button("[", "Previous event", _make_icon(_make_arrow(16, 4), _make_arrow(28, 16))),
            make_key_button(",", "One row back", _make_icon(_make_arrow(19, 6), _make_bar(22))),
            self.play,
            make_key_button(".", "One row on", _make_icon(_make_bar(6), _make_arrow(13, 26))),
            make_key_button("]", "Next event", _make_icon(_make_arrow(4, 16), _make_arrow(16, 28))),
            self.speed,
            self.loop,
            self.clock,
            self.selected,
            make_key_button("I", "Start the selection at the cursor", "In"),
            make_key_button("O", "End the selection at the cursor", "Out"),
            self._clear,
            spacing=4,
        )
        self.parts.setStretchFactor(self.selected, 1)
        self.clock.setIndent(8)
        self.setLayout(self.parts)
        playback.cursor_moved.connect(self._show_time)
        playback.controls_changed.connect(self._show_controls)
        self._show_controls()

    def _toggle_playback(self) -> None:
        self._playback.set_playing(not self._playback.is_playing)

    def _set_selection_start(self) -> None:
        stop = (self._playback.selection or self._playback.extent)[1]
        self._playback.select_range(
            self._playback.cursor_s, stop if stop > self._playback.cursor_s else self._playback.extent[1]
        )

    def _set_selection_end(self) -> None:
        start = (self._playback.selection or self._playback.extent)[0]
        self._playback.select_range(
            start if start < self._playback.cursor_s else self._playback.extent[0], self._playback.cursor_s
        )

    def _apply_controls(self) -> None:
        self._playback.speed, self._playback.is_looping = self.speed.currentData(), self.loop.isChecked()

    def _show_controls(self) -> None:
        playback = self._playback
        self.setEnabled(bool(playback.tracks))
        self.play.setIcon(self._icons[playback.is_playing])
        self._clear.setEnabled(bool(playback.selection))
        ends = [format_time(time_s, 2, playback.extent[1]) for time_s in playback.selection or ()]
        self.selected.show_text(" to ".join(ends) or "Shift-drag to select")
        self._show_time()

    def _show_time(self) -> None:
        self.clock.setText(format_time(self._playback.cursor_s, 2, self._playback.extent[1]))
