"""Commanded postures and hand goals, for teleoperation and tasks."""

from functools import cache
from typing import Any

import numpy as np

from pliant_core.command import Command
from pliant_core.compiled import compiled
from pliant_core.impedance.targets import VirtualTargets, reset_targets
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import HAND, SITE_COUNT
from pliant_core.motion.gait import GaitState
from pliant_core.motion.inverse_kinematics import solve_arm_ik
from pliant_core.motion.leg_reference import LegReference, reset_leg_reference
from pliant_core.motion.postures import POSTURES, PostureName, plan_posture
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.dynamics import PAYLOAD_SIZE
from pliant_core.robot.kinematics import Pose, update_kinematics
from pliant_core.robot.model import build_model
from pliant_core.robot.vectors import store_tilt_rotation

MAX_FOOT_ERROR_RATIO = 0.02
"""Of the pelvis' height."""


def commanded_sites(robot: Robot, command: Command) -> Array:
    """Return where a command puts the sites, (sites, 3) in the heading frame, with the legs as in the stance."""
    return _compute_commanded_pose(robot, command)[1]["point"][:SITE_COUNT]


def solve_hand_posture(robot: Robot, command: Command, side: str, goal_in_heading: Array) -> Array:
    """Return the posture nearest the command's, within the trained range, that brings a hand closest to a goal."""
    q, pose = _compute_commanded_pose(robot, command)
    x, y, z = map(float, goal_in_heading)
    solve_arm_ik(_build_command_model(robot)[0], pose, q, HAND + SIDES.index(side), (x, y, z), 0.04, 40)
    return q


def solve_static_poses(robot: Robot, commands: Array) -> Array:
    """Return the `VirtualTargets` at rest for each row of `commands`. Their `foot_error` tells what is out of reach."""
    targets = VirtualTargets.zeros(len(commands))
    _reset_all_targets(build_model(robot), targets, GaitState.zeros(), LegReference.zeros(), commands)
    return targets


@cache
def find_feasible_postures(robot: Robot) -> tuple[PostureName, ...]:
    """Return the postures whose every keyframe is within the reach of this robot's legs."""
    start, max_error_m = (
        Command().clip_to_ranges(robot),
        MAX_FOOT_ERROR_RATIO * build_model(robot)["height"][0],
    )
    return tuple(
        name
        for name in POSTURES
        if solve_static_poses(robot, plan_posture(robot, name, start).commands)["foot_error"].max()
        < max_error_m
    )


@compiled
def _reset_all_targets(models: Array, targets: Array, gaits: Array, legs: Array, commands: Array) -> None:
    payload, shift = np.zeros(PAYLOAD_SIZE), np.zeros((SITE_COUNT, 3))
    for row in range(len(commands)):
        reset_leg_reference(models[0], legs[0], commands[row])
        reset_targets(models[0], targets[row], gaits[0], legs[0], commands[row], payload, shift)


@cache
def _build_command_model(robot: Robot) -> Array:
    models = build_model(robot)
    count = len(robot.joints)
    models["reach_lower"][0, :count], models["reach_upper"][0, :count] = robot.command_range.T
    return models


def _compute_commanded_pose(robot: Robot, command: Command) -> tuple[Array, Any]:
    q = np.clip(robot.stance if command.posture is None else command.posture, *robot.command_range.T)
    pose = Pose.zeros()[0]
    store_tilt_rotation(pose["rotation"][0], 0.0, float(command.lean))
    update_kinematics(_build_command_model(robot)[0], pose, q, 0, len(q))
    return q, pose
