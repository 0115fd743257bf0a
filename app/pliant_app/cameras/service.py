"""A camera's process. It attaches to the controller as an observer, which the controller never waits for."""

import io
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from pliant_app.cameras.capture import CapturedFrame, DeviceCapture, TwinCapture
from pliant_app.cameras.messages import CameraFrame, CameraProblem, encode_message
from pliant_app.cameras.recording import CameraRecorder
from pliant_app.cameras.spec import CameraSpec
from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import Note
from pliant_core.control.messages import Description, Status
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.metadata import unpack_robot
from pliant_recordings.recorder import build_header

JPEG_QUALITY = 80


class FramePublisher:
    """Sends the newest frame to the parent. A parent that does not read blocks only this thread."""

    def __init__(self) -> None:
        self.problem = ""
        self._frame: CapturedFrame | None = None
        self._frame_count = 0
        self._has_new_frame = threading.Event()

    def set_frame(self, frame: CapturedFrame) -> None:
        self._frame, self._frame_count = frame, self._frame_count + 1
        self._has_new_frame.set()

    def run_send_loop(self) -> None:
        sent_problem = ""
        with suppress(BrokenPipeError), os.fdopen(os.dup(sys.stdout.fileno()), "wb") as pipe:
            while True:
                if self._has_new_frame.wait(0.1):
                    self._has_new_frame.clear()
                    pipe.write(encode_message(self._encode_frame()))
                if (problem := self.problem) != sent_problem:
                    sent_problem = problem
                    pipe.write(encode_message(CameraProblem(problem)))
                pipe.flush()

    def _encode_frame(self) -> CameraFrame:
        assert self._frame
        image, host_time_s = self._frame
        jpeg = io.BytesIO()
        image.to_image().save(jpeg, "JPEG", quality=JPEG_QUALITY)
        return CameraFrame(jpeg.getvalue(), image.width, image.height, host_time_s, self._frame_count)


class CameraService:
    """Passes one camera's frames to the recorder and the publisher, and reports its problems as notes."""

    def __init__(self, spec: CameraSpec, client: ControllerClient, publisher: FramePublisher) -> None:
        self._spec, self._client, self._publisher = spec, client, publisher
        self._recorder = CameraRecorder(spec.name)
        self._capture: DeviceCapture | TwinCapture | None = None
        self._failed_path, self._recording_problem, self._noted_problem = "", "", ""
        if spec.kind != "twin":
            self._capture = DeviceCapture(spec, self._handle_frame)

    def process_messages(self) -> None:
        for message in self._client.poll(0.05):
            if isinstance(message, np.ndarray):
                self._recorder.add_rows(message)
                if isinstance(self._capture, TwinCapture):
                    self._capture.set_row(message[-1])
            elif isinstance(message, Description) and self._capture is None:
                if message.source_kind != "twin":
                    raise PliantError(
                        f'Camera "{self._spec.name}" renders a twin, but the source is hardware.'
                    )
                self._capture = TwinCapture(
                    self._spec, unpack_robot(build_header(message)), self._handle_frame
                )
            elif isinstance(message, Status):
                self._record_video(message)
        self._report_problem()

    def close(self) -> None:
        self._recorder.set_session(None)

    def _handle_frame(self, frame: CapturedFrame) -> None:
        self._recorder.add_frame(frame)
        self._publisher.set_frame(frame)

    def _record_video(self, status: Status) -> None:
        description, report = self._client.description, status.recorder
        if self._spec.kind == "twin" and description and description.lockstep:
            return  # Rendering cannot keep up; `render_twin_video` does it after the run.
        path = report.path if report and report.recording else ""
        try:
            self._recorder.set_session(Path(path) if path and path != self._failed_path else None)
            self._recorder.write_due_frames()
        except (PliantError, OSError) as error:
            self._failed_path, self._recording_problem = path, str(error)
        if path and path != self._failed_path:
            self._recording_problem = ""

    def _report_problem(self) -> None:
        name, cause = self._spec.name, self._capture.problem if self._capture else ""
        problem = f'Camera "{name}" gives no frames: {cause}.' if cause else self._recording_problem
        self._publisher.problem = problem
        has_changed = bool(problem) != bool(self._noted_problem)
        if (
            has_changed
            and self._client.status
            and self._client.send(Note(problem or f'Camera "{name}" works again.'))
        ):
            self._noted_problem = problem


def serve_camera(
    spec: CameraSpec, controller_url: str, should_exit: Callable[[], bool], publish_frames: bool
) -> None:
    """Capture and record until the controller closes. With `publish_frames`, write them to standard output."""
    publisher = FramePublisher()
    if publish_frames:
        threading.Thread(target=publisher.run_send_loop, daemon=True).start()
    with ControllerClient(controller_url, role="observer") as client:
        service = CameraService(spec, client, publisher)
        try:
            while not client.closing and not should_exit():
                service.process_messages()
                time.sleep(0.005)
            service.process_messages()
        finally:
            service.close()
