"""Times the Review view on one session, in a process of its own so that its memory can be measured."""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np

from pliant_app.console.launch import make_application
from pliant_app.console.review import ReviewView
from pliant_recordings.files import find_videos

SEEK_COUNT = 120


def time_review(path: Path) -> dict[str, float]:
    """Return the seconds to open a session and to draw random seeks and zooms, with 20 curves and any video."""
    app = make_application()
    view = ReviewView()
    view.resize(1350, 590)
    view.viewport.view.hide()  # It draws in a thread of its own, and has its own benchmark.
    view.show()
    app.processEvents()
    started = time.perf_counter()
    view.open_session(path)
    while not view.playback.tracks and view.jobs.isHidden():
        app.processEvents()
        time.sleep(0.001)
    videos, has_video = view.viewport.videos, bool(find_videos(path))

    def wait_for_frame() -> None:
        while has_video and not (videos.images and videos.shown_s == view.playback.cursor_s):
            time.sleep(0.001)
            app.processEvents()
        app.processEvents()

    wait_for_frame()
    opening_s = time.perf_counter() - started
    joints = view.playback.tracks[0].session.joints[:5]
    view.plots.set_subjects(
        ["Estimated force", *(tuple(f"state/{x}/{j}" for j in joints) for x in ("q", "tau"))]
    )
    app.processEvents()
    random, length_s, drawn_s = np.random.default_rng(0), view.playback.extent[1], []
    for _ in range(SEEK_COUNT):
        span_s = length_s ** random.uniform()
        start_s = random.uniform(0, length_s - span_s)
        started = time.perf_counter()
        view.playback.set_span(start_s, start_s + span_s)
        view.playback.seek_time(start_s + span_s / 2)
        wait_for_frame()
        drawn_s.append(time.perf_counter() - started)
    curves = sum(len(plot.canvas.lines) for plot in view.plots.plots)
    view.shutdown()
    # Unlike getrusage, this leaves out the peak of the process that started this one.
    (peak_kb,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return {
        "opening_s": opening_s,
        "median_s": float(np.median(drawn_s)),
        "worst_s": max(drawn_s),
        "curves": curves,
        "memory_mb": int(peak_kb) / 1024,
    }


if __name__ == "__main__":
    print(json.dumps(time_review(Path(sys.argv[1]))))
