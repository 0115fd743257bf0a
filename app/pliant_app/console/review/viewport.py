"""The 3D view of the robot at the cursor, and the session's heading."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QSplitter, QWidget

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.review.videos import SessionVideos
from pliant_app.console.widgets.fields import Choice
from pliant_app.console.widgets.robot_view import RobotView
from pliant_app.console.widgets.style import ElidedLabel, make_column, make_label, make_row, set_tooltip
from pliant_core.robot import Robot
from pliant_recordings.records import format_missing_rows
from pliant_recordings.summary import format_duration
from pliant_twin.playback import make_recorded_shot
from pliant_twin.view import Shot


class SessionViewport(QWidget):
    """The first session, with the second beside it or as its ghost, and the first one's cameras."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self._playback, self._is_swapped = playback, False
        self._robot: Robot | None = None
        self.view = RobotView()
        self.warning_label = make_label(role="warning", wrap=True)
        self.videos = SessionVideos(playback)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.setChildrenCollapsible(False)
        splitter.addWidget(self.view)
        splitter.addWidget(self.videos)
        splitter.setSizes([580, 420])
        layout = make_column(splitter, self.warning_label, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        playback.tracks_changed.connect(self._load_tracks)
        playback.cursor_moved.connect(self._show_cursor_row)
        self._load_tracks()

    def toggle_beside(self) -> None:
        """Invert the default, in which another session stands beside the robot, and its own twin is a ghost."""
        self._is_swapped = not self._is_swapped
        self._show_cursor_row()

    def shutdown(self) -> None:
        self.view.shutdown()
        self.videos.shutdown()

    def _load_tracks(self) -> None:
        track = next(iter(self._playback.tracks), None)
        self.view.placeholder = track.robot_error if track else "Choose a session in the library."
        self._robot = track.robot if track else None
        self.view.set_robot(self._robot)
        caveats = []
        if track and not any(f"{group}/base_position" in track.session for group in ("truth", "estimate")):
            caveats.append("No base pose was recorded, so the pelvis is drawn upright.")
        if track and track.unknown_joints:
            caveats.append(f"{track.unknown_joints} joints were not recorded, and are drawn in the stance.")
        self.warning_label.setText(" ".join(caveats))
        self.warning_label.setVisible(bool(caveats))
        self._show_cursor_row()

    def _show_cursor_row(self) -> None:
        compatible = [
            (track.row, track.name if len(track.name) <= 20 else f"{track.name[:19]}…")
            for track in self._playback.tracks
            if track.row is not None and self._robot and track.session.joints == self._robot.joints
        ]
        if len(compatible) > 1:
            (first, name), (second, other) = compatible[:2]
            self.view.show_shot(Shot(first, second, not self._is_swapped, (name, other)))
        elif compatible:
            self.view.show_shot(make_recorded_shot(compatible[0][0], self._is_swapped))


class SessionHeading(QWidget):
    """The session's name, source and length; what it lacks; and how overlays are aligned."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self._playback = playback
        self.title, self.details_label, self.warnings = (
            ElidedLabel("title"),
            make_label(role="muted"),
            make_label(role="warning"),
        )
        self.anchor = Choice(tip="The moment at which the overlaid sessions meet.")
        self.anchor.setFixedWidth(210)
        self.anchor.activated.connect(self._align_tracks)
        layout = make_row(self.title, self.warnings, self.details_label, self.anchor, spacing=12)
        layout.setStretch(0, 1)
        layout.setContentsMargins(2, 0, 6, 0)
        self.setLayout(layout)
        playback.tracks_changed.connect(self._list_anchors)
        playback.contents_changed.connect(self.refresh)
        playback.failed.connect(self.refresh)
        playback.damage_found.connect(self.refresh)
        self._list_anchors()

    def refresh(self) -> None:
        track = next(iter(self._playback.tracks), None)
        self.title.show_text(track.name if track else "No session is open")
        details, warnings = [], []
        if track:
            session = track.session
            details = [
                "recording" * session.is_live,
                "excluded" if session.notes.exclusion else session.notes.outcome[:20],
                session.source_kind.upper()[:10],
                "with its twin" * ("gap/q" in session),
                format_duration(session.duration_s),
            ]
            warnings = [format_missing_rows(session.missing_rows)] if session.gaps else []
            warnings += [f"Signals missing: {len(track.missing)}"] if track.missing else []
            damage = session.damage
            warnings += (
                [f"Damaged from {damage[0].start_s:.1f} s to {damage[-1].stop_s:.1f} s"] if damage else []
            )
            set_tooltip(
                self.warnings, "\n".join([*(f"Damaged {interval}" for interval in damage), *track.missing])
            )
        self.details_label.setText(" · ".join(filter(None, details)))
        self.warnings.setText(" · ".join(warnings))

    def _list_anchors(self) -> None:
        self.anchor.setVisible(len(self._playback.tracks) > 1)
        self.anchor.clear()
        for name in self._playback.list_anchors()[:50] if len(self._playback.tracks) > 1 else ():
            self.anchor.addItem(f"Align by {name}", name)
        self.anchor.select_value(self._playback.anchor)
        self.refresh()

    def _align_tracks(self) -> None:
        self._playback.align_tracks(self.anchor.currentData())
