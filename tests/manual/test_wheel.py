import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_wheel_holds_the_packages_the_policy_and_a_sample(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
    program = """
import json, pliant_resources, pliant_recordings
from pliant_core.policy.bundle import load_bundle
from pliant_core.robot import load_robot
print(json.dumps([pliant_recordings.__file__, str(load_bundle(None, load_robot()).directory)]))
"""
    environment = os.environ | {"PYTHONPATH": str(installed)}
    found = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    assert all(Path(path).is_relative_to(installed) for path in json.loads(found))
    assert all(path.name.startswith("pliant") for path in installed.iterdir())
    assert (installed / "pliant_app/headset/static/page.js").stat().st_size > 100_000
    assert len(list(installed.rglob("*.h5"))) == 1
    assert {"zensical.toml", "tutorial.md"} <= {
        path.name for path in (installed / "pliant_app/manual_source").rglob("*")
    }
