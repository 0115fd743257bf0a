"""The guided calibration: weigh, excite, fit, and apply."""

from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QProgressBar, QWidget

from pliant_app.console import tasks
from pliant_app.console.compare.calibration_report import CalibrationReportColumn
from pliant_app.console.compare.excitation import ExcitationRecorder
from pliant_app.console.formatting import describe_calibration
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.fields import NumberField, make_checkbox
from pliant_app.console.widgets.sessions_field import SessionsField
from pliant_app.console.widgets.style import (
    STRETCH,
    make_button,
    make_column,
    make_label,
    make_row,
    set_role,
    set_stretch_factors,
)
from pliant_app.console.widgets.task_progress import TaskProgressBar
from pliant_core.interfaces.modes import BALANCING
from pliant_twin.calibration.result import CalibrationReport


class CalibratePanel(QWidget):
    """Four steps, of which the next one's button is highlighted. The file also builds twins for Compare and Train."""

    calibrated = pyqtSignal(str)
    """The path of a new calibration file."""
    comparison_requested = pyqtSignal(object)
    """A session to run the new twin over."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._is_applied = False
        self._source: tuple[object, ...] | None = None
        self._interruption = ""
        self.report: CalibrationReport | None = None
        self.report_column = CalibrationReportColumn()
        self.recorder = ExcitationRecorder(model, self)

        self.mass = NumberField(0, 0, 500, "kg", 1)
        self.mass.setSpecialValueText("Not weighed")
        self.mass.setAccessibleName("Mass")
        self.mass.setToolTip("The robot's mass with all that it carries. It separates mass from motor gain.")
        self.weigh = make_button("Weigh the twin", self._weigh_twin, "Stands in for a scale, in a rehearsal.")
        self.walking = make_checkbox("Also walk, within a metre")
        self.walking.setChecked(True)
        self.excite = make_button("", self._toggle_routine, "Keep clear of the robot. HOLD ends it.")
        self.routine_state = make_label(role="muted", wrap=True)
        self.routine_progress = QProgressBar()
        self.routine_progress.setTextVisible(False)
        self.sessions = SessionsField(True, "The routine's session, or choose others.")
        self.fit = make_button("Fit", self._start_fit, "Fit masses, friction, gains, offsets and delay.")
        self.show_twin = make_button(
            "Show its twin", self._request_comparison, "Run the fitted twin over the session."
        )
        self.task_bar = TaskProgressBar()
        self.state = make_label(wrap=True)
        self.apply = make_button("Apply", self._apply_calibration, "Correct the controller with the fit.")
        self.remove = make_button("Remove", self._remove_calibration, "Control with the uncalibrated model.")
        self.apply_hint = make_label(role="muted", wrap=True)

        weighing = make_row(self.mass, self.weigh)
        set_stretch_factors(weighing, 1)
        layout = make_column(spacing=14)
        for title, *parts in (
            ("1  Weigh", weighing),
            ("2  Excite", self.routine_state, self.walking, self.excite, self.routine_progress),
            ("3  Fit", self.sessions, make_row(self.fit, self.show_twin), self.task_bar),
            ("4  Apply", self.state, make_row(self.apply, self.remove), self.apply_hint),
        ):
            layout.addLayout(make_column(make_label(title, "heading"), *parts))
        self.setLayout(make_column(layout, STRETCH))

        for signal in (
            self.recorder.changed,
            self.sessions.changed,
            self.task_bar.busy_changed,
        ):
            signal.connect(self._update_widgets)
        self.recorder.recorded.connect(self._add_session)
        model.source_replaced.connect(self._discard_results)
        self._update_widgets()

    def shutdown(self) -> None:
        self.task_bar.shutdown()
        self.recorder.shutdown()

    def _update_widgets(self) -> None:
        model, recorder, status = self._model, self.recorder, self._model.status
        self.weigh.setVisible(model.is_twin and model.settings.randomise)
        self.weigh.setEnabled(not self.task_bar.is_busy)
        self.walking.setEnabled(not recorder.is_playing)
        self.routine_state.setText(self._describe_routine())
        self.excite.setText("End the routine" if recorder.is_playing else "Run and record the routine")
        self.excite.setEnabled(recorder.is_playing or recorder.is_available)
        self.routine_progress.setVisible(recorder.is_playing)
        self.routine_progress.setValue(round(100 * recorder.elapsed_s / recorder.duration_s))
        has_file = bool(self.report and self.report.profile)
        self.fit.setEnabled(bool(self.sessions.paths) and not self.task_bar.is_busy)
        self.show_twin.setEnabled(has_file and bool(self.sessions.paths))

        text, role = describe_calibration(status)
        self.state.setText(f"{text}." if status else "Nothing is connected.")
        set_role(self.state, role)
        needs_hoist = model.is_hardware and (model.mode in BALANCING or model.authority > 0)
        is_changeable = status is not None and not (needs_hoist or recorder.is_playing or model.is_recording)
        self.apply.setEnabled(is_changeable and has_file)
        self.remove.setEnabled(is_changeable and bool(status and status.calibrated))
        if needs_hoist:
            hint = "On hardware it changes only on the hoist: press HOLD, and hoist the robot."
        elif model.is_recording:
            hint = "A session holds one calibration, so it changes only between recordings."
        else:
            hint = "" if model.settings.owns_twin else "It is remembered for this robot and address."
        self.apply_hint.setText(hint)

        next_button = self.apply if has_file else self.fit if self.sessions.paths else self.excite
        for widget in (self.excite, self.fit, self.apply):
            is_next = widget is next_button and not (self._is_applied or recorder.is_playing)
            set_role(widget, "primary" if is_next else "")

    def _describe_routine(self) -> str:
        recorder, model = self.recorder, self._model
        if recorder.is_playing:
            return f"{recorder.elapsed_s:.0f} of {recorder.duration_s:.0f} s. Keep clear; HOLD ends it."
        if self._interruption:
            return self._interruption
        blocker = (
            " End the recording first."
            if model.is_recording
            else ""
            if model.is_movable
            else " Engage it first."
        )
        return f"The robot moves every joint for a minute or two. Nobody may touch it.{blocker}"

    def _weigh_twin(self) -> None:
        robot, seed = str(self._model.robot.directory), self._model.settings.seed
        self.task_bar.start("Weighing…", tasks.weigh_twin, self.mass.setValue, robot=robot, seed=seed)

    def _toggle_routine(self) -> None:
        self._interruption = ""
        if self.recorder.is_playing:
            self.recorder.end_routine()
        else:
            self.recorder.start_routine(self.walking.isChecked())

    def _add_session(self, path: Path, is_complete: bool) -> None:
        """The new session replaces the choice, since the robot may have changed since the others."""
        if not is_complete:
            self._interruption = (
                f"Ended early, after {self.recorder.elapsed_s:.0f} s. Run it again, or fit what was recorded."
            )
        self._show_report(None)
        self.sessions.set_paths([path])
        if is_complete:
            self._start_fit()

    def _start_fit(self) -> None:
        self._show_report(None)
        self.mass.interpretText()
        weighed_kg = self.mass.value() or None
        self.task_bar.start(
            "Fitting…",
            tasks.fit_calibration,
            self._show_report,
            paths=self.sessions.paths,
            weighed_kg=weighed_kg,
        )

    def _show_report(self, report: CalibrationReport | None) -> None:
        self.report, self._is_applied = report, False
        self.report_column.show_report(report)
        if report and report.profile:
            self.calibrated.emit(report.profile)
        self._update_widgets()

    def _discard_results(self) -> None:
        """One robot's mass and fit must not be offered for the next source."""
        if not self._model.is_starting:
            return
        settings = self._model.settings
        source = (
            settings.robot,
            settings.connect,
            settings.attach,
            settings.randomise,
            settings.seed,
            settings.twin_profile,
        )
        previous_source, self._source = self._source, source
        if previous_source not in (None, source):
            self.task_bar.cancel()
            self._interruption = ""
            self.mass.setValue(0)
            self.sessions.set_paths([])
            self._show_report(None)

    def _apply_calibration(self) -> None:
        if self.report and self.report.profile:
            self._is_applied = True
            self._model.commands.load_calibration(Path(self.report.profile))

    def _remove_calibration(self) -> None:
        self._is_applied = False
        self._model.commands.load_calibration(None)

    def _request_comparison(self) -> None:
        self.comparison_requested.emit(self.sessions.paths[0])
