import pickle
import subprocess
import sys

from pliant_app.console import tasks
from pliant_core.command import Command
from pliant_core.robot.calibration import NOMINAL
from twin_sessions import save_session, simulate_rows

RECEIVE = """
import pickle, sys
import pliant_app.console.window, pliant_core.teleop.gamepad, pliant_core.teleop.poses
pickle.load(sys.stdin.buffer)
print(*{"numba", "onnxruntime", "scipy", "torch", "matplotlib"} & set(sys.modules))
"""


def test_no_result_or_device_makes_the_window_load_a_library_that_would_stall_it(robot, tmp_path):
    def ignore_progress(*_):
        pass

    results = [
        tasks.list_tasks(ignore_progress),
        tasks.compare_policies(ignore_progress, robot.name),
        tasks.examine_robot(ignore_progress, None, robot.directory, None),
        tasks.compare_recording(
            ignore_progress,
            save_session(tmp_path / "a.h5", robot, simulate_rows(robot, NOMINAL, [Command()] * 150)),
        ),
    ]
    assert not subprocess.check_output([sys.executable, "-c", RECEIVE], input=pickle.dumps(results)).split()
