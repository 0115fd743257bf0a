"""The column of plots, torque bars and latent map."""

import numpy as np
from PyQt6.QtWidgets import QWidget

from pliant_app.console import tasks
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.latent import LatentMap, LatentProjection
from pliant_app.console.operate.live_plot import LivePlot
from pliant_app.console.operate.torques import TorqueBars
from pliant_app.console.widgets.background_task import BackgroundTask
from pliant_app.console.widgets.fields import make_checkbox
from pliant_app.console.widgets.style import (
    ElidedLabel,
    is_on_screen,
    make_card,
    make_column,
    make_label,
    make_row,
    set_stretch_factors,
)
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.modes import BALANCING, Mode
from pliant_resources import theme


class Gauges(QWidget):
    """Each tick redraws one part, in turn, so that no tick is long."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._reference = BackgroundTask(self)
        self._part_index = self._unchanged_count = 0
        self._latest: np.void | None = None
        self.plots = [LivePlot(model, chart) for chart in range(3)]
        self.torques, self.latent = TorqueBars(model.robot), LatentMap()
        self.highest_torque_label = ElidedLabel("muted")
        self.with_reference = make_checkbox(
            "Reference", "Mark in white the torques that the analytical controller would apply now."
        )
        heading = make_row(make_label("Torque", "subject"), self.highest_torque_label, self.with_reference)
        heading.setStretch(1, 1)
        latent = make_card(make_label("Force latent", "subject"), self.latent, margin=7, spacing=2)
        latent.setFixedWidth(132)
        set_stretch_factors(latent.layout(), 0, 1)
        torques = make_card(heading, self.torques, margin=7)
        set_stretch_factors(torques.layout(), 0, 1)
        layout = make_column(self.plots[0], self.plots[1], make_row(self.plots[2], latent), torques)
        set_stretch_factors(layout, 13, 10, 10, 10)
        self.setLayout(layout)
        self.setMinimumWidth(380)
        self._reference.failed.connect(self._report_reference_error)
        self.with_reference.toggled.connect(self._end_reference)
        model.ticked.connect(self._update_next_part)
        model.source_replaced.connect(self._reset_state)

    def shutdown(self) -> None:
        """End the reference controller's process."""
        self._reference.shutdown()

    def _update_next_part(self) -> None:
        latest = self._model.history.latest
        self._unchanged_count = self._unchanged_count + 1 if latest is self._latest else 0
        if not is_on_screen(self) or self._unchanged_count > len(self.plots):
            return
        self._latest = latest
        self._part_index = (self._part_index + 1) % len(self.plots)
        self.plots[self._part_index].refresh()
        if latest is None or not self._model.has_fresh_rows:
            return
        if self._part_index != 1 and latest["mode"] in (Mode.SHADOW, *BALANCING):
            self.latent.projection.add(latest["estimate/latent"], latest["estimate/wrench"])
            self.latent.update()
        if self._part_index == 1:
            self._show_torques(latest)

    def _show_torques(self, latest: np.void) -> None:
        robot = self._model.robot
        self.torques.torque = latest["state/tau"]
        self.torques.update()
        ratios = np.nan_to_num(np.abs(self.torques.torque) / robot.torque_limit)
        self.highest_torque_label.show_text(
            f"{theme.format_label(robot.joints[ratios.argmax()])} {ratios.max():.0%} of its limit"
        )
        if (
            self.with_reference.isChecked()
            and not self._reference.is_busy
            and (rig := self._model.source.rig)
        ):
            self.with_reference.setText("Starting…")
            options = {"controller_url": rig.controller_url, "robot": str(robot.directory)}
            self._reference.start(tasks.stream_reference_torques, self._show_reference, options)

    def _show_reference(self, torque: Array) -> None:
        self.with_reference.setText("Reference")
        self.torques.reference = torque

    def _end_reference(self) -> None:
        self._reference.cancel()
        self._show_reference(np.full_like(self._model.robot.stance, np.nan))

    def _report_reference_error(self, message: str) -> None:
        self.with_reference.setChecked(False)
        self._model.notice_posted.emit("warning", f"The reference controller cannot run: {message}")

    def _reset_state(self) -> None:
        self.torques.set_robot(self._model.robot)
        self._end_reference()
        self.highest_torque_label.show_text("")
        self.latent.projection = LatentProjection()
        self.latent.update()
