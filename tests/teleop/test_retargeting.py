"""Retargeting, judged by MuJoCo's kinematics of the commanded posture. Most tests run for both kinds of source."""

import mujoco
import numpy as np
import pytest
from msgspec.structs import replace
from scipy.spatial.transform import Rotation

from pliant_core.command import RANGES
from pliant_core.control.intents import EndTrack, Hold, Track
from pliant_core.control.messages import Status
from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from pliant_core.teleop.frames import HandPose
from pliant_core.teleop.session import TeleopSession
from pliant_twin.robot_import.equip import equip_robot
from synthetic_operator import EYE_HEIGHT, SyntheticOperator

FRAME_S = 1 / 30
"""The slowest rate that the manual allows."""


class RetargetingHarness:
    """`corrupt` may change each frame. It starts engaged, with the arms settled."""

    def __init__(self, robot, is_headset, operator=None, **options):
        self.robot, self.options, self.eye_height = robot, options, EYE_HEIGHT if is_headset else None
        self.operator, self.session = operator or SyntheticOperator(), TeleopSession(robot, "the source")
        self.model = mujoco.MjModel.from_xml_path(str(robot.model_path))
        self.data = mujoco.MjData(self.model)
        rows = np.zeros(1, make_row_dtype(make_standard_columns(len(robot.joints))))
        rows["operator/posture"] = robot.stance
        for report in (rows, Status(ready=True)):
            self.session.handle_report(report)
        self.time_s, self.corrupt = 0.0, lambda poses: poses
        self.run(1.8 if is_headset else 0.2)

    def send_frame(self, delay_s=0.0):
        self.time_s += FRAME_S
        poses = self.corrupt(self.operator.make_poses(self.time_s + 500, **self.options))
        return self.session.handle_frame(poses, self.time_s + delay_s, self.eye_height)

    def run(self, seconds, **goals):
        """Ease the operator's attributes to `goals`, and return the hands' positions at each frame."""
        starts, positions = {name: getattr(self.operator, name) for name in goals}, []
        for fraction in np.linspace(0, 1, round(seconds / FRAME_S) + 1)[1:]:
            for name, goal in goals.items():
                setattr(
                    self.operator,
                    name,
                    starts[name] + (goal - starts[name]) * (1 - np.cos(np.pi * fraction)) / 2,
                )
            [self.track] = self.send_frame()
            positions.append(self.compute_hand_positions())
        return np.array(positions)

    def compute_hand_positions(self):
        """Return them over the floor, with the pelvis above the origin."""
        pitch = np.cos(self.track.lean / 2), 0, np.sin(self.track.lean / 2), 0
        self.data.qpos[:] = 0, 0, 0.965 - self.track.squat, *pitch, *self.track.posture
        mujoco.mj_kinematics(self.model, self.data)
        return np.array([self.data.geom(f"{side}_hand").xpos for side in ("left", "right")])

    def measure_travel(self, seconds, **goals):
        """Return the furthest that either hand gets from where it is now."""
        start = self.compute_hand_positions()
        return np.linalg.norm(self.run(seconds, **goals) - start, axis=2).max()


@pytest.fixture(params=[False, True], ids=["stream", "headset"])
def harness(robot, request):
    return RetargetingHarness(robot, request.param)


def compute_max_speed(positions):
    return np.linalg.norm(np.diff(positions, axis=0), axis=2).max() / FRAME_S


def test_hands_travel_as_the_operators_do(harness):
    start, travel = harness.compute_hand_positions(), np.array([[0.1, 0.08, 0.2], [-0.05, -0.15, 0.1]])
    np.testing.assert_allclose(
        harness.run(1, hands=harness.operator.hands + travel)[-1] - start, travel, atol=0.006
    )


@pytest.mark.parametrize("is_headset", [False, True])
def test_travel_is_scaled_to_the_operators_reach(robot, is_headset):
    harness = RetargetingHarness(robot, is_headset, reach_m=0.8)
    start = harness.compute_hand_positions()
    travel = harness.run(1, hands=np.add(harness.operator.hands, (0, 0, 0.3)))[-1] - start
    assert travel[:, 2] == pytest.approx(0.3 * 0.64 / 0.8, abs=0.006)


def test_the_wrist_follows_the_hands_orientation_without_moving_the_hand(harness):
    def get_rotation():
        return Rotation.from_matrix(harness.data.geom("left_hand").xmat.reshape(3, 3))

    start, turn = get_rotation(), Rotation.from_rotvec([0.7, 0.15, -0.3])
    for fraction in np.linspace(0.1, 1, 10):
        harness.operator.hand_rotation = (turn**fraction).as_matrix()
        assert harness.measure_travel(0.05) < 0.005
    harness.run(0.2)
    assert (get_rotation() * start.inv() * turn.inv()).magnitude() < 0.03


def test_a_constant_orientation_in_the_stream_leaves_the_wrists_alone(robot):
    harness = RetargetingHarness(robot, False)
    harness.corrupt = lambda poses: replace(poses, left_hand=HandPose(poses.left_hand.position))
    harness.session.release()
    harness.run(2, yaw=3.0)
    assert np.abs(np.take(harness.track.posture, robot.arms[0, 4:])).max() < 1e-6


def test_crouching_squats_and_bending_leans(harness):
    harness.run(1, crouch=0.2)
    harness.run(0.8)
    assert (harness.track.squat, harness.track.lean) == pytest.approx((0.2, 0), abs=0.02)
    harness.run(1, bend=0.6)
    harness.run(2)
    # A stream's head has not yet shown that its point is 0.1 m ahead of the neck, and so sinks further in a bend.
    assert harness.track.squat == pytest.approx(0.2, abs=0.03 if harness.eye_height else 0.08)
    assert harness.track.lean == pytest.approx(0.6, abs=0.05)
    harness.run(1.5, crouch=0.0, bend=0.0)
    harness.run(0.8)
    assert (harness.track.squat, harness.track.lean) == pytest.approx((0, 0), abs=0.01)


def test_reaching_for_the_floor_takes_the_whole_range_of_the_policy(harness):
    low_hands = np.array([[0.35, 0.3, -0.15], [0.35, -0.3, -0.15]])
    harness.run(3, crouch=0.65, bend=0.3, hands=low_hands)
    harness.run(1.2)
    assert (harness.track.squat, harness.track.lean) == pytest.approx(
        (RANGES["squat"][1], RANGES["lean"][1]), abs=0.01
    )
    assert harness.compute_hand_positions()[:, 2].max() < 0.25
    harness.session.ranges = RANGES | {"squat": (0.0, 0.2), "lean": (0.0, 0.3)}
    harness.run(2.5)
    assert (harness.track.squat, harness.track.lean) == pytest.approx((0.2, 0.3), abs=0.01)


def test_arms_that_hang_at_the_sides_do_not_squat(robot):
    harness = RetargetingHarness(robot, True)
    harness.run(1, hands=np.array([[0.02, 0.22, -0.13], [0.02, -0.22, -0.13]]))
    harness.run(0.5)
    assert harness.track.squat < 0.025


def test_a_version_1_head_that_moves_ahead_of_the_hands_leans(robot):
    harness = RetargetingHarness(robot, False, SyntheticOperator(yaw=0.0))
    start = harness.compute_hand_positions()
    shift = np.array([0.14, 0, 0])
    harness.run(1, position=harness.operator.position + shift, hands=harness.operator.hands - shift)
    np.testing.assert_allclose(harness.run(2)[-1], start, atol=0.015)
    assert harness.track.lean == pytest.approx(np.arcsin(0.14 / 0.7), abs=0.03)


@pytest.mark.parametrize("fault", ["absent", "origin", "frozen", "jump"])
def test_a_hand_that_loses_tracking_stays_and_rejoins_smoothly(harness, fault):
    operator, start = harness.operator, harness.compute_hand_positions()
    last = operator.make_poses().left_hand
    reports = {
        "absent": lambda hand: None,
        "origin": lambda hand: HandPose((0.0, 0.0, 0.0)),
        "frozen": lambda hand: last,
        "jump": lambda hand: replace(hand, position=tuple(np.add(hand.position, (0.3, 0.2, 0.25)))),
    }
    harness.corrupt = lambda poses: replace(poses, left_hand=reports[fault](poses.left_hand))
    travel = np.array([0.1, 0.0, 0.2])
    during = harness.run(1, hands=operator.hands + travel, position=np.add(operator.position, (0.2, 0.1, 0)))
    assert np.linalg.norm(during[:, 0] - start[0], axis=1).max() < 0.012
    np.testing.assert_allclose(during[-1, 1] - start[1], travel, atol=0.03)
    harness.corrupt = lambda poses: poses
    after = harness.run(3.5)
    assert compute_max_speed(np.r_[during[-1:], after]) < 0.45
    np.testing.assert_allclose(after[-1] - start, [travel, travel], atol=0.03)


def test_the_origin_is_no_position_even_when_it_is_within_reach(robot):
    harness = RetargetingHarness(
        robot, False, SyntheticOperator(position=np.array([-0.3, -0.1, -1.2]), yaw=0.0)
    )
    harness.corrupt = lambda poses: replace(poses, left_hand=HandPose((0.0, 0.0, 0.0)))
    assert harness.measure_travel(0.5) < 0.005 and harness.session.retargeter.lost_sides == ["left"]


def test_turning_round_moves_nothing(harness):
    assert harness.measure_travel(2, yaw=harness.operator.yaw + 3.5) < 0.025


def test_turning_with_the_head_first_moves_nothing(harness):
    assert harness.measure_travel(0.5, head_yaw=-1.1) < 0.015
    assert harness.measure_travel(1, head_yaw=0.0, yaw=harness.operator.yaw - 1.1) < 0.025


@pytest.mark.parametrize("step", [(0.0, 0.8, 0.0), (1.5, 0.0, 0.0), (-0.7, -0.5, 0.0)])
def test_stepping_moves_nothing(harness, step):
    shift = Rotation.from_euler("z", harness.operator.yaw).apply(step)
    assert harness.measure_travel(2, position=harness.operator.position + shift) < 0.012
    assert abs(harness.track.lean) < 0.02


@pytest.mark.parametrize("neck_ratio", [0.0, 1.0])
@pytest.mark.parametrize("is_headset", [False, True])
def test_a_glance_moves_nothing(robot, is_headset, neck_ratio):
    harness = RetargetingHarness(robot, is_headset, SyntheticOperator(neck_ratio=neck_ratio))
    start = harness.compute_hand_positions()
    positions = np.r_[
        harness.run(0.5, head_yaw=1.3), harness.run(4), harness.run(0.6, head_yaw=-0.8, head_pitch=0.7)
    ]
    assert np.linalg.norm(positions - start, axis=2).max() < 0.015


def test_both_hands_may_sweep_aside_while_the_head_follows_them(harness):
    start, travel = harness.compute_hand_positions(), np.array([0.0, 0.08, 0.0])
    positions = harness.run(1, hands=harness.operator.hands + travel, head_yaw=0.5)
    np.testing.assert_allclose(positions[-1] - start, [travel, travel], atol=0.015)


@pytest.mark.parametrize(
    ("shift", "turn", "recentre_count"),
    [((-2, 1, 0), -0.7, 0), ((0.02, 0, 0), 2.0, 0), ((-2, 1, -1.6), 1.0, 0), ((0, 0, -0.1), 0.1, 1)],
)
def test_recentring_moves_nothing(harness, shift, turn, recentre_count):
    operator = harness.operator
    operator.position, operator.yaw = operator.position + shift, operator.yaw + turn
    harness.options["recentre_count"] = recentre_count
    assert harness.measure_travel(1) < 0.006
    start = harness.compute_hand_positions()
    travel = harness.run(1, hands=np.add(operator.hands, (0.1, 0, 0)))[-1] - start
    np.testing.assert_allclose(travel, [[0.1, 0, 0]] * 2, atol=0.008)


def test_a_head_that_loses_tracking_moves_nothing_and_then_holds(harness):
    harness.corrupt = lambda poses: replace(poses, head=replace(poses.head, position=(0.0, 0.0, 0.0)))
    assert [intent for _ in range(30) for intent in harness.send_frame()] == [Hold("the source was lost")]


def test_a_source_that_is_slower_than_required_is_still_followed(harness, monkeypatch):
    monkeypatch.setitem(globals(), "FRAME_S", 0.2)
    start = harness.compute_hand_positions()
    travel = harness.run(2, hands=np.add(harness.operator.hands, (0, 0, 0.2)), yaw=1.5)[-1] - start
    np.testing.assert_allclose(travel, [[0, 0, 0.2]] * 2, atol=0.03)


def test_late_frames_are_dropped_and_a_long_stall_holds(harness):
    burst = [harness.send_frame(delay_s) for delay_s in np.arange(0.3, 0, -FRAME_S)]
    assert not any(burst[:5]) and all(burst[5:])
    burst = [intent for delay_s in np.arange(0.8, 0, -FRAME_S) for intent in harness.send_frame(delay_s)]
    assert burst == [Hold("the source was lost")]


def test_a_sender_whose_clock_steps_back_is_accepted_again(harness):
    harness.corrupt = lambda poses: replace(poses, time_s=poses.time_s - 100)
    assert [type(intent) for _ in range(55) for intent in harness.send_frame()] == [Hold]
    harness.session.handle_report(Status(ready=True))
    assert {type(intent) for _ in range(30) for intent in harness.send_frame()} == {Track}


def test_letting_go_ends_the_motion_and_engaging_again_starts_from_the_robots_posture(harness, robot):
    harness.options["engaged"] = False
    assert (harness.send_frame(), harness.send_frame()) == ([EndTrack()], [])
    harness.session.row["operator/posture"][robot.arms[:, 0]] = -1.0
    harness.options["engaged"] = True
    positions = harness.run(3)
    assert positions[0, :, 2].min() > positions[-1, :, 2].max() + 0.25 and compute_max_speed(positions) < 0.45


def test_random_frames_give_finite_postures_within_the_range(robot):
    rng = np.random.default_rng(3)
    for is_headset in (False, True):
        harness = RetargetingHarness(robot, is_headset)
        for _ in range(12):
            harness.operator.hand_rotation = Rotation.random(rng=rng).as_matrix()
            hands, (head_yaw, head_pitch) = rng.uniform(-0.5, 0.5, (2, 3)), rng.uniform(-1.5, 1.5, 2)
            harness.run(
                0.3, hands=hands, head_yaw=head_yaw, head_pitch=head_pitch, crouch=rng.uniform(0, 0.5)
            )
            low, high = robot.command_range.T
            assert ((low - 1e-6 <= harness.track.posture) & (harness.track.posture <= high + 1e-6)).all()


@pytest.mark.parametrize(
    ("kind", "inputs", "expected"),
    [
        ("gripper", {"grip": 0.7}, [0.7]),
        ("inspire", {"grip": 0.7}, [0.7] * 6),
        ("inspire", {"grip": 0.9, "fingers": (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)}, [0.5, 0.4, 0.3, 0.2, 0.1, 0.6]),
    ],
)
def test_fingers_or_a_trigger_drive_that_hands_joints_and_a_lost_hand_keeps_its_grasp(
    robot, kind, inputs, expected
):
    harness = RetargetingHarness(equip_robot(robot, kind), True)
    for corrupt in (lambda hand: replace(hand, **inputs), lambda hand: None):
        harness.corrupt = lambda poses, corrupt=corrupt: replace(poses, right_hand=corrupt(poses.right_hand))
        harness.run(0.1)
        assert harness.track.end_effector == pytest.approx([0] * len(expected) + expected)
