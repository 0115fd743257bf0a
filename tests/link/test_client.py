import msgspec
import numpy as np
import pytest

from link_helpers import (
    TIMEOUT_S,
    StationaryDriver,
    make_stance_motors,
    reserve_unused_url,
    serve_endpoint,
    serve_scripted_endpoint,
)
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Acquire, Clear, LinkError, RefusedError, Stop
from pliant_core.link.sockets import is_local, normalize_url
from waiting import wait_until

ROBOT = {
    "type": "robot",
    "protocol": 1,
    "name": "toy",
    "kind": "hardware",
    "joints": ["c", "a", "b"],
    "imu_link": "x",
    "rate_hz": 100,
    "watchdog_s": 1,
    "lockstep": False,
    "later": "key",
}


def make_state(seq, **changes):
    joints = {"q": [3, 1, 2], "dq": [30, 10, 20], "tau": [0, 0, 0]}
    imu = {"imu_quat_wxyz": [1, 0, 0, 0], "gyro": [0, 0, 1], "accel": [0, 0, 9.81]}
    return {
        "type": "state",
        "seq": seq,
        "time_s": seq,
        "mode": "idle",
        "fault": "",
        **joints,
        **imu,
        **changes,
    }


def make_responder(*messages):
    """Answer `hello`, and send `messages` before the `ok` to `clear`."""

    def respond(frame):
        kind = msgspec.msgpack.decode(frame)["type"]
        return [ROBOT] if kind == "hello" else [*messages, {"type": "ok", "request": kind}]

    return respond


def test_joints_are_mapped_by_name_both_ways():
    received = []

    def respond(frame):
        received.append(msgspec.msgpack.decode(frame))
        return [ROBOT, make_state(1)]

    with serve_scripted_endpoint(respond) as url, LinkClient(url, "test", ["a", "b", "c"], TIMEOUT_S) as link:
        sensors = link.extract_sensors(link.receive(TIMEOUT_S))
        assert (sensors.q.tolist(), sensors.dq.tolist()) == ([1, 2, 3], [10, 20, 30])
        link.send_command(1, np.arange(15.0).reshape(5, 3), balancing=True)
        command = wait_until(lambda: [message for message in received if message["type"] == "command"])[0]
    assert (command["q"], command["tau"], command["balancing"]) == ([2, 0, 1], [14, 12, 13], True)


@pytest.mark.parametrize(
    ("responses", "expected"),
    [
        ([ROBOT | {"protocol": 2, "joints": "changed"}], "speaks protocol 2; Pliant speaks 1"),
        ([{"type": "error", "request": "hello", "message": "use 2"}], "refused hello in protocol 1: use 2"),
        (
            [ROBOT | {"joints": ["a", "b", "z"]}],
            'different robot, "toy": of the joints, it lacks c and adds z',
        ),
        ([ROBOT | {"joints": ["a", "b", "c", "a"]}], "repeats a"),
        ([{"type": "robot", "protocol": 1}], "malformed robot: .* `name`"),
        ([b"\xc1"], "malformed message"),
    ],
)
def test_incompatible_endpoint_raises_with_its_cause(responses, expected):
    with serve_scripted_endpoint(lambda frame: responses) as url, pytest.raises(LinkError, match=expected):
        LinkClient(url, "test", ["a", "b", "c"], TIMEOUT_S)


def test_unreachable_endpoint_raises():
    with reserve_unused_url() as url, pytest.raises(LinkError, match=f"Nobody answers at {url}"):
        LinkClient(url, "test", timeout_s=0.1)


def test_only_the_newest_state_is_returned_and_old_ones_never():
    stream = make_responder(
        make_state(1), make_state(5), {"type": "vendor_news"}, make_state(3), make_state(5)
    )
    with serve_scripted_endpoint(stream) as url, LinkClient(url, "test", timeout_s=TIMEOUT_S) as link:
        link.request(Clear(), TIMEOUT_S)
        assert link.receive().seq == 5
        assert link.receive(0.01) is None and not link.replies


def test_a_malformed_state_is_an_error_that_the_client_survives():
    stream = make_responder(make_state(1, gyro=[0, 0]), make_state(2))
    with serve_scripted_endpoint(stream) as url, LinkClient(url, "test", timeout_s=TIMEOUT_S) as link:
        with pytest.raises(LinkError, match="gyro has 2 numbers, not 3"):
            link.request(Clear(), TIMEOUT_S)
        assert link.receive(TIMEOUT_S).seq == 2


def test_the_states_of_a_different_robot_that_takes_the_address_are_not_read():
    stream = make_responder(ROBOT | {"joints": ["x", "y", "z"]}, make_state(1))
    with serve_scripted_endpoint(stream) as url, LinkClient(url, "test", timeout_s=TIMEOUT_S) as link:
        with pytest.raises(LinkError, match="different robot"):
            link.request(Clear(), TIMEOUT_S)
        assert link.receive(0.1) is None


def test_a_refusal_carries_the_endpoints_reason(robot):
    with (
        serve_endpoint(StationaryDriver(robot)) as endpoint,
        LinkClient(endpoint.url, "test", None, TIMEOUT_S) as link,
    ):
        link.request(Stop("smoke"), TIMEOUT_S)
        with pytest.raises(RefusedError, match=r"refused acquire: it is stopped \(smoke\)"):
            link.request(Acquire(), TIMEOUT_S)


def test_last_state_is_readable_after_the_endpoint_closes(robot):
    with serve_endpoint(StationaryDriver(robot)) as endpoint:
        link = LinkClient(endpoint.url, "test", robot.joints, TIMEOUT_S)
    with link:
        wait_until(lambda: not link.send(Acquire()))
        assert "shut down" in link.receive().fault


def test_a_restarted_endpoint_is_noticed_and_not_commanded(robot):
    with serve_endpoint(StationaryDriver(robot)) as first:
        link = LinkClient(first.url, "test", robot.joints, TIMEOUT_S)
        link.request(Acquire(), TIMEOUT_S)
    wait_until(lambda: not link.send(Acquire()))
    driver = StationaryDriver(robot)
    with serve_endpoint(driver, first.url), link:
        wait_until(lambda: link.receive() and link.restart_count)
        link.replies.clear()
        link.send_command(link.receive(TIMEOUT_S).seq, make_stance_motors(robot), balancing=True)
        wait_until(lambda: link.receive() and link.replies)
        assert "does not hold control" in link.replies[0].message and driver.motors is None


@pytest.mark.parametrize("typed", ["127.0.0.1:7450", " tcp://localhost:7450/ ", "TCP://127.0.0.1:7450"])
def test_typed_addresses_are_normalised(typed):
    assert normalize_url(typed) == "tcp://127.0.0.1:7450"


@pytest.mark.parametrize("typed", ["", "robot", "http://127.0.0.1:80", "tcp://127.0.0.1:99999", "a;b:1"])
def test_invalid_addresses_are_rejected(typed):
    with pytest.raises(LinkError, match="is not an address"):
        normalize_url(typed)


def test_only_loopback_is_local():
    assert all(map(is_local, ["tcp://127.0.0.1:1", "tcp://[::1]:1", "localhost:1", "ipc:///x"]))
    assert not any(
        map(is_local, ["tcp://*:1", "tcp://0.0.0.0:1", "tcp://eth0:1", "tcp://127.0.0.1.example:1"])
    )
