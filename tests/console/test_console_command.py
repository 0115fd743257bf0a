import os
import signal
import socket
import subprocess
import sys

import numpy as np
import psutil
import pytest
from PIL import Image

from waiting import filter_running, wait_until

CONSOLE = [sys.executable, "-m", "pliant_app", "console"]


def run_console(*arguments, **environment):
    command = [*CONSOLE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, env=os.environ | environment)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--duration", "0"), "positive"),
        (("--screenshot", "/no/such/directory/s.png"), "no directory"),
        (("--mismatch", "1", "--attach", "no address"), "--mismatch"),
        (("--robot", "nobody"), "nobody"),
        (("--open", "absent.h5"), "absent.h5"),
        (("--policy", "absent"), "absent"),
    ],
)
def test_a_mistake_gets_one_line_and_no_window(arguments, cause):
    result = run_console(*arguments)
    assert result.returncode == 2 and cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.slow
def test_nobody_at_the_address_is_reported_and_pictured_even_with_no_gl(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = run_console(
            "--connect", url, "--screenshot", tmp_path / "s.png", "--duration", 0.1, MUJOCO_GL="off"
        )
    assert result.returncode == 2 and result.stderr.startswith(f"pliant: Nobody answers at {url}")
    pixels = np.asarray(Image.open(tmp_path / "s.png").convert("RGB"), int)
    stop_red = np.abs(pixels - (0xD4, 0x2A, 0x31)).sum(axis=2) == 0
    assert stop_red.sum() > 3000


def test_ctrl_c_leaves_no_process_behind():
    with subprocess.Popen(CONSOLE, stderr=subprocess.PIPE, text=True) as window:
        try:
            process = psutil.Process(window.pid)
            children = wait_until(lambda: len(found := process.children()) >= 3 and found)
            window.send_signal(signal.SIGINT)
            assert window.wait(100) == 0
        finally:
            window.kill()
        assert "Traceback" not in window.stderr.read()
    assert len(children) >= 3 and filter_running(children) == []
