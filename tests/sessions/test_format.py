import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

import pliant_recordings
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import TimeInterval, editing, open_session
from pliant_recordings.recorder import start_session
from pliant_recordings.records import Details
from session_files import DTYPE, invoke_pliant, make_description, make_rows, run_pliant, write_session

FROZEN = Path(__file__).with_name("version-1.h5")


@pytest.fixture
def path(tmp_path):
    return write_session(tmp_path / "trial.h5", markers=[(1.0, "é" * 300)], task="wiping")


def test_plain_h5py_reads_every_row_with_units(path, robot):
    with h5py.File(path) as file:
        assert (file.attrs["format_version"], file.attrs["task"], file.attrs["source_kind"]) == (
            1,
            "wiping",
            "twin",
        )
        assert tuple(file.attrs["joints"]) == robot.joints
        assert file["estimate/wrench"].shape == (300, 10, 6)
        for name in DTYPE.names:
            np.testing.assert_array_equal(file[name][:], make_rows(0, 300)[name])
        assert not file.visititems(
            lambda name, item: name if hasattr(item, "shape") and not item.attrs["units"] else None
        )


def test_rows_events_and_times_read_back(path):
    with open_session(path) as session:
        assert (session.rows, session.duration_s, session.open_state) == (300, 2.99, "closed")
        assert session.modes == [(0.0, 0.5, "stand"), (0.5, 2.99, "compliant")]
        assert session.events[-1].text == "é" * 300
        assert [session.row_at(time_s) for time_s in (-1, 0.07, 0.079, 99)] == [0, 7, 7, 299]
        assert session.row(123)["time_s"] == 6.23
        assert session["derived/force/left_hand"][200] == pytest.approx(10)
        assert session.get_channel("estimate/wrench/torso/mx").units == "N m"
        with pytest.raises(PliantError, match="try state/tau"):
            session["state/taw"]


def test_the_frozen_version_1_file_still_reads(robot):
    with open_session(FROZEN) as session:
        assert (session.format_version, session.rows, session.missing_rows) == (1, 4190, 10)
        assert (session.task, session.scores, session.notes.tags) == ("squat", {"squats": 5.0}, ("frozen",))
        assert session.stretches == [TimeInterval(1.0, 2.0, "known_payload", "pelvis", 10.0)]
        assert [event.kind for event in session.events] == ["mode", "mode", "gap", "marker"]
        assert session["estimate/wrench"][-1, 0, :3] == pytest.approx([125.97, 167.96, 0])
        # The overview's channels are found by their order, which must therefore never change.
        names = ["derived/force/left_hand", "estimate/base_position/z", "tick"]
        assert session.compute_envelope(names, stop_s=30, bins=20)[2][0] == pytest.approx([13.25, 0.97, 265])
        assert session.robot().joints == robot.joints


def test_gaps_are_counted_and_a_restarted_clock_runs_on(tmp_path):
    rows = np.concatenate([make_rows(0, 100), make_rows(107, 200)])
    rows["state/seq"][150:] += 2
    rows["time_s"][170:] -= 6
    with open_session(write_session(tmp_path / "gaps.h5", rows)) as session:
        assert [(gap.elapsed_s, gap.count) for gap in session.gaps] == [(1.07, 7), (1.57, 2)]
        assert session.find_contiguous_runs() == [slice(0, 100), slice(100, 150), slice(150, 193)]
        assert session.duration_s == 1.99


def test_envelopes_lose_no_peak_at_any_zoom(tmp_path):
    rng = np.random.default_rng(0)
    rows = np.zeros(70_000, [("time_s", "<f8"), ("a", "<f4", (2,))])
    rows["time_s"], rows["a"] = np.arange(len(rows)) / 100, rng.standard_cauchy((len(rows), 2))
    rows["a"][5000:9000, 1] = np.nan
    header = pliant_recordings.Header(joints=(), source_kind="twin", rate_hz=100.0)
    with pliant_recordings.SessionWriter(tmp_path / "a.h5", header, rows.dtype, units={}) as writer:
        for part in np.split(rows, np.sort(rng.integers(0, len(rows), 40))):
            writer.append(part)
    with open_session(tmp_path / "a.h5") as session:
        for _ in range(60):
            start = rng.uniform(0, 699)
            times, low, high = session.compute_envelope(
                ["a/0", "a/1"], start, start + 700 ** rng.uniform(), 50
            )
            firsts = np.rint(times * 100).astype(int)
            assert times[0] <= start and len(times) <= 55
            np.testing.assert_array_equal(high[:-1], np.fmax.reduceat(rows["a"], firsts)[:-1])
            np.testing.assert_array_equal(low[:-1], np.fmin.reduceat(rows["a"], firsts)[:-1])
        assert session.compute_envelope(["a/0"], bins=50)[2].max() == rows["a"][:, 0].max()


def test_nothing_is_overwritten(path):
    before = path.read_bytes()
    with pytest.raises(PliantError, match="already exists"):
        write_session(path)
    assert path.read_bytes() == before
    assert list(path.parent.glob(".*")) == []


def test_a_session_is_read_while_it_is_written(tmp_path):
    path = tmp_path / "live.h5"
    with start_session(path, make_description(), Details()) as writer:
        for rows in (40, 90):
            writer.append(make_rows(writer.rows, rows))
            writer.flush()
            summary = json.loads(run_pliant("info", path, "--json").stdout)
            assert (summary["rows"], summary["found"]) == (rows, "live")
        with pytest.raises(OSError):
            h5py.File(path, "r+")
    with open_session(path) as session:
        assert (session.rows, session.open_state) == (90, "closed")


def test_killed_recorders_leave_readable_files():
    script = Path(__file__).parents[1] / "session_kills.py"
    result = json.loads(
        subprocess.run([sys.executable, script, "6"], stdout=subprocess.PIPE, check=True).stdout
    )
    assert result["rows_checked"] >= 150, "No recorder flushed a whole block before it was killed."


def test_a_kill_between_two_datasets_is_trimmed(path, tmp_path):
    with h5py.File(path, "r+", libver=("v110", "v110")) as file:
        file.swmr_mode = True
        file["state/q"].resize(320, axis=0)
        file.flush()
        shutil.copy(path, tmp_path / "cut.h5")
    with pytest.raises(OSError):
        h5py.File(tmp_path / "cut.h5")
    assert "recovered" in run_pliant("info", tmp_path / "cut.h5").stdout
    with h5py.File(tmp_path / "cut.h5") as file:
        assert len(file["state/q"]) == len(file["time_s"]) == 300


def test_notes_are_edited_without_touching_the_data(path):
    before = path.read_bytes()
    invoke_pliant("note", path, "--title", "Board 2", "--tag", "a", "--marker", 2, "slip")
    with open_session(path) as session:
        assert (session.notes.title, session.notes.tags, session.events[-1].text) == (
            "Board 2",
            ("a",),
            "slip",
        )
    assert path.read_bytes() == before
    path.unlink()
    with open_session(write_session(path)) as session:
        assert session.notes.title == ""


def test_labels_come_from_intervals_and_never_from_estimates(path):
    with open_session(path) as session:
        assert session.build_wrench_labels() is None
        editing.add_stretch(session, TimeInterval(0.0, 0.5, "no_contact"))
        for site in ("left_hand", "pelvis"):
            editing.add_stretch(session, TimeInterval(1.0, 2.0, "known_payload", site, 2.0))
        with pytest.raises(PliantError, match="already labelled"):
            editing.add_stretch(session, TimeInterval(1.5, 2.5, "no_contact"))
        labels = session.build_wrench_labels()
        assert not labels[:51].any() and np.isnan(labels[51:100]).all() and np.isnan(labels[201:]).all()
        assert (
            labels[150, [0, 9], 2] == pytest.approx([-19.62, -19.62]) and np.count_nonzero(labels[150]) == 2
        )
        editing.remove_labels(session, 1.2, 1.3)
        assert [stretch.kind for stretch in session.stretches] == ["no_contact"]


def test_the_robot_comes_from_the_file_where_it_is_not_installed(tmp_path, robot):
    heavier = robot.profile_text.replace("kp = 300", "kp = 250")
    start_session(tmp_path / "a.h5", make_description(robot="unknown", profile=heavier), Details()).close()
    with open_session(tmp_path / "a.h5") as session:
        assert (session.robot().kp.max(), session.robot().mass) == (250, robot.mass)
    outward = robot.profile_text.replace('"h1_2.xml"', '"../h1_2.xml"')
    start_session(tmp_path / "b.h5", make_description(robot="unknown", profile=outward), Details()).close()
    with open_session(tmp_path / "b.h5") as session, pytest.raises(PliantError, match="other files"):
        session.robot()


def test_a_notebook_needs_no_heavy_library(path):
    code = (
        f"import pliant_recordings, sys; print(pliant_recordings.load({str(path)!r})['state/q'].shape, "
        "{'PyQt6', 'mujoco', 'torch', 'pinocchio', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "(300, 27) set()\n"


def _add_virtual_dataset(file):
    layout = h5py.VirtualLayout((300,), "f8")
    layout[:] = h5py.VirtualSource("other.h5", "time_s", (300,))
    file.create_virtual_dataset("x", layout)


EDITS = {
    "newer format version 2": lambda file: file.attrs.modify("format_version", 2),
    "no format_version": lambda file: file.attrs.__delitem__("format_version"),
    "no time_s": lambda file: file.__delitem__("time_s"),
    "links to data elsewhere at state/x": lambda file: file.update(
        {"state/x": h5py.ExternalLink("other.h5", "/")}
    ),
    "links to data elsewhere at raw": lambda file: file.create_dataset(
        "raw", (9,), "u1", external="other.h5"
    ),
    "links to data elsewhere at x": _add_virtual_dataset,
    "too large: x claims": lambda file: file.create_dataset("x", (10**12, 27), "f4", chunks=(1, 27)),
    "rows of numbers": lambda file: file.update({"x": "words"}),
}


@pytest.mark.parametrize("message", EDITS)
def test_invalid_hdf5_files_are_refused(path, message):
    with h5py.File(path, "r+") as file:
        EDITS[message](file)
    with pytest.raises(PliantError, match=message):
        open_session(path)


def test_truncated_and_foreign_files_get_one_line(path):
    os.truncate(path, path.stat().st_size // 2)
    (foreign := path.with_name("photo.h5")).write_bytes(b"GIF89a")
    for file, message in ((path, "is truncated"), (foreign, "not a Pliant session")):
        result = run_pliant("info", file, "--json")
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert message in result.stderr


def test_damaged_metadata_is_refused_or_harmless(path):
    original, rng = path.read_bytes(), np.random.default_rng(1)
    refused_count = 0
    for offset in rng.integers(0, 30_000, 25):
        path.write_bytes(original[:offset] + bytes([original[offset] ^ 0xFF]) + original[offset + 1 :])
        try:
            np.testing.assert_array_equal(pliant_recordings.load(path)["tick"], np.arange(300))
        except PliantError:
            refused_count += 1
    assert refused_count
