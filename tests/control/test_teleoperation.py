"""Input devices and the command filter."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import msgspec
import mujoco
import numpy as np
import pytest
import zmq
from scipy.spatial.transform import Rotation

from control_bench import ControlHarness
from link_helpers import ANY_PORT
from pliant_core.command import JOINTS, UPRIGHT_RANGES, Command
from pliant_core.control.client import ROW_PREFIX
from pliant_core.control.command_filter import CommandFilter
from pliant_core.control.intents import Adjust, Drive, EndTrack, HandGoal, Hold, PlayClip, Stop
from pliant_core.control.messages import Description, Status
from pliant_core.control.server import Server
from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from pliant_core.impedance.posture import commanded_sites
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import SITES
from pliant_core.teleop.clips import make_clip_intent
from pliant_core.teleop.gamepad import Gamepad, sdl2
from pliant_core.teleop.poses import PoseStream
from waiting import wait_until


def advance_filter(command_filter, seconds=3.0, now_s=0.0):
    return [command_filter.advance_command(0.01, now_s) for _ in range(round(100 * seconds))]


def test_expired_drive_resets_the_velocity(robot):
    command_filter = CommandFilter(robot)
    command_filter.set_drive(Drive(9.0, -9.0, 0.2, follow=True), now_s=0.0)
    fresh, stale = command_filter.advance_command(0.01, 0.29), command_filter.advance_command(0.01, 0.31)
    assert (fresh.forward, fresh.sideways, fresh.turn, fresh.follow) == (0.8, -0.3, 0.2, True)
    assert (stale.forward, stale.sideways, stale.turn, stale.follow) == (0, 0, 0, False)
    assert not command_filter.is_input_lost(0.9) and command_filter.is_input_lost(1.1)
    command_filter.set_drive(Drive(), now_s=1.0)
    assert not command_filter.is_input_lost(60.0)


def test_a_jump_in_the_input_becomes_a_ramp_inside_the_trained_range(robot):
    command_filter = CommandFilter(robot)
    command_filter.ranges = UPRIGHT_RANGES
    command_filter.adjust_goal(
        Adjust(squat=5.0, lean=-5.0, hand_stiffness=1.0, posture=tuple(robot.stance - 9.0))
    )
    vectors = np.array([command.to_vector(robot) for command in advance_filter(command_filter)])
    assert np.abs(np.diff(vectors, axis=0)).max() <= 0.012 + 1e-9
    assert vectors[-1, 3:6] == pytest.approx([0.25, -0.1, 200.0])
    low, high = robot.command_range.T
    assert ((low <= vectors[:, JOINTS]) & (vectors[:, JOINTS] <= high)).all()


def test_robot_rises_from_a_deep_squat_before_walking(robot):
    command_filter = CommandFilter(robot)
    command_filter.adjust_goal(Adjust(squat=0.25))
    advance_filter(command_filter)
    command_filter.set_drive(Drive(0.4), 0.0)
    commands = advance_filter(command_filter)
    assert max(command.squat for command in commands if command.forward) <= 0.1
    assert commands[-1].forward == 0.4


@pytest.mark.parametrize(
    "bad",
    [
        Adjust(squat=np.nan),
        Adjust(posture=(0.0,)),
        HandGoal("left", (np.inf, 0, 0)),
        PlayClip(frames=b"1234"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(robot, bad):
    command_filter = CommandFilter(robot)
    with pytest.raises(PliantError):
        {
            Adjust: command_filter.adjust_goal,
            HandGoal: command_filter.move_hand,
            PlayClip: command_filter.play_clip,
        }[type(bad)](bad)
    assert advance_filter(command_filter, 0.1)[-1].to_vector(robot) == pytest.approx(
        Command().to_vector(robot)
    )


def test_a_hand_goes_to_its_goal_and_back(robot):
    command_filter, goal = CommandFilter(robot), (0.42, -0.3, 0.3)
    command_filter.move_hand(HandGoal("right", goal))
    assert commanded_sites(robot, advance_filter(command_filter)[-1])[1] == pytest.approx(goal, abs=0.01)
    command_filter.move_hand(HandGoal("right"))
    assert advance_filter(command_filter)[-1].posture == pytest.approx(robot.stance)


@pytest.mark.parametrize(("load_n", "expected_m"), [(25.0, 0.0), (0.0, 0.1)])
def test_a_hold_releases_a_squeeze_unless_it_carries_a_load(robot, load_n, expected_m):
    command_filter, wrench = CommandFilter(robot), np.zeros((len(SITES), 6))
    wrench[:2, :3] = (0, 40, -load_n), (0, -40, -load_n)
    command_filter.unload_arms(wrench)
    opening = commanded_sites(robot, advance_filter(command_filter)[-1]) - commanded_sites(robot, Command())
    assert opening[:2, 1] == pytest.approx([expected_m, -expected_m], abs=0.005)


def test_no_commanded_posture_collides_in_mujoco(robot):
    model = mujoco.MjModel.from_xml_path(str(robot.model_path))
    data, command_filter, rng = mujoco.MjData(model), CommandFilter(robot), np.random.default_rng(0)

    def is_colliding(posture, lean, squat):
        q = np.array(posture)
        bend = np.arccos(np.cos(0.4) - squat / 0.8)
        q[robot.legs[:, 1]], q[robot.legs[:, 3]] = -bend - lean, 2 * bend
        data.qpos[7:] = q
        mujoco.mj_forward(model, data)
        return data.ncon > 0

    trial_count = 0
    while trial_count < 15:
        low, high = robot.command_range.T
        goal = (
            low + (high - low) * rng.beta(0.3, 0.3, len(low)),
            rng.uniform(-0.1, 0.35),
            rng.uniform(0, 0.25),
        )
        if is_colliding(*goal):
            trial_count += 1
            command_filter.adjust_goal(Adjust(goal[2], goal[1], posture=tuple(goal[0])))
            assert not any(
                is_colliding(c.posture, c.lean, c.squat) for c in advance_filter(command_filter, 1.6)[::8]
            )
            command_filter.adjust_goal(Adjust(0.0, 0.0, posture=tuple(robot.stance)))
            assert advance_filter(command_filter, 2.5)[-1].posture == pytest.approx(robot.stance)


def test_a_clip_plays_the_bases_motion_and_the_arms_and_then_stands(robot):
    t = np.arange(90) / 30
    yaw = 1.0 + 0.2 * t
    position = np.column_stack([2.5 * np.sin(yaw), -2.5 * np.cos(yaw), np.ones_like(t)])  # 0.5 m/s, turning.
    quat = Rotation.from_euler("z", yaw[:, None]).as_quat(scalar_first=True)
    q = np.tile(robot.stance, (90, 1))
    q[:, robot.arms[0, 0]] = -0.3 * t
    command_filter = CommandFilter(robot)
    command_filter.play_clip(make_clip_intent(robot, "arc", 30.0, position, quat, q))
    commands = advance_filter(command_filter, 4.0)
    middle = commands[
        60 + 150
    ]  # The clip's clock starts once the policy has had 0.6 s to reach its first frame.
    assert (middle.forward, middle.sideways, middle.turn) == pytest.approx((0.5, 0, 0.2), abs=0.005)
    assert middle.posture[robot.arms[0, 0]] == pytest.approx(-0.45, abs=0.005)
    assert command_filter.clip is None and commands[-1].forward == 0


@pytest.fixture
def pad():
    """A gamepad reader, and SDL's virtual gamepad plugged in after it."""
    with closing(Gamepad()) as gamepad:
        if gamepad.name:
            pytest.skip("a real gamepad is plugged in")
        index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        stick = sdl2.SDL_JoystickOpen(index)
        sdl2.SDL_JoystickSetVirtualAxis(stick, sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -32768)
        assert gamepad.poll() == [] and gamepad.name
        yield gamepad, stick


def test_the_gamepad_drives_only_while_its_dead_man_button_is_held(pad):
    gamepad, stick = pad
    sdl2.SDL_JoystickSetVirtualAxis(stick, sdl2.SDL_CONTROLLER_AXIS_LEFTY, -32767)
    sdl2.SDL_JoystickSetVirtualAxis(stick, sdl2.SDL_CONTROLLER_AXIS_LEFTX, 3000)
    sdl2.SDL_JoystickSetVirtualAxis(stick, sdl2.SDL_CONTROLLER_AXIS_RIGHTX, 32767)
    assert gamepad.poll() == []
    sdl2.SDL_JoystickSetVirtualButton(stick, sdl2.SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 1)
    assert gamepad.poll() == [Drive(0.8, 0.0, -0.6)]
    sdl2.SDL_JoystickSetVirtualAxis(stick, sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767)
    assert gamepad.poll()[1:] == [Adjust(squat=0.25)]
    sdl2.SDL_JoystickSetVirtualButton(stick, sdl2.SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 0)
    assert (gamepad.poll(), gamepad.poll()) == ([Drive()], [])


def test_the_gamepad_takes_and_leaves_a_posture_only_with_its_dead_man_button(pad, robot):
    (gamepad, stick), harness = pad, ControlHarness(robot).arm()

    def press_button(button):
        for is_pressed in (1, 0):
            sdl2.SDL_JoystickSetVirtualButton(stick, button, is_pressed)
            for _ in range(5):
                harness.send(*gamepad.poll())
                harness.run(0.1)

    press_button(sdl2.SDL_CONTROLLER_BUTTON_DPAD_RIGHT)
    assert not harness.status.posture
    sdl2.SDL_JoystickSetVirtualButton(stick, sdl2.SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 1)
    harness.send(*gamepad.poll())
    press_button(sdl2.SDL_CONTROLLER_BUTTON_DPAD_RIGHT)
    assert harness.status.posture == "floor-reach"
    press_button(sdl2.SDL_CONTROLLER_BUTTON_Y)
    harness.run_until(lambda: not harness.status.posture, 3)
    assert not harness.get_events("refused")


def test_hold_and_stop_need_no_dead_man_button_and_unplugging_holds(pad):
    gamepad, stick = pad
    for button, kind in ((sdl2.SDL_CONTROLLER_BUTTON_B, Hold), (sdl2.SDL_CONTROLLER_BUTTON_BACK, Stop)):
        sdl2.SDL_JoystickSetVirtualButton(stick, button, 1)
        assert [type(intent) for intent in gamepad.poll()] == [kind]
    sdl2.SDL_JoystickSetVirtualButton(stick, sdl2.SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 1)
    gamepad.poll()
    sdl2.SDL_JoystickDetachVirtual(0)
    assert Hold("the gamepad was lost") in gamepad.poll() and gamepad.name is None


def test_hold_is_the_right_face_button_of_a_nintendo_pad_too(monkeypatch):
    monkeypatch.setenv("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "1")
    switch_pro = sdl2.SDL_JoystickGetGUIDFromString(b"030000007e0500000920000011810000")
    with closing(Gamepad()):
        bindings = sdl2.SDL_GameControllerMappingForGUID(switch_pro).decode().split(",")
    # Linux numbers this pad's buttons from BTN_SOUTH (0) and BTN_EAST (1); BTN_SELECT is 9.
    assert {"a:b0", "b:b1", "back:b9"} <= set(bindings)


def test_the_example_client_moves_both_arms_and_a_malformed_message_is_reported(robot):
    example = Path(__file__).parents[2] / "examples/pose_client.py"
    columns, controller, received = make_standard_columns(len(robot.joints)), Server(ANY_PORT), []
    row = np.zeros(1, make_row_dtype(columns))
    row["operator/posture"] = robot.stance
    controller.publish(
        Description(robot.name, "", "", robot.joints, SITES, "twin", "", 100, False, "", columns)
    )

    def has_received(kind):
        received.extend(message.intent for message in controller.receive(time.monotonic()))
        controller.publish(Status(ready=True))
        controller.publish_row(ROW_PREFIX + row.tobytes())
        return received and isinstance(received[-1], kind)

    with controller.socket, closing(PoseStream(robot, ANY_PORT)) as stream:
        stream.start(controller.url)
        with subprocess.Popen(
            [sys.executable, example, "--connect", stream.url, "--duration", "1"]
        ) as client:
            wait_until(lambda: has_received(EndTrack))
        assert client.returncode == 0 and not stream.error
        hands = [
            commanded_sites(robot, Command(posture=np.array(track.posture)))[:2]
            for track in (received[0], received[-2])
        ]
        assert (hands[1] - hands[0])[:, 2].min() > 0.02
        with zmq.Context.instance().socket(zmq.PUB) as person:
            person.connect(stream.url)
            message = msgspec.msgpack.encode(
                {"version": 1, "engaged": True, "head": {"position": [0, 0, np.nan]}}
            )
            wait_until(lambda: person.send(message) or "finite" in stream.error)
        assert not stream.is_engaged
