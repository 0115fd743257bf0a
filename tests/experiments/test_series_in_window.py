import pytest

from console_helpers import (
    click_button,
    engage_robot,
    open_console,
    run_for,
    start_simulated_hardware,
    wait_until_qt,
)
from pliant_recordings.library import list_sessions
from short_task import SHORT_TASK

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def short_task(tmp_path, monkeypatch):
    (tmp_path / "short.py").write_text(SHORT_TASK)
    monkeypatch.setenv("PLIANT_TASK_FILES", str(tmp_path / "short.py"))


def start_series(qtbot, window):
    panel = window.operate.task
    window.operate.panels.show_panel(panel)
    wait_until_qt(qtbot, lambda: panel.choice.findData("short") >= 0)
    panel.choice.select_value("short")
    panel.condition.setFocus()
    qtbot.keyClicks(panel.condition, "soft")
    panel.trial_count.setValue(2)
    click_button(qtbot, panel.start)
    return panel


def list_conditions(workspace):
    return [
        entry.notes.condition for entry in list_sessions([workspace / "sessions"]) if entry.state == "success"
    ]


def test_a_twin_runs_the_whole_series(qtbot, workspace):
    with open_console(qtbot) as window:
        window.model.source.open_twin()
        wait_until_qt(qtbot, lambda: window.model.is_movable)
        start_series(qtbot, window)
        wait_until_qt(qtbot, lambda: len(list_conditions(workspace)) == 2)
        run_for(qtbot, window.model, 2)
        assert list_conditions(workspace) == ["soft", "soft"]


def test_hardware_waits_for_the_operator_before_each_trial(qtbot, workspace):
    with start_simulated_hardware() as (url, _), open_console(qtbot) as window:
        window.model.source.open_address(url)
        engage_robot(qtbot, window)
        panel = start_series(qtbot, window)
        wait_until_qt(qtbot, lambda: panel.start.text() == "Start trial 2 of 2")
        run_for(qtbot, window.model, 2)
        wait_until_qt(qtbot, lambda: not window.model.is_recording)
        assert list_conditions(workspace) == ["soft"]
        click_button(qtbot, panel.start)
        wait_until_qt(qtbot, lambda: len(list_conditions(workspace)) == 2)
        window.model.commands.stop_robot()
        wait_until_qt(qtbot, lambda: not window.model.is_balancing_hardware)
