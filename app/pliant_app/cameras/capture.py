"""Threads that capture frames: from a USB device or a network stream, and from the twin's rows."""

import itertools
import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import av
import numpy as np

from pliant_app.cameras.spec import STREAM_SCHEMES, CameraSpec
from pliant_core.robot import Robot

OPEN_TIMEOUT_S, READ_TIMEOUT_S, RECONNECT_DELAY_S = 5.0, 2.0, 0.5
_STREAM_OPTIONS = {
    # Frames that are buffered while the format is probed would get late timestamps.
    "fflags": "nobuffer",
    "fpsprobesize": "0",
    "analyzeduration": "100000",
    "protocol_whitelist": ",".join((*STREAM_SCHEMES, "rtp", "srtp", "tls")),
}


class CapturedFrame(NamedTuple):
    image: av.VideoFrame
    host_time_s: float


FrameCallback = Callable[[CapturedFrame], None]


class DeviceCapture:
    """Decodes a USB camera or a network stream, and reconnects whenever it fails."""

    def __init__(self, spec: CameraSpec, on_frame: FrameCallback) -> None:
        self._spec, self._on_frame = spec, on_frame
        self.problem = ""
        threading.Thread(target=self._run_reconnect_loop, daemon=True).start()

    def _run_reconnect_loop(self) -> None:
        while True:
            try:
                with self._open_container() as container:
                    self._decode_frames(container)
            except av.FFmpegError as error:
                self.problem = str(
                    error.strerror
                )  # The whole message has the URL, which may hold a password.
            time.sleep(RECONNECT_DELAY_S)

    def _open_container(self) -> av.container.InputContainer:
        timeout = OPEN_TIMEOUT_S, READ_TIMEOUT_S
        if self._spec.kind == "stream":
            return av.open(
                self._spec.source.partition("#")[0], container_options=_STREAM_OPTIONS, timeout=timeout
            )
        device, _, size = self._spec.source.partition("@")
        # USB 2 carries larger frames at full rate only as MJPEG.
        options = {"timestamps": "abs"} | ({"video_size": size, "input_format": "mjpeg"} if size else {})
        return av.open(device, format="v4l2", container_options=options, timeout=timeout)

    def _decode_frames(self, container: av.container.InputContainer) -> None:
        if not container.streams.video:
            self.problem = "the stream has no video"
            return
        arrival_times_s: dict[int | None, float] = {}
        for packet in container.demux(video=0):
            # A decoder may return a frame several packets later.
            arrival_times_s[packet.pts] = now_s = time.time() - self._spec.delay_s
            arrival_times_s = dict(itertools.islice(arrival_times_s.items(), len(arrival_times_s) > 32, None))
            try:
                images = packet.decode()
            except av.InvalidDataError:  # Packet loss corrupts single frames.
                continue
            for image in images:
                assert isinstance(image, av.VideoFrame)
                self.problem = ""
                host_time_s = (
                    image.time if self._spec.kind == "usb" else arrival_times_s.get(image.pts, now_s)
                )
                self._on_frame(CapturedFrame(image, host_time_s or now_s))
        self.problem = "the stream has ended"


class TwinCapture:
    """Renders the newest row, at most `FPS` times a second. A frame has its row's time."""

    def __init__(self, spec: CameraSpec, robot: Robot, on_frame: FrameCallback) -> None:
        self.problem = ""
        self._row: np.void | None = None
        self._has_new_row = threading.Event()
        threading.Thread(target=self._run_render_loop, args=(spec, robot, on_frame), daemon=True).start()

    def set_row(self, row: np.void) -> None:
        self._row = row
        self._has_new_row.set()

    def _run_render_loop(self, spec: CameraSpec, robot: Robot, on_frame: FrameCallback) -> None:
        from pliant_twin.view.twin_camera import FPS, TwinCamera

        camera, last_period = TwinCamera(robot, spec.is_on_head), -1
        while self._has_new_row.wait():
            self._has_new_row.clear()
            row = self._row
            assert row is not None
            host_time_s = float(row["host_time_s"])
            if (period := math.floor(host_time_s * FPS)) != last_period:
                last_period = period
                on_frame(CapturedFrame(av.VideoFrame.from_ndarray(camera.render_row(row)), host_time_s))
