"""Pending reports for the controller's clients, and pending requests for its endpoint."""

import math
from typing import Any

from pliant_core.control.messages import Event, EventKind, Report
from pliant_core.link.messages import Request
from pliant_core.safety.guards import GuardViolation, Level
from pliant_core.safety.measures import Guard

THROTTLE_PERIOD_S = 5.0


class EventQueue:
    """The outgoing queues, and the clocks that timestamp events. The control loop drains the lists."""

    def __init__(self) -> None:
        self.reports: list[Report] = []
        self.requests: list[Request] = []
        self.tick = -1
        self.time_s = 0.0
        """The endpoint's clock."""
        self.elapsed_s = 0.0
        """The time since the start, monotonic even if the endpoint's clock is faulty or restarts."""
        self._last_report_s: dict[str, float] = {}

    def report_event(self, kind: EventKind, text: str, data: dict[str, Any] | None = None) -> None:
        """Report an event."""
        self.reports.append(Event(kind, text, self.time_s, self.tick, data or {}))

    def report_throttled(self, topic: str, kind: EventKind, text: str) -> None:
        """Report an event at most once per `THROTTLE_PERIOD_S` for each `topic`."""
        if self.elapsed_s - self._last_report_s.get(topic, -math.inf) > THROTTLE_PERIOD_S:
            self._last_report_s[topic] = self.elapsed_s
            self.report_event(kind, text)

    def report_violations(self, violations: list[GuardViolation], ignored: tuple[Guard, ...]) -> None:
        """Report `LIMIT` and `HOLD` violations. A `DAMP` violation is reported as the reason of its stop."""
        for violation in violations:
            if violation.level is Level.LIMIT:
                self.report_event("limit", f"Warning: {violation.text}", violation.to_dict())
            elif violation.level is Level.HOLD and violation.guard not in ignored:
                self.report_event("trip", f"Guard: {violation.text}", violation.to_dict())
