"""The keys that work wherever the focus is: HOLD, STOP and walking."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from pliant_app.console.model import ConsoleModel

Key = Qt.Key
STOP_KEY = Key.Key_F12
"""STOP drops a standing robot, so it is not on a key that people press by habit."""
LETTER_DIRECTIONS = {
    Key.Key_W: (1, 0, 0),
    Key.Key_S: (-1, 0, 0),
    Key.Key_A: (0, 1, 0),
    Key.Key_D: (0, -1, 0),
    Key.Key_Q: (0, 0, 1),
    Key.Key_E: (0, 0, -1),
}
"""Forward, to the left, and turning left."""
ARROW_DIRECTIONS = {
    Key.Key_Up: (1, 0, 0),
    Key.Key_Down: (-1, 0, 0),
    Key.Key_Left: (0, 0, 1),
    Key.Key_Right: (0, 0, -1),
}
KEY_DIRECTIONS: dict[int, tuple[int, int, int]] = {
    key.value: direction for key, direction in (LETTER_DIRECTIONS | ARROW_DIRECTIONS).items()
}
_PRESS, _OVERRIDE = QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride
_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class KeyFilter(QObject):
    """Sees every key of the application before any widget does."""

    def __init__(self, model: ConsoleModel, window: QWidget, is_robot_visible: Callable[[], bool]) -> None:
        super().__init__(window)
        self._model, self._window, self._is_robot_visible = model, window, is_robot_visible
        self._held_keys: set[int] = set()
        model.motion_halted.connect(self.release_keys)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusWindowChanged.connect(self.release_keys)

    @property
    def direction(self) -> tuple[int, int, int]:
        """-1, 0 or 1 for each of forward, sideways and turn."""
        # A menu or a text box that takes the keyboard may never pass the key's release on.
        if self._held_keys and not self._is_walking_allowed():
            self.release_keys()
        forward, sideways, turn = (
            sum({KEY_DIRECTIONS[key][axis] for key in self._held_keys}) for axis in range(3)
        )
        return forward, sideways, turn

    def release_keys(self) -> None:
        """Clear the held keys; each must be pressed again."""
        self._held_keys.clear()

    def eventFilter(self, target: QObject | None, event: QEvent | None) -> bool:
        if not isinstance(event, QKeyEvent):  # Every event of the application passes here.
            return False
        kind = event.type()
        if (action := self._get_emergency_action(event.key())) is None:
            return kind != _OVERRIDE and self._handle_walking_key(event, is_pressed=kind == _PRESS)
        if kind == _PRESS and not event.isAutoRepeat():
            action()
        event.accept()
        return True

    def _get_emergency_action(self, key: int) -> Callable[[], None] | None:
        if key == STOP_KEY:
            return self._model.commands.stop_robot
        if key == Key.Key_Space and (
            not _is_typing() or isinstance(QApplication.focusWidget(), QAbstractSpinBox)
        ):
            return self._model.commands.hold_robot
        if key == Key.Key_Escape and not self._is_covered():
            return self._model.commands.hold_robot
        return None

    def _handle_walking_key(self, event: QKeyEvent, is_pressed: bool) -> bool:
        key = event.key()
        if key not in KEY_DIRECTIONS:
            return False
        if not is_pressed:
            if not event.isAutoRepeat():
                self._held_keys.discard(key)
            return False
        uses_arrows = isinstance(
            QApplication.focusWidget(), QAbstractSlider | QAbstractItemView | QComboBox | QTabBar
        )
        if (
            event.modifiers() & _MODIFIERS
            or (key in ARROW_DIRECTIONS and uses_arrows)
            or not self._is_walking_allowed()
        ):
            return False
        if not event.isAutoRepeat():
            if self._model.is_movable:
                self._held_keys.add(key)
            else:
                self._model.notice_posted.emit(
                    "info", "The robot walks only while it is compliant, with no task."
                )
        return True

    def _is_walking_allowed(self) -> bool:
        return self._is_robot_visible() and not _is_typing() and not self._is_covered()

    def _is_covered(self) -> bool:
        """Whether a menu or a dialog has the keyboard."""
        return bool(QApplication.activePopupWidget()) or QApplication.activeWindow() not in (
            None,
            self._window,
        )


def _is_typing() -> bool:
    focus = QApplication.focusWidget()
    if isinstance(focus, QLineEdit | QPlainTextEdit | QAbstractSpinBox):
        return not focus.isReadOnly()
    return isinstance(focus, QComboBox) and focus.isEditable()
