"""The command to grippers and hands, which no policy moves."""

from collections.abc import Sequence

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot


class EndEffectorFilter:
    """Moves each closure towards its goal at the joint's rated speed. A robot with none has empty vectors."""

    def __init__(self, robot: Robot) -> None:
        self._speeds = np.array([joint.speed for joint in robot.effector_joints.values()])
        self.measured: Array = np.full(len(self._speeds), np.nan)
        """The endpoint's newest closures, or NaN."""
        self.command = self._goal = np.zeros(len(self._speeds))

    def set_goal(self, closures: Sequence[float]) -> None:
        """Empty `closures` keep the goal."""
        if not closures:
            return
        if len(closures) != len(self._speeds) or not np.isfinite(closures).all():
            raise PliantError(f"This robot's end effectors take {len(self._speeds)} finite closures.")
        self._goal = np.clip(closures, 0.0, 1.0)

    def advance_closures(self, dt: float, has_control: bool, may_move: bool) -> None:
        """Without control the command follows the measurement, so that taking control moves no finger."""
        if not len(self._speeds):
            return
        if not has_control:
            self.command = np.where(
                np.isfinite(self.measured), np.clip(self.measured, 0.0, 1.0), self.command
            )
        if not may_move:
            self._goal = self.command
        self.command = self.command + np.clip(
            self._goal - self.command, -self._speeds * dt, self._speeds * dt
        )
