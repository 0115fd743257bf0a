"""Help ▸ Manual."""

import os
import subprocess

from PyQt6.QtCore import QObject, QUrl
from PyQt6.QtGui import QDesktopServices

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.background import BackgroundThread
from pliant_core.interfaces.errors import PliantError
from pliant_core.processes import ChildProcess


class ManualLauncher(QObject):
    """Starts `pliant manual` at the first request, which then serves the site for as long as this process runs."""

    def __init__(self, parent: QObject, model: ConsoleModel) -> None:
        super().__init__(parent)
        self._model, self._background = model, BackgroundThread(self)
        self._server: ChildProcess | None = None
        self._url = ""

    def open_manual(self) -> None:
        self._background.submit_function(self._start_server, self._open_browser, self._model.post_warning)

    def shutdown(self) -> None:
        self._background.shutdown()
        if self._server:
            self._server.stop(2.0)

    def _start_server(self) -> str:
        if self._server is None or self._server.process.poll() is not None:
            self._server = ChildProcess(
                "manual", "--no-browser", "--parent", str(os.getpid()), stdout=subprocess.PIPE
            )
            assert self._server.process.stdout
            self._url = self._server.process.stdout.readline().decode().strip()
        if not self._url:
            self._server.process.wait()
            raise PliantError(self._server.describe_failure() or "The manual's server has ended.")
        return self._url

    def _open_browser(self, url: str) -> None:
        self._model.notice_posted.emit("info", f"The manual is at {url}")
        QDesktopServices.openUrl(QUrl(url))
