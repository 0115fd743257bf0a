"""The manual as a searchable site."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from pliant_core.files import check_output
from pliant_core.interfaces.errors import PliantError

CONFIG_FILE = "zensical.toml"
_PACKAGE = Path(__file__).parent
SOURCE = _PACKAGE.parents[1] if _PACKAGE.parent.name == "app" else _PACKAGE / "manual_source"
"""It holds `CONFIG_FILE` and `docs`: the root of a checkout, or a copy in the wheel."""


def build_site(output: Path) -> Path:
    """Write the site to the new directory `output`."""
    check_output(output)
    with tempfile.TemporaryDirectory(
        prefix="pliant-"
    ) as directory:  # Zensical writes beside its configuration.
        shutil.copytree(SOURCE / "docs", Path(directory, "docs"))
        shutil.copy(SOURCE / CONFIG_FILE, directory)
        command = [sys.executable, "-m", "zensical", "build"]
        result = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
        if result.returncode:
            raise PliantError(
                f"Cannot build the manual: {' '.join((result.stdout + result.stderr).split())[-400:]}"
            )
        shutil.move(Path(directory, "site"), output)
    return output


@contextmanager
def open_site_server() -> Iterator[ThreadingHTTPServer]:
    """Build the site, and yield a server for it on a free loopback port. Browsers run no search from `file:`."""
    with tempfile.TemporaryDirectory(prefix="pliant-") as directory:
        handler = partial(_QuietHandler, directory=str(build_site(Path(directory, "site"))))
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            server.timeout = 0.2
            yield server


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass
