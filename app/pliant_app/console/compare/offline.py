"""Comparisons that are computed first and then played back: a recording and its twin, or two policies."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from pliant_app.console import tasks
from pliant_app.console.compare.live import NAMES, TwinSetup
from pliant_app.console.compare.robot_pair import RobotPair
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.push import DIRECTIONS
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.console.widgets.choosers import PolicyChoice
from pliant_app.console.widgets.fields import Choice, NumberField, make_form, make_site_choice
from pliant_app.console.widgets.sessions_field import SessionsField
from pliant_app.console.widgets.style import STRETCH, make_button, make_column, make_label
from pliant_app.console.widgets.task_progress import TaskProgressBar
from pliant_recordings import open_session
from pliant_recordings.metadata import unpack_robot


class OfflinePanel(QWidget):
    """A panel whose background task returns a `RobotPair`."""

    finished = pyqtSignal()
    placeholder = ""
    """The 3D view's text while there is no pair."""

    def __init__(self) -> None:
        super().__init__()
        self.pair: RobotPair | None = None
        self.task_bar = TaskProgressBar()

    def _set_pair(self, pair: RobotPair | None) -> None:
        self.pair = pair
        self.finished.emit()


def _check_for_twin(path: Path) -> tuple[Path, bool]:
    with open_session(path) as session:
        return path, "twin/mirror" in session


class RecordingPanel(OfflinePanel):
    """Shows the twin that a session holds, or runs one over it."""

    placeholder = "Choose a session, to see it beside the twin."

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._background = BackgroundThread(self)
        self.session, self.setup = SessionsField(False, "No session is chosen."), TwinSetup(model)
        self.start = make_button(
            "Run a twin over it", self._start_comparison, "The session is not changed.", "primary"
        )
        self.recorded = make_button(
            "Show the recorded twin", self._read_recorded_twin, "The one that ran while it was recorded."
        )
        self.details_label = make_label(role="muted", wrap=True)
        self.session.changed.connect(self._inspect_session)
        parts = self.session, self.setup, self.start, self.recorded, self.task_bar, self.details_label
        self.setLayout(make_column(*parts, STRETCH, spacing=10))
        self._inspect_session()

    def shutdown(self) -> None:
        self.task_bar.shutdown()
        self._background.shutdown()

    def _inspect_session(self) -> None:
        self.task_bar.cancel()
        self.start.setEnabled(bool(self.session.paths))
        self.recorded.hide()
        self.details_label.clear()
        self._set_pair(None)
        for path in self.session.paths:
            self._background.submit_function(
                partial(_check_for_twin, path), self._offer_recorded_twin, self.task_bar.show_error
            )

    def _offer_recorded_twin(self, result: tuple[Path, bool]) -> None:
        path, has_twin = result
        if has_twin and self.session.paths == [path]:
            self.recorded.show()
            if not self.task_bar.is_busy:
                self._read_recorded_twin()

    def _read_recorded_twin(self) -> None:
        self._run_comparison("Reading the recorded twin…", mode="recorded")

    def _start_comparison(self) -> None:
        mode, twin = self.setup.mode.currentData(), self.setup.twin.path
        self._run_comparison("Running the twin over the session…", mode=mode, twin=twin)

    def _run_comparison(self, message: str, **options: object) -> None:
        self.task_bar.start(
            message, tasks.compare_recording, self._show_result, path=self.session.paths[0], **options
        )

    def _show_result(self, result: Any) -> None:
        rows, gaps, header = result
        origin = "the recorded twin" if gaps.saved else "a new run"
        self.details_label.setText(
            f"Shown: {origin}, over {gaps.compared_s:.1f} s; {gaps.twin or gaps.mode}."
        )
        self._set_pair(RobotPair(robot=unpack_robot(header), rows=rows, names=NAMES, gaps=gaps))


class PoliciesPanel(OfflinePanel):
    """Gives two policies the same push, each in a simulation of its own."""

    placeholder = "Press Push both, to see two policies take the same push."

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model, self._robot = model, model.robot
        self.first = PolicyChoice(model)
        self.second = PolicyChoice(
            model, "Stiff is the first policy at its highest stiffness.", extra_option="Stiff"
        )
        self.second.setCurrentText("Stiff")
        self.site, self.force = make_site_choice("left_hand"), NumberField(30, 1, 400, "N")
        self.direction = Choice((name, name) for name in DIRECTIONS)
        self.direction.select_value("Up")
        self.start = make_button("Push both", self._start_comparison, role="primary")
        fields = ("First", self.first), ("Second", self.second), ("At", self.site)
        self.setLayout(
            make_column(
                make_label(
                    "Two simulated robots take the same push. The connected one is not touched.",
                    "muted",
                    True,
                ),
                make_form(*fields, ("Way", self.direction), ("Force", self.force)),
                self.start,
                self.task_bar,
                STRETCH,
                spacing=10,
            )
        )

    def _start_comparison(self) -> None:
        self._robot = self._model.robot
        self._names = self.first.currentText(), self.second.currentText()
        self.task_bar.start(
            "Pushing…",
            tasks.compare_policies,
            self._show_result,
            robot=str(self._robot.directory),
            first=self.first.path,
            second=self.second.path or self.first.path,
            stiff_second=self.second.path is None,
            site=self.site.currentData(),
            force=tuple((self.force.value() * np.array(DIRECTIONS[self.direction.currentData()])).tolist()),
        )

    def _show_result(self, result: Any) -> None:
        rows, duel = result
        self._set_pair(RobotPair(robot=self._robot, rows=rows, names=self._names, duel=duel))
