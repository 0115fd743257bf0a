"""The robot's shapes, posed from a row. It needs no GL."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.heading import compute_yaw, make_yaw_quat
from pliant_core.robot import SIDES, SITES, Robot
from pliant_twin.world.fingers import add_finger_bodies, iterate_finger_links

Row = Mapping[str, Any] | np.void
"""One tick: a session's dataset paths to their values."""
VISIBLE_GROUPS = np.array([1, 1, 1, 0, 0, 0], np.uint8)
_CORNERS = np.array([[1, 1, 0], [1, -1, 0], [-1, -1, 0], [-1, 1, 0]])


def get_finite_signal(row: Row, name: str) -> Array | None:
    """Return a row's value, or None if it is absent or not finite."""
    if name not in (row.dtype.names or () if isinstance(row, np.void) else row):
        return None
    value = np.asarray(row[name], dtype=float)
    return value if np.isfinite(value).all() else None


def build_visual_model(robot: Robot) -> Any:
    """Compile the robot for drawing: its own shapes in plain colours, and a site for each of `SITES`."""
    try:
        spec = mujoco.MjSpec.from_file(str(robot.model_path))
        for name, site in robot.profile.sites.items():
            spec.body(site.link).add_site(name=f"drawn_{name}", pos=site.offset)
        add_finger_bodies(spec, robot, has_hinges=True)
        model = spec.compile()
    except ValueError as error:
        raise PliantError(f"Cannot draw {robot.model_path}: {error}") from error
    has_material = model.geom_matid >= 0
    model.geom_rgba[has_material] = model.mat_rgba[model.geom_matid[has_material]]
    model.geom_matid[:] = -1
    on_robot = model.geom_bodyid > 0
    shown = on_robot & (model.geom_group < 3)
    model.geom_group[:] = np.where(shown if shown.any() else on_robot, 1, 3)
    return model


@dataclass(frozen=True)
class Hit:
    """The point on the robot under the pointer."""

    link: str
    offset: Array
    """m, in the link's frame."""
    point: Array
    """m, in the world."""
    site: str
    """The nearest site."""


class PosedModel:
    """One pose of a drawn model. It belongs to one thread."""

    def __init__(self, robot: Robot, model: Any) -> None:
        self.robot, self.model = robot, model
        self.data = mujoco.MjData(model)
        self.geoms = np.flatnonzero(model.geom_group == 1)
        self.joints = np.array([model.joint(name).id for name in robot.joints])
        self._sites = [model.site(f"drawn_{name}").id for name in SITES]
        feet = [robot.profile.feet[side] for side in SIDES]
        self._feet = [model.body(foot.link).id for foot in feet]
        self._corners = np.array([foot.sole + _CORNERS * (*foot.half_size, 0) for foot in feet])
        self._fingers = [
            (int(model.joint(name).qposadr[0]), joint, link.travel_rad)
            for name, joint, link in iterate_finger_links(robot)
        ]
        self.set_pose({})
        self.stature = float((self.centres[:, 2] + self.radii).max())
        """m, standing."""

    def set_pose(self, row: Row) -> None:
        """Use the row's true base pose, or else the estimated one, or else an upright pose on the floor."""
        qpos, robot = self.data.qpos, self.robot
        try:
            q = np.asarray(row["state/q"], dtype=float)
        except KeyError, ValueError:
            q = robot.stance
        qpos[self.model.jnt_qposadr[self.joints]] = np.where(np.isfinite(q), q, robot.stance)
        closures = get_finite_signal(row, "state/end_effector") if self._fingers else None
        for address, joint, travel_rad in self._fingers:
            qpos[address] = 0.0 if closures is None else travel_rad * closures[joint]
        qpos[:7] = 0, 0, 0, 1, 0, 0, 0
        has_base_pose = False
        for source in ("truth", "estimate"):
            quat, position = (
                get_finite_signal(row, f"{source}/base_quat_wxyz"),
                get_finite_signal(row, f"{source}/base_position"),
            )
            if quat is not None and position is not None and quat.any():
                qpos[:3], qpos[3:7], has_base_pose = position, quat / np.linalg.norm(quat), True
                break
        mujoco.mj_kinematics(self.model, self.data)
        if not has_base_pose:
            qpos[2] = -self.soles[..., 2].min()
        self.set_planar_pose(qpos[:2], self.yaw)

    def set_planar_pose(self, position: Array, yaw: float) -> None:
        """Move the figure over a point of the floor and turn it to a heading."""
        qpos, turn = self.data.qpos, np.array(make_yaw_quat(yaw - self.yaw))
        qpos[:2] = position
        mujoco.mju_mulQuat(qpos[3:7], turn, qpos[3:7].copy())
        mujoco.mj_kinematics(self.model, self.data)
        cos, sin = math.cos(yaw), math.sin(yaw)
        self.heading = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        """Rotation from the heading frame to the world."""

    @property
    def yaw(self) -> float:
        return compute_yaw(self.data.qpos[3:7])

    @property
    def origin(self) -> Array:
        """The pelvis, in the world."""
        return self.data.qpos[:3]

    @property
    def sites(self) -> Array:
        """(sites, 3) in the world."""
        return self.data.site_xpos[self._sites]

    @property
    def soles(self) -> Array:
        """(2, 4, 3) the corners of the soles, in the world."""
        rotations = self.data.xmat[self._feet].reshape(2, 3, 3)
        return self.data.xpos[self._feet][:, None] + self._corners @ rotations.transpose(0, 2, 1)

    @property
    def centres(self) -> Array:
        """(shapes, 3) the centres of the spheres that bound the shapes."""
        return self.data.geom_xpos[self.geoms]

    @property
    def radii(self) -> Array:
        return self.model.geom_rbound[self.geoms]

    def to_world(self, in_heading: Array) -> Array:
        """Convert points of the heading frame."""
        return self.origin + in_heading @ self.heading.T

    def to_heading(self, in_world: Array) -> Array:
        """Convert points of the world."""
        return (in_world - self.origin) @ self.heading

    def cast_ray(self, eye: Array, direction: Array) -> Hit | None:
        """Return where a ray first meets the robot."""
        geom = np.zeros(1, np.int32)
        distance = mujoco.mj_ray(self.model, self.data, eye, direction, VISIBLE_GROUPS, True, -1, geom)
        if distance < 0:
            return None
        point = eye + distance * direction
        body = self.data.body(self.model.geom_bodyid[geom[0]])
        gaps = np.linalg.norm(self.sites - point, axis=1)
        offset = (point - body.xpos) @ body.xmat.reshape(3, 3)
        return Hit(body.name, offset, point, SITES[gaps.argmin()])
