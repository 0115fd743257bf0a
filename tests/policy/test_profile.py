import shutil

import pytest

from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kp = 200", "kp = -200", "kp"),
        ("kd = 5", "kd = nan", "kd"),
        ("command = [-0.6, 0.6]", "command = [0.6, -0.6]", "from low to high"),
        ('  "left_ankle_roll_joint",\n', "", "same number of joints"),
        ('  "left_ankle_roll_joint",\n', '  "left_knee_joint",\n', "left_knee_joint is listed twice"),
        ('name = "h1_2"', 'name = "h1_2"\nformat_version = 2', "format_version"),
    ],
)
def test_an_impossible_profile_is_refused_by_file_and_cause(robot, tmp_path, old, new, message):
    folder = shutil.copytree(robot.directory, tmp_path / "robot")
    (folder / "profile.toml").write_text(robot.profile_text.replace(old, new, 1))
    with pytest.raises(PliantError, match=rf"profile\.toml.*{message}"):
        Robot(folder)
