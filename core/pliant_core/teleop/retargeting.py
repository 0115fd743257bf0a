"""Maps an operator's head and hands to the robot's squat, lean, arms and fingers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pliant_core.command import Command, Ranges
from pliant_core.control.intents import Track
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.heading import make_yaw_rotation
from pliant_core.robot import SIDES, Robot
from pliant_core.robot.end_effectors import FINGER_INPUTS
from pliant_core.teleop.arm_follower import ArmFollower
from pliant_core.teleop.arm_solver import ArmSolver
from pliant_core.teleop.contact_limiter import ContactLimiter, ContactState
from pliant_core.teleop.frames import HandPose, Poses
from pliant_core.teleop.hand_monitor import HandMonitor, Tracking
from pliant_core.teleop.recentring import Placement, RecentringFilter
from pliant_core.teleop.stance import StanceEstimator
from pliant_core.teleop.trunk import TrunkEstimator

EYES_TO_LEFT_SHOULDER = np.array([-0.15, 0.29, -0.33])
"""In a person's reaches."""
DOWNWARD_REACH_RATIO = 0.97
"""The body lowers the shoulders once a hand's goal is further below them than this share of the arm's reach."""
BODY_FILTER_S, MAX_BODY_SPEEDS = 0.12, np.array([0.25, 0.6])
"""m/s and rad/s. The body follows more slowly than the hands, whose arms make up the difference."""
MAX_FRAME_PERIOD_S = 0.1


@dataclass(frozen=True)
class Hand:
    """One side's state."""

    side: str
    solver: ArmSolver
    follower: ArmFollower
    monitor: HandMonitor


class Retargeter:
    """One engagement, from its first frame and the robot's `command` and `closures` at that time.

    With `eye_height`, the standing operator's in the frames' world, a hand's goal is its pose from the operator's
    shoulder. Without it, the first frame stands for the robot's stance, and goals are displacements from that.
    """

    def __init__(
        self, robot: Robot, first: Poses, command: Command, closures: Array, eye_height: float | None = None
    ) -> None:
        self._robot, self._is_absolute = robot, eye_height is not None
        self._posture = np.array(robot.stance if command.posture is None else command.posture, dtype=float)
        self._posture[robot.waist] = robot.stance[robot.waist]
        self._closures = np.array(closures, dtype=float)
        self._body = np.array([[command.squat, command.lean]] * 2)
        solvers = [ArmSolver(robot, side) for side in SIDES]
        self._hands = [
            Hand(side, solver, ArmFollower(solver, self._posture[solver.joints]), HandMonitor())
            for side, solver in zip(SIDES, solvers, strict=True)
        ]
        self.limiter = ContactLimiter(robot, solvers)
        self._shoulder, self._reach_m = solvers[0].shoulder, solvers[0].reach_m
        self._scale = self._reach_m / (first.reach_m or self._reach_m)
        self._anchors: dict[str, Placement] = {}
        """Each hand's pose, in the operator's body frame, that stands for the robot's stance."""
        self._first_quats: dict[str, tuple[float, ...] | None] = {}
        self._goal_heights: dict[str, float] = {}
        self._recentring = RecentringFilter(first)
        head = self._recentring.transform_pose(first.head)
        hands = [np.array(hand.position) if hand else None for hand in (first.left_hand, first.right_hand)]
        self._trunk = TrunkEstimator(head, hands, self._is_absolute)
        height = float(self._trunk.origin[2])
        if eye_height is not None:  # An operator who engages in a crouch takes over a robot in one.
            robot_drop_m = command.squat + self._shoulder[2] * (1 - math.cos(command.lean))
            height = max(min(height + robot_drop_m / self._scale, eye_height), height)
        self._stance = StanceEstimator(self._trunk, height, not self._is_absolute)
        self._stance.preset_lean(command.lean * self._is_absolute)

    @property
    def lost_sides(self) -> list[str]:
        """The sides whose arm stays because the hand is not tracked."""
        return [hand.side for hand in self._hands if hand.monitor.tracking is Tracking.LOST]

    @property
    def has_measured_hand(self) -> bool:
        """Whether the last frame measured either hand. A frozen position does not count."""
        return any(hand.monitor.tracking is Tracking.MEASURED for hand in self._hands)

    def retarget_frame(
        self, poses: Poses, time_s: float, dt: float, ranges: Ranges, contact: ContactState
    ) -> Track | None:
        """Return the intent for a frame, or None if its head pose is implausible."""
        dt = min(dt, MAX_FRAME_PERIOD_S)
        if not self._recentring.update_frame(poses, dt):
            return None
        head, reports = self._recentring.transform_pose(poses.head), (poses.left_hand, poses.right_hand)
        placements = [
            self._validate_hand(*pair, head, time_s) for pair in zip(self._hands, reports, strict=True)
        ]
        positions = [placement.position if placement else None for placement in placements]
        self._trunk.update_estimate(head, positions, len(self.lost_sides) < len(SIDES), dt)
        self._stance.update_estimate(positions, dt)

        goals = {
            hand.side: self._compute_goal(hand, placement, report)
            for hand, placement, report in zip(self._hands, placements, reports, strict=True)
            if placement and report
        }
        self._goal_heights |= {
            side: float(position[2] + self.limiter.offsets[SIDES.index(side), 2])
            for side, (position, _) in goals.items()
        }
        squat, lean = self._smooth_body(self._compute_body_command(ranges), dt)
        cos, sin = math.cos(lean), math.sin(lean)
        level_to_pelvis = np.array([[cos, 0.0, -sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]])
        for hand, report in zip(self._hands, reports, strict=True):
            if hand.side in goals:
                position, rotation = goals[hand.side]
                position = level_to_pelvis @ np.add(position, (0.0, 0.0, squat))
                hand.follower.set_goal(position, None if rotation is None else level_to_pelvis @ rotation, dt)
            elif hand.monitor.tracking is Tracking.REPEATED:
                hand.follower.keep_goal(dt)
            else:
                hand.follower.drop_goal()
            if report and hand.monitor.tracking is not Tracking.LOST:
                self._update_closures(hand.side, report)
            self._posture[hand.solver.joints] = hand.follower.q
        posture = self.limiter.limit_posture(self._posture, contact, level_to_pelvis, dt)
        return Track(squat, lean, tuple(posture.tolist()), tuple(self._closures.tolist()), time_s)

    def _validate_hand(
        self, hand: Hand, report: HandPose | None, head: Placement, time_s: float
    ) -> Placement | None:
        """Return the hand's pose if this frame measured it."""
        placement = self._recentring.transform_pose(report) if report else head
        hand.monitor.update_tracking(
            report.position if report else None, placement.position, head.position, time_s
        )
        return placement if hand.monitor.tracking is Tracking.MEASURED else None

    def _compute_goal(self, hand: Hand, placement: Placement, report: HandPose) -> tuple[Array, Array | None]:
        """Return a hand's goal in a level frame at the pelvis' standing position."""
        solver, world_to_trunk = hand.solver, make_yaw_rotation(-self._trunk.yaw)
        position = self._scale * (
            world_to_trunk @ (placement.position - self._trunk.origin) + self._stance.head_offset
        )
        rotation = world_to_trunk @ placement.rotation
        if self._is_absolute:
            shoulder = self._reach_m * EYES_TO_LEFT_SHOULDER * (1, 1 - 2 * SIDES.index(hand.side), 1)
            return solver.shoulder + position - shoulder, rotation @ solver.stance_rotation
        anchor = self._anchors.setdefault(hand.side, Placement(position, rotation))
        goal = solver.stance_position + position - anchor.position
        if self._first_quats.setdefault(hand.side, report.quat_wxyz) == report.quat_wxyz:
            return goal, None  # An orientation that has never changed is a placeholder.
        self._first_quats[hand.side] = None
        return goal, rotation @ anchor.rotation.T @ solver.stance_rotation

    def _compute_body_command(self, ranges: Ranges) -> Command:
        """Return the operator's squat and lean, both increased as far as the lower hand's goal needs."""
        shoulder_height = float(self._shoulder[2])
        body = Command(squat=self._scale * self._stance.crouch_m, lean=self._stance.lean_rad)
        if self._goal_heights:
            max_height = min(self._goal_heights.values()) + DOWNWARD_REACH_RATIO * self._reach_m
            lean = min(body.lean, ranges["lean"][1])
            squat = min(max(body.squat, shoulder_height * math.cos(lean) - max_height), ranges["squat"][1])
            if (cosine := (max_height + squat) / shoulder_height) < math.cos(lean):
                lean = math.acos(max(cosine, 0.0))
            body = replace(body, squat=squat, lean=lean)
        return body.clip_to_ranges(self._robot, ranges)

    def _smooth_body(self, goal: Command, dt: float) -> list[float]:
        """Return the squat and the lean after two first-order filters, the first of which is rate-limited."""
        limited, smoothed = self._body
        gain = 1 - math.exp(-dt / BODY_FILTER_S)
        limited += np.clip(
            gain * ((goal.squat, goal.lean) - limited), -MAX_BODY_SPEEDS * dt, MAX_BODY_SPEEDS * dt
        )
        smoothed += gain * (limited - smoothed)
        return smoothed.tolist()

    def _update_closures(self, side: str, report: HandPose) -> None:
        inputs = dict(zip(FINGER_INPUTS, report.fingers or (), strict=False))
        grip = inputs.get("index") if report.grip is None else report.grip
        for index, (name, joint) in enumerate(self._robot.effector_joints.items()):
            if name.startswith(side) and (closure := inputs.get(joint.input, grip)) is not None:
                self._closures[index] = closure
