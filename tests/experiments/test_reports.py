import csv
import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from scipy import stats

from pliant_core.interfaces.errors import PliantError
from pliant_recordings import open_session
from pliant_recordings.crop import crop
from pliant_recordings.report import write_report
from pliant_recordings.reports.curves import compute_mean_curve
from session_files import invoke_pliant, make_rows, write_session

HOSTILE = "=1+1 $x_1$ & 50% | \\input{a} <b>#2</b> *α*"
DEPTHS = {"_soft": [19.5, 20.5, 23.0], HOSTILE: [10.0, 12.0]}


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    """Two conditions, and sessions that must not change their statistics. Trial i has a force of i + 1 times
    20 N, from 0.5 s after its marker."""
    directory, paths = tmp_path_factory.mktemp("trials"), []

    def add_trial(index, depth_cm, **notes):
        rows = make_rows(0, 200)
        rows["estimate/wrench"] = 0
        rows["estimate/wrench"][70 + 20 * index :, :2, 0] = 10 * (index + 1)
        notes = {"outcome": "success" if depth_cm > 11 else "failure"} | notes
        markers, scores = [(0.2 + 0.2 * index, "push")], {"depth_cm": depth_cm}
        paths.append(write_session(directory / f"{len(paths)}.h5", rows, markers, "squat", scores, **notes))

    for condition, depths in DEPTHS.items():
        for index, depth_cm in enumerate(depths):
            add_trial(index, depth_cm, condition=condition)
    add_trial(0, 500.0, condition="_soft", exclusion="-the tether was taut")
    add_trial(0, 7.0, condition="_soft", source_kind="hardware")
    with open_session(paths[0]) as session:
        return [*paths, paths[1], crop(session, directory / "copy.h5")]


def test_csv_has_the_statistics_of_each_condition(trials, tmp_path):
    with write_report(trials, tmp_path / "a.csv").open(newline="") as file:
        soft, hostile, hardware = csv.DictReader(file)
    assert (soft["condition"], hostile["condition"]) == ("_soft", f"'{HOSTILE}")
    assert (soft["excluded"], soft["exclusion_reasons"]) == ("1", "'-the tether was taut")
    assert (hardware["source"], hardware["trials"], hardware["depth_cm_std"]) == ("hardware", "1", "")
    for row, depths, successes in zip((soft, hostile), DEPTHS.values(), (3, 1), strict=True):
        assert (int(row["trials"]), int(row["successes"])) == (len(depths), successes)
        expected = np.mean(depths), stats.tstd(depths), *stats.ttest_1samp(depths, 0).confidence_interval()
        assert [
            float(row[f"depth_cm_{name}"]) for name in ("mean", "std", "ci_low", "ci_high")
        ] == pytest.approx(expected)
        expected = stats.binomtest(successes, len(depths)).proportion_ci(method="wilson")
        assert (float(row["success_rate_ci_low"]), float(row["success_rate_ci_high"])) == pytest.approx(
            expected
        )


def test_markdown_renders_user_text_as_text(trials, tmp_path):
    html = (
        MarkdownIt("commonmark").enable("table").render(write_report(trials, tmp_path / "a.md").read_text())
    )
    rows = [[cell.text for cell in row] for row in ElementTree.fromstring(f"<p>{html}</p>").iter("tr")]
    assert rows[1] == ["squat", "_soft", "twin", "3", "3/3", "21.0 ± 1.8 [16.5, 25.5]"]
    assert rows[2][1] == HOSTILE
    assert "the tether was taut" in html


def test_latex_escapes_user_text(trials, tmp_path):
    table = write_report(trials, tmp_path / "table.tex").read_text()
    assert r"\$x\_1\$ \& 50\% \textbar{} {\textbackslash}input\{a\}" in table
    assert r"$21.0 \pm 1.8$\\$[16.5, 25.5]$" in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_without_packages(trials, tmp_path):
    write_report(trials, tmp_path / "table.tex")
    document = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    result = subprocess.run(
        ["pdflatex", "-halt-on-error", document], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("anchor", "step_s"), [("marker: push", 0.5), ("contact", 0.0)])
def test_curves_are_aligned_on_the_event(trials, anchor, step_s):
    curve = compute_mean_curve(trials[:3], "net_force", anchor)
    index = np.abs(curve.times_s - step_s).argmin()
    np.testing.assert_allclose(curve.mean[index - 1 : index + 1], [0, 40])
    np.testing.assert_allclose(curve.std[index - 1 : index + 1], [0, 20])


def test_figures_have_a_column_width_and_keep_user_text(trials, tmp_path):
    svg = ElementTree.parse(write_report(trials, tmp_path / "a.svg", "marker")).getroot()
    texts = " ".join(text.strip() for text in svg.itertext())
    assert svg.get("width") == "252pt" and "_soft, twin (n = 3)" in texts and HOSTILE in texts
    png = Image.open(
        write_report(trials[:2], tmp_path / "a.png", signals=["state/q/torso_joint=Waist angle"], band="ci")
    )
    assert png.width / png.info["dpi"][0] == pytest.approx(3.5, abs=0.01)
    pdf = write_report(trials[:1], tmp_path / "a.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 252 " in pdf and b"/Type3" not in pdf


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.docx", {}, "end its name in .html, .csv"),
        ("a.csv", {"scores": ["depth"]}, "choose from depth_cm"),
        ("a.pdf", {"align": "fall"}, 'no "fall" to align on'),
        ("a.pdf", {"signals": ["state/q/torso"]}, "try state/q/torso_joint"),
    ],
)
def test_a_bad_request_names_its_cause_and_leaves_no_file(trials, tmp_path, name, options, message):
    with pytest.raises(PliantError, match=message):
        write_report(trials[:2], tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_the_library_filters_groups_and_excludes(workspace, tmp_path):
    for index, condition in enumerate(["stiff", "soft", "soft"]):
        path = write_session(workspace / "sessions" / f"{index}.h5", 5, task="squat", condition=condition)
    invoke_pliant("note", path, "--exclude", "the hoist was low")
    assert "squat, soft: 2 sessions, 1 excluded" in invoke_pliant("sessions", "--group")
    assert len(json.loads(invoke_pliant("sessions", "--condition", "stiff", "--json"))["sessions"]) == 1
    invoke_pliant("report", "--condition", "soft", "--condition", "stiff", "-o", tmp_path / "a.csv")
    with (tmp_path / "a.csv").open() as file:
        assert [(row["condition"], row["trials"]) for row in csv.DictReader(file)] == [
            ("soft", "1"),
            ("stiff", "1"),
        ]
    assert json.loads(invoke_pliant("note", path, "--include", "--json"))["notes"]["exclusion"] == ""
