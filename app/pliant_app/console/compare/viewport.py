"""The 3D viewport of the Compare view: the live pair, or a finished pair played back."""

import time

import numpy as np
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QSlider, QStackedWidget, QWidget

from pliant_app.console.compare.robot_pair import RobotPair
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.scene import LiveScene
from pliant_app.console.widgets.fields import Choice, make_checkbox
from pliant_app.console.widgets.robot_view import RobotView
from pliant_app.console.widgets.style import (
    STRETCH,
    is_on_screen,
    make_button,
    make_card,
    make_column,
    make_label,
    make_row,
    set_stretch_factors,
)
from pliant_twin.view import Shot


class PairViewport(QWidget):
    """Shows the pair side by side or as a ghost, with the gap as colour on the body."""

    moved = pyqtSignal(float)
    """The playback is at this many seconds."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self.live_pair: RobotPair | None = None
        self._live_row: np.void | None = None
        self._offline_pair: RobotPair | None = None
        self._times = np.zeros(0)
        self._started_at: float | None = None
        self.live, self.player = LiveScene(model, self._make_live_shot), RobotView()
        self.live.goal_tool.hide()
        self.arrangement = Choice((("Side by side", True), ("As a ghost", False)))
        self.arrangement.setFixedWidth(116)
        self.heat = make_checkbox(
            "Heat map", "Colour each link by its joint's gap: grey is none, yellow is much."
        )
        self.heat.setChecked(True)
        self.play = make_button("Pause", self._toggle_playback)
        self.play.setFixedWidth(62)
        self.timeline = QSlider(Qt.Orientation.Horizontal)
        self.timeline.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.timeline.sliderPressed.connect(self._pause_playback)
        self.clock = make_label(role="muted")
        for signal in (self.timeline.valueChanged, self.arrangement.currentIndexChanged, self.heat.toggled):
            signal.connect(self._show_current_row)
        self._stack, self._transport = QStackedWidget(), QWidget()
        for view in (self.live, self.player):
            self._stack.addWidget(view)
            for layer in ("targets", "residual", "moments"):
                view.layer_actions[layer].setChecked(False)
        self._transport.setLayout(make_row(self.play, self.timeline, self.clock))
        controls = make_row(self.arrangement, self.heat, self._transport, STRETCH, spacing=12)
        set_stretch_factors(controls, 0, 0, 100, 1)
        layout = make_column(self._stack, make_card(controls, margin=6))
        set_stretch_factors(layout, 1)
        self.setLayout(layout)
        self.show_live()
        model.ticked.connect(self._advance_playback)

    @property
    def is_live(self) -> bool:
        return self._stack.currentWidget() is self.live

    def show_live(self) -> None:
        """Show the connected robot, and its twin if one runs."""
        self._stack.setCurrentWidget(self.live)
        self._transport.hide()
        self.heat.show()

    def set_live_pair(self, pair: RobotPair | None, latest: np.void | None) -> None:
        """Take the newest row that the twin has answered."""
        self.live_pair, self._live_row = pair, latest

    def show_offline(self, pair: RobotPair | None, placeholder: str) -> None:
        """Play a finished pair, or show `placeholder` if there is none."""
        self._stack.setCurrentWidget(self.player)
        self._transport.setVisible(pair is not None)
        self.heat.setVisible(bool(pair and pair.gaps))
        self.player.placeholder = placeholder
        if pair is self._offline_pair and pair is not None:
            return
        self._offline_pair = pair
        self.player.set_robot(pair.robot if pair else None)
        if pair:
            self._times = pair.rows["time_s"] - pair.rows["time_s"][0]
            self.timeline.setRange(0, len(self._times) - 1)
            self.timeline.setValue(int(np.isfinite(pair.rows["twin/state/q"]).any(axis=1).argmax()))
            self._show_current_row()
            self._pause_playback()
            self._toggle_playback()

    def shutdown(self) -> None:
        self.live.shutdown()
        self.player.shutdown()

    def _make_live_shot(self, latest: np.void) -> Shot:
        if self.live_pair is None or self._live_row is None:
            return Shot(latest)
        return self.live_pair.make_shot(self._live_row, self.arrangement.currentData(), self.heat.isChecked())

    def _advance_playback(self) -> None:
        if self._offline_pair and self._started_at is not None and is_on_screen(self.player):
            now_s = (time.monotonic() - self._started_at) % max(self._times[-1], 0.01)
            self.timeline.setValue(int(np.searchsorted(self._times, now_s)))

    def _show_current_row(self) -> None:
        if (pair := self._offline_pair) and not self.is_live:
            index = self.timeline.value()
            self.player.show_shot(
                pair.make_shot(pair.rows[index], self.arrangement.currentData(), self.heat.isChecked())
            )
            self.clock.setText(f"{self._times[index]:.1f} s")
            self.moved.emit(float(self._times[index]))

    def _pause_playback(self) -> None:
        self._started_at = None
        self.play.setText("Play")

    def _toggle_playback(self) -> None:
        if self._started_at is None:
            self._started_at = time.monotonic() - self._times[self.timeline.value()]
            self.play.setText("Pause")
        else:
            self._pause_playback()
