"""Speed and memory of writing, opening, drawing and listing sessions. It needs about 5 GB of scratch disk."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import h5py
import numpy as np
import psutil

from pliant_app.bench.inputs import write_video
from pliant_app.bench.row import Row
from pliant_core import workspace
from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from pliant_core.robot import load_robot
from pliant_recordings import Header, SessionWriter
from pliant_recordings.library import list_sessions
from pliant_recordings.recorder import CHOICES

HOUR_ROWS = 360_000
BLOCK_ROWS = 4000
PLOTTED_SIGNALS = (
    "time_s",
    "tick",
    "mode",
    "state/",
    "estimate/wrench",
    "estimate/base",
    "estimate/site",
    "target/position",
)
"""The long sessions hold only these signals, a third of a full row, to spare the disk."""


def write_session(path: Path, rows: int, prefixes: tuple[str, ...] = ("",)) -> list[float]:
    """Write noisy waves with a marker every 40 s, and return this process' memory in MB after each block."""
    robot = load_robot()
    columns = [
        column for column in make_standard_columns(len(robot.joints)) if column.name.startswith(prefixes)
    ]
    block, random = np.zeros(min(rows, BLOCK_ROWS), make_row_dtype(columns)), np.random.default_rng(0)
    for column in columns:
        if column.dtype == "<f4":
            phase = np.add.outer(np.arange(len(block)) / 100, random.uniform(0, 7, column.shape))
            block[column.name] = np.sin(phase) + 0.05 * random.standard_normal(phase.shape)
    header = Header.create_for_robot(robot, source_kind="twin", rate_hz=100.0)
    units, memory_mb = {column.name: column.units for column in columns}, []
    with SessionWriter(path, header, block.dtype, units=units, choices=CHOICES) as writer:
        for start in range(0, rows, len(block)):
            block["tick"] = block["state/seq"] = start + np.arange(len(block))
            block["time_s"] = block["tick"] / 100
            writer.append(block)
            writer.add_event("marker", f"row {start}")
            writer.flush()
            memory_mb.append(psutil.Process().memory_info().rss / 2**20)
    return memory_mb


def time_review(path: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "pliant_app.console.review.timing", str(path)]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def measure_sessions() -> list[Row]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, {workspace.WORKSPACE_VARIABLE: scratch}),
    ):
        return _measure_review(Path(scratch)) + _measure_library()


def _measure_review(scratch: Path) -> list[Row]:
    results = []
    for hours in (1, 10):
        memory_mb = write_session(path := scratch / f"{hours}.h5", hours * HOUR_ROWS, PLOTTED_SIGNALS)
        results.append(time_review(path))
        if hours == 1:
            video_path = write_video(path)
            filmed = time_review(path)
            video_path.unlink()
        path.unlink()
    one, ten = results
    drawing = f"seek or zoom with {one['curves']} curves"
    return [
        Row(name="open a one-hour session in Review", value=one["opening_s"], unit="s", goal="< 1"),
        Row(name=f"{drawing}, one hour, median", value=1000 * one["median_s"], unit="ms"),
        Row(name=f"{drawing}, one hour, worst of 120", value=1000 * one["worst_s"], unit="ms", goal="< 30"),
        Row(
            name="open one hour with 720p video, to its first frame",
            value=filmed["opening_s"],
            unit="s",
            goal="< 1",
        ),
        Row(name="seek to its frame, median", value=1000 * filmed["median_s"], unit="ms"),
        Row(name="seek to its frame, worst of 120", value=1000 * filmed["worst_s"], unit="ms", goal="< 100"),
        Row(name="Review's peak memory, ten hours", value=ten["memory_mb"], unit="MB", goal="< 500"),
        *(
            Row(
                name=name,
                value=scale * ten[key],
                unit=unit,
                peer="one hour",
                peer_value=scale * one[key],
                goal="≤ 2 ×",
            )
            for name, key, scale, unit in (
                ("open a ten-hour session in Review", "opening_s", 1, "s"),
                (f"{drawing}, ten hours, median", "median_s", 1000, "ms"),
                (f"{drawing}, ten hours, worst of 120", "worst_s", 1000, "ms"),
            )
        ),
        Row(
            name="writer's process after ten hours of rows",
            value=memory_mb[-1],
            unit="MB",
            peer="after one hour",
            peer_value=memory_mb[len(memory_mb) // 10],
            goal="flat",
        ),
    ]


def _measure_library() -> list[Row]:
    directory = workspace.ensure_directory("sessions")
    write_session(first := directory / "0.h5", 100, PLOTTED_SIGNALS)
    paths = [first, *(shutil.copy(first, directory / f"{number}.h5") for number in range(1, 1000))]
    timestamps = [time.perf_counter()]
    for path in paths:
        h5py.File(path).close()
    timestamps.append(time.perf_counter())
    for _ in range(2):
        list_sessions()
        timestamps.append(time.perf_counter())
    floor_s, uncached_s, cached_s = np.diff(timestamps).tolist()
    peer = "h5py opening and closing each"
    return [
        Row(name="list 1,000 sessions", value=cached_s, unit="s", peer=peer, peer_value=floor_s, goal="< 1"),
        Row(
            name="list 1,000 sessions never seen before",
            value=uncached_s,
            goal="< 1",
            unit="s",
            peer=peer,
            peer_value=floor_s,
        ),
    ]
