"""The cameras' frames at the cursor."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PyQt6.QtGui import QImage

from pliant_app.console.review.playback import PlaybackModel
from pliant_app.console.widgets.background import BackgroundThread
from pliant_app.console.widgets.camera_view import CameraImage, CameraView
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.files import find_videos
from pliant_recordings.video import VideoReader, scale_frame


class _VideoDecoder:
    """A session's open videos. It belongs to the decoding thread."""

    def __init__(self) -> None:
        self._readers: dict[str, VideoReader | str] = {}
        self._fingerprint: object = None

    def open_videos(self, session_path: Path | None, session_id: str) -> bool:
        """Open the videos, unless they are open and unchanged. Return whether anything changed."""
        paths = find_videos(session_path) if session_path else {}
        with suppress(FileNotFoundError):
            fingerprint = session_id, [(path, path.stat().st_size) for path in paths.values()]
            if fingerprint == self._fingerprint:
                return False
            self._fingerprint = fingerprint
        for reader in self._readers.values():
            if isinstance(reader, VideoReader):
                reader.close()
        self._readers = {}
        for name, path in paths.items():
            try:
                reader = VideoReader(path)
            except PliantError as error:
                self._readers[name] = str(error)
                continue
            if reader.session_id == session_id:
                self._readers[name] = reader
            else:
                reader.close()
        return True

    def read_images(self, elapsed_s: float, size: tuple[int, int]) -> dict[str, CameraImage]:
        return {
            name: reader if isinstance(reader, str) else _read_image(reader, elapsed_s, size)
            for name, reader in self._readers.items()
        }


class SessionVideos(CameraView):
    """Decodes off the GUI thread, and skips the cursor positions that it cannot keep up with."""

    def __init__(self, playback: PlaybackModel) -> None:
        super().__init__()
        self._playback, self._decoder, self._thread = playback, _VideoDecoder(), BackgroundThread(self)
        self.shown_s: float | None = None
        """The cursor position of `images`."""
        self._is_decoding = self._is_stale = False
        playback.tracks_changed.connect(self.refresh_files)
        playback.cursor_moved.connect(self._request_images)
        self.hide()

    def refresh_files(self) -> None:
        """Open the session's videos, again if one has grown or been added."""
        session = self._playback.session
        arguments = (session.path, session.header.session_id) if session else (None, "")
        self._thread.submit_function(partial(self._decoder.open_videos, *arguments), self._handle_opened)

    def shutdown(self) -> None:
        self._thread.submit_function(partial(self._decoder.open_videos, None, ""))
        self._thread.shutdown()

    def resizeEvent(self, event: object) -> None:
        self._request_images()

    def _handle_opened(self, has_changed: bool) -> None:
        if has_changed:
            self._request_images()

    def _request_images(self) -> None:
        self._is_stale = self._is_decoding
        if not self._is_decoding:
            self._is_decoding, cursor_s = True, self._playback.cursor_s
            width, height = (
                round(side * self.devicePixelRatio()) for side in self.compute_tile_size(len(self.images))
            )
            decode = partial(self._decoder.read_images, cursor_s, (width, height))
            self._thread.submit_function(decode, partial(self._show_decoded, cursor_s))

    def _show_decoded(self, cursor_s: float, images: dict[str, CameraImage]) -> None:
        self._is_decoding, self.shown_s = False, cursor_s
        self.show_images(images)
        self.setVisible(bool(images))
        if self._is_stale:
            self._request_images()


def _read_image(reader: VideoReader, elapsed_s: float, size: tuple[int, int]) -> CameraImage:
    try:
        frame = reader.read_frame(elapsed_s)
    except PliantError as error:
        return str(error)
    if frame is None:
        return "No frame at this time"
    pixels = scale_frame(frame, size)
    height, width, _ = pixels.shape
    return QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()
