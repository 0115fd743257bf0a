"""An endpoint in a thread, and a client that knows only ZeroMQ and MessagePack."""

import socket as sockets
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import msgspec
import numpy as np
import zmq

from pliant_core.interfaces.states import Sensors
from pliant_core.link.driver import Driver, Reading
from pliant_core.link.endpoint import Endpoint

ANY_PORT = "tcp://127.0.0.1:*"
TIMEOUT_S = 20.0


class StationaryDriver(Driver):
    """A stationary robot that stores its last motor command."""

    def __init__(self, robot):
        super().__init__(robot)
        self.ticks, self.motors, self.fault, self.refusal_reason = 0, None, "", ""
        self.quat_wxyz = np.array([1.0, 0, 0, 0])

    def time_s(self):
        return self.ticks / 100

    def read(self):
        zero = np.zeros(len(self.robot.joints))
        sensors = Sensors(self.robot.stance, zero, zero, self.quat_wxyz, np.zeros(3), np.array([0, 0, 9.81]))
        return Reading(sensors, self.fault)

    def write(self, motors, balancing):
        self.motors = motors

    def damp(self):
        self.motors = None

    def refusal(self):
        return self.refusal_reason

    def advance(self):
        self.ticks += 1


@contextmanager
def serve_endpoint(driver, url=ANY_PORT, **options):
    finished = threading.Event()
    with Endpoint(driver, url, **options) as endpoint:
        thread = threading.Thread(target=endpoint.run, args=(finished.is_set,))
        thread.start()
        try:
            yield endpoint
        finally:
            finished.set()
            thread.join()


class RawClient:
    def __init__(self, url):
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.linger, self.socket.rcvtimeo = 0, round(1000 * TIMEOUT_S)
        self.socket.connect(url)
        self.state = None

    def send(self, kind, **keys):
        self.socket.send(msgspec.msgpack.encode({"type": kind, **keys}))

    def receive_message(self):
        message = msgspec.msgpack.decode(self.socket.recv())
        if message["type"] == "state":
            self.state = message
        return message

    def receive_reply(self):
        while (message := self.receive_message())["type"] == "state":
            pass
        return message

    def request_reply(self, kind, **keys):
        self.send(kind, **keys)
        return self.receive_reply()

    def send_hello(self):
        return self.request_reply("hello", protocol=1, client="raw")

    def wait_for_state(self, condition=lambda state: True):
        deadline = time.monotonic() + TIMEOUT_S
        while not (self.receive_message()["type"] == "state" and condition(self.state)):
            assert time.monotonic() < deadline, self.state
        return self.state


def make_stance_command(robot, state_seq, **changes):
    zero = [0.0] * len(robot.joints)
    vectors = {"q": robot.stance.tolist(), "kp": robot.kp.tolist(), "kd": robot.kd.tolist()}
    return {"state_seq": state_seq, "dq": zero, "tau": zero, "balancing": False, **vectors, **changes}


def make_stance_motors(robot):
    zero = np.zeros(len(robot.joints))
    return np.array([robot.stance, zero, robot.kp, robot.kd, zero])


def run_pliant(*arguments):
    command = [sys.executable, "-m", "pliant_app", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@contextmanager
def serve_scripted_endpoint(respond):
    """Reply to each request with `respond(frame)`, a list of maps or frames."""
    finished = threading.Event()
    with zmq.Context.instance().socket(zmq.ROUTER) as socket:
        socket.linger = 0
        socket.bind(ANY_PORT)
        url = socket.last_endpoint.decode()

        def serve_requests():
            while not finished.is_set():
                if socket.poll(10):
                    client, frame = socket.recv_multipart()
                    for message in respond(frame):
                        encoded = message if isinstance(message, bytes) else msgspec.msgpack.encode(message)
                        socket.send_multipart([client, encoded])

        thread = threading.Thread(target=serve_requests)
        thread.start()
        try:
            yield url
        finally:
            finished.set()
            thread.join()


@contextmanager
def reserve_unused_url():
    """Yield a loopback address that is bound but not listening."""
    with sockets.socket() as placeholder:
        placeholder.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{placeholder.getsockname()[1]}"
