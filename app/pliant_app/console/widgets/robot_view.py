"""The 3D view. Frames are rendered in a thread of their own, so a slow frame never delays input."""

from dataclasses import replace

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QFont,
    QMouseEvent,
    QPainter,
    QWheelEvent,
)
from PyQt6.QtWidgets import QMenu, QWidget

from pliant_app.console.widgets.render_thread import Frame, RenderRequest, RenderThread
from pliant_core.robot import Robot
from pliant_resources import theme
from pliant_twin.view import LAYERS, Camera, Shot
from pliant_twin.view.figure import PosedModel, Row

START_TIMEOUT_S = 2.0
VIEWPOINTS = {
    "Three-quarter view": Camera(),
    "From the front": Camera(azimuth_deg=0, elevation_deg=4),
    "From the left": Camera(azimuth_deg=90, elevation_deg=4),
    "From behind": Camera(azimuth_deg=180, elevation_deg=18),
    "From above": Camera(azimuth_deg=180, elevation_deg=89),
}


class RobotView(QWidget):
    """Shows a `Shot`. Dragging orbits, the middle button or Shift pans, and the wheel zooms.

    Call `shutdown` before dropping it.
    """

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.camera = Camera()
        self.frame: Frame | None = None
        self.frame_count = 0
        """The number of frames rendered."""
        self.placeholder = ""
        """Shown while there is no image."""
        self.follow = True
        """The camera trails the robot."""
        self.is_full_quality = False
        """Render every frame at full quality, regardless of the time budget."""
        self.layer_actions: dict[str, QAction] = {}
        for name, title in LAYERS.items():
            self.layer_actions[name] = action = QAction(title, self)
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(self.request_redraw)
        self._robot: Robot | None = None
        self._shot = Shot()
        self._render_thread: RenderThread | None = None
        self._figure: PosedModel | None = None
        self._pointer: QPointF | None = None
        self._is_closed = False
        self.setMinimumSize(240, 180)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def set_robot(self, robot: Robot | None) -> None:
        """Choose the robot; it stands in its stance until a row is shown. None shows `placeholder`."""
        self._robot, self._shot, self.frame = robot, Shot(), None
        self.request_redraw()
        self.update()

    def show_row(self, row: Row, ghost: Row | None = None) -> None:
        """Show one row, and perhaps a second as a ghost. They must not change afterwards."""
        self.show_shot(Shot(row, ghost))

    def show_shot(self, shot: Shot) -> None:
        """Show a shot as soon as it can be drawn. This returns at once."""
        self._shot = shot
        self.request_redraw()

    def request_redraw(self) -> None:
        """Request a new frame, if the widget is visible."""
        if self.isVisible():
            self._request_frame()

    def preload_content(self) -> None:
        """Load the renderer ahead of being shown, and wait for it."""
        self._request_frame()
        if self._render_thread:
            self._render_thread.started.wait(START_TIMEOUT_S)

    def _request_frame(self) -> None:
        if self._robot is None or self._is_closed:
            return
        if self._render_thread is None:
            self._render_thread = RenderThread(QFont(self.font()))
            self._render_thread.drawn.connect(self._show_frame)
            self._render_thread.failed.connect(self._show_error)
        layers = frozenset(name for name, action in self.layer_actions.items() if action.isChecked())
        request = RenderRequest(
            robot=self._robot,
            shot=self._shot,
            size=(self.width(), self.height()),
            ratio=self.devicePixelRatioF(),
            camera=self.camera,
            layers=layers,
            follow=self.follow,
            is_full_quality=self.is_full_quality,
        )
        self._render_thread.submit_request(request)

    def get_posed_model(self) -> PosedModel | None:
        """Return the robot in the pose of the displayed frame."""
        if self.frame is None:
            return None
        if self._figure is None or self._figure.model is not self.frame.model:
            self._figure = PosedModel(self.frame.robot, self.frame.model)
        self._figure.set_pose(self.frame.shot.row)
        return self._figure

    def fill_menu(self, menu: QMenu) -> None:
        """Add the viewpoints and the overlays' switches."""
        for title in VIEWPOINTS:
            menu.addAction(title, self._choose_viewpoint)
        menu.addSeparator()
        menu.addActions(self.layer_actions.values())

    def shutdown(self) -> None:
        """End the drawing thread."""
        self._is_closed = True
        if self._render_thread:
            self._render_thread.stop_thread()
            self._render_thread = None

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            if self.frame is None or self.frame.image.deviceIndependentSize().toSize() != self.size():
                painter.fillRect(self.rect(), QColor(theme.VIEW))
            painter.setPen(QColor(theme.MUTED))
            text_rect = self.rect().adjusted(12, 8, -12, -8)
            if self.frame is None:
                painter.drawText(
                    text_rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder
                )
                return
            painter.drawImage(0, 0, self.frame.image)
            if self.frame.problem:
                note = "No OpenGL here, so the robot is sketched.\n“pliant doctor” says what is missing."
                painter.drawText(text_rect, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, note)

    def resizeEvent(self, event: object) -> None:
        self.request_redraw()

    def showEvent(self, event: object) -> None:
        self.request_redraw()

    def closeEvent(self, event: object) -> None:
        self.shutdown()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() != Qt.MouseButton.RightButton:
            self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event is None or self._pointer is None or self.frame is None:
            return
        delta, self._pointer = event.position() - self._pointer, event.position()
        if (
            event.buttons() & Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            metres_per_pixel, (right, up) = (
                self.frame.projection.distance / self.frame.projection.focal,
                self.camera.pan,
            )
            self.camera = replace(
                self.camera, pan=(right - delta.x() * metres_per_pixel, up + delta.y() * metres_per_pixel)
            )
        else:
            self.camera = self.camera.orbit_by(-0.4 * delta.x(), 0.3 * delta.y())
        self.request_redraw()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self._pointer = None

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        self.camera = Camera()
        self.request_redraw()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            self.camera = self.camera.zoom_by(1.001 ** event.angleDelta().y())
            self.request_redraw()

    def contextMenuEvent(self, event: QContextMenuEvent | None) -> None:
        if event:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.fill_menu(menu)
            menu.popup(event.globalPos())

    def _choose_viewpoint(self) -> None:
        if isinstance(action := self.sender(), QAction):
            self.camera = VIEWPOINTS[action.text()]
            self.request_redraw()

    def _show_frame(self, frame: Frame) -> None:
        if frame.robot is self._robot:
            self.frame = frame
            self.frame_count += 1
            self.update()

    def _show_error(self, message: str) -> None:
        self.frame, self.placeholder = None, message
        self.update()
