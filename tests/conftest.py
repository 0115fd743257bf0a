import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["PLIANT_HEADSET_ADDRESS"] = "127.0.0.1:0"
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Keep every test, and the processes it starts, out of the user's own workspace."""
    monkeypatch.setenv("PLIANT_WORKSPACE", str(tmp_path / "workspace"))
    return tmp_path / "workspace"


@pytest.fixture(scope="session")
def robot():
    from pliant_core.robot import load_robot

    return load_robot()


@pytest.fixture(scope="session")
def shared():
    """The directory of external data beside the checkout."""
    directory = Path(__file__).resolve().parents[2] / "shared"
    if not directory.is_dir():
        pytest.skip("needs the directory ../shared, which is absent")
    return directory
