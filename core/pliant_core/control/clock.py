"""A continuous time axis from an endpoint's clock, which may step, stall or restart."""

import math

from pliant_core.interfaces.constants import TICK_S

MAX_JITTER_S = 0.05
MAX_SEQUENCE_GAP = 100_000


class EndpointClock:
    """Follows `time_s` wherever the sequence numbers or the host's clock confirm it."""

    def __init__(self) -> None:
        self.time_s = 0.0
        """The endpoint's clock with its discontinuities removed."""
        self.step_s = 0.0
        """The step removed at the last update; 0 normally."""
        self._offset_s = 0.0
        self._seq: int | None = None

    def update(self, seq: int, time_s: float, host_elapsed_s: float) -> float:
        """Process a state's `seq` and `time_s`, and return the time since the previous state."""
        previous_seq, self._seq, self.step_s = self._seq, seq, 0.0
        if previous_seq is None:
            self.time_s = time_s if math.isfinite(time_s) else 0.0
            return TICK_S
        tick_count = seq - previous_seq if 0 < seq - previous_seq < MAX_SEQUENCE_GAP else 1
        dt = round(time_s - self._offset_s - self.time_s, 9)
        if 0 < dt <= max(tick_count * TICK_S, host_elapsed_s) + MAX_JITTER_S:
            self.time_s = time_s - self._offset_s
            return dt
        expected_s = tick_count * TICK_S
        self.time_s += expected_s
        if math.isfinite(dt):
            self.step_s, self._offset_s = dt - expected_s, time_s - self.time_s
        return expected_s
