"""The guards, and the networks, run over a recording.

A recording is a mapping of a session's dataset paths to arrays, whole or in consecutive blocks.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pliant_core.command import FIELDS, SQUAT, Command
from pliant_core.estimation.tare import TARE_DELAY_S
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, ON_HOIST, Mode
from pliant_core.interfaces.states import PolicyOutput, Sensors
from pliant_core.policy.bundle import Bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot import SITES, Robot
from pliant_core.robot.calibration import Calibration
from pliant_core.safety.guards import POLICY_GUARDS, Guards, Health, Level
from pliant_core.safety.measures import Guard

Signals = Mapping[str, Array]
SENSORS = tuple(f"state/{key}" for key in ("q", "dq", "tau", "imu_quat_wxyz", "gyro", "accel"))
MOTORS = tuple(f"motor/{key}" for key in ("q", "dq", "kp", "kd", "tau"))
HEALTH = tuple(f"state/{key}" for key in ("temperature_c", "battery_pct", "motor_faults"))
REQUIRED_SIGNALS = {
    Guard.STATE_AGE_S: ("tick",),
    Guard.POSITION_RAD: ("state/q",),
    Guard.SPEED_RATIO: ("state/dq",),
    Guard.OSCILLATION_HZ: ("state/dq",),
    Guard.SHAKING_S: ("state/dq",),
    Guard.TORQUE_RATIO: ("state/tau",),
    Guard.SATURATION_S: ("state/tau",),
    Guard.TARGET_STEP_RAD: ("motor/q",),
    Guard.TORQUE_MISMATCH_RATIO: (*SENSORS[:3], *MOTORS),
    Guard.TILT_RAD: ("state/imu_quat_wxyz",),
    Guard.IMU_MISMATCH_RAD: ("state/imu_quat_wxyz", "state/gyro"),
    Guard.TEMPERATURE_C: HEALTH[:1],
    Guard.BATTERY_USED_PCT: HEALTH[1:2],
    Guard.MOTOR_FAULT: HEALTH[2:],
}
COMMANDS = tuple(f"operator/{name}" for name in ("velocity", *FIELDS[SQUAT:], "legs", "bandwidth"))
TARES = tuple(
    f"estimate/{key}" for key in ("tare", "hand_tare", "extra_friction", "wrench_bias", "friction_offset")
)
REPLAY_SIGNALS = (
    *("time_s", "tick", "mode", *MOTORS, "estimate/wrench", "estimate/trust", "estimate/tare_ticks"),
    *TARES,
    *SENSORS,
    *HEALTH,
    *COMMANDS,
)
"""The datasets that a replay reads, where they exist."""
MAX_TRIPS = 100


@dataclass
class ReplayResult:
    """The guards' results over a recording. Times count from its first row."""

    first_trip_s: float | None = None
    trips: list[dict[str, Any]] = field(default_factory=list)
    """The first `MAX_TRIPS`, each with time_s, text, guard, level, subject, value and limit."""
    rows: int = 0
    duration_s: float = 0.0
    peaks: dict[str, float] = field(default_factory=dict)
    """The largest measure of each guard that ran."""
    unguarded: list[str] = field(default_factory=list)
    """The guards whose signals the recording lacks."""
    networks: str = ""
    """`run`, or why they were not."""
    estimate_difference_n: float | None = None
    """The norm of the replayed minus the recorded force, averaged over sites and balancing rows."""


class Playback:
    """Steps through a recording, giving guards and policy what they would have had live."""

    def __init__(
        self,
        robot: Robot,
        bundle: Bundle | None,
        first_block: Signals,
        calibration: Calibration | None = None,
        is_recalibrated: bool = False,
    ) -> None:
        """`is_recalibrated` says that `calibration` is not the recorded one, so that the tare must be taken again."""
        if not len(first_block["time_s"]):
            raise PliantError("The recording has no rows.")
        self._robot, self.guards = robot, Guards(robot)
        count = len(robot.joints)
        neutral = (
            robot.stance,
            np.zeros(count),
            np.zeros(count),
            np.eye(4)[0],
            np.zeros(3),
            GRAVITY * np.eye(3)[2],
        )
        self._neutral = dict(zip(SENSORS, neutral, strict=True))
        # Pliant's own rows are complete. In an imported log, an all-NaN channel was not logged.
        self._absent = {
            path: np.isnan(first_block[path]).all(axis=0) & ("tick" not in first_block)
            if path in first_block
            else np.True_
            for path in SENSORS
        }
        self.skip_reason = self._get_skip_reason(first_block) or ("" if bundle else "no policy was given")
        """Why the networks cannot run, if they cannot."""
        self._policy = Policy(robot, bundle, calibration) if bundle and not self.skip_reason else None
        # A recorded friction factor belongs to an estimator that adapts no friction by itself.
        is_adaptive = bool(bundle and bundle.manifest.settings.estimation.friction_adaptation_rate)
        unused = "estimate/extra_friction" if is_adaptive else "estimate/friction_offset"
        self._tare_paths = () if is_recalibrated else tuple(path for path in TARES if path != unused)
        self._tare_start_s = self._previous_tare_ticks = np.inf
        self.unguarded = [
            guard
            for guard, paths in REQUIRED_SIGNALS.items()
            if not all(self._has_signal(first_block, p) for p in paths)
        ]
        self.unguarded += [] if self._policy else POLICY_GUARDS
        self.guards.limits[self.unguarded] = np.nan
        absent = [np.broadcast_to(self._absent[path], self._neutral[path].shape) for path in SENSORS]
        self.guards.is_monitored[:] = ~np.concatenate(absent)
        self._motors: Array | None = None
        self.elapsed_s = 0.0
        self._time_s, self._tick, self._mode = np.nan, -2, Mode.DAMPING

    def replay_block(self, block: Signals) -> Iterator[tuple[Mode, PolicyOutput | None]]:
        """Run the guards on each row, and yield its mode and the policy's output."""
        guards, policy, count = self.guards, self._policy, len(block["time_s"])
        readings = [self._fill_missing(block, path, count) for path in SENSORS]
        targets = np.asarray(block["motor/q"], dtype=float) if "motor/q" in block else None
        has_motors = Guard.TORQUE_MISMATCH_RATIO not in self.unguarded
        motors = np.stack([block[path] for path in MOTORS], axis=1, dtype=float) if has_motors else None
        commands = _iterate_commands(self._robot, block)
        tares = {path: np.nan_to_num(block[path]) for path in self._tare_paths if path in block}
        tare_ticks = block.get("estimate/tare_ticks", np.zeros(count))
        for row in range(count):
            mode = Mode(block["mode"][row]) if "mode" in block else Mode.COMPLIANT
            dt, has_gap = self._advance_clock(block, row)
            is_engaging = mode is not self._mode and mode is not Mode.STAND and self._mode in ON_HOIST
            # The row of a stop holds the reading that caused it.
            guarded_mode = self._mode if mode is Mode.STOPPED else mode
            self._mode = mode
            sensors = guards.validate_reading(
                Sensors(*(reading[row] for reading in readings)), dt, None if has_gap else self._motors
            )
            self._motors, decision = None if motors is None else motors[row], None
            if has_gap:
                guards.reset_history()
            if policy:
                if has_gap or is_engaging:
                    policy.reset()
                if is_engaging and mode in BALANCING and not self._tare_paths:
                    self._tare_start_s = self.elapsed_s + TARE_DELAY_S
                has_recorded_start = bool(self._tare_paths) and tare_ticks[row] > self._previous_tare_ticks
                self._previous_tare_ticks = tare_ticks[row]
                if has_recorded_start or self.elapsed_s >= self._tare_start_s:
                    self._tare_start_s = np.inf
                    policy.start_tare()
                if "estimate/tare" in block:
                    # A row stores the state after its tick, which is the next tick's initial state.
                    previous_row = max(row - 1, 0)
                    policy.estimate_confidence = float(block["estimate/trust"][previous_row])
                    for path, values in tares.items():
                        policy.tare_values[path][:] = values[previous_row]
                decision = policy.step(sensors, next(commands))
            health = Health(*(block[path][row] if path in block else None for path in HEALTH))
            if guarded_mode in BALANCING:
                target = None if targets is None else targets[row]
                guards.measure_tick(dt, sensors, target, decision, health, 0.0 if has_gap else dt)
            else:
                guards.reset_target_history()
                guards.measure_tick(dt, sensors, health=health)
            if guarded_mode not in (*BALANCING, *ON_HOIST):
                guards.measured[:] = 0
            guards.update_levels(dt)
            yield mode, decision

    def _advance_clock(self, block: Signals, row: int) -> tuple[float, bool]:
        """Return the time since the row before, and whether rows are missing in between."""
        time_s, tick = (
            float(block["time_s"][row]),
            int(block["tick"][row]) if "tick" in block else self._tick + 1,
        )
        dt, self._time_s = time_s - self._time_s, time_s
        has_gap, self._tick = tick != self._tick + 1 or not dt >= 0, tick
        self.elapsed_s += dt if dt > 0 else 0.0
        return dt if dt > 0 else TICK_S, has_gap

    def _fill_missing(self, block: Signals, path: str, count: int) -> Array:
        values = np.tile(self._neutral[path], (count, 1))
        return np.where(self._absent[path], values, block[path]) if path in block else values

    def _has_signal(self, first_block: Signals, path: str) -> bool:
        return path in first_block and not (path in SENSORS and self._absent[path].all())

    def _get_skip_reason(self, first_block: Signals) -> str:
        if missing := [path for path in SENSORS if self._absent[path].any()]:
            return f"the recording lacks {', '.join(missing)}"
        period_s = np.median(np.diff(first_block["time_s"])) if len(first_block["time_s"]) > 1 else TICK_S
        if not abs(period_s / TICK_S - 1) < 0.1:
            return f"the recording's rows are {1000 * period_s:.3g} ms apart, not {1000 * TICK_S:g}"
        return ""


def replay_recording(
    robot: Robot,
    bundle: Bundle | None,
    blocks: Iterable[Signals],
    calibration: Calibration | None = None,
    is_recalibrated: bool = False,
) -> ReplayResult:
    """Run the guards over a recording, and the networks too if it has all their sensors at their rate."""
    result, playback = ReplayResult(), None
    peaks, difference, compared_count = np.zeros(len(Guard)), 0.0, 0
    for block in blocks:
        playback = playback or Playback(robot, bundle, block, calibration, is_recalibrated)
        guards = playback.guards
        for row, (mode, decision) in enumerate(playback.replay_block(block)):
            result.rows += 1
            np.fmax(peaks, guards.values, out=peaks)
            for violation in guards.take_new_violations(playback.elapsed_s):
                if violation.level >= Level.HOLD and len(result.trips) < MAX_TRIPS:
                    result.trips.append(
                        {"time_s": playback.elapsed_s, "text": violation.text, **violation.to_dict()}
                    )
            if decision and mode in BALANCING and "estimate/wrench" in block:
                force_error = decision.wrench[:, :3] - block["estimate/wrench"][row, :, :3]
                difference, compared_count = (
                    difference + np.linalg.norm(force_error, axis=1).mean(),
                    compared_count + 1,
                )
    if not playback:
        raise PliantError("The recording has no rows.")
    result.first_trip_s = result.trips[0]["time_s"] if result.trips else None
    result.duration_s, result.networks = playback.elapsed_s, playback.skip_reason or "run"
    result.unguarded = [guard.name.lower() for guard in playback.unguarded]
    result.peaks = {
        guard.name.lower(): float(peaks[guard]) for guard in Guard if guard not in playback.unguarded
    }
    result.estimate_difference_n = float(difference / compared_count) if compared_count else None
    return result


def estimate_wrenches(robot: Robot, bundle: Bundle, signals: Signals) -> Array:
    """Return a policy's wrench estimates over a recording, (rows, sites, 6); zero outside its modes."""
    block = {path: np.asarray(signals[path]) for path in REPLAY_SIGNALS if path in signals}
    playback = Playback(robot, bundle, block)
    if playback.skip_reason:
        raise PliantError(f"The networks cannot run: {playback.skip_reason}.")
    wrenches = np.zeros((len(block["time_s"]), len(SITES), 6), np.float32)
    for row, (mode, decision) in enumerate(playback.replay_block(block)):
        if decision and mode in (Mode.SHADOW, *BALANCING):
            wrenches[row] = decision.wrench
    return wrenches


def read_commands(robot: Robot, signals: Signals) -> Array:
    """Return each row's command vector, or the default where there is none. Version 1 lacks the last two fields."""
    commands = np.tile(Command().to_vector(robot), (len(signals["time_s"]), 1))
    if all(path in signals for path in COMMANDS[:-2]):
        table = np.column_stack([signals[path] for path in COMMANDS if path in signals])
        commands[:, : table.shape[1]] = np.nan_to_num(table)
    return commands


def _iterate_commands(robot: Robot, block: Signals) -> Iterator[Command]:
    table = read_commands(robot, block)
    changed = np.r_[True, (table[1:] != table[:-1]).any(axis=1)]
    for vector, has_changed in zip(table, changed, strict=True):
        if has_changed:
            command = Command.from_vector(vector).clip_to_ranges(robot)
        yield command
