"""A cart on castors, whose handle is a channel in which the hands can push, pull and steer it."""

from typing import Annotated

import mujoco
import numpy as np
from msgspec import Meta

from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.heading import make_yaw_quat
from pliant_core.interfaces.sites import HAND
from pliant_core.interfaces.tables import Table
from pliant_core.link.truth import Prop
from pliant_twin.scenes.hands import compute_hand_extent
from pliant_twin.scenes.scene import PAD_SOLIMP, STEEL_RGBA, Coordinate, Scene
from pliant_twin.world.builder import STICKING_IMPEDANCE
from pliant_twin.world.props import make_geom_prop
from pliant_twin.world.world import World

ROLLING_RESISTANCE = (0.015, 0.04)
"""The range, as a share of the weight, for castors on a hard floor."""
SIDEWAYS_RESISTANCE_RATIO, WHEELBASE_RADIUS_M = 3.0, 0.35
"""Castors resist a change of direction."""
HANDLE_FRICTION = (0.5, 0.9)
MAX_OFFSET_M, MAX_YAW_RAD = (0.015, 0.015, 0.01), np.radians(2.0)
"""Of its placement."""
PLAY_M, WALL_M = 0.025, 0.008
"""The gap on each side of a hand, and the half thickness of the channel's walls."""
FRONT_WALL_M = 0.1
DECK_HALF_SIZE, DECK_HEIGHT, DECK_GAP_M = (0.4, 0.28, 0.02), 0.17, 0.15
WHEEL_RGBA, LOAD_RGBA = (0.15, 0.15, 0.17, 1.0), (0.36, 0.27, 0.17, 1.0)


class CartSettings(Table, frozen=True):
    """`x`, `y` and `z` are where the left hand expects to rest, in the heading frame."""

    x: Coordinate = 0.36
    y: Coordinate = 0.21
    z: Coordinate = 0.0
    mass_kg: Annotated[float, Meta(ge=5, le=200)] = 40.0


class Cart(Scene):
    """It moves in the plane of the floor, against dry friction. Its frame's origin is under the handle."""

    def __init__(self, settings: CartSettings, rng: np.random.Generator) -> None:
        self._settings, self._rng = settings, rng
        self._drawn_geoms: list[str] = []

    def add_bodies(self, spec: mujoco.MjSpec, world: World) -> None:
        settings, rng, heading = self._settings, self._rng, world.compute_heading_rotation()
        x, y, height = world.data.qpos[:3] + heading @ (
            np.array([settings.x, 0.0, settings.z]) + rng.uniform(-1, 1, 3) * MAX_OFFSET_M
        )
        yaw = world.get_yaw() + rng.uniform(-1, 1) * MAX_YAW_RAD
        cart = spec.worldbody.add_body(name="cart", pos=[x, y, 0], quat=make_yaw_quat(yaw))
        centre = DECK_GAP_M + DECK_HALF_SIZE[0]
        cart.explicitinertial, cart.mass, cart.ipos = True, settings.mass_kg, [centre, 0, 0.35]
        cart.inertia = settings.mass_kg * np.array([0.05, 0.07, 0.07])
        rolling_n = rng.uniform(*ROLLING_RESISTANCE) * settings.mass_kg * GRAVITY
        sideways_n, kinds = SIDEWAYS_RESISTANCE_RATIO * rolling_n, mujoco.mjtJoint
        for kind, axis, friction in (
            (kinds.mjJNT_SLIDE, (1, 0, 0), rolling_n),
            (kinds.mjJNT_SLIDE, (0, 1, 0), sideways_n),
            (kinds.mjJNT_HINGE, (0, 0, 1), WHEELBASE_RADIUS_M * sideways_n),
        ):
            joint = cart.add_joint(
                type=kind, axis=axis, pos=[centre, 0, 0], frictionloss=friction, armature=0
            )
            joint.damping[:], joint.solimp_friction[:2] = 0, STICKING_IMPEDANCE

        ahead, below = (compute_hand_extent(world, HAND, axis) for axis in (heading[:, 0], -heading[:, 2]))
        front, rear, bottom = ahead + PLAY_M + WALL_M, -below - PLAY_M - WALL_M, height - below - WALL_M
        side, middle = settings.y + below + PLAY_M + WALL_M, (front + rear) / 2
        handle_friction = rng.uniform(*HANDLE_FRICTION)
        for name, position, half_size, rgba in (
            ("channel", (middle, 0, bottom), (front - middle, side, WALL_M), STEEL_RGBA),
            ("front", (front, 0, bottom + FRONT_WALL_M / 2), (WALL_M, side, FRONT_WALL_M / 2), STEEL_RGBA),
            ("rear", (rear, 0, (bottom + height) / 2), (WALL_M, side, (height - bottom) / 2), STEEL_RGBA),
            ("left", (middle, side, bottom + 0.03), (front - middle, WALL_M, 0.03), None),
            ("right", (middle, -side, bottom + 0.03), (front - middle, WALL_M, 0.03), None),
            (
                "arm",
                ((front + DECK_GAP_M) / 2, 0, bottom),
                (abs(DECK_GAP_M - front) / 2 + 0.02, 0.04, WALL_M),
                STEEL_RGBA,
            ),
            (
                "post",
                (DECK_GAP_M + 0.02, 0, (bottom + DECK_HEIGHT) / 2),
                (0.02, 0.04, abs(bottom - DECK_HEIGHT) / 2),
                STEEL_RGBA,
            ),
            ("deck", (centre, 0, DECK_HEIGHT), DECK_HALF_SIZE, STEEL_RGBA),
            ("load", (centre, 0, DECK_HEIGHT + 0.2), (0.28, 0.22, 0.18), LOAD_RGBA),
        ):
            geom = cart.add_geom(
                name=f"cart_{name}", type=mujoco.mjtGeom.mjGEOM_BOX, pos=position, size=half_size
            )
            geom.rgba, geom.friction[0], geom.priority = rgba or STEEL_RGBA, handle_friction, 1
            geom.solimp = PAD_SOLIMP
            self._drawn_geoms += [geom.name] * bool(rgba)
        for name, offset in (("front_wheels", 0.3), ("rear_wheels", -0.3)):
            ends = [centre + offset, -0.26, 0.07, centre + offset, 0.26, 0.07]
            geom = cart.add_geom(name=f"cart_{name}", type=mujoco.mjtGeom.mjGEOM_CYLINDER, fromto=ends)
            geom.size[0], geom.rgba, geom.contype, geom.conaffinity = 0.07, WHEEL_RGBA, 0, 0
            self._drawn_geoms.append(geom.name)

    def compute_measures(self, world: World) -> dict[str, float]:
        """The cart is held while a hand is in the channel, below the top of its front wall."""
        x, y, _ = world.data.body("cart").xipos.tolist()
        channel, (half_depth, half_width, _) = (
            world.data.geom("cart_channel"),
            world.model.geom("cart_channel").size,
        )
        hands = (world.data.site_xpos[world.sites[HAND : HAND + 2]] - channel.xpos) @ channel.xmat.reshape(
            3, 3
        )
        is_held = any(
            abs(a) < half_depth and abs(b) < half_width and 0 < c < FRONT_WALL_M for a, b, c in hands
        )
        return {"x": x, "y": y, "held": float(is_held)}

    def list_props(self, world: World) -> list[Prop]:
        return [make_geom_prop(world, name) for name in self._drawn_geoms]
