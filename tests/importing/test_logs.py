import json

import h5py
import numpy as np
import pytest

from pliant_app.replaying import replay_file
from pliant_core.interfaces.errors import PliantError
from pliant_recordings import csv_reader, open_session, tables
from pliant_recordings.clips import read_clip
from pliant_recordings.importing import import_log, open_any
from session_files import invoke_pliant, run_pliant

CLEAN = "time,left_knee_q,left_knee_tau\n0,0.5,-12.25\n0.02,0.625,\n0.04,0.75,1000.5\n"


@pytest.fixture
def imported(tmp_path, robot):
    def run(text, mapping=None, **options):
        source, rules = tmp_path / "log.csv", tmp_path / "mapping.toml"
        source.write_text(text, newline="")
        rules.write_text(mapping or "")
        return open_session(import_log(source, tmp_path / "out.h5", robot, rules, **options))

    return run


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", ").replace("-", "−"),
        "Trial of 2 January\n\n" + CLEAN.replace("\n", ",\n\n"),
        "# " + CLEAN.replace("tau\n", "tau\ns,rad,N m\n").replace(",\n", ",N/A\n"),
        "Time (ms),Left Knee Position,leftKneeTorque [Nm]\n0,0.5,-12.25\n20,0.625,nan\n40,0.75,1.0005e3\n",
        "t,q_left_knee_joint,left_knee.effort,state\n0,0.5,-12.25,idle\n0.02,0.625,,run\n0.04,0.75,1000.5,2nd",
    ],
)
def test_csv_dialects_import_identically(imported, text):
    with imported(text) as session:
        np.testing.assert_allclose(session["time_s"], [0, 0.02, 0.04])
        np.testing.assert_array_equal(session["state/q/left_knee_joint"], [0.5, 0.625, 0.75])
        np.testing.assert_array_equal(session["state/tau/left_knee_joint"], [-12.25, np.nan, 1000.5])
        assert np.isnan(session["state/q"]).sum() == 3 * 26 and "state/dq" not in session


@pytest.mark.parametrize(
    ("text", "mapping", "message"),
    [
        (CLEAN[:-12], None, "Line 4 .* truncated"),
        (CLEAN.replace("0.625", "oops"), None, '"oops" in line 3, column left_knee_q'),
        (CLEAN.replace("0.02", "#REF!"), None, '"#REF!" in line 3'),
        (CLEAN.replace("0.04", "0.01"), None, "time goes back"),
        (CLEAN.replace("0.02", "20").replace("0.04", "40"), None, "set time_unit"),
        (CLEAN.replace("0.625", "35").replace("0.75", "40"), None, "set angle_unit"),
        (CLEAN.replace("left_knee_tau", "left_knee_pos"), None, "Both"),
        (CLEAN.replace("left_knee_tau", "left_knee_tau (lbf)"), None, "is in lbf"),
        (CLEAN.replace("time", "when"), None, "give time or rate_hz"),
        ("time;left_knee_tau\n0;1,250\n1;1,300\n", None, "decimal or a thousands comma"),
        ("time,a,b\n0,1,2\n0.1,1,2\n", None, "give a --mapping"),
        ("", None, "no rows of numbers"),
        (CLEAN, "tme = 't'", "unknown field `tme`"),
        (CLEAN, "signals = { 'state/qq' = 'left_knee_q' }", "try state/q"),
        (CLEAN, "signals = { 'state/q' = 'left_knee_q' }", "has 1 columns where state/q"),
    ],
)
def test_ambiguous_or_malformed_logs_are_refused_with_their_cause(imported, tmp_path, text, mapping, message):
    with pytest.raises(PliantError, match=message):
        imported(text, mapping)
    assert not list(tmp_path.glob("*.h5"))


def test_a_mapping_names_orders_and_converts(imported):
    mapping = """
        rate_hz = 50
        angle_unit = "deg"
        joints = ["torso_joint", "left_knee_joint"]
        [signals]
        "state/q" = ["b", "a"]
        "state/imu_quat_xyzw" = ["i", "j", "k", "r"]
        [constants]
        "motor/kp" = [150, 300]
    """
    with imported("a,b,i,j,k,r,volts\n90,180,0,0,0.6,0.8,48\n90,180,0,0,0.6,0.8,47\n", mapping) as session:
        assert session["state/q"][0, [3, 12]] == pytest.approx([np.pi / 2, np.pi])
        assert session["motor/kp"][1, [3, 12]].tolist() == [300, 150]
        assert session["state/imu_quat_wxyz"][0] == pytest.approx([0.8, 0, 0, 0.6])
        assert (session["extra/volts"].tolist(), session.duration_s) == ([48, 47], 0.02)


def test_numpy_directories_are_validated(tmp_path, monkeypatch):
    (log := tmp_path / "log").mkdir()
    np.save(log / "time.npy", np.delete(np.arange(12) / 50, [5, 6]))
    np.save(log / "qpos.npy", np.ones((10, 27)))
    with open_any(log) as session:
        assert (session.rate_hz, session.missing_rows, session["state/q"].sum()) == (50, 2, 270)
    for values, message in (
        (np.ones((9, 27)), "9 rows for 10 times"),
        (np.ones((10, 29)), "29 columns"),
        (np.array([{}] * 10), "more than plain NumPy arrays"),
    ):
        np.save(log / "tau.npy", values)
        with pytest.raises(PliantError, match=message):
            open_any(log)
    (log / "tau.npy").write_bytes((log / "qpos.npy").read_bytes()[:-8])
    with pytest.raises(PliantError, match="truncated"):
        open_any(log)
    monkeypatch.setattr(tables, "MAX_BYTES", 100)
    with pytest.raises(PliantError, match="too large"):
        open_any(log)


def test_clips_need_their_rate_and_quaternion_order(tmp_path, robot):
    frames = np.tile(np.r_[0, 0, 1, 0, 0, 0.6, 0.8, np.arange(27) / 100], (4, 1))
    np.savetxt(table := tmp_path / "walk.csv", frames, delimiter=",", newline=",\n")
    result = run_pliant("import", table)
    assert result.returncode == 2 and "--fps and --quaternion" in result.stderr
    arrays = {
        "root_pos": frames[:, :3],
        "dof_pos": frames[:, :6:-1],
        "joint_names": robot.joints[::-1],
        "fps": 30,
    }
    np.savez(tmp_path / "stated.npz", root_quat_xyzw=frames[:, 3:7], **arrays)
    np.savez(tmp_path / "open.npz", root_rot=frames[:, 3:7], **arrays)
    stored = import_log(table, tmp_path / "walk.h5", robot, fps=30, quaternion="xyzw")
    for clip in (read_clip(path, robot) for path in (stored, tmp_path / "stated.npz")):
        assert clip.fps == 30 and clip.quat_wxyz[0] == pytest.approx([0.8, 0, 0, 0.6])
        np.testing.assert_allclose(clip.q, frames[:, 7:], atol=1e-7)
    with pytest.raises(PliantError, match="needs --quaternion"):
        read_clip(tmp_path / "open.npz", robot)
    with pytest.raises(PliantError, match="contradicts"):
        read_clip(tmp_path / "stated.npz", robot, fps=50)


def test_the_real_logs_need_no_options(shared, tmp_path):
    for log in sorted((shared / "logs/h1_2").iterdir()):
        with h5py.File(import_log(log, tmp_path / f"{log.name}.h5")) as file:
            for ours, theirs in (("time_s", "time"), ("state/tau", "tau"), ("motor/q", "target_dof")):
                np.testing.assert_allclose(file[ours], np.load(log / f"{theirs}.npy"), rtol=1e-7)
            assert "estimate" not in file and "imu_quat_wxyz" not in file["state"]


def test_the_real_tables_keep_their_legs_missing(shared, tmp_path):
    summary = json.loads(
        invoke_pliant("import", shared / "logs/chair_push", "-o", tmp_path / "a.h5", "--json")
    )
    assert "state/q for 12 of 27 joints" in summary["missing_signals"]
    table = np.loadtxt(shared / "logs/chair_push/positions.csv", delimiter=",", skiprows=1)
    with open_session(tmp_path / "a.h5") as session:
        np.testing.assert_allclose(session["state/q"][:, 12:], table[:, [14, *range(14)]], rtol=1e-6)
        assert not session.gaps


def test_files_of_unequal_length_are_cut_and_reported(tmp_path):
    (log := tmp_path / "log").mkdir()
    for name, row_count in (("left_knee_q", 20), ("left_knee_tau", 40)):
        (log / f"{name}.csv").write_text(
            f"time,{name}\n" + "".join(f"{row / 100},0.8\n" for row in range(row_count))
        )
    assert "left_knee_q.csv and left_knee_tau.csv have 20 and 40 rows" in invoke_pliant(
        "import", log, "-o", tmp_path / "a.h5"
    )
    result = replay_file(tmp_path / "a.h5")
    assert (result.rows, result.trips) == (20, [])


def test_blocks_of_any_size_give_the_same_table(tmp_path, monkeypatch):
    generator = np.random.default_rng(0)
    expected = np.column_stack([np.arange(300) / 100, generator.normal(size=300), np.full(300, np.nan)])
    expected[generator.integers(300, size=10), 1] = np.nan
    lines = ["time,a,events"]
    for index, (time_s, value, _) in enumerate(expected.tolist()):
        event = '"first line\n\n# second, ""quoted"""' if index % 97 == 96 else ""
        lines += [
            f"{time_s},{'N/A' if np.isnan(value) else value},{event}",
            *["", "# a comment", ",,"] * (index == 250),
        ]
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    for block_bytes in (64, 1000, 1 << 20):
        monkeypatch.setattr(csv_reader, "BLOCK_BYTES", block_bytes)
        np.testing.assert_array_equal(csv_reader.read_csv(path)[1], expected)
        (bad := tmp_path / "bad.csv").write_text("\n".join([*lines, "3,oops,"]))
        with pytest.raises(PliantError, match='"oops" in line 311, column a'):
            csv_reader.read_csv(bad)


def test_a_log_with_a_base_pose_is_not_taken_for_a_clip(imported):
    with imported(
        "time,x,y,z,qx,qy,qz,qw,left_knee_q\n0,0,0,1,0,0,0,1,0.5\n0.01,0,0,1,0,0,0,1,0.75\n"
    ) as session:
        assert (session.source_kind, session["state/q/left_knee_joint"].tolist()) == ("imported", [0.5, 0.75])
