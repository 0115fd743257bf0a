"""Messages from a camera's process to its parent: MessagePack on standard output, each after its length."""

from collections.abc import Iterator
from typing import IO

import msgspec

_LENGTH_BYTES = 4


class CameraFrame(msgspec.Struct, frozen=True, tag=True):
    jpeg: bytes
    width: int
    height: int
    host_time_s: float
    """The capture time, on the clock of `time.time()` and of a row's `host_time_s`."""
    index: int
    """Increases with each captured frame."""


class CameraProblem(msgspec.Struct, frozen=True, tag=True):
    text: str
    """Why no frames arrive or none are recorded; empty once that has ended."""


def encode_message(message: CameraFrame | CameraProblem) -> bytes:
    payload = msgspec.msgpack.encode(message)
    return len(payload).to_bytes(_LENGTH_BYTES) + payload


def read_messages(pipe: IO[bytes]) -> Iterator[CameraFrame | CameraProblem]:
    """Yield messages until `pipe` closes."""
    decoder = msgspec.msgpack.Decoder(CameraFrame | CameraProblem)
    while (length := int.from_bytes(pipe.read(_LENGTH_BYTES))) and len(
        payload := pipe.read(length)
    ) == length:
        yield decoder.decode(payload)
