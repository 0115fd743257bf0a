import signal

import h5py
import msgspec
import numpy as np
import pytest
import zmq

from pliant_app.rig import Rig, RigSettings
from pliant_core.command import Command
from pliant_core.control.client import ROW_PREFIX, ControllerClient
from pliant_core.control.intents import StartRecording, StopRecording
from pliant_core.control.messages import Closing, Description
from pliant_core.control.telemetry import make_standard_columns
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.sockets import bind_socket, bound_url
from pliant_core.robot import SITES
from pliant_core.robot.calibration import Calibration, save_calibration
from pliant_recordings import open_session
from pliant_twin.compare.duel import run_duel
from pliant_twin.compare.process import CompareProcess
from pliant_twin.compare.recorded import compare_session
from pliant_twin.compare.replica import Replica, stack_motor_commands
from pliant_twin.compare.rows import extract_twin_row
from pliant_twin.simulation.plant import Plant
from twin_sessions import save_session, simulate_rows
from waiting import wait_until

ELBOW = "right_elbow_joint"


@pytest.fixture(scope="module")
def pushed(robot):
    return simulate_rows(robot, Calibration(), [Command()] * 500, {100: ("left_hand", (0, 25, 0))})


@pytest.mark.parametrize("delay_s", [0, 0.004, 0.01, 0.026])
def test_a_replica_steps_as_the_twin_does(robot, pushed, delay_s):
    physics = Calibration(delay_s=delay_s, extra_mass_kg=2, motor_gain={ELBOW: 0.8})
    plant, replica, sent = (
        Plant(robot, physics, noise=False),
        Replica(robot, physics),
        stack_motor_commands(pushed),
    )
    for tick in range(100):
        if tick == 80:
            replica.world.data.qpos, replica.world.data.qvel = plant.data.qpos, plant.data.qvel
        plant.step(sent[tick], balancing=True)
        if tick >= 80:
            replica.step(sent[: tick + 1])
    np.testing.assert_allclose(replica.world.q, plant.world.q, atol=1e-5)


def test_predictions_rank_the_changed_joint_first_and_a_matching_profile_reduces_the_gap(robot, tmp_path):
    changed = Calibration(motor_gain={ELBOW: 0.3})
    path = save_session(tmp_path / "changed.h5", robot, simulate_rows(robot, changed, [Command()] * 500))
    rows, report = compare_session(path)
    assert report.joints[report.ranking[0]] == ELBOW
    save_calibration(changed, tmp_path / "twin.toml")
    _, calibrated = compare_session(path, twin=tmp_path / "twin.toml")
    assert calibrated.alarm == ""
    assert calibrated.rms_rad[report.ranking[0]] < report.rms_rad[report.ranking[0]] / 3
    assert np.isfinite(extract_twin_row(rows[-1])["state/q"]).all()


def test_model_mismatch_raises_the_drift_alarm(robot, tmp_path):
    rows = simulate_rows(robot, Calibration(extra_mass_kg=12, delay_s=0.016), [Command(forward=0.3)] * 500)
    report = compare_session(save_session(tmp_path / "heavy.h5", robot, rows), output=tmp_path / "both.h5")[1]
    assert "knee" in report.alarm
    stored = compare_session(tmp_path / "both.h5", "recorded")[1]
    assert (stored.alarm, stored.ranking, stored.mode) == (report.alarm, report.ranking, "predict")
    assert max(report.heat) == 1


def test_a_push_raises_no_alarm_and_the_mirror_follows_the_estimate(robot, pushed, tmp_path):
    path, combined = save_session(tmp_path / "pushed.h5", robot, pushed), tmp_path / "both.h5"
    rows, report = compare_session(path, mode="mirror", output=combined)
    assert report.alarm == ""
    moved = np.abs(rows["state/q"][-1] - robot.stance)[robot.arms[0]].max()
    assert moved > 0.08
    assert np.abs(rows["gap/q"][-1, robot.arms[0]]).max() < moved / 4
    with h5py.File(combined) as file:
        np.testing.assert_array_equal(file["state/q"], pushed["state/q"])
        np.testing.assert_allclose(file["twin/state/q"][:] - file["state/q"][:], file["gap/q"], atol=1e-6)
    predicted = compare_session(combined)[1]
    assert predicted.ranking[0] in robot.arms[0]
    assert predicted.alarm == ""


def test_lost_rows_and_bad_readings_restart_the_prediction(robot, pushed, tmp_path):
    rows = np.delete(pushed, slice(105, 135))
    rows["state/q"][300, 3] = np.nan
    rows["state/imu_quat_wxyz"][400] = 0
    combined, report = compare_session(save_session(tmp_path / "broken.h5", robot, rows))
    assert np.isnan(combined["gap/q"][[105, 300, 301, 400]]).all()
    assert np.nanmax(np.abs(combined["gap/q"][:, robot.arms[1]])) < 0.02
    assert report.compared_s > 3


def test_invalid_comparisons_raise_with_their_cause(robot, pushed, tmp_path):
    hanging = pushed.copy()
    hanging["motor/balancing"] = 0
    with pytest.raises(PliantError, match="never balances"):
        compare_session(save_session(tmp_path / "hanging.h5", robot, hanging), output=tmp_path / "out.h5")
    assert not (tmp_path / "out.h5").exists()
    with pytest.raises(PliantError, match='No mode "ghost"'):
        compare_session(tmp_path / "hanging.h5", mode="ghost")
    with pytest.raises(PliantError, match="No twin ran"):
        compare_session(tmp_path / "hanging.h5", mode="recorded")


def test_duel_applies_the_same_push_to_both_policies(robot, tmp_path):
    rows, report = run_duel(robot, force=(0, 24, 0), stiff_second=True, output=tmp_path / "duel.h5")
    np.testing.assert_array_equal(rows["truth/wrench"], rows["twin/truth/wrench"])
    assert report.shift_m == pytest.approx((24 / 400, 24 / 1000), abs=0.015)
    assert report.fell == (False, False)
    with open_session(report.saved) as session:
        assert session.rows == len(rows)


def test_live_comparison_sends_only_hello_and_leave(robot, pushed):
    socket = bind_socket(zmq.ROUTER, "tcp://127.0.0.1:*")
    source = Description(
        robot=robot.name,
        mjcf=robot.mjcf,
        profile=robot.profile_text,
        joints=robot.joints,
        sites=SITES,
        source_kind="hardware",
        endpoint="",
        rate_hz=100.0,
        lockstep=False,
        policy="",
        columns=make_standard_columns(len(robot.joints)),
    )
    with socket, CompareProcess(bound_url(socket), mode="mirror") as compare:
        assert socket.poll(60_000)
        peer, greeting = socket.recv_multipart()
        socket.send_multipart([peer, msgspec.msgpack.encode(source)])
        for row in pushed[:90]:
            socket.send_multipart([peer, ROW_PREFIX + row.tobytes()])
        wait_until(lambda: compare.poll() is not None and compare.report.compared_s)
        socket.send_multipart([peer, msgspec.msgpack.encode(Closing("over"))])
        assert compare.process.wait(30) == 0
        sent = [greeting]
        while socket.poll(100):
            sent.append(socket.recv_multipart()[1])
    assert {(m["type"], m.get("role")) for m in map(msgspec.msgpack.decode, sent)} <= {
        ("hello", "observer"),
        ("leave", None),
    }


@pytest.mark.slow
def test_live_comparison_is_recorded_and_does_not_block_when_frozen(tmp_path):
    with (
        Rig(RigSettings(engage=True, lockstep=True)) as rig,
        ControllerClient(rig.controller_url) as client,
        CompareProcess(rig.controller_url) as compare,
    ):

        def poll_ticks():
            compare.poll()
            assert not compare.describe_failure()
            return [message["tick"][-1] for message in client.poll() if isinstance(message, np.ndarray)]

        client.wait(lambda status: status.ready, 90)
        client.send(StartRecording(str(tmp_path / "trial.h5")))
        wait_until(lambda: poll_ticks() and compare.report and compare.report.saved)
        start_s = compare.report.compared_s
        wait_until(lambda: poll_ticks() and compare.report.compared_s > start_s + 1)
        compare.process.send_signal(signal.SIGSTOP)
        frozen_at = wait_until(poll_ticks)[-1]
        wait_until(lambda: max(poll_ticks(), default=0) > frozen_at + 500)
        compare.process.send_signal(signal.SIGCONT)
        client.send(StopRecording())
    assert [path.name for path in tmp_path.glob("*.h5")] == ["trial.h5"]
    with h5py.File(tmp_path / "trial.h5") as combined:
        assert (np.diff(combined["tick"]) == 1).all() and combined["tick"][-1] > frozen_at + 500
        gap, ran = combined["gap/q"][:], np.isfinite(combined["twin/mirror"][:])
        np.testing.assert_allclose(
            (combined["twin/state/q"][:] - combined["state/q"][:])[ran], gap[ran], atol=1e-6
        )
        assert ran.sum() >= 50 and not ran.all() and np.isnan(gap[~ran]).all()
    report = compare_session(tmp_path / "trial.h5", "recorded")[1]
    assert (report.twin, report.compared_s) == ("predict mode, uncalibrated", pytest.approx(ran.sum() / 100))
    assert report.overall_rad == pytest.approx(np.sqrt(np.mean(gap[ran] ** 2)), 1e-4)
    assert report.overall_rad < 0.003
