"""Fields for what a motion clip's file may leave unstated."""

from typing import Any

from PyQt6.QtWidgets import QWidget

from pliant_app.console.widgets.fields import Choice, NumberField

UNSTATED = "as the file states"


class ClipFormatFields:
    def __init__(self) -> None:
        self.fps = NumberField(0, 0, 1000, "frames/s", 2)
        self.fps.setSpecialValueText(UNSTATED)
        self.choices = {
            "quaternion": Choice([(UNSTATED, None), ("x y z w", "xyzw"), ("w x y z", "wxyz")]),
            "angle_unit": Choice([(UNSTATED, None), ("radians", "rad"), ("degrees", "deg")]),
            "length_unit": Choice([(UNSTATED, None), ("m", "m"), ("cm", "cm"), ("mm", "mm")]),
        }
        titles = ("A clip's rate", "A clip's quaternion", "Angle unit", "A clip's length unit")
        self.rows: list[tuple[str, QWidget]] = list(
            zip(titles, (self.fps, *self.choices.values()), strict=True)
        )

    def read_options(self) -> dict[str, Any]:
        """Return `read_clip`'s keyword arguments."""
        return {"fps": self.fps.value() or None} | {
            name: choice.currentData() for name, choice in self.choices.items()
        }
