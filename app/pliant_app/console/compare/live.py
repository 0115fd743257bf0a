"""A twin that runs beside the connected robot."""

from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from pliant_app.console.compare.robot_pair import RobotPair
from pliant_app.console.history import History
from pliant_app.console.model import HISTORY_ROWS, ConsoleModel
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.console.widgets.choosers import TwinChoice
from pliant_app.console.widgets.fields import Choice, make_form
from pliant_app.console.widgets.style import STRETCH, make_button, make_column, make_label, set_role
from pliant_core.interfaces.modes import BALANCING
from pliant_twin.compare.process import CompareProcess

MODES = {
    "predict": "The twin restarts from the measured state every 200 ms and gets the same motor commands, "
    "so the gap is the model's error.",
    "mirror": "The twin has its own controller, and gets the same commands and the estimated forces.",
}
NAMES = ("Robot", "Twin")


class TwinSetup(QWidget):
    """Chooses how the twin is driven, and which twin it is."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self.mode = Choice((mode.capitalize(), mode) for mode in MODES)
        self.twin = TwinChoice(model, "The robot's model as it is, or a calibration of it.")
        self._mode_description = make_label(role="muted", wrap=True)
        self.setLayout(
            make_column(
                make_form(("Mode", self.mode), ("Twin", self.twin)), self._mode_description, spacing=8
            )
        )
        self.mode.currentIndexChanged.connect(self._describe_mode)
        self._describe_mode()

    def _describe_mode(self) -> None:
        self._mode_description.setText(MODES[self.mode.currentData()])


class LivePanel(QWidget):
    """The twin is a process that only listens. It goes on, with its alarm, while other views are shown."""

    advanced = pyqtSignal()
    alarmed = pyqtSignal(str)
    """The alarm's sentence when it starts, and "" when it ends."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._background = BackgroundThread(self)
        self._process: CompareProcess | None = None
        self._has_alarm = False
        self._error_message = ""
        self.history = History(HISTORY_ROWS)
        self.pair: RobotPair | None = None
        self.setup = TwinSetup(model)
        self.switch = make_button(
            "", self._toggle_comparison, "The twin can neither command nor delay the robot."
        )
        self.state = make_label(wrap=True)
        self.calibrate = make_button(
            "Calibrate the twin", tip="Fit the twin to this robot, to close the gap."
        )
        self.calibrate.hide()
        self.setLayout(make_column(self.setup, self.switch, self.state, self.calibrate, STRETCH, spacing=10))
        model.ticked.connect(self._poll_comparison)
        model.changed.connect(self._update_widgets)
        model.source_replaced.connect(self._end_comparison)
        self._update_widgets()

    def shutdown(self) -> None:
        self._end_comparison()
        self._background.shutdown()

    def _toggle_comparison(self) -> None:
        self._error_message = ""
        if self._process:
            self._end_comparison()
        elif rig := self._model.source.rig:
            self._process = CompareProcess(
                rig.controller_url, self.setup.mode.currentData(), self.setup.twin.path
            )
        self._update_widgets()

    def _end_comparison(self) -> None:
        if self._process:
            self._background.submit_function(self._process.close)
        self._process = self.pair = None
        self._set_alarm("")
        self.history.clear()
        self.advanced.emit()

    def _poll_comparison(self) -> None:
        if (process := self._process) is None:
            return
        if failure := process.describe_failure():
            self._error_message = failure
            self._model.notice_posted.emit("warning", f"The comparison has ended: {failure}")
            self._end_comparison()
        elif (rows := process.poll()) is not None and len(rows):
            self.history.extend(rows)
            self.pair = RobotPair(
                robot=self._model.robot, rows=self.history.rows, names=NAMES, gaps=process.report
            )
            self._set_alarm(process.report.alarm if process.report else "")
            self.advanced.emit()

    def _set_alarm(self, alarm: str) -> None:
        if bool(alarm) != self._has_alarm:
            self._has_alarm = bool(alarm)
            self.calibrate.setVisible(self._has_alarm)
            self.alarmed.emit(alarm)
            if alarm:
                self._model.notice_posted.emit("warning", alarm)

    def _update_widgets(self) -> None:
        model, is_running = self._model, self._process is not None
        self.setup.setEnabled(not is_running)
        self.switch.setEnabled(is_running or model.description is not None)
        self.switch.setText("End the comparison" if is_running else "Run a twin beside it")
        set_role(self.switch, "" if is_running else "primary")
        if not is_running:
            text = self._error_message or (
                "" if model.description else "Start the twin or connect a robot first."
            )
        elif self.pair is None:
            text = "Starting the twin…"
        elif model.mode not in BALANCING:
            text = "The twin starts when the robot balances."
        elif not (model.status and model.status.recorder and model.is_recording):
            text = "Running. Press Record, and both streams go into the session."
        elif self.pair.gaps and self.pair.gaps.saved == (path := model.status.recorder.path):
            text = f"Running. Both streams go into {Path(path).name}."
        else:
            text = "Running. The twin's stream has not reached the recorder."
        self.state.setText(text)
        set_role(self.state, "error" if self._error_message else "muted")
