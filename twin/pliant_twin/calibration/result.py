"""What a calibration found."""

from typing import Self

import msgspec


class Estimate(msgspec.Struct, frozen=True, kw_only=True):
    """One parameter. One that the data cannot determine stays at or near its prior, `before`."""

    name: str
    """Such as `mass`, `delay` or `friction/left_knee_joint`."""
    unit: str
    before: float
    value: float
    uncertainty: float
    """Half the width of a 95% interval."""
    determined: bool

    @classmethod
    def create(
        cls, name: str, unit: str, before: float, value: float, uncertainty: float, determined: bool
    ) -> Self:
        """Create one from NumPy's numbers, to five digits."""
        before, value, uncertainty = (float(f"{number:.5g}") for number in (before, value, uncertainty))
        return cls(
            name=name,
            unit=unit,
            before=before,
            value=value,
            uncertainty=uncertainty,
            determined=bool(determined),
        )


class CalibrationReport(msgspec.Struct, frozen=True, kw_only=True):
    """The gaps are root mean squares over the held-out stretches."""

    total_mass_kg: float | None
    delay_ms: float
    gap_before: float
    gap_after: float
    gap_unit: str
    """`rad` for the joint angles of 200 ms predictions; `N m` for the torques of a log with no IMU."""
    force_before_n: float | None
    """The mean net force that the model alone feels on the untouched robot, over the held-out data."""
    force_after_n: float | None
    hand_force_before_n: float | None
    """The same at the hands."""
    hand_force_after_n: float | None
    fitted_s: float
    held_out_s: float
    profile: str | None
    """The calibration file that was saved."""
    estimates: tuple[Estimate, ...]
    undetermined: tuple[str, ...]
    notes: tuple[str, ...]
