"""Shaded shapes, drawn by MuJoCo on a transparent ground.

Only the rectangle that the shapes cover is rendered, which is what makes software rendering fast enough.
"""

import copy
import math
import os
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.truth import Prop
from pliant_twin.view.camera import NEAR, CameraProjection
from pliant_twin.view.figure import VISIBLE_GROUPS, PosedModel
from pliant_twin.view.marks import Sprite

MAX_SIZE_PX = 3072
LIGHTS = (((0.5, -0.7, 0.55), 0.62, 0.25), ((-0.8, 0.1, 0.6), 0.2, 0.0), ((-0.6, -0.4, -0.7), 0.55, 0.3))
"""Key, fill and rim: direction along the camera's right, up and forward; diffuse; specular."""
AMBIENT = 0.27
CACHE_TOLERANCE_PX = 0.5
"""A cached sprite is rendered again once a corner of any shape has moved this far."""
SETTLED_USES, SETTLED_DENSITY = 8, 2.0
"""A sprite that has been reused for this many frames is rendered again at this density."""
_BOX = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


def _create_gl_context() -> Any:
    if not os.environ.get("MUJOCO_GL"):
        # A software renderer's worker threads would compete with the controller for every core.
        os.environ.setdefault("LP_NUM_THREADS", "0")
        from mujoco.egl import GLContext

        return GLContext(1, 1)
    return mujoco.GLContext(1, 1)


def compute_prop_corners(props: list[Prop]) -> Array:
    """Return (props, 8, 3) the corners of the boxes that bound props."""
    corners = np.empty((len(props), 8, 3))
    for prop, out in zip(props, corners, strict=True):
        radius, half, _ = prop.size
        length = {"sphere": radius, "capsule": radius + half}.get(prop.shape, half)
        size = prop.size if prop.shape == "box" else (radius, radius, length)
        out[:] = prop.position + _BOX * size @ _compute_rotation(prop).reshape(3, 3).T
    return corners


def _compute_rotation(prop: Prop) -> Array:
    rotation = np.empty(9)
    mujoco.mju_quat2Mat(rotation, prop.quat_wxyz)
    return rotation


@dataclass
class _CachedSprite:
    sprite: Sprite
    corners: Array
    colours: Array
    key: tuple
    density: float
    uses: int = 0


class SolidRenderer:
    """A GL context for one model. It belongs to the thread that made it; making it raises without GL."""

    def __init__(self, model: Any) -> None:
        self._gl = _create_gl_context()
        self._gl.make_current()
        self._model = model = copy.copy(model)
        quality = model.vis.quality
        quality.offsamples = quality.shadowsize = 0
        quality.numslices, quality.numstacks, quality.numquads = 20, 10, 1
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._scene = mujoco.MjvScene(model, model.ngeom + 256)
        self._scene.flags[:] = 0
        self._scene.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = 1
        self._options = mujoco.MjvOption()
        self._options.geomgroup[:] = VISIBLE_GROUPS
        self._options.sitegroup[:] = self._options.tendongroup[:] = 0
        self._perturbation = mujoco.MjvPerturb()
        self._cache: dict[PosedModel, _CachedSprite] = {}
        self.render_count = 0
        """The number of sprites rendered at the requested density."""

    def draw_sprite(
        self,
        figure: PosedModel,
        colours: Array,
        props: list[Prop],
        projection: CameraProjection,
        density: float,
    ) -> Sprite | None:
        """Draw `figure`, with an RGBA per shape, and `props`, at `density` samples per pixel and axis.

        The sprite of a stationary robot is cached, which saves most of a frame's work.
        """
        axes = figure.data.geom_xmat[figure.geoms].reshape(-1, 3, 3).transpose(0, 2, 1)
        tips = figure.centres[:, None] + figure.radii[:, None, None] * axes
        corners = projection.project_points(np.vstack([tips.reshape(-1, 3), *compute_prop_corners(props)]))
        colours = np.broadcast_to(colours, (len(tips), 4))
        tints = np.vstack([colours, *(prop.rgba for prop in props)])
        key = (projection.width, projection.height, *(prop.shape for prop in props))
        cached = self._cache.get(figure)
        is_settled = cached is not None and cached.uses >= SETTLED_USES
        density = max(density, SETTLED_DENSITY * is_settled)
        if (
            cached is None
            or cached.key != key
            or cached.density < density
            or np.abs(cached.corners - corners).max() > CACHE_TOLERANCE_PX
            or np.abs(cached.colours - tints).max() > 0.01
        ):
            if (sprite := self._render_sprite(figure, colours, props, projection, density)) is None:
                return None
            self._cache[figure] = cached = _CachedSprite(sprite, corners, tints, key, density)
            self.render_count += not is_settled
        cached.uses += 1
        return copy.copy(cached.sprite)

    def _render_sprite(
        self,
        figure: PosedModel,
        colours: Array,
        props: list[Prop],
        projection: CameraProjection,
        density: float,
    ) -> Sprite | None:
        from OpenGL import GL  # Its platform is settled only once a context exists.

        reach = (figure.radii * projection.compute_scale(figure.centres))[:, None] * 1.1
        centres = projection.project_points(figure.centres)
        outline = np.vstack(
            [centres - reach, centres + reach, *projection.project_points(compute_prop_corners(props))]
        )
        left, top = np.maximum(np.floor(outline.min(axis=0)) - 2, 0)
        right, bottom = np.minimum(np.ceil(outline.max(axis=0)) + 2, (projection.width, projection.height))
        if right <= left or bottom <= top:
            return None
        density = min(density, MAX_SIZE_PX / (right - left), MAX_SIZE_PX / (bottom - top))
        columns, rows = math.ceil((right - left) * density), math.ceil((bottom - top) * density)

        self._gl.make_current()
        context = self._context
        if columns > context.offWidth or rows > context.offHeight:
            mujoco.mjr_resizeOffscreen(
                max(columns + 64, context.offWidth), max(rows + 64, context.offHeight), context
            )
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
        self._populate_scene(figure, colours, props)
        self._set_camera_and_lights(projection, left, top, right, bottom)
        mujoco.mjr_render(mujoco.MjrRect(0, 0, columns, rows), self._scene, context)
        # MuJoCo's own mjr_readPixels drops the alpha channel.
        pixels = np.empty((rows, columns, 4), np.uint8)
        GL.glReadPixels(0, 0, columns, rows, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        return Sprite((left, top, right - left, bottom - top), np.ascontiguousarray(pixels[::-1]))

    def close(self) -> None:
        """Free the context."""
        self._gl.make_current()
        self._context.free()
        self._gl.free()

    def _populate_scene(self, figure: PosedModel, colours: Array, props: list[Prop]) -> None:
        model, scene = self._model, self._scene
        model.geom_rgba[figure.geoms] = colours
        scene.ngeom = 0
        mujoco.mjv_addGeoms(
            model, figure.data, self._options, self._perturbation, mujoco.mjtCatBit.mjCAT_ALL, scene
        )
        for prop in props[: scene.maxgeom - scene.ngeom]:
            shape, rgba = (
                getattr(mujoco.mjtGeom, f"mjGEOM_{prop.shape.upper()}"),
                np.array(prop.rgba, np.float32),
            )
            geom = scene.geoms[scene.ngeom]
            mujoco.mjv_initGeom(geom, shape, prop.size, prop.position, _compute_rotation(prop), rgba)
            geom.transparent = int(rgba[3] < 1)
            scene.ngeom += 1

    def _set_camera_and_lights(
        self, projection: CameraProjection, left: float, top: float, right: float, bottom: float
    ) -> None:
        scene, unit = self._scene, NEAR / projection.focal
        for eye in scene.camera:
            eye.pos, eye.forward, eye.up = projection.eye, projection.forward, projection.up
            eye.frustum_near, eye.frustum_far = NEAR, 60.0
            eye.frustum_center = ((left + right) - projection.width) / 2 * unit
            eye.frustum_width = (right - left) / 2 * unit
            eye.frustum_top = (projection.height / 2 - top) * unit
            eye.frustum_bottom = (projection.height / 2 - bottom) * unit
        scene.nlight = len(LIGHTS)
        for light, (direction, diffuse, specular) in zip(scene.lights, LIGHTS, strict=False):
            light.type = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL
            light.dir = direction @ np.array([projection.right, projection.up, projection.forward])
            light.ambient[:], light.diffuse[:], light.specular[:] = AMBIENT / len(LIGHTS), diffuse, specular
