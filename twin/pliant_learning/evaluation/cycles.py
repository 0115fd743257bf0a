"""The work that the robot does on whoever pushes it round a closed cycle. A passive robot does none."""

from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from pliant_core.command import Command
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import HAND, PELVIS
from pliant_core.policy.bundle import Bundle
from pliant_core.policy.inference import Inference
from pliant_core.robot import Robot
from pliant_core.robot.calibration import NOMINAL
from pliant_twin.batch.pushes import STEADY
from pliant_twin.batch.simulation import BatchSimulation

FORCES_N = {HAND: 25.0, PELVIS: 40.0}
PERIODS_S = (1.0, 2.0, 4.0)
PLANES = tuple((a, b) for a in range(3) for b in range(3) if a != b)
"""Each pair of axes in both senses: an asymmetric stiffness gives energy out in one of the two."""
WARM_UP_S, MEASURED_S = 4.0, 8.0


def measure_cycle_work(robot: Robot, bundle: Bundle, rng: np.random.Generator) -> dict[str, Array]:
    """Return J per cycle of a circling force, (periods, planes), for the hand and the pelvis. Negative is absorbed."""
    cases = list(product(FORCES_N, PERIODS_S, PLANES))
    sites, periods, planes = (np.array(column) for column in zip(*cases, strict=True))
    rows, simulation = (
        np.arange(len(cases)),
        BatchSimulation(
            robot,
            len(cases),
            rng,
            settings=bundle.manifest.settings,
            twin=NOMINAL,
            collisions=True,
            threads=0,
        ),
    )
    inference = Inference(bundle, simulation.pipeline)
    simulation.pipeline.command[:] = Command().to_vector(robot)
    simulation.reset(rows, disturbance=0.0)
    pushes = simulation.pushes[:, 0]
    pushes["kind"], pushes["site"], pushes["ramp_s"], pushes["hold_s"] = STEADY, sites, 1.0, np.inf
    magnitude = np.array([FORCES_N[site] for site in sites]) * robot.profile.force_scale

    def compute_position() -> Array:
        heading = Rotation.from_rotvec(simulation.truth["attitude"] * (0, 0, 1))
        return simulation.batch.qpos[:, :3] + heading.apply(simulation.truth["pose"]["point"][rows, sites])

    work = np.zeros(len(cases))
    for time_s in np.arange(0, WARM_UP_S + MEASURED_S - TICK_S / 2, TICK_S):
        angle, previous_position = 2 * np.pi * time_s / periods, compute_position()
        pushes["force"][rows, planes[:, 0]], pushes["force"][rows, planes[:, 1]] = (
            magnitude * np.cos(angle),
            magnitude * np.sin(angle),
        )
        inference.run_encoder()
        inference.run_policy()
        simulation.step()
        if time_s > WARM_UP_S - TICK_S / 2:
            force = Rotation.from_rotvec(np.outer(pushes["start_yaw"], (0, 0, 1))).apply(
                pushes["force"].copy()
            )
            work -= np.sum(force * (compute_position() - previous_position), axis=1) * periods / MEASURED_S
    return dict(zip(("hand", "pelvis"), work.reshape(len(FORCES_N), len(PERIODS_S), -1), strict=True))
