"""The headset's server over TLS on loopback, between an independent WebSocket client and a scripted controller."""

import asyncio
import hashlib
import json
import re
import socket
import ssl
import struct
import threading
import time
from contextlib import ExitStack
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import msgspec
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from link_helpers import ANY_PORT, StationaryDriver, serve_endpoint
from pliant_app.cameras import CameraFrame
from pliant_app.headset.addresses import parse_address
from pliant_app.headset.certificate import ensure_certificate
from pliant_app.headset.display import compute_excess_forces
from pliant_app.headset.pairing import Pairing
from pliant_app.headset.server import HeadsetServer
from pliant_core.control import intents
from pliant_core.control.client import ROW_PREFIX, ControllerClient
from pliant_core.control.messages import Description, Status
from pliant_core.control.server import Server
from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import Mode
from pliant_core.robot import SITES
from synthetic_operator import EYE_HEIGHT, SyntheticOperator
from waiting import TIMEOUT_S, wait_until


class ServerHarness:
    """`received` collects what the controller gets, and `row` is what it publishes."""

    def __init__(self, robot, endpoint, stack):
        self.endpoint, self.stack, self.operator = endpoint, stack, SyntheticOperator()
        self.received, self.status, self._finished = [], None, threading.Event()
        columns, controller = make_standard_columns(len(robot.joints)), Server(ANY_PORT)
        self.row = np.zeros(1, make_row_dtype(columns))
        self.row["operator/posture"], self.row["operator/hand_stiffness"] = robot.stance, 400
        controller.publish(
            Description(
                robot.name, "", "", robot.joints, SITES, "twin", endpoint.url, 100, False, "", columns
            )
        )
        stack.callback(controller.socket.close)
        client = stack.enter_context(ControllerClient(controller.url, "teleop"))
        self.server = HeadsetServer(robot, client, "127.0.0.1", 0)
        self._start_thread(lambda: self._run_controller(controller), self._finished.set)
        serving = self.server.serve(lambda status: setattr(self, "status", status))
        self._start_thread(lambda: asyncio.run(serving), self.server.request_shutdown)
        self.url = wait_until(lambda: self.status).urls[0]
        authority = ensure_certificate(["127.0.0.1"]).authority_pem
        self.context = ssl.create_default_context(cadata=authority.decode())

    def open_socket(self, path="control", **login):
        websocket = connect(
            f"{self.url.replace('https', 'wss')}/{path}", ssl=self.context, proxy=None, max_queue=None
        )
        self.stack.enter_context(websocket).send(json.dumps({"type": "login", **login}))
        return websocket

    def pair_operator(self):
        self.socket = self.open_socket(code=self.status.code)
        self.token = receive_message(self.socket, "welcome")["token"]
        receive_message(self.socket, "state", lambda state: state["idle"] and state["figure"])

    def send_frame(self, engaged, walk=(0, 0, 0), age_s=0.0):
        poses = msgspec.to_builtins(self.operator.make_poses(time.monotonic() - age_s, engaged))
        self.socket.send(
            json.dumps({"type": "frame", "poses": poses, "eye_height": EYE_HEIGHT, "walk": walk})
        )

    def send_action(self, name):
        self.socket.send(json.dumps({"type": "action", "name": name}))

    def engage_operator(self, walk=(0, 0, 0)):
        self.received.clear()
        self.send_frame(False)
        wait_until(lambda: self.send_frame(True, walk) or self.find_intents(intents.Track))

    def find_intents(self, kind):
        return [intent for intent in self.received if isinstance(intent, kind)]

    def wait_for_server(self):
        """Return once the controller has got all that the earlier messages caused."""
        count = len(self.find_intents(intents.Proceed))
        self.send_action("proceed")
        wait_until(lambda: len(self.find_intents(intents.Proceed)) > count)

    def _start_thread(self, target, request_stop):
        thread = threading.Thread(target=target)
        thread.start()
        self.stack.callback(thread.join)
        self.stack.callback(request_stop)

    def _run_controller(self, controller):
        while not self._finished.wait(0.005):
            self.received += [
                getattr(message, "intent", message) for message in controller.receive(time.monotonic())
            ]
            controller.publish(Status(mode=Mode.COMPLIANT, ready=True))
            controller.publish_row(ROW_PREFIX + self.row.tobytes())


def receive_message(websocket, kind, condition=lambda message: True):
    while not ((message := json.loads(websocket.recv(TIMEOUT_S)))["type"] == kind and condition(message)):
        pass
    return message


def receive_until_closed(websocket):
    return [json.loads(message) for message in websocket]


@pytest.fixture
def harness(robot):
    with serve_endpoint(StationaryDriver(robot)) as endpoint, ExitStack() as stack:
        yield ServerHarness(robot, endpoint, stack)


def test_the_page_is_whole_and_its_certificate_is_the_one_shown(harness, workspace):
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=harness.context))
    with opener.open(harness.url) as response:
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
        paths = set(re.findall(r'(?:src|href)="(?!data:)([^"]+)"', response.read().decode()))
    assert paths == {"page.js", "page.css", "pliant.crt"}
    for path in paths:
        with opener.open(f"{harness.url}/{path}") as response:
            assert response.read()
    tls_socket = harness.open_socket(code=harness.status.code).socket
    assert not tls_socket.session.has_ticket
    certificate = tls_socket.getpeercert(binary_form=True)
    assert hashlib.sha256(certificate).hexdigest().upper() == harness.status.fingerprint.replace(":", "")
    assert (workspace / "keys/headset.pem").stat().st_mode & 0o077 == 0


def test_the_certificate_lasts_until_the_address_changes_or_its_file_is_damaged(workspace):
    first, same, moved = (
        ensure_certificate([host]).fingerprint for host in ("127.0.0.1", "127.0.0.1", "127.0.0.2")
    )
    path = workspace / "keys/headset.pem"
    path.write_bytes(path.read_bytes()[100:])
    assert first == same and len({first, moved, ensure_certificate(["127.0.0.2"]).fingerprint}) == 3


def test_nobody_drives_or_watches_without_the_code_and_one_operator_at_a_time(harness):
    harness.server.handle_camera_message(CameraFrame(b"jpeg", 4, 3, time.time(), 0))
    first_code = harness.status.code
    for login in ({}, {"code": "wrong"}, {"token": "guess"}, {"code": 5}):
        assert [message["type"] for message in receive_until_closed(harness.open_socket(**login))] == [
            "refusal"
        ]
        assert list(harness.open_socket("picture", **login)) == []
    harness.pair_operator()
    picture = harness.open_socket("picture", token=harness.token).recv(TIMEOUT_S)
    assert picture[4:] == b"jpeg" and struct.unpack("<f", picture[:4])[0] >= 0
    wait_until(lambda: harness.status.code != first_code)
    [refusal] = receive_until_closed(harness.open_socket(code=harness.status.code))
    assert "Another operator" in refusal["reason"] and harness.received == []


def test_guessing_is_throttled_and_a_code_works_once():
    pairing = Pairing()
    for _ in range(5):
        with pytest.raises(PliantError, match="not the code"):
            pairing.redeem_code("é", "guesser", 0.0)
    with pytest.raises(PliantError, match="Too many"):
        pairing.redeem_code(pairing.code, "guesser", 59.0)
    code = pairing.code
    token = pairing.redeem_code(f"{code[:4]} {code[4:]}", "operator", 59.0)
    with pytest.raises(PliantError, match="not the code"):
        pairing.redeem_code(code, "guesser", 61.0)
    assert pairing.is_valid_token(token) and not pairing.is_valid_token("")
    pairing.redeem_code(pairing.code, "guesser", 62.0)
    assert not pairing.is_valid_token(token)


def test_a_grip_walks_and_stale_or_malformed_frames_do_not(harness):
    harness.pair_operator()
    harness.send_frame(True, (1, 0, 0))
    harness.wait_for_server()
    assert harness.received == [intents.Proceed()], "A grip that is held from the start must not engage."
    harness.engage_operator((1, -0.5, 0))
    harness.wait_for_server()
    assert msgspec.structs.astuple(harness.find_intents(intents.Drive)[0]) == pytest.approx(
        (0.52, -0.0975, 0, False)
    )
    harness.received.clear()
    harness.send_frame(True, (1, 0, 0), age_s=0.2)
    harness.send_frame(True, (9, 0, 0))
    receive_message(harness.socket, "state", lambda state: "was ignored" in state["warning"])
    harness.send_frame(False, (1, 0, 0))
    harness.wait_for_server()
    assert not harness.find_intents(intents.Track) and harness.find_intents(intents.Drive) == [
        intents.Drive()
    ]


@pytest.mark.parametrize(
    ("cause", "words"),
    [("silence", "lost"), ("hidden", "taken off"), ("close", "disconnected"), ("console", "took over")],
)
def test_the_robot_holds_when_the_operator_is_gone(harness, monkeypatch, cause, words):
    monkeypatch.setattr(
        "pliant_core.teleop.session.FRAME_TIMEOUT_S", 0.5 if cause == "silence" else TIMEOUT_S
    )
    harness.pair_operator()
    harness.engage_operator()
    causes = {"hidden": lambda: harness.send_action("hidden"), "close": harness.socket.close}
    (causes | {"silence": lambda: None, "console": harness.server.request_takeover})[cause]()
    assert words in wait_until(lambda: harness.find_intents(intents.Hold))[0].reason
    if cause == "console":
        assert "console took over" in receive_message(harness.socket, "refusal")["reason"]
        with pytest.raises(ConnectionClosed):
            harness.socket.recv(TIMEOUT_S)
        assert receive_until_closed(harness.open_socket(token=harness.token))[0]["type"] == "refusal"
    elif cause == "close":
        assert receive_message(harness.open_socket(token=harness.token), "state")["must_release"]
    else:
        harness.received.clear()
        receive_message(harness.socket, "state", lambda state: state["must_release"] and state["idle"])
        harness.send_frame(True)
        harness.wait_for_server()
        assert not harness.find_intents(intents.Track)


def test_buttons_become_intents_and_stop_goes_straight_to_the_endpoint(harness):
    harness.pair_operator()
    for name in ("stiffer", "softer", "record", "bad", "hold", "resume", "stop"):
        harness.send_action(name)
    wait_until(
        lambda: harness.endpoint.authority.fault == "STOP in the headset" and len(harness.received) == 7
    )
    assert harness.received == [
        intents.Adjust(hand_stiffness=500),
        intents.Adjust(hand_stiffness=300),
        intents.StartRecording(tags=("headset",)),
        intents.RateEpisode("bad"),
        intents.Hold("HOLD in the headset"),
        intents.Engage(),
        intents.Stop("STOP in the headset"),
    ]


def test_only_force_beyond_its_uncertainty_is_a_cue(harness):
    forces, stds = np.array([[9.0, 0, 0], [0, 9.0, 0], [0, 0, 0]]), np.array([[5.0, 1.0, 1.0]] * 3)
    assert compute_excess_forces(forces, stds) == pytest.approx([0, 9 - 1.96, 0])
    harness.row["estimate/wrench"][0, :2, 2], harness.row["estimate/force_std"] = (-4, -24.9), 2.5
    harness.pair_operator()
    figure = receive_message(harness.socket, "state")["figure"]
    assert figure["hand_cues"] == [0, 0.5] and not any(figure["arrows"][0]) and figure["arrows"][1][2] < 0


def test_a_bad_or_taken_address_is_named(robot):
    for text in ("7480", "robot.local:7480", "127.0.0.1:70000"):
        with pytest.raises(PliantError, match=text):
            parse_address(text)
    with (
        socket.create_server(("127.0.0.1", 0)) as occupant,
        pytest.raises(PliantError, match="already in use"),
    ):
        asyncio.run(HeadsetServer(robot, None, *occupant.getsockname()).serve(print))
