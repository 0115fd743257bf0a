"""Maps a tracker's poses into a frame that stays continuous when the tracker is recentred."""

import math
from dataclasses import dataclass

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.heading import compute_yaw, make_yaw_rotation
from pliant_core.teleop.frames import Pose, Poses

MAX_HEAD_STEP_M, MAX_HEAD_SPEED = 0.15, 2.0
"""A head moves horizontally by at most `MAX_HEAD_STEP_M` + `MAX_HEAD_SPEED` dt between two frames."""
MAX_VERTICAL_STEP_M = 0.3
MAX_YAW_STEP_RAD, MAX_YAW_SPEED = 0.15, 8.0


@dataclass(frozen=True, slots=True)
class Placement:
    """A pose in the continuous frame."""

    position: Array
    rotation: Array


class RecentringFilter:
    """A recentring moves head and hands by one rigid transform between two frames. This undoes it."""

    def __init__(self, first: Poses) -> None:
        self._previous = first
        self._rotation, self._translation = np.eye(3), np.zeros(3)

    def update_frame(self, poses: Poses, dt: float) -> bool:
        """Detect a recentring. Return False if the head jumped alone, which means that it lost tracking."""
        previous = self._previous
        start, end = np.array(previous.head.position), np.array(poses.head.position)
        turn = math.remainder(
            compute_yaw(previous.head.quat_wxyz) - compute_yaw(poses.head.quat_wxyz), math.tau
        )
        has_jumped = (
            math.dist(start[:2], end[:2]) > MAX_HEAD_STEP_M + MAX_HEAD_SPEED * dt
            or abs(start[2] - end[2]) > MAX_VERTICAL_STEP_M + MAX_HEAD_SPEED * dt
        )
        is_announced = poses.recentre_count != previous.recentre_count
        if is_announced or has_jumped or abs(turn) > MAX_YAW_STEP_RAD + MAX_YAW_SPEED * dt:
            rotation = make_yaw_rotation(turn)
            translation = start - rotation @ end
            if is_announced or self._has_moved_hands(poses, rotation, translation):
                self._translation = self._rotation @ translation + self._translation
                self._rotation = self._rotation @ rotation
            elif has_jumped:
                return False
        self._previous = poses
        return True

    def transform_pose(self, pose: Pose) -> Placement:
        """Return a pose of the current frame in the continuous frame."""
        return Placement(
            self._rotation @ pose.position + self._translation, self._rotation @ pose.compute_rotation()
        )

    def _has_moved_hands(self, poses: Poses, rotation: Array, translation: Array) -> bool:
        """Return whether the transform explains a hand's motion better than the identity, or there is no hand."""
        pairs = (self._previous.left_hand, poses.left_hand), (self._previous.right_hand, poses.right_hand)
        votes = [
            math.dist(old.position, rotation @ new.position + translation)
            < math.dist(old.position, new.position)
            for old, new in pairs
            if old and new
        ]
        return any(votes) or not votes
