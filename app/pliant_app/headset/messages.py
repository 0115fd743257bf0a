"""The JSON between the page and the server, which `headset_page/src/protocol.ts` mirrors, and the server's status."""

from typing import Annotated, Literal

import msgspec

from pliant_core.teleop.frames import Poses

Deflection = Annotated[float, msgspec.Meta(ge=-1, le=1)]
ActionName = Literal[
    "hold", "stop", "resume", "softer", "stiffer", "record", "good", "bad", "proceed", "hidden"
]


class Message(msgspec.Struct, frozen=True, tag_field="type", tag=str.lower):
    """One JSON object, whose `type` is the class's name in lower case."""


class Login(Message, frozen=True):
    """The first message on each socket, with the pairing code or the token that it was exchanged for."""

    code: str = ""
    token: str = ""


class Frame(Message, frozen=True):
    poses: Poses
    eye_height: Annotated[float, msgspec.Meta(ge=-10, le=10)]
    """m, the highest that the operator's eyes have been in the frame of `poses`."""
    walk: tuple[Deflection, Deflection, Deflection] = (0.0, 0.0, 0.0)
    """Forward, leftward and turning left."""
    latched: bool = False
    """Whether `poses.engaged` comes from a button pressed once, as with bare hands, and not from a held grip."""


class Action(Message, frozen=True):
    """A button. `hidden` says that the page is no longer in front of the operator's eyes."""

    name: ActionName


class Ping(Message, frozen=True):
    """Echoed, for the round trip's time."""

    time_s: float


class Shape(msgspec.Struct, frozen=True):
    """One of the robot's shapes, in its body's frame."""

    kind: str
    body: int
    size: list[float]
    """As MuJoCo defines it for `kind`."""
    pose: list[float]
    """The position, then a scalar-first quaternion."""
    colour: list[float]


class Welcome(Message, frozen=True):
    token: str
    shapes: list[Shape]
    site_colours: list[str]
    theme: dict[str, str]


class Refusal(Message, frozen=True):
    """The server's last message on a socket."""

    reason: str


class Figure(msgspec.Struct, frozen=True):
    """The robot over the origin of the floor, facing along x."""

    bodies: list[list[float]]
    """Each one's pose, as `Shape.pose`."""
    sites: list[list[float]]
    targets: list[list[float]]
    arrows: list[list[float]]
    """m, each site's force to the scale of the console's arrows; 0 within its uncertainty."""
    hand_forces_n: list[float]
    hand_cues: list[float]
    """From 0 to 1: the vibration of each controller."""
    hand_stiffness: float


class State(Message, frozen=True, kw_only=True):
    mode: str
    prompt: str
    warning: str
    engaged: bool
    idle: bool
    """The robot accepts motion, and no task prompts."""
    must_release: bool
    """The operator was disengaged, and must let go before engaging again."""
    resumable: bool
    recording: bool
    rating: str
    task: str
    waiting: bool
    """A task's prompt waits for `proceed`."""
    figure: Figure | None


class HeadsetStatus(msgspec.Struct, frozen=True, kw_only=True):
    """What the server prints, as a line of JSON, at each change."""

    urls: tuple[str, ...]
    code: str
    fingerprint: str
    operator_host: str = ""
    """Empty while no headset is connected."""
    engaged: bool = False
    is_twin: bool = False

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]} {self.code[4:]}"

    @property
    def pairing_url(self) -> str:
        """For the QR code. A browser sends no fragment over the network."""
        return f"{self.urls[0]}/#{self.code}"

    def describe_operator(self) -> str:
        if not self.operator_host:
            return "Waiting for a headset."
        return f"The headset at {self.operator_host} is {'engaged' if self.engaged else 'connected'}."

    def describe_state(self) -> str:
        """Return the operator's state or, with no operator, how to pair."""
        if self.operator_host:
            return self.describe_operator()
        return (
            f"Open {' or '.join(self.urls)} in the headset's browser. Pairing code: {self.code}\n"
            f"The certificate's SHA-256 is {self.fingerprint}"
        )
