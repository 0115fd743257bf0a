"""Reads the rows of a CSV file with Arrow's parser, a block at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from pyarrow import csv

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.csv_layout import (
    DECIMAL_NUMBER,
    GROUPED_NUMBER,
    CsvLayout,
    detect_layout,
    make_cell_count_error,
)
from pliant_recordings.tables import SpooledTable, check_size

BLOCK_BYTES = 1 << 20
"""For each 256 columns, since Arrow's overhead is per column and block."""
THREAD_COUNT = 2
MAX_CATEGORIES = 1000
"""Further texts of a column are stored as NaN."""
_MISSING_VALUES = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "null", "none", "\\n"}
_COMMENT = re.compile(rb"#(?![A-Z/0]+[!?]?(?:[,;\t|]|$))")
"""Excludes a spreadsheet's error value, such as #REF!, which is a cell and not a comment."""
ParsedBlock = tuple[Array, dict[int, pa.Array], Array]
"""The numbers, with NaN in the text columns; those columns; and each row's line number."""


def read_csv(path: Path, decimal: str | None = None) -> tuple[list[str] | None, Array]:
    """Return a small table's column names, or None if it has no header, and its numbers. Text is NaN."""
    layout = detect_layout(path, decimal)
    with TemporaryDirectory(prefix="pliant-") as directory:
        table = spool_csv(path, layout, Path(directory))
        values = table.read_rows(0, table.row_count)
    values[:, list(table.categories)] = np.nan
    has_trailing_delimiter = not layout.names and not table.has_values[-1]
    return layout.names, values[:, :-1] if has_trailing_delimiter else values


def spool_csv(path: Path, layout: CsvLayout, scratch_directory: Path) -> SpooledTable:
    """Parse the data rows. ISO 8601 dates become seconds since 1970; without a header, names count from "1"."""
    check_size(path, path.stat().st_size)
    table = SpooledTable(
        layout.names or [str(index + 1) for index in range(layout.column_count)], scratch_directory
    )
    parser, converter = _BlockParser(path, layout), _CellConverter(path, table.names, layout.decimal)
    with ThreadPoolExecutor(THREAD_COUNT) as executor:
        blocks = executor.map(parser.parse_block, _split_blocks(path, layout), buffersize=THREAD_COUNT + 1)
        for rows, text_columns, line_numbers in blocks:
            unseen = np.flatnonzero(~converter.has_numbers)
            converter.has_numbers[unseen] = ~np.isnan(rows[:, unseen]).all(axis=0)
            for index, cells in text_columns.items():
                rows[:, index] = converter.convert_cells(cells, index, line_numbers)
            table.append_rows(rows)
    converter.raise_errors()
    table.categories = {index: list(texts) for index, texts in converter.categories.items()}
    return table


def _split_blocks(path: Path, layout: CsvLayout) -> Iterator[tuple[bytes, int, int]]:
    """Yield whole lines, never ending inside quotes, with the first one's number and their count."""
    line_number, block_bytes = (
        len(layout.header_lines) + 1,
        BLOCK_BYTES * (1 + min(layout.column_count // 256, 3)),
    )
    with path.open("rb") as file:
        file.seek(len("".join(layout.header_lines).encode()))
        while block := file.read(block_bytes) + file.readline():
            if b'"' in block and block.count(b'"') % 2:
                for line in file:
                    block += line
                    if line.count(b'"') % 2 or len(block) > 2 * block_bytes:
                        break
            line_count = int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            yield block, line_number, line_count
            line_number += line_count


class _BlockParser:
    """Parses blocks in any thread. Columns that are not all plain numbers are returned as text."""

    def __init__(self, path: Path, layout: CsvLayout) -> None:
        self._path, self._layout = path, layout
        self._keys = [str(index) for index in range(layout.column_count)]
        self._text_indices: frozenset[int] = frozenset()
        """The columns that have needed conversion so far. Only speed depends on it."""

    def parse_block(self, item: tuple[bytes, int, int]) -> ParsedBlock:
        block, first_line, line_count = item
        if self._layout.delimiter == " ":
            block = re.sub(rb"(?m)^ +| (?= )", b"", block)
        if 0 not in (text_indices := self._text_indices):
            with suppress(pa.ArrowInvalid):
                batch = self._read_batch(block, text_indices)
                if len(batch) == line_count and not batch[0].null_count:  # Then every line is a row of data.
                    return self._split_batch(batch, text_indices, first_line + np.arange(line_count))
        block, line_numbers = self._remove_non_data_lines(block, first_line)
        if not block:
            return np.empty((0, len(self._keys))), {}, line_numbers
        try:
            batch = self._read_batch(block, text_indices)
        except pa.ArrowInvalid:
            text_indices = self._text_indices = self._find_text_columns(block, line_numbers)
            batch = self._read_batch(block, text_indices)
        return self._split_batch(batch, text_indices, line_numbers)

    def _read_batch(
        self, block: bytes, text_indices: frozenset[int] | None, **parse_options: object
    ) -> pa.RecordBatch:
        """With `text_indices` None, Arrow infers each column's type."""
        types = {
            key: pa.string() if text_indices and index in text_indices else pa.float64()
            for index, key in enumerate(self._keys)
        }
        table = csv.read_csv(
            pa.py_buffer(block),
            csv.ReadOptions(column_names=self._keys, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(
                delimiter=self._layout.delimiter, newlines_in_values=b'"' in block, **parse_options
            ),
            csv.ConvertOptions(
                column_types=None if text_indices is None else types,
                null_values=[""],
                decimal_point=self._layout.decimal or ".",
            ),
        )
        return next(iter(table.combine_chunks().to_batches()), None) or pa.RecordBatch.from_pylist(
            [], table.schema
        )

    @staticmethod
    def _split_batch(batch: pa.RecordBatch, text_indices: frozenset[int], line_numbers: Array) -> ParsedBlock:
        text_columns = {index: batch[index] for index in sorted(text_indices)}
        for index in text_indices:
            batch = batch.set_column(index, str(index), pa.nulls(len(batch), pa.float64()))
        rows = batch.to_tensor(null_to_nan=True).to_numpy()
        return np.require(rows, requirements="W") if text_columns else rows, text_columns, line_numbers

    def _remove_non_data_lines(self, block: bytes, first_line: int) -> tuple[bytes, Array]:
        """Remove blank lines, comments and repeats of the header, except inside quotes."""
        header_lines = {line.removeprefix("\ufeff").strip().encode() for line in self._layout.header_lines}
        blank_bytes = f' \t"{self._layout.delimiter}'.encode()
        kept, line_numbers, is_in_quotes = [], [], False
        for number, line in enumerate(block.removeprefix(b"\xef\xbb\xbf").splitlines(), first_line):
            if is_in_quotes or (
                line.strip(blank_bytes) and not _COMMENT.match(line) and line.strip() not in header_lines
            ):
                kept.append(line)
                line_numbers += [] if is_in_quotes else [number]
                is_in_quotes ^= line.count(b'"') % 2 == 1 and (
                    is_in_quotes
                    or f'{self._layout.delimiter}"'.encode() in self._layout.delimiter.encode() + line
                )
        return b"".join(line + b"\n" for line in kept), np.array(line_numbers)

    def _find_text_columns(self, block: bytes, line_numbers: Array) -> frozenset[int]:
        invalid_rows: list[csv.InvalidRow] = []

        def record_invalid_row(row: csv.InvalidRow) -> str:
            invalid_rows.append(row)
            return "error"

        try:
            block.decode()
            schema = self._read_batch(block, None, invalid_row_handler=record_invalid_row).schema
        except UnicodeError as error:
            raise PliantError(f"{self._path} is not UTF-8 text; save it as CSV in UTF-8.") from error
        except pa.ArrowInvalid as error:
            for row in invalid_rows:
                line_number = line_numbers.take(row.number - 1, mode="clip")
                raise make_cell_count_error(
                    self._path, line_number, row.actual_columns, row.expected_columns
                ) from error
            raise PliantError(f"{self._path} is not a CSV file: {error}.") from error
        # Arrow infers hexadecimal cells as integers, but does not read them as floats.
        numeric_types = (pa.float64(), pa.null(), *([] if b"0x" in block.lower() else [pa.int64()]))
        return frozenset(index for index, field in enumerate(schema) if field.type not in numeric_types)


class _CellConverter:
    """Converts the cells that Arrow does not read as numbers: missing values, dates, other minus signs and text."""

    def __init__(self, path: Path, names: list[str], decimal: str | None) -> None:
        self._path, self._names, self._decimal = path, names, decimal
        self.has_numbers = np.zeros(len(names), bool)
        self.categories: dict[int, dict[str, int]] = defaultdict(dict)
        self._first_errors: dict[int, str] = {}
        self._word_columns: set[int] = set()
        """Those with a cell that does not even start like a number."""
        self._ambiguous_cell = ""

    def convert_cells(self, cells: pa.Array, column: int, line_numbers: Array) -> Array:
        encoded = cells.dictionary_encode()
        codes = encoded.indices.to_numpy()
        first_lines = line_numbers.take(np.unique(codes, return_index=True)[1], mode="clip").tolist()
        texts = encoded.dictionary.to_pylist()
        return np.array(
            [self._convert_cell(text, column, line) for text, line in zip(texts, first_lines, strict=True)]
        )[codes]

    def raise_errors(self) -> None:
        """Raise for a column that mixes text and numbers, or whose numbers are all malformed."""
        for column, message in self._first_errors.items():
            if self.has_numbers[column] or column not in self._word_columns:
                raise PliantError(message)
        if self._ambiguous_cell and self._decimal != ",":
            raise PliantError(
                f'{self._ambiguous_cell} may have a decimal or a thousands comma; say decimal = "," '
                "in a mapping file, or save the numbers without grouping."
            )

    def _convert_cell(self, cell: str, column: int, line: int) -> float:
        text = cell.strip().strip('"').replace("−", "-")
        if text.lower() in _MISSING_VALUES:
            return np.nan
        description = f'"{text[:40]}" in line {line}, column {self._names[column]} of {self._path}'
        if self._decimal is None and GROUPED_NUMBER.fullmatch(text):
            self._ambiguous_cell, text = self._ambiguous_cell or description, text.replace(",", ".")
        elif match := DECIMAL_NUMBER.fullmatch(text):
            self._decimal, text = self._decimal or match[1], text.replace(",", ".")
            if match[1] != self._decimal:
                raise PliantError(
                    f'{description} does not have the decimal mark "{self._decimal}"; '
                    "set decimal in a mapping file, or save the numbers without grouping."
                )
        for parse_text in (float, _parse_date):
            with suppress(ValueError):
                value, self.has_numbers[column] = parse_text(text), True
                return value
        self._first_errors.setdefault(column, f"{description} is not a number.")
        if not (text[0].isdigit() or text[0] in "+-.("):
            self._word_columns.add(column)
        texts = self.categories[column]
        return texts.setdefault(text, len(texts)) if len(texts) < MAX_CATEGORIES else texts.get(text, np.nan)


def _parse_date(text: str) -> float:
    timestamp = datetime.fromisoformat(text)
    return timestamp.replace(tzinfo=timestamp.tzinfo or UTC).timestamp()
