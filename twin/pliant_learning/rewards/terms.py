"""The functions of the reward table. Errors are relative to the targets of the true wrench."""

import math
from typing import NamedTuple

from pliant_core.command import CENTRE, KNEE_SHARE
from pliant_core.compiled import Record, array_field, compiled
from pliant_core.impedance.targets import compute_net_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, MAX_JOINTS, TICK_S
from pliant_core.interfaces.sites import ELBOW, HAND, HIP, KNEE, PELVIS, SITE_COUNT, SOLE, TORSO
from pliant_core.motion.gait import compute_sway
from pliant_core.motion.leg_reference import compute_sole_offset
from pliant_core.policy.state import PipelineState
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import add, clip, mul, norm, store_vector, sub, to_vector
from pliant_twin.batch.truth import GroundTruth

MAX_STANDING_ACTION = 6.0
MEAN_VELOCITY_S = 0.6
"""The time constant of the mean velocity error: most of a gait cycle."""


class RewardState(Record):
    """What the rewards carry between ticks."""

    previous_action: Array = array_field(MAX_JOINTS)
    velocity_error: Array = array_field(3)
    """Forward and sideways in m/s, and turning in rad/s."""
    mean_velocity_error: Array = array_field(3)
    reference_gap: float
    is_posture_lost: bool


class Transition(NamedTuple):
    """One robot after a tick, as one limb group sees it."""

    pipeline: PipelineState
    truth: GroundTruth
    reward_state: RewardState
    side: int
    """0 for the left arm and 1 for the right; unused by the legs."""
    first_joint: int
    end_joint: int


@compiled
def update_velocity_error(
    model: RobotModel, pipeline: PipelineState, truth: GroundTruth, reward_state: RewardState
) -> None:
    centre_rate, sway_speed = pipeline.legs.rate[CENTRE:], compute_sway(model, pipeline.gait)[1]
    target = add(to_vector(truth.targets.velocity), (centre_rate[0], centre_rate[1] + sway_speed, 0.0))
    velocity = (truth.centre_velocity[0], truth.centre_velocity[1], truth.pose.angular_velocity[0, 2])
    error, mean = sub(velocity, target), to_vector(reward_state.mean_velocity_error)
    store_vector(reward_state.velocity_error, error)
    store_vector(reward_state.mean_velocity_error, add(mean, mul(sub(error, mean), TICK_S / MEAN_VELOCITY_S)))


@compiled
def get_sole_height(truth: GroundTruth, side: int) -> float:
    return truth.pose.point[SOLE + side, 2] + truth.height


@compiled
def _score_error(error: float, scale: float) -> float:
    return math.exp(-abs(error) / scale)


@compiled
def _get_site_error(step: Transition, site: int) -> float:
    return norm(to_vector(step.truth.error[site]))


@compiled
def score_velocity(model: RobotModel, step: Transition) -> float:
    error = step.reward_state.velocity_error
    return _score_error(math.hypot(error[0], error[1]), 0.2)


@compiled
def score_mean_velocity(model: RobotModel, step: Transition) -> float:
    error = step.reward_state.mean_velocity_error
    return _score_error(math.hypot(error[0], error[1]), 0.08)


@compiled
def score_turn(model: RobotModel, step: Transition) -> float:
    return _score_error(step.reward_state.velocity_error[2], 0.4)


@compiled
def score_mean_turn(model: RobotModel, step: Transition) -> float:
    return _score_error(step.reward_state.mean_velocity_error[2], 0.08)


@compiled
def score_height(model: RobotModel, step: Transition) -> float:
    return _score_error(step.truth.error[PELVIS, 2], 0.02)


@compiled
def score_tilt(model: RobotModel, step: Transition) -> float:
    return _score_error(_get_site_error(step, TORSO), 0.02)


@compiled
def score_foot_height(model: RobotModel, step: Transition) -> float:
    error = 0.0
    for side in range(2):
        target = step.truth.targets.feet[side, 2] + compute_sole_offset(model, step.pipeline.legs, side)[2]
        error += abs(get_sole_height(step.truth, side) - target)
    return _score_error(error, 0.025)


@compiled
def score_foot_load(model: RobotModel, step: Transition) -> float:
    """The shares of the weight on feet and knees."""
    load = step.truth.foot_load
    error = abs(load[0] / max(load[0] + load[1], 1.0) - step.pipeline.feedforward.left_share)
    for side in range(2):
        knee_share = step.truth.knee_load[side] / (model.total_mass * GRAVITY)
        error += 2 * abs(knee_share - step.pipeline.legs.value[KNEE_SHARE + side])
    return _score_error(error, 0.35)


@compiled
def score_leg_sites(model: RobotModel, step: Transition) -> float:
    error = 0.0
    for side in range(2):
        error += (_get_site_error(step, HIP + side) + _get_site_error(step, KNEE + side)) / 4
    return _score_error(error, 0.02)


@compiled
def score_posture(model: RobotModel, step: Transition) -> float:
    """A joint with a small action scale should simply track, so its error counts for more."""
    error = 0.0
    for j in range(step.first_joint, step.end_joint):
        error += abs(step.truth.q[j] - step.truth.targets.q[j]) / model.action_scale[j]
    return _score_error(error / (step.end_joint - step.first_joint), 0.25)


@compiled
def score_reference_torque(model: RobotModel, step: Transition) -> float:
    return _score_error(step.reward_state.reference_gap, 0.1)


@compiled
def score_stance_position(model: RobotModel, step: Transition) -> float:
    """The midpoint of the soles relative to the pelvis, while standing; a constant while stepping."""
    target, actual, stepping = (
        step.truth.targets.pose.point,
        step.truth.pose.point,
        step.pipeline.gait.amplitude,
    )
    error = sub(
        add(to_vector(target[SOLE]), to_vector(target[SOLE + 1])),
        add(to_vector(actual[SOLE]), to_vector(actual[SOLE + 1])),
    )
    return (1 - stepping) * _score_error(math.hypot(error[0], error[1]) / 2, 0.025) + 0.4 * stepping


@compiled
def compute_work(model: RobotModel, step: Transition) -> float:
    """The horizontal power against a push, while standing. It is what excites a swinging load."""
    truth = step.truth
    force = compute_net_wrench(truth.pose.point, truth.wrench, 0, SITE_COUNT)[0]
    power_w = -(force[0] * truth.centre_velocity[0] + force[1] * truth.centre_velocity[1]) / model.force_scale
    return (1 - step.pipeline.gait.amplitude) * clip(power_w / 2, -1.0, 1.0)


@compiled
def compute_slip(model: RobotModel, step: Transition) -> float:
    slip = 0.0
    for side in range(2):
        load_ratio = min(step.truth.foot_load[side] / (0.2 * model.total_mass * GRAVITY), 1.0)
        slip += load_ratio * norm(to_vector(step.truth.foot_velocity[side]))
    return slip


@compiled
def compute_action_change(model: RobotModel, step: Transition) -> float:
    total = 0.0
    for j in range(step.first_joint, step.end_joint):
        total += (step.pipeline.motors.action[j] - step.reward_state.previous_action[j]) ** 2
    return total


@compiled
def compute_body_rate(model: RobotModel, step: Transition) -> float:
    rate = step.truth.pose.angular_velocity[0]
    return rate[0] ** 2 + rate[1] ** 2


@compiled
def compute_saturation(model: RobotModel, step: Transition) -> float:
    total = 0.0
    for j in range(step.first_joint, step.end_joint):
        total += max(abs(step.truth.tau[j]) / model.torque_limit[j] - 0.8, 0.0) * 2.5
    return total


@compiled
def compute_foot_crossing(model: RobotModel, step: Transition) -> float:
    points = step.truth.pose.point
    return max(1 - (points[SOLE, 1] - points[SOLE + 1, 1]) / model.half_width, 0.0)


@compiled
def compute_standing_action(model: RobotModel, step: Transition) -> float:
    """Planted legs can push against each other at no other cost, which makes the feet creep."""
    return (1 - step.pipeline.gait.amplitude) * min(compute_action_size(model, step), MAX_STANDING_ACTION)


@compiled
def compute_posture_loss(model: RobotModel, step: Transition) -> float:
    """1 while a step has ended a posture that is still commanded."""
    return 1.0 * step.reward_state.is_posture_lost


@compiled
def score_hand(model: RobotModel, step: Transition) -> float:
    return _score_error(_get_site_error(step, HAND + step.side), 0.04)


@compiled
def score_hand_precision(model: RobotModel, step: Transition) -> float:
    return _score_error(_get_site_error(step, HAND + step.side), 0.01)


@compiled
def score_elbow(model: RobotModel, step: Transition) -> float:
    return _score_error(_get_site_error(step, ELBOW + step.side), 0.02)


@compiled
def compute_action_size(model: RobotModel, step: Transition) -> float:
    """An arm with large corrections is stiff, and chatters on a wall."""
    total = 0.0
    for j in range(step.first_joint, step.end_joint):
        total += step.pipeline.motors.action[j] ** 2
    return total
