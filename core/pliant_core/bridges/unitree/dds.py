"""The part of CycloneDDS' C API that the bridge uses. Samples are NumPy records laid out as the C structs."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int16, c_size_t, c_void_p

import numpy as np

from pliant_core.bridges.unitree.library import load_library
from pliant_core.interfaces.errors import PliantError

XCDR1 = 0
"""The data representation that every DDS version reads."""
IGNORE_LOCAL_PARTICIPANT = 1


class DdsError(PliantError):
    """A CycloneDDS call returned an error code."""


class _SampleInfo(ctypes.Structure):
    """`dds_sample_info_t`. `tail` is larger than the fields after `valid_data`, which are not read."""

    _fields_ = (("states", ctypes.c_uint32 * 3), ("valid_data", ctypes.c_bool), ("tail", ctypes.c_int64 * 16))


class _Sequence(ctypes.Structure):
    """`dds_sequence_t`, and so also a struct whose only field is a sequence."""

    _fields_ = (
        ("maximum", ctypes.c_uint32),
        ("length", ctypes.c_uint32),
        ("buffer", c_void_p),
        ("release", ctypes.c_bool),
    )


class Participant:
    """A DDS domain with one participant. Its readers keep only the newest sample, and ignore its writers."""

    def __init__(self, domain_id: int, config_xml: str) -> None:
        self._library = library = load_library()
        library.dds_create_qos.restype = c_void_p
        library.dds_strretcode.restype = ctypes.c_char_p
        self._domain = self._call_function("dds_create_domain", domain_id, config_xml.encode())
        self._participant = self._call_function("dds_create_participant", domain_id, None, None)

    def create_topic(self, name: str, type_name: str, family: str = "unitree_hg") -> int:
        """Return the handle of a topic whose type is the struct `type_name` in the IDL file `family`."""
        descriptor = ctypes.c_char.in_dll(self._library, f"{family}_msg_dds__{type_name}_desc")
        return self._call_function(
            "dds_create_topic", self._participant, byref(descriptor), name.encode(), None, None
        )

    def create_writer(self, topic: int) -> int:
        """Return the handle of a new writer."""
        with self._create_qos() as qos:
            self._library.dds_qset_data_representation(qos, 1, byref(c_int16(XCDR1)))
            return self._call_function("dds_create_writer", self._participant, topic, qos, None)

    def create_reader(self, topic: int) -> int:
        """Return the handle of a new reader."""
        with self._create_qos() as qos:
            self._library.dds_qset_ignorelocal(qos, IGNORE_LOCAL_PARTICIPANT)
            return self._call_function("dds_create_reader", self._participant, topic, qos, None)

    def write_sample(self, writer: int, sample: np.ndarray) -> None:
        """Publish `sample`, an array of one C struct."""
        self._call_function("dds_write", writer, c_void_p(sample.ctypes.data))

    def take_sample(self, reader: int, dtype: np.dtype) -> np.ndarray | None:
        """Return the unread sample, if any, as a new array of one C struct whose padding is zero."""
        sample, info = np.zeros(1, dtype), _SampleInfo()
        count = self._call_function(
            "dds_take", reader, byref(c_void_p(sample.ctypes.data)), byref(info), c_size_t(1), 1
        )
        return sample if count and info.valid_data else None

    def write_sequence(self, writer: int, elements: np.ndarray) -> None:
        """Publish a struct whose only field is a sequence of `elements`."""
        sample = _Sequence(len(elements), len(elements), elements.ctypes.data, False)
        self._call_function("dds_write", writer, byref(sample))

    def take_sequence(self, reader: int, dtype: np.dtype) -> np.ndarray | None:
        """Return a copy of the elements of the unread sample, if any, whose only field is a sequence."""
        sample, info = _Sequence(), _SampleInfo()
        pointer = c_void_p(ctypes.addressof(sample))
        count = self._call_function("dds_take", reader, byref(pointer), byref(info), c_size_t(1), 1)
        content = ctypes.string_at(sample.buffer, sample.length * dtype.itemsize) if sample.buffer else b""
        self._library.dds_free(c_void_p(sample.buffer))
        return np.frombuffer(content, dtype) if count and info.valid_data else None

    def close(self) -> None:
        """Delete every entity, which tells the peers that they are gone."""
        self._library.dds_delete(self._domain)

    @contextmanager
    def _create_qos(self) -> Iterator[c_void_p]:
        qos = c_void_p(self._library.dds_create_qos())
        try:
            yield qos
        finally:
            self._library.dds_delete_qos(qos)

    def _call_function(self, function_name: str, *arguments: object) -> int:
        result: int = getattr(self._library, function_name)(*arguments)
        if result < 0:
            raise DdsError(f"{function_name} returned {self._library.dds_strretcode(result).decode()}")
        return result
