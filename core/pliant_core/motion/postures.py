"""Postures as keyframes, and the player that moves along them in either direction.

Each is slow enough to be balanced at every instant, so it can stop or reverse anywhere. Lengths are shares of the
pelvis' standing height.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

import numpy as np

from pliant_core.command import JOINTS, LEAN, LEG_FIELDS, LEGS, SQUAT, Command
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import SIDES
from pliant_core.robot import Robot
from pliant_core.robot.model import build_model

PostureName = Literal["floor-reach", "lunge", "one-leg", "kneel"]
POSTURES: tuple[PostureName, ...] = get_args(PostureName)
BANDWIDTH_RAD_S = 25.0
KNEE_RADIUS_RATIO = 0.053
SPEED_RAMP_S = 0.4
"""The time in which the player stops, or gets up to speed."""


class Keyframe(NamedTuple):
    """The left foot stays planted and the right one moves."""

    duration_s: float
    """Of the motion from the previous keyframe."""
    squat: float
    lean: float = 0.0
    roll: float = 0.0
    foot_x: float = 0.0
    foot_y: float = 0.0
    """In half widths of the stance."""
    foot_lift: float = 0.0
    foot_pitch: float = 0.0
    centre_x: float = 0.0
    centre_y: float = 0.0
    """In half widths of the stance."""
    load_shift: float = 0.0
    knee_share: float = 0.0
    reach: float = 0.0
    """0 leaves the arms where they were, and 1 points them at the floor."""
    is_stable: bool = False
    """Whether the robot may stay here."""


_ON_LEFT_FOOT = Keyframe(
    1.7, squat=0.03, lean=0.08, roll=-0.21, centre_x=-0.028, centre_y=0.95, load_shift=1.0
)
_STEP_BACK = _ON_LEFT_FOOT._replace(
    squat=0.17, lean=0.3, foot_x=-0.69, foot_y=-0.3, foot_pitch=0.62, centre_x=-0.035
)
_LUNGE = _STEP_BACK._replace(
    duration_s=1.8,
    squat=0.2,
    lean=0.05,
    roll=0.0,
    foot_pitch=0.7,
    centre_x=-0.24,
    centre_y=0.07,
    load_shift=0.14,
)
SHORT_CENTRE_Y = 0.8
"""A shift onto one foot first stops short of its middle, since no foot can catch the robot on the outside."""
_WEIGHT_SHIFT = (_ON_LEFT_FOOT._replace(centre_y=SHORT_CENTRE_Y), _ON_LEFT_FOOT._replace(duration_s=0.6))
_INTO_LUNGE = (
    *_WEIGHT_SHIFT,
    _ON_LEFT_FOOT._replace(duration_s=0.45, foot_lift=0.045, foot_pitch=0.05),
    _STEP_BACK._replace(duration_s=1.5, foot_lift=0.035),
    _STEP_BACK._replace(duration_s=0.45),
    _STEP_BACK._replace(duration_s=0.5, centre_y=SHORT_CENTRE_Y),
    _LUNGE._replace(is_stable=True),
)
_KNEEL = _LUNGE._replace(
    duration_s=0.8, squat=0.368, lean=-0.06, foot_pitch=1.12, centre_x=-0.21, centre_y=0.13, load_shift=0.45
)
KEYFRAMES: dict[PostureName, tuple[Keyframe, ...]] = {
    "floor-reach": (Keyframe(3.0, squat=0.42, lean=1.05, reach=1.0, is_stable=True),),
    "lunge": _INTO_LUNGE,
    "one-leg": (
        *_WEIGHT_SHIFT,
        _ON_LEFT_FOOT._replace(duration_s=1.0, foot_lift=0.14, foot_x=0.04, foot_y=0.4),
    ),
    "kneel": (
        *_INTO_LUNGE,
        _KNEEL._replace(duration_s=1.5, squat=0.345, foot_pitch=1.07, load_shift=0.26, knee_share=0.05),
        _KNEEL._replace(knee_share=0.28, is_stable=True),
    ),
}
REACH_RATIOS = (0.35, 0.2, 0.42, 0.95)
"""Where the first joints of a left arm are in their command ranges when it reaches for the floor."""


@dataclass(frozen=True)
class PosturePlan:
    """Command vectors at the keyframes' `times_s`, the first of which is the start."""

    name: PostureName
    times_s: Array
    commands: Array
    stable_times_s: Array
    moves_arms: bool

    def sample_command(self, time_s: float) -> Array:
        """Return the command vector at a time, with minimum jerk between keyframes."""
        index = min(int(self.times_s.searchsorted(time_s, "right")), len(self.times_s) - 1)
        start_s, end_s = self.times_s[index - 1 : index + 1].tolist()
        fraction = min(max((time_s - start_s) / (end_s - start_s), 0.0), 1.0)
        weight = fraction**3 * (10 - 15 * fraction + 6 * fraction**2)
        return self.commands[index - 1] + weight * (self.commands[index] - self.commands[index - 1])


def plan_posture(
    robot: Robot, name: PostureName, start: Command, side: str = "left", keyframes: tuple[Keyframe, ...] = ()
) -> PosturePlan:
    """Plan from a standing command, on the foot of `side`. `keyframes` replace the posture's own."""
    model, keyframes = build_model(robot)[0], keyframes or KEYFRAMES[name]
    height, half_width = model["height"], model["half_width"]
    sign, moving = (1, SIDES[1]) if side == SIDES[0] else (-1, SIDES[0])
    first = replace(start, legs=None, bandwidth=BANDWIDTH_RAD_S).to_vector(robot)
    commands = np.tile(first, (len(keyframes) + 1, 1))
    for command, frame in zip(commands[1:], keyframes, strict=True):
        fields = {
            f"{moving}_x": frame.foot_x * height,
            f"{moving}_y": frame.foot_y * half_width * sign,
            f"{moving}_lift": frame.foot_lift * height,
            f"{moving}_pitch": frame.foot_pitch,
            f"{moving}_knee_share": frame.knee_share,
            "centre_x": frame.centre_x * height,
            "centre_y": frame.centre_y * half_width * sign,
            "load_shift": frame.load_shift * sign,
            "roll": frame.roll * sign,
        }
        command[SQUAT], command[LEAN] = frame.squat * height, frame.lean
        command[LEGS] = [fields.get(field, 0.0) for field in LEG_FIELDS]
        command[JOINTS] += frame.reach * (_compute_reach_posture(robot) - first[JOINTS])
    times_s = np.cumsum([0.0, *(frame.duration_s for frame in keyframes)])
    stable_times_s = times_s[[True, *(frame.is_stable for frame in keyframes)]]
    return PosturePlan(name, times_s, commands, stable_times_s, any(frame.reach for frame in keyframes))


def _compute_reach_posture(robot: Robot) -> Array:
    posture, (low, high) = robot.stance.copy(), robot.command_range.T
    for ratio, left, right in zip(REACH_RATIOS, *robot.arms, strict=False):
        is_mirrored = low[left] != low[right]
        posture[left] = low[left] + ratio * (high[left] - low[left])
        posture[right] = -posture[left] if is_mirrored else posture[left]
    return posture


class PosturePlayer:
    """Moves towards `goal_s`, a time of the plan, and reverses smoothly when that changes."""

    def __init__(self, plan: PosturePlan) -> None:
        self.plan = plan
        self.time_s, self.goal_s = 0.0, float(plan.times_s[-1])
        self._speed = 1.0

    @property
    def is_at_goal(self) -> bool:
        return self.time_s == self.goal_s

    def stop_at_stable_point(self) -> None:
        """Make the goal the nearest point at which the robot may stay: any, if its feet have not moved."""
        times_s = self.plan.stable_times_s
        if self.plan.commands[:, LEGS].any():
            self.goal_s = float(times_s[np.abs(times_s - self.time_s).argmin()])
        elif not self.is_at_goal:
            self.goal_s = float(np.clip(self.time_s + self._speed * SPEED_RAMP_S / 2, 0.0, times_s[-1]))

    def advance_posture(self, dt: float) -> Array:
        """Return the command vector `dt` later."""
        remaining_s, max_change = self.goal_s - self.time_s, dt / SPEED_RAMP_S
        goal_speed = math.copysign(min(math.sqrt(2 * abs(remaining_s) / SPEED_RAMP_S), 1.0), remaining_s)
        self._speed += min(max(goal_speed - self._speed, -max_change), max_change)
        step_s = self._speed * dt
        has_arrived = step_s * remaining_s >= 0 and abs(step_s) >= abs(remaining_s)
        self.time_s = (
            self.goal_s if has_arrived else min(max(self.time_s + step_s, 0.0), self.plan.times_s[-1])
        )
        self._speed *= not has_arrived
        return self.plan.sample_command(self.time_s)
