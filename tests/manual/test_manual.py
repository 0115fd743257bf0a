"""The manual's examples run, its commands parse, and those that need no equipment run too."""

import pkgutil
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from unittest.mock import patch
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
import typer
from PyQt6.QtGui import QDesktopServices

from console_helpers import open_console, wait_until_qt
from pliant_app.bench.inputs import write_bag
from pliant_app.cli import app
from session_files import write_session

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SELF_CONTAINED = re.compile(r"--lockstep|^duel |samples/\w+\.h5 .*--json|^info |^jobs$")
SEQUENTIAL_PAGES = ("tutorial", "first-day", "experiments", "cameras", "review", "importing", "exporting")
"""All their commands are run, in order, except those that match `NEEDS_EQUIPMENT`."""
NEEDS_EQUIPMENT = re.compile(r"^(console|bridge|install|doctor) ?|/dev/video")


@cache
def get_root_command():
    return typer.main.get_command(app)


def find_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def find_commands(page):
    lines = [
        shlex.split(line, comments=True)
        for block in find_code_blocks(page, "sh")
        for line in block.splitlines()
    ]
    return [words[1:] for words in lines if words[:1] == ["pliant"] and words[1:]]


@pytest.fixture
def run_python(tmp_path):
    for name in ("recordings", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)

    def run_python(*arguments):
        result = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=600
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run_python


def write_inputs(directory, robot):
    """Write the files that the how-to pages take to be the reader's own."""
    times_s, q = np.arange(30) / 100, np.tile(robot.stance, (30, 1))
    header = ",".join(["time", *(f"q_{index}" for index in range(27))])
    np.savetxt(
        directory / "trial.csv", np.column_stack([times_s, q]), delimiter=",", header=header, comments=""
    )
    np.savetxt(
        directory / "walk.csv",
        np.column_stack([np.tile([0, 0, 0.96, 0, 0, 0, 1], (30, 1)), q]),
        delimiter=",",
    )
    (directory / "mapping.toml").write_text('angle_unit = "rad"')
    (directory / "their_trial").mkdir()
    np.savez(directory / "their_trial/log.npz", time=times_s, q=q)
    write_bag(write_session(directory / "source.h5"), directory / "trial.bag")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_commands_parse(page):
    for words in find_commands(page):
        command, rest = get_root_command(), words
        while hasattr(command, "commands"):
            command, rest = command.commands[rest[0]], rest[1:]
        with chdir(ROOT):
            command.make_context(words[0], list(rest))  # Raises on an unknown option or a bad value.


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
@pytest.mark.slow
def test_examples_and_commands_work(page, run_python, tmp_path, robot):
    if page.stem == "importing":
        write_inputs(tmp_path, robot)
    elif page.stem == "experiments":
        write_session(tmp_path / "trial.h5")
    for words in find_commands(page):
        line = " ".join(words)
        if not NEEDS_EQUIPMENT.search(line) if page.stem in SEQUENTIAL_PAGES else SELF_CONTAINED.search(line):
            assert run_python("-m", "pliant_app", *words)
    for example in find_code_blocks(page, "python"):
        printed = run_python("-c", example)
        assert printed or "print(" not in example


def test_the_reference_lists_every_command_and_only_existing_functions():
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `pliant (\w+)`", text, re.MULTILINE)) == set(get_root_command().commands)
    for name in re.findall(r"`(pliant_\w+\.[\w.]+)`", text):
        pkgutil.resolve_name(name)


def test_the_sites_navigation_has_every_page():
    navigation = re.findall(r'"([\w-]+\.md)"', (ROOT / "zensical.toml").read_text(encoding="utf-8"))
    assert sorted(navigation) == sorted(page.name for page in PAGES[1:])


@pytest.mark.slow
def test_help_opens_a_searchable_site(qtbot):
    with open_console(qtbot) as window, patch.object(QDesktopServices, "openUrl") as open_url:
        window.menus.actions["Manual"].trigger()
        wait_until_qt(qtbot, lambda: open_url.called)
        url, opener = open_url.call_args.args[0].toString(), build_opener(ProxyHandler({}))
        assert url.startswith("http://127.0.0.1:")
        assert "Run an experiment" in opener.open(url + "tutorial/").read().decode()
        assert "Wilson" in opener.open(url + "search.json").read().decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_anchors_resolve(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
