"""The settings of the commands and pushes that training samples. Forces are for a 70 kg robot."""

import math

from pliant_core.interfaces.settings import Settings
from pliant_core.interfaces.tables import NonNegative, Positive, Ratio

Interval = tuple[Positive, Positive]
PerSiteKind = tuple[Positive, Positive, Positive, Positive, Positive, Positive]
"""One value each for a hand, an elbow, a hip, a knee, the torso and the pelvis."""


class _OrderedIntervals(Settings, frozen=True):
    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            value = getattr(self, name)
            if name.endswith("_s") and isinstance(value, tuple) and value[0] > value[1]:
                raise ValueError(f"{name} is {list(value)}; it must be a range from low to high")


class CommandSampling(_OrderedIntervals, frozen=True):
    """The operator's commands."""

    duration_s: Interval = (2.0, 6.0)
    walk_probability: Ratio = 0.5
    axis_probabilities: tuple[Ratio, Ratio, Ratio] = (0.8, 0.45, 0.5)
    """That a walk has a forward, a sideways and a turning component."""
    squat_probability: Ratio = 0.35
    lean_probability: Ratio = 0.3
    bend_probability: Ratio = 0.3
    """That squat and lean are drawn from their whole ranges, and not only from those of an upright robot."""
    posture_probability: Ratio = 0.65
    follow_probabilities: tuple[Ratio, Ratio] = (0.35, 0.15)
    """Standing and walking."""
    range_factor: Positive = 1.1
    """Values are sampled over this multiple of their range and then clipped, which oversamples its ends."""


class MotionSampling(_OrderedIntervals, frozen=True):
    """The generated postures and clips."""

    posture_probability: Ratio = 0.09
    """That a new robot on an even floor practises postures."""
    posture_weights: tuple[NonNegative, NonNegative, NonNegative, NonNegative] = (0.7, 0.6, 1.6, 1.8)
    """Of floor-reach, lunge, one-leg and kneel."""
    repeat_probability: Ratio = 0.85
    """That the same robot then starts another, with no new tare."""
    random_start_probability: Ratio = 0.4
    """That it is placed part of the way through, so that it meets a posture's end before it masters its start."""
    reversal_probability: Ratio = 0.12
    hold_s: Interval = (2.0, 4.5)
    posture_push_probability: Ratio = 0.6
    posture_push_ratios: tuple[Ratio, Ratio] = (0.6, 0.3)
    """Scale the pushes on the arms, and elsewhere."""
    clip_probability: Ratio = 0.13
    """That a clip replaces a command."""
    clip_walk_probability: Ratio = 0.75
    clip_duration_s: Interval = (5.0, 8.0)


class PushSampling(_OrderedIntervals, frozen=True):
    """The external forces."""

    count_probabilities: tuple[Ratio, Ratio, Ratio, Ratio] = (0.17, 0.58, 0.18, 0.07)
    """Of none, one, two and three simultaneous pushes."""
    site_weights: PerSiteKind = (1.5, 1.0, 1.0, 1.0, 2.0, 3.0)
    max_force_n: PerSiteKind = (50.0, 65.0, 105.0, 105.0, 105.0, 115.0)
    max_load_n: Positive = 320.0
    """Downward, on the pelvis."""
    load_probability: Ratio = 0.45
    """That a push on the pelvis is a load."""
    phong_exponent: NonNegative = 8.0
    """A load's direction has density ∝ cosⁿθ about straight down."""
    ramp_s: Interval = (0.4, 1.2)
    fast_ramp_s: Interval = (0.03, 0.3)
    fast_ramp_probability: Ratio = 0.2
    hold_s: Interval = (0.5, 3.5)
    pause_s: Interval = (0.05, 0.8)
    lead_probabilities: tuple[Ratio, Ratio] = (0.2, 0.4)
    """That a long horizontal pull replaces the pushes, with follow off and on."""
    max_lead_force_n: tuple[Positive, Positive, Positive] = (115.0, 150.0, 125.0)
    """Of such a pull, on a hand, the torso and the pelvis."""
    lead_site_weights: tuple[Positive, Positive, Positive] = (0.2, 0.4, 0.4)
    shove_probability: Ratio = 0.3
    """That a short horizontal shove on the torso replaces the pushes."""
    shove_impulse_n_s: Interval = (42.0, 72.0)
    shove_duration_s: Interval = (0.1, 0.3)
    swing_probability: Ratio = 0.1
    """That the rotating force of a swinging load replaces them."""
    two_hand_probability: Ratio = 0.15
    """That a load on both hands replaces them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not math.isclose(total := sum(self.count_probabilities), 1.0):
            raise ValueError(f"count_probabilities sum to {total:g}; they must sum to 1")


class DisturbanceSettings(Settings, frozen=True):
    """All that happens to a robot during an episode."""

    episode_s: Positive = 25.0
    initial_disturbance: NonNegative = 0.5
    """Scales the random angles and velocities at an episode's start."""
    estimate_bias_probability: Ratio = 0.1
    """That the trunk's force estimate is biased during a command, as it may be on hardware."""
    max_estimate_bias_n: NonNegative = 25.0
    commands: CommandSampling = CommandSampling()
    motions: MotionSampling = MotionSampling()
    pushes: PushSampling = PushSampling()
