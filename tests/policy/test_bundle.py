import hashlib
import json
import shutil

import pytest

from pliant_core.interfaces.errors import PliantError
from pliant_core.policy.bundle import find_default_directory, load_bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot import Robot


@pytest.fixture
def directory(robot, tmp_path):
    return shutil.copytree(find_default_directory(robot), tmp_path / "policy")


def edit(directory, **changes):
    path = directory / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def replace_base(directory, content):
    (directory / "base.onnx").write_bytes(content)
    sums = json.loads((directory / "manifest.json").read_text())["sha256"]
    edit(directory, sha256=sums | {"base.onnx": hashlib.sha256(content).hexdigest()})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda directory: (directory / "base.onnx").write_bytes(b"cut"),
            "base.onnx does not match its checksum",
        ),
        (lambda directory: (directory / "encoder.onnx").unlink(), "has no encoder.onnx"),
        (lambda directory: (directory / "manifest.json").write_text("{"), "damaged: manifest.json"),
        (lambda directory: shutil.rmtree(directory), "has no manifest.json"),
        (lambda directory: edit(directory, format_version=3), "has format 3"),
        (lambda directory: edit(directory, robot="g1", joints=["tail"]), "is for g1, not h1_2"),
        (lambda directory: edit(directory, observation_layout={}), "other observations"),
        (lambda directory: replace_base(directory, b"no network"), "damaged: base.onnx"),
        (
            lambda directory: replace_base(directory, (directory / "residual.onnx").read_bytes()),
            "damaged: base.onnx",
        ),
    ],
)
def test_a_damaged_bundle_is_refused_with_its_cause(robot, directory, damage, message):
    damage(directory)
    with pytest.raises(PliantError, match=message):
        Policy(robot, load_bundle(directory, robot))


def test_a_robot_with_other_torque_limits_is_refused(robot, tmp_path):
    other = shutil.copytree(robot.directory, tmp_path / "weak")
    (other / robot.profile.model).write_text(robot.mjcf.replace("-300 300", "-150 150"))
    with pytest.raises(PliantError, match="limits, gains or stance differ"):
        load_bundle(find_default_directory(robot), Robot(other))
    with pytest.raises(PliantError, match="No shipped or evaluated policy fits"):
        load_bundle(None, Robot(other))


def test_a_robot_with_no_shipped_policy_gets_its_best_evaluated_one(robot, tmp_path, workspace):
    other = shutil.copytree(robot.directory, tmp_path / "weak")
    (other / robot.profile.model).write_text(robot.mjcf.replace("-300 300", "-150 150"))
    weak = Robot(other)
    runs = {
        "falls": {"evaluation": {"success_pct": 90, "e_imp_cm": 0.1}},
        "best": {"evaluation": {"success_pct": 100, "e_imp_cm": 0.8}},
        "sloppy": {"evaluation": {"success_pct": 100, "e_imp_cm": 2.0}},
        "stiff": {"evaluation": {"success_pct": 100, "e_imp_cm": 0.1}, "yielding_sites": []},
        "unfinished": {"evaluation": {}},
    }
    for name, changes in runs.items():
        directory = workspace / "runs" / name / "policy"
        directory.mkdir(parents=True)
        shutil.copy(find_default_directory(robot) / "manifest.json", directory)
        edit(directory, robot_hash=weak.hash, **changes)
    assert find_default_directory(weak) == workspace / "runs/best/policy"
    assert workspace not in find_default_directory(robot).parents
