"""The messages of the link. Each is one MessagePack map with a `type`; unknown keys are ignored."""

from typing import Literal

import msgspec

from pliant_core.interfaces.errors import PliantError
from pliant_core.link.truth import Truth

PROTOCOL = 1
TWIN_URL = "tcp://127.0.0.1:7450"
BRIDGE_URL = "tcp://127.0.0.1:7451"

Vector = tuple[float, float, float]
Kind = Literal["twin", "hardware"]
Mode = Literal["idle", "active", "stopped"]


class LinkError(PliantError):
    """The peer is unreachable or incompatible, or sent a malformed message."""


class RefusedError(LinkError):
    """An endpoint rejected a well-formed request."""


class Message(msgspec.Struct, tag_field="type", tag=str.lower, omit_defaults=True, gc=False):
    """The base of every message."""


def get_message_type(message: Message) -> str:
    """Return a message's `type` on the wire."""
    return str(message.__struct_config__.tag)


class Hello(Message):
    """Ask for the robot's description and the stream of states."""

    protocol: int
    client: str = ""


class Acquire(Message):
    """Claim control."""


class MotorCommand(Message, tag="command"):
    """Motor torque is tau + kp (q - q_now) + kd (dq - dq_now), with vectors in the endpoint's order."""

    state_seq: int
    q: list[float]
    dq: list[float]
    kp: list[float]
    kd: list[float]
    tau: list[float]
    balancing: bool
    end_effector: list[float] | None = None
    """The closure of each of `end_effector_joints`, from 0 to 1. None leaves them as they are."""


class Release(Message):
    """Release control; the motors go to damping."""


class Stop(Message):
    """Damp the motors and latch. Any client may send it."""

    reason: str = "stop"


class Clear(Message):
    """Unlatch a stop."""


class Push(Message):
    """Twin only: add, change or end the push called `name`. With no force, mass or anchor, it ends."""

    name: str
    at: str = "pelvis"
    """A site, or else a link."""
    offset: Vector = (0.0, 0.0, 0.0)
    """m from the site or the link's origin, in the link's frame."""
    force: Vector = (0.0, 0.0, 0.0)
    """N. Its direction stays fixed in the world."""
    frame: Literal["heading", "world"] = "heading"
    """The frame of `force`; the heading is the one at the moment of the message."""
    mass_kg: float = 0.0
    """The weight of a hung load, added to the force."""
    anchor: Vector | None = None
    """m, in the world: the far end of a spring. The spring is released unless this is repeated each second."""
    stiffness: float = 300.0
    """N/m of that spring."""
    max_force: float = 80.0
    """N, the spring's maximum force."""
    ramp_s: float = 0.3
    """The time in which `force` and `mass_kg` replace their earlier values."""
    duration_s: float | None = None
    """The time after which the push ramps out by itself."""


class Hoist(Message):
    """Twin only: tighten or slacken the tether."""

    taut: bool = True


class Reset(Message):
    """Twin only: hang the robot back on its hoist, idle, with no pushes and no scene."""

    seed: int | None = None


class Stage(Message):
    """Twin only: set a scene up around the robot as it stands. The scene "" is the empty floor."""

    scene: str = ""
    seed: int = 0
    settings: dict[str, float] = {}


class Cue(Message):
    """Twin only: trigger the next action of the scene's simulated partner."""

    name: str


FAULTS = {
    "imu-frozen": "The IMU repeats one reading.",
    "angle-frozen": "One joint's angle repeats.",
    "speed-frozen": "One joint's speed repeats.",
    "torque-frozen": "One joint's torque repeats.",
    "all-frozen": "Every sensor repeats one reading.",
    "reversed": "One joint's readings and commands have the wrong sign.",
    "quaternion-xyzw": "The IMU's quaternion is sent in xyzw order.",
    "gyro-in-world": "The gyro is sent in the world frame.",
    "clock-jump": "The endpoint's clock steps forward by 1 s.",
    "taut-tether": "The tether carries a quarter of the weight.",
    "lifted": "The tether lifts the robot off the floor.",
}
"""The kinds of `Fault`, with their descriptions."""
JOINT_FAULTS = ("angle-frozen", "speed-frozen", "torque-frozen", "reversed")
"""The kinds that use `Fault.joint`."""


class Fault(Message):
    """Twin only: replace the simulated fault. The kind "" clears it. A `Reset` keeps it."""

    kind: str = ""
    joint: str = ""
    """The affected joint; by default the middle joint of the left leg, which is its knee."""


TwinRequest = Push | Hoist | Reset | Stage | Cue | Fault
Request = Hello | Acquire | MotorCommand | Release | Stop | Clear | TwinRequest


class RobotInfo(Message, tag="robot"):
    """An endpoint's description of itself."""

    protocol: int
    name: str
    kind: Kind
    joints: list[str]
    imu_link: str
    rate_hz: float
    watchdog_s: float
    lockstep: bool
    extras: list[str] = []
    """The types of further requests that it serves, such as `push`."""
    run_id: str = ""
    """Differs each time the endpoint starts."""
    end_effector_joints: list[str] = []
    """The joints of its grippers or hands, which are not among `joints`."""


class State(Message):
    """One reading, with joint vectors in the endpoint's order."""

    seq: int
    time_s: float
    q: list[float]
    dq: list[float]
    tau: list[float]
    imu_quat_wxyz: list[float]
    gyro: list[float]
    accel: list[float]
    mode: Mode
    fault: str
    temperature_c: list[float] | None = None
    voltage_v: float | None = None
    """The supply at the motors."""
    battery_pct: float | None = None
    motor_faults: list[int] | None = None
    """The maker's code for each joint; 0 is healthy."""
    holder: str = ""
    """The name of the client that holds control."""
    blocked: str = ""
    """Why `acquire` would be refused for a reason of the robot's own, such as a second writer."""
    simulated_fault: str = ""
    """The kind of `Fault` that a twin is rehearsing."""
    truth: Truth | None = None
    end_effector: list[float] | None = None
    """The measured closure of each of `end_effector_joints`."""


class Ok(Message):
    """A request was executed."""

    request: str


class Error(Message):
    """A request was refused, and changed nothing."""

    request: object
    message: str


Reply = Ok | Error
Response = RobotInfo | State | Reply
RESPONSE_TYPES = ("robot", "state", "ok", "error")

DECODE_ERRORS = (msgspec.DecodeError, UnicodeError, RecursionError)
"""What decoding a frame can raise."""
encode = msgspec.msgpack.Encoder().encode
decode_request = msgspec.msgpack.Decoder(Request).decode
decode_response = msgspec.msgpack.Decoder(Response).decode


class Header(msgspec.Struct):
    """The fields that can be read from a message that otherwise fails to decode."""

    type: str | None = None
    protocol: int | None = None


def decode_header(frame: bytes) -> Header:
    """Decode the fields of `frame` that every version of the protocol shares."""
    try:
        return msgspec.msgpack.decode(frame, type=Header)
    except DECODE_ERRORS:
        return Header()


def find_size_error(state: State, joint_count: int) -> str:
    """Return a message that names the vector of `state` with a wrong size, or ""."""
    for key, vector, size in (
        ("q", state.q, joint_count),
        ("dq", state.dq, joint_count),
        ("tau", state.tau, joint_count),
        ("imu_quat_wxyz", state.imu_quat_wxyz, 4),
        ("gyro", state.gyro, 3),
        ("accel", state.accel, 3),
        ("temperature_c", state.temperature_c, joint_count),
        ("motor_faults", state.motor_faults, joint_count),
    ):
        if vector is not None and len(vector) != size:
            return f"{key} has {len(vector)} numbers, not {size}"
    return ""
