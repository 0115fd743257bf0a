"""The endpoint that the twin and every bridge share: a socket, a tick, and the rules of `Authority`."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import zmq

from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.link import messages, registry
from pliant_core.link.access import UNAUTHORIZED, receive_frame
from pliant_core.link.authority import Authority
from pliant_core.link.driver import Driver
from pliant_core.link.messages import (
    DECODE_ERRORS,
    PROTOCOL,
    Acquire,
    Clear,
    Error,
    Hello,
    MotorCommand,
    Ok,
    RefusedError,
    Release,
    Request,
    Reset,
    RobotInfo,
    State,
    Stop,
)
from pliant_core.link.sockets import bind_socket, bound_url, is_readable

WATCHDOG_S = 0.1
LOCKSTEP_WATCHDOG_S = 10.0
CLIENT_TIMEOUT_S = 3.0
"""A client that has sent nothing for this long is dropped from the stream."""
HOLDER_TIMEOUT_S = 30.0
"""The timeout for the last holder of control, which must receive the state that ended its control."""
MAX_CLIENTS = 64
MAX_UNAUTHORIZED_CLIENTS = 32
"""Other users are admitted only below this client count, so they cannot lock the owner out."""
MAX_REQUESTS_PER_POLL = 50
"""The maximum between two deadline checks, so that a flood of requests cannot delay the tick."""
_MORE, _HAS_MORE = int(zmq.SNDMORE), int(zmq.RCVMORE)


@dataclass(slots=True)
class Subscriber:
    """A client that gets the stream of states."""

    name: str
    last_message_s: float


class Endpoint:
    """Serves one driver at one address. Leaving it as a context stops the robot."""

    def __init__(
        self,
        driver: Driver,
        url: str,
        *,
        lockstep: bool = False,
        watchdog_s: float = WATCHDOG_S,
        secure: bool = False,
    ) -> None:
        robot = driver.robot
        self.driver = driver
        self.authority = Authority(driver, LOCKSTEP_WATCHDOG_S if lockstep else watchdog_s, lockstep)
        self.info = RobotInfo(
            protocol=PROTOCOL,
            name=robot.name,
            kind=driver.kind,
            joints=list(robot.joints),
            imu_link=robot.profile.imu.link,
            rate_hz=1 / TICK_S,
            watchdog_s=self.authority.watchdog_s,
            lockstep=lockstep,
            extras=list(driver.extras),
            run_id=secrets.token_hex(4),
            end_effector_joints=self.authority.effector_joints,
        )
        self._subscribers: dict[bytes, Subscriber] = {}
        self._last_holder = b""
        self._socket = bind_socket(zmq.ROUTER, url, secure=secure, rcvhwm=100, maxmsgsize=1 << 18)
        self.url = bound_url(self._socket)
        self._registry_entry = registry.register_endpoint(self.url)

    def run(self, finished: Callable[[], bool]) -> None:
        """Tick until `finished` returns True. It is called at least every 50 ms."""
        authority = self.authority
        deadline_s = time.monotonic()
        while not finished():
            self._publish_state()
            now = time.monotonic()
            deadline_s = now + TICK_S if authority.lockstep else max(deadline_s + TICK_S, now)
            while not self._serve_requests(deadline_s):
                if finished():
                    return
            self.driver.advance()

    def close(self, reason: str = "the endpoint was shut down") -> None:
        """Stop the robot, publish a last state, and close the socket."""
        try:
            self.authority.latch_stop(reason)
            self._publish_state()
        finally:
            registry.unregister_endpoint(self._registry_entry)
            self._socket.close(linger=200)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _publish_state(self) -> None:
        authority, reading = self.authority, self.driver.read()
        if reading.fault:
            authority.latch_stop(reading.fault)
        sensors, time_s = reading.sensors, self.driver.time_s()
        authority.sensors = sensors
        holder = self._subscribers.get(authority.holder or b"")
        state = State(
            seq=authority.register_state(time_s),
            time_s=time_s + reading.clock_step_s,
            q=sensors.q.tolist(),
            dq=sensors.dq.tolist(),
            tau=sensors.tau.tolist(),
            imu_quat_wxyz=sensors.imu_quat_wxyz.tolist(),
            gyro=sensors.gyro.tolist(),
            accel=sensors.accel.tolist(),
            mode=authority.mode,
            fault=authority.fault,
            temperature_c=reading.temperature_c,
            voltage_v=reading.voltage_v,
            battery_pct=reading.battery_pct,
            motor_faults=reading.motor_faults,
            holder=holder.name if holder else "",
            blocked=self.driver.refusal() if authority.mode == "idle" else "",
            simulated_fault=reading.simulated_fault,
            truth=reading.truth,
            end_effector=reading.end_effector,
        )
        frame, now = messages.encode(state), time.monotonic()
        for client, subscriber in list(self._subscribers.items()):
            if now - subscriber.last_message_s > (
                HOLDER_TIMEOUT_S if client == self._last_holder else CLIENT_TIMEOUT_S
            ):
                del self._subscribers[client]
            else:
                self._send_frame(client, frame)

    def _serve_requests(self, deadline_s: float) -> bool:
        """Serve the pending requests, or wait briefly for more; return whether the tick has ended."""
        authority = self.authority
        for _ in range(MAX_REQUESTS_PER_POLL):
            if not is_readable(self._socket):
                break
            self._answer_request()
            if authority.is_paced_by_commands and authority.is_state_answered:
                return True
        authority.check_watchdog()
        remaining_s = 0.05 if authority.is_paced_by_commands else deadline_s - time.monotonic()
        if remaining_s >= 0.001:
            self._socket.poll(int(remaining_s * 1000))
        elif remaining_s > 0:  # ZeroMQ waits only in whole milliseconds.
            time.sleep(remaining_s)
        return remaining_s <= 0

    def _answer_request(self) -> None:
        socket = self._socket
        client, frame_count = socket.recv(), 1
        frame, is_authorized = receive_frame(socket)
        while socket.get(_HAS_MORE):
            socket.recv()
            frame_count += 1
        if subscriber := self._subscribers.get(client):
            subscriber.last_message_s = time.monotonic()
        try:
            if frame_count != 1:
                raise RefusedError(f"a message is one frame, not {frame_count}")
            reply = self._execute_request(client, messages.decode_request(frame), is_authorized)
        except (*DECODE_ERRORS, PliantError) as error:
            reply = Error(messages.decode_header(frame).type, str(error))
        if reply:
            self._send_frame(client, messages.encode(reply))

    def _execute_request(
        self, client: bytes, request: Request, is_authorized: bool
    ) -> messages.Response | None:
        if not is_authorized and not isinstance(request, Hello | Stop):
            raise RefusedError(UNAUTHORIZED)
        authority = self.authority
        match request:
            case MotorCommand():
                authority.apply_command(client, request)
                return None
            case Hello():
                self._handle_hello(
                    client, request, MAX_CLIENTS if is_authorized else MAX_UNAUTHORIZED_CLIENTS
                )
                return self.info
            case Acquire():
                authority.acquire_control(client)
                self._last_holder = client
            case Release():
                authority.release_control(client)
            case Stop():
                authority.latch_stop(request.reason)
            case Clear():
                authority.clear_stop()
            case _:
                self.driver.handle(request)
                if isinstance(request, Reset):
                    authority.enter_idle()
        return Ok(messages.get_message_type(request))

    def _handle_hello(self, client: bytes, hello: Hello, max_clients: int) -> None:
        if hello.protocol != PROTOCOL:
            raise RefusedError(f"protocol {hello.protocol} is not supported; use {PROTOCOL}")
        if client not in self._subscribers and len(self._subscribers) >= max_clients:
            raise RefusedError(f"it already serves {max_clients} clients")
        self._subscribers[client] = Subscriber(hello.client[:64] or "unnamed", time.monotonic())

    def _send_frame(self, client: bytes, frame: bytes) -> None:
        """A ROUTER never blocks: it drops frames for a slow or disconnected client."""
        self._socket.send(client, _MORE)
        self._socket.send(frame)
