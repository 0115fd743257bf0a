"""The gap per joint, its ranking, and the drift alarm."""

import msgspec
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_resources.theme import format_label

WINDOW_TICKS = round(3 / TICK_S)
ALARM_RAD, CLEAR_RAD = 0.02, 0.015
"""The alarm starts above the first and clears below the second: a joint's RMS 200 ms prediction error."""
HEAT_SCALE_RAD = {"predict": ALARM_RAD, "mirror": 0.1}
"""The gap at which `heat` is 1, by mode. Two controllers diverge more than a prediction does."""


class GapReport(msgspec.Struct, frozen=True, kw_only=True):
    """Root mean squares, by joint. They are 0 while nothing has been compared."""

    mode: str
    joints: tuple[str, ...]
    compared_s: float
    rms_rad: tuple[float, ...]
    rms_torque: tuple[float, ...]
    overall_rad: float
    ranking: tuple[int, ...]
    """Indices into `joints`, largest gap first."""
    heat: tuple[float, ...]
    """From 0 to 1."""
    alarm: str = ""
    twin: str = ""
    """A description of the twin."""
    saved: str = ""
    """The session that holds both streams; live, the one that is being recorded, or else the last."""


class GapMeter:
    """Accumulates squared gaps, in total and over the last `WINDOW_TICKS` compared rows."""

    def __init__(self, joints: tuple[str, ...]) -> None:
        self.joints, self.count = joints, 0
        self._recent = np.zeros((WINDOW_TICKS, 2, len(joints)))
        self._total = np.zeros((2, len(joints)))

    def add(self, angles: Array, torques: Array | float = 0.0) -> None:
        """Add gaps of shape (rows, joints)."""
        squares = np.empty((len(angles), *self._total.shape))
        squares[:, 0], squares[:, 1] = angles**2, np.nan_to_num(torques) ** 2
        self._recent[(self.count + np.arange(len(angles))[-WINDOW_TICKS:]) % WINDOW_TICKS] = squares[
            -WINDOW_TICKS:
        ]
        self._total += squares.sum(axis=0)
        self.count += len(angles)

    def compute_rms(self, is_total: bool = False) -> Array:
        """Return (2, joints): rad, then N m."""
        sums, count = (
            (self._total, self.count)
            if is_total
            else (self._recent.sum(axis=0), min(self.count, WINDOW_TICKS))
        )
        return np.sqrt(sums / max(count, 1))

    def build_report(self, mode: str, twin: str, alarm: str, is_total: bool) -> GapReport:
        angle, torque = self.compute_rms(is_total)
        return GapReport(
            mode=mode,
            joints=self.joints,
            compared_s=round(self.count * TICK_S, 2),
            rms_rad=tuple(angle.tolist()),
            rms_torque=tuple(torque.tolist()),
            overall_rad=float(np.sqrt(np.mean(angle**2))),
            ranking=tuple(np.argsort(-angle, kind="stable").tolist()),
            heat=tuple(np.minimum(angle / HEAT_SCALE_RAD[mode], 1).tolist()),
            alarm=alarm,
            twin=twin,
        )


def describe_drift(predictions: GapMeter, is_active: bool) -> str:
    """Return the alarm's message if the prediction error exceeds its threshold, otherwise ""."""
    angle = predictions.compute_rms()[0]
    if predictions.count < WINDOW_TICKS / 3 or angle.max() < (CLEAR_RAD if is_active else ALARM_RAD):
        return ""
    joint = format_label(predictions.joints[angle.argmax()]).lower()
    return (
        f"The twin mispredicts the {joint} by {1000 * angle.max():.0f} mrad: "
        "the robot has changed, or the twin needs calibrating."
    )


def format_first_alarm(alarms: list[tuple[float, str]]) -> str:
    """Format the first of `alarms`, each a time since the first row and a message."""
    return f"At {alarms[0][0]:.1f} s: {alarms[0][1]}" if alarms else ""
