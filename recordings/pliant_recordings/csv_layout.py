"""The layout of a CSV file, from its first lines: delimiter, decimal mark, header, and where the data start."""

import csv
import itertools
import re
from dataclasses import dataclass
from pathlib import Path

from pliant_core.interfaces.errors import PliantError

MIN_HEAD_LINES, HEAD_LINES, HEAD_BYTES = 10, 200, 1 << 16
MAX_COLUMNS = 4000
MAX_LINE_BYTES = 1 << 20
GROUPED_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
"""Its comma may be a decimal mark or a thousands separator."""
DECIMAL_NUMBER = re.compile(r"[-+−]?\d*([.,])\d+([eE][-+]?\d+)?")
_UNIT = re.compile(r"[\[(]?(m?s|us|ns|sec|rad|deg|°|rad/s|deg/s|n|n[ ·*.]?m|[cm]?m|m/s\S*|-|1|)[\])]?", re.I)
_DATUM = re.compile(r"[-+−]?([\d.,]+(e[-+]?\d+)?|nan|inf)|n/?a|\d{4}-\d\d-\d\d[T ][\d:.+Z-]+", re.I)


@dataclass(frozen=True, kw_only=True)
class CsvLayout:
    delimiter: str
    decimal: str | None
    """None if the first lines do not tell."""
    names: list[str] | None
    """As many as `column_count`, or None without a header. A row of units is merged in as `name [unit]`."""
    column_count: int
    header_lines: list[str]
    """All lines before the data, with their line endings."""


def detect_layout(path: Path, decimal: str | None = None) -> CsvLayout:
    try:
        with path.open(encoding="utf-8", newline="") as file:
            lines, byte_count = list[str](), 0
            while len(lines) < HEAD_LINES and (line := file.readline(MAX_LINE_BYTES)):
                lines.append(line)
                if (byte_count := byte_count + len(line)) > HEAD_BYTES and len(lines) >= MIN_HEAD_LINES:
                    break
        texts = [line.removeprefix("\ufeff") for line in lines]
        delimiter = _detect_delimiter(texts)
        reader = csv.reader(
            map(str.lstrip, texts) if delimiter == " " else texts, delimiter=delimiter, skipinitialspace=True
        )
        rows = [([cell.strip() for cell in row], reader.line_num) for row in reader]
    except UnicodeError as error:
        raise PliantError(f"{path} is not UTF-8 text; save it as CSV in UTF-8.") from error
    except csv.Error as error:
        raise PliantError(f"{path} is not a CSV file: {error}.") from error
    first = _find_first_data_row([cells for cells, _ in rows])
    if first is None:
        raise PliantError(f"{path} has no rows of numbers.")
    names, column_count = _parse_header([cells for cells, _ in rows[:first]]), len(rows[first][0])
    if column_count > MAX_COLUMNS:
        raise PliantError(f"{path} is too large: it has more than {MAX_COLUMNS} columns.")
    if names and (any(names[column_count:]) or any(rows[first][0][len(names) :])):
        raise make_cell_count_error(path, rows[first][1], column_count, len(names))
    cells = (cell for row, _ in rows[first:] for cell in row if not GROUPED_NUMBER.fullmatch(cell))
    mark = next((match[1] for match in map(DECIMAL_NUMBER.fullmatch, cells) if match), None)
    return CsvLayout(
        delimiter=delimiter,
        decimal=decimal or ("." if delimiter == "," else mark),
        names=names and (names + [""] * column_count)[:column_count],
        column_count=column_count,
        header_lines=lines[: rows[first - 1][1] if first else 0],
    )


def make_cell_count_error(path: Path, line_number: int, cell_count: int, expected_count: int) -> PliantError:
    return PliantError(
        f"Line {line_number} of {path} has {cell_count} cells where {expected_count} are expected; "
        "the file may be truncated."
    )


def _detect_delimiter(lines: list[str]) -> str:
    """A comma may be a decimal mark, so any other delimiter in most lines has priority."""
    lines = [line for line in lines if line.strip() and not line.startswith("#")][-20:]
    return next((mark for mark in "\t;|, " if 2 * sum(mark in line for line in lines) > len(lines)), ",")


def _find_first_data_row(rows: list[list[str]]) -> int | None:
    """That is the first row of mostly numbers, or one with a number under a header as wide as itself."""
    header_width = header_length = 0
    for index, row in enumerate(rows):
        cells = list(filter(None, row))
        number_count = sum(bool(_DATUM.fullmatch(cell)) for cell in cells)
        is_under_header = header_width >= len(cells) > 2 or (header_width > 2 and header_length == len(row))
        if (
            number_count
            and not cells[0].startswith("# ")
            and (2 * number_count > len(cells) or is_under_header)
        ):
            return index
        header_width, header_length = max((header_width, header_length), (len(cells), len(row)))
    return None


def _parse_header(rows: list[list[str]]) -> list[str] | None:
    if not (rows := [row for row in rows if sum(map(bool, row)) > 1]):
        return None
    names = rows[-1]
    if (
        len(rows) > 1
        and 2 * sum(bool(_UNIT.fullmatch(name)) for name in names) > len(names) + names.count("") - 1
    ):
        pairs = itertools.zip_longest(rows[-2], names, fillvalue="")
        names = [
            f"{name} [{unit.strip('[]()')}]" if name and unit.strip("[]()1-") else name
            for name, unit in pairs
        ]
    return [names[0].lstrip("#% "), *names[1:]]
