"""A reward term that penalises the mechanical power of the legs.

pliant train --reward-file examples/custom_reward.py
"""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_learning.rewards.table import RewardTerm
from pliant_twin.batch.simulation import BatchSimulation


def compute_leg_power(simulation: BatchSimulation) -> Array:
    """Return each robot's absolute power in the legs' joints, in kW."""
    truth, joints = simulation.truth, simulation.robot.legs.ravel()
    return np.abs(truth["tau"][:, joints] * truth["dq"][:, joints]).sum(axis=1) / 1000


LEG_POWER = RewardTerm("leg_power", compute_leg_power, weight=-1.0, group="legs")
