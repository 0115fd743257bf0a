"""The directory that holds the user's sessions, runs, robots and keys."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

WORKSPACE_VARIABLE = "PLIANT_WORKSPACE"
"""`--workspace` sets this environment variable, so that child processes use the same directory."""


def get_workspace() -> Path:
    """Return the workspace, which may not exist yet."""
    return Path(os.environ.get(WORKSPACE_VARIABLE) or platformdirs.user_data_dir("pliant", appauthor=False))


def ensure_directory(kind: Literal["sessions", "runs", "robots", "twins", "keys", "logs"]) -> Path:
    """Return the workspace's subdirectory `kind`, created if it is missing."""
    path = get_workspace() / kind
    path.mkdir(parents=True, exist_ok=True)
    return path
