"""The messages of ROS 1 bags, ROS 2 bags and MCAP files, decoded with no ROS installed."""

import json
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mcap.exceptions import McapError
from mcap.reader import make_reader
from rosbags import rosbag1, rosbag2
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, TypesysError, get_types_from_idl, get_types_from_msg, get_typestore
from zstandard import ZstdError

from pliant_core.interfaces.errors import PliantError

_READ_ERRORS = (
    *(rosbag1.ReaderError, rosbag2.ReaderError, SerdeError, TypesysError, McapError, ZstdError),
    *(struct.error, ValueError, KeyError, AssertionError, RuntimeError, EOFError, OverflowError, MemoryError),
)


@dataclass(eq=False)
class Topic:
    name: str
    message_type: str
    encoding: str
    """`ros1`, `cdr` or `json`."""
    definition: str
    """In ROS's msg or IDL syntax. Bags before ROS 2 Iron have none."""

    @cached_property
    def decode_message(self) -> Callable[[bytes], Any]:
        if self.encoding == "json":
            return lambda data: json.loads(data, object_hook=lambda fields: SimpleNamespace(**fields))
        package, *_, short_name = re.split(r"/|::|\.", self.message_type)
        message_type = f"{package}/msg/{short_name.rstrip('_')}"
        is_ros1 = self.encoding == "ros1"
        store = get_typestore(
            Stores.EMPTY if self.definition else Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE
        )
        if "module " in self.definition and "struct " in self.definition:
            for part in filter(str.strip, re.split(r"={80}\nIDL: .*\n", self.definition)):
                store.register(get_types_from_idl(part))
        else:
            store.register(
                get_types_from_msg(self.definition, message_type)
                if self.definition
                else _load_unitree_types()
            )
        if message_type not in store.fielddefs:
            raise PliantError(
                f"The bag has no definition of {message_type} for {self.name}; leave it out with --topic."
            )
        deserialize = store.deserialize_ros1 if is_ros1 else store.deserialize_cdr
        return lambda data: deserialize(data, message_type)


def iterate_messages(path: Path, is_selected: Callable[[Topic], bool]) -> Iterator[tuple[Topic, int, Any]]:
    """Yield the selected topics' messages in order, each with the time at which it was recorded, in ns."""
    read_messages = _read_mcap if path.suffix.lower() == ".mcap" else _read_rosbag
    try:
        for topic, log_time_ns, data in read_messages(path, is_selected):
            yield topic, log_time_ns, topic.decode_message(data)
    except _READ_ERRORS as error:
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        raise PliantError(f"{path} is damaged, truncated or not a bag: {cause[:200]}.") from error


def _read_rosbag(path: Path, is_selected: Callable[[Topic], bool]) -> Iterator[tuple[Topic, int, bytes]]:
    is_ros1 = path.suffix.lower() == ".bag"
    reader: Any = rosbag1.Reader(path) if is_ros1 else rosbag2.Reader(path)
    with reader:
        topics = {
            connection.id: Topic(
                connection.topic, connection.msgtype, "ros1" if is_ros1 else "cdr", connection.msgdef.data
            )
            for connection in reader.connections
        }
        if selected := [
            connection for connection in reader.connections if is_selected(topics[connection.id])
        ]:
            for connection, log_time_ns, data in reader.messages(selected):
                yield topics[connection.id], log_time_ns, data


def _read_mcap(path: Path, is_selected: Callable[[Topic], bool]) -> Iterator[tuple[Topic, int, bytes]]:
    topics: dict[int, Topic | None] = {}
    with path.open("rb") as file:
        for schema, channel, message in make_reader(file, validate_crcs=True).iter_messages():
            if channel.id not in topics:
                is_decodable = schema and channel.message_encoding in ("ros1", "cdr", "json")
                name, definition = (
                    (schema.name, schema.data.decode()) if schema and is_decodable else ("", "")
                )
                candidate = Topic(
                    channel.topic, name or channel.message_encoding, channel.message_encoding, definition
                )
                topics[channel.id] = candidate if is_selected(candidate) else None
            if topic := topics[channel.id]:
                yield topic, message.log_time, message.data


def _load_unitree_types() -> Any:
    """Return the bridge's `unitree_hg` types under their ROS names, which lack `dds_` and the final underscore."""
    idl = files("pliant_core.bridges.unitree").joinpath("unitree_hg.idl").read_text(encoding="utf-8")
    idl = re.sub(r"//.*|module dds_ \{|@final", "", idl).rstrip().removesuffix("};")
    idl = re.sub(r"(?<!struct )\b([A-Z]\w*)_\b", r"unitree_hg::msg::\1", idl)
    return get_types_from_idl(re.sub(r"(struct \w+)_\b", r"\1", idl).replace("octet", "uint8"))
