"""The dialog that chooses the cameras, and shows them live."""

from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QPlainTextEdit, QWidget

from pliant_app.cameras import CameraFeed, parse_camera_specs
from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.camera_view import CameraImage, CameraView
from pliant_app.console.widgets.dialogs import Dialog
from pliant_app.console.widgets.style import STRETCH, make_button, make_label, make_row
from pliant_core.interfaces.errors import PliantError

PREVIEW_TICKS = 3
"""The preview is decoded on the GUI thread, so only at every third tick."""


class CamerasDialog(Dialog):
    def __init__(self, parent: QWidget, model: ConsoleModel) -> None:
        super().__init__(parent, "Cameras")
        self._model, self._tick_count = model, 0
        self.sources = QPlainTextEdit("\n".join(map(str, model.settings.cameras)))
        self.sources.setPlaceholderText("front=/dev/video0")
        self.sources.setFixedHeight(64)
        self.preview, self.error_label = CameraView(), make_label(role="error", wrap=True)
        self.preview.setMinimumSize(520, 240)
        self.apply = make_button("Apply", self._apply_sources, role="primary")
        self.show_content(
            make_label(
                "One NAME=SOURCE a line. A source is a device such as /dev/video0, a stream's URL, twin or "
                "twin-outside. Each is recorded with every session.",
                "muted",
                wrap=True,
            ),
            self.sources,
            self.error_label,
            self.preview,
            make_row(STRETCH, make_button("Close", self.close), self.apply),
        )
        model.ticked.connect(self._update_preview)

    def _apply_sources(self) -> None:
        try:
            lines = filter(str.strip, self.sources.toPlainText().splitlines())
            self._model.source.set_cameras(parse_camera_specs(lines))
            self.error_label.clear()
        except PliantError as error:
            self.error_label.setText(str(error))

    def _update_preview(self) -> None:
        self._tick_count += 1
        if self._tick_count % PREVIEW_TICKS == 0:
            feeds = self._model.source.rig.cameras if self._model.source.rig else {}
            self.preview.show_images({name: _decode_image(feed) for name, feed in feeds.items()})


def _decode_image(feed: CameraFeed) -> CameraImage:
    frame = feed.get_latest_frame()
    return feed.describe_problem() or (QImage.fromData(frame.jpeg) if frame else "Starting…")
