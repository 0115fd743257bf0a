"""A lab's day on a robot that is not the twin: compare, a fault in mid-trial, review, export."""

import csv
from pathlib import Path

import numpy as np
import pytest

from console_helpers import (
    click_button,
    engage_robot,
    find_clipped_texts,
    open_console,
    open_view,
    start_simulated_hardware,
    wait_until_qt,
)
from pliant_app.console.frame.advice import Step
from pliant_core.robot.calibration import Calibration, save_calibration
from pliant_recordings.charts import GAP

EXTRA_KG = 12


@pytest.mark.slow
def test_from_a_drift_alarm_and_a_fault_to_review_and_export(qtbot, tmp_path):
    save_calibration(Calibration(extra_mass_kg=EXTRA_KG, delay_s=0.016), tmp_path / "heavy.toml")
    with (
        start_simulated_hardware("--profile", tmp_path / "heavy.toml") as (url, robot),
        open_console(qtbot) as window,
    ):
        model, task, notices = window.model, window.operate.task, []
        model.notice_posted.connect(lambda level, text: notices.append(text))
        model.source.open_address(url)
        engage_robot(qtbot, window)
        view = open_view(window, "Compare")
        wait_until_qt(qtbot, lambda: model.status.recorder)
        view.panels.show_panel(view.live)
        view.live.setup.mode.select_value("mirror")
        click_button(qtbot, view.live.switch)
        wait_until_qt(
            qtbot, lambda: view.viewport.live.frame and view.viewport.live.frame.shot.heat is not None
        )
        wait_until_qt(qtbot, lambda: any("mispredicts" in text for text in notices))
        wait_until_qt(qtbot, lambda: not window.views.tabs.tabIcon(1).isNull())
        assert len(view.gaps.ranking.keys) == len(model.robot.joints)
        assert window.views.is_robot_visible and find_clipped_texts(window) == []

        open_view(window, "Operate").panels.show_panel(task)
        wait_until_qt(qtbot, task.choice.count)
        task.choice.select_value("wiping")
        click_button(qtbot, task.start)
        wait_until_qt(qtbot, lambda: "Both streams go into 2" in view.live.state.text())
        compared_s = view.live.pair.gaps.compared_s
        wait_until_qt(qtbot, lambda: view.live.pair.gaps.compared_s > compared_s + 0.5)
        trial = Path(model.status.recorder.path)
        robot.kill()
        wait_until_qt(
            qtbot, lambda: "The link is lost" in window.guidance.text.text() and not model.is_recording
        )
        assert window.operate.panels.shown is task and "aborted" in task.result.headline.text()
        assert window.guidance.buttons[Step.CONNECT].isVisible() and model.source.close_source()

        review = window.views.review
        window.views.open_session(trial)
        wait_until_qt(qtbot, lambda: review.playback.tracks)
        review.playback.seek_time(
            review.playback.session.read_times()[np.isfinite(review.playback.session["twin/mirror"])][0]
        )
        wait_until_qt(qtbot, lambda: review.viewport.view.frame and review.viewport.view.frame.shot.ghost)
        assert review.plots.plots[-1].choice.currentData() == GAP.title and find_clipped_texts(window) == []
        review.playback.select_range(review.playback.cursor_s, review.playback.cursor_s + 0.1)
        review.operations.export_session(tmp_path / "trial.csv")
        wait_until_qt(qtbot, lambda: not review.jobs.is_busy)
        with (tmp_path / "trial.csv").open(encoding="utf-8") as table:
            assert float(next(csv.DictReader(table))["twin/mirror"]) == 1
        review.session_forwarded.emit("compare", trial)
        wait_until_qt(qtbot, lambda: view.recording.pair)
        assert (
            view.recording.pair.gaps.mode == "mirror"
            and "recorded twin" in view.recording.details_label.text()
        )


def test_two_policies_take_the_same_push(qtbot):
    with open_console(qtbot) as window:
        view = open_view(window, "Compare")
        view.panels.show_panel(view.policies)
        view.policies.force.setValue(20)
        click_button(qtbot, view.policies.start)
        wait_until_qt(qtbot, lambda: not view.policies.task_bar.is_busy)
        assert view.policies.pair, view.policies.task_bar.message.text()
        compliant, stiff = view.policies.pair.duel.shift_m
        assert compliant > stiff and view.gaps.scores.topLevelItem(1).text(0) == "Stiff"
        player = view.viewport.player
        wait_until_qt(
            qtbot, lambda: view.viewport.timeline.value() > 20 and player.frame and player.frame.shot.ghost
        )
        shot = player.frame.shot
        assert shot.beside and np.isfinite(shot.ghost["state/q"]).all()
        assert not window.views.is_robot_visible and find_clipped_texts(window) == []
