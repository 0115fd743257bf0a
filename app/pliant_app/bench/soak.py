"""Ten minutes with the window open, recording, and a training job running."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.ndimage import minimum_filter1d

from pliant_app.bench.console import probe_window
from pliant_app.bench.row import Row
from pliant_app.bench.wake_latency import measure_wake_latency
from pliant_app.jobs import Job, TrainingRequest, start_job
from pliant_app.jobs.job import LIVE_STATES
from pliant_core import workspace
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.priority import is_real_time_permitted
from pliant_recordings import open_session

DURATION_S = 600.0
START_TIMEOUT_S = 300.0
"""For the job to reach its first update, which at the first start on a machine includes compiling."""


def measure_soak(duration_s: float | None = None) -> list[Row]:
    """A tick is late by its arrival after the promptest of its neighbours, plus the time taken to answer."""
    duration_s = duration_s or DURATION_S
    scheduling = "with" if is_real_time_permitted() else "without"
    with (
        tempfile.TemporaryDirectory() as directory,
        patch.dict(os.environ, {workspace.WORKSPACE_VARIABLE: directory}),
    ):
        job = start_job(TrainingRequest(minutes=(duration_s + 2 * START_TIMEOUT_S) / 60))
        try:
            samples = _await_training(job)
            with measure_wake_latency() as wake_latencies_s:
                metrics = probe_window(directory, duration_s)
            status = job.read_status()
        finally:
            with suppress(PliantError):
                job.cancel()
        if status.state != "running":
            raise PliantError(f"The training job did not last: it is {status.state}. {job.read_log()[-500:]}")
        (recording,) = (
            path for path in Path(directory, "sessions").glob("*.h5") if "black-box" not in path.name
        )
        with open_session(recording) as session:
            lag_s = session["host_time_s"] - session["time_s"]
            answered_s = lag_s - minimum_filter1d(lag_s, 21) + session["timing/compute_s"]
            ticks = np.ptp(session["state/seq"]) + 1
            stops = [event for event in session.events if event.kind in ("stop", "trip", "fall")]
            causes = "".join(f"; at {stop.elapsed_s:.1f} s, {stop.text}" for stop in stops)
            rows = (
                (f"recorded, {scheduling} real-time scheduling", session.duration_s, "s", ""),
                ("ticks late or unanswered", 100 - 100 * np.sum(answered_s < TICK_S) / ticks, "%", "≤ 0.1"),
                ("slowest answer", 1000 * answered_s.max(), "ms", ""),
                ("states that the controller missed", ticks - np.ptp(session["tick"]) - 1, "", ""),
                (f"guard trips and stops{causes}", len(stops), "", "0"),
                ("rows lost by the recorder", np.ptp(session["tick"]) + 1 - session.rows, "", "0"),
                ("3D frames painted", metrics["frames_per_s"], "per s", "≥ 30"),
                ("longest input stall", 1000 * metrics["stall_s"], "ms", "< 50"),
                (
                    "longest that the machine held up a sleeping thread",
                    1000 * max(wake_latencies_s),
                    "ms",
                    "",
                ),
                ("resident memory at the end, without the job", metrics["resident_mb"], "MB", "< 1000"),
                ("its growth after the first fifth", metrics["grown_mb"], "MB", "flat"),
                ("trained meanwhile", status.samples - samples, "samples", ""),
            )
    return [
        Row(name=f"soak: {name}", value=float(value), unit=unit, goal=goal)
        for name, value, unit, goal in rows
    ]


def _await_training(job: Job) -> int:
    """Return the job's samples once it has some, so that all of the soak runs beside training."""
    deadline = time.monotonic() + START_TIMEOUT_S
    while not (status := job.read_status()).samples:
        if status.state not in LIVE_STATES or time.monotonic() > deadline:
            raise PliantError(
                f"The training job did not start: it is {status.state}. {job.read_log()[-500:]}"
            )
        time.sleep(0.5)
    return status.samples
