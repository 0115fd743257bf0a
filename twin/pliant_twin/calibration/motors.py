"""Each motor's real stiffness and damping, from the torque that it reports. This needs no IMU.

tau - tau_sent = kp (q_sent - q) + kd (dq_sent - dq) + offset,    with the command of `lag` rows before.
"""

from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_twin.calibration.result import Estimate
from pliant_twin.calibration.solving import fit_linear
from pliant_twin.calibration.stretches import Stretches
from pliant_twin.compare.replica import HISTORY_TICKS

MAX_LAG_S = 0.06
SATURATION_RATIO = 0.95
MIN_SIGNAL_RATIO = 2.0
"""A gain is determined only if its term is this many times the residual: noise alone would bias it to 0."""


@dataclass(frozen=True)
class MotorFit:
    """The gaps are of the held-out torques, in N m."""

    estimates: list[Estimate]
    lag: int
    gap_before: float
    gap_after: float


def fit_motors(robot: Robot, stretches: Stretches) -> MotorFit | None:
    """Start from the recorded gains, or else from the profile's. A log without targets and speeds gives None."""
    rows = stretches.fitted
    if not {"motor/q", "state/dq"} <= set(rows.dtype.names or ()):
        return None
    start = np.column_stack(
        [_get_commanded_gain(rows, "motor/kp", robot.kp), _get_commanded_gain(rows, "motor/kd", robot.kd)]
    )
    lags = range(min(round(MAX_LAG_S / stretches.period_s), HISTORY_TICKS) + 1)
    logged = [j for j in range(len(robot.joints)) if len(_build_equations(robot, rows, j, 0)[1]) > 20]
    if not logged:
        return None

    def compute_misfit(lag: int) -> float:
        fits = [_build_equations(robot, rows, joint, lag)[:2] for joint in logged]
        return sum(np.log(np.abs(y - x @ np.linalg.lstsq(x, y)[0]).mean() + 1e-3) for x, y in fits)

    lag, estimates, errors = min(lags, key=compute_misfit), [], []
    for joint in logged:
        design, target, stretch = _build_equations(robot, rows, joint, lag)
        before = np.r_[start[joint], 0]
        prior = np.diag(np.r_[3 * start[joint], 0.02 * robot.torque_limit[joint]] ** 2)
        fit = fit_linear(design, target - design @ before, prior, stretch, 1e-3)
        found = before + fit.values
        signal = np.abs(found) * design.std(axis=0) / max(np.std(target - design @ found), 1e-6)
        is_determined = (fit.uncertainty < [0.1, 0.3, np.inf] * np.abs(found)) & (
            signal >= [MIN_SIGNAL_RATIO, 1, 0]
        )
        after = np.where(is_determined, found, before)
        after[2] = np.median(target - design[:, :2] @ after[:2])
        for index, (name, unit) in enumerate((("stiffness", "N m/rad"), ("motor_damping", "N m s/rad"))):
            fields = before[index], after[index], fit.uncertainty[index], is_determined[index]
            estimates.append(Estimate.create(f"{name}/{robot.joints[joint]}", unit, *fields))
        design, target, _ = _build_equations(robot, stretches.held_out, joint, lag)
        errors.append(target[:, None] - design @ np.c_[before, after])
    gap_before, gap_after = np.sqrt((np.concatenate(errors) ** 2).mean(axis=0)).tolist()
    return MotorFit(estimates, lag, gap_before, gap_after)


def _get_commanded_gain(rows: Array, path: str, default: Array) -> Array:
    if path not in (rows.dtype.names or ()):
        return default
    gain = np.median(np.nan_to_num(rows[path]), axis=(0, 1))
    return np.where(gain > 0, gain, default)


def _build_equations(robot: Robot, rows: Array, joint: int, lag: int) -> tuple[Array, Array, Array]:
    """Return the design, the target and the stretch of each row that is finite and short of the limit."""

    def get_signal(path: str, back: int = 0) -> Array:
        if path not in (rows.dtype.names or ()):
            return np.zeros((len(rows), rows.shape[1] - HISTORY_TICKS))
        return rows[path][:, HISTORY_TICKS - back : rows.shape[1] - back, joint]

    tau = get_signal("state/tau")
    terms = (
        get_signal("motor/q", lag) - get_signal("state/q"),
        get_signal("motor/dq", lag) - get_signal("state/dq"),
        np.ones_like(tau),
    )
    design, target = np.stack(terms, axis=-1), tau - get_signal("motor/tau", lag)
    is_valid = np.isfinite(design.sum(axis=-1) + target) & (
        np.abs(tau) < SATURATION_RATIO * robot.torque_limit[joint]
    )
    return design[is_valid], target[is_valid], np.nonzero(is_valid)[0]
