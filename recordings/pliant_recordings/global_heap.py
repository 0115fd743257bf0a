"""Validation of HDF5's global heap, which stores text attributes without a checksum.

HDF5 loops forever on a heap object whose header is zeroed, and returns zeroed text cut short. The layout is
that of the global heap in the HDF5 file format specification.
"""

import os
import re
import struct

SEARCH_BYTES = 1 << 20
"""The writer creates every attribute before the first row, so the heap collections start within this."""
MAX_COLLECTION_BYTES = 64 << 20
_COLLECTION_START = re.compile(b"GCOL\x01\0\0\0(.{8})", re.DOTALL)
_OBJECT_HEADER = struct.Struct("<H6xQ")
_CONTROL_BYTE = re.compile(b"[\x01-\x08\x0e-\x1f]")


def is_heap_intact(descriptor: int) -> bool:
    """Whether the objects of each heap collection fill it exactly, and no text contains a zero byte."""
    for match in _COLLECTION_START.finditer(os.pread(descriptor, SEARCH_BYTES, 0)):
        size = int.from_bytes(match[1], "little")
        if not 0 < size <= MAX_COLLECTION_BYTES:
            return False
        collection, offset = os.pread(descriptor, size, match.start()), len(match[0])
        while offset + _OBJECT_HEADER.size <= len(collection):
            index, length = _OBJECT_HEADER.unpack_from(collection, offset)
            if index == 0:  # The free space, which comes last and counts its own header.
                offset += length
                break
            offset += _OBJECT_HEADER.size
            content = collection[offset : offset + length]
            if b"\0" in content and not _CONTROL_BYTE.search(content):
                return False
            offset += length + -length % 8
        if not 0 <= size - offset < _OBJECT_HEADER.size:
            return False
    return True
