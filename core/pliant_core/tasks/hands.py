"""Hand goals for the tasks that use both arms."""

from dataclasses import replace

import numpy as np

from pliant_core.command import Command
from pliant_core.impedance.posture import commanded_sites, solve_hand_posture
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import ELBOW, HAND
from pliant_core.robot import SIDES, Robot

HANDS = slice(HAND, HAND + len(SIDES))
"""Of a per-site array."""


def measure_arm(robot: Robot, side: int) -> tuple[Array, float]:
    """Return a shoulder's position in the stance's heading frame, and the arm's length."""
    sites, model, shoulder = commanded_sites(robot, Command()), robot.rigid_body, np.zeros(3)
    for joint in list(model.supports[2 + int(robot.arms[side, 1])])[:0:-1]:
        shoulder = model.jointPlacements[joint].act(shoulder)
    hand, elbow = sites[HAND + side], sites[ELBOW + side]
    return shoulder, float(np.linalg.norm(hand - elbow) + np.linalg.norm(elbow - shoulder))


def mirror_point(left: Array) -> Array:
    """Return (2, 3): a point for the left hand, and its mirror image for the right."""
    return np.array([left, left * (1, -1, 1)])


def place_hands(robot: Robot, command: Command, goals: Array, seed: Array | None = None) -> Command:
    """Return `command` with the posture that brings the hands nearest to `goals`, (2, 3) in the heading frame.

    It is the one nearest the posture `seed`, or the stance.
    """
    command = replace(command, posture=robot.stance if seed is None else seed)
    for side, goal in zip(SIDES, goals, strict=True):
        command = replace(command, posture=solve_hand_posture(robot, command, side, goal))
    return command
