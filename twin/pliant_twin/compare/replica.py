"""A twin that can be put into a measured state, and stepped under recorded motor commands."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.robot import SITES, Robot
from pliant_core.robot.calibration import Calibration
from pliant_twin.world.builder import build_spec
from pliant_twin.world.hardware import SingleHardware
from pliant_twin.world.world import World

MOTOR_PATHS = ("motor/q", "motor/dq", "motor/kp", "motor/kd", "motor/tau")
STATE_PATHS = ("state/q", "state/dq", "state/imu_quat_wxyz", "state/gyro", "estimate/base_velocity")
HORIZON_TICKS = 20
"""Ticks from one restart of a prediction to the next."""
HISTORY_TICKS = 12
"""Commands that cover the longest delay."""
SINK_M = 6e-3
"""The depths of the soles' corners in MuJoCo's soft floor add up to this under the robot's weight."""
MIN_CONTACT_FORCE_N = np.array([2.0 if site.endswith(("hand", "elbow")) else 8.0 for site in SITES])
"""A smaller estimated force on a 70 kg robot is taken for the estimator's own error."""


def stack_motor_commands(rows: Any) -> Array:
    """Return (..., 5, joints): the q, dq, kp, kd and tau that a row, or each of some rows, sent."""
    return np.stack([rows[path] for path in MOTOR_PATHS], axis=-2).astype(float)


class Replica:
    """Its delay is continuous, so that a fit can find one between two of its steps."""

    def __init__(self, robot: Robot, physics: Calibration) -> None:
        self.robot = robot
        self.world = World(robot, build_spec(robot, physics), physics)
        self._hardware = SingleHardware(robot, physics, self.world.model, noise_scale=0.0)
        self._zero_noise = np.zeros(self._hardware.noise_size)
        self._encoder_offset = physics.get_joint_vector(robot, "encoder_offset")
        self._imu = self.world.model.site("imu").id
        signs = np.array([[-1, -1, 0], [-1, 1, 0], [1, -1, 0], [1, 1, 0]])
        self._corners = {
            foot.link: foot.sole + signs * [*foot.half_size, 0] for foot in robot.profile.feet.values()
        }

    def set_state(self, row: Any) -> None:
        """Set the state from `row`, with the soles on the floor and the pelvis above the origin."""
        world = self.world
        model, data = world.model, world.data
        mujoco.mj_resetData(model, data)
        data.qpos[:7] = 0, 0, 0, 1, 0, 0, 0
        world.q[:], world.dq[:] = row["state/q"] - self._encoder_offset, row["state/dq"]
        self._hardware.reset(slice(None), np.zeros((5, len(world.q))))
        mujoco.mj_kinematics(model, data)
        imu_to_world = Rotation.from_quat(row["state/imu_quat_wxyz"], scalar_first=True)
        imu_to_pelvis = data.site_xmat[self._imu].reshape(3, 3).copy()
        data.qpos[3:7] = (imu_to_world * Rotation.from_matrix(imu_to_pelvis.T)).as_quat(scalar_first=True)
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        angular_jacobian = np.empty((3, model.nv))
        mujoco.mj_jacSite(model, data, None, angular_jacobian, self._imu)
        data.qvel[3:6] = angular_jacobian[:, 3:6].T @ (
            imu_to_world.as_matrix() @ row["state/gyro"] - angular_jacobian[:, 6:] @ world.dq
        )
        data.qvel[:3] = world.compute_heading_rotation() @ row["estimate/base_velocity"]
        heights = [
            data.body(link).xpos[2] + corners @ data.body(link).xmat[6:]
            for link, corners in self._corners.items()
        ]
        lowest = np.sort(np.concatenate(heights))
        data.qpos[2] = -np.min((np.cumsum(lowest) + SINK_M) / np.arange(1, len(lowest) + 1))
        mujoco.mj_kinematics(model, data)
        data.sensordata[:] = *row["state/imu_quat_wxyz"], *row["state/gyro"], 0, 0, GRAVITY
        self.reading = self._hardware.read(data, self._zero_noise)
        """What its sensors report, without noise."""

    def reset_to_stance(self) -> None:
        """Set the stance, with zero velocity."""
        values = (self.robot.stance, 0 * self.robot.stance, [1, 0, 0, 0], np.zeros(3), np.zeros(3))
        self.set_state(dict(zip(STATE_PATHS, values, strict=True)))

    def step(self, history: Sequence[Array] | Array, wrench: Array | None = None) -> None:
        """Advance by a tick. `history` ends with the newest command; `wrench` is (sites, 6) in the heading frame."""
        world = self.world
        model, data = world.model, world.data
        data.xfrc_applied[:] = 0
        if wrench is not None:
            self._apply_wrench(wrench)
        commands = self._hardware.state["commands"][0]
        for age in range(len(commands)):
            commands[age] = history[max(len(history) - 1 - age, 0)]
        self._hardware.step_physics(model, data)
        self.reading = self._hardware.read(data, self._zero_noise)

    def _apply_wrench(self, wrench: Array) -> None:
        world, heading = self.world, self.world.compute_heading_rotation()
        for site in np.flatnonzero(wrench.any(axis=1)):
            body = world.model.site_bodyid[world.sites[site]]
            world.apply_force(body, world.data.site_xpos[world.sites[site]], heading @ wrench[site, :3])
            world.data.xfrc_applied[body, 3:] += heading @ wrench[site, 3:]


def zero_small_wrenches(robot: Robot, estimate: Array) -> Array:
    """Return `estimate`, (..., sites, 6), with zeros at the sites below `MIN_CONTACT_FORCE_N`."""
    is_in_contact = (
        np.linalg.norm(estimate[..., :3], axis=-1) > MIN_CONTACT_FORCE_N * robot.profile.force_scale
    )
    return np.where(is_in_contact[..., None], estimate, 0.0)
