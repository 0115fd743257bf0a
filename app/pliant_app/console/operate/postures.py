"""Going into a posture, and standing up again."""

from functools import partial

from PyQt6.QtWidgets import QGridLayout, QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.style import make_button, set_tooltip
from pliant_core.control.intents import TakePosture

POSTURES = {
    "floor-reach": ("Reach floor", "Bend down until the hands are near the floor."),
    "lunge": ("Lunge", "Step back with the right foot, and sink. It needs 1 m of free floor behind."),
    "one-leg": ("One leg", "Stand on the left foot."),
    "kneel": (
        "Kneel",
        "Step back with the right foot, and kneel on that knee. It needs 1 m of free floor behind.",
    ),
}
COLUMN_COUNT = 2


class PostureButtons(QWidget):
    """One button per posture, which stands the robot up again while it is in that posture."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model, self.buttons, grid = model, {}, QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for index, (name, (title, _)) in enumerate(POSTURES.items()):
            self.buttons[name] = button = make_button(title, partial(self._toggle_posture, name))
            grid.addWidget(button, *divmod(index, COLUMN_COUNT))
        model.changed.connect(self._update_buttons)
        self._update_buttons()

    def _toggle_posture(self, name: str) -> None:
        is_active = self._model.status is not None and self._model.status.posture == name
        self._model.commands.send_intent(TakePosture("" if is_active else name))

    def _update_buttons(self) -> None:
        model = self._model
        active, offered = (
            model.status.posture if model.status else "",
            model.description.postures if model.description else (),
        )
        for name, (title, tip) in POSTURES.items():
            button = self.buttons[name]
            button.setText("Stand up" if name == active else title)
            button.setEnabled(model.is_movable and name in offered and active in ("", name))
            set_tooltip(
                button, tip if name in offered else "This policy is not reliable enough in it for this robot."
            )
