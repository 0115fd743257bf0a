import json

import msgspec
import numpy as np
import pytest

from link_helpers import (
    RawClient,
    StationaryDriver,
    make_stance_command,
    reserve_unused_url,
    run_pliant,
    serve_endpoint,
)
from pliant_core.link import stop
from pliant_core.link.messages import LinkError
from waiting import wait_until


@pytest.fixture
def driver(robot):
    return StationaryDriver(robot)


def connect_and_engage(url, robot):
    client = RawClient(url)
    client.send_hello()
    assert client.request_reply("acquire") == {"type": "ok", "request": "acquire"}
    while client.wait_for_state()["mode"] != "active":
        client.send("command", **make_stance_command(robot, client.state["seq"]))
    return client


def test_description_and_state_carry_every_key_of_the_protocol(driver, robot):
    with serve_endpoint(driver) as endpoint:
        client = RawClient(endpoint.url)
        described, state = client.send_hello(), client.wait_for_state()
    keys = {"protocol", "name", "kind", "joints", "imu_link", "rate_hz", "watchdog_s", "lockstep"}
    assert keys <= set(described) and described["joints"] == list(robot.joints)
    assert {"seq", "time_s", "q", "dq", "tau", "imu_quat_wxyz", "gyro", "accel"} <= set(state)
    assert (state["mode"], state["fault"]) == ("idle", "") and "truth" not in state


def test_malformed_messages_get_an_error_and_change_nothing(driver, robot):
    encode, rng = msgspec.msgpack.encode, np.random.default_rng(0)
    command = {"type": "command", **make_stance_command(robot, 1)}
    frames = [
        *(b"", b"\xc1", encode([1]), encode({}), encode({"type": 3}), encode({"type": "dance"})),
        *(encode({"type": "hello"}), encode({"type": "push", "name": "x"}), encode(command | {"q": [0.0]})),
        *(encode({key: value for key, value in command.items() if key != omitted}) for omitted in command),
        b"\x82\xa4type\xa4stop\xa6reason\xa2\xff\xfe",
        b"\x82\xa4type\xa4stop\xa1x" + b"\x91" * 250_000,  # Nested as deeply as fits, and truncated.
        *(rng.bytes(rng.integers(1, 60)) for _ in range(100)),
    ]
    with serve_endpoint(driver) as endpoint:
        client = RawClient(endpoint.url)
        client.send_hello()
        client.request_reply("acquire")
        for frame in frames:
            client.socket.send(frame)
            assert client.receive_reply()["type"] == "error", frame[:40]
        client.socket.send_multipart([encode({"type": "stop"}), b"more"])
        assert "one frame" in client.receive_reply()["message"]
        assert "use 1" in client.request_reply("hello", protocol=2, client="new")["message"]
        assert client.wait_for_state()["mode"] == "idle" and driver.motors is None


def test_lockstep_advances_once_per_answer_and_ignores_stale_commands(driver, robot):
    with serve_endpoint(driver, lockstep=True) as endpoint:
        client = connect_and_engage(endpoint.url, robot)
        seq, time_s = client.state["seq"], client.state["time_s"]
        client.send("command", **make_stance_command(robot, seq - 1))
        assert not client.socket.poll(100)
        for step in range(1, 50):
            client.send("command", **make_stance_command(robot, client.state["seq"]))
            assert client.receive_message()["seq"] == seq + step
        assert client.state["time_s"] == pytest.approx(time_s + 0.49)


def test_watchdog_stops_the_robot_after_the_controller_disconnects(driver, robot):
    with serve_endpoint(driver, watchdog_s=0.5) as endpoint:
        connect_and_engage(endpoint.url, robot).socket.close()
        wait_until(lambda: endpoint.authority.fault.startswith("watchdog"))
        assert driver.motors is None


def test_a_fault_of_the_driver_latches(driver, robot):
    with serve_endpoint(driver, watchdog_s=10) as endpoint:
        client = connect_and_engage(endpoint.url, robot)
        driver.fault = "red button"
        assert client.wait_for_state(lambda state: state["mode"] == "stopped")["fault"] == "red button"


def test_stop_works_with_a_frozen_controller_and_a_flooding_client(driver, robot):
    with serve_endpoint(driver, lockstep=True) as endpoint:
        frozen, flooding = connect_and_engage(endpoint.url, robot), RawClient(endpoint.url)
        for _ in range(900):
            flooding.send("hello", protocol=1)
        stop.send_stop(endpoint.url, "because", timeout_s=20)
        assert driver.motors is None
        assert frozen.wait_for_state(lambda state: state["mode"] == "stopped")["fault"] == "because"


def test_closing_notifies_the_clients_and_damps(driver, robot):
    with serve_endpoint(driver, lockstep=True) as endpoint:
        client = connect_and_engage(endpoint.url, robot)
    assert "shut down" in client.wait_for_state(lambda state: state["mode"] == "stopped")["fault"]
    assert driver.motors is None


def test_stop_command_reports_confirmed_and_unconfirmed_endpoints(driver):
    with serve_endpoint(driver) as endpoint, reserve_unused_url() as unused_url:
        result = run_pliant("stop", "--connect", endpoint.url, "--json")
        assert json.loads(result.stdout) == {"stopped": [endpoint.url]}
        assert endpoint.authority.fault == "pliant stop"
        result = run_pliant("stop", "--connect", unused_url, "--connect", endpoint.url)
    assert result.returncode == 2 and f"STOP was not confirmed at {unused_url}" in result.stderr
    assert endpoint.url in result.stdout


def test_stop_finds_the_workspaces_endpoints_without_an_address(driver, monkeypatch):
    with reserve_unused_url() as unused_url:
        monkeypatch.setattr(stop, "TWIN_URL", unused_url)
        monkeypatch.setattr(stop, "BRIDGE_URL", unused_url)
        with serve_endpoint(driver) as endpoint:
            assert list(stop.stop_endpoints(None, "all", timeout_s=1.5)) == [endpoint.url]
        with pytest.raises(LinkError, match="cut its power"):
            list(stop.stop_endpoints(None, "all", timeout_s=0.1))


def test_the_whole_torque_is_clamped_for_a_driver_that_does_not(driver, robot):
    with serve_endpoint(driver, lockstep=True) as endpoint:
        client = RawClient(endpoint.url)
        client.send_hello()
        client.request_reply("acquire")
        excessive = {"q": (robot.stance + 0.9).tolist(), "tau": robot.torque_limit.tolist()}
        while driver.motors is None:
            client.send("command", **make_stance_command(robot, client.wait_for_state()["seq"], **excessive))
            assert not client.state["fault"]
        q, _, kp, _, tau = driver.motors
    np.testing.assert_allclose(tau + kp * (q - robot.stance), robot.torque_limit)
