"""The soles, the sites and the standing posture of a skeleton."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import least_squares

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.tables import Vector
from pliant_core.robot import SIDES
from pliant_core.robot.profile import Foot, Point
from pliant_twin.robot_import.links import Link, apply_transform, compute_transforms
from pliant_twin.robot_import.skeleton import MIRROR, Chain, Skeleton, find_limb_tip

KNEE_BEND = 0.8
"""rad between thigh and shin: room to sink, to rise and to step."""
ARM_SPREAD = 0.22
"""rad between the upper arm and the vertical. The forearm points forward."""
HALF_WIDTH = (0.15, 0.2)
"""The range of a sole's lateral offset, as a ratio of the leg's length."""
SOLE_DEPTH = 0.008
"""The sole is the geometry within this ratio of the leg's length above a foot's lowest point."""
LIMIT_MARGIN = 0.04


def to_link_frame(link: Link, point: Array) -> Vector:
    """Return a point in a link's frame, to 0.1 mm."""
    x, y, z = (link.rotation.T @ (point - link.origin)).round(4).tolist()
    return x + 0.0, y + 0.0, z + 0.0


def find_feet(skeleton: Skeleton) -> dict[str, Foot]:
    """Return the rectangle under what collides on each foot."""
    foot = skeleton.legs[0][-1]
    shapes = [shape for shape in foot.shapes if shape.collides] or foot.shapes
    if not shapes:
        raise PliantError(
            f"The foot {foot.name} has no shape; give it a collision box, so that it has a sole."
        )
    points = np.concatenate([shape.outline for shape in shapes])
    floor = points[:, 2].min()
    sole = points[points[:, 2] < floor + SOLE_DEPTH * skeleton.leg_length, :2]
    centre = np.r_[(sole.max(axis=0) + sole.min(axis=0)) / 2, floor]
    length, width = np.maximum(np.ptp(sole, axis=0) / 2, 0.005).round(4).tolist()
    if length > skeleton.leg_length:
        raise PliantError(
            f"The foot {foot.name} is {2 * length:.0f} m long; its mesh needs scaling to metres."
        )
    return {
        side: Foot(link=leg[-1].name, sole=to_link_frame(leg[-1], centre * flip), half_size=(length, width))
        for side, leg, flip in zip(SIDES, skeleton.legs, (1, MIRROR), strict=True)
    }


def find_sites(skeleton: Skeleton) -> dict[str, Point]:
    """Return the ten sites; the right ones mirror the left."""
    knee, elbow, leg, arm = skeleton.knee, skeleton.elbow, skeleton.legs[0], skeleton.arms[0]
    hip = np.array([leg[1].origin[0], leg[knee].origin[1], leg[1].origin[2]])
    locations = {
        "hand": (skeleton.arms, -1, _find_hand_position(skeleton)),
        "elbow": (skeleton.arms, elbow, arm[elbow].origin),
        "hip": (skeleton.legs, knee - 1, 0.75 * hip + 0.25 * leg[knee].origin),
        "knee": (skeleton.legs, knee, leg[knee].origin),
    }
    sites = {
        f"{side}_{name}": Point(link=limb[index].name, offset=to_link_frame(limb[index], point * flip))
        for name, (limbs, index, point) in locations.items()
        for side, limb, flip in zip(SIDES, limbs, (1, MIRROR), strict=True)
    }
    chest = (0.87 * arm[0].origin + 0.13 * hip) * [1, 0, 1]
    sites["torso"] = Point(link=skeleton.chest.name, offset=to_link_frame(skeleton.chest, chest))
    sites["pelvis"] = Point(
        link=skeleton.pelvis.name, offset=to_link_frame(skeleton.pelvis, 0.3 * hip * [1, 0, 1])
    )
    return sites


def find_stance(skeleton: Skeleton, sole_in_foot: Vector) -> Array:
    """Return a joint vector with bent knees, level soles under the centre of mass, and forearms forward."""
    arm_q = _solve_arm_stance(skeleton)
    leg, knee, length = skeleton.legs[0], skeleton.knee, skeleton.leg_length
    sole = leg[-1].origin + sole_in_foot
    width = np.clip(sole[1], *np.multiply(HALF_WIDTH, length))
    trunk = sum(link.mass * link.centre[0] for link in (skeleton.pelvis, *skeleton.waist))
    trunk += 2 * _compute_forward_moment(skeleton.arms[0], compute_transforms(skeleton.arms[0], arm_q))

    def compute_errors(q: Array) -> Array:
        transforms = compute_transforms(leg, q)
        sole_position = apply_transform(transforms[-1], sole)
        com = (trunk + 2 * _compute_forward_moment(leg, transforms)) / skeleton.mass
        level = (transforms[-1, :3, :3] - np.eye(3))[[0, 1, 0], [2, 2, 1]]
        return np.r_[
            10 * level,
            (sole_position[0] - com) / length,
            0.1 * (sole_position[1] - width),
            q[knee] - bend,
            1e-4 * q,
        ]

    # The knee bends towards its larger range, and forward if both are sufficient.
    thigh, shin = leg[knee].origin - leg[1].origin, leg[-1].origin - leg[knee].origin
    forward = np.sign(leg[knee].joint.axis[1])
    straight = forward * (np.arctan2(shin[0], -shin[2]) - np.arctan2(thigh[0], -thigh[2]))
    lower, upper = _compute_joint_bounds(leg)[:, knee]
    margins = (upper - straight, straight - lower)[:: int(forward) or 1]
    bend = straight + KNEE_BEND * forward * (1 if margins[0] > min(margins[1], 1.5) - 1e-6 else -1)
    leg_q = _solve_posture(compute_errors, leg, [np.zeros(len(leg))])
    waist = np.clip(0.0, *_compute_joint_bounds(skeleton.waist)) if skeleton.waist else []
    pairs = (
        (leg_q, compute_mirror_signs(skeleton.legs) * leg_q),
        (arm_q, compute_mirror_signs(skeleton.arms) * arm_q),
    )
    return np.concatenate([*pairs[0], waist, *pairs[1]]).round(3) + 0.0


def compute_mirror_signs(pair: tuple[Chain, Chain]) -> Array:
    """Return, per joint, what turns a left angle into the right one of the mirrored posture."""
    axes = [[link.joint.axis for link in chain] for chain in pair]
    return np.where((-MIRROR * axes[0] * axes[1]).sum(axis=1) < 0, -1.0, 1.0)


def _find_hand_position(skeleton: Skeleton) -> Array:
    arm = skeleton.arms[0]
    end = find_limb_tip(arm)
    direction = end - arm[-1].origin
    return end - direction * min(
        0.03 * skeleton.leg_length / max(float(np.linalg.norm(direction)), 1e-6), 0.5
    )


def _solve_arm_stance(skeleton: Skeleton) -> Array:
    arm, elbow, hand = skeleton.arms[0], skeleton.elbow, _find_hand_position(skeleton)
    chain, cos, sin = arm[: elbow + 1], np.cos(ARM_SPREAD), np.sin(ARM_SPREAD)
    target_directions = np.array([[0, sin, -cos], [0.99, 0, -0.12]])

    def compute_errors(q: Array) -> Array:
        transforms = compute_transforms(chain, q)
        points = [
            apply_transform(transforms[1], arm[1].origin),
            apply_transform(transforms[-1], arm[elbow].origin),
            apply_transform(transforms[-1], hand),
        ]
        directions = np.diff(points, axis=0)
        return np.r_[
            (directions / np.linalg.norm(directions, axis=1, keepdims=True) - target_directions).ravel(),
            0.02 * q,
        ]

    starts = np.random.default_rng(0).uniform(-1.5, 1.5, (6, len(chain))) * np.arange(6).clip(0, 1)[:, None]
    q = np.clip(0.0, *_compute_joint_bounds(arm))
    q[: elbow + 1] = _solve_posture(compute_errors, chain, list(starts))
    return q


def _compute_forward_moment(chain: Chain, transforms: Array) -> float:
    return sum(
        link.mass * apply_transform(transform, link.centre)[0]
        for link, transform in zip(chain, transforms, strict=True)
    )


def _compute_joint_bounds(chain: Chain) -> Array:
    limits = np.array([link.joint.limits for link in chain]).T
    margin = np.minimum(LIMIT_MARGIN, (limits[1] - limits[0]) / 4)
    return np.array([limits[0] + margin, limits[1] - margin])


def _solve_posture(compute_errors: Callable[[Array], Array], chain: Chain, starts: list[Array]) -> Array:
    lower, upper = _compute_joint_bounds(chain)
    fits = [
        least_squares(compute_errors, np.clip(start, lower, upper), bounds=(lower, upper)) for start in starts
    ]
    return min(fits, key=lambda fit: fit.cost).x
