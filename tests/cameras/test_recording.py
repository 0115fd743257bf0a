import io
import signal
import socket
import time

import av
import numpy as np
import psutil
import pytest
from PIL import Image

from mjpeg_camera import MjpegCamera, draw_number, read_number
from pliant_app.cameras import CameraFeed, CameraSpec, parse_camera_specs
from pliant_app.cameras.capture import CapturedFrame
from pliant_app.cameras.recording import CameraRecorder
from pliant_app.rig import Rig, RigSettings
from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import StartRecording
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import open_session
from pliant_recordings.video import get_frame_time, open_videos
from session_files import make_rows, write_session
from waiting import TIMEOUT_S, wait_until


def test_names_default_and_a_url_keeps_its_equals_sign():
    specs = parse_camera_specs(["twin", "http://127.0.0.1/video?size=2", "left = /dev/video2@1280x720"])
    assert [(spec.name, spec.kind) for spec in specs] == [
        ("twin", "twin"),
        ("camera2", "stream"),
        ("left", "usb"),
    ]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["video0"], "is not a camera"),
        (["udp://127.0.0.1:1#delay=120"], "#delay=SECONDS"),
        (["..=twin"], "A camera's name"),
        (["a=twin", "a=/dev/video0"], "Two cameras"),
    ],
)
def test_a_bad_camera_is_refused(texts, message):
    with pytest.raises(PliantError, match=message):
        parse_camera_specs(texts)


def test_frames_are_stored_on_the_sessions_clock_when_that_runs_slower_than_the_host(tmp_path):
    rows = make_rows(0, 300)
    rows["host_time_s"] = 1000 + np.arange(300) / 50
    path, recorder = write_session(tmp_path / "a.h5", rows[100:200]), CameraRecorder("front")
    recorder.add_rows(rows)
    for number in range(60):
        recorder.add_frame(
            CapturedFrame(av.VideoFrame.from_ndarray(draw_number(number)), 1000.05 + number / 10)
        )
    recorder.set_session(path)
    recorder.set_session(None)
    with open_session(path) as session, open_videos(session) as videos:
        frames = [videos["front"].read_frame(time_s) for time_s in (0.0, 0.03, 0.5, 1.3)]
    assert [read_number(frame.to_image()) for frame in frames] == [19, 20, 29, 39]


def test_a_network_camera_reconnects_and_its_password_stays_private():
    with MjpegCamera() as camera, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))  # No controller listens there.
        feed = CameraFeed(
            CameraSpec("front", camera.url.replace("//", "//lab:secret@") + "#delay=1.5"),
            f"tcp://127.0.0.1:{unused.getsockname()[1]}",
        )
        try:
            feed.wait_for_frame()
            assert "secret" not in str([child.cmdline() for child in psutil.Process().children()])
            camera.is_plugged_in = False
            problem = wait_until(feed.describe_problem)
            assert problem.startswith('Camera "front" gives no frames') and "secret" not in problem
            last_index, camera.is_plugged_in = feed.get_latest_frame().index, True
            wait_until(lambda: feed.get_latest_frame().index > last_index and not feed.describe_problem())
            frame = feed.get_latest_frame()
            sent_s = camera.epoch_s + read_number(Image.open(io.BytesIO(frame.jpeg))) / 1000
            assert sent_s - 0.001 < frame.host_time_s + 1.5 < time.time()
        finally:
            feed.close()


@pytest.mark.slow
def test_an_unplugged_or_frozen_camera_loses_no_row(tmp_path):
    def run_for(seconds):
        end_s = client.wait(lambda status: True, TIMEOUT_S).time_s + seconds
        client.wait(lambda status: status.time_s > end_s, TIMEOUT_S)

    with (
        MjpegCamera() as camera,
        Rig(RigSettings(cameras=parse_camera_specs([f"front={camera.url}", "twin"]))) as rig,
        ControllerClient(rig.controller_url, rows=False) as client,
    ):
        for feed in rig.cameras.values():
            feed.wait_for_frame()
        client.wait(lambda status: status.recorder, TIMEOUT_S)
        client.send(StartRecording(str(tmp_path / "a.h5")))
        run_for(2)
        frozen = rig.cameras["twin"]._child.process
        frozen.send_signal(signal.SIGSTOP)
        camera.is_plugged_in = False
        run_for(2)
        camera.is_plugged_in = True
        run_for(2)
        frozen.kill()
    with open_session(tmp_path / "a.h5") as session, open_videos(session) as videos:
        assert (np.diff(session["tick"]) == 1).all()
        assert [event.text.partition(":")[0] for event in session.events if event.kind == "marker"] == [
            'Camera "front" gives no frames',
            'Camera "front" works again.',
        ]
        frames = [videos["front"].read_frame(time_s) for time_s in (1.0, 3.5, session.duration_s)]
        assert frames[1] is None and videos["twin"].read_frame(0.3)
        for frame in frames[::2]:
            sent_s = camera.epoch_s + read_number(frame.to_image()) / 1000
            expected_s = np.interp(sent_s, session["host_time_s"], session["elapsed_s"])
            assert get_frame_time(frame) == pytest.approx(expected_s, abs=0.25)
