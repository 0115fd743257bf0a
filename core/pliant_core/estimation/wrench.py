"""The published wrench estimate: bounded by the contact fits, filtered, and with its uncertainty."""

import math

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.contact_fit import FAST, SLOW, ContactFit, find_largest_fit
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import (
    ELBOW,
    HAND,
    HIP,
    SITE_COUNT,
    TORSO,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Vector3,
    add,
    clip,
    dot,
    get_moment,
    limit_norm,
    mul,
    norm,
    store_wrench,
    sub,
    to_vector,
)

ARM_REGION, LEG_REGION, TRUNK_REGION = range(3)
STD_FILTER_S = 0.15
REJECTED_FIT_WEIGHT = 0.05


class WrenchEstimate(Record):
    raw: Array = array_field(SITE_COUNT, 6)
    """The input of `update_wrench_estimate`, in N and N m."""
    filtered: Array = array_field(SITE_COUNT, 6)
    force_std: Array = array_field(SITE_COUNT, 3)
    confidence: Array = array_field(SITE_COUNT)
    """From 0 to 1: the share of each site's estimate that moves the targets."""
    effective: Array = array_field(SITE_COUNT, 6)
    """What moves the targets: `filtered`, less the deadband, times `confidence`."""
    sustained_force_n: float
    """The horizontal force on trunk and legs, as far as it has risen slowly."""
    is_unbounded: bool
    """An evaluation that supplies the true wrench needs no support from the fits."""


@compiled
def get_region(site: int) -> int:
    return ARM_REGION if site < HIP else LEG_REGION if site < TORSO else TRUNK_REGION


@compiled
def compute_systematic_std(model: RobotModel, region: int) -> float:
    """Return the error in N that the model leaves, which depends on whether the robot is calibrated."""
    settings = model.settings.wrench
    factor = 1.0 if model.is_calibrated else settings.uncalibrated_std_factor
    return settings.systematic_std_n[region] * factor * model.force_scale


@compiled
def _filter_vector(old: Vector3, new: Vector3, filter_s: float, limit: float, max_step: float) -> Vector3:
    if not abs(new[0]) + abs(new[1]) + abs(new[2]) < 1e30:
        return old
    return add(old, limit_norm(mul(sub(limit_norm(new, limit), old), TICK_S / filter_s), max_step))


@compiled
def _sum_body_forces(estimate: WrenchEstimate) -> Vector3:
    force = ZERO
    for site in range(HIP, SITE_COUNT):
        force = add(force, to_vector(estimate.filtered[site]))
    return force


@compiled
def _compute_leg_variance(
    model: RobotModel, fit: ContactFit, estimate: WrenchEstimate, site: int, axis: int
) -> float:
    """Return what a hip or knee adds: a standing leg hides a push along its shin, and may misplace another."""
    settings, force, body_force = (
        model.settings.wrench,
        to_vector(estimate.filtered[site]),
        _sum_body_forces(estimate),
    )
    share = min(norm(force) / max(norm(body_force), 1.0), 1.0)
    hidden = settings.leg_covariance_ratio * fit.covariance[site, axis, axis] * model.force_scale**2
    misplaced = math.sqrt(share) * (body_force[axis] - force[axis]) ** 2
    return hidden + misplaced + (settings.leg_relative_std * norm(body_force)) ** 2


@compiled
def _update_force_std(
    model: RobotModel,
    fit: ContactFit,
    estimate: WrenchEstimate,
    site: int,
    stepping_level: float,
    muted: float,
) -> None:
    """The variance is the model's systematic error, plus the estimate's distance from the site's fits.

    The latter counts fully as far as the estimate has adopted the fit, and a little as far as the fit is probable.
    """
    settings, force = model.settings.wrench, to_vector(estimate.filtered[site])
    systematic, size = compute_systematic_std(model, get_region(site)), norm(force)
    adopted = min(size / max(norm(to_vector(fit.force[SLOW, site])), systematic), 1.0)
    weight = settings.fit_std_factor**2 * max(adopted, REJECTED_FIT_WEIGHT * fit.probability[SLOW, site])
    # An untouched site's estimate is gated to zero, so the model's error barely reaches it.
    shared = max(adopted, 0.1) * systematic**2 * (1 + stepping_level) + (settings.relative_std * size) ** 2
    shared += muted * (model.settings.estimation.force_prior_n * model.force_scale) ** 2
    for axis in range(3):
        spread = (
            settings.covariance_ratio
            * fit.covariance[site, axis, axis]
            * model.force_scale**2
            * (site >= ELBOW)
        )
        distance = (fit.force[SLOW, site, axis] - force[axis]) ** 2 + (
            fit.force[FAST, site, axis] - force[axis]
        ) ** 2 / 4
        previous = estimate.force_std[site, axis] ** 2
        variance = shared + weight * (spread + distance)
        if get_region(site) == LEG_REGION:
            variance += _compute_leg_variance(model, fit, estimate, site, axis)
        estimate.force_std[site, axis] = math.sqrt(previous + (variance - previous) * TICK_S / STD_FILTER_S)


@compiled
def _update_body_weight(model: RobotModel, estimate: WrenchEstimate, urgency: float) -> float:
    settings, force = model.settings.balance, _sum_body_forces(estimate)
    size = math.hypot(force[0], force[1])
    max_rise = settings.sustained_force_rate_n_s * model.force_scale * TICK_S
    estimate.sustained_force_n = min(size, estimate.sustained_force_n + max_rise)
    return 1 - settings.recovery_mute_ratio * urgency * (1 - estimate.sustained_force_n / max(size, 1e-9))


@compiled
def _restore_squeeze(model: RobotModel, fit: ContactFit, estimate: WrenchEstimate) -> None:
    """Blend the hands' own fits into `raw` while both are pressed outward, as by a box between them.

    Training has almost no such load, and the wrench head may gate it to zero, which would drop the box.
    A force that the head has given to an elbow stays there.
    """
    min_squeeze_n = model.settings.wrench.min_squeeze_n * model.force_scale
    squeeze_n = min(fit.force[FAST, HAND, 1], -fit.force[FAST, HAND + 1, 1])
    if squeeze_n <= min_squeeze_n or estimate.is_unbounded:
        return
    for side in range(2):
        fitted, raw = to_vector(fit.force[FAST, HAND + side]), estimate.raw[HAND + side]
        elbow_share = min(2 * norm(to_vector(estimate.raw[ELBOW + side])) / norm(fitted), 1.0)
        weight = min(2 * (squeeze_n / min_squeeze_n - 1), 1.0) * (1 - elbow_share)
        for axis in range(3):
            raw[axis] += weight * (fitted[axis] - raw[axis])


@compiled
def update_wrench_estimate(
    model: RobotModel,
    fit: ContactFit,
    estimate: WrenchEstimate,
    stepping_level: float,
    kneeling_weight: float,
    urgency: float,
) -> None:
    """Take in `estimate.raw`. With `urgency`, a sudden force on trunk and legs does not reach the targets."""
    settings, body_weight = model.settings.wrench, _update_body_weight(model, estimate, urgency)
    max_step = settings.max_force_step_n * model.force_scale
    _restore_squeeze(model, fit, estimate)
    for site in range(SITE_COUNT):
        raw, old, region = estimate.raw[site], estimate.filtered[site], get_region(site)
        muted = kneeling_weight * (region != ARM_REGION)
        for row in range(6):
            raw[row] *= 1 - muted
        limit, filter_s = settings.max_force_n[region] * model.force_scale, settings.filter_s[region]
        supported = (
            1.25 * find_largest_fit(fit, site) + settings.unsupported_force_n[region] * model.force_scale
        )
        # The bound falls as `raw` exceeds `supported`, and is 0 at twice that.
        bound = limit if estimate.is_unbounded else clip(2 * supported - norm(to_vector(raw)), 0.0, limit)
        force = _filter_vector(to_vector(old), to_vector(raw), filter_s, bound, max_step)
        moment = _filter_vector(get_moment(old), get_moment(raw), filter_s, 0.12 * limit, 0.3 * max_step)
        store_wrench(old, force, moment)
        _update_force_std(model, fit, estimate, site, stepping_level, muted)
        deadband = settings.deadband_stds * compute_systematic_std(model, region)
        weight = estimate.confidence[site] * (1.0 if region == ARM_REGION else body_weight)
        shrinkage = max(1 - deadband**2 / max(dot(force, force), 1e-12), 0.0)
        store_wrench(estimate.effective[site], mul(force, weight * shrinkage), mul(moment, weight))


@compiled
def write_fitted_wrench(fit: ContactFit, wrench: Array) -> None:
    """Write the estimate that needs no encoder: each site's slow fit, weighted by its probability."""
    for site in range(SITE_COUNT):
        probability = fit.probability[SLOW, site]
        if site < HIP:  # A hand and its elbow explain the same torques, so the likelier one takes the force.
            probability *= fit.log_likelihood[site] >= fit.log_likelihood[(site + ELBOW) % HIP]
        store_wrench(wrench[site], mul(to_vector(fit.force[SLOW, site]), probability), ZERO)
