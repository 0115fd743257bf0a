"""The guards: per-tick measurements, compared with the thresholds in the robot's profile."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.states import PolicyOutput, Sensors
from pliant_core.policy.pipeline import ANKLE_JOINT_COUNT
from pliant_core.robot import SITES, Robot
from pliant_core.robot.rigid_body import compute_frame_position
from pliant_core.safety import measures
from pliant_core.safety.imu_substitute import ImuSubstitute
from pliant_core.safety.measures import SUBJECT, VALUE, Guard
from pliant_core.safety.stuck_signals import SignalState, check_signals

WARNING_PERIOD_S = 5.0
TARGET_HISTORY_LENGTH = 25
"""Enough for the target step's window in a log of up to 1 kHz."""
MAX_TICK_S = 0.02
"""One reading never counts for longer than this towards a guard's dwell time."""

MESSAGE_TEMPLATES = {
    Guard.INVALID_SENSOR: "{subject} reads {value:.4g}, which is not a possible value",
    Guard.INVALID_OUTPUT: "the policy's command for {subject} is not finite",
    Guard.STATE_AGE_S: "the robot's state is {value:.3f} s old; the limit is {limit:g} s",
    Guard.POSITION_RAD: "{subject} is {value:.2f} rad outside its range; the limit is {limit:g} rad",
    Guard.SPEED_RATIO: "{subject} turns at {value:.1f} rad/s; the limit is {limit:.1f} rad/s",
    Guard.TORQUE_RATIO: "{subject} carries {value:.1f} N m; the limit is {limit:.1f} N m",
    Guard.SATURATION_S: "{subject} has been at full torque for {value:.1f} s; the limit is {limit:g} s",
    Guard.TARGET_STEP_RAD: "{subject}'s target moved {value:.2f} rad in 20 ms; the limit is {limit:g} rad",
    Guard.OSCILLATION_HZ: "{subject} shakes at {value:.1f} Hz; the limit is {limit:g} Hz",
    Guard.SHAKING_S: "{subject} has shaken without a pause for {value:.1f} s; the limit is {limit:g} s",
    Guard.TILT_RAD: "the {subject} is tilted by {value:.2f} rad; the limit is {limit:g} rad",
    Guard.COLLAPSE_RATIO: "the {subject} has dropped by {value:.0%} of its height; the limit is {limit:.0%}",
    Guard.IMU_MISMATCH_RAD: "gyro and attitude disagree by {value:.2f} rad; the limit is {limit:g} rad",
    Guard.TEMPERATURE_C: "{subject} is at {value:.0f} °C; the limit is {limit:g} °C",
    Guard.BATTERY_USED_PCT: "the {subject} is {value:.0f}% empty; the limit is {limit:g}%",
    Guard.MOTOR_FAULT: "{subject} reports the fault code {value:.0f}",
    Guard.ARM_FORCE_N: "the force estimate at {subject} is {value:.0f} N; the limit is {limit:g} N",
    Guard.BODY_FORCE_N: "the force estimate at {subject} is {value:.0f} N; the limit is {limit:g} N",
    Guard.STUCK_SENSORS: "{subject} is stuck at one value",
    Guard.TORQUE_MISMATCH_RATIO: "{subject}'s torque is {value:.1f} N m from its command; the limit is {limit:.1f} N m",
    Guard.UNLOADED_RATIO: "the {subject} are unloaded by {value:.0%} of the weight; the limit is {limit:.0%}",
    Guard.BLIND_BALANCE: "{subject} is stuck, and the other sensors cannot keep the robot up",
}
FORCE_GUARDS = (Guard.ARM_FORCE_N, Guard.BODY_FORCE_N)
FALL_GUARDS = (Guard.TILT_RAD, Guard.COLLAPSE_RATIO)
POLICY_GUARDS = (Guard.INVALID_OUTPUT, Guard.COLLAPSE_RATIO, Guard.UNLOADED_RATIO, *FORCE_GUARDS)
"""The guards that measure a `PolicyOutput`."""
ESTIMATE_GUARDS = (
    *FORCE_GUARDS,
    Guard.TARGET_STEP_RAD,
    Guard.STUCK_SENSORS,
    Guard.TORQUE_MISMATCH_RATIO,
    Guard.UNLOADED_RATIO,
)
"""The guards whose trip disables the wrench estimate."""
_FIXED_SUBJECTS = {
    Guard.UNLOADED_RATIO: "feet",
    Guard.STATE_AGE_S: "link",
    Guard.TILT_RAD: "trunk",
    Guard.COLLAPSE_RATIO: "pelvis",
    Guard.IMU_MISMATCH_RAD: "IMU",
    Guard.BATTERY_USED_PCT: "battery",
}


class Level(IntEnum):
    """The graded response. From `HOLD` up it is a trip."""

    NONE = 0
    LIMIT = 1
    HOLD = 2
    DAMP = 3


@dataclass(frozen=True, slots=True)
class Health:
    """An endpoint's optional diagnostics, with joint vectors in the robot's order."""

    temperature_c: Array | None = None
    battery_pct: float | None = None
    motor_faults: Array | None = None


@dataclass(frozen=True)
class GuardViolation:
    """A guard whose value exceeds one of its thresholds."""

    guard: Guard
    level: Level
    subject: str
    """The joint, site or sensor."""
    value: float
    limit: float

    @property
    def text(self) -> str:
        """The violation as a message, with units."""
        template = MESSAGE_TEMPLATES[self.guard]
        if self.level is Level.LIMIT:
            template = template.replace("the limit is", "warnings start at")
        return template.format(subject=self.subject, value=self.value, limit=self.limit)

    def to_dict(self) -> dict[str, str | float]:
        """Return the violation as stored in events and JSON."""
        names = {"guard": self.guard.name.lower(), "level": self.level.name.lower(), "subject": self.subject}
        return {**names, "value": self.value, "limit": self.limit}


def get_joint_ratings(robot: Robot) -> Array:
    """Return the rows lower, upper, speed and torque limit."""
    return np.array([robot.lower, robot.upper, robot.speed_limit, robot.torque_limit], dtype=float)


class Guards:
    """The guards of one run. Each tick: `validate_reading`, `measure_tick`, then `update_levels`."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        thresholds = [getattr(robot.profile.guards, guard.name.lower()) for guard in Guard]
        self.limits = np.array([(row.warn, row.hold, row.damp) for row in thresholds], dtype=float)
        self.limits[list(FORCE_GUARDS)] *= robot.profile.force_scale
        self._dwell_s = np.array([(0.0, row.hold_after_s, row.damp_after_s) for row in thresholds])
        self._ratings = get_joint_ratings(robot)
        self._height = -float(compute_frame_position(robot.rigid_body, robot.stance, "left_sole")[2])

        joint_count = len(robot.joints)
        self._is_ankle = np.isin(np.arange(joint_count), robot.legs[:, -ANKLE_JOINT_COUNT:])
        imu = np.array([1, 1, 1, 1, 70, 70, 70, 2000, 2000, 2000])
        sizes = np.concatenate([10 * robot.speed_limit, 10 * robot.torque_limit, imu])
        self._bounds = np.array([[*robot.lower - 1, *-sizes], [*robot.upper + 1, *sizes]])
        self._names = [f"{key} of {joint}" for key in ("q", "dq", "tau") for joint in robot.joints]
        self._names += 4 * ["the length of imu_quat_wxyz"] + 3 * ["gyro"] + 3 * ["accel"]
        self._quat_index = 3 * joint_count
        self._last_valid = np.concatenate(
            [robot.stance, np.zeros(2 * joint_count), [1, 0, 0, 0, 0, 0, 0, 0, 0, GRAVITY]]
        )
        self._substituted = self._last_valid.copy()
        self._validated = Sensors(
            *np.split(self._substituted, np.cumsum([joint_count, joint_count, joint_count, 4, 3]))
        )
        self._signals, self._no_command = SignalState.zeros(), np.zeros((5, joint_count))
        self.is_monitored = self._signals["is_monitored"][0, : len(self._last_valid)]
        """A live view, per channel of a flat reading. A replay clears the channels that its log lacks."""
        self.is_monitored[:] = True
        self.imu_change_counts = self._signals["imu_change_count"][0]
        """A live view: how often quaternion, gyro and accelerometer have changed."""
        self._imu_substitute, self._weight_n = ImuSubstitute(robot), GRAVITY * robot.mass
        self._foot_load_n, self._allowance = np.zeros((2, 2))
        self._falling_ratio, self._mean_unloaded = np.zeros((2, 1))
        self._invalid_index, self._invalid_value, self._level = -1, 0.0, 0

        self.measured = np.zeros((3, len(Guard)))
        self.values = self.measured[VALUE]
        """Each guard's measure at this tick; a live view."""
        self.levels = np.zeros(len(Guard), dtype=np.int64)
        self._timers = np.zeros((len(Guard), 3))
        self._reported_levels, self._last_report_s = np.zeros_like(self.levels), np.full(len(Guard), -np.inf)
        self._joint_filters, self._imu = np.zeros((6, joint_count)), np.zeros(10)
        self._targets, self._target_ages_s = (
            np.zeros((TARGET_HISTORY_LENGTH, joint_count)),
            np.zeros(TARGET_HISTORY_LENGTH),
        )
        self.reset_history()

    @property
    def is_imu_substituted(self) -> bool:
        return self._imu_substitute.is_active

    def reset_history(self) -> None:
        """Clear the history, for a reading that is not continuous with the previous one."""
        self._joint_filters[:], self._timers[:], self._reported_levels[:] = 0, 0, 0
        self._imu[:4], self._imu[4:] = np.nan, 0
        self.reset_target_history()

    def reset_target_history(self) -> None:
        """Clear the history of motor targets, for when their source changes."""
        self._target_ages_s[:] = np.inf
        self._foot_load_n[:] = self._weight_n / 2

    def validate_reading(self, sensors: Sensors, dt: float = TICK_S, motors: Array | None = None) -> Sensors:
        """Return live views of the reading, with impossible values and stuck channels replaced.

        `motors` has the rows q, dq, kp, kd and tau of the command in force.
        """
        flat = np.concatenate(
            (sensors.q, sensors.dq, sensors.tau, sensors.imu_quat_wxyz, sensors.gyro, sensors.accel)
        )
        self._invalid_index = invalid_index = measures.validate_reading(
            flat, self._bounds, self._last_valid, self._quat_index
        )
        if invalid_index >= 0:
            self._invalid_value = (
                np.hypot.reduce(flat[invalid_index : invalid_index + 4])
                if invalid_index == self._quat_index
                else flat[invalid_index]
            )
        self._substituted[:] = self._last_valid
        motors = self._no_command if motors is None else motors
        if check_signals(self._signals, dt, self._substituted, motors, self._ratings[measures.TORQUE]):
            self._imu_substitute.replace_imu_vectors(dt, self._validated, self._signals["imu_status"][0])
        else:
            self._imu_substitute.reset()
        return self._validated

    def measure_tick(
        self,
        dt: float,
        sensors: Sensors,
        target: Array | None = None,
        decision: PolicyOutput | None = None,
        health: Health | None = None,
        age_s: float = 0.0,
    ) -> None:
        """Compute every guard's value from validated `sensors`. Guards whose input is None are skipped."""
        measured = self.measured
        measures.measure_joints(
            dt, age_s, sensors.q, sensors.dq, sensors.tau, self._ratings, self._joint_filters, measured
        )
        measures.measure_imu(dt, sensors.imu_quat_wxyz, sensors.gyro, self._imu, measured)
        if self._invalid_index >= 0:
            measured[[VALUE, SUBJECT], Guard.INVALID_SENSOR] = 1, self._invalid_index
        if target is not None:
            measures.measure_targets(dt, target, self._targets, self._target_ages_s, measured)
        if decision:
            output = decision.q, decision.dq, decision.tau, decision.raw_wrench
            measures.measure_policy(*output, decision.foot_position, self._height, measured)
            measures.measure_foot_load(dt, decision.foot_wrench, self._weight_n, self._foot_load_n, measured)
            measures.allow_for_footfall(
                dt, decision.stepping[0], self._is_ankle, self._mean_unloaded, measured
            )
            measures.allow_for_flight(dt, sensors.accel, self._falling_ratio, measured)
            reference = decision.reference, decision.knee_shares, decision.base_quat_wxyz
            measures.allow_for_posture(dt, *reference, self._height, self._allowance, measured)
        measures.measure_signals(self._signals, self._ratings, self.robot.legs.size, measured)
        if health:
            self._measure_health(health)

    def update_levels(self, dt: float) -> int:
        """Compare the values with their thresholds, and return the highest `Level`."""
        dt = min(dt, MAX_TICK_S)
        level = measures.update_levels(
            dt, self.measured, self.limits, self._dwell_s, self._timers, self.levels
        )
        if self._level and not level:
            self._reported_levels[:] = 0
        self._level = level
        return level

    def get_violations(self, min_level: Level = Level.LIMIT) -> list[GuardViolation]:
        """Return the violations at `min_level` or above, the most severe first."""
        violations = [
            self._make_violation(Guard(guard)) for guard in np.flatnonzero(self.levels >= min_level).tolist()
        ]
        return sorted(violations, key=lambda violation: -violation.level)

    def take_new_violations(self, time_s: float) -> list[GuardViolation]:
        """Return the violations whose level has risen. A warning repeats at most once per `WARNING_PERIOD_S`."""
        has_risen = self.levels > self._reported_levels
        self._reported_levels[:] = self.levels
        if not has_risen.any():
            return []
        new_violations = []
        for violation in self.get_violations():
            guard = violation.guard
            if has_risen[guard] and (
                violation.level > Level.LIMIT or time_s - self._last_report_s[guard] > WARNING_PERIOD_S
            ):
                self._last_report_s[guard] = time_s
                new_violations.append(violation)
        return new_violations

    def _measure_health(self, health: Health) -> None:
        for guard, vector in (
            (Guard.TEMPERATURE_C, health.temperature_c),
            (Guard.MOTOR_FAULT, health.motor_faults),
        ):
            if vector is not None:
                sizes = np.fmax(np.abs(vector) if guard is Guard.MOTOR_FAULT else vector, 0)
                worst = sizes.argmax()
                self.measured[VALUE, guard], self.measured[SUBJECT, guard] = sizes[worst], worst
        if health.battery_pct is not None:
            self.values[Guard.BATTERY_USED_PCT] = 100 - health.battery_pct

    def _name_stuck_signals(self, first_index: int) -> str:
        stuck_count = self.values[Guard.STUCK_SENSORS]
        if first_index < self._quat_index:
            return self._names[first_index] + (
                f", like {stuck_count - 1:.0f} more signals," if stuck_count > 1 else ""
            )
        if (self._signals["imu_status"] == measures.STUCK).all():
            return "the IMU" if stuck_count == 3 else f"the IMU, like {stuck_count - 3:.0f} joint signals,"
        return "the IMU's " + self._names[first_index].removeprefix("the length of ")

    def _make_violation(self, guard: Guard) -> GuardViolation:
        level, index = Level(self.levels[guard]), int(self.measured[SUBJECT, guard])
        value, limit = float(self.values[guard]), float(self.limits[guard, level - 1])
        if guard is Guard.INVALID_SENSOR:
            return GuardViolation(guard, level, self._names[index], float(self._invalid_value), limit)
        if guard in (Guard.STUCK_SENSORS, Guard.BLIND_BALANCE):
            return GuardViolation(guard, level, self._name_stuck_signals(index), value, limit)
        if guard is Guard.TORQUE_MISMATCH_RATIO:
            scale = max(float(self._ratings[measures.TORQUE, index]), measures.MIN_TORQUE_SCALE)
            value, limit = value * scale, limit * scale
        if guard in (Guard.SPEED_RATIO, Guard.TORQUE_RATIO):
            rating = float(
                self._ratings[measures.SPEED if guard is Guard.SPEED_RATIO else measures.TORQUE, index]
            )
            value, limit = value * rating, limit * rating
        subject = _FIXED_SUBJECTS.get(guard) or (SITES if guard in FORCE_GUARDS else self.robot.joints)[index]
        return GuardViolation(guard, level, subject, value, limit)
