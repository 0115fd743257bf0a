"""The button that adds an external policy, as `pliant policy add` does."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.console.widgets.dialogs import choose_path
from pliant_app.console.widgets.style import make_button, make_row
from pliant_core.policy.importing import add_policy


class AddPolicyButton(QWidget):
    """Asks for an ONNX model and then for its spec, and validates them in a background thread."""

    added = pyqtSignal(Path)

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model, self._background = model, BackgroundThread(self)
        self.button = make_button(
            "Add a policy…", self._choose_model, "Wrap an ONNX policy that was trained elsewhere."
        )
        self.setLayout(make_row(self.button))

    def shutdown(self) -> None:
        self._background.shutdown()

    def _choose_model(self) -> None:
        choose_path(self, "Choose the policy's ONNX model", self._choose_spec, filter="ONNX models (*.onnx)")

    def _choose_spec(self, model_path: Path) -> None:
        submit = partial(self._submit_import, model_path)
        choose_path(
            self, "Choose the policy's spec", submit, start=model_path.parent, filter="Specs (*.toml)"
        )

    def _submit_import(self, model_path: Path, spec_path: Path) -> None:
        self._background.submit_function(
            partial(add_policy, model_path, spec_path, self._model.robot),
            self._report_success,
            partial(self._model.notice_posted.emit, "warning"),
        )

    def _report_success(self, directory: Path) -> None:
        self._model.notice_posted.emit("info", f"Added the policy {directory.name}.")
        self.added.emit(directory)
