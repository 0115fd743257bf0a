"""The outcome of a duel. The window receives it, so this module loads no compiler."""

import msgspec


class DuelReport(msgspec.Struct, frozen=True, kw_only=True):
    """Each pair is of the first policy, then the second."""

    names: tuple[str, ...]
    shift_m: tuple[float, ...]
    """How far the pushed site had moved in the hold's last second; an arm's, relative to the pelvis."""
    peak_torque_ratio: tuple[float, ...]
    """The maximum ratio of any motor's torque to its limit."""
    fell: tuple[bool, ...]
    saved: str
