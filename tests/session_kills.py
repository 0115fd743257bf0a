"""Kills recorders at random moments, and checks what they leave: `python tests/session_kills.py 100`.

Every second recorder gets rows at 100 Hz, which measures the loss. The others write as fast as they can, so
that the kill nearly always lands inside a write.
"""

import json
import mmap
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

from pliant_core.control.intents import StartRecording
from pliant_core.control.messages import Event
from pliant_recordings import open_session
from pliant_recordings.recorder import Recorder
from pliant_recordings.service import DiskThread
from session_files import make_description, make_rows, make_twin_rows

TWIN_LAG_ROWS = 4
"""Rows by which the twin's stream is behind."""


def run_recorder(path, is_paced, submitted_rows):
    recorder = Recorder()
    submit = DiskThread(recorder).enqueue_message if is_paced else recorder.handle_message
    submit(make_description())
    submit(StartRecording(str(path)))
    started = time.monotonic()
    while True:
        due = int((time.monotonic() - started) * 100) + 1 if is_paced else submitted_rows[0] + 150
        submit(make_rows(submitted_rows[0], due))
        submit(make_twin_rows(max(submitted_rows[0] - TWIN_LAG_ROWS, 0), max(due - TWIN_LAG_ROWS, 0)))
        submitted_rows[0] = due
        if is_paced:
            time.sleep(0.01)
        else:
            submit(Event("note", f"at {due}"))
            recorder.run_maintenance()


def kill_recorder(path, is_paced, after_s):
    """Return how many rows were lost, and how many were kept."""
    submitted_rows = np.frombuffer(mmap.mmap(-1, 8), np.int64)
    if not (child := os.fork()):
        try:
            run_recorder(path, is_paced, submitted_rows)
        finally:
            os._exit(1)
    time.sleep(after_s)
    os.kill(child, signal.SIGKILL)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    if not path.exists():
        return int(submitted_rows[0]), 0
    with open_session(path) as session:
        assert session.open_state == "recovered"
        expected = make_rows(0, session.rows)
        if session.rows:
            _, _, highest = session.compute_envelope(["derived/force/left_hand"], bins=20)
            np.testing.assert_allclose(highest.max(), (session.rows - 1) / 20, rtol=1e-5)
    with h5py.File(path) as plain:
        for name in expected.dtype.names:
            np.testing.assert_array_equal(plain[name][:], expected[name])
        for name in ("gap/q", "twin/state/q") if len(plain["gap/q"]) else ():
            ticks = plain[name][:, 0]
            kept = np.isfinite(ticks).sum()
            assert len(ticks) == len(expected) and kept > len(expected) - 500
            np.testing.assert_array_equal(ticks[:kept], expected["tick"][:kept])
    path.unlink()
    return int(submitted_rows[0]) - len(expected), len(expected)


def main(kills):
    rng = np.random.default_rng(kills)
    make_description()
    with tempfile.TemporaryDirectory() as directory:
        results = [
            kill_recorder(
                Path(directory, f"{number}.h5"), not number % 2, rng.uniform(0, 0.7 if number % 2 else 1.5)
            )
            for number in range(kills)
        ]
    most_lost_s = max(lost for lost, _ in results[::2]) / 100
    print(
        json.dumps({"kills": kills, "most_lost_s": most_lost_s, "rows_checked": sum(k for _, k in results)})
    )


if __name__ == "__main__":
    main(int(sys.argv[1]))
