"""Everything between the sensors, the three networks and the motors, for one robot or a batch.

A tick is `build_encoder_input` → encoder → `update_wrench_estimate` → residual → `compute_virtual_targets` →
base policy → `compute_motor_targets`.
"""

import numpy as np

from pliant_core.command import FOOT_LIFT, FOOT_SIZE, Command
from pliant_core.compiled import compiled
from pliant_core.estimation.estimator import update_estimator
from pliant_core.estimation.readings import SensorReading, compute_encoder_error
from pliant_core.estimation.tare import (
    BLEND_TICKS,
    compute_estimate_weight,
    compute_tare_offset,
    count_tare_ticks,
)
from pliant_core.estimation.wrench import update_wrench_estimate
from pliant_core.impedance.balance import advance_balance, reset_balance, update_pressure_bias
from pliant_core.impedance.feedforward import compute_feedforward
from pliant_core.impedance.tank import SHIFTED_SITES, update_shift
from pliant_core.impedance.targets import advance_impedance, compute_target_posture, reset_targets
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, LATENT_SIZE
from pliant_core.interfaces.settings import DEFAULT_SETTINGS, ControlSettings
from pliant_core.interfaces.sites import HIP, PELVIS, SITE_COUNT, SOLE
from pliant_core.motion.dither import advance_dither, update_leg_speeds
from pliant_core.motion.gait import reset_gait
from pliant_core.motion.leg_reference import (
    advance_leg_reference,
    compute_unloaded_weight,
    reset_leg_reference,
    write_support,
)
from pliant_core.policy.observation import (
    build_layout,
    join_blocks,
    write_base_input,
    write_encoder_input,
    write_residual_input,
)
from pliant_core.policy.observation_terms import FORCE_UNIT, MOMENT_UNIT, compute_target_error
from pliant_core.policy.state import PipelineState
from pliant_core.robot import Robot
from pliant_core.robot.calibration import Calibration
from pliant_core.robot.kinematics import add_wrench_torques, compute_jacobian_column
from pliant_core.robot.model import RobotModel, build_model
from pliant_core.robot.vectors import ZERO, add, clip, fill_array, store_vector, to_vector

MAX_ACTION = 4.0
ANKLE_JOINT_COUNT = 2
FREE_LIFT_RATIO = 0.035
"""Of the pelvis' height. A foot that a posture lifts this far cannot push against the other."""
FOOT_FORCE_FILTER_GAIN = 0.4
FRICTION_SPEED_RAD_S = 0.012
"""The friction feed-forward is at its full size once the dither moves a joint this fast."""
SLOW_SPEED_RAD_S = 0.15
FRICTION_ERROR_RAD = 0.006
"""An arm's is at its full size at this distance from its target."""
MAX_FRICTION_STIFFNESS_RATIO = 3.0
"""Of the joint's kp. A steeper feed-forward would oscillate if the friction were overestimated."""


class Pipeline:
    """`count` controllers. Write `reading` and `command`, then call the four stages in order.

    Each has its own row of `models`, so that a batch may hold differently calibrated robots.
    """

    def __init__(
        self,
        robot: Robot,
        count: int,
        settings: ControlSettings = DEFAULT_SETTINGS,
        calibration: Calibration | None = None,
    ) -> None:
        layout = build_layout(robot)
        self.models = build_model(robot, calibration, settings).repeat(count)
        self.reading = SensorReading.zeros(count)
        self.command = np.tile(Command().to_vector(robot), (count, 1))
        self.state = PipelineState.zeros(count)
        self.state["wrench"]["confidence"] = 1.0
        self.encoder_input, self.residual_input, self.base_input = (
            np.zeros((count, len(join_blocks(blocks))), np.float32)
            for blocks in (layout.encoder, layout.residual, layout.base)
        )
        self.zero_shift = np.zeros((count, 3 * len(SHIFTED_SITES)), np.float32)
        self.wrench_unit = np.repeat([FORCE_UNIT, MOMENT_UNIT], 3) * robot.profile.force_scale
        """N and N m per unit of the wrench head's output, (6,)."""
        self.tare_ticks = int(count_tare_ticks(self.models[0]))

    def build_encoder_input(self) -> Array:
        """Take in the readings and return the encoder's input, a live view like the other two."""
        _build_encoder_inputs(self.models, self.state, self.reading, self.command, self.encoder_input)
        return self.encoder_input

    def update_wrench_estimate(self, latent: Array, wrench: Array) -> Array:
        """Take in the encoder's outputs, in the networks' units, and return the residual's input."""
        _update_wrench_estimates(self.models, self.state, latent, wrench, self.residual_input)
        return self.residual_input

    def compute_virtual_targets(self, shift: Array) -> Array:
        """Take in the residual's output, move the virtual targets, and return the base policy's input."""
        _compute_virtual_targets(self.models, self.state, self.command, shift, self.base_input)
        return self.base_input

    def compute_motor_targets(self, action: Array) -> None:
        """Turn the base policy's output into `state["motors"]["targets"]`."""
        _compute_motor_targets(self.models, self.state, action)

    def start_tare(self, indices: Array | slice = slice(None)) -> None:
        """Start weighing what the model lacks, which takes `tare_ticks`."""
        tare_state = self.state["estimator"]["tare_state"]
        tare_state[indices] = 0
        tare_state["remaining_ticks"][indices] = self.tare_ticks


@compiled
def reset_pipeline(model: RobotModel, state: PipelineState, command: Array) -> None:
    """Clear everything but the tare, and put the targets at rest at a command."""
    reset_gait(state.gait)
    reset_leg_reference(model, state.legs, command)
    reset_balance(state.balance)
    state.tank.energy = state.wrench.sustained_force_n = 0.0
    for site in range(SITE_COUNT):
        fill_array(state.wrench.filtered[site], 0.0)
        fill_array(state.tank.shift[site], 0.0)
    reset_targets(
        model, state.targets, state.gait, state.legs, command, state.estimator.tare.payload, state.tank.shift
    )
    for j in range(model.joint_count):
        state.feedforward.q[j] = state.targets.q[j]
        state.feedforward.dq[j] = state.feedforward.ddq[j] = state.motors.action[j] = 0.0


@compiled
def _build_encoder_inputs(
    models: Array, states: Array, readings: Array, commands: Array, inputs: Array
) -> None:
    for i in range(len(states)):
        model: RobotModel = models[i]
        state: PipelineState = states[i]
        is_first = not state.estimator.is_running
        if is_first:
            reset_pipeline(model, state, commands[i])
        write_support(state.legs, state.estimator.base.support)
        update_estimator(model, state.estimator, readings[i])
        for side in range(2):
            wrench, gain = (
                state.estimator.residuals.foot_wrench[side],
                1.0 if is_first else FOOT_FORCE_FILTER_GAIN,
            )
            force, moment = state.encoder.foot_force[side], state.encoder.foot_moment[side]
            for axis in range(3):
                force[axis] += gain * (wrench[axis] - force[axis])
                moment[axis] += gain * (wrench[3 + axis] - moment[axis])
        write_encoder_input(model, state, is_first, inputs[i])


@compiled
def _update_wrench_estimates(
    models: Array, states: Array, latents: Array, wrenches: Array, inputs: Array
) -> None:
    for i in range(len(states)):
        model: RobotModel = models[i]
        state: PipelineState = states[i]
        for index in range(LATENT_SIZE):
            state.encoder.latent[index] = latents[i, index]
        tare_weight = compute_estimate_weight(model, state.estimator.tare_state)
        for site in range(SITE_COUNT):
            for row in range(6):
                unit = FORCE_UNIT if row < 3 else MOMENT_UNIT
                # Balance depends on the body's horizontal force, also during a tare.
                scale = model.force_scale * (1.0 if site >= HIP and row < 2 else tare_weight)
                state.wrench.raw[site, row] = wrenches[i, site, row] * unit * scale
        estimator, urgency = state.estimator, state.balance.urgency
        stepping_level, kneeling_weight = (
            estimator.residuals.stepping_level,
            estimator.base.support.kneeling_weight,
        )
        update_wrench_estimate(model, estimator.fit, state.wrench, stepping_level, kneeling_weight, urgency)
        write_residual_input(model, state, inputs[i], 0)


@compiled
def _add_model_error(model: RobotModel, state: PipelineState, sign: float) -> None:
    """Add the tared horizontal force and a posture's tipping moment to the pelvis' wrench, or with -1 remove them.

    They are no push to yield to or follow, but the model's error that they stand for topples a robot that ignores it.
    """
    wrench, weight = state.targets.wrench[PELVIS], model.total_mass * GRAVITY
    for axis in range(2):
        wrench[axis] += (
            sign * model.settings.balance.tared_force_ratio * state.estimator.tare.wrench_bias[axis]
        )
    wrench[3] -= sign * weight * state.balance.pressure_bias[1]
    wrench[4] += sign * weight * state.balance.pressure_bias[0]


@compiled
def _compute_virtual_targets(
    models: Array, states: Array, commands: Array, shifts: Array, inputs: Array
) -> None:
    for i in range(len(states)):
        model: RobotModel = models[i]
        state: PipelineState = states[i]
        estimator, targets, gait, wrench = state.estimator, state.targets, state.gait, state.wrench.effective
        legs, payload = state.legs, estimator.tare.payload
        is_walking = advance_impedance(model, targets, commands[i], wrench, to_vector(state.balance.trim))
        update_shift(model, state.tank, targets, shifts[i])
        update_pressure_bias(model, state.balance, estimator, wrench, legs)
        advance_balance(
            model, state.balance, estimator.base, payload, wrench, targets, gait, legs, is_walking
        )
        advance_leg_reference(model, legs, gait, commands[i])
        is_planted = gait.amplitude == 0.0 and estimator.base.support.kneeling_weight == 0.0
        advance_dither(model, state.dither, is_planted and estimator.tare_state.remaining_ticks < BLEND_TICKS)
        tare_offset = compute_tare_offset(model, estimator.tare_state)
        store_vector(targets.pelvis_offset, add(to_vector(state.dither.pelvis_offset), tare_offset))
        targets.pelvis_offset[2] -= state.balance.sink
        _add_model_error(model, state, 1.0)
        compute_target_posture(
            model, targets, gait, legs, state.tank.shift, to_vector(state.balance.capture), payload
        )
        update_leg_speeds(
            model, state.dither, targets.pose, add(to_vector(state.dither.pelvis_offset), tare_offset)
        )
        compute_feedforward(
            model,
            targets,
            gait,
            legs,
            to_vector(state.balance.pressure_correction),
            payload,
            state.feedforward,
        )
        for side in range(2):
            sole, inward = (
                to_vector(targets.pose.point[SOLE + side]),
                (0.0, (2 * side - 1) * state.balance.stance_force, 0.0),
            )
            add_wrench_torques(
                model, targets.pose, model.point_body[SOLE + side], sole, inward, ZERO, state.feedforward.tau
            )
        write_base_input(model, state, inputs[i], 0)
        _add_model_error(model, state, -1.0)
        for site in range(SITE_COUNT):
            lift = compute_target_error(state, site) if site == PELVIS else ZERO
            store_vector(state.motors.target_position[site], add(to_vector(targets.pose.point[site]), lift))


@compiled
def _compute_friction_feedforward(model: RobotModel, state: PipelineState, joint: int) -> float:
    settings, friction = model.settings.action, state.estimator.residuals.friction[joint]
    if joint >= 2 * model.leg_length:
        error = state.feedforward.q[joint] - state.estimator.reading.q[joint]
        limit = settings.arm_friction_feedforward_ratio * friction
        stiffness = min(limit / FRICTION_ERROR_RAD, MAX_FRICTION_STIFFNESS_RATIO * model.kp[joint])
        return clip(stiffness * error, -limit, limit)
    # A slow target follows the estimate, which this torque would disturb in turn.
    speed = state.feedforward.dq[joint]
    fast = (speed - clip(speed, -SLOW_SPEED_RAD_S, SLOW_SPEED_RAD_S)) / SLOW_SPEED_RAD_S
    direction = clip(state.dither.joint_speed[joint] / FRICTION_SPEED_RAD_S, -1.0, 1.0) + fast
    return settings.friction_feedforward_ratio * friction * clip(direction, -1.0, 1.0)


@compiled
def _project_on_internal_force(
    model: RobotModel, state: PipelineState, actions: Array, output: Array
) -> None:
    """Write the part of the legs' actions that only pushes planted feet apart or together, as far as it is rejected."""
    pose, leg_joint_count = state.targets.pose, 2 * model.leg_length
    weight = model.settings.action.internal_force_rejection * (1 - state.gait.amplitude)
    lift = state.legs.value[FOOT_LIFT] + state.legs.value[FOOT_SIZE + FOOT_LIFT]
    weight *= clip(1 - lift / (FREE_LIFT_RATIO * model.height), 0.0, 1.0)
    product, square = 0.0, 1e-12
    for j in range(leg_joint_count):
        side = j // model.leg_length
        sole = to_vector(pose.point[SOLE + side])
        torque = (1 - 2 * side) * compute_jacobian_column(pose, j + 1, sole)[1]
        torque_per_action = model.kp[j] * model.action_scale[j]
        output[j] = torque / torque_per_action
        product, square = product + torque * torque_per_action * actions[j], square + torque**2
    for j in range(leg_joint_count):
        output[j] *= weight * product / square


@compiled
def _compute_motor_targets(models: Array, states: Array, actions: Array) -> None:
    for i in range(len(states)):
        model: RobotModel = models[i]
        state: PipelineState = states[i]
        settings, motors, feedforward = model.settings.action, state.motors, state.feedforward
        _project_on_internal_force(model, state, actions[i], motors.rejected_action)
        for j in range(model.joint_count):
            max_step = settings.max_target_step_rad / model.action_scale[j]
            action = clip(actions[i, j] - motors.rejected_action[j], -MAX_ACTION, MAX_ACTION)
            if j < 2 * model.leg_length and j % model.leg_length >= model.leg_length - ANKLE_JOINT_COUNT:
                # A foot in the air is light, and the policy's feedback would make it oscillate.
                action *= 1 - compute_unloaded_weight(state.legs, j // model.leg_length)
            change = (action - motors.action[j]) / 2
            motors.action[j] += clip(change, -max_step, max_step)
            tau = feedforward.tau[j] + _compute_friction_feedforward(model, state, j)
            unclipped = feedforward.q[j] + model.action_scale[j] * motors.action[j]
            unclipped += compute_encoder_error(model, j, feedforward.tau[j] / model.motor_gain[j])
            q = clip(unclipped, model.lower[j], model.upper[j])
            # A target past the joint's limit becomes the torque that it stood for.
            tau = tau / model.motor_gain[j] + model.kp[j] * (unclipped - q)
            motors.targets[0, j], motors.targets[1, j] = q, feedforward.dq[j]
            motors.targets[2, j] = clip(tau, -model.torque_limit[j], model.torque_limit[j])
