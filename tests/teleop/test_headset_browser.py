"""The page in Chromium with Meta's WebXR emulator, through the server and the controller to a real-time twin."""

import json
import os
import select
import shutil
import subprocess
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from pliant_app.headset.process import HeadsetProcess
from pliant_app.rig import Rig, RigSettings
from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import Engage, Hold
from pliant_core.interfaces.modes import Mode
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Push
from pliant_recordings import open_session
from pliant_twin.robot_import.equip import equip_robot

pytestmark = pytest.mark.slow
DRIVER = Path(__file__).parents[2] / "app/headset_page/test/browser.ts"
TIMEOUT_S = 30
ANIMATION_SCRIPT = """
window.goals = { left: [-0.22, 1.15, -0.25], right: [0.22, 1.15, -0.25] };
headset.position.set(0, 1.6, 0);
setInterval(() => {
  for (const side in goals) for (const input of [headset.controllers[side], headset.hands[side]]) {
    const current = [input.position.x, input.position.y, input.position.z];
    const steps = goals[side].map((goal, axis) => Math.max(-0.02, Math.min(0.02, goal - current[axis])));
    input.position.set(...current.map((value, axis) => value + steps[axis] + 1e-4 * Math.random()));
  }
}, 30);
"""
BUTTONS = {
    "engage": (-2, 0),
    "walk": (-1, 0),
    "hold": (0, 0),
    "resume": (2, 0),
    "stiffer": (-1, 1),
    "stop": (2, 1),
}
"""Column and row."""


class HeadsetJourney:
    def __init__(self, driver, client, headset, screenshot_directory):
        self.driver, self.client, self.headset, self.row = driver, client, headset, None
        self.screenshot_directory = screenshot_directory

    def send_command(self, name, argument=""):
        print(json.dumps([name, str(argument)]), file=self.driver.stdin, flush=True)
        while not select.select([self.driver.stdout], [], [], 0)[0]:
            self.poll_controller()  # It is the operator's heartbeat.
        return json.loads(self.driver.stdout.readline())

    def evaluate_script(self, script):
        self.poll_controller()
        return self.send_command("evaluate", script)

    def poll_controller(self):
        for message in self.client.poll(0.02):
            self.row = message[-1] if isinstance(message, np.ndarray) else self.row

    def wait_until(self, condition):
        deadline_s = time.monotonic() + TIMEOUT_S
        while self.poll_controller() or not condition():
            assert time.monotonic() < deadline_s, (self.client.status.fault, self.send_command("report"))

    def wait_for_duration(self, seconds):
        end_s = time.monotonic() + seconds
        self.wait_until(lambda: time.monotonic() > end_s)

    def set_button(self, side, button, value):
        self.evaluate_script(f"headset.controllers.{side}.updateButtonValue('{button}', {value})")

    def press_button(self, side, button, condition):
        self.set_button(side, button, 1)
        self.wait_until(condition)
        self.set_button(side, button, 0)
        self.wait_for_duration(0.4)

    def look_at(self, x, y):
        """Turn the head to a point of the dashboard's screen."""
        yaw, pitch = np.arctan2(-x, 2.4), np.arctan2(y - 0.25, np.hypot(x, 2.4))
        (cy, sy), (cp, sp) = ((np.cos(angle / 2), np.sin(angle / 2)) for angle in (yaw, pitch))
        self.evaluate_script(f"void headset.quaternion.set({cy * sp}, {sy * cp}, {-sy * sp}, {cy * cp})")

    def dwell_on(self, button, condition):
        column, row = BUTTONS[button]
        self.look_at(0.4075 * column, 0.98 + 0.21 * (row + 0.5))
        self.wait_until(condition)
        self.look_at(0, 0.1)
        self.wait_for_duration(0.4)

    def save_screenshot(self, name):
        if self.screenshot_directory:
            self.send_command("screenshot", Path(self.screenshot_directory) / f"{name}.png")


@pytest.fixture
def journey(robot):
    """With PLIANT_SCREENSHOTS set to a directory, it saves what the operator sees there."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    directory = os.environ.get("PLIANT_SCREENSHOTS")
    command = ["node", DRIVER, chromium, *(["1100", "800"] if directory else [])]
    with (
        Rig(RigSettings(robot=equip_robot(robot, "inspire").name, engage=True)) as rig,
        ControllerClient(rig.controller_url) as client,
        closing(HeadsetProcess(rig, "127.0.0.1:0")) as headset,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as driver,
    ):
        journey, status = HeadsetJourney(driver, client, headset, directory), headset.wait_until_listening()
        journey.endpoint_url = rig.endpoint_url
        assert journey.send_command("open", status.pairing_url) == 200
        client.wait(lambda status: status.ready, 300)
        journey.wait_until(lambda: headset.status.operator_host)
        journey.evaluate_script(ANIMATION_SCRIPT)
        journey.evaluate_script("document.getElementById('enter').click()")
        journey.wait_until(lambda: journey.evaluate_script("Boolean(headset.activeSession)"))
        journey.wait_for_duration(4)
        yield journey
        report = journey.send_command("report")
        assert report["errors"] == [] and all(url.startswith(status.urls[0]) for url in report["requests"])


def test_controllers_move_the_robot_feel_its_forces_and_record_an_episode(journey):
    client, headset = journey.client, journey.headset
    journey.press_button("right", "a-button", lambda: client.status.recorder.recording)
    journey.set_button("left", "squeeze", 1)
    journey.wait_until(lambda: headset.status.engaged)
    journey.wait_for_duration(2.5)
    start = journey.row["estimate/site_position"][:2].copy()
    journey.evaluate_script("goals.left = [-0.3, 1.35, -0.35]")
    expected = start + np.array([[0.1, 0.08, 0.2], [0, 0, 0]])
    journey.wait_until(lambda: np.abs(journey.row["estimate/site_position"][:2] - expected).max() < 0.025)

    journey.evaluate_script(
        "void headset.controllers.right.quaternion.set(0, 0, -Math.sin(0.3), Math.cos(0.3))"
    )
    wrist_roll = client.description.joints.index("right_wrist_roll_joint")
    journey.wait_until(lambda: 0.45 < journey.row["state/q"][wrist_roll] < 0.75)
    journey.set_button("right", "trigger", 0.8)
    journey.wait_until(lambda: np.allclose(journey.row["state/end_effector"], [0] * 6 + [0.8] * 6, atol=0.01))

    assert journey.evaluate_script("pulses") == {"left": 0, "right": 0}
    with LinkClient(journey.endpoint_url, "person") as person:
        person.request(Push("hand", "left_hand", force=(-30.0, 0.0, 0.0)))
        journey.wait_until(lambda: journey.evaluate_script("pulses.left") > 0.45)
        assert journey.evaluate_script("pulses.right") == 0
        journey.save_screenshot("controllers")
        person.request(Push("hand"))

    journey.evaluate_script("headset.controllers.left.updateAxes('thumbstick', 0, -0.7)")
    journey.wait_until(lambda: journey.row["truth/base_position"][0] > 0.3)
    journey.evaluate_script("headset.controllers.left.updateAxes('thumbstick', 0, 0)")
    journey.evaluate_script("headset.controllers.right.updateAxes('thumbstick', 0, -1)")
    journey.wait_until(lambda: journey.row["operator/hand_stiffness"] == 500)
    journey.wait_until(lambda: journey.row["estimate/stepping"] == 0)
    posture = journey.row["operator/posture"].copy()
    journey.evaluate_script("headset.recenter()")
    journey.wait_for_duration(1)
    assert headset.status.engaged and np.abs(journey.row["operator/posture"] - posture).max() < 0.03

    journey.evaluate_script("headset.updateVisibilityState('hidden')")
    journey.wait_until(lambda: client.status.mode is Mode.HOLD)
    assert "taken off" in client.status.fault
    journey.evaluate_script("headset.updateVisibilityState('visible')")
    client.send(Engage())
    journey.wait_until(lambda: client.status.ready)
    journey.wait_for_duration(1)
    assert not headset.status.engaged, "A grip that was never released must not engage."

    journey.press_button("left", "y-button", lambda: client.status.recorder.rating == "bad")
    journey.press_button("right", "a-button", lambda: not client.status.recorder.recording)
    journey.press_button("left", "x-button", lambda: client.status.recorder.rating == "good")
    with open_session(client.status.recorder.path) as session:
        assert session.notes.tags == ("headset", "good")
        assert session.read("state/end_effector").max(axis=0) == pytest.approx([0] * 6 + [0.8] * 6, abs=0.01)
    journey.press_button("right", "b-button", lambda: client.status.fault == "HOLD in the headset")
    journey.set_button("left", "thumbstick", 1)
    journey.press_button("right", "thumbstick", lambda: client.status.mode is Mode.STOPPED)


def test_bare_hands_work_by_gaze_and_the_console_takes_over(journey):
    client, headset = journey.client, journey.headset
    journey.evaluate_script("headset.primaryInputMode = 'hand'")
    journey.dwell_on("engage", lambda: headset.status.engaged)
    journey.wait_for_duration(1)
    open_closures = journey.row["motor/end_effector"].copy()
    assert open_closures.max() < 0.35
    journey.evaluate_script("headset.hands.left.updatePinchValue(1)")
    left_index = 3
    journey.wait_until(
        lambda: journey.row["state/end_effector"][left_index] > open_closures[left_index] + 0.2
    )
    assert journey.row["motor/end_effector"][6:] == pytest.approx(open_closures[6:], abs=0.01)
    journey.dwell_on("stiffer", lambda: journey.row["operator/hand_stiffness"] == 500)

    journey.look_at(-0.4075, 1.085)
    journey.wait_for_duration(2)
    journey.look_at(0, 0.42)
    journey.wait_until(lambda: journey.row["operator/velocity"][0] > 0.2)
    journey.save_screenshot("hands")
    journey.look_at(0, 0.1)
    journey.wait_until(lambda: journey.row["operator/velocity"][0] == 0)

    journey.dwell_on("hold", lambda: client.status.mode is Mode.HOLD)
    journey.save_screenshot("hold")
    journey.dwell_on("resume", lambda: client.status.ready)
    journey.dwell_on("engage", lambda: headset.status.engaged)
    code = headset.status.code
    client.send(Hold())
    headset.take_over()
    journey.wait_until(
        lambda: "took over" in journey.evaluate_script("document.getElementById('refusal').textContent")
    )
    assert headset.status.code != code and not client.status.teleop_resumable
    journey.wait_until(lambda: not journey.evaluate_script("Boolean(headset.activeSession)"))
    journey.save_screenshot("pairing")
