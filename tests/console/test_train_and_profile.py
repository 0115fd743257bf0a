from contextlib import suppress
from pathlib import Path

import pytest

import toy_biped
from console_helpers import click_button, find_clipped_texts, open_console, open_view, wait_until_qt
from pliant_app.console.profile_dialog import ProfileDialog
from pliant_app.console.train import request
from pliant_app.jobs import has_training_dependencies, list_jobs
from pliant_core.robot import load_robot
from pliant_core.robot.calibration import Calibration, save_calibration
from pliant_core.workspace import ensure_directory


@pytest.mark.skipif(not has_training_dependencies(), reason="needs the train extra")
@pytest.mark.slow
def test_a_job_is_paused_resumed_and_its_policy_tried(qtbot, tmp_path):
    settings_file = tmp_path / "tiny.toml"
    settings_file.write_text("samples = 512\nrobots = 8\nsteps = 8\nthreads = 1\nevaluation_rollouts = 0\n")
    with open_console(qtbot) as window:
        train = open_view(window, "Train")

        train.request.settings_file.set_path(settings_file)
        train.request.reward_file.set_path(Path(__file__).parents[2] / "examples/custom_reward.py")
        train.request.save_settings(full_file := tmp_path / "full.toml")
        wait_until_qt(qtbot, lambda: train.request.settings_file.path == full_file)
        assert "leg_power = -1.0" in full_file.read_text()

        def read_job_state():
            for job in list_jobs():  # At its own priority a job would wait for every other test.
                if job.read_status().state == "running":
                    with suppress(OSError):
                        Path(f"/proc/{job.read_status().pid}/autogroup").write_text("0")
            return train.jobs.table.keys and train.jobs.table.topLevelItem(0).text(1)

        save_calibration(Calibration(extra_mass_kg=1), twin := ensure_directory("twins") / "lab.toml")
        window.views.compare.calibrate.calibrated.emit(str(twin))
        try:
            click_button(qtbot, train.request.start)
            click_button(qtbot, train.jobs.buttons["pause"])
            wait_until_qt(qtbot, lambda: read_job_state() in ("paused", "interrupted"))
            click_button(qtbot, train.jobs.buttons["resume"])
            wait_until_qt(qtbot, lambda: read_job_state() in ("finished", "failed"))
        finally:
            for job in list_jobs():
                if job.read_status().state in ("queued", "running"):
                    job.cancel()
        (job,) = list_jobs()
        assert read_job_state() == "finished", job.read_log()
        assert "reward/leg_power" in job.read_curves()
        drawn, rewards = train.jobs.plots[0].curves, job.read_curves()["reward"]
        wait_until_qt(qtbot, lambda: drawn and len(drawn[0].yData) == len(rewards))
        assert drawn[0].yData.tolist() == rewards

        policies = train.policies
        assert policies.table.key == job.bundle
        assert job.name in policies.lineage.text() and find_clipped_texts(window) == []
        click_button(qtbot, policies.try_it)
        wait_until_qt(qtbot, lambda: window.model.description)
        assert window.model.settings.twin_profile == twin
        assert (window.model.description.policy, window.views.title) == (str(job.bundle), "Operate")


def test_without_torch_the_view_says_what_to_install(qtbot, monkeypatch):
    monkeypatch.setattr(request, "has_training_dependencies", lambda: False)
    with open_console(qtbot) as window:
        train = open_view(window, "Train")
        assert train.request.install.isVisibleTo(train) and not train.request.start.isEnabled()
        wait_until_qt(qtbot, train.policies.try_it.isEnabled)


@pytest.mark.slow
def test_a_new_robots_profile_is_shown_and_corrected(qtbot, tmp_path):
    (tmp_path / "toy.urdf").write_text(toy_biped.build_urdf())
    with open_console(qtbot) as window:
        dialog = ProfileDialog(window, window.model, tmp_path / "toy.urdf")
        wait_until_qt(qtbot, lambda: not dialog.task_bar.is_busy)
        assert dialog.heading.text().startswith(f"toy: {len(toy_biped.JOINTS)} joints"), (
            dialog.task_bar.message.text()
        )
        wait_until_qt(qtbot, lambda: dialog.view.frame)
        proposed = load_robot("toy").profile_text

        dialog.editor.insertPlainText("colour = 3\n")
        click_button(qtbot, dialog.save)
        wait_until_qt(qtbot, lambda: not dialog.task_bar.is_busy)
        assert "colour" in dialog.task_bar.message.text() and load_robot("toy").profile_text == proposed
        assert not dialog.close() and "not saved" in dialog.verdict.text()

        dialog.editor.undo()
        dialog.editor.insertPlainText("# Checked by eye.\n")
        click_button(qtbot, dialog.save)
        click_button(qtbot, dialog.use)
        assert window.model.robot.profile_text == "# Checked by eye.\n" + proposed
        wait_until_qt(qtbot, lambda: window.model.error_message)
        assert "policy" in window.guidance.text.text()
