"""Frames that show a number, as a video file and from a network camera on loopback."""

import io
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
from PIL import Image

from pliant_recordings import open_session
from pliant_recordings.files import get_video_path
from pliant_recordings.video import VideoWriter
from session_files import write_session

BIT_COUNT = 20


def draw_number(number):
    """Return an RGB image of `number` in binary, as black and white columns."""
    bits = (number >> np.arange(BIT_COUNT)) & 1
    return np.ascontiguousarray(
        np.broadcast_to(np.repeat(255 * bits, 8)[:, None], (64, 8 * BIT_COUNT, 3)), np.uint8
    )


def read_number(image):
    pixels = np.asarray(image)
    columns = ((np.arange(BIT_COUNT) + 0.5) * pixels.shape[1] / BIT_COUNT).astype(int)
    return int((pixels[len(pixels) // 2, columns, 1] > 128) @ (1 << np.arange(BIT_COUNT)))


def write_numbered_frames(video, times_s):
    for number, elapsed_s in enumerate(times_s):
        video.write_frame(av.VideoFrame.from_ndarray(draw_number(number)), elapsed_s)


def write_filmed_session(path, **options):
    """Write 3 s with a camera "front", whose frame i, at i / 25 s, shows i."""
    with (
        open_session(write_session(path, **options)) as session,
        VideoWriter(get_video_path(path, "front"), (160, 64), session.header.session_id) as video,
    ):
        write_numbered_frames(video, np.arange(75) / 25)
    return path


class MjpegCamera(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/video"
        self.epoch_s = time.time()
        """A frame shows the milliseconds since this time."""
        self.is_plugged_in = True
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.is_plugged_in = False
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.server.is_plugged_in:
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while self.server.is_plugged_in:
                jpeg = io.BytesIO()
                Image.fromarray(draw_number(round(1000 * (time.time() - self.server.epoch_s)))).save(
                    jpeg, "JPEG"
                )
                header = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {jpeg.tell()}\r\n\r\n"
                self.wfile.write(header.encode() + jpeg.getvalue() + b"\r\n")
                time.sleep(1 / 30)

    def log_message(self, *_):
        pass
