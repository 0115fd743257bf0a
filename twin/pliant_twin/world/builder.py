"""Builds the MuJoCo model of one robot on a floor."""

from collections.abc import Callable

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot
from pliant_core.robot.calibration import NOMINAL, Calibration, validate_calibration

MOTOR_STEP_S = 0.002
SOLE_CORNER = 0.12
"""The radius of a fitted sole's corners, as a share of half its width."""
STICKING_IMPEDANCE = 0.9985
"""The constraint impedance of a joint's dry friction. MuJoCo's default lets a loaded joint creep."""
MAX_POINT_MASS_LEVER_M = 0.5
"""A point mass further from a link's centre than this only stands for a shifted centre of mass."""


def build_spec(robot: Robot, calibration: Calibration = NOMINAL) -> mujoco.MjSpec:
    """Return the robot with its sites, IMU and motors, on a plane named `floor`.

    A motor's control is tau + kp q + kd dq; its affine bias, set to the robot's gains, does the rest.
    Of `calibration` only the geometry is used: `apply_calibration` writes the rest into the compiled model.
    """
    try:
        spec = mujoco.MjSpec.from_file(str(robot.model_path))
    except ValueError as error:
        raise PliantError(f"MuJoCo cannot read {robot.model_path}: {error}") from error
    points = {**robot.profile.sites, "imu": robot.profile.imu}
    namesakes = [site for site in spec.sites if site.name in points]
    for element in (*spec.keys, *spec.actuators, *spec.sensors, *spec.worldbody.geoms, *namesakes):
        spec.delete(element)
    spec.option.timestep = MOTOR_STEP_S
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.tolerance = 1e-6
    spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    for name, point in points.items():
        spec.body(point.link).add_site(name=name, pos=point.offset, group=5)
    kinds = mujoco.mjtSensor
    for kind in (kinds.mjSENS_FRAMEQUAT, kinds.mjSENS_GYRO, kinds.mjSENS_ACCELEROMETER):
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname="imu")
    for name, kp, kd in zip(robot.joints, robot.kp, robot.kd, strict=True):
        motor = spec.add_actuator(name=name, target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        motor.biastype = mujoco.mjtBias.mjBIAS_AFFINE
        motor.biasprm[:3] = 0, -kp, -kd
    if calibration.sole_inset is not None:
        _round_soles(spec, robot, calibration.sole_inset)
    return spec


def _round_soles(spec: mujoco.MjSpec, robot: Robot, inset: float) -> None:
    angles = (np.arange(16) + 0.5) * np.pi / 8
    outward = np.c_[np.cos(angles), np.sin(angles)]
    for side, foot in robot.profile.feet.items():
        width = min(foot.half_size)
        centres = np.sign(outward) * (np.array(foot.half_size) - (inset + SOLE_CORNER) * width)
        outline = centres + SOLE_CORNER * width * outward
        vertices = [(x, y, z) for x, y in outline for z in (0, 0.7 * width)]
        mesh = spec.add_mesh(name=f"{side}_rounded_sole", uservert=np.ravel(vertices))
        for geom in spec.body(foot.link).geoms:
            if geom.contype:
                geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_MESH, mesh.name
                geom.pos, geom.quat = foot.sole, (1, 0, 0, 0)


def apply_calibration(
    model: mujoco.MjModel, robot: Robot, calibration: Calibration, get_output: Callable[[str], Array]
) -> None:
    """Write a robot's masses, joint parameters and IMU mounting. Call `mj_setConst` afterwards.

    `model` is the nominal one. `get_output` returns a field to write by its name:
    the model's own, or one row of a batch's.
    """
    validate_calibration(calibration, robot, "The twin profile")
    dofs = slice(6, 6 + len(robot.joints))
    for table, field in (
        ("friction", "dof_frictionloss"),
        ("damping", "dof_damping"),
        ("armature", "dof_armature"),
    ):
        get_output(field)[dofs] = calibration.get_joint_vector(robot, table, getattr(model, field)[dofs])
    get_output("dof_solimp")[dofs, :2] = (
        STICKING_IMPEDANCE if calibration.friction_sticks else model.dof_solimp[dofs, :2]
    )

    ratios = np.ones(model.nbody)
    ratios[model.dof_bodyid[dofs]] = calibration.get_joint_vector(robot, "link_mass_ratio")
    mass, inertia = model.body_mass * ratios, model.body_inertia * ratios[:, None]
    centre, rotation = model.body_ipos.copy(), np.empty(9)
    for link, mass_kg, position in calibration.list_point_masses(robot):
        body = model.body(link).id
        total = mass[body] + mass_kg
        if total < 0.1 * mass[body]:
            raise PliantError(f"Cannot add {mass_kg:g} kg to the {mass[body]:g} kg of {link}.")
        lever = np.zeros(3) if position is None else position - centre[body]
        if mass_kg > 0 and np.linalg.norm(lever) < MAX_POINT_MASS_LEVER_M:
            mujoco.mju_quat2Mat(rotation, model.body_iquat[body])
            squares = (lever @ rotation.reshape(3, 3)) ** 2  # The principal axes are kept.
            inertia[body] += mass[body] * mass_kg / total * (squares.sum() - squares)
        mass[body], centre[body] = total, centre[body] + mass_kg / total * lever
    get_output("body_mass")[:], get_output("body_inertia")[:], get_output("body_ipos")[:] = (
        mass,
        inertia,
        centre,
    )

    imu = model.site("imu").id
    mounting = model.site_quat[imu].copy()
    mujoco.mju_quatIntegrate(mounting, np.array(calibration.imu_rotation, dtype=float), 1.0)
    get_output("site_quat")[imu] = mounting


def compile_spec(spec: mujoco.MjSpec) -> mujoco.MjModel:
    """Compile a model whose inertial frames, IMU site and floor may be moved afterwards."""
    model = spec.compile()
    model.body_sameframe[1:], model.site_sameframe[:] = 0, 0
    model.geom_sameframe[: model.body_geomnum[0]] = 0
    return model
