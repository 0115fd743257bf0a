"""Source, link health, mode, recording, HOLD and STOP."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame, QPushButton

from pliant_app.console.frame.stepper import ModeStepper
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.dialogs import TOP_BAR
from pliant_app.console.widgets.style import (
    ElidedLabel,
    make_button,
    make_column,
    make_label,
    make_row,
    set_role,
)

HEIGHT = 44
MIN_RATE_RATIO = 0.9


def describe_link_health(model: ConsoleModel) -> tuple[str, str]:
    """Return the link's state in a few words, and the role in which to show them."""
    status, description = model.status, model.description
    if model.is_starting:
        return "Connecting…", "muted"
    if status is None or description is None:
        return (
            ("● No controller", "error") if model.source.rig or model.error_message else ("No link", "muted")
        )
    link = status.link
    if not link.connected:
        return f"● Link lost for {min(link.state_age_s, 9999):.0f} s", "error"
    text = f"● {link.rate_hz:.0f} Hz · {1000 * link.compute_s:.1f} ms"
    if link.missed_states:
        text += f" · {link.missed_states} missed"
    row = model.history.latest
    if row is not None and "state/battery_pct" in (row.dtype.names or ()):
        text += f" · battery {row['state/battery_pct']:.0f}%"
    is_slow = link.rate_hz < MIN_RATE_RATIO * description.rate_hz or link.compute_s > 1 / description.rate_hz
    return text, "warning" if is_slow and not description.lockstep else "good"


class TopBar(QFrame):
    """The strip across the top of the window. It turns orange over hardware."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self.setObjectName(TOP_BAR)
        self.badge = make_label()
        self.badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.badge.setFixedSize(124, HEIGHT)
        self.source, self.health = ElidedLabel(), ElidedLabel()
        self.source.setMinimumWidth(170)
        self.stepper = ModeStepper()
        self.record = make_button(
            "", model.commands.toggle_recording, "Record every tick to a session file (Ctrl+R)."
        )
        self.record.setFixedSize(104, HEIGHT)
        self.hold = _make_emergency_button(
            "HOLD", "Space or Esc", "Abort the task and stop walking. It keeps balancing."
        )
        self.stop = _make_emergency_button("STOP", "F12", "Damp every motor at once. A standing robot falls.")
        # On the press, not the release: a hurried hand slides off the button.
        self.hold.pressed.connect(model.commands.hold_robot)
        self.stop.pressed.connect(model.commands.stop_robot)

        layout = make_row(self.badge, spacing=12)
        layout.addLayout(make_column(None, self.source, self.health, None, spacing=1), 2)
        layout.addWidget(self.stepper, 3)
        for widget in (self.record, self.hold, self.stop):
            layout.addWidget(widget)
        layout.setContentsMargins(10, 6, 10, 6)
        self.setLayout(layout)
        model.changed.connect(self._update_widgets)
        self._update_widgets()

    def _update_widgets(self) -> None:
        model = self._model
        settings = model.settings
        kind = "offline" if model.description is None else "hardware" if model.is_hardware else "twin"
        self.badge.setText(kind.upper())
        set_role(self.badge, kind)
        set_role(self, "bar-hardware" if model.is_hardware else "bar")
        source_text = settings.connect or settings.attach or "own twin"
        source_text += f", as calibrated in {settings.twin_profile.stem}" if settings.twin_profile else ""
        source_text += f", mismatched, seed {settings.seed}" if settings.randomise else ""
        has_source = model.source.rig or model.is_starting
        self.source.show_text(f"{model.robot.name} · {source_text}" if has_source else model.robot.name)
        text, role = describe_link_health(model)
        self.health.show_text(text)
        set_role(self.health, role)
        self.stepper.show_mode(model.mode)

        recorder = model.status and model.status.recorder
        self.record.setEnabled(recorder is not None)
        set_role(self.record, "recording" if model.is_recording else "")
        if recorder and model.is_recording and model.description:
            minutes, seconds = divmod(int(recorder.rows / model.description.rate_hz), 60)
            missing = f"\n{recorder.lost_rows} missing" if recorder.lost_rows else ""
            self.record.setText(f"■ REC {minutes}:{seconds:02}{missing}")
        else:
            self.record.setText("● Record")


def _make_emergency_button(title: str, keys: str, effect: str) -> QPushButton:
    widget = make_button(title, tip=f"{effect} Key: {keys}.", role=title.lower())
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setFixedSize(136, HEIGHT)
    hint = make_label(keys, f"{title.lower()}-key")
    hint.setParent(widget)
    hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
    hint.setGeometry(0, HEIGHT - 17, widget.width(), 14)
    hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return widget
