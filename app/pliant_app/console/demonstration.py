"""Real pushes on the console's own twin, so that an unattended screenshot has something to show."""

from PyQt6.QtCore import QObject

from pliant_app.console.model import ConsoleModel
from pliant_core.link.messages import Push

SCRIPT = (
    (0.05, 0.2, "left_hand", (8.0, 15.0, 0.0), 0.0),
    (0.36, 0.69, "pelvis", (0.0, 0.0, 0.0), 10.2),
    (0.62, 0.43, "right_hand", (6.0, -14.0, 20.0), 0.0),
)
"""Start and duration, as fractions of the period; site; force in N; and hung mass in kg."""
MIN_PERIOD_S, RAMP_S = 4.0, 0.7


class Demonstration(QObject):
    """Plays the script once in each period of the twin's time, from when the twin is ready."""

    def __init__(self, model: ConsoleModel, period_s: float) -> None:
        super().__init__(model)
        self._model, self._period_s = model, max(period_s, MIN_PERIOD_S)
        self._start_s: float | None = None
        self._sent_count = 0
        self.elapsed_s = 0.0
        model.ticked.connect(self._send_due_push)

    def _send_due_push(self) -> None:
        model = self._model
        if (row := model.history.latest) is None or (self._start_s is None and not model.is_movable):
            return
        if self._start_s is None:
            self._start_s = float(row["time_s"])
        self.elapsed_s = float(row["time_s"]) - self._start_s
        periods, index = divmod(self._sent_count, len(SCRIPT))
        start, length, site, (x, y, z), mass_kg = SCRIPT[index]
        if self.elapsed_s >= (periods + start) * self._period_s:
            self._sent_count += 1
            scale, duration_s = model.robot.profile.force_scale, length * self._period_s
            force = (scale * x, scale * y, scale * z)
            model.commands.send_to_twin(
                Push(site, site, force=force, mass_kg=scale * mass_kg, ramp_s=RAMP_S, duration_s=duration_s)
            )
