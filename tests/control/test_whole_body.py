"""Postures, clips, shoves and pulls through the whole controller, judged by the twin's own state."""

import msgspec
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from control_bench import ControlHarness
from pliant_core.control import intents
from pliant_core.interfaces.modes import Mode
from pliant_core.link.messages import Push
from pliant_core.motion.postures import POSTURES
from pliant_core.policy.bundle import list_reliable_postures, load_bundle
from pliant_core.reference.goal import KNEE, plan_supports
from pliant_core.safety.replay import REPLAY_SIGNALS, replay_recording
from pliant_core.teleop.clips import make_clip_intent
from pliant_twin.world.mismatch import sample_robot


def arm_mismatched(robot, seed, kind="twin"):
    return ControlHarness(robot, kind, sample_robot(robot, np.random.default_rng(seed))).arm()


def enter_posture(harness, name, side="left"):
    harness.send(intents.TakePosture(name, side))
    return harness.run_until(lambda: harness.status.posture_phase == "holding").run(1)


def get_position(harness, name):
    return harness.plant.data.site(name).xpos.copy()


def get_knee_load(harness):
    world = harness.plant.world
    _, points, forces = world.compute_contacts()
    return forces[np.linalg.norm(points - get_position(harness, "right_knee"), axis=1) < 0.1, 2].sum()


@pytest.mark.parametrize("name", POSTURES)
def test_a_posture_is_reached_and_left_with_no_guard_tripped(robot, name):
    harness = enter_posture(arm_mismatched(robot, 40), name)
    left, right = (harness.plant.data.body(f"{side}_ankle_roll_link").xpos for side in ("left", "right"))
    match name:
        case "floor-reach":
            assert get_position(harness, "left_hand")[2] < 0.2
        case "lunge":
            assert left[0] - right[0] > 0.5 and harness.plant.data.qpos[2] < 0.82
        case "one-leg":
            assert right[2] - left[2] > 0.08
        case "kneel":
            assert get_knee_load(harness) > 100
            assert plan_supports(harness.rows["operator/legs"][-1], np.ones(2, bool))[:, KNEE].tolist() == [
                False,
                True,
            ]
    harness.send(intents.Drive(0.3), intents.Adjust(squat=0.1), intents.Tare())
    assert all("stand up first" in event.text for event in harness.get_events("refused"))
    assert len(harness.get_events("refused")) == 2  # Motion intents share one throttled report.
    harness.send(intents.TakePosture())
    harness.run_until(lambda: not harness.status.posture)
    assert harness.mode is Mode.COMPLIANT and harness.plant.data.qpos[2] == pytest.approx(0.965, abs=0.04)
    assert not harness.get_events("trip", "limit") and not harness.rows["estimate/stepping"].any()


def test_a_kneeling_robot_yields_and_its_fall_is_caught_live_and_in_replay(robot):
    harness = enter_posture(arm_mismatched(robot, 41), "kneel")
    before = np.array(harness.plant.compute_truth().site_position[:3])
    harness.plant.handle_request(Push("test", at="left_hand", force=(0, 20, 0)))
    shift = harness.run(3).plant.compute_truth().site_position[:3] - before
    assert np.linalg.norm(shift - (0, 20 / 400, 0)) < 0.015
    harness.plant.handle_request(Push("test", at="torso", force=(0, -500, 0)))
    harness.run_until(lambda: harness.mode is Mode.STOPPED, 2.5)
    assert harness.get_events("fall")
    rows = harness.rows
    block = {name: rows[name] for name in REPLAY_SIGNALS if name in rows.dtype.names}
    replayed = replay_recording(robot, load_bundle(None, robot), [block])
    assert rows["time_s"][-1] - rows["time_s"][0] - replayed.first_trip_s < 2.5


@pytest.mark.parametrize(
    ("name", "hold_after_s", "expected_height"),
    [("one-leg", 3.0, 0.965), ("kneel", 5.6, 0.77), ("kneel", 2.2, 0.965)],
)
def test_hold_goes_to_the_nearest_stable_posture(robot, name, hold_after_s, expected_height):
    harness = arm_mismatched(robot, 42)
    harness.send(intents.TakePosture(name))
    harness.run(hold_after_s).send(intents.Hold())
    harness.run(4.5)
    assert harness.mode is Mode.HOLD and harness.plant.data.qpos[2] == pytest.approx(
        expected_height, abs=0.04
    )
    assert (harness.rows["estimate/foot_wrench"][-50:, :, 2].mean(0) > 150).all()


def test_a_push_off_one_leg_ends_the_posture_with_a_step(robot):
    harness = enter_posture(arm_mismatched(robot, 43), "one-leg")
    harness.plant.handle_request(Push("test", at="torso", force=(0, -110, 0)))
    harness.run(0.2).plant.handle_request(Push("test", at="torso", force=(0, 0, 0)))
    harness.run(3)
    (event,) = (event for event in harness.get_events("limit") if "posture" in event.data)
    assert not event.data["completed"] and harness.is_upright and not harness.status.posture


def test_hardware_is_offered_only_postures_that_are_evaluated_as_reliable(robot):
    harness = ControlHarness(robot, "hardware")
    bundle = harness.controller.policy.bundle
    evaluation = {"kneel_uncalibrated_pct": 90.0, "kneel_pct": 100.0, "lunge_uncalibrated_pct": 95.0}
    vars(bundle)["manifest"] = msgspec.structs.replace(bundle.manifest, evaluation=evaluation)
    assert harness.controller.offered_postures == ("lunge",)
    assert list_reliable_postures(bundle.manifest, is_calibrated=True) == ()  # A kneel needs the lunge.
    harness.arm().send(intents.TakePosture("kneel"), intents.TakePosture("handstand"))
    unreliable, unknown = harness.get_events("refused")
    assert (
        "not offered on hardware without a calibration" in unreliable.text and "floor-reach" in unknown.text
    )


def test_a_force_in_shadow_is_shown_but_not_leant_against(robot):
    harness = ControlHarness(robot, "hardware")
    harness.send(intents.Confirm(), intents.Arm())
    harness.run_until(lambda: harness.mode is Mode.SHADOW)
    harness.plant.handle_request(Push("test", at="left_hand", force=(0, 0, -25), ramp_s=0.01))
    rows = harness.run(0.8).rows
    assert harness.mode is Mode.SHADOW and rows["estimate/wrench"][-1, 0, 2] < -15
    assert abs(rows["target/position"][-1, 0, 2] - rows["target/position"][-1, 1, 2]) < 0.005
    harness.plant.handle_request(Push("test"))
    assert harness.run_until(lambda: harness.controller.is_ready).rows["estimate/trust"][-1] == 1


@pytest.mark.parametrize(("force", "duration_s"), [((130, 0, 0), 3.0), ((0, 225, 0), 0.2)])
def test_it_stays_up_under_a_long_pull_and_a_shove(robot, force, duration_s):
    harness = arm_mismatched(robot, 44)
    for share in np.linspace(0, 1, 100) if duration_s > 1 else [1.0]:
        harness.plant.handle_request(
            Push("test", at="torso", force=tuple((share * np.array(force)).tolist()))
        )
        harness.tick()
    assert harness.run(duration_s).is_upright


def test_a_moment_of_flight_is_not_taken_for_a_lift(robot):
    harness = arm_mismatched(robot, 44)
    harness.plant.data.qpos[2] += 0.12
    foot_load = harness.run(0.13).rows["estimate/foot_wrench"][-11:, :, 2].sum(1)
    assert foot_load.max() < 200 and not harness.controller.is_lifted


def make_still_clip(robot, duration_s):
    time_s = np.arange(round(30 * duration_s)) / 30
    position, quat = np.tile([0, 0, 0.965], (len(time_s), 1)), np.tile([1.0, 0, 0, 0], (len(time_s), 1))
    return time_s, position, quat, np.tile(robot.stance, (len(time_s), 1))


def test_a_clip_squats_and_swings_an_arm_at_1_hz(robot):
    time_s, position, quat, q = make_still_clip(robot, 3)
    bend, shoulder = np.arccos(np.cos(0.4) - 0.2 / 0.8), robot.arms[0, 0]
    q[:, robot.legs[:, [1, 4]].ravel()], q[:, robot.legs[:, 3]] = -bend, 2 * bend
    q[:, shoulder] = -0.6 + 0.6 * np.cos(2 * np.pi * time_s)
    clip = make_clip_intent(robot, "squat", 30.0, position - (0, 0, 0.2), quat, q)
    harness = arm_mismatched(robot, 45)
    standing_m = harness.plant.data.qpos[2]
    harness.send(clip)
    rows = harness.run_until(lambda: not harness.status.clip).rows[-200:]
    assert not clip.warnings and standing_m - rows["truth/base_position"][:, 2].mean() == pytest.approx(
        0.2, abs=0.025
    )
    assert np.ptp(rows["state/q"][:, shoulder]) == pytest.approx(1.2, abs=0.12)
    assert harness.get_events("info")[-1].data["link_error_mm"] < 25


def test_what_is_cut_from_a_clip_is_named(robot):
    time_s, position, _, q = make_still_clip(robot, 4)
    q[:, robot.arms[1, 3]] = 2.0
    q[:, robot.arms[0, 0]] = -0.6 + 0.6 * np.sin(4 * np.pi * time_s)
    position[60:, 0] = 1.5 * (time_s[60:] - 2)
    quat = Rotation.identity(len(q)).as_quat(scalar_first=True)
    speed, shoulder, elbow = make_clip_intent(robot, "fast", 30.0, position, quat, q).warnings
    assert "forward speed is cut by up to 0.85 m/s" in speed and "first at 2.0 s" in speed
    assert "left_shoulder_pitch_joint is slowed from 7.3 to 4.5" in shoulder
    assert "right_elbow_joint is cut by up to 1.00 rad, for 4.0 s" in elbow
