"""Sampling the operator's commands. Their distribution is the same throughout a run: there is no curriculum."""

from typing import Any

import numpy as np

from pliant_core.command import RANGES, UPRIGHT_RANGES, Command
from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_learning.disturbances.settings import CommandSampling


def sample_stiffness(rng: np.random.Generator) -> dict[str, Any]:
    """Return both stiffnesses, log-uniform over their ranges, as keyword arguments of `Command`."""
    return {
        name: np.exp(rng.uniform(*np.log(RANGES[name]))) for name in ("hand_stiffness", "pelvis_stiffness")
    }


def sample_posture(robot: Robot, rng: np.random.Generator) -> Array:
    """Return joint angles between the stance and a uniform sample of their command range."""
    return robot.stance + rng.uniform() * (rng.uniform(*robot.command_range.T) - robot.stance)


def sample_command(robot: Robot, rng: np.random.Generator, settings: CommandSampling) -> Command:
    is_walking = bool(rng.uniform() < settings.walk_probability)
    probabilities = {
        name: probability * is_walking
        for name, probability in zip(
            ("forward", "sideways", "turn"), settings.axis_probabilities, strict=True
        )
    } | {"squat": settings.squat_probability, "lean": settings.lean_probability}
    ranges = RANGES if rng.uniform() < settings.bend_probability else UPRIGHT_RANGES
    scalars: dict[str, Any] = {
        name: settings.range_factor * rng.uniform(*ranges[name]) * (rng.uniform() < probability)
        for name, probability in probabilities.items()
    }
    posture = sample_posture(robot, rng) if rng.uniform() < settings.posture_probability else None
    follow = bool(rng.uniform() < settings.follow_probabilities[is_walking])
    return Command(follow=follow, posture=posture, **scalars, **sample_stiffness(rng)).clip_to_ranges(
        robot, ranges
    )
