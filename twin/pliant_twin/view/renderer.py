"""Composes an image: floor, robot, scene and overlays."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.truth import Prop, decode_props
from pliant_core.robot import Robot
from pliant_resources import theme
from pliant_twin.view import overlays, scenery
from pliant_twin.view.camera import Camera, CameraProjection, TrackingCamera
from pliant_twin.view.figure import PosedModel, Row, build_visual_model, get_finite_signal
from pliant_twin.view.legend import draw_legend
from pliant_twin.view.marks import Label, Mark, Sprite
from pliant_twin.view.solids import SolidRenderer

LAYERS = {
    "forces": "Estimated forces",
    "truth": "True forces",
    "moments": "Moments",
    "targets": "Virtual targets",
    "residual": "Residual's shift",
    "balance": "Centre of pressure and support polygon",
    "scene": "Hoist and scene",
    "legend": "Legend",
}
"""The layers that can be switched off, and their titles."""
GHOST_OPACITY = 0.7
SIDE_BY_SIDE_SPACING = 0.6
"""The distance between two robots side by side, as a ratio of their height."""


@dataclass(frozen=True)
class Shot:
    """What to draw. Any signal of a row may be absent or NaN, and is then left out."""

    row: Row = field(default_factory=dict)
    ghost: Row | None = None
    """A second robot, drawn at the first one's position and heading."""
    beside: bool = False
    """Draw that robot solid and next to the first, with overlays of its own."""
    names: tuple[str, str] = ("", "")
    """Captions of the two."""
    heat: Array | None = None
    """0 to 1 for each joint: colours the link that it moves."""
    heat_title: str = "gap, small to large"


class Renderer:
    """Draws one robot. Make it, use it and close it in one thread. Without GL it draws a stick figure."""

    def __init__(self, robot: Robot, model: Any = None) -> None:
        model = model or build_visual_model(robot)
        self._figures = PosedModel(robot, model), PosedModel(robot, model)
        self.tracking_camera = TrackingCamera()
        self.problem = ""
        """Why there is no GL, if there is none."""
        self.has_rendered = False
        """Whether the last frame was rendered and not cached, so that its time measures its density's cost."""
        self._solids: SolidRenderer | None = None
        try:
            self._solids = SolidRenderer(model)
        except Exception as error:  # Each GL loader has its own way to fail.
            self.problem = str(error) or type(error).__name__

    def render(
        self,
        shot: Shot,
        width: int = 1280,
        height: int = 720,
        camera: Camera | None = None,
        layers: Collection[str] = LAYERS,
    ) -> Array:
        """Return an image as (height, width, 3) uint8 RGB."""
        from pliant_twin.view import raster

        marks, _ = self.compose_marks(shot, width, height, camera or Camera(), layers, raster.OVERSAMPLING)
        return raster.paint_marks(marks, width, height)

    def compose_marks(
        self,
        shot: Shot,
        width: int,
        height: int,
        camera: Camera | CameraProjection,
        layers: Collection[str],
        density: float,
        follow: bool = True,
    ) -> tuple[list[Mark], CameraProjection]:
        """Return an image as marks on the theme's `VIEW` colour, and its projection."""
        figure, other = self._figures
        renders = self._solids.render_count if self._solids else 0
        figure.set_pose(shot.row)
        if follow:
            time_s = get_finite_signal(shot.row, "time_s")
            self.tracking_camera.track_robot(
                figure.origin[:2], figure.yaw, np.nan if time_s is None else float(time_s)
            )
        step = 0.0
        if shot.ghost is not None and shot.beside and isinstance(camera, Camera):
            step = SIDE_BY_SIDE_SPACING * figure.stature
            zoom = camera.zoom * min(0.93, 0.8 * width / height)
            camera = replace(camera, zoom=zoom, pan=(camera.pan[0] + step / 2, camera.pan[1]))
        projection = (
            CameraProjection(camera, self.tracking_camera, figure.stature, width, height)
            if isinstance(camera, Camera)
            else camera
        )
        robots = [(figure, shot.row, shot.names[0])]
        if shot.ghost is not None:
            other.set_pose(shot.ghost)
            other.set_planar_pose(figure.origin[:2] + step * projection.right[:2], figure.yaw)
            robots += [(other, shot.ghost, shot.names[1])] * shot.beside

        under, solid, over = scenery.draw_floor(projection, figure), list[Mark](), list[Mark]()
        for posed, row, name in robots:
            is_first = posed is figure
            props = _extract_props(row) if is_first and "scene" in layers else []
            under += scenery.draw_shadows(projection, posed)
            solid += self._draw_body(
                projection, posed, _compute_colours(posed, shot.heat if is_first else None), props, density
            )
            if "balance" in layers:
                polygon, pressure = overlays.draw_balance(projection, posed, row)
                under += polygon
                over += pressure
            if "targets" in layers:
                over += overlays.draw_targets(projection, posed, row, "residual" in layers)
            if "moments" in layers:
                over += overlays.draw_moments(projection, posed, row)
            if "forces" in layers:
                over += overlays.draw_forces(projection, posed, row, "truth" in layers)
            if name and shot.beside:
                x, y = projection.project_points(np.append(posed.origin[:2], figure.stature))
                caption = Label(0, 0, [(name, theme.TEXT)])
                caption.left, caption.top = x - caption.width / 2, max(y - caption.height - 6, 4)
                over.append(caption)
        if shot.ghost is not None and not shot.beside:
            tint = np.array([*theme.parse_rgb(theme.ACCENT), 255]) / 255
            # The ghost is opaque where the robot does not cover it, and faint where they overlap.
            behind = self._draw_body(projection, other, tint, [], min(density, 1.5), GHOST_OPACITY)
            overlay_opacity = 0.15 if shot.heat is None else 0.1
            solid = (
                behind
                + solid
                + [replace(mark, opacity=overlay_opacity) for mark in behind if isinstance(mark, Sprite)]
            )
        if "legend" in layers:
            ghost = "" if shot.ghost is None or shot.beside else shot.names[1]
            over += draw_legend(shot.row, layers, ghost, shot.heat_title * (shot.heat is not None), height)
        self.has_rendered = self._solids is not None and self._solids.render_count > renders
        return under + solid + over, projection

    def close(self) -> None:
        """Free the GL context."""
        if self._solids:
            self._solids.close()
            self._solids = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _draw_body(
        self,
        projection: CameraProjection,
        figure: PosedModel,
        colours: Array,
        props: list[Prop],
        density: float,
        opacity: float = 1.0,
    ) -> list[Mark]:
        if self._solids is None:
            return scenery.draw_stick_figure(
                projection, figure, theme.MUTED if opacity == 1 else theme.ACCENT, opacity, props
            )
        if (sprite := self._solids.draw_sprite(figure, colours, props, projection, density)) is None:
            return []
        sprite.opacity = opacity
        return [sprite]


def _extract_props(row: Row) -> list[Prop]:
    props = get_finite_signal(row, "truth/props")
    return [] if props is None else decode_props(props)


def _compute_colours(figure: PosedModel, heat: Array | None) -> Array:
    model = figure.model
    colours = model.geom_rgba[figure.geoms]
    if heat is not None:
        levels = np.zeros(model.nbody)
        levels[model.jnt_bodyid[figure.joints]] = np.nan_to_num(heat)
        scale = np.array([theme.parse_rgb(colour) for colour in theme.HEAT_COLOURS]) / 255
        stops, level = np.linspace(0, 1, len(scale)), levels[model.geom_bodyid[figure.geoms]]
        shade = 0.75 + 0.45 * colours[:, :3].mean(axis=1)  # Shells stay lighter than motors.
        for channel in range(3):
            colours[:, channel] = shade * np.interp(level, stops, scale[:, channel])
    return colours
