"""Floors other than a level, hard one."""

import math
from collections.abc import Callable
from typing import Literal, get_args

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array

Floor = Literal["level", "slope", "bumps", "mat", "slick"]
FLOORS: tuple[Floor, ...] = get_args(Floor)
UNEVEN_FLOORS = ("slope", "bumps")
LEVEL_RADIUS_M = 0.45
"""Every floor is level this far from the origin, where the robot starts and tares."""
SLOPE_RAD = math.radians(5)
BUMP_HALF_WIDTH_M = 0.11
BUMP_HEIGHT_M = (0.01, 0.03)
AREA_PER_BUMP_M2 = 0.55
SLICK_FRICTION = 0.3
MAT_SOLREF, MAT_SOLIMP = (0.06, 1.0), (0.6, 0.9, 0.02)
"""A foam mat, into which a sole sinks by about a centimetre."""
HIDDEN_DEPTH_M = 2.0
HIDDEN_QUAT = (0, 0, 0, 1)
"""Half a turn about z. MuJoCo ignores later changes to a `geom_quat` that was the identity at `mj_setConst`."""


def add_terrain(spec: mujoco.MjSpec, bump_count: int) -> None:
    """Add a ramp and bumps below the floor, for `apply_floor` to raise. Each name starts with `floor`."""
    kinds, hidden = mujoco.mjtGeom, (0, 0, -HIDDEN_DEPTH_M)
    spec.geom("floor").priority = 1
    spec.worldbody.add_geom(
        name="floor_ramp", type=kinds.mjGEOM_PLANE, size=[0, 0, 1], pos=hidden, quat=HIDDEN_QUAT, priority=1
    )
    size = (BUMP_HALF_WIDTH_M, BUMP_HALF_WIDTH_M, BUMP_HEIGHT_M[1])
    for index in range(bump_count):
        spec.worldbody.add_geom(
            name=f"floor_bump_{index}", type=kinds.mjGEOM_BOX, size=size, pos=hidden, priority=1
        )
    # The bounding volumes of the world's geoms are computed only once, for their positions here.
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE


def apply_floor(
    model: mujoco.MjModel,
    floor: Floor,
    rng: np.random.Generator,
    get_output: Callable[[str], Array],
    friction: float = 1.0,
    bearing_rad: float = 0.0,
) -> None:
    """Write a floor into a model that has `add_terrain`'s geoms, as `apply_calibration` writes a robot.

    A slope rises towards `bearing_rad`. `friction` is that of any floor but a slick one.
    """
    plane, ramp = model.geom("floor").id, model.geom("floor_ramp").id
    terrain = slice(
        ramp, sum(model.geom(geom).name.startswith("floor") for geom in range(model.body_geomnum[0]))
    )
    positions, orientations = get_output("geom_pos"), get_output("geom_quat")
    positions[terrain], orientations[terrain] = (0, 0, -HIDDEN_DEPTH_M), HIDDEN_QUAT
    get_output("geom_friction")[: terrain.stop, 0] = SLICK_FRICTION if floor == "slick" else friction
    get_output("geom_solref")[plane] = MAT_SOLREF if floor == "mat" else model.geom_solref[ramp]
    get_output("geom_solimp")[plane, :3] = MAT_SOLIMP if floor == "mat" else model.geom_solimp[ramp, :3]
    if floor == "slope":
        cos, sin = math.cos(bearing_rad), math.sin(bearing_rad)
        positions[ramp] = LEVEL_RADIUS_M * cos, LEVEL_RADIUS_M * sin, 0
        mujoco.mju_axisAngle2Quat(orientations[ramp], np.array([sin, -cos, 0.0]), SLOPE_RAD)
    elif floor == "bumps":
        # A sunflower spiral spreads them evenly.
        order = np.arange(terrain.stop - ramp - 1)
        radius = np.sqrt((LEVEL_RADIUS_M + 2 * BUMP_HALF_WIDTH_M) ** 2 + order * AREA_PER_BUMP_M2 / math.pi)
        bearing = rng.uniform(0, 2 * math.pi) + order * math.pi * (3 - math.sqrt(5))
        depth = BUMP_HEIGHT_M[1] - rng.uniform(*BUMP_HEIGHT_M, len(order))
        positions[ramp + 1 : terrain.stop] = np.c_[radius * np.cos(bearing), radius * np.sin(bearing), -depth]
