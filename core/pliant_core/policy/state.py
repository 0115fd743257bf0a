"""The state of one CompliantWBC controller: one record per stage."""

import numpy as np

from pliant_core.compiled import Record, array_field
from pliant_core.estimation.estimator import EstimatorState
from pliant_core.estimation.wrench import WrenchEstimate
from pliant_core.impedance.balance import BalanceState
from pliant_core.impedance.feedforward import FeedForward
from pliant_core.impedance.tank import TankState
from pliant_core.impedance.targets import VirtualTargets
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import LATENT_SIZE, MAX_JOINTS
from pliant_core.interfaces.sites import SITE_COUNT
from pliant_core.motion.dither import DitherState
from pliant_core.motion.gait import GaitState
from pliant_core.motion.leg_reference import LegReference

WINDOW_TICKS = 16
"""The encoder sees 160 ms."""
MAX_FRAME_SIZE = 3 * MAX_JOINTS + 33


class EncoderState(Record):
    history: Array = array_field(WINDOW_TICKS, MAX_FRAME_SIZE, dtype=np.float32)
    newest_index: int
    frame_size: int
    foot_force: Array = array_field(2, 3)
    """Filtered, as is the moment."""
    foot_moment: Array = array_field(2, 3)
    latent: Array = array_field(LATENT_SIZE, dtype=np.float32)


class MotorState(Record):
    action: Array = array_field(MAX_JOINTS)
    """The base policy's output, smoothed."""
    rejected_action: Array = array_field(MAX_JOINTS)
    targets: Array = array_field(3, MAX_JOINTS)
    """The rows q, dq and tau, as the motors must be told them."""
    target_position: Array = array_field(SITE_COUNT, 3)


class PipelineState(Record):
    """In the order of a tick. A stage reads only what comes before it, or the previous tick's values."""

    estimator: EstimatorState
    encoder: EncoderState
    wrench: WrenchEstimate
    tank: TankState
    balance: BalanceState
    gait: GaitState
    legs: LegReference
    dither: DitherState
    targets: VirtualTargets
    feedforward: FeedForward
    motors: MotorState
