"""`pliant run` and the rig, as real processes."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import h5py
import numpy as np
import psutil
import pytest

from pliant_app.rig import Rig, RigSettings
from pliant_core.control import intents
from pliant_core.control.client import ControllerClient
from pliant_core.interfaces.modes import Mode
from pliant_core.link.client import LinkClient
from pliant_core.link.endpoint import Endpoint
from pliant_core.link.messages import Hoist
from pliant_core.policy.bundle import load_bundle
from pliant_recordings import open_session
from pliant_twin.simulation.plant import Plant
from pliant_twin.simulation.twin import TwinDriver
from waiting import filter_running, wait_until

TIMEOUT_S = 240


@pytest.fixture(autouse=True)
def check_no_process_remains(workspace):
    """Every process that a test starts, at any depth, inherits its own workspace, which identifies it."""
    yield
    remaining = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_own = process.environ().get("PLIANT_WORKSPACE") == str(workspace)
            if is_own and process != psutil.Process() and process.status() != psutil.STATUS_ZOMBIE:
                remaining.append(process.cmdline())
                process.kill()
    assert not remaining


def start_run(*arguments):
    command = [sys.executable, "-m", "pliant_app", "run", "--json", *map(str, arguments)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, **pipes)


def wait_for_result(process):
    output, errors = process.communicate(timeout=TIMEOUT_S)
    assert process.returncode == 0, errors
    return json.loads(output)


def wait_for_line(process, expected):
    assert any(expected in line for line in process.stderr)


def find_free_url():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def serve_simulated_hardware(robot, **changes):
    """Serve a simulated robot that reports the kind "hardware", in lockstep."""
    driver, done = TwinDriver(Plant(robot)), threading.Event()
    driver.kind = "hardware"
    with Endpoint(driver, "tcp://127.0.0.1:*", lockstep=True) as endpoint:
        endpoint.info.extras = []
        for name, value in changes.items():
            setattr(endpoint.info, name, value)
        thread = threading.Thread(target=endpoint.run, args=(done.is_set,))
        thread.start()
        try:
            yield endpoint
        finally:
            done.set()
            thread.join()


def wait_for_endpoint_state(url, condition):
    with LinkClient(url, "test", timeout_s=30) as link:
        return wait_until(lambda: (state := link.receive(1.0)) and condition(state) and state)


def test_a_lockstep_run_records_every_row(robot, tmp_path):
    file = tmp_path / "run.h5"
    result = wait_for_result(
        start_run("--lockstep", "--duration", 4, "--record", file, "--hand-stiffness", 250)
    )
    assert (result["outcome"], result["recording"], result["trips"]) == ("completed", str(file), [])
    with h5py.File(file) as session:
        assert (np.diff(session["tick"]) == 1).all()
        assert np.count_nonzero(session["motor/balancing"]) == pytest.approx(400, abs=3)
        assert session["state/q"].shape[1] == len(robot.joints) and session["state/q"].attrs["units"] == "rad"
        assert session["operator/hand_stiffness"][-1] == 250


@pytest.mark.slow
def test_a_lockstep_run_repeats_for_its_seed(tmp_path):
    def record_poses(name):
        wait_for_result(
            start_run(
                "--lockstep",
                "--seed",
                3,
                "--duration",
                3,
                "--velocity",
                0.3,
                0,
                0,
                "--record",
                tmp_path / name,
            )
        )
        with h5py.File(tmp_path / name) as session:
            return session["state/q"][-250:]

    assert np.array_equal(record_poses("first.h5"), record_poses("second.h5"))


@pytest.mark.slow
def test_a_run_plays_a_clip_and_ends_with_it(robot, tmp_path):
    frames = np.tile(np.r_[0, 0, 1, 0, 0, 0, 1, robot.stance], (60, 1))
    frames[:, 7 + robot.arms[0, 0]] = -0.5
    np.savetxt(tmp_path / "raise.csv", frames, delimiter=",")
    command = [
        sys.executable,
        "-m",
        "pliant_app",
        "import",
        tmp_path / "raise.csv",
        "-o",
        tmp_path / "raise.h5",
    ]
    subprocess.run([*command, "--fps", "30", "--quaternion", "xyzw"], check=True, capture_output=True)
    result = wait_for_result(
        start_run("--lockstep", "--clip", tmp_path / "raise.h5", "--record", tmp_path / "played.h5")
    )
    with h5py.File(result["recording"]) as session:
        assert session["state/q"][-1, robot.arms[0, 0]] == pytest.approx(-0.5, abs=0.05)


def test_a_task_is_recorded_by_itself_and_ctrl_c_leaves_it_readable():
    process = start_run(
        "--task", "squat", "--lockstep", "--operator", "Ada", "--notes", "n", "--set", "repeats=50"
    )
    wait_for_line(process, "squat started")
    process.send_signal(signal.SIGINT)
    result = wait_for_result(process)
    assert result["success"] is False and "aborted" in result["task_outcome"]
    h5py.File(result["recording"]).close()
    with open_session(result["recording"]) as session:
        assert (session.task, session.notes.operator, session.notes.outcome) == ("squat", "Ada", "aborted")


@pytest.mark.parametrize(
    ("pushes", "velocity"), [("left_hand 20 0 0 --push pelvis 0 0 -100", 0.0), ("", 0.4)]
)
@pytest.mark.slow
def test_the_outside_robot_yields_and_walks(shared, tmp_path, pushes, velocity):
    url, file = find_free_url(), tmp_path / "outside.h5"
    options = f"--bind {url} --lockstep --shuffle-joints --delay-ms 12 --yaw-deg 137 --patience-s {TIMEOUT_S}"
    options += f" --push {pushes}" if pushes else " --linger-s 6"
    command = [sys.executable, shared / "tools/outside_robot.py", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as outside:
        result = wait_for_result(
            start_run("--connect", url, "--engage", "--record", file, "--velocity", velocity, 0, 0)
        )
        report = json.loads(outside.stdout.read())
    assert (report["outcome"], report["refused_messages"], result["trips"]) == ("completed", 0, [])
    assert report["mean_velocity"][0] == pytest.approx(velocity, abs=0.1)
    if not pushes:
        return
    hand, load = report["pushes"]
    assert 0.03 < hand["site_shift_in_heading"][0] < 0.07 and 0.03 < -load["pelvis_shift"][2] < 0.07
    with h5py.File(file) as session:
        time_s, force = session["time_s"][:], session["estimate/wrench"][:, :, :3]

    def compute_force_change(push):
        start_s, stop_s = push["held_s"]
        held, before = (
            (time_s > start_s) & (time_s < stop_s),
            (time_s > start_s - 3.5) & (time_s < start_s - 3),
        )
        return force[held].mean(axis=0) - force[before].mean(axis=0)

    assert np.linalg.norm(compute_force_change(hand)[0] - hand["force_in_heading"]) < 5
    assert np.linalg.norm(compute_force_change(load).sum(axis=0) - load["force_in_heading"]) < 20


def test_hardware_run_waits_in_hold_until_the_hoist_is_confirmed(robot):
    with serve_simulated_hardware(robot) as endpoint:
        process = start_run("--connect", endpoint.url, "--engage", "--duration", 2.5)
        wait_for_line(process, 'Type "hoisted"')
        process.send_signal(signal.SIGINT)
        wait_for_line(process, 'Type "hoisted"')
        assert endpoint.authority.balancing
        with LinkClient(endpoint.url, "the hoist") as link:
            link.request(Hoist(), 30)
        process.stdin.write("hoisted\n")
        assert wait_for_result(process)["outcome"] == "completed"
        assert endpoint.authority.mode == "idle" and not endpoint.driver.plant.compute_truth().fallen


def test_a_closed_window_leaves_hardware_in_hold_for_the_next_to_take_over(robot):
    with serve_simulated_hardware(robot) as endpoint:
        first = Rig(RigSettings(connect=endpoint.url))
        with ControllerClient(first.controller_url, rows=False) as client:
            client.wait(lambda status: status.link.connected and status.time_s > 1, TIMEOUT_S)
            assert endpoint.authority.holder is None
            client.send(intents.Confirm())
            client.send(intents.Arm())
            client.wait(lambda status: status.ready, TIMEOUT_S)
        assert first.close() is False and endpoint.authority.balancing
        with (
            Rig(RigSettings(connect=endpoint.url)) as second,
            ControllerClient(second.controller_url) as client,
        ):
            assert second.is_adopted and client.wait(lambda status: True, 30).mode is Mode.HOLD
            second.stop("the test").join()
            client.wait(lambda status: status.mode is Mode.STOPPED, 30)
        assert first.close()


def test_freezing_and_killing_window_recorder_and_controller(tmp_path):
    file = tmp_path / "frozen.h5"
    with Rig(RigSettings(engage=True)) as rig, ControllerClient(rig.controller_url, rows=False) as window:
        recorder, controller = (rig.children[name].process for name in ("recorder", "controller"))
        window.wait(lambda status: status.ready and status.recorder, TIMEOUT_S)
        window.send(intents.StartRecording(str(file)))
        window.wait(lambda status: status.recorder.recording, 30)

        recorder.send_signal(signal.SIGSTOP)
        with ControllerClient(rig.controller_url, "observer", rows=False) as observer:
            # The window stops polling meanwhile, as a frozen one would.
            status = observer.wait(lambda status: status.mode is Mode.HOLD and status.recorder.error, 30)
        assert "window was lost" in status.fault and "does not answer" in status.recorder.error
        recorder.send_signal(signal.SIGCONT)
        window.wait(lambda s: s.mode is Mode.HOLD and not s.recorder.error and s.recorder.rows > 200, 30)

        recorder.kill()
        window.send(intents.Engage())
        window.wait(lambda status: status.ready and status.recorder.error, 30)

        controller.send_signal(signal.SIGSTOP)
        assert (
            "watchdog"
            in wait_for_endpoint_state(rig.endpoint_url, lambda state: state.mode == "stopped").fault
        )
        controller.send_signal(signal.SIGCONT)
        window.wait(lambda status: status.mode is Mode.STOPPED, 30)

        window.send(intents.ResetTwin())
        window.wait(lambda status: status.mode is Mode.STAND, 30)
        controller.kill()
        controller.wait()
        rig.stop("the test").join()
        wait_for_endpoint_state(rig.endpoint_url, lambda state: state.mode == "stopped")
        assert rig.describe_failure() == "The controller was ended by signal 9."
    with open_session(file) as session:
        assert session.rows > 150 and (np.diff(session["tick"]) == 1).all()


def test_frozen_twin_stops_the_controller_and_killed_twin_is_reported():
    with Rig(RigSettings(engage=True)) as rig, ControllerClient(rig.controller_url, rows=False) as window:
        twin = rig.children["twin"].process
        window.wait(lambda status: status.mode is Mode.COMPLIANT and status.recorder, TIMEOUT_S)
        twin.send_signal(signal.SIGSTOP)
        status = window.wait(lambda status: status.mode is Mode.STOPPED and status.recorder.black_box, 30)
        twin.send_signal(signal.SIGCONT)
        assert (
            "state is"
            in wait_for_endpoint_state(rig.endpoint_url, lambda state: state.mode == "stopped").fault
        )
        twin.kill()
        twin.wait()
        assert rig.describe_failure() == "The twin was ended by signal 9."
    h5py.File(status.recorder.black_box).close()


def test_killing_the_run_itself_leaves_no_process_and_a_readable_file(tmp_path):
    with start_run("--lockstep", "--record", tmp_path / "cut.h5") as process:
        wait_for_line(process, "compliant")
        children = psutil.Process(process.pid).children()
        process.kill()
    wait_until(lambda: not filter_running(children))
    with h5py.File(tmp_path / "cut.h5") as session:
        assert len(children) == 3 and len(session["time_s"]) > 100


def get_error_line(*arguments):
    process = start_run(*arguments)
    output, errors = process.communicate(timeout=TIMEOUT_S)
    assert (process.returncode, output, errors.count("\n")) == (2, "", 1), errors
    return errors


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--hand-stiffness 5", "trained from 200 to 1000"),
        ("--velocity nan 0 0", "forward part of --velocity is nan"),
        ("--duration -1", "positive"),
        (f"--record {__file__}", "never overwrites"),
        ("--connect nonsense", "not an address"),
        ("--task juggling", "choose from push-standing"),
    ],
)
def test_invalid_argument_gives_one_error_line(arguments, expected):
    assert expected in get_error_line(*arguments.split(" ", 1 if "record" in arguments else -1))


@pytest.mark.slow
def test_unreachable_endpoint_gives_one_error_line():
    assert "Nobody answers" in get_error_line("--connect", find_free_url(), "--engage")


@pytest.mark.slow
def test_a_different_robot_or_protocol_is_refused_by_name(robot):
    for changes, expected in (
        ({"joints": [*robot.joints[1:], "tail"]}, f"lacks {robot.joints[0]} and adds tail"),
        ({"imu_link": "pelvis"}, 'its IMU is on "pelvis"'),
        ({"protocol": 2}, "speaks protocol 2"),
    ):
        with serve_simulated_hardware(robot, **changes) as endpoint:
            assert expected in get_error_line("--connect", endpoint.url, "--engage")
            assert endpoint.authority.holder is None


def test_a_damaged_bundle_is_refused(robot, tmp_path):
    folder = shutil.copytree(load_bundle(None, robot).directory, tmp_path / "policy")
    (folder / "base.onnx").write_bytes(b"cut")
    assert "damaged: base.onnx" in get_error_line("--policy", folder)
