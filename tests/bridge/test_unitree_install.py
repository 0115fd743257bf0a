"""`pliant install unitree`, with stubs for apt-get and sudo on an otherwise empty PATH."""

import shutil
from pathlib import Path

import pytest

from link_helpers import run_pliant
from pliant_app import doctor


@pytest.fixture
def tool_directory(tmp_path, monkeypatch):
    directory = tmp_path / "bin"
    directory.mkdir()
    for tool in ("env", "cc", "as", "ld", "ln"):
        (directory / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("CYCLONEDDS_HOME", raising=False)
    monkeypatch.setenv("PATH", str(directory))
    return directory


def write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def assert_one_line_error(result, expected):
    assert (result.returncode, result.stderr.count("\n")) == (2, 1) and expected in result.stderr


def test_without_cyclonedds_each_command_says_what_to_install(tool_directory):
    assert_one_line_error(run_pliant("install", "unitree"), "CycloneDDS 0.10")
    assert_one_line_error(run_pliant("bridge", "unitree", "--interface", "lo"), "pliant install unitree")
    assert doctor._check_bridge().verdict == "note"


@pytest.mark.skipif(not Path("/usr/bin/idlc").exists(), reason="needs the system's CycloneDDS")
def test_apt_get_installs_the_packages_and_the_library_is_cached(tool_directory, tmp_path):
    write_script(tool_directory / "sudo", 'exec "$@"')
    install_idlc = 'case "$*" in *install*cyclonedds-tools*) ln -s /usr/bin/idlc "$PATH";; esac'
    write_script(tool_directory / "apt-get", install_idlc)
    assert run_pliant("install", "unitree").returncode == 0
    assert len(list((tmp_path / "cache/pliant").glob("unitree_hg-*.so"))) == 1
    (tool_directory / "cc").unlink()
    assert doctor._check_bridge().verdict == "ok"


def test_cyclonedds_home_is_used_and_an_old_release_is_named(tool_directory, tmp_path, monkeypatch):
    (tmp_path / "prefix/bin").mkdir(parents=True)
    write_script(tmp_path / "prefix/bin/idlc", "echo 'idlc (Eclipse Cyclone DDS) 0.8.2'")
    monkeypatch.setenv("CYCLONEDDS_HOME", str(tmp_path / "prefix"))
    assert_one_line_error(run_pliant("install", "unitree"), "prefix/bin/idlc is version 0.8.2")
