"""Assigns the columns of a foreign log to a session's channels."""

import difflib
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np

from pliant_core.control.telemetry import TRUTH_COLUMNS, make_standard_columns
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import SITES, Robot
from pliant_recordings.column_names import to_snake_case
from pliant_recordings.importing.mapping import Mapping
from pliant_recordings.importing.ros_names import WRENCH, MessageField, find_message_fields
from pliant_recordings.importing.streams import Column, Log
from pliant_recordings.signals import Channel, Signal, make_axis_labels

XYZW = "state/imu_quat_xyzw"
"""Not stored: its channels are those of `state/imu_quat_wxyz`, in the other order."""
_ALIASES = {
    "state/q": "q qpos pos position positions angle angles",
    "state/dq": "dq qvel qd vel velocity velocities",
    "state/tau": "tau tau_est torque torques effort efforts",
    "motor/q": "target_dof target target_q q_target q_des q_cmd target_pos pos_target",
    "motor/kp": "kp",
    "motor/kd": "kd",
    "state/gyro": "gyro gyroscope imu_gyro",
    "state/accel": "accel accelerometer imu_accel",
    "state/imu_quat_wxyz": "imu_quat_wxyz quat_wxyz",
    XYZW: "imu_quat_xyzw quat_xyzw",
}
ALIASES = {alias: path for path, aliases in _ALIASES.items() for alias in aliases.split()}
_DEGREES = {"deg": "rad", "degrees": "rad", "°": "rad", "deg/s": "rad/s", "°/s": "rad/s"}


UNITREE_SLOT_COUNT = 35
"""`LowState` and `LowCmd` have this many motors, of which a robot uses the first."""


@dataclass
class PlannedSignal:
    """Where each channel of a signal comes from."""

    shape: tuple[int, ...]
    dtype: np.dtype
    units: str
    sources: dict[int, tuple[Column, int, float]] = field(default_factory=dict)
    """By index in a flattened row: the column, the index in its source's row, and the scale."""
    defaults: Array = field(init=False)
    """The values of the other channels: a mapping's constants, or NaN."""

    def __post_init__(self) -> None:
        self.defaults = np.full(math.prod(self.shape), np.nan)


class ColumnAssignment:
    """Assigns columns to signals: by the mapping, as ROS fields, then by name. The rest go under `extra/`."""

    def __init__(self, robot: Robot, mapping: Mapping, log: Log) -> None:
        self.signals: dict[str, PlannedSignal] = {}
        self.origins: dict[str, str] = {}
        """For each channel or extra signal that was filled, the log's name for it."""
        self._robot, self._mapping, self._log = robot, mapping, log
        self._miscounted = ""
        """Describes numbered columns that have a known name but the wrong count."""
        self._standard_signals = {
            column.name: Signal(
                path=column.name,
                shape=column.shape,
                dtype=np.dtype("<f4"),
                units=column.units,
                labels=make_axis_labels(column.name, column.shape, robot.joints, SITES),
            )
            for column in (*make_standard_columns(len(robot.joints)), *TRUTH_COLUMNS)
            if "/" in column.name and column.dtype == "<f4"
        }
        self._targets: dict[str, list[Channel]] = defaultdict(list)
        for signal in self._standard_signals.values():
            for channel in signal.list_channels():
                parts = channel.name.split("/")
                for depth in range(2, len(parts) + 1):
                    self._targets["/".join(parts[:depth])].append(channel)
        self._targets[XYZW] = [self._targets["state/imu_quat_wxyz"][position] for position in (1, 2, 3, 0)]
        if unknown := [name for name in mapping.joints or () if name not in robot.joints]:
            raise PliantError(f'The mapping lists "{unknown[0]}", which is not a joint of {robot.name}.')
        for path, signal in self._standard_signals.items():
            if mapping.joints and signal.labels == (robot.joints,):
                self._targets[path] = [self._targets[f"{path}/{joint}"][0] for joint in mapping.joints]
        self._targets = dict(self._targets)

    def assign_columns(self, source: Path) -> None:
        columns = [column for stream in self._log.streams for column in stream.columns]
        used = {
            column
            for item in self._mapping.signals.items()
            for column in self._assign_mapped_columns(columns, *item)
        }
        for target, value in self._mapping.constants.items():
            self._assign_constant(target, value)
        rest = self._assign_named_columns(self._assign_message_fields([c for c in columns if c not in used]))
        if not self.signals:
            names = ", ".join(column.name for column in columns[:6])
            cause = self._miscounted or f"No column of {source} is known by its name ({names})"
            raise PliantError(
                f"{cause}; {'choose another --robot, or ' * bool(self._miscounted)}give a --mapping file."
            )
        self._log.warnings += [f"{self._miscounted}, so they stay unmapped."] * bool(self._miscounted)
        for column in rest:
            if column.key.endswith("mode_pr") and column.read_sample().any():
                self._log.warnings.append(
                    f"{column.name} is 1, so the ankles' values are the rods', not pitch and roll."
                )
            self._add_extra_signal(column.key, [column], column.shape, column.name_and_unit[1] or "unknown")

    def _assign_constant(self, target: str, value: float | list[float]) -> None:
        channels = self._get_target_channels(target)
        values = [value] * len(channels) if isinstance(value, float) else value
        self._require_width(f"constant {target}", len(values), channels)
        for channel, number in zip(channels, values, strict=True):
            signal = self._claim_channel(channel, f"constant {target}")
            signal.defaults[channel.column] = number * self._get_unit_scale("", "", channel)

    def _assign_message_fields(self, columns: list[Column]) -> list[Column]:
        """Return the columns that are left. Those of a topic that lost to another become extra signals."""
        used: set[Column] = set()
        chosen_fields: dict[str, MessageField] = {}
        for item in find_message_fields(columns, self._robot):
            ordered = [item.columns[index] for index in sorted(item.columns)]
            channels = self._standard_signals[item.path].list_channels() if item.path != WRENCH else []
            if item.path == WRENCH:
                if len(ordered) == 6:
                    self._add_extra_signal(
                        f"{item.topic.removesuffix('_wrench')}_wrench", ordered, (6,), "N, N m"
                    )
                    used.update(ordered)
                continue
            if item.has_motor_slots:
                channels = self._targets[item.path]
                pairs = list(
                    zip(channels, self._select_numbered_columns(item.columns, channels), strict=False)
                )
            else:
                pairs = [
                    (channels[index], column)
                    for index, column in item.columns.items()
                    if index < len(channels)
                ]
            if item.path == "state/imu_quat_wxyz" and not any(
                column.read_sample().any() for column in ordered
            ):
                self._log.left_out.append(f"the orientation of {item.topic}, which is zero")
            elif taken := next((channel for channel, _ in pairs if channel.name in self.origins), None):
                self._resolve_conflict(item, chosen_fields.get(taken.name), taken, ordered)
            elif not pairs:
                continue
            else:
                for channel, column in pairs:
                    self._fill_channels([channel], [column])
                    chosen_fields[channel.name] = item
            used.update(ordered)
        return [column for column in columns if column not in used]

    def _resolve_conflict(
        self, item: MessageField, chosen_field: MessageField | None, channel: Channel, columns: list[Column]
    ) -> None:
        if chosen_field and chosen_field.rank == 2:
            raise PliantError(
                f'Both "{self.origins[channel.name]}" and "{columns[0].name}" look like {item.path}; '
                "choose with --topic or in a mapping file."
            )
        name = f"{item.topic}_{item.path.partition('/')[2]}"
        path = self._add_extra_signal(name, columns, (len(columns),), self._standard_signals[item.path].units)
        self._log.warnings.append(
            f"{item.path} comes from {chosen_field.topic if chosen_field else 'the mapping'}; {item.topic}'s is {path}."
        )

    def _assign_named_columns(self, columns: list[Column]) -> list[Column]:
        """Return the columns that are left."""
        assigned = set(self.origins)
        numbered: dict[tuple[str, str], dict[int, Column]] = defaultdict(dict)
        rest = []
        for column in columns:
            channels = self._match_by_name(column)
            if channels and not assigned.intersection(channel.name for channel in channels):
                self._fill_channels(channels, [column])
            elif not column.shape and (match := re.fullmatch(r"(.*?)_?(\d+|(?<=waist).*)", column.key)):
                index = int(match[2]) if match[2].isdigit() else 0
                stem = match[1] if match[2].isdigit() else column.key.removesuffix("_w")
                if numbered[column.file, stem].setdefault(index, column) is not column:
                    rest.append(column)
            else:
                rest.append(column)
        for (file, stem), group in numbered.items():
            channels = self._match_numbered_columns(stem, file)
            is_free = channels and not any(channel.name in self.origins for channel in channels)
            if is_free and (selected := self._select_numbered_columns(group, channels)):
                self._fill_channels(channels, selected)
            else:
                rest += [group[index] for index in sorted(group)]
        return rest

    def _select_numbered_columns(self, group: dict[int, Column], channels: list[Channel]) -> list[Column]:
        """Return the columns for `channels` in order, or none if they do not count up to their number."""
        ordered = [group[index] for index in sorted(group)]
        if min(group) in (0, 1) and max(group) - min(group) + 1 == len(group):
            if len(group) == len(channels):
                return ordered
            if self._has_spare_slots(ordered, channels):
                return ordered[: len(channels)]
        self._miscounted = self._miscounted or (
            f'"{ordered[0].name}" to "{ordered[-1].name}" are {len(group)} columns where {channels[0].path} of '
            f"{self._robot.name} takes {len(channels)}"
        )
        return []

    def _has_spare_slots(self, columns: list[Column], channels: list[Channel]) -> bool:
        """Return whether `columns` are Unitree's motor slots. Raise if a larger robot filled them."""
        count = len(channels)
        if (
            sum(column.width for column in columns) != UNITREE_SLOT_COUNT
            or not len(self._robot.joints) == count < UNITREE_SLOT_COUNT
        ):
            return False
        if channels[0].path == "state/q":
            angles = np.hstack([np.nan_to_num(column.read_sample()).any(axis=0) for column in columns])
            used_count = int(np.flatnonzero(angles).max(initial=0)) + 1
            message = (
                f'"{columns[0].name}" uses {used_count} motor slots where {self._robot.name} has {count}'
            )
            if count < used_count < UNITREE_SLOT_COUNT:
                raise PliantError(
                    f"{message}; choose another --robot, or list the columns in a mapping file."
                )
            self._log.warnings += [f"{message}; the first {count} are imported."] * (used_count > count)
        return True

    def _get_target_channels(self, name: str) -> list[Channel]:
        if name not in self._targets:
            suggestions = difflib.get_close_matches(name, self._targets, n=1)
            raise PliantError(
                f'The mapping names "{name}", which is not a signal; try {(suggestions or ["state/q"])[0]}.'
            )
        return self._targets[name]

    def _assign_mapped_columns(
        self, columns: list[Column], target: str, names: str | list[str]
    ) -> list[Column]:
        channels, mapped = self._get_target_channels(target), []
        for name in [names] if isinstance(names, str) else names:
            matches = [c for c in columns if name in (c.name, f"{c.file}:{c.name}")] or [
                c for c in columns if to_snake_case(name) in (to_snake_case(c.name), c.key)
            ]
            if len(matches) > 1:
                raise PliantError(
                    f'Several columns are called "{name}"; write "{matches[0].file}:{matches[0].name}".'
                )
            if not matches:
                suggestions = difflib.get_close_matches(name, [column.name for column in columns], n=1)
                advice = f"; try {suggestions[0]}" if suggestions else ""
                raise PliantError(f'The mapping asks for "{name}", for which the log has no numbers{advice}.')
            mapped += matches
        self._fill_channels(channels, mapped)
        return mapped

    def _match_by_name(self, column: Column) -> list[Channel]:
        """Return the channels that match a Pliant path, an alias, or an alias with a joint or an axis."""
        if exact := self._targets.get(column.name_and_unit[0]):
            return exact
        if column.width > 1:
            return self._targets.get(_resolve_alias(column.key), [])
        key = f"_{column.key}_"
        for joint in sorted(self._robot.joints, key=len, reverse=True):
            short = f"_{to_snake_case(joint).removesuffix('_joint')}_"
            if short in key:
                rest = key.replace(short, "_").replace("_joint_", "_").strip("_")
                return self._targets.get(f"{_resolve_alias(rest or to_snake_case(column.file))}/{joint}", [])
        stem, _, axis = column.key.rpartition("_")
        path = "state/imu_quat_wxyz" if stem == "imu_quat" else _resolve_alias(stem)
        return self._targets.get(f"{path}/{axis}", []) if axis.isalpha() else []

    def _match_numbered_columns(self, stem: str, file: str) -> list[Channel]:
        """Find the channels of numbered columns such as `q_0` or `left_arm_positions.q_1`."""
        for limb, joints in msgspec.structs.asdict(self._robot.profile.limbs).items():
            if stem.startswith(limb):
                paths = {_resolve_alias(word) for word in stem.removeprefix(limb).split("_") if word}
                path = "".join(paths or {_resolve_alias(to_snake_case(file))}) if len(paths) < 2 else ""
                return [channel for joint in joints for channel in self._targets.get(f"{path}/{joint}", [])]
        return self._targets.get(_resolve_alias(stem), [])

    def _fill_channels(self, channels: list[Channel], columns: list[Column]) -> None:
        flat = [(column, column.offset + index) for column in columns for index in range(column.width)]
        if not self._has_spare_slots(columns, channels):
            name = columns[0].name if len(columns) == 1 else f"The list for {channels[0].path}"
            self._require_width(name, len(flat), channels)
        for channel, (column, offset) in zip(channels, flat, strict=False):
            scale = self._get_unit_scale(column.name, column.name_and_unit[1].lower(), channel)
            self._claim_channel(channel, column.name).sources[channel.column] = column, offset, scale

    def _require_width(self, name: str, width: int, channels: list[Channel]) -> None:
        if width != len(channels):
            raise PliantError(
                f"{name} has {width} columns where {channels[0].path} of {self._robot.name} takes {len(channels)}; "
                "choose another --robot, or list the joints in a mapping file."
            )

    def _claim_channel(self, channel: Channel, origin: str) -> PlannedSignal:
        if channel.name in self.origins:
            raise PliantError(
                f'Both "{self.origins[channel.name]}" and "{origin}" look like {channel.name}; '
                "choose one in a mapping file."
            )
        self.origins[channel.name], standard = origin, self._standard_signals[channel.path]
        return self.signals.setdefault(
            channel.path, PlannedSignal(standard.shape, standard.dtype, standard.units)
        )

    def _get_unit_scale(self, name: str, unit: str, channel: Channel) -> float:
        if not unit:
            return (
                math.pi / 180
                if self._mapping.angle_unit == "deg" and channel.units in _DEGREES.values()
                else 1.0
            )
        if _DEGREES.get(unit) == channel.units:
            return math.pi / 180
        if re.sub(r"[ ·*.^]", "", unit.replace("²", "2")) != re.sub(r"[ ^]", "", channel.units.lower()):
            raise PliantError(f'"{name}" is in {unit}, but {channel.path} takes {channel.units}.')
        return 1.0

    def _add_extra_signal(self, name: str, columns: list[Column], shape: tuple[int, ...], units: str) -> str:
        path = f"extra/{name or 'unnamed'}"
        if path in self.signals:
            path += f"_{to_snake_case(columns[0].file)}"
        while path in self.signals:
            path += "_"
        dtype = columns[0].dtype.newbyteorder("=") if columns[0].dtype.itemsize >= 4 else np.dtype("<f4")
        flat = [(column, column.offset + index, 1.0) for column in columns for index in range(column.width)]
        self.signals[path], self.origins[path] = (
            PlannedSignal(shape, dtype, units, dict(enumerate(flat))),
            columns[0].name,
        )
        return path


def _resolve_alias(key: str) -> str:
    return ALIASES.get(key) or ALIASES.get(re.sub(r"^(joint|dof|state)s?_", "", key), "")
