"""A session's summary, as `pliant info`, the library and reports show it."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from pliant_core.tasks.records import TaskStatus
from pliant_recordings.files import find_videos
from pliant_recordings.records import format_missing_rows
from pliant_recordings.session import Session
from pliant_resources import theme

MAX_LISTED_NAMES = 20
EXPECTED_SIGNALS = (
    "state/q",
    "state/dq",
    "state/tau",
    "state/imu_quat_wxyz",
    "motor/q",
    "estimate/wrench",
    "target/position",
)
"""The signals whose absence is reported."""
EVENT_COLOURS = {
    "marker": theme.ACCENT,
    "task": theme.GOOD,
    "gap": theme.WARNING,
    "damage": theme.DANGER,
    "drift": theme.WARNING,
    "trip": theme.DANGER,
    "stop": theme.DANGER,
    "fall": theme.DANGER,
}
"""The kinds of event that are highlighted on a timeline."""


def format_duration(seconds: float) -> str:
    """Return a duration as `12.3 s`, `4:05 min` or `1:02:03 h`."""
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02} min" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02} h"


def count_missing_joints(session: Session, path: str = "state/q") -> int:
    """Return for how many joints an imported log has no values of a signal."""
    if path not in session:
        return len(session.joints)
    if session.source_kind != "imported" or session.signals[path].labels != (session.joints,):
        return 0
    _, _, highest = session.compute_envelope(session.signals[path].list_channels(), bins=50)
    return int(np.isnan(highest).all(axis=0).sum())


def list_missing_signals(session: Session) -> list[str]:
    """Return the usual signals that a session lacks, wholly or for some joints."""
    counts = {path: count_missing_joints(session, path) for path in EXPECTED_SIGNALS}
    return [
        f"{path} for {count} of {len(session.joints)} joints" if path in session else path
        for path, count in counts.items()
        if count
    ]


def describe_twins(session: Session) -> str:
    """Return the descriptions of the twins that ran beside the robot, or ""."""
    return "; ".join(dict.fromkeys(event.text for event in session.events if event.kind == "twin"))


def describe(session: Session, is_verified: bool = True) -> dict[str, Any]:
    """Return everything but the rows, as plain values. With `is_verified`, every row is read, to find damage."""
    header = session.header
    return {
        "path": str(session.path),
        "format_version": session.format_version,
        "found": session.open_state,
        "created": header.created,
        "source_kind": header.source_kind,
        "source_name": header.source_name,
        "robot": header.robot_name,
        "policy": header.policy,
        "task": session.task,
        "rows": session.rows,
        "duration_s": session.duration_s,
        "rate_hz": session.rate_hz,
        "gaps": len(session.gaps),
        "missing_rows": session.missing_rows,
        "damage": msgspec.to_builtins(session.find_damage() if is_verified else session.damage),
        "videos": {name: str(path) for name, path in find_videos(session.path).items()},
        "missing_signals": list_missing_signals(session),
        "parameters": session.details.parameters,
        "seed": session.details.seed,
        "scores": session.scores,
        "notes": {
            name: getattr(session.notes, name)
            for name in ("title", "operator", "outcome", "condition", "exclusion", "tags", "text")
        },
        "stretches": msgspec.to_builtins(session.stretches),
        "events": msgspec.to_builtins(session.events),
        "joints": session.joints,
        "sites": session.sites,
        "signals": {
            path: {"shape": signal.shape, "units": signal.units} for path, signal in session.signals.items()
        },
    }


def format_properties(session: Session) -> dict[str, str]:
    """Return the session's main properties by label, omitting empty ones."""
    header, notes = session.header, session.notes
    gaps = len(session.gaps)
    state_descriptions = {
        "live": "still being recorded",
        "recovered": "was cut off, and has been recovered",
        "unclosed": "was cut off; readable here, but not repaired since it is read-only or in use",
    }
    rows = {
        "File": str(session.path),
        "Title": notes.title,
        "Created": header.created.replace("T", " "),
        "Source": " ".join(filter(None, (header.source_kind, header.source_name))),
        "Robot": header.robot_name,
        "Policy": header.policy,
        "Task": session.task,
        "Condition": notes.condition,
        "Excluded": notes.exclusion,
        "Seed": "" if session.details.seed is None else str(session.details.seed),
        "Outcome": notes.outcome,
        "Operator": notes.operator,
        "Length": f"{format_duration(session.duration_s)}, {session.rows:,} rows at {session.rate_hz:.4g} Hz",
        "Gaps": f"{gaps}, with {format_missing_rows(session.missing_rows)}" if gaps else "none",
        "Damaged": "; ".join(map(str, session.damage)),
        "Twin": describe_twins(session),
        "Cameras": ", ".join(find_videos(session.path)),
        "Missing": ", ".join(list_missing_signals(session)),
        "Unmapped": _join_names([path for path in session.signals if path.startswith("extra/")]),
        "Left out": _join_names(session.details.parameters.get("left_out", ())),
        "Warning": " ".join(map(str, session.details.parameters.get("warnings", ()))),
        "State": state_descriptions.get(session.open_state, ""),
        "Tags": ", ".join(notes.tags),
        "Notes": notes.text,
    }
    return {label: text for label, text in rows.items() if text}


def read_task_result(session: Session) -> TaskStatus | None:
    try:
        return msgspec.convert(session.details.result, TaskStatus)
    except msgspec.ValidationError:
        return None


def format_scores(session: Session) -> list[tuple[str, str]]:
    """Return each score's label, and its value with its unit, its goal and whether it rests on estimates."""
    result = read_task_result(session)
    if result is None:
        return [(name, _format_number(value)) for name, value in session.scores.items()]
    lines = [("Result", result.outcome)]
    for score in result.scores:
        remarks = [f"goal {score.goal}"] if score.goal else []
        remarks += ["missed"] if score.passed is False else []
        remarks += [f"from {score.basis}"] if score.basis != "truth" and score.value is not None else []
        value = f"{_format_number(score.value)} {score.unit * (score.value is not None)}".strip()
        lines.append((score.label, f"{value} ({', '.join(remarks)})" if remarks else value))
    return lines


def _join_names(names: Sequence[object]) -> str:
    rest = f" and {len(names) - MAX_LISTED_NAMES} more" * (len(names) > MAX_LISTED_NAMES)
    return ", ".join(map(str, names[:MAX_LISTED_NAMES])) + rest


def _format_number(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else "not measured" if value is None else str(value)
