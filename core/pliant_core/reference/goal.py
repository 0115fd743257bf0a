"""The reference controller's goal and contact table."""

from dataclasses import dataclass

import numpy as np

from pliant_core.command import FOOT_LIFT, FOOT_PITCH, FOOT_SIZE, KNEE_SHARE
from pliant_core.interfaces.arrays import Array
from pliant_core.motion.leg_reference import KNEELING_SHARE, PLANTED_LIFT_M, TOE_PITCH_RAD
from pliant_core.robot import SITES

HEEL, TOE, KNEE = range(3)
MIN_CONTACT_FORCE_N = 0.5
"""A site counts as pushed above this force."""
_IS_ARM_SITE = np.array([site.endswith(("hand", "elbow")) for site in SITES])


@dataclass(frozen=True, kw_only=True, slots=True)
class Goal:
    """The commanded equilibrium, before any yielding. Positions are in the heading frame."""

    posture: Array
    """rad. The legs' part counts only for a leg that is not flat on the floor."""
    height: float
    """m, of the pelvis above the floor."""
    sites: Array
    """(sites, 3) m, where each site's spring is anchored."""
    stiffness: Array
    """(sites,) N/m. A site at 0 has no spring and follows the posture."""
    pelvis_stiffness: float = 2000.0
    """N/m, vertically."""
    lean: float = 0.0
    """rad of forward pitch."""
    velocity: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Forward and sideways in m/s, and yaw rate in rad/s."""
    stepping: float = 0.0
    """0 holds the body over its supports; 1 only damps it towards `velocity`."""
    pressure_centre: Array | None = None
    """(2,) m, where the weight should rest; by default, in the middle of the supports."""


def supports(left: bool = True, right: bool = True) -> Array:
    """Return the (2, 3) table of heel, toe and knee contacts, left first, for feet flat on the floor."""
    return np.array([[left, left, False], [right, right, False]])


def plan_supports(legs: Array, is_down: Array) -> Array:
    """Return that table for a command's `legs`, given which feet the gait has on the floor."""
    feet = legs[: 2 * FOOT_SIZE].reshape(2, FOOT_SIZE)
    has_toe = is_down & (feet[:, FOOT_LIFT] < PLANTED_LIFT_M)
    has_heel = has_toe & (feet[:, FOOT_PITCH] < TOE_PITCH_RAD)
    return np.column_stack([has_heel, has_toe, legs[KNEE_SHARE : KNEE_SHARE + 2] > 1.5 * KNEELING_SHARE])


def site_stiffness(hand_stiffness: float, wrench: Array) -> Array:
    """Put a spring on each pushed hand and elbow, so that an unpushed link never resists its neighbour."""
    return hand_stiffness * (_IS_ARM_SITE & ((wrench[:, :3] ** 2).sum(axis=1) > MIN_CONTACT_FORCE_N**2))
