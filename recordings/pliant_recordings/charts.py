"""The standard plots, for the live view, for review and for reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.uncertainty import INTERVAL_FACTOR
from pliant_core.robot import SITES, Robot
from pliant_recordings.derived import DERIVED, Rows
from pliant_recordings.session import Session
from pliant_recordings.signals import Channel
from pliant_resources import theme


@dataclass(frozen=True)
class Curve:
    """A curve's signal, columns and style."""

    name: str
    colour: str
    path: str
    columns: tuple[int, ...] = (0,)
    """Indices in a flattened row. With several, the curve is their maximum magnitude."""
    scales: tuple[float, ...] = (1.0,)
    reference: bool = False
    """Whether it is the reference for the curve of this colour, such as the truth. It is drawn dashed."""
    hidden_below: float = 0.0
    """The curve is hidden unless a value exceeds this."""
    interval: Curve | None = None
    """The half-width of its 95% interval."""

    def compute_values(self, columns: Array) -> Array:
        scaled = columns * self.scales
        return scaled[:, 0] if len(self.columns) == 1 else np.fmax.reduce(np.abs(scaled), axis=1)

    def is_visible(self, values: Array) -> bool:
        return not self.hidden_below or bool((values > self.hidden_below).any())


@dataclass(frozen=True)
class Trace:
    """A curve with its values."""

    name: str
    colour: str
    values: Array
    reference: bool = False
    interval: Array | None = None
    """The half-width of each value's 95% interval."""


@dataclass(frozen=True)
class Chart:
    """A plot against time."""

    title: str
    unit: str
    span: tuple[float, float]
    """The minimum range of the y axis, so that noise is not magnified."""
    curves: Callable[[Robot], Sequence[Curve]]
    dashed: str = ""
    """The label of its dashed curves."""

    def compute_traces(self, robot: Robot, rows: Rows) -> list[Trace]:
        """Return the curves for which the rows have the signals."""
        curves = self.curves(robot)
        values = evaluate_curves([*curves, *list_intervals(curves)], rows)
        return [
            Trace(c.name, c.colour, values[c], c.reference, values.get(c.interval) if c.interval else None)
            for c in curves
            if c in values and c.is_visible(values[c])
        ]


def list_intervals(curves: Sequence[Curve]) -> list[Curve]:
    """Return the `interval` of each curve that has one."""
    return [curve.interval for curve in curves if curve.interval]


def evaluate_curves(curves: Sequence[Curve], rows: Rows) -> dict[Curve, Array]:
    """Return the values of those curves for which the rows have the signals."""
    flat = {}
    for path in {curve.path for curve in curves}:
        try:
            signal = DERIVED[path].compute_values(rows) if path in DERIVED else rows[path]
        except KeyError, ValueError:
            continue
        flat[path] = signal.reshape(len(signal), int(np.prod(signal.shape[1:])))
    return {
        curve: curve.compute_values(flat[curve.path][:, curve.columns])
        for curve in curves
        if curve.path in flat
    }


def filter_recorded_curves(session: Session, curves: Sequence[Curve]) -> list[Curve]:
    """Return the curves for which a session has the signals."""
    available = session.signals | session.derived
    return [
        curve
        for curve in curves
        if curve.path in available and max(curve.columns) < available[curve.path].width
    ]


def compute_outlines(
    session: Session, curves: Sequence[Curve], start_s: float, stop_s: float, bins: int
) -> tuple[Array, list[Array]]:
    """Return times and each curve's values for drawing: the rows, or else each bin's two extremes in turn.

    The line is broken by NaN where rows are missing.
    """
    if not curves:
        return np.empty(0), []
    channels = [Channel("", curve.path, column, "") for curve in curves for column in curve.columns]
    times, low, high = session.compute_envelope(channels, start_s, stop_s, bins)
    steps = np.diff(times)
    gap_indices = np.flatnonzero(steps > 1.9 * np.median(steps)) + 1 if len(steps) else np.empty(0, int)
    if np.array_equal(low, high, equal_nan=True):
        table = low
    else:
        # Alternating the order of minimum and maximum halves the number of long line segments.
        table = np.stack([low, high], axis=1)
        table[1::2] = table[1::2, ::-1]
        times = np.add.outer(times, [0, np.median(steps) / 2 if len(steps) else 0]).ravel()
        table, gap_indices = table.reshape(-1, len(channels)), 2 * gap_indices
    if len(gap_indices):
        times, table = (
            np.insert(times, gap_indices, times[gap_indices - 1]),
            np.insert(table, gap_indices, np.nan, axis=0),
        )
    ends = np.cumsum([len(curve.columns) for curve in curves])
    return times, [
        c.compute_values(table[:, end - len(c.columns) : end]) for c, end in zip(curves, ends, strict=True)
    ]


def _make_site_curves(path: str, scale: float, truth: str, robot: Robot) -> list[Curve]:
    return [
        Curve(
            theme.format_label(site),
            theme.SITE_COLOURS[site],
            signal_path,
            (index,),
            (scale,),
            is_truth,
            0.5 * is_truth,
        )
        for signal_path, is_truth in ((path, False), (truth, True))
        for index, site in enumerate(SITES)
        if signal_path
    ]


def _make_interval_curves(robot: Robot) -> list[Curve]:
    """A site's half-width is the largest of its three axes'."""
    return [
        Curve(
            theme.format_label(site),
            theme.SITE_COLOURS[site],
            "estimate/force_std",
            tuple(range(3 * index, 3 * index + 3)),
            (INTERVAL_FACTOR,),
        )
        for index, site in enumerate(SITES)
    ]


def _make_force_curves(robot: Robot) -> list[Curve]:
    curves = _make_site_curves("derived/force", 1, "derived/true_force", robot)
    return [
        replace(curve, interval=interval)
        for curve, interval in zip_longest(curves, _make_interval_curves(robot))
    ]


def _make_height_curves(robot: Robot) -> list[Curve]:
    colour = theme.SITE_COLOURS["pelvis"]
    return [
        Curve("Pelvis", colour, "estimate/base_position", (2,), (100,)),
        Curve("Pelvis", colour, "derived/target_height", (0,), (100,), reference=True),
    ]


def _make_velocity_curves(robot: Robot) -> list[Curve]:
    return [
        Curve(name, colour, path, (axis,), reference=path.startswith("operator"))
        for path in ("estimate/base_velocity", "operator/velocity")
        for axis, (name, colour) in enumerate((("Forward", theme.ACCENT), ("Sideways", theme.TEXT)))
    ]


def _make_foot_curves(robot: Robot) -> list[Curve]:
    return [
        Curve("Left foot", theme.ACCENT, "estimate/foot_wrench", (2,)),
        Curve("Right foot", theme.TEXT, "estimate/foot_wrench", (8,)),
    ]


def _get_limb_groups(robot: Robot) -> tuple[tuple[str, str, Array], ...]:
    return ("Legs", theme.ACCENT, robot.legs.ravel()), ("Arms", theme.TEXT, robot.arms.ravel())


def _make_torque_curves(robot: Robot) -> list[Curve]:
    return [
        Curve(name, colour, "state/tau", tuple(joints.tolist()), tuple(100 / robot.torque_limit[joints]))
        for name, colour, joints in _get_limb_groups(robot)
    ]


def _make_gap_curves(robot: Robot) -> list[Curve]:
    return [
        Curve(name, colour, "gap/q", tuple(joints.tolist()), (1000,))
        for name, colour, joints in _get_limb_groups(robot)
    ]


def _make_timing_curves(robot: Robot) -> list[Curve]:
    return [
        Curve("Period", theme.TEXT, "timing/period_s", scales=(1000,)),
        Curve("Computing", theme.ACCENT, "timing/compute_s", scales=(1000,)),
    ]


def _make_limb_curves(limb: str, robot: Robot) -> list[Curve]:
    joints = getattr(robot.profile.limbs, limb)
    return [
        Curve(
            theme.format_label(joint), colour, path, (robot.joints.index(joint),), reference=path == "motor/q"
        )
        for path in ("state/q", "motor/q")
        for joint, colour in zip(joints, theme.SERIES_COLOURS * len(joints), strict=False)
    ]


GAP = Chart("Largest gap to the twin", "mrad", (0, 20), _make_gap_curves)
"""Only a session that holds a twin's stream has it."""
CHARTS = (
    Chart("Estimated force", "N", (0, 30), _make_force_curves, "true"),
    Chart("Pelvis height", "cm", (0, 0), _make_height_curves, "target"),
    Chart("Velocity", "m/s", (-0.2, 0.2), _make_velocity_curves, "command"),
    Chart("Distance to target", "cm", (0, 5), partial(_make_site_curves, "derived/target_distance", 100, "")),
    Chart("Residual's shift", "cm", (0, 5), partial(_make_site_curves, "derived/residual_shift", 100, "")),
    Chart(
        "Estimated moment",
        "N m",
        (0, 5),
        partial(_make_site_curves, "derived/moment", 1, "derived/true_moment"),
        "true",
    ),
    Chart("Force uncertainty", "N", (0, 10), _make_interval_curves),
    Chart("Load on the feet", "N", (0, 100), _make_foot_curves),
    Chart("Highest torque", "% of limit", (0, 100), _make_torque_curves),
    Chart("Loop timing", "ms", (0, 12), _make_timing_curves),
    *(
        Chart(
            f"{theme.format_label(limb)} angles",
            "rad",
            (-0.1, 0.1),
            partial(_make_limb_curves, limb),
            "target",
        )
        for limb in ("left_leg", "right_leg", "left_arm", "right_arm")
    ),
    GAP,
)


def find_available_charts(
    session: Session, robot: Robot, candidates: Sequence[Chart] = CHARTS
) -> list[Chart]:
    """Return the `candidates` for which `session` has finite values."""
    matches = []
    for chart in candidates:
        if curves := [
            curve for curve in filter_recorded_curves(session, chart.curves(robot)) if not curve.reference
        ]:
            _, values = compute_outlines(session, curves, 0, session.duration_s, 50)
            matches += [chart] if np.isfinite(values).any() else []
    return matches
