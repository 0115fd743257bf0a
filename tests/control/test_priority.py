import os
import shutil
import subprocess
import sys

import psutil
import pytest

from pliant_app.rig import Rig, RigSettings
from pliant_core.control.client import ControllerClient

PROBE = """
import gc, os
from pliant_app import doctor
from pliant_core.priority import enable_real_time
enable_real_time()
print(os.sched_getscheduler(0), gc.get_freeze_count() > 0, doctor._check_scheduling().verdict)
"""


def is_real_time_permitted():
    trial = "import os; os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(10))"
    return subprocess.run([sys.executable, "-c", trial], capture_output=True).returncode == 0


@pytest.mark.parametrize("lockstep", [False, True])
def test_only_the_loops_that_keep_real_time_are_scheduled_in_real_time(lockstep):
    if not is_real_time_permitted():
        pytest.skip("this user may not have real-time scheduling")
    with Rig(RigSettings(lockstep=lockstep)) as rig, ControllerClient(rig.controller_url) as client:
        client.wait(lambda status: status.link.connected and status.recorder, 120)
        policies = {
            name: {
                os.sched_getscheduler(thread.id) & ~os.SCHED_RESET_ON_FORK
                for thread in psutil.Process(child.process.pid).threads()
            }
            for name, child in rig.children.items()
        }
    expected = {os.SCHED_OTHER if lockstep else os.SCHED_RR}
    assert policies == {"controller": expected, "twin": expected, "recorder": {os.SCHED_OTHER}}


@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs util-linux to give up the permission")
def test_real_time_permission_is_optional_and_doctor_reports_it():
    as_anyone = ["setpriv", "--bounding-set=-sys_nice,-ipc_lock"] * (os.geteuid() == 0)
    command = [*as_anyone, "prlimit", "--rtprio=0", "--memlock=0", sys.executable, "-c", PROBE]
    assert subprocess.check_output(command, text=True).split() == [str(os.SCHED_OTHER), "True", "note"]
