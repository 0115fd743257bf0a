"""A lab's own task, through the command and with no edit to the package."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pliant_core.interfaces.errors import PliantError
from pliant_core.tasks.catalog import load_tasks
from pliant_core.tasks.plugins import FILES_VARIABLE

EXAMPLE = Path(__file__).parents[2] / "examples/custom_task.py"
PREAMBLE = """from pliant_core.tasks.plugins import TaskPlugin
from pliant_core.tasks.squat import Squat
from pliant_core.tasks.task import Task
"""


def run_python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)


def test_the_example_runs_in_its_scene_and_its_session_opens_without_it():
    options = ("--task-file", EXAMPLE, "--task", "band", "--set", "tension_n=24", "--ideal", "--json")
    process = run_python("-m", "pliant_app", "run", "--lockstep", *options)
    assert process.returncode == 0, process.stderr
    result = json.loads(process.stdout)
    assert result["success"]
    assert result["scores"]["sag_cm"] == pytest.approx(100 * 24 / 400, abs=1)
    assert "band: passed" in run_python("-m", "pliant_app", "info", result["recording"]).stdout


def test_an_installed_package_adds_a_task(tmp_path):
    (metadata := tmp_path / "lab-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: lab\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[pliant.tasks]\nband = custom_task:band_plugin\n")
    search_path = os.pathsep.join([str(tmp_path), str(EXAMPLE.parent), *sys.path])
    code = "from pliant_core.tasks.catalog import load_tasks; print(load_tasks()['band'].title)"
    assert run_python("-c", code, env=os.environ | {"PYTHONPATH": search_path}).stdout == "Elastic band\n"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("", "defines no TaskPlugin"),
        ("plugin = TaskPlugin(3)", "needs a subclass of Task"),
        ("class Empty(Task): name = 'empty'\nplugin = TaskPlugin(Empty)", "Empty lacks title, .*procedure"),
        ("class Other(Squat): pass\nplugin = TaskPlugin(Other)", 'Two tasks are named "squat"'),
    ],
)
def test_a_bad_task_file_is_refused_by_cause(tmp_path, monkeypatch, code, message):
    (path := tmp_path / "lab.py").write_text(PREAMBLE + code)
    monkeypatch.setenv(FILES_VARIABLE, str(path))
    with pytest.raises(PliantError, match=message):
        load_tasks()
