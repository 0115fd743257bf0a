"""STOP, sent straight to an endpoint, so that it needs neither controller nor window."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack

import zmq

from pliant_core.link import messages, registry
from pliant_core.link.keys import has_keys
from pliant_core.link.messages import BRIDGE_URL, DECODE_ERRORS, TWIN_URL, LinkError, Ok, Stop
from pliant_core.link.sockets import connect_socket, is_local

RETRY_PERIOD_MS = 20


def send_stop(url: str, reason: str, timeout_s: float = 2.0) -> None:
    """Repeat `stop` until it is acknowledged. It skips the handshake, so it works with any robot and version."""
    frame = messages.encode(Stop(reason))
    poller = zmq.Poller()
    with ExitStack() as stack:
        sockets = [stack.enter_context(connect_socket(zmq.DEALER, url))]
        if is_local(url) and has_keys():  # An endpoint bound to every address requires keys on loopback too.
            sockets.append(stack.enter_context(connect_socket(zmq.DEALER, url, secure=True)))
        for socket in sockets:
            poller.register(socket, zmq.POLLIN)
        deadline = time.monotonic() + timeout_s
        while time.monotonic() < deadline:
            for socket in sockets:
                if socket.poll(0, zmq.POLLOUT):
                    socket.send(frame)
            if any(_is_stop_confirmation(socket.recv()) for socket, _ in poller.poll(RETRY_PERIOD_MS)):
                return
    raise LinkError(f"STOP was not confirmed at {url} within {timeout_s:g} s.")


def stop_endpoints(urls: Sequence[str] | None, reason: str, timeout_s: float = 2.0) -> Iterator[str]:
    """Stop several endpoints at once, yielding each as it confirms; raise at the end if one did not.

    With no addresses, it stops those in use in this workspace, and any at the two default addresses.
    """
    expected = list(urls or registry.list_active_urls())
    all_urls = list(dict.fromkeys(expected if urls else [*expected, BRIDGE_URL, TWIN_URL]))
    failures = []
    with ThreadPoolExecutor(len(all_urls)) as pool:
        futures = {pool.submit(send_stop, url, reason, timeout_s): url for url in all_urls}
        for future in as_completed(futures):
            if future.exception():
                failures.append((futures[future], future.exception()))
            else:
                yield futures[future]
    if problems := [
        str(error) for url, error in failures if url in expected or len(failures) == len(all_urls)
    ]:
        raise LinkError(
            f"{' '.join(sorted(problems))} If a robot is moving, use its remote or cut its power."
        )


def _is_stop_confirmation(frame: bytes) -> bool:
    try:
        return messages.decode_response(frame) == Ok("stop")
    except DECODE_ERRORS:
        return False
