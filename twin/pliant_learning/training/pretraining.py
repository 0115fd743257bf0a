"""A new base policy imitates a model-based stabiliser, since PPO needs a million samples to discover balance."""

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pliant_core.interfaces.constants import GRAVITY
from pliant_core.policy import observation_terms as terms
from pliant_core.policy.observation import build_layout, get_block_slice, join_blocks
from pliant_core.robot import Robot
from pliant_core.robot.kinematics import compute_pose
from pliant_core.robot.model import build_model
from pliant_learning.config import PretrainingSettings
from pliant_learning.networks.mirrored import MirroredMlp
from pliant_learning.training.soap import Soap

BATCH_SIZE, LEARNING_RATE, MAX_GRADIENT_NORM = 256, 6e-3, 5.0
FIRST_LAYER_SCALE = 0.1
"""Most inputs must have no effect, which is quicker to reach from small weights."""
HIP_JOINT_COUNT = 3
INPUT_STD_RANGE = (0.1, 1.0)
MAX_PRESSURE_RATIOS = (0.8, 0.25)
"""How far the centre of pressure may move along and across a sole, as shares of its half length."""


class Stabiliser:
    """An ankle strategy on the capture point and a hip strategy on the trunk's tilt, linearised about the stance.

    It is a function of the base policy's input alone, so imitating it needs no simulation.
    """

    def __init__(self, robot: Robot, settings: PretrainingSettings, device: torch.device) -> None:
        self.blocks, self.settings, self.device = build_layout(robot).base, settings, device
        models, joint_count = build_model(robot), len(robot.joints)
        pose = compute_pose(models, robot.stance, np.eye(3))
        axes, heights = pose["axis"][1 : joint_count + 1, :2].T, pose["position"][1 : joint_count + 1, 2]
        sides, (lever_ratios, is_hip) = np.zeros((2, 2, joint_count))
        for side, leg in enumerate(robot.legs):
            hips = leg[:HIP_JOINT_COUNT]
            sides[side, leg] = is_hip[hips] = 1
            # The floor's force points from the centre of pressure to the hips, so its lever shrinks towards them.
            lever_ratios[leg] = np.interp(heights[leg], (heights[leg].min(), heights[hips].min()), (1, 0))
        action_per_m = robot.mass * GRAVITY / (robot.kp * robot.action_scale)
        to_tensor = partial(torch.tensor, dtype=torch.float32, device=device)
        self._sides = to_tensor(sides)
        self._pressure_gains = to_tensor(action_per_m * lever_ratios * [axes[1], -axes[0]])
        self._tilt_gains = to_tensor(-models["height"][0] * action_per_m * is_hip * axes)
        self._angle_gains = to_tensor(settings.leg_stiffness_ratio * sides.sum(0) / robot.action_scale)
        self._max_pressure_m = to_tensor(models["half_length"][0] * np.array(MAX_PRESSURE_RATIOS))

    def get_block(self, observation: Tensor, name: str) -> Tensor:
        return observation[:, get_block_slice(self.blocks, name)]

    def compute_action(self, observation: Tensor) -> Tensor:
        settings, to_tensor = self.settings, observation.new_tensor
        amplitude = self.get_block(observation, "clock")[:, 2:]
        imbalance = self.get_block(observation, "imbalance") / terms.IMBALANCE_SCALE
        drift = self.get_block(observation, "drift")[:, :2] / terms.DRIFT_SCALE
        tilt_error = self.get_block(observation, "tilt_error") / terms.TILT_ERROR_SCALE
        tilt_rate = self.get_block(observation, "spin")[:, :2] / terms.SPIN_SCALE
        angle_error = self.get_block(observation, "q_error") / terms.ANGLE_ERROR_SCALE
        load_shares = (1 + self.get_block(observation, "load_share") * to_tensor([1, -1])) / 2
        pressure = torch.lerp(
            imbalance * to_tensor(settings.standing_imbalance_gains),
            imbalance * to_tensor(settings.stepping_imbalance_gains)
            + drift * to_tensor(settings.stepping_drift_gains_s),
            amplitude,
        ).clamp(-self._max_pressure_m, self._max_pressure_m)
        moment = tilt_error * to_tensor(settings.tilt_gains) - tilt_rate * to_tensor(settings.tilt_damping_s)
        balancing = pressure @ self._pressure_gains + moment @ self._tilt_gains
        return load_shares @ self._sides * balancing + self._angle_gains * angle_error

    def sample_observations(self, count: int) -> Tensor:
        """Return random inputs of a stepping or standing robot. The policy learns to ignore all but a few of them."""
        stds = torch.empty(count, 1, device=self.device).uniform_(*INPUT_STD_RANGE)
        observation = stds * torch.randn(count, len(join_blocks(self.blocks)), device=self.device)
        amplitude = (5 * torch.rand_like(stds) - 2).clamp(0, 1)  # 40% stand, and 40% step.
        self.get_block(observation, "clock")[:, 2:] = amplitude
        self.get_block(observation, "load_share").normal_().mul_(0.25 + amplitude).clamp_(-1, 1)
        return observation


def pretrain_policy(policy: MirroredMlp, robot: Robot, settings: PretrainingSettings) -> None:
    """Fit `policy` to the stabiliser's actions."""
    stabiliser = Stabiliser(robot, settings, policy.basis.device)
    policy.weights[0].data.mul_(FIRST_LAYER_SCALE if settings.steps else 1.0)
    optimiser = Soap(policy.parameters(), LEARNING_RATE, MAX_GRADIENT_NORM, policy.hidden_dtype)
    for step in range(settings.steps):
        observation = stabiliser.sample_observations(BATCH_SIZE)
        optimiser.learning_rate = LEARNING_RATE * (1 - step / settings.steps)
        optimiser.minimise_loss(
            functional.mse_loss(policy(observation), stabiliser.compute_action(observation))
        )
