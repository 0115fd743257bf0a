import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from pliant_app import install
from pliant_core.interfaces.errors import PliantError

ROOT = Path(__file__).resolve().parents[2]


def run_find_python(tmp_path, **environment):
    for tool in ("bash", "cat", "dirname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    environment |= {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    return subprocess.run([ROOT / "scripts/find-python"], env=environment, capture_output=True, text=True)


def test_find_python_accepts_a_named_interpreter(tmp_path):
    assert run_find_python(tmp_path, PYTHON=sys.executable).stdout.strip() == sys.executable


def test_find_python_explains_a_missing_interpreter_in_one_line(tmp_path):
    result = run_find_python(tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.count("\n") == 1 and "uv python install 3.14" in result.stderr


def test_training_requirements_are_those_of_the_train_extra():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert sorted(install.list_requirements("train")) == sorted(extras["train"])


def test_a_failed_installation_names_its_cause(monkeypatch):
    monkeypatch.setitem(os.environ, "UV_OFFLINE", "1")
    monkeypatch.setattr(install, "list_requirements", lambda extra: ["./no-such-directory"])
    with pytest.raises(PliantError, match="no-such-directory"):
        install.install_training()
