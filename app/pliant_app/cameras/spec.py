"""The value of `--camera`: `[NAME=]SOURCE`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pliant_core.interfaces.errors import PliantError

TWIN_SOURCES = ("twin", "twin-outside")
"""The view from the robot's head, and a view of the whole robot."""
STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https", "tcp", "udp")
_NAMED_SOURCE = re.compile(r"([^=/:]*)=(.*)", re.DOTALL)
_DELAY = re.compile(r"^[^#]*#delay=([01](?:\.\d+)?)$")
_USB_SOURCE = re.compile(r"(/dev/[^@]+)(?:@(\d+x\d+))?")


@dataclass(frozen=True)
class CameraSpec:
    name: str
    """Part of the video's file name."""
    source: str
    """One of `TWIN_SOURCES`, a device such as `/dev/video0` or `/dev/video0@1280x720`, or a stream's URL."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w-]{0,39}", self.name):
            raise PliantError(f'A camera\'s name has 1 to 40 letters, digits, "_" or "-", not "{self.name}".')
        if self.kind == "stream" and "#" in self.source and not _DELAY.search(self.source):
            raise PliantError(
                f'The URL of camera "{self.name}" may end in #delay=SECONDS, below 2; write any other "#" as %23.'
            )

    @property
    def delay_s(self) -> float:
        """From a network camera's exposure to the frame's arrival, as the URL's fragment states it."""
        return float(match[1]) if (match := _DELAY.search(self.source)) else 0.0

    @property
    def kind(self) -> Literal["twin", "usb", "stream"]:
        return _classify_source(self.source)

    @property
    def is_on_head(self) -> bool:
        """Whether this is the twin's first-person view."""
        return self.source == TWIN_SOURCES[0]

    def __str__(self) -> str:
        return f"{self.name}={self.source}"


def parse_camera_specs(texts: Iterable[str]) -> tuple[CameraSpec, ...]:
    """Parse `[NAME=]SOURCE` values. A twin's camera is named after its source by default, others by number."""
    specs: dict[str, CameraSpec] = {}
    for number, text in enumerate(map(str.strip, texts), 1):
        match = _NAMED_SOURCE.fullmatch(text)
        name, source = (
            match.groups() if match else (text if text in TWIN_SOURCES else f"camera{number}", text)
        )
        spec = CameraSpec(name.strip(), source.strip())
        if specs.setdefault(spec.name, spec) is not spec:
            raise PliantError(f'Two cameras are named "{spec.name}"; write NAME=SOURCE with distinct names.')
    return tuple(specs.values())


def _classify_source(source: str) -> Literal["twin", "usb", "stream"]:
    if source in TWIN_SOURCES:
        return "twin"
    if _USB_SOURCE.fullmatch(source):
        return "usb"
    if source.startswith(tuple(f"{scheme}://" for scheme in STREAM_SCHEMES)):
        return "stream"
    raise PliantError(
        f'"{source.rpartition("@")[2] if "://" in source else source}" is not a camera; give '
        f"{', '.join(TWIN_SOURCES)}, a device such as /dev/video0, or a URL of {', '.join(STREAM_SCHEMES)}."
    )
