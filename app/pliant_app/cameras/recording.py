"""Writes a camera's frames to the video of whichever session is being recorded."""

import itertools
import math
import os
from collections import deque
from pathlib import Path

import numpy as np

from pliant_app.cameras.capture import CapturedFrame
from pliant_core.interfaces.arrays import Array
from pliant_recordings import open_session
from pliant_recordings.files import get_video_path
from pliant_recordings.video import VideoWriter

MAX_BUFFERED_FRAMES = 60
"""They cover the delay until a new recording is reported. If the encoder lags further, the oldest are dropped."""
CLOCK_ROWS = 3000
DELAY_S = 0.5
"""A frame is written this long after its capture, by when it is known which recording it belongs to."""


class CameraRecorder:
    """Maps capture times to a session's clock, through the `host_time_s` and `time_s` of the rows."""

    def __init__(self, camera_name: str) -> None:
        self._camera_name = camera_name
        self._frames = deque[CapturedFrame](maxlen=MAX_BUFFERED_FRAMES)
        self._clock = np.empty((0, 2))
        self._session_path: Path | None = None
        self._session_id, self._origin_s = "", math.nan
        self._writer: VideoWriter | None = None

    def add_frame(self, frame: CapturedFrame) -> None:
        """Buffer a frame. The capture thread calls this."""
        self._frames.append(frame)

    def add_rows(self, rows: Array) -> None:
        times = np.column_stack([rows["host_time_s"], rows["time_s"]])
        self._clock = np.concatenate([self._clock, times])[-CLOCK_ROWS:]

    def set_session(self, path: Path | None) -> None:
        """Finish the current video if `path` is another session, or None."""
        if path == self._session_path:
            return
        try:
            if self._session_path:
                with open_session(self._session_path) as session:
                    last_host_time_s = session.read("host_time_s", -1).sum()
                self._write_frames(last_host_time_s)
        finally:
            self._session_path, self._origin_s = path, math.nan
            self._close_writer()

    def write_due_frames(self) -> None:
        if self._session_path and len(self._clock):
            self._write_frames(self._clock[-1, 0] - DELAY_S)

    def _close_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()

    def _write_frames(self, until_host_time_s: float) -> None:
        assert self._session_path
        if math.isnan(self._origin_s):
            with open_session(self._session_path) as session:
                if not session.rows:
                    return
                self._session_id, self._origin_s = session.header.session_id, session.read("time_s", 0, 1)[0]
        while self._frames and self._frames[0].host_time_s <= until_host_time_s:
            image, host_time_s = self._frames.popleft()
            elapsed_s = self._convert_time(host_time_s)
            # The last frame before the first row is the one shown at 0 s.
            is_superseded = self._frames and self._convert_time(self._frames[0].host_time_s) <= 0
            if elapsed_s > -DELAY_S and not is_superseded:
                self._writer = self._writer or VideoWriter(
                    self._find_unused_path(), (image.width, image.height), self._session_id
                )
                self._writer.write_frame(image, max(elapsed_s, 0.0))

    def _convert_time(self, host_time_s: float) -> float:
        """Return the session's `elapsed_s` at `host_time_s`, or -inf before the rows that are known."""
        return (
            float(np.interp(host_time_s, self._clock[:, 0], self._clock[:, 1], left=-np.inf)) - self._origin_s
        )

    def _find_unused_path(self) -> Path:
        """A camera that was restarted during a recording continues in a numbered file."""
        assert self._session_path
        names = (self._camera_name + f"-{number}" * (number > 1) for number in itertools.count(1))
        return next(
            path for name in names if not os.path.lexists(path := get_video_path(self._session_path, name))
        )
