"""One posture from the stance and back: entering, holding and leaving."""

import math
from typing import Literal

from pliant_core.command import Command
from pliant_core.control.intents import TakePosture
from pliant_core.motion.postures import POSTURES, PostureName, PosturePlayer, plan_posture
from pliant_core.robot import Robot

STILL_S = 0.6
"""The robot stands still for this long before the posture starts, and after it has ended."""
type Phase = Literal["entering", "holding", "leaving"]


class PostureSequence:
    """`advance_posture` returns None while it waits for the robot to stand still."""

    def __init__(self, robot: Robot, intent: TakePosture) -> None:
        self.name: PostureName = POSTURES[POSTURES.index(intent.name)]
        self._robot, self._side = robot, intent.side
        self._hold_s = math.inf if intent.hold_s is None else intent.hold_s
        self.player: PosturePlayer | None = None
        self.held_s = self._still_s = 0.0
        self.is_finished = False

    @property
    def phase(self) -> Phase:
        player = self.player
        if player is None or player.time_s < player.goal_s:
            return "entering"
        return "holding" if player.is_at_goal and player.goal_s > 0 else "leaving"

    def stand_up(self) -> None:
        if self.player:
            self.player.goal_s = 0.0
        else:
            self.is_finished = True

    def stop_at_stable_point(self) -> None:
        """Go to the nearest point at which the robot may stay, and stay there."""
        self._hold_s = math.inf
        if self.player:
            self.player.stop_at_stable_point()
        else:
            self.is_finished = True

    def advance_posture(self, dt: float, command: Command, is_still: bool) -> Command | None:
        """Return the next command. The plan starts from `command`, once the robot `is_still` in its stance."""
        if self.player is None:
            self._still_s = (self._still_s + dt) * is_still
            if self._still_s < STILL_S:
                return None
            self.player, self._still_s = (
                PosturePlayer(plan_posture(self._robot, self.name, command, self._side)),
                0.0,
            )
        player = self.player
        if player.is_at_goal and player.time_s == player.plan.times_s[-1]:
            self.held_s += dt
            if self.held_s >= self._hold_s:
                self.stand_up()
        elif player.is_at_goal and player.goal_s == 0:
            self._still_s += dt
            self.is_finished = self._still_s >= STILL_S
        return Command.from_vector(player.advance_posture(dt))
