"""A DEALER socket that tracks its connection state, and queues nothing while disconnected."""

import math
import secrets

import zmq
from zmq.utils.monitor import recv_monitor_message

from pliant_core.link.keys import has_keys
from pliant_core.link.messages import LinkError
from pliant_core.link.sockets import (
    HEARTBEAT_OPTIONS,
    connect_to_url,
    create_client_socket,
    is_local,
    is_readable,
)

_NOBLOCK = int(zmq.NOBLOCK)
_EVENTS = (
    zmq.EVENT_HANDSHAKE_SUCCEEDED
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
    | zmq.EVENT_DISCONNECTED
)


class Connection:
    """Like ZeroMQ's IMMEDIATE option, except that a disconnected peer's unread messages are kept."""

    def __init__(self, url: str, timeout_s: float) -> None:
        self._url = url
        self._is_connected = self._has_stale_queue = False
        secure = not is_local(url)
        self._open_socket(secure, timeout_s)
        if not self._is_connected and not secure and has_keys():
            secure = True  # An endpoint bound to every address requires keys on loopback too.
            self._open_socket(secure, timeout_s)
        if not self._is_connected:
            raise LinkError(
                f"The program at {url} closed the connection: it is not an endpoint, or it wants "
                f"{'other keys than these' if secure else 'keys'}. See `pliant keys`."
            )

    def send_frame(self, frame: bytes) -> bool:
        """Send without blocking, and return whether the frame was sent."""
        self._process_monitor_events()
        if not self._is_connected:
            return False
        try:
            self.socket.send(frame, _NOBLOCK)
        except zmq.Again:
            return False
        return True

    def wait_readable(self, timeout_s: float) -> bool:
        """Return whether a frame can be read, after waiting up to `timeout_s` for one."""
        return is_readable(self.socket) or (
            timeout_s > 0 and bool(self.socket.poll(math.ceil(1000 * timeout_s)))
        )

    def close(self) -> None:
        """Disconnect, lingering briefly for unsent frames."""
        if not self.socket.closed:
            self.socket.monitor(None, 0)
            self._monitor.close(linger=0)
            self.socket.close(linger=200 if self._is_connected else 0)

    def _open_socket(self, secure: bool, timeout_s: float) -> None:
        """Wait for ZeroMQ's own handshake. If that fails, the sockets are closed again."""
        self.socket = create_client_socket(
            zmq.DEALER, self._url, secure=secure, reconnect_ivl=20, **HEARTBEAT_OPTIONS
        )
        address = f"inproc://monitor-{secrets.token_hex(8)}"
        self.socket.monitor(address, _EVENTS)
        self._monitor: zmq.Socket = self.socket.context.socket(zmq.PAIR)
        self._monitor.rcvhwm = 0  # A full monitor would block every socket of the process.
        self._monitor.connect(address)
        try:
            connect_to_url(self.socket, self._url)
            if not self._monitor.poll(math.ceil(1000 * timeout_s)):
                raise LinkError(f"Nobody answers at {self._url}. Is the twin or the bridge running there?")
            self._is_connected = recv_monitor_message(self._monitor)["event"] == zmq.EVENT_HANDSHAKE_SUCCEEDED
        finally:
            if not self._is_connected:
                self.close()
                self._monitor.close(linger=0)

    def _process_monitor_events(self) -> None:
        while is_readable(self._monitor):
            self._is_connected = recv_monitor_message(self._monitor)["event"] == zmq.EVENT_HANDSHAKE_SUCCEEDED
            self._has_stale_queue = self._has_stale_queue or not self._is_connected
        if self._has_stale_queue and not self._is_connected and not is_readable(self.socket):
            # All incoming frames have been read; reconnect to discard the outgoing queue.
            self._has_stale_queue = False
            self.socket.disconnect(self._url)
            self.socket.connect(self._url)
