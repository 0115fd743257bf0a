"""The networks' inputs, for training and the live loop alike: one table per input.

A row gives a block's name, its mirror rule (whose length is its size) and its function. Append new rows at a
table's end: an older bundle then reads the inputs that it knows, and training extends it with zero weights.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from pliant_core.compiled import compiled, compose_writers
from pliant_core.interfaces.arrays import Array
from pliant_core.policy import observation_terms as terms
from pliant_core.policy.mirror import (
    AXIAL,
    LATENT,
    PLANAR,
    SCALAR,
    SHIFT,
    VECTOR,
    WRENCH,
    Mirror,
    build_joint_mirror,
    build_upper_body_mirror,
    make_mirror,
)
from pliant_core.policy.observation_terms import emit_scalar
from pliant_core.policy.state import WINDOW_TICKS, PipelineState
from pliant_core.robot import Robot
from pliant_core.robot.model import RobotModel


class Observation(NamedTuple):
    name: str
    """As a bundle's manifest stores it."""
    mirror: Mirror | Callable[[Robot], Mirror]
    write: Callable[..., int]


FRAME = (
    Observation("q", build_joint_mirror, terms.write_joint_angles),
    Observation("dq", build_joint_mirror, terms.write_joint_speeds),
    Observation("up", VECTOR, terms.write_up_axis),
    Observation("spin", AXIAL, terms.write_angular_velocity),
    Observation("acceleration", VECTOR, terms.write_acceleration),
    Observation("command_velocity", PLANAR, terms.write_command_velocity),
    Observation("foot_wrench", WRENCH.per_side, terms.write_foot_wrenches),
    Observation("net_wrench", WRENCH, terms.write_net_wrench),
    Observation("unexplained_torque", build_upper_body_mirror, terms.write_torque_residuals),
)
"""One tick of the encoder's window."""
POOL_NAMES = ("newest", "middle", "oldest")
POOL_AGES = (0, 2, 8, WINDOW_TICKS)
"""The frames are averaged between these ages, in ticks. `ENCODER` follows the three means."""
ENCODER = (
    Observation("slip", build_upper_body_mirror, terms.write_slip),
    Observation("unrest", SCALAR, terms.write_stepping_level),
    Observation("misfit_odds_and_cost", (SCALAR * 3).per_site * 2, terms.write_fit_quality),
    Observation("fitted_force", VECTOR.per_site * 2, terms.write_fitted_forces),
)
RESIDUAL = (
    Observation("latent", LATENT, terms.write_latent),
    Observation("wrench", WRENCH.per_site, terms.write_site_wrenches),
    Observation("shift", SHIFT, terms.write_shifts),
    Observation("target_error", SHIFT, terms.write_shifted_site_errors),
    Observation("compliance", SCALAR * 2, terms.write_compliance),
    Observation("stepping", SCALAR, terms.write_gait_amplitude),
)
BASE = (
    Observation("latent", LATENT, terms.write_scaled_latent),
    Observation("q_error", build_joint_mirror, terms.write_angle_errors),
    Observation("dq_error", build_joint_mirror, terms.write_speed_errors),
    Observation("q_target", build_joint_mirror, terms.write_target_angles),
    Observation("action", build_joint_mirror, terms.write_previous_action),
    Observation("tilt_error", make_mirror(-1, 1), terms.write_tilt_error),
    Observation("spin", AXIAL, terms.write_scaled_angular_velocity),
    Observation("drift", VECTOR, terms.write_drift),
    Observation("imbalance", make_mirror(1, -1), terms.write_imbalance),
    Observation("target_velocity", PLANAR, terms.write_target_velocity),
    Observation("clock", make_mirror(-1, -1, 1), terms.write_gait_phase),
    Observation("clock_twice", SCALAR * 2, terms.write_step_phase),
    Observation("lift", SCALAR.per_side, terms.write_foot_lifts),
    Observation("load_share", make_mirror(-1), terms.write_load_share),
    Observation("height_and_error", SCALAR * 2, terms.write_height),
    Observation("target_error", VECTOR.per_site, terms.write_site_errors),
    Observation("foot_error", VECTOR.per_side, terms.write_foot_errors),
    Observation("foot_force", VECTOR.per_side, terms.write_foot_forces),
    Observation("net_estimate", WRENCH, terms.write_net_estimate),
    Observation("net_estimate_ahead", WRENCH, terms.write_net_estimate_change),
    Observation("compliance", SCALAR * 2, terms.write_compliance),
    Observation("planned_feet", (SCALAR * 6).per_side, terms.write_planned_feet),
    Observation("planned_balance", VECTOR + make_mirror(-1, -1, 1), terms.write_planned_balance),
    Observation("target_tilt", make_mirror(-1, 1), terms.write_target_tilt),
    Observation("cadence", SCALAR * 2, terms.write_cadence),
    Observation("foot_moment", AXIAL.per_side, terms.write_foot_moments),
)

_write_frame, _write_fits, write_residual_input, write_base_input = (
    compose_writers([row.write for row in table]) for table in (FRAME, ENCODER, RESIDUAL, BASE)
)
Blocks = dict[str, Mirror]


@dataclass(frozen=True)
class Layout:
    """One robot's named blocks, in their order, for each network's input."""

    encoder: Blocks
    residual: Blocks
    base: Blocks

    @property
    def sizes(self) -> dict[str, dict[str, int]]:
        """Each input's blocks and their sizes, as a bundle's manifest states them."""
        return {
            key: {name: len(block) for name, block in blocks.items()} for key, blocks in vars(self).items()
        }


def join_blocks(blocks: Blocks) -> Mirror:
    return sum(blocks.values(), make_mirror())


def get_block_slice(blocks: Blocks, name: str) -> slice:
    start = sum(map(len, list(blocks.values())[: list(blocks).index(name)]))
    return slice(start, start + len(blocks[name]))


@cache
def build_layout(robot: Robot) -> Layout:
    def resolve_mirrors(table: tuple[Observation, ...]) -> Blocks:
        return {name: mirror if isinstance(mirror, Mirror) else mirror(robot) for name, mirror, _ in table}

    window = {
        f"{name}_{pool}": block for pool in POOL_NAMES for name, block in resolve_mirrors(FRAME).items()
    }
    return Layout(window | resolve_mirrors(ENCODER), resolve_mirrors(RESIDUAL), resolve_mirrors(BASE))


@compiled
def write_encoder_input(model: RobotModel, state: PipelineState, is_first: bool, output: Array) -> int:
    """Add this tick's frame to the history, and write the pooled frames and the contact fits."""
    encoder, offset = state.encoder, 0
    for _ in range(WINDOW_TICKS if is_first else 1):
        encoder.newest_index = (encoder.newest_index + 1) % WINDOW_TICKS
        encoder.frame_size = _write_frame(model, state, encoder.history[encoder.newest_index], 0)
    for pool in range(len(POOL_AGES) - 1):
        mean = output[offset : offset + encoder.frame_size]
        mean[:], share = 0.0, np.float32(1 / (POOL_AGES[pool + 1] - POOL_AGES[pool]))
        for age in range(POOL_AGES[pool], POOL_AGES[pool + 1]):
            frame = encoder.history[(encoder.newest_index - age) % WINDOW_TICKS]
            for index in range(len(mean)):
                mean[index] += frame[index] * share
        offset += len(mean)
    for index in range(offset):
        emit_scalar(output, index, output[index])
    return _write_fits(model, state, output, offset)
