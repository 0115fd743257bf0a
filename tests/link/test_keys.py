"""`secure=True` gives a loopback socket what any other address gets, so these tests stay on this machine."""

import json
import shutil

import pytest
import zmq

from link_helpers import TIMEOUT_S, RawClient, StationaryDriver, run_pliant, serve_endpoint
from pliant_core.link import sockets
from pliant_core.link.client import LinkClient
from pliant_core.link.keys import create_keys, get_keys_directory, read_key
from pliant_core.link.messages import LinkError
from pliant_core.link.stop import send_stop


@pytest.mark.parametrize("opener", [sockets.bind_socket, sockets.create_client_socket])
def test_an_address_beyond_loopback_is_refused_without_keys(opener, monkeypatch):
    monkeypatch.setattr(sockets, "_create_socket", lambda *arguments: pytest.fail("a socket was opened"))
    with pytest.raises(LinkError, match="pliant keys"):
        opener(zmq.ROUTER, "tcp://0.0.0.0:*")


def test_the_command_makes_private_keys_once():
    assert json.loads(run_pliant("keys", "--json").stdout)["created"]
    first = read_key("client", secret=True)
    assert not any(path.stat().st_mode & 0o077 for path in get_keys_directory().iterdir())
    assert not create_keys() and read_key("client", secret=True) == first
    assert create_keys(replace=True) and read_key("client", secret=True) != first


def test_a_damaged_key_is_named():
    create_keys()
    (get_keys_directory() / "server.key").write_text("nonsense")
    with pytest.raises(LinkError, match=r"server\.key is damaged"):
        read_key("server", secret=False)


def test_client_with_the_key_connects_and_stops(robot):
    create_keys()
    with serve_endpoint(StationaryDriver(robot), secure=True) as endpoint:
        with LinkClient(endpoint.url, "test", timeout_s=TIMEOUT_S) as link:
            assert link.receive(TIMEOUT_S).mode == "idle"
        send_stop(endpoint.url, "keyed", TIMEOUT_S)
        assert endpoint.authority.fault == "keyed"


def test_a_client_without_the_key_can_do_nothing(robot, tmp_path):
    create_keys()
    with serve_endpoint(StationaryDriver(robot), secure=True) as endpoint:
        plain = RawClient(endpoint.url)
        plain.send("stop", reason="plain")
        plain.send("hello", protocol=1)
        shutil.copy(get_keys_directory() / "server.key", tmp_path)
        create_keys(replace=True)
        shutil.copy(tmp_path / "server.key", get_keys_directory())
        with pytest.raises(LinkError, match="other keys"):
            LinkClient(endpoint.url, "knows only the server's public key", timeout_s=TIMEOUT_S)
        with pytest.raises(LinkError, match="not confirmed"):
            send_stop(endpoint.url, "stranger", 0.3)
        shutil.rmtree(get_keys_directory())
        with pytest.raises(LinkError, match="wants keys"):
            LinkClient(endpoint.url, "keyless", timeout_s=TIMEOUT_S)
        assert not plain.socket.poll(0) and endpoint.authority.mode == "idle"
