"""Short predictions by the twin, which find its delay and its soles, and give the gap by which a fit is judged."""

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.robot import Robot
from pliant_core.robot.calibration import Calibration
from pliant_twin.compare.replica import HISTORY_TICKS, HORIZON_TICKS, Replica, stack_motor_commands
from pliant_twin.world.builder import MOTOR_STEP_S

SEARCH_WINDOW_COUNT = 40
GAP_WINDOW_COUNT = 120
DELAY_HORIZON_TICKS = 10
SOLE_INSETS = (0.0, 0.1, 0.2, 0.3)
MAX_SOLE_GAP_RATIO = 0.97
"""A rounded sole must bring the gap down to this share of what the model's own gives."""


def compute_prediction_errors(
    robot: Robot,
    calibration: Calibration,
    stretches: Array,
    window_count: int,
    signal: str = "q",
    tick_count: int = HORIZON_TICKS,
) -> Array:
    """Return (windows, ticks, joints): the twin's `q` or `dq` minus the measured one, over evenly spread windows."""
    starts = range(HISTORY_TICKS, stretches.shape[1] - HORIZON_TICKS, HORIZON_TICKS)
    total = len(stretches) * len(starts)
    replica, errors = Replica(robot, calibration), []
    for window in np.linspace(0, total - 1, min(window_count, total)).astype(int):
        rows, start = stretches[window // len(starts)], starts[window % len(starts)]
        commands, predicted = stack_motor_commands(rows), []
        replica.set_state(rows[start])
        for tick in range(tick_count):
            replica.step(commands[: start + tick + 1])
            predicted.append(getattr(replica.reading, signal))
        errors.append(predicted - rows[f"state/{signal}"][start + 1 : start + 1 + tick_count])
    return np.array(errors)


def compute_prediction_gap(
    robot: Robot, calibration: Calibration, stretches: Array, window_count: int = GAP_WINDOW_COUNT
) -> float:
    """Return the root mean square error of the predicted angles."""
    return float(
        np.sqrt(np.mean(compute_prediction_errors(robot, calibration, stretches, window_count) ** 2))
    )


def fit_sole_inset(robot: Robot, calibration: Calibration, stretches: Array) -> float | None:
    """Return the `sole_inset` that predicts best, or None if the model's own soles do about as well."""

    def compute_cost(inset: float | None) -> float:
        twin = msgspec.structs.replace(calibration, sole_inset=inset)
        return compute_prediction_gap(robot, twin, stretches, SEARCH_WINDOW_COUNT) * (
            MAX_SOLE_GAP_RATIO if inset is None else 1
        )

    return min((None, *SOLE_INSETS), key=compute_cost)


def fit_delay(
    robot: Robot, calibration: Calibration, stretches: Array, lag_ticks: int
) -> tuple[float, float]:
    """Return the delay at which the twin's legs accelerate, tick by tick, as the robot's did, and its uncertainty.

    It includes the sensors' own. `lag_ticks` is the age of the command that the reported torque follows, which leaves
    one tick to search. In slow motion a delay acts as damping does, so only the quick changes count.
    """
    steps = round(TICK_S / MOTOR_STEP_S)
    delays_s = MOTOR_STEP_S * np.arange(max((lag_ticks - 1) * steps - 1, 0), max(lag_ticks, 1) * steps + 1)
    twins = (msgspec.structs.replace(calibration, delay_s=float(delay_s)) for delay_s in delays_s)
    errors = np.array(
        [
            compute_prediction_errors(
                robot, twin, stretches, 2 * SEARCH_WINDOW_COUNT, "dq", DELAY_HORIZON_TICKS
            )
            for twin in twins
        ]
    )
    sizes = np.abs(np.diff(errors, axis=2)).mean(axis=2)[:, :, robot.legs.ravel()]

    def find_best_delay(windows: Array) -> float:
        return float(delays_s[np.log(sizes[:, windows].mean(axis=1)).mean(axis=1).argmin()])

    delay_s = find_best_delay(np.arange(sizes.shape[1]))
    bootstrap = np.random.default_rng(0).integers(sizes.shape[1], size=(200, sizes.shape[1]))
    spread_s = np.percentile([abs(find_best_delay(windows) - delay_s) for windows in bootstrap], 95)
    return delay_s, float(np.hypot(spread_s, MOTOR_STEP_S))
