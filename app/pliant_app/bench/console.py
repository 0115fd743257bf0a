"""The window on its own twin at 1366 × 768, recording and being pushed."""

import json
import os
import subprocess
import sys
import tempfile
import time

from pliant_app.bench.row import Row
from pliant_core import workspace
from pliant_core.interfaces.errors import PliantError

DURATION_S = 20.0


def probe_window(workspace_directory: str, duration_s: float) -> dict[str, float]:
    """Run the window in a process of its own, so that start-up and memory are its own."""
    started_at = time.time()
    command = [sys.executable, "-m", "pliant_app.console.probe", str(duration_s)]
    environment = os.environ | {workspace.WORKSPACE_VARIABLE: workspace_directory}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    metrics = json.loads(result.stdout or "{}")
    if "tour_stall_s" not in metrics:
        raise PliantError(f"The window did not get through its benchmark. {result.stderr[-500:]}")
    return metrics | {f"{name}_s": metrics[f"{name}_at"] - started_at for name in ("first_frame", "ready")}


def measure_console(duration_s: float | None = None) -> list[Row]:
    """With no display, the window is drawn offscreen."""
    with tempfile.TemporaryDirectory() as directory:
        metrics = probe_window(directory, duration_s or DURATION_S)
    rows = (
        ("first frame", metrics["first_frame_s"], "s", "≤ 3"),
        ("twin standing and ready", metrics["ready_s"], "s", ""),
        ("3D frames painted", metrics["frames_per_s"], "per s", "≥ 30"),
        ("longest input stall", 1000 * metrics["stall_s"], "ms", "< 50"),
        ("longest input stall while starting", 1000 * metrics["start_stall_s"], "ms", "< 50"),
        ("longest input stall while turning to every view", 1000 * metrics["tour_stall_s"], "ms", "< 50"),
        ("processor time", 100 * metrics["processor_share"], "% of a core", ""),
        ("resident memory with controller, twin and recorder", metrics["resident_mb"], "MB", "< 1000"),
        ("its growth after the first fifth", metrics["grown_mb"], "MB", "flat"),
        ("memory with shared pages counted once", metrics["proportional_mb"], "MB", ""),
    )
    return [
        Row(name=f"window: {name}", value=value, unit=unit, goal=goal) for name, value, unit, goal in rows
    ]
