"""One self-contained HTML page about a session, or about a day of them."""

import base64
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from html import escape
from pathlib import Path

from pliant_core.interfaces.errors import PliantError
from pliant_recordings.alignment import compute_shifts
from pliant_recordings.progress import Progress
from pliant_recordings.reports.page_plots import LINE_STYLES, draw_plots
from pliant_recordings.reports.tables import LEGEND, format_statistics
from pliant_recordings.reports.trials import TrialGroup, extract_trial, summarize_trials
from pliant_recordings.session import Session
from pliant_recordings.summary import format_duration, format_properties, format_scores, read_task_result
from pliant_resources import theme

MAX_EVENTS, MAX_GAPS = 100, 5
_STYLE = f"""
:root {{ color-scheme: dark; }}
body {{ background: {theme.BACKGROUND}; color: {theme.TEXT}; font: 14px/1.45 Inter, system-ui, sans-serif;
  max-width: 1040px; margin: 0 auto; padding: 24px; print-color-adjust: exact; }}
section {{ background: {theme.PANEL}; border-radius: 8px; padding: 4px 20px 16px; margin: 18px 0; }}
h1 {{ font-size: 22px; }} h2 {{ font-size: 17px; overflow-wrap: anywhere; }} img {{ width: 100%; }}
a {{ color: {theme.ACCENT}; text-decoration: none; }}
div {{ display: flex; flex-wrap: wrap; gap: 0 32px; align-items: flex-start; }}
table {{ border-collapse: collapse; margin-bottom: 14px; }} div table {{ flex: 1 1 380px; }}
th, figcaption {{ color: {theme.MUTED}; font-weight: 500; text-align: left; }} figure {{ margin: 0 0 14px; }}
td, th {{ padding: 3px 18px 3px 0; border-bottom: 1px solid {theme.RAISED}; vertical-align: top;
  white-space: pre-wrap; overflow-wrap: break-word; max-width: 720px; font-variant-numeric: tabular-nums; }}
.list {{ width: 100%; }} .list td + td, .list th {{ white-space: nowrap; }}
"""


def render_page(paths: Sequence[Path], align: str | None, progress: Progress) -> str:
    """Return scores, plots and events of each session and, for several, statistics by task and condition.

    With `align`, a key of `alignment.find_anchors`, the sessions are also overlaid.
    """
    sections, lines, trials = [_render_overlay(paths, align)] if align else [], [], []
    for number, path in enumerate(paths, start=1):
        with Session(path) as session:
            session.find_damage()
            notes = session.notes
            name = notes.title or path.stem
            sections.append(_render_session(session, name, number))
            cells = [
                session.header.created[:19].replace("T", " "),
                session.task,
                notes.condition,
                session.source_kind,
            ]
            outcome = "excluded" if notes.exclusion else notes.outcome
            cells += [format_duration(session.duration_s), outcome, str(session.missing_rows)]
            lines.append(
                f'<tr><td><a href="#s{number}">{escape(name)}</a></td>{_render_cells("td", cells)}</tr>'
            )
            if (session.task or notes.condition) and (trial := extract_trial(session)):
                trials.append(trial)
        progress(number / len(paths))
    title = name if len(paths) == 1 else f"{len(paths)} sessions"
    if len(paths) > 1:
        headers = _render_cells(
            "th", ("Session", "Created", "Task", "Condition", "Source", "Length", "Outcome", "Missing rows")
        )
        overview = f"<h2>Overview</h2><table class=list><tr>{headers}</tr>{''.join(lines)}</table>"
        summaries = "".join(map(_render_group, summarize_trials(trials)))
        legend = f"<p>{LEGEND} The range is in parentheses.</p>" * bool(summaries)
        sections.insert(0, f"<section>{overview}<div>{summaries}</div>{legend}</section>")
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>Pliant report: {escape(title)}</title><style>{_STYLE}</style></head>"
        f"<body><h1>Pliant report</h1>{''.join(sections)}</body></html>"
    )


def _render_cells(tag: str, cells: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)


def _render_table(rows: Iterable[Sequence[object]]) -> str:
    body = "".join(f"<tr>{_render_cells('th', row[:1])}{_render_cells('td', row[1:])}</tr>" for row in rows)
    return f"<table>{body}</table>" if body else ""


def _render_group(group: TrialGroup) -> str:
    count = len(group.trials)
    success_summary = (
        f"{count} trials" if group.success_count is None else f"{group.success_count} of {count} succeeded"
    )
    rows = [(", ".join(filter(None, (group.task, group.condition, group.source))), success_summary, "")]
    for score in group.scores.values():
        mean = f"{score.mean:.4g} {score.unit}".strip()
        if score.count > 1:
            statistics = " ".join(format_statistics(score, count))
            rows.append((score.label, f"{mean} ({score.minimum:.4g} to {score.maximum:.4g})", statistics))
        else:
            rows.append((score.label, mean, ""))
    return _render_table(rows + [("Excluded", trial.path.stem, trial.exclusion) for trial in group.excluded])


def _render_session(session: Session, name: str, number: int) -> str:
    properties = format_properties(session) | {"File": session.path.name}
    properties.pop("Title", None)
    # Many gaps would displace the other events. They are counted above, and marked in the plots.
    unlisted = "gap" if len(session.gaps) > MAX_GAPS else ""
    events = [(event.elapsed_s, event.kind, event.text) for event in session.events if event.kind != unlisted]
    events += [
        (interval.start_s, "label", f"{interval.label}, until {interval.stop_s:.2f} s")
        for interval in session.stretches
    ]
    listed = [(f"{elapsed_s:.2f} s", kind, text) for elapsed_s, kind, text in sorted(events)[:MAX_EVENTS]]
    listed += [("…", "", f"{len(events) - MAX_EVENTS} more")] if len(events) > MAX_EVENTS else []
    return (
        f'<section id="s{number}"><h2>{escape(name)}</h2><div>{_render_table(properties.items())}'
        f"{_render_table(format_scores(session))}</div>{_render_coverage(session)}"
        f"{_render_plots([session], [0.0])}{_render_table(listed)}</section>"
    )


def _render_coverage(session: Session) -> str:
    """Return a wiping trial's coverage map as SVG."""
    result = read_task_result(session)
    if not (result and (area := result.coverage) and 0 < area.rows * area.columns == len(area.wiped)):
        return ""
    cells = "".join(
        f"M{n % area.columns} {n // area.columns}h1v1h-1z"
        for n, is_wiped in enumerate(area.wiped)
        if is_wiped
    )
    return (
        "<figure><figcaption>Wiped area</figcaption>"
        f'<svg role="img" aria-label="Wiped area" height="120" viewBox="0 0 {area.columns} {area.rows}" '
        f'style="background:{theme.RAISED}">'
        f'<path fill="{theme.ACCENT}" d="{cells}"/></svg></figure>'
    )


def _render_overlay(paths: Sequence[Path], anchor: str) -> str:
    if not 2 <= len(paths) <= len(LINE_STYLES):
        raise PliantError(f"An overlay takes 2 to {len(LINE_STYLES)} sessions, not {len(paths)}.")
    with ExitStack() as stack:
        sessions = [stack.enter_context(Session(path)) for path in paths]
        key = _render_table(zip(LINE_STYLES, (path.name for path in paths), strict=False))
        plots = _render_plots(sessions, compute_shifts(sessions, anchor))
    return f"<section><h2>Overlay, aligned by {escape(anchor)}</h2>{key}{plots}</section>"


def _render_plots(sessions: Sequence[Session], shifts_s: Sequence[float]) -> str:
    try:
        encoded = base64.b64encode(draw_plots(sessions, shifts_s)).decode()
    except PliantError as error:
        return f"<p>No plots: {escape(str(error))}</p>"
    return f'<img alt="Plots against time" src="data:image/svg+xml;base64,{encoded}">'
