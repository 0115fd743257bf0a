"""A routine that moves every joint enough to be calibrated, made of commands that an operator could give."""

import numpy as np

from pliant_core.command import Command
from pliant_core.control.intents import PlayClip
from pliant_core.robot import Robot

STANDING_S = 70.0
WALKING_S = 54.0
FADE_S = 2.0
RATE_HZ = 10.0
MAX_JOINT_SPEED = 0.9
"""rad/s."""
RANGE_RATIO = 0.85
MAX_SWING_RAD = 1.1
SQUAT_M = 0.2
WALKING_SQUAT_M = 0.04
WALKING_SWING_RATIO = 0.4
"""An uncalibrated robot walks less surely, so its upper body moves less meanwhile."""
LEAN_RAD = 0.25
WALK = ((0.25, 0, 0), (0, 0, 0.35), (0, 0, -0.35), (-0.25, 0, 0), (0, 0.12, 0), (0, -0.12, 0))
"""The walk's velocities, in turn. Each round ends where it began, and keeps within a metre of there."""
WALK_SEGMENT_S = 2.0


def generate_excitation(robot: Robot, walking: bool = False) -> list[Command]:
    """Return a command for every tenth of a second. It starts and ends in the stance, inside the trained range."""
    duration_s = STANDING_S + walking * WALKING_S
    below, above = np.minimum(
        RANGE_RATIO * np.abs(robot.command_range - robot.stance[:, None]), MAX_SWING_RAD
    ).T
    # Each joint has its own frequency, which also varies, so that speed and acceleration can be told apart.
    ratios = 0.7 + 0.3 * (np.arange(len(robot.joints)) * 0.618 % 1)
    frequencies = ratios * np.minimum(MAX_JOINT_SPEED / np.maximum((above + below) / 2, 1e-3) / 1.3, 4.0)
    walk_s = (WALKING_S - FADE_S) // (WALK_SEGMENT_S * len(WALK)) * WALK_SEGMENT_S * len(WALK)
    commands = []
    for time_s in (np.arange(round(duration_s * RATE_HZ) + 1) / RATE_HZ).tolist():
        fade, standing = (
            float(np.clip(min(time_s, end_s - time_s) / (3 * FADE_S), 0, 1))
            for end_s in (duration_s, STANDING_S)
        )
        wave = np.sin(frequencies * (0.75 * time_s + 0.5 * np.sin(0.5 * time_s)))
        is_walking = walking and 0 <= time_s - STANDING_S < walk_s
        forward, sideways, turn = (
            WALK[int((time_s - STANDING_S) / WALK_SEGMENT_S) % len(WALK)] if is_walking else (0, 0, 0)
        )
        depth_m = standing * SQUAT_M + (fade - standing) * WALKING_SQUAT_M
        command = Command(
            forward=forward,
            sideways=sideways,
            turn=turn,
            squat=depth_m * (1 - np.cos(1.3 * time_s)) / 2,
            lean=standing * LEAN_RAD * (1 - np.cos(0.9 * time_s)) / 2,
            posture=robot.stance
            + (standing + (fade - standing) * WALKING_SWING_RATIO)
            * ((above - below) / 2 + (above + below) / 2 * wave),
        )
        commands.append(command.clip_to_ranges(robot))
    return commands


def make_excitation_clip(robot: Robot, walking: bool = False) -> PlayClip:
    """Return the intent that plays the routine. The controller keeps it slow and clear of the body."""
    frames = np.array([command.to_vector(robot) for command in generate_excitation(robot, walking)], "<f4")
    return PlayClip("excitation", RATE_HZ, frames.tobytes())
