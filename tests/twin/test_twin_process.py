import subprocess
import sys

import psutil
import pytest

from link_helpers import TIMEOUT_S, make_stance_motors, run_pliant
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Acquire, Push, RefusedError, Reset, Stop
from pliant_twin.simulation.process import TwinProcess
from waiting import wait_until


def test_a_session_with_the_twin_in_lockstep(robot):
    with TwinProcess(lockstep=True) as twin, LinkClient(twin.url, "test", robot.joints, TIMEOUT_S) as link:
        assert (link.info.kind, link.info.lockstep) == ("twin", True)
        link.request(Acquire(), TIMEOUT_S)
        link.request(Push("load", force=(0, 0, -50)), TIMEOUT_S)
        with pytest.raises(RefusedError, match="no site or link"):
            link.request(Push("bad", "tail", force=(1, 0, 0)), TIMEOUT_S)
        for _ in range(200):
            state = link.receive(TIMEOUT_S)
            link.send_command(state.seq, make_stance_motors(robot), balancing=False)
        assert (state.mode, state.holder, state.truth.wrench[-4]) == ("active", "test", -50)
        assert not link.replies

        link.request(Stop(), TIMEOUT_S)
        link.request(Reset(), TIMEOUT_S)
        wait_until(lambda: not any(link.receive(TIMEOUT_S).truth.wrench))
        assert link.receive(TIMEOUT_S).mode == "idle"

        taken = run_pliant("twin", "--bind", twin.url)
        assert taken.returncode == 2 and "Another program is there" in taken.stderr
    assert twin.process.returncode == 0


def test_the_twin_ends_when_its_parent_is_killed():
    script = (
        "import time; from pliant_twin.simulation.process import TwinProcess\n"
        "twin = TwinProcess(); print(twin.process.pid, flush=True); time.sleep(100)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        twin = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def has_ended():
        try:
            return twin.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended)
