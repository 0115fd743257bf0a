"""The checks that must pass before the motors stiffen, and before the networks get authority."""

import math

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.states import Check, PolicyOutput, Sensors
from pliant_core.link.messages import RobotInfo
from pliant_core.robot import Robot
from pliant_core.safety.guards import Guards, Level
from pliant_core.safety.measures import Guard

WINDOW_TICKS, MIN_SAMPLES = 100, 30
"""The number of ticks that the checks evaluate, and the minimum that they require."""
MAX_STATE_AGE_S = 0.05
MAX_COMPUTE_S = TICK_S / 2
MAX_LATE_RATIO = {"hardware": 0.02, "twin": 0.25}
MAX_GRAVITY_ERROR_DEG, MAX_TILT_DEG = 8.0, 30.0
MIN_FOOT_LOAD_RATIO = 0.6
MAX_STANCE_ERROR_RAD = 0.45
MAX_TARGET_STEP_RAD, MAX_TARGET_OFFSET_RAD = 0.1, 0.8
"""In shadow, a target's maximum change per tick, and its maximum offset from the joint angle.

The offset bounds the torque that engaging adds, so it holds at the profile's kp and is scaled for any other.
"""
MIN_STIFFNESS_RATIO = 0.5
"""Of the profile's kp. It bounds that scaling, since a soft joint would still move by the whole offset."""
STAND_CHECK_COUNT = 7
"""The first checks, this many, apply before the stand mode."""


class SampleBuffer:
    """A ring buffer of the last `WINDOW_TICKS` samples."""

    def __init__(self, width: int) -> None:
        self._rows = np.zeros((WINDOW_TICKS, width))
        self.count = 0

    def add(self, *values: float) -> None:
        """Replace the oldest sample."""
        self._rows[self.count % WINDOW_TICKS] = values
        self.count += 1

    @property
    def columns(self) -> Array:
        """(width, samples)."""
        return self._rows[: self.count].T


class Preflight:
    """Collects samples at each tick, and evaluates the checks on request."""

    def __init__(self, robot: Robot, info: RobotInfo, guards: Guards) -> None:
        self._robot, self._info, self._guards = robot, info, guards
        self.timing = SampleBuffer(3)
        """Per tick: compute time, period, and the number of missed states."""
        self._imu, self._shadow = SampleBuffer(3), SampleBuffer(6)
        self._last_target: Array | None = None
        self.self_test_failure = ""
        self._stance_error = np.zeros(len(robot.joints))

    def record_imu(self, sensors: Sensors) -> None:
        """Record the acceleration in the world frame. At rest it must point up."""
        w, x, y, z = sensors.imu_quat_wxyz.tolist()
        rotation = (
            (0.5 - y * y - z * z, x * y - w * z, x * z + w * y),
            (x * y + w * z, 0.5 - x * x - z * z, y * z - w * x),
            (x * z - w * y, y * z + w * x, 0.5 - x * x - y * y),
        )
        self._imu.add(*2 * np.dot(rotation, sensors.accel))

    def record_policy_output(self, sensors: Sensors, decision: PolicyOutput, stance: Array) -> None:
        """Record the policy's targets, the estimated foot load and the joints' distance from `stance`."""
        steps = np.abs(decision.q - (decision.q if self._last_target is None else self._last_target))
        offsets = np.abs(decision.q - sensors.q)
        stiffness_ratios = np.maximum(decision.gains[0] / self._robot.kp, MIN_STIFFNESS_RATIO)
        worst = int((offsets * stiffness_ratios).argmax())
        self._last_target = decision.q.copy()
        weight = decision.foot_wrench[:, 2].sum()
        self._stance_error[:] = sensors.q - stance
        self._shadow.add(
            weight, steps.max(), int(steps.argmax()), offsets[worst], stiffness_ratios[worst], worst
        )

    def reset_policy_samples(self) -> None:
        """Discard the samples recorded in shadow."""
        self._shadow.count, self._last_target = 0, None

    def reset_samples(self) -> None:
        """Discard all samples."""
        self.timing.count = self._imu.count = 0
        self.reset_policy_samples()

    def run_checks(self, age_s: float, blocking_reason: str, is_confirmed: bool) -> tuple[Check, ...]:
        """Evaluate the checks. `blocking_reason` is why this controller cannot acquire control, or ""."""
        trips = self._guards.get_violations(Level.HOLD)
        if age_s > 10 * MAX_STATE_AGE_S:  # An old state may still show this controller's own commands.
            blocking_reason = "unknown, with no state"
        is_simulated = self._info.kind == "twin"
        confirmation = (
            "a twin needs none" if is_simulated else "confirmed" if is_confirmed else "confirm both"
        )
        return (
            Check("Joints match", True, f"{len(self._robot.joints)} joints, matched by name"),
            Check("State is fresh", age_s < MAX_STATE_AGE_S, f"{1000 * age_s:.0f} ms old"),
            Check("IMU is plausible", *self._check_imu()),
            Check("This host holds the timing", *self._check_timing()),
            Check("Nobody else is commanding", not blocking_reason, blocking_reason or "no other commander"),
            Check("Guards are quiet", not trips, trips[0].text if trips else "all inside their limits"),
            Check("Tether on, power cut in reach", is_confirmed or is_simulated, confirmation),
            Check("Joints move the right way", *self._check_directions()),
            Check("Feet carry the weight", *self._check_foot_load()),
            Check("Policy is calm in shadow", *self._check_policy_targets()),
        )

    def _check_imu(self) -> tuple[bool, str]:
        if self._imu.count < MIN_SAMPLES:
            return False, "measuring"
        x, y, z = self._imu.columns.mean(axis=1)
        size, error_deg = math.hypot(x, y, z), math.degrees(math.atan2(math.hypot(x, y), z))
        tilt_deg = math.degrees(self._guards.values[Guard.TILT_RAD])
        mismatch = self._guards.values[Guard.IMU_MISMATCH_RAD]
        if self._guards.imu_change_counts.max() < 2:
            return False, "it repeats one reading"
        if abs(size - GRAVITY) > 1.5:
            return False, f"the accelerometer reads {size:.1f} m/s², not {GRAVITY}"
        if error_deg > MAX_GRAVITY_ERROR_DEG:
            return False, f"attitude and accelerometer differ by {error_deg:.0f}°; is the quaternion wxyz?"
        if mismatch > self._guards.limits[Guard.IMU_MISMATCH_RAD, Level.HOLD - 1] / 3:
            return False, f"gyro and attitude differ by {mismatch:.2f} rad; is the gyro in the IMU's frame?"
        if tilt_deg > MAX_TILT_DEG:
            return False, f"the trunk is tilted by {tilt_deg:.0f}°; hoist it upright"
        return True, f"attitude within {error_deg:.1f}° of the accelerometer"

    def _check_timing(self) -> tuple[bool, str]:
        if self._info.lockstep:
            return True, "lockstep"
        if self.timing.count < MIN_SAMPLES:
            return False, "measuring"
        compute_s, _, missed = self.timing.columns
        late_ratio = (np.count_nonzero(compute_s > MAX_COMPUTE_S) + missed.sum()) / (
            len(missed) + missed.sum()
        )
        detail = f"{late_ratio:.0%} of ticks late or missed; the slowest took {1000 * compute_s.max():.1f} ms"
        return bool(late_ratio <= MAX_LATE_RATIO[self._info.kind]), detail

    def _check_directions(self) -> tuple[bool, str]:
        """Report the self-test, and a joint that the floor forces far from the stance, as it does a reversed ankle."""
        if self.self_test_failure:
            return False, self.self_test_failure
        if self._shadow.count < MIN_SAMPLES:
            return False, "measured in stand and shadow"
        errors = np.abs(self._stance_error)
        if errors.max() > MAX_STANCE_ERROR_RAD:
            joint = self._robot.joints[errors.argmax()]
            return False, f"{joint} stays {errors.max():.2f} rad from its target: it is reversed or blocked"
        return True, f"every joint is within {errors.max():.2f} rad of the stance"

    def _check_foot_load(self) -> tuple[bool, str]:
        if self._shadow.count < MIN_SAMPLES:
            return False, "measured in shadow"
        load_ratio = self._shadow.columns[0].mean() / (self._robot.mass * GRAVITY)
        advice = (
            ""
            if load_ratio >= MIN_FOOT_LOAD_RATIO
            else f"; lower the hoist until it is {MIN_FOOT_LOAD_RATIO:.0%}"
        )
        return not advice, f"{load_ratio:.0%} of the weight{advice}"

    def _check_policy_targets(self) -> tuple[bool, str]:
        if self._shadow.count < WINDOW_TICKS:
            return False, "measured in shadow"
        _, steps, step_joints, offsets, stiffness_ratios, offset_joints = self._shadow.columns
        if not steps.max() <= MAX_TARGET_STEP_RAD:
            joint = self._robot.joints[int(step_joints[steps.argmax()])]
            return (
                False,
                f"{joint}'s target moves {steps.max():.2f} rad a tick; the limit is {MAX_TARGET_STEP_RAD}",
            )
        worst = (offsets * stiffness_ratios).argmax()
        if not offsets[worst] * stiffness_ratios[worst] <= MAX_TARGET_OFFSET_RAD:
            joint = self._robot.joints[int(offset_joints[worst])]
            limit_rad = MAX_TARGET_OFFSET_RAD / stiffness_ratios[worst]
            return False, f"{joint}'s target is {offsets[worst]:.2f} rad away; the limit is {limit_rad:.2g}"
        return True, f"targets move at most {steps.max():.3f} rad a tick"


def require_passed(checks: tuple[Check, ...]) -> None:
    """Raise `PliantError` for the first check that has not passed."""
    if failed := next((check for check in checks if not check.passed), None):
        raise PliantError(f'Pre-flight check "{failed.name}" has not passed: {failed.detail}.')
