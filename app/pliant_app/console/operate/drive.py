"""Teleoperation: walking, posture, stiffness, clips and devices."""

import math
import time
from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QGridLayout, QLineEdit, QWidget

from pliant_app.console.input_dispatcher import InputDispatcher
from pliant_app.console.keys import LETTER_DIRECTIONS
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.clips import ClipButton
from pliant_app.console.operate.postures import PostureButtons
from pliant_app.console.widgets.fields import SliderField, make_checkbox
from pliant_app.console.widgets.style import (
    STRETCH,
    make_button,
    make_column,
    make_label,
    make_row,
    set_tooltip,
)
from pliant_core.command import RANGES, Command
from pliant_core.control.intents import Adjust, Tare

UPPER_KEYS = ("Q", "↺", "Turn left"), ("W", "↑", "Forward"), ("E", "↻", "Turn right")
LOWER_KEYS = ("A", "←", "Step left"), ("S", "↓", "Back"), ("D", "→", "Step right")
SLIDERS = {
    "squat": ("Squat", "cm", 0.01, "How far the pelvis is below the stance.", 100),
    "lean": ("Lean", "°", 0.01, "The trunk's forward pitch.", 180 / math.pi),
    "hand_stiffness": ("Hand stiffness", "N/m", 50, "Higher tracks more tightly, and pushes harder.", 1),
    "pelvis_stiffness": ("Pelvis stiffness", "N/m", 100, "Higher sinks less under a load.", 1),
}
SLIDER_IDLE_S = 3.0
"""After this long, a slider shows what the robot is given, whoever set it."""


class DrivePanel(QWidget):
    """Everything here is within the trained range, and lets go at HOLD."""

    stance_requested = pyqtSignal()

    def __init__(self, model: ConsoleModel, dispatcher: InputDispatcher) -> None:
        super().__init__()
        self._model, self._dispatcher = model, dispatcher
        self._touched_at = -math.inf
        pad = QGridLayout()
        pad.setSpacing(4)
        self.pad = {}
        for index, (letter, arrow, description) in enumerate(UPPER_KEYS + LOWER_KEYS):
            direction = LETTER_DIRECTIONS[Qt.Key[f"Key_{letter}"]]
            self.pad[direction] = key = make_button(f"{arrow}  {letter}", tip=f"{description}, while held.")
            key.setCheckable(True)
            key.pressed.connect(partial(self._set_button_direction, direction))
            key.released.connect(partial(self._set_button_direction, (0, 0, 0)))
            pad.addWidget(key, *divmod(index, 3))
        self.speed = SliderField(
            "Speed", (0.1, RANGES["forward"][1]), dispatcher.speed, "m/s", 0.05, "At a key."
        )
        self.speed.moved.connect(self._set_speed)
        self.follow = make_checkbox(
            "Follow a leading hand", "Walk along the net force, and turn with its moment."
        )
        self.follow.clicked.connect(self._set_follow)
        self.sliders = {}
        for name, (title, *style) in SLIDERS.items():
            self.sliders[name] = slider = SliderField(title, RANGES[name], getattr(Command(), name), *style)  # type: ignore[arg-type]
            slider.moved.connect(partial(self._send_adjustment, name))
        self.stance_button = make_button(
            "Stance", self._return_to_stance, "Return arms, height and lean to the stance."
        )
        self.tare = make_button(
            "Tare", self._send_tare, "Take the present load for the robot's own weight. Hands off."
        )
        self.clip, self.postures = ClipButton(model), PostureButtons(model)
        self.headset = make_button("Headset…", self.show_headset, "Serve the page for a WebXR headset.")
        self.take_over = make_button(
            "Take over", dispatcher.headset.take_over, "Hold, and disconnect the headset."
        )
        self.poses = make_checkbox(
            "Head and hand poses", "Listen for VR or motion capture, at the address below."
        )
        self.poses.clicked.connect(dispatcher.listen_for_poses)
        self.poses_url = QLineEdit()
        self.poses_url.setPlaceholderText("Address, if not the usual one")
        set_tooltip(
            self.poses_url, "For a tracker on another computer: tcp://0.0.0.0:7470, after “pliant keys”."
        )
        self.poses_url.textChanged.connect(self._set_poses_url)
        self.poses_url.returnPressed.connect(self.poses_url.clearFocus)
        self.devices = make_label(role="muted", wrap=True)
        set_tooltip(
            self.devices,
            "Hold LB to drive: the left stick walks, the right stick turns and leans, RT squats, RB follows. "
            "The D-pad takes a posture, and Y stands up. B is HOLD and Back is STOP.",
        )
        self._motion_widgets: list[QWidget] = [
            *self.pad.values(),
            self.follow,
            self.stance_button,
            self.tare,
            self.clip,
        ]
        self._motion_widgets += [self.sliders["squat"], self.sliders["lean"]]
        layout = make_column(make_label("Walk", "heading"), pad, self.speed, self.follow)
        for parts in (
            (make_label("Posture and compliance", "heading"), *self.sliders.values()),
            (make_row(self.stance_button, self.tare, self.clip), self.postures),
            (
                make_label("Devices", "heading"),
                make_row(self.headset, self.take_over),
                self.poses,
                self.poses_url,
                self.devices,
                STRETCH,
            ),
        ):
            layout.addSpacing(4)
            layout.addLayout(make_column(*parts))
        self.setLayout(layout)
        model.ticked.connect(self._show_inputs)
        model.changed.connect(self._update_widgets)
        self._update_widgets()

    def show_headset(self) -> None:
        """Start the headset's server, unless it runs, and show how to pair."""
        from pliant_app.console.operate.headset_dialog import HeadsetDialog

        if not self._dispatcher.headset.is_serving:
            self._dispatcher.listen_for_poses(False)
            self._dispatcher.headset.start_server()
        for dialog in self.findChildren(HeadsetDialog):
            dialog.close()
        HeadsetDialog(self, self._model, self._dispatcher.headset)

    def _show_inputs(self) -> None:
        if self.isVisible():
            requested = self._dispatcher.direction
            for direction, key in self.pad.items():
                key.setChecked(any(a * b > 0 for a, b in zip(direction, requested, strict=True)))
            self.follow.setChecked(self._dispatcher.follow)
            self.poses.setChecked(self._dispatcher.is_listening)
            self.poses_url.setVisible(not self._dispatcher.is_listening)

    def _update_widgets(self) -> None:
        model, dispatcher = self._model, self._dispatcher
        for widget in self._motion_widgets:
            widget.setEnabled(model.is_movable and not (model.status and model.status.posture))
        for name, limits in (model.description.ranges if model.description else {}).items():
            if name in self.sliders:
                self.sliders[name].set_limits(limits)
        for name in ("hand_stiffness", "pelvis_stiffness"):
            self.sliders[name].setEnabled(model.status is not None)
        if (
            latest_row := model.history.latest
        ) is not None and time.monotonic() - self._touched_at > SLIDER_IDLE_S:
            for name, field in self.sliders.items():
                if not field.slider.isSliderDown():
                    field.set_value(float(latest_row[f"operator/{name}"]))
        pad = dispatcher.gamepad and dispatcher.gamepad.name
        lines = [
            f"{pad}: hold LB to drive." if pad else dispatcher.gamepad_error or "No gamepad is plugged in."
        ]
        if poses := dispatcher.poses:
            lines.append(
                poses.error or f"Poses at {poses.url}: {'engaged' if poses.is_engaged else 'waiting'}."
            )
        headset = dispatcher.headset.status
        self.take_over.setVisible(bool(headset and headset.operator_host))
        if headset or dispatcher.headset.error:
            lines.insert(0, headset.describe_operator() if headset else dispatcher.headset.error)
        self.devices.setText("\n".join(lines))

    def _set_button_direction(self, direction: tuple[int, int, int]) -> None:
        self._dispatcher.button_direction = direction

    def _set_speed(self, speed: float) -> None:
        self._dispatcher.speed = speed

    def _set_poses_url(self, url: str) -> None:
        self._dispatcher.poses_url = url.strip()

    def _set_follow(self, follow: bool) -> None:
        self._dispatcher.follow = follow

    def _send_adjustment(self, name: str, value: float) -> None:
        self._touched_at = time.monotonic()
        self._model.commands.send_intent(Adjust(**{name: value}))  # type: ignore[arg-type]

    def _return_to_stance(self) -> None:
        self._touched_at = -math.inf
        self._model.commands.send_intent(
            Adjust(squat=0.0, lean=0.0, posture=tuple(self._model.robot.stance.tolist()))
        )
        self.stance_requested.emit()

    def _send_tare(self) -> None:
        self._model.commands.send_intent(Tare())
