import errno
import os
import resource
import subprocess
import sys
import threading
import time

import h5py
import numpy as np
import pytest

from pliant_core.control.client import ROW_PREFIX
from pliant_core.control.intents import (
    MarkStretch,
    RateEpisode,
    RecorderReport,
    StartRecording,
    StopRecording,
)
from pliant_core.control.messages import Closing, Event, Status
from pliant_core.control.server import Server
from pliant_recordings import TimeInterval, open_session, service
from pliant_recordings.files import make_dated_path
from pliant_recordings.recorder import Recorder
from pliant_recordings.twin_stream import TwinRows
from session_files import make_description, make_rows, make_twin_rows, write_session
from waiting import wait_until


def send_messages(recorder, *messages):
    for message in messages:
        recorder.handle_message(message)
        recorder.run_maintenance()
    return recorder.report


@pytest.fixture
def recorder():
    instance = Recorder(clock=lambda: 0.0)
    instance.handle_message(make_description())
    yield instance
    instance.close()


def test_twin_rows_are_matched_by_tick_when_late_or_early(recorder, tmp_path):
    path = tmp_path / "both.h5"
    send_messages(recorder, StartRecording(str(path)), make_rows(1000, 6000), make_rows(6000, 6600))
    with open_session(path) as session:
        assert "gap/q" not in session and session.rows == 5600
    late, early, too_late = make_twin_rows(6100, 6200), make_twin_rows(6590, 6650), make_twin_rows(1000, 1010)
    alarm = TwinRows(b"another layout", (("drift", "A knee is off."),))
    send_messages(recorder, too_late, late, early, alarm, make_rows(6600, 6700))
    with open_session(path) as session:
        assert session.is_live and session.rows == 5700
        assert np.isnan(session.row(-1)["gap/q"]).all() and session["gap/q"].shape == (5700, 27)
    send_messages(recorder, Event("stop", "The operator's STOP"), make_rows(6700, 10_000), StopRecording())
    ticks = np.arange(1000, 10_000)
    expected = np.where(np.isin(ticks, np.r_[6100:6200, 6590:6650]), ticks, np.nan)
    with h5py.File(path) as file:
        np.testing.assert_array_equal(file["twin/estimate/wrench"][:, 9, 5], expected)
    with open_session(path) as session:
        assert [event.text for event in session.events if event.kind == "drift"] == ["A knee is off."]
        _, low, high = session.compute_envelope(["gap/q/torso_joint", "tick"], bins=20)
        assert (np.nanmin(low, 0).tolist(), np.nanmax(high, 0).tolist()) == ([6100, 1000], [6649, 9999])


def test_a_black_box_holds_the_twins_stream_too(recorder):
    report = send_messages(recorder, make_rows(0, 90), make_twin_rows(20, 80), Event("trip", "A guard"))
    recorder.close()
    with open_session(report.black_box) as session:
        np.testing.assert_array_equal(session["twin/mirror"][20:80], np.arange(20, 80))


def test_a_black_box_takes_the_next_name_if_another_recorder_wins_the_first(recorder, monkeypatch):
    def lose_first_name(directory, label):
        path = make_dated_path(directory, label)
        if not any(directory.iterdir()):
            path.write_text("other")
        return path

    monkeypatch.setattr("pliant_recordings.recorder.make_dated_path", lose_first_name)
    report = send_messages(recorder, make_rows(0, 90), Event("trip", "A guard"))
    recorder.close()
    with open_session(report.black_box) as session:
        assert (session.rows, report.error) == (90, "")


def test_a_recording_holds_exactly_what_came_between_start_and_stop(recorder):
    done = {"name": "squat", "outcome": "success", "success": True, "scores": {"squats": 5.0}}
    report = send_messages(
        recorder,
        make_rows(0, 10),
        StartRecording(None, "squat", "Operator", "first try"),
        make_rows(10, 60),
        MarkStretch("known_payload", "pelvis", 10.0),
        make_rows(60, 80),
        Event("note", "here"),
    )
    assert (report.recording, report.rows, report.stretch) == (True, 70, "10 kg at pelvis")
    report = send_messages(
        recorder,
        MarkStretch(),
        make_rows(83, 90),
        Event("task", "passed", data=done),
        StopRecording(),
        make_rows(90, 99),
    )
    assert (report.recording, report.rows, report.lost_rows, report.error) == (False, 77, 3, "")
    with open_session(report.path) as session:
        assert (session["tick"][0], session["tick"][-1]) == (10, 89)
        assert (session.task, session.notes.outcome, session.scores) == ("squat", "success", {"squats": 5.0})
        assert session.stretches == [TimeInterval(0.495, 0.69, "known_payload", "pelvis", 10.0)]
        assert session["tick"][np.isfinite(session.build_wrench_labels()[:, 0, 0])].tolist() == list(
            range(60, 80)
        )
        assert session.header.policy == "bundle"


@pytest.mark.parametrize("kind", ["trip", "stop", "fall"])
def test_fault_saves_the_last_30_seconds_automatically(recorder, kind):
    send_messages(recorder, *(make_rows(start, start + 700) for start in range(0, 4200, 700)))
    assert not send_messages(recorder, Event("limit", "only a warning")).black_box
    path = send_messages(recorder, Event(kind, "knee torque")).black_box
    with open_session(path) as session:
        assert (session.is_live, session.duration_s) == (True, 30.0)
    send_messages(recorder, *(make_rows(start, start + 100) for start in range(4200, 4900, 100)))
    with open_session(path) as session:
        assert (session.is_live, session.duration_s, session["tick"][-1]) == (False, 33.0, 4499)
        assert (session.events[-1].elapsed_s, session.events[-1].kind, session.notes.outcome) == (
            30.0,
            kind,
            kind,
        )


def test_a_black_box_is_saved_only_if_the_recording_lacks_those_seconds(recorder):
    assert not send_messages(recorder, StartRecording(), make_rows(0, 50), Event("trip", "a")).black_box
    assert send_messages(recorder, StartRecording(), make_rows(50, 60), Event("trip", "b")).black_box


def test_invalid_requests_are_reported_and_change_nothing(recorder, tmp_path):
    taken = write_session(tmp_path / "taken.h5")
    assert "press Record first" in send_messages(recorder, MarkStretch("no_contact")).error
    path = send_messages(recorder, StartRecording(), make_rows(0, 5)).path
    report = send_messages(recorder, StartRecording(str(taken)))
    assert "already exists" in report.error and (report.recording, report.path) == (True, path)
    assert "needs its site" in send_messages(recorder, MarkStretch("known_payload", "nose", 1.0)).error


def test_full_disk_is_reported_and_flushed_rows_are_kept(recorder, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(errno.ENOSPC, "")

    send_messages(recorder, StartRecording(), make_rows(0, 101))
    with monkeypatch.context() as patch:
        patch.setattr(os, "posix_fallocate", raise_disk_full)
        report = send_messages(recorder, make_rows(101, 200))
    assert (
        not report.recording and "No space left on device" in report.error and "first 1.0 s" in report.error
    )
    with h5py.File(report.path) as file:
        assert len(file["time_s"]) == 101
    assert send_messages(recorder, StartRecording(), make_rows(200, 300)).error == ""


def test_stalled_disk_is_reported_and_its_backlog_is_bounded(monkeypatch):
    released, real = threading.Event(), os.posix_fallocate
    disk = service.DiskThread(Recorder())
    for message in (make_description(), StartRecording()):
        disk.enqueue_message(message)
    wait_until(lambda: disk.get_report().recording)
    monkeypatch.setattr(service, "MAX_BACKLOG_BYTES", make_rows(0, 150).nbytes)
    monkeypatch.setattr(os, "posix_fallocate", lambda *arguments: released.wait(60) and real(*arguments))
    disk.enqueue_message(make_rows(0, 100))
    wait_until(lambda: "stalled; new rows wait" in disk.get_report().error and disk.get_report().rows == 100)
    for start in (100, 200, 300):
        disk.enqueue_message(make_rows(start, start + 100))
    assert "being lost" in disk.get_report().error
    released.set()
    wait_until(lambda: disk.get_report().rows == 300)
    disk.enqueue_message(make_rows(400, 410))
    disk.request_shutdown()
    assert disk.wait_for_exit(60)
    assert (disk.get_report().rows, disk.get_report().lost_rows, disk.get_report().error) == (310, 100, "")


class FakeController:
    """The controller's socket, with a real recorder process attached."""

    def __init__(self, **options):
        self.server, self.report = Server("tcp://127.0.0.1:*"), None
        self.server.publish(make_description())
        command = [sys.executable, "-m", "pliant_app", "recorder", "--controller", self.server.url]
        self.process = subprocess.Popen(command, **options)

    def wait_for_report(self, condition):
        def is_met():
            self.server.publish(Status())
            reports = [
                each for each in self.server.receive(time.monotonic()) if isinstance(each, RecorderReport)
            ]
            self.report = reports[-1] if reports else self.report
            return self.report and condition(self.report)

        wait_until(is_met)

    def send_rows(self, start, stop):
        for row in make_rows(start, stop):
            self.server.publish_row(ROW_PREFIX + row.tobytes())

    def __enter__(self):
        self.wait_for_report(bool)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.server.socket.close(0)


def test_recorder_writes_every_row_before_the_controller_closes(tmp_path):
    with FakeController() as controller:
        controller.server.publish(StartRecording(str(tmp_path / "a.h5")))
        controller.send_rows(0, 2000)
        controller.server.close(Closing("done"))
        assert controller.process.wait(60) == 0
    with h5py.File(tmp_path / "a.h5") as file:
        np.testing.assert_array_equal(file["tick"], np.arange(2000))


def test_readers_follow_a_live_session_past_its_end(tmp_path):
    path = tmp_path / "a.h5"
    with FakeController() as controller:
        controller.server.publish(StartRecording(str(path)))
        controller.wait_for_report(lambda report: report.recording)
        with open_session(path) as early, open_session(path) as follower:
            controller.send_rows(0, 700)
            wait_until(lambda: follower.refresh() or follower.rows == 700)
            controller.send_rows(700, 900)
            controller.server.close(Closing("done"))
            with open_session(path) as late:
                assert (early.rows, late.is_live) == (0, False)
                np.testing.assert_array_equal(late["state/q"], make_rows(0, 900)["state/q"])


def test_a_dead_controller_leaves_a_black_box(workspace):
    with FakeController() as controller:
        controller.send_rows(0, 200)
        controller.process.terminate()
        assert controller.process.wait(60) == 0
    (path,) = (workspace / "sessions").glob("*black-box.h5")
    with open_session(path) as session:
        assert (session.rows, session.events[-1].text) == (200, "The controller stopped answering")


def test_the_process_survives_a_real_limit_on_its_file(tmp_path):
    with FakeController() as controller:
        resource.prlimit(controller.process.pid, resource.RLIMIT_FSIZE, (4 << 20, 4 << 20))
        controller.server.publish(StartRecording(str(tmp_path / "a.h5")))
        controller.send_rows(0, 100)
        controller.wait_for_report(lambda report: report.rows == 100)
        controller.send_rows(100, 3000)
        controller.wait_for_report(lambda report: "File too large" in report.error)
        assert controller.process.poll() is None
        with h5py.File(tmp_path / "a.h5") as file:
            np.testing.assert_array_equal(file["tick"], np.arange(len(file["time_s"])))


def test_a_rating_goes_to_the_open_session_or_else_the_last(recorder, tmp_path):
    assert "press Record first" in send_messages(recorder, RateEpisode("good")).error
    start = StartRecording(str(tmp_path / "episode.h5"), tags=("headset",))
    send_messages(recorder, start, make_rows(0, 10), RateEpisode("bad"), StopRecording())
    with open_session(start.path) as session:
        assert (session.notes.tags, session.notes.exclusion) == (
            ("headset", "bad"),
            "rated bad by the operator",
        )
    assert send_messages(recorder, RateEpisode("good")).rating == "good"
    with open_session(start.path) as session:
        assert (session.notes.tags, session.notes.exclusion) == (("headset", "good"), "")
    assert send_messages(recorder, StartRecording()).rating == ""
