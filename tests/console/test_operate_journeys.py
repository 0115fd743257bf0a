"""The main jobs, done through the window's own buttons and keys on real processes."""

import os
import signal
from pathlib import Path

import h5py
import msgspec
import numpy as np
import psutil
import pytest
import zmq
from PyQt6.QtCore import QPoint, Qt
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
from pliant_app.rig import Rig, RigSettings
from pliant_core.interfaces.modes import Mode
from pliant_core.link.client import LinkClient
from pliant_core.robot import SITES
from pliant_core.teleop.gamepad import sdl2
from waiting import filter_running

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
HAND, PELVIS = SITES.index("right_hand"), SITES.index("pelvis")


def drag_hand(qtbot, scene, offset):
    wait_until_qt(
        qtbot, lambda: scene.frame and "state/q" in getattr(scene.frame.shot.row, "dtype", np.dtype([])).names
    )
    frames = scene.frame_count
    wait_until_qt(qtbot, lambda: scene.frame_count > frames + 1)
    hand = QPoint(
        *scene.frame.projection.project_points(scene.get_posed_model().sites[HAND])
        .round()
        .astype(int)
        .tolist()
    )
    QTest.mousePress(scene, LEFT, pos=hand)
    QTest.mouseMove(scene, hand + offset)


def read_endpoint_state(url):
    with LinkClient(url, "test", timeout_s=30) as link:
        return link.receive(30)


def test_push_load_walk_record_and_stop_on_the_own_twin(qtbot):
    with open_console(qtbot) as window:
        model, view = window.model, window.operate
        assert window.bar.badge.text() == "OFFLINE"
        click_button(qtbot, window.guidance.buttons[Step.START_TWIN])
        wait_until_qt(qtbot, lambda: model.is_movable and model.status.recorder)
        assert (window.bar.badge.text(), window.bar.stepper.mode) == ("TWIN", Mode.COMPLIANT)
        children = [psutil.Process(child.process.pid) for child in model.source.rig.children.values()]
        click_button(qtbot, window.bar.record)
        wait_until_qt(qtbot, lambda: model.is_recording)
        rest = run_for(qtbot, model, 1)

        drag_hand(qtbot, view.scene, QPoint(0, -60))
        wait_until_qt(qtbot, lambda: model.history.latest["truth/wrench"][HAND, 2] > 5)
        pulled = run_for(qtbot, model, 1)
        for signal_name in ("estimate/site_position", "target/position"):
            assert pulled[signal_name][HAND, 2] > rest[signal_name][HAND, 2] + 0.02
        assert abs(pulled["estimate/wrench"][HAND, 2] - pulled["truth/wrench"][HAND, 2]) < 6
        QTest.mouseRelease(view.scene, LEFT)
        wait_until_qt(qtbot, lambda: not model.history.latest["truth/wrench"].any())

        view.panels.show_panel(view.push)
        view.gauges.with_reference.setChecked(True)
        click_button(qtbot, view.push.load_button)
        wait_until_qt(qtbot, lambda: model.history.latest["truth/wrench"][PELVIS, 2] < -99.9)
        drop_m = rest["truth/base_position"][2] - run_for(qtbot, model, 2)["truth/base_position"][2]
        assert 0.02 < drop_m < 0.08
        wait_until_qt(qtbot, lambda: np.isfinite(view.gauges.torques.reference).all())
        assert len(view.gauges.latent.projection.get_site_points(PELVIS))
        click_button(qtbot, view.push.release)

        QTest.keyPress(view.scene, Key.Key_W)
        wait_until_qt(qtbot, lambda: model.history.latest["truth/base_position"][0] > 1)
        QTest.keyClick(view.scene, Key.Key_Space)
        wait_until_qt(qtbot, lambda: model.mode is Mode.HOLD)
        click_button(qtbot, window.guidance.buttons[Step.RESUME])
        wait_until_qt(qtbot, lambda: model.is_movable)
        assert not run_for(qtbot, model, 5)["operator/velocity"].any(), (
            "W was never released, but HOLD let go"
        )

        click_button(qtbot, view.scene.goal_tool)
        drag_hand(qtbot, view.scene, QPoint(0, -50))
        wait_until_qt(
            qtbot,
            lambda: np.abs(model.history.latest["operator/posture"] - model.robot.stance).max() > 0.2,
        )
        assert not model.history.latest["truth/wrench"].any()
        QTest.mouseRelease(view.scene, LEFT)

        view.panels.show_panel(view.log)
        view.log.marker.setFocus()
        QTest.keyClicks(view.log.marker, "saw <b>a wobble\r")
        wait_until_qt(qtbot, lambda: "saw <b>a wobble" in view.log.lines.toPlainText())
        assert model.is_movable and not model.history.latest["operator/velocity"].any(), (
            "typing is not driving"
        )
        click_button(qtbot, view.log.no_contact_button)
        wait_until_qt(qtbot, lambda: model.status.recorder.stretch)
        assert view.log.no_contact_button.isChecked() and not view.log.payload_button.isChecked()
        click_button(qtbot, view.log.no_contact_button)
        wait_until_qt(qtbot, lambda: not model.status.recorder.stretch)
        for index in range(view.panels.count()):
            view.panels.setCurrentIndex(index)
            assert find_clipped_texts(window) == []
        assert (window.width(), window.height()) == (1366, 700)

        QTest.keyClick(view.log.marker, Key.Key_F12)
        wait_until_qt(qtbot, lambda: model.mode is Mode.STOPPED)
        click_button(qtbot, window.guidance.buttons[Step.RESET])
        wait_until_qt(qtbot, lambda: model.is_movable)
        session = Path(model.status.recorder.path)
        assert model.is_recording and window.close()

    assert filter_running(children) == []
    with h5py.File(session) as file:
        assert np.abs(file["estimate/wrench"][:, PELVIS, 2]).max() > 70


@pytest.mark.slow
def test_a_task_runs_from_its_form_and_opens_in_review(qtbot):
    with open_console(qtbot) as window:
        model, task = window.model, window.operate.task
        model.source.open_twin()
        window.operate.panels.show_panel(task)
        wait_until_qt(qtbot, lambda: model.is_movable and model.status.recorder and task.choice.count())
        for index in range(task.choice.count()):
            task.choice.setCurrentIndex(index)
            assert find_clipped_texts(window) == []
        task.choice.select_value("known-weight")
        task.operator.setText("Operator 1")
        click_button(qtbot, task.start)
        proceed = window.guidance.buttons[Step.PROCEED]

        def is_finished():
            if proceed.isVisible():
                proceed.click()
            return window.notices.review.isVisible()

        wait_until_qt(qtbot, is_finished)
        trial = model.status.task
        assert trial.done and trial.outcome in task.result.headline.text()
        assert [name.text() for _, name, *_ in task.result.lines] == [score.label for score in trial.scores]
        click_button(qtbot, window.notices.review)
        wait_until_qt(qtbot, lambda: window.views.review.playback.tracks)
        assert window.views.title == "Review" and not window.views.is_robot_visible
        with h5py.File(model.status.recorder.path) as file:
            assert file.attrs["task"] == "known-weight"


def test_hardware_is_engaged_step_by_step_and_never_dropped_unasked(qtbot):
    with start_simulated_hardware() as (url, _):
        with open_console(qtbot) as window:
            model, buttons = window.model, window.guidance.buttons
            dialog = window.ask_address()
            dialog.address.setEditText("not an address")
            dialog.submit_address()
            assert "not an address" in dialog.error_label.text()
            dialog.address.setEditText(url)
            dialog.submit_address()
            wait_until_qt(qtbot, lambda: model.is_hardware and model.history.latest is not None)
            run_for(qtbot, model, 0.5)
            assert (window.bar.badge.text(), model.mode) == ("HARDWARE", Mode.DAMPING)
            assert window.operate.panels.shown is window.operate.checks
            assert not window.operate.push.load_button.isEnabled()
            engage_robot(qtbot, window)

            model.source.open_twin()
            assert model.is_hardware and "under power" in window.notices.text.text()
            assert not window.close()
            wait_until_qt(qtbot, buttons[Step.LEAVE].isVisible)
            assert model.mode is Mode.HOLD and find_clipped_texts(window) == []
            click_button(qtbot, buttons[Step.LEAVE])
            assert window.is_closed
        final_state = read_endpoint_state(url)
        assert final_state.mode == "active" and not final_state.truth.fallen

        with open_console(qtbot) as window:
            dialog = window.ask_address()
            assert dialog.address.currentText() == url
            dialog.submit_address()
            wait_until_qt(qtbot, lambda: window.model.is_balancing_hardware)
            assert not window.close()
            click_button(qtbot, window.guidance.buttons[Step.HOISTED])
            wait_until_qt(qtbot, lambda: window.is_closed)
        assert read_endpoint_state(url).mode == "idle"


@pytest.mark.slow
def test_an_attached_window_takes_poses_and_gamepad_and_stops_past_a_frozen_controller(qtbot):
    with (
        start_simulated_hardware() as (url, _),
        Rig(RigSettings(connect=url)) as rig,
        open_console(qtbot, attach=rig.controller_url) as window,
        zmq.Context.instance().socket(zmq.PUB) as publisher,
    ):
        model, dispatcher, drive = window.model, window.dispatcher, window.operate.drive
        model.source.open_source(model.settings)
        engage_robot(qtbot, window)

        drive.poses_url.setText("tcp://127.0.0.1:*")
        drive.poses.click()
        wait_until_qt(qtbot, lambda: dispatcher.poses)
        publisher.connect(dispatcher.poses.url)

        def send_crouch(engaged):
            head = {"position": [0, 0, 1.6 if dispatcher.poses.is_engaged else 1.7]}
            publisher.send(msgspec.msgpack.encode({"version": 1, "engaged": engaged, "head": head}))
            return model.history.latest["operator/squat"]

        wait_until_qt(qtbot, lambda: send_crouch(True) > 0.05)
        wait_until_qt(qtbot, lambda: send_crouch(False) and not dispatcher.poses.is_engaged)

        wait_until_qt(qtbot, lambda: dispatcher.gamepad)
        index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        stick = sdl2.SDL_JoystickOpen(index)
        wait_until_qt(qtbot, lambda: "hold LB" in drive.devices.text())
        sdl2.SDL_JoystickSetVirtualButton(stick, sdl2.SDL_CONTROLLER_BUTTON_B, 1)
        wait_until_qt(qtbot, lambda: "HOLD on the gamepad" in window.guidance.text.text())
        sdl2.SDL_JoystickDetachVirtual(index)

        controller = rig.children["controller"].process
        os.kill(controller.pid, signal.SIGSTOP)
        try:
            wait_until_qt(qtbot, lambda: "does not answer" in window.guidance.text.text())
            QTest.mousePress(window.bar.stop, LEFT)
            wait_until_qt(qtbot, lambda: read_endpoint_state(url).mode == "stopped")
        finally:
            os.kill(controller.pid, signal.SIGCONT)
        wait_until_qt(qtbot, lambda: model.mode is Mode.STOPPED)
        assert window.close() and controller.poll() is None
