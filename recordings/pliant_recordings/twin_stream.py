"""A comparing twin's part of a session: its signals, and the packets in which they reach the recorder."""

from contextlib import suppress
from socket import gethostbyname
from typing import Literal
from urllib.parse import urlsplit

import msgspec
import zmq

from pliant_core.control.telemetry import TRUTH_COLUMNS, Column, make_standard_columns
from pliant_core.link.access import receive_frame
from pliant_core.link.messages import DECODE_ERRORS, LinkError
from pliant_core.link.sockets import bind_socket, bound_url, is_local, is_readable, normalize_url

PREFIX = "twin/"
GROUPS = (PREFIX, "gap/")
"""A live recording has these datasets from its start, with no rows until a twin runs."""
TWIN_SIGNALS = (
    "state/q",
    "state/dq",
    "state/tau",
    "estimate/base_position",
    "estimate/base_quat_wxyz",
    "estimate/wrench",
    "estimate/foot_wrench",
    "target/position",
    "truth/wrench",
)
"""The signals that a twin supplies. Without its own controller, the estimates and targets are NaN."""
TICK = Column("tick", "1", dtype="<i8")
TwinEvent = tuple[Literal["twin", "drift"], str]
"""Kind and text: which twin runs, or an alarm."""
MAX_QUEUED_PACKETS = 50
"""Further packets are dropped, without blocking the sender."""


class TwinRows(msgspec.Struct, frozen=True):
    """The twin's rows for some of the robot's ticks."""

    rows: bytes
    """Each is the robot's `TICK`, and then the columns of `make_twin_columns`."""
    events: tuple[TwinEvent, ...] = ()


def make_source_columns(joint_count: int) -> tuple[Column, ...]:
    """Return the columns of `TWIN_SIGNALS`."""
    return tuple(
        column for column in make_standard_columns(joint_count) + TRUTH_COLUMNS if column.name in TWIN_SIGNALS
    )


def make_twin_columns(joint_count: int) -> tuple[Column, ...]:
    """Return the columns of `GROUPS`. `twin/mirror` is 1 for a twin with its own controller, else 0."""
    return (
        *(
            Column(PREFIX + column.name, column.units, column.shape)
            for column in make_source_columns(joint_count)
        ),
        Column("twin/mirror", "1"),
        Column("gap/q", "rad", (joint_count,)),
        Column("gap/tau", "N m", (joint_count,)),
    )


class TwinReceiver:
    """The recorder's socket for a twin. It only receives, and what it receives never reaches the controller.

    It is on the controller's address if that is this machine's, and otherwise on loopback.
    """

    def __init__(self, controller_url: str) -> None:
        socket = None
        if not is_local(controller_url):
            with suppress(OSError, LinkError):
                host = gethostbyname(urlsplit(normalize_url(controller_url)).hostname or "")
                socket = bind_socket(zmq.PULL, f"tcp://{host}:*", rcvhwm=MAX_QUEUED_PACKETS)
        self._socket = socket or bind_socket(zmq.PULL, "tcp://127.0.0.1:*", rcvhwm=MAX_QUEUED_PACKETS)
        self.url = bound_url(self._socket)

    def receive_packets(self) -> list[TwinRows]:
        """Return the received packets, without blocking."""
        packets = []
        for _ in range(MAX_QUEUED_PACKETS):
            if not is_readable(self._socket):
                break
            frame, is_authorized = receive_frame(self._socket)
            if is_authorized:
                with suppress(*DECODE_ERRORS):
                    packets.append(msgspec.msgpack.decode(frame, type=TwinRows))
        return packets

    def close(self) -> None:
        self._socket.close()
