"""An iron ball on a rope from the pelvis, free to swing and to knock against the legs."""

from typing import Annotated

import mujoco
import numpy as np
from msgspec import Meta

from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.tables import Table
from pliant_core.link.truth import Prop
from pliant_twin.scenes.scene import Handover, Scene
from pliant_twin.world.props import WEIGHT_RGBA, compute_iron_radius, make_geom_prop, make_rope_prop
from pliant_twin.world.pushes import Load
from pliant_twin.world.world import World

ROPE_PER_HEIGHT = 0.33
GRIP_DAMPING = 8.0
"""1/s, the damping of the ball's velocity while the partner holds it."""


class WeightSettings(Table, frozen=True):
    mass_kg: Annotated[float, Meta(ge=0.1, le=50)] = 10.0


class Weight(Scene):
    """The partner lowers it automatically, slightly off the vertical, and lifts it on the cue `lift`."""

    def __init__(self, settings: WeightSettings, rng: np.random.Generator) -> None:
        self._mass_kg, self._rng = settings.mass_kg, rng
        self._handover = Handover()

    def add_bodies(self, spec: mujoco.MjSpec, world: World) -> None:
        hook = world.data.site("pelvis").xpos
        rope = np.array([*self._rng.uniform(-0.02, 0.02, 2), -ROPE_PER_HEIGHT * max(hook[2], 0.3)])
        ball = spec.worldbody.add_body(name="weight", pos=hook + rope)
        ball.add_freejoint()
        ball.add_geom(
            name="weight",
            size=[compute_iron_radius(self._mass_kg), 0, 0],
            mass=self._mass_kg,
            rgba=WEIGHT_RGBA,
        )
        ball.add_site(name="weight")
        tendon = spec.add_tendon(name="weight", limited=True, range=[0, np.linalg.norm(rope)])
        tendon.wrap_site("pelvis")
        tendon.wrap_site("weight")
        kind, on = mujoco.mjtSensor.mjSENS_TENDONLIMITFRC, mujoco.mjtObj.mjOBJ_TENDON
        spec.add_sensor(name="weight", type=kind, objtype=on, objname="weight")

    def apply_forces(self, world: World) -> None:
        if partner_ratio := self._handover.apply_forces():
            ball = world.data.body("weight")
            support_acceleration = np.array([0, 0, GRAVITY]) - GRIP_DAMPING * world.compute_point_velocity(
                ball.id, ball.xpos
            )
            world.apply_force(ball.id, ball.xpos, partner_ratio * self._mass_kg * support_acceleration)

    def handle_cue(self, world: World, name: str) -> None:
        if name != "lift":
            super().handle_cue(world, name)
        self._handover.is_lifting = True

    def compute_loads(self, world: World) -> list[Load]:
        hook = world.data.site("pelvis").xpos
        rope = world.data.site("weight").xpos - hook
        return [(hook, world.data.sensor("weight").data[0] * rope / mujoco.mju_norm3(rope))]

    def list_props(self, world: World) -> list[Prop]:
        rope = make_rope_prop(world.data.site("pelvis").xpos, world.data.site("weight").xpos)
        return [make_geom_prop(world, "weight"), rope]
