"""A session's header, events, notes and details."""

import uuid
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import SITES, Robot

FORMAT_VERSION = 1
EVENT_TEXT_BYTES = 216
EVENT_ROW = np.dtype(
    [("elapsed_s", "<f8"), ("kind", "S24"), ("text", f"S{EVENT_TEXT_BYTES}"), ("count", "<i8")]
)
CONTINUED = b"continued"
"""The kind of a row that holds the rest of the text of the row before."""

BLACK_BOX_TAG = "black box"
NO_CONTACT = "no contact"
IntervalKind = Literal["no_contact", "known_payload"]


class Header(msgspec.Struct, frozen=True, kw_only=True):
    """The file's attributes, fixed when it is created."""

    joints: tuple[str, ...]
    source_kind: str
    """`twin`, `hardware`, `imported` or `clip`."""
    rate_hz: float
    sites: tuple[str, ...] = SITES
    task: str = ""
    source_name: str = ""
    policy: str = ""
    session_id: str = msgspec.field(default_factory=lambda: uuid.uuid4().hex)
    created: str = msgspec.field(
        default_factory=lambda: datetime.now().astimezone().isoformat(timespec="seconds")
    )
    robot_name: str = ""
    robot_profile: str = ""
    robot_model: str = ""
    calibration: str = ""
    """The TOML of the calibration that the controller used, if any."""

    @classmethod
    def create_for_robot(cls, robot: Robot, **fields: Any) -> Header:
        """Return a header that carries the robot's whole description."""
        return cls(
            joints=robot.joints,
            robot_name=robot.name,
            robot_profile=robot.profile_text,
            robot_model=robot.mjcf,
            **fields,
        )


class Event(msgspec.Struct, frozen=True):
    """A timestamped event."""

    elapsed_s: float
    kind: str
    text: str = ""
    count: int = 0
    """For a gap, the rows that are missing before this moment."""


class TimeInterval(msgspec.Struct, frozen=True):
    """An interval that the operator labelled as having no external load, or only a known weight."""

    start_s: float
    stop_s: float | None
    """None while it is still open."""
    kind: IntervalKind
    site: str = ""
    mass_kg: float = 0.0

    def __post_init__(self) -> None:
        if self.kind not in ("no_contact", "known_payload"):
            raise PliantError(f'No stretch is of the kind "{self.kind}"; choose no_contact or known_payload.')
        if self.stop_s is not None and not self.start_s <= self.stop_s:
            raise PliantError(f"A stretch cannot run from {self.start_s:g} s to {self.stop_s:g} s.")
        if self.kind == "known_payload":
            if self.site not in SITES:
                raise PliantError(f'A payload needs its site, not "{self.site}": one of {", ".join(SITES)}.')
            if not 0 < self.mass_kg < 1000:
                raise PliantError(f"A payload needs a mass between 0 and 1000 kg, not {self.mass_kg:g}.")

    @property
    def label(self) -> str:
        return NO_CONTACT if self.kind == "no_contact" else f"{self.mass_kg:g} kg at {self.site}"


class Notes(msgspec.Struct, frozen=True, kw_only=True):
    """A session's annotations, all of which can be edited later."""

    title: str = ""
    operator: str = ""
    outcome: str = ""
    condition: str = ""
    """The experimental condition, by which reports group trials."""
    exclusion: str = ""
    """Why reports and datasets leave this trial out; empty if they include it."""
    tags: tuple[str, ...] = ()
    text: str = ""
    stretches: tuple[TimeInterval, ...] = ()
    markers: tuple[Event, ...] = ()
    """Those added in review; markers set while recording are events."""


class Details(msgspec.Struct, frozen=True, kw_only=True):
    """Metadata that can change while recording. Each version is logged as a line of JSON; the last applies."""

    task: str = ""
    notes: Notes = Notes()
    parameters: dict[str, Any] = {}
    scores: dict[str, Any] = {}
    result: dict[str, Any] = {}
    """The task's last status, which gives the scores their labels, units, goals and basis."""
    seed: int | None = None
    """The task's."""
    original_id: str = ""
    """In a copy, the `session_id` of the recording that its rows came from."""


def get_policy_name(bundle: Path) -> str:
    """Return a bundle's name in a session, which for a run's policy is the run's name."""
    return bundle.parent.name if bundle.name == "policy" else bundle.name


def format_missing_rows(rows: int) -> str:
    return f"{rows:,} {'row' if rows == 1 else 'rows'} missing"
