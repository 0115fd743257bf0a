"""Choosing, starting and following a task."""

import random
from dataclasses import dataclass

from PyQt6.QtWidgets import QLineEdit, QWidget

from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.task_form import TaskForm
from pliant_app.console.operate.task_result import TaskResult
from pliant_app.console.tasks import list_tasks
from pliant_app.console.widgets.fields import Choice, NumberField, make_form
from pliant_app.console.widgets.style import STRETCH, make_button, make_column, make_label
from pliant_app.console.widgets.task_progress import TaskProgressBar
from pliant_core.control.intents import AbortTask, StartTask
from pliant_core.control.messages import Event
from pliant_core.interfaces.modes import Mode


@dataclass
class TrialSeries:
    finished_count: int = 0
    is_running: bool = False
    is_automatic: bool = False
    """Whether the next trial starts by itself. That happens only on a twin, and a hold cancels it."""


class TaskPanel(QWidget):
    """The live score replaces the form while a trial runs. Its prompts appear in the guidance line."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._tasks: dict = {}
        self.task_bar = TaskProgressBar()
        self.forms: dict[str, TaskForm] = {}
        self.choice = Choice()
        self.choice.currentIndexChanged.connect(self._show_form)
        self.summary = make_label(role="muted", wrap=True)
        self.operator, self.notes, self.condition = QLineEdit(), QLineEdit(), QLineEdit()
        self.trial_count = NumberField(1, 1, 999)
        self._series = TrialSeries()
        self.trial_count.valueChanged.connect(self._reset_series)
        self.condition.textChanged.connect(self._reset_series)
        self.choice.currentIndexChanged.connect(self._reset_series)
        for line, hint in (
            (self.operator, "Your name"),
            (self.notes, "Kept with the recording"),
            (self.condition, "Groups trials in reports"),
        ):
            line.setPlaceholderText(hint)
            line.textChanged.connect(self._store_notes)
            line.returnPressed.connect(line.clearFocus)
        self.start = make_button("Start the trial", self._start_trial, "It is recorded by itself.", "primary")
        self.abort = make_button("Abort", self._abort_trial, "End the trial as aborted, and hold.")
        self.result = TaskResult()
        self._forms, self._setup = make_column(spacing=0), QWidget()
        metadata_form = make_form(
            ("Condition", self.condition),
            ("Trials", self.trial_count),
            ("Operator", self.operator),
            ("Notes", self.notes),
        )
        self._setup.setLayout(
            make_column(self.task_bar, self.choice, self.summary, self.start, metadata_form, self._forms)
        )
        self.setLayout(make_column(self.result, self.abort, self._setup, STRETCH, spacing=12))
        model.changed.connect(self._update_widgets)
        model.event_received.connect(self._count_trial)
        model.source_replaced.connect(self._reset_series)
        self._update_widgets()

    def showEvent(self, event: object) -> None:
        if not self._tasks and not self.task_bar.is_busy:
            self.task_bar.start("Loading the tasks…", list_tasks, self._list_tasks)

    def _list_tasks(self, tasks: dict) -> None:
        self._tasks = tasks
        for name, task in tasks.items():
            self.choice.addItem(task.title, name)
        self._update_widgets()

    def _show_form(self) -> None:
        task = self._tasks[self.choice.currentData()]
        self.summary.setText(task.summary)
        if task.name not in self.forms:
            self.forms[task.name] = TaskForm(task.parameters)
            self._forms.addWidget(self.forms[task.name])
        for name, fields in self.forms.items():
            fields.setVisible(name == task.name)

    def _update_widgets(self) -> None:
        trial = self._model.status and self._model.status.task
        is_running = bool(trial and not trial.done)
        self.result.setVisible(bool(trial))
        self.abort.setVisible(is_running)
        self._setup.setVisible(not is_running)
        self.start.setEnabled(self._model.is_movable and bool(self._tasks))
        series, count = self._series, round(self.trial_count.value())
        title = f"Start trial {series.finished_count + 1} of {count}" if count > 1 else "Start the trial"
        self.start.setText(title if self._model.is_movable else "Engage the robot to start")
        series.is_automatic &= self._model.is_twin and self._model.mode is Mode.COMPLIANT
        if series.is_automatic and self._model.is_movable and not self._model.is_recording:
            self._start_trial()
        if trial:
            task = self._tasks.get(trial.name)
            self.result.show_status(trial, task.title if task else trial.name)

    def _store_notes(self) -> None:
        self._model.operator, self._model.notes = self.operator.text().strip(), self.notes.text().strip()
        self._model.condition = self.condition.text().strip()

    def _reset_series(self) -> None:
        self._series = TrialSeries()
        self._update_widgets()

    def _count_trial(self, event: Event) -> None:
        if event.kind == "task" and "outcome" in event.data and self._series.is_running:
            finished_count = (self._series.finished_count + 1) % round(self.trial_count.value())
            is_automatic = finished_count > 0 and event.data["outcome"] != "aborted"
            self._series = TrialSeries(finished_count, is_automatic=is_automatic)

    def _start_trial(self) -> None:
        name, model = self.choice.currentData(), self._model
        self._series = TrialSeries(self._series.finished_count, is_running=True)
        settings = self.forms[name].read_settings()
        model.commands.send_intent(
            StartTask(
                name,
                settings,
                model.operator,
                model.notes,
                random.randrange(10_000),
                condition=model.condition,
            )
        )

    def _abort_trial(self) -> None:
        self._model.commands.send_intent(AbortTask())
