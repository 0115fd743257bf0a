"""Playing a motion clip."""

from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QPushButton

from pliant_app.console import tasks
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.background_task import BackgroundTask
from pliant_app.console.widgets.clip_format import ClipFormatFields
from pliant_app.console.widgets.dialogs import Dialog, choose_path
from pliant_app.console.widgets.fields import make_form
from pliant_app.console.widgets.style import STRETCH, make_button, make_label, make_row, set_tooltip
from pliant_core.control.intents import PlayClip

MAX_WARNING_COUNT = 10


class ClipButton(QPushButton):
    """Chooses a clip, asks for what its file leaves out, and plays it; or ends the one that plays."""

    def __init__(self, model: ConsoleModel) -> None:
        super().__init__("Play clip…")
        self._model = model
        self._reader = BackgroundTask(self)
        self._reader.failed.connect(self._ask_clip_format)
        self._path = Path()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        set_tooltip(
            self, "Follow the strides, trunk and arms of a motion clip: CSV, npz or an imported session."
        )
        self.clicked.connect(self._choose_clip)
        model.changed.connect(self._update_widgets)
        model.source_replaced.connect(self._reader.cancel)

    def play_clip(
        self, path: Path, fps: float | None = None, quaternion: str | None = None, **units: str | None
    ) -> None:
        """Read a clip in the background, and play it."""
        self._path = path
        options = {
            "path": path,
            "robot": str(self._model.robot.directory),
            "fps": fps,
            "quaternion": quaternion,
            **units,
        }
        self._reader.start(tasks.read_clip, self._confirm_clip, options)

    def _confirm_clip(self, clip: PlayClip) -> None:
        """Play the clip, after saying what the robot cannot follow of it."""
        if not clip.warnings:
            self._model.commands.send_intent(clip)
            return
        dialog = Dialog(self.window() or self, "Play a clip")
        dialog.setMinimumWidth(520)

        def play_clip() -> None:
            self._model.commands.send_intent(clip)
            dialog.close()

        lines = list(clip.warnings[:MAX_WARNING_COUNT])
        if len(clip.warnings) > MAX_WARNING_COUNT:
            lines.append(f"The log will list {len(clip.warnings) - MAX_WARNING_COUNT} more.")
        dialog.show_content(
            make_label("The robot cannot follow all of this clip.", "warning"),
            make_label("\n".join(lines), wrap=True),
            make_row(
                STRETCH,
                make_button("Cancel", dialog.close),
                make_button("Play the rest", play_clip, role="primary"),
            ),
        )

    def _is_playing(self) -> bool:
        return bool(self._model.status and self._model.status.clip)

    def _update_widgets(self) -> None:
        self.setText(
            "Reading…" if self._reader.is_busy else "End clip" if self._is_playing() else "Play clip…"
        )

    def _choose_clip(self) -> None:
        if self._is_playing():
            self._model.commands.send_intent(PlayClip())
        else:
            choose_path(
                self.window() or self,
                "Play a clip",
                self.play_clip,
                "open",
                self._path.parent if self._path.name else None,
                "Clips (*.csv *.npz *.pkl *.h5)",
            )

    def _ask_clip_format(self, message: str) -> None:
        dialog = Dialog(self.window() or self, "Play a clip")
        dialog.setMinimumWidth(420)
        fields = ClipFormatFields()

        def retry_clip() -> None:
            self.play_clip(self._path, **fields.read_options())
            dialog.close()

        dialog.show_content(
            make_label(message, "warning", wrap=True),
            make_form(*fields.rows),
            make_row(
                STRETCH, make_button("Cancel", dialog.close), make_button("Play", retry_clip, role="primary")
            ),
        )
