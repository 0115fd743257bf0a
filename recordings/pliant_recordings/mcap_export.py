"""A session as MCAP, with its messages in time order."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from mcap.writer import Writer

from pliant_recordings.number_formatting import format_json_numbers, iterate_formatted_rows
from pliant_recordings.progress import Progress
from pliant_recordings.session import Session
from pliant_recordings.signals import Channel

_LOG_LEVELS = {"gap": 3, "drift": 3, "limit": 3, "refused": 3, "trip": 4, "stop": 4, "fall": 4}
"""Foxglove's warning and error; other events are information, 2."""
_NULL_MEMBER = re.compile(rb'(?<=[{,])"(?:[^"\\]|\\.)*+":null,?')


@dataclass(frozen=True, eq=False)
class McapTopic:
    name: str
    encoding: str
    schema_name: str
    schema_encoding: str
    schema: bytes


McapMessage = tuple[int, McapTopic, bytes]
"""The time in ns since 1970, the topic and the encoded message."""
SceneSource = Callable[[Session, slice, int], Iterator[McapMessage]]
"""Takes the session, the rows and the time in ns of the session's 0 s, and yields messages in time order."""


def write_mcap(
    session: Session,
    path: Path,
    rows: slice,
    channels: list[Channel],
    scene: SceneSource | None,
    progress: Progress,
) -> None:
    origin_ns = _get_created_ns(session)
    sources = [
        _iterate_signals(session, rows, origin_ns, channels, progress),
        _iterate_events(session, rows, origin_ns),
    ]
    sources += [scene(session, rows, origin_ns)] if scene else []
    channel_ids: dict[McapTopic, int] = {}
    with path.open("wb") as file:
        writer = Writer(file)
        writer.start(library="pliant")
        writer.add_metadata("session", _build_metadata(session))
        for time_ns, topic, data in heapq.merge(*sources, key=itemgetter(0)):
            if topic not in channel_ids:
                schema_id = writer.register_schema(topic.schema_name, topic.schema_encoding, topic.schema)
                channel_ids[topic] = writer.register_channel(topic.name, topic.encoding, schema_id)
            writer.add_message(channel_ids[topic], time_ns, data, time_ns)
        writer.finish()


def _make_json_topic(name: str, schema_name: str, schema: dict) -> McapTopic:
    return McapTopic(f"/{name}", "json", schema_name, "jsonschema", msgspec.json.encode(schema))


def _iterate_signals(
    session: Session, rows: slice, origin_ns: int, channels: list[Channel], progress: Progress
) -> Iterator[McapMessage]:
    """Yield a JSON message per row and group of signals. A number that is not finite is left out.

    A channel's name is its path in the file: `state/q/torso_joint` is `q.torso_joint` of the topic `/state`.
    """
    trees: dict[str, dict] = defaultdict(dict)
    for index, channel in enumerate(channels):
        group, *keys = channel.name.split("/") if "/" in channel.name else ("session", channel.name)
        branch = trees[group]
        for key in keys[:-1]:
            branch = branch.setdefault(key, {})
        branch[keys[-1]] = index
    topics = [
        (
            _make_json_topic(group, f"pliant.{group}", _build_json_schema(tree, channels)),
            _build_json_template(tree),
            itemgetter(*_list_leaf_indices(tree)),
        )
        for group, tree in trees.items()
    ]
    for start, lines in iterate_formatted_rows(session, channels, rows, format_json_numbers, progress):
        times_ns = origin_ns + np.rint(1e9 * session.read_times(start, start + len(lines))).astype(np.int64)
        for time_ns, line in zip(times_ns.tolist(), lines, strict=True):
            cells, has_nulls = line.split(b","), b"n" in line
            for topic, template, get_cells in topics:
                data = template % get_cells(cells)
                yield time_ns, topic, _remove_nulls(data) if has_nulls and b":null" in data else data


def _remove_nulls(data: bytes) -> bytes:
    return _NULL_MEMBER.sub(b"", data).replace(b",}", b"}")


def _iterate_events(session: Session, rows: slice, origin_ns: int) -> Iterator[McapMessage]:
    topic = _make_json_topic("events", "foxglove.Log", _LOG_SCHEMA)
    for event in session.events:
        if rows.start <= session.row_at(event.elapsed_s) < rows.stop:
            time_ns = origin_ns + max(round(1e9 * event.elapsed_s), 0)
            message = {
                "timestamp": dict(zip(("sec", "nsec"), divmod(time_ns, 10**9), strict=True)),
                "level": _LOG_LEVELS.get(event.kind, 2),
                "message": event.text,
                "name": event.kind,
                "file": "",
                "line": 0,
            }
            yield time_ns, topic, msgspec.json.encode(message)


def _build_json_template(tree: dict | int) -> bytes:
    """Return a JSON object with a `%b` placeholder for each leaf of `tree`."""
    if isinstance(tree, int):
        return b"%b"
    members = (
        msgspec.json.encode(key).replace(b"%", b"%%") + b":" + _build_json_template(leaf)
        for key, leaf in tree.items()
    )
    return b"{" + b",".join(members) + b"}"


def _list_leaf_indices(tree: dict | int) -> list[int]:
    return (
        [tree]
        if isinstance(tree, int)
        else [index for leaf in tree.values() for index in _list_leaf_indices(leaf)]
    )


def _build_json_schema(tree: dict | int, channels: list[Channel]) -> dict[str, Any]:
    if isinstance(tree, int):
        return {"type": "number", "description": channels[tree].units}
    return {
        "type": "object",
        "properties": {key: _build_json_schema(leaf, channels) for key, leaf in tree.items()},
    }


def _get_created_ns(session: Session) -> int:
    try:
        return max(int(datetime.fromisoformat(session.header.created).timestamp()), 0) * 10**9
    except ValueError:
        return 0


def _build_metadata(session: Session) -> dict[str, str]:
    header = session.header
    return {
        "robot": header.robot_name,
        "source_kind": header.source_kind,
        "policy": header.policy,
        "task": session.task,
        "notes": msgspec.json.encode(session.notes).decode(),
        "scores": msgspec.json.encode(session.scores).decode(),
    }


_INTEGER, _STRING = {"type": "integer"}, {"type": "string"}
_LOG_SCHEMA = {
    "type": "object",
    "properties": {
        "timestamp": {"type": "object", "title": "time", "properties": {"sec": _INTEGER, "nsec": _INTEGER}},
        "level": _INTEGER,
        "message": _STRING,
        "name": _STRING,
        "file": _STRING,
        "line": _INTEGER,
    },
}
