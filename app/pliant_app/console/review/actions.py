"""What the review's buttons and menus do. Each is also a command."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QFileDialog, QWidget

from pliant_app import exporting
from pliant_app.console import tasks
from pliant_app.console.review.dialogs import (
    DatasetDialog,
    ImportDialog,
    MarkerDialog,
    PayloadDialog,
    ReportDialog,
)
from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.review.task_strip import TaskStrip
from pliant_app.console.widgets.dialogs import choose_path
from pliant_core.interfaces.errors import PliantError
from pliant_core.workspace import ensure_directory
from pliant_recordings import Session, TimeInterval, editing, report
from pliant_recordings.files import find_unused_path


class ReviewOperations(QObject):
    """Those that begin with `ask` open a dialog, and then call the method of the same name without it."""

    session_created = pyqtSignal(object)
    """A new session, to be opened."""
    estimated = pyqtSignal(object)
    """A new session, to be laid over the open one."""
    changed = pyqtSignal()
    """The library has something new."""

    def __init__(self, parent: QWidget, playback: PlaybackModel, jobs: TaskStrip) -> None:
        super().__init__(parent)
        self._parent, self._playback, self._jobs = parent, playback, jobs
        self.export_directory = Path.home()
        """The directory of the last export."""

    def ask_export(self, suffix: str) -> None:
        if session := self._playback.session:
            is_crop = suffix == ".h5"
            stem = session.path.stem + "-crop" * is_crop
            start = find_unused_path(
                ensure_directory("sessions") if is_crop else self.export_directory, stem, suffix
            )
            self._ask_save(exporting.FORMATS[suffix], start, self.export_session)

    def export_session(self, output: Path) -> None:
        """Write the selection, or else the whole session."""
        if session := self._playback.session:
            start_s, stop_s = self._playback.selection or (0.0, None)
            options = {"path": session.path, "output": output, "start_s": start_s, "stop_s": stop_s}
            self._jobs.start_task(
                f"Writing {output.name}…", tasks.export_session, self._report_written, **options
            )

    def ask_report(self, paths: list[Path], overlaid: bool = False) -> None:
        start = find_unused_path(
            self.export_directory, paths[0].stem if len(paths) == 1 else "report", ".html"
        )
        self._ask_save(
            "Report", start, partial(self.write_report, paths, self._playback.anchor if overlaid else None)
        )

    def ask_experiment_report(self, paths: list[Path]) -> None:
        """Ask for the format and its options, and then for the file's name."""

        def ask_path(suffix: str, align: str | None, **options: Any) -> None:
            start = find_unused_path(self.export_directory, "report", suffix)
            self._ask_save(report.FORMATS[suffix], start, partial(self.write_report, paths, align, **options))

        ReportDialog(self._parent, len(paths), self._playback.session, ask_path)

    def write_report(self, paths: list[Path], align: str | None, output: Path, **options: object) -> None:
        self._jobs.start_task(
            f"Writing {output.name}…",
            tasks.write_report,
            self._report_written,
            paths=paths,
            output=output,
            align=align,
            **options,
        )

    def ask_dataset(self, paths: list[Path]) -> None:
        """Ask for the task's text and the rate, and then for the directory's name."""

        def ask_path(**options: Any) -> None:
            start = find_unused_path(self.export_directory, "dataset", "")
            self._ask_save("LeRobot dataset", start, partial(self.export_dataset, paths, **options))

        DatasetDialog(self._parent, len(paths), ask_path)

    def export_dataset(self, paths: list[Path], output: Path, **options: Any) -> None:
        self._jobs.start_task(
            f"Writing {output.name}…",
            tasks.export_dataset,
            self._report_dataset,
            paths=paths,
            output=output,
            **options,
        )

    def _report_dataset(self, result: Any) -> None:
        reasons = [f" Left out {Path(path).stem}: {reason}" for path, reason in result.skipped.items()]
        more = f" And {len(reasons) - 2} more." * (len(reasons) > 2)
        self._jobs.show_notice(
            f"Saved {result.episode_count} episodes in {result.path}.{''.join(reasons[:2])}{more}"
        )

    def ask_import(self) -> None:
        ImportDialog(self._parent, self.import_log)

    def import_log(self, source: Path, **options: Any) -> None:
        """`options` are `importing.import_log`'s, with the robot by its name."""
        output = find_unused_path(ensure_directory("sessions"), source.resolve().stem)
        self._jobs.start_task(
            f"Importing {source.name}…",
            tasks.import_log,
            self.session_created.emit,
            source=source,
            output=output,
            **options,
        )

    def ask_estimate(self) -> None:
        choose_path(
            self._parent, "A policy's directory", self.estimate_forces, "directory", ensure_directory("runs")
        )

    def estimate_forces(self, policy: Path | None = None) -> None:
        """Run a policy's estimator over the session, by default the shipped one, and overlay its result."""
        if session := self._playback.session:
            output = find_unused_path(ensure_directory("sessions"), f"{session.path.stem}-estimate")
            options = {"path": session.path, "policy": policy, "output": output}
            on_result = partial(self._overlay_estimate, session.path)
            self._jobs.start_task("Running the estimator…", tasks.estimate_forces, on_result, **options)

    def ask_marker(self) -> None:
        time_s = self._playback.cursor_s
        slot = partial(
            self._apply_edit,
            self._playback.session,
            lambda session, text: editing.add_marker(session, time_s, text),
        )
        MarkerDialog(self._parent, f"{time_s:.2f} s", slot)

    def label_no_contact(self) -> None:
        if span := self._require_selection():
            self._apply_edit(self._playback.session, editing.add_stretch, TimeInterval(*span, "no_contact"))

    def ask_payload(self) -> None:
        def add_payload(session: Session, site: str, mass_kg: float) -> None:
            editing.add_stretch(session, TimeInterval(start_s, stop_s, "known_payload", site, mass_kg))

        if span := self._require_selection():
            start_s, stop_s = span
            PayloadDialog(self._parent, partial(self._apply_edit, self._playback.session, add_payload))

    def remove_labels(self) -> None:
        if span := self._require_selection():
            self._apply_edit(self._playback.session, editing.remove_labels, *span)

    def _require_selection(self) -> tuple[float, float] | None:
        if not self._playback.selection:
            self._jobs.show_notice("Select a stretch first: Shift-drag on the timeline, or use In and Out.")
        return self._playback.selection

    def _apply_edit(self, session: Session | None, edit: Callable[..., None], *arguments: object) -> None:
        try:
            edit(session, *arguments)
        except PliantError as error:
            self._jobs.show_error(str(error))
            return
        self._jobs.dismiss_notice()
        self._playback.contents_changed.emit()
        self.changed.emit()

    def _ask_save(self, title: str, start: Path, slot: Callable[[Path], object]) -> None:
        dialog = choose_path(self._parent, title, slot, "save", start, f"{title} (*{start.suffix})")
        dialog.setDefaultSuffix(start.suffix)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Nothing is overwritten, asked or not.

    def _report_written(self, path: Path) -> None:
        self.export_directory = self.export_directory if path.suffix == ".h5" else path.parent
        self._jobs.show_notice(f"Saved {path}")
        self.changed.emit()

    def _overlay_estimate(self, source: Path, output: Path) -> None:
        self._jobs.show_notice(f"The new estimates are dotted, and kept as {output.name}.")
        self.changed.emit()
        if self._playback.session and self._playback.session.path == source:
            self.estimated.emit(output)
