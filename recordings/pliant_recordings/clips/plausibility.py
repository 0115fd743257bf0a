"""Refuses clips whose values are impossible, and names the likely cause."""

import math
from pathlib import Path

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot

MAX_RANGE_EXCESS_RAD = 1.0
"""Retargeting overshoots a joint's range by much less."""
MAX_HEIGHT_M, MIN_HEIGHT_M, MAX_SPEED_M_S = 5.0, 0.05, 12.0
MAX_EXTRA_TILT_DEG = 10.0
"""By which the mean tilt may exceed that in the other quaternion order."""
MIN_TRAVEL_M, MIN_LEAN_DEG = 0.1, 10.0


def check_angles(path: Path, q: Array, unit: str, robot: Robot) -> None:
    excess = _compute_range_excess(q, robot)
    frame, joint = np.unravel_index(excess.argmax(), excess.shape)
    if excess[frame, joint] > MAX_RANGE_EXCESS_RAD:
        fits_as_degrees = (
            unit == "rad"
            and np.abs(q).max() > math.pi
            and not _compute_range_excess(np.radians(q), robot).max() > MAX_RANGE_EXCESS_RAD
        )
        cause = (
            "The angles are probably in degrees; import it with --angle-unit deg."
            if fits_as_degrees
            else "The joints are probably in another order, or another robot's; name them in the file."
        )
        raise PliantError(
            f"In frame {frame + 1} of {path}, {robot.joints[joint]} is at {q[frame, joint]:.1f} rad, "
            f"outside its range of {robot.lower[joint]:.2f} to {robot.upper[joint]:.2f}. {cause}"
        )
    if unit == "deg" and 0 < (largest_deg := math.degrees(np.abs(q).max())) < math.pi:
        raise PliantError(
            f"In {path}, no joint passes {largest_deg:.2g}°. "
            "The angles are probably in radians; import it with --angle-unit rad."
        )


def check_positions(path: Path, position: Array, unit: str, fps: float) -> None:
    _, median_y_m, height_m = np.median(position, axis=0)
    if height_m > MAX_HEIGHT_M or (unit != "m" and 0 < height_m < 2 * MIN_HEIGHT_M):
        value = height_m * {"m": 1, "cm": 100, "mm": 1000}[unit]
        name, likely = (
            ("metres", "m")
            if value < MAX_HEIGHT_M
            else ("centimetres", "cm")
            if value < 250
            else ("millimetres", "mm")
        )
        raise PliantError(
            f"In {path}, the pelvis is {height_m:.3g} m up. "
            f"The positions are probably in {name}; import it with --length-unit {likely}."
        )
    if np.abs(position[0, 2]) < MIN_HEIGHT_M and position[:, 1].min() > 0.3 and np.ptp(position[:, 1]) < 0.5:
        raise PliantError(
            f"In {path}, the pelvis starts at a height of {position[0, 2]:.2f} m "
            f"and stays near y = {median_y_m:.2f} m. "
            "Its y axis probably points up; Pliant takes z up."
        )
    if (speed_m_s := np.median(np.linalg.norm(np.diff(position, axis=0), axis=1)) * fps) > MAX_SPEED_M_S:
        raise PliantError(
            f"In {path}, the pelvis moves at {speed_m_s:.3g} m/s; check --fps {fps:g} and --length-unit {unit}."
        )


def check_quaternion_order(
    path: Path, position: Array, quat_wxyz: Array, other_order: str, other_quat_wxyz: Array
) -> None:
    """Refuse `quat_wxyz` if reading the file in `other_order` gives a more plausible motion.

    An upright pose along x, in the order xyzw, is also upright as wxyz, but turned by 180°. So a clip that starts
    facing −x and goes or leans backward is refused, while one that faces +x may go backward.
    """
    (forward, up), (other_forward, other_up) = map(_compute_axes, (quat_wxyz, other_quat_wxyz))
    tilt_deg, other_tilt_deg = (
        np.degrees(np.arccos(axis[:, 2].clip(-1, 1))).mean() for axis in (up, other_up)
    )
    steps = np.diff(position[:, :2], axis=0)
    distance_m = np.linalg.norm(steps, axis=1).sum()
    advance_m, other_advance_m = ((steps * axis[1:, :2]).sum() for axis in (forward, other_forward))
    is_turned = forward[0, 0] < 0 < other_forward[0, 0] and other_tilt_deg < tilt_deg + MAX_EXTRA_TILT_DEG
    if tilt_deg > other_tilt_deg + MAX_EXTRA_TILT_DEG:
        symptom = f"the pelvis is tilted by {tilt_deg:.0f}° on average"
    elif is_turned and distance_m > MIN_TRAVEL_M and advance_m < -0.5 * distance_m < 0 < other_advance_m:
        symptom = "the robot walks backward throughout"
    elif is_turned and forward[:, 2].max() > math.sin(math.radians(MIN_LEAN_DEG)) > other_forward[:, 2].max():
        symptom = "the pelvis leans backward"
    else:
        return
    raise PliantError(
        f"In {path}, read as {'xyzw' if other_order == 'wxyz' else 'wxyz'}, {symptom}. "
        f"The order is probably {other_order}: "
        f"import it with --quaternion {other_order}, or state the order in the file's names."
    )


def choose_joint_order(q: Array, robot: Robot) -> Array:
    """Return `q` in the robot's order, from that or from Isaac Lab's breadth-first order, whichever fits better."""
    depths = np.empty(len(robot.joints))
    depths[robot.legs], depths[robot.waist] = np.arange(robot.legs.shape[1]), np.arange(len(robot.waist))
    depths[robot.arms] = len(robot.waist) + np.arange(robot.arms.shape[1])
    reordered = q[:, np.argsort(np.argsort(depths, kind="stable"))]
    legs = robot.legs.ravel()

    def compute_misfit(angles: Array) -> float:
        """Arms may be anywhere in their range, but the legs' mean is near the stance."""
        stance_error = np.abs(angles.mean(axis=0) - robot.stance)[legs].mean()
        return 10 * _compute_range_excess(angles, robot).mean() + stance_error

    return min(q, reordered, key=compute_misfit)


def _compute_range_excess(q: Array, robot: Robot) -> Array:
    return np.maximum(np.maximum(q - robot.upper, robot.lower - q), 0)


def _compute_axes(quat_wxyz: Array) -> tuple[Array, Array]:
    """Return the base's x and z axes in the world."""
    w, x, y, z = quat_wxyz.T
    forward = np.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)])
    up = np.column_stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
    return forward, up
