"""The guided calibration and the fault control, through the window on real processes."""

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from console_helpers import (
    click_button,
    engage_robot,
    find_clipped_texts,
    open_console,
    run_for,
    start_simulated_hardware,
    wait_until_qt,
)
from pliant_app.console.frame.advice import Step
from pliant_core.interfaces.modes import Mode
from pliant_core.robot.active_calibration import get_active_path
from pliant_core.robot.calibration import Calibration, HandLoad, load_calibration, save_calibration
from pliant_recordings import open_session
from pliant_twin.calibration import excitation

EXTRA_KG = 6
ROUTINE_S = 16.0


@pytest.mark.slow
def test_hardware_is_weighed_excited_fitted_and_calibrated_only_on_the_hoist(
    qtbot, robot, tmp_path, monkeypatch
):
    monkeypatch.setattr(excitation, "STANDING_S", ROUTINE_S)
    save_calibration(Calibration(extra_mass_kg=EXTRA_KG), tmp_path / "heavy.toml")
    with (
        start_simulated_hardware("--profile", tmp_path / "heavy.toml") as (url, _),
        open_console(qtbot) as window,
    ):
        model, panel, indicator = window.model, window.views.compare.calibrate, window.menus.calibration
        model.source.open_address(url)
        engage_robot(qtbot, window)
        window.menus.actions["Calibrate"].trigger()
        assert indicator.text() == "Uncalibrated" and not panel.apply.isEnabled()
        panel.mass.setValue(robot.mass + EXTRA_KG)
        panel.walking.setChecked(False)

        click_button(qtbot, panel.excite)
        wait_until_qt(qtbot, lambda: model.status.clip and model.is_recording)
        QTest.keyClick(window, Qt.Key.Key_Space)
        wait_until_qt(qtbot, lambda: panel.sessions.paths)
        assert "Ended early" in panel.routine_state.text() and not (
            model.is_recording or panel.task_bar.is_busy
        )

        click_button(qtbot, window.guidance.buttons[Step.RESUME])
        click_button(qtbot, panel.excite)
        wait_until_qt(qtbot, lambda: panel.task_bar.is_busy)
        wait_until_qt(qtbot, lambda: not panel.task_bar.is_busy)
        assert (report := panel.report), panel.task_bar.message.text()
        with open_session(*panel.sessions.paths) as session:
            assert session.duration_s >= ROUTINE_S - 0.5
        assert report.force_before_n > 0.9 * 9.81 * EXTRA_KG and report.force_after_n < 8
        assert panel.report_column.errors.topLevelItem(0).text(1) == f"{report.force_before_n:.1f} N"
        assert str(window.views.compare.recording.setup.twin.path) == report.profile
        assert not panel.apply.isEnabled() and "hoist" in panel.apply_hint.text()
        assert find_clipped_texts(window) == []

        model.commands.hold_robot()
        click_button(qtbot, window.guidance.buttons[Step.HOISTED])
        click_button(qtbot, panel.apply)
        wait_until_qt(qtbot, lambda: indicator.text() == "Calibrated")
        remembered = get_active_path(robot, url)
        assert load_calibration(remembered, robot).extra_mass_kg == pytest.approx(EXTRA_KG, abs=2)
        click_button(qtbot, panel.remove)
        wait_until_qt(qtbot, lambda: indicator.text() == "Uncalibrated")
        assert not remembered.exists()


@pytest.mark.slow
def test_a_stale_calibration_and_an_injected_fault_are_shown_with_their_causes(qtbot, tmp_path):
    save_calibration(Calibration(hands={"left": HandLoad(2.0)}), tmp_path / "tool.toml")
    with open_console(qtbot, calibration=tmp_path / "tool.toml", twin_uses_calibration=False) as window:
        model, fault = window.model, window.operate.push.fault
        model.source.open_source(model.settings)
        wait_until_qt(qtbot, lambda: model.is_movable)
        assert window.menus.calibration.text().startswith("Calibration is stale: ")
        assert "left" in window.menus.calibration.text() and find_clipped_texts(window) == []

        window.operate.panels.show_panel(window.operate.push)
        fault.kind.select_value("imu-frozen")
        assert not fault.joint.isEnabled()
        click_button(qtbot, fault.inject)
        wait_until_qt(qtbot, lambda: model.status.fault)
        assert "IMU" in window.guidance.text.text()
        click_button(qtbot, fault.remove)
        model.commands.reset_twin()
        wait_until_qt(qtbot, lambda: model.is_movable)
        run_for(qtbot, model, 2)
        assert model.mode is Mode.COMPLIANT

        model.source.open_twin(mismatch_seed=3)
        assert model.settings.calibration is None, "A calibration must not carry over to another robot."
        assert "mismatched, seed 3" in window.bar.source.full_text
