"""Inverse kinematics of one arm for a hand's position and orientation, within the commandable range."""

import numpy as np
import pinocchio as pin

from pliant_core.interfaces.arrays import Array
from pliant_core.robot import SIDES, Robot

POSITION_DAMPING_M, ORIENTATION_DAMPING = 0.04, 0.3
MAX_POSITION_STEP_M, MAX_ORIENTATION_STEP_RAD = 0.08, 0.5
"""Per iteration, within which the linearisation holds."""
REST_GAIN = 0.1
"""Per iteration, the share of its distance from the rest posture that the arm gives up in the hand's null space."""


class ArmSolver:
    """The joints up to the elbow place the hand, and those beyond it orient it.

    So a wrist at its limit never costs position. Poses are in the pelvis' frame, with the waist in its stance.
    """

    def __init__(self, robot: Robot, side: str) -> None:
        self._model = model = robot.rigid_body
        self._data = model.createData()
        self.joints = joints = robot.arms[SIDES.index(side)]
        self.stance = robot.stance[joints]
        self.lower, self.upper = robot.command_range[joints].T
        self._configuration = np.r_[pin.neutral(model)[:7], robot.stance]
        self._frame = model.getFrameId(f"site_{side}_hand")
        elbow = model.frames[model.getFrameId(f"site_{side}_elbow")].parentJoint
        self._wrist_start = max(int((joints + 2 <= elbow).sum()), min(len(joints), 3))
        self.stance_position, self.stance_rotation, _ = self.compute_pose(self.stance)
        pin.forwardKinematics(model, self._data, self._configuration)
        origins = [np.array(self._data.oMi[int(joint) + 2].translation) for joint in joints]
        self.shoulder = origins[min(1, len(joints) - 1)]
        elbow_position = origins[self._wrist_start - 1]
        self.reach_m = float(
            np.linalg.norm(elbow_position - self.shoulder)
            + np.linalg.norm(self.stance_position - elbow_position)
        )

    def compute_pose(self, q: Array) -> tuple[Array, Array, Array]:
        """Return the hand's position, its rotation and its (6, joints) Jacobian, linear rows first."""
        self._configuration[7 + self.joints] = q
        jacobian = pin.computeFrameJacobian(
            self._model, self._data, self._configuration, self._frame, pin.LOCAL_WORLD_ALIGNED
        )
        placement = pin.updateFramePlacement(self._model, self._data, self._frame)
        return np.array(placement.translation), np.array(placement.rotation), jacobian[:, 6 + self.joints]

    def solve_pose(
        self,
        start: Array,
        position: Array,
        rotation: Array | None,
        iteration_count: int,
        rest: Array | None = None,
    ) -> Array:
        """Return joint angles near `start` for a hand pose. With no `rotation` the wrist takes its stance.

        The elbow swivels towards the posture `rest`, by default the stance.
        """
        q, arm, wrist = start.copy(), slice(self._wrist_start), slice(self._wrist_start, None)
        for _ in range(iteration_count):
            current_position, current_rotation, jacobian = self.compute_pose(q)
            previous_wrist = q[wrist].copy()
            if rotation is None:
                q[wrist] = self.stance[wrist]
            else:
                error = _limit_norm(pin.log3(rotation @ current_rotation.T), MAX_ORIENTATION_STEP_RAD)
                q[wrist] = self._step_joints(q, wrist, jacobian[3:, wrist], error, ORIENTATION_DAMPING)
            error = position - current_position - jacobian[:3, wrist] @ (q[wrist] - previous_wrist)
            error = _limit_norm(error, MAX_POSITION_STEP_M)
            bias = REST_GAIN * ((self.stance if rest is None else rest)[arm] - q[arm])
            q[arm] = self._step_joints(q, arm, jacobian[:3, arm], error, POSITION_DAMPING_M, bias)
        return q

    def _step_joints(
        self, q: Array, part: slice, jacobian: Array, error: Array, damping: float, bias: Array | float = 0.0
    ) -> Array:
        """Take a damped least-squares step. Joints that it would push past a limit stop there, and it is redone."""
        q, lower, upper = q[part], self.lower[part], self.upper[part]
        bias, weights = bias + np.zeros(len(q)), np.ones(len(q))
        for _ in range(3):
            weighted = jacobian * weights
            gram = weighted @ weighted.T + damping**2 * np.eye(3)
            unclipped = q + bias + weighted.T @ np.linalg.solve(gram, error - jacobian @ bias)
            clipped = np.minimum(np.maximum(unclipped, lower), upper)
            if not (is_clipped := np.abs(clipped - unclipped) > 1e-9).any():
                break
            weights[is_clipped], bias[is_clipped] = 0.0, (clipped - q)[is_clipped]
        return clipped


def _limit_norm(vector: Array, limit: float) -> Array:
    return vector * min(1.0, limit / max(float(np.sqrt(vector @ vector)), 1e-12))
