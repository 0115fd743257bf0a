"""A client of the controller, for the console, the recorder and scripts."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import msgspec
import numpy as np
import zmq

from pliant_core.control.intents import Intent
from pliant_core.control.messages import (
    HEARTBEAT_TIMEOUT_S,
    Closing,
    Description,
    Hello,
    Leave,
    Report,
    Role,
    Status,
)
from pliant_core.control.telemetry import make_row_dtype
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.sockets import connect_socket

ROW_PREFIX = b"\xc1"
"""Starts a frame that holds a row's bytes. MessagePack never uses it."""
HEARTBEAT_S = 0.25
MAX_FRAMES_PER_POLL = 2000


class ControllerClient:
    """Attaches to a controller, which need not be running yet. Use it from one thread.

    `send` and `poll(0)` never block. Polling is also the heartbeat, so a frozen window counts as lost.
    """

    def __init__(self, url: str, role: Role = "operator", *, rows: bool = True) -> None:
        self.url, self._hello = url, Hello(role, rows)
        self.description: Description | None = None
        self.status: Status | None = None
        self.closing: Closing | None = None
        """Set once the controller has sent `Closing`. A new controller then needs a new client."""
        self._decoder = msgspec.msgpack.Decoder(Report)
        self._dtype: np.dtype | None = None
        self._last_receive_s = self._last_hello_s = -np.inf
        # With `immediate`, an intent never waits in a queue for a controller that starts later. But it also
        # discards unread messages when the controller dies, which are the rows that a recorder needs most.
        immediate = role != "recorder"
        self._socket = connect_socket(
            zmq.DEALER, url, immediate=immediate, maxmsgsize=1 << 26, linger=200, reconnect_ivl=20
        )

    @property
    def is_attached(self) -> bool:
        """Whether a message arrived within `HEARTBEAT_TIMEOUT_S` and the controller has not closed."""
        return not self.closing and time.monotonic() - self._last_receive_s < HEARTBEAT_TIMEOUT_S

    def send(self, intent: Intent | Hello | Leave) -> bool:
        """Send an intent, and return whether there was a connection to send it on."""
        with suppress(zmq.Again):
            self._socket.send(msgspec.msgpack.encode(intent), zmq.NOBLOCK)
            return True
        return False

    def poll(self, timeout_s: float = 0.0) -> list[Report | Array]:
        """Return what has arrived, in order, with consecutive rows as one read-only structured array."""
        now = time.monotonic()
        if now - self._last_hello_s > HEARTBEAT_S and not self.closing and self.send(self._hello):
            self._last_hello_s = now
        wait_s = min(timeout_s, HEARTBEAT_S if self.is_attached else 0.02)
        if not self._socket.poll(round(1000 * wait_s)):
            return []
        self._last_receive_s = time.monotonic()
        messages: list[Report | Array] = []
        rows: list[bytes] = []
        with suppress(zmq.Again):
            for _ in range(MAX_FRAMES_PER_POLL):
                frame = self._socket.recv(zmq.NOBLOCK)
                if frame.startswith(ROW_PREFIX):
                    rows.append(frame[1:])
                else:
                    messages += [*self._decode_rows(rows), self._decode_report(frame)]
        return messages + self._decode_rows(rows)

    def wait(self, condition: Callable[[Status], object], timeout_s: float) -> Status:
        """Discard what arrives until the status meets a condition, and return that status."""
        deadline = time.monotonic() + timeout_s
        while time.monotonic() < deadline:
            for message in self.poll(0.05):
                if isinstance(message, Status) and condition(message):
                    return message
            if self.closing:
                raise PliantError(self.closing.reason)
        state = f"it is in {self.status.mode.label}. {self.status.prompt}" if self.status else "no answer."
        raise PliantError(f"Waited {timeout_s:g} s for the controller at {self.url}: {state}")

    def close(self) -> None:
        """Disconnect. The controller keeps running, in hold if this was its last operator."""
        if not self._socket.closed:
            self.send(Leave())
            self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decode_rows(self, rows: list[bytes]) -> list[Report | Array]:
        arrays: list[Report | Array] = []
        if rows and self._dtype is not None:
            arrays.append(np.frombuffer(b"".join(rows), self._dtype))
        rows.clear()
        return arrays

    def _decode_report(self, frame: bytes) -> Report:
        try:
            message: Report = self._decoder.decode(frame)
        except msgspec.DecodeError as error:
            raise PliantError(f"{self.url} is not a controller of this version: {error}") from error
        if isinstance(message, Description):
            self.description, self._dtype = message, make_row_dtype(message.columns)
        elif isinstance(message, Status):
            self.status = message
        elif isinstance(message, Closing):
            self.closing = message
            if self._hello.role != "recorder":  # A recorder disconnects after closing its files.
                self.send(Leave())
        return message
