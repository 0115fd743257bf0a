"""A batch of mismatched robots under one policy, as every evaluation starts it."""

from copy import copy
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pliant_core.policy.bundle import Bundle
from pliant_core.policy.external import ExternalInference
from pliant_core.policy.fitted_wrench import write_fitted_wrenches
from pliant_core.policy.inference import Inference, create_inference
from pliant_core.policy.spec import build_gains
from pliant_core.robot import Robot
from pliant_core.robot.calibration import Calibration
from pliant_twin.batch.simulation import BatchSimulation
from pliant_twin.world.floors import FLOORS, Floor
from pliant_twin.world.mismatch import MismatchRanges

TARE, START = 50, 230
"""Ticks. The robot tares as it would on arming, then takes up its command."""
BUMP_COUNT = 100


@dataclass(frozen=True)
class Conditions:
    """The robots are mismatched, or scatter about `physics`; `NOMINAL` gives the ideal model.

    With `is_calibrated`, each controller gets its robot's calibration with the errors that a fit leaves.
    """

    physics: Calibration | None = None
    is_calibrated: bool = True
    with_residual: bool = True
    wrench_source: Literal["encoder", "fits", "truth"] = "encoder"
    """With the contact fits alone, the latent is zero. With the truth, it is still the encoder's."""


DEFAULT_CONDITIONS = Conditions()


def create_batch(
    robot: Robot,
    bundle: Bundle,
    count: int,
    rng: np.random.Generator,
    conditions: Conditions,
    floor: Floor = "level",
    paired: bool = False,
) -> tuple[BatchSimulation, Inference | ExternalInference]:
    """Return `count` standing robots with full-body collisions, and the policy bound to them."""
    if spec := bundle.manifest.external:
        robot = copy(robot)
        robot.kp, robot.kd = build_gains(spec, robot)
    slope, bumps, mat, slick = (float(floor == name) for name in FLOORS[1:])
    ranges = MismatchRanges(
        uncalibrated_probability=float(not conditions.is_calibrated),
        floor_probabilities=(slope, bumps, mat, slick),
    )
    simulation = BatchSimulation(
        robot,
        count,
        rng,
        settings=bundle.manifest.settings,
        ranges=ranges,
        twin=conditions.physics,
        collisions=True,
        paired=paired,
        bump_count=BUMP_COUNT,
        threads=0,
    )
    inference = create_inference(robot, bundle, simulation.pipeline)
    simulation.pipeline.state["wrench"]["is_unbounded"] = conditions.wrench_source == "truth"
    simulation.reset(np.arange(count), disturbance=0.0)
    return simulation, inference


def run_tick(
    simulation: BatchSimulation, inference: Inference | ExternalInference, conditions: Conditions
) -> None:
    """Run the controllers, and step the physics."""
    pipeline = simulation.pipeline
    inference.run_encoder()
    if conditions.wrench_source == "truth":
        inference.wrench[:] = simulation.truth["wrench"] / pipeline.wrench_unit
    elif conditions.wrench_source == "fits":
        inference.latent[:] = 0
        write_fitted_wrenches(pipeline.state, pipeline.wrench_unit, inference.wrench)
    inference.run_policy(conditions.with_residual)
    simulation.step()


def start_tare_if_due(simulation: BatchSimulation, bundle: Bundle, tick: int) -> None:
    spec = bundle.manifest.external
    if tick == TARE and not (spec and spec.always_steps):
        simulation.pipeline.start_tare()
