"""The residual's shift of the equilibria: capped, smoothed, and paid for from an energy tank.

Moving an equilibrium by dδ against a force f puts −f · dδ into the spring. The tank pays for that, and is
charged only by what the virtual dampers dissipate and by moves along the force. Empty, it stops such moves.
"""

from pliant_core.command import HAND_STIFFNESS, PELVIS_STIFFNESS
from pliant_core.compiled import Record, array_field, compiled
from pliant_core.impedance.targets import VirtualTargets, compute_natural_frequency, compute_net_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import HAND, PELVIS, SITE_COUNT
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import ZERO, add, dot, limit_norm, mul, norm, store_vector, sub, to_vector

SHIFTED_SITES = (HAND, HAND + 1, PELVIS)
"""The sites whose equilibria the residual moves."""


class TankState(Record):
    shift: Array = array_field(SITE_COUNT, 3)
    energy: float


@compiled
def update_shift(model: RobotModel, tank: TankState, targets: VirtualTargets, requested: Array) -> None:
    """Move the shift towards `requested`, three values per shifted site in units of `max_shift_m`."""
    settings = model.settings.action
    for index, site in enumerate(SHIFTED_SITES):
        force, rate = to_vector(targets.wrench[site]), to_vector(targets.wrench_rate[site])
        stiffness = targets.command[HAND_STIFFNESS]
        if site == PELVIS:
            force = compute_net_wrench(targets.pose.point, targets.wrench, 0, SITE_COUNT)[0]
            rate = (
                0.0,
                0.0,
                compute_net_wrench(targets.pose.point, targets.wrench_rate, 0, SITE_COUNT)[0][2],
            )
            stiffness = targets.command[PELVIS_STIFFNESS]
        tank.energy += (
            TICK_S * 2 * dot(rate, rate) / (stiffness * compute_natural_frequency(model, targets, site))
        )
        goal = (float(requested[3 * index]), float(requested[3 * index + 1]), float(requested[3 * index + 2]))
        goal = mul(limit_norm(goal, 1.0), settings.max_shift_m) if norm(goal) < 1e30 else ZERO
        step = mul(sub(goal, to_vector(tank.shift[site])), TICK_S / settings.shift_filter_s)
        work = -dot(force, step)
        if work > tank.energy:
            step, work = mul(step, tank.energy / work), tank.energy
        tank.energy = min(tank.energy - work, settings.tank_capacity_j)
        store_vector(tank.shift[site], add(to_vector(tank.shift[site]), step))
