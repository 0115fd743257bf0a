"""The result of adding or checking a robot. The window imports this module, so it loads no compiler."""

import msgspec


class RobotReport(msgspec.Struct, frozen=True, kw_only=True):
    """A robot's properties and the results of its checks."""

    name: str
    folder: str
    joints: tuple[str, ...]
    mass_kg: float
    height_m: float
    """Of the pelvis, in the stance."""
    fits_policy_of: str
    """The shipped robot whose policy drives it as it is, if any."""
    notes: tuple[str, ...]
    """The assumptions made during the import."""
    problems: tuple[str, ...]
    ok: bool
