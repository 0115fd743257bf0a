"""A bag's topics as streams, with the column names that PlotJuggler gives them."""

import array
import re
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.importing.bag_files import Topic, iterate_messages
from pliant_recordings.importing.mapping import Mapping
from pliant_recordings.importing.streams import Log, Stream, compute_period, list_table_columns
from pliant_recordings.tables import SpooledTable

BUFFERED_ROWS = 1024
MAX_STREAMS = 200
MAX_CLOCK_OFFSET_S = 1.0
"""Topics whose stamps differ by more than this from one another's are shifted onto the recorder's clock."""
FlatMessage = tuple[tuple[str, ...], list[float]]
"""The fields' names and their values."""


def _flatten_joint_state(message: Any) -> FlatMessage:
    joints = tuple(message.name)
    fields = tuple(
        name for name in ("position", "velocity", "effort") if len(getattr(message, name, ())) == len(joints)
    )
    names, order = _sort_joint_fields(joints, fields)
    return names, np.array([getattr(message, field) for field in fields], float).ravel()[order].tolist()


@lru_cache(64)
def _sort_joint_fields(joints: tuple[str, ...], fields: tuple[str, ...]) -> tuple[tuple[str, ...], Array]:
    """Return the columns' names in sorted order, and their indices in the concatenated fields."""
    names = [f"{joint}/{field}" for field in fields for joint in joints]
    return tuple(sorted(names)), np.argsort(names)


def _make_vector_flattener(*vectors: str) -> Callable[[Any], FlatMessage]:
    paths = [
        f"{vector}.{axis}" for vector in vectors for axis in ("xyzw" if vector == "orientation" else "xyz")
    ]
    names, get_values = tuple(path.replace(".", "/") for path in paths), attrgetter(*paths)
    return lambda message: (names, list(get_values(message)))


def _make_motor_flattener(slots_name: str, *fields: str) -> Callable[[Any], FlatMessage]:
    get_values, names_by_count = attrgetter(*fields), dict[int, tuple[str, ...]]()
    imu_fields = {"quaternion": 4, "gyroscope": 3, "accelerometer": 3} if slots_name == "motor_state" else {}

    def flatten_motors(message: Any) -> FlatMessage:
        slots = getattr(message, slots_name)
        if len(slots) not in names_by_count:
            names_by_count[len(slots)] = (
                *(f"{slots_name}[{index}]/{field}" for index in range(len(slots)) for field in fields),
                *(f"imu_state/{name}[{index}]" for name, size in imu_fields.items() for index in range(size)),
                "mode_pr",
            )
        values = [value for slot in slots for value in get_values(slot)]
        values += [value for name in imu_fields for value in getattr(message.imu_state, name)]
        return names_by_count[len(slots)], [*values, getattr(message, "mode_pr", 0)]

    return flatten_motors


FLATTENERS = {
    "JointState": _flatten_joint_state,
    "Imu": _make_vector_flattener("orientation", "angular_velocity", "linear_acceleration"),
    "WrenchStamped": _make_vector_flattener("wrench.force", "wrench.torque"),
    "LowState": _make_motor_flattener("motor_state", "q", "dq", "tau_est"),
    "LowCmd": _make_motor_flattener("motor_cmd", "q", "dq", "tau", "kp", "kd"),
}


class _TopicSpool:
    """The messages of one topic that have the same fields."""

    def __init__(self, topic_name: str, names: tuple[str, ...], scratch_directory: Path) -> None:
        self.topic_name = topic_name
        self.table = SpooledTable([f"{topic_name}/{name}" for name in names], scratch_directory)
        self._log_times_s, self._stamps_s = array.array("d"), array.array("d")
        self._is_tick = False
        self._rows: list[list[float]] = []

    def add_message(self, message: Any, log_time_ns: int, values: list[float]) -> None:
        self._log_times_s.append(log_time_ns / 1e9)
        if stamp := getattr(getattr(message, "header", None), "stamp", None):
            self._stamps_s.append(stamp.sec + getattr(stamp, "nanosec", getattr(stamp, "nsec", 0)) / 1e9)
        else:
            self._stamps_s.append(getattr(message, "tick", 0) / 1000)
            self._is_tick = True
        self._rows.append(values)
        if len(self._rows) == BUFFERED_ROWS:
            self.flush_rows()

    def flush_rows(self) -> None:
        if self._rows:
            self.table.append_rows(np.array(self._rows, float))
            self._rows.clear()

    def select_times(self) -> tuple[Array, float]:
        """Return the messages' stamps, or their log times if the stamps are unusable, and the offset to the latter."""
        log_times_s, stamps_s = np.frombuffer(self._log_times_s), np.frombuffer(self._stamps_s)
        is_usable = (stamps_s[1:] >= stamps_s[:-1]).all() and compute_period(stamps_s) > 0
        if not is_usable or (
            self._is_tick and not np.isclose(np.ptp(stamps_s), np.ptp(log_times_s), rtol=0.05)
        ):
            return log_times_s, 0.0
        return stamps_s, float(np.median(log_times_s - stamps_s))


def read_bag(path: Path, mapping: Mapping, scratch_directory: Path) -> Log:
    """Read the topics whose types are in `FLATTENERS`, and of those only `mapping.topics` if it names any."""
    log, spools, flatteners = Log(), dict[tuple[str, tuple[str, ...]], _TopicSpool](), {}
    required = {name.strip("/") for name in mapping.topics}

    def is_selected(topic: Topic) -> bool:
        flatteners[topic] = FLATTENERS.get(re.split(r"/|::|\.", topic.message_type)[-1].rstrip("_"))
        if not (is_read := flatteners[topic] and (not required or topic.name.strip("/") in required)):
            log.left_out.append(f"{topic.name} ({topic.message_type})")
        return bool(is_read)

    for topic, log_time_ns, message in iterate_messages(path, is_selected):
        try:
            names, values = flatteners[topic](message)  # type: ignore[misc]
        except (AttributeError, TypeError) as error:
            raise PliantError(
                f"In {path}, {topic.name} is another kind of {topic.message_type}: {error}."
            ) from error
        if names and (topic.name, names) not in spools:
            if len(spools) == MAX_STREAMS:
                raise PliantError(
                    f"{path} has over {MAX_STREAMS} topics or sets of joints; choose some with --topic."
                )
            spools[topic.name, names] = _TopicSpool(topic.name, names, scratch_directory)
        if names:
            spools[topic.name, names].add_message(message, log_time_ns, values)
    offsets_s = []
    for spool in spools.values():
        spool.flush_rows()
        times_s, offset_s = spool.select_times() if spool.table.row_count > 1 else (np.zeros(2), 0.0)
        if compute_period(times_s) > 0:
            columns = [column for column in list_table_columns(spool.table, path.stem) if column.has_numbers]
            log.streams.append(Stream(spool.topic_name, times_s, columns, is_asynchronous=True))
            offsets_s.append(offset_s)
        else:
            log.left_out.append(f"{spool.topic_name} (its time does not advance)")
    missing = required - {stream.name.strip("/") for stream in log.streams}
    if missing or not log.streams:
        raise PliantError(
            f"{path} has no {f'topic /{min(missing)}' if missing else 'topic'} of {', '.join(FLATTENERS)} messages; "
            f"it has {', '.join(log.left_out[:8]) or 'no others'}."
        )
    if np.ptp(offsets_s) > MAX_CLOCK_OFFSET_S:
        for stream, offset_s in zip(log.streams, offsets_s, strict=True):
            stream.times_s = stream.times_s + offset_s
    return log
