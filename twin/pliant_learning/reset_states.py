"""Restarting an episode shortly before its fall. A good policy falls too seldom to learn from falls otherwise."""

from collections import deque

import numpy as np

from pliant_core.interfaces.arrays import Array

SNAPSHOT_INTERVAL_TICKS, SNAPSHOT_COUNT = 40, 4
"""A retry starts 1.2 to 1.6 s before the fall."""
RETRY_TICKS = 230


class ResetStateBuffer:
    """`arrays` are live, have one row per robot, and together hold all that changes during an episode.

    A fall is retried `retry_count` times, while fewer than `max_share` of the robots are retrying.
    """

    def __init__(self, arrays: list[Array], retry_count: int, max_share: float) -> None:
        # Records copy much faster as bytes.
        self._arrays = [array.reshape(len(array), -1).view(np.uint8) for array in arrays]
        self._retry_count, self._max_share = retry_count, max_share
        self._snapshots: deque[list[Array]] = deque(maxlen=SNAPSHOT_COUNT)
        self._reset_states = [array.copy() for array in self._arrays]
        self.remaining_retries = np.zeros(len(arrays[0]), int)
        """Above 0 while a robot is retrying."""
        self.is_enabled = False
        """Once set, it must stay set."""

    def record_snapshot(self, tick: int) -> None:
        if self.is_enabled and tick % SNAPSHOT_INTERVAL_TICKS == 0:
            self._snapshots.append([array.copy() for array in self._arrays])

    def restore_state(self, index: int, has_fallen: bool, age_ticks: int) -> bool:
        """At the end of robot `index`'s episode, restore its reset state if a retry is due; return whether it was."""
        if self.remaining_retries[index]:
            self.remaining_retries[index] -= 1
        elif has_fallen and age_ticks > SNAPSHOT_INTERVAL_TICKS * SNAPSHOT_COUNT and self._has_capacity():
            self.remaining_retries[index] = self._retry_count
            for reset_state, snapshot in zip(self._reset_states, self._snapshots[0], strict=True):
                reset_state[index] = snapshot[index]
        if self.remaining_retries[index]:
            for array, reset_state in zip(self._arrays, self._reset_states, strict=True):
                array[index] = reset_state[index]
        return bool(self.remaining_retries[index])

    def _has_capacity(self) -> bool:
        retry_share = np.mean(self.remaining_retries > 0)
        return len(self._snapshots) == SNAPSHOT_COUNT and bool(retry_share < self._max_share)
