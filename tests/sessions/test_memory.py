"""Peak memory, as Python and NumPy allocate it, is the same for a session three times as long."""

import tracemalloc

import pytest

from pliant_app.bench.inputs import write_bag
from session_files import invoke_pliant, write_session

pytestmark = pytest.mark.slow
ROW_COUNTS = (10_000, 30_000)
MAX_BYTES_PER_ROW = 100
"""A row takes over 2,000."""


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("memory")
    for row_count in (100, *ROW_COUNTS):
        path = write_session(directory / f"{row_count}.h5", row_count)
        invoke_pliant("export", path, "--signal", "state", "-o", path.with_suffix(".csv"))
        write_bag(path, path.with_suffix(".bag"))
    return directory


@pytest.mark.parametrize(
    ("command", "source_suffix", "output_suffix"),
    [
        ("import", ".csv", ".h5"),
        ("import", ".bag", ".h5"),
        ("export", ".h5", ".csv"),
        ("estimate", ".h5", ".h5"),
    ],
)
def test_memory_does_not_grow_with_length(directory, tmp_path, command, source_suffix, output_suffix):
    def run_command(row_count):
        invoke_pliant(
            command, directory / f"{row_count}{source_suffix}", "-o", tmp_path / f"{row_count}{output_suffix}"
        )

    run_command(100)  # This imports the modules.
    peaks = []
    for row_count in ROW_COUNTS:
        tracemalloc.start()
        try:
            run_command(row_count)
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
    assert peaks[1] - peaks[0] < MAX_BYTES_PER_ROW * (ROW_COUNTS[1] - ROW_COUNTS[0])
