import numpy as np
from PyQt6.QtCore import QEvent, QPoint, Qt
from PyQt6.QtGui import QHelpEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QComboBox, QDialog, QDoubleSpinBox, QPushButton, QToolTip, QWidget

from console_helpers import find_clipped_texts, open_console, open_view, wait_until_qt
from pliant_app.console.frame import notices
from pliant_app.console.frame.advice import Step, get_advice
from pliant_app.console.history import History
from pliant_app.console.model import ConsoleModel
from pliant_app.console.operate.clips import ClipButton
from pliant_app.console.operate.latent import NO_SITE, LatentProjection
from pliant_app.console.operate.task_form import TaskForm
from pliant_app.console.operate.torques import TorqueBars
from pliant_app.console.widgets.plots import TracePlot
from pliant_app.rig import RigSettings
from pliant_core.control.messages import Status
from pliant_core.interfaces.modes import Mode
from pliant_core.interfaces.states import Check
from pliant_core.robot import SITES
from pliant_core.tasks.catalog import TASKS, make_task
from pliant_recordings.charts import CHARTS
from pliant_resources import theme


def test_history_keeps_the_newest_rows_whatever_the_batches():
    rng, history = np.random.default_rng(0), History(50)
    rows = np.zeros(3000, [("time_s", "f8"), ("x", "f4", (3,))])
    rows["time_s"], rows["x"] = np.arange(3000), rng.normal(size=(3000, 3))
    end = 0
    while end < 2800:
        start, end = end, end + rng.integers(1, rng.choice([5, 120]))
        history.extend(rows[start:end])
        np.testing.assert_array_equal(history.rows, rows[max(end - 50, 0) : end])
    history.extend(rows[:2])
    assert len(history) == 2


def test_the_latent_map_keeps_clusters_apart_and_inside():
    rng, projection = np.random.default_rng(0), LatentProjection()
    centres = dict(zip((NO_SITE, 0, 9), rng.normal(0, 2, (3, 32)), strict=True))
    for site, centre in centres.items():
        wrench = 20.0 * (np.arange(10) == site)[:, None] * np.ones(6)
        for _ in range(100):
            projection.add(centre + rng.normal(0, 0.1, 32), wrench)
    positions = [projection.project_latents(projection.get_site_points(site)) for site in centres]
    assert all(np.abs(each).max() <= 1 and each.std(axis=0).max() < 0.05 for each in positions)
    assert min(np.linalg.norm(positions[a][0] - positions[a - 1][0]) for a in range(3)) > 0.5


def test_the_force_plot_labels_every_site_and_shades_the_loaded_ones_interval(qtbot, robot):
    rows = np.zeros(
        100, [("estimate/wrench", "f4", (len(SITES), 6)), ("estimate/force_std", "f4", (len(SITES), 3))]
    )
    rows["estimate/wrench"][:, -1, 2], rows["estimate/force_std"] = -100, (1, 5, 2)
    chart, plot = CHARTS[0], TracePlot()
    qtbot.addWidget(plot)
    plot.show_traces(np.arange(100.0), chart.compute_traces(robot, rows), span=chart.span)
    assert [name for _, name, _ in plot.legend.entries] == [theme.format_label(site) for site in SITES]
    assert plot.legend.entries[-1][2] == "100±10"
    (band,) = (band.path().boundingRect() for band in plot.bands)
    np.testing.assert_allclose((band.top(), band.bottom()), (100 - 9.8, 100 + 9.8), rtol=1e-6)

    plot.show_traces(
        np.arange(100.0), chart.compute_traces(robot, rows[["estimate/wrench"]]), span=chart.span
    )
    assert plot.legend.entries[-1][2] == "100" and not plot.bands[0].isVisible()


def test_an_untouched_form_gives_each_task_its_defaults(qtbot, robot):
    for name, task in TASKS.items():
        form = TaskForm(task.parameters)
        qtbot.addWidget(form)
        form_settings, defaults = (
            make_task(name, robot, settings).settings for settings in (form.read_settings(), {})
        )
        for key, value in defaults.items():
            assert form_settings[key] == value or set(form_settings[key].split(",")) == set(
                value.split(",")
            ), (name, key)


def test_hardware_is_never_offered_a_shortcut_past_its_checks():
    failing = (Check("Feet carry weight", False, "lower the hoist"),)
    for mode in Mode:
        assert not {Step.ARM, Step.RESET} & set(get_advice(Status(mode=mode), False, True).steps)
    assert get_advice(Status(mode=Mode.DAMPING), False, True).steps == (Step.CONFIRM,)
    assert get_advice(Status(mode=Mode.SHADOW, preflight=failing), False, True).disabled_steps == (
        Step.ENGAGE,
    )


def test_a_trip_is_shown_with_its_cause_and_the_next_step():
    fault = "left_knee_joint torque is 290 N m, over 270 N m"
    advice = get_advice(Status(mode=Mode.HOLD, fault=fault, prompt="Engage resumes."), False, True)
    assert advice.text == f"Holding: {fault}. Engage resumes."
    assert advice.steps == (Step.RESUME, Step.HOISTED)


def test_stop_works_from_a_dialog_whose_escape_does_not_hold(qtbot):
    with open_console(qtbot) as window:
        actions = []
        window.model.commands.stop_robot, window.model.commands.hold_robot = (
            lambda: actions.append("stop"),
            lambda: actions.append("hold"),
        )
        QTest.keyClick(window.operate.scene, Qt.Key.Key_Escape)
        dialog = window.ask_address()
        qtbot.waitUntil(dialog.isActiveWindow)
        assert not dialog.isModal()
        for key in (Qt.Key.Key_Space, Qt.Key.Key_F12, Qt.Key.Key_Escape):
            QTest.keyClick(dialog.address, key)
        assert actions == ["hold", "stop"]


def test_an_error_outlasts_the_notices_that_cover_it_and_a_warning_is_read_first(qtbot, monkeypatch):
    monkeypatch.setattr(notices, "MIN_WARNING_S", 1000)
    qtbot.addWidget(host := QWidget())
    host.show()
    shown, notice_widget = [], notices.Notices(ConsoleModel(RigSettings(), host), host)
    for level in ("error", "warning", "info"):
        notice_widget.show_notice(level, level)
    while notice_widget.isVisible():
        shown.append(notice_widget.text.text())
        notice_widget.dismiss_notice()
    assert shown == ["warning", "info", "error"]


def test_layout_is_remembered_and_fits_a_small_screen(qtbot):
    with open_console(qtbot) as window:
        assert find_clipped_texts(window) == [] and window.minimumSizeHint().width() <= 1280
        window.operate.gauges.plots[1].choice.setCurrentIndex(5)
        window.operate.scene.layer_actions["moments"].setChecked(False)
        window.operate.task.operator.setText("Operator 1")
    with open_console(qtbot) as window:
        assert window.operate.gauges.plots[1].choice.currentIndex() == 5
        assert not window.operate.scene.layer_actions["moments"].isChecked()
        assert window.model.operator == "Operator 1"


def test_a_torque_bar_names_its_joint_and_limit(qtbot, robot):
    bars = TorqueBars(robot)
    qtbot.addWidget(bars)
    bars.resize(400, 100)
    bars.torque = np.full(len(robot.joints), -12.0)
    QApplication.sendEvent(bars, QHelpEvent(QEvent.Type.ToolTip, QPoint(399, 50), QPoint()))
    assert "Right wrist yaw: -12.0 N m of 19 N m" in QToolTip.text()
    QToolTip.hideText()


def test_every_menu_entry_that_asks_something_opens_without_blocking(qtbot):
    with open_console(qtbot) as window:
        titles = [title for title in window.menus.actions if title.endswith("…") or title.startswith("Keys")]
        assert len(titles) == 9
        for title in titles:
            window.menus.actions[title].trigger()
            (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
            assert dialog.frameGeometry().top() >= window.bar.mapToGlobal(window.bar.rect().bottomLeft()).y()
            assert not dialog.isModal() and dialog.close()


def test_a_clip_whose_file_leaves_its_rate_out_asks_for_it(qtbot, robot, tmp_path):
    frame = [0, 0, 0.96, 0, 0, 0, 1, *robot.stance]
    np.savetxt(tmp_path / "still.csv", [frame] * 30, delimiter=",")
    qtbot.addWidget(window := QWidget())
    sent, model = [], ConsoleModel(RigSettings(), window)
    model.commands.send_intent = sent.append
    (clip := ClipButton(model)).setParent(window)
    clip.play_clip(tmp_path / "still.csv")
    wait_until_qt(qtbot, lambda: window.findChild(QDialog))
    dialog = window.findChild(QDialog)
    dialog.findChild(QDoubleSpinBox).setValue(30)
    dialog.findChild(QComboBox).setCurrentText("x y z w")
    QTest.mouseClick(dialog.findChildren(QPushButton)[-1], Qt.MouseButton.LeftButton)
    wait_until_qt(qtbot, lambda: sent)
    assert sent[0].name == "still" and sent[0].frames


def test_space_holds_after_typing_whatever_the_operator_turns_to(qtbot):
    with open_console(qtbot) as window:
        holds, view = [], window.operate
        window.model.commands.hold_robot = lambda: holds.append(True)

        def is_space_hold():
            holds.clear()
            QTest.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Space)
            return holds == [True]

        view.panels.show_panel(view.task)
        actions = (lambda: view.panels.show_panel(view.log), window.bar.hold.click)
        for action in (*actions, lambda: open_view(window, "Review")):
            view.panels.show_panel(view.task)
            view.task.notes.setFocus()
            assert not is_space_hold()
            action()
            assert is_space_hold()
