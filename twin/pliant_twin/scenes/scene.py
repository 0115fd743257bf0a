"""The empty floor, which every other scene extends."""

from typing import Annotated

import mujoco
from msgspec import Meta

from pliant_core.interfaces.constants import TICK_S
from pliant_core.link.messages import RefusedError
from pliant_core.link.truth import Prop
from pliant_twin.world.pushes import Load
from pliant_twin.world.world import World

HANDOVER_S = 1.5
STEEL_RGBA = (0.55, 0.58, 0.62, 1.0)
PAD_SOLIMP = (0.01, 0.9, 0.008, 0.5, 1.0)
"""MuJoCo's solimp for a pad that gives by a few millimetres. A hard contact chatters when it slides."""
Coordinate = Annotated[float, Meta(ge=-2, le=2)]


class Scene:
    """Objects around the robot. They act on it only through MuJoCo's contacts and tendons."""

    def add_bodies(self, spec: mujoco.MjSpec, world: World) -> None:
        """Add the scene's bodies to `spec`, relative to the robot's pose in `world`."""

    def apply_forces(self, world: World) -> None:
        """Apply the partner's forces for the next tick."""

    def handle_cue(self, world: World, name: str) -> None:
        """Start the partner's action `name`."""
        raise RefusedError(f'this scene has no cue "{name[:80]}"')

    def compute_loads(self, world: World) -> list[Load]:
        """Return the scene's forces on the robot that are not contacts."""
        return []

    def compute_measures(self, world: World) -> dict[str, float]:
        """Return the measurements that the task's scores use."""
        return {}

    def list_props(self, world: World) -> list[Prop]:
        """Return the shapes to draw."""
        return []


class Handover:
    """Ramps a load from the partner onto the robot, and back."""

    def __init__(self) -> None:
        self.is_lifting = False
        self._partner_ratio = 1.0

    def apply_forces(self) -> float:
        """Advance by a tick, and return the fraction of the load that the partner carries."""
        self._partner_ratio = min(
            max(self._partner_ratio + (1 if self.is_lifting else -1) * TICK_S / HANDOVER_S, 0.0), 1.0
        )
        return self._partner_ratio
