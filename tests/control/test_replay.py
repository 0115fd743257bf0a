"""The guards and networks over recordings."""

import json
import subprocess
import sys

import numpy as np
import pytest

from control_bench import ControlHarness
from pliant_app.replaying import replay_file
from pliant_core.control import intents
from pliant_core.link.messages import Push
from pliant_core.policy.bundle import load_bundle
from pliant_core.safety.replay import estimate_wrenches, replay_recording


def to_signals(rows):
    return {name: rows[name].copy() for name in rows.dtype.names}


@pytest.fixture(scope="module")
def rows(robot):
    bench = ControlHarness(robot).arm()
    bench.plant.handle_request(Push("hand", "left_hand", force=(20, 0, 0)))
    bench.send(intents.Adjust(squat=0.05))
    return bench.run(2.0).rows


def test_the_real_runaway_trips_before_any_torque_passes_its_limit(robot, shared):
    log = shared / "logs/h1_2/re3_real_encode_tr1"
    command = [sys.executable, "-m", "pliant_app", "replay", log, "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    time_s, tau = np.load(log / "time.npy"), np.load(log / "tau.npy")
    overloaded_s = time_s[(np.abs(tau) > robot.torque_limit).any(axis=1)][0] - time_s[0]
    assert result["first_trip_s"] <= 0.13 < overloaded_s
    assert result["trips"][0]["subject"] in robot.joints and "tilt_rad" in result["unguarded"]


@pytest.mark.parametrize(
    "log",
    ["re1_mj_encode", "re1_real_encode", "re2_real_no_encode", "re3_real_no_encode_tr1", "../chair_push"],
)
def test_healthy_real_logs_stay_well_inside_the_limits(robot, shared, log):
    result = replay_file(shared / "logs/h1_2" / log)
    assert result.first_trip_s is None
    for guard, peak in result.peaks.items():
        assert peak <= 0.75 * (getattr(robot.profile.guards, guard).hold or 0)


def test_replay_reproduces_the_recorded_estimate(robot, rows):
    bundle = load_bundle(None, robot)
    assert rows["estimate/wrench"][-1, 0, 0] > 10
    assert estimate_wrenches(robot, bundle, to_signals(rows)) == pytest.approx(
        rows["estimate/wrench"], abs=0.5
    )
    result = replay_recording(robot, bundle, [to_signals(rows[:333]), to_signals(rows[333:])])
    assert (result.first_trip_s, result.networks, result.rows) == (None, "run", len(rows))


def test_a_trip_counts_from_the_first_row(robot, rows):
    signals = to_signals(rows[250:])
    signals["state/q"][100, 3] = np.nan
    assert replay_recording(robot, load_bundle(None, robot), [signals]).first_trip_s == pytest.approx(1.0)


def test_missing_rows_do_not_trip(robot, rows):
    assert (
        replay_recording(
            robot, load_bundle(None, robot), [to_signals(np.r_[rows[:300], rows[500:]])]
        ).first_trip_s
        is None
    )


def test_unlogged_joint_does_not_trip_but_a_new_nan_does(robot, rows):
    log = {name: rows[name][200::2].copy() for name in ("time_s", "state/q", "state/tau", "motor/q")}
    log["state/q"][:, :12] = log["motor/q"][:, :12] = np.nan
    assert replay_recording(robot, None, [log]).first_trip_s is None
    log["state/q"][50:, 13] = np.nan
    assert replay_recording(robot, None, [log]).first_trip_s == pytest.approx(1.0)
