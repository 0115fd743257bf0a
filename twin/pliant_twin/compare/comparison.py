"""Runs a twin along the robot's rows, whether they come live or from a file."""

import math
from pathlib import Path

import numpy as np

from pliant_core.control.telemetry import Column
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.policy.bundle import load_bundle
from pliant_core.reference.telemetry import extract_command
from pliant_core.robot import Robot
from pliant_core.robot.calibration import NOMINAL, load_calibration
from pliant_recordings.records import get_policy_name
from pliant_recordings.twin_stream import PREFIX
from pliant_twin.compare.gaps import (
    HEAT_SCALE_RAD,
    WINDOW_TICKS,
    GapMeter,
    GapReport,
    describe_drift,
    format_first_alarm,
)
from pliant_twin.compare.replica import MOTOR_PATHS, STATE_PATHS, zero_small_wrenches
from pliant_twin.compare.rows import add_twin_columns, extend_rows, fill_gaps
from pliant_twin.compare.twins import ControlledTwin, Predictor, write_twin_state

REQUIRED_SIGNALS = (
    *STATE_PATHS,
    *MOTOR_PATHS,
    "state/tau",
    "estimate/wrench",
    "operator/posture",
    "motor/balancing",
    "tick",
)
FALL_MESSAGE = "The twin fell where the robot did not, and was stood up again."
HOIST_TICKS = 50
"""The hoist is still going slack for this long after the robot starts to balance."""


class Comparison:
    """A twin in one of the two modes, with its accumulated gaps.

    The displayed prediction gets no estimated force, which would hide the model's errors. In both modes the
    alarm uses the better of the predictions with and without it, so that neither a push nor a false estimate
    counts as drift.
    """

    def __init__(
        self, robot: Robot, columns: tuple[Column, ...], mode: str, twin: Path | None, policy: Path | None
    ) -> None:
        if mode not in HEAT_SCALE_RAD:
            raise PliantError(f'No mode "{mode}"; choose from {", ".join(HEAT_SCALE_RAD)}.')
        if missing := sorted(set(REQUIRED_SIGNALS) - {column.name for column in columns}):
            raise PliantError(
                f"A twin needs a session that Pliant recorded; this lacks {', '.join(missing)}."
            )
        physics = load_calibration(twin, robot) if twin else NOMINAL
        self.robot, self.mode, self.columns = robot, mode, add_twin_columns(columns, len(robot.joints))
        self._unloaded_predictor, self._loaded_predictor = (
            Predictor(robot, physics),
            Predictor(robot, physics),
        )
        bundle = load_bundle(policy, robot) if mode == "mirror" else None
        self._mirror_twin = bundle and ControlledTwin(robot, physics, bundle)
        self.title = f"{mode} mode, " + (f"calibration {twin.stem}" if twin else "uncalibrated")
        self.title += f", policy {get_policy_name(bundle.directory)}" if bundle else ""
        self._gaps, self._unexplained = GapMeter(robot.joints), GapMeter(robot.joints)
        self._tick, self._balancing_ticks, self._ticks_since_fall = -2, HOIST_TICKS, WINDOW_TICKS
        self._first_s = math.nan
        self.drift = ""
        """The drift alarm's message while it is active, otherwise ""."""
        self.alarms: list[tuple[float, str]] = []
        """The endpoint's time and the message of each alarm so far."""

    def process_rows(self, rows: Array, skip_count: int = 0) -> Array:
        """Return `rows` with the twin's columns, which are NaN for the first `skip_count`."""
        combined = extend_rows(rows, self.columns)
        if math.isnan(self._first_s):
            self._first_s = float(rows["time_s"][0])
        wrenches = zero_small_wrenches(self.robot, np.nan_to_num(rows["estimate/wrench"]))
        is_valid = np.all(
            [np.isfinite(rows[path]).reshape(len(rows), -1).all(axis=1) for path in REQUIRED_SIGNALS], axis=0
        )
        is_valid &= np.abs(np.linalg.norm(rows["state/imu_quat_wxyz"], axis=1) - 1) < 0.5
        for index in range(skip_count, len(rows)):
            self._step_row(combined[index], wrenches[index], bool(is_valid[index]))
        fill_gaps(combined)
        compared = np.isfinite(combined["gap/q"]).all(axis=1)
        combined["twin/mirror"][compared] = self.mode == "mirror"
        self._gaps.add(combined["gap/q"][compared], combined["gap/tau"][compared])
        return combined

    def build_report(self, is_total: bool = False) -> GapReport:
        """Return the last three seconds' gaps and the present alarm; or all gaps, and the first alarm."""
        fall_message = FALL_MESSAGE if self._ticks_since_fall < WINDOW_TICKS else ""
        first = format_first_alarm([(time_s - self._first_s, text) for time_s, text in self.alarms])
        return self._gaps.build_report(
            self.mode, self.title, first if is_total else self.drift or fall_message, is_total
        )

    def _step_row(self, row: np.void, wrench: Array, is_valid: bool) -> None:
        tick = int(row["tick"])
        has_gap, self._tick = tick != self._tick + 1, tick
        self._balancing_ticks = self._balancing_ticks + 1 if row["motor/balancing"] else 0
        if has_gap or not is_valid or self._balancing_ticks < HOIST_TICKS:
            self._unloaded_predictor.reset_history()
            self._loaded_predictor.reset_history()
        if self._mirror_twin and self._balancing_ticks == 1:
            self._mirror_twin.reset_state()
        if not self._balancing_ticks:
            self.drift = ""
        elif is_valid:
            if self._mirror_twin:
                self._step_mirror(self._mirror_twin, row, wrench)
            elif self._unloaded_predictor.ticks:
                write_twin_state(self._unloaded_predictor.replica, 0 * wrench, row, PREFIX)
            if self._unloaded_predictor.ticks:
                self._check_drift(row)
            self._unloaded_predictor.step(row, None)
            self._loaded_predictor.step(row, wrench)

    def _check_drift(self, row: np.void) -> None:
        errors = (
            predictor.replica.world.q - row["state/q"]
            for predictor in (self._unloaded_predictor, self._loaded_predictor)
        )
        self._unexplained.add(min(errors, key=lambda error: error @ error)[None])
        if self._unloaded_predictor.ticks % 10 == 0:
            drift = describe_drift(self._unexplained, bool(self.drift))
            if drift and not self.drift:
                self.alarms.append((float(row["time_s"]), drift))
            self.drift = drift

    def _step_mirror(self, twin: ControlledTwin, row: np.void, wrench: Array) -> None:
        twin.step(extract_command(row).clip_to_ranges(self.robot), wrench, row, PREFIX)
        self._ticks_since_fall += 1
        if twin.has_fallen:
            twin.reset_state()
            self._ticks_since_fall = 0
            self.alarms.append((float(row["time_s"]), FALL_MESSAGE))
