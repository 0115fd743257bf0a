"""Assembles the Train view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QTimer

from pliant_app.console.model import ConsoleModel
from pliant_app.console.train.jobs import JobsPanel
from pliant_app.console.train.policies import PoliciesPanel
from pliant_app.console.train.request import RequestForm
from pliant_app.console.train.snapshot import JobSnapshot, read_snapshot
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.console.widgets.page import Page
from pliant_app.console.widgets.style import make_scroll_area
from pliant_app.jobs.job import LIVE_STATES

POLL_INTERVAL_MS = 1500


class TrainView(Page):
    """Polls the run directories while it is shown or a job runs."""

    name = "train"

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__()
        self._model = model
        self._background = BackgroundThread(self)
        self._job_to_select: str | None = None
        self._live_job_names: set[str] = set()
        self._newest_bundle: Path | None = None
        self.request, self.jobs, self.policies = RequestForm(model), JobsPanel(), PoliciesPanel(model)
        self.set_columns(make_scroll_area(self.request), self.jobs, self.policies)
        self.request.queued.connect(self._select_job)
        self.jobs.table.chosen.connect(self._poll_jobs)
        self.jobs.action_requested.connect(self._run_action)
        self.policies.add_policy.added.connect(self._select_policy)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll_jobs)
        self._timer.start(POLL_INTERVAL_MS)

    def shutdown(self) -> None:
        self._timer.stop()
        self._background.shutdown()
        self.request.shutdown()
        self.policies.add_policy.shutdown()

    def add_recording(self, session: Path) -> None:
        """Add a session to those of the next job."""
        recordings = self.request.recordings
        recordings.set_paths(list(dict.fromkeys([*recordings.paths, session])))

    def use_twin(self, profile: str) -> None:
        """Make a new calibration the world of the next job."""
        self.request.twin.refresh()
        self.request.twin.select_value(profile)

    def showEvent(self, event: object) -> None:
        self._poll_jobs()

    def _select_job(self, name: str) -> None:
        self._job_to_select = name
        self._live_job_names.add(name)
        self._poll_jobs()

    def _select_policy(self, directory: Path) -> None:
        self._newest_bundle = directory
        self._poll_jobs()

    def _run_action(self, action: Callable[[], None]) -> None:
        self._background.submit_function(action, lambda _: self._poll_jobs(), self._show_warning)

    def _poll_jobs(self) -> None:
        if self._background.pending_count:
            return
        if self.isVisible():
            self._background.submit_function(
                partial(read_snapshot, self._job_to_select or self.jobs.table.key),
                self._show_snapshot,
                self._show_warning,
            )
        elif self._live_job_names:
            self._background.submit_function(
                partial(read_snapshot, None, in_detail=False), self._announce_ended_jobs
            )

    def _show_snapshot(self, snapshot: JobSnapshot) -> None:
        self._announce_ended_jobs(snapshot)
        select, self._job_to_select = (
            self._job_to_select,
            None if self._job_to_select in snapshot.jobs else self._job_to_select,
        )
        self.jobs.show_snapshot(snapshot, select)
        self.policies.show_policies(snapshot.policies, self._newest_bundle)
        self._newest_bundle = None

    def _announce_ended_jobs(self, snapshot: JobSnapshot) -> None:
        """Tell of the jobs that have ended since the last look, in whichever view the operator is."""
        for name in self._live_job_names & snapshot.jobs.keys():
            job, status = snapshot.jobs[name]
            if status.state == "finished":
                self._newest_bundle = job.run.bundle
                self._model.notice_posted.emit(
                    "info", f"The job {name} has finished. Try its policy in Train."
                )
            elif status.state in ("failed", "interrupted"):
                self._show_warning(f"The job {name} has stopped. {status.message}")
        self._live_job_names = {
            name for name, (_, status) in snapshot.jobs.items() if status.state in LIVE_STATES
        }

    def _show_warning(self, message: str) -> None:
        self._model.notice_posted.emit("warning", message)
