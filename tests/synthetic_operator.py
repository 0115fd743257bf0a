"""A person's tracked head and hands, from a skeleton that shares no code with the retargeter."""

from dataclasses import dataclass, field

import mujoco
import numpy as np

from pliant_core.teleop.frames import HandPose, Pose, Poses

HIP_HEIGHT, HIPS_TO_NECK, NECK_TO_EYES = 0.94, 0.62, np.array([0.1, 0.0, 0.08])
EYE_HEIGHT = HIP_HEIGHT + HIPS_TO_NECK + NECK_TO_EYES[2]


def make_rest_hands():
    return np.array([[0.33, 0.2, 0.16], [0.33, -0.2, 0.16]])


@dataclass
class SyntheticOperator:
    """`hands` are in a level frame at the hips, and the right one mirrors `hand_rotation`.

    Positions get `noise_m` of jitter, as from a real tracker."""

    position: np.ndarray = field(default_factory=lambda: np.array([2.0, -1.0, 0.0]))
    yaw: float = 0.7
    crouch: float = 0.0
    bend: float = 0.0
    head_yaw: float = 0.0
    head_pitch: float = 0.0
    hands: np.ndarray = field(default_factory=make_rest_hands)
    hand_rotation: np.ndarray = field(default_factory=lambda: np.eye(3))
    neck_ratio: float = 1.0
    noise_m: float = 3e-4
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def make_poses(self, time_s=None, engaged=True, **options):
        heading = rotate_about(2, self.yaw)
        trunk, hips = (
            heading @ rotate_about(1, self.bend),
            np.add(self.position, (0, 0, HIP_HEIGHT - self.crouch)),
        )
        head = trunk @ rotate_about(2, self.head_yaw) @ rotate_about(1, self.head_pitch)
        neck = hips + trunk @ np.add((0, 0, HIPS_TO_NECK), (1 - self.neck_ratio) * NECK_TO_EYES)
        mirror = np.diag([1, -1, 1])
        rotations = self.hand_rotation, mirror @ self.hand_rotation @ mirror
        hands = [
            self._make_pose(HandPose, hips + heading @ hand, heading @ rotation)
            for hand, rotation in zip(self.hands, rotations, strict=True)
        ]
        eyes = neck + self.neck_ratio * head @ NECK_TO_EYES
        return Poses(1, engaged, self._make_pose(Pose, eyes, head), *hands, time_s, **options)

    def _make_pose(self, kind, position, rotation):
        quat, noise = np.empty(4), self.rng.normal(0, self.noise_m, 6)
        mujoco.mju_mat2Quat(quat, rotation.ravel())
        mujoco.mju_quatIntegrate(quat, noise[3:], 2.0)
        return kind(tuple((position + noise[:3]).tolist()), tuple(quat.tolist()))


def rotate_about(axis, angle):
    rotation, first, second = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
    rotation[first, first] = rotation[second, second] = np.cos(angle)
    rotation[second, first], rotation[first, second] = np.sin(angle), -np.sin(angle)
    return rotation
