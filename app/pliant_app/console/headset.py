"""The headset's server, as the window starts, watches and ends it."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.background import BackgroundThread
from pliant_core.interfaces.errors import PliantError

if TYPE_CHECKING:
    from pliant_app.headset.messages import HeadsetStatus
    from pliant_app.headset.process import HeadsetProcess


class HeadsetModel(QObject):
    """The server belongs to the current source, and ends with it."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__(model)
        self._model, self._background = model, BackgroundThread(self)
        self._process: HeadsetProcess | None = None
        self._error = ""
        self.address = ""
        """Where to listen; empty is the default."""
        model.source_replaced.connect(self.stop_server)

    @property
    def is_serving(self) -> bool:
        return self._process is not None and not self.error

    @property
    def error(self) -> str:
        return (self._process and self._process.describe_failure()) or self._error

    @property
    def status(self) -> HeadsetStatus | None:
        """None unless the server listens."""
        return self._process.status if self._process and self.is_serving else None

    def start_server(self) -> None:
        """Start the server, in place of one that is running."""
        from pliant_app.headset.process import HeadsetProcess

        self.stop_server()
        try:
            if not (rig := self._model.source.rig):
                raise PliantError("Connect to a robot or a twin first.")
            self._process = HeadsetProcess(rig, self.address or None, self._model.operator)
        except PliantError as error:
            self._error = str(error)

    def take_over(self) -> None:
        """Hold the robot, and disconnect the headset's operator."""
        self._model.commands.hold_robot("the console took over from the headset")
        if self._process:
            self._process.take_over()

    def stop_server(self) -> None:
        if self._process:
            self._process.request_shutdown()
            self._background.submit_function(self._process.close)
        self._process, self._error = None, ""

    def shutdown(self) -> None:
        self.stop_server()
        self._background.shutdown()
