"""The links of grippers and hands in a MuJoCo model.

In the twin they have no degree of freedom and no mass: like a geared finger, which no load drives back, each is
where its actuator puts it. Their contacts act on the wrist, and the robot's joint vector stays as it is.
"""

from collections.abc import Iterator

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.robot import Robot
from pliant_core.robot.end_effectors import EffectorLink

FINGER_RGBA = (0.8, 0.82, 0.85, 1.0)


def iterate_finger_links(robot: Robot) -> Iterator[tuple[str, int, EffectorLink]]:
    """Yield each link's body name, the index of its joint in a vector of closures, and its description."""
    joints = list(robot.effector_joints)
    for side, effector in robot.profile.end_effectors.items():
        for name, link in effector.links.items():
            yield f"finger/{side}/{name}", joints.index(f"{side}_{link.joint}"), link


def add_finger_bodies(spec: mujoco.MjSpec, robot: Robot, has_hinges: bool) -> None:
    """Add the links, open. With `has_hinges`, for drawing, each gets a joint of its own name."""
    for name, _, link in iterate_finger_links(robot):
        side = name.split("/")[1]
        if link.parent:
            parent = f"finger/{side}/{link.parent}"
            origin = robot.profile.end_effectors[side].links[link.parent].extent  # type: ignore[index]
        else:
            site = robot.profile.sites[f"{side}_hand"]
            parent, origin = site.link, site.offset
        body = spec.body(parent).add_body(name=name, pos=np.add(origin, link.offset))
        geom = body.add_geom(name=name, type=mujoco.mjtGeom.mjGEOM_CAPSULE, fromto=[0, 0, 0, *link.extent])
        geom.size[0], geom.rgba, geom.group, geom.contype, geom.conaffinity = (
            link.radius,
            FINGER_RGBA,
            1,
            1,
            1,
        )
        if has_hinges:
            body.add_joint(name=name, type=mujoco.mjtJoint.mjJNT_HINGE, axis=link.axis)
        else:
            geom.density = 0.0


class FingerActuators:
    """Moves each joint towards its target at its rated speed, until its links press with its maximum force."""

    def __init__(self, robot: Robot) -> None:
        joints = robot.effector_joints.values()
        self.closures, self.targets = np.zeros((2, len(joints)))
        self._max_steps = TICK_S * np.array([joint.speed for joint in joints])
        self._max_forces = np.array([joint.max_force_n for joint in joints])
        self._links = list(iterate_finger_links(robot))

    def step_fingers(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        """Advance by a tick, and write the links' orientations into `model`."""
        if not len(self.closures):
            return
        max_closing = self._max_steps * (self._measure_forces(model, data) < self._max_forces)
        self.closures = self.closures + np.clip(self.targets - self.closures, -self._max_steps, max_closing)
        self.pose_links(model)

    def pose_links(self, model: mujoco.MjModel) -> None:
        """Write the links' orientations into `model`."""
        for name, joint, link in self._links:
            axis = np.divide(link.axis, np.linalg.norm(link.axis))
            mujoco.mju_axisAngle2Quat(model.body(name).quat, axis, link.travel_rad * self.closures[joint])

    def _measure_forces(self, model: mujoco.MjModel, data: mujoco.MjData) -> Array:
        """Return each joint's sum of normal contact forces."""
        joint_of_geom = {model.geom(name).id: joint for name, joint, _ in self._links}
        forces, wrench = np.zeros_like(self.closures), np.empty(6)
        for index, geoms in enumerate(data.contact.geom.tolist()):
            for geom in joint_of_geom.keys() & geoms:
                mujoco.mj_contactForce(model, data, index, wrench)
                forces[joint_of_geom[geom]] += wrench[0]
        return forces
