"""Playback of recorded commands and forces on some robots of a batch."""

import numpy as np

from pliant_core.command import BANDWIDTH
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import SITE_COUNT
from pliant_learning.disturbances.contact_class import TOUCH_FORCE_N
from pliant_learning.disturbances.motions import LEAD_IN_TICKS
from pliant_learning.recorded import RecordedData
from pliant_twin.batch.pushes import MAX_PUSHES, SPRING
from pliant_twin.batch.simulation import BatchSimulation

FORCE_TICKS, RAMP_S = 500, 0.3


class Playback:
    """`sample_command` and `sample_pushes` select a recorded segment with probability `share`."""

    def __init__(
        self, recorded: RecordedData, share: float, max_force_n: float, simulation: BatchSimulation
    ) -> None:
        self.simulation, self.share = simulation, share
        self.max_force_n = max_force_n * simulation.robot.profile.force_scale
        self.commands = np.concatenate(
            [np.zeros((0, simulation.pipeline.command.shape[1])), *recorded.commands]
        )
        self.wrenches = np.concatenate([np.zeros((0, SITE_COUNT, 6)), *recorded.wrenches])
        self.forces = np.linalg.norm(self.wrenches[..., :3], axis=2)
        self.contact_rows = np.flatnonzero(
            self.forces.max(1) > 2 * TOUCH_FORCE_N * simulation.robot.profile.force_scale
        )
        self._age_ticks = np.zeros(simulation.count, int)
        self.command_row, self.wrench_row = np.full((2, simulation.count), -1)

    def sample_command(self, index: int) -> None:
        is_recorded = len(self.commands) and self.simulation.rng.uniform() < self.share
        self.command_row[index] = self.simulation.rng.integers(len(self.commands)) if is_recorded else -1
        self._age_ticks[index] = 0

    def sample_pushes(self, index: int) -> None:
        """Replace a robot's pushes by the forces at the most pushed sites of a segment with contact."""
        rng, pushes = self.simulation.rng, self.simulation.pushes[index]
        self.wrench_row[index] = -1
        if len(self.contact_rows) and rng.uniform() < self.share:
            row = self.wrench_row[index] = max(int(rng.choice(self.contact_rows)) - FORCE_TICKS // 2, 0)
            pushes[:] = 0
            pushes["site"] = np.argsort(self.forces[row : row + FORCE_TICKS].sum(0))[-MAX_PUSHES:]
            # A spring without stiffness gives its force in the heading frame, as it was recorded.
            pushes["kind"], pushes["max_force"] = SPRING, self.max_force_n
            pushes["ramp_s"], pushes["hold_s"] = RAMP_S, FORCE_TICKS * TICK_S - 2 * RAMP_S

    def stop_segments(self, indices: Array) -> None:
        self.command_row[indices] = self.wrench_row[indices] = -1

    def advance_tick(self) -> None:
        simulation = self.simulation
        if not len(self.commands) + len(self.wrenches):
            return
        playing, rows = _advance_rows(self.command_row, len(self.commands))
        simulation.pipeline.command[playing] = self.commands[rows]
        self._age_ticks[playing] += 1
        # A segment starts with a jump, which the policy's own smoothing must take.
        simulation.pipeline.command[playing, BANDWIDTH] *= self._age_ticks[playing] > LEAD_IN_TICKS
        playing, rows = _advance_rows(self.wrench_row, len(self.wrenches))
        wrenches = self.wrenches[rows[:, None], simulation.pushes["site"][playing]]
        simulation.pushes["force"][playing], simulation.pushes["moment"][playing] = (
            wrenches[..., :3],
            wrenches[..., 3:],
        )


def _advance_rows(rows: Array, length: int) -> tuple[Array, Array]:
    playing = np.flatnonzero(rows >= 0)
    rows[playing] = np.minimum(rows[playing] + 1, length - 1)
    return playing, rows[playing]
