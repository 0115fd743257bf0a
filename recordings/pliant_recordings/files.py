"""The names of sessions and of their videos."""

import glob
import itertools
import os
import re
from datetime import datetime
from pathlib import Path


def find_unused_path(directory: Path, stem: str, suffix: str = ".h5") -> Path:
    """Return `directory/stem.suffix`, numbered if that exists."""
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not os.path.lexists(path := directory / f"{name}{suffix}"))


def make_dated_path(directory: Path, label: str = "") -> Path:
    """Return an unused name such as `2027-01-02_145301_wiping.h5`."""
    label = re.sub(r"[^\w-]+", "-", label)[:40].strip("-")
    return find_unused_path(directory, f"{datetime.now():%Y-%m-%d_%H%M%S}_{label}".rstrip("_"))


def get_video_path(session_path: Path, camera_name: str) -> Path:
    return session_path.with_name(f"{session_path.name}.{camera_name}.mp4")


def find_videos(session_path: Path) -> dict[str, Path]:
    """Return the video files beside a session, by camera name."""
    paths = sorted(session_path.parent.glob(f"{glob.escape(session_path.name)}.*.mp4"))
    return {path.stem.removeprefix(f"{session_path.name}."): path for path in paths}
