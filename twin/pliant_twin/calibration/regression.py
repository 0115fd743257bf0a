"""The maximum a posteriori fit of a `ParameterSet` to the equations of motion, by Gauss-Newton steps."""

from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_twin.calibration.equations import Residuals, compute_net_wrenches, compute_residuals
from pliant_twin.calibration.parameters import LINEAR_TABLES, ParameterSet
from pliant_twin.calibration.samples import Samples
from pliant_twin.calibration.solving import HUBER_STDS

MAX_JACOBIAN_COUNT = 8
STEPS_PER_JACOBIAN = 2
"""A hand's mass multiplies its offset, so further steps on an old Jacobian can diverge."""
CONVERGED_STDS = 1.0
"""The fit ends when a Jacobian's steps move no parameter by more than this many of its deviations."""
DIFFERENCE_STEP = 0.01
"""In prior deviations."""
TORQUE_NOISE_RATIO = 0.004
"""Of a joint's torque limit."""
WRENCH_NOISE = np.array([2.0, 2.0, 4.0, 1.0, 1.0, 0.5])
SOLE_TILT_NOISE_RAD = 0.012
SOLE_HEIGHT_NOISE_M = 0.003
SCALE_NOISE_KG = 0.05
AIRBORNE_RATIO = 0.025
"""Of the pelvis' height. A foot that is this much above the other is in the air."""
LEVEL_RATIO = 0.012
"""One within this of the other, or below it, lies on the floor."""
INDEPENDENT_SAMPLES_PER_GROUP = 3.0
"""Model errors last for a good part of a stretch, so its samples carry only this much information."""
PASSIVE_TABLES = ("friction", "load_friction", "damping", "armature")
LEG_MODEL_ERROR_RATIO, UPPER_BODY_MODEL_ERROR_RATIO = 2.6, 1.3
"""Widen the deviations in `PASSIVE_TABLES`. Footfalls, latency and sticking joints bias those alike in every
stretch, which the residuals cannot show. The ratios are measured against the truth on simulated robots."""
ATTITUDE_DRIFT_STD_RAD = 0.0012
"""The mean error of the IMU's attitude over a session, which the fit takes for its mounting."""


@dataclass(frozen=True)
class Regression:
    values: Array
    uncertainty: Array
    """Half the width of each 95% interval."""
    is_determined: Array
    """The data have at least halved the prior's deviation."""
    mass_uncertainty_kg: float


class _Equations:
    """Weights and contact states, fixed at one estimate, that turn `Residuals` into whitened rows."""

    def __init__(
        self, parameters: ParameterSet, samples: Samples, residuals: Residuals, has_base: bool
    ) -> None:
        robot = self._robot = parameters.robot
        heights, leg_count = residuals.terms["sole_height"], robot.legs.size
        lift = (heights - heights[:, ::-1]) / np.abs(heights).max(axis=1, keepdims=True)
        self.is_grounded = np.repeat(lift < AIRBORNE_RATIO, robot.legs.shape[1], axis=1) | (not has_base)
        self.is_stepping = np.abs(lift[:, 0]) > LEVEL_RATIO
        self._level_weights = (lift < LEVEL_RATIO) * has_base / SOLE_TILT_NOISE_RAD
        self._height_weights = ~self.is_stepping * has_base / SOLE_HEIGHT_NOISE_M
        floor = TORQUE_NOISE_RATIO * np.maximum(robot.torque_limit, 0.1 * robot.torque_limit.max())
        variance = floor**2 + (1 - samples.sliding) * (residuals.friction + floor) ** 2
        is_free = samples.is_logged.copy()
        is_free[:, :leg_count] &= ~self.is_grounded
        self._torque_weights = is_free / np.sqrt(variance)
        self._columns = residuals.terms["columns"][:, :leg_count] * self.is_grounded[..., None]
        covariance = np.einsum("sja,sj,sjb->sab", self._columns, variance[:, :leg_count], self._columns)
        covariance += np.diag((WRENCH_NOISE * robot.profile.force_scale) ** 2)
        self._leg_variance = variance[:, :leg_count]
        self._whitening = has_base * np.linalg.inv(np.linalg.cholesky(covariance))

    def whiten_residuals(self, residuals: Residuals) -> Array:
        """Return (samples, rows): the joints, the net wrench, the soles' tilts and their difference in height."""
        terms, wrench = residuals.terms, compute_net_wrenches(self._robot, residuals, self.is_grounded)
        return np.c_[
            self._torque_weights * residuals.torque,
            (self._whitening @ wrench[..., None])[..., 0],
            (self._level_weights[..., None] * terms["sole_tilt"]).reshape(-1, 4),
            self._height_weights * np.diff(terms["sole_height"])[:, 0],
        ]

    def compute_torque_errors(self, residuals: Residuals) -> Array:
        """Return each joint's share of the residual, (samples, joints). A grounded leg's comes from the net wrench."""
        wrench = compute_net_wrenches(self._robot, residuals, self.is_grounded)
        weighted = self._whitening.mT @ self._whitening @ wrench[..., None]
        errors = residuals.torque * (self._torque_weights > 0)
        errors[:, : self._robot.legs.size] += self._leg_variance * (self._columns @ weighted)[..., 0]
        return errors

    def write_joint_derivatives(self, derivatives: Array, output: Array) -> None:
        """Write the rows' derivatives, (joints, samples, rows), by parameters that each move one joint's torque."""
        count = derivatives.shape[1]
        for joint in range(count):
            output[joint, :, joint] = self._torque_weights[:, joint] * derivatives[:, joint]
            if joint < self._columns.shape[1]:
                wrench = self._columns[:, joint] * derivatives[:, joint, None]
                output[joint, :, count : count + 6] = (self._whitening @ wrench[..., None])[..., 0]


def _compute_jacobian(
    parameters: ParameterSet, values: Array, samples: Samples, equations: _Equations
) -> tuple[Array, Array]:
    """Return the derivatives of the whitened rows, (parameters, samples, rows), and of the total mass."""
    robot, count = parameters.robot, len(parameters.robot.joints)
    centre = compute_residuals(robot, parameters.to_calibration(values), samples)
    rows = equations.whiten_residuals(centre)
    jacobian, mass_gradient = np.zeros((len(values), *rows.shape), np.float32), np.zeros(len(values))
    tau, dq = (samples.readings[name][:, 1, :count] for name in ("tau", "dq"))
    gain = values[parameters.slices["motor_gain"]]
    derivatives = {
        "friction": samples.direction,
        "load_friction": samples.direction * gain * np.abs(tau),
        "damping": dq,
        "armature": (dq - samples.readings["dq"][:, 0, :count]) / TICK_S,
        "motor_gain": -tau,
        "torque_bias": gain * np.ones_like(tau),
    }
    for name, indices in parameters.slices.items():
        if name in LINEAR_TABLES:
            equations.write_joint_derivatives(derivatives[name], jacobian[indices])
            continue
        for index in range(indices.start, indices.stop):
            step = (
                DIFFERENCE_STEP
                * parameters.std[index]
                * (1 if values[index] < parameters.high[index] else -1)
            )
            moved = compute_residuals(
                robot, parameters.to_calibration(values + step * (np.arange(len(values)) == index)), samples
            )
            jacobian[index], mass_gradient[index] = (
                (equations.whiten_residuals(moved) - rows) / step,
                (moved.mass_kg - centre.mass_kg) / step,
            )
    return jacobian, mass_gradient


def _compute_weights(rows: Array, is_stepping: Array, samples: Samples) -> Array:
    """Scale each kind of row by its observed noise, standing and stepping apart, and discount outliers."""
    noise = np.ones_like(rows)
    for part in (is_stepping, ~is_stepping):
        sizes = np.abs(rows[part])
        noise[part] = np.maximum(1.25 * sizes.sum(axis=0) / np.maximum((sizes > 0).sum(axis=0), 1), 0.5)
    information = min(INDEPENDENT_SAMPLES_PER_GROUP * len(np.unique(samples.group)) / len(rows), 1.0)
    return information * np.minimum(1, HUBER_STDS * noise / np.maximum(np.abs(rows), 1e-12)) / noise**2


def fit_parameters(
    parameters: ParameterSet, samples: Samples, has_base: bool, weighed_kg: float | None
) -> Regression:
    """Without `has_base`, which needs an IMU and every joint, only the free joints' own equations are used."""
    robot, values, precision = parameters.robot, parameters.mean.copy(), np.linalg.inv(parameters.covariance)
    scale_weight = 0.0 if weighed_kg is None else SCALE_NOISE_KG**-2
    values[parameters.slices["hand_mass"]] += (
        0.3 * robot.profile.force_scale
    )  # A massless hand has no position.
    for _ in range(MAX_JACOBIAN_COUNT):
        start_values = values
        residuals = compute_residuals(robot, parameters.to_calibration(values), samples)
        equations = _Equations(parameters, samples, residuals, has_base)
        jacobian, mass_gradient = _compute_jacobian(parameters, values, samples, equations)
        design = jacobian.reshape(len(values), -1)
        for _ in range(STEPS_PER_JACOBIAN):
            rows = equations.whiten_residuals(residuals)
            # The reported torque holds the very errors that are minimised, which would shrink every gain.
            # The torque that the model predicts is free of them, and serves as the instrumental variable.
            gains = parameters.slices["motor_gain"]
            errors = equations.compute_torque_errors(residuals)
            predicted = samples.readings["tau"][:, 1, : errors.shape[1]] + errors / values[gains]
            equations.write_joint_derivatives(-predicted, jacobian[gains])
            weighted = design * _compute_weights(rows, equations.is_stepping, samples).ravel().astype(
                np.float32
            )
            normal = (
                (weighted @ design.T).astype(float)
                + precision
                + scale_weight * np.outer(mass_gradient, mass_gradient)
            )
            gradient = weighted @ rows.ravel().astype(np.float32) + precision @ (values - parameters.mean)
            gradient += scale_weight * mass_gradient * (residuals.mass_kg - (weighed_kg or 0.0))
            values = _step_within_bounds(parameters, values, normal, gradient)
            residuals = compute_residuals(robot, parameters.to_calibration(values), samples)
        covariance = np.linalg.inv(normal)
        std = np.sqrt(np.diag(covariance))
        if (np.abs(values - start_values) < CONVERGED_STDS * std).all():
            break
    prior_std = np.sqrt(np.diag(parameters.covariance))
    std = np.minimum(_add_model_errors(parameters, std), prior_std)
    is_determined = std < 0.5 * prior_std
    return Regression(
        values, 2 * std, is_determined, 2 * float(np.sqrt(mass_gradient @ covariance @ mass_gradient))
    )


def _add_model_errors(parameters: ParameterSet, std: Array) -> Array:
    """Return the fit's deviations `std`, widened by the errors that persist through a session."""
    std, robot = std.copy(), parameters.robot
    ratios = np.full(len(robot.joints), UPPER_BODY_MODEL_ERROR_RATIO)
    ratios[robot.legs] = LEG_MODEL_ERROR_RATIO
    for name in PASSIVE_TABLES:
        std[parameters.slices[name]] *= ratios
    mounting = parameters.slices["imu_rotation"]
    std[mounting] = np.hypot(std[mounting], ATTITUDE_DRIFT_STD_RAD)
    return std


def _step_within_bounds(parameters: ParameterSet, values: Array, normal: Array, gradient: Array) -> Array:
    """Take a Newton step, fixing each parameter that would leave its bounds at that bound."""
    step, is_free = np.zeros_like(values), np.ones(len(values), bool)
    while True:
        pull = gradient + normal[:, ~is_free] @ step[~is_free]
        step[is_free] = -np.linalg.solve(normal[np.ix_(is_free, is_free)], pull[is_free])
        bounded = np.clip(step, parameters.low - values, parameters.high - values)
        if (bounded == step).all():
            return values + step
        is_free &= bounded == step
        step = bounded
