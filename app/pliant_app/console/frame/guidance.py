"""The guidance line: the current state, and buttons for the next steps."""

import time
from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QApplication, QFrame, QSizePolicy

from pliant_app.console.frame.advice import Advice, Step, get_advice, get_offline_advice
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.style import make_button, make_label, make_row, set_role, set_tooltip
from pliant_core.control import intents

INTENTS: dict[Step, intents.Intent] = {
    Step.CONFIRM: intents.Confirm(),
    Step.ARM: intents.Arm(),
    Step.STAND: intents.Stand(),
    Step.SHADOW: intents.Shadow(),
    Step.ENGAGE: intents.Engage(),
    Step.RESUME: intents.Engage(),
    Step.HOISTED: intents.Hoisted(),
    Step.DAMP: intents.Damp(),
    Step.CLEAR: intents.Clear(),
    Step.PROCEED: intents.Proceed(),
}
DROPPING_STEPS = (Step.HOISTED, Step.CLEAR, Step.DAMP)
"""Steps that end the robot's support or unlatch a stop. Each has a position that no other button ever has."""
DEBOUNCE_S = 0.6
"""Over hardware, new buttons wait this long, so that a double click cannot take two steps."""


class Guidance(QFrame):
    """Shows the `Advice` for engaging, disengaging and recovering from a fault."""

    connect_requested = pyqtSignal()
    close_requested = pyqtSignal()

    def __init__(self, model: ConsoleModel, is_robot_visible: Callable[[], bool]) -> None:
        super().__init__()
        self._model, self._is_robot_visible = model, is_robot_visible
        self._advice = Advice("")
        self._offered_at = self._covered_at = 0.0
        self.text = make_label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.buttons = {
            step: make_button(step.value[0], partial(self._execute_step, step), step.value[1])
            for step in Step
        }
        self._buttons = make_row(
            *(widget for step, widget in self.buttons.items() if step not in DROPPING_STEPS)
        )
        for step in DROPPING_STEPS:
            # Qt passes the focus of a button that is hidden or disabled on to its neighbour.
            self.buttons[step].setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._reserve_space(Step.DAMP, True)
        layout = make_row(self.buttons[Step.HOISTED], self.buttons[Step.CLEAR])
        layout.addWidget(self.text, 1)
        layout.addLayout(self._buttons)
        layout.addWidget(self.buttons[Step.DAMP])
        layout.setContentsMargins(10, 1, 4, 1)
        self.setLayout(layout)
        self.setMinimumHeight(36)
        self._show_steps(())
        model.changed.connect(self._update_widgets)
        model.ticked.connect(self._refresh_timers)
        self._update_widgets()

    def _refresh_timers(self) -> None:
        if QApplication.activePopupWidget():
            self._covered_at = time.monotonic()
        if self._model.is_starting or time.monotonic() - self._covered_at < 2 * DEBOUNCE_S:
            self._update_widgets()

    def _update_widgets(self) -> None:
        model = self._model
        if model.status and model.description:
            advice = get_advice(
                model.status, not model.is_hardware, self._is_robot_visible(), model.authority
            )
            if model.error_message:
                steps = advice.steps if model.status.link.connected else (Step.RETRY,)
                advice = Advice(
                    f"{model.error_message} {advice.text}", "notice-error", steps, advice.disabled_steps
                )
        else:
            owns_twin = model.settings.owns_twin
            starting_s = time.monotonic() - model.source.opened_at if model.is_starting else None
            advice = get_offline_advice(model.error_message, starting_s, bool(model.source.rig), owns_twin)
        if advice.steps != self._advice.steps:
            self._show_steps(advice.steps)
        if advice != self._advice:
            self.text.setText(advice.text)
            set_tooltip(self.text, advice.text)
            set_role(self, advice.role)
        self._advice = advice
        is_debounced = (
            not (model.is_hardware and model.status) or time.monotonic() - self._offered_at > DEBOUNCE_S
        )
        # The second half of a double click on a menu item lands on whatever the menu covered.
        was_covered = time.monotonic() - self._covered_at < DEBOUNCE_S
        for step in advice.steps:
            is_disabled = step in advice.disabled_steps or (was_covered and step in DROPPING_STEPS)
            self.buttons[step].setEnabled(is_debounced and not is_disabled)

    def _show_steps(self, steps: tuple[Step, ...]) -> None:
        self._offered_at = time.monotonic()
        for step, widget in self.buttons.items():
            widget.setVisible(step in steps)
        self._reserve_space(Step.HOISTED, Step.CLEAR in steps)
        for index, step in enumerate(step for step in steps if step not in DROPPING_STEPS):
            self._buttons.insertWidget(index, self.buttons[step])
            set_role(self.buttons[step], "primary" if step is steps[0] else "")

    def _reserve_space(self, step: Step, is_reserved: bool) -> None:
        """Set whether the button of `step` keeps its space in the layout while it is hidden."""
        policy = self.buttons[step].sizePolicy()
        policy.setRetainSizeWhenHidden(is_reserved)
        self.buttons[step].setSizePolicy(policy)

    def _execute_step(self, step: Step) -> None:
        model = self._model
        match step:
            case Step.START_TWIN:
                model.source.open_twin()
            case Step.RETRY:
                model.source.open_source(model.settings)
            case Step.RESET:
                model.commands.reset_twin()
            case Step.CONNECT:
                self.connect_requested.emit()
            case Step.LEAVE:
                self.close_requested.emit()
            case _:
                model.commands.send_intent(INTENTS[step])
