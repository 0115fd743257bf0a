import os
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from pliant_app.bench import control, features
from pliant_app.bench.row import Row
from pliant_app.cli import app


def test_the_timed_replay_repeats_the_live_controllers_commands(robot, monkeypatch):
    monkeypatch.setattr(control, "TICKS", 200)
    joint_targets = []
    time_iteration = control._time_iteration

    def record_iteration(loop, supervisor):
        time_iteration(loop, supervisor)
        joint_targets.append(supervisor.controller.decision.q.copy())
        return 0.25

    monkeypatch.setattr(control, "_time_iteration", record_iteration)
    tick_s, _ = control.measure_tick_times(robot)
    live, replayed = np.split(np.array(joint_targets), 2)
    assert tick_s == 0.25 and np.ptp(live[-100:], axis=0).max() > 0.1, "The robot must be walking."
    np.testing.assert_allclose(replayed, live, atol=1e-6)


@pytest.mark.slow
def test_commands_are_timed_beside_their_peers(monkeypatch):
    for name, value in {
        "SHORT_S": 0.5,
        "SESSION_COMMANDS": (features.FROM_CSV,),
        "OTHER_COMMANDS": (),
    }.items():
        monkeypatch.setattr(features, name, value)
    rows = list(features.measure_features(partial(app, standalone_mode=False), 1.0))
    assert [row.peer for row in rows] == ["", "called in a running Python", "numpy.loadtxt", "", ""]
    assert all(rows.pop().name.endswith("in the window") for _ in range(2))
    assert [row.name.split()[1] for row in rows] == ["run", "import", "import"]
    assert all(re.search(r"own process: [1-9]\d+ MB", row.name) for row in rows)


SUSPEND_SCRIPT = """
import os
from pliant_app.bench.wake_latency import measure_wake_latency
with measure_wake_latency() as latencies_s:
    os.system("sleep 0.2; kill -STOP $PPID; sleep 0.3; kill -CONT $PPID")
print(*latencies_s)
"""


def test_wake_latency_shows_a_frozen_process():
    latencies_s = list(map(float, subprocess.check_output([sys.executable, "-c", SUSPEND_SCRIPT]).split()))
    assert len(latencies_s) == len(os.sched_getaffinity(0)) and max(latencies_s) > 0.25


def test_a_row_shows_its_ratio_to_the_peer():
    row = Row(name="tick", value=0.5, unit="ms", peer="floor", peer_value=0.25, goal="≤ 2.5 ×")
    assert row.format_markdown() == "| tick | 0.5 ms | floor: 0.25 | 2.00 × | ≤ 2.5 × |"
