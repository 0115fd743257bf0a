"""Assembles the Review view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QByteArray, QSettings, Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QMenu, QPushButton, QSplitter, QTabWidget, QWidget

from pliant_app.console.review.actions import ReviewOperations
from pliant_app.console.review.events import EventsPanel
from pliant_app.console.review.library import LibraryPanel
from pliant_app.console.review.notes import NotesPanel
from pliant_app.console.review.playback import PlaybackModel, Track
from pliant_app.console.review.plots import DEFAULT_LAYOUT, PlotStack
from pliant_app.console.review.signals import SignalsPanel
from pliant_app.console.review.task_strip import TaskStrip
from pliant_app.console.review.timeline import Timeline
from pliant_app.console.review.transport import Transport
from pliant_app.console.review.viewport import SessionHeading, SessionViewport
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.console.widgets.dialogs import choose_path
from pliant_app.console.widgets.style import make_button, make_card, make_column, make_row, make_scroll_area
from pliant_core.workspace import ensure_directory
from pliant_recordings.library import list_sessions

Entries = dict[str, Callable[[], object]]
_SESSIONS = "Sessions (*.h5 *.hdf5)"


class ReviewView(QWidget):
    """Call `shutdown` before dropping it."""

    opened = pyqtSignal(object)
    """The path of a session that is now shown."""
    session_forwarded = pyqtSignal(str, object)
    """The requested use of the session at a path: `compare`, `fit` or `practise`."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.playback = playback = PlaybackModel(self)
        self.jobs, self.library = TaskStrip(), LibraryPanel()
        self.operations = ReviewOperations(self, playback, self.jobs)
        self.notes, self.events, self.signals = (
            NotesPanel(playback),
            EventsPanel(playback),
            SignalsPanel(playback),
        )
        self.viewport, self.plots = SessionViewport(playback), PlotStack(playback)
        self.heading, self.timeline, self.transport = (
            SessionHeading(playback),
            Timeline(playback),
            Transport(playback, self),
        )
        self._open_thread, self._list_thread = BackgroundThread(self), BackgroundThread(self)
        self._timer = QTimer(self)
        self._timer.setInterval(1000)
        self._timer.timeout.connect(self._poll_changes)
        self._build_layout()
        playback.failed.connect(self.jobs.show_error)
        playback.tracks_changed.connect(self._handle_tracks_change)
        self.library.chosen.connect(self.open_session)
        self.library.overlaid.connect(self.overlay_session)
        self.signals.plot_requested.connect(self.plots.add_plot)
        self.notes.saved.connect(self.heading.refresh)
        self.operations.session_created.connect(self.open_session)
        self.operations.estimated.connect(self.overlay_session)
        for signal in (self.notes.saved, self.operations.changed, self.operations.session_created):
            signal.connect(self.refresh_library)
        self._handle_tracks_change()

    def open_session(self, path: Path) -> None:
        """Show a session as soon as it is read, or else why it cannot be."""
        self._open_thread.submit_function(
            partial(Track.load, Path(path).absolute()), self._show_track, self.jobs.show_error
        )

    def overlay_session(self, path: Path) -> None:
        """Lay a session over those that are open."""
        self._open_thread.submit_function(
            partial(Track.load, Path(path).absolute()), self.playback.add_overlay, self.jobs.show_error
        )

    def refresh_library(self) -> None:
        if self._list_thread.pending_count < 2:
            self._list_thread.submit_function(list_sessions, self.library.show_entries, self.jobs.show_error)

    def save_state(self, settings: QSettings) -> None:
        settings.setValue("review/plots", self.plots.encode_layout())
        settings.setValue("review/exports", str(self.operations.export_directory))
        for name, splitter in self._splitters.items():
            settings.setValue(f"review/{name}", splitter.saveState())

    def restore_state(self, settings: QSettings) -> None:
        if (exports := settings.value("review/exports")) and Path(str(exports)).is_dir():
            self.operations.export_directory = Path(str(exports))
        if saved := settings.value("review/plots"):
            self.plots.restore_layout(str(saved))
        for name, splitter in self._splitters.items():
            if isinstance(state := settings.value(f"review/{name}"), QByteArray):
                splitter.restoreState(state)

    def shutdown(self) -> None:
        self._timer.stop()
        self.notes.save_pending()
        for worker in (self.jobs, self._open_thread, self._list_thread, self.viewport):
            worker.shutdown()
        self.playback.replace_tracks(None)

    def showEvent(self, event: object) -> None:
        self._timer.start()
        self.refresh_library()

    def hideEvent(self, event: object) -> None:
        self._timer.stop()
        self.playback.set_playing(False)

    def _build_layout(self) -> None:
        operations = self.operations
        self.tabs = QTabWidget()
        self.tabs.setUsesScrollButtons(False)
        panels = {
            "Library": self.library,
            "Notes": make_scroll_area(self.notes),
            "Events": self.events,
            "Signals": self.signals,
        }
        for title, panel in panels.items():
            page = QWidget()
            layout = make_column(panel)
            layout.setContentsMargins(0, 8, 0, 0)
            page.setLayout(layout)
            self.tabs.addTab(page, title)
        file_buttons = make_row(
            make_button("Open…", self._ask_open, "Open a session from anywhere."),
            make_button("Import…", operations.ask_import, "Take in another lab's log, or a motion clip."),
            make_button(
                "Report…",
                self._report_listed,
                "A table, figure or page about all the sessions that the library lists.",
            ),
        )
        side = make_card(self.tabs, file_buttons, margin=8)
        overlay: Entries = {
            "Another session…": self._ask_overlay,
            "The shipped policy's estimates": operations.estimate_forces,
            "Another policy's estimates…": operations.ask_estimate,
            "Side by side, or as a ghost": self.viewport.toggle_beside,
            "Remove overlays": self.playback.remove_overlays,
        }
        export: Entries = {
            "CSV table…": partial(operations.ask_export, ".csv"),
            "MCAP, for Foxglove and PlotJuggler…": partial(operations.ask_export, ".mcap"),
            "Video…": partial(operations.ask_export, ".mp4"),
            "Report…": self._report_open,
            "LeRobot dataset of the listed sessions…": self._export_listed,
        }
        plots: Entries = {
            "Add a plot": self.plots.add_plot,
            "Standard layout": partial(self.plots.set_subjects, DEFAULT_LAYOUT),
        }
        labels: Entries = {
            "Marker at the cursor…": operations.ask_marker,
            "Selection: no contact": operations.label_no_contact,
            "Selection: known payload…": operations.ask_payload,
            "Selection: remove labels and added markers": operations.remove_labels,
        }
        uses: Entries = {
            "Compare it with the twin": partial(self._forward_session, "compare"),
            "Calibrate from it": partial(self._forward_session, "fit"),
            "Train from it": partial(self._forward_session, "practise"),
        }
        self._tools = [
            _make_menu_button("Plots", "The Signals tab plots any signal.", plots),
            _make_menu_button("Overlay", "Compare with other sessions, or with another estimator.", overlay),
            _make_menu_button("Use", "Take this session to the Compare or the Train view.", uses),
            _make_menu_button("Export", "Write the selection, or else the whole session.", export),
        ]
        self.transport.parts.addWidget(
            _make_menu_button("Label", "Training learns from labelled stretches.", labels)
        )
        self.transport.parts.addWidget(
            make_button(
                "Crop…", partial(operations.ask_export, ".h5"), "Copy the selection to a new session."
            )
        )
        self._splitters = {"scene": _make_splitter((self.viewport, 400), (self.plots, 640))}
        top = make_row(self.heading, *self._tools)
        top.setStretch(0, 1)
        main = QWidget()
        layout = make_column(
            top,
            self.jobs,
            self._splitters["scene"],
            make_card(self.transport, self.timeline, margin=7, spacing=3),
        )
        layout.setStretch(2, 1)
        main.setLayout(layout)
        self._splitters["side"] = _make_splitter((side, 290), (main, 1050))
        self._splitters["side"].setStretchFactor(0, 0)
        self.setLayout(make_row(self._splitters["side"]))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _show_track(self, track: Track) -> None:
        self.jobs.dismiss_notice()
        self.playback.replace_tracks(track)
        if track.session.open_state == "recovered":
            self.jobs.show_notice(
                "This recording was cut off. All that had reached the disk is recovered.", "notice-warning"
            )
        elif warnings := track.session.details.parameters.get("warnings"):
            self.jobs.show_notice(" ".join(map(str, warnings)), "notice-warning")
        if self.isVisible():
            self.timeline.setFocus()
        self.opened.emit(track.session.path)

    def _handle_tracks_change(self) -> None:
        self.library.mark_open([track.session.path for track in self.playback.tracks])
        for tool in self._tools:
            tool.setEnabled(bool(self.playback.tracks))

    def _poll_changes(self) -> None:
        self.playback.read_new_rows()
        self.viewport.videos.refresh_files()
        if self.library.isVisible() and not self.playback.is_playing:
            self.refresh_library()

    def _forward_session(self, purpose: str) -> None:
        if session := self.playback.session:
            self.session_forwarded.emit(purpose, session.path)

    def _ask_open(self) -> None:
        choose_path(
            self, "Open a session", self.open_session, start=ensure_directory("sessions"), filter=_SESSIONS
        )

    def _ask_overlay(self) -> None:
        choose_path(
            self,
            "Overlay a session",
            self.overlay_session,
            start=ensure_directory("sessions"),
            filter=_SESSIONS,
        )

    def _report_listed(self) -> None:
        self.operations.ask_experiment_report(self.library.get_finished_paths())

    def _export_listed(self) -> None:
        self.operations.ask_dataset(self.library.get_finished_paths())

    def _report_open(self) -> None:
        self.operations.ask_report(
            [track.session.path for track in self.playback.tracks], len(self.playback.tracks) > 1
        )


def _make_menu_button(title: str, tip: str, entries: Entries) -> QPushButton:
    menu_button = make_button(title, tip=tip)
    menu = QMenu(menu_button)
    for text, slot in entries.items():
        menu.addAction(text, slot)
    menu_button.setMenu(menu)
    return menu_button


def _make_splitter(*parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter()
    splitter.setChildrenCollapsible(False)
    for index, (widget, width) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, width // 100)
    splitter.setSizes([width for _, width in parts])
    return splitter
