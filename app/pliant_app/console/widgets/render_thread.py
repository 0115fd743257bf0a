"""The thread that draws a 3D view's images."""

import threading
import time
from dataclasses import dataclass
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QFont, QImage

from pliant_app.console.widgets.background import lower_thread_priority
from pliant_app.console.widgets.painter import paint_image
from pliant_core.robot import Robot
from pliant_twin.view import Camera, Renderer, Shot
from pliant_twin.view.camera import CameraProjection
from pliant_twin.view.figure import build_visual_model
from pliant_twin.view.quality import DENSITIES, Quality

REFINE_DELAY_S = 0.3
"""A frame that is unchanged for this long is rendered again at full quality."""


@dataclass(frozen=True, kw_only=True)
class RenderRequest:
    """The parameters of one frame."""

    robot: Robot
    shot: Shot
    size: tuple[int, int]
    ratio: float
    """Device pixels per pixel."""
    camera: Camera
    layers: frozenset[str]
    follow: bool
    is_full_quality: bool


@dataclass(frozen=True, eq=False)
class Frame:
    """A rendered image, with the projection and model needed for picking."""

    image: QImage
    projection: CameraProjection
    robot: Robot
    shot: Shot
    model: Any
    problem: str


class RenderThread(QObject):
    """Renders the newest request, and drops those that arrived meanwhile."""

    drawn = pyqtSignal(object)
    failed = pyqtSignal(str)

    def __init__(self, font: QFont) -> None:
        super().__init__()
        self.quality = Quality()
        self._font = font
        self._request: RenderRequest | None = None
        self._robot: Robot | None = None
        self._renderer: Renderer | None = None
        self._has_request = threading.Event()
        self.started = threading.Event()
        """Set after the first attempt to render."""
        self._thread = threading.Thread(target=self._run_thread, name="3D view", daemon=True)
        self._thread.start()

    def submit_request(self, request: RenderRequest) -> None:
        """Request a frame, without blocking."""
        self._request = request
        self._has_request.set()

    def stop_thread(self) -> None:
        """End the thread."""
        self._request = None
        self._has_request.set()
        self._thread.join(5)

    def _run_thread(self) -> None:
        lower_thread_priority()
        is_draft = False
        while True:
            if is_new := self._has_request.wait(REFINE_DELAY_S if is_draft else None):
                self._has_request.clear()
            if (request := self._request) is None:
                break
            is_draft = is_new and not request.is_full_quality
            try:
                self.drawn.emit(self._render_frame(request, is_draft))
            except Exception as error:  # One bad row must not end the view for good.
                self.failed.emit(f"Cannot draw this: {error}")
            self.started.set()
        self._close_renderer()

    def _render_frame(self, request: RenderRequest, is_draft: bool) -> Frame:
        if self._renderer is None or request.robot is not self._robot:
            self._close_renderer()
            self._robot, self._model = request.robot, build_visual_model(request.robot)
            self._renderer = Renderer(request.robot, self._model)
        density = self.quality.density if is_draft else DENSITIES[0] * request.ratio
        started_s, cpu_started_s = time.perf_counter(), time.thread_time()
        marks, projection = self._renderer.compose_marks(
            request.shot, *request.size, request.camera, request.layers, density, request.follow
        )
        if is_draft and self._renderer.has_rendered:
            self.quality.record_frame(time.perf_counter() - started_s, time.thread_time() - cpu_started_s)
        image = paint_image(marks, *request.size, request.ratio, self._font)
        return Frame(image, projection, request.robot, request.shot, self._model, self._renderer.problem)

    def _close_renderer(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer = None
