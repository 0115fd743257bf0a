"""Requests from clients to the controller. A rejected intent produces a `refused` event."""

from typing import Literal

import msgspec

INPUT_EXPIRY_S = 0.3
"""How long a `Drive` remains valid."""
INPUT_LOST_S = 1.0
"""The controller holds if a `Drive` or a `Track` is neither repeated nor ended within this time."""


class Message(
    msgspec.Struct, frozen=True, kw_only=True, tag_field="type", tag=str.lower, forbid_unknown_fields=True
):
    """One MessagePack map, whose `type` is the class's name in lower case."""


class Confirm(Message, frozen=True):
    """The operator confirms that the tether is on and the power cut within reach. A stop resets it."""

    confirmed: bool = True


class Stand(Message, frozen=True):
    """From damping, take control and ramp to the stance; from shadow, go back to it."""


class Shadow(Message, frozen=True):
    """From stand, run the policy without authority."""


class Engage(Message, frozen=True):
    """From shadow, once pre-flight passes, blend the networks in; from hold, resume."""


class Arm(Message, frozen=True):
    """Advance through stand and shadow to compliant as the checks pass. A hold or a stop cancels it."""


class Hold(Message, frozen=True):
    """Abort the task, stop walking, unload contact and keep balancing."""

    reason: str = "the operator's HOLD"


class Hoisted(Message, frozen=True):
    """The operator confirms that the hoist carries the robot: from hold, go to stand."""


class Damp(Message, frozen=True):
    """From stand or shadow, release control."""


class Stop(Message, frozen=True):
    """Damp and latch, from any mode. This drops a standing robot."""

    reason: str = "the operator's STOP"


class Clear(Message, frozen=True):
    """Unlatch a stop, into damping."""


class ResetTwin(Message, frozen=True):
    """Hang a twin back on its hoist, with no pushes and no scene, and arm it again."""


class Tare(Message, frozen=True):
    """Attribute the current load to the robot's own mass. Nobody may touch the robot for a second."""


class Quit(Message, frozen=True):
    """End the controller. A balancing hardware robot first waits in hold for `Hoisted`."""


class Drive(Message, frozen=True):
    """Walk, in m/s and rad/s in the heading frame. Repeat it at 10 Hz or more, and end with `Drive()`."""

    forward: float = 0.0
    sideways: float = 0.0
    turn: float = 0.0
    follow: bool = False


class Adjust(Message, frozen=True):
    """Set the fields that are not None, as `Command` defines them."""

    squat: float | None = None
    lean: float | None = None
    hand_stiffness: float | None = None
    pelvis_stiffness: float | None = None
    posture: tuple[float, ...] | None = None


class HandGoal(Message, frozen=True):
    """Move a hand as near to a point of the heading frame as is safe. None returns the arm to its stance."""

    side: Literal["left", "right"]
    position: tuple[float, float, float] | None = None


class Track(Message, frozen=True):
    """One frame of a smooth motion, which is followed with little lag. Repeat it, and end with `EndTrack`."""

    squat: float
    lean: float
    posture: tuple[float, ...]
    end_effector: tuple[float, ...] = ()
    """A closure for each of the robot's `effector_joints`."""
    pose_time_s: float = 0.0
    """The source's own time of the poses, which sessions record."""


class EndTrack(Message, frozen=True):
    """Stay at the last `Track`."""


class PlayClip(Message, frozen=True):
    """Play commands laid out as `Command.to_vector` does. No frames ends the clip that is playing."""

    name: str = ""
    rate_hz: float = 30.0
    frames: bytes = b""
    """Little-endian float32."""
    warnings: tuple[str, ...] = ()
    """What the robot cannot follow of it."""


class TakePosture(Message, frozen=True):
    """Go into one of `motion.postures.POSTURES`, on the foot of `side`. An empty name stands up again."""

    name: str = ""
    side: Literal["left", "right"] = "left"
    hold_s: float | None = None
    """Stand up after this long in the posture. None stays."""


class StartTask(Message, frozen=True):
    """Run a task, recording it unless a recording is already open."""

    name: str
    parameters: dict[str, float | str] = {}
    operator: str = ""
    notes: str = ""
    seed: int = 0
    attended: bool = True
    """Its prompts wait for `Proceed`."""
    condition: str = ""


class Proceed(Message, frozen=True):
    """The operator has done what the task's prompt asks."""


class AbortTask(Message, frozen=True):
    """End the task as aborted, and hold."""


class LoadPolicy(Message, frozen=True):
    """Load the bundle in a directory, or the shipped one. On hardware, only on the hoist."""

    folder: str | None = None


class LoadCalibration(Message, frozen=True):
    """Correct the controller with a calibration file, or with none. On hardware, only on the hoist."""

    path: str | None = None
    remember: bool = False
    """Later starts on this endpoint use it too."""


class InjectPhantom(Message, frozen=True):
    """Add a false force in N to the live estimate, to test the guards. Refused on hardware."""

    site: str
    force: tuple[float, float, float]


class Note(Message, frozen=True):
    """Put a marker with a text on the timeline."""

    text: str


class StartRecording(Message, frozen=True):
    """Open a session, on the recorder's computer. With no path the recorder names one in its workspace."""

    path: str | None = None
    task: str = ""
    operator: str = ""
    notes: str = ""
    tags: tuple[str, ...] = ()
    condition: str = ""


class StopRecording(Message, frozen=True):
    """Close the session."""


class MarkStretch(Message, frozen=True):
    """Label the following rows with the true external load. An empty `kind` ends the interval."""

    kind: Literal["", "no_contact", "known_payload"] = ""
    site: str = ""
    mass_kg: float = 0.0


class RateEpisode(Message, frozen=True):
    """Tag the open session, or else the last one, with `rating` instead of the other."""

    rating: Literal["good", "bad"]


class RecorderReport(Message, frozen=True):
    """The recorder's state, which it sends at each change and a few times a second."""

    recording: bool = False
    path: str = ""
    """The open session, or else the last one."""
    rows: int = 0
    lost_rows: int = 0
    black_box: str = ""
    """The last black box saved."""
    stretch: str = ""
    error: str = ""
    twin_url: str = ""
    """The URL at which the recorder receives a comparing twin's stream."""
    rating: str = ""
    """Of the session at `path`."""


ForRecorder = StartRecording | StopRecording | MarkStretch | RateEpisode
Intent = (
    Confirm
    | Stand
    | Shadow
    | Engage
    | Arm
    | Hold
    | Hoisted
    | Damp
    | Stop
    | Clear
    | ResetTwin
    | Tare
    | Quit
    | Drive
    | Adjust
    | HandGoal
    | Track
    | EndTrack
    | PlayClip
    | TakePosture
    | StartTask
    | Proceed
    | AbortTask
    | LoadPolicy
    | LoadCalibration
    | InjectPhantom
    | Note
    | ForRecorder
    | RecorderReport
)
