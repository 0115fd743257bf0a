"""The compiled inner loops of the guards."""

import math
from enum import IntEnum

import numpy as np

from pliant_core.command import LEAN, SQUAT, UPRIGHT_LEAN, UPRIGHT_SQUAT
from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, SATURATED_TORQUE_RATIO
from pliant_core.robot.vectors import norm, to_vector
from pliant_core.safety.stuck_signals import ANGLE, GYRO, QUATERNION, STUCK
from pliant_core.safety.stuck_signals import TORQUE as TORQUE_SIGNAL


class Guard(IntEnum):
    """The guards. Each name, in lower case, is a key of the profile's `[guards]`."""

    INVALID_SENSOR = 0
    INVALID_OUTPUT = 1
    STATE_AGE_S = 2
    POSITION_RAD = 3
    SPEED_RATIO = 4
    TORQUE_RATIO = 5
    SATURATION_S = 6
    TARGET_STEP_RAD = 7
    OSCILLATION_HZ = 8
    TILT_RAD = 9
    COLLAPSE_RATIO = 10
    IMU_MISMATCH_RAD = 11
    TEMPERATURE_C = 12
    BATTERY_USED_PCT = 13
    MOTOR_FAULT = 14
    ARM_FORCE_N = 15
    BODY_FORCE_N = 16
    SHAKING_S = 17
    STUCK_SENSORS = 18
    TORQUE_MISMATCH_RATIO = 19
    UNLOADED_RATIO = 20
    BLIND_BALANCE = 21


# Rows of `measured`, which has a column per guard: the maximum value, its joint or site index, and the time that
# this tick adds to the dwell time of a hold.
VALUE, SUBJECT, HOLD_DELAY_S = range(3)
# Rows of `ratings`, which has a column per joint.
LOWER, UPPER, SPEED, TORQUE = range(4)
# Rows of `filters`, which has a column per joint.
MEAN_SPEED, LAST_DEVIATION, REVERSALS_HZ, HALF_PERIOD_S, OSCILLATING_S, SATURATED_S = range(6)

STEP_WINDOW_S = 0.02
MIN_OSCILLATION_SPEED = 1.0
"""rad/s. A reversal counts when a joint's speed deviates from its running mean by this much."""
SPEED_FILTER_S, REVERSAL_FILTER_S = 0.03, 0.5
MAX_HALF_PERIOD_S = 0.125
"""Half a period at 4 Hz. Every stride has a longer interval without reversals; an oscillation has none."""
IMU_FILTER_S = 0.5
MIN_TORQUE_SCALE = 40.0
"""N m. A torque mismatch is relative to the joint's limit, or to this for a weaker joint."""
MAX_BLIND_UNLOADED_RATIO = 0.7
"""With no attitude, feet that carry less than the rest of the weight mean a fall."""
LOAD_FILTER_S = 0.05
SQUAT_DECAY_M_S, LEAN_DECAY_RAD_S = 0.12, 0.5
FOOTFALL_S = 0.05
"""A hard footfall back-drives an ankle beyond its speed and position limits, or rebounds, for up to this long."""
MEAN_LOAD_FILTER_S, MAX_REBOUND_UNLOADED_RATIO = 0.4, 0.35
"""A rebound leaves the feet's mean unloading below this share of the weight, and a tether does not."""
ARM_SITES = 4
"""Hands and elbows come first among the sites."""


@compiled
def _update_maximum(measured: Array, guard: Guard, value: float, subject: int) -> None:
    if value > measured[VALUE, guard.value]:
        measured[VALUE, guard.value], measured[SUBJECT, guard.value] = value, subject


@compiled
def validate_reading(reading: Array, bounds: Array, last_valid: Array, quat_index: int) -> int:
    """Copy the valid values of a flat reading to `last_valid`; return the first invalid index, or -1."""
    invalid_index = -1
    quat = reading[quat_index : quat_index + 4]
    length = math.sqrt(quat[0] ** 2 + quat[1] ** 2 + quat[2] ** 2 + quat[3] ** 2)
    for index in range(len(reading)):
        in_quat = quat_index <= index < quat_index + 4
        if in_quat and abs(length - 1) < 0.1:
            last_valid[index] = reading[index] / length
        elif not in_quat and bounds[0, index] <= reading[index] <= bounds[1, index]:
            last_valid[index] = reading[index]
        elif invalid_index < 0:
            invalid_index = index
    return invalid_index


@compiled
def measure_joints(
    dt: float, age_s: float, q: Array, dq: Array, tau: Array, ratings: Array, filters: Array, measured: Array
) -> None:
    """Start a tick's measures with the state's age, position, speed, torque, saturation and oscillation."""
    measured[:] = 0
    measured[VALUE, Guard.STATE_AGE_S.value] = age_s
    mean_gain, decay = 1 - math.exp(-dt / SPEED_FILTER_S), math.exp(-dt / REVERSAL_FILTER_S)
    for j in range(len(q)):
        _update_maximum(measured, Guard.POSITION_RAD, ratings[LOWER, j] - q[j], j)
        _update_maximum(measured, Guard.POSITION_RAD, q[j] - ratings[UPPER, j], j)
        _update_maximum(measured, Guard.SPEED_RATIO, abs(dq[j]) / ratings[SPEED, j], j)
        load = abs(tau[j]) / ratings[TORQUE, j]
        _update_maximum(measured, Guard.TORQUE_RATIO, load, j)
        filters[SATURATED_S, j] = max(
            0.0, filters[SATURATED_S, j] + (dt if load > SATURATED_TORQUE_RATIO else -dt)
        )
        _update_maximum(measured, Guard.SATURATION_S, filters[SATURATED_S, j], j)

        filters[REVERSALS_HZ, j] *= decay
        deviation = dq[j] - filters[MEAN_SPEED, j]
        filters[MEAN_SPEED, j] += mean_gain * deviation
        filters[HALF_PERIOD_S, j] += dt
        filters[OSCILLATING_S, j] = (
            filters[OSCILLATING_S, j] + dt if filters[HALF_PERIOD_S, j] < MAX_HALF_PERIOD_S else 0.0
        )
        if abs(deviation) > MIN_OSCILLATION_SPEED and deviation * filters[LAST_DEVIATION, j] <= 0:
            filters[LAST_DEVIATION, j], filters[HALF_PERIOD_S, j] = deviation, 0.0
            filters[REVERSALS_HZ, j] += 1 / REVERSAL_FILTER_S
        _update_maximum(measured, Guard.OSCILLATION_HZ, filters[REVERSALS_HZ, j] / 2, j)
        _update_maximum(measured, Guard.SHAKING_S, filters[OSCILLATING_S, j], j)


@compiled
def measure_targets(dt: float, target: Array, history: Array, ages_s: Array, measured: Array) -> None:
    """Measure each motor target's change within 20 ms, scaled down proportionally for a longer `dt`.

    `history` holds earlier targets in arbitrary order, and `ages_s` their ages.
    """
    window_count = max(1.0, dt / STEP_WINDOW_S)
    for row in range(len(history)):
        ages_s[row] += dt
        if ages_s[row] <= max(dt, 1.25 * STEP_WINDOW_S):
            for j in range(len(target)):
                _update_maximum(
                    measured, Guard.TARGET_STEP_RAD, abs(target[j] - history[row, j]) / window_count, j
                )
    oldest = ages_s.argmax()
    history[oldest], ages_s[oldest] = target, 0.0


@compiled
def measure_imu(dt: float, quat_wxyz: Array, gyro: Array, last: Array, measured: Array) -> None:
    """Measure tilt, and the difference between the integrated gyro and the change of attitude.

    `last` holds the previous attitude, the previous rate and the running difference.
    """
    w, x, y, z = quat_wxyz
    measured[VALUE, Guard.TILT_RAD.value] = math.acos(min(1.0, max(-1.0, 1 - 2 * (x * x + y * y))))
    a, b, c, d = last[:4]
    dot_product = a * w + b * x + c * y + d * z
    rotation = (a * x - b * w - c * z + d * y, a * y + b * z - c * w - d * x, a * z - b * y + c * x - d * w)
    # Across a gap in the readings the gyro cannot be integrated.
    if math.isfinite(dot_product) and dt < 2.5 * STEP_WINDOW_S:
        for axis in range(3):
            difference = (
                math.copysign(2.0, dot_product) * rotation[axis] - dt * (gyro[axis] + last[4 + axis]) / 2
            )
            last[7 + axis] = last[7 + axis] * math.exp(-dt / IMU_FILTER_S) + difference
    last[:4], last[4:7] = quat_wxyz, gyro
    measured[VALUE, Guard.IMU_MISMATCH_RAD.value] = norm(to_vector(last[7:]))


@compiled
def measure_policy(
    q: Array, dq: Array, tau: Array, wrench: Array, feet: Array, height: float, measured: Array
) -> None:
    """Measure the networks' output, and the pelvis' drop from its standing `height` above the feet."""
    for j in range(len(q)):
        if not math.isfinite(q[j] + dq[j] + tau[j]):
            _update_maximum(measured, Guard.INVALID_OUTPUT, 1.0, j)
    for site in range(len(wrench)):
        force = norm(to_vector(wrench[site]))
        guard = Guard.ARM_FORCE_N if site < ARM_SITES else Guard.BODY_FORCE_N
        _update_maximum(measured, guard, force if math.isfinite(wrench[site].sum()) else np.inf, site)
    _update_maximum(measured, Guard.COLLAPSE_RATIO, 1 + min(feet[0, 2], feet[1, 2]) / height, 0)


@compiled
def allow_for_posture(
    dt: float,
    reference: Array,
    knee_shares: Array,
    quat_wxyz: Array,
    height: float,
    allowance: Array,
    measured: Array,
) -> None:
    """Measure tilt, collapse and unloading from a reference that bends or kneels, and not from an upright robot.

    `allowance` holds the squat and lean beyond upright. They decay slowly, so that the robot has time to rise.
    """
    squat = allowance[0] = max(reference[SQUAT] - UPRIGHT_SQUAT, allowance[0] - SQUAT_DECAY_M_S * dt, 0.0)
    lean = allowance[1] = max(reference[LEAN] - UPRIGHT_LEAN, allowance[1] - LEAN_DECAY_RAD_S * dt, 0.0)
    measured[VALUE, Guard.COLLAPSE_RATIO.value] -= squat / height
    measured[VALUE, Guard.UNLOADED_RATIO.value] -= knee_shares[0] + knee_shares[1]
    if lean > 0.0:
        w, x, y, z = quat_wxyz
        up_x, up_z = 2 * (x * z - w * y), 1 - 2 * (x * x + y * y)
        cosine = up_z * math.cos(lean) - up_x * math.sin(lean)
        measured[VALUE, Guard.TILT_RAD.value] = math.acos(min(1.0, max(-1.0, cosine)))


@compiled
def measure_signals(states: Array, ratings: Array, leg_joint_count: int, measured: Array) -> None:
    """Count the stuck channels, and measure torque mismatch and whether enough sensors remain to balance.

    A stuck channel's subject is its index in a flat reading. Call this after `measure_foot_load`.
    """
    state, count = states[0], ratings.shape[1]
    stuck_count, subject, stuck_leg_angles, lost_leg_joints = 0, 0, 0, 0
    for j in range(count):
        scale = max(ratings[TORQUE, j], MIN_TORQUE_SCALE)
        if state.status[TORQUE_SIGNAL, j] != STUCK:
            _update_maximum(measured, Guard.TORQUE_MISMATCH_RATIO, state.torque_mismatch[j] / scale, j)
        stuck_signals = 0
        for signal in range(3):
            if state.status[signal, j] == STUCK:
                subject = subject if stuck_count else signal * count + j
                stuck_count, stuck_signals = stuck_count + 1, stuck_signals + 1
        if j < leg_joint_count and state.status[ANGLE, j] == STUCK:
            stuck_leg_angles, lost_leg_joints = stuck_leg_angles + 1, lost_leg_joints + (stuck_signals > 1)
    for vector, offset in ((2, 7), (1, 4), (0, 0)):
        if state.imu_status[vector] == STUCK:
            stuck_count, subject = stuck_count + 1, 3 * count + offset
    _update_maximum(measured, Guard.STUCK_SENSORS, stuck_count, subject)
    has_no_attitude = state.imu_status[QUATERNION] == STUCK and state.imu_status[GYRO] == STUCK
    is_unloaded = measured[VALUE, Guard.UNLOADED_RATIO.value] > MAX_BLIND_UNLOADED_RATIO
    if lost_leg_joints > 1 or (has_no_attitude and (stuck_leg_angles > 0 or is_unloaded)):
        _update_maximum(measured, Guard.BLIND_BALANCE, 1.0, subject)


@compiled
def measure_foot_load(dt: float, foot_wrench: Array, weight_n: float, load_n: Array, measured: Array) -> None:
    """Filter each foot's vertical load into `load_n`, and measure the share of the weight that neither carries."""
    for side in range(2):
        if math.isfinite(foot_wrench[side, 2]):
            load_n[side] += (foot_wrench[side, 2] - load_n[side]) * min(dt / LOAD_FILTER_S, 1.0)
    _update_maximum(measured, Guard.UNLOADED_RATIO, 1 - (load_n[0] + load_n[1]) / weight_n, 0)


@compiled
def allow_for_flight(dt: float, accel: Array, falling_ratio: Array, measured: Array) -> None:
    """Discount the weight that free fall takes off the feet, as between two quick steps. A tether takes the rest."""
    ratio = 1 - norm(to_vector(accel)) / GRAVITY
    falling_ratio[0] += (max(ratio, 0.0) - falling_ratio[0]) * min(dt / LOAD_FILTER_S, 1.0)
    measured[VALUE, Guard.UNLOADED_RATIO.value] -= falling_ratio[0]


@compiled
def allow_for_footfall(
    dt: float, stepping: float, is_ankle: Array, mean_unloaded: Array, measured: Array
) -> None:
    """Extend the time to a hold on a stepping robot's ankles, and on its foot load unless that has long been low.

    Call this after `measure_foot_load`, and before the allowances that change its value.
    """
    unloaded = Guard.UNLOADED_RATIO.value
    mean_unloaded[0] += (measured[VALUE, unloaded] - mean_unloaded[0]) * min(dt / MEAN_LOAD_FILTER_S, 1.0)
    if stepping <= 0.0:
        return
    measured[HOLD_DELAY_S, unloaded] = FOOTFALL_S * (mean_unloaded[0] < MAX_REBOUND_UNLOADED_RATIO)
    for guard in (Guard.POSITION_RAD.value, Guard.SPEED_RATIO.value):
        measured[HOLD_DELAY_S, guard] = FOOTFALL_S * is_ankle[int(measured[SUBJECT, guard])]


@compiled
def update_levels(
    dt: float, measured: Array, limits: Array, dwell_s: Array, timers: Array, levels: Array
) -> int:
    """Set each guard's level from its three `limits` and their dwell times; return the highest."""
    for guard in range(len(levels)):
        levels[guard] = 0
        for step in range(3):
            if measured[VALUE, guard] > limits[guard, step]:
                required_s = dwell_s[guard, step] + (step == 1) * measured[HOLD_DELAY_S, guard]
                timers[guard, step] = min(timers[guard, step] + dt, required_s)
                if timers[guard, step] >= required_s:
                    levels[guard] = step + 1
            else:
                timers[guard, step] = max(0.0, timers[guard, step] - dt)
    return levels.max()
