"""When the robot steps to keep its balance, and where the swinging foot lands."""

import math

from pliant_core.command import CENTRE, LOAD_SHIFT, STRIDE_PHASE, STRIDE_RATE
from pliant_core.compiled import Record, array_field, compiled
from pliant_core.estimation.base_state import BaseState, compute_contact_point
from pliant_core.estimation.estimator import EstimatorState
from pliant_core.impedance.targets import VirtualTargets, compute_net_wrench, compute_static_pressure
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.sites import (
    SITE_COUNT,
    SOLE,
)
from pliant_core.motion.gait import GaitState, advance_gait, compute_left_load_share, compute_sway, lock_gait
from pliant_core.motion.leg_reference import LegReference, compute_sole_offset, is_committed, is_foot_planted
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    ZERO,
    Vector3,
    add,
    clip,
    cross,
    dot,
    fill_array,
    get_moment,
    limit_norm,
    mul,
    norm,
    store_vector,
    sub,
    to_vector,
)

MAX_STEPPING_DRIFT_M_S = 0.25
"""A stepping robot goes on stepping while it drifts faster than this."""
SUPPORT_RATIOS = (0.95, 1.1)
"""Of a sole's half length and of half the stance's width. A capture point beyond them needs a step."""
POSED_SUPPORT_RATIOS = (1.15, 0.62)
"""The same in a posture, about the line between the planted feet."""
BIAS_SMOOTHING_S = 0.08
MAX_BLOCKED_CADENCE_RATIO, CADENCE_FILTER_GAIN = 1.2, 0.35
SINK_FREQUENCY = 10.0
"""rad/s."""
MAX_PRESSURE_BIAS_RATIO = 0.06
"""Of the pelvis' height."""
CAPTURE_FILTER_GAIN, PRESSURE_FILTER_GAIN = 0.25, 0.25
STANCE_FILTER_S = 0.5


class BalanceState(Record):
    drift: Array = array_field(3)
    """The centre of mass' velocity beyond its target."""
    imbalance: Array = array_field(2)
    """The capture point, from between the feet."""
    capture: Array = array_field(3)
    """The offset of the next footstep."""
    trim: Array = array_field(3)
    urgency: float
    """From 0 to 1 while the robot recovers from a shove."""
    sink: float
    """m by which the pelvis is lower meanwhile."""
    sink_rate: float
    pressure_correction: Array = array_field(3)
    """In a posture or a long stride, how far the centre of pressure should be from its schedule."""
    pressure_bias: Array = array_field(3)
    """In a posture, how far the true centre of pressure is from the model's."""
    tared_offset: Array = array_field(3)
    """How far the tared horizontal force, as far as the targets lean against it, moves the centre of pressure."""
    pressure_bias_filters: Array = array_field(2, 3)
    """The posture's accelerations are fed forward, so the bias must be smooth to its second derivative."""
    stance_width: float
    """Between the soles, when they were last planted."""
    stance_force: float
    """N with which each foot pulls inward."""
    is_imu_substituted: bool
    """An external policy then gets no velocity. The gait still steps as balance needs."""


@compiled
def reset_balance(balance: BalanceState) -> None:
    fill_array(balance.capture, 0.0)
    fill_array(balance.trim, 0.0)
    fill_array(balance.pressure_bias, 0.0)
    fill_array(balance.pressure_correction, 0.0)
    balance.sink = balance.sink_rate = 0.0
    balance.urgency = balance.stance_width = balance.stance_force = 0.0


@compiled
def _update_trim(model: RobotModel, balance: BalanceState, turn_error: float, is_walking: bool) -> None:
    settings, error = model.settings.balance, (balance.drift[0], balance.drift[1], turn_error)
    for axis in range(3):
        # The drift is from the trimmed velocity, so the error against the requested one includes the trim.
        trim = balance.trim[axis] - (error[axis] + balance.trim[axis]) * TICK_S / settings.trim_s
        balance.trim[axis] = (
            clip(trim, -settings.max_trim[axis], settings.max_trim[axis]) if is_walking else 0.0
        )


@compiled
def _update_recovery(
    model: RobotModel, balance: BalanceState, targets: VirtualTargets, gait: GaitState
) -> None:
    """After a shove, let the gait's velocity give way to the drift, and step faster."""
    settings, speed = model.settings.balance, math.hypot(balance.drift[0], balance.drift[1])
    # The speed varies more within a long stride.
    excess = clip(speed / (settings.shove_speed_m_s * (1 + 0.7 * gait.stretch_ratio)) - 1, 0.0, 1.0)
    balance.urgency = max(excess, balance.urgency * (1 - TICK_S / settings.recovery_decay_s))
    is_left_stance = compute_left_load_share(model, gait, 0.5) > 0.5 or gait.lifted[1] > 0.0
    blocked_speed = max(balance.drift[1] if is_left_stance else -balance.drift[1], 0.0) * gait.amplitude
    blocked_ratio = min(settings.blocked_swing_cadence_s_m * blocked_speed, MAX_BLOCKED_CADENCE_RATIO)
    cadence_ratio = (settings.recovery_cadence_ratio + blocked_ratio) * balance.urgency
    gait.cadence_ratio += CADENCE_FILTER_GAIN * (cadence_ratio - gait.cadence_ratio)
    for axis in range(2):
        velocity, max_speed = targets.velocity[axis], settings.max_recovery_speed_m_s
        change = settings.recovery_velocity_rate * TICK_S * excess * balance.drift[axis]
        targets.velocity[axis] = clip(velocity + change, min(velocity, -max_speed), max(velocity, max_speed))
    sink_error = settings.recovery_sink_ratio * model.height * balance.urgency - balance.sink
    balance.sink_rate += TICK_S * SINK_FREQUENCY * (SINK_FREQUENCY * sink_error - 2 * balance.sink_rate)
    balance.sink += TICK_S * balance.sink_rate


@compiled
def _regulate_stance_width(
    model: RobotModel, balance: BalanceState, base: BaseState, gait: GaitState, legs: LegReference
) -> None:
    settings, width = model.settings.balance, base.pose.point[SOLE, 1] - base.pose.point[SOLE + 1, 1]
    if gait.amplitude > 0.0 or legs.is_posed or balance.stance_width == 0.0:
        balance.stance_width = width
    limit = settings.max_stance_force_n * model.force_scale
    force = clip(
        settings.stance_stiffness * model.force_scale * (width - balance.stance_width), -limit, limit
    )
    balance.stance_force += (
        (force - balance.stance_force) * TICK_S / (STANCE_FILTER_S / (1 + 8 * gait.amplitude))
    )


@compiled
def _locate_centre(model: RobotModel, base: BaseState, legs: LegReference) -> Vector3:
    """Return the point to balance over, from the measured feet in proportion to their scheduled load."""
    centre = (legs.value[CENTRE], legs.value[CENTRE + 1], 0.0)
    for side in range(2):
        outward = 1 - 2 * side
        in_stance = add(compute_sole_offset(model, legs, side), (0.0, outward * model.half_width, 0.0))
        origin = sub(to_vector(base.pose.point[SOLE + side]), in_stance)
        centre = add(centre, mul(origin, (1 + outward * legs.value[LOAD_SHIFT]) / 2))
    return centre


@compiled
def _is_beyond_posed_support(model: RobotModel, base: BaseState, legs: LegReference, point: Vector3) -> bool:
    def compute_scaled_offset(side: int) -> Vector3:
        side = side if is_foot_planted(legs, side) else 1 - side
        x, y, _ = sub(compute_contact_point(model, base.pose, side, base.support.toe_weight[side]), point)
        return (
            x / (POSED_SUPPORT_RATIOS[0] * model.half_length),
            y / (POSED_SUPPORT_RATIOS[1] * model.half_width),
            0.0,
        )

    start = compute_scaled_offset(0)
    segment = sub(compute_scaled_offset(1), start)
    fraction = clip(-dot(start, segment) / max(dot(segment, segment), 1e-9), 0.0, 1.0)
    return norm(add(start, mul(segment, fraction))) > 1.0


@compiled
def update_pressure_bias(
    model: RobotModel, balance: BalanceState, estimator: EstimatorState, wrench: Array, legs: LegReference
) -> None:
    """Average the measured tipping moment that neither the sites' `wrench` nor the leant-against tare explains."""
    base, net_wrench, tared = estimator.base, estimator.residuals.net_wrench, estimator.tare.wrench_bias
    leant_against = mul((tared[0], tared[1], 0.0), model.settings.balance.tared_force_ratio)
    store_vector(balance.tared_offset, mul(leant_against, base.height / (model.total_mass * GRAVITY)))
    force, moment = compute_net_wrench(base.pose.point, wrench, 0, SITE_COUNT)
    force = sub(add(to_vector(net_wrench), to_vector(tared)), add(force, leant_against))
    moment = sub(add(get_moment(net_wrench), get_moment(tared)), moment)
    x, y, _ = _locate_centre(model, base, legs)
    unexplained = sub(moment, cross((x, y, -base.height), force))
    weight = (legs.is_posed and not legs.is_released) * (1 - base.support.kneeling_weight)
    goal = mul((unexplained[1], -unexplained[0], 0.0), weight / (model.total_mass * GRAVITY))
    for stage in range(2):
        previous = to_vector(balance.pressure_bias_filters[stage])
        goal = add(previous, mul(sub(goal, previous), TICK_S / BIAS_SMOOTHING_S))
        store_vector(balance.pressure_bias_filters[stage], goal if weight > 0.0 else ZERO)
    previous, rate = to_vector(balance.pressure_bias), TICK_S / model.settings.balance.pressure_bias_s
    bias = limit_norm(add(previous, mul(sub(goal, previous), rate)), MAX_PRESSURE_BIAS_RATIO * model.height)
    store_vector(balance.pressure_bias, bias if weight > 0.0 or norm(bias) > 1e-5 else ZERO)


@compiled
def _compute_foot_error(base: BaseState, targets: VirtualTargets, left_share: float) -> Vector3:
    """Return the loaded feet's horizontal position minus their targets'."""
    error = ZERO
    for side in range(2):
        offset = sub(to_vector(base.pose.point[SOLE + side]), to_vector(targets.pose.point[SOLE + side]))
        error = add(error, mul(offset, left_share if side == 0 else 1 - left_share))
    return error[0], error[1], 0.0


@compiled
def advance_balance(
    model: RobotModel,
    balance: BalanceState,
    base: BaseState,
    payload: Array,
    wrench: Array,
    targets: VirtualTargets,
    gait: GaitState,
    legs: LegReference,
    is_walking: bool,
) -> None:
    """Measure drift and capture point, advance the gait, and place the next footstep."""
    settings, velocity = model.settings.balance, targets.velocity
    sway_speed = compute_sway(model, gait)[1]
    target_velocity = (velocity[0] + legs.rate[CENTRE], velocity[1] + legs.rate[CENTRE + 1] + sway_speed, 0.0)
    store_vector(balance.drift, sub(to_vector(base.centre_velocity), target_velocity))
    pressure = compute_static_pressure(model, base.pose, payload, wrench, base.height)
    capture_point = add(pressure, mul(to_vector(balance.drift), math.sqrt(model.height / GRAVITY)))
    capture_point = add(capture_point, to_vector(balance.pressure_bias))
    centre, is_tipping = _locate_centre(model, base, legs), False
    for axis, size in enumerate((model.half_length, model.half_width)):
        balance.imbalance[axis] = capture_point[axis] - centre[axis]
        # The tared force is no push, but it stands for a real error of the model's centre of pressure.
        is_tipping |= abs(balance.imbalance[axis] + balance.tared_offset[axis]) > SUPPORT_RATIOS[axis] * size
    capture_point = add(capture_point, to_vector(balance.tared_offset))
    is_in_posture = legs.is_posed and gait.amplitude == 0.0
    if is_in_posture:
        is_tipping = not is_committed(legs) and _is_beyond_posed_support(model, base, legs, capture_point)
    if gait.amplitude > 0.0:
        is_tipping = math.hypot(balance.drift[0], balance.drift[1]) > MAX_STEPPING_DRIFT_M_S
    _update_trim(model, balance, base.pose.angular_velocity[0, 2] - velocity[2], is_walking)
    if is_tipping or not is_in_posture:
        _update_recovery(model, balance, targets, gait)
    _regulate_stance_width(model, balance, base, gait, legs)
    is_requested = is_walking or is_tipping or legs.value[STRIDE_RATE] > 0.0
    is_leftward = velocity[1] + balance.drift[1] > 0.0
    if legs.value[STRIDE_RATE] > 0.0 and not is_tipping:
        is_leftward = legs.value[STRIDE_PHASE] % 1.0 > 0.5
    lock_gait(model, gait, legs.value[STRIDE_RATE], legs.value[STRIDE_PHASE], balance.urgency)
    advance_gait(model, gait, is_requested, is_leftward, settings.recovery_step_ratio * balance.urgency)
    left_share = compute_left_load_share(model, gait, (1 + legs.value[LOAD_SHIFT]) / 2)
    error = sub(
        sub(capture_point, to_vector(targets.pressure)), _compute_foot_error(base, targets, left_share)
    )
    stride_weight = gait.amplitude * min(2 * gait.stretch_ratio, 1.0)
    correction = mul(error, settings.stride_pressure_gain * stride_weight)
    if is_in_posture:
        acceleration = (legs.centre_acceleration[0], legs.centre_acceleration[1], 0.0)
        correction = sub(mul(error, settings.pressure_gain), mul(acceleration, targets.height / GRAVITY))
    for axis in range(2):
        balance.pressure_correction[axis] += PRESSURE_FILTER_GAIN * (
            correction[axis] - balance.pressure_correction[axis]
        )
    # The targets lag a changing push, so the foot also goes where the newest estimate puts the pressure.
    pressure = compute_static_pressure(model, targets.pose, payload, wrench, targets.height)
    ahead = add(
        mul(to_vector(balance.drift), settings.capture_time_s), sub(pressure, to_vector(targets.pressure))
    )
    capture = limit_norm((ahead[0], ahead[1], 0.0), settings.max_capture_ratio * model.height)
    previous = to_vector(balance.capture)
    store_vector(balance.capture, add(previous, mul(sub(capture, previous), CAPTURE_FILTER_GAIN)))
