"""The contact fits' wrench estimate, in the layout and units of the encoder's output."""

from pliant_core.compiled import compiled
from pliant_core.estimation.wrench import write_fitted_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import SITE_COUNT


@compiled
def write_fitted_wrenches(states: Array, wrench_unit: Array, wrenches: Array) -> None:
    """Fill `wrenches`, (robots, sites, 6), from an array of `PipelineState`."""
    for index in range(len(states)):
        write_fitted_wrench(states[index].estimator.fit, wrenches[index])
        for site in range(SITE_COUNT):
            for row in range(6):
                wrenches[index, site, row] /= wrench_unit[row]
