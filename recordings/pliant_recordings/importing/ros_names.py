"""What the fields of ROS and Unitree messages mean, however a tool has flattened their names."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from pliant_core.robot import Robot
from pliant_recordings.column_names import to_snake_case
from pliant_recordings.importing.streams import Column

WRENCH = "wrench"
"""The path of a force and moment in a sensor's own frame, which no standard signal holds."""
_QUANTITIES = {
    "position": "q",
    "pos": "q",
    "velocity": "dq",
    "vel": "dq",
    "effort": "tau",
    "torque": "tau",
    "tau_est": "tau",
}
_QUANTITY = "q|dq|kp|kd|tau|" + "|".join(_QUANTITIES)
_MOTOR_FIELD = re.compile(rf"(.*?)_?(?:motor|joint)s?(?:_?(state|cmd|command)s?)?_?(\d+)_({_QUANTITY})")
_MOTOR_ARRAY = re.compile(rf"(.*?)_?motors?(?:_?(state|cmd|command)s?)?_({_QUANTITY})_?(\d+)")
_UNITREE_IMU = re.compile(r"(.*?)_?imu(?:_state)?_(quaternion|gyroscope|accelerometer)_?(\d+)")
_ROS_IMU = re.compile(r"(.*?)_?(orientation|angular_velocity|linear_acceleration)_([xyzw])")
_WRENCH = re.compile(r"(.*?)_?wrench_(force|torque)_([xyz])")
_JOINT_STATE = re.compile(r"(.*[/.])([^/.]+)/(position|velocity|effort)")
_COMMAND_TOPIC = re.compile(r"cmd|command|target|desired|reference|setpoint")
_STANDARD_TOPICS = ("joint_states", "imu", "imu_data")
_IMU_PATHS = {
    **dict.fromkeys(("quaternion", "orientation"), "state/imu_quat_wxyz"),
    **dict.fromkeys(("gyroscope", "angular_velocity"), "state/gyro"),
    **dict.fromkeys(("accelerometer", "linear_acceleration"), "state/accel"),
}


@dataclass
class MessageField:
    """The columns of one topic that make up one signal."""

    topic: str
    path: str
    rank: int
    """Where topics compete for a signal, the lowest wins: 0 for Unitree's, 1 for a standard name, else 2."""
    has_motor_slots: bool
    """Whether `columns` is keyed by motor slot, and not by index in the signal."""
    columns: dict[int, Column] = field(default_factory=dict)


def find_message_fields(columns: list[Column], robot: Robot) -> list[MessageField]:
    """Return the recognised fields, in order of rank and then of falling message count."""
    joints = {to_snake_case(joint).removesuffix("_joint"): index for index, joint in enumerate(robot.joints)}
    fields: dict[tuple[str, str, str], MessageField] = {}
    paths_by_topic = defaultdict(set)
    for column in columns:
        if not (parsed := _parse_column(column, joints)):
            continue
        topic, path, index, is_unitree = parsed
        topic = to_snake_case(column.file) if topic in ("", "field") else topic
        rank = 0 if is_unitree else 1 if topic in _STANDARD_TOPICS else 2
        has_motor_slots = is_unitree and path not in _IMU_PATHS.values()
        fields.setdefault(
            (column.file, topic, path), MessageField(topic, path, rank, has_motor_slots)
        ).columns[index] = column
        paths_by_topic[topic].add(path)
    # A pose has an orientation too.
    found = [
        item
        for item in fields.values()
        if item.path != "state/imu_quat_wxyz"
        or item.rank == 0
        or "imu" in item.topic
        or "state/gyro" in paths_by_topic[item.topic]
    ]
    return sorted(
        found, key=lambda item: (item.rank, -max(column.row_count for column in item.columns.values()))
    )


def _parse_column(column: Column, joints: dict[str, int]) -> tuple[str, str, int, bool] | None:
    """Return the topic, the signal's path, the index or motor slot, and whether the message is Unitree's."""
    if match := _MOTOR_FIELD.fullmatch(column.key):
        topic, kind, slot, quantity = match.groups()
    elif match := _MOTOR_ARRAY.fullmatch(column.key):
        topic, kind, quantity, slot = match.groups()
    if match:
        is_command = kind in ("cmd", "command") or quantity in ("kp", "kd") or _COMMAND_TOPIC.search(topic)
        return (
            topic,
            f"{'motor' if is_command else 'state'}/{_QUANTITIES.get(quantity, quantity)}",
            int(slot),
            True,
        )
    if match := _UNITREE_IMU.fullmatch(column.key):
        # Only Unitree's `imu_state` is known to be scalar-first.
        is_ordered = match[2] != "quaternion" or "imu_state" in column.key or "low" in match[1]
        return (match[1], _IMU_PATHS[match[2]], int(match[3]), True) if is_ordered else None
    if (match := _ROS_IMU.fullmatch(column.key)) and not re.search(r"pose|twist", match[1]):
        axes = "wxyz" if match[2] == "orientation" else "xyz"
        return (match[1], _IMU_PATHS[match[2]], axes.index(match[3]), False) if match[3] in axes else None
    if match := _WRENCH.fullmatch(column.key):
        return match[1], WRENCH, 3 * (match[2] == "torque") + "xyz".index(match[3]), False
    if (match := _JOINT_STATE.fullmatch(column.name)) and (
        joint := to_snake_case(match[2]).removesuffix("_joint")
    ) in joints:
        topic = to_snake_case(match[1])
        group = "motor" if _COMMAND_TOPIC.search(column.file if topic == "field" else topic) else "state"
        return topic, f"{group}/{_QUANTITIES[match[3]]}", joints[joint], False
    return None
