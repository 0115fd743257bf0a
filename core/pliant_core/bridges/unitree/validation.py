"""Decides whether a `LowState_` is intact and new."""

import numpy as np

from pliant_core.bridges.unitree.wire import compute_crc

TICK_MODULUS = 1 << 32


class StateValidator:
    """Checks the `crc` and `tick` of consecutive states."""

    def __init__(self) -> None:
        self._source_sends_crc = False
        self._last_tick: int | None = None

    def is_intact(self, sample: np.ndarray) -> bool:
        """Return whether `crc` is correct. Simulators leave it 0, which passes until a correct one is seen."""
        crc = int(sample["crc"][0])
        if crc == 0 and not self._source_sends_crc:
            return True
        is_correct = crc == compute_crc(sample)
        self._source_sends_crc |= is_correct
        return is_correct

    def has_advanced(self, tick: int) -> bool:
        """Return whether `tick` is later than in the previous call, allowing for its 32-bit wraparound."""
        last_tick, self._last_tick = self._last_tick, tick
        return last_tick is None or 0 < (tick - last_tick) % TICK_MODULUS < TICK_MODULUS // 2
