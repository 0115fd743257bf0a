"""The other commands: on a short session beside the same call in Python, and on a long one."""

import io
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from itertools import count
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil

from pliant_app.bench.inputs import extend_session, write_bag
from pliant_app.bench.row import Row
from pliant_core import workspace
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import load_robot
from pliant_recordings import open_session

SHORT_S, LONG_S = 10, 3600
WINDOW_COMMANDS = ("crop", "export", "dataset", "import", "report", "estimate")
PEER_ROWS = 20_000
TO_CSV, FROM_CSV = "export IN.h5 -o OUT.csv", "import IN.csv -o OUT.h5"
SESSION_COMMANDS = (
    "info IN.h5",
    "crop IN.h5 -o OUT.h5",
    TO_CSV,
    "export IN.h5 -o OUT.mcap",
    "export IN.h5 -o OUT.mp4 --stop 10",
    "dataset IN.h5 -o OUT --no-cameras",
    FROM_CSV,
    "import IN.bag -o OUT.h5",
    "report IN.h5 -o OUT.html",
    "report IN.h5 -o OUT.tex",
    "report IN.h5 -o OUT.pdf",
    "replay IN.h5",
    "estimate IN.h5 -o OUT.h5",
    "compare IN.h5",
    "compare IN.h5 --mode mirror",
    "calibrate IN.h5 -o OUT.toml",
)
OTHER_COMMANDS = ("run --task push-standing --lockstep", "duel", "robot add MODEL --name OUT", "doctor")


def measure_features(
    run_command: Callable[[list[str]], object], duration_s: float | None = None
) -> Iterator[Row]:
    """The sessions are of a walking twin. The long one repeats the short one's last rows."""
    names = (f"made{number}" for number in count())

    def fill_arguments(line: str, source: str = "") -> list[str]:
        filled = line.replace("IN", source).replace("OUT", next(names)).split()
        return [str(load_robot().model_path) if word == "MODEL" else word for word in filled]

    with (
        tempfile.TemporaryDirectory() as directory,
        patch.dict(os.environ, {workspace.WORKSPACE_VARIABLE: directory}),
        chdir(directory),
    ):
        lengths = {"short": SHORT_S, "long": duration_s or LONG_S}
        line = f"run --lockstep --velocity 0.3 0 0.2 --duration {SHORT_S:g} --record short.h5"
        yield _time_command(f"run --lockstep --record, {SHORT_S:g} s", line.split())
        extend_session(Path("short.h5"), Path("long.h5"), lengths["long"])
        for source in lengths:
            _time_command("", fill_arguments("export IN.h5 -o IN.csv", source))
            write_bag(Path(f"{source}.h5"), Path(f"{source}.bag"))
        peers = _time_numpy_peers(Path("long.h5"))
        for line in SESSION_COMMANDS:
            in_python_s = min(_time_call(run_command, fill_arguments(line, "short")) for _ in range(2))
            row = _time_command(f"{line}, {SHORT_S} s", fill_arguments(line, "short"))
            yield replace(row, peer="called in a running Python", peer_value=in_python_s)
            row = _time_command(f"{line}, {lengths['long']:g} s", fill_arguments(line, "long"))
            yield replace(row, peer=peers[line][0], peer_value=peers[line][1]) if line in peers else row
            for source, length_s in lengths.items() if line.startswith(WINDOW_COMMANDS) else ():
                elapsed_s = time_in_window(fill_arguments(line, source))
                yield Row(name=f"{line}, {length_s:g} s, in the window", value=elapsed_s, unit="s")
            for path in [*Path().glob("made*.*"), *Path().glob("sessions/*")]:
                path.unlink()
        for line in OTHER_COMMANDS:
            yield _time_command(line, fill_arguments(line))


def _time_command(name: str, arguments: list[str]) -> Row:
    started, peak_mb, cpu_s = time.perf_counter(), 0.0, 0.0
    command = [sys.executable, "-m", "pliant_app", *arguments]
    with (
        tempfile.TemporaryFile("w+") as errors,
        psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors) as process,
    ):
        while process.poll() is None:
            peak_mb = max(peak_mb, process.memory_info().rss / 1e6)
            cpu_s = sum(process.cpu_times()[:2])
            time.sleep(0.01)
        if process.returncode:
            errors.seek(0)
            raise PliantError(f"`pliant {' '.join(arguments)}` failed: {errors.read()[-500:]}")
    return Row(
        name=f"pliant {name} (own process: {peak_mb:.0f} MB, {cpu_s:.1f} s of CPU)",
        value=time.perf_counter() - started,
        unit="s",
    )


def time_in_window(arguments: list[str]) -> float:
    """Return the seconds that Review takes for the same work as the command `arguments`."""
    command = [sys.executable, "-m", "pliant_app.console.review.task_timing", *arguments]
    return float(subprocess.check_output(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}))


def _time_numpy_peers(path: Path) -> dict[str, tuple[str, float]]:
    """Time NumPy's writer and reader on a session's numbers, from and to memory, by scaling up `PEER_ROWS`."""
    with open_session(path) as session:
        signals = [session.read(name, 0, PEER_ROWS) for name in session.signals]
        table = np.hstack([values.reshape(len(values), -1) for values in signals], dtype=np.float32)
        scale = session.rows / len(table)
    writing_s = scale * timeit.timeit(lambda: np.savetxt("numpy.csv", table, "%.9g", ","), number=1)
    reading_s = scale * timeit.timeit(lambda: np.loadtxt("numpy.csv", delimiter=","), number=1)
    return {TO_CSV: ("numpy.savetxt", writing_s), FROM_CSV: ("numpy.loadtxt", reading_s)}


def _time_call(run_command: Callable[[list[str]], object], arguments: list[str]) -> float:
    started = time.perf_counter()
    with redirect_stdout(io.StringIO()):
        run_command(arguments)
    return time.perf_counter() - started
