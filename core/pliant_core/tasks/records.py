"""A task's parameters, scores and status, for the window, the recording and the command line."""

from typing import Literal

import msgspec

Basis = Literal["truth", "load cell", "sensors", "estimate"]
"""The source of a score's measurements. "sensors" are the robot's own encoders and motor currents."""
Setting = float | str


class Parameter(msgspec.Struct, frozen=True):
    """One setting of a task: a number within a range, or text."""

    name: str
    default: Setting
    description: str
    unit: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    """For text: the words allowed. With `several`, any number of them, separated by commas."""
    several: bool = False


class Score(msgspec.Struct, frozen=True):
    """The current value of one metric of a trial."""

    name: str
    """A key that ends in its unit, such as `coverage_pct`."""
    label: str
    value: float | None
    """None until there is something to measure."""
    unit: str = ""
    goal: str = ""
    """Such as "≥ 90"; empty for a metric that is only reported."""
    passed: bool | None = None
    basis: Basis = "estimate"


class Coverage(msgspec.Struct, frozen=True):
    """A map of the marked area, as the robot faces it: rows from the top, columns from the left."""

    rows: int
    columns: int
    cell_m: float
    wiped: bytes
    """rows × columns, 1 where wiped."""


class TaskStatus(msgspec.Struct, frozen=True, kw_only=True):
    """A trial's progress and, once it is `done`, its outcome."""

    name: str
    step: str
    prompt: str
    """What the people in the room should do or expect now."""
    waiting: bool
    """Whether the task is waiting for the operator's confirmation."""
    progress: float
    """0 to 1."""
    scores: list[Score]
    done: bool = False
    success: bool = False
    outcome: str = ""
    """In words: "passed", or why not."""
    coverage: Coverage | None = None
    teleoperated: bool = False
    """The operator moves the robot now, and the task only scores."""

    def score_values(self) -> dict[str, float | None]:
        """Return the scores by name."""
        return {score.name: score.value for score in self.scores}
