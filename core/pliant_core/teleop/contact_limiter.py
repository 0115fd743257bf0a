"""Limits the force with which an operator's hand goals press into whatever the robot's hands touch.

A hand is a spring, so a goal at g demands the force K (x − g) on a hand that is measured at x. While the hand is
in contact, its goal is offset to the nearest one whose demand is within the limits. The force estimate only detects
the contact: it lags, so a loop closed on it would overshoot or oscillate.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from pliant_core.control.intents import Drive
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import SATURATED_TORQUE_RATIO
from pliant_core.interfaces.sites import ELBOW, HAND, HIP
from pliant_core.robot import Robot
from pliant_core.robot.squeezing import compute_squeezing_posture
from pliant_core.teleop.arm_solver import ArmSolver

MIN_CONTACT_N = 10.0
MIN_FORCE_N, MAX_FORCE_N = np.array([-35.0, -30.0, -80.0]), np.array([35.0, 30.0, 35.0])
"""On one hand: forward, left and up. The downward limit leaves room for a carried load."""
MAX_NET_HORIZONTAL_N = 45.0
"""On both hands together."""
MAX_SQUEEZE_N = 70.0
"""Between the hands, where it does not load the legs."""
MIN_LIMIT_RATIO, LIMIT_RATIO_RATES = 0.2, (-0.2, 0.1)
"""An arm's limits shrink at the first rate, in 1/s, while one of its joints is saturated, and otherwise recover at
the second. So a joint is saturated for at most a third of the time; the guard's timer grows from a half."""
RELEASE_SPEED = 0.25
"""m/s at which an offset decays once the contact is lost."""
CORRECTION_DECAY_S = 0.15
"""The time constant with which the joints return to the operator's posture once the offset is zero."""
SWIVEL_SQUEEZE_N = 40.0
"""The elbows are fully drawn in at this squeeze, which would otherwise add to a load's torque on them."""
BLOCKING_OFFSETS_M = (0.02, 0.05)
"""Between these net horizontal offsets, the walking speed towards the contact falls to zero."""
BLOCKED_COSINE = 0.3
"""A walk is towards the contact if the cosine between their directions exceeds this."""
SOLVER_ITERATIONS = 2


@dataclass(frozen=True)
class ContactState:
    """The controller's newest measurements, per side, in the heading frame."""

    forces: Array
    """(2, 3) N on each arm. In some postures the estimate gives part of a hand's force to the elbow."""
    positions: Array
    tau: Array
    stiffness: float

    @classmethod
    def from_row(cls, row: np.void) -> ContactState:
        forces = row["estimate/wrench"][:, :3]
        return cls(
            forces[HAND:ELBOW] + forces[ELBOW:HIP],
            row["estimate/site_position"][HAND:ELBOW],
            row["state/tau"],
            float(row["operator/hand_stiffness"]),
        )


class ContactLimiter:
    """It changes nothing while neither hand is in contact."""

    def __init__(self, robot: Robot, solvers: Sequence[ArmSolver]) -> None:
        self._robot, self._solvers = robot, solvers
        self._squeezing_posture = compute_squeezing_posture(robot)
        self._limit_ratios = np.ones(len(solvers))
        self._corrections = np.zeros(len(robot.joints))
        """rad from the operator's posture to the commanded one."""
        self.offsets = np.zeros((len(solvers), 3))
        """m from the operator's hand goals to the commanded ones, in the heading frame."""

    def limit_posture(self, posture: Array, state: ContactState, level_to_pelvis: Array, dt: float) -> Array:
        """Return the operator's `posture` with each hand's goal offset as far as the limits require."""
        robot, scale = self._robot, self._robot.profile.force_scale
        is_saturated = (np.abs(state.tau) > SATURATED_TORQUE_RATIO * robot.torque_limit)[robot.arms].any(
            axis=1
        )
        self._limit_ratios = np.clip(
            self._limit_ratios + np.where(is_saturated, *LIMIT_RATIO_RATES) * dt, MIN_LIMIT_RATIO, 1.0
        )
        is_touching = np.linalg.norm(state.forces, axis=1) > MIN_CONTACT_N * scale
        decay = math.exp(-dt / CORRECTION_DECAY_S)
        if not (is_touching.any() or self.offsets.any()):
            self._corrections *= decay
            return posture + self._corrections

        squeeze_n = float(min(state.forces[0, 1], -state.forces[1, 1])) / scale
        is_squeezing = squeeze_n > MIN_CONTACT_N
        poses = [solver.compute_pose(posture[solver.joints])[:2] for solver in self._solvers]
        goals = np.array([position for position, _ in poses]) @ level_to_pelvis
        demands = state.stiffness * (state.positions - goals)
        forces = _clip_forces(demands, state.positions, scale * self._limit_ratios, is_touching, is_squeezing)
        self._update_offsets((demands - forces) / state.stiffness, is_touching, dt)

        swivel_ratio = is_squeezing * min(squeeze_n / SWIVEL_SQUEEZE_N, 1.0)
        rest = robot.stance + swivel_ratio * (self._squeezing_posture - robot.stance)
        for solver, (position, rotation), offset in zip(self._solvers, poses, self.offsets, strict=True):
            joints = solver.joints
            if is_squeezing or offset.any():
                start = np.clip(posture[joints] + self._corrections[joints], solver.lower, solver.upper)
                goal = position + level_to_pelvis @ offset
                solution = solver.solve_pose(start, goal, rotation, SOLVER_ITERATIONS, rest[joints])
                self._corrections[joints] = solution - posture[joints]
            else:
                self._corrections[joints] *= decay
        return posture + self._corrections

    def limit_drive(self, drive: Drive) -> Drive:
        """Return `drive` without the velocity towards a contact whose force is already at its limit."""
        offset, velocity = self.offsets[:, :2].sum(axis=0), np.array([drive.forward, drive.sideways])
        size_m = float(np.linalg.norm(offset))
        if not (blocked_ratio := np.interp(size_m, BLOCKING_OFFSETS_M, (0.0, 1.0))):
            return drive
        # The whole velocity is scaled, since a projection would walk the robot in a direction that was not requested.
        if velocity @ offset < -BLOCKED_COSINE * size_m * np.linalg.norm(velocity):
            velocity *= 1 - blocked_ratio
        return replace(drive, forward=float(velocity[0]), sideways=float(velocity[1]))

    def _update_offsets(self, required: Array, is_touching: Array, dt: float) -> None:
        """A hand in contact takes the `required` offset. Any other's decays, and never exceeds that."""
        sizes = np.maximum(np.linalg.norm(self.offsets, axis=1, keepdims=True), 1e-9)
        decayed = self.offsets * np.maximum(1 - RELEASE_SPEED * dt / sizes, 0.0)
        released = np.clip(decayed, np.minimum(required, 0.0), np.maximum(required, 0.0))
        self.offsets = np.where(is_touching[:, None], required, released)


def _clip_forces(
    demands: Array, positions: Array, ratios: Array, is_touching: Array, is_squeezing: bool
) -> Array:
    """Return the (2, 3) forces within the limits, which `ratios` scales per arm.

    A squeeze is limited apart from the net force, so that a held object keeps its stiffness sideways.
    It acts along the line between the hands: in any other direction it would twist the object out of them.
    """
    forces = np.clip(demands, np.outer(ratios, MIN_FORCE_N), np.outer(ratios, MAX_FORCE_N))
    (left_n, right_n), ratio, squeeze_n = demands[:, 1], ratios.min(), 0.0
    if is_squeezing:
        squeeze_n = min((left_n - right_n) / 2, ratio * MAX_SQUEEZE_N)
        forces[:, 1] = np.clip(left_n + right_n, ratio * MIN_FORCE_N[1], ratio * MAX_FORCE_N[1]) / 2
    net_n = float(np.linalg.norm(forces[is_touching, :2].sum(axis=0)))
    forces[is_touching, :2] *= min(ratios.max() * MAX_NET_HORIZONTAL_N / max(net_n, 1e-9), 1.0)
    span = positions[0] - positions[1]
    return forces + np.outer((squeeze_n, -squeeze_n), span / max(float(np.linalg.norm(span)), 1e-9))
