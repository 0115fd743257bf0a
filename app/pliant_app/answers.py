"""Reads the operator's answers from standard input. Only input given after a prompt answers it."""

import fcntl
import os
import select
import struct
import sys
import termios
from contextlib import suppress

READ_BYTES = 4096


class AnswerReader:
    """A non-blocking line reader for a terminal, a pipe or a file. End of input is never an answer."""

    def __init__(self) -> None:
        self._partial_line = b""
        self._is_line_stale = False

    def discard_input(self) -> None:
        """Drop all input so far, and the rest of a line that it began. Call it just before a prompt."""
        with suppress(OSError, ValueError, termios.error):
            descriptor = sys.stdin.fileno()
            if os.isatty(descriptor):
                termios.tcflush(descriptor, termios.TCIFLUSH)
            [byte_count] = struct.unpack("i", fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)))
            while byte_count > 0 and (data := os.read(descriptor, min(byte_count, READ_BYTES))):
                byte_count -= len(data)
                self._split_lines(data)
        self._is_line_stale = bool(self._partial_line)

    def read_answers(self) -> list[str]:
        """Return the lines completed since the last call, in lower case and without quotes."""
        with suppress(OSError, ValueError):
            if select.select([sys.stdin], [], [], 0)[0]:
                lines = self._split_lines(os.read(sys.stdin.fileno(), READ_BYTES))
                if lines and self._is_line_stale:
                    lines, self._is_line_stale = lines[1:], False
                return [line.decode(errors="replace").strip(' "\r').lower() for line in lines]
        return []

    def _split_lines(self, data: bytes) -> list[bytes]:
        *lines, remainder = (self._partial_line + data).split(b"\n")
        self._partial_line = remainder[:READ_BYTES]
        return lines
