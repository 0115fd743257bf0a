"""A client of an endpoint: handshake, the stream of states, commands and requests."""

import struct
import time
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.states import Sensors
from pliant_core.link import messages, registry
from pliant_core.link.connection import Connection
from pliant_core.link.messages import (
    DECODE_ERRORS,
    PROTOCOL,
    Error,
    Hello,
    LinkError,
    MotorCommand,
    RefusedError,
    Reply,
    Request,
    RobotInfo,
    State,
)
from pliant_core.link.sockets import is_readable, normalize_url

HELLO_PERIOD_S = 1.0
RESTART_TIMEOUT_S = 1.0
"""A state with a lower `seq` is discarded as out of order, unless none was accepted for this long."""
MAX_FRAMES_PER_POLL = 2000


class LinkClient:
    """One connection to an endpoint. It belongs to one thread.

    With `joints`, it refuses a robot that has others, and maps joint vectors to and from that order.
    It does the same for `effector_joints`, except that the endpoint may have some while the client names none.
    """

    def __init__(
        self,
        url: str,
        name: str,
        joints: Sequence[str] | None = None,
        timeout_s: float = 3.0,
        effector_joints: Sequence[str] = (),
    ) -> None:
        self._effector_joints = list(effector_joints)
        self.url = normalize_url(url)
        self.replies: deque[Reply] = deque(maxlen=100)
        """Replies to `send_frame`, and refusals of commands, oldest first. The caller pops them."""
        self.restart_count = 0
        """How often the endpoint has been replaced by a new one at the same address."""
        self.skipped_count = 0
        """The number of states that `receive` discarded because a newer one was available."""
        self._hello = Hello(PROTOCOL, name)
        self._newest: State | None = None
        self._seq = -1
        self._is_different_robot = False
        """A different robot has bound the address, so its states are discarded."""
        self._last_state_s = self._last_hello_s = time.monotonic()
        self._connection = Connection(self.url, timeout_s)
        self.socket = self._connection.socket
        """For polling beside other sockets; read from it only through `receive`."""
        self._registry_entry = registry.register_endpoint(self.url)
        try:
            self.info = self._perform_handshake(time.monotonic() + timeout_s)
            self.joints = tuple(joints or self.info.joints)
            self._map_joints()
        except BaseException:
            self.close()
            raise
        joint_count = len(self.joints)
        self._received, self._reading = np.zeros((2, 3 * joint_count + 10))
        self._pack = partial(struct.Struct(f"{len(self._received)}d").pack_into, self._received.data, 0)
        self._sensors = Sensors(
            *np.split(self._reading, np.cumsum([joint_count, joint_count, joint_count, 4, 3]))
        )

    def receive(self, timeout_s: float = 0.0) -> State | None:
        """Return the newest state not yet returned, waiting up to `timeout_s` for one.

        A malformed message raises `LinkError`; the client stays usable.
        """
        now = time.monotonic()
        deadline = now + timeout_s
        while True:
            self._receive_pending(now, 0.0 if self._newest else deadline - now)
            if self._newest or (now := time.monotonic()) >= deadline:
                state, self._newest = self._newest, None
                return state

    def extract_sensors(self, state: State) -> Sensors:
        """Return a state's readings in the order of `joints`, as views that the next call overwrites.

        They may be non-finite.
        """
        self._pack(*state.q, *state.dq, *state.tau, *state.imu_quat_wxyz, *state.gyro, *state.accel)
        self._received.take(self._reading_order, None, self._reading, "clip")  # Only "raise" is buffered.
        return self._sensors

    def extract_closures(self, state: State) -> Array:
        """Return a state's closures in the order of `effector_joints`, or NaN if it lacks them."""
        if len(state.end_effector or ()) != len(self._effector_order):
            return np.full(len(self._effector_order), np.nan)
        return np.array(state.end_effector or ())[self._effector_order]

    def send_command(
        self, state_seq: int, motors: Array, balancing: bool, closures: Array | None = None
    ) -> bool:
        """Send the rows q, dq, kp, kd and tau, in the order of `joints`; return whether they were sent."""
        q, dq, kp, kd, tau = motors.take(self._inverse, 1).tolist()
        end_effector = None
        if closures is not None and len(closures):
            end_effector = closures[np.argsort(self._effector_order)].tolist()
        return self.send(MotorCommand(state_seq, q, dq, kp, kd, tau, bool(balancing), end_effector))

    def send(self, message: Request) -> bool:
        """Send without blocking, and return whether it was sent. Nothing is queued while disconnected."""
        return self._connection.send_frame(messages.encode(message))

    def request(self, message: Request, timeout_s: float = 2.0) -> None:
        """Send a request and wait for its `ok`. A refusal raises `RefusedError`, and a timeout `LinkError`."""
        name = messages.get_message_type(message)
        deadline = time.monotonic() + timeout_s
        for stale in [reply for reply in self.replies if reply.request == name]:
            self.replies.remove(stale)
        is_sent = False
        while (now := time.monotonic()) < deadline:
            is_sent = is_sent or self.send(message)
            self._receive_pending(now, min(deadline - now, 0.05))
            if reply := next((reply for reply in self.replies if reply.request == name), None):
                self.replies.remove(reply)
                if isinstance(reply, Error):
                    raise RefusedError(f"The endpoint at {self.url} refused {name}: {reply.message}")
                return
        raise LinkError(f"The endpoint at {self.url} did not answer {name} within {timeout_s:g} s.")

    def close(self) -> None:
        """Disconnect, lingering briefly for unsent messages. This does not release control."""
        registry.unregister_endpoint(self._registry_entry)
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _perform_handshake(self, deadline: float) -> RobotInfo:
        while (now := time.monotonic()) < deadline:
            self.send(self._hello)
            self._connection.wait_readable(min(deadline - now, 0.25))
            while is_readable(self.socket):
                frame = self.socket.recv()
                if (protocol := messages.decode_header(frame).protocol) not in (None, PROTOCOL):
                    raise LinkError(
                        f"The endpoint at {self.url} speaks protocol {protocol}; Pliant speaks {PROTOCOL}."
                    )
                response = self._decode_frame(frame)
                if isinstance(response, Error):
                    raise LinkError(
                        f"The endpoint at {self.url} refused hello in protocol {PROTOCOL}: {response.message}"
                    )
                if isinstance(response, RobotInfo):
                    return response
        raise LinkError(f"The program at {self.url} accepts connections but does not answer hello.")

    def _map_joints(self) -> None:
        endpoint_joints = self.info.joints
        differences = {
            "lacks": [name for name in self.joints if name not in endpoint_joints],
            "adds": [name for name in endpoint_joints if name not in self.joints],
            "repeats": sorted({name for name in endpoint_joints if endpoint_joints.count(name) > 1}),
        }
        if mismatches := [f"{verb} {_format_names(names)}" for verb, names in differences.items() if names]:
            raise LinkError(
                f'The endpoint at {self.url} is a different robot, "{self.info.name}": '
                f"of the joints, it {' and '.join(mismatches)}."
            )
        offered = self.info.end_effector_joints
        if self._effector_joints and sorted(offered) != sorted(self._effector_joints):
            raise LinkError(
                f"The endpoint at {self.url} has the end-effector joints {_format_names(offered) or 'none'}, "
                f"not {_format_names(self._effector_joints)}. Start it with the same --robot."
            )
        self._effector_order = np.array(
            [offered.index(name) for name in self._effector_joints], dtype=np.intp
        )
        self.order = order = np.array([endpoint_joints.index(name) for name in self.joints], dtype=np.intp)
        """`np.array(state.q)[order]` is in the order of `joints`."""
        self._inverse, joint_count = np.argsort(order), len(order)
        self._reading_order = np.r_[
            order, joint_count + order, 2 * joint_count + order, 3 * joint_count + np.arange(10)
        ]

    def _receive_pending(self, now: float, wait_s: float) -> None:
        """Process all received messages, after waiting up to `wait_s` for the first."""
        # An unsent hello is retried at each call, so that states resume as soon as the endpoint is back.
        if now - self._last_hello_s > HELLO_PERIOD_S and self.send(self._hello):
            self._last_hello_s = now
        socket = self.socket
        if not self._connection.wait_readable(min(wait_s, HELLO_PERIOD_S)):
            return
        for _ in range(MAX_FRAMES_PER_POLL):
            response = self._decode_frame(socket.recv())
            if isinstance(response, State):
                self._handle_state(response)
            elif isinstance(response, RobotInfo):
                self._handle_info(response)
            elif response:
                self.replies.append(response)
            if not is_readable(socket):
                return

    def _decode_frame(self, frame: bytes) -> messages.Response | None:
        try:
            return messages.decode_response(frame)
        except DECODE_ERRORS as error:
            kind = messages.decode_header(frame).type
            if kind not in (None, *messages.RESPONSE_TYPES):
                return None  # An endpoint may add types of its own.
            raise LinkError(
                f"The endpoint at {self.url} sent a malformed {kind or 'message'}: {error}"
            ) from None

    def _handle_state(self, state: State) -> None:
        if self._is_different_robot:
            return
        if problem := messages.find_size_error(state, len(self.order)):
            raise LinkError(f"The endpoint at {self.url} sent a malformed state: {problem}.")
        now = time.monotonic()
        if state.seq <= self._seq:
            if state.seq == self._seq or now - self._last_state_s < RESTART_TIMEOUT_S or self.info.run_id:
                return
            self.restart_count += 1
        self.skipped_count += self._newest is not None
        self._newest, self._seq, self._last_state_s = state, state.seq, now

    def _handle_info(self, info: RobotInfo) -> None:
        if info == self.info and not self._is_different_robot:
            return
        self.restart_count += info != self.info
        self.info, self._newest, self._seq, self._is_different_robot = info, None, -1, True
        self._map_joints()
        self._is_different_robot = False


def _format_names(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
