import json
import subprocess
import sys
from pathlib import Path

import pytest

from console_helpers import start_simulated_hardware
from pliant_recordings import open_session
from pliant_recordings.library import list_sessions
from pliant_recordings.video import open_videos
from session_files import run_pliant
from short_task import SHORT_TASK


@pytest.fixture
def task_arguments(tmp_path):
    (tmp_path / "short.py").write_text(SHORT_TASK)
    return (
        "--task-file",
        tmp_path / "short.py",
        "--task",
        "short",
        "--condition",
        "soft",
        "--repeat",
        2,
        "--json",
    )


@pytest.mark.slow
def test_each_trial_is_a_labelled_session_with_its_own_seed_and_video(task_arguments, workspace):
    result = run_pliant("run", *task_arguments, "--lockstep", "--seed", 4, "--camera", "twin")
    trials = json.loads(result.stdout)["trials"]
    assert [trial["scores"]["seed"] for trial in trials] == [4, 5]
    assert len(list_sessions([workspace / "sessions"])) == 2
    for trial in trials:
        with open_session(trial["recording"]) as session, open_videos(session) as videos:
            assert (session.notes.condition, session.details.seed) == ("soft", trial["scores"]["seed"])
            assert videos["twin"].read_frame(session.duration_s).width == 640


def test_on_hardware_the_operator_starts_each_trial(task_arguments, workspace):
    with start_simulated_hardware() as (url, _):
        command = [
            sys.executable,
            "-m",
            "pliant_app",
            "run",
            "--connect",
            url,
            "--engage",
            *map(str, task_arguments),
        ]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
            try:
                session_counts = []
                for line in process.stderr:
                    if "Press Enter to start" in line:
                        session_counts.append(len(list(workspace.glob("sessions/*.h5"))))
                        process.stdin.write("\n")
                    elif 'Type "hoisted"' in line:
                        process.stdin.write("stop\n")
                trials = json.loads(process.stdout.read())["trials"]
            finally:
                process.kill()
    assert session_counts == [0, 1]
    assert [(trial["scores"]["seed"], trial["source_kind"]) for trial in trials] == [
        (0, "hardware"),
        (1, "hardware"),
    ]
    assert len({Path(trial["recording"]).name for trial in trials}) == 2
