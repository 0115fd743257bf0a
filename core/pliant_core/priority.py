"""Real-time scheduling and memory locking for the control loops."""

import ctypes
import gc
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

PRIORITY = 10
"""Below the kernel's interrupt threads, at 50, which deliver the robot's packets."""
MCL_CURRENT, MCL_ONFAULT = 1, 4


def enable_real_time(pin_to_one_core: bool = False) -> None:
    """Freeze the garbage collector's heap and, if permitted, lock memory and use real-time scheduling.

    Real-time scheduling wakes a thread on another core if its own is busy, and that core's caches are cold.
    `pin_to_one_core` prevents that, for a process whose threads only hand messages to each other.
    """
    gc.collect()
    gc.freeze()
    libc = ctypes.CDLL(None)
    libc.malloc_trim(0)  # Freed memory need not be locked.
    libc.mlockall(MCL_CURRENT | MCL_ONFAULT)
    # Niceness would not do: it ranks only the processes of one session, and each of these has its own.
    for thread in psutil.Process().threads():
        with suppress(OSError):
            schedule_in_real_time(thread.id)
            if pin_to_one_core:
                os.sched_setaffinity(thread.id, {min(os.sched_getaffinity(0))})


def is_real_time_permitted() -> bool:
    """Return whether this user may use real-time scheduling, by trying it on a temporary thread."""
    with ThreadPoolExecutor(1) as executor:
        return executor.submit(schedule_in_real_time, 0).exception() is None


def schedule_in_real_time(thread_id: int, priority: int = PRIORITY) -> None:
    """0 is the calling thread. Threads and processes that it starts afterwards are scheduled as usual."""
    os.sched_setscheduler(thread_id, os.SCHED_RR | os.SCHED_RESET_ON_FORK, os.sched_param(priority))
