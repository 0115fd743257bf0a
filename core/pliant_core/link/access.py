"""Decides whose messages a bound socket obeys: the workspace owner's, or those of the client key's holder.

ZeroMQ's authentication protocol (ZAP) consults a handler during each handshake, and attaches the handler's
`User-Id` to every message of that connection. The request does not identify the connection, so for a plain
socket the handler answers with the file descriptors of all authorized connections, and a message is authorized
if its own descriptor is among them. That stays correct after the peer has closed and the descriptor is reused.
"""

import os
import pwd
import threading
from contextlib import suppress
from functools import cache

import zmq
from zmq.utils import z85

from pliant_core.link.messages import LinkError
from pliant_core.link.peer_users import find_peer_uids
from pliant_core.workspace import get_workspace

USERS_VARIABLE = "PLIANT_ALLOW_USERS"
"""Further authorized users, as comma-separated names or uids."""
UNAUTHORIZED = f"only the workspace's owner and the users in {USERS_VARIABLE} may do that; anyone may stop"
KEY_HOLDER = "key"
"""The `User-Id` of a connection that has proved the client key."""
_SOURCE_DESCRIPTOR = int(zmq.SRCFD)
_handler_lock = threading.Lock()


def list_authorized_uids() -> list[int]:
    """Return the workspace's owner, this process' user, root, the caller of sudo, and `USERS_VARIABLE`."""
    uids = {0, os.geteuid()}
    with suppress(OSError):  # A workspace that does not exist yet will belong to this user.
        uids.add(get_workspace().stat().st_uid)
    users = os.environ.get(USERS_VARIABLE, "").replace(",", " ").split()
    if os.geteuid() == 0:
        users += os.environ.get("SUDO_UID", "").split()
    for user in users:
        try:
            uids.add(int(user) if user.isdecimal() else pwd.getpwnam(user).pw_uid)
        except KeyError:
            raise LinkError(f'{USERS_VARIABLE} names "{user}", who is not a user of this computer.') from None
    return sorted(uids)


def create_zap_domain(client_key: bytes | None) -> bytes:
    """Return the `zap_domain` that authorizes `client_key` on a CURVE socket, or the owner on a plain one."""
    with _handler_lock:
        _start_handler(zmq.Context.instance())
    return client_key or " ".join(map(str, list_authorized_uids())).encode()


def receive_frame(socket: zmq.Socket) -> tuple[bytes, bool]:
    """Receive a frame on a socket from `bind_socket`; return it and whether its sender is authorized."""
    frame = socket.recv(copy=False)
    try:
        user_id = frame.get("User-Id")
        is_authorized = user_id == KEY_HOLDER or f",{frame.get(_SOURCE_DESCRIPTOR)}," in user_id  # type: ignore[operator]
    except zmq.ZMQError:  # Only a connection within this process has no handshake, and so no metadata.
        is_authorized = socket.getsockopt_string(zmq.LAST_ENDPOINT).startswith("inproc://")
    return frame.bytes, is_authorized


@cache
def _start_handler(context: zmq.Context) -> None:
    socket = context.socket(zmq.REP)
    socket.bind("inproc://zeromq.zap.01")
    threading.Thread(target=_serve_requests, args=(socket,), name="zap", daemon=True).start()


def _serve_requests(socket: zmq.Socket) -> None:
    with socket, suppress(zmq.ContextTerminated):
        while True:
            version, request_id, domain, _, _, mechanism, *credentials = socket.recv_multipart()
            status, user_id = b"200", KEY_HOLDER
            if mechanism != b"CURVE":
                user_id = _format_authorized_descriptors({int(uid) for uid in domain.split()})
            elif z85.encode(credentials[0]) != domain:
                status, user_id = b"400", ""
            socket.send_multipart([version, request_id, status, b"", user_id.encode(), b""])


def _format_authorized_descriptors(authorized_uids: set[int]) -> str:
    try:
        peer_uids = find_peer_uids()
    except OSError:  # Such as EMFILE. The connection is still accepted, so that it can stop the robot.
        peer_uids = {}
    return "," + "".join(f"{descriptor}," for descriptor, uid in peer_uids.items() if uid in authorized_uids)
