import subprocess
import sys
from copy import replace
from pathlib import Path

import numpy as np
import pytest

from control_bench import ControlHarness
from pliant_core.command import SQUAT
from pliant_core.control import intents
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.messages import Push
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.observation_terms import FORCE_UNIT
from pliant_core.robot import SITES, load_robot
from pliant_learning.config import PretrainingSettings, TrainingConfig
from pliant_learning.environment import Environment
from pliant_learning.recorded import read_recordings
from pliant_learning.runs import RunDirectory
from pliant_recordings import TimeInterval, open_session
from twin_sessions import save_session

HAND = SITES.index("right_hand")
SETTINGS = load_bundle(None, load_robot()).manifest.settings


@pytest.fixture(scope="module")
def trial(robot):
    """The rows of a squat with a hand pushed, and the windows that the live encoder saw in it."""
    bench, windows, rng = ControlHarness(robot, yaw=2.0), [], np.random.default_rng(0)
    # The guards replace a torque that repeats exactly, as a quantised one may; training uses the raw readings.
    bench.corrupt = lambda sensors: replace(sensors, tau=sensors.tau + rng.normal(0, 0.01, len(sensors.tau)))
    bench.arm()
    bench.send(intents.Adjust(squat=0.12))
    bench.plant.handle_request(Push("test", "right_hand", force=(0, 0, -19.62)))
    for _ in range(400):
        bench.tick()
        windows.append(bench.controller.policy.inference.pipeline.encoder_input[0].copy())
    return bench.rows, np.array(windows)


def remove_truth(rows):
    names = [name for name in rows.dtype.names if not name.startswith("truth/")]
    return rows[names].astype([(name, rows.dtype[name]) for name in names])


def test_recorded_windows_are_the_live_ones_with_true_labels(robot, trial, tmp_path):
    rows, live = trial
    ((windows, next_windows, labels, _),) = read_recordings(
        (save_session(tmp_path / "a.h5", robot, rows),), robot, SETTINGS
    ).examples
    assert len(windows) > 100
    nearest = np.abs(windows[:, None] - live).max(2)
    assert nearest.min(1).max() < 2e-3
    assert next_windows == pytest.approx(live[nearest.argmin(1) + 1], abs=2e-3)
    assert FORCE_UNIT * labels[:, HAND, 2] == pytest.approx(-19.62, abs=0.01)


def test_estimates_push_but_only_marked_intervals_label(robot, trial, tmp_path):
    path = save_session(tmp_path / "a.h5", robot, remove_truth(trial[0]))
    recorded = read_recordings((path,), robot, SETTINGS)
    assert not recorded.examples
    assert recorded.wrenches[0][-1, HAND, 2] == pytest.approx(-19.62, abs=3)
    with open_session(path) as session:
        end_s = session.duration_s
        session.edit_notes(stretches=[TimeInterval(end_s - 1, end_s, "known_payload", "right_hand", 3.0)])
    ((_, _, labels, _),) = read_recordings((path,), robot, SETTINGS).examples
    assert 45 <= len(labels) <= 51
    assert FORCE_UNIT * labels[:, HAND, 2] == pytest.approx(-3 * 9.81, abs=0.05)


def test_the_simulation_plays_recorded_commands_and_forces(robot, trial, tmp_path):
    recorded = read_recordings((save_session(tmp_path / "a.h5", robot, trial[0]),), robot, SETTINGS)
    environment = Environment(robot, TrainingConfig(robots=4, recorded_share=1.0), recorded, 0, 1)
    simulation = environment.simulation
    simulation.pipeline.build_encoder_input()
    for index in range(simulation.count):
        environment.playback.sample_pushes(index)
        environment.playback.sample_command(index)
    for _ in range(600):
        environment.playback.advance_tick()
    assert simulation.pipeline.command[:, SQUAT] == pytest.approx(0.12, abs=1e-3)
    assert simulation.pushes["site"][:, -1].tolist() == [HAND] * 4
    assert simulation.pushes["force"][:, -1, 2] == pytest.approx(-19.62, abs=0.01)


ACCELERATED = """
import sys, torch
from contextlib import closing
from pathlib import Path
from simulated_accelerator import DEVICE
from pliant_learning.runs import RunDirectory
from pliant_learning.training import ranks
from pliant_learning.training.trainer import Trainer
ranks.join_group = lambda: (0, DEVICE)
for is_interrupted in (True, False):
    with closing(Trainer(RunDirectory(Path(sys.argv[1])))) as trainer:
        trainer.train_policy(lambda: is_interrupted, lambda metrics: None)
assert trainer.learner.is_overlapped and len(trainer.learner.encoder_learner.recorded) > 100
trainer.networks.base.log_deviation + torch.zeros(len(trainer.robot.joints))
"""


def test_both_stages_train_from_a_recording_and_resume_on_an_accelerator(robot, trial, tmp_path):
    path = str(save_session(tmp_path / "a.h5", robot, trial[0]))
    sizes = {
        "samples": 128,
        "robots": 8,
        "steps": 8,
        "threads": 1,
        "pretraining": PretrainingSettings(steps=7),
    }
    run = RunDirectory.create(TrainingConfig(recordings=(path,), **sizes))
    result = subprocess.run(
        [sys.executable, "-c", ACCELERATED, run.path],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert "mixes the device's tensors with the host's" in result.stderr  # From the last line, as a control.
    assert run.read_curves()["stage"] == [1, 1, 2]
    assert load_bundle(run.bundle, robot).manifest.lineage[-1].samples == 192


def test_a_recording_on_the_hoist_is_refused(robot, trial, tmp_path):
    with pytest.raises(PliantError, match="never balances"):
        read_recordings((save_session(tmp_path / "a.h5", robot, trial[0][:20]),), robot, SETTINGS)


def test_an_imported_clip_becomes_commands_in_range(robot, tmp_path):
    times = np.arange(90) / 30
    position = np.c_[2.0 * times, 0 * times, 0.96 + 0 * times]
    quat, q = np.tile([1.0, 0, 0, 0], (90, 1)), np.tile(robot.stance, (90, 1))
    np.savez(tmp_path / "run.npz", fps=30, position=position, quat_wxyz=quat, q=q)
    (commands,) = read_recordings((tmp_path / "run.npz",), robot, SETTINGS).commands
    assert len(commands) == 300
    assert commands[:, 0] == pytest.approx(0.65)
