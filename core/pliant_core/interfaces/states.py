"""The records that enter and leave a policy at each tick, and a pre-flight check's result."""

from dataclasses import dataclass

import msgspec

from pliant_core.interfaces.arrays import Array


@dataclass(frozen=True, slots=True)
class Sensors:
    """One reading of what hardware can measure, with joint vectors in the robot's order."""

    q: Array
    dq: Array
    tau: Array
    imu_quat_wxyz: Array
    gyro: Array
    accel: Array


@dataclass(frozen=True, slots=True)
class PolicyOutput:
    """A policy's output for one reading. The arrays are live views that its next step overwrites.

    The heading frame has its origin in the pelvis, z up and x along the pelvis' forward direction.
    The odometry frame has z up from the floor and the IMU's yaw, and drifts horizontally.
    """

    q: Array
    """rad, motor targets."""
    dq: Array
    """rad/s, motor speed targets."""
    tau: Array
    """N m, feed-forward torque."""
    gains: Array
    """(2, joints) kp in N m/rad, then kd in N m s/rad."""
    wrench: Array
    """(sites, 6) estimated force in N, then moment in N m, in the heading frame; bounded and filtered."""
    force_std: Array
    """(sites, 3) N, the standard deviation of each estimated force component."""
    raw_wrench: Array
    """(sites, 6) the wrench head's output before bounds and filter, for the guards."""
    latent: Array
    """(32,) the force latent's mean."""
    site_position: Array
    """(sites, 3) m, where the sites are, in the heading frame."""
    target_position: Array
    """(sites, 3) m, the virtual targets in the heading frame. The pelvis' z is its target minus its height."""
    residual_shift: Array
    """(sites, 3) m, the part of `target_position` that the residual added."""
    base_position: Array
    """(3,) m, the pelvis in the odometry frame."""
    base_quat_wxyz: Array
    """(4,) pelvis to odometry frame."""
    base_velocity: Array
    """(3,) m/s, in the heading frame."""
    foot_position: Array
    """(2, 3) m, the centres of the soles in the heading frame, left first."""
    foot_wrench: Array
    """(2, 6) the floor's force and moment on each sole, from joint torques, in the heading frame."""
    stepping: Array
    """(1,) 0 when the feet stay planted, 1 when they step."""
    reference: Array
    """The smoothed command vector's scalars, in which `SQUAT` and `LEAN` are the trunk's reference."""
    knee_shares: Array
    """(2,) the shares of the weight that the reference puts on the knees."""


class Check(msgspec.Struct, frozen=True):
    """One line of the pre-flight list."""

    name: str
    passed: bool
    detail: str
    """What was measured, or what to do."""
