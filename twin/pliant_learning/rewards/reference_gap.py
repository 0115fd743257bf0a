"""The distance of the policy's torques from the reference controller's, for a reward term."""

from contextlib import suppress

import numpy as np

from pliant_core.command import HAND_STIFFNESS, PELVIS_STIFFNESS, POSTURE, ROLL, SQUAT
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.reference import Goal, ReferenceController, site_stiffness
from pliant_core.reference.goal import plan_supports
from pliant_twin.batch.simulation import BatchSimulation

SOLVE_INTERVAL_TICKS, BATCH_INTERVAL_TICKS = 96, 16
"""Ticks between one robot's solves, and between batches of solves: an isolated solve takes about twice as long."""


class ReferenceGap:
    def __init__(self, simulation: BatchSimulation) -> None:
        self.simulation, self.controller = simulation, ReferenceController(simulation.robot)
        self.joints = np.r_[simulation.robot.legs.ravel(), simulation.robot.waist]

    def update_gaps(self, tick: int, gaps: Array) -> None:
        """Update the `gaps` due at `tick`: the mean difference in legs and waist, relative to their limits."""
        simulation, robot = self.simulation, self.simulation.robot
        count, qpos, qvel = len(robot.joints), simulation.batch.qpos, simulation.batch.qvel
        if tick % BATCH_INTERVAL_TICKS:
            return
        for index in range(
            tick % SOLVE_INTERVAL_TICKS // BATCH_INTERVAL_TICKS,
            simulation.count,
            SOLVE_INTERVAL_TICKS // BATCH_INTERVAL_TICKS,
        ):
            truth, gait = simulation.truth[index], simulation.pipeline.state["gait"][index]
            legs = simulation.pipeline.state["legs"]["value"][index]
            targets, wrench = truth["targets"], truth["effective_wrench"]
            command = targets["command"]
            goal = Goal(
                posture=np.r_[
                    targets["q"][: robot.legs.size], command[POSTURE + robot.legs.size : POSTURE + count]
                ],
                height=simulation.pipeline.models["height"][0] - command[SQUAT],
                sites=targets["commanded"],
                stiffness=site_stiffness(command[HAND_STIFFNESS], wrench),
                pelvis_stiffness=command[PELVIS_STIFFNESS],
                lean=targets["pitch"],
                velocity=tuple(targets["velocity"]),
                stepping=gait["amplitude"],
                pressure_centre=targets["pressure"][:2] if legs[:ROLL].any() else None,
            )
            with suppress(PliantError):  # A state with no solution keeps its last gap.
                tau = self.controller.solve(
                    qpos[index], qvel[index], plan_supports(legs, gait["lifted"] == 0), goal, wrench
                ).tau
                gaps[index] = np.mean((np.abs(tau - truth["tau"][:count]) / robot.torque_limit)[self.joints])
