"""The reference's torques for a row of telemetry, to show beside the policy's."""

from typing import Any

import numpy as np
import pinocchio as pin

from pliant_core.command import LEG_SIZE, Command
from pliant_core.impedance.posture import commanded_sites
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.heading import compute_yaw, rotate_by_yaw
from pliant_core.reference.controller import ReferenceController
from pliant_core.reference.goal import Goal, plan_supports, site_stiffness
from pliant_core.robot import SITES, Robot
from pliant_core.robot.model import build_model

MIN_SUPPORT_LOAD_RATIO = 0.1
"""A foot counts as a support above this fraction of the robot's weight."""
NOISE_N = 2.0
"""A smaller estimated force counts as none."""
_REQUIRED_SIGNALS = ("state/q", "state/dq", "state/gyro", "estimate/wrench", "estimate/base_quat_wxyz")


def extract_command(row: Any) -> Command:
    """Return the command that the policy was given in a row."""
    forward, sideways, turn = row["operator/velocity"].tolist()
    names = ("squat", "lean", "hand_stiffness", "pelvis_stiffness")
    scalars: dict[str, Any] = {name: float(row[f"operator/{name}"]) for name in names}
    follow, posture = bool(row["operator/follow"]), row["operator/posture"].astype(float)
    if "operator/legs" in row.dtype.names:  # Version 1 of a session has neither.
        scalars |= {"legs": row["operator/legs"].astype(float), "bandwidth": float(row["operator/bandwidth"])}
    return Command(forward=forward, sideways=sideways, turn=turn, follow=follow, posture=posture, **scalars)


class RowReference:
    """Uses a row's estimated pose and wrenches, since hardware has no ground truth, and includes the tare."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self._controller = ReferenceController(robot)
        self._stance_height = float(build_model(robot)["height"][0])
        self._imu = robot.rigid_body.getFrameId("imu")

    def warm_up(self) -> None:
        """Compile, which takes seconds the first time on a machine."""
        robot, wrench = self.robot, np.zeros((len(SITES), 6))
        qpos = np.r_[0, 0, self._stance_height, 1, 0, 0, 0, robot.stance]
        self._solve_torques(
            qpos,
            np.zeros(len(qpos) - 1),
            np.ones(2, bool),
            Command().clip_to_ranges(robot),
            wrench,
            0,
            0,
            robot.stance,
        )

    def compute_torques(self, row: Any) -> Array:
        """Return the torques in N m, or NaN unless the robot is balancing and its readings are finite."""
        robot = self.robot
        if not row["motor/balancing"] or not all(np.isfinite(row[name]).all() for name in _REQUIRED_SIGNALS):
            return np.full(len(robot.joints), np.nan)
        w, x, y, z = row["estimate/base_quat_wxyz"].tolist()
        attitude = pin.Quaternion(w, x, y, z).normalized()
        position, q, dq = row["estimate/base_position"], row["state/q"], row["state/dq"]
        model, data = robot.rigid_body, self._controller.dynamics.data
        angular_jacobian = pin.computeFrameJacobian(
            model, data, np.r_[position, attitude.coeffs(), q], self._imu
        )[3:]
        base_angular_velocity = angular_jacobian[:, 3:6].T @ (
            row["state/gyro"] - angular_jacobian[:, 6:] @ dq
        )
        qpos = np.r_[position, np.roll(attitude.coeffs(), 1), q]
        qvel = np.r_[
            rotate_by_yaw(row["estimate/base_velocity"], compute_yaw((w, x, y, z))), base_angular_velocity, dq
        ]

        wrench = row["estimate/wrench"].astype(float)
        wrench[np.linalg.norm(wrench[:, :3], axis=1) < NOISE_N, :3] = 0
        is_foot_loaded = row["estimate/foot_wrench"][:, 2] > MIN_SUPPORT_LOAD_RATIO * robot.mass * GRAVITY
        tare_n, stepping = GRAVITY * float(row["estimate/tare"][0]), float(row["estimate/stepping"])
        command = extract_command(row).clip_to_ranges(robot)
        return self._solve_torques(
            qpos, qvel, is_foot_loaded, command, wrench, tare_n, stepping, row["motor/q"]
        )

    def _solve_torques(
        self,
        qpos: Array,
        qvel: Array,
        is_foot_loaded: Array,
        command: Command,
        wrench: Array,
        tare_n: float,
        stepping: float,
        swing_posture: Array,
    ) -> Array:
        robot = self.robot
        posture, legs = (
            np.array(command.posture),
            np.zeros(LEG_SIZE) if command.legs is None else command.legs,
        )
        posture[robot.legs] = swing_posture[robot.legs]  # The reference plans no steps of its own.
        goal = Goal(
            posture=posture,
            height=self._stance_height - command.squat + tare_n / command.pelvis_stiffness,
            sites=commanded_sites(robot, command),
            stiffness=site_stiffness(command.hand_stiffness, wrench),
            pelvis_stiffness=command.pelvis_stiffness,
            lean=command.lean,
            velocity=(command.forward, command.sideways, command.turn),
            stepping=stepping,
        )
        wrench[SITES.index("torso"), 2] -= tare_n
        return self._controller.solve(qpos, qvel, plan_supports(legs, is_foot_loaded), goal, wrench).tau
