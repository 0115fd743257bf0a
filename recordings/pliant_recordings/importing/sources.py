"""A foreign log's CSV and NumPy files, as streams."""

from pathlib import Path

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_recordings.array_files import open_arrays
from pliant_recordings.column_names import SECONDS, TIME_NAMES, to_snake_case
from pliant_recordings.csv_layout import detect_layout
from pliant_recordings.importing import ros_tables
from pliant_recordings.importing.mapping import Mapping
from pliant_recordings.importing.streams import Column, Log, Stream, compute_period, list_table_columns
from pliant_recordings.tables import TEXT_SUFFIXES, check_size

BAG_SUFFIXES = (".bag", ".db3", ".mcap")
UNIX_TIME_RANGE_S = (1e9, 4e9)
"""From 2001 to 2096. Within it, a timestamp's magnitude gives its unit."""


def read_files(source: Path, mapping: Mapping, scratch_directory: Path) -> Log:
    """Read one file, or those of a directory. Its NumPy files form one stream, and each CSV file another."""
    files, log = _list_files(source), Log()
    check_size(source, sum(path.stat().st_size for path in files))
    array_columns: list[Column] = []
    for path in files:
        if path.suffix.lower() in TEXT_SUFFIXES:
            _add_csv_streams(log, path, mapping, scratch_directory)
            continue
        for name, array in open_arrays(path, scratch_directory).items():
            row_count, *shape = array.shape or (0,)
            has_numbers = array.dtype.kind in "biuf" and row_count > 0 and all(shape)
            array_columns.append(
                Column(
                    name=name,
                    file=path.stem,
                    source=array,
                    row_count=row_count,
                    shape=tuple(shape),
                    dtype=array.dtype,
                    has_numbers=has_numbers,
                )
            )
    if array_columns:
        _add_stream(log, source, array_columns, mapping)
    longest = max(log.streams, key=lambda stream: len(stream.times_s))
    for stream in log.streams:
        if stream is not longest and not stream.is_asynchronous:
            offset_s = np.abs(stream.times_s - longest.times_s[: len(stream.times_s)]).max()
            stream.is_asynchronous = offset_s > 0.25 * longest.period_s
            if stream.is_asynchronous and min(stream.times_s[0], longest.times_s[0]) < UNIX_TIME_RANGE_S[0]:
                raise PliantError(
                    f"In {source}, {stream.name} and {longest.name} have different times; import them one by one."
                )
    return log


def _list_files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    suffixes, paths = (".npy", ".npz", *TEXT_SUFFIXES[:2]), sorted(source.iterdir())
    files = [
        path
        for path in paths
        if path.suffix.lower() in suffixes and path.is_file() and not path.name.startswith(".")
    ]
    if not files:
        candidates = [path for path in paths if path.is_dir() or path.suffix in BAG_SUFFIXES]
        examples = [f"; import a part of it, such as {path}" for path in candidates]
        raise PliantError(
            f"{source} holds no .npy, .npz or .csv file and no bag's metadata.yaml{''.join(examples[:1])}."
        )
    return files


def _add_csv_streams(log: Log, path: Path, mapping: Mapping, scratch_directory: Path) -> None:
    from pliant_recordings.csv_reader import spool_csv

    layout = detect_layout(path, mapping.decimal)
    if layout.names is None and not mapping.signals:
        raise PliantError(
            f"{path} has no header; name its columns 1 to {layout.column_count} in a mapping file."
        )
    seen: set[str] = set()
    for name in filter(None, layout.names or ()):
        if name in seen:
            raise PliantError(f'{path} has two columns called "{name}".')
        seen.add(name)
    table = spool_csv(path, layout, scratch_directory)
    if not ros_tables.is_ros_table(table.names):
        _add_stream(log, path, list_table_columns(table, path.stem), mapping)
        return
    # A mapping names columns as the file does.
    table = table if mapping.signals else ros_tables.name_joint_columns(table, scratch_directory)
    parts = ros_tables.split_by_topic(table, scratch_directory)
    prefixes = tuple(f"/{topic.strip('/')}/" for topic in mapping.topics) or ""
    for part in parts:
        columns = list_table_columns(part, path.stem)
        clock = columns.pop(ros_tables.find_time_index([column.name for column in columns]) or 0)
        selected = [column for column in columns if column.name.startswith(prefixes) and part.row_count > 1]
        log.left_out += [column.name for column in columns if column not in selected]
        if selected:
            _add_stream(log, path, [clock, *selected], mapping).is_asynchronous = True
    if not log.streams:
        raise PliantError(f"{path} has no {' or '.join(mapping.topics) or 'topic'} with two or more rows.")


def _add_stream(log: Log, path: Path, columns: list[Column], mapping: Mapping) -> Stream:
    if mapping.time:
        clocks = [column for column in columns if to_snake_case(column.name) == to_snake_case(mapping.time)]
    else:
        clocks = [column for name in TIME_NAMES for column in columns if column.key == name]
    if clocks:
        is_rostopic = any(column.name.lower().startswith("field.") for column in columns)
        times_s = _read_times(path, clocks[0], mapping.time_unit or ("ns" if is_rostopic else None))
    elif mapping.rate_hz and not mapping.time:
        times_s = np.arange(max((column.row_count for column in columns), default=0)) / mapping.rate_hz
    else:
        names = ", ".join(column.name for column in columns[:6])
        raise PliantError(
            f'{path} has no "{mapping.time or "time"}" among {names}{", ..." * (len(columns) > 6)}; '
            "give time or rate_hz in a mapping file."
        )
    if len(times_s) < 2:
        raise PliantError(f"{path} has fewer than two rows.")
    log.streams.append(stream := Stream(path.name, times_s, []))
    for column in (column for column in columns if column not in clocks[:1]):
        if column.has_numbers and column.row_count == len(times_s):
            stream.columns.append(column)
        elif not column.has_numbers or (not column.shape and column.row_count < len(times_s) / 2):
            log.left_out.append(column.name)  # Such as text, gains or a default pose.
        else:
            raise PliantError(
                f"In {path}, {column.name} has {column.row_count} rows for {len(times_s)} times."
            )
    return stream


def _read_times(path: Path, clock: Column, unit: str | None) -> Array:
    if not clock.has_numbers or clock.width != 1 or clock.dtype.kind == "b":
        raise PliantError(f"In {path}, {clock.name} is not one number per row.")
    unit = unit or clock.name_and_unit[1].lower() or ("s" if clock.key.endswith("_s") else "")
    if unit and unit not in SECONDS:
        raise PliantError(f'In {path}, "{unit}" is not a unit of time; set time_unit in a mapping file.')
    times, (low_s, high_s) = clock.read_all(), UNIX_TIME_RANGE_S
    unit = unit or next(
        (name for name in ("ms", "us", "ns") if low_s < times[0] * SECONDS[name] < high_s), ""
    )
    times *= SECONDS[unit or "s"]
    if not np.isfinite(times).all():
        raise PliantError(f"Row {np.argmin(np.isfinite(times)) + 1} of {path} has no {clock.name}.")
    if (is_backward := times[1:] < times[:-1]).any():
        row = int(is_backward.argmax())
        raise PliantError(
            f"In {path}, time goes back from {times[row]:.13g} to {times[row + 1]:.13g} at row {row + 2}."
        )
    step = compute_period(times) if len(times) > 1 else 0.01
    if step < 1e-5:
        raise PliantError(f"In {path}, most rows have the same {clock.name} as the row before.")
    if step >= 1 and not unit and clock.name != ros_tables.PLOTJUGGLER_TIME:
        raise PliantError(
            f"In {path}, {clock.name} advances by {step:g} per row; set time_unit (s, ms, us or ns) in a mapping file."
        )
    return times
