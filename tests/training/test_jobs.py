import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pliant_app.jobs import TrainingRequest, list_policies, start_job
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import VERSION_1_SETTINGS
from pliant_core.policy.bundle import find_default_directory, load_bundle
from pliant_learning.config import PretrainingSettings
from pliant_learning.runs import RunDirectory
from pliant_learning.training.trainer import DivergedError, Trainer
from waiting import wait_until

TINY = {
    "robots": 8,
    "steps": 8,
    "threads": 1,
    "evaluation_rollouts": 0,
    "pretraining": PretrainingSettings(steps=2),
}


@pytest.mark.slow
def test_jobs_queue_pause_survive_a_kill_and_finish_both_stages(robot):
    first = start_job(TrainingRequest(samples=10**9, start=str(find_default_directory(robot)), **TINY))
    second = None
    try:
        wait_until(lambda: first.read_status().samples)
        second = start_job(TrainingRequest(samples=640, **TINY))
        first.pause()
        assert second.read_status().state == "queued"
        wait_until(lambda: first.read_status().state == "paused")
        paused_at = first.read_status().samples
        wait_until(lambda: second.read_status().state in ("finished", "failed"))
        assert second.read_status().state == "finished", second.read_log()
        assert set(second.read_curves()["stage"]) == {1, 2}

        first.resume()
        wait_until(lambda: first.read_status().samples > paused_at)
        workers = psutil.Process(first.read_status().pid).children()
        assert workers
        os.kill(first.read_status().pid, signal.SIGKILL)
        wait_until(lambda: first.read_status().state == "interrupted")
        wait_until(
            lambda: (
                not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers)
            )
        )
        assert torch.load(first.run.checkpoint)["samples"] == paused_at
    finally:
        for job in (first, second):
            if job and job.read_status().state != "finished":
                job.cancel()
    lineage = load_bundle(first.bundle, robot).manifest.lineage
    assert [each.run for each in lineage[-2:]] == [load_bundle(None, robot).manifest.name, first.name]
    assert {first.bundle, second.bundle} <= {entry.folder for entry in list_policies()}
    board = EventAccumulator(str(second.directory / "tensorboard")).Reload()
    assert [each.value for each in board.Scalars("reward")] == pytest.approx(second.read_curves()["reward"])


def test_a_diverged_run_keeps_its_last_good_checkpoint(robot):
    run = RunDirectory.create(TrainingRequest(samples=10**9, **TINY))
    trainer = Trainer(run)
    assert not trainer.train_policy(lambda: True, print)
    good = run.checkpoint.read_bytes()
    trainer.networks.critic.weights[0].data[0] = torch.nan
    with pytest.raises(DivergedError, match="last checkpoint is kept"):
        trainer.train_policy(lambda: False, print)
    trainer.close()
    assert run.checkpoint.read_bytes() == good
    assert load_bundle(run.bundle, robot).manifest.lineage[-1].samples == 64


RANK = """
import sys, torch
from pathlib import Path
from pliant_learning.runs import RunDirectory
from pliant_learning.training.trainer import Trainer
trainer = Trainer(RunDirectory(Path(sys.argv[1])))
trainer.train_policy(lambda: False, lambda metrics: None)
torch.manual_seed(0)
windows = (trainer.learner.encoder_learner.simulated.sample_batch(64).window)
torch.save((trainer.networks.state_dict(), windows), f"{sys.argv[1]}/rank{trainer.rank}.pt")
"""


@pytest.mark.slow
def test_two_ranks_end_with_identical_weights():
    run = RunDirectory.create(TrainingRequest(samples=1024, **TINY))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", "--no-python"]
    loopback = ["--master-addr", "127.0.0.1", "--local-addr", "127.0.0.1", "--master-port", port]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    with subprocess.Popen(
        [*torchrun, *loopback, sys.executable, "-c", RANK, run.path], env=environment
    ) as ranks:
        try:
            assert ranks.wait(300) == 0
        finally:
            ranks.terminate()
    (first, first_windows), (second, second_windows) = (
        torch.load(run.path / f"rank{rank}.pt") for rank in "01"
    )
    assert not first_windows.equal(second_windows)
    assert all(first[name].equal(second[name]) for name in first)
    assert first["residual.mean.weights.3"].abs().max() > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--minutes", "0"], "`minutes`"),
        (["train", "--from", "absent.h5"], "No recording at absent.h5"),
        (["train", "--resume", "absent"], 'No training run "absent"'),
        (["jobs", "pause"], "Name the run"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_run(arguments, message, workspace):
    result = subprocess.run([sys.executable, "-m", "pliant_app", *arguments], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert not list(workspace.glob("runs/*"))


def test_a_directory_in_use_is_never_overwritten(tmp_path):
    (tmp_path / "notes.json").write_text(json.dumps("mine"))
    with pytest.raises(PliantError, match="not empty"):
        RunDirectory.create(TrainingRequest(), tmp_path)


def test_a_run_directory_of_version_1_resumes_with_its_settings(robot, tmp_path, monkeypatch):
    monkeypatch.setattr("pliant_learning.training.trainer.pretrain_policy", lambda *_: None)
    released_config = {
        "robot": "h1_2", "stage": "1", "minutes": 20.0, "samples": 64, "start": None, "recordings": [],
        "recorded_share": 0.5, "twin": None, "variant": "full", "seed": 0, "threads": 1, "robots": 8, "steps": 8,
        "epochs": 2, "minibatches": 4, "first_kl": 0.05, "last_kl": 0.005, "evaluation_rollouts": 0,
    }  # fmt: skip
    (tmp_path / "config.json").write_text(json.dumps(released_config))
    with closing(Trainer(RunDirectory.find(str(tmp_path)))) as trainer:
        assert trainer.train_policy(lambda: False, lambda metrics: None)
    assert load_bundle(tmp_path / "policy", robot).manifest.settings == VERSION_1_SETTINGS
