"""A bar whose cross handle lies loose in open hooks on the forearms, with a partner at its far end."""

import math
from typing import Annotated

import mujoco
import numpy as np
from msgspec import Meta

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.heading import make_yaw_quat
from pliant_core.interfaces.tables import Table
from pliant_core.link.truth import Prop
from pliant_core.robot import SIDES
from pliant_twin.scenes.partner import Partner
from pliant_twin.scenes.scene import STEEL_RGBA, Handover, Scene
from pliant_twin.world.props import WEIGHT_RGBA, make_geom_prop, make_rope_prop
from pliant_twin.world.world import World

LENGTH, RADIUS, OVERHANG = 1.5, 0.014, 0.1
"""m: the bar, its handle's radius, and how far the handle sticks out beyond each hook."""
ALONG_FOREARM = 0.75
PRONG_LENGTH, PRONG_RADIUS, PRONG_ANGLE = 0.14, 0.006, math.radians(18.0)
SEAT = (RADIUS + PRONG_RADIUS) / math.sin(PRONG_ANGLE)
"""m from the bottom of a hook's V to the handle's axis."""
HOOK_BIT = 2
"""Hooks collide with the handle alone."""
LIFT_STIFFNESS, LIFT_DAMPING = 800.0, 100.0
PERSON_RGBA = (0.55, 0.62, 0.75, 0.45)
VISIBLE_GEOMS = ("bar", "handle", "left_flange", "right_flange", "left_0", "left_1", "right_0", "right_1")


class BarSettings(Table, frozen=True):
    mass_kg: Annotated[float, Meta(ge=1, le=40)] = 10.0
    distance: Annotated[float, Meta(ge=0.1, le=50)] = 3.0
    turn_deg: Annotated[float, Meta(ge=-120, le=120)] = 45.0


class Bar(Scene):
    """The partner lowers the handle into the hooks automatically. The cues are `lead`, `halt` and `lift`."""

    def __init__(self, settings: BarSettings, rng: np.random.Generator) -> None:
        self._mass_kg, self._friction = settings.mass_kg, rng.uniform(0.5, 0.8)
        self._partner = Partner(settings.distance, math.radians(settings.turn_deg), rng)
        self._handover = Handover()
        self._grip_height = 0.0

    def add_bodies(self, spec: mujoco.MjSpec, world: World) -> None:
        left, right = (self._add_hook(spec, world, side) for side in SIDES)
        across, middle = left - right, (left + right) / 2
        quat = np.array(make_yaw_quat(math.atan2(-across[0], across[1])))
        mujoco.mju_quatIntegrate(quat, np.array([1.0, 0, 0]), math.atan2(across[2], math.hypot(*across[:2])))
        self._grip_height = middle[2] - 0.05
        bar = spec.worldbody.add_body(name="bar", pos=middle + np.array([0, 0, 0.002]), quat=quat)
        bar.add_freejoint()
        half = np.linalg.norm(across) / 2 + OVERHANG
        bar.explicitinertial, bar.mass, bar.ipos = True, self._mass_kg, [LENGTH / 2, 0, 0]
        bar.inertia = self._mass_kg * np.array([0.01, LENGTH**2 / 12, LENGTH**2 / 12 + 0.009])
        shapes = mujoco.mjtGeom
        for name, shape, radius, ends in (
            ("bar", shapes.mjGEOM_CAPSULE, 0.022, (0.02, 0, 0, LENGTH, 0, 0)),
            ("handle", shapes.mjGEOM_CAPSULE, RADIUS, (0, -half, 0, 0, half, 0)),
            ("left_flange", shapes.mjGEOM_CYLINDER, 0.045, (0, half, 0, 0, half + 0.02, 0)),
            ("right_flange", shapes.mjGEOM_CYLINDER, 0.045, (0, -half, 0, 0, -half - 0.02, 0)),
        ):
            geom = bar.add_geom(name=f"scene_{name}", type=shape, size=[radius, 0, 0], fromto=ends)
            geom.rgba, geom.conaffinity = WEIGHT_RGBA, 1 | HOOK_BIT
            geom.friction[0], geom.priority = self._friction, 1

    def apply_forces(self, world: World) -> None:
        body, half_weight = world.model.body("bar").id, GRAVITY * self._mass_kg / 2
        handle, grip = self._get_end_positions(world)
        velocity = world.compute_point_velocity(body, grip)
        force = self._partner.compute_force(grip - handle, velocity, world.data.qpos[:3], world.get_yaw())
        force[2] = half_weight + LIFT_STIFFNESS * (self._grip_height - grip[2]) - LIFT_DAMPING * velocity[2]
        world.apply_force(body, grip, force)
        if partner_ratio := self._handover.apply_forces():
            support_force = np.array([0, 0, half_weight]) - 3 * self._mass_kg * world.compute_point_velocity(
                body, handle
            )
            world.apply_force(body, handle, partner_ratio * support_force)

    def handle_cue(self, world: World, name: str) -> None:
        match name:
            case "lead":
                self._partner.start_leading(world.data.qpos[:3], world.get_yaw())
            case "halt":
                self._partner.stop_leading()
            case "lift":
                self._handover.is_lifting = True
            case _:
                super().handle_cue(world, name)

    def compute_measures(self, world: World) -> dict[str, float]:
        """The bar is dropped when the handle is further from a hook's seat than the prongs are long."""
        bar = world.data.body("bar")
        seats = [(world.data.site(f"{side}_seat").xpos - bar.xpos) @ bar.xmat.reshape(3, 3) for side in SIDES]
        half = world.model.geom("scene_handle").size[1]
        is_dropped = any(math.hypot(x, z) > PRONG_LENGTH - SEAT or abs(y) > half + 0.02 for x, y, z in seats)
        return {"dropped": float(is_dropped)}

    def list_props(self, world: World) -> list[Prop]:
        handle, grip = self._get_end_positions(world)
        x, y, _ = grip + 0.2 * (grip - handle)
        person = [
            Prop("capsule", (0.15, 0.6, 0), (x, y, 0.75), (1, 0, 0, 0), PERSON_RGBA),
            Prop("sphere", (0.1, 0, 0), (x, y, 1.63), (1, 0, 0, 0), PERSON_RGBA),
            make_rope_prop(np.array([x, y, 1.35]), grip, PERSON_RGBA, radius=0.035),
        ]
        return [make_geom_prop(world, f"scene_{name}") for name in VISIBLE_GEOMS] + person

    def _get_end_positions(self, world: World) -> tuple[Array, Array]:
        return world.data.body("bar").xpos, world.transform_point("bar", (LENGTH, 0.0, 0.0))

    def _add_hook(self, spec: mujoco.MjSpec, world: World, side: str) -> Array:
        """Strap an upright V to a forearm, and return the world point at which it seats the handle."""
        elbow, hand = (world.data.site(f"{side}_{site}").xpos for site in ("elbow", "hand"))
        name = world.robot.profile.sites[f"{side}_elbow"].link
        link, forearm = world.data.body(name), spec.body(name)

        def to_link_frame(point: Array) -> Array:
            return (point - link.xpos) @ link.xmat.reshape(3, 3)

        forward, _, up = world.compute_heading_rotation().T
        bottom = elbow + ALONG_FOREARM * (hand - elbow)
        for index, angle in enumerate((PRONG_ANGLE, -PRONG_ANGLE)):
            tip = bottom + PRONG_LENGTH * (math.cos(angle) * up + math.sin(angle) * forward)
            prong = forearm.add_geom(name=f"scene_{side}_{index}", type=mujoco.mjtGeom.mjGEOM_CAPSULE)
            prong.size[0], prong.fromto = PRONG_RADIUS, [*to_link_frame(bottom), *to_link_frame(tip)]
            prong.contype, prong.conaffinity, prong.density, prong.rgba = HOOK_BIT, 0, 0, STEEL_RGBA
        forearm.add_site(name=f"{side}_seat", pos=to_link_frame(bottom + SEAT * up))
        return bottom + SEAT * up
