import json
import subprocess
import sys
import tomllib
from pathlib import Path

import msgspec
import numpy as np
import pytest

from pliant_app.jobs import build_request
from pliant_core.interfaces.errors import PliantError
from pliant_core.policy.bundle import find_default_directory, load_bundle, write_manifest
from pliant_learning.config_file import format_config
from pliant_learning.runs import RunDirectory, approve_reward_files

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_train(*arguments):
    command = [sys.executable, "-m", "pliant_app", "train", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_printed_settings_read_back_unchanged(tmp_path):
    (path := tmp_path / "all.toml").write_text(run_train("--print-config").stdout)
    assert tomllib.loads(path.read_text())["rewards"]["velocity"] == 1.5
    assert build_request(path) == build_request()
    assert format_config(build_request(path)) == path.read_text()


@pytest.mark.slow
def test_the_examples_train_and_the_manifest_keeps_their_settings(robot, tmp_path):
    text = "robots = 4\nsteps = 4\n" + (EXAMPLES / "training_settings.toml").read_text()
    (path := tmp_path / "settings.toml").write_text(text + "[networks]\nbase = [16, 8]\n")
    options = ("--samples", 32, "--threads", 1, "--rollouts", 0, "--json", "--config", path)
    result = run_train(*options, "--reward-file", EXAMPLES / "custom_reward.py")
    assert result.returncode == 0, result.stderr
    run = RunDirectory.find(json.loads(result.stdout)["run"])
    manifest = load_bundle(run.bundle, robot).manifest
    config = manifest.lineage[-1].config
    assert manifest.settings.impedance.follow_damping == 100
    assert [config["rewards"][name] for name in ("action_change", "leg_power", "hand")] == [-1.2, -1.0, 2.0]
    assert config["randomisation"]["hand_mass_kg"] == [1.0, 2.5]
    assert config["reward_files"] == ["custom_reward.py"]
    assert np.isfinite(run.read_curves()["reward/leg_power"]).all()
    continued = build_request(start=str(run.bundle))
    assert (continued.networks.base, continued.control) == ((16, 8), manifest.settings)


def test_a_file_overrides_only_its_own_keys_of_the_bundles_control_settings(robot, tmp_path):
    manifest = load_bundle(find_default_directory(robot), robot).manifest
    gait = msgspec.structs.replace(manifest.settings.gait, lift_ratio=0.08)
    settings = msgspec.structs.replace(manifest.settings, gait=gait)
    write_manifest(tmp_path, msgspec.structs.replace(manifest, settings=settings))
    (path := tmp_path / "a.toml").write_text('start = "."\nminutes = 3\n[control.gait]\nlinger_s = 2.0')
    config = build_request(path, minutes=4)
    assert (config.control.gait.lift_ratio, config.control.gait.linger_s, config.minutes) == (0.08, 2.0, 4)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("epoks = 2", "epoks"),
        ("minutes = nan", "minutes"),
        ("[ppo]\nclip_ratio = -1", "ppo.clip_ratio"),
        ("[ppo]\nbase_deviation_range = [0.5, 0.1]", "base_deviation_range"),
        ("[networks]\nbase = [63]", "networks.base"),
        ("[rewards]\nvelocty = 1", "velocty"),
        ("[rewards]\nslip = inf", "rewards.slip"),
        ("[rewards]\nhand = 0\nhand_closely = 0\nelbow = 0", "arms"),
        ("[randomisation]\nfriction = [2, 1]", "friction"),
        ("[disturbances.pushes]\ncount_probabilities = [1, 1, 0, 0]", "count_probabilities"),
        ("[disturbances.pushes]\nhold_s = [2, 1]", "hold_s"),
        ("[control.impedance]\narm_mas_kg = 3", "arm_mas_kg"),
        ("minutes = ", "bad.toml"),
    ],
)
def test_an_invalid_setting_is_named(text, name, tmp_path):
    (path := tmp_path / "bad.toml").write_text(text)
    with pytest.raises(PliantError, match=name):
        build_request(path)


def test_a_misspelt_key_exits_2_and_leaves_no_run(tmp_path, workspace):
    (path := tmp_path / "bad.toml").write_text("[ppo]\nclip = 0.1")
    result = run_train("--config", path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "`clip`" in result.stderr
    assert not list(workspace.glob("runs/*"))


def test_a_run_from_elsewhere_does_not_execute_its_reward_file(tmp_path):
    marker, plugin = tmp_path / "executed", tmp_path / "plugin.py"
    plugin.write_text(f"open({str(marker)!r}, 'w').close()")
    (tmp_path / "config.json").write_text(json.dumps({"reward_files": [str(plugin)]}))
    result = run_train("--resume", tmp_path)
    assert result.returncode == 2
    assert "--reward-file" in result.stderr
    assert not marker.exists()
    approve_reward_files([str(plugin)])
    RunDirectory(tmp_path).check_reward_files()
    plugin.write_text("# Changed since its approval.")
    with pytest.raises(PliantError, match="changed"):
        RunDirectory(tmp_path).check_reward_files()
