"""Installs the optional components that the console starts without."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

import uv

from pliant_core.bridges.unitree.library import HOME_VARIABLE, REQUIREMENTS, DdsUnavailableError, load_library
from pliant_core.interfaces.errors import PliantError

CONSTRAINTS_FILE = Path(__file__).resolve().parents[2] / "constraints.txt"
"""The locked versions. Only a checkout has this file; a wheel installs the latest releases."""
UNITREE_PACKAGES = ("cyclonedds-dev", "cyclonedds-tools", "gcc", "libc6-dev")


def list_requirements(extra: str) -> list[str]:
    """Return the requirements that the installed package's metadata lists under `extra`."""
    entries = (entry.partition(";") for entry in requires("pliant") or ())
    return [name.strip() for name, _, marker in entries if marker.strip() == f"extra == '{extra}'"]


def install_training() -> None:
    """Install PyTorch and the other training libraries into the running interpreter's environment."""
    command = [uv.find_uv_bin(), "pip", "install", "--system-certs", "--python", sys.executable]
    if CONSTRAINTS_FILE.is_file():
        command += ["--constraint", str(CONSTRAINTS_FILE)]
    with subprocess.Popen(
        [*command, *list_requirements("train")], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            _, log = process.communicate()
        finally:
            process.terminate()  # A cancelled installation must not go on downloading.
    if process.returncode:
        raise PliantError(f"The training libraries could not be installed: {' '.join(log.split()[-60:])}")


def install_unitree() -> None:
    """Build the bridge's DDS library, after installing CycloneDDS with apt-get if that is needed."""
    try:
        try:
            load_library()
        except DdsUnavailableError:
            if os.environ.get(HOME_VARIABLE) or not shutil.which("apt-get"):
                raise
            _install_debian_packages(UNITREE_PACKAGES)
            load_library()
    except DdsUnavailableError as error:
        raise PliantError(f"The Unitree bridge needs {REQUIREMENTS}, but {error.cause}.") from error


def _install_debian_packages(packages: tuple[str, ...]) -> None:
    print(f"Installing {' '.join(packages)} with apt-get.", file=sys.stderr)
    sudo = ["sudo"] if os.geteuid() else []
    apt_get = [
        *sudo,
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
        "-o",
        "DPkg::Lock::Timeout=300",
    ]
    try:
        subprocess.run(
            [*apt_get, "update"], capture_output=True
        )  # One unreachable source fails it, harmlessly.
        install_command = [*apt_get, "install", "-y", "--no-install-recommends", *packages]
        subprocess.run(install_command, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = " ".join(getattr(error, "stderr", str(error)).split()[-40:])
        raise PliantError(
            f"Run `apt-get install {' '.join(packages)}` as root; it failed here: {cause}"
        ) from error
