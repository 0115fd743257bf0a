import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from pliant_core.interfaces.errors import PliantError
from pliant_recordings import DamageError, load, open_session
from pliant_recordings.crop import crop
from pliant_recordings.notes import SAMPLES
from session_files import invoke_pliant, make_rows, run_pliant, write_session


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    directory = tmp_path_factory.mktemp("originals")
    live = write_session(directory / "live.h5", make_rows(0, 4500), markers=[(1.0, "slip")])
    with h5py.File(shutil.copy(live, directory / "released.h5"), "r+") as file:
        del file["overview/checksums"], file.attrs["header_crc32"]
    with open_session(live) as session:
        crop(session, directory / "compressed.h5")
    return directory


def zero_rows(source, output, signal, first_row, row_count):
    with h5py.File(source) as file:
        dataset = file[signal]
        chunk_index, row_in_chunk = divmod(first_row, dataset.chunks[0])
        chunk = dataset.id.get_chunk_info(chunk_index)
        row_bytes = chunk.size // dataset.chunks[0]
    content = bytearray(source.read_bytes())
    offset = chunk.byte_offset + row_in_chunk * row_bytes
    content[offset : offset + row_count * row_bytes] = bytes(row_count * row_bytes)
    output.write_bytes(content)
    return output


@pytest.mark.parametrize("kind", ["live", "compressed", "released"])
def test_no_read_returns_altered_values(originals, tmp_path, kind):
    source, path, rng = originals / f"{kind}.h5", tmp_path / "copy.h5", np.random.default_rng(0)
    expected, original, detection_count = load(source), source.read_bytes(), 0
    channels = ["state/tau/torso_joint", "derived/force/left_hand"]
    with open_session(source) as session:
        assert session.find_damage() == []
        expected_events = session.events
        plotted = np.column_stack([session[name] for name in channels])
    for trial in range(24):
        content = np.frombuffer(original, np.uint8).copy()
        offset = rng.integers(len(content))
        if trial % 4 == 0 and kind != "released":
            content[offset] ^= 0x10
        else:
            content[offset : offset + int(2 ** rng.uniform(12 if kind == "released" else 2, 20))] = 0
        content.tofile(path)
        try:
            session = open_session(path)
        except PliantError:
            continue
        with session:
            damage = session.find_damage()
            detection_count += bool(damage)
            assert session.events == expected_events or "events" in damage[0].paths
            if not damage:
                times, _, maxima = session.compute_envelope(channels, bins=20)
                first_rows = np.rint(times * 100).astype(int)
                np.testing.assert_array_equal(maxima, np.fmax.reduceat(plotted, first_rows))
            for name, values in expected.items():
                is_intact = session.find_intact_rows(slice(0, session.rows), [name])
                edges = np.flatnonzero(np.diff(is_intact, prepend=False, append=False))
                for start, stop in edges.reshape(-1, 2).tolist():
                    assert np.array_equal(session.read(name, start, stop), values[start:stop]), (name, offset)
                if not is_intact.all():
                    with pytest.raises(DamageError, match=r"damaged from [\d.]+ s to [\d.]+ s"):
                        session.read(name)
    assert detection_count >= 3


@pytest.mark.parametrize(("kind", "start_s", "stop_s"), [("live", 10.24, 12.79), ("released", 11.0, 11.19)])
@pytest.mark.parametrize("signal", ["state/q", "elapsed_s", "estimate/trust"])
def test_damage_has_its_time_range_and_crop_keeps_the_rest(
    originals, tmp_path, kind, start_s, stop_s, signal
):
    path = zero_rows(originals / f"{kind}.h5", tmp_path / "copy.h5", signal, 1100, 20)
    with open_session(path) as session:
        [damage] = session.find_damage()
        assert (damage.start_s, damage.stop_s) == pytest.approx((start_s, stop_s), abs=0.011)
        assert damage.paths == (signal,)
        assert session.row_at(11.1) == 1110 and session.row(2000)["tick"] == 2000
        with pytest.raises(DamageError):
            session.row(1110)
        assert np.isnan(
            session.compute_envelope(session.signals[signal].list_channels(), 11.05, 11.1)[1]
        ).all()
        with open_session(crop(session, tmp_path / "intact.h5", 9, 14)) as copy:
            assert copy.rows + copy.missing_rows == 501 and len(copy.find_contiguous_runs()) == 2
            np.testing.assert_array_equal(copy["state/q"], make_rows(0, 1500)["state/q"][copy["tick"]])


def test_commands_report_damage(originals, tmp_path):
    path = zero_rows(originals / "live.h5", tmp_path / "copy.h5", "state/q", 1100, 20)
    [damage] = json.loads(invoke_pliant("info", path, "--json"))["damage"]
    assert damage == {"start_s": 10.24, "stop_s": 12.79, "paths": ["state/q"]}
    result = run_pliant("export", path, "-o", tmp_path / "out.csv")
    assert result.returncode == 2 and "damaged from 10.24 s to 12.79 s" in result.stderr
    assert not (tmp_path / "out.csv").exists()


def test_quantised_signals_without_checksums_are_not_taken_for_damage(tmp_path):
    rows = make_rows(0, 3000)
    with open_session(SAMPLES / "wiping.h5") as sample:
        for name in set(rows.dtype.names) & set(sample.signals) - {"tick", "state/seq", "time_s"}:
            rows[name] = np.resize(sample[name], rows[name].shape)
    with h5py.File(path := write_session(tmp_path / "quantised.h5", rows), "r+") as file:
        del file["overview/checksums"]
    with open_session(path) as session:
        assert session.find_damage() == []


def test_released_sessions_have_no_damage():
    for path in (Path(__file__).with_name("version-1.h5"), *SAMPLES.glob("*.h5")):
        with open_session(path) as session:
            assert session.find_damage() == []
