"""A peer that vanishes without closing, behind a TCP proxy on loopback."""

import select
import socket
import threading
from contextlib import closing, suppress

import msgspec
import pytest
import zmq

from link_helpers import ANY_PORT, TIMEOUT_S, StationaryDriver, serve_endpoint
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import PROTOCOL, Acquire, Hello
from pliant_core.link.sockets import bind_socket, bound_url
from pliant_core.tasks.load_cell import LoadCell
from waiting import wait_until


class BlackholeProxy:
    """Connections that exist while `is_silent` stay open, but never carry data again."""

    def __init__(self, target_url):
        self._target = "127.0.0.1", int(target_url.rpartition(":")[2])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"
        self.is_silent, self.connection_count = False, 0
        self._sockets, self._routes = [self._listener], {}
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._forward)
        self._thread.start()

    def close(self):
        self._finished.set()
        self._thread.join()
        for each in self._sockets:
            each.close()

    def _forward(self):
        while not self._finished.is_set():
            if self.is_silent:
                self._routes.clear()
            for source in select.select([self._listener, *self._routes], [], [], 0.01)[0]:
                if source is self._listener:
                    client, server = source.accept()[0], socket.create_connection(self._target)
                    self._sockets += [client, server]
                    self._routes |= {} if self.is_silent else {client: server, server: client}
                    self.connection_count += 1
                    continue
                destination = self._routes.pop(source)
                with suppress(ConnectionError):
                    if data := source.recv(1 << 16):
                        destination.sendall(data)
                        self._routes[source] = destination


@pytest.mark.slow
def test_a_link_client_notices_a_vanished_endpoint_and_reconnects(robot):
    with (
        serve_endpoint(StationaryDriver(robot)) as endpoint,
        closing(BlackholeProxy(endpoint.url)) as proxy,
        LinkClient(proxy.url, "test", timeout_s=TIMEOUT_S) as link,
    ):
        link.request(Acquire(), TIMEOUT_S)
        proxy.is_silent = True
        wait_until(lambda: not link.receive() and not link.send(Hello(PROTOCOL)))
        wait_until(lambda: proxy.connection_count > 1)  # This handshake gets no answer, and must time out.
        last_seq, proxy.is_silent = endpoint.authority.seq, False
        wait_until(lambda: (state := link.receive()) and state.seq > last_seq)
        link.request(Acquire(), TIMEOUT_S)  # The vanished connection's claim has expired.


def test_a_load_cell_notices_a_vanished_publisher_and_reconnects():
    with (
        bind_socket(zmq.PUB, ANY_PORT) as gauge,
        closing(BlackholeProxy(bound_url(gauge))) as proxy,
        closing(LoadCell(proxy.url)) as load_cell,
    ):

        def publish_and_read(force_n):
            gauge.send(msgspec.msgpack.encode({"force_n": force_n}))
            return load_cell.read_force()

        wait_until(lambda: publish_and_read(10.0) == 10.0)
        proxy.is_silent = True
        wait_until(lambda: publish_and_read(10.0) is None)
        proxy.is_silent = False
        wait_until(lambda: publish_and_read(20.0) == 20.0)
