"""ZeroMQ sockets that are plain on loopback and need CURVE keys anywhere else."""

import ipaddress
import re
from typing import Any

import zmq

from pliant_core.link.access import create_zap_domain
from pliant_core.link.keys import read_key
from pliant_core.link.messages import LinkError

MAX_MESSAGE_BYTES = 1 << 20
"""Bytes. A peer that sends more is disconnected."""
HEARTBEAT_OPTIONS: dict[str, Any] = {
    "heartbeat_ivl": 500,
    "heartbeat_timeout": 2000,
    "heartbeat_ttl": 3000,
    "connect_timeout": 2000,
    "handshake_ivl": 4000,
    "rcvhwm": 0,
}
"""Options, in ms, with which a connecting socket drops a peer that vanished without closing, and reconnects.

The receive queue must be unbounded: libzmq 4.3.5 stops reading when it is full, and then aborts the process
if a heartbeat is due on a connection that the peer has reset. So a bound socket, which needs the bound, sets none.
"""
_EVENTS, _POLLIN = int(zmq.EVENTS), int(zmq.POLLIN)
_TCP = re.compile(r"(?:tcp://)?(?P<host>\[[0-9a-fA-F:.]+\]|[\w.*-]+):(?P<port>\d{1,5}|\*)/?", re.IGNORECASE)


def normalize_url(url: str) -> str:
    """Validate a user's address, and return it in ZeroMQ's format."""
    url = url.strip()
    if url.startswith(("ipc://", "inproc://")):
        return url
    match = _TCP.fullmatch(url)
    if not match or (match["port"] != "*" and int(match["port"]) > 65535):
        raise LinkError(f'"{url}" is not an address; write it like tcp://127.0.0.1:7450.')
    host = "127.0.0.1" if match["host"].lower() == "localhost" else match["host"]
    return f"tcp://{host}:{match['port']}"


def is_local(url: str) -> bool:
    """Return whether `url` is reachable only from this machine."""
    match = _TCP.fullmatch(normalize_url(url))
    if not match:
        return True
    try:
        return ipaddress.ip_address(match["host"].strip("[]")).is_loopback
    except ValueError:
        return False


def bind_socket(kind: int, url: str, *, secure: bool = False, **options: int) -> zmq.Socket:
    """Bind a socket, with `options` such as `sndhwm=10` set first. Port `*` or 0 takes a free one.

    Beyond loopback, or with `secure`, only the holder of the workspace's client key gets through. On loopback
    anyone connects, so read with `access.receive_frame`, which says whether the sender is authorized.
    """
    url = normalize_url(url)
    security: dict[str, int | bytes] = {}
    client_key = None
    if secure or not is_local(url):
        security = {"curve_secretkey": read_key("server", secret=True), "curve_server": True}
        client_key = read_key("client", secret=False)
    security["zap_domain"] = create_zap_domain(client_key)
    socket = _create_socket(kind, url, security | options)
    try:
        socket.bind(url)
    except zmq.ZMQError as error:
        socket.close()
        hint = " Another program is there; choose another port." if error.errno == zmq.EADDRINUSE else ""
        raise LinkError(f"Cannot listen at {url}: {zmq.strerror(error.errno or 0)}.{hint}") from error
    return socket


def create_client_socket(kind: int, url: str, *, secure: bool = False, **options: int) -> zmq.Socket:
    """Make a socket that is ready to connect to `url`, with keys if that address needs them."""
    keys: dict[str, int | bytes] = {}
    if secure or not is_local(url):
        keys = {
            "curve_secretkey": read_key("client", secret=True),
            "curve_publickey": read_key("client", secret=False),
            "curve_serverkey": read_key("server", secret=False),
        }
    return _create_socket(kind, url, keys | options)


def connect_to_url(socket: zmq.Socket, url: str) -> None:
    """Connect a socket from `create_client_socket`; on failure, close it and raise `LinkError`."""
    try:
        socket.connect(normalize_url(url))
    except zmq.ZMQError as error:
        socket.close()
        raise LinkError(f"Cannot connect to {url}: {zmq.strerror(error.errno or 0)}.") from error


def connect_socket(kind: int, url: str, *, secure: bool = False, **options: int) -> zmq.Socket:
    """Connect a socket, with `options` such as `conflate=1` set first. It does not wait for the peer."""
    socket = create_client_socket(kind, url, secure=secure, **options)
    connect_to_url(socket, url)
    return socket


def bound_url(socket: zmq.Socket) -> str:
    """Return the address of a bound socket, with its port filled in."""
    return socket.getsockopt_string(zmq.LAST_ENDPOINT)


def is_readable(socket: zmq.Socket) -> bool:
    """Return whether a message is available; several times cheaper than `socket.poll(0)`."""
    return bool(socket.get(_EVENTS) & _POLLIN)  # type: ignore[operator]


def _create_socket(kind: int, url: str, options: dict) -> zmq.Socket:
    socket: zmq.Socket = zmq.Context.instance().socket(kind)
    for name, value in ({"linger": 0, "maxmsgsize": MAX_MESSAGE_BYTES, "ipv6": "[" in url} | options).items():
        setattr(socket, name, value)
    return socket
