"""The request for control of the endpoint."""

from pliant_core.control.event_queue import EventQueue
from pliant_core.interfaces.modes import LIMP, Mode
from pliant_core.link.messages import Acquire, Error, Reply, Request, State

REPLY_TIMEOUT_S = 1.0
"""The timeout for the endpoint to grant control, and then to accept a command."""


class ControlRequest:
    """One request at a time, from `send_request` until it is consumed, refused, cancelled or timed out."""

    def __init__(self, event_queue: EventQueue) -> None:
        self._event_queue = event_queue
        self.preceding_requests: list[Request] = []
        """Requests to send immediately before each `Acquire`."""
        self.refusal = ""
        """The endpoint's reason, if it refused the last one."""
        self._requested_s: float | None = None
        self._is_granted = False

    @property
    def is_pending(self) -> bool:
        """Whether control has been requested and the grant not yet consumed."""
        return self._requested_s is not None

    def send_request(self) -> None:
        """Queue an `Acquire` request."""
        self._requested_s, self._is_granted = self._event_queue.elapsed_s, False
        self._event_queue.requests += [*self.preceding_requests, Acquire()]

    def cancel_request(self) -> None:
        """Ignore a grant that arrives later."""
        self._requested_s = None

    def handle_reply(self, reply: Reply) -> None:
        """Record the endpoint's reply to `acquire`."""
        self.refusal = reply.message if isinstance(reply, Error) else ""
        self._is_granted = not isinstance(reply, Error)
        if not self._is_granted:
            self.cancel_request()

    def consume_grant(self) -> bool:
        """Return True once per granted request."""
        if self._requested_s is None:
            return False
        if self._is_granted or self._event_queue.elapsed_s - self._requested_s > REPLY_TIMEOUT_S:
            self.cancel_request()
        return self._is_granted


def get_blocking_reason(state: State, mode: Mode) -> str:
    """Return why a controller in `mode` cannot acquire control, or "" if it can."""
    if state.mode == "stopped":
        return f"the endpoint is stopped ({state.fault}); clear it"
    if mode not in LIMP:
        return ""
    return (
        f"{state.holder or 'another client'} is commanding the robot"
        if state.mode == "active"
        else state.blocked
    )
