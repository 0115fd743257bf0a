"""Lift a box from a low shelf by squeezing it between the hands, carry it, and set it down."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pliant_core.command import CENTRE, LEG_SIZE, Command
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.sites import HAND, HIP
from pliant_core.link.messages import Cue, Stage
from pliant_core.robot.model import build_model
from pliant_core.robot.squeezing import compute_squeezing_posture
from pliant_core.tasks.box_scores import BoxScores, BoxState
from pliant_core.tasks.hands import HANDS, measure_arm, mirror_point, place_hands
from pliant_core.tasks.observation import Observation
from pliant_core.tasks.odometry import FloorFrame, walk_to
from pliant_core.tasks.records import Parameter, Score
from pliant_core.tasks.task import CONTROL, Steps, Task, TaskError, compute_smoothstep

DEPTH_M, HEIGHT_M, GRIP_HEIGHT_M = 0.15, 0.24, 0.16
"""Of the box. The hands grip above its centre, so that it hangs upright."""
HAND_RADIUS_M, HAND_GAP_M = 0.035, 0.06
"""The open hands pass the box's sides by this gap."""
BOX_DISTANCE_IN_ARMS = 0.7
"""From the standing pelvis to the box's centre."""
CARRY_IN_ARMS = (0.57, -0.64)
"""The hands ahead of and above the shoulders, while the robot stands."""
EXTENSION_RATIO = 0.85
"""Of the arms, at the shelf. A straighter arm feels the force along itself poorly."""
PELVIS_RETREAT_M = 0.05
"""The pelvis moves back by about this much in a bend."""
SQUAT_PER_LEAN = 0.27
"""m/rad. The robot bends and squats together, which keeps its knees clear of the shelf."""
HEELWARD_M = 0.02
"""At a shelf the robot balances this far behind the middle of its soles, since a step forward would hit the shelf."""
SQUEEZE_RATIO = 1.4
"""Each hand's squeeze, as a multiple of the box's weight."""
SQUEEZE_GAIN, MAX_SQUEEZE_TRIM_M = 1.0, 0.03
"""1/s and m: the integral control of the squeeze, since the wrists give way too."""
STROKE_S, SQUEEZE_S = 4.0, 2.5
LOWERING_SPEED, HOVER_M, MAX_SEARCH_M = 0.04, 0.1, 0.1
"""The box goes down at this speed from this height over the shelf, and by at most this much further."""
LOAD_FILTER_S, MIN_LOAD_RATIO = 0.25, 0.4
"""The box is in the hands while their filtered load is at least this share of its weight."""
CARRY_SPEED_RATIO = 1.7
"""The box slips a little at each footfall, so the robot takes fewer, longer steps."""
DISTANCE_MARGIN_RATIO = 1.2
"""The walk is this much longer than required, since odometry is off by up to a tenth."""
ARMS = slice(HAND, HIP)
"""The sites of hands and elbows."""


class Grasp(NamedTuple):
    """The coordinates in which the robot moves at a shelf."""

    bend_ratio: float = 0.0
    """From 0, standing, to 1, at the shelf."""
    squeeze_ratio: float = 0.0
    """From 0, open, to 1."""
    lift_m: float = 0.0
    """Of the hands, above their height on the shelved box."""


class Box(Task):
    name = "box"
    title = "Box"
    summary = "Lift a box from a low shelf between both hands, carry it, and set it down."
    parameters = (
        Parameter("mass_kg", 5.0, "Of the box.", "kg", 2, 6),
        Parameter("distance", 2.0, "That the box must travel.", "m", 1, 5),
        Parameter("shelf_height", 0.45, "Of both shelves.", "m", 0.15, 0.7),
        Parameter("width", 0.5, "Of the box, between the hands.", "m", 0.45, 0.6),
        CONTROL,
    )

    def prepare(self) -> None:
        self._shoulder, self._arm_length = measure_arm(self.robot, 0)
        self._pelvis_height = float(build_model(self.robot)["height"][0])
        self._weight_n = GRAVITY * self.get_numeric_setting("mass_kg")
        self.command = replace(self.command, hand_stiffness=self.ranges["hand_stiffness"][1])
        self._grip_height = self.get_numeric_setting("shelf_height") + GRIP_HEIGHT_M
        self._bent = self._plan_bend()
        self._bent_drop_m = max(
            self._bent.squat + 2 * self._shoulder[2] * (1 - math.cos(self._bent.lean)), 2 * HOVER_M
        )
        """How fast the shoulders descend with `bend_ratio`, at the shelf."""
        self._seed_posture = compute_squeezing_posture(self.robot)
        self._frame: FloorFrame | None = None
        self._grasp, self._squeeze_trim_m = Grasp(), 0.0
        self._unloaded_n = self._load_n = 0.0
        self._scores, self._is_scoring = BoxScores(self.get_numeric_setting("distance")), False

    def procedure(self) -> Steps:
        distance, shelf_height, width = map(self.get_numeric_setting, ("distance", "shelf_height", "width"))
        self.set_prompt("arms", "The robot opens its arms.", 0.0)
        yield from self.move_to(self._compute_command().posture)
        self._unloaded_n = -(yield from self.average_forces(0.5))[ARMS, 2].sum()
        layout = {"x": BOX_DISTANCE_IN_ARMS * self._arm_length, "depth": DEPTH_M, "height": HEIGHT_M}
        layout |= {name: self.get_numeric_setting(name) for name in ("mass_kg", "shelf_height", "width")}
        placement = f"its centre {100 * layout['x']:.0f} cm ahead of the pelvis"
        yield from self.ask(
            "set up",
            f"Put the box, {100 * width:.0f} cm wide, at the edge of a shelf {100 * shelf_height:.0f} cm high, "
            f"with {placement}. Then stand clear.",
            Stage("box", self.seed, layout | {"aside": DISTANCE_MARGIN_RATIO * distance}),
        )
        self._is_scoring = True
        if self.is_operated:
            prompt = (
                f"Lift the box between both hands, and set it down on the shelf {distance:g} m or more away."
            )
            yield from self.delegate_to_operator(
                prompt, lambda: self._scores.has_dropped or self._scores.is_delivered
            )
            return
        yield from self._lift_box()
        yield from self.ask("clear", "Take the shelf away, and clear the path.", Cue("clear"))
        self.command = replace(self.command, legs=None)
        yield from self.pause(1.0)
        self.set_prompt("carry", "The robot carries the box. Keep out of its way.", 0.4)
        goal = np.array([DISTANCE_MARGIN_RATIO * distance, 0.0, 0.0])
        for _ in walk_to(self, FloorFrame.from_estimate(self.estimate), goal, speed_ratio=CARRY_SPEED_RATIO):
            self._require_box()
            yield
        prompt = f"Put the shelf before the robot as at first, for a box with {placement}."
        yield from self.ask("shelf", prompt, Cue("place"))
        yield from self._set_box_down()

    def restore_posture(self) -> Steps:
        if self._grasp.squeeze_ratio and self.phase != "landed":
            self._is_scoring = False
            yield from self.ask("unload", "If the hands hold the box, take it: they will open.", Stage())
        self.set_prompt("release", "The hands open, and the robot stands up.", 0.9)
        yield from self._move_robot(SQUEEZE_S * self._grasp.squeeze_ratio, squeeze_ratio=0.0)
        yield from self._move_robot(STROKE_S * self._grasp.bend_ratio, bend_ratio=0.0, lift_m=0.0)
        self._is_scoring, self.command = False, replace(self.command, legs=None)
        yield from self.ask("remove", "Take the box and the shelf away.", Stage())
        yield from self.move_to(self.robot.stance)

    def observe(self, observation: Observation) -> None:
        if "shelved" in observation.measures and self._is_scoring:
            self._scores.add_sample(
                BoxState(*(observation.measures[name] for name in BoxState._fields)), self.dt
            )
        elif self._is_scoring:
            self._scores.add_sample(self._estimate_box(observation), self.dt)
        arms_n = -self.estimate.wrench[ARMS, 2].sum() - self._unloaded_n
        self._load_n += (arms_n - self._load_n) * self.dt / LOAD_FILTER_S

    def scores(self) -> list[Score]:
        return self._scores.list_scores(self.basis)

    def _estimate_box(self, observation: Observation) -> BoxState:
        """The box is between the hands while they feel it. It is on a shelf if it left them at a shelf's height."""
        x, y, height = observation.compute_world_positions()[HANDS].mean(axis=0).tolist()
        is_held, is_at_shelf = self._has_load(), abs(height - self._grip_height) < GRIP_HEIGHT_M
        is_dropped = self._scores.is_lifted and not (is_held or is_at_shelf)
        return BoxState(x, y, -float(self.estimate.base_velocity[2]), is_held, not is_held, is_dropped)

    def _plan_bend(self) -> Command:
        """Return the least squat and lean that bring the shoulders down to the box."""
        ahead, (shoulder_x, _, shoulder_z) = (
            BOX_DISTANCE_IN_ARMS * self._arm_length + PELVIS_RETREAT_M,
            self._shoulder,
        )
        for angle in np.arange(0.0, math.pi / 2, 0.01).tolist():
            bent = Command(squat=SQUAT_PER_LEAN * angle, lean=angle).clip_to_ranges(self.robot, self.ranges)
            gap_m = ahead - shoulder_x - shoulder_z * math.sin(bent.lean)
            drop_m = math.sqrt(max((EXTENSION_RATIO * self._arm_length) ** 2 - gap_m**2, 0.0))
            excess_m = (
                self._pelvis_height
                - bent.squat
                + shoulder_z * math.cos(bent.lean)
                - drop_m
                - self._grip_height
            )
            if excess_m <= 0:
                return bent
        lowest = math.ceil(100 * (self.get_numeric_setting("shelf_height") + excess_m)) / 100
        raise PliantError(f"shelf_height must be {lowest:g} m or more, since this policy bends no lower.")

    def _compute_command(self) -> Command:
        """Return the command for `_grasp`. At a shelf the hands' goals are fixed to the floor."""
        bend_ratio, squeeze_ratio, lift_m = self._grasp
        ahead, up = self._shoulder[::2] + self._arm_length * np.array(CARRY_IN_ARMS)
        overlap_m = SQUEEZE_RATIO * self._weight_n / self.command.hand_stiffness + self._squeeze_trim_m
        gap_m = HAND_GAP_M - squeeze_ratio * (HAND_GAP_M + overlap_m)
        aside = self.get_numeric_setting("width") / 2 + HAND_RADIUS_M + gap_m
        goals, legs = mirror_point(np.array([ahead, aside, up])), None
        if frame := self._frame:
            height = self._grip_height + lift_m - frame.origin[2]
            grips = mirror_point(np.array([BOX_DISTANCE_IN_ARMS * self._arm_length, aside, height]))
            goals[:, 2] += frame.origin[2] - self.estimate.base_position[2]
            goals += bend_ratio * (
                [frame.transform_to_heading(grip, self.estimate) for grip in grips] - goals
            )
            legs = np.zeros(LEG_SIZE)
            legs[CENTRE] = -HEELWARD_M * max(bend_ratio, 0.1)
        # The body takes part in lifting the box off the shelf, so that the elbows do not bend further.
        bend_ratio *= max(1 - max(lift_m, 0.0) / self._bent_drop_m, 0.0)
        squat, lean = bend_ratio * self._bent.squat, bend_ratio * self._bent.lean
        command = replace(self.command, squat=squat, lean=lean, legs=legs)
        return place_hands(self.robot, command, goals, self._seed_posture)

    def _move_robot(self, seconds: float, **changes: float) -> Steps:
        """Ease fields of `_grasp` to new values."""
        start, goal = np.array([self._grasp, self._grasp._replace(**changes)])
        for fraction in map(compute_smoothstep, self.iterate_fractions(seconds)):
            self._grasp = Grasp(*(start + fraction * (goal - start)).tolist())
            self.command = self._compute_command()
            yield

    def _has_load(self) -> bool:
        return self._load_n > MIN_LOAD_RATIO * self._weight_n

    def _require_box(self) -> None:
        if not self._has_load():
            raise TaskError("the hands do not feel the box")

    def _lift_box(self) -> Steps:
        self._frame = FloorFrame.from_estimate(self.estimate)
        self.set_prompt("reach", "The robot bends down to the box.", 0.1)
        yield from self._move_robot(STROKE_S, bend_ratio=1.0)
        yield from self._move_robot(1.0)
        self.set_prompt("squeeze", "The hands close on the box. Keep yours away.", 0.2)
        yield from self._move_robot(SQUEEZE_S, squeeze_ratio=1.0)
        for _ in self.iterate_fractions(SQUEEZE_S):
            left_n, right_n = self.estimate.wrench[HANDS, 1]
            error_m = (SQUEEZE_RATIO * self._weight_n - (left_n - right_n) / 2) / self.command.hand_stiffness
            self._squeeze_trim_m = min(
                self._squeeze_trim_m + SQUEEZE_GAIN * error_m * self.dt, MAX_SQUEEZE_TRIM_M
            )
            self.command = self._compute_command()
            yield
        self.set_prompt("lift", "The robot lifts the box.", 0.3)
        yield from self._move_robot(1.5, lift_m=HOVER_M)
        yield from self._move_robot(STROKE_S, bend_ratio=0.0)
        yield from self._move_robot(0.5)
        self._require_box()

    def _set_box_down(self) -> Steps:
        self._frame = FloorFrame.from_estimate(self.estimate)
        self.set_prompt("lower", "The robot sets the box down.", 0.7)
        yield from self._move_robot(STROKE_S, bend_ratio=1.0)
        while self._has_load():
            if self._grasp.lift_m < -MAX_SEARCH_M:
                yield from self._move_robot(STROKE_S, bend_ratio=0.0)
                raise TaskError("the box met no shelf")
            self._grasp = self._grasp._replace(lift_m=self._grasp.lift_m - LOWERING_SPEED * self.dt)
            self.command = self._compute_command()
            yield
        self.set_prompt("landed", "The box is on the shelf.")
