"""The interface between an endpoint and a robot, real or simulated."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.states import Sensors
from pliant_core.link.messages import Kind, RefusedError, TwinRequest
from pliant_core.link.truth import Truth
from pliant_core.robot import Robot


@dataclass(frozen=True, slots=True)
class Reading:
    """The newest sensor values, with joint vectors in the order of `robot.joints`."""

    sensors: Sensors
    fault: str = ""
    """A reason to stop, such as a pressed button or a silent bus. The endpoint damps and latches."""
    temperature_c: list[float] | None = None
    voltage_v: float | None = None
    battery_pct: float | None = None
    motor_faults: list[int] | None = None
    truth: Truth | None = None
    simulated_fault: str = ""
    clock_step_s: float = 0.0
    """Added to the published `time_s`, by a twin that simulates a faulty clock."""
    end_effector: list[float] | None = None
    """Closures, in the order of `robot.effector_joints`."""


class Driver(ABC):
    """One robot behind an `Endpoint`, which calls every method from one thread. None may block."""

    kind: Kind = "hardware"
    extras: tuple[str, ...] = ()
    """The request types that `handle` serves."""
    clamps_torque = False
    """The driver limits the whole motor torque at the motor rate. Otherwise the endpoint does, once a tick."""
    drives_end_effectors = False
    """It reads and writes the profile's end effectors."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot

    @abstractmethod
    def time_s(self) -> float:
        """Return the robot's clock, on which the watchdog and a command's age are counted."""

    @abstractmethod
    def read(self) -> Reading:
        """Return the newest reading; called once a tick."""

    @abstractmethod
    def write(self, motors: Array, balancing: bool) -> None:
        """Hold a checked command until the next: rows q, dq, kp, kd and tau, of shape (5, joints)."""

    @abstractmethod
    def damp(self) -> None:
        """Go to kp 0 with the robot's own kd; called whenever control ends, for any reason."""

    def write_end_effector(self, closures: Array) -> None:  # noqa: B027
        """Hold checked closures, in the order of `robot.effector_joints`, until the next or until `damp`."""

    def refusal(self) -> str:
        """Return why no client may acquire control now, or ""."""
        return ""

    def advance(self) -> None:  # noqa: B027
        """Advance by one tick. Only a simulation overrides this."""

    def handle(self, request: TwinRequest) -> None:
        """Serve a request listed in `extras`, or raise `PliantError`."""
        raise RefusedError("this endpoint serves no such request")
