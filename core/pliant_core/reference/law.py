"""The reference's generalised force, before the contact forces are subtracted.

    Q = b + passive + active
    passive = Jᵀ F + Bᵀ w_c + posture
    active  = -Jᵀ f_held - Bᵀ G Jᵀ (F - f_held) - Bᵀ w_ext - (posture's push on sprung sites) + friction

b is the bias force and F the sites' spring forces. B maps velocity to the body's mean twist, and G a
generalised force to its wrench about the centre of mass, so I - Bᵀ G projects into the balance null space.
docs/reference-controller.md explains each term.
"""

import math
from typing import NamedTuple

import numpy as np

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.reference.goal import HEEL, KNEE, TOE
from pliant_core.reference.terms import KNEES, POINTS_PER_SIDE, SITE_COUNT, Dynamics, Terms
from pliant_core.robot import Robot

SWAY_RATE = 4.0
"""rad/s. Higher holds the centre of mass more tightly, and reaches the soles' edges sooner."""
TILT_RATE = 8.0
"""rad/s. Higher holds the pelvis' attitude more tightly."""
SITE_MASS_RATIO = 0.03
"""The mass for which a site's spring is critically damped, as a fraction of the robot's."""
LOCKED_COMPLIANCE = 5e-6
"""m/N. Along a direction in which a limb is much stiffer than this, the posture is left as it is."""
FRICTION_COMPENSATION_RATIO, SLIP_SPEED = 0.85, 0.005
"""The fraction of the model's joint friction that is cancelled, above this many rad/s."""


class ModelParameters(NamedTuple):
    """The robot's constant parameters. Masks are 1 or 0."""

    mass: float
    kp: Array
    kd: Array
    friction: Array
    moved_by: Array
    """(points, nv)."""
    own_limb: Array
    """(sites, joints) the joints that yield to a site's spring: for an arm, not the waist."""
    thighs: Array
    """(2, joints) each leg down to its knee."""


class FlatGoal(NamedTuple):
    """A `Goal` for compiled code, with the effective stiffnesses, and NaN for the default pressure centre."""

    posture: Array
    sites: Array
    stiffness: Array
    pelvis_stiffness: float
    height: float
    lean: float
    stepping: float
    forward: float
    sideways: float
    turn: float
    centre_x: float
    centre_y: float


def build_model_parameters(robot: Robot, dynamics: Dynamics) -> ModelParameters:
    """Collect the parameters of `robot` for compiled code."""
    moved_by = dynamics.moved_by[:, 6:]
    own_limb = moved_by[:SITE_COUNT].copy()
    own_limb[np.ix_(own_limb[:, robot.arms.ravel()].any(axis=1), robot.waist)] = 0
    friction = np.array(robot.rigid_body.upperDryFrictionLimit[6:])
    return ModelParameters(
        robot.mass, robot.kp, robot.kd, friction, dynamics.moved_by, own_limb, moved_by[KNEES]
    )


@compiled
def compute_generalised_force(
    model: ModelParameters,
    terms: Terms,
    points: Array,
    jacobians: Array,
    contacts: Array,
    goal: FlatGoal,
    wrench: Array,
) -> tuple[Array, Array, float]:
    """Return the passive and the active force, and the power in W that the dampers dissipate."""
    v = terms.v
    passive, active, external_force = np.zeros(len(v)), np.zeros(len(v)), np.zeros(len(v))
    dissipated_w = 0.0
    for site in range(SITE_COUNT):
        stiffness = goal.stiffness[site]
        for i in range(3):
            row, speed = jacobians[site, i], 0.0
            for dof in range(3, len(v)):  # Relative to the pelvis, as the anchor is.
                speed += row[dof] * v[dof]
            damper = 2 * math.sqrt(stiffness * SITE_MASS_RATIO * model.mass) * speed
            dissipated_w += damper * speed
            spring = stiffness * (goal.sites[site, i] + (i == 2) * terms.q[2] - points[site, i])
            for dof in range(len(v)):
                force = row[dof] * wrench[site, i]
                moment = model.moved_by[site, dof] * terms.axes[3 + i, dof] * wrench[site, 3 + i]
                passive[dof] += row[dof] * (spring - damper)
                external_force[dof] += force + moment
                # A site with a spring yields to its force; every other external load is cancelled.
                active[dof] -= moment if stiffness > 0 else force + moment

    external = compute_com_wrench(terms, external_force)
    reaction = compute_com_wrench(terms, passive + active) + external
    reaction[2] -= external[2]  # The net vertical force is left to the pelvis' spring.
    to_twist = _compute_mean_twist_map(terms, model.mass)
    centroidal, centroidal_dissipated_w = _compute_centroidal_wrench(
        model, terms, points, contacts, goal, external, to_twist @ v
    )
    passive += centroidal @ to_twist
    active -= reaction @ to_twist

    posture_error = np.zeros(len(model.kp))
    for joint in range(len(posture_error)):
        speed = v[6 + joint]
        active[6 + joint] += (
            FRICTION_COMPENSATION_RATIO * model.friction[joint] * math.tanh(speed / SLIP_SPEED)
        )
        if _is_free(model, contacts, joint):
            posture_error[joint] = goal.posture[joint] - terms.q[7 + joint]
            passive[6 + joint] += model.kp[joint] * posture_error[joint] - model.kd[joint] * speed
            dissipated_w += model.kd[joint] * speed**2
    _project_out_site_forces(model, jacobians, goal.stiffness, posture_error, active)
    return passive, active, dissipated_w + centroidal_dissipated_w


@compiled
def compute_com_wrench(terms: Terms, force: Array) -> Array:
    """Return the wrench about the centre of mass that a generalised force puts on the whole body."""
    wrench = np.zeros(6)
    for i in range(3):
        for j in range(3):  # The first block of `axes` is the pelvis' rotation.
            wrench[i] += terms.axes[i, j] * force[j]
            wrench[3 + i] += terms.axes[i, j] * force[3 + j]
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        wrench[3 + i] += (terms.q[j] - terms.com[j]) * wrench[k] - (terms.q[k] - terms.com[k]) * wrench[j]
    return wrench


@compiled
def _compute_mean_twist_map(terms: Terms, mass: float) -> Array:
    to_twist, inverse = np.empty((6, len(terms.v))), np.linalg.inv(terms.inertia.copy())
    for dof in range(len(terms.v)):
        for i in range(3):
            to_twist[i, dof] = terms.momentum[i, dof] / mass
            to_twist[3 + i, dof] = 0
            for j in range(3):
                to_twist[3 + i, dof] += inverse[i, j] * terms.momentum[3 + j, dof]
    return to_twist


@compiled
def _is_free(model: ModelParameters, contacts: Array, joint: int) -> bool:
    """A flat foot leaves its leg no freedom for a posture; on its toe or knee, only the ankle has some."""
    for side in range(2):
        heel, toe, knee = contacts[side, HEEL], contacts[side, TOE], contacts[side, KNEE]
        if heel and toe and model.moved_by[SITE_COUNT + side * POINTS_PER_SIDE, 6 + joint]:
            return False
        if (heel or toe or knee) and model.thighs[side, joint]:
            return False
    return True


@compiled
def _compute_centroidal_wrench(
    model: ModelParameters,
    terms: Terms,
    points: Array,
    contacts: Array,
    goal: FlatGoal,
    external: Array,
    twist: Array,
) -> tuple[Array, float]:
    """Return the centroidal impedance's wrench, and the power that its damper dissipates."""
    count = centre_x = centre_y = left_x = left_y = 0.0
    for side in range(2):
        for corner in range(POINTS_PER_SIDE):
            if contacts[side, corner // 2]:
                count += 1
                centre_x += points[SITE_COUNT + side * POINTS_PER_SIDE + corner, 0]
                centre_y += points[SITE_COUNT + side * POINTS_PER_SIDE + corner, 1]
                left_x += terms.poses[SITE_COUNT + side, 0, 1]  # A sole's y axis stays level on tiptoe.
                left_y += terms.poses[SITE_COUNT + side, 1, 1]
    standing = (1 - goal.stepping) * (count > 0)
    centre_x = centre_x / max(count, 1) if math.isnan(goal.centre_x) else goal.centre_x
    centre_y = centre_y / max(count, 1) if math.isnan(goal.centre_y) else goal.centre_y

    # Lean against an external force, so that the centre of pressure stays at its goal.
    mass, com, rotation = model.mass, terms.com, terms.axes
    load = max(mass * GRAVITY - external[2], 0.2 * mass * GRAVITY)
    com_stiffness = standing * mass * SWAY_RATE**2
    wrench, damper = np.zeros(6), np.zeros(6)
    wrench[0] = com_stiffness * (centre_x - com[0] - (com[2] * external[0] + external[4]) / load)
    wrench[1] = com_stiffness * (centre_y - com[1] - (com[2] * external[1] - external[3]) / load)
    wrench[2] = goal.pelvis_stiffness * (goal.height - terms.q[2])
    roll, pitch = math.atan2(rotation[2, 1], rotation[2, 2]), math.atan2(-rotation[2, 0], rotation[0, 0])
    tilt = (-roll, goal.lean - pitch, standing * math.atan2(-left_x, left_y))

    twist[0] -= goal.forward
    twist[1] -= goal.sideways
    twist[5] -= goal.turn
    for i in range(3):
        damper[i] = 2 * (math.sqrt(mass * goal.pelvis_stiffness) if i == 2 else mass * SWAY_RATE) * twist[i]
        for j in range(3):
            wrench[3 + i] += TILT_RATE**2 * terms.inertia[i, j] * tilt[j]
            damper[3 + i] += 2 * TILT_RATE * terms.inertia[i, j] * twist[3 + j]
    return wrench - damper, float(damper @ twist)


@compiled
def _project_out_site_forces(
    model: ModelParameters, jacobians: Array, stiffness: Array, posture_error: Array, force: Array
) -> None:
    """Subtract from `force` the part of the posture torque that acts on sites with a spring."""
    spring_sites = np.flatnonzero(stiffness)
    if len(spring_sites) == 0:
        return
    rows, joint_compliance = (
        np.empty((3 * len(spring_sites), len(posture_error))),
        np.empty((len(posture_error), 3 * len(spring_sites))),
    )
    for row in range(len(rows)):
        site = spring_sites[row // 3]
        for joint in range(len(posture_error)):
            rows[row, joint] = model.own_limb[site, joint] * jacobians[site, row % 3, 6 + joint]
            joint_compliance[joint, row] = rows[row, joint] / model.kp[joint]
    compliance = rows @ joint_compliance
    for row in range(len(rows)):
        compliance[row, row] += LOCKED_COMPLIANCE
    torque = (np.linalg.inv(compliance) @ (rows @ posture_error)) @ rows
    for joint in range(len(posture_error)):
        force[6 + joint] -= torque[joint]
