"""Trials, grouped by task, condition and source, and the statistics of each group."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.records import BLACK_BOX_TAG
from pliant_recordings.session import Session
from pliant_recordings.summary import read_task_result

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Measurement:
    label: str
    unit: str
    value: float
    basis: str = ""


@dataclass(frozen=True, kw_only=True)
class Trial:
    path: Path
    task: str
    condition: str
    source: str
    outcome: str
    exclusion: str
    scores: dict[str, Measurement]
    recording_id: str
    """The same for a session and its copies."""
    clock_range_s: tuple[float, float]
    """The first and last `time_s`."""

    def is_duplicate_of(self, other: Trial) -> bool:
        """Whether both hold some of the same rows, as a session and its cropped copy do."""
        (start, stop), (other_start, other_stop) = self.clock_range_s, other.clock_range_s
        has_overlap = max(start, other_start) < min(stop, other_stop) or (start, stop) == (
            other_start,
            other_stop,
        )
        return self.recording_id == other.recording_id and has_overlap


@dataclass(frozen=True, kw_only=True)
class ScoreStatistics:
    """`std` and the interval are NaN for a single value."""

    label: str
    unit: str
    basis: str
    count: int
    mean: float
    std: float
    """The sample standard deviation."""
    ci_low: float
    ci_high: float
    """Student's t interval of the mean, at `CONFIDENCE`."""
    minimum: float
    maximum: float


@dataclass(frozen=True, kw_only=True)
class TrialGroup:
    """The trials of one task and condition. Those of a twin and of hardware are never pooled."""

    task: str
    condition: str
    source: str
    trials: list[Trial]
    excluded: list[Trial]
    scores: dict[str, ScoreStatistics]

    @property
    def success_count(self) -> int | None:
        """None for trials that have neither a task nor a verdict."""
        has_verdict = self.task or any(trial.outcome in ("success", "failure") for trial in self.trials)
        return sum(trial.outcome == "success" for trial in self.trials) if has_verdict else None


def extract_trial(session: Session) -> Trial | None:
    """Return None for a black box, which repeats the end of a trial that has its own recording."""
    if BLACK_BOX_TAG in session.notes.tags:
        return None
    session.require_metadata("details")
    if result := read_task_result(session):
        scores = {s.name: Measurement(s.label, s.unit, _to_float(s.value), s.basis) for s in result.scores}
    else:
        scores = {name: Measurement(name, "", _to_float(value)) for name, value in session.scores.items()}
    if not session.task and not scores:
        scores = {"duration_s": Measurement("Duration", "s", session.duration_s)}
    start_s = float(session.read("time_s", 0, 1).sum())
    return Trial(
        path=session.path,
        task=session.task,
        condition=session.notes.condition,
        source=session.source_kind,
        outcome=session.notes.outcome.casefold(),
        exclusion=session.notes.exclusion,
        scores={name: score for name, score in scores.items() if math.isfinite(score.value)},
        recording_id=session.details.original_id or session.header.session_id or str(session.path.resolve()),
        clock_range_s=(start_s, start_s + session.duration_s),
    )


def read_trials(paths: Iterable[Path | str]) -> list[Trial]:
    trials = []
    for path in paths:
        with Session(path) as session:
            if session.is_live:
                raise PliantError(f"{path} is still being recorded; report on it once it is closed.")
            trials.append(extract_trial(session))
    if not any(trials):
        raise PliantError("These sessions are black boxes, which are not trials.")
    return list(filter(None, trials))


def summarize_trials(trials: Iterable[Trial], score_names: Sequence[str] = ()) -> list[TrialGroup]:
    """Return the groups, by task and then in order of appearance. No `score_names` means all scores."""
    members: dict[tuple[str, str, str], list[Trial]] = defaultdict(list)
    for trial in trials:
        members[trial.task, trial.condition, trial.source].append(trial)
    available = dict.fromkeys(name for group in members.values() for trial in group for name in trial.scores)
    if unknown := [name for name in score_names if name not in available]:
        raise PliantError(f'No trial has the score "{unknown[0]}"; choose from {", ".join(available)}.')
    groups = []
    for task, condition, source in sorted(members, key=lambda key: key[0]):
        distinct = _remove_duplicates(members[task, condition, source])
        included = [trial for trial in distinct if not trial.exclusion]
        measurements = {
            name: [trial.scores[name] for trial in included if name in trial.scores]
            for name in score_names or dict.fromkeys(name for trial in included for name in trial.scores)
        }
        groups.append(
            TrialGroup(
                task=task,
                condition=condition,
                source=source,
                trials=included,
                excluded=[trial for trial in distinct if trial.exclusion],
                scores={name: _compute_statistics(values) for name, values in measurements.items() if values},
            )
        )
    return groups


def get_common_label(labels: Iterable[str]) -> str:
    """Return a score's label, without the parameter in parentheses if that differs between `labels`."""
    first, *others = dict.fromkeys(labels)
    return re.sub(r" \(.*\)", "", first) if others else first


def compute_t_quantile(count: int) -> float:
    """Return the half-width of the interval of a mean of `count` values, in standard errors."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))


def compute_success_interval(success_count: int, trial_count: int) -> tuple[float, float]:
    """Return Wilson's interval of a success rate, at `CONFIDENCE`."""
    z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = success_count + z**2 / 2
    half_width = z * math.sqrt(success_count * (1 - success_count / trial_count) + z**2 / 4)
    low, high = (round((centre + sign * half_width) / (trial_count + z**2), 12) + 0.0 for sign in (-1, 1))
    return low, high


def _remove_duplicates(trials: list[Trial]) -> list[Trial]:
    """Keep one of the copies of a trial: an excluded one, or else the one with the most scores."""
    kept: dict[str, list[Trial]] = defaultdict(list)
    for trial in sorted(trials, key=lambda trial: (not trial.exclusion, -len(trial.scores))):
        if not any(map(trial.is_duplicate_of, kept[trial.recording_id])):
            kept[trial.recording_id].append(trial)
    return [trial for trial in trials if any(trial is other for other in kept[trial.recording_id])]


def _compute_statistics(measurements: list[Measurement]) -> ScoreStatistics:
    values = [measurement.value for measurement in measurements]
    count, mean = len(values), statistics.fmean(values)
    std = statistics.stdev(values) if count > 1 else math.nan
    half_width = compute_t_quantile(count) * std / math.sqrt(count) if count > 1 else math.nan
    return ScoreStatistics(
        label=get_common_label(measurement.label for measurement in measurements),
        unit=measurements[0].unit,
        basis=", ".join(dict.fromkeys(measurement.basis for measurement in measurements)),
        count=count,
        mean=mean,
        std=std,
        ci_low=mean - half_width,
        ci_high=mean + half_width,
        minimum=min(values),
        maximum=max(values),
    )


def _to_float(value: object) -> float:
    return float(value) if isinstance(value, int | float) else math.nan
