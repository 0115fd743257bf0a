"""A box with no handles on a low shelf, and a second shelf to set it down on."""

import math
from typing import Annotated

import mujoco
import numpy as np
from msgspec import Meta

from pliant_core.interfaces.heading import make_yaw_quat
from pliant_core.interfaces.sites import HAND
from pliant_core.interfaces.tables import Table
from pliant_core.link.truth import Prop
from pliant_twin.scenes.hands import is_hand_touching
from pliant_twin.scenes.scene import STEEL_RGBA, Coordinate, Scene
from pliant_twin.world.props import WEIGHT_RGBA, make_geom_prop
from pliant_twin.world.world import World

FRICTION, TORSIONAL_FRICTION_M = (0.7, 1.0), 0.005
"""For rubber pads on cardboard."""
FRICTION_IMPEDANCE_RATIO = 100.0
"""MuJoCo's impratio. Its default lets a load that friction holds creep, and a harder solimp makes a hand chatter."""
MAX_OFFSET_M, MAX_YAW_RAD = 0.015, math.radians(3.0)
"""Of each placement."""
SHELF_HALF_SIZE, SHELF_MARGIN_M = (0.25, 0.5, 0.01), 0.01
"""A shelf's front edge is this much nearer than the box's."""
FILL_RATIO = 0.7
"""The contents lie at the bottom, and fill this share of the height."""
OUT_OF_THE_WAY_M = 1.5
MAX_UPRIGHT_TILT_RAD = math.radians(10.0)
Length = Annotated[float, Meta(ge=0.05, le=1.5)]


class BoxSettings(Table, frozen=True):
    """`x` is the distance to the box's centre. The second shelf starts `aside` to the left of the first."""

    x: Coordinate = 0.45
    shelf_height: Length = 0.45
    depth: Length = 0.15
    width: Length = 0.5
    height: Length = 0.24
    mass_kg: Annotated[float, Meta(ge=0.5, le=30)] = 5.0
    aside: Annotated[float, Meta(ge=1.2, le=10)] = 2.3


class Box(Scene):
    """On the cue `clear` the partner takes the first shelf aside, and on `place` puts the second before the robot."""

    def __init__(self, settings: BoxSettings, rng: np.random.Generator) -> None:
        self._settings, self._rng = settings, rng

    def add_bodies(self, spec: mujoco.MjSpec, world: World) -> None:
        settings, kind = self._settings, mujoco.mjtGeom.mjGEOM_BOX
        centre, post_height = (
            SHELF_HALF_SIZE[0] - settings.depth / 2 - SHELF_MARGIN_M,
            settings.shelf_height / 2,
        )
        for name, aside in (("first", 0.0), ("second", settings.aside)):
            position, quat = self._sample_pose(world, aside)
            shelf = spec.worldbody.add_body(name=f"{name}_shelf", mocap=True, pos=position, quat=quat)
            top = [centre, 0, settings.shelf_height - SHELF_HALF_SIZE[2]]
            shelf.add_geom(name=f"{name}_top", type=kind, size=SHELF_HALF_SIZE, pos=top, rgba=STEEL_RGBA)
            size, back = (
                [0.015, SHELF_HALF_SIZE[1], post_height],
                [centre + SHELF_HALF_SIZE[0], 0, post_height],
            )
            shelf.add_geom(name=f"{name}_back", type=kind, size=size, pos=back, rgba=STEEL_RGBA)
        position, quat = self._sample_pose(world, 0.0)
        position[2] = settings.shelf_height + settings.height / 2
        box = spec.worldbody.add_body(name="box", pos=position, quat=quat)
        box.add_freejoint()
        half_size = np.array([settings.depth, settings.width, settings.height]) / 2
        geom = box.add_geom(name="box", type=kind, size=half_size, density=0, rgba=WEIGHT_RGBA)
        contents = half_size * (1, 1, FILL_RATIO)
        box.add_geom(
            type=kind,
            size=contents,
            pos=contents - half_size,
            mass=settings.mass_kg,
            contype=0,
            conaffinity=0,
        )
        geom.friction[:2] = self._rng.uniform(*FRICTION), TORSIONAL_FRICTION_M
        geom.condim, geom.priority = 4, 1
        # A pyramidal cone subtracts torsion from the sliding friction, so a swinging box would slip within its cone.
        spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, FRICTION_IMPEDANCE_RATIO

    def handle_cue(self, world: World, name: str) -> None:
        data, (first, second) = (
            world.data,
            (world.model.body(f"{each}_shelf").mocapid[0] for each in ("first", "second")),
        )
        match name:
            case "clear":
                data.mocap_pos[first] -= OUT_OF_THE_WAY_M * world.compute_heading_rotation()[:, 1]
            case "place":
                data.mocap_pos[second], data.mocap_quat[second] = self._sample_pose(world, 0.0)
            case _:
                super().handle_cue(world, name)

    def compute_measures(self, world: World) -> dict[str, float]:
        model, box, geoms = world.model, world.data.body("box"), world.data.contact.geom
        touched = geoms[:, ::-1][geoms == model.geom("box").id]
        is_on_shelf = any(model.geom(f"{name}_top").id in touched for name in ("first", "second"))
        return {
            "x": float(box.xpos[0]),
            "y": float(box.xpos[1]),
            "held": float(any(is_hand_touching(world, HAND + side, "box") for side in range(2))),
            "shelved": float(is_on_shelf and box.xmat[8] > math.cos(MAX_UPRIGHT_TILT_RAD)),
            "dropped": float(world.is_floor[touched].any()),
            "fall_speed": -float(world.compute_point_velocity(box.id, box.xpos)[2]),
        }

    def list_props(self, world: World) -> list[Prop]:
        return [
            make_geom_prop(world, name)
            for name in ("box", "first_top", "first_back", "second_top", "second_back")
        ]

    def _sample_pose(self, world: World, aside: float) -> tuple[list[float], list[float]]:
        """Return a pose on the floor before the robot, with a placement's error."""
        offset = np.array([self._settings.x, aside, 0.0]) + self._rng.uniform(-1, 1, 3) * MAX_OFFSET_M
        x, y, _ = world.data.qpos[:3] + world.compute_heading_rotation() @ offset
        return [x, y, 0.0], make_yaw_quat(world.get_yaw() + self._rng.uniform(-1, 1) * MAX_YAW_RAD)
