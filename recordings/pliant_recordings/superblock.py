"""The first 48 bytes of an HDF5 file, which record whether its writer closed it.

The layout is that of superblock version 3 in the HDF5 file format specification. h5py cannot clear the
flags that a killed writer leaves there, and refuses the file while they are set.
"""

import os
import struct
from dataclasses import dataclass

from pliant_core.files import HDF5_SIGNATURE

_START = HDF5_SIGNATURE + bytes([3, 8, 8])
_LAYOUT = struct.Struct("<11sBQQQQ")
_MASK = 0xFFFFFFFF


@dataclass(frozen=True)
class Superblock:
    is_unclosed: bool
    """A writer has the file open, or had when it died."""
    end: int
    """The file's length in bytes, as last flushed."""


def read_superblock(descriptor: int) -> Superblock | None:
    """Return None for a file that does not start with a superblock of the kind that Pliant writes."""
    block = os.pread(descriptor, _LAYOUT.size, 0)
    if len(block) < _LAYOUT.size or not block.startswith(_START):
        return None
    _, flags, _, _, end, _ = _LAYOUT.unpack(block)
    return Superblock(is_unclosed=bool(flags), end=end)


def mark_closed(descriptor: int) -> None:
    """Clear the writer's flags and extend the end-of-file address to the file's size, in a single write."""
    start, _, base, extension, end, root = _LAYOUT.unpack(os.pread(descriptor, _LAYOUT.size, 0))
    end = max(end, os.fstat(descriptor).st_size)
    os.ftruncate(descriptor, end)
    block = _LAYOUT.pack(start, 0, base, extension, end, root)
    os.pwrite(descriptor, block + struct.pack("<I", _compute_lookup3(block)), 0)


def _compute_lookup3(data: bytes) -> int:
    """Bob Jenkins' lookup3 hash, which HDF5 uses as the checksum of its metadata."""
    state = [(0xDEADBEEF + len(data)) & _MASK] * 3
    blocks = list(struct.iter_unpack("<3I", data + bytes(-len(data) % 12)))
    for number, words in enumerate(blocks, start=1):
        state = [(value + word) & _MASK for value, word in zip(state, words, strict=True)]
        if number < len(blocks):
            for step, bits in enumerate((4, 6, 8, 16, 19, 4)):
                a, b, c = step % 3, (step + 1) % 3, (step + 2) % 3
                state[a] = ((state[a] - state[c]) & _MASK) ^ _rotate_left(state[c], bits)
                state[c] = (state[c] + state[b]) & _MASK
    for step, bits in enumerate((14, 11, 25, 16, 4, 14, 24)):
        changed, other = (step + 2) % 3, (step + 1) % 3
        state[changed] = ((state[changed] ^ state[other]) - _rotate_left(state[other], bits)) & _MASK
    return state[2]


def _rotate_left(value: int, bits: int) -> int:
    return ((value << bits) | (value >> (32 - bits))) & _MASK
