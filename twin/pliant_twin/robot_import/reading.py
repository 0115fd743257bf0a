"""Reads an MJCF or URDF into a tree of links, through MuJoCo's compiler."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_twin.robot_import.links import Joint, Link, Source
from pliant_twin.robot_import.shapes import Shape, fit_mesh, make_primitive
from pliant_twin.robot_import.urdf import Urdf, make_missing_meshes_error, split_urdf

MAX_BYTES = 32 << 20
MAX_BODIES = 500
_GEOM, _EQUALITY, _SENSOR = mujoco.mjtGeom, mujoco.mjtEq, mujoco.mjtSensor
_INERTIAL = (_SENSOR.mjSENS_GYRO, _SENSOR.mjSENS_ACCELEROMETER)
_JOINT_KINDS = ("free", "ball", "slide", "hinge")


def read_model(path: Path) -> Source:
    """Read the robot in a file; in a scene, the kinematic tree with the most joints."""
    if not path.is_file():
        raise PliantError(f"No model file {path}; give an MJCF or a URDF.")
    if path.stat().st_size > MAX_BYTES:
        raise PliantError(f"{path} is larger than {MAX_BYTES >> 20} MB, the limit for a model file.")
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise PliantError(f"{path} is not an MJCF or URDF file: its XML is broken ({error}).") from error
    if root.tag not in ("robot", "mujoco"):
        raise PliantError(
            f"{path} starts with <{root.tag}>; an MJCF starts with <mujoco> and a URDF with <robot>."
        )
    urdf = split_urdf(root, path) if root.tag == "robot" else Urdf("", {}, {}, [])
    try:
        spec = mujoco.MjSpec.from_string(urdf.text) if urdf.text else _read_mjcf(path)
        if len(spec.bodies) > MAX_BODIES:
            raise PliantError(f"{path} has {len(spec.bodies)} bodies; Pliant reads at most {MAX_BODIES}.")
        for kind, elements in (("link", spec.bodies), ("joint", spec.joints)):
            for index, element in enumerate(elements):
                element.name = element.name or f"unnamed_{kind}_{index}"
        model = spec.compile()
    except ValueError as error:
        raise PliantError(f"MuJoCo cannot read {path}: {' '.join(str(error).split())}") from error
    if not model.njnt:
        raise PliantError(f"{path} has no joints.")
    return _Reader(model, urdf).read_source()


def _read_mjcf(path: Path) -> mujoco.MjSpec:
    spec = mujoco.MjSpec.from_file(str(path.resolve()))  # An included file's meshes get paths from this.
    # Pairs and sensors may name a floor that only the robot's scene file has.
    paired = {name for pair in spec.pairs for name in (pair.geomname1, pair.geomname2)}
    for geom in spec.geoms:
        geom.contype |= geom.name in paired
    unused = [sensor for sensor in spec.sensors if sensor.type not in _INERTIAL]
    for element in (*spec.keys, *spec.textures, *spec.pairs, *unused):
        spec.delete(element)
    for material in spec.materials:
        material.textures = [""] * len(material.textures)
    files = [Path(spec.meshdir) / mesh.file for mesh in spec.meshes if mesh.file]
    if missing := [str(file) for file in files if not (path.parent / file).is_file()]:
        raise make_missing_meshes_error(path, missing)
    return spec


class _Reader:
    def __init__(self, model: mujoco.MjModel, urdf: Urdf) -> None:
        self.model, self.urdf = model, urdf
        self.data = data = mujoco.MjData(model)
        trees = model.body_rootid[model.jnt_bodyid]
        self.top = int(np.bincount(trees).argmax())
        self.is_robot_body = model.body_rootid == self.top
        inner_hinges = (model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE) & (model.jnt_bodyid != self.top)
        data.qpos[model.jnt_qposadr[inner_hinges]] = 0
        mujoco.mj_kinematics(model, data)
        self._fits: dict[int, list[Shape]] = {}

    def read_source(self) -> Source:
        model, links = self.model, dict[int, Link]()
        for body in np.flatnonzero(self.is_robot_body).tolist():
            link = links[body] = self._read_link(body)
            if body == self.top:
                continue  # Its joints only tie it to the world.
            parent = links[model.body_parentid[body]]
            joints = [
                self._read_joint(model.body_jntadr[body] + index) for index in range(model.body_jntnum[body])
            ]
            if not joints:
                if parent is links[self.top] and link.mass > 100 * parent.mass:  # A placeholder for the base.
                    parent.name, parent.origin = link.name, link.origin
                parent.weld_link(link)
                links[body] = parent
                continue
            for joint in joints[:-1]:
                between = replace(link, name=f"{joint.name}_link", joint=joint, mass=0.0, centre=joint.anchor)
                between.inertia, between.shapes, between.children, between.members = (
                    np.zeros((3, 3)),
                    [],
                    [],
                    set(),
                )
                parent.children.append(between)
                parent = between
            link.joint = joints[-1]
            parent.children.append(link)
        return Source(
            root=links[self.top],
            imus=self._find_imus(),
            loops=self._find_loops(),
            couplings=self._find_couplings(),
            notes=[],
        )

    def _read_link(self, index: int) -> Link:
        model, body, body_data = self.model, self.model.body(index), self.data.body(index)
        rotation, principal = body_data.xmat.reshape(3, 3).copy(), body_data.ximat.reshape(3, 3)
        shapes = [
            shape.transform_shape(rotation, body_data.xpos) for shape in self.urdf.meshes.get(body.name, [])
        ]
        for geom in np.flatnonzero(model.geom_bodyid == index).tolist():
            for shape in self._read_shapes(geom):
                shapes.append(
                    shape.transform_shape(self.data.geom_xmat[geom].reshape(3, 3), self.data.geom_xpos[geom])
                )
        return Link(
            name=body.name,
            origin=body_data.xpos.copy(),
            rotation=rotation,
            mass=float(body.mass[0]),
            centre=body_data.xipos.copy(),
            inertia=principal * body.inertia @ principal.T,
            joint=self._read_joint(0),
            shapes=shapes,
            members={body.name},
        )

    def _read_shapes(self, geom: int) -> list[Shape]:
        model = self.model
        kind, size = _GEOM(model.geom_type[geom]), model.geom_size[geom].copy()
        collides = bool(model.geom_contype[geom] or model.geom_conaffinity[geom])
        if kind == _GEOM.mjGEOM_MESH:
            # MuJoCo turns a mesh to its principal axes; the fit favours those in which it was drawn.
            mesh, drawn = int(model.geom_dataid[geom]), np.empty(9)
            mujoco.mju_quat2Mat(drawn, model.mesh_quat[mesh])
            if mesh not in self._fits:
                vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
                back = drawn.reshape(3, 3).T
                self._fits[mesh] = [
                    fit.transform_shape(back, np.zeros(3)) for fit in fit_mesh(vertices @ back)
                ]
            return [replace(fit, collides=collides) for fit in self._fits[mesh]]
        known = {
            _GEOM.mjGEOM_BOX: ("box", size),
            _GEOM.mjGEOM_ELLIPSOID: ("ellipsoid", size),
            _GEOM.mjGEOM_SPHERE: ("ellipsoid", size[[0, 0, 0]]),
            _GEOM.mjGEOM_CYLINDER: ("cylinder", size[[0, 0, 1]]),
            _GEOM.mjGEOM_CAPSULE: ("capsule", np.array([size[0], size[0], size[0] + size[1]])),
        }
        return [make_primitive(*known[kind], collides)] if kind in known else []

    def _read_joint(self, index: int) -> Joint:
        model, joint = self.model, self.model.joint(index)
        dof, (lower, upper) = joint.dofadr[0], joint.range.tolist()
        return Joint(
            name=joint.name,
            kind=_JOINT_KINDS[joint.type[0]],
            anchor=self.data.xanchor[index].copy(),
            axis=self.data.xaxis[index].copy(),
            limits=(lower, upper) if joint.limited[0] else None,
            torque=self._read_torque_limit(index),
            speed=self.urdf.speeds.get(joint.name, 0.0),
            armature=float(model.dof_armature[dof]),
            damping=float(model.dof_damping[dof]),
            friction=float(model.dof_frictionloss[dof]),
        )

    def _read_torque_limit(self, joint: int) -> float:
        """Return the tightest of the limits on the joint and on its motor."""
        model = self.model
        limits = [np.abs(model.jnt_actfrcrange[joint]).min()] if model.jnt_actfrclimited[joint] else []
        on_joint = (model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT) & (
            model.actuator_trnid[:, 0] == joint
        )
        for index in np.flatnonzero(on_joint):
            motor = model.actuator(index)
            if motor.forcelimited[0]:
                limits.append(np.abs(motor.forcerange * motor.gear[0]).min())
            if motor.ctrllimited[0] and motor.biastype[0] == mujoco.mjtBias.mjBIAS_NONE:
                limits.append(np.abs(motor.ctrlrange * motor.gainprm[0] * motor.gear[0]).min())
        return float(min(limits, default=0.0))

    def _find_imus(self) -> list[tuple[str, Array, Array]]:
        """Return the IMUs, from the sensors' sites or else from sites and links with "imu" in their name."""
        model, data = self.model, self.data
        sites = model.sensor_objid.tolist()  # Only gyros and accelerometers were kept.
        sites = sites or [site for site in range(model.nsite) if "imu" in model.site(site).name.lower()]
        found = [(model.site_bodyid[i], data.site_xpos[i], data.site_xmat[i]) for i in dict.fromkeys(sites)]
        bodies = [body for body in range(model.nbody) if "imu" in model.body(body).name.lower()]
        found = found or [(body, data.xpos[body], data.xmat[body]) for body in bodies]
        return [
            (model.body(body).name, position.copy(), axes.reshape(3, 3).copy())
            for body, position, axes in found
        ]

    def _find_loops(self) -> list[tuple[str, str, str]]:
        model, loops = self.model, []
        for index in range(model.neq):
            if _EQUALITY(model.eq_type[index]) in (_EQUALITY.mjEQ_CONNECT, _EQUALITY.mjEQ_WELD):
                ends = [model.eq_obj1id[index], model.eq_obj2id[index]]
                if model.eq_objtype[index] == mujoco.mjtObj.mjOBJ_SITE:
                    ends = model.site_bodyid[ends].tolist()
                if self.is_robot_body[ends].all():
                    name = model.equality(index).name or f"number {index + 1}"
                    loops.append((name, model.body(ends[0]).name, model.body(ends[1]).name))
        return loops

    def _find_couplings(self) -> list[tuple[str, str]]:
        model, pairs = self.model, list(self.urdf.mimics)
        for index in np.flatnonzero(model.eq_type == _EQUALITY.mjEQ_JOINT):
            first, second = model.eq_obj1id[index], model.eq_obj2id[index]
            pairs.append((model.joint(first).name, model.joint(second).name if second >= 0 else "a constant"))
        return pairs
