import csv
import json
import re

import h5py
import imageio_ffmpeg
import numpy as np
import pytest
from mcap.reader import make_reader

from pliant_app.exporting import export
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import TimeInterval, alignment, editing, library, open_session
from pliant_recordings.charts import CHARTS, GAP, compute_outlines
from pliant_recordings.crop import crop
from pliant_recordings.importing import open_any
from pliant_recordings.report import write_report
from session_files import invoke_pliant, make_rows, write_session

HOSTILE = '=1+1 <script>alert("x")</script>'


@pytest.fixture
def path(tmp_path):
    rows = np.concatenate([make_rows(0, 200), make_rows(205, 300)])
    rows["state/gyro"][7] = np.nan
    return write_session(
        tmp_path / "trial.h5", rows, [(1.5, HOSTILE)], "squat", {"depth_cm": 19.5}, title=HOSTILE
    )


def test_csv_export_round_trips_every_value(path, tmp_path):
    table = tmp_path / "a.csv"
    invoke_pliant("export", path, "-o", table)
    with table.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[100]["estimate/wrench/left_hand/fy [N]"], rows[7]["state/gyro/x [rad/s]"]) == (
        295,
        "4.0",
        "",
    )
    assert rows[150]["events"] == f"marker: {HOSTILE}"
    with open_session(path) as original, open_any(table) as back:
        for name in ("time_s", "state/q", "state/gyro", "estimate/wrench", "operator/velocity"):
            np.testing.assert_array_equal(back[name], original[name])
        assert back.missing_rows == 5


def test_any_number_is_exported_exactly(tmp_path, robot):
    rng, rows = np.random.default_rng(0), make_rows(0, 1100)
    rows["state/tau"] = rng.integers(2**32, size=(1100, 27), dtype=np.uint32).view(np.float32)
    rows["state/tau"][::50, :3] = np.inf, np.nan, -np.inf
    rows["host_time_s"], rows["state/seq"] = 1.8e9 + rng.uniform(size=1100), 2**62 + rows["tick"]
    with np.errstate(invalid="ignore"):
        path = write_session(tmp_path / "odd.h5", rows)
    signals = ["state/tau", "host_time_s", "state/seq"]
    with export(path, tmp_path / "odd.csv", signals=signals).open(newline="") as file:
        _, *lines = csv.reader(file)
    taus = [[float(cell or "nan") for cell in line[2:29]] for line in lines]
    np.testing.assert_array_equal(np.float32(taus), rows["state/tau"])
    assert [(float(line[29]), int(line[30])) for line in lines] == rows[signals[1:]].tolist()
    with export(path, tmp_path / "odd.mcap", signals=signals).open("rb") as file:
        states = [json.loads(message.data) for _, _, message in make_reader(file).iter_messages("/state")]
    finite = np.where(np.isfinite(rows["state/tau"]), rows["state/tau"], np.nan)
    taus = [[state["tau"].get(joint, np.nan) for joint in robot.joints] for state in states]
    np.testing.assert_array_equal(np.float32(taus), finite)
    assert not any(None in state["tau"].values() for state in states)
    assert [state["seq"] for state in states] == rows["state/seq"].tolist()


def test_mcap_reads_with_the_mcap_library(path, tmp_path):
    with export(path, tmp_path / "a.mcap", 0.05, 2.5).open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        states = list(reader.iter_messages("/state"))
        events = [json.loads(message.data) for _, _, message in reader.iter_messages("/events")]
    schema, channel, first = states[0]
    assert (len(states), schema.encoding, channel.message_encoding) == (241, "jsonschema", "json")
    assert states[-1][2].log_time - first.log_time == 2_450_000_000
    assert json.loads(first.data)["tau"]["left_knee_joint"] == 8
    assert json.loads(schema.data)["properties"]["tau"]["properties"]["left_knee_joint"]["type"] == "number"
    assert json.loads(states[2][2].data)["gyro"] == {}
    assert [event["name"] for event in events] == ["mode", "marker", "gap"]


def test_video_runs_in_real_time_and_shows_the_motion(path, tmp_path):
    frames = imageio_ffmpeg.read_frames(str(export(path, tmp_path / "a.mp4", 2.5, 2.7, size=(320, 240))))
    metadata, images = next(frames), [np.frombuffer(frame, np.uint8).astype(int) for frame in frames]
    assert (metadata["size"], metadata["fps"], len(images)) == ((320, 240), 30, 7)
    assert (np.abs(images[0] - images[-1]) > 30).sum() > 300


def test_a_refused_or_cancelled_export_leaves_nothing(path, tmp_path):
    def cancel_export(_):
        raise PliantError("cancelled")

    for suffix in (".csv", ".mcap", ".h5", ".html"):
        with pytest.raises(PliantError, match="cancelled"):
            export(path, tmp_path / f"a{suffix}", progress=cancel_export)
    for name, start_s, message in (
        ("a.xls", 0, "end its name in"),
        ("a.csv", 9, "no rows"),
        ("trial.h5", 0, "exists"),
    ):
        with pytest.raises(PliantError, match=message):
            export(path, tmp_path / name, start_s)
    assert [each.name for each in tmp_path.iterdir()] == ["trial.h5"]


def test_a_crop_keeps_its_rows_events_and_labels(path, tmp_path):
    with open_session(path) as session:
        editing.add_stretch(session, TimeInterval(0.5, 1.25, "no_contact"))
        with open_session(crop(session, tmp_path / "part.h5", 1.0, 2.5)) as part:
            np.testing.assert_array_equal(part["state/q"], session["state/q"][100:246])
            assert [(round(e.elapsed_s, 6), e.kind) for e in part.events] == [
                (0, "mode"),
                (0.5, "marker"),
                (1.05, "gap"),
            ]
            assert (part.stretches, part.scores, part.missing_rows) == (
                [TimeInterval(0, 0.25, "no_contact")],
                {},
                5,
            )
        with open_session(crop(session, tmp_path / "small.h5", coarse=True)) as small:
            assert 0 < np.abs(small["state/q"] - session["state/q"]).max() < np.radians(0.03)
            assert small.scores == session.scores


def test_report_is_self_contained_and_escapes_user_text(path, tmp_path):
    other = write_session(
        tmp_path / "b.h5",
        markers=[(0.5, HOSTILE)],
        task="squat",
        scores={"depth_cm": 20.5},
        outcome="success",
    )
    page = write_report([path, other], tmp_path / "day.html", align="marker").read_text()
    assert "1 of 2 succeeded" in page and "20 (19.5 to 20.5)" in page
    assert "<script" not in page and "&lt;script&gt;" in page
    assert [link[:10] for link in re.findall(r'(?:src|href)="([^#].*?)"', page)] == ["data:image"] * 3


def test_a_black_box_does_not_count_its_trial_twice(tmp_path):
    paths = [
        write_session(tmp_path / f"{len(tags)}.h5", 0, task="wiping", outcome="aborted", tags=tags)
        for tags in ((), ("black box",))
    ]
    assert "0 of 1 succeeded" in write_report(paths, tmp_path / "day.html").read_text()


def test_sessions_align_by_an_event(path, tmp_path):
    with (
        open_session(path) as one,
        open_session(write_session(tmp_path / "b.h5", markers=[(0.25, "x")])) as two,
    ):
        assert alignment.compute_shifts([one, two], "marker") == [0, 1.25]
        assert alignment.compute_shifts([one, two], "mode: compliant") == [0, 0]
        with pytest.raises(PliantError, match="choose from"):
            alignment.compute_shifts([one, two], "gap")


def test_review_curves_equal_live_curves_and_break_at_gaps(path, robot):
    with open_session(path) as session:
        for chart in (chart for chart in CHARTS if chart is not GAP):
            live = chart.compute_traces(robot, session.read_table())
            curves = [curve for curve in chart.curves(robot) if not curve.path.startswith("derived/true")]
            _, values = compute_outlines(session, curves, 0, 3, 1000)
            np.testing.assert_allclose(
                np.delete(values, 200, axis=1), [trace.values for trace in live], rtol=1e-6
            )
            assert np.isnan(np.array(values)[:, 200]).all()


def test_the_library_searches_filters_and_follows_edits(workspace):
    directory = workspace / "sessions"
    write_session(
        directory / "a.h5", 10, [(0, "Board slipped")], "wiping", outcome="failure", tags=("day 1",)
    )
    write_session(directory / "lab" / "b.h5", 10, task="wiping", source_kind="hardware", outcome="success")
    (directory / "c.h5").write_text("no session")

    def search_names(text="", **filters):
        found = library.search(library.list_sessions(), text, **filters)
        return sorted(entry.name for entry in found if entry.path.startswith(str(directory)))

    assert search_names() == ["a", "b", "c"]
    assert (
        search_names("SLIPPED board")
        == search_names(tag="day 1")
        == search_names(task="wiping", outcome="failure")
        == ["a"]
    )
    with open_session(directory / "lab" / "b.h5") as session:
        session.edit_notes(title="Second", tags=("day 1",))
    assert search_names(tag="day 1") == ["Second", "a"]
    listed = json.loads(invoke_pliant("sessions", "--source", "hardware", "--json"))["sessions"]
    assert [entry["duration_s"] for entry in listed] == [0.09]
    assert [each.name for each in library.collect_session_paths([], "today")] == ["a.h5", "b.h5"]


def test_summary_trailer_matches_the_file(path):
    from_summary = library.read_entry(path)
    with h5py.File(path, "r+") as file:
        file.create_group("another program's")
    assert library.read_summary(path) is None
    assert library.read_entry(path) == from_summary


@pytest.mark.parametrize("sample", sorted(library.SAMPLES.glob("*.h5")), ids=lambda p: p.stem)
def test_samples_are_small_complete_trials(sample):
    with open_session(sample) as session:
        assert (session.task, session.missing_rows) == (sample.stem, 0)
        assert session.scores and session.robot().joints == session.joints
    assert sample.stat().st_size < 1_200_000
