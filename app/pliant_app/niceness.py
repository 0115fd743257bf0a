"""Lowering a helper process's share of the CPU."""

import os
from contextlib import suppress
from pathlib import Path


def lower_priority(niceness: int) -> None:
    """Raise the niceness of this process to `niceness`, and that of its session if it leads one."""
    os.nice(max(niceness - os.nice(0), 0))
    # Linux shares the cores between sessions first, so a detached process's own niceness would have no effect.
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(niceness))
