import csv

import numpy as np
import pytest
from PIL import ImageQt
from PyQt6.QtCore import QPoint, QSettings, Qt
from PyQt6.QtWidgets import QAbstractButton, QFileDialog

from console_helpers import wait_until_qt
from mjpeg_camera import read_number, write_filmed_session
from pliant_app.console.review import ReviewView
from pliant_app.console.review.dialogs import ImportDialog, MarkerDialog, PayloadDialog, ReportDialog
from pliant_app.console.widgets.style import apply_theme
from pliant_recordings import TimeInterval, open_session
from pliant_recordings.recorder import start_session
from pliant_recordings.records import Details
from session_files import make_description, make_rows, write_session

TIMEOUT_MS = 120_000
LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def sessions_directory(workspace):
    write_session(workspace / "sessions/first.h5", 401, [(1.0, "touch")], "trial-a")
    write_session(workspace / "sessions/second.h5", 301, [(2.5, "touch")], "trial-b")
    return workspace / "sessions"


@pytest.fixture
def view(qtbot, qapp, sessions_directory):
    if not qapp.styleSheet():
        apply_theme(qapp)
    review_view = ReviewView()
    qtbot.addWidget(review_view)
    review_view.resize(1350, 590)
    review_view.viewport.view.hide()
    review_view.show()
    with qtbot.waitSignal(review_view.opened, timeout=TIMEOUT_MS):
        review_view.open_session(sessions_directory / "first.h5")
    yield review_view
    review_view.shutdown()


def get_timeline_point(view, time_s):
    return QPoint(round(view.timeline.convert_time_to_x(time_s)), 25)


def click_entry(qtbot, view, name, modifier=Qt.KeyboardModifier.NoModifier):
    wait_until_qt(qtbot, lambda: name in [entry.name for entry in view.library.shown])
    listed = view.library.list
    index = listed.model().index([entry.name for entry in view.library.shown].index(name))
    qtbot.mouseClick(listed.viewport(), LEFT, modifier, listed.visualRect(index).center())


def test_review_fits_a_small_screen(view):
    assert view.minimumSizeHint().width() < 1200 and view.minimumSizeHint().height() < 540


def test_find_a_session_and_seek_with_one_cursor(qtbot, view):
    qtbot.keyClicks(view.library.search_field, "trial-b")
    click_entry(qtbot, view, "second")
    wait_until_qt(qtbot, lambda: view.heading.title.full_text == "second")
    assert len(view.library.shown) == 1
    qtbot.mouseClick(view.timeline, LEFT, pos=get_timeline_point(view, 2.003))
    assert view.transport.clock.text() == "2.00 s"
    assert view.plots.plots[0].legend.entries[0][1:] == ("Left hand", "10.0")
    view.viewport.view.show()
    wait_until_qt(
        qtbot, lambda: view.viewport.view.frame and view.viewport.view.frame.shot.row["tick"] == 200
    )


def test_play_step_jump_and_loop(view):
    playback = view.playback
    playback.jump_to_event(1)
    playback.jump_to_event(1)
    playback.step_rows(-3)
    assert playback.cursor_s == 0.97
    playback.select_range(1.0, 2.0)
    view.transport.speed.select_value(2.0)
    view.transport.loop.click()
    view.transport.play.click()
    playback.advance_playback(0.625)
    assert (playback.is_playing, playback.cursor_s) == (True, 1.25)
    view.transport.loop.click()
    playback.advance_playback(0.625)
    assert (playback.is_playing, playback.cursor_s) == (False, 2.0)


def test_select_label_and_crop(qtbot, view, sessions_directory):
    qtbot.mousePress(view.timeline, Qt.MouseButton.RightButton, pos=get_timeline_point(view, 3))
    qtbot.mouseMove(view.timeline, get_timeline_point(view, 1))
    qtbot.mouseRelease(view.timeline, Qt.MouseButton.RightButton, pos=get_timeline_point(view, 1))
    assert view.playback.selection == pytest.approx((1, 3), abs=0.01)
    view.playback.select_range(1.0, 3.0)
    view.operations.ask_payload()
    view.findChild(PayloadDialog).accept()
    view.playback.seek_time(2.0)
    view.operations.ask_marker()
    qtbot.keyClicks(view.findChild(MarkerDialog).text, "slip")
    view.findChild(MarkerDialog).accept()
    qtbot.keyClicks(view.notes.title, "Kept")
    view.notes.save_pending()
    view.operations.export_session(sessions_directory / "part.h5")
    wait_until_qt(qtbot, lambda: "Saved" in view.jobs.message.text())
    with open_session(sessions_directory / "part.h5") as part:
        assert (part.rows, part.notes.title, part.events[-1].text) == (201, "Kept", "slip")
        assert part.stretches == [TimeInterval(0, 2, "known_payload", "pelvis", 5)]


def test_notes_typed_just_before_a_switch_go_to_their_own_session(qtbot, view, sessions_directory):
    qtbot.keyClicks(view.notes.text, "about the first")
    with qtbot.waitSignal(view.opened, timeout=TIMEOUT_MS):
        view.open_session(sessions_directory / "second.h5")
    with open_session(sessions_directory / "first.h5") as first:
        assert (first.notes.text, view.notes.text.toPlainText()) == ("about the first", "")


def test_overlay_aligned_by_an_event(qtbot, view):
    click_entry(qtbot, view, "second", CTRL)
    wait_until_qt(qtbot, lambda: len(view.playback.tracks) == 2)
    view.heading.anchor.select_value("marker: touch")
    view.heading.anchor.activated.emit(view.heading.anchor.currentIndex())
    view.playback.seek_time(1.0)
    assert view.playback.extent == (-1.5, 4.0)
    assert view.plots.plots[0].legend.entries[0][2] == "5.0 / 12.5"


def test_another_estimator_is_shown_beside_the_recorded_one(qtbot, view):
    view.operations.estimate_forces()
    wait_until_qt(qtbot, lambda: len(view.playback.tracks) == 2)
    recorded, other = (track.session for track in view.playback.tracks)
    np.testing.assert_array_equal(other["state/q"], recorded["state/q"])
    assert other["estimate/wrench"][60:].any() and "target/position" not in other
    assert not np.allclose(other["estimate/wrench"], recorded["estimate/wrench"])


def test_a_cancelled_export_leaves_no_file(qtbot, view, tmp_path):
    directory = tmp_path / "exports"
    view.operations.export_session(directory / "film.mp4")
    wait_until_qt(qtbot, lambda: list(directory.glob(".*")))
    qtbot.mouseClick(view.jobs.findChild(QAbstractButton), LEFT)
    view.jobs.shutdown()
    assert (view.jobs.message.text(), list(directory.iterdir())) == ("Cancelled.", [])


def test_any_signal_is_plotted_and_the_layout_is_remembered(qtbot, view, tmp_path):
    view.tabs.setCurrentIndex(3)
    qtbot.keyClicks(view.signals.search_field, "state/tau knee")
    view.signals.tree.topLevelItem(0).setSelected(True)
    view.signals.plot_selection()
    assert [entry[1:] for entry in view.plots.plots[-1].legend.entries] == [
        ("Left knee", "3.0"),
        ("Right knee", "9.0"),
    ]
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    view.save_state(settings)
    view.plots.set_subjects(["Velocity"])
    view.restore_state(settings)
    assert view.plots.plots[3].subject == ("state/tau/left_knee_joint", "state/tau/right_knee_joint")


def test_import_plots_available_signals_and_reports_missing_ones(qtbot, view, tmp_path):
    (tmp_path / "log.csv").write_text("time,left_knee_q\n0,0.5\n0.02,0.6\n0.04,0.7\n")
    view.operations.ask_import()
    view.findChild(ImportDialog).source.setText(str(tmp_path / "log.csv"))
    with qtbot.waitSignal(view.opened, timeout=TIMEOUT_MS):
        view.findChild(ImportDialog).accept()
    assert "26 joints were not recorded" in view.viewport.warning_label.text()
    assert view.plots.plots[0].choice.currentText() == "Left leg angles, rad"
    assert view.plots.plots[1].note.text() == "not recorded here"


def test_a_bad_file_is_explained_and_the_open_session_stays(qtbot, view, tmp_path):
    (tmp_path / "bad.h5").write_text("hello")
    view.open_session(tmp_path / "bad.h5")
    wait_until_qt(qtbot, lambda: "not a Pliant session" in view.jobs.message.text())
    assert view.playback.session.rows == 401


def test_a_live_session_grows_from_nothing(qtbot, view, sessions_directory):
    with start_session(sessions_directory / "live.h5", make_description(), Details()) as writer:
        with qtbot.waitSignal(view.opened, timeout=TIMEOUT_MS):
            view.open_session(sessions_directory / "live.h5")
        view.grab()
        writer.append(make_rows(0, 101))
        writer.flush()
        view.playback.read_new_rows()
        assert view.playback.extent == (0, 1.0) and not view.notes.title.isEnabled()
        view.playback.replace_tracks(None)


def test_the_camera_shows_the_frame_at_the_cursor(qtbot, view, tmp_path):
    videos = view.viewport.videos
    assert not videos.isVisible()
    with qtbot.waitSignal(view.opened, timeout=TIMEOUT_MS):
        view.open_session(write_filmed_session(tmp_path / "filmed.h5"))
    for time_s, expected in ((2.0, 50), (0.41, 10)):
        view.playback.seek_time(time_s)
        wait_until_qt(qtbot, lambda time_s=time_s: videos.shown_s == time_s and videos.isVisible())
        assert read_number(ImageQt.fromqimage(videos.images["front"])) == expected


def test_trials_are_labelled_excluded_grouped_and_reported(qtbot, view, tmp_path):
    qtbot.keyClicks(view.notes.condition, "soft")
    qtbot.keyClicks(view.notes.exclusion, "slipped")
    view.notes.save_pending()
    view.library.grouped.setChecked(True)
    model = view.library.list.model()
    expected = ["trial-a, soft: 1 session, 1 excluded", "first"]
    wait_until_qt(
        qtbot, lambda: [model.index(row).data() for row in range(min(model.rowCount(), 2))] == expected
    )
    assert [path.name for path in view.library.get_finished_paths()] == ["first.h5", "second.h5"]
    view.library.filters["condition"].select_value("soft")
    next(button for button in view.findChildren(QAbstractButton) if button.text() == "Report…").click()
    dialog = view.findChild(ReportDialog)
    dialog.format.select_value(".csv")
    dialog.accept()
    view.findChild(QFileDialog).filesSelected.emit([str(tmp_path / "table.csv")])
    wait_until_qt(qtbot, (tmp_path / "table.csv").exists)
    with (tmp_path / "table.csv").open() as file:
        assert [(row["condition"], row["trials"], row["excluded"]) for row in csv.DictReader(file)] == [
            ("soft", "0", "1")
        ]
