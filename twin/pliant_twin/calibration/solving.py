"""Robust linear least squares with a prior, and an uncertainty that allows for errors that persist."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student

from pliant_core.interfaces.arrays import Array

HUBER_STDS = 2.5
"""A residual beyond this many deviations counts less."""


@dataclass(frozen=True)
class LinearFit:
    values: Array
    uncertainty: Array
    """Half the width of a 95% interval."""


def fit_linear(design: Array, target: Array, prior: Array, groups: Array, min_noise: float) -> LinearFit:
    """Fit `design @ values = target`, with values of mean 0 and covariance `prior`.

    Equations of one group may share an error, so the uncertainty adds the jackknife's spread over the groups.
    """
    precision = np.linalg.inv(prior)
    values: Array = np.zeros(len(prior))
    for _ in range(5):
        residual = np.abs(target - design @ values)
        noise = max(1.25 * residual.mean(), min_noise)
        weighted = design.T * np.minimum(1, HUBER_STDS * noise / np.maximum(residual, 1e-12)) / noise**2
        normal, projection = weighted @ design + precision, weighted @ target
        values = np.linalg.solve(normal, projection)
    jackknife = []
    for group in np.unique(groups):
        rows = groups == group
        jackknife.append(
            np.linalg.solve(
                normal - weighted[:, rows] @ design[rows], projection - weighted[:, rows] @ target[rows]
            )
        )
    count = len(jackknife)
    spread = (count - 1) * np.var(jackknife, axis=0) * student.ppf(0.975, max(count - 1, 1)) ** 2
    return LinearFit(values, np.sqrt(4 * np.diag(np.linalg.inv(normal)) + spread))
