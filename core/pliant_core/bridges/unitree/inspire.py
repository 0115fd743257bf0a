"""Inspire hands, through Unitree's service for them. It uses only `q`, from 0 (closed) to 1 (open)."""

import math
import time

import numpy as np

from pliant_core.bridges.unitree.dds import Participant
from pliant_core.bridges.unitree.wire import HAND_MOTOR_COMMAND, HAND_MOTOR_STATE
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot

COMMAND_TOPIC, STATE_TOPIC = "rt/inspire/cmd", "rt/inspire/state"
_HAND = ("little", "ring", "middle", "index", "thumb_bend", "thumb_rotation")
MOTORS = tuple(f"{side}_{name}" for side in ("right", "left") for name in _HAND)
"""The end-effector joint of each motor slot."""
MAX_STATE_AGE_S = 0.5


class InspireHands:
    """Writes nothing until its first command. Vectors are closures, in the order of `robot.effector_joints`."""

    def __init__(self, robot: Robot, participant: Participant, timeout_s: float) -> None:
        if unknown := [name for name in robot.effector_joints if name not in MOTORS]:
            raise PliantError(
                f"This bridge drives Inspire hands, which have no joint {unknown[0]}; theirs are {', '.join(_HAND)}."
            )
        self._participant, self._slots = participant, [MOTORS.index(name) for name in robot.effector_joints]
        self._writer = participant.create_writer(
            participant.create_topic(COMMAND_TOPIC, "MotorCmds_", "unitree_go")
        )
        self._reader = participant.create_reader(
            participant.create_topic(STATE_TOPIC, "MotorStates_", "unitree_go")
        )
        self._openings, self._state_s = np.ones(len(MOTORS)), -math.inf
        self._is_commanded = False
        deadline_s = time.monotonic() + timeout_s
        while np.isnan(self.read_closures()).any():
            if time.monotonic() > deadline_s:
                raise PliantError(
                    f"No hands published {STATE_TOPIC} within {timeout_s:g} s. Start Unitree's service for them."
                )
            time.sleep(0.01)

    def read_closures(self) -> Array:
        """Return the measured closures, or NaN while the hands are silent. That is no reason to drop the robot."""
        states = self._participant.take_sequence(self._reader, HAND_MOTOR_STATE)
        if states is not None and len(states) == len(MOTORS) and np.isfinite(states["q"]).all():
            self._openings, self._state_s = np.clip(states["q"].astype(float), 0.0, 1.0), time.monotonic()
        is_fresh = time.monotonic() - self._state_s < MAX_STATE_AGE_S
        return 1 - self._openings[self._slots] if is_fresh else np.full(len(self._slots), np.nan)

    def write_closures(self, closures: Array) -> None:
        """Command the profile's joints. Any other motor is commanded to where it is."""
        commands = np.zeros(len(MOTORS), HAND_MOTOR_COMMAND)
        commands["q"] = self._openings
        commands["q"][self._slots] = 1 - closures
        self._participant.write_sequence(self._writer, commands)
        self._is_commanded = True

    def halt_fingers(self) -> None:
        """End any commanded motion where it is. Opening would drop what the hands hold."""
        if self._is_commanded:
            self.write_closures(1 - self._openings[self._slots])
            self._is_commanded = False
