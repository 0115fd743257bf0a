"""A registry of the endpoints that this workspace's processes use, so that `pliant stop` needs no URL."""

import contextlib
import os
import secrets
from pathlib import Path

import psutil

from pliant_core.workspace import get_workspace


def register_endpoint(url: str) -> Path:
    """Record that this process uses `url`; pass the returned path to `unregister_endpoint`.

    Write errors are ignored, so that a read-only workspace cannot prevent a robot from running.
    """
    entry = get_workspace() / "endpoints" / f"{os.getpid()}-{secrets.token_hex(4)}"
    with contextlib.suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(url, encoding="utf-8")
    return entry


def unregister_endpoint(entry: Path) -> None:
    """Delete a registry entry."""
    with contextlib.suppress(OSError):
        entry.unlink()


def list_active_urls() -> list[str]:
    """Return the URLs registered by running processes, and delete the other entries."""
    urls = set()
    for entry in (get_workspace() / "endpoints").glob("*-*"):
        with contextlib.suppress(OSError, ValueError):
            if psutil.pid_exists(int(entry.name.partition("-")[0])):
                urls.add(entry.read_text(encoding="utf-8"))
            else:
                entry.unlink()
    return sorted(urls - {""})
