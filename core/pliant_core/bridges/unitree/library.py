"""Builds and loads the shared library that links the IDL files' topic descriptors with CycloneDDS."""

import ctypes
import hashlib
import os
import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import platformdirs

from pliant_core.interfaces.errors import PliantError

IDL_FILE = Path(__file__).with_name("unitree_hg.idl")
IDL_FILES = (IDL_FILE, IDL_FILE.with_name("unitree_go.idl"))
HOME_VARIABLE = "CYCLONEDDS_HOME"
"""The installation prefix of a CycloneDDS to use instead of the system's."""
MIN_VERSION = (0, 10)
"""Earlier releases announce no XTypes hashes, and reject the bridge's interface configuration."""
REQUIREMENTS = (
    f"a C compiler and CycloneDDS 0.10 with its headers and idlc (set {HOME_VARIABLE} to its prefix)"
)
TOOL_TIMEOUT_S = 120


class DdsUnavailableError(PliantError):
    """CycloneDDS, its IDL compiler or the C compiler is missing or unusable."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The Unitree bridge is not installed: {cause}. Run `pliant install unitree`.")
        self.cause = cause


def load_library() -> ctypes.CDLL:
    """Load the descriptors and, through them, the `dds_*` functions. The first call compiles into the cache."""
    idlc = _find_idlc()
    identity = repr(
        ([file.read_bytes() for file in IDL_FILES], idlc, _read_version(idlc), platform.machine())
    )
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    path = platformdirs.user_cache_path("pliant", appauthor=False) / f"unitree_hg-{digest}.so"
    try:
        if not path.is_file():
            _build_library(idlc, path)
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise DdsUnavailableError(str(error)) from error


def list_compiler_flags() -> list[str]:
    """Return the flags that compile and link against CycloneDDS; they go after the source files."""
    flags = ["-Wl,--no-as-needed", "-lddsc"]  # The descriptors alone reference no symbol of libddsc.
    if home := _get_home():
        flags.append(f"-I{home / 'include'}")
        for directory in sorted({path.parent for path in home.glob("lib*/**/libddsc.so")}):
            flags += [f"-L{directory}", f"-Wl,-rpath,{directory}"]
    return flags


def _get_home() -> Path | None:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home).expanduser().absolute() if home else None


def _find_idlc() -> str:
    home = _get_home()
    if idlc := shutil.which("idlc", path=home and home / "bin"):
        return idlc
    raise DdsUnavailableError(f"{HOME_VARIABLE}={home} has no bin/idlc" if home else "idlc is not on PATH")


def _read_version(idlc: str) -> tuple[int, ...]:
    version = tuple(int(number) for number in re.findall(r"\d+", _run_tool(idlc, "-v"))[-3:])
    if version < MIN_VERSION:
        raise DdsUnavailableError(f"{idlc} is version {'.'.join(map(str, version))}, below 0.10")
    return version


def _build_library(idlc: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as build_directory:
        sources = [Path(build_directory, file.name).with_suffix(".c") for file in IDL_FILES]
        output = Path(build_directory, path.name)
        for file in IDL_FILES:
            _run_tool(idlc, "-o", build_directory, file)
        _run_tool("cc", "-shared", "-fPIC", "-o", output, *sources, *list_compiler_flags())
        output.replace(path)


def _run_tool(*command: str | Path) -> str:
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=TOOL_TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DdsUnavailableError(f"{command[0]} did not run ({error})") from error
    if result.returncode:
        raise DdsUnavailableError(f"{command[0]} failed ({' '.join(result.stderr.split()[:40])})")
    return result.stdout
