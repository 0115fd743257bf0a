"""The dialog that starts a twin which differs from its model, as a real robot does."""

from PyQt6.QtWidgets import QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.dialogs import Dialog
from pliant_app.console.widgets.fields import NumberField, make_form
from pliant_app.console.widgets.style import STRETCH, make_button, make_label, make_row


class MismatchDialog(Dialog):
    """Asks for the seed that draws the robot."""

    def __init__(self, parent: QWidget, model: ConsoleModel) -> None:
        super().__init__(parent, "Mismatched twin")
        self._model = model
        self.seed = NumberField(model.settings.seed, 0, 1_000_000)
        self.start = make_button("Start the twin", self._start_twin, role="primary")
        self.start.setDefault(True)
        self.setMinimumWidth(380)
        text = "The seed draws masses, friction, motor gains, sensor errors and delays."
        self.show_content(
            make_label(text, "muted", wrap=True),
            make_form(("Seed", self.seed)),
            make_row(STRETCH, make_button("Cancel", self.close), self.start),
        )

    def _start_twin(self) -> None:
        self.seed.interpretText()
        self._model.source.open_twin(mismatch_seed=round(self.seed.value()))
        self.close()
