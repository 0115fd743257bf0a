"""Pushes and loads on the twin."""

import numpy as np
from PyQt6.QtWidgets import QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.faults import FaultControl
from pliant_app.console.widgets.fields import Choice, NumberField, make_form, make_site_choice
from pliant_app.console.widgets.style import STRETCH, make_button, make_column, make_label, make_row
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.link.messages import Push
from pliant_resources import theme

DIRECTIONS = {
    "Forward": (1, 0, 0),
    "Backward": (-1, 0, 0),
    "To its left": (0, 1, 0),
    "To its right": (0, -1, 0),
    "Up": (0, 0, 1),
    "Down": (0, 0, -1),
}
RAMP_S, PULSE_S = 0.6, 2.6


class PushPanel(QWidget):
    """Applies known forces, so that the estimate and the yielding can be seen beside the truth."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._active_pushes: dict[str, str] = {}
        scale = model.robot.profile.force_scale
        self.load_site, self.load = make_site_choice("pelvis"), NumberField(round(100 * scale), 1, 400, "N")
        self.load_button = make_button(
            "Hang the load", self._hang_load, "It stays until you release it.", "primary"
        )
        self.site, self.force = make_site_choice("left_hand"), NumberField(round(20 * scale), 1, 400, "N")
        self.direction = Choice((name, name) for name in DIRECTIONS)
        self.pulse = make_button("Push for 2 s", self._start_pulse, "Ramp up, hold and let go.")
        self.steady_push_button = make_button(
            "Keep pushing", self._start_steady_push, "It stays until you release it."
        )
        self.active_pushes_label = make_label(role="muted", wrap=True)
        self.release = make_button("Release all", self._release_pushes)
        self._note = make_label(role="muted", wrap=True)
        self._controls = QWidget()
        self._controls.setLayout(
            make_column(
                make_label("Load", "heading"),
                make_form(("On", self.load_site), ("Weight", self.load)),
                self.load_button,
                make_label(),
                make_label("Push", "heading"),
                make_form(("At", self.site), ("Way", self.direction), ("Force", self.force)),
                make_row(self.pulse, self.steady_push_button),
                make_label(),
                self.active_pushes_label,
                make_row(
                    self.release,
                    make_button("Reset the twin", model.commands.reset_twin, "Back to the hoist, and up."),
                ),
            )
        )
        self.fault = FaultControl(model)
        self.setLayout(make_column(self._note, self._controls, self.fault, STRETCH, spacing=12))
        model.changed.connect(self._update_widgets)
        model.source_replaced.connect(self._clear_pushes)
        model.twin_reset.connect(self._clear_pushes)
        self._update_widgets()

    def _update_widgets(self) -> None:
        is_twin = self._model.is_twin
        self._controls.setEnabled(is_twin)
        self._note.setText(
            "Drag any part of the robot in the view, or apply a known force here."
            if is_twin
            else "Only a twin can be pushed from here."
        )
        self.active_pushes_label.setText("\n".join(self._active_pushes.values()) or "Nothing is acting.")
        self.release.setEnabled(bool(self._active_pushes))

    def _hang_load(self) -> None:
        site, weight = self.load_site.currentData(), self.load.value()
        push = Push(f"load at {site}", site, mass_kg=weight / GRAVITY, ramp_s=RAMP_S)
        self._send_push(push, f"{theme.format_label(site)}: a load of {weight:.0f} N")

    def _start_pulse(self) -> None:
        self._start_push(PULSE_S)

    def _start_steady_push(self) -> None:
        self._start_push(None)

    def _start_push(self, duration_s: float | None) -> None:
        site, direction, force_n = self.site.currentData(), self.direction.currentData(), self.force.value()
        force = tuple((force_n * np.array(DIRECTIONS[direction])).tolist())
        push = Push(f"push at {site}", site, force=force, ramp_s=RAMP_S, duration_s=duration_s)
        self._send_push(push, f"{theme.format_label(site)}: {force_n:.0f} N {direction.lower()}")

    def _send_push(self, push: Push, description: str) -> None:
        self._model.commands.send_to_twin(push)
        self._active_pushes[push.name] = description
        if push.duration_s:
            del self._active_pushes[push.name]
        self._update_widgets()

    def _release_pushes(self) -> None:
        for name in self._active_pushes:
            self._model.commands.send_to_twin(Push(name, ramp_s=RAMP_S))
        self._clear_pushes()

    def _clear_pushes(self) -> None:
        self._active_pushes.clear()
        self._update_widgets()
