"""Compiled rigid-body dynamics.

A `payload` is mass that the model lacks: kg on the trunk, its first moments along x and y in kg m, and kg at each hand.
"""

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import (
    HAND,
    TORSO,
)
from pliant_core.robot.kinematics import (
    Pose,
    compute_point_acceleration,
    compute_point_velocity,
    transform_point,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Vector3,
    add,
    cross,
    dot,
    mul,
    rotate,
    rotate_inverse,
    store_vector,
    sub,
    to_vector,
)

HAND_PAYLOAD, PAYLOAD_SIZE = 3, 5


@compiled
def compute_total_mass(model: RobotModel, payload: Array) -> float:
    return model.total_mass + payload[0] + payload[HAND_PAYLOAD] + payload[HAND_PAYLOAD + 1]


@compiled
def compute_centre_of_mass(model: RobotModel, pose: Pose, payload: Array) -> Vector3:
    trunk = model.point_body[TORSO]
    total = mul(transform_point(pose, trunk, to_vector(model.centre[trunk])), payload[0])
    total = add(total, rotate(pose.rotation[trunk], (payload[1], payload[2], 0.0)))
    for side in range(2):
        total = add(total, mul(to_vector(pose.point[HAND + side]), payload[HAND_PAYLOAD + side]))
    for body in range(model.joint_count + 1):
        total = add(total, mul(transform_point(pose, body, to_vector(model.centre[body])), model.mass[body]))
    return mul(total, 1 / compute_total_mass(model, payload))


@compiled
def compute_centre_velocity(model: RobotModel, pose: Pose) -> Vector3:
    """Return the centre of mass' velocity relative to the pelvis' origin, after `propagate_motion`."""
    total = ZERO
    for body in range(model.joint_count + 1):
        total = add(
            total,
            mul(
                compute_point_velocity(
                    pose, body, transform_point(pose, body, to_vector(model.centre[body]))
                ),
                model.mass[body],
            ),
        )
    return mul(total, 1 / model.total_mass)


@compiled
def compute_inverse_dynamics(
    model: RobotModel,
    pose: Pose,
    dq: Array,
    ddq: Array,
    proper_acceleration: Vector3,
    payload: Array,
    tau: Array,
) -> tuple[Vector3, Vector3]:
    """Write the joint torques that the motion needs, after `propagate_motion`, and return the wrench that it needs.

    `proper_acceleration` is what an accelerometer at the pelvis' origin would read. The moment is about that origin.
    """
    for body in range(model.joint_count + 1):
        rotation, spin = pose.rotation[body], to_vector(pose.angular_velocity[body])
        centre = transform_point(pose, body, to_vector(model.centre[body]))
        acceleration = add(compute_point_acceleration(pose, body, centre), proper_acceleration)
        own_spin, own_rate = (
            rotate_inverse(rotation, spin),
            rotate_inverse(rotation, to_vector(pose.angular_acceleration[body])),
        )
        own = add(
            rotate(model.inertia[body], own_rate), cross(own_spin, rotate(model.inertia[body], own_spin))
        )
        moment, mass = rotate(rotation, own), model.mass[body]
        if body == model.point_body[TORSO]:
            moment = add(moment, cross(rotate(rotation, (payload[1], payload[2], 0.0)), acceleration))
            mass += payload[0]
        store_vector(pose.force[body], mul(acceleration, mass))
        store_vector(pose.moment[body], add(moment, cross(centre, mul(acceleration, mass))))
    for side in range(2):
        body, point = model.point_body[HAND + side], to_vector(pose.point[HAND + side])
        acceleration = add(compute_point_acceleration(pose, body, point), proper_acceleration)
        force = mul(acceleration, payload[HAND_PAYLOAD + side])
        store_vector(pose.force[body], add(to_vector(pose.force[body]), force))
        store_vector(pose.moment[body], add(to_vector(pose.moment[body]), cross(point, force)))
    for body in range(model.joint_count, 0, -1):
        force, moment, above, j = (
            to_vector(pose.force[body]),
            to_vector(pose.moment[body]),
            model.parent[body],
            body - 1,
        )
        about_joint = sub(moment, cross(to_vector(pose.position[body]), force))
        tau[j] = (
            dot(to_vector(pose.axis[body]), about_joint)
            + model.armature[j] * ddq[j]
            + model.damping[j] * dq[j]
        )
        store_vector(pose.force[above], add(to_vector(pose.force[above]), force))
        store_vector(pose.moment[above], add(to_vector(pose.moment[above]), moment))
    return to_vector(pose.force[0]), to_vector(pose.moment[0])
