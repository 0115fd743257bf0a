"""Sessions for tests, whose every value follows from its row number."""

import subprocess
import sys

import numpy as np
from typer.testing import CliRunner

from pliant_app.cli import app
from pliant_core.control.messages import Description
from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from pliant_core.robot import SITES, load_robot
from pliant_recordings.recorder import start_session
from pliant_recordings.records import Details, Notes
from pliant_recordings.twin_stream import TICK, TwinRows, make_twin_columns

COLUMNS = make_standard_columns(27)
DTYPE = make_row_dtype(COLUMNS)


def make_description(**changes):
    robot = load_robot()
    fields = {
        "robot": robot.name,
        "mjcf": robot.mjcf,
        "profile": robot.profile_text,
        "joints": robot.joints,
        "sites": SITES,
        "source_kind": "twin",
        "endpoint": "tcp://127.0.0.1:1",
        "rate_hz": 100.0,
        "lockstep": False,
        "policy": "/somewhere/bundle",
        "columns": COLUMNS,
    }
    return Description(**fields | changes)


def make_twin_rows(start, stop):
    """Return a twin's packet in which every value equals its tick."""
    rows = np.zeros(stop - start, make_row_dtype((TICK, *make_twin_columns(27))))
    for name in rows.dtype.names:
        rows[name].T[:] = np.arange(start, stop)
    return TwinRows(rows.tobytes())


def make_rows(start, stop):
    """Standing rows from 5 s on; the left hand is pushed with (3, 4, 0) N per 100 ticks."""
    ticks = np.arange(start, stop)
    rows = np.zeros(len(ticks), DTYPE)
    rows["tick"] = rows["state/seq"] = ticks
    rows["time_s"] = 5 + ticks / 100
    rows["mode"] = np.where(ticks < 50, 1, 3)
    rows["state/q"] = load_robot().stance + 0.1 * np.sin(np.add.outer(ticks / 20, np.arange(27)))
    rows["state/tau"] = np.add.outer(ticks % 7, np.arange(27))
    rows["state/imu_quat_wxyz"][:, 0] = rows["estimate/base_quat_wxyz"][:, 0] = rows["estimate/trust"] = 1
    rows["state/accel"][:, 2] = 9.81
    rows["estimate/base_position"][:, 2] = 0.97
    rows["estimate/wrench"][:, 0, :2] = np.outer(ticks / 100, (3, 4))
    rows["operator/hand_stiffness"], rows["operator/pelvis_stiffness"] = 400, 2000
    return rows


def write_session(path, rows=300, markers=(), task="", scores=None, source_kind="twin", **notes):
    path.parent.mkdir(parents=True, exist_ok=True)
    details = Details(task=task, scores=scores or {}, notes=Notes(**notes))
    with start_session(path, make_description(source_kind=source_kind), details) as writer:
        writer.append(make_rows(0, rows) if isinstance(rows, int) else rows)
        for elapsed_s, text in markers:
            writer.add_event("marker", text, elapsed_s)
    return path


def run_pliant(*arguments, **options):
    command = [sys.executable, "-m", "pliant_app", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)


def invoke_pliant(*arguments):
    """Run a command in this process, which saves a start-up, and return its standard output."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout
