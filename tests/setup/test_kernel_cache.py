"""An edit to any module that a kernel depends on recompiles it."""

import os
import shutil
import subprocess
import sys

import pytest

SOURCES = {
    "__init__": "",
    "constants": "TICK_S = 0.01\n",
    "rates": "from lab.constants import TICK_S\nRATE_HZ = 1 / TICK_S\n",
    "layout": "FIRST, SECOND = range(2)\n",
    "callee": "from pliant_core.compiled import compiled\n@compiled\ndef get_offset():\n    return 0.5\n",
    "kernel": """
from lab import layout
from lab.callee import get_offset
from lab.rates import RATE_HZ
from pliant_core.compiled import compiled

@compiled
def compute_result():
    return RATE_HZ + layout.SECOND + get_offset()
""",
}
PROGRAM = "from lab.kernel import compute_result as f; print(f(), len(f.stats.cache_hits))"


@pytest.mark.slow
def test_editing_a_dependency_invalidates_the_cache(tmp_path):
    (package := tmp_path / "lab").mkdir()
    for name, text in SOURCES.items():
        (package / f"{name}.py").write_text(text)

    def run_kernel(directory=tmp_path):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        output = subprocess.check_output(
            [sys.executable, "-B", "-c", PROGRAM], cwd=directory, env=environment
        )
        return float(output.split()[0]), int(output.split()[1])

    assert run_kernel() == (101.5, 0)
    (package / "unrelated.py").write_text("VALUE = 1\n")
    assert run_kernel() == (101.5, 1)
    assert run_kernel(shutil.copytree(package, tmp_path / "copy" / "lab").parent) == (101.5, 1)
    for name, old, new, expected in (
        ("constants", "0.01", "0.02", 51.5),
        ("layout", "FIRST, SECOND", "SECOND, FIRST", 50.5),
        ("callee", "0.5", "0.25", 50.25),
    ):
        (package / f"{name}.py").write_text(SOURCES[name].replace(old, new))
        assert run_kernel() == (pytest.approx(expected), 0)
