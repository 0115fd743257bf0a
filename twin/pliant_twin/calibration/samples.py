"""The smoothed samples on which the equations of motion are fitted, from stretches of a log or a table of poses."""

import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from pliant_core.estimation.readings import SensorReading
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.calibration import Calibration
from pliant_recordings.column_names import split_unit, to_snake_case
from pliant_recordings.csv_layout import detect_layout
from pliant_recordings.csv_reader import read_csv
from pliant_twin.calibration.sensors import compute_play

SMOOTHING_S = 0.018
SAMPLE_PERIOD_S = 0.05
SLIDING_SPEED_RAD_S = 0.05
APPROACH_SLIDING = 0.7
"""How surely a joint that has stopped still works against the friction of its approach."""
_TORQUE_COLUMN = re.compile(r"(?:tau|torque|effort)_(?:(up|down)_)?(.+)")


@dataclass(frozen=True)
class Samples:
    """Each array has one row per sample."""

    readings: Array
    """(samples, 2) `SensorReading`: a tick earlier, by its derivatives, and then the sample."""
    direction: Array
    """-1 to 1: the share of each joint's friction that opposes it."""
    sliding: Array
    """0 to 1: how sure that is."""
    is_logged: Array
    """Per joint: its torque is there, and so are all the angles of its limb."""
    group: Array
    """The index of its stretch or pose. Samples of one group may share an error."""

    def select(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


def _assemble_samples(
    robot: Robot,
    signals: dict[str, Array],
    rates: dict[str, Array],
    direction: Array,
    sliding: Array,
    group: Array,
) -> Samples:
    """Fill what a partial log lacks: the stance for a joint, and an upright trunk at rest for the IMU."""
    is_logged = np.isfinite(signals["q"] + signals["tau"])
    for limb in (*robot.legs, *robot.arms):
        is_logged[:, limb] &= np.isfinite(signals["q"][:, limb]).all(axis=1, keepdims=True)
    readings = SensorReading.zeros((len(group), 2))
    readings["imu_quat_wxyz"], readings["accel"] = (1, 0, 0, 0), (0, 0, GRAVITY)
    for name, values in signals.items():
        values = np.where(np.isfinite(values), values, robot.stance if name == "q" else 0.0)
        readings[name][..., : values.shape[1]] = values[:, None]
    for name, values in rates.items():
        readings[name][:, 0, : values.shape[1]] -= TICK_S * np.nan_to_num(values)
    return Samples(readings, np.nan_to_num(direction), np.nan_to_num(sliding), is_logged, group)


def sample_stretches(robot: Robot, stretches: Array, period_s: float, sensors: Calibration) -> Samples:
    """Smooth (stretches, rows), with the gears' deflection and the speeds' lag of `sensors` taken out."""
    paths = {name: f"state/{name}" for name in SensorReading.dtype.names or ()}
    signals = {
        name: stretches[path].copy() for name, path in paths.items() if path in (stretches.dtype.names or ())
    }
    signals["q"] -= sensors.get_joint_vector(robot, "gear_compliance") * np.nan_to_num(signals["tau"])
    signals["q"] -= sensors.get_joint_vector(robot, "backlash") * compute_play(
        robot, np.nan_to_num(signals["tau"])
    )
    if (quat := signals.get("imu_quat_wxyz")) is not None:  # q and -q are one attitude, but have no mean.
        quat[:, 1:] *= np.cumprod(np.sign(np.sum(quat[:, 1:] * quat[:, :-1], axis=2, keepdims=True)), axis=1)
    signals = {
        name: gaussian_filter1d(values, SMOOTHING_S / period_s, axis=1, mode="nearest")
        for name, values in signals.items()
    }
    speed = np.gradient(signals["q"], period_s, axis=1) * (
        period_s <= SAMPLE_PERIOD_S
    )  # Slower rows are poses.
    signals["dq"] = np.where(np.isfinite(signals.get("dq", speed)), signals.get("dq", speed), speed)
    signals["dq"] += sensors.speed_filter_s * np.gradient(signals["dq"], period_s, axis=1)
    rates = {name: np.gradient(signals[name], period_s, axis=1) for name in ("dq", "gyro") if name in signals}
    margin = round(3 * SMOOTHING_S / period_s)
    rows = np.arange(margin, stretches.shape[1] - margin, max(round(SAMPLE_PERIOD_S / period_s), 1))

    def flatten_rows(values: Array) -> Array:
        return values[:, rows].reshape(-1, values.shape[2])

    direction = np.clip(flatten_rows(speed) / SLIDING_SPEED_RAD_S, -1, 1)
    sliding = np.clip(np.abs(flatten_rows(speed)) / SLIDING_SPEED_RAD_S - 0.5, 0, 1)
    flat_signals, flat_rates = (
        {name: flatten_rows(values) for name, values in each.items()} for each in (signals, rates)
    )
    return _assemble_samples(
        robot, flat_signals, flat_rates, direction, sliding, np.arange(len(stretches)).repeat(len(rows))
    )


def is_pose_table(path: Path) -> bool:
    """Whether a CSV file has angles and torques by joint name, and no time."""
    if path.suffix.lower() != ".csv" or not path.is_file() or path.stat().st_size > 10**7:
        return False
    header = [to_snake_case(name) for name in detect_layout(path).names or ()]
    has_time = any(re.search(r"time|stamp|^t$", name) for name in header)
    return (
        not has_time
        and any(name.startswith("q_") for name in header)
        and any(map(_TORQUE_COLUMN.match, header))
    )


def read_pose_table(robot: Robot, path: Path) -> Samples:
    """Read static poses of an upright robot: columns `q_JOINT`, and `tau_JOINT` or `tau_up_JOINT` and `tau_down_JOINT`.

    Up and down are the direction from which the pose was approached. A joint's name may leave out `_joint`, and
    also its side if the file's name has one.
    """
    header, rows = read_csv(path)
    sides = [side for side in SIDES if side in path.stem.lower()]
    prefix = f"{sides[0]}_" if len(sides) == 1 else ""
    indices = {name.removesuffix("_joint"): index for index, name in enumerate(robot.joints)}
    tables = {kind: np.full((len(rows), len(robot.joints)), np.nan) for kind in ("q", "up", "down", "")}
    for column, name in enumerate(to_snake_case(split_unit(name)[0]) for name in header or ()):
        torque = _TORQUE_COLUMN.match(name)
        if not (torque or name.startswith("q_")):
            continue
        kind, joint = (torque[1] or "", torque[2]) if torque else ("q", name[2:])
        joint = joint.removesuffix("_joint")
        if (index := indices.get(joint, indices.get(prefix + joint))) is None:
            raise PliantError(
                f'{path}: the column "{name}" names no joint; put left or right in it, or in the file name.'
            )
        if (
            header
            and (unit := split_unit(header[column])[1])
            and to_snake_case(unit).replace("_", "") not in ("rad", "nm")
        ):
            raise PliantError(
                f'{path}: the column "{name}" is in {unit}; angles are in rad, and torques in N m.'
            )
        if not (is_finite := np.isfinite(rows[:, column])).all():
            raise PliantError(f'{path}: pose {is_finite.argmin() + 1} has no number in the column "{name}".')
        tables[kind][:, index] = rows[:, column]
    if (outside := np.argwhere((tables["q"] < robot.lower - 0.3) | (tables["q"] > robot.upper + 0.3))).size:
        number, index = outside[0]
        raise PliantError(
            f"{path}: {robot.joints[index]} is {tables['q'][number, index]:g} in pose {number + 1}; angles are in rad."
        )
    signs = {
        kind: sign
        for kind, sign in (("up", 1.0), ("down", -1.0), ("", 0.0))
        if np.isfinite(tables[kind]).any()
    }
    signals = {
        "q": np.tile(tables["q"], (len(signs), 1)),
        "tau": np.concatenate([tables[kind] for kind in signs]),
    }
    direction = np.repeat(list(signs.values()), len(rows))[:, None] * np.ones(len(robot.joints))
    return _assemble_samples(
        robot,
        signals,
        {},
        direction,
        APPROACH_SLIDING * np.abs(direction),
        np.tile(np.arange(len(rows)), len(signs)),
    )
