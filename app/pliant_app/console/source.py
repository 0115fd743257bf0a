"""Starts, polls and ends the console's source: its processes and the connections to them."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PyQt6.QtCore import QObject, Qt, QTimer

from pliant_app.cameras import CameraSpec
from pliant_app.console.twin_client import TwinClient
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.rig import Rig, RigSettings
from pliant_core.control.client import ControllerClient
from pliant_core.control.messages import Closing, Description, Event, Status
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, ON_HOIST
from pliant_core.link.sockets import normalize_url
from pliant_core.robot import load_robot

if TYPE_CHECKING:
    from pliant_app.console.model import ConsoleModel

POLL_INTERVAL_MS = 30
ATTACH_TIMEOUT_S = 5.0


class SourceManager(QObject):
    """Owns one source at a time, and passes its controller's messages to the model."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__(model)
        self._model = model
        self.rig: Rig | None = None
        self.client: ControllerClient | None = None
        self.twin_client: TwinClient | None = None
        self.opened_at = 0.0
        self._camera_problems: set[str] = set()
        self._generation = 0
        """Counts the closed sources, so that a deferred start can tell that it is outdated."""
        self._background = BackgroundThread(self)
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll_controller)
        self._timer.start(POLL_INTERVAL_MS)

    @property
    def is_finished(self) -> bool:
        """Whether the controller has sent `Closing`."""
        return bool(self.client and self.client.closing)

    def open_source(self, settings: RigSettings) -> None:
        """Close the source, if that is safe, and start another. Only the console's own twin arms itself."""
        model = self._model
        try:
            robot = load_robot(settings.robot)
            url = settings.connect and normalize_url(settings.connect)
        except PliantError as error:
            model.notice_posted.emit("error", str(error))
            return
        if self.close_source():
            model.settings = replace(settings, connect=url, engage=settings.owns_twin)
            model.robot, model.is_starting, generation = robot, True, self._generation
            self.opened_at = time.monotonic()
            model.source_replaced.emit()
            model.changed.emit()
            if self._background.pending_count:  # The old processes must exit before the new ones start.
                self._background.submit_function(lambda: generation, self._start_processes)
            else:
                self._start_processes(generation)
            # The first read of a limit loads the rigid-body library, which is too slow for the GUI thread.
            self._background.submit_function(lambda: robot.torque_limit, on_error=model.set_error)

    def open_twin(self, profile: Path | None = None, mismatch_seed: int | None = None) -> None:
        """Change to the console's own twin: the model, that of `profile`, or the robot of `mismatch_seed`."""
        seed, randomise = mismatch_seed or 0, mismatch_seed is not None
        self.open_source(
            replace(self.make_base_settings(), twin_profile=profile, seed=seed, randomise=randomise)
        )

    def open_address(self, url: str) -> None:
        """Change to the endpoint at `url`."""
        self.open_source(replace(self.make_base_settings(), connect=url))

    def open_robot(self, name: str) -> None:
        """Change to a twin of another robot."""
        self.open_source(RigSettings(robot=name))

    def make_base_settings(self) -> RigSettings:
        """Return the settings that carry over to another source. One robot's calibration never does."""
        settings = self._model.settings
        cameras = tuple(spec for spec in settings.cameras if spec.kind != "twin")
        return RigSettings(
            robot=settings.robot, policy=settings.policy, lockstep=settings.lockstep, cameras=cameras
        )

    def set_cameras(self, specs: tuple[CameraSpec, ...]) -> None:
        """Run exactly these cameras, now and for the next source."""
        self._model.settings = replace(self._model.settings, cameras=specs)
        if self.rig:
            self._background.submit_function(
                partial(self.rig.set_cameras, specs), on_error=self._model.post_warning
            )

    def close_source(self) -> bool:
        """End the source, unless a real robot is under power. Return whether it was ended."""
        model = self._model
        if model.is_hardware and model.mode in (*BALANCING, *ON_HOIST) and not model.settings.attach:
            model.post_warning("The robot is under power. Hoist it and go down to damping first.")
            return False
        self._end_processes()
        model.source_replaced.emit()
        model.changed.emit()
        return True

    def shutdown(self) -> None:
        """End the processes and wait until their files are closed. A balancing real robot is left in hold."""
        self._timer.stop()
        self._end_processes()
        self._background.shutdown()

    @property
    def _attach_error(self) -> str:
        return f"No controller answers at {self._model.settings.attach}; start “pliant controller” there."

    def _start_processes(self, generation: int) -> None:
        if generation != self._generation:
            return
        try:
            self.rig = Rig(self._model.settings)
            self.client = ControllerClient(self.rig.controller_url)
        except (PliantError, OSError) as error:
            self._model.set_error(str(error))

    def _end_processes(self) -> None:
        self._model.motion_halted.emit()
        if self.twin_client:
            self.twin_client.close()
        if self.client:
            self.client.close()
        if self.rig:
            self._background.submit_function(self.rig.close, on_error=self._model.post_warning)
        self.rig = self.client = self.twin_client = None
        self._generation += 1
        self._model.clear_state()

    def _poll_controller(self) -> None:
        model = self._model
        if self.client and self.rig:
            try:
                for message in self.client.poll():
                    self._handle_message(message)
            except PliantError as error:
                model.set_error(str(error))
        if self.client and model.status and not self.client.is_attached:
            model.set_status(None)
        is_attaching = model.is_starting and model.settings.attach and not model.status
        if is_attaching and time.monotonic() - self.opened_at > ATTACH_TIMEOUT_S:
            model.set_error(self._attach_error)
        if self.rig and (failure := self.rig.describe_failure()):
            model.set_error(failure)
        problems = {feed.describe_problem() for feed in self.rig.cameras.values()} if self.rig else set()
        for problem in filter(None, problems - self._camera_problems):
            model.post_warning(problem)
        self._camera_problems = problems
        model.ticked.emit()

    def _handle_message(self, message: object) -> None:
        model = self._model
        match message:
            case np.ndarray():
                model.add_rows(message)
            case Status():
                if model.error_message == self._attach_error:
                    model.error_message, model.is_starting = "", True
                model.set_status(message)
            case Description():
                self._handle_description(message)
            case Event():
                model.event_received.emit(message)
            case Closing():
                model.set_status(None)
                model.set_error(
                    message.reason if message.error else f"The controller has ended: {message.reason}"
                )

    def _handle_description(self, description: Description) -> None:
        model = self._model
        if description.joints != model.robot.joints:
            raise PliantError(
                f"This controller drives {description.robot}; start the console with that robot."
            )
        if model.description and description.policy != model.description.policy:
            model.settings = replace(model.settings, policy=Path(description.policy))
        model.description = description
        if self.rig:
            self.rig.endpoint_url = self.rig.endpoint_url or description.endpoint
            if description.source_kind == "twin":
                self.twin_client = self.twin_client or TwinClient(self.rig.endpoint_url, model.post_warning)
            elif self.twin_client:
                self.twin_client.close()
                self.twin_client = None
        model.changed.emit()
