"""Virtual targets: where a command and site wrenches put every link.

Each wrench w passes through critically damped dynamics, ÿ = ω² (w − y) − 2 ω ẏ with ω² = K / M. Then

    hand or elbow = command + y / K           pelvis height = command + Σ y_z / K_z
    trunk tilt = command + moment / K_rot     follow speed = (|Σ y_xy| − threshold) / D

The centre of pressure moves within the soles to balance y, and the body leans only for what is beyond them.
Rewards call this with the true wrench, and the live loop with the estimate. `ImpedanceSettings` has the parameters.
"""

import math

from pliant_core.command import (
    BANDWIDTH,
    CENTRE,
    FOLLOW,
    HAND_STIFFNESS,
    LEAN,
    LOAD_SHIFT,
    PELVIS_STIFFNESS,
    POSTURE,
    RANGES,
    ROLL,
    SQUAT,
    UPRIGHT_SQUAT,
)
from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.wrench import TRUNK_REGION, compute_systematic_std
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import (
    ELBOW,
    HAND,
    HIP,
    PELVIS,
    SITE_COUNT,
    SOLE,
    TORSO,
)
from pliant_core.motion.gait import GaitState, advance_feet, compute_sway
from pliant_core.motion.inverse_kinematics import solve_arm_ik, solve_leg_ik
from pliant_core.motion.leg_reference import (
    LegReference,
    compute_sole_offset,
    get_command_frequency,
    get_foot_pitch,
    step_second_order,
)
from pliant_core.robot.dynamics import (
    compute_centre_of_mass,
    compute_total_mass,
)
from pliant_core.robot.kinematics import (
    Pose,
    update_kinematics,
)
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Vector3,
    add,
    clip,
    cross,
    fill_array,
    get_moment,
    limit_norm,
    mul,
    norm,
    store_tilt_rotation,
    store_vector,
    sub,
    to_vector,
)

COMMAND_SIZE = POSTURE + MAX_JOINTS
SPEED_RANGES = (RANGES["forward"], RANGES["sideways"], RANGES["turn"])
RESET_ITERATIONS = 8
ONE_FOOT_BRACE_LOSS = 0.75
"""The share of the sideways brace that is lost on one foot."""
MIN_WALKING_SPEED = 0.02
"""m/s or rad/s."""


class VirtualTargets(Record):
    command: Array = array_field(COMMAND_SIZE)
    """Smoothed."""
    command_rate: Array = array_field(COMMAND_SIZE)
    command_acceleration: Array = array_field(COMMAND_SIZE)
    """0 unless the command states a bandwidth."""
    wrench: Array = array_field(SITE_COUNT, 6)
    """y."""
    wrench_rate: Array = array_field(SITE_COUNT, 6)
    velocity: Array = array_field(3)
    """Forward, sideways and turning, with follow."""
    height: float
    pelvis_offset: Array = array_field(3)
    """m, the tare's dip and the dither."""
    roll: float
    pitch: float
    pressure: Array = array_field(3)
    """The centre of pressure that balances the posture at rest."""
    braced: Array = array_field(2)
    """How far that is from the middle of the feet."""
    yielded: Array = array_field(3)
    """m by which the pelvis has given way horizontally."""
    stepping: float
    """The gait's amplitude, smoothed."""
    feet: Array = array_field(2, 4)
    foot_error: Array = array_field(2)
    """m by which each sole misses its goal, where that is beyond the leg's reach."""
    commanded: Array = array_field(SITE_COUNT, 3)
    """Where the upper body's sites would be with no wrench."""
    q: Array = array_field(MAX_JOINTS)
    pose: Pose
    """Its `point` holds the targets."""


@compiled
def compute_net_wrench(points: Array, wrench: Array, first: int, end: int) -> tuple[Vector3, Vector3]:
    """Sum the wrenches of sites `first` to `end` about the pelvis' origin."""
    force, moment = ZERO, ZERO
    for site in range(first, end):
        force = add(force, to_vector(wrench[site]))
        moment = add(
            moment, add(get_moment(wrench[site]), cross(to_vector(points[site]), to_vector(wrench[site])))
        )
    return force, moment


@compiled
def compute_static_pressure(
    model: RobotModel, pose: Pose, payload: Array, wrench: Array, height: float
) -> Vector3:
    """Return the point on the floor about which gravity and the wrenches have no tipping moment."""
    force, moment = compute_net_wrench(pose.point, wrench, 0, SITE_COUNT)
    weight, centre = (
        compute_total_mass(model, payload) * GRAVITY,
        compute_centre_of_mass(model, pose, payload),
    )
    load = max(weight - force[2], 0.4 * weight)
    x = (weight * centre[0] + moment[1] + height * force[0]) / load
    y = (weight * centre[1] - moment[0] + height * force[1]) / load
    return x, y, -height


@compiled
def compute_natural_frequency(model: RobotModel, targets: VirtualTargets, site: int) -> float:
    """Return ω of a site, in rad/s."""
    if site < HIP:
        return math.sqrt(targets.command[HAND_STIFFNESS] / model.settings.impedance.arm_mass_kg)
    return math.sqrt(targets.command[PELVIS_STIFFNESS] / model.settings.impedance.body_mass_kg)


@compiled
def _apply_deadband(value: float, threshold: float) -> float:
    return value - clip(value, -threshold, threshold)


@compiled
def _compute_follow_velocity(model: RobotModel, targets: VirtualTargets) -> Vector3:
    settings, scale = model.settings.impedance, model.force_scale
    force, moment = compute_net_wrench(targets.pose.point, targets.wrench, 0, SITE_COUNT)
    uncertain = settings.follow_threshold_stds * compute_systematic_std(model, TRUNK_REGION) / scale
    threshold = max(settings.follow_threshold_n, uncertain)
    size = max(math.hypot(force[0], force[1]), 1e-9)
    mobility = _apply_deadband(size / scale, threshold) / settings.follow_damping / size
    # Held to an ellipse, so that it keeps the force's direction and stays clear of the range's corners.
    max_speed = settings.follow_forward_m_s if force[0] > 0 else settings.follow_backward_m_s
    mobility = min(mobility, 1 / max(math.hypot(force[0] / max_speed, force[1] / SPEED_RANGES[1][1]), 1e-9))
    turn_threshold = settings.turn_threshold_nm if mobility > 0 else settings.spin_threshold_nm
    turn_threshold *= threshold / max(settings.follow_threshold_n, 1e-9)
    turning = _apply_deadband(moment[2] / scale, turn_threshold) / settings.turn_damping
    return force[0] * mobility, force[1] * mobility, turning


@compiled
def advance_impedance(
    model: RobotModel, targets: VirtualTargets, command: Array, wrench: Array, trim: Vector3
) -> bool:
    """Advance the virtual dynamics by a tick, and return whether the robot should be walking.

    `trim` is added to any velocity that is requested.
    """
    settings = model.settings.impedance
    for index in range(SQUAT, POSTURE + model.joint_count):
        is_stiffness = HAND_STIFFNESS <= index < POSTURE
        frequency = settings.command_frequency if is_stiffness else get_command_frequency(model, command)
        previous_rate = targets.command_rate[index]
        step_second_order(targets.command, targets.command_rate, index, command[index], frequency, 1.0)
        acceleration = (targets.command_rate[index] - previous_rate) / TICK_S
        targets.command_acceleration[index] = acceleration * (command[BANDWIDTH] > 0.0)
    for site in range(SITE_COUNT):
        frequency = compute_natural_frequency(model, targets, site)
        min_damping = settings.min_arm_damping if site < HIP else 0.0
        ratio = max(1.0, min_damping / (2 * frequency * settings.arm_mass_kg))
        for index in range(6):
            step_second_order(
                targets.wrench[site], targets.wrench_rate[site], index, wrench[site, index], frequency, ratio
            )
    requested = add(to_vector(command), mul(_compute_follow_velocity(model, targets), command[FOLLOW]))
    low, high = min(command[0], -settings.follow_backward_m_s), max(command[0], settings.follow_forward_m_s)
    requested, is_walking = (clip(requested[0], low, high), requested[1], requested[2]), False
    for axis in range(3):
        goal = clip(requested[axis], SPEED_RANGES[axis][0], SPEED_RANGES[axis][1])
        goal += trim[axis] * min(norm(requested) / 0.1, 1.0)
        max_change = settings.max_acceleration[axis] * TICK_S
        targets.velocity[axis] += clip(goal - targets.velocity[axis], -max_change, max_change)
        is_walking = is_walking or abs(targets.velocity[axis]) > MIN_WALKING_SPEED
    return is_walking


@compiled
def _compute_upper_body_posture(
    model: RobotModel, targets: VirtualTargets, roll: float, shift: Array
) -> None:
    settings, pose, q, command = model.settings.impedance, targets.pose, targets.q, targets.command
    for j in range(2 * model.leg_length, model.joint_count):
        q[j] = command[POSTURE + j]
    _, on_arms = compute_net_wrench(pose.point, targets.wrench, 0, HIP)
    _, on_trunk = compute_net_wrench(pose.point, targets.wrench, TORSO, SITE_COUNT)
    tilt = mul(add(on_arms, on_trunk), 1 / (settings.tilt_stiffness * model.force_scale))
    store_tilt_rotation(pose.rotation[0], roll, command[LEAN])
    update_kinematics(model, pose, q, 2 * model.leg_length, model.joint_count)
    for site in range(SITE_COUNT):
        store_vector(targets.commanded[site], to_vector(pose.point[site]))
    targets.roll = roll + clip(tilt[0], -settings.max_tilt_rad, settings.max_tilt_rad)
    targets.pitch = command[LEAN] + clip(tilt[1], -settings.max_tilt_rad, settings.max_tilt_rad)
    store_tilt_rotation(pose.rotation[0], targets.roll, targets.pitch)
    update_kinematics(model, pose, q, 0, model.joint_count)
    compliance = 1 / command[HAND_STIFFNESS]
    for side in range(2):
        hand, elbow = HAND + side, ELBOW + side
        hand_before = to_vector(pose.point[hand])
        elbow_goal = add(to_vector(pose.point[elbow]), mul(to_vector(targets.wrench[elbow]), compliance))
        solve_arm_ik(model, pose, q, elbow, elbow_goal, 0.1, 3)
        carried = add(to_vector(targets.commanded[hand]), sub(to_vector(pose.point[hand]), hand_before))
        hand_goal = add(
            add(carried, mul(to_vector(targets.wrench[hand]), compliance)), to_vector(shift[hand])
        )
        solve_arm_ik(model, pose, q, hand, hand_goal, 0.06, 4)


@compiled
def compute_target_posture(
    model: RobotModel,
    targets: VirtualTargets,
    gait: GaitState,
    legs: LegReference,
    shift: Array,
    capture: Vector3,
    payload: Array,
) -> None:
    """Compute the compliant posture. `shift`, (sites, 3), moves the equilibria of the hands and the pelvis."""
    _compute_upper_body_posture(model, targets, legs.value[ROLL], shift)
    settings, pose, command = model.settings.impedance, targets.pose, targets.command
    offset = add(to_vector(shift[PELVIS]), to_vector(targets.pelvis_offset))
    force, _ = compute_net_wrench(pose.point, targets.wrench, 0, SITE_COUNT)
    rise = force[2] / command[PELVIS_STIFFNESS] - command[SQUAT] + shift[PELVIS, 2]
    compliance = (
        settings.horizontal_compliance / model.force_scale * (1 - targets.stepping) * (not legs.is_posed)
    )
    goal = limit_norm((force[0] * compliance, force[1] * compliance, 0.0), settings.max_horizontal_yield_m)
    for axis in range(2):
        targets.yielded[axis] += (goal[axis] - targets.yielded[axis]) * TICK_S / settings.horizontal_lag_s
    offset = add(offset, to_vector(targets.yielded))
    max_sink = max(
        settings.sink_ratio * model.height, command[SQUAT] + settings.extra_sink_ratio * model.height
    )
    rise = clip(rise, -max_sink, settings.rise_ratio * model.height)
    targets.height = model.height + rise + targets.pelvis_offset[2]
    pressure = compute_static_pressure(model, pose, payload, targets.wrench, targets.height)
    store_vector(targets.pressure, pressure)
    pushed = sub(pressure, compute_centre_of_mass(model, pose, payload))
    targets.stepping += (gait.amplitude - targets.stepping) * TICK_S / settings.unbrace_s
    for axis, size in enumerate((model.half_length, model.half_width)):
        margin = (
            settings.brace_ratios[axis]
            * size
            * (1 - axis * ONE_FOOT_BRACE_LOSS * abs(legs.value[LOAD_SHIFT]))
        )
        targets.braced[axis] = clip(pushed[axis], -margin, margin) * (1 - targets.stepping)
    ahead, beside = settings.max_lean_ratios[0] * model.height, settings.max_lean_ratios[1] * model.height
    x = clip(pressure[0] - targets.braced[0], -ahead, ahead) - offset[0]
    y = clip(pressure[1] - targets.braced[1], -beside, beside) - offset[1] - compute_sway(model, gait)[0]
    x, y = x - legs.value[CENTRE], y - legs.value[CENTRE + 1]
    for side in range(2):
        for axis in range(2):
            targets.feet[side, axis] += legs.released_offset[side, axis]
    advance_feet(model, gait, to_vector(targets.velocity), capture, targets.feet)
    for side in range(2):
        foot = targets.feet[side]
        goal = add((x, y + (1 - 2 * side) * model.half_width, -targets.height), to_vector(foot))
        goal = add(goal, compute_sole_offset(model, legs, side))
        solve_leg_ik(model, pose, targets.q, side, goal, foot[3], get_foot_pitch(legs, side))
        targets.foot_error[side] = norm(sub(goal, to_vector(pose.point[SOLE + side])))


@compiled
def reset_targets(
    model: RobotModel,
    targets: VirtualTargets,
    gait: GaitState,
    legs: LegReference,
    command: Array,
    payload: Array,
    shift: Array,
) -> None:
    """Put the targets at rest at a command, standing, with no wrench."""
    for index in range(POSTURE + model.joint_count):
        targets.command[index], targets.command_rate[index] = command[index], 0.0
    for site in range(SITE_COUNT):
        fill_array(targets.wrench[site], 0.0)
        fill_array(targets.wrench_rate[site], 0.0)
    for j in range(model.joint_count):
        targets.q[j] = model.stance[j]
    fill_array(targets.velocity, 0.0)
    fill_array(targets.yielded, 0.0)
    fill_array(targets.pelvis_offset, 0.0)
    targets.stepping = 0.0
    for side in range(2):
        fill_array(targets.feet[side], 0.0)
        store_vector(targets.pose.point[SOLE + side], ZERO)
    for _ in range(RESET_ITERATIONS * (3 if legs.is_posed or command[SQUAT] > UPRIGHT_SQUAT else 1)):
        compute_target_posture(model, targets, gait, legs, shift, ZERO, payload)
