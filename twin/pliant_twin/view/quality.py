"""Chooses how finely to render from how long frames take."""

from statistics import median

DENSITIES = (2.0, 1.5, 1.0, 0.7, 0.5)
"""Samples per pixel and axis. Above the screen's own density they smooth the edges."""
WINDOW_FRAMES = 9


class Quality:
    """Lowers the density while frames exceed `budget_s`, and raises it once the next level would fit.

    Wall time limits only the oversampling. The density falls below 1 only if the CPU time is too long.
    """

    def __init__(self, budget_s: float = 0.02) -> None:
        self.budget_s = budget_s
        self._level = 0
        self._times_s: list[tuple[float, float]] = []

    @property
    def density(self) -> float:
        return DENSITIES[self._level]

    def record_frame(self, frame_s: float, processor_s: float) -> None:
        """Record a frame's wall time and CPU time at the current `density`."""
        self._times_s.append((frame_s, processor_s))
        if len(self._times_s) < WINDOW_FRAMES:
            return
        frame_s, processor_s = map(median, zip(*self._times_s, strict=True))
        self._times_s.clear()
        finer = DENSITIES[max(self._level - 1, 0)]
        if (frame_s if self.density > 1 else processor_s) > self.budget_s:
            self._level = min(self._level + 1, len(DENSITIES) - 1)
        elif (frame_s if finer > 1 else processor_s) * finer / self.density < 0.85 * self.budget_s:
            self._level = DENSITIES.index(finer)
