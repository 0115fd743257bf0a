"""Polling for a condition."""

import time
from contextlib import suppress

import psutil

TIMEOUT_S = 300
"""Only a failure waits this long, or a first start that has to compile."""


def wait_until(condition):
    """Return the first true result of `condition`."""
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"The condition stayed false for {TIMEOUT_S} s."
        time.sleep(0.01)
    return result


def filter_running(processes):
    """Return those of `processes` that have not exited."""
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running
