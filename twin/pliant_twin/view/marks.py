"""An image is a list of marks, painted in order. Positions are in pixels from the top left."""

from dataclasses import dataclass

from pliant_core.interfaces.arrays import Array

LABEL_PX, LABEL_LINE_PX, LABEL_PAD_PX = 12, 16, 6
LETTER_PX = 6.8
"""A generous mean width of a label's letters, by which labels are laid out."""


@dataclass(slots=True)
class Lines:
    """Straight strokes with round ends."""

    segments: Array
    """(n, 2, 2) start and end of each."""
    colour: str
    width: float = 1.0
    opacity: float = 1.0


@dataclass(slots=True)
class Area:
    """A filled polygon."""

    points: Array
    colour: str
    opacity: float = 1.0


@dataclass(slots=True)
class Dot:
    """A disc or, with a `ring` width, a circle."""

    centre: Array
    radius: float
    colour: str
    opacity: float = 1.0
    ring: float = 0.0


@dataclass(slots=True)
class Label:
    """Lines of text, each with its colour."""

    left: float
    top: float
    lines: list[tuple[str, str]]
    plate: bool = True
    """Back it with a dark plate."""

    @property
    def width(self) -> float:
        return LETTER_PX * max(len(text) for text, _ in self.lines) + 2 * LABEL_PAD_PX

    @property
    def height(self) -> float:
        return LABEL_LINE_PX * len(self.lines) + LABEL_PAD_PX


@dataclass(slots=True)
class Sprite:
    """An image stretched over a rectangle."""

    box: tuple[float, float, float, float]
    """Left, top, width and height."""
    pixels: Array
    """(rows, columns, 4) uint8 RGBA, premultiplied."""
    opacity: float = 1.0


Mark = Lines | Area | Dot | Label | Sprite
