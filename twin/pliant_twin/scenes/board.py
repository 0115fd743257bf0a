"""An upright board with a marked area, set up a little away from where the robot expects it."""

from typing import Annotated

import mujoco
import numpy as np
from msgspec import Meta

from pliant_core.interfaces.heading import make_yaw_quat
from pliant_core.interfaces.tables import Table
from pliant_core.link.truth import Prop
from pliant_core.robot import SIDES, SITES
from pliant_twin.scenes.hands import compute_hand_extent
from pliant_twin.scenes.scene import PAD_SOLIMP, Coordinate, Scene
from pliant_twin.world.props import make_geom_prop
from pliant_twin.world.world import World

MAX_OFFSET_M = (0.03, 0.01, 0.01)
"""m: along the normal, sideways and up."""
MAX_TILT_RAD = np.radians(2.0)
FRICTION = (0.2, 0.4)
"""The range for felt on a whiteboard."""
HALF_THICKNESS, BORDER = 0.01, 0.14
SIDE_BORDER_RATIO = 0.15
"""Of the area's width, added to `BORDER` at each side, since odometry drifts as the robot steps along it."""

SideLength = Annotated[float, Meta(ge=0.02, le=1.5)]


class BoardSettings(Table, frozen=True):
    """`x`, `y` and `z` are where the hand expects to be, in the heading frame, when it touches the centre."""

    x: Coordinate = 0.4
    y: Coordinate = -0.23
    z: Coordinate = 0.3
    width: SideLength = 0.24
    height: SideLength = 0.16
    left_hand: float = 0.0


class Board(Scene):
    """Its frame has x into the board, y to the robot's left and its origin in the area's centre."""

    def __init__(self, settings: BoardSettings, rng: np.random.Generator) -> None:
        self._settings, self._rng = settings, rng
        self._hand = SITES.index(f"{SIDES[not settings.left_hand]}_hand")
        self._props: list[Prop] = []

    def add_bodies(self, spec: mujoco.MjSpec, world: World) -> None:
        settings, rng = self._settings, self._rng
        extent = compute_hand_extent(world, self._hand, world.compute_heading_rotation()[:, 0])
        expected = np.array([settings.x + extent, settings.y, settings.z])
        centre = world.data.qpos[:3] + world.compute_heading_rotation() @ (
            expected + rng.uniform(-1, 1, 3) * MAX_OFFSET_M
        )
        quat = np.array(make_yaw_quat(world.get_yaw()))
        mujoco.mju_quatIntegrate(quat, rng.uniform(-1, 1, 3) * (0, 1, 1), MAX_TILT_RAD)
        board = spec.worldbody.add_body(name="board", pos=centre, quat=quat)
        box, half = mujoco.mjtGeom.mjGEOM_BOX, np.array([settings.width, settings.height]) / 2
        board.add_geom(
            name="board",
            type=box,
            size=[HALF_THICKNESS, *(half + BORDER + (SIDE_BORDER_RATIO * settings.width, 0))],
            pos=[HALF_THICKNESS, 0, 0],
            rgba=[0.92, 0.93, 0.95, 0.55],
            friction=[rng.uniform(*FRICTION), 0, 0],
            solimp=PAD_SOLIMP,
            priority=1,
        )
        drawn = {"type": box, "contype": 0, "conaffinity": 0}
        board.add_geom(name="area", size=[0.001, *half], rgba=[0.35, 0.6, 0.9, 0.8], **drawn)
        post = (centre[2] - half[1] - BORDER) / 2
        under = [HALF_THICKNESS, 0, post - centre[2]]
        board.add_geom(
            name="post", size=[0.012, 0.02, max(post, 0.01)], pos=under, rgba=[0.3] * 3 + [1], **drawn
        )

    def compute_measures(self, world: World) -> dict[str, float]:
        board = world.data.body("board")
        axes = board.xmat.reshape(3, 3)
        geoms, _, forces = world.compute_contacts()
        normal_n = -forces[geoms == world.model.geom("board").id].sum(axis=0) @ axes[:, 0]
        _, left, up = ((world.data.site_xpos[world.sites[self._hand]] - board.xpos) @ axes).tolist()
        return {"normal_n": float(normal_n), "left": left, "up": up}

    def list_props(self, world: World) -> list[Prop]:
        self._props = self._props or [make_geom_prop(world, name) for name in ("board", "area", "post")]
        return self._props
