from dataclasses import replace

import pytest
import torch

from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.observation import join_blocks
from pliant_learning.config import NetworkSettings, PretrainingSettings
from pliant_learning.evaluation import evaluate_policy
from pliant_learning.networks.models import Networks
from pliant_learning.networks.onnx_graphs import OnnxExporter
from pliant_learning.training.pretraining import Stabiliser, pretrain_policy


@pytest.mark.parametrize(
    ("left_share", "imbalance_m", "pressure_m"), [(0.5, 0.01, 0.018), (1.0, -0.02, -0.036)]
)
def test_the_loaded_ankles_move_the_centre_of_pressure(robot, left_share, imbalance_m, pressure_m):
    stabiliser = Stabiliser(robot, PretrainingSettings(), torch.device("cpu"))
    observation = torch.zeros(1, len(join_blocks(stabiliser.blocks)))
    stabiliser.get_block(observation, "imbalance")[0, 0] = 12 * imbalance_m
    stabiliser.get_block(observation, "load_share")[:] = 2 * left_share - 1
    torques = robot.kp * robot.action_scale * stabiliser.compute_action(observation)[0].numpy()
    ankles = robot.get_joint_indices(("left_ankle_pitch_joint", "right_ankle_pitch_joint"))
    moment = robot.mass * 9.81 * pressure_m
    assert torques[ankles] == pytest.approx([left_share * moment, (1 - left_share) * moment], rel=0.04)
    assert not torques[robot.arms].any()


def test_a_pretrained_policy_mostly_stays_up_and_a_random_one_never(robot):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    networks, bundle = Networks(robot, NetworkSettings()), load_bundle(None, robot)
    exporter = OnnxExporter(networks)

    def measure_success_pct():
        files = bundle.files | {"base.onnx": exporter.serialise_models()["base.onnx"]}
        return evaluate_policy(robot, replace(bundle, files=files), 6, seed=3).overall["success_pct"]

    assert measure_success_pct() == 0
    pretrain_policy(networks.base.mean, robot, PretrainingSettings())
    assert measure_success_pct() > 60
