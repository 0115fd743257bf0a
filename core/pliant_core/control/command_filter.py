"""Converts the operator's intents into the policy's command."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from pliant_core.command import (
    JOINTS,
    LEG_SIZE,
    MAX_BANDWIDTH,
    MAX_CLIP_JOINT_SPEED,
    RANGES,
    ROLL,
    Command,
    Ranges,
)
from pliant_core.control.clearance import Clearance
from pliant_core.control.clip_player import ClipPlayer
from pliant_core.control.event_queue import EventQueue
from pliant_core.control.intents import (
    INPUT_EXPIRY_S,
    INPUT_LOST_S,
    Adjust,
    Drive,
    HandGoal,
    PlayClip,
    TakePosture,
    Track,
)
from pliant_core.control.posture_sequence import PostureSequence
from pliant_core.impedance.posture import commanded_sites, solve_hand_posture
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.motion.tracking import LinkErrorMeter
from pliant_core.robot import SIDES, Robot


class RateLimits(NamedTuple):
    """rad/s, m/s and rad/s."""

    joint: float
    squat: float
    tilt: float


SMOOTHED_LIMITS = RateLimits(1.2, 0.2, 0.4)
"""For a goal that may jump. The policy smooths the result."""
TRACKED_LIMITS = RateLimits(MAX_CLIP_JOINT_SPEED, 0.35, 0.9)
"""For a goal that states a bandwidth."""
TRACKED_STOP_S = 0.3
"""A stopped motion keeps its bandwidth this long, or the policy's smoothing would overshoot."""
TRACK_FILTER_GAIN = 0.45
"""Per tick. Frames do not arrive in step with ticks, and the policy feeds their acceleration forward."""
MIN_CONTACT_N = 6.0
"""An arm whose estimated force is below this is not unloaded."""
ZERO_DRIVE = Drive()


class CommandFilter:
    """Moves the command towards the operator's goal, within rate limits, trained ranges and self-clearance."""

    def __init__(self, robot: Robot, event_queue: EventQueue | None = None) -> None:
        self._robot, self._clearance, self._meter = robot, Clearance(robot), LinkErrorMeter(robot)
        self._event_queue = event_queue or EventQueue()
        self.ranges: Ranges = RANGES
        """The policy's own."""
        self.has_leg_reference = True
        """Whether the policy is trained to follow a clip's strides and roll."""
        self.command = self._goal = Command().clip_to_ranges(robot)
        """The present command, already clipped. It is the same object for as long as nothing changes."""
        self.clip: ClipPlayer | None = None
        self.posture: PostureSequence | None = None
        self._drive, self._last_drive_s = ZERO_DRIVE, math.inf
        self._is_settled, self._is_stepping, self._bandwidth_s = True, False, 0.0
        self.track: Track | None = None
        """The newest frame, while one is followed."""
        self._last_track_s = math.inf
        self._pending_step: tuple[Command, float] | None = None
        """The command before the last `advance_command`, and its `dt`."""

    def set_drive(self, drive: Drive, now_s: float) -> None:
        """Walk until the input expires, on the clock that `advance_command` is given."""
        _require_finite(drive.forward, drive.sideways, drive.turn)
        if drive != ZERO_DRIVE:
            self.require_no_posture()
        self._is_settled &= drive == self._drive
        self._drive, self._last_drive_s = drive, math.inf if drive == ZERO_DRIVE else now_s

    def is_input_lost(self, now_s: float) -> bool:
        """Return whether a non-zero `Drive`, or a `Track`, has not been repeated within `INPUT_LOST_S`."""
        return now_s - min(self._last_drive_s, self._last_track_s) > INPUT_LOST_S

    def adjust_goal(self, adjust: Adjust) -> None:
        """Update the goal with the fields of `adjust` that are not None."""
        settings = {
            name: value for name, value in msgspec.structs.asdict(adjust).items() if value is not None
        }
        _require_finite(*settings.values())
        if adjust.posture is not None and len(adjust.posture) != len(self._robot.joints):
            raise PliantError(f"A posture has {len(self._robot.joints)} angles, not {len(adjust.posture)}.")
        if adjust.squat is not None or adjust.lean is not None:
            self.require_no_posture()
        self._set_goal(**settings)

    def follow_track(self, track: Track, now_s: float) -> None:
        """Make a frame the goal, and redo the last `advance_command` with it, so that the next tick already uses it."""
        self.adjust_goal(Adjust(track.squat, track.lean, posture=track.posture))
        if self.clip:
            self.stop_motion()
            return
        self._set_goal(bandwidth=MAX_BANDWIDTH)
        self.track, self._last_track_s = track, now_s
        if self._pending_step:
            self.command, dt = self._pending_step
            self._step_towards_goal(dt)

    def end_track(self) -> None:
        if self.track:
            self.track, self._last_track_s = None, math.inf
            self._set_goal(bandwidth=0.0)

    def move_hand(self, goal: HandGoal) -> None:
        """Set one arm's goal. Solving from its stance gives the same posture for the same point."""
        arm, posture = self._robot.arms[SIDES.index(goal.side)], np.array(self._goal.posture)
        posture[arm] = self._robot.stance[arm]
        if goal.position is not None:
            _require_finite(goal.position)
            point = np.clip(goal.position, -10.0, 10.0)
            posture = solve_hand_posture(self._robot, replace(self._goal, posture=posture), goal.side, point)
        self._set_goal(posture=posture)

    def play_clip(self, clip: PlayClip) -> None:
        """Start a clip, or end the one that plays."""
        self.require_no_posture()
        player = ClipPlayer(self._robot, clip, self._meter) if clip.frames else None
        self.stop_motion()
        self.clip = player
        if player:
            self._event_queue.report_event("info", f"Playing {clip.name}")
            for text in clip.warnings:
                self._event_queue.report_event("limit", f"Warning: {text}")

    def take_posture(self, intent: TakePosture) -> None:
        """Start a posture from the stance, or leave the present one."""
        if not intent.name:
            if self.posture:
                self.posture.stand_up()
            return
        self.require_no_posture()
        _require_finite(intent.hold_s or 0.0)
        self.stop_motion()
        self._set_goal(squat=0.0, lean=0.0)
        self.posture = PostureSequence(self._robot, intent)
        self._event_queue.report_event("info", f"Going into {intent.name}")

    def require_no_posture(self) -> None:
        if self.posture:
            raise PliantError(f"The robot is in the posture {self.posture.name}; stand up first.")

    def observe_robot(self, q: Array, is_stepping: bool) -> None:
        """Take in a tick's joint angles. A step ends a posture, since the gait has then taken the feet."""
        self._is_stepping = is_stepping
        if self.clip:
            self.clip.measure_error(q)
        if is_stepping and self.posture and self.posture.player:
            self._end_posture("the robot stepped to keep its balance")

    def stop_motion(self) -> None:
        """Stop walking, end the clip, and make the current command the goal. A posture goes to a stable point."""
        self._end_clip()
        self.end_track()
        self._drive, self._last_drive_s = ZERO_DRIVE, math.inf
        if self.posture:
            self.posture.stop_at_stable_point()
        self.override_command(replace(self.command, forward=0.0, sideways=0.0, turn=0.0, follow=False))

    def override_command(self, command: Command) -> None:
        """Replace the command with a clipped one, such as a task's. The goal keeps the operator's stiffness."""
        self.command = command if self.ranges == RANGES else command.clip_to_ranges(self._robot, self.ranges)
        self._bandwidth_s, self._pending_step = TRACKED_STOP_S, None
        self._set_goal(
            squat=command.squat, lean=command.lean, posture=command.posture, legs=None, bandwidth=0.0
        )

    def reset_to_stance(self) -> None:
        """Jump to the stance, which is safe only while the policy has no authority."""
        self._end_posture("the policy lost its authority")
        self.stop_motion()
        self._set_goal(squat=0.0, lean=0.0, posture=None)
        self.command = self._goal

    def unload_arms(self, wrench: Array) -> None:
        """Move each loaded arm's goal to its deflected position, which removes the contact force.

        A downward force is ignored: it is a carried load, which yielding would drop. So is a squeeze, if both
        arms carry load.
        """
        forces = wrench[:2, :3] + wrench[2:4, :3]
        if forces[:, 2].max() < -MIN_CONTACT_N:
            squeeze_n = max(min(forces[0, 1], -forces[1, 1]), 0.0)
            forces[:, 1] -= squeeze_n, -squeeze_n
        for index, (side, force) in enumerate(zip(SIDES, forces, strict=True)):
            force[2] = max(force[2], 0.0)
            if MIN_CONTACT_N < np.linalg.norm(force) < math.inf:
                hand = commanded_sites(self._robot, self._goal)[index] + force / self.command.hand_stiffness
                self._set_goal(posture=solve_hand_posture(self._robot, self._goal, side, hand))

    def advance_command(self, dt: float, now_s: float) -> Command:
        """Return the next command. `dt` is the robot's time; inputs expire by `now_s`, the operator's."""
        if now_s - self._last_drive_s > INPUT_EXPIRY_S and self._drive is not ZERO_DRIVE:
            self._drive, self._is_settled = ZERO_DRIVE, False
        if self.clip:
            self._follow_clip(self.clip, dt)
        if self.posture and self._follow_posture(self.posture, dt):
            return self.command
        self._pending_step = self.command, dt
        if not self._is_settled:
            self._step_towards_goal(dt)
        return self.command

    def _set_goal(self, **settings: Any) -> None:
        goal = replace(self._goal, **settings).clip_to_ranges(self._robot, self.ranges)
        self._goal, self._is_settled = goal, False

    def _follow_clip(self, clip: ClipPlayer, dt: float) -> None:
        frame = clip.advance_clip(dt, self._is_settled)
        if clip.is_finished:
            self.stop_motion()
            return
        self._drive = Drive(frame.forward, frame.sideways, frame.turn)
        legs = frame.legs if self.has_leg_reference else None
        self._set_goal(
            squat=frame.squat, lean=frame.lean, posture=frame.posture, legs=legs, bandwidth=frame.bandwidth
        )

    def _end_clip(self) -> None:
        clip, self.clip = self.clip, None
        if clip:
            text, error_mm = (
                f"{clip.name} {'is over' if clip.is_finished else 'was ended'}",
                clip.mean_error_mm,
            )
            text += "" if error_mm is None else f"; the mean link error was {error_mm:.0f} mm"
            data = {"clip": clip.name, "completed": clip.is_finished, "link_error_mm": error_mm}
            self._event_queue.report_event("info", text, data)

    def _follow_posture(self, sequence: PostureSequence, dt: float) -> bool:
        """Return whether the posture has set the command. The operator keeps the stiffness, and any free arms."""
        frame = sequence.advance_posture(dt, self.command, self._is_settled and not self._is_stepping)
        if sequence.is_finished:
            self._end_posture()
            return False
        if not (frame and sequence.player):
            return False
        if sequence.player.plan.moves_arms:
            self._set_goal(posture=frame.posture)
            posture = self._goal.posture
        else:
            posture = self._step_joints(SMOOTHED_LIMITS.joint * dt)
            if (self._clearance(posture, frame.lean, frame.squat) < 0).any():
                posture = self.command.posture
        self.command = replace(
            self._goal,
            squat=frame.squat,
            lean=frame.lean,
            posture=posture,
            legs=frame.legs,
            bandwidth=frame.bandwidth,
        )
        return True

    def _end_posture(self, reason: str = "") -> None:
        sequence, self.posture = self.posture, None
        if sequence is None:
            return
        if (
            sequence.player
        ):  # The policy is trained to rise from any posture when its command jumps to the stance.
            self.command = replace(self.command, squat=0.0, lean=0.0, legs=None, bandwidth=0.0)
            self._set_goal(squat=0.0, lean=0.0)
            if sequence.player.plan.moves_arms:
                self._set_goal(posture=sequence.player.plan.commands[0, JOINTS])
        data = {"posture": sequence.name, "completed": not reason, "held_s": round(sequence.held_s, 2)}
        text = f"{sequence.name} ended: {reason}" if reason else f"Standing again after {sequence.name}"
        self._event_queue.report_event("limit" if reason else "info", text, data)

    def _step_joints(self, max_step_rad: float) -> Array:
        previous_posture = np.asarray(self.command.posture)
        step = (self._goal.posture - previous_posture) * (TRACK_FILTER_GAIN if self.track else 1.0)
        return previous_posture + np.clip(step, -max_step_rad, max_step_rad)

    def _step_legs(self, goal: Array | None, max_step_rad: float) -> Array | None:
        """Take the goal's strides, and approach its roll."""
        legs = np.zeros(LEG_SIZE) if goal is None else goal.copy()
        roll = 0.0 if self.command.legs is None else self.command.legs[ROLL]
        legs[ROLL] = _move_towards(roll, legs[ROLL], max_step_rad)
        return legs if legs.any() else None

    def _step_towards_goal(self, dt: float) -> None:
        current = self.command
        goal = replace(self._goal, **msgspec.structs.asdict(self._drive)).clip_to_ranges(
            self._robot, self.ranges
        )
        limits = TRACKED_LIMITS if goal.bandwidth else SMOOTHED_LIMITS
        squat = _move_towards(current.squat, goal.squat, limits.squat * dt)
        lean = _move_towards(current.lean, goal.lean, limits.tilt * dt)
        posture, legs = self._step_joints(limits.joint * dt), self._step_legs(goal.legs, limits.tilt * dt)
        is_moving = (
            squat != current.squat
            or lean != current.lean
            or bool(np.abs(posture - current.posture).max() > 1e-9)
        )
        if is_moving:
            posture, lean, squat, is_moving = self._enforce_clearance(current, posture, lean, squat)
        self._bandwidth_s = TRACKED_STOP_S if goal.bandwidth else self._bandwidth_s - dt
        bandwidth = goal.bandwidth or current.bandwidth * (self._bandwidth_s > 0)
        self.command = replace(goal, squat=squat, lean=lean, posture=posture, legs=legs, bandwidth=bandwidth)
        if squat > goal.squat or lean > goal.lean:
            allowed = self.command.clip_to_ranges(self._robot)
            if allowed.squat < squat or allowed.lean < lean:  # The robot straightens up before it walks.
                self.command = replace(self.command, **msgspec.structs.asdict(ZERO_DRIVE))
        self._is_settled = not is_moving and legs is None and not bandwidth

    def _enforce_clearance(
        self, current: Command, posture: Array, lean: float, squat: float
    ) -> tuple[Array, float, float, bool]:
        """Undo the part of a step that would reduce an arm's clearance below 0, or below its current value."""
        gaps = self._clearance(posture, lean, squat)
        if gaps.min() >= 0:
            return posture, lean, squat, True
        previous_posture = np.asarray(current.posture)
        min_gaps = np.minimum(self._clearance(previous_posture, current.lean, current.squat), 0.0)
        blocked = self._robot.arms[gaps < min_gaps].ravel()
        posture[blocked] = previous_posture[blocked]
        if (self._clearance(posture, lean, squat) < min_gaps - 1e-9).any():
            return previous_posture, current.lean, current.squat, False
        return (
            posture,
            lean,
            squat,
            (lean, squat) != (current.lean, current.squat) or bool((posture != previous_posture).any()),
        )


def _move_towards(value: float, goal: float, step: float) -> float:
    return min(max(goal, value - step), value + step)


def _require_finite(*values: object) -> None:
    if not all(np.isfinite(np.asarray(value)).all() for value in values):
        raise PliantError("An input holds a number that is not finite.")
