"""The twin's own cameras: the robot and its scene with no overlays, as a camera would see them."""

import math

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import Robot
from pliant_twin.view import raster
from pliant_twin.view.camera import Camera, CameraProjection
from pliant_twin.view.figure import PosedModel, Row, build_visual_model
from pliant_twin.view.renderer import Renderer, Shot

FPS = 30
SIZE = (640, 480)
HEAD_FIELD_OF_VIEW_DEG = 80.0
"""Vertical."""
HEAD_PITCH_DEG = 38.0
"""Downward, so that the hands are in view."""
EYE_HEIGHT_RATIO = 0.94
"""Of the robot's height."""


class TwinCamera:
    """Renders rows at `SIZE`. It belongs to one thread."""

    def __init__(self, robot: Robot, is_on_head: bool) -> None:
        model = build_visual_model(robot)
        self._renderer, self._is_on_head = Renderer(robot, model), is_on_head
        self._figure = figure = PosedModel(robot, model)
        # The camera is fixed to the link of the highest shape, at that shape's front in the stance.
        top = np.argmax(figure.centres[:, 2] + figure.radii)
        self._body = figure.data.body(model.geom_bodyid[figure.geoms[top]])
        eye = np.array([figure.centres[top, 0] + figure.radii[top], 0, EYE_HEIGHT_RATIO * figure.stature])
        pitch = math.radians(HEAD_PITCH_DEG)
        axes = np.array([eye - self._body.xpos, [math.cos(pitch), 0, -math.sin(pitch)], [0, -1, 0]])
        self._axes_in_body = axes @ self._body.xmat.reshape(3, 3)
        """The eye's offset, the forward direction and the right direction."""

    def render_row(self, row: Row) -> Array:
        """Return (height, width, 3) uint8 RGB."""
        viewpoint = self._compute_head_projection(row) if self._is_on_head else Camera()
        marks, _ = self._renderer.compose_marks(Shot(row), *SIZE, viewpoint, ("scene",), 1.0)
        return raster.paint_marks(marks, *SIZE, oversampling=1)

    def close(self) -> None:
        self._renderer.close()

    def _compute_head_projection(self, row: Row) -> CameraProjection:
        self._figure.set_pose(row)
        offset, forward, right = self._axes_in_body @ self._body.xmat.reshape(3, 3).T
        focal = SIZE[1] / 2 / math.tan(math.radians(HEAD_FIELD_OF_VIEW_DEG) / 2)
        return CameraProjection.from_pose(self._body.xpos + offset, forward, right, focal, *SIZE)
