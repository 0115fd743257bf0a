"""The origin of the policy's action: the speeds and torques that go with the virtual posture.

They come from the model and the virtual targets alone, apart from a correction of the centre of pressure in
postures and long strides. So they carry the weight, and leave most of the balance to the policy.
"""

from pliant_core.command import KNEE_SHARE, LOAD_SHIFT, POSTURE
from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.base_state import compute_contact_point
from pliant_core.impedance.targets import VirtualTargets, compute_net_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import KNEE, SITE_COUNT, SOLE
from pliant_core.motion.gait import GaitState, compute_left_load_share
from pliant_core.motion.leg_reference import LegReference, compute_toe_weight, is_foot_planted
from pliant_core.robot.dynamics import compute_inverse_dynamics
from pliant_core.robot.kinematics import add_wrench_torques, propagate_motion
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import ZERO, Vector3, add, clip, dot, get_moment, mul, sub, to_vector

MAX_SPEED_RAD_S = 8.0
MAX_ACCELERATION_RAD_S2, MAX_ARM_ACCELERATION_RAD_S2 = 120.0, 30.0
"""A joint that meets the end of its reach would otherwise ask for a spike."""
MAX_PRESSURE_RATIOS = (0.7, 0.25)
"""How far along and across a sole a correction may go, as shares of its half length."""


class FeedForward(Record):
    q: Array = array_field(MAX_JOINTS)
    dq: Array = array_field(MAX_JOINTS)
    ddq: Array = array_field(MAX_JOINTS)
    tau: Array = array_field(MAX_JOINTS)
    left_share: float


@compiled
def _distribute_load(
    model: RobotModel, targets: VirtualTargets, gait: GaitState, legs: LegReference, correction: Vector3
) -> tuple[Vector3, Vector3, float, Vector3]:
    """Return both feet's centres of pressure, the left one's share of their load, and the whole centre of pressure.

    `correction` moves the latter: by shifting load between planted feet, and then within the flat soles.
    """
    pose, is_in_posture = targets.pose, legs.is_posed and not legs.is_released
    left_flat, right_flat = 1 - compute_toe_weight(legs, 0), 1 - compute_toe_weight(legs, 1)
    left = compute_contact_point(model, pose, 0, 1 - left_flat)
    right = compute_contact_point(model, pose, 1, 1 - right_flat)
    on_feet, on_knees = 1.0, ZERO
    for side in range(2):
        on_feet -= legs.value[KNEE_SHARE + side]
        on_knees = add(on_knees, mul(to_vector(pose.point[KNEE + side]), legs.value[KNEE_SHARE + side]))
    apart = mul(sub(left, right), on_feet)
    if is_in_posture:
        share = (1 + legs.value[LOAD_SHIFT]) / 2
        scheduled = add(on_knees, add(mul(right, on_feet), mul(apart, share)))
        correction = add(correction, sub(to_vector(targets.pressure), scheduled))
        is_double_support = is_foot_planted(legs, 0) and is_foot_planted(legs, 1)
    else:
        share = clip((targets.pressure[1] - right[1]) / max(apart[1], 0.05), 0.1, 0.9)
        share = compute_left_load_share(model, gait, share)
        left, right = add(left, (targets.braced[0], 0.0, 0.0)), add(right, (targets.braced[0], 0.0, 0.0))
        is_double_support = gait.lifted[0] + gait.lifted[1] == 0.0
    max_x, max_y = MAX_PRESSURE_RATIOS[0] * model.half_length, MAX_PRESSURE_RATIOS[1] * model.half_length
    weighted = (apart[0] / max_x**2, apart[1] / max_y**2, 0.0)
    change = is_double_support * dot(weighted, correction) / max(dot(weighted, apart), 1e-9)
    change = clip(change, -share, 1 - share)
    share += change
    on_flat_feet = max(on_feet * (share * left_flat + (1 - share) * right_flat), 0.3)
    x, y, _ = mul(sub(correction, mul(apart, change)), 1 / on_flat_feet)
    within_sole = (clip(x, -max_x, max_x), clip(y, -max_y, max_y), 0.0)
    left, right = add(left, mul(within_sole, left_flat)), add(right, mul(within_sole, right_flat))
    return left, right, share, add(on_knees, mul(add(mul(left, share), mul(right, 1 - share)), on_feet))


@compiled
def compute_feedforward(
    model: RobotModel,
    targets: VirtualTargets,
    gait: GaitState,
    legs: LegReference,
    pressure_correction: Vector3,
    payload: Array,
    output: FeedForward,
) -> None:
    """τ = inverse dynamics of the virtual motion − Jᵀ (site wrenches) − Jᵀ (scheduled foot forces)."""
    pose = targets.pose
    for j in range(model.joint_count):
        dq = clip((targets.q[j] - output.q[j]) / TICK_S, -MAX_SPEED_RAD_S, MAX_SPEED_RAD_S)
        # An arm's own acceleration would feed the estimate's noise back as force, so it takes the command's.
        is_leg = j < 2 * model.leg_length
        ddq = (dq - output.dq[j]) / TICK_S if is_leg else targets.command_acceleration[POSTURE + j]
        limit = MAX_ACCELERATION_RAD_S2 if is_leg else MAX_ARM_ACCELERATION_RAD_S2
        output.ddq[j] += 0.6 * (clip(ddq, -limit, limit) - output.ddq[j])
        output.q[j], output.dq[j] = targets.q[j], dq
    left, right, share, pressure = _distribute_load(model, targets, gait, legs, pressure_correction)
    output.left_share = share
    # In a step or a posture, the body falls away from the centre of pressure like an inverted pendulum.
    from_support = sub(to_vector(targets.pressure), pressure)
    gain = max(gait.amplitude, 1.0 * legs.is_posed) * GRAVITY / targets.height
    propagate_motion(model, pose, output.dq, output.ddq)
    acceleration = (from_support[0] * gain, from_support[1] * gain, GRAVITY)
    required, _ = compute_inverse_dynamics(
        model, pose, output.dq, output.ddq, acceleration, payload, output.tau
    )
    for site in range(SITE_COUNT):
        force, moment = (
            mul(to_vector(targets.wrench[site]), -1.0),
            mul(get_moment(targets.wrench[site]), -1.0),
        )
        add_wrench_torques(
            model, pose, model.point_body[site], to_vector(pose.point[site]), force, moment, output.tau
        )
    on_floor = sub(compute_net_wrench(pose.point, targets.wrench, 0, SITE_COUNT)[0], required)
    on_feet = 1.0
    for side in range(2):
        knee, knee_share = KNEE + side, legs.value[KNEE_SHARE + side]
        at, on_feet = to_vector(pose.point[knee]), on_feet - knee_share
        add_wrench_torques(
            model, pose, model.point_body[knee], at, mul(on_floor, knee_share), ZERO, output.tau
        )
    on_floor = mul(on_floor, on_feet)
    add_wrench_torques(model, pose, model.point_body[SOLE], left, mul(on_floor, share), ZERO, output.tau)
    add_wrench_torques(
        model, pose, model.point_body[SOLE + 1], right, mul(on_floor, 1 - share), ZERO, output.tau
    )
