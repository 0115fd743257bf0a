"""The plant behind the link."""

import math

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.driver import Driver, Reading
from pliant_core.link.limits import damping
from pliant_core.link.messages import TwinRequest
from pliant_core.robot import Robot
from pliant_core.robot.calibration import NOMINAL, Calibration
from pliant_twin.simulation.plant import Plant
from pliant_twin.world.floors import Floor
from pliant_twin.world.mismatch import perturb_calibration, sample_robot

TWIN_WATCHDOG_S = 0.25
"""Longer than a bridge's, since a twin shares its computer with the window and with training."""


class TwinDriver(Driver):
    """Drives a `Plant` for an `Endpoint`."""

    kind = "twin"
    clamps_torque = drives_end_effectors = True
    extras = ("push", "hoist", "reset", "stage", "cue", "fault")

    def __init__(self, plant: Plant) -> None:
        super().__init__(plant.robot)
        self.plant = plant
        self.damp()

    def time_s(self) -> float:
        return self.plant.time_s

    def read(self) -> Reading:
        fault = "the simulation diverged, and was reset" if self.plant.diverged else ""
        return Reading(
            self.plant.read_sensors(),
            fault,
            truth=self.plant.compute_truth(),
            simulated_fault=self.plant.fault.kind,
            clock_step_s=self.plant.fault.clock_step_s,
            end_effector=self.plant.fingers.closures.tolist() or None,
        )

    def write(self, motors: Array, balancing: bool) -> None:
        self._motors, self._balancing = motors, balancing

    def write_end_effector(self, closures: Array) -> None:
        self.plant.fingers.targets = closures

    def damp(self) -> None:
        self.plant.fingers.targets = self.plant.fingers.closures
        self._motors, self._balancing = damping(self.robot), False

    def advance(self) -> None:
        self.plant.step(self._motors, self._balancing)

    def handle(self, request: TwinRequest) -> None:
        self.plant.handle_request(request)


def make_plant(
    robot: Robot,
    physics: Calibration = NOMINAL,
    seed: int = 0,
    randomise: bool = False,
    floor: Floor = "level",
) -> Plant:
    """Return the plant of `pliant twin`. With `randomise`, the seed also draws its physics and its yaw."""
    if not randomise:
        return Plant(robot, physics, seed, floor=floor)
    physics, rng = _sample_physics(robot, physics, seed)
    return Plant(robot, physics, seed, yaw=rng.uniform(-math.pi, math.pi), floor=floor)


def simulate_calibration(robot: Robot, seed: int) -> Calibration:
    """Return the parameters of the twin that `seed` draws, with the errors that a calibration leaves."""
    physics, _ = _sample_physics(robot, NOMINAL, seed)
    return perturb_calibration(physics, robot, np.random.default_rng(seed), 1.0)


def _sample_physics(robot: Robot, physics: Calibration, seed: int) -> tuple[Calibration, np.random.Generator]:
    rng = np.random.default_rng([seed, 1])
    return sample_robot(robot, rng) if physics == NOMINAL else perturb_calibration(
        physics, robot, rng, 1.0
    ), rng
