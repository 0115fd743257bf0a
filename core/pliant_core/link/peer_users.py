"""Asks the kernel which user owns the other end of each local connection of this process."""

import ipaddress
import os
import socket
import struct
from contextlib import suppress
from pathlib import Path

NETLINK_SOCK_DIAG = 4
SOCK_DIAG_BY_FAMILY = 20
NLM_F_REQUEST = 1
TCP_ESTABLISHED = 1
"""The only state that counts: a closed socket reports uid 0, and a lookup may also match a listener."""
_REQUEST = struct.Struct("=IHH8xBB6x4s16s16s4x8s")
"""`nlmsghdr` and `inet_diag_req_v2`."""
_RESPONSE = struct.Struct("=4xH10xxB62xI")
"""The message type of `nlmsghdr`, and the state and uid of `inet_diag_msg`."""
_ANY_COOKIE = b"\xff" * 8

Address = tuple[str, int]


def find_peer_uids() -> dict[int, int]:
    """Return the peer's uid by file descriptor, for each Unix or loopback TCP connection."""
    uids = {}
    for descriptor in map(int, os.listdir("/proc/self/fd")):  # noqa: PTH208
        with suppress(OSError):  # It is not a connected socket, or has just been closed.
            connection = socket.socket(fileno=descriptor)
            try:
                if (uid := _find_peer_uid(connection)) is not None:
                    uids[descriptor] = uid
            finally:
                connection.detach()
    return uids


def _find_peer_uid(connection: socket.socket) -> int | None:
    if connection.type != socket.SOCK_STREAM:
        return None
    if connection.family == socket.AF_UNIX:
        return struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[1]
    if connection.family not in (socket.AF_INET, socket.AF_INET6):
        return None
    source, destination = connection.getpeername()[:2], connection.getsockname()[:2]
    if not ipaddress.ip_address(destination[0]).is_loopback:
        return None
    try:
        return query_sock_diag(connection.family, source, destination)
    except OSError:  # Embedded kernels and sandboxes may lack sock_diag.
        return search_tcp_table(connection.family, source, destination)


def query_sock_diag(family: int, source: Address, destination: Address) -> int | None:
    """Return the uid of the established TCP socket from `source` to `destination`, in constant time."""
    ports = struct.pack("!HH", source[1], destination[1])
    hosts = (socket.inet_pton(family, host) for host, _ in (source, destination))
    header = (_REQUEST.size, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, NETLINK_SOCK_DIAG) as kernel:
        kernel.send(_REQUEST.pack(*header, family, socket.IPPROTO_TCP, ports, *hosts, _ANY_COOKIE))
        response = kernel.recv(4096, socket.MSG_DONTWAIT)  # The kernel has answered before `send` returns.
    message_type, state, uid = _RESPONSE.unpack_from(response.ljust(_RESPONSE.size))
    if message_type != SOCK_DIAG_BY_FAMILY:
        raise OSError(f"sock_diag has no socket from {source} to {destination}")
    return uid if state == TCP_ESTABLISHED else None


def search_tcp_table(family: int, source: Address, destination: Address) -> int | None:
    """Return the same as `query_sock_diag` from /proc, which takes milliseconds."""

    def format_address(host: str, port: int) -> str:
        words = struct.iter_unpack("=I", socket.inet_pton(family, host))
        return f"{''.join(f'{word:08X}' for (word,) in words)}:{port:04X}"

    key = f" {format_address(*source)} {format_address(*destination)} {TCP_ESTABLISHED:02X} "
    table = Path("/proc/net/tcp6" if family == socket.AF_INET6 else "/proc/net/tcp").read_text()
    _, found, rest = table.partition(key)
    return int(rest.split(maxsplit=4)[3]) if found else None
