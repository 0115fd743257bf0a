"""The torques and the net wrench that the model does not explain, with the joints' friction taken out."""

from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.base_state import BaseState, compute_contact_point
from pliant_core.estimation.friction import (
    FrictionObserver,
    observe_joint_torque,
    observe_net_wrench,
    update_sliding,
)
from pliant_core.estimation.readings import SensorReading
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import (
    SOLE,
)
from pliant_core.robot.dynamics import (
    PAYLOAD_SIZE,
    compute_inverse_dynamics,
)
from pliant_core.robot.kinematics import (
    Pose,
    compute_jacobian_column,
    factor_leg_jacobian,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Vector3,
    add,
    clip,
    cross,
    get_moment,
    mul,
    solve_cholesky,
    store_wrench,
    sub,
    to_vector,
)

CLEARANCE_RATIO = 0.015
"""Of the pelvis' height. A foot that is twice this above the other one cannot be touching a level floor."""
JACOBIAN_RIDGE = 4e-6
MAX_OFFSET_RATIO = 0.03
"""Of a joint's torque limit."""


class Tare(Record):
    """What the last tare found that the model lacks."""

    payload: Array = array_field(PAYLOAD_SIZE)
    extra_friction: Array = array_field(1)
    """In the legs, in multiples of the expected friction."""
    wrench_bias: Array = array_field(6)
    """The net wrench that no mass explains."""
    friction_offset: Array = array_field(MAX_JOINTS)
    """N m that each leg joint's friction has adapted by."""


class ResidualState(Record):
    slip: Array = array_field(MAX_JOINTS)
    """-1 to 1: the share of its dry friction that each joint works against, from its last motion."""
    friction: Array = array_field(MAX_JOINTS)
    """N m, each joint's dry friction at its present load."""
    torque: Array = array_field(MAX_JOINTS)
    """This tick's joint torques that something other than the motors must supply."""
    mean_torque: Array = array_field(MAX_JOINTS)
    """For waist and arms: the same over several ticks, from the friction observer."""
    foot_wrench: Array = array_field(2, 6)
    instant_wrench: Array = array_field(6)
    """This tick's external wrench that the feet do not account for, about the pelvis."""
    net_wrench: Array = array_field(6)
    """The same, but from the friction observer while the robot stands."""
    airborne: Array = array_field(2)
    stepping_level: float
    """0 standing, and about 1 walking."""
    standing: float
    """From 0 to 1: the weight of the legs' friction observer."""
    previous_q: Array = array_field(MAX_JOINTS)
    observer: FrictionObserver
    scratch: Array = array_field(2, 6)


@compiled
def subtract_foot_wrench(
    model: RobotModel, pose: Pose, side: int, tau: Array, foot_wrench: Array, net: Array
) -> None:
    """Write the wrench on a sole that would give its leg the torques `tau`, and subtract it from `net`."""
    sole, linear, angular = to_vector(pose.point[SOLE + side]), ZERO, ZERO
    for j in range(side * model.leg_length, (side + 1) * model.leg_length):
        linear = add(linear, mul(compute_jacobian_column(pose, j + 1, sole), tau[j]))
        angular = add(angular, mul(to_vector(pose.axis[j + 1]), tau[j]))
    store_wrench(foot_wrench, linear, angular)
    solve_cholesky(pose.gram[side], 6, foot_wrench)
    moment = add(get_moment(foot_wrench), cross(sole, to_vector(foot_wrench)))
    store_wrench(net, sub(to_vector(net), to_vector(foot_wrench)), sub(get_moment(net), moment))


@compiled
def _update_contact(model: RobotModel, base: BaseState, state: ResidualState, is_first: bool) -> None:
    left, right = (
        compute_contact_point(model, base.pose, 0, base.support.toe_weight[0]),
        compute_contact_point(model, base.pose, 1, base.support.toe_weight[1]),
    )
    for side in range(2):
        lift = (1 - 2 * side) * (left[2] - right[2]) / model.height
        load = state.foot_wrench[side, 2] / (GRAVITY * model.total_mass)
        state.airborne[side] = clip(lift / CLEARANCE_RATIO - 1, 0.0, 1.0) * clip(3 - 10 * load, 0.0, 1.0)
    rate = 1.0 if is_first else TICK_S / model.settings.estimation.stepping_filter_s
    state.stepping_level += (2 * (state.airborne[0] + state.airborne[1]) - state.stepping_level) * rate


@compiled
def _observe_friction(
    model: RobotModel, base: BaseState, state: ResidualState, tare: Tare, q: Array, is_first: bool
) -> None:
    pose, observability = base.pose, 1 - base.support.kneeling_weight
    observer, frictionless, foot_wrench = state.observer, state.scratch[0], state.scratch[1]
    # While the robot steps, its joints slide anyway, and the errors of footfalls must average out.
    state.standing = observability * clip(
        1.3 - 3 * max(state.stepping_level, state.airborne[0] + state.airborne[1]), 0.0, 1.0
    )
    update_sliding(model, observer, q, is_first)
    for j in range(2 * model.leg_length, model.joint_count):
        state.mean_torque[j] = observe_joint_torque(
            model, observer, j, state.torque[j], state.friction[j], is_first
        )
    for row in range(6):
        frictionless[row] = state.instant_wrench[row]
    for j in range(2 * model.leg_length):
        side = j // model.leg_length
        sole = to_vector(pose.point[SOLE + side])
        store_wrench(foot_wrench, compute_jacobian_column(pose, j + 1, sole), to_vector(pose.axis[j + 1]))
        solve_cholesky(pose.gram[side], 6, foot_wrench)
        moment = add(get_moment(foot_wrench), cross(sole, to_vector(foot_wrench)))
        store_wrench(observer.columns[j], mul(to_vector(foot_wrench), -1.0), mul(moment, -1.0))
        for row in range(6):
            frictionless[row] -= observer.columns[j, row] * state.friction[j] * state.slip[j]
    observe_net_wrench(
        model, observer, frictionless, state.friction, tare.friction_offset, state.standing, is_first
    )
    weight = model.settings.estimation.friction_observer_weight * state.standing
    for row in range(6):
        state.net_wrench[row] = observability * (
            state.instant_wrench[row] + weight * (observer.wrench[row] - state.instant_wrench[row])
        )


@compiled
def update_residuals(
    model: RobotModel,
    base: BaseState,
    state: ResidualState,
    tare: Tare,
    reading: SensorReading,
    proper_acceleration: Vector3,
    is_first: bool,
) -> None:
    """Compare the reading's torques with inverse dynamics, after `update_base_motion`."""
    pose, settings = base.pose, model.settings.estimation
    force, moment = compute_inverse_dynamics(
        model, pose, base.dq, base.ddq, proper_acceleration, tare.payload, state.torque
    )
    for j in range(model.joint_count):
        slip = (reading.q[j] - state.previous_q[j]) / settings.presliding_rad
        slip += state.slip[j] * (1 - TICK_S / settings.slip_decay_s)
        state.slip[j] = 0.0 if is_first else clip(slip, -1.0, 1.0)
        state.previous_q[j] = reading.q[j]
        state.friction[j] = model.friction[j] + model.load_friction[j] * abs(reading.tau[j])
        state.torque[j] -= reading.tau[j]
        if j < 2 * model.leg_length:
            state.friction[j] *= 1 + tare.extra_friction[0]
            tare.friction_offset[j] = clip(
                tare.friction_offset[j], -state.friction[j], MAX_OFFSET_RATIO * model.torque_limit[j]
            )
            state.friction[j] += tare.friction_offset[j]
            state.torque[j] += state.friction[j] * state.slip[j]
    bias = tare.wrench_bias
    store_wrench(state.instant_wrench, sub(force, to_vector(bias)), sub(moment, get_moment(bias)))
    for side in range(2):
        factor_leg_jacobian(model, pose, side, JACOBIAN_RIDGE)
        subtract_foot_wrench(model, pose, side, state.torque, state.foot_wrench[side], state.instant_wrench)
    _update_contact(model, base, state, is_first)
    _observe_friction(model, base, state, tare, reading.q, is_first)
