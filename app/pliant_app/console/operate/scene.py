"""The live 3D view, in which the operator pulls the twin and moves the hands."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPen

from pliant_app.console.model import ConsoleModel
from pliant_app.console.widgets.robot_view import RobotView
from pliant_app.console.widgets.style import STRETCH, is_on_screen, make_button, make_column, make_row
from pliant_core.control.intents import HandGoal
from pliant_core.interfaces.arrays import Array
from pliant_core.link.messages import Push
from pliant_core.robot import SIDES, SITES
from pliant_resources import theme
from pliant_twin.view import Shot
from pliant_twin.view.camera import CameraProjection

GRAB_PX = 16
SPRING_N_M = 150.0
MAX_DRAG_FORCES_N = {"hand": 40.0, "elbow": 50.0}
"""The most that a drag pulls, so that a wide sweep of the mouse stays a push that the robot can take."""
DEFAULT_MAX_DRAG_FORCE_N = 60.0


@dataclass
class _Drag:
    projection: CameraProjection
    grip: Array
    """Where it began, in the world."""
    pointer: Array
    """Where the pointer is, as far from the camera as the grip."""
    site: str
    link: str = ""
    """The link that is pulled, if it was not taken at the site itself."""
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)
    goal: bool = False


class LiveScene(RobotView):
    """Draws the console's newest row, or what `make_shot` makes of it."""

    def __init__(self, model: ConsoleModel, make_shot: Callable[[np.void], Shot] = Shot) -> None:
        super().__init__()
        self._model, self._make_shot = model, make_shot
        self._drag: _Drag | None = None
        self._goals: dict[str, Array] = {}
        self._shown_row: object = None
        self._is_stale = False
        self.goal_tool = make_button("Hand goals", self.update, "Drag the squares to move the hands.")
        self.goal_tool.setCheckable(True)
        layout = make_column(make_row(self.goal_tool, STRETCH), STRETCH)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        self.setMouseTracking(True)
        self.set_robot(model.robot)
        model.ticked.connect(self._show_latest_row)
        model.source_replaced.connect(self._reset_state)
        model.motion_halted.connect(self.clear_goals)

    def clear_goals(self) -> None:
        """End any drag, and return the goal handles to the hands."""
        self._end_drag()
        self._goals.clear()

    def paintEvent(self, event: object) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for side, (x, y) in self._project_handles().items():
                painter.setPen(QPen(QColor(theme.SITE_COLOURS[f"{side}_hand"]), 2))
                painter.drawRoundedRect(QRectF(x - 12, y - 12, 24, 24), 4, 4)
            if self._is_stale:
                painter.fillRect(self.rect(), QColor(*theme.parse_rgb(theme.VIEW), 170))
                font = QFont(self.font())
                font.setPixelSize(15)
                painter.setFont(font)
                painter.setPen(QColor(theme.TEXT))
                text = "Starting…" if self._model.is_starting else "No live data"
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self._drag = self._pick_drag_target(event.position())
        if self._drag:
            self.follow = False
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and (drag := self._drag):
            drag.pointer = drag.projection.unproject_pixel(
                event.position().x(), event.position().y(), drag.grip
            )
        elif event and not event.buttons():
            is_draggable = self._pick_drag_target(event.position()) is not None
            self.setCursor(Qt.CursorShape.OpenHandCursor if is_draggable else Qt.CursorShape.ArrowCursor)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self._end_drag()
        super().mouseReleaseEvent(event)

    def hideEvent(self, event: object) -> None:
        self._end_drag()

    def _show_latest_row(self) -> None:
        model = self._model
        if not is_on_screen(self):
            return
        if self._is_stale == model.has_fresh_rows:
            self._is_stale = not model.has_fresh_rows
            self.update()
        self.goal_tool.setEnabled(model.is_movable)
        if (row := model.history.latest) is not None and row is not self._shown_row:
            self._shown_row = row
            self.show_shot(self._make_shot(row))
        if self._drag:
            self._continue_drag(self._drag)

    def _reset_state(self) -> None:
        self._shown_row = None
        self.set_robot(self._model.robot)

    def _compute_goals_in_world(self) -> dict[str, Array]:
        if not (self.goal_tool.isChecked() and self._model.is_movable and (figure := self.get_posed_model())):
            return {}
        return {
            side: figure.to_world(self._goals[side])
            if side in self._goals
            else figure.sites[SITES.index(f"{side}_hand")]
            for side in SIDES
        }

    def _project_handles(self) -> dict[str, Array]:
        goals = self._compute_goals_in_world()
        return {
            side: self.frame.projection.project_points(goal) for side, goal in goals.items() if self.frame
        }

    def _pick_drag_target(self, position: QPointF) -> _Drag | None:
        if self.frame is None or (figure := self.get_posed_model()) is None:
            return None
        projection, pointer = self.frame.projection, np.array([position.x(), position.y()])
        for side, goal in self._compute_goals_in_world().items():
            if np.abs(projection.project_points(goal) - pointer).max() < GRAB_PX:
                return _Drag(projection, goal, goal, side, goal=True)
        if not self._model.is_twin:
            return None
        sites = figure.sites
        near = np.flatnonzero(np.linalg.norm(projection.project_points(sites) - pointer, axis=1) < GRAB_PX)
        if near.size:
            site = near[projection.compute_depth(sites[near]).argmin()]
            return _Drag(projection, sites[site], sites[site], SITES[site])
        if hit := figure.cast_ray(projection.eye, projection.compute_ray(*pointer)):
            return _Drag(projection, hit.point, hit.point, hit.site, hit.link, tuple(hit.offset.tolist()))
        return None

    def _continue_drag(self, drag: _Drag) -> None:
        if not drag.goal:
            max_force_n = MAX_DRAG_FORCES_N.get(drag.site.split("_")[-1], DEFAULT_MAX_DRAG_FORCE_N)
            scale = self._model.robot.profile.force_scale
            self._model.commands.send_to_twin(
                Push(
                    "drag",
                    drag.link or drag.site,
                    drag.offset,
                    anchor=tuple(drag.pointer.tolist()),
                    stiffness=scale * SPRING_N_M,
                    max_force=scale * max_force_n,
                )
            )
        elif drag.pointer is not drag.grip and (figure := self.get_posed_model()):
            goal = self._goals[drag.site] = figure.to_heading(drag.pointer)
            drag.grip = drag.pointer
            self._model.commands.send_intent(
                HandGoal("left" if drag.site == "left" else "right", tuple(goal.tolist()))
            )

    def _end_drag(self) -> None:
        if self._drag and not self._drag.goal:
            self._model.commands.send_to_twin(Push("drag"))
        self._drag, self.follow = None, True
        self.unsetCursor()
