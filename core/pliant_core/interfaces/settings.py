"""Every number that a policy's behaviour depends on, beside its weights. A bundle stores them.

Forces and torques are for a 70 kg robot, and scale with the profile's `force_scale`.
"""

from typing import Annotated

import msgspec

from pliant_core.interfaces.tables import NonNegative, Positive, Ratio

TimeConstant = Annotated[float, msgspec.Meta(ge=0.01, le=1e6)]
"""s. A filter that is faster than the tick would be unstable."""
PerRegion = tuple[Positive, Positive, Positive]
"""One value each for an arm's sites, a leg's and the trunk's."""


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of settings, in which an unknown key is an error."""


class EstimationSettings(Settings, frozen=True):
    """The base state, the joints' friction, the tare and the contact fits."""

    odometry_gain: Ratio = 0.12
    """Per tick: how fast the integrated accelerometer approaches the velocity that the loaded feet imply."""
    hip_singularity_weight: Ratio = 1.0
    """1 regularises a leg's kinematics where a level thigh aligns two axes of its hip."""
    presliding_rad: Positive = 0.002
    """A joint's friction builds up over this much motion."""
    slip_decay_s: TimeConstant = 0.3
    friction_observer_weight: Ratio = 1.0
    """1 holds the estimate within the stuck joints' friction bands; 0 lets their friction decay."""
    arm_friction_ratio: Ratio = 0.95
    """The share of the friction of waist and arms that is compensated. Above 1 an arm would drive itself."""
    sliding_speed_rad_s: Positive = 0.012
    """A joint counts as stuck below this speed, and as sliding above twice this."""
    observer_filter_s: TimeConstant = 0.04
    stuck_decay_s: TimeConstant = 10.0
    """A load that stuck joints hide fades from the estimate over this time."""
    friction_adaptation_rate: Annotated[float, msgspec.Meta(ge=0, le=20)] = 2.0
    """1/s at which a standing leg joint's friction follows the jump of its torque at each reversal."""
    zero_tracking_rate: Annotated[float, msgspec.Meta(ge=0, le=5)] = 0.4
    """1/s at which a standing robot takes a net force below `zero_tracking_n` for its own bias."""
    zero_tracking_n: NonNegative = 14.0
    default_friction_ratio: Ratio = 0.008
    """Without a calibration, a leg joint's friction is this share of its torque limit; 0 keeps the model's."""
    default_load_friction: Annotated[float, msgspec.Meta(ge=0, le=0.1)] = 0.03
    """And this share of its torque, unless the above is 0."""
    max_friction_factor: Positive = 15.0
    """The tare may find the legs' friction to be this many times the expected one."""
    max_tare_ratio: Ratio = 0.4
    """Of the robot's mass. Motors that give less torque than they report pass for mass too."""
    tare_cycles: Annotated[int, msgspec.Meta(ge=1, le=10)] = 2
    tare_dip_ratio: Ratio = 0.01
    """Each cycle of the tare lowers the pelvis by this share of its height."""
    tare_bias_weight: Ratio = 1.0
    """1 also tares the horizontal force, the yaw moment and the hands' weight, and ignores the estimate meanwhile."""
    net_wrench_noise: tuple[Positive, Positive, Positive, Positive, Positive, Positive] = (
        2.5,
        2.5,
        5.0,
        1.1,
        1.0,
        0.7,
    )
    """N and N m, standing. This and the next three weight the rows of the contact fits."""
    arm_torque_noise: Positive = 0.2
    arm_friction_noise_ratio: Annotated[float, msgspec.Meta(ge=0, le=0.9)] = 0.7
    """The share of that which is in proportion to each joint's friction."""
    waist_torque_noise: Positive = 1.2
    hip_torque_noise: Positive = 0.8
    residual_filter_s: TimeConstant = 0.045
    stepping_filter_s: TimeConstant = 0.45
    force_prior_n: Positive = 60.0
    """The standard deviation of a push."""
    force_random_walk_n: Positive = 10.0
    """In one second a force changes by about this much, and by `force_growth_ratio` of itself."""
    force_growth_ratio: NonNegative = 0.28
    force_decay_s: TimeConstant = 15.0
    innovation_ratio: Ratio = 0.05
    """The share of a tick's residual that is new information, since its errors last for a footfall."""
    likelihood_filter_s: TimeConstant = 0.3


class WrenchSettings(Settings, frozen=True):
    """The bounds, filter and uncertainty of the wrench estimate."""

    filter_s: tuple[TimeConstant, TimeConstant, TimeConstant] = (0.015, 0.05, 0.05)
    """Per region. Lag makes a hand chatter on a wall."""
    max_force_n: PerRegion = (100.0, 200.0, 420.0)
    unsupported_force_n: PerRegion = (12.0, 35.0, 35.0)
    """The estimate may exceed 1.25 times the largest fitted force by this much."""
    min_squeeze_n: Positive = 18.0
    """Hands that are both pressed outward by more than this take their fits, fully at 1.5 times this."""
    max_force_step_n: Positive = 12.0
    """Per tick."""
    systematic_std_n: PerRegion = (1.25, 4.0, 4.0)
    """The error that a calibrated robot's model leaves."""
    uncalibrated_std_factor: Positive = 2.5
    relative_std: NonNegative = 0.04
    leg_relative_std: NonNegative = 0.1
    """At a hip or knee, of the whole force on trunk and legs."""
    leg_covariance_ratio: NonNegative = 1.4
    """There, this multiple of the slow fit's covariance counts too, even if no push is felt."""
    fit_std_factor: NonNegative = 1.0
    """Scales the part of the uncertainty that comes from the contact fits."""
    covariance_ratio: NonNegative = 0.1
    """The share of a slow fit's covariance that counts. Its process noise is set for speed, not for accuracy."""
    deadband_stds: NonNegative = 1.0
    """A force below this many systematic deviations moves no target, and a larger one loses little."""


class GaitSettings(Settings, frozen=True):
    """The gait clock."""

    swing_ratio: Annotated[float, msgspec.Meta(ge=0.2, le=0.49)] = 0.42
    """The share of the cycle that a foot spends in the air."""
    period_per_root_height: Annotated[float, msgspec.Meta(ge=0.3, le=3)] = 0.71
    """s/√m. A cycle takes 0.7 s at a pelvis height of 0.97 m, and scales as a pendulum's does."""
    stretch_swing_loss: Ratio = 0.42
    """A cycle that is twice as long has a swing ratio smaller by this share, since a long swing is unstable."""
    stretch_width_loss: Ratio = 0.14
    """And a stance that is narrower by this share."""
    lift_ratio: Ratio = 0.065
    """Of the pelvis' height."""
    min_foot_distance: Positive = 1.15
    """In half widths of the stance."""
    linger_s: TimeConstant = 0.75
    """Stepping goes on this long after its cause, which brings both feet back to the stance."""
    weight_shift_s: TimeConstant = 0.14


class BalanceSettings(Settings, frozen=True):
    """Foot placement against drift, and the recovery from a shove."""

    capture_time_s: NonNegative = 0.22
    """A swinging foot lands this many seconds of drift further on."""
    max_capture_ratio: NonNegative = 0.22
    """Of the pelvis' height."""
    trim_s: TimeConstant = 1.5
    """The time constant with which the velocity's integrated error trims the gait."""
    max_trim: tuple[NonNegative, NonNegative, NonNegative] = (0.08, 0.12, 0.18)
    """m/s, m/s and rad/s."""
    stance_stiffness: NonNegative = 5000.0
    """N/m with which the legs resist a change of the stance's width, as when the feet creep."""
    max_stance_force_n: NonNegative = 60.0
    tared_force_ratio: Ratio = 0.5
    """The share of the tared horizontal force that the posture balances against. The policy covers the rest."""
    shove_speed_m_s: Positive = 0.2
    """A drift above this starts the recovery, which is at its full strength at twice this."""
    recovery_decay_s: TimeConstant = 0.5
    recovery_velocity_rate: Annotated[float, msgspec.Meta(ge=0, le=50)] = 2.5
    """1/s at which the gait's velocity gives way to the drift."""
    recovery_cadence_ratio: Ratio = 0.3
    """The clock runs faster by this share."""
    blocked_swing_cadence_s_m: Annotated[float, msgspec.Meta(ge=0, le=10)] = 1.0
    """A swing cannot cross the standing foot, so each m/s of drift towards that side adds this much to that share."""
    recovery_step_ratio: Ratio = 1.0
    """1 lifts the first foot at once, without shifting the weight."""
    recovery_mute_ratio: Ratio = 0.9
    """This share of a sudden force on trunk and legs is ignored, since leaning into a past shove topples it."""
    sustained_force_rate_n_s: Positive = 170.0
    """A force counts as sustained as far as it has risen no faster than this."""
    recovery_sink_ratio: Ratio = 0.085
    """The pelvis sinks by this share of its height, which lengthens the steps that the legs can take."""
    max_recovery_speed_m_s: Positive = 1.1
    pressure_gain: Annotated[float, msgspec.Meta(ge=0, le=10)] = 2.8
    """In a posture, the centre of pressure moves by this multiple of the capture point's error."""
    stride_pressure_gain: Annotated[float, msgspec.Meta(ge=0, le=10)] = 1.0
    """The same in a long stride."""
    pressure_bias_s: TimeConstant = 1.0
    """In a posture, the tipping moment that the model leaves is averaged over this time, and leant against."""


class ImpedanceSettings(Settings, frozen=True):
    """The law from command and wrenches to virtual targets."""

    max_acceleration: tuple[Positive, Positive, Positive] = (0.8, 0.6, 1.5)
    """m/s², m/s² and rad/s²."""
    command_frequency: Annotated[float, msgspec.Meta(gt=0, le=50)] = 6.0
    """rad/s, the natural frequency with which posture and stiffness follow the command."""
    arm_mass_kg: Annotated[float, msgspec.Meta(ge=0.5, le=1e3)] = 2.5
    """The virtual mass."""
    min_arm_damping: NonNegative = 130.0
    """N s/m. Critical damping is too little for a soft hand on a hard surface, since the estimate lags."""
    body_mass_kg: Annotated[float, msgspec.Meta(ge=2, le=1e4)] = 36.0
    horizontal_compliance: NonNegative = 0.00055
    """m/N by which a standing pelvis yields to a horizontal force. With its lag, that absorbs a slow cycle's work."""
    horizontal_lag_s: TimeConstant = 0.45
    max_horizontal_yield_m: NonNegative = 0.022
    tilt_stiffness: Positive = 600.0
    """N m/rad."""
    max_tilt_rad: Ratio = 0.15
    follow_threshold_n: NonNegative = 15.0
    follow_threshold_stds: NonNegative = 1.8
    """The threshold is at least this many systematic deviations of the estimate."""
    follow_damping: Positive = 80.0
    """N s/m."""
    follow_forward_m_s: Positive = 0.5
    follow_backward_m_s: Positive = 0.22
    """Leaning against a pull takes up the legs' range, which leaves room for short steps only."""
    turn_threshold_nm: NonNegative = 3.0
    spin_threshold_nm: NonNegative = 7.0
    """With no pull to follow. A carried load's small moment must not keep the robot stepping."""
    turn_damping: Positive = 20.0
    """N m s/rad."""
    rise_ratio: Ratio = 0.035
    """The legs' range above the stance, as a share of the pelvis' height."""
    sink_ratio: Ratio = 0.3
    extra_sink_ratio: Ratio = 0.02
    """How far a load may lower the pelvis below a squat that is deeper than `sink_ratio`."""
    max_lean_ratios: tuple[Ratio, Ratio] = (0.22, 0.16)
    """How far ahead of and beside the pelvis the feet may stand, as shares of its height."""
    brace_ratios: tuple[Ratio, Ratio] = (0.44, 0.45)
    """The shares of a sole's half length and of half the stance's width within which the feet alone take a push.

    Leaning into a push is a negative compliance, which with its lag feeds a swinging load; so it comes last.
    """
    unbrace_s: TimeConstant = 0.5
    """A stepping robot needs its whole soles for balance, and stops bracing over this time."""


class DitherSettings(Settings, frozen=True):
    """The small motion that keeps the joints sliding, since a stuck joint hides force in its friction band."""

    frequency_hz: Annotated[float, msgspec.Meta(gt=0, le=10)] = 1.5
    height_m: Annotated[float, msgspec.Meta(ge=0, le=0.01)] = 0.002
    """The amplitude of the pelvis, while the feet are planted."""
    sideways_m: Annotated[float, msgspec.Meta(ge=0, le=0.01)] = 0.002


class ActionSettings(Settings, frozen=True):
    """From the networks' outputs to motor targets."""

    max_target_step_rad: Positive = 0.08
    """Per tick."""
    friction_feedforward_ratio: Ratio = 1.0
    """The share of a leg joint's friction that is fed forward, with the sign of its dither or of a fast target."""
    arm_friction_feedforward_ratio: Annotated[float, msgspec.Meta(ge=0, le=0.8)] = 0.7
    """The same for waist and arms, towards the target. It stays below the friction, so it cannot move a joint."""
    internal_force_rejection: Ratio = 1.0
    """The share that is removed of an action which pushes two planted feet apart or together."""
    max_shift_m: Positive = 0.05
    """The residual's bound."""
    shift_filter_s: TimeConstant = 0.15
    tank_capacity_j: NonNegative = 2.0


class ControlSettings(Settings, frozen=True):
    """All of the above."""

    estimation: EstimationSettings = EstimationSettings()
    wrench: WrenchSettings = WrenchSettings()
    gait: GaitSettings = GaitSettings()
    balance: BalanceSettings = BalanceSettings()
    impedance: ImpedanceSettings = ImpedanceSettings()
    dither: DitherSettings = DitherSettings()
    action: ActionSettings = ActionSettings()


DEFAULT_SETTINGS = ControlSettings()
VERSION_1_SETTINGS = ControlSettings(
    estimation=EstimationSettings(
        hip_singularity_weight=0.0,
        arm_friction_noise_ratio=0.0,
        friction_observer_weight=0.0,
        arm_friction_ratio=0.0,
        friction_adaptation_rate=0.0,
        zero_tracking_rate=0.0,
        default_friction_ratio=0.0,
        max_tare_ratio=0.22,
        tare_cycles=1,
        tare_dip_ratio=0.008,
        tare_bias_weight=0.0,
    ),
    wrench=WrenchSettings(min_squeeze_n=1e6, deadband_stds=0.0),
    balance=BalanceSettings(
        stance_stiffness=0.0,
        recovery_velocity_rate=0.0,
        recovery_cadence_ratio=0.0,
        recovery_step_ratio=0.0,
        recovery_mute_ratio=0.0,
        recovery_sink_ratio=0.0,
        blocked_swing_cadence_s_m=0.0,
    ),
    impedance=ImpedanceSettings(
        horizontal_compliance=0.0, arm_mass_kg=4.5, min_arm_damping=0.0, follow_threshold_stds=0.0
    ),
    dither=DitherSettings(height_m=0.0, sideways_m=0.0),
    action=ActionSettings(
        internal_force_rejection=0.0, friction_feedforward_ratio=0.0, arm_friction_feedforward_ratio=0.0
    ),
)
"""Bundles of format 1 stored no settings, and were trained with these."""
