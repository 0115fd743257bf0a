"""The functions of the observation tables. Each writes its values at `offset`, and returns the next offset."""

import math

from pliant_core.command import (
    CENTRE,
    FOOT_LIFT,
    FOOT_PITCH,
    FOOT_SIZE,
    FOOT_X,
    HAND_STIFFNESS,
    KNEE_SHARE,
    LOAD_SHIFT,
    PELVIS_STIFFNESS,
    SQUAT,
)
from pliant_core.compiled import compiled
from pliant_core.impedance.tank import SHIFTED_SITES
from pliant_core.impedance.targets import compute_net_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.sites import (
    HIP,
    PELVIS,
    SITE_COUNT,
    SOLE,
)
from pliant_core.policy.state import PipelineState
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import (
    Vector3,
    clip,
    get_moment,
    sub,
    to_vector,
)

MAX_INPUT = 12.0
FORCE_UNIT, MOMENT_UNIT, TORQUE_UNIT = 40.0, 15.0, 4.0
"""N and N m per unit of a network's input or output, for a 70 kg robot."""
ANGLE_ERROR_SCALE, TILT_ERROR_SCALE, SPIN_SCALE, DRIFT_SCALE, IMBALANCE_SCALE = 5.0, 12.0, 1.5, 5.0, 12.0
"""Units of the base policy's input per SI unit."""


@compiled
def emit_scalar(output: Array, offset: int, value: float) -> int:
    output[offset] = clip(value, -MAX_INPUT, MAX_INPUT)
    return offset + 1


@compiled
def emit_vector(output: Array, offset: int, vector: Vector3, scale: float) -> int:
    for axis in range(3):
        offset = emit_scalar(output, offset, vector[axis] * scale)
    return offset


@compiled
def emit_wrench(
    model: RobotModel, output: Array, offset: int, force: Vector3, moment: Vector3, scale: float
) -> int:
    offset = emit_vector(output, offset, force, scale / (FORCE_UNIT * model.force_scale))
    return emit_vector(output, offset, moment, scale / (MOMENT_UNIT * model.force_scale))


@compiled
def compute_target_error(state: PipelineState, point: int) -> Vector3:
    """Return a point's target minus its position. The pelvis' target is a height."""
    if point == PELVIS:
        return 0.0, 0.0, state.targets.height - state.estimator.base.height
    return sub(to_vector(state.targets.pose.point[point]), to_vector(state.estimator.base.pose.point[point]))


@compiled
def write_joint_angles(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(model.joint_count):
        offset = emit_scalar(output, offset, state.estimator.reading.q[j] - model.stance[j])
    return offset


@compiled
def write_joint_speeds(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(model.joint_count):
        offset = emit_scalar(output, offset, 0.3 * state.estimator.reading.dq[j])
    return offset


@compiled
def write_up_axis(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_vector(
        output, offset, sub(to_vector(state.estimator.base.pose.rotation[0, 2]), (0.0, 0.0, 1.0)), 3.0
    )


@compiled
def write_angular_velocity(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_vector(output, offset, to_vector(state.estimator.base.pose.angular_velocity[0]), 1.0)


@compiled
def write_acceleration(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_vector(
        output, offset, sub(to_vector(state.estimator.base.imu_acceleration), (0.0, 0.0, GRAVITY)), 0.3
    )


@compiled
def write_command_velocity(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_vector(output, offset, to_vector(state.targets.velocity), 1.0)


@compiled
def write_foot_wrenches(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for side in range(2):
        wrench = state.estimator.residuals.foot_wrench[side]
        force = sub(to_vector(wrench), (0.0, 0.0, GRAVITY * model.total_mass / 2))
        offset = emit_vector(output, offset, force, 0.3 / model.total_mass)
        offset = emit_vector(output, offset, get_moment(wrench), 3.0 / model.total_mass)
    return offset


@compiled
def write_net_wrench(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    """Not clipped, since its noise must cancel in the mean; the same holds for `write_torque_residuals`."""
    for row in range(6):
        unit = (FORCE_UNIT if row < 3 else MOMENT_UNIT) * model.force_scale
        output[offset + row] = state.estimator.residuals.net_wrench[row] / unit
    return offset + 6


@compiled
def write_torque_residuals(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(2 * model.leg_length, model.joint_count):
        output[offset] = state.estimator.residuals.torque[j] / (TORQUE_UNIT * model.force_scale)
        offset += 1
    return offset


@compiled
def write_slip(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(2 * model.leg_length, model.joint_count):
        offset = emit_scalar(output, offset, state.estimator.residuals.slip[j])
    return offset


@compiled
def write_stepping_level(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_scalar(output, offset, state.estimator.residuals.stepping_level)


@compiled
def write_fit_quality(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    fit = state.estimator.fit
    for speed in range(2):
        for site in range(SITE_COUNT):
            offset = emit_scalar(output, offset, 0.5 * fit.misfit[speed, site] - 1)
            offset = emit_scalar(output, offset, 3.0 * fit.probability[speed, site])
            offset = emit_scalar(output, offset, 1 - 0.5 * math.log1p(fit.cost[speed, site]))
    return offset


@compiled
def write_fitted_forces(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for speed in range(2):
        for site in range(SITE_COUNT):
            force = to_vector(state.estimator.fit.force[speed, site])
            offset = emit_vector(output, offset, force, 1 / (FORCE_UNIT * model.force_scale))
    return offset


@compiled
def write_latent(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for value in state.encoder.latent:
        offset = emit_scalar(output, offset, value)
    return offset


@compiled
def write_site_wrenches(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for site in range(SITE_COUNT):
        wrench, scale = state.wrench.effective[site], 2.0 if site < HIP else 1.0
        offset = emit_wrench(model, output, offset, to_vector(wrench), get_moment(wrench), scale)
    return offset


@compiled
def write_shifts(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for site in SHIFTED_SITES:
        offset = emit_vector(
            output, offset, to_vector(state.tank.shift[site]), 2 / model.settings.action.max_shift_m
        )
    return offset


@compiled
def write_shifted_site_errors(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for site in SHIFTED_SITES:
        offset = emit_vector(output, offset, compute_target_error(state, site), 40.0)
    return offset


@compiled
def write_compliance(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    offset = emit_scalar(output, offset, 400 / state.targets.command[HAND_STIFFNESS] - 1)
    return emit_scalar(output, offset, 4000 / state.targets.command[PELVIS_STIFFNESS] - 2)


@compiled
def write_gait_amplitude(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_scalar(output, offset, state.gait.amplitude)


@compiled
def write_scaled_latent(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for value in state.encoder.latent:
        offset = emit_scalar(output, offset, 0.3 * value)
    return offset


@compiled
def write_angle_errors(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(model.joint_count):
        offset = emit_scalar(
            output, offset, ANGLE_ERROR_SCALE * (state.targets.q[j] - state.estimator.reading.q[j])
        )
    return offset


@compiled
def write_speed_errors(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(model.joint_count):
        offset = emit_scalar(output, offset, 0.3 * (state.feedforward.dq[j] - state.estimator.reading.dq[j]))
    return offset


@compiled
def write_target_angles(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(model.joint_count):
        offset = emit_scalar(output, offset, state.targets.q[j] - model.stance[j])
    return offset


@compiled
def write_previous_action(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for j in range(model.joint_count):
        offset = emit_scalar(output, offset, state.motors.action[j])
    return offset


@compiled
def write_tilt_error(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    attitude = state.estimator.base.attitude
    offset = emit_scalar(output, offset, TILT_ERROR_SCALE * (state.targets.roll - attitude[0]))
    return emit_scalar(output, offset, TILT_ERROR_SCALE * (state.targets.pitch - attitude[1]))


@compiled
def write_scaled_angular_velocity(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_vector(output, offset, to_vector(state.estimator.base.pose.angular_velocity[0]), SPIN_SCALE)


@compiled
def write_drift(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_vector(output, offset, to_vector(state.balance.drift), DRIFT_SCALE)


@compiled
def write_imbalance(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    offset = emit_scalar(output, offset, IMBALANCE_SCALE * state.balance.imbalance[0])
    return emit_scalar(output, offset, IMBALANCE_SCALE * state.balance.imbalance[1])


@compiled
def write_target_velocity(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_vector(output, offset, to_vector(state.targets.velocity), 2.0)


@compiled
def write_gait_phase(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    angle = 2 * math.pi * state.gait.phase
    return emit_vector(output, offset, (math.sin(angle), math.cos(angle), 1.0), state.gait.amplitude)


@compiled
def write_step_phase(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    angle = 4 * math.pi * state.gait.phase
    offset = emit_scalar(output, offset, state.gait.amplitude * math.sin(angle))
    return emit_scalar(output, offset, state.gait.amplitude * math.cos(angle))


@compiled
def write_foot_lifts(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    offset = emit_scalar(output, offset, 20.0 * state.targets.feet[0, 2])
    return emit_scalar(output, offset, 20.0 * state.targets.feet[1, 2])


@compiled
def write_load_share(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    return emit_scalar(output, offset, 2 * state.feedforward.left_share - 1)


@compiled
def write_height(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    offset = emit_scalar(output, offset, 8.0 * (state.targets.height - model.height))
    return emit_scalar(output, offset, 30.0 * (state.targets.height - state.estimator.base.height))


@compiled
def write_site_errors(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for site in range(SITE_COUNT):
        offset = emit_vector(output, offset, compute_target_error(state, site), 15.0)
    return offset


@compiled
def write_foot_errors(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for side in range(2):
        offset = emit_vector(output, offset, compute_target_error(state, SOLE + side), 15.0)
    return offset


@compiled
def write_foot_forces(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for side in range(2):
        offset = emit_vector(
            output, offset, to_vector(state.encoder.foot_force[side]), 0.15 / model.total_mass
        )
    return offset


@compiled
def write_net_estimate(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    force, moment = compute_net_wrench(state.estimator.base.pose.point, state.targets.wrench, 0, SITE_COUNT)
    return emit_wrench(model, output, offset, force, moment, 0.5)


@compiled
def write_net_estimate_change(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    points = state.estimator.base.pose.point
    force, moment = compute_net_wrench(points, state.targets.wrench, 0, SITE_COUNT)
    new_force, new_moment = compute_net_wrench(points, state.wrench.effective, 0, SITE_COUNT)
    return emit_wrench(model, output, offset, sub(new_force, force), sub(new_moment, moment), 1.5)


@compiled
def write_planned_feet(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for side in range(2):
        value, rate = state.legs.value[side * FOOT_SIZE :], state.legs.rate[side * FOOT_SIZE :]
        offset = emit_scalar(output, offset, 3.0 * value[FOOT_X])
        offset = emit_scalar(output, offset, 3.0 * rate[FOOT_X])
        offset = emit_scalar(output, offset, min(40.0 * value[FOOT_LIFT], 1.5))
        offset = emit_scalar(output, offset, 8.0 * rate[FOOT_LIFT])
        offset = emit_scalar(output, offset, 1.5 * value[FOOT_PITCH])
        offset = emit_scalar(output, offset, 5.0 * state.legs.value[KNEE_SHARE + side])
    return offset


@compiled
def write_planned_balance(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    legs = state.legs
    offset = emit_vector(
        output, offset, (legs.rate[CENTRE], legs.rate[CENTRE + 1], -state.targets.command_rate[SQUAT]), 6.0
    )
    offset = emit_scalar(output, offset, 1.5 * legs.value[LOAD_SHIFT])
    offset = emit_scalar(output, offset, 1.5 * legs.rate[LOAD_SHIFT])
    return emit_scalar(output, offset, 1.5 * abs(legs.value[LOAD_SHIFT]))


@compiled
def write_target_tilt(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    offset = emit_scalar(output, offset, 4.0 * state.targets.roll)
    return emit_scalar(output, offset, 2.0 * state.targets.pitch)


@compiled
def write_cadence(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    offset = emit_scalar(output, offset, 2.0 * state.gait.stretch_ratio)
    return emit_scalar(output, offset, 2.0 * state.balance.urgency)


@compiled
def write_foot_moments(model: RobotModel, state: PipelineState, output: Array, offset: int) -> int:
    for side in range(2):
        moment = to_vector(state.encoder.foot_moment[side])
        offset = emit_vector(output, offset, (2 * moment[0], moment[1], moment[2]), 2.5 / model.total_mass)
    return offset
