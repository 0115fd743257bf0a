"""Shapes of the scene, as `truth` carries them."""

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.truth import Prop
from pliant_twin.world.world import World

ROPE_RGBA = (0.85, 0.72, 0.45, 1.0)
WEIGHT_RGBA = (0.95, 0.62, 0.2, 1.0)
IRON_DENSITY = 7200.0


def compute_iron_radius(mass_kg: float) -> float:
    """Return the radius of an iron ball."""
    return (mass_kg / IRON_DENSITY * 3 / (4 * np.pi)) ** (1 / 3)


def make_rope_prop(
    start: Array, end: Array, rgba: tuple[float, ...] = ROPE_RGBA, radius: float = 0.004
) -> Prop:
    """Return a thin line between two world points."""
    along, quat = end - start, np.empty(4)
    mujoco.mju_quatZ2Vec(quat, along)
    size = (radius, mujoco.mju_norm3(along) / 2, 0.0)
    return Prop("capsule", size, (start + along / 2).tolist(), quat.tolist(), rgba)


def make_geom_prop(world: World, name: str) -> Prop:
    """Return a box, sphere, capsule or cylinder of the model where it is now."""
    geom, placed, quat = world.model.geom(name), world.data.geom(name), np.empty(4)
    mujoco.mju_mat2Quat(quat, placed.xmat)
    shape = mujoco.mjtGeom(geom.type[0]).name.removeprefix("mjGEOM_").lower()
    return Prop(shape, geom.size.tolist(), placed.xpos.tolist(), quat.tolist(), geom.rgba.tolist())
