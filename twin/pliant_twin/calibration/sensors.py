"""What redundant signals say of the sensors themselves: gear deflection, the speeds' lag and the IMU's biases."""

from dataclasses import dataclass

import msgspec
import numpy as np
from scipy.spatial.transform import Rotation

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.robot import Robot
from pliant_core.robot.calibration import BACKLASH_TORQUE_NM, JOINT_RANGES, VECTOR_LIMITS, Calibration
from pliant_twin.calibration.result import Estimate
from pliant_twin.calibration.solving import fit_linear

SPAN_TICKS = 12
BACKLASH_STD = 0.002
COMPLIANCE_STD_RAD = 0.03
"""Of the deflection at the torque limit."""
LAG_STD_S = 0.01
BIAS_STDS = {"gyro_bias": 0.005, "accel_bias": 0.08}
MODEL_ERROR_RATIOS = {"gear_compliance": 0.15, "backlash": 0.4, "gyro_bias": 0.0, "accel_bias": 0.25}
"""Of the prior's deviation: the half width that every interval has in addition to the data's scatter, for errors
that all stretches share. They are measured against the truth on simulated robots."""


@dataclass(frozen=True)
class SensorFit:
    calibration: Calibration
    estimates: list[Estimate]


def compute_play(robot: Robot, tau: Array) -> Array:
    """Return the share of a gear's backlash that a torque takes up, from -1 to 1."""
    return tau / np.hypot(tau, BACKLASH_TORQUE_NM * robot.profile.force_scale)


def fit_sensors(robot: Robot, stretches: Array) -> SensorFit:
    """Fit (stretches, rows) of a whole robot at the control rate.

    The gear's deflection is the part of the encoder's motion that follows the torque and that the speed does not
    show. Where the speed is derived from the same encoder there is none, and none is needed.
    """
    q, dq, tau = (stretches[f"state/{name}"] for name in ("q", "dq", "tau"))
    unexplained = q - TICK_S * (np.cumsum(dq, axis=1) - dq / 2)
    target, *columns = (
        np.diff(signal[:, ::SPAN_TICKS], axis=1).reshape(-1, len(robot.joints))
        for signal in (unexplained, tau, compute_play(robot, tau), dq)
    )
    groups = np.arange(len(target)) * len(stretches) // len(target)
    tables: dict[str, dict[str, float]] = {"gear_compliance": {}, "backlash": {}}
    estimates, lags_s = [], []
    for index, joint in enumerate(robot.joints):
        stds = np.array([COMPLIANCE_STD_RAD / robot.torque_limit[index], BACKLASH_STD, LAG_STD_S])
        design = np.column_stack([column[:, index] for column in columns])
        fit = fit_linear(design, target[:, index], np.diag(stds**2), groups, 1e-5)
        lags_s.append(fit.values[2])
        for column, (name, unit) in enumerate((("gear_compliance", "rad/(N m)"), ("backlash", "rad"))):
            tables[name][joint] = value = float(np.clip(fit.values[column], *JOINT_RANGES[name]))
            width = np.hypot(fit.uncertainty[column], MODEL_ERROR_RATIOS[name] * stds[column])
            estimates.append(Estimate.create(f"{name}/{joint}", unit, 0, value, width, width < stds[column]))
    biases = {}
    for name, (unit, means) in _compute_imu_errors(stretches).items():
        uncertainty = 2 * means.std(axis=0) / np.sqrt(len(means) - 1)
        weight = 1 / (1 + (uncertainty / 2 / BIAS_STDS[name]) ** 2)
        biases[name] = np.clip(weight * means.mean(axis=0), -VECTOR_LIMITS[name], VECTOR_LIMITS[name])
        widths = np.hypot(uncertainty, MODEL_ERROR_RATIOS[name] * BIAS_STDS[name])
        for axis, value, width in zip("xyz", biases[name], widths, strict=True):
            estimates.append(
                Estimate.create(f"{name}/{axis}", unit, 0, value, width, width < BIAS_STDS[name])
            )
    speed_filter_s = float(np.clip(np.median(lags_s), 0.0, 0.05))
    fields = tables | {name: tuple(values.tolist()) for name, values in biases.items()}
    return SensorFit(msgspec.structs.replace(Calibration(speed_filter_s=speed_filter_s), **fields), estimates)


def _compute_imu_errors(stretches: Array) -> dict[str, tuple[str, Array]]:
    """Return each stretch's mean difference of gyro and accelerometer from what the attitude implies."""
    shape = stretches.shape
    attitude = Rotation.from_quat(stretches["state/imu_quat_wxyz"].reshape(-1, 4), scalar_first=True)
    rates = np.r_[(attitude[:-1].inv() * attitude[1:]).as_rotvec() / TICK_S, np.zeros((1, 3))].reshape(
        *shape, 3
    )
    gravity = attitude.inv().apply([0, 0, GRAVITY]).reshape(*shape, 3)
    # The window keeps the motion at a stretch's ends out of its mean.
    window = np.hanning(shape[1] - 1)
    gyro = (stretches["state/gyro"][:, 1:] + stretches["state/gyro"][:, :-1]) / 2
    return {
        "gyro_bias": ("rad/s", np.average(gyro - rates[:, :-1], axis=1, weights=window)),
        "accel_bias": (
            "m/s²",
            np.average((stretches["state/accel"] - gravity)[:, 1:], axis=1, weights=window),
        ),
    }
