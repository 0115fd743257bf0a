"""The lower bound of every latency: the wake latency of an idle thread."""

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from pliant_core.priority import PRIORITY, schedule_in_real_time

SLEEP_S = 0.005


@contextmanager
def measure_wake_latency() -> Iterator[list[float]]:
    """Run a sleeping thread on each core. On exit, the list holds each one's maximum wake latency in seconds.

    Their priority is above the controller's, so any delay is the kernel's, the firmware's or a hypervisor's.
    """
    cores, stop_event, longest_s = os.sched_getaffinity(0), threading.Event(), list[float]()

    def sleep_repeatedly(core: int) -> float:
        os.sched_setaffinity(0, {core})
        with suppress(OSError):
            schedule_in_real_time(0, PRIORITY + 1)
        worst_s, woke_at = 0.0, time.monotonic()
        while not stop_event.wait(SLEEP_S):
            slept_at, woke_at = woke_at, time.monotonic()
            worst_s = max(worst_s, woke_at - slept_at - SLEEP_S)
        return worst_s

    with ThreadPoolExecutor(len(cores)) as pool:
        results = pool.map(sleep_repeatedly, cores)
        try:
            yield longest_s
        finally:
            stop_event.set()
        longest_s += results
