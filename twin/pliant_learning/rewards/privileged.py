"""The table of what the critic sees after the base policy's input. Append new rows at its end."""

from typing import NamedTuple

from pliant_core.compiled import compiled, compose_writers
from pliant_core.impedance.targets import compute_net_wrench
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.sites import SITE_COUNT
from pliant_core.policy.mirror import AXIAL, PLANAR, SCALAR, VECTOR, WRENCH, Mirror
from pliant_core.policy.observation import Observation, join_blocks
from pliant_core.policy.observation_terms import emit_scalar, emit_vector, emit_wrench
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import to_vector
from pliant_learning.rewards.terms import RewardState, get_sole_height
from pliant_twin.batch.truth import GroundTruth


class PrivilegedState(NamedTuple):
    truth: GroundTruth
    reward_state: RewardState
    delay_ticks: float


@compiled
def _write_velocity_error(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    error = state.reward_state.velocity_error
    return emit_vector(output, offset, (error[0], error[1], state.truth.centre_velocity[2]), 5.0)


@compiled
def _write_mean_velocity_error(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    return emit_vector(output, offset, to_vector(state.reward_state.mean_velocity_error), 10.0)


@compiled
def _write_angular_velocity(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    return emit_vector(output, offset, to_vector(state.truth.pose.angular_velocity[0]), 1.5)


@compiled
def _write_site_errors(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    for site in range(SITE_COUNT):
        offset = emit_vector(output, offset, to_vector(state.truth.error[site]), 25.0)
    return offset


@compiled
def _write_feet(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    for side in range(2):
        offset = emit_scalar(output, offset, 20.0 * get_sole_height(state.truth, side))
        offset = emit_scalar(output, offset, 2.0 * state.truth.foot_load[side] / (model.total_mass * GRAVITY))
    return offset


@compiled
def _write_net_wrench(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    force, moment = compute_net_wrench(state.truth.pose.point, state.truth.wrench, 0, SITE_COUNT)
    return emit_wrench(model, output, offset, force, moment, 0.7)


@compiled
def _write_delay(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    return emit_scalar(output, offset, state.delay_ticks - 1)


@compiled
def _write_reference_gap(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    return emit_scalar(output, offset, 10.0 * state.reward_state.reference_gap)


@compiled
def _write_posture(model: RobotModel, state: PrivilegedState, output: Array, offset: int) -> int:
    for side in range(2):
        offset = emit_scalar(output, offset, 4.0 * state.truth.knee_load[side] / (model.total_mass * GRAVITY))
    return emit_scalar(output, offset, 2.0 * state.reward_state.is_posture_lost)


PRIVILEGED = (
    Observation("velocity_error", VECTOR, _write_velocity_error),
    Observation("mean_velocity_error", PLANAR, _write_mean_velocity_error),
    Observation("angular_velocity", AXIAL, _write_angular_velocity),
    Observation("site_error", VECTOR.per_site, _write_site_errors),
    Observation("foot_height_and_load", (SCALAR * 2).per_side, _write_feet),
    Observation("net_wrench", WRENCH, _write_net_wrench),
    Observation("delay", SCALAR, _write_delay),
    Observation("reference_gap", SCALAR, _write_reference_gap),
    Observation("knee_load_and_lost_posture", SCALAR.per_side + SCALAR, _write_posture),
)
PRIVILEGED_MIRROR = join_blocks(
    {name: mirror for name, mirror, _ in PRIVILEGED if isinstance(mirror, Mirror)}
)
_write_privileged_input = compose_writers([row.write for row in PRIVILEGED])


@compiled
def write_privileged_inputs(
    models: Array, truths: Array, reward_states: Array, delay_ticks: Array, inputs: Array
) -> None:
    for i in range(len(truths)):
        state = PrivilegedState(truths[i], reward_states[i], delay_ticks[i, 0])
        _write_privileged_input(models[i], state, inputs[i], 0)
