"""The contact sites, and the indices of all points that kinematics tracks."""

SIDES = ("left", "right")
SITES = (
    "left_hand",
    "right_hand",
    "left_elbow",
    "right_elbow",
    "left_hip",
    "right_hip",
    "left_knee",
    "right_knee",
    "torso",
    "pelvis",
)
"""The order of every per-site array. A right site directly follows its left one."""
SITE_COUNT = len(SITES)
HAND, ELBOW, HIP, KNEE, TORSO, PELVIS, SOLE, IMU = 0, 2, 4, 6, 8, 9, 10, 12
"""Indices of points: the sites, the soles and the IMU. Add 1 for the right side."""
POINT_COUNT = IMU + 1
