from copy import deepcopy

import pytest

from pliant_learning.config import TrainingConfig
from pliant_learning.training.peer import PEER_SETTINGS, create_peer_runner


@pytest.mark.parametrize("settings", [settings for settings, _ in PEER_SETTINGS.values()], ids=PEER_SETTINGS)
def test_the_peer_trains_the_same_base_policy_and_critic(robot, networks, settings):
    pytest.importorskip("rsl_rl")
    previous = deepcopy(networks.state_dict())
    runner = create_peer_runner(robot, TrainingConfig(robots=4, steps=4), networks, settings, 1)
    for _ in range(2):
        runner.learn(1)
    changed = {name for name, value in networks.state_dict().items() if not value.equal(previous[name])}
    assert {name.split(".")[0] for name in changed} == {"base", "critic"}
