"""`pliant report`: a page, a table or a figure about sessions, chosen by the output's suffix."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pliant_core.files import check_output, write_atomically
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.progress import Progress, ignore_progress
from pliant_recordings.reports.trials import read_trials, summarize_trials

TABLE_FORMATS = {".csv": "CSV table", ".tex": "LaTeX table", ".md": "Markdown table"}
FIGURE_FORMATS = {".pdf": "PDF figure", ".svg": "SVG figure", ".png": "PNG figure"}
FORMATS = {".html": "HTML page", **TABLE_FORMATS, **FIGURE_FORMATS}
Band = Literal["sd", "ci"]


def write_report(
    paths: Sequence[Path | str],
    output: Path | str,
    align: str | None = None,
    progress: Progress = ignore_progress,
    *,
    signals: Sequence[str] = (),
    scores: Sequence[str] = (),
    band: Band = "sd",
) -> Path:
    """Write one of `FORMATS`. Tables and figures have a row or a curve per task and condition.

    `align` is a key of `alignment.find_anchors`, or for a figure also "contact". A figure has a panel for each
    of `signals`, each `CHANNEL` or `CHANNEL=LABEL`, and a table has the columns of `scores`; both have defaults.
    """
    files, output = list(map(Path, paths)), Path(output)
    suffix = output.suffix.lower()
    for is_invalid, message in (
        (suffix not in FORMATS, f"Cannot tell the format of {output}; end its name in {', '.join(FORMATS)}."),
        (not files, "There is no session to report on."),
        (signals and suffix not in FIGURE_FORMATS, f"--signal needs a figure: {', '.join(FIGURE_FORMATS)}."),
        (scores and suffix not in TABLE_FORMATS, f"--score needs a table: {', '.join(TABLE_FORMATS)}."),
    ):
        if is_invalid:
            raise PliantError(message)
    check_output(output)
    if suffix in FIGURE_FORMATS:
        from pliant_recordings.reports.figure import render_figure

        content = render_figure(summarize_trials(read_trials(files)), suffix, align, signals, band, progress)
    elif suffix in TABLE_FORMATS:
        from pliant_recordings.reports.tables import render_table

        content = render_table(summarize_trials(read_trials(files), scores), suffix).encode(errors="replace")
    else:
        from pliant_recordings.reports.page import render_page

        content = render_page(files, align, progress).encode(errors="replace")
    with write_atomically(output) as temporary_path:
        temporary_path.write_bytes(content)
    return output
