"""The inputs to a task's scores: the twin's ground truth if available, otherwise the robot's estimates."""

from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.heading import compute_yaw, make_yaw_rotation
from pliant_core.interfaces.states import PolicyOutput
from pliant_core.link.truth import Truth
from pliant_core.robot import SITES
from pliant_core.tasks.records import Basis


@dataclass(frozen=True, slots=True)
class Observation:
    """The most accurate measurements available for one tick."""

    basis: Basis
    force: Array
    """(sites, 3) N, in the heading frame."""
    site_position: Array
    """(sites, 3) m, in the heading frame."""
    base_position: Array
    yaw: float
    measures: dict[str, float]
    """The twin's scene, if it has one."""
    cell_n: float | None
    """The load cell's reading, if it is fresh."""
    fallen: bool

    def compute_world_positions(self) -> Array:
        """Return (sites, 3) m, in the frame of `base_position`."""
        return self.base_position + self.site_position @ make_yaw_rotation(self.yaw).T


def build_observation(policy_output: PolicyOutput, truth: Truth | None, cell_n: float | None) -> Observation:
    """Return a tick's observation, from `truth` if it is complete, otherwise from `policy_output`."""
    if truth and len(truth.wrench) == 2 * len(truth.site_position) == 6 * len(SITES) and truth.base_quat_wxyz:
        force = np.array(truth.wrench).reshape(-1, 6)[:, :3]
        sites, base = np.array(truth.site_position).reshape(-1, 3), np.array(truth.base_position)
        yaw = compute_yaw(truth.base_quat_wxyz)
        return Observation("truth", force, sites, base, yaw, truth.measures, cell_n, truth.fallen)
    force, sites, base = policy_output.wrench[:, :3], policy_output.site_position, policy_output.base_position
    yaw = compute_yaw(policy_output.base_quat_wxyz)
    return Observation("estimate", force.copy(), sites.copy(), base.copy(), yaw, {}, cell_n, False)


class RunningMean:
    """A running mean of numbers or arrays."""

    def __init__(self) -> None:
        self.count = 0
        self._sum: Array = np.zeros(())

    def add(self, value: Array | float) -> None:
        """Add one sample."""
        self.count += 1
        self._sum = self._sum + value

    @property
    def value(self) -> Array:
        """The mean, which is zero before the first sample."""
        return self._sum / max(self.count, 1)

    def to_score_value(self, scale: float = 1.0) -> float | None:
        """Return a scalar mean for a score, or None before the first sample."""
        return scale * float(self.value) if self.count else None
