"""A live comparison in a process of its own, and the packets in which its rows come back."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
import zmq

from pliant_core.control.telemetry import Column, make_row_dtype
from pliant_core.interfaces.arrays import Array
from pliant_core.link.access import receive_frame
from pliant_core.link.sockets import bind_socket, bound_url, connect_socket, is_readable
from pliant_core.processes import ChildProcess
from pliant_twin.compare.gaps import GapReport

MAX_QUEUED_PACKETS = 50
"""Further packets are dropped, so that a slow window blocks nothing."""
STOP_TIMEOUT_S = 5.0


class Packet(msgspec.Struct, frozen=True):
    """A batch of rows, with its layout and the gaps so far."""

    columns: tuple[Column, ...]
    rows: bytes
    report: GapReport


class Publisher:
    """The sending socket in the comparison's process."""

    def __init__(self, url: str) -> None:
        self._socket = connect_socket(zmq.PUSH, url, sndhwm=MAX_QUEUED_PACKETS)

    def __call__(self, columns: tuple[Column, ...], rows: Array, report: GapReport) -> None:
        with suppress(zmq.Again):
            self._socket.send(msgspec.msgpack.encode(Packet(columns, rows.tobytes(), report)), zmq.NOBLOCK)


class CompareProcess:
    """Starts `pliant compare` beside a controller, and returns at once. Use it from one thread."""

    def __init__(
        self, controller_url: str, mode: str = "predict", twin: Path | None = None, policy: Path | None = None
    ) -> None:
        self.report: GapReport | None = None
        self._socket = bind_socket(zmq.PULL, "tcp://127.0.0.1:*", rcvhwm=MAX_QUEUED_PACKETS)
        options = {"controller": controller_url, "mode": mode, "twin-profile": twin, "policy": policy}
        options |= {"publish": bound_url(self._socket), "parent": str(os.getpid())}
        self._child = ChildProcess("compare", *(f"--{k}={v}" for k, v in options.items() if v))
        self.process = self._child.process

    def poll(self) -> Array | None:
        """Return the received rows, if any, and update `report`. It never blocks."""
        batches = []
        for _ in range(2 * MAX_QUEUED_PACKETS):
            if not is_readable(self._socket):
                break
            frame, is_authorized = receive_frame(self._socket)
            if is_authorized:
                packet = msgspec.msgpack.decode(frame, type=Packet)
                batches.append(np.frombuffer(packet.rows, make_row_dtype(packet.columns)))
                self.report = packet.report
        return np.concatenate(batches) if batches else None

    def describe_failure(self) -> str | None:
        """Return the cause of an abnormal exit in one line, or None."""
        return self._child.describe_failure()

    def close(self) -> None:
        """End the process, which closes its session first."""
        self._child.stop(STOP_TIMEOUT_S)
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
