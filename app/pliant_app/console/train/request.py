"""The form that starts a training job."""

from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from pliant_app.console import tasks
from pliant_app.console.model import ConsoleModel
from pliant_app.console.train.file_field import FileField
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.console.widgets.choosers import PolicyChoice, TwinChoice
from pliant_app.console.widgets.dialogs import choose_path
from pliant_app.console.widgets.fields import Choice, NumberField, SliderField, make_form
from pliant_app.console.widgets.sessions_field import SessionsField
from pliant_app.console.widgets.style import STRETCH, make_button, make_column, make_label, set_role
from pliant_app.console.widgets.task_progress import TaskProgressBar
from pliant_app.jobs import Job, TrainingRequest, build_request, has_training_dependencies, start_job
from pliant_core.files import write_atomically
from pliant_learning.config_file import format_config

STAGES = (("1, then 2", "both"), ("1: base policy and encoder", "1"), ("2: residual", "2"))


def _queue_job(config_file: Path | None, fields: dict[str, Any]) -> Job:
    return start_job(build_request(config_file, **fields))


def _write_settings(path: Path, config_file: Path | None, fields: dict[str, Any]) -> Path:
    text = format_config(build_request(config_file, **fields))
    with write_atomically(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
    return path


class RequestForm(QWidget):
    """Queues a job, which runs at low priority and outlives the window."""

    queued = pyqtSignal(str)

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._background = BackgroundThread(self)
        defaults = TrainingRequest()
        self.origin = PolicyChoice(model, "The policy to go on from.", extra_option="Nothing")
        self.viewport = Choice(STAGES)
        self.minutes = NumberField(defaults.minutes, 0.1, 100_000, "min", 1)
        self.twin = TwinChoice(model, "The world to train in. Calibrate in the Compare view makes more.")
        self.recordings = SessionsField(is_multiple=True, placeholder="None: simulated data only.")
        self.recordings.changed.connect(self._update_buttons)
        tip = "The share of commands and pushes that come from the recordings."
        self.recorded_share = SliderField(
            "Recorded share", (0, 1), defaults.recorded_share, "%", 0.05, tip, 100
        )
        new_settings = make_button("New…", self._choose_new_settings, "Save every setting as TOML, to edit.")
        tip = "A TOML file that changes any setting. The fields above override it."
        self.settings_file = FileField("Default settings.", "Settings (*.toml)", tip, new_settings)
        tip = "A Python file that adds reward terms. Training executes it."
        self.reward_file = FileField("No further reward terms.", "Python (*.py)", tip)
        self.start = make_button(
            "Train", self._start_job, "Jobs run one at a time, in the order queued.", "primary"
        )
        self.install = make_button(
            "Install training (3 GB)", self._start_install, "Runs `pliant install train`."
        )
        self.installation = TaskProgressBar()
        self.installation.busy_changed.connect(self._update_buttons)
        self.message = make_label(wrap=True)
        fields = (
            ("Start from", self.origin),
            ("Stages", self.viewport),
            ("Time", self.minutes),
            ("Twin", self.twin),
        )
        layout = make_column(
            make_label("New job", "heading"),
            make_form(*fields),
            make_label("Recordings", "heading"),
            make_label("Their commands, forces and labelled stretches are practised.", "muted", wrap=True),
            self.recordings,
            self.recorded_share,
            make_label("Settings and rewards", "heading"),
            self.settings_file,
            self.reward_file,
            self.start,
            self.message,
            self.install,
            self.installation,
            STRETCH,
            spacing=10,
        )
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)
        self._update_buttons()

    def read_fields(self) -> dict[str, Any]:
        """Return the form's values, as keyword arguments of `build_request`."""
        recordings = list(map(str, self.recordings.paths))
        return {
            "robot": self._model.settings.robot,
            "stage": self.viewport.currentData(),
            "minutes": self.minutes.value(),
            "start": self.origin.currentData() or "",
            "twin": self.twin.currentData(),
            "recordings": recordings or None,
            "recorded_share": self.recorded_share.value if recordings else None,
            "reward_files": self.reward_file.path and [str(self.reward_file.path)],
        }

    def save_settings(self, path: Path) -> None:
        """Write every setting of the form's job to a new file, and select that."""
        task = partial(_write_settings, path, self.settings_file.path, self.read_fields())
        self._background.submit_function(task, self.settings_file.set_path, self._show_error)

    def shutdown(self) -> None:
        self._background.shutdown()
        self.installation.shutdown()

    def _update_buttons(self) -> None:
        self.recorded_share.setEnabled(bool(self.recordings.paths))
        is_installed = has_training_dependencies() and not self.installation.is_busy
        self.start.setEnabled(is_installed and not self._background.pending_count)
        self.install.setVisible(not is_installed and not self.installation.is_busy)
        if not is_installed:
            self._show_message("Training needs PyTorch, which is not installed yet.", "warning")

    def _start_install(self) -> None:
        self.installation.start("Downloading and installing…", tasks.install_training, self._finish_install)

    def _finish_install(self, result: None) -> None:
        self._show_message("Training is installed.", "muted")
        self._update_buttons()

    def _choose_new_settings(self) -> None:
        choose_path(
            self, "Save the settings", self.save_settings, "save", Path("training.toml"), "Settings (*.toml)"
        )

    def _start_job(self) -> None:
        task = partial(_queue_job, self.settings_file.path, self.read_fields())
        self._background.submit_function(task, self._show_queued_job, self._show_error)
        self._show_message("Checking…", "muted")
        self._update_buttons()

    def _show_queued_job(self, job: Job) -> None:
        self._show_message("Queued. The job goes on if you close the window.", "muted")
        self._update_buttons()
        self.queued.emit(job.name)

    def _show_error(self, message: str) -> None:
        self._show_message(message, "error")
        self._update_buttons()

    def _show_message(self, text: str, role: str) -> None:
        self.message.setText(text)
        set_role(self.message, role)
