"""An automatic run: arm, record, walk or run a task, and quit."""

import msgspec

from pliant_core.control import intents

SETTLING_TIME_S = 2.0
"""A run continues this long after a hold or a clip, so that its outcome includes a subsequent fall."""


class Plan(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a controller does by itself, timed by the robot's clock."""

    engage: bool = False
    """Arm once. This implies the operator's confirmation of tether and power cut."""
    recording: intents.StartRecording | None = None
    stiffness: intents.Adjust = intents.Adjust()
    drive: intents.Drive | None = None
    """Repeated until the first hold, including one caused by losing the operator's process."""
    task: intents.StartTask | None = None
    is_task_deferred: bool = False
    """Validate `task`, but leave it to the operator's client to start it and to quit."""
    posture: intents.TakePosture | None = None
    duration_s: float | None = None
    """From engaging; without `engage`, from the first state."""
    reset_seed: int | None = None
    """Reset the twin with this seed at the moment of taking control, which makes a lockstep run repeatable."""
    unattended: bool = False
    """End when the task ends or the endpoint stops, and fail if arming does."""
