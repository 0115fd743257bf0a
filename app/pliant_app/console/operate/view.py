"""Assembles the Operate view."""

from PyQt6.QtCore import QSettings

from pliant_app.console.input_dispatcher import InputDispatcher
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.checks import ChecksPanel
from pliant_app.console.operate.drive import DrivePanel
from pliant_app.console.operate.gauges import Gauges
from pliant_app.console.operate.log import LogPanel
from pliant_app.console.operate.push import PushPanel
from pliant_app.console.operate.scene import LiveScene
from pliant_app.console.operate.task import TaskPanel
from pliant_app.console.widgets.page import Page, Panels
from pliant_core.interfaces.modes import BALANCING, Mode


class OperateView(Page):
    """Panels, the live robot, and its gauges."""

    name = "operate"

    def __init__(self, model: ConsoleModel, dispatcher: InputDispatcher) -> None:
        super().__init__()
        self._model, self._headset = model, dispatcher.headset
        self._is_arming = False
        self.checks, self.drive = ChecksPanel(model), DrivePanel(model, dispatcher)
        self.push, self.task, self.log = PushPanel(model), TaskPanel(model), LogPanel(model)
        self.panels = Panels(
            {
                "Checks": self.checks,
                "Drive": self.drive,
                "Push": self.push,
                "Task": self.task,
                "Log": self.log,
            }
        )
        self.panels.show_panel(self.drive)
        self.scene, self.gauges = LiveScene(model), Gauges(model)
        self.drive.stance_requested.connect(self.scene.clear_goals)
        self.set_columns(self.panels, self.scene, self.gauges)
        model.changed.connect(self._select_panel_for_mode)

    def save_state(self, ui_settings: QSettings) -> None:
        super().save_state(ui_settings)
        ui_settings.setValue("operate/operator", self.task.operator.text())
        ui_settings.setValue("operate/charts", [plot.choice.currentText() for plot in self.gauges.plots])
        ui_settings.setValue("operate/poses", self.drive.poses_url.text())
        ui_settings.setValue("operate/headset", self._headset.address)
        hidden = [name for name, action in self.scene.layer_actions.items() if not action.isChecked()]
        ui_settings.setValue("operate/hidden", hidden)

    def restore_state(self, ui_settings: QSettings) -> None:
        super().restore_state(ui_settings)
        self.task.operator.setText(ui_settings.value("operate/operator", "", str))
        self.drive.poses_url.setText(ui_settings.value("operate/poses", "", str))
        self._headset.address = ui_settings.value("operate/headset", "", str)
        for plot, title in zip(
            self.gauges.plots, ui_settings.value("operate/charts", [], list), strict=False
        ):
            plot.choice.setCurrentText(title)
        hidden = ui_settings.value("operate/hidden", [], list)
        for name, action in self.scene.layer_actions.items():
            action.setChecked(name not in hidden)

    def shutdown(self) -> None:
        self.scene.shutdown()
        self.gauges.shutdown()
        self.task.task_bar.shutdown()

    def _select_panel_for_mode(self) -> None:
        """Bring the checks up while the operator is arming, and the controls once that is done."""
        model = self._model
        # After a stop, the panel that shows how the trial ended stays up until the stop is cleared.
        is_arming = model.mode not in (None, Mode.STOPPED, *BALANCING) and not model.settings.engage
        if is_arming and not self._is_arming:
            self.panels.show_panel(self.checks)
        elif self._is_arming and model.mode in BALANCING and self.panels.shown is self.checks:
            self.panels.show_panel(self.drive)
        self._is_arming = is_arming
