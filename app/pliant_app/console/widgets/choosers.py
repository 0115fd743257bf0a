"""Choices of the policies and twin profiles that fit a robot."""

from collections.abc import Iterable
from pathlib import Path

from pliant_app.console.formatting import format_policy_title
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.fields import Choice
from pliant_app.jobs import list_policies
from pliant_twin.calibration.profiles import list_twins


class _WorkspaceChoice(Choice):
    """It looks at the workspace whenever it is shown or opened. Each value is a path as text, or None."""

    def __init__(self, model: ConsoleModel, tip: str) -> None:
        super().__init__(tip=tip)
        self._model = model
        model.source_replaced.connect(self.refresh)
        self.refresh()

    @property
    def path(self) -> Path | None:
        return Path(self.currentData()) if self.currentData() else None

    def list_options(self) -> Iterable[tuple[str, str | None]]:
        raise NotImplementedError

    def refresh(self) -> None:
        """Reload the options, and keep the selection."""
        selected_text = self.currentText()
        self.clear()
        for title, value in self.list_options():
            self.addItem(title, value)
        self.setCurrentText(selected_text)

    def showEvent(self, event: object) -> None:
        self.refresh()

    def showPopup(self) -> None:
        self.refresh()
        super().showPopup()


class PolicyChoice(_WorkspaceChoice):
    """The policies for this robot, and perhaps a last option with no directory."""

    def __init__(self, model: ConsoleModel, tip: str = "", extra_option: str = "") -> None:
        self._extra_option = extra_option
        super().__init__(model, tip)

    def list_options(self) -> Iterable[tuple[str, str | None]]:
        for entry in list_policies():
            if entry.manifest.robot_hash == self._model.robot.hash:
                yield format_policy_title(entry.folder), str(entry.folder)
        if self._extra_option:
            yield self._extra_option, None


class TwinChoice(_WorkspaceChoice):
    """The robot's model as it is, or one of its calibrations."""

    def list_options(self) -> Iterable[tuple[str, str | None]]:
        yield "Uncalibrated", None
        for path in list_twins(self._model.robot):
            yield path.stem, str(path)
