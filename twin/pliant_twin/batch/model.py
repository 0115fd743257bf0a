"""The batch's MuJoCo model: the twin's, with coarser steps and simpler contacts."""

import mujoco
import numpy as np

from pliant_core.interfaces.constants import TICK_S
from pliant_core.motion.postures import KNEE_RADIUS_RATIO
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.calibration import Calibration
from pliant_core.robot.model import build_model
from pliant_twin.world.builder import build_spec, compile_spec
from pliant_twin.world.floors import add_terrain

SUBSTEPS = 2
SOLE_HALF_THICKNESS_M = 0.015
MAX_EXPLICIT_DECAY = 0.5
"""Of a joint's speed, per step. Instability starts at 2, and a sampled robot may have three times the model's."""


def build_batch_model(
    robot: Robot, calibration: Calibration, collisions: bool, bump_count: int
) -> mujoco.MjModel:
    """Add a touch sensor to each sole, then to each knee. Without `collisions`, only those touch anything."""
    spec = build_spec(robot, calibration)
    for geom in list(spec.geoms):
        if geom.name != "floor" and not (collisions and geom.contype):
            spec.delete(geom)
    for site in list(spec.sites):
        if site.name != "imu":
            spec.delete(site)
    add_terrain(spec, bump_count)
    spec.option.timestep = TICK_S / SUBSTEPS
    spec.option.tolerance, spec.option.iterations, spec.option.ls_iterations = 1e-5, 6, 8
    box = mujoco.mjtGeom.mjGEOM_BOX
    for side in SIDES:
        foot = robot.profile.feet[side]
        centre = np.add(foot.sole, (0, 0, SOLE_HALF_THICKNESS_M))
        size = np.array([*foot.half_size, SOLE_HALF_THICKNESS_M])
        if not collisions:
            spec.body(foot.link).add_geom(type=box, pos=centre, size=size, contype=1, conaffinity=0)
        spec.body(foot.link).add_site(name=f"{side}_touch", type=box, pos=centre, size=size + 0.02)
        spec.add_sensor(
            type=mujoco.mjtSensor.mjSENS_TOUCH, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=f"{side}_touch"
        )
    sphere, radius = mujoco.mjtGeom.mjGEOM_SPHERE, KNEE_RADIUS_RATIO * build_model(robot)["height"][0]
    for side in SIDES:
        knee = robot.profile.sites[f"{side}_knee"]
        body, name = spec.body(knee.link), f"{side}_knee_touch"
        if not collisions:
            body.add_geom(type=sphere, pos=knee.offset, size=[radius, 0, 0], contype=1, conaffinity=0)
        body.add_site(name=name, type=sphere, pos=knee.offset, size=[1.5 * radius, 0, 0])
        spec.add_sensor(type=mujoco.mjtSensor.mjSENS_TOUCH, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=name)
    model = compile_spec(spec)
    # An implicit step applies another torque and acceleration than its sensors report, which passes for a load
    # of several newtons while walking. So the step is explicit where that is stable.
    decay = model.opt.timestep * (robot.kd + model.dof_damping[6:]) * model.dof_invweight0[6:]
    integrators = mujoco.mjtIntegrator
    model.opt.integrator = (
        integrators.mjINT_EULER if decay.max() < MAX_EXPLICIT_DECAY else integrators.mjINT_IMPLICITFAST
    )
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_EULERDAMP | mujoco.mjtDisableBit.mjDSBL_ISLAND
    return model
