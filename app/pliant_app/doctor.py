"""Checks that this machine has what Pliant needs, and reports how to install what is missing."""

import ctypes
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec

from pliant_core.bridges.unitree.library import DdsUnavailableError, load_library
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.conformance import CheckResult, make_check_result
from pliant_core.priority import PRIORITY, is_real_time_permitted
from pliant_core.workspace import get_workspace

LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype"),
    "libzstd.so.1": ("libzstd1", "libzstd"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libX11.so.6": ("libx11-6", "libX11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb.so.1": ("libxcb1", "libxcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
"""What Qt and its xcb plugin link against, with the package of each on Debian and on Fedora."""
RENDER_SCRIPT = "import mujoco; mujoco.Renderer(mujoco.MjModel.from_xml_string('<mujoco/>'), 16, 16).close()"


def check_machine() -> list[CheckResult]:
    """Return one line per thing checked. What Pliant can do without is a note, not a failure."""
    checks = (_check_display, _check_drawing, _check_scheduling, _check_workspace, _check_policy)
    return [*check_libraries(), *(check() for check in checks), _check_training(), _check_bridge()]


def check_libraries() -> Iterator[CheckResult]:
    """Load each system library of the window, and name those that are missing."""
    missing = {name: packages for name, packages in LIBRARIES.items() if not _is_loadable(name)}
    for name, (debian, fedora) in missing.items():
        yield CheckResult(name, "fail", f"Missing. It is in the package {debian} (Fedora: {fedora}).")
    debian, fedora = (
        " ".join(sorted({packages[family] for packages in missing.values()})) for family in (0, 1)
    )
    advice = f"Run: sudo apt install {debian}   (Fedora: sudo dnf install {fedora})"
    yield make_check_result("System libraries", not missing, failure_detail=advice)


def _is_loadable(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def _check_display() -> CheckResult:
    if display := os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return CheckResult("Display", "ok", display)
    return CheckResult("Display", "note", "None, so no window can open here. Every other command works.")


def _check_drawing() -> CheckResult:
    """Draw in a child process, since a broken graphics driver can crash the one that loads it."""
    environment = {"MUJOCO_GL": "egl"} | dict(os.environ)
    try:
        result = subprocess.run(
            [sys.executable, "-c", RENDER_SCRIPT], env=environment, capture_output=True, timeout=60
        )
    except subprocess.TimeoutExpired:
        return CheckResult("3D view", "fail", "The graphics driver did not answer within a minute.")
    advice = (
        "MuJoCo cannot draw. Run: sudo apt install libegl1 libegl-mesa0 libgl1-mesa-dri libopengl0"
        "   (Fedora: sudo dnf install mesa-libEGL mesa-dri-drivers libglvnd-opengl)"
    )
    return make_check_result("3D view", result.returncode == 0, failure_detail=advice)


def _check_scheduling() -> CheckResult:
    if is_real_time_permitted():
        return CheckResult("Real time", "ok", "Controller and endpoint run ahead of other programs.")
    advice = (
        "Busy cores can delay a tick. Before hardware trials, run this and log in again: "
        f"printf '%s - rtprio {PRIORITY}\\n%s - memlock unlimited\\n' $USER $USER"
        " | sudo tee /etc/security/limits.d/pliant.conf"
    )
    return CheckResult("Real time", "note", advice)


def _check_workspace() -> CheckResult:
    try:
        get_workspace().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=get_workspace()).close()
    except OSError as error:
        return CheckResult(
            "Workspace", "fail", f"{get_workspace()}: {error.strerror}. Choose another with --workspace."
        )
    return CheckResult("Workspace", "ok", str(get_workspace()))


def _check_policy() -> CheckResult:
    try:
        from pliant_core.policy.bundle import load_bundle
        from pliant_core.robot import load_robot

        bundle = load_bundle(None, load_robot())
    except (PliantError, ImportError) as error:
        return CheckResult("Shipped policy", "fail", f"{error} Install Pliant again.")
    return CheckResult("Shipped policy", "ok", bundle.manifest.name)


def _check_training() -> CheckResult:
    if find_spec("torch"):
        return CheckResult("Training", "ok", "torch is installed")
    return CheckResult("Training", "note", "Run `pliant install train`.")


def _check_bridge() -> CheckResult:
    try:
        load_library()
    except DdsUnavailableError as error:
        return CheckResult("The Unitree bridge", "note", f"Run `pliant install unitree`: {error.cause}.")
    return CheckResult("The Unitree bridge", "ok", "CycloneDDS is installed")
