"""The row that the controller publishes at each tick. Its field names are a session's dataset paths."""

from collections.abc import Iterable

import msgspec
import numpy as np

from pliant_core.command import LEG_SIZE
from pliant_core.interfaces.constants import LATENT_SIZE
from pliant_core.link.truth import TRUTH_SIGNALS
from pliant_core.robot import SITES


class Column(msgspec.Struct, frozen=True):
    """One signal of a row."""

    name: str
    units: str
    shape: tuple[int, ...] = ()
    dtype: str = "<f4"


def make_standard_columns(joint_count: int) -> tuple[Column, ...]:
    """Return the columns that every source has. Sites and feet are in the heading frame."""
    per_joint, site_count = (joint_count,), len(SITES)
    return (
        Column("time_s", "s", dtype="<f8"),
        Column("host_time_s", "s", dtype="<f8"),
        Column("tick", "1", dtype="<i8"),
        Column("state/seq", "1", dtype="<i8"),
        Column("state/q", "rad", per_joint),
        Column("state/dq", "rad/s", per_joint),
        Column("state/tau", "N m", per_joint),
        Column("state/imu_quat_wxyz", "1", (4,)),
        Column("state/gyro", "rad/s", (3,)),
        Column("state/accel", "m/s^2", (3,)),
        Column("estimate/wrench", "N, N m", (site_count, 6)),
        Column("estimate/latent", "1", (LATENT_SIZE,)),
        Column("estimate/site_position", "m", (site_count, 3)),
        Column("estimate/base_position", "m", (3,)),
        Column("estimate/base_quat_wxyz", "1", (4,)),
        Column("estimate/base_velocity", "m/s", (3,)),
        Column("estimate/foot_position", "m", (2, 3)),
        Column("estimate/foot_wrench", "N, N m", (2, 6)),
        Column("estimate/stepping", "1"),
        Column("estimate/trust", "1"),
        Column("estimate/tare", "kg, kg m, kg m", (3,)),
        Column("estimate/tare_ticks", "1"),
        Column("estimate/hand_tare", "kg", (2,)),
        Column("estimate/extra_friction", "1"),
        Column("estimate/wrench_bias", "N, N m", (6,)),
        Column("estimate/friction_offset", "N m", (joint_count,)),
        Column("estimate/force_std", "N", (site_count, 3)),
        Column("target/position", "m", (site_count, 3)),
        Column("target/residual_shift", "m", (site_count, 3)),
        Column("operator/velocity", "m/s, m/s, rad/s", (3,)),
        Column("operator/squat", "m"),
        Column("operator/lean", "rad"),
        Column("operator/hand_stiffness", "N/m"),
        Column("operator/pelvis_stiffness", "N/m"),
        Column("operator/follow", "1"),
        Column("operator/posture", "rad", per_joint),
        Column("operator/legs", "m, rad, 1, Hz", (LEG_SIZE,)),
        Column("operator/bandwidth", "rad/s"),
        Column("operator/pose_time_s", "s", dtype="<f8"),
        Column("motor/q", "rad", per_joint),
        Column("motor/dq", "rad/s", per_joint),
        Column("motor/kp", "N m/rad", per_joint),
        Column("motor/kd", "N m s/rad", per_joint),
        Column("motor/tau", "N m", per_joint),
        Column("motor/authority", "1"),
        Column("timing/compute_s", "s"),
        Column("timing/period_s", "s"),
        Column("mode", "1", dtype="u1"),
        Column("motor/balancing", "1", dtype="u1"),
        Column("guard/level", "1", dtype="u1"),
    )


def make_effector_columns(count: int) -> tuple[Column, ...]:
    """Return the measured and the commanded closures of a robot with `count` end-effector joints."""
    return tuple(Column(f"{group}/end_effector", "1", (count,)) for group in ("state", "motor") if count)


TRUTH_COLUMNS = tuple(Column(f"truth/{key}", units, shape) for key, (shape, units) in TRUTH_SIGNALS.items())
"""The additional columns of a twin."""


def make_row_dtype(columns: Iterable[Column]) -> np.dtype:
    """Return the packed record type of rows with these columns."""
    return np.dtype([(column.name, column.dtype, column.shape) for column in columns])
