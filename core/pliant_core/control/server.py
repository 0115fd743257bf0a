"""The controller's socket for its clients. No client can block a tick, except a recorder in lockstep."""

import time
from collections import deque
from dataclasses import dataclass, field

import msgspec
import zmq

from pliant_core.control import intents
from pliant_core.control.arbiter import TeleopIntent
from pliant_core.control.intents import ForRecorder, Intent, RecorderReport
from pliant_core.control.messages import (
    HEARTBEAT_TIMEOUT_S,
    VERSION,
    Closing,
    Description,
    Event,
    Hello,
    Leave,
    Report,
    Status,
)
from pliant_core.link.access import UNAUTHORIZED, receive_frame
from pliant_core.link.messages import DECODE_ERRORS
from pliant_core.link.sockets import bind_socket, bound_url, is_readable

MAX_QUEUED_FRAMES = 6000
"""Frames queued for one client: about a minute of rows."""
MAX_INTENT_BYTES = 1 << 24
"""Enough for the longest clip."""
MAX_MESSAGES_PER_TICK = 20
"""The maximum number of messages received between two ticks."""
MAX_CLIENTS = 16
MAX_UNAUTHORIZED_CLIENTS = 8
"""Other users are admitted only below this client count, so they cannot lock the owner out."""
LOCKSTEP_TIMEOUT_S = 5.0
RECORDER_CLOSE_TIMEOUT_S, CLOSE_TIMEOUT_S = 10.0, 1.0
ALLOWED_INTENTS = {
    "observer": (intents.Hold, intents.Stop, intents.Note),
    "recorder": (RecorderReport,),
    "teleop": (
        *(
            intents.Track,
            intents.EndTrack,
            intents.Drive,
            intents.Adjust,
            intents.Hold,
            intents.Stop,
            intents.Engage,
        ),
        *(intents.Proceed, intents.StartRecording, intents.StopRecording, intents.RateEpisode, intents.Note),
    ),
    "operator": (intents.Message,),
}
_FIRST, _LAST, _HAS_MORE = int(zmq.SNDMORE | zmq.NOBLOCK), int(zmq.NOBLOCK), int(zmq.RCVMORE)


@dataclass(slots=True)
class Peer:
    """An attached client."""

    hello: Hello
    last_heartbeat_s: float
    is_authorized: bool = False
    pending_frames: deque[bytes] = field(default_factory=lambda: deque(maxlen=1000))
    """Reports that did not fit in its send queue. Rows are dropped instead, which leaves a gap in `tick`."""


class Server:
    """Receives intents, and publishes rows and reports."""

    def __init__(self, url: str) -> None:
        self.socket = bind_socket(
            zmq.ROUTER,
            url,
            sndhwm=MAX_QUEUED_FRAMES,
            rcvhwm=200,
            router_mandatory=1,
            maxmsgsize=MAX_INTENT_BYTES,
        )
        self.url = bound_url(self.socket)
        self.wait_for_recorder = False
        self._peers: dict[bytes, Peer] = {}
        self._description, self._status = b"", Status()
        self._decode = msgspec.msgpack.Decoder(Intent | Hello | Leave).decode
        self._encode = msgspec.msgpack.Encoder(enc_hook=lambda value: value.tolist()).encode

    def has_client(self, role: str, now: float) -> bool:
        """Return whether a client with `role` has sent a heartbeat within `HEARTBEAT_TIMEOUT_S`."""
        return any(
            p.hello.role == role and now - p.last_heartbeat_s < HEARTBEAT_TIMEOUT_S
            for p in self._peers.values()
        )

    def receive(self, now: float) -> list[Intent | TeleopIntent]:
        """Return the received intents, without blocking."""
        received: list[Intent | TeleopIntent] = []
        for _ in range(MAX_MESSAGES_PER_TICK):
            if not is_readable(self.socket):
                break
            client = self.socket.recv()
            while self.socket.get(_HAS_MORE):
                frame, is_authorized = receive_frame(self.socket)
            try:
                message = self._decode(frame)
            except DECODE_ERRORS as error:
                self._send_refusal(client, f"The controller cannot read this message: {error}")
                continue
            peer = self._peers.get(client)
            if peer and peer.is_authorized != is_authorized:  # Another user has reused its routing id.
                del self._peers[client]
                peer = None
            if isinstance(message, Hello):
                self._handle_hello(client, message, now, is_authorized)
            elif isinstance(message, Leave):
                self._peers.pop(client, None)
            elif not is_authorized and not isinstance(message, intents.Stop):
                self._send_refusal(client, f"{type(message).__name__} was refused: {UNAUTHORIZED}.")
            elif isinstance(message, ALLOWED_INTENTS[peer.hello.role if peer else "observer"]):
                is_teleop = peer and peer.hello.role == "teleop" and not isinstance(message, intents.Stop)
                received.append(TeleopIntent(message) if is_teleop else message)  # type: ignore[arg-type]
            else:
                self._send_refusal(client, f"Only an attached operator may send {type(message).__name__}.")
        return received

    def prune_clients(self, now: float) -> None:
        """Remove clients that have timed out. A recorder keeps its queue for as long as it is connected."""
        for client, peer in list(self._peers.items()):
            if now - peer.last_heartbeat_s > HEARTBEAT_TIMEOUT_S and peer.hello.role != "recorder":
                del self._peers[client]

    def publish(self, report: Report) -> None:
        """Send `report` to all clients or, if it is a recording intent, only to recorders."""
        frame = self._encode(report)
        if isinstance(report, Description):
            self._description = frame
        elif isinstance(report, Status):
            self._status = report
        for client, peer in list(self._peers.items()):
            if peer.hello.role == "recorder" or not isinstance(report, ForRecorder):
                if not (peer.pending_frames and isinstance(report, Status)):
                    peer.pending_frames.append(frame)
                self._flush_pending(client, peer)

    def publish_row(self, frame: bytearray) -> None:
        """Send a row."""
        for client, peer in list(self._peers.items()):
            if peer.hello.rows and (not peer.pending_frames or self._flush_pending(client, peer)):
                self._send_frame(client, peer, frame)

    def close(self, closing: Closing) -> None:
        """Send `closing` to the recorders and, once their files are closed, to the other clients.

        Waits for each client to disconnect, since ZeroMQ may discard unread messages when a peer closes.
        """
        # Register newly connected clients, so that they receive `closing` too.
        self.receive(time.monotonic())
        self._disconnect_clients(closing, "recorder", RECORDER_CLOSE_TIMEOUT_S)
        self._disconnect_clients(closing, None, CLOSE_TIMEOUT_S)
        self.socket.close(linger=200)

    def _disconnect_clients(self, closing: Closing, role: str | None, timeout_s: float) -> None:
        clients = {client for client, peer in self._peers.items() if role in (None, peer.hello.role)}
        for client in clients:
            self._peers[client].pending_frames.append(self._encode(closing))
        deadline = time.monotonic() + timeout_s
        while clients & self._peers.keys() and (now := time.monotonic()) < deadline:
            self.publish(self._status)  # This also flushes pending frames and detects disconnections.
            self.socket.poll(50)
            for report in self.receive(now):
                if isinstance(report, RecorderReport):
                    self._status = msgspec.structs.replace(self._status, recorder=report)
        self.publish(self._status)

    def _handle_hello(self, client: bytes, hello: Hello, now: float, is_authorized: bool) -> None:
        max_clients = MAX_CLIENTS if is_authorized else MAX_UNAUTHORIZED_CLIENTS
        if peer := self._peers.get(client):
            peer.last_heartbeat_s = now
        elif hello.version != VERSION:
            self._send_refusal(client, f"This controller speaks version {VERSION}, not {hello.version}.")
        elif len(self._peers) >= max_clients:
            self._send_refusal(client, f"This controller already has {max_clients} clients.")
        else:
            if not is_authorized and hello.role != "observer":
                self._send_refusal(client, f"Attached as an observer, not as {hello.role}: {UNAUTHORIZED}.")
                hello = Hello("observer", hello.rows)
            self._peers[client] = peer = Peer(hello, now, is_authorized)
            if self._description:
                peer.pending_frames.append(self._description)

    def _send_refusal(self, client: bytes, text: str) -> None:
        self._send_frame(client, Peer(Hello("observer"), 0.0), self._encode(Event("refused", text)))

    def _flush_pending(self, client: bytes, peer: Peer) -> bool:
        while peer.pending_frames and self._send_frame(client, peer, peer.pending_frames[0]):
            peer.pending_frames.popleft()
        return not peer.pending_frames

    def _send_frame(self, client: bytes, peer: Peer, frame: bytes | bytearray) -> bool:
        while True:
            try:
                self.socket.send(client, _FIRST)
                self.socket.send(frame, _LAST)
            except zmq.Again:
                is_blocking = self.wait_for_recorder and peer.hello.role == "recorder"
                if not is_blocking or time.monotonic() - peer.last_heartbeat_s > LOCKSTEP_TIMEOUT_S:
                    return False
                time.sleep(0.002)
            except zmq.ZMQError:  # The client has disconnected.
                self._peers.pop(client, None)
                return False
            else:
                return True
