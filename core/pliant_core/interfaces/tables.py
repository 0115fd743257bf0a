"""The base class and field types of validated TOML tables."""

from typing import Annotated

import msgspec

Vector = tuple[float, float, float]
Range = tuple[float, float]
Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]
NonNegative = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
Ratio = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Table(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table of a TOML file, in which an unknown key is an error."""
