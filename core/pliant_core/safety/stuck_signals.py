"""Detects sensor channels that repeat one value, and substitutes the joint channels from redundant ones.

A quantised sensor repeats its value while its joint is still, so repetition alone proves nothing. A joint's
channel is stuck if it repeats while a redundant signal moves, or if that signal has never repeated on any joint.
"""

import numpy as np

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import MAX_JOINTS
from pliant_core.robot.vectors import clip

ANGLE, SPEED, TORQUE = range(3)
"""The joint signals, in the order of a flat reading."""
IMU_SLICES = ((0, 4), (4, 7), (7, 10))
"""Quaternion, gyro and accelerometer, as offsets into the IMU's part of a flat reading."""
QUATERNION, GYRO, ACCELEROMETER = range(3)
HEALTHY, SUSPECT, STUCK = range(3)
"""A channel's status. A suspect channel is already substituted, but not yet reported."""

WARM_UP_S = 1.0
"""How long a signal is observed before the absence of repeats counts as evidence."""
MAX_REPEAT_S = 0.15
MAX_ANGLE_TRAVEL_RAD = 0.012
"""The integrated speed during a repeated angle. Real H1-2 logs reach 0.0032."""
TRAVEL_MEMORY_S = 2.0
MAX_SPEED_DISCREPANCY_RAD = 0.03
"""The change of angle that a repeated speed fails to explain."""
MAX_TORQUE_CHANGE = (0.6, 0.008)
"""The change of commanded torque during a repeated measurement: the larger of N m and a share of the limit."""
TORQUE_FILTER_S = 0.05
ANGLE_CORRECTION_S = 0.5
"""The time constant with which a substituted angle approaches the one that the motor law implies."""
IMU_REPEAT_S = (0.1, 0.25)
"""An IMU vector is stuck after four times its longest healthy repeat, within these bounds."""


class SignalState(Record):
    """The arrays with three rows go by `ANGLE`, `SPEED` and `TORQUE`, or by the IMU's vectors."""

    age_s: float
    is_monitored: Array = array_field(3 * MAX_JOINTS + 10, dtype=np.uint8)
    """0 for a channel that a log lacks."""
    previous: Array = array_field(3 * MAX_JOINTS + 10)
    is_quantised: Array = array_field(3, dtype=np.uint8)
    repeat_s: Array = array_field(3, MAX_JOINTS)
    status: Array = array_field(3, MAX_JOINTS, dtype=int)
    travel: Array = array_field(MAX_JOINTS)
    speed_discrepancy: Array = array_field(MAX_JOINTS)
    angle: Array = array_field(MAX_JOINTS)
    """The measured or substituted angle."""
    commanded_torque: Array = array_field(MAX_JOINTS)
    """Filtered, as are the next two."""
    delayed_torque: Array = array_field(MAX_JOINTS)
    """By the command before, which a reading with a tick of latency still reflects."""
    measured_torque: Array = array_field(MAX_JOINTS)
    previous_motors: Array = array_field(5, MAX_JOINTS)
    torque_at_last_change: Array = array_field(MAX_JOINTS)
    torque_mismatch: Array = array_field(MAX_JOINTS)
    """N m outside the range between the two commands' torques; 0 with no command, or near the torque limit."""
    imu_repeat_s: Array = array_field(3)
    imu_longest_repeat_s: Array = array_field(3)
    imu_change_count: Array = array_field(3, dtype=int)
    imu_status: Array = array_field(3, dtype=int)


@compiled
def _count_repeat(state: SignalState, signal: int, joint: int, index: int, value: float, dt: float) -> bool:
    """Update a joint channel's repeat time, and return whether `value` repeats the previous one."""
    if state.age_s > 0.0 and state.is_monitored[index] and value == state.previous[index]:
        state.repeat_s[signal, joint] += dt
        return True
    if state.repeat_s[signal, joint] > 1.5 * dt and state.status[signal, joint] != STUCK:
        state.is_quantised[signal] = True
    state.repeat_s[signal, joint], state.status[signal, joint] = 0.0, HEALTHY
    return False


@compiled
def _grade_repeat(state: SignalState, signal: int, joint: int, discrepancy_ratio: float, dt: float) -> bool:
    """Grade a repeating channel, and return whether it needs a substitute.

    `discrepancy_ratio` is how far the redundant signal has moved, over the limit for that.
    """
    repeat_s = state.repeat_s[signal, joint]
    is_improbable = state.age_s > WARM_UP_S + repeat_s and not state.is_quantised[signal]
    status = HEALTHY
    if repeat_s > MAX_REPEAT_S / 2 and (
        discrepancy_ratio > 1.0 or (is_improbable and repeat_s > MAX_REPEAT_S)
    ):
        status = STUCK
    elif repeat_s > 1.5 * dt and (discrepancy_ratio > 0.5 or is_improbable):
        status = SUSPECT
    state.status[signal, joint] = max(state.status[signal, joint], status)
    return state.status[signal, joint] != HEALTHY


@compiled
def _check_angle_and_speed(state: SignalState, dt: float, reading: Array, motors: Array, j: int) -> None:
    count = motors.shape[1]
    q, dq, tau = reading[j], reading[count + j], reading[2 * count + j]
    has_both = state.is_monitored[j] and state.is_monitored[count + j]
    if _count_repeat(state, SPEED, j, count + j, dq, dt):
        state.speed_discrepancy[j] *= 1 - min(dt / TRAVEL_MEMORY_S, 1.0)
        state.speed_discrepancy[j] += has_both * (q - state.previous[j] - dq * dt)
        if _grade_repeat(state, SPEED, j, abs(state.speed_discrepancy[j]) / MAX_SPEED_DISCREPANCY_RAD, dt):
            reading[count + j] = (q - state.previous[j]) / dt
    else:
        state.speed_discrepancy[j] = 0.0
    if _count_repeat(state, ANGLE, j, j, q, dt):
        step = reading[count + j] * dt
        state.travel[j] = state.travel[j] * (1 - min(dt / TRAVEL_MEMORY_S, 1.0)) + step
        state.angle[j] += step
        if _grade_repeat(state, ANGLE, j, abs(state.travel[j]) / MAX_ANGLE_TRAVEL_RAD, dt):
            if motors[2, j] > 1.0 and state.status[TORQUE, j] == HEALTHY:
                spring = tau - motors[4, j] - motors[3, j] * (motors[1, j] - reading[count + j])
                implied = motors[0, j] - spring / motors[2, j]
                state.angle[j] += (implied - state.angle[j]) * min(dt / ANGLE_CORRECTION_S, 1.0)
            reading[j] = state.angle[j]
    else:
        state.travel[j], state.angle[j] = 0.0, q
    state.previous[j], state.previous[count + j] = q, dq


@compiled
def _compute_motor_torque(motors: Array, q: float, dq: float, limit: float, j: int) -> float:
    torque = motors[4, j] + motors[2, j] * (motors[0, j] - q) + motors[3, j] * (motors[1, j] - dq)
    return clip(torque, -limit, limit)


@compiled
def _check_torque(state: SignalState, dt: float, reading: Array, motors: Array, limit: float, j: int) -> None:
    count = motors.shape[1]
    tau, rate = reading[2 * count + j], min(dt / TORQUE_FILTER_S, 1.0)
    is_commanded = motors[2, j] > 0.0 and state.is_monitored[2 * count + j]
    q, dq = reading[j], reading[count + j]
    commanded = _compute_motor_torque(motors, q, dq, limit, j) if is_commanded else tau
    delayed = _compute_motor_torque(state.previous_motors, q, dq, limit, j) if is_commanded else tau
    for row in range(len(motors)):
        state.previous_motors[row, j] = motors[row, j]
    state.delayed_torque[j] += rate * (delayed - state.delayed_torque[j])
    state.commanded_torque[j] += rate * (commanded - state.commanded_torque[j])
    state.measured_torque[j] += rate * (tau - state.measured_torque[j])
    # A real motor may saturate below the model's limit.
    is_comparable = is_commanded and abs(state.commanded_torque[j]) < 0.8 * limit
    errors = (
        state.commanded_torque[j] - state.measured_torque[j],
        state.delayed_torque[j] - state.measured_torque[j],
    )
    state.torque_mismatch[j] = is_comparable * max(min(errors), -max(errors), 0.0)
    if _count_repeat(state, TORQUE, j, 2 * count + j, tau, dt):
        change = is_commanded * abs(state.commanded_torque[j] - state.torque_at_last_change[j])
        if _grade_repeat(
            state, TORQUE, j, change / max(MAX_TORQUE_CHANGE[0], MAX_TORQUE_CHANGE[1] * limit), dt
        ):
            reading[2 * count + j] = commanded
    else:
        state.torque_at_last_change[j] = commanded
    state.previous[2 * count + j] = tau


@compiled
def _check_imu(state: SignalState, dt: float, reading: Array, start: int) -> None:
    for vector, (first, end) in enumerate(IMU_SLICES):
        is_repeat = True
        for index in range(start + first, start + end):
            is_repeat &= reading[index] == state.previous[index]
            state.previous[index] = reading[index]
        if not is_repeat:
            if state.imu_status[vector] != STUCK and state.imu_change_count[vector] > 1:
                longest_s = max(state.imu_longest_repeat_s[vector], state.imu_repeat_s[vector])
                state.imu_longest_repeat_s[vector] = longest_s
            state.imu_change_count[vector] += 1
            state.imu_repeat_s[vector], state.imu_status[vector] = 0.0, HEALTHY
        elif state.imu_change_count[vector] > 1:  # Pre-flight refuses an IMU that has never changed.
            repeat_s, longest_s = state.imu_repeat_s[vector] + dt, state.imu_longest_repeat_s[vector]
            state.imu_repeat_s[vector] = repeat_s
            if repeat_s > min(max(4 * longest_s, IMU_REPEAT_S[0]), IMU_REPEAT_S[1]):
                state.imu_status[vector] = STUCK
            elif repeat_s > 2 * longest_s + 1.5 * dt:
                state.imu_status[vector] = SUSPECT


@compiled
def check_signals(states: Array, dt: float, reading: Array, motors: Array, torque_limit: Array) -> bool:
    """Grade a flat reading's channels, substitute the joints' in place, and return whether the IMU needs that.

    `motors` has the rows q, dq, kp, kd and tau of the command in force; a kp of 0 means that there is none.
    """
    state = states[0]
    for j in range(len(torque_limit)):
        _check_angle_and_speed(state, dt, reading, motors, j)
        _check_torque(state, dt, reading, motors, torque_limit[j], j)
    _check_imu(state, dt, reading, 3 * len(torque_limit))
    state.age_s += dt
    return state.imu_status.max() != HEALTHY
