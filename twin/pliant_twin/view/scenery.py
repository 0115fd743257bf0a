"""What is drawn without GL beside the overlays: the floor, shadows, and the robot as a sketch."""

from functools import cache

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.truth import Prop
from pliant_resources import theme
from pliant_twin.view.camera import NEAR, CameraProjection
from pliant_twin.view.figure import PosedModel
from pliant_twin.view.marks import Dot, Lines, Mark, Sprite
from pliant_twin.view.solids import compute_prop_corners

CELL_M, CELLS = 0.5, 5
_NODES = CELL_M * np.array([[x, y, 0] for x in range(-CELLS, CELLS + 1) for y in range(-CELLS, CELLS + 1)])
_GRID = np.concatenate([np.stack([_NODES, _NODES + step], axis=1) for step in CELL_M * np.eye(3)[:2]])
_EDGES = np.array([(a, a + bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])


def draw_floor(projection: CameraProjection, figure: PosedModel) -> list[Mark]:
    """Return a pool of light and a half-metre grid that fades with distance from the robot."""
    centre = np.append(figure.origin[:2], 0)
    segments = _GRID + np.round(centre / CELL_M) * CELL_M
    segments = segments[projection.compute_depth(segments).min(axis=1) > 5 * NEAR]
    strength = np.ceil(8 * (1 - np.linalg.norm(segments.mean(axis=1) - centre, axis=1) / (CELL_M * CELLS)))
    pixels = projection.project_points(segments)
    grid = [Lines(pixels[strength == level], theme.MUTED, 1.0, 0.033 * level) for level in range(1, 9)]
    return [_draw_floor_disc(projection, centre, 1.3, theme.MUTED, 0.2), *grid]


def draw_shadows(projection: CameraProjection, figure: PosedModel) -> list[Mark]:
    """Return soft shadows under the pelvis and the feet, which fade as a foot rises."""
    feet = figure.soles.mean(axis=1)
    marks = [_draw_floor_disc(projection, figure.origin * (1, 1, 0), 0.32 * figure.stature, "#000000", 0.4)]
    for foot in feet:
        opacity = float(np.clip(0.7 - 4 * foot[2], 0, 0.7))
        marks.append(
            _draw_floor_disc(projection, foot * (1, 1, 0), 0.13 * figure.stature, "#000000", opacity)
        )
    return list(marks)


def draw_stick_figure(
    projection: CameraProjection, figure: PosedModel, colour: str, opacity: float, props: list[Prop]
) -> list[Mark]:
    """Return the robot as a stick figure and props as boxes, for a machine with no GL."""
    model, data = figure.model, figure.data
    bodies = np.flatnonzero(model.body_parentid > 0)
    top = figure.centres[figure.centres[:, 2].argmax()]
    bones = np.stack([data.xpos[bodies], data.xpos[model.body_parentid[bodies]]], axis=1)
    ends = np.stack([data.xpos[model.site_bodyid], data.site_xpos], axis=1)
    soles = np.stack([figure.soles, np.roll(figure.soles, 1, axis=1)], axis=2).reshape(-1, 2, 3)
    width = float(0.025 * figure.stature * projection.compute_scale(figure.origin))
    marks: list[Mark] = [
        Lines(
            projection.project_points(compute_prop_corners(props)[:, _EDGES].reshape(-1, 2, 3)),
            theme.MUTED,
            1.0,
        ),
        Lines(
            projection.project_points(np.concatenate([bones, ends, [[figure.origin, top]]])),
            colour,
            width,
            opacity,
        ),
        Lines(projection.project_points(soles), colour, width / 3, opacity),
        Dot(projection.project_points(top), 1.8 * width, colour, opacity),
    ]
    return marks + [
        Dot(joint, 0.3 * width, theme.RAISED, opacity)
        for joint in projection.project_points(data.xanchor[figure.joints])
    ]


def _draw_floor_disc(
    projection: CameraProjection, centre: Array, radius: float, colour: str, opacity: float
) -> Sprite:
    half_width = radius * float(projection.compute_scale(centre))
    sight = centre - projection.eye
    half_height = half_width * abs(sight[2]) / float(np.linalg.norm(sight))
    x, y = projection.project_points(centre)
    return Sprite(
        (x - half_width, y - half_height, 2 * half_width, 2 * half_height),
        _make_disc_texture(colour),
        opacity,
    )


@cache
def _make_disc_texture(colour: str) -> Array:
    x = np.linspace(-1, 1, 64)
    alpha = np.maximum(1 - x[:, None] ** 2 - x**2, 0) ** 2
    return (alpha[..., None] * (*theme.parse_rgb(colour), 255)).astype(np.uint8)
