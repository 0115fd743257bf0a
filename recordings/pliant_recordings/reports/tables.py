"""Tables with a row per task and condition: CSV, Markdown and LaTeX."""

import csv
import io
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from pylatexenc.latexencode import unicode_to_latex

from pliant_recordings.reports.trials import (
    CONFIDENCE,
    ScoreStatistics,
    TrialGroup,
    compute_success_interval,
    get_common_label,
)
from pliant_recordings.spreadsheets import escape_formula

LEGEND = f"Mean ± standard deviation [{CONFIDENCE:.0%} confidence interval of the mean]."
NO_VALUE = "–"
LATEX_HEADER_WIDTH = 14
"""Characters per line of a column's title."""
_CSV_STATISTICS = ("count", "mean", "std", "ci_low", "ci_high", "basis")


@dataclass(frozen=True)
class TextTable:
    """One task's table. A cell is a list of lines."""

    titles: list[str]
    rows: list[list[list[str]]]
    text_column_count: int
    notes: list[str]


def render_table(groups: Sequence[TrialGroup], suffix: str) -> str:
    if suffix == ".csv":
        return _render_csv(groups)
    render = _render_latex if suffix == ".tex" else _render_markdown
    return "\n".join(map(render, build_text_tables(groups)))


def build_text_tables(groups: Sequence[TrialGroup]) -> Iterator[TextTable]:
    """Yield a table per task, since each task has its own scores."""
    for _, task_groups in groupby(groups, lambda group: group.task):
        members = list(task_groups)
        scores: dict[str, list[ScoreStatistics]] = {}
        for group in members:
            for name, score in group.scores.items():
                scores.setdefault(name, []).append(score)
        titles = ["Task", "Condition", "Source", "Trials", "Successes"]
        for columns in scores.values():
            label, unit = get_common_label(column.label for column in columns), columns[0].unit
            titles.append(f"{label} ({unit})" if unit else label)
        rows = []
        for group in members:
            count = len(group.trials)
            successes = NO_VALUE if group.success_count is None else f"{group.success_count}/{count}"
            cells = [
                [text or NO_VALUE]
                for text in (group.task, group.condition, group.source, str(count), successes)
            ]
            rows.append(cells + [format_statistics(group.scores.get(name), count) for name in scores])
        estimated = [
            title
            for title, columns in zip(titles[5:], scores.values(), strict=True)
            if any("estimate" in column.basis for column in columns)
        ]
        notes = [LEGEND] + [f"From the robot's own estimates: {'; '.join(estimated)}."] * bool(estimated)
        notes += [
            f"Excluded from {group.condition or group.task}: {trial.path.stem} ({trial.exclusion})."
            for group in members
            for trial in group.excluded
        ]
        yield TextTable(titles, rows, 3, notes)


def format_statistics(score: ScoreStatistics | None, trial_count: int) -> list[str]:
    """Round to two significant digits of the deviation, and to at most five of the mean."""
    if score is None:
        return [NO_VALUE]
    count_line = [f"n = {score.count}"] * (score.count != trial_count)
    if not score.std > 0:
        return [f"{score.mean:z.4g}" + " ± 0" * (score.count > 1), *count_line]
    decimals = max(1 - math.floor(math.log10(max(score.std, 1e-3 * abs(score.mean)))), 0)
    mean, std, low, high = (
        f"{v:z.{decimals}f}" for v in (score.mean, score.std, score.ci_low, score.ci_high)
    )
    return [f"{mean} ± {std}", f"[{low}, {high}]", *count_line]


def _render_csv(groups: Sequence[TrialGroup]) -> str:
    rows: list[dict[str, object]] = []
    for group in groups:
        count, successes = len(group.trials), group.success_count
        low, high = (
            compute_success_interval(successes, count) if count and successes is not None else (None, None)
        )
        row: dict[str, object] = {
            "task": group.task,
            "condition": group.condition,
            "source": group.source,
            "trials": count,
            "successes": successes,
            "success_rate_ci_low": low,
            "success_rate_ci_high": high,
            "excluded": len(group.excluded),
            "exclusion_reasons": "; ".join(trial.exclusion for trial in group.excluded),
        }
        for name, score in group.scores.items():
            row |= {f"{name}_{statistic}": getattr(score, statistic) for statistic in _CSV_STATISTICS}
        rows.append(row)
    names = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.writer(text := io.StringIO())
    writer.writerow(map(escape_formula, names))
    for row in rows:
        cells = map(row.get, names)
        writer.writerow(escape_formula(c) if isinstance(c, str) else c if c == c else None for c in cells)
    return text.getvalue()


def _collapse_whitespace(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", _collapse_whitespace(text))


def _render_markdown(table: TextTable) -> str:
    text_count = table.text_column_count
    rules = [":--"] * text_count + ["--:"] * (len(table.titles) - text_count)
    lines = [list(map(_escape_markdown, table.titles)), rules]
    for row in table.rows:
        cells = [" ".join(cell) for cell in row]
        lines.append([*map(_escape_markdown, cells[:text_count]), *cells[text_count:]])
    body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return body + "".join(f"\n{_escape_markdown(note)}\n" for note in table.notes)


def _escape_latex(text: str) -> str:
    escaped = unicode_to_latex(_collapse_whitespace(text), unknown_char_warning=False)
    return re.sub(r"-(?=-)", "-{}", escaped).replace("|", r"\textbar{}")


def _format_latex_cell(lines: Sequence[str], alignment: str) -> str:
    """Braces keep a leading `[` or `*` from becoming an argument of the line break before it."""
    text = r"\\".join(f"{{{line}}}" if line.startswith(("[", "*")) else line for line in lines)
    return rf"\begin{{tabular}}[t]{{@{{}}{alignment}@{{}}}}{text}\end{{tabular}}" if len(lines) > 1 else text


def _render_latex(table: TextTable) -> str:
    """Return a `tabular` that needs no package, to be placed with `\\input`."""
    text_count = table.text_column_count
    alignments = "l" * text_count + "r" * (len(table.titles) - text_count)
    titles = [textwrap.wrap(title, LATEX_HEADER_WIDTH, break_long_words=False) for title in table.titles]
    rows = [[list(map(_escape_latex, cell)) for cell in titles]]
    for row in table.rows:
        texts = [list(map(_escape_latex, cell)) for cell in row[:text_count]]
        numbers = [
            ["--" if line == NO_VALUE else "$" + line.replace("±", r"\pm") + "$" for line in cell]
            for cell in row[text_count + 2 :]
        ]
        counts = [[_escape_latex(cell[0])] for cell in row[text_count : text_count + 2]]
        rows.append(texts + counts + numbers)
    header, *body = (
        " & ".join(map(_format_latex_cell, row, alignments, strict=True)) + r" \\" for row in rows
    )
    comments = [f"% {_escape_latex(note)}" for note in table.notes]
    lines = [
        rf"\begin{{tabular}}{{{alignments}}}",
        r"\hline",
        header,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join([*comments, *lines, ""])
