"""The settings of a training run."""

from typing import Annotated, Literal

import msgspec

from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import ControlSettings, Settings
from pliant_core.interfaces.tables import NonNegative, Positive, Ratio
from pliant_core.robot import BUILT_IN
from pliant_learning.disturbances.settings import DisturbanceSettings
from pliant_twin.world.mismatch import MismatchRanges

Variant = Literal["full", "no-pelvis", "stiff", "upper-body"]
Stage = Literal["1", "2", "both"]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
PositiveCount = Annotated[int, msgspec.Meta(ge=1, le=10**9)]
Fraction = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Weight = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
AxisPair = tuple[NonNegative, NonNegative]
Widths = Annotated[
    tuple[Annotated[int, msgspec.Meta(ge=2, le=4096, multiple_of=2)], ...], msgspec.Meta(min_length=1)
]


class NetworkSettings(Settings, frozen=True):
    """The widths of the hidden layers. They are even, since units come in left-right pairs."""

    base: Widths = (512, 512, 512)
    encoder: Widths = (512, 512, 256)
    wrench_head: Widths = (256,)
    residual: Widths = (256, 256, 256)
    critic: Widths = (384, 256, 128)


class PpoSettings(Settings, frozen=True):
    """A triple has one value each for the legs with the waist, the left arm and the right arm."""

    discounts: tuple[Fraction, Fraction, Fraction] = (0.99, 0.93, 0.93)
    """An arm's action takes effect within a few ticks."""
    fall_costs: tuple[NonNegative, NonNegative, NonNegative] = (5.0, 0.0, 0.0)
    """In the critic's units, in addition to the reward that a fall forfeits."""
    value_scale: Positive = 5.0
    """The critic's output per unit of discounted mean reward."""
    clip_ratio: Positive = 0.2
    initial_learning_rate: Positive = 5e-5
    """The actor's. It then adapts to the target KL divergence."""
    critic_learning_rate: Positive = 6e-4
    base_lambdas: tuple[Ratio, Ratio, Ratio] = (0.93, 0.85, 0.85)
    residual_lambdas: tuple[Ratio, Ratio, Ratio] = (0.99, 0.99, 0.99)
    """A shift acts slowly, so its advantage relies on the rewards more than on the critic."""
    base_deviation_range: tuple[Positive, Positive] = (0.1, 0.5)
    """Bounds the standard deviation of the exploration noise."""
    residual_deviation_range: tuple[Positive, Positive] = (0.15, 0.25)
    residual_kl_factor: Positive = 0.125
    """Scales the target KL divergence in stage 2, since the best shifts are millimetres."""

    def __post_init__(self) -> None:
        for name in ("base_deviation_range", "residual_deviation_range"):
            low, high = getattr(self, name)
            if low > high:
                raise ValueError(f"{name} is {[low, high]}; it must be a range from low to high")


class PretrainingSettings(Settings, frozen=True):
    """The stabiliser that a new base policy imitates before PPO. A pair has a value for x and one for y."""

    steps: Count = 300
    """Gradient steps; 0 leaves the weights random."""
    standing_imbalance_gains: AxisPair = (1.8, 0.8)
    """Metres that the centre of pressure moves per metre of the capture point's distance from between the feet."""
    stepping_imbalance_gains: AxisPair = (0.5, 0.0)
    stepping_drift_gains_s: AxisPair = (0.18, 0.16)
    """Metres that it moves per m/s of the centre of mass' velocity error."""
    tilt_gains: AxisPair = (1.0, 1.3)
    """The hips' moment on the trunk per radian of roll and pitch, in units of weight × the pelvis' height."""
    tilt_damping_s: AxisPair = (0.02, 0.06)
    leg_stiffness_ratio: NonNegative = 0.3
    """Of the motors' stiffness, added to it."""


class EncoderSettings(Settings, frozen=True):
    """The supervised updates of the force encoder."""

    batch_size: Annotated[int, msgspec.Meta(ge=0, le=2**20, multiple_of=128)] = 0
    """0 scales it with the number of robots."""
    steps: Count = 5
    """Gradient steps per iteration; 0 freezes the encoder."""
    refinement_steps: Count = 10
    initial_learning_rate: NonNegative = 2e-3
    """It decays quadratically over stage 1."""
    continued_learning_rate: NonNegative = 6e-5
    """Replaces `initial_learning_rate` in a run that has a `start`."""
    final_learning_rate: NonNegative = 3e-5
    replay_batches: PositiveCount = 300
    """The replay buffer's capacity, in batches."""


class LossWeights(Settings, frozen=True):
    """The encoder's four losses, and the penalty on the residual's squared output."""

    wrench: NonNegative = 1.0
    contrastive: NonNegative = 0.3
    kl: NonNegative = 1e-3
    smoothness: NonNegative = 0.1
    contrastive_temperature: Positive = 0.2
    residual_shift: NonNegative = 0.5


class ScheduleSettings(Settings, frozen=True):
    """The phases of a run."""

    stage_2_share: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.1
    """Of the budget, when both stages are trained."""
    refinement_progress: Ratio = 0.6
    """From this share of stage 1 on, or throughout a continued run, falls are retried and encoder steps increase."""
    deterministic_share: Fraction = 0.2
    """Of the robots, which then run without exploration noise and train the encoder only."""
    retry_count: Count = 8
    max_retry_share: Ratio = 0.35
    """Of the robots, so that a poor policy still meets new situations."""
    checkpoint_interval_s: Positive = 45.0


class TrainingConfig(Settings, frozen=True):
    """Stored in the run's directory as `config.json`, and in the lineage of its bundle."""

    robot: str = BUILT_IN
    stage: Stage = "both"
    minutes: Positive = 20.0
    samples: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """A budget in samples that replaces `minutes`, for comparisons that must be equal."""
    start: str | None = None
    """The bundle to continue from; None starts new networks, with `pretraining`."""
    recordings: tuple[str, ...] = ()
    recorded_share: Ratio = 0.5
    """The share of commands and pushes that are sampled from the recordings."""
    twin: str | None = None
    """A calibrated twin's profile, to train in."""
    reward_files: tuple[str, ...] = ()
    """Python files that define further reward terms."""
    variant: Variant = "full"
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    threads: Count = 0
    """The number of cores to use; 0 uses all."""
    precision: Literal["float32", "bfloat16"] = "float32"
    """Of the hidden layers on the CPU. bfloat16 is faster with AMX or AVX-512 BF16, and much slower without."""
    robots: Count = 0
    """Per rank; 0 scales it with the number of cores."""
    steps: PositiveCount = 32
    """Ticks per robot between updates."""
    epochs: PositiveCount = 2
    minibatches: Count = 0
    """0 scales it with the number of samples."""
    first_kl: Positive = 0.05
    """The target KL divergence per update, which decays linearly to `last_kl`."""
    continued_kl: Positive = 0.005
    """Replaces `first_kl` in a run that has a `start`. Larger steps undo a trained policy's precision."""
    last_kl: Positive = 0.0012
    evaluation_rollouts: Count = 100
    """Pairs of rollouts on which the result is evaluated; 0 skips the evaluation."""
    schedule: ScheduleSettings = ScheduleSettings()
    pretraining: PretrainingSettings = PretrainingSettings()
    ppo: PpoSettings = PpoSettings()
    encoder: EncoderSettings = EncoderSettings()
    losses: LossWeights = LossWeights()
    networks: NetworkSettings | None = None
    """None takes those of the `start` bundle, or else the defaults. The same holds for `control`."""
    rewards: dict[str, Weight] = {}
    """Weights by the terms' names; a term that is absent has its default weight."""
    randomisation: MismatchRanges = MismatchRanges()
    disturbances: DisturbanceSettings = DisturbanceSettings()
    control: ControlSettings | None = None

    def __post_init__(self) -> None:
        if self.stage == "2" and self.start is None:
            raise PliantError("Stage 2 needs a policy to start from.")

    def compute_progress(self, stage: int, samples: int, elapsed_s: float) -> float:
        """Return the share of the run that is done after an iteration of `stage`. Stage 2 is never skipped."""
        spent = samples / self.samples if self.samples else elapsed_s / 60 / self.minutes
        return min(spent, 1 - self.schedule.stage_2_share if self.stage == "both" and stage == 1 else 1.0)

    def get_stage(self, progress: float) -> tuple[int, float]:
        """Return the stage at the run's `progress`, and the share of that stage that is done."""
        if self.stage != "both":
            return int(self.stage), progress
        boundary = 1 - self.schedule.stage_2_share
        if progress < boundary:
            return 1, progress / boundary
        return 2, (progress - boundary) / self.schedule.stage_2_share
