"""The protocol's figures. `docs/method.md` defines each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import HIP, PELVIS
from pliant_core.interfaces.uncertainty import INTERVAL_FACTOR
from pliant_core.robot import Robot
from pliant_learning.evaluation.protocol import (
    END,
    HOLD_END,
    HOLD_START,
    PUSH_START,
    SITE_KINDS,
    Trial,
)
from pliant_learning.evaluation.setup import START

HOLD = slice(HOLD_START, HOLD_END)
SATURATION_RATIO = 0.9


@dataclass(frozen=True)
class Scores:
    """Means over the trials, their standard deviations, overall and per kind of site."""

    overall: dict[str, float]
    spread: dict[str, float]
    per_site: dict[str, dict[str, float]]
    per_site_spread: dict[str, dict[str, float]]
    worst_joint: str
    worst_joint_saturation_pct: float


def compute_trial_metrics(robot: Robot, trials: list[Trial], signals: dict[str, Array]) -> dict[str, Array]:
    """Return each figure per trial. One that is taken from a rollout with a fall is NaN."""
    rows, sites = np.arange(len(trials)), np.array([trial.site for trial in trials])
    pushed = {name: values[HOLD, 0] for name, values in signals.items()}
    is_upright = signals["fallen"].max(0) == 0

    def compute_site_mean(vectors: Array) -> Array:
        return np.linalg.norm(vectors[:, rows, sites], axis=-1).mean(0)

    force_error = pushed["estimate"] - pushed["force"]
    false_force = np.linalg.norm(force_error, axis=-1).mean(0)
    false_force[rows, sites] = np.nan
    reaction = np.abs(pushed["tau"].mean(0) - signals["tau"][HOLD, 1].mean(0))
    free = np.linalg.norm(signals["off_command"][START:, 1][..., [*range(HIP), PELVIS], :], axis=-1)
    half_width = INTERVAL_FACTOR * pushed["force_std"][:, rows, sites]
    metrics = {
        "e_force_cm": 100 * compute_site_mean(pushed["off_command"]),
        "e_imp_cm": 100 * compute_site_mean(pushed["error"]),
        "saturation_pct": 100 * _find_saturated(robot, signals).mean((0, 2)),
        "leg_share_pct": 100 * reaction[:, robot.legs.ravel()].sum(1) / reaction.sum(1),
        "force_error_n": compute_site_mean(force_error),
        "net_force_error_n": np.linalg.norm(force_error.sum(2), axis=-1).mean(0),
        "false_force_n": np.nanmean(false_force, axis=1),
        "interval_coverage_pct": 100 * (np.abs(force_error[:, rows, sites]) <= half_width).mean((0, 2)),
        "interval_n": half_width.mean((0, 2)),
        "shift_cm": 100 * compute_site_mean(pushed["shift"]),
    }
    return {
        "e_free_cm": np.where(is_upright[1], 100 * free.mean((0, 2)), np.nan),
        **{name: np.where(is_upright[0], values, np.nan) for name, values in metrics.items()},
        "success_pct": 100.0 * is_upright[0],
    }


def summarise_trials(robot: Robot, trials: list[Trial], signals: dict[str, Array]) -> Scores:
    metrics = {
        name: np.ma.masked_invalid(values)
        for name, values in compute_trial_metrics(robot, trials, signals).items()
    }
    kinds = np.array([trial.kind for trial in trials])

    def aggregate_metrics(mask: Array, statistic: Callable[[Array], Any]) -> dict[str, float]:
        return {name: float(np.ma.filled(statistic(item[mask]), np.nan)) for name, item in metrics.items()}

    upright = metrics["success_pct"].data > 0
    by_joint = 100 * _find_saturated(robot, signals)[:, upright if upright.any() else slice(None)].mean(
        (0, 1)
    )
    return Scores(
        overall=aggregate_metrics(kinds == kinds, np.mean),
        spread=aggregate_metrics(kinds == kinds, np.std),
        per_site={kind: aggregate_metrics(kinds == kind, np.mean) for kind in SITE_KINDS if kind in kinds},
        per_site_spread={
            kind: aggregate_metrics(kinds == kind, np.std) for kind in SITE_KINDS if kind in kinds
        },
        worst_joint=robot.joints[by_joint.argmax()],
        worst_joint_saturation_pct=float(by_joint.max()),
    )


def _find_saturated(robot: Robot, signals: dict[str, Array]) -> Array:
    return np.abs(signals["tau"][PUSH_START:END, 0]) > SATURATION_RATIO * robot.torque_limit
