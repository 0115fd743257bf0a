"""A gantry with four splayed ropes to the shoulders. Ropes only pull, and a slack hoist does nothing."""

import mujoco
import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.heading import make_yaw_quat
from pliant_core.link.truth import Prop
from pliant_core.robot import Robot
from pliant_twin.world.props import make_rope_prop
from pliant_twin.world.world import World

CORNERS = np.array([[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]])
HARNESS_HALF_SIZE = np.array([0.05, 0.1, 0.0])
"""m, half the sides of the rectangle at which the ropes hold the shoulders."""
SPLAY = np.array([0.45, 0.35, 0.0])
RISE = 0.6
ROPE_LENGTH = float(np.hypot(np.linalg.norm(SPLAY), RISE))
WINCH_SPEED = 0.25
"""m/s of the winch."""
FOOT_LOAD_RATIO = 0.9
"""The fraction of the robot's weight that stiff legs carry."""
CLEARANCE = 0.04
"""m above the floor at which it holds soles whose legs are driven but soft, as in the self-test."""
SWING_DAMPING = 0.8
"""s/m, per unit of weight: the operator's hand, which steadies a driven robot while its feet are off the floor."""
MAX_DESCENT_M = 0.3
"""m that the winch may go below the height of the stance, to attach to a squatting robot."""


def add_hoist(spec: mujoco.MjSpec, robot: Robot) -> None:
    """Add gantry and ropes to a world's spec; `RopeHoist` ties them to the shoulders."""
    gantry = spec.worldbody.add_body(name="gantry", mocap=True)
    torso = spec.body(robot.profile.sites["torso"].link)
    for index, corner in enumerate(CORNERS):
        gantry.add_site(
            name=f"gantry_{index}", pos=corner * (HARNESS_HALF_SIZE + SPLAY) + (0, 0, RISE), group=5
        )
        torso.add_site(name=f"harness_{index}", pos=corner * HARNESS_HALF_SIZE, group=5)
        rope = spec.add_tendon(name=f"hoist_{index}", limited=True, range=[0, ROPE_LENGTH])
        rope.wrap_site(f"gantry_{index}")
        rope.wrap_site(f"harness_{index}")
        spec.add_sensor(
            name=rope.name,
            type=mujoco.mjtSensor.mjSENS_TENDONLIMITFRC,
            objtype=mujoco.mjtObj.mjOBJ_TENDON,
            objname=rope.name,
        )


class RopeHoist:
    """Holds a limp robot with its soles at the floor, and lets stiff legs take most of its weight."""

    def __init__(self, world: World) -> None:
        """Tie the ropes to a robot that stands in its stance."""
        self.world = world
        model, data, robot = world.model, world.data, world.robot
        self._harness = [model.site(f"harness_{index}").id for index in range(len(CORNERS))]
        self._gantry = [model.site(f"gantry_{index}").id for index in range(len(CORNERS))]
        first_rope, first_sensor = model.tendon("hoist_0").id, model.sensor("hoist_0").adr[0]
        self._ropes = slice(first_rope, first_rope + len(CORNERS))
        self._tensions = data.sensordata[first_sensor : first_sensor + len(CORNERS)]
        self._stiff_kp = robot.kp[robot.legs] / 3
        self.taut = False

        shoulders = data.xanchor[1 + robot.arms[:, 0]].mean(axis=0) + np.array([0, 0, 0.04])
        torso = data.body(robot.profile.sites["torso"].link)
        corners = shoulders + (CORNERS * HARNESS_HALF_SIZE) @ world.compute_heading_rotation().T
        model.site_pos[self._harness] = (corners - torso.xpos) @ torso.xmat.reshape(3, 3)
        model.tendon_limited[self._ropes] = False
        self._stance_height = float(shoulders[2])

    def tension_ropes(self) -> None:
        """Bring the gantry over the robot, wherever it is, and take the slack out of the ropes."""
        if self.taut:
            return
        model, data = self.world.model, self.world.data
        mujoco.mj_kinematics(model, data)
        data.mocap_pos[0] = data.site_xpos[self._harness].mean(axis=0)
        data.mocap_quat[0] = make_yaw_quat(self.world.get_yaw())
        mujoco.mj_kinematics(model, data)
        spans = data.site_xpos[self._gantry] - data.site_xpos[self._harness]
        model.tendon_range[self._ropes, 1] = np.linalg.norm(spans, axis=1)
        self.taut = model.tendon_limited[self._ropes] = True

    def release_ropes(self) -> None:
        """Disable the ropes' length limits, so that they apply no force."""
        self.taut = self.world.model.tendon_limited[self._ropes] = False

    def step_winch(self, kp: Array) -> None:
        """Move the winch for one tick, given the motors' stiffness `kp`."""
        if not self.taut:
            return
        world, step = self.world, WINCH_SPEED * TICK_S
        lengths = world.model.tendon_range[self._ropes, 1]
        lengths += np.clip(ROPE_LENGTH - lengths, -step / 10, step / 10)
        above_stance = world.data.mocap_pos[0, 2] - self._stance_height
        if (kp[world.robot.legs] < self._stiff_kp).any():
            lift = 0.2 * (CLEARANCE * kp.any() - above_stance)
        else:
            excess = self.compute_lift_force() / world.weight - (1 - FOOT_LOAD_RATIO)
            lift = max(
                -0.001 * excess - 0.2 * max(world.compute_sole_height(), 0.0), -MAX_DESCENT_M - above_stance
            )
        if kp.any() and world.compute_sole_height() > CLEARANCE / 8:
            swing = world.data.qvel[:3] * (1, 1, 0)
            world.apply_force(world.base, world.data.xpos[world.base], -SWING_DAMPING * world.weight * swing)
        world.data.mocap_pos[0, 2] += min(max(lift, -step), step)

    def compute_lift_force(self) -> float:
        """Return the ropes' upward force in N."""
        return float(self._tensions.sum()) * RISE / ROPE_LENGTH if self.taut else 0.0

    def list_props(self) -> list[Prop]:
        """Return the ropes, while they are taut."""
        site_positions = self.world.data.site_xpos
        ends = zip(self._gantry, self._harness, strict=True)
        return (
            [make_rope_prop(site_positions[top], site_positions[bottom]) for top, bottom in ends]
            if self.taut
            else []
        )
