"""Messages from the controller to its clients, besides the rows of `telemetry`."""

from typing import Any, Literal

import msgspec

from pliant_core.control.intents import ForRecorder, Message, RecorderReport
from pliant_core.control.telemetry import Column
from pliant_core.interfaces.modes import Mode
from pliant_core.interfaces.states import Check
from pliant_core.tasks.records import TaskStatus

VERSION = 1
HEARTBEAT_TIMEOUT_S = 2.0
"""After this long without a message, a client and its controller each consider the other disconnected."""
QUIT_REASON = "the session is ending"
"""The `fault` of a hold that `Quit` caused."""
Role = Literal["operator", "observer", "recorder", "teleop"]
"""Losing the last operator means hold. An observer may only hold and stop. A recorder gets every row.

A `teleop` client moves the robot, but cannot arm it, and an operator overrides it.
"""


class Hello(Message, frozen=True):
    """A client attaches, and repeats this as its heartbeat."""

    role: Role
    rows: bool = True
    version: int = VERSION


class Leave(Message, frozen=True):
    """A client disconnects."""


class Description(Message, frozen=True):
    """The source and the layout of its rows. It precedes a client's first row, and follows a new policy."""

    robot: str
    """The robot's name."""
    mjcf: str
    profile: str
    """The text of the robot's `profile.toml`."""
    joints: tuple[str, ...]
    sites: tuple[str, ...]
    source_kind: str
    """`twin` or `hardware`."""
    endpoint: str
    rate_hz: float
    lockstep: bool
    policy: str
    """The bundle's directory."""
    columns: tuple[Column, ...]
    calibration: str = ""
    """The TOML of the calibration in use, if there is one."""
    ranges: dict[str, tuple[float, float]] = {}
    """Of the command's scalars, as the policy is trained."""
    postures: tuple[str, ...] = ()
    """Those that `TakePosture` accepts."""


class LinkHealth(msgspec.Struct, frozen=True, kw_only=True):
    """The link to the endpoint, over the last second."""

    connected: bool = False
    state_age_s: float = 0.0
    rate_hz: float = 0.0
    compute_s: float = 0.0
    """The longest time from a state's arrival to its command."""
    missed_states: int = 0
    """Since the controller started."""


class Status(Message, frozen=True):
    """The controller's state, ten times a second and at each change of mode, even with no endpoint."""

    mode: Mode = Mode.DAMPING
    time_s: float = 0.0
    prompt: str = ""
    """What the operator can do next, in a sentence."""
    fault: str = ""
    """Why the mode is hold or stopped."""
    ready: bool = False
    """Compliant, blended in and tared: motion commands and tasks are accepted."""
    settled: bool = False
    """In stand or shadow, with the ramp finished: `Shadow` and `Damp` are accepted."""
    arming: bool = False
    quitting: bool = False
    confirmed: bool = False
    preflight: tuple[Check, ...] = ()
    link: LinkHealth = LinkHealth()
    tare_kg: float = 0.0
    calibrated: bool = False
    calibration_fault: str = ""
    """Why the last tare found the calibration stale, if it did."""
    clip: str = ""
    posture: str = ""
    posture_phase: str = ""
    """`entering`, `holding` or `leaving`."""
    task: TaskStatus | None = None
    """The running task, or else the last one."""
    recorder: RecorderReport | None = None
    """None while no recorder is attached."""
    teleop_overridden: bool = False
    """An operator has just commanded a posture, so a `teleop` client's motion is ignored."""
    teleop_resumable: bool = False
    """The hold is a `teleop` client's alone, so that client may end it."""

    @property
    def is_movable(self) -> bool:
        """Whether motion commands are accepted."""
        return self.ready and (self.task is None or self.task.done or self.task.teleoperated)


EventKind = Literal["mode", "limit", "trip", "stop", "fall", "link", "task", "note", "refused", "info"]
BLACK_BOX_KINDS = ("trip", "stop", "fall")


class Event(Message, frozen=True):
    """An event that occurred after the row of `tick`."""

    kind: EventKind
    text: str
    time_s: float = 0.0
    tick: int = 0
    data: dict[str, Any] = msgspec.field(default_factory=dict)
    """A trip: guard, subject, value, limit, level. A task: name, settings; at its end, the result."""

    @property
    def is_black_box_trigger(self) -> bool:
        """Whether this event makes the recorder save its most recent rows."""
        return self.kind in BLACK_BOX_KINDS


class Closing(Message, frozen=True):
    """The controller's last message."""

    reason: str
    error: bool = False
    """Whether an error, such as a mismatched robot, ended the controller."""


Report = Description | Status | Event | Closing | ForRecorder
"""Recording intents are forwarded only to recorders, in order with the rows."""
