"""Dropped, delayed, repeated and reordered messages, through the real sockets but on the test's own clock."""

from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import pytest
import zmq

from control_bench import ControlHarness
from pliant_core.control import intents
from pliant_core.control.loop import ControlLoop
from pliant_core.control.messages import Closing
from pliant_core.control.plan import Plan
from pliant_core.control.server import Server
from pliant_core.interfaces.modes import Mode
from pliant_core.interfaces.states import Sensors
from pliant_core.link import messages as link
from pliant_core.link.client import LinkClient
from pliant_core.link.sockets import bind_socket, bound_url


class LossyLinkHarness(ControlHarness):
    """`state_delays` and `command_delays` return the delay in ticks of each delivered copy of a message."""

    def __init__(self, robot):
        super().__init__(robot)
        self.state_delays = self.command_delays = lambda: [0]
        self.socket, self.server = bind_socket(zmq.ROUTER, "tcp://127.0.0.1:*"), Server("tcp://127.0.0.1:*")
        with ThreadPoolExecutor() as pool:
            connecting = pool.submit(LinkClient, bound_url(self.socket), "controller", robot.joints, 30.0)
            self.client, _ = self.socket.recv_multipart()
            self.send_to_controller(self.controller.info)
            self.link = connecting.result()
        self.loop = ControlLoop(self.supervisor, self.link, self.server, Plan())
        self.server.publish = self.reports.append
        self.states, self.commands = [], []

    def send_to_controller(self, message):
        self.socket.send_multipart([self.client, message if type(message) is bytes else link.encode(message)])

    def tick(self):
        authority, now, sensors = self.authority, self.plant.ticks, self.plant.read_sensors()
        vectors = [getattr(sensors, name).tolist() for name in Sensors.__slots__]
        seq = authority.register_state(self.plant.time_s)
        state = link.State(seq, self.plant.time_s, *vectors, authority.mode, authority.fault)
        self.states += [(now + delay, state) for delay in self.state_delays()]
        for due_tick, state in self.states:
            if due_tick == now:
                self.send_to_controller(state)
        self.send_to_controller(link.Ok("marker"))  # Messages arrive in order, so this one marks the end.
        replies, self.link.replies = self.link.replies, MarkerReplies()
        marker_replies = self.link.replies
        while not marker_replies.has_marker:
            assert self.link.socket.poll(30_000)
            self.loop.run_iteration()
        self.link.replies = replies
        self.link.send(link.Cue("marker"))
        while (request := link.decode_request(self.socket.recv_multipart()[1])) != link.Cue("marker"):
            if not isinstance(request, link.Hello):
                delays = self.command_delays() if isinstance(request, link.MotorCommand) else [0]
                self.commands += [(now + delay, request) for delay in delays]
        for due_tick, request in self.commands:
            if due_tick == now:
                self._serve_request(request)
        self.states, self.commands = self.states[-100:], self.commands[-100:]
        self.controller.preflight.timing.add(0.0, 0.01, 0)
        authority.check_watchdog()
        self.driver.advance()


class MarkerReplies(list):
    has_marker = False

    def append(self, reply):
        self.has_marker = True


@pytest.fixture
def wire(robot, monkeypatch):
    monkeypatch.setattr("pliant_core.safety.preflight.MAX_COMPUTE_S", np.inf)
    wire = LossyLinkHarness(robot)
    yield wire.arm()
    wire.server.close(Closing("the test is over"))
    wire.link.close()
    wire.socket.close()


def test_dropped_repeated_and_reordered_messages_keep_the_robot_compliant(wire):
    rng = np.random.default_rng(0)
    wire.state_delays = wire.command_delays = lambda: [[], [0], [0, 2], [2]][
        rng.choice(4, p=[0.1, 0.7, 0.1, 0.1])
    ]
    wire.run(4.0)
    assert wire.mode is Mode.COMPLIANT and wire.is_upright and not wire.get_events("trip", "stop", "fall")


def test_a_short_blackout_holds(wire):
    wire.state_delays = list
    wire.run(0.08).state_delays = lambda: [0]
    assert wire.run(1.5).mode is Mode.HOLD and wire.is_upright and "0.090 s old" in wire.status.fault


@pytest.mark.parametrize(
    ("direction", "delays"), [("state_delays", []), ("command_delays", []), ("command_delays", [15])]
)
def test_long_blackout_or_delay_stops_without_engaging_again(wire, direction, delays):
    setattr(wire, direction, lambda: delays)
    wire.run(0.4)
    setattr(wire, direction, lambda: [0])
    assert wire.run(0.3).mode is Mode.STOPPED and "watchdog" in wire.status.fault
    wire.authority.clear_stop()
    assert wire.run(1.0).mode is Mode.DAMPING and wire.authority.holder is None


def test_malformed_state_is_reported_and_control_continues(wire):
    wire.send_to_controller(msgspec.msgpack.encode({"type": "state", "seq": "first"}))
    assert wire.run(0.5).mode is Mode.COMPLIANT and "malformed state" in wire.get_events("link")[0].text


def test_a_restarted_endpoint_is_not_engaged_again(wire):
    wire.send_to_controller(msgspec.structs.replace(wire.controller.info, run_id="second"))
    wire.plant.reset()
    wire.authority.enter_idle()
    wire.authority.seq = 0
    assert wire.run(2.0).mode is Mode.DAMPING and wire.authority.holder is None
    wire.send(intents.Arm())
    assert wire.run_until(lambda: wire.controller.is_ready).is_upright
