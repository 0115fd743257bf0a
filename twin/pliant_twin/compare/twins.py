"""The two kinds of twin: one that predicts from the robot's state, and one with its own controller."""

from collections import deque
from typing import Any

import numpy as np

from pliant_core.command import Command
from pliant_core.interfaces.arrays import Array
from pliant_core.policy.bundle import Bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot import Robot
from pliant_core.robot.calibration import NOMINAL, Calibration
from pliant_twin.compare.replica import HISTORY_TICKS, HORIZON_TICKS, Replica, stack_motor_commands


class Predictor:
    """Applies the robot's motor commands, and restarts from its measured state every `HORIZON_TICKS`."""

    def __init__(self, robot: Robot, physics: Calibration) -> None:
        self.replica = Replica(robot, physics)
        self._command_history = deque[Array](maxlen=HISTORY_TICKS)
        self.ticks = 0
        """Ticks since `reset_history`. While it is 0, the replica predicts nothing."""

    def reset_history(self) -> None:
        self._command_history.clear()
        self.ticks = 0

    def step(self, row: Any, wrench: Array | None) -> None:
        """Advance to the predicted state of the next row."""
        self._command_history.append(stack_motor_commands(row))
        if len(self._command_history) == HISTORY_TICKS:  # The history now covers every delayed command.
            if self.ticks % HORIZON_TICKS == 0:
                self.replica.set_state(row)
            self.replica.step(self._command_history, wrench)
            self.ticks += 1


class ControlledTwin:
    """A twin that starts in its stance and is balanced by its own policy."""

    def __init__(self, robot: Robot, physics: Calibration, bundle: Bundle) -> None:
        self.robot, self.replica, self.policy = (
            robot,
            Replica(robot, physics),
            Policy(robot, bundle, None if physics == NOMINAL else physics),
        )
        self._command_history = deque[Array](maxlen=HISTORY_TICKS)
        self.reset_state()

    def reset_state(self) -> None:
        """Reset the twin to its stance, and reset its policy."""
        self.replica.reset_to_stance()
        self._height = self.replica.world.data.qpos[2]
        self._command_history.clear()
        self.policy.reset()

    @property
    def has_fallen(self) -> bool:
        return self.replica.world.has_fallen(self._height)

    def step(self, command: Command, wrench: Array, row: Any, prefix: str) -> None:
        """Write the current state and policy output into `row`, then advance by a tick."""
        decision = self.policy.step(self.replica.reading, command)
        write_twin_state(self.replica, wrench, row, prefix)
        row[prefix + "estimate/wrench"], row[prefix + "target/position"] = (
            decision.wrench,
            decision.target_position,
        )
        row[prefix + "estimate/foot_wrench"] = decision.foot_wrench
        self._command_history.append(np.array([decision.q, decision.dq, *decision.gains, decision.tau]))
        self.replica.step(self._command_history, wrench)


def write_twin_state(replica: Replica, wrench: Array, row: Any, prefix: str) -> None:
    """Write a replica's state, and the wrench that acts on it, into a row."""
    world = replica.world
    row[prefix + "state/q"], row[prefix + "state/dq"], row[prefix + "state/tau"] = (
        replica.reading.q,
        replica.reading.dq,
        replica.reading.tau,
    )
    row[prefix + "estimate/base_position"] = world.data.qpos[:3]
    row[prefix + "estimate/base_quat_wxyz"] = world.data.qpos[3:7]
    row[prefix + "truth/wrench"] = wrench
