"""Formats names and numbers for display."""

import math
from pathlib import Path

from pliant_core.control.messages import Status
from pliant_recordings.records import get_policy_name
from pliant_resources import get_resource_path


def format_policy_title(directory: Path) -> str:
    """Return a short name for a bundle's directory."""
    return "Shipped" if directory.is_relative_to(get_resource_path()) else get_policy_name(directory)


def format_number(value: float | None) -> str:
    """Return a number with the digits worth reading, or a dash if it is None or not finite."""
    if value is None or not math.isfinite(value):
        return "–"
    magnitude = abs(value)
    return f"{value:z.{0 if magnitude >= 100 else 1 if magnitude >= 1 else 2}f}"


def format_estimate(value: float | None, half_width: float | None) -> str:
    """Return a number with the half-width of its interval, such as `25±3`, or alone if it has none."""
    if value is None or not half_width or not math.isfinite(value + half_width):
        return format_number(value)
    return f"{value:z.0f}±{half_width:.{int(half_width < 1)}f}"


def describe_styles(dashed: str, has_interval: bool) -> str:
    """Return what a plot's dashed curves and shaded bands mean."""
    return " · ".join(["shaded, ±: 95%"] * has_interval + [f"dashed: {dashed}"] * bool(dashed))


def describe_calibration(status: Status | None) -> tuple[str, str]:
    """Return the state of the controller's calibration, and the style sheet role to show it in."""
    if status is None:
        return "", "muted"
    if status.calibration_fault:
        return f"Calibration is stale: {status.calibration_fault}", "warning"
    return ("Calibrated", "good") if status.calibrated else ("Uncalibrated", "muted")


def format_duration(seconds: float) -> str:
    """Return a time in its two largest units."""
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return (
        f"{hours} h {minutes} min" if hours else f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
    )
