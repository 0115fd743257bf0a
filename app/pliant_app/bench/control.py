"""The controller's tick, and its round trip as an endpoint sees it."""

import multiprocessing
import time
import timeit
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from typing import Any, cast

import numpy as np
import zmq

from pliant_app.bench.row import Row
from pliant_app.rig import Rig, RigSettings
from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import Arm, Drive
from pliant_core.control.loop import ControlLoop
from pliant_core.control.messages import Closing
from pliant_core.control.plan import Plan
from pliant_core.control.process import build_controller
from pliant_core.control.server import Server
from pliant_core.control.supervisor import Supervisor
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.link import messages
from pliant_core.link.client import LinkClient
from pliant_core.link.driver import Reading
from pliant_core.link.endpoint import Endpoint
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.inference import Inference
from pliant_core.robot import Robot, load_robot
from pliant_twin.simulation.plant import Plant
from pliant_twin.simulation.twin import TWIN_WATCHDOG_S, TwinDriver

ANY_PORT = "tcp://127.0.0.1:*"
TICKS = 1500
TIMEOUT_S = 120.0


class TimedTwinDriver(TwinDriver):
    """A twin that, like hardware, sends no truth, and times each answer from its reading."""

    def __init__(self, robot: Robot) -> None:
        super().__init__(Plant(robot))
        self.round_trips_s: list[float] = []
        self._read_at = 0.0

    def read(self) -> Reading:
        reading, self._read_at = Reading(self.plant.read_sensors()), time.perf_counter()
        return reading

    def write(self, motors: Array, balancing: bool) -> None:
        self.round_trips_s.append(time.perf_counter() - self._read_at)
        super().write(motors, balancing)


class ReplaySocket:
    """Replaces a link's socket. It records the frames that the real socket delivers, and replays them."""

    def __init__(self, socket: zmq.Socket | None) -> None:
        self.socket, self.frames = socket, list[bytes]()

    def get(self, option: int) -> Any:
        return self.socket.get(option) if self.socket else len(self.frames) and zmq.POLLIN

    def recv(self) -> bytes:
        if not self.socket:
            return self.frames.pop(0)
        self.frames.append(self.socket.recv())
        return self.frames[-1]

    def send(self, frame: bytes, flags: int) -> None:
        if self.socket:
            self.socket.send(frame, flags)


def measure_control() -> list[Row]:
    """Time a walking robot's tick beside its networks alone, and a round trip beside an instant answer."""
    robot = load_robot()
    tick_s, networks_s = measure_tick_times(robot)
    controller_s, floor_s = _measure_controller_round_trips(robot), _measure_echo_round_trips(robot)
    tick = Row(
        name="controller tick, state bytes to command bytes, with guards and telemetry",
        value=1000 * tick_s,
        unit="ms",
        peer="the three networks alone, in ONNX Runtime",
        peer_value=1000 * networks_s,
        goal="≤ 2.5 ×",
    )
    return [tick] + [
        Row(
            name=f"state to command in real time, p{percentile}",
            value=1000 * float(np.percentile(controller_s, percentile)),
            unit="ms",
            peer="a client that answers at once",
            peer_value=1000 * float(np.percentile(floor_s, percentile)),
            goal=goal,
        )
        for percentile, goal in ((50, "≤ 2.5 ×"), (99, "≤ 3 ×"))
    ]


def measure_tick_times(robot: Robot) -> tuple[float, float]:
    """Return the median seconds of a whole turn of the loop, and of the networks, in alternating hundreds.

    A first controller drives a twin. A second is then played the same frames, so it makes the same decisions
    with neither physics nor sockets in between.
    """
    with Endpoint(TimedTwinDriver(robot), ANY_PORT, lockstep=True) as endpoint, ExitStack() as stack:
        with _run_endpoint(endpoint):
            iterations = _record_iterations(robot, endpoint.url)
            loop, supervisor, replay_socket = stack.enter_context(
                _open_loop(robot, endpoint.url, is_live=False)
            )
        networks, ticks_s, networks_s = cast(Inference, supervisor.controller.policy.inference), [], []
        for replay_socket.frames in iterations:
            elapsed_s = _time_iteration(loop, supervisor)
            if supervisor.controller.is_ready:
                ticks_s.append(elapsed_s)
                if len(ticks_s) % 100 == 0:
                    networks_s += timeit.repeat(
                        lambda: (networks.encoder(), networks.residual(), networks.base()),
                        number=1,
                        repeat=100,
                    )
    if len(ticks_s) < TICKS / 2:
        raise PliantError("The robot did not stay up for the benchmark.")
    return float(np.median(ticks_s)), float(np.median(networks_s))


def _record_iterations(robot: Robot, url: str) -> list[list[bytes]]:
    iterations: list[list[bytes]] = []
    with _open_loop(robot, url, is_live=True) as (loop, supervisor, replay_socket):
        deadline = time.monotonic() + TIMEOUT_S
        while len(iterations) < TICKS + 600 and time.monotonic() < deadline:
            if replay_socket.socket and replay_socket.socket.poll(100):
                _time_iteration(loop, supervisor)
                iterations.append(replay_socket.frames)
                replay_socket.frames = []
    return iterations


def _time_iteration(loop: ControlLoop, supervisor: Supervisor) -> float:
    if supervisor.controller.is_ready:
        supervisor.handle_intent(Drive(0.3), time.monotonic())
    started = time.perf_counter()
    loop.run_iteration()
    return time.perf_counter() - started


@contextmanager
def _open_loop(
    robot: Robot, url: str, is_live: bool
) -> Iterator[tuple[ControlLoop, Supervisor, ReplaySocket]]:
    server = Server(ANY_PORT)
    link = LinkClient(url, "benchmark", robot.joints)
    socket, replay_socket = link.socket, ReplaySocket(link.socket if is_live else None)
    link.socket = link._connection.socket = replay_socket  # type: ignore[assignment]
    link._newest, link._seq = None, -1  # A state met in the handshake would make the tape's look old.
    supervisor = Supervisor(build_controller(robot, load_bundle(None, robot), link.info))
    supervisor.handle_intent(Arm(), 0.0)
    try:
        yield ControlLoop(supervisor, link, server, Plan()), supervisor, replay_socket
    finally:
        link.socket = link._connection.socket = socket
        link.close()
        server.close(Closing("the benchmark is over"))


@contextmanager
def _run_endpoint(endpoint: Endpoint) -> Iterator[None]:
    stop_requests: list[bool] = []
    with ThreadPoolExecutor(1) as pool:
        pool.submit(endpoint.run, lambda: bool(stop_requests))
        try:
            yield
        finally:
            stop_requests.append(True)


def _await_ticks(driver: TimedTwinDriver, client: ControllerClient | None = None) -> list[float]:
    first, deadline = len(driver.round_trips_s), time.monotonic() + TIMEOUT_S
    while len(driver.round_trips_s) < first + TICKS:
        if time.monotonic() > deadline:
            raise PliantError("The robot stopped during the benchmark.")
        time.sleep(0.5)  # A long interval, because the endpoint's thread shares this interpreter.
        if client:
            client.poll()
    return driver.round_trips_s[-TICKS:]


def _measure_controller_round_trips(robot: Robot) -> list[float]:
    driver = TimedTwinDriver(robot)
    with (
        Endpoint(driver, ANY_PORT, watchdog_s=TWIN_WATCHDOG_S) as endpoint,
        _run_endpoint(endpoint),
        Rig(RigSettings(connect=endpoint.url, engage=True)) as rig,
        ControllerClient(rig.controller_url, rows=False) as client,
    ):
        client.wait(lambda status: status.ready, TIMEOUT_S)
        return _await_ticks(driver, client)


def _measure_echo_round_trips(robot: Robot) -> list[float]:
    driver = TimedTwinDriver(robot)
    with Endpoint(driver, ANY_PORT, watchdog_s=TWIN_WATCHDOG_S) as endpoint, _run_endpoint(endpoint):
        zeros = np.zeros_like(robot.stance)
        motors = np.array([robot.stance, zeros, robot.kp, robot.kd, zeros]).tolist()
        context = multiprocessing.get_context("spawn")
        with closing(context.Process(target=run_echo_client, args=(endpoint.url, motors))) as peer:
            peer.start()
            try:
                return _await_ticks(driver)
            finally:
                peer.terminate()
                peer.join()


def run_echo_client(url: str, motors: list[list[float]]) -> None:
    """Answer every state with the same command, which keeps a hoisted robot in its stance."""
    with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
        socket.connect(url)
        for request in (messages.Hello(messages.PROTOCOL), messages.Acquire()):
            socket.send(messages.encode(request))
        q, dq, kp, kd, tau = motors
        while True:
            if isinstance(state := messages.decode_response(socket.recv()), messages.State):
                socket.send(messages.encode(messages.MotorCommand(state.seq, q, dq, kp, kd, tau, False)))
