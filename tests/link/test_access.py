"""A real second user, on sockets that each test binds. Changing user needs root."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import msgspec
import pytest
import zmq

from link_helpers import ANY_PORT, TIMEOUT_S, RawClient, StationaryDriver, make_stance_command, serve_endpoint
from pliant_core.control import intents
from pliant_core.control.messages import Hello
from pliant_core.control.server import Server
from pliant_core.link import peer_users
from pliant_core.link.access import list_authorized_uids, receive_frame
from pliant_core.link.keys import create_keys, get_keys_directory, read_key
from pliant_core.link.messages import LinkError
from pliant_core.link.sockets import bind_socket, bound_url, connect_socket
from pliant_core.teleop.poses import PoseStream
from pliant_recordings.twin_stream import TwinReceiver, TwinRows
from waiting import wait_until

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="changing user needs root")
OTHER_UID = 54321
CLIENT_SCRIPT = """
import os, sys, msgspec, zmq
uid, kind, url, messages, reply_count = msgspec.msgpack.decode(sys.stdin.buffer.read())
with zmq.Context() as context, context.socket(kind) as socket:
    socket.rcvtimeo, socket.linger, socket.ipv6 = 20000, 20000, "[" in url
    socket.poll(0)  # Imports what it needs while the files are still readable.
    os.setuid(uid)
    socket.connect(url)
    if kind == zmq.XPUB:
        socket.recv()
    for message in messages:
        socket.send(msgspec.msgpack.encode(message))
    replies = []
    while len(replies) < reply_count:
        if (reply := msgspec.msgpack.decode(socket.recv()))["type"] != "state":
            replies.append(reply)
sys.stdout.buffer.write(msgspec.msgpack.encode(replies))
"""


def send_as_user(uid, kind, url, messages, reply_count=0):
    """Send `messages` from a process of user `uid`, which has exited on return; return its replies."""
    request = msgspec.msgpack.encode([uid, int(kind), url, messages, reply_count])
    command = [sys.executable, "-c", CLIENT_SCRIPT]
    result = subprocess.run(command, input=request, stdout=subprocess.PIPE, check=True, timeout=60)
    return msgspec.msgpack.decode(result.stdout)


@pytest.fixture(autouse=True)
def default_environment(monkeypatch):
    for name in ("SUDO_UID", "PLIANT_ALLOW_USERS"):
        monkeypatch.delenv(name, raising=False)


@needs_root
@pytest.mark.parametrize("url", [ANY_PORT, f"ipc://@pliant-test-{os.getpid()}"], ids=["tcp", "ipc"])
def test_another_user_can_only_watch_and_stop_an_endpoint(robot, url):
    driver = StationaryDriver(robot)
    refused = [{"type": kind} for kind in ("acquire", "release", "clear", "reset", "hoist", "fault", "stage")]
    refused += [{"type": "push", "name": "bag"}, {"type": "command", **make_stance_command(robot, 1)}]
    with serve_endpoint(driver, url) as endpoint:
        owner = RawClient(endpoint.url)
        assert owner.request_reply("acquire")["type"] == "ok"
        messages = [{"type": "hello", "protocol": 1}, {"type": "stop", "reason": "bystander"}, *refused]
        info, stopped, *errors = send_as_user(OTHER_UID, zmq.DEALER, endpoint.url, messages, len(messages))
        assert (info["type"], stopped["type"]) == ("robot", "ok")
        assert all("only the workspace's owner" in error["message"] for error in errors)
        assert (endpoint.authority.mode, endpoint.authority.fault) == ("stopped", "bystander")
        assert owner.request_reply("clear")["type"] == owner.request_reply("acquire")["type"] == "ok"


@needs_root
def test_another_user_can_only_stop_the_controller():
    server = Server(ANY_PORT)
    messages = [Hello("operator"), intents.Clear(), intents.Hoisted(), intents.Note("x"), intents.Stop()]
    with server.socket:
        for uid, expected in ((OTHER_UID, messages[-1:]), (0, messages[1:])):
            send_as_user(uid, zmq.DEALER, server.url, messages)
            received = []
            while intents.Stop() not in received:
                assert server.socket.poll(1000 * TIMEOUT_S)
                received += server.receive(0.0)
            assert received == expected and server.has_client("operator", 0.0) == (uid == 0)


@needs_root
def test_another_users_poses_are_ignored_and_reported(robot):
    poses = {"version": 1, "engaged": True, "head": {"position": [0, 0, 1.7]}}
    with (
        closing(PoseStream(robot, ANY_PORT)) as stream,
        keep_polling(lambda: filter(None, [stream.receive_poses()])) as received,
    ):
        send_as_user(OTHER_UID, zmq.XPUB, stream.url, [poses])
        wait_until(lambda: "only the workspace's owner" in stream.error)
        assert received == [] and not stream.is_engaged
        send_as_user(0, zmq.XPUB, stream.url, [poses])
        assert wait_until(lambda: received)[0].engaged


@contextmanager
def keep_polling(poll):
    received, finished = [], threading.Event()

    def poll_until_finished():
        while not finished.wait(0.005):
            received.extend(poll())

    thread = threading.Thread(target=poll_until_finished)
    thread.start()
    try:
        yield received
    finally:
        finished.set()
        thread.join()


@needs_root
def test_another_users_twin_rows_do_not_reach_the_recorder():
    with closing(TwinReceiver(ANY_PORT)) as inlet:
        send_as_user(OTHER_UID, zmq.PUSH, inlet.url, [TwinRows(b"other")])
        send_as_user(0, zmq.PUSH, inlet.url, [TwinRows(b"owner")])
        assert wait_until(inlet.receive_packets) == [TwinRows(b"owner")]


@needs_root
def test_a_message_keeps_its_sender_after_the_descriptor_is_reused():
    with bind_socket(zmq.PULL, ANY_PORT) as inlet:
        for uid in (OTHER_UID, 0, OTHER_UID):
            send_as_user(uid, zmq.PUSH, bound_url(inlet), [uid])
        with connect_socket(zmq.PUSH, bound_url(inlet)) as owner:
            owner.send(msgspec.msgpack.encode(0))
            inlet.rcvtimeo = round(1000 * TIMEOUT_S)
            frames = [receive_frame(inlet) for _ in range(4)]
    received = sorted((msgspec.msgpack.decode(frame), is_authorized) for frame, is_authorized in frames)
    assert received == [(0, True), (0, True), (OTHER_UID, False), (OTHER_UID, False)]


@needs_root
@pytest.mark.parametrize("grant", ["workspace", "SUDO_UID", "PLIANT_ALLOW_USERS"])
def test_an_endpoint_run_by_root_obeys_its_operator(robot, workspace, monkeypatch, grant):
    workspace.mkdir()
    if grant == "workspace":
        os.chown(workspace, OTHER_UID, -1)
    else:
        monkeypatch.setenv(grant, str(OTHER_UID))
    with serve_endpoint(StationaryDriver(robot)) as endpoint:
        for uid, expected in ((OTHER_UID + 1, "error"), (OTHER_UID, "ok")):
            assert (
                send_as_user(uid, zmq.DEALER, endpoint.url, [{"type": "acquire"}], 1)[0]["type"] == expected
            )


@pytest.mark.parametrize("find_uid", [peer_users.query_sock_diag, peer_users.search_tcp_table])
@pytest.mark.parametrize(("family", "host"), [(socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")])
def test_the_kernel_names_an_open_peer_and_not_a_closed_one(find_uid, family, host):
    try:
        listener = socket.create_server((host, 0), family=family)
    except OSError:
        pytest.skip(f"{host} is not configured")
    with listener, socket.socket(family) as client:
        expected_uid = os.geteuid() or OTHER_UID
        os.fchown(client.fileno(), expected_uid, -1)
        client.connect(listener.getsockname())
        addresses = client.getsockname()[:2], client.getpeername()[:2]
        assert find_uid(family, *addresses) == expected_uid
        client.close()
        assert find_uid(family, *addresses) is None


def test_an_unknown_allowed_user_is_named(monkeypatch):
    monkeypatch.setenv("PLIANT_ALLOW_USERS", "root,no-such-user")
    with pytest.raises(LinkError, match='"no-such-user"'):
        list_authorized_uids()


def test_copied_keys_become_private():
    create_keys()
    get_keys_directory().chmod(0o755)
    read_key("client", secret=False)
    assert get_keys_directory().stat().st_mode & 0o077 == 0
