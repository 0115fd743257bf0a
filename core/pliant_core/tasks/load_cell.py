"""A force gauge that another program streams over ZeroMQ."""

import math
import time

import msgspec
import zmq

from pliant_core.link.messages import DECODE_ERRORS
from pliant_core.link.sockets import HEARTBEAT_OPTIONS, connect_socket, is_readable

MAX_READING_AGE_S = 0.25
MAX_MESSAGES_PER_READ = 200


class Load(msgspec.Struct):
    """One message of the stream: a MessagePack map in one frame, from a PUB socket."""

    force_n: float


class LoadCell:
    """Keeps the newest reading."""

    def __init__(self, url: str) -> None:
        self._socket = connect_socket(zmq.SUB, url, **HEARTBEAT_OPTIONS)
        self._socket.subscribe(b"")
        self._force_n, self._last_reading_s = 0.0, -math.inf

    def read_force(self) -> float | None:
        """Return the force in N, or None if no valid reading is fresh. It never blocks."""
        for _ in range(MAX_MESSAGES_PER_READ):
            if not is_readable(self._socket):
                break
            try:
                force_n = msgspec.msgpack.decode(self._socket.recv(), type=Load).force_n
            except DECODE_ERRORS:
                continue
            if math.isfinite(force_n):
                self._force_n, self._last_reading_s = force_n, time.monotonic()
        return self._force_n if time.monotonic() - self._last_reading_s < MAX_READING_AGE_S else None

    def close(self) -> None:
        """Close the socket."""
        self._socket.close()
