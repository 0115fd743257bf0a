"""The progress callback of long jobs."""

from collections.abc import Callable

Progress = Callable[[float], object]
"""Called with the completed fraction of a job. It may raise to cancel the job."""


def ignore_progress(fraction: float) -> None:
    """The default `Progress`, which does nothing."""
