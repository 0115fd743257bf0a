"""Forces, targets and balance, drawn flat over the robot so that nothing hides them."""

import math

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.uncertainty import INTERVAL_FACTOR
from pliant_core.robot import SITES
from pliant_resources import theme
from pliant_twin.view.camera import CameraProjection
from pliant_twin.view.figure import PosedModel, Row, get_finite_signal
from pliant_twin.view.marks import Area, Dot, Label, Lines, Mark

MIN_FORCE_N, MIN_MOMENT_NM = 5.0, 2.0
"""N and N m for a 70 kg robot. Smaller values are mostly noise, and are not drawn."""
MIN_SHIFT_M = 0.002
ARROW_M = 0.055
"""The length of a 1 N arrow. It grows with the square root, so that 10 N and 300 N both fit."""
MAX_CONTACT_HEIGHT_M = 0.015
FALLEN_HEIGHT_RATIO = 0.27
"""With its pelvis below this ratio of its height, the robot counts as fallen."""
COLOURS = tuple(theme.SITE_COLOURS[site] for site in SITES)


def draw_arrow(start: Array, end: Array, colour: str, width: float, opacity: float = 1.0) -> list[Mark]:
    """Return an arrow between two pixels, or a ring if it points along the line of sight."""
    length = float(np.hypot(*(end - start)))
    if length < 2 * width:
        return [Dot(end, 2 * width, colour, opacity, ring=width / 2)]
    along = (end - start) / length
    across = np.array([-along[1], along[0]])
    head = min(5 + 2.6 * width, 0.7 * length)
    neck, shaft, barb = end - head * along, across * width / 2, across * head * 0.45
    points = [start + shaft, neck + shaft, neck + barb, end, neck - barb, neck - shaft, start - shaft]
    outline = np.stack([points, np.roll(points, 1, axis=0)], axis=1)
    return [Lines(outline, theme.BACKGROUND, 2.0, 0.7 * opacity), Area(np.array(points), colour, opacity)]


def draw_interval(
    projection: CameraProjection, figure: PosedModel, site: int, force: Array, half_widths: Array
) -> list[Mark]:
    """Return error bars across an arrow's tip: `force`, in the world, ± `half_widths` along each heading axis."""
    offsets = half_widths[:, None] * figure.heading.T
    ends = compute_arrows(np.stack([force - offsets, force + offsets], axis=1), figure)
    bars = projection.project_points(figure.sites[site] + ends)
    return [
        Lines(bars, theme.BACKGROUND, 3.5, 0.6),
        Lines(bars, COLOURS[site], 1.5),
        *(Dot(end, 2.0, COLOURS[site]) for end in bars.reshape(-1, 2)),
    ]


def compute_arrows(forces: Array, figure: PosedModel) -> Array:
    """Return the arrows, in m, of `forces` (..., 3)."""
    norms = np.maximum(np.linalg.norm(forces, axis=-1, keepdims=True), 1e-6)
    return ARROW_M * forces / np.sqrt(norms * figure.robot.profile.force_scale)


def draw_forces(projection: CameraProjection, figure: PosedModel, row: Row, with_truth: bool) -> list[Mark]:
    """Return an arrow for each estimated force, with its 95% interval, the true force and their norms."""
    force_std = get_finite_signal(row, "estimate/force_std")
    estimate = get_finite_signal(row, "estimate/wrench")
    truth = get_finite_signal(row, "truth/wrench") if with_truth else None
    scale = figure.robot.profile.force_scale
    estimated, true = (
        np.zeros((len(SITES), 3)) if wrench is None else wrench.reshape(-1, 6)[:, :3] @ figure.heading.T
        for wrench in (estimate, truth)
    )
    sizes = np.linalg.norm([estimated, true], axis=2)
    sites, marks, callouts = figure.sites, list[Mark](), []
    middle = projection.project_points(figure.origin)[0]
    for site in np.flatnonzero(sizes.max(axis=0) > MIN_FORCE_N * scale):
        start = projection.project_points(sites[site])
        ends = projection.project_points(
            sites[site] + compute_arrows(np.array([estimated[site], true[site]]), figure)
        )
        lines = [(theme.format_label(SITES[site]), COLOURS[site])]
        if sizes[1, site] > 0.5 * scale:
            x, y = ends[1] - start
            beside = np.array([-y, x]) * 10 / max(math.hypot(x, y), 1)
            marks += draw_arrow(start + beside, ends[1] + beside, theme.TRUTH, 2.0, 0.9)
        if estimate is not None:
            marks += draw_arrow(start, ends[0], COLOURS[site], 5.0)
            interval_text = ""
            if force_std is not None:
                half_widths = INTERVAL_FACTOR * force_std[site]
                marks += draw_interval(projection, figure, int(site), estimated[site], half_widths)
                interval_text = f" ± {half_widths.max():.0f}"
            lines = [(f"{lines[0][0]}  {sizes[0, site]:.0f}{interval_text} N", COLOURS[site])]
        if truth is not None:
            lines.append((f"true {sizes[1, site]:.0f} N", theme.TEXT))
        tip = ends[sizes[:, site].argmax()]
        # A label goes by the arrow's outer end, where it hides nothing.
        callouts.append((start if abs(start[0] - middle) > abs(tip[0] - middle) + 20 else tip, lines))
    return marks + _draw_callouts(projection, figure, callouts)


def draw_moments(projection: CameraProjection, figure: PosedModel, row: Row) -> list[Mark]:
    """Return an arc that turns with each estimated moment, and its size."""
    if (wrench := get_finite_signal(row, "estimate/wrench")) is None:
        return []
    scale = figure.robot.profile.force_scale
    in_world = wrench[:, 3:] @ figure.heading.T
    sizes, marks = np.linalg.norm(in_world, axis=1), list[Mark]()
    for site in np.flatnonzero(sizes > MIN_MOMENT_NM * scale):
        axis = in_world[site] / sizes[site]
        first = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
        first /= np.linalg.norm(first)
        angles = np.linspace(0, min(2.5 + sizes[site] / scale / 6, 5.5), 24)[:, None]
        circle = np.cos(angles) * first + np.sin(angles) * np.cross(axis, first)
        arc = projection.project_points(figure.sites[site] + 0.06 * figure.stature * circle)
        marks.append(Lines(np.stack([arc[:-3], arc[1:-2]], axis=1), COLOURS[site], 2.0))
        marks += draw_arrow(arc[-4], arc[-1], COLOURS[site], 2.0)
        if sizes[site] == sizes.max():
            x, y = arc[arc[:, 0].argmax()]
            marks.append(Label(x + 4, y - 10, [(f"{sizes[site]:.1f} N m", COLOURS[site])]))
    return marks


def draw_targets(
    projection: CameraProjection, figure: PosedModel, row: Row, with_residual: bool
) -> list[Mark]:
    """Return a ring at each virtual target, tied to its link, and the residual's part of the way there."""
    target = get_finite_signal(row, "target/position")
    if target is None or not target.any():
        return []
    sites, rings = projection.project_points(figure.sites), projection.project_points(figure.to_world(target))
    marks: list[Mark] = []
    for site, ring, colour in zip(sites, rings, COLOURS, strict=True):
        marks += [
            Dot(ring, 6.5, theme.BACKGROUND, 0.55, ring=3.6),
            Lines(np.array([[site, ring]]), colour, 1.5),
            Dot(site, 2.2, colour),
            Dot(ring, 6.5, colour, ring=1.8),
        ]
    if with_residual and (shift := get_finite_signal(row, "target/residual_shift")) is not None:
        moved = np.linalg.norm(shift, axis=1) > MIN_SHIFT_M
        starts = projection.project_points(figure.to_world(target - shift))
        marks.append(Lines(np.stack([starts, rings], axis=1)[moved], theme.ACCENT, 3.0))
    return marks


def compute_centre_of_pressure(figure: PosedModel, row: Row) -> Array | None:
    """Return the point of the floor about which the feet's wrenches have no tipping moment."""
    wrench = get_finite_signal(row, "estimate/foot_wrench")
    if wrench is None or (load := wrench[:, 2].sum()) < 0.1 * GRAVITY * figure.model.body_mass.sum():
        return None
    soles = figure.soles.mean(axis=1)
    ground = soles[:, 2].min()
    force, moment = wrench[:, :3] @ figure.heading.T, wrench[:, 3:] @ figure.heading.T
    total = (moment + np.cross(soles - (0, 0, ground), force)).sum(axis=0)
    return np.array([-total[1] / load, total[0] / load, ground])


def compute_support_polygon(figure: PosedModel) -> Array:
    """Return the outline of the soles that are on the floor, counter-clockwise."""
    soles = figure.soles
    lowest = soles[..., 2].min(axis=1)
    corners = sorted(soles[lowest < lowest.min() + MAX_CONTACT_HEIGHT_M].reshape(-1, 3).tolist())
    outline: list[list[float]] = []
    for sweep in (corners, corners[::-1]):  # A monotone chain hull, since importing SciPy takes a second.
        half: list[list[float]] = []
        for x, y, _ in sweep:
            while len(half) > 1 and (
                (half[-1][0] - half[-2][0]) * (y - half[-2][1])
                <= (half[-1][1] - half[-2][1]) * (x - half[-2][0])
            ):
                half.pop()
            half.append([x, y, lowest.min()])
        outline += half[:-1]
    return np.array(outline)


def draw_balance(projection: CameraProjection, figure: PosedModel, row: Row) -> tuple[list[Mark], list[Mark]]:
    """Return the support polygon, to go under the robot, and the centre of pressure, to go over it."""
    has_fallen = figure.origin[2] < FALLEN_HEIGHT_RATIO * figure.stature
    if has_fallen or (centre := compute_centre_of_pressure(figure, row)) is None:
        return [], []
    outline, spot = (
        projection.project_points(compute_support_polygon(figure)),
        projection.project_points(centre),
    )
    edges = np.stack([outline, np.roll(outline, 1, axis=0)], axis=1)
    return (
        [Area(outline, theme.GOOD, 0.16), Lines(edges, theme.GOOD, 1.5, 0.8)],
        [Dot(spot, 5.5, theme.BACKGROUND, 0.7), Dot(spot, 4.0, theme.GOOD)],
    )


def _draw_callouts(
    projection: CameraProjection, figure: PosedModel, callouts: list[tuple[Array, list[tuple[str, str]]]]
) -> list[Mark]:
    """Set labels out on either side of the robot, from the top down, clear of each other."""
    middle = projection.project_points(figure.origin)[0]
    clearance = 0.2 * figure.stature * float(projection.compute_scale(figure.origin))
    next_top, marks = {-1: 0.0, 1: 0.0}, list[Mark]()
    for tip, lines in sorted(callouts, key=lambda callout: callout[0][1]):
        side = 1 if tip[0] > middle - 0.5 * clearance else -1
        label = Label(0, 0, lines)
        edge = middle + side * max(abs(tip[0] - middle) + 16, clearance)
        label.left = min(max(edge - label.width * (side < 0), 4), projection.width - label.width - 4)
        covers_tip = label.left - 8 < tip[0] < label.left + label.width + 8
        top = tip[1] - (label.height + 14 if covers_tip else label.height / 2)
        label.top = min(max(top, next_top[side] + 4), projection.height - label.height - 4)
        next_top[side] = label.top + label.height
        hook = label.left + label.width * (side < 0), label.top + label.height / 2
        marks += [Lines(np.array([[tip, hook]]), lines[0][1], 1.0, 0.45), label]
    return marks
