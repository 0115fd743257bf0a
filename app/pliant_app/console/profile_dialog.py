"""A robot's profile beside its 3D view, to be checked and corrected."""

from pathlib import Path
from typing import Any

from PyQt6.QtWidgets import QPlainTextEdit, QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.tasks import examine_robot
from pliant_app.console.widgets.dialogs import Dialog
from pliant_app.console.widgets.robot_view import RobotView
from pliant_app.console.widgets.style import (
    make_button,
    make_column,
    make_label,
    make_row,
    set_role,
    set_stretch_factors,
)
from pliant_app.console.widgets.task_progress import TaskProgressBar
from pliant_core.robot import load_robot
from pliant_resources import get_resource_path


class ProfileDialog(Dialog):
    """Adds a model to the workspace and shows what was proposed, or shows the console's own robot."""

    def __init__(self, parent: QWidget, model: ConsoleModel, model_path: Path | None) -> None:
        super().__init__(parent, "Robot profile")
        self._model = model
        self.report: Any = None
        self._has_warned = False
        self.heading = make_label(model_path.name if model_path else model.robot.name, "title")
        self.view = RobotView()
        self.view.layer_actions["legend"].setChecked(False)
        self.view.setToolTip("Each ring is a site at which forces are estimated.")
        self.findings = QPlainTextEdit()
        self.findings.setReadOnly(True)
        self.editor = QPlainTextEdit()
        self.editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        set_role(self.editor, "code")
        self.editor.modificationChanged.connect(self._update_widgets)
        self.task_bar = TaskProgressBar()
        self.verdict = make_label(wrap=True)
        self.save = make_button(
            "Save and check", self._save_profile, "A text that does not load leaves the file as it was."
        )
        self.use = make_button("Use this robot", self._open_robot, "Start a twin of it.", "primary")
        self.task_bar.busy_changed.connect(self._update_widgets)
        left = make_column(self.view, self.findings)
        set_stretch_factors(left, 3, 1)
        body = make_row(left, self.editor, spacing=10)
        set_stretch_factors(body, 2, 3)
        buttons = make_row(self.verdict, make_button("Close", self.close), self.save, self.use)
        set_stretch_factors(buttons, 1)
        self.resize(1100, 620)
        self.show_content(self.heading, body, self.task_bar, buttons)
        set_stretch_factors(self.layout(), 0, 1)
        self._start_check("Reading and checking the robot…", model_path, model.robot.directory, None)

    def done(self, result: int) -> None:
        if self._is_edited() and not self._has_warned:
            self._has_warned = True
            self._show_verdict("Your changes are not saved. Close again to drop them.", "warning")
            return
        self.task_bar.shutdown()
        self.view.shutdown()
        super().done(result)

    def _is_edited(self) -> bool:
        document = self.editor.document()
        return bool(document and document.isModified())

    def _start_check(self, message: str, model_path: Path | None, directory: Path, text: str | None) -> None:
        self.task_bar.start(
            message, examine_robot, self._show_report, model_path=model_path, directory=directory, text=text
        )

    def _show_report(self, result: tuple[Any, dict]) -> None:
        self.report, stance = report, _ = result
        robot = load_robot(report.folder)
        self.heading.setText(f"{report.name}: {len(report.joints)} joints, {report.mass_kg:.1f} kg")
        self.view.set_robot(robot)
        self.view.show_row(stance)
        if self.editor.toPlainText() != robot.profile_text:
            self.editor.setPlainText(robot.profile_text)
        if document := self.editor.document():
            document.setModified(False)
        lines = [f"✗ {problem}" for problem in report.problems] + [f"• {note}" for note in report.notes]
        self.findings.setPlainText("\n".join([*lines, f"Kept in {report.folder}"]))
        if not report.ok:
            self._show_verdict("A check has failed. Correct the profile, then save it.", "warning")
        elif report.fits_policy_of:
            self._show_verdict("Every check has passed, and the shipped policy drives it as it is.", "good")
        else:
            self._show_verdict(
                "Every check has passed. It needs a policy of its own: use it, then Train.", "good"
            )
        self._update_widgets()

    def _show_verdict(self, text: str, role: str) -> None:
        self.verdict.setText(text)
        set_role(self.verdict, role)

    def _update_widgets(self) -> None:
        is_idle = self.report is not None and not self.task_bar.is_busy
        is_shipped = is_idle and Path(self.report.folder).is_relative_to(get_resource_path())
        self.editor.setReadOnly(not is_idle or is_shipped)
        self.save.setEnabled(is_idle and self._is_edited())
        self.use.setEnabled(is_idle and self.report.ok and not self._is_edited())

    def _save_profile(self) -> None:
        self._has_warned = False
        self._start_check("Checking…", None, Path(self.report.folder), self.editor.toPlainText())

    def _open_robot(self) -> None:
        self._model.source.open_robot(self.report.folder)
        self.close()
