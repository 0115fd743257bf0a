"""The only path by which the operator's commands leave the window."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from pliant_core.control import intents
from pliant_core.interfaces.modes import BALANCING
from pliant_core.link.messages import Fault, Push

if TYPE_CHECKING:
    from pliant_app.console.model import ConsoleModel


class OperatorCommands(QObject):
    """Sends intents to the controller, and requests to the endpoint, of the model's source."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__(model)
        self._model, self._source = model, model.source

    def send_intent(self, intent: intents.Intent) -> None:
        """Send `intent` to the controller, or warn that there is none."""
        if not (self._source.client and self._source.client.send(intent)):
            self._model.post_warning("No controller is running, so nothing was sent.")

    def send_to_twin(self, request: Push | Fault) -> None:
        """Push the twin, or set its fault. Nothing is sent to hardware."""
        if self._source.twin_client:
            self._source.twin_client.send(request)

    def hold_robot(self, reason: str = intents.Hold().reason) -> None:
        """End the robot's motion, and keep it balancing."""
        if self._source.rig:
            self.send_intent(intents.Hold(reason))
        self._model.motion_halted.emit()

    def stop_robot(self, reason: str = intents.Stop().reason) -> None:
        """Damp the motors. This goes directly to the endpoint, and needs no controller."""
        if (rig := self._source.rig) and rig.endpoint_url:
            rig.stop(reason)
        if self._source.client:
            self._source.client.send(intents.Stop(reason))
        self._model.motion_halted.emit()

    def reset_twin(self) -> None:
        """Put the twin back on its hoist, and stand it up again."""
        if self._model.is_twin:
            self._model.motion_halted.emit()
            self.send_intent(intents.ResetTwin())
            self._model.twin_reset.emit()

    def toggle_recording(self) -> None:
        """Start a recording, or close the open one."""
        model = self._model
        start = intents.StartRecording(operator=model.operator, notes=model.notes, condition=model.condition)
        self.send_intent(intents.StopRecording() if model.is_recording else start)

    def load_policy(self, directory: Path | None) -> None:
        """Change the policy; None is the shipped one. With no controller, restart the source with it."""
        if self._model.status:
            self._model.notice_posted.emit("info", "Loading the policy…")
            self.send_intent(intents.LoadPolicy(str(directory) if directory else None))
        else:
            self._source.open_source(replace(self._model.settings, policy=directory))

    def try_policy(self, directory: Path, robot: str, profile: Path | None) -> None:
        """Run a policy on a twin, whatever the current source. A real robot under power stays connected."""
        model = self._model
        if (
            model.is_twin
            and model.status
            and (robot, profile) == (model.robot.name, model.settings.twin_profile)
        ):
            self.load_policy(directory)
            if model.mode not in BALANCING:
                self.reset_twin()
        else:
            robot = model.settings.robot if robot == model.robot.name else robot
            settings = self._source.make_base_settings()
            self._source.open_source(replace(settings, robot=robot, policy=directory, twin_profile=profile))
        if not model.is_hardware:
            model.policy_tried.emit()

    def load_calibration(self, path: Path | None) -> None:
        """Apply a calibration, or with None remove it. An endpoint with a fixed address remembers the choice."""
        settings = self._model.settings
        owns_twin = settings.owns_twin
        self.send_intent(
            intents.LoadCalibration(str(path.absolute()) if path else None, remember=not owns_twin)
        )
        # A restart must neither restore the command line's calibration nor change the twin.
        twin_calibration = settings.calibration if owns_twin and settings.twin_uses_calibration else None
        self._model.settings = replace(
            settings,
            calibration=path if owns_twin else None,
            twin_profile=settings.twin_profile or twin_calibration,
            twin_uses_calibration=False,
        )
