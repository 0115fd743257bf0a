"""A robot on a floor, as a MuJoCo model."""

import math
from functools import partial

import mujoco
import numpy as np

from pliant_core.command import RANGES
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.heading import compute_yaw
from pliant_core.interfaces.settings import DEFAULT_SETTINGS
from pliant_core.robot import SITES, Robot
from pliant_core.robot.calibration import NOMINAL, Calibration
from pliant_twin.world.builder import apply_calibration, compile_spec
from pliant_twin.world.hardware import FALLEN_TILT_RAD, has_fallen


class World:
    """A compiled model and its state, with the robot's parts looked up."""

    def __init__(self, robot: Robot, spec: mujoco.MjSpec, calibration: Calibration = NOMINAL) -> None:
        self.robot = robot
        self.model = model = compile_spec(spec)
        self.data = mujoco.MjData(model)
        apply_calibration(model, robot, calibration, partial(getattr, model))
        mujoco.mj_setConst(model, self.data)
        count = len(robot.joints)
        self.q = self.data.qpos[7 : 7 + count]
        """A live view of the joint angles."""
        self.dq = self.data.qvel[6 : 6 + count]
        self.sites = np.array([model.site(name).id for name in SITES])
        self.base = int(model.jnt_bodyid[0])
        self.is_robot = model.body_rootid[model.geom_bodyid] == self.base
        """By geom."""
        self.is_floor = np.array([model.geom(geom).name.startswith("floor") for geom in range(model.ngeom)])
        self.weight = GRAVITY * float(model.body_subtreemass[self.base])

    def get_yaw(self) -> float:
        """Return the direction of the pelvis' forward axis."""
        return compute_yaw(self.data.qpos[3:7].tolist())

    def compute_heading_rotation(self) -> Array:
        """Return the rotation from the heading frame to the world."""
        yaw = self.get_yaw()
        cos, sin = math.cos(yaw), math.sin(yaw)
        return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])

    def transform_point(self, body: int | str, offset: Array | tuple[float, ...]) -> Array:
        """Return the world position of the point at `offset` in the frame of `body`."""
        link = self.data.body(body)
        return link.xpos + link.xmat.reshape(3, 3) @ offset

    def compute_point_velocity(self, body: int, point: Array) -> Array:
        """Return the world velocity of the point of a body that is at `point`."""
        twist = self.data.cvel[body]
        return twist[3:] + compute_cross_product(
            twist[:3], point - self.data.subtree_com[self.model.body_rootid[body]]
        )

    def apply_force(self, body: int, point: Array, force: Array) -> None:
        """Add a world force at a world point for the coming tick."""
        self.data.xfrc_applied[body, :3] += force
        self.data.xfrc_applied[body, 3:] += compute_cross_product(point - self.data.xipos[body], force)

    def compute_sole_height(self) -> float:
        """Return the height of the lower sole."""
        return min(self.transform_point(foot.link, foot.sole)[2] for foot in self.robot.profile.feet.values())

    def has_fallen(self, stance_height: float) -> bool:
        """Return whether the pelvis is lower or more tilted than any posture that a controller may command."""
        _, x, y, _ = self.data.qpos[3:7].tolist()
        tilt_rad = math.acos(min(max(1 - 2 * (x * x + y * y), -1.0), 1.0))
        height_m = self.data.qpos[2] - self.compute_sole_height()
        limits = DEFAULT_SETTINGS.impedance
        tilt_error_rad = tilt_rad - RANGES["lean"][1] + FALLEN_TILT_RAD / 2
        return bool(has_fallen(tilt_error_rad, 1 - limits.sink_ratio - height_m / stance_height))

    def compute_contacts(self) -> tuple[Array, Array, Array]:
        """Return, per external contact: the other geom, the point, and the force on the robot."""
        contact = self.data.contact
        geoms = contact.geom
        is_robot_geom = self.is_robot[geoms]
        external_indices = np.flatnonzero(is_robot_geom[:, 0] != is_robot_geom[:, 1])
        local_wrenches = np.empty((len(external_indices), 6))
        for index, row in zip(external_indices.tolist(), local_wrenches, strict=True):
            mujoco.mj_contactForce(self.model, self.data, index, row)
        is_robot_second = is_robot_geom[external_indices, 1]  # A contact's force acts on its second geom.
        forces = (local_wrenches[:, None, :3] @ contact.frame[external_indices].reshape(-1, 3, 3))[:, 0]
        forces[~is_robot_second] *= -1
        return geoms[external_indices, 1 - is_robot_second], contact.pos[external_indices], forces


def compute_cross_product(a: Array, b: Array) -> Array:
    """Return a × b for two vectors, in a twentieth of the time of `np.cross`."""
    product = np.empty(3)
    mujoco.mju_cross(product, a, b)
    return product
