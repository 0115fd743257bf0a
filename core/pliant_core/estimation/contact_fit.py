"""For each site, the one force there that best explains the residual.

The wrench head selects among these fits and corrects them. That leaves the network the part that needs
learning (where the contact is) and the model the part that needs precision (how hard).

Each site has a fast fit, by least squares, and a slow one, by a Kalman filter. The slow one averages
footfalls away, and remembers what a swinging leg showed of a push that a standing leg hides.
"""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.base_state import BaseState
from pliant_core.estimation.regressors import (
    ContactEquations,
    compute_row_weights,
    compute_site_regressor,
    load_residual,
)
from pliant_core.estimation.residuals import ResidualState
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import (
    ELBOW,
    HIP,
    SITE_COUNT,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Matrix3,
    Vector3,
    add,
    add_scaled,
    compute_determinant,
    compute_outer_product,
    dot,
    invert_symmetric,
    make_diagonal,
    mul,
    norm,
    rotate,
    rotate_about_z,
    store_vector,
    sub,
    to_vector,
)

FAST, SLOW = range(2)


class ContactFit(Record):
    """The arrays whose first axis has length 2 hold the `FAST` fits and then the `SLOW` ones."""

    equations: ContactEquations
    yaw: float
    covariance: Array = array_field(SITE_COUNT, 3, 3)
    """Of the slow fits."""
    log_likelihood: Array = array_field(SITE_COUNT)
    """What the slow fits have explained recently."""
    force: Array = array_field(2, SITE_COUNT, 3)
    misfit: Array = array_field(2, SITE_COUNT)
    cost: Array = array_field(2, SITE_COUNT)
    """-2 log of the likelihood ratio against the best alternative, which may be no push."""
    probability: Array = array_field(2, SITE_COUNT)
    """Of a push here: against none, and on trunk and legs against each other."""


@compiled
def _build_normal_equations(equations: ContactEquations, row_count: int) -> tuple[Matrix3, Vector3, float]:
    """Return both sides of the normal equations, and the residual's weighted square."""
    gram, projection, squares = make_diagonal(0.0), ZERO, 0.0
    for row in range(row_count):
        weight = equations.weight[row]
        if weight > 0.0:
            column = (equations.regressor[0, row], equations.regressor[1, row], equations.regressor[2, row])
            gram = add_scaled(gram, compute_outer_product(column), weight)
            projection = add(projection, mul(column, weight * equations.residual[row]))
            squares += weight * equations.residual[row] ** 2
    return gram, projection, squares


@compiled
def _rotate_back(vector: Array, cos: float, sin: float) -> None:
    vector[0], vector[1] = cos * vector[0] + sin * vector[1], cos * vector[1] - sin * vector[0]


@compiled
def _predict_slow_fit(
    model: RobotModel, fit: ContactFit, site: int, cos: float, sin: float, is_first: bool
) -> None:
    """Carry a slow fit over a tick. The force keeps its direction in the world while the robot turns."""
    settings, force, covariance = model.settings.estimation, fit.force[SLOW, site], fit.covariance[site]
    retention = 0.0 if is_first else 1 - TICK_S / settings.force_decay_s
    for i in range(3):
        _rotate_back(covariance[i], cos, sin)
    for i in range(3):
        _rotate_back(covariance[:, i], cos, sin)
    _rotate_back(force, cos, sin)
    store_vector(force, mul(to_vector(force), retention))
    growth = mul(to_vector(force), settings.force_growth_ratio / model.force_scale)
    for i in range(3):
        store_vector(
            covariance[i], add(mul(to_vector(covariance[i]), retention**2), mul(growth, growth[i] * TICK_S))
        )
        covariance[i, i] += settings.force_random_walk_n**2 * TICK_S


@compiled
def _correct_slow_fit(
    fit: ContactFit, site: int, gram: Matrix3, projection: Vector3, innovation_ratio: float
) -> float:
    """Update a slow fit, and return how much of the residual's square it had predicted."""
    force, covariance = fit.force[SLOW, site], fit.covariance[site]
    innovation = sub(projection, rotate(gram, to_vector(force)))
    predicted = dot(to_vector(force), add(projection, innovation))
    information = invert_symmetric(
        (to_vector(covariance[0]), to_vector(covariance[1]), to_vector(covariance[2]))
    )
    for i, row in enumerate(invert_symmetric(add_scaled(information, gram, innovation_ratio))):
        store_vector(covariance[i], row)
    store_vector(force, add(to_vector(force), mul(rotate(covariance, innovation), innovation_ratio)))
    return predicted


@compiled
def _fit_site(model: RobotModel, fit: ContactFit, site: int, rate: float) -> None:
    settings, unit, force = model.settings.estimation, 1 / model.force_scale**2, fit.force[FAST, site]
    gram, projection, squares = _build_normal_equations(fit.equations, 6 + model.joint_count)
    squares, predicted = (
        unit * squares,
        unit * _correct_slow_fit(fit, site, gram, projection, settings.innovation_ratio),
    )
    gram = add_scaled(gram, make_diagonal(1.0), 1 / settings.force_prior_n**2)
    store_vector(force, rotate(invert_symmetric(gram), projection))
    explained = unit * dot(projection, to_vector(force))
    # The Occam factor penalises a site that could explain anything, which tells a knee from its hip.
    penalty = math.log(max(compute_determinant(gram) * settings.force_prior_n**6, 1.0))
    # The factor 2 is for the lower noise of an average.
    fit.log_likelihood[site] += rate * (2 * predicted - penalty - fit.log_likelihood[site])
    fit.cost[FAST, site], fit.cost[SLOW, site] = penalty - explained, -fit.log_likelihood[site]
    fit.misfit[FAST, site] = math.log1p(max(squares - explained, 0.0))
    fit.misfit[SLOW, site] += rate * (math.log1p(max(squares - predicted, 0.0)) - fit.misfit[SLOW, site])


@compiled
def _normalise_probabilities(cost: Array, probability: Array, first: int, end: int) -> None:
    min_cost = 0.0
    for site in range(first, end):
        min_cost = min(min_cost, cost[site])
    total = math.exp(min_cost / 2)
    for site in range(first, end):
        cost[site] -= min_cost
        probability[site] = math.exp(-cost[site] / 2)
        total += probability[site]
    for site in range(first, end):
        probability[site] /= total


@compiled
def find_largest_fit(fit: ContactFit, site: int) -> float:
    """Return the size of the largest force fitted on a site's own arm or, for the others, on trunk and legs."""
    largest = 0.0
    for other in range(site % 2, HIP, 2) if site < HIP else range(HIP, SITE_COUNT):
        largest = max(largest, norm(to_vector(fit.force[FAST, other])))
    return max(largest, norm(to_vector(fit.force[SLOW, site])))


@compiled
def fit_contact_forces(
    model: RobotModel, base: BaseState, residuals: ResidualState, fit: ContactFit, is_first: bool
) -> None:
    """Fit every site. The trunk and legs are fitted to what the hands leave of the residual."""
    equations = fit.equations
    load_residual(model, residuals, equations, is_first)
    cos, sin, _ = rotate_about_z((1.0, 0.0, 0.0), base.attitude[2] - fit.yaw)
    fit.yaw = base.attitude[2]
    for order in range(SITE_COUNT):
        site = (order + ELBOW) % HIP if order < HIP else order  # Elbows, hands, then the rest.
        compute_site_regressor(model, base.pose, residuals.airborne, equations, site, is_first)
        compute_row_weights(
            model, residuals.stepping_level, base.support.kneeling_weight, equations.weight, site
        )
        _predict_slow_fit(model, fit, site, cos, sin, is_first)
        _fit_site(
            model, fit, site, 1.0 if is_first else TICK_S / model.settings.estimation.likelihood_filter_s
        )
        if site < ELBOW:
            # A hand's residual is clean, and any lag makes it chatter on a wall.
            store_vector(fit.force[SLOW, site], to_vector(fit.force[FAST, site]))
            for axis in range(3):
                for row in range(6 + model.joint_count):
                    equations.residual[row] -= equations.regressor[axis, row] * fit.force[FAST, site, axis]
    for speed in range(2):
        for site in range(HIP):
            _normalise_probabilities(fit.cost[speed], fit.probability[speed], site, site + 1)
        _normalise_probabilities(fit.cost[speed], fit.probability[speed], HIP, SITE_COUNT)
