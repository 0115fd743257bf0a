"""Cuts sessions into stretches of equal length: unbroken, finite, upright and, as far as is known, untouched."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_recordings import Session
from pliant_twin.compare.replica import HISTORY_TICKS, MOTOR_PATHS, STATE_PATHS

STRETCH_S = 2.0
SETTLING_S = 1.0
"""After the robot starts to balance, the hoist is given this long to go slack."""
MIN_STRETCHES, MAX_STRETCHES = 3, 90
HOLD_OUT_EVERY = 4
MIN_UP_COSINE = 0.8
REQUIRED_PATHS = ("state/q", "state/tau")
WHOLE_BODY_PATHS = (*STATE_PATHS, *MOTOR_PATHS, "state/tau", "state/accel")
TOUCHED = "something touched it (mark a stretch as no contact if nothing did)"


@dataclass(frozen=True)
class Stretches:
    """Structured (stretches, rows) arrays. The first `HISTORY_TICKS` rows of each only supply earlier commands."""

    rows: Array
    period_s: float
    is_whole_body: bool
    """They have an IMU and whole motor commands, at the controller's rate."""
    is_verified: Array
    """Per stretch: truth or the operator's mark says that nothing touched the robot."""
    rejections: Counter[str]
    """The number of stretches left out, by reason."""

    @property
    def is_held_out(self) -> Array:
        return np.arange(len(self.rows)) % HOLD_OUT_EVERY == 1

    @property
    def fitted(self) -> Array:
        return self.rows[~self.is_held_out]

    @property
    def held_out(self) -> Array:
        return self.rows[self.is_held_out]

    @property
    def notes(self) -> list[str]:
        reasons = [f"{count * STRETCH_S:g} s in which {reason}" for reason, count in self.rejections.items()]
        return [f"Left out: {'; '.join(reasons)}."] if reasons else []

    def __post_init__(self) -> None:
        if len(self.rows) < MIN_STRETCHES:
            raise PliantError(
                f"Calibration needs at least {MIN_STRETCHES * STRETCH_S:g} s of a robot that balances untouched, and "
                f"found {len(self.rows) * STRETCH_S:g} s. {' '.join(self.notes)}".strip()
            )


def cut_stretches(sessions: list[Session], robot: Robot) -> Stretches:
    """Return at most `MAX_STRETCHES`, spread evenly over all that qualify."""
    for session in sessions:
        if session.joints != robot.joints:
            raise PliantError(f"{session.path} is of a robot with other joints than {robot.name}.")
        if missing := [path for path in REQUIRED_PATHS if path not in session]:
            raise PliantError(f"{session.path} lacks {', '.join(missing)}, which calibration needs.")
    period_s, kinds = 1 / sessions[0].rate_hz, {_is_whole_body(session) for session in sessions}
    if len(kinds) > 1 or any(abs(session.rate_hz * period_s - 1) > 0.05 for session in sessions):
        raise PliantError("These sessions differ in their rate or their signals; calibrate them separately.")
    is_whole_body = kinds.pop()
    optional = [path for path in ("state/dq", *MOTOR_PATHS) if all(path in session for session in sessions)]
    paths = list(WHOLE_BODY_PATHS if is_whole_body else (*REQUIRED_PATHS, *optional))
    row_count, rejections = max(round(STRETCH_S / period_s), 1), Counter[str]()
    found = [
        (session, *start) for session in sessions for start in _find_starts(session, row_count, rejections)
    ]
    dtype = np.dtype([(path, "f8", sessions[0].dtype[path].shape) for path in paths])
    stretches, verified = [], []
    for index in np.unique(
        np.linspace(0, len(found) - 1, min(len(found), MAX_STRETCHES)).round().astype(int)
    ):
        session, start, is_verified = found[index]
        rows = session.read_table(start - HISTORY_TICKS, start + row_count + 1, paths).astype(dtype)
        if is_whole_body and not all(np.isfinite(rows[path]).all() for path in paths):
            rejections["a reading was not finite"] += 1
        else:
            stretches.append(rows)
            verified.append(is_verified)
    return Stretches(np.array(stretches), period_s, is_whole_body, np.array(verified), rejections)


def _is_whole_body(session: Session) -> bool:
    return all(path in session for path in WHOLE_BODY_PATHS) and abs(session.rate_hz * TICK_S - 1) < 0.05


def _find_starts(session: Session, row_count: int, rejections: Counter[str]) -> list[tuple[int, bool]]:
    """Return each usable stretch's first row, and whether it is known to be untouched."""
    is_usable, faults, contact = _find_balancing_rows(session), {}, np.full(session.rows, np.nan)
    if (labels := session.build_wrench_labels()) is not None:
        contact = np.abs(labels).max(axis=(1, 2))
    if "truth/hoist_n" in session:
        contact[session["truth/hoist_n"] > 1] = np.inf
    faults[TOUCHED] = contact > 0.5
    if _is_whole_body(session):
        _, x, y, _ = session["state/imu_quat_wxyz"].T
        faults["it was far from upright"] = 1 - 2 * (x * x + y * y) < MIN_UP_COSINE
    starts = []
    for run in session.find_contiguous_runs():
        first = run.start + HISTORY_TICKS
        while (
            first := first + int(is_usable[first : run.stop].argmax() if first < run.stop else 0)
        ) + row_count < run.stop:
            rows = slice(first, first + row_count + 1)
            fault = next((reason for reason, is_faulty in faults.items() if is_faulty[rows].any()), None)
            if is_usable[rows].all() and fault:
                rejections[fault] += 1
            elif is_usable[rows].all():
                starts.append((first, bool(np.isfinite(contact[rows]).all())))
            first += row_count
    return starts


def _find_balancing_rows(session: Session) -> Array:
    if "motor/balancing" not in session:
        return np.ones(session.rows, bool)
    index, settling = np.arange(session.rows), round(SETTLING_S * session.rate_hz)
    return (
        index - np.maximum.accumulate(np.where(session["motor/balancing"] > 0, -settling, index)) >= settling
    )
