"""The operator's pushes and faults, sent straight to a twin. The socket has a thread of its own."""

import queue
import threading
from collections.abc import Callable

from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Fault, LinkError, Push, RefusedError

IDLE_TIMEOUT_S = 1.0


class TwinClient:
    """Sends requests in order. It connects on demand, and disconnects when idle."""

    def __init__(self, url: str, on_error: Callable[[str], object]) -> None:
        self._url, self._on_error = url, on_error
        self._requests: queue.SimpleQueue[Push | Fault | None] = queue.SimpleQueue()
        self._is_closed = False
        threading.Thread(target=self._run_thread, name="pusher", daemon=True).start()

    def send(self, request: Push | Fault) -> None:
        """Queue a request. If it fails, `on_error` is called in the other thread."""
        self._requests.put(request)

    def close(self) -> None:
        """End the thread, once it has sent what is queued."""
        self._is_closed = True
        self._requests.put(None)

    def _run_thread(self) -> None:
        while request := self._requests.get():
            if self._is_outdated(request):
                continue
            try:
                with LinkClient(self._url, "console") as link:
                    while request:
                        self._send_request(link, request)
                        request = self._requests.get(timeout=IDLE_TIMEOUT_S)
                return
            except queue.Empty:
                pass
            except LinkError as error:
                if self._is_closed:
                    return
                self._on_error(str(error))

    def _is_outdated(self, request: Push | Fault) -> bool:
        """A drag repeats itself, and must not lag behind the pointer."""
        return isinstance(request, Push) and request.anchor is not None and self._requests.qsize() > 2

    def _send_request(self, link: LinkClient, request: Push | Fault) -> None:
        try:
            if not self._is_outdated(request):
                link.request(request)
        except RefusedError as error:
            self._on_error(str(error))
