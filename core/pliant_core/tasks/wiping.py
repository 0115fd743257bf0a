"""Wipe an upright board whose position is known only approximately.

The hand is a spring, so force is set by how deep behind the surface it is commanded:

    d(depth)/dt = FORCE_GAIN (goal − estimated normal force) / K

A higher gain follows a tilted board more closely, and rings against the lag with which postures are followed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pliant_core.impedance.posture import solve_hand_posture
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.messages import Stage
from pliant_core.robot import SIDES, SITES
from pliant_core.tasks.coverage import CoverageMap
from pliant_core.tasks.hands import measure_arm
from pliant_core.tasks.observation import Observation, RunningMean
from pliant_core.tasks.odometry import FloorFrame, walk_to
from pliant_core.tasks.records import Basis, Coverage, Parameter, Score
from pliant_core.tasks.task import CONTROL, LOAD_CELL, Steps, Task, TaskError, compute_smoothstep
from pliant_core.tasks.wiping_plan import Patch, WipingPlan
from pliant_core.tasks.wiping_scores import PRESS_S, TOLERANCE_N, TOUCH_N, WipingScores

FORCE_GAIN = 1.5
"""1/s."""
PRESS_RAMP_S = 1.0
"""After the touch, the depth that the goal force needs is fed forward over this time."""
OUTWARD_BIAS_N = 1.5
"""While the hand strokes outward or rests, joint friction adds about this much to the estimated normal force."""
STAND_OFF_M, SEARCH_DEPTH_M = 0.07, 0.06
"""The hand's starting distance before the expected surface, and its maximum search depth behind it."""
APPROACH_SPEED, TRANSIT_SPEED = 0.025, 0.15
DEPTH_MARGIN_M = 0.11
"""m by which the depth may exceed what the goal force needs, before the board counts as lost."""
MAX_OVERSHOOT_M = 0.1
"""m by which the command may pass the end of a row."""
AREA_IN_ARMS = (0.5, 0.2, -0.02)
"""The area's centre from the shoulder: ahead, outward and up, in arm's lengths.

Further inward or lower, joint friction biases the estimated normal force by 3 N or more without a calibration.
"""
LOWERED_HAND_IN_ARMS = (0.15, 0.12, -0.8)
"""Where a hand waits while the robot steps or squats before the board."""
TUCKED_HAND_IN_ARMS = (0.3, 0.06, -0.3)
"""From where the hand feels for the board after a walk."""
PROBE_DEPTH_M, PROBE_SPEED = 0.18, 0.05
INITIAL_STEP_BIAS_M = 0.05
"""The first walk aims this much short of the board, and each later one by what the previous walks were off."""
MAX_DISTANCE_ERROR_M, MAX_STEP_ATTEMPTS = 0.06, 3
WAIST_FILTER_S = 2.0
LEAN_PER_SQUAT = 0.6
"""rad/m. It keeps the elbow bent at the low rows: a force along a straight arm loads no motor."""
SCORED_PHASES = ("touch off", "press", "stroke", "back off", "step", "operate")
OPERATOR_STAND_OFF_M = 0.05
"""An operator's board is this much further away, so that engaging does not put the hand on it."""


class Wiping(Task):
    name = "wiping"
    title = "Wiping"
    summary = "Touch off on a board, then wipe a marked area with a regulated normal force."
    parameters = (
        Parameter("hand", "right", "The hand that wipes.", choices=SIDES),
        Parameter("force_n", 15.0, "The normal force to keep.", "N", 8, 25),
        Parameter("max_force_n", 35.0, "The hand backs off at this force.", "N", 15, 60),
        Parameter("width", 0.24, "Of the marked area.", "m", 0.1, 1.5),
        Parameter("height", 0.16, "Of the marked area.", "m", 0.05, 0.8),
        Parameter("pad_radius", 0.03, "Of the round pad on the hand.", "m", 0.015, 0.05),
        Parameter("speed", 0.12, "Of the stroke.", "m/s", 0.02, 0.2),
        Parameter("stiffness", 200.0, "Of the hand. Stiffer turns more sway into force.", "N/m", 200, 600),
        LOAD_CELL,
        CONTROL,
    )

    def prepare(self) -> None:
        if self.get_numeric_setting("max_force_n") < self.get_numeric_setting("force_n") + TOLERANCE_N:
            raise PliantError(f"max_force_n must be at least {TOLERANCE_N:g} N above force_n.")
        self._side = str(self.settings["hand"])
        self._site = SITES.index(f"{self._side}_hand")
        self._arm_sites = [self._site, SITES.index(f"{self._side}_elbow")]
        """In some postures the estimate gives part of the hand's force to the elbow."""
        self.command = replace(self.command, hand_stiffness=self.get_numeric_setting("stiffness"))
        self._plan = plan = WipingPlan(*map(self.get_numeric_setting, ("width", "height", "pad_radius")))
        self._patches = plan.list_patches()
        coverage = CoverageMap(plan.width, plan.height, plan.pad_radius)
        self._scores = WipingScores(coverage, *map(self.get_numeric_setting, ("force_n", "max_force_n")))
        is_standing = len(self._patches) == 1 and not plan.max_squat
        idle_sides = [] if is_standing else [side for side in SIDES if side != self._side]
        self._upright = replace(
            self.command, posture=self._compute_lowered_posture(idle_sides), squat=0.0, lean=0.0
        )
        start = np.array([0.0, self._patches[0].left, plan.max_squat / 2])
        self._centre = self._locate_hand(self._side, AREA_IN_ARMS) - start
        """Where the hand is, in `_frame`, when it touches the middle of the area. It starts at the first patch."""
        self._pad = start - (STAND_OFF_M, 0.0, 0.0)
        """Where the hand is commanded, from `_centre`: into the board, left and up."""
        self._start_posture = solve_hand_posture(
            self.robot, self._upright, self._side, self._centre + self._pad
        )
        self._centre[0] += OPERATOR_STAND_OFF_M * self.is_operated
        self._frame: FloorFrame | None = None
        """The heading frame when the board was set up."""
        self._zero_n = self._max_depth = self._waist_yaw = 0.0
        self._cell_zero = RunningMean()
        self._surface: float | None = None
        """The depth at which the hand first met the board."""
        self._expected_depth = 0.0
        """The depth of its last touch, which takes up the odometry's drift and the board's slant."""
        self._step_bias_m = INITIAL_STEP_BIAS_M

    def procedure(self) -> Steps:
        self.set_prompt("raise", "The robot raises its hand. Keep the board away.", 0.0)
        yield from self.move_to(self._start_posture)
        plan = self._plan
        layout = dict(zip("xyz", self._centre.tolist(), strict=True)) | {
            "width": plan.width,
            "height": plan.height,
        }
        yield from self.ask(
            "set up",
            self._describe_setup(),
            Stage("board", self.seed, layout | {"left_hand": float(self._side == "left")}),
        )
        self._frame = frame = FloorFrame.from_estimate(self.estimate)
        if self.is_operated:
            yield from self._measure_zero()
            prompt = f"Wipe the marked area with the {self._side} hand, pressing with {self.settings['force_n']:g} N."
            yield from self.delegate_to_operator(prompt, lambda: self._scores.is_finished)
            return
        for index, patch in enumerate(self._patches):
            if index:
                yield from self._step_to_patch(frame, patch)
            yield from self._wipe_patch(index, patch)

    def restore_posture(self) -> Steps:
        if self.phase != "step":
            yield from self._withdraw_pad()
        yield from self.ask("clear", "Take the board away.", Stage())
        yield from self.move_to(self.robot.stance)

    def observe(self, observation: Observation) -> None:
        if self.phase == "tare" and observation.cell_n is not None:
            self._cell_zero.add(observation.cell_n)
        if self.phase not in SCORED_PHASES:
            return
        basis: Basis
        if "normal_n" in (measures := observation.measures):
            basis, normal_n, left, up = "truth", measures["normal_n"], measures["left"], measures["up"]
        else:
            basis, normal_n = "estimate", self._estimate_normal_force()
            _, left, up = self._estimate_hand_position()
        if observation.cell_n is not None and self._cell_zero.count:
            basis, normal_n = "load cell", abs(observation.cell_n - float(self._cell_zero.value))
        is_stroke = None if self.is_handed_over else self.phase == "stroke"
        self._scores.add_sample(normal_n, basis, left, up, is_stroke, self.dt)

    def scores(self) -> list[Score]:
        offset_cm = None if self._surface is None else 100 * self._surface
        offset = Score("board_offset_cm", "Board behind its expected position", offset_cm, "cm")
        return [*self._scores.list_scores(self.basis), offset]

    def get_coverage(self) -> Coverage:
        return self._scores.coverage.to_record()

    def _locate_hand(self, side: str, offset_in_arms: tuple[float, float, float]) -> Array:
        """Return the point that is ahead of, outward from and above a shoulder by `offset_in_arms`."""
        index = SIDES.index(side)
        shoulder, arm_length = measure_arm(self.robot, index)
        return shoulder + arm_length * np.array(offset_in_arms) * (1, 1 - 2 * index, 1)

    def _compute_lowered_posture(self, sides: Sequence[str]) -> Array:
        command = replace(self.command, posture=self.robot.stance, lean=0.0)
        for side in sides:
            goal = self._locate_hand(side, LOWERED_HAND_IN_ARMS)
            command = replace(command, posture=solve_hand_posture(self.robot, command, side, goal))
        return np.asarray(command.posture)

    def _describe_setup(self) -> str:
        plan, (_, left, up) = self._plan, 100 * self._pad
        stand_off = 100 * (STAND_OFF_M + OPERATOR_STAND_OFF_M * self.is_operated)
        centre = f"'s centre {left:.0f} cm to the robot's right of it and {up:.0f} cm below it"
        return (
            f"Fix the board upright, {stand_off:.0f} cm in front of the {self._side} hand, with the "
            f"{100 * plan.width:.0f} × {100 * plan.height:.0f} cm area{centre if left or up else ' centred on it'}. "
            "Then stand clear."
        )

    def _command_pad_position(self, squat: float | None = None) -> None:
        """Command the hand at `_pad`, which is fixed to the floor while the body sways and squats."""
        goal, posture = self._centre + self._pad, np.array(self._upright.posture)
        if self._frame:
            goal = self._frame.transform_to_heading(goal, self.estimate)
            # The hand's moment makes the feet creep round; the waist keeps the chest facing the board.
            yaw_error = self._frame.compute_yaw_error(0.0, self.estimate)
            self._waist_yaw += (yaw_error - self._waist_yaw) * self.dt / WAIST_FILTER_S
            posture[self.robot.waist[:1]] += self._waist_yaw
        squat = self._plan.compute_squat(self._pad[2]) if squat is None else squat
        command = replace(self._upright, posture=posture, squat=squat, lean=LEAN_PER_SQUAT * squat)
        self.command = replace(command, posture=solve_hand_posture(self.robot, command, self._side, goal))

    def _estimate_hand_position(self) -> Array:
        """Return where the hand is estimated to be, in the frame of `_pad`."""
        hand = self.estimate.site_position[self._site]
        return (
            self._frame.transform_from_heading(hand, self.estimate) if self._frame else hand
        ) - self._centre

    def _measure_zero(self) -> Steps:
        self.set_prompt("tare", "Hands off, while the robot takes its zero.")
        yield from self.pause(0.8)
        self._zero_n = -(yield from self.average_forces(1.0))[self._arm_sites, 0].sum()

    def _withdraw_pad(self) -> Steps:
        hand_depth = self._estimate_hand_position()[0]
        self._expected_depth = hand_depth if self.phase == "stroke" else self._expected_depth
        self.set_prompt("back off", "The hand leaves the board.")
        yield from self._move_pad(
            np.array([min(hand_depth, self._expected_depth) - STAND_OFF_M, *self._pad[1:]]), 0.1
        )

    def _step_to_patch(self, frame: FloorFrame, patch: Patch) -> Steps:
        """Walk to a patch. Odometry drifts by centimetres, so the hand then measures the distance to the board."""
        tucked = self._locate_hand(self._side, TUCKED_HAND_IN_ARMS)
        for _ in range(MAX_STEP_ATTEMPTS):
            yield from self._withdraw_pad()
            yield from self.move_to(self._compute_lowered_posture(SIDES))
            self.set_prompt("step", "The robot steps along the board, to its right. Keep out of its way.")
            goal = [self._expected_depth - self._step_bias_m, patch.left - self._patches[0].left, 0.0]
            yield from walk_to(self, frame, np.array(goal))
            yield from self.move_to(solve_hand_posture(self.robot, self._upright, self._side, tucked))
            self._pad = frame.transform_from_heading(tucked, self.estimate) - self._centre
            self._waist_yaw = 0.0
            yield from self._measure_zero()
            yield from self._find_surface(PROBE_DEPTH_M, PROBE_SPEED, squat=0.0)
            distance_error_m = (
                self._expected_depth - frame.transform_from_heading(np.zeros(3), self.estimate)[0]
            )
            self._step_bias_m -= distance_error_m
            if abs(distance_error_m) < MAX_DISTANCE_ERROR_M:
                break
        yield from self._withdraw_pad()

    def _wipe_patch(self, index: int, patch: Patch) -> Steps:
        start = [self._expected_depth - STAND_OFF_M, patch.left + patch.width / 2, patch.row_heights[0]]
        yield from self._move_pad(np.array(start), TRANSIT_SPEED)
        yield from self._measure_zero()
        yield from self._find_surface(SEARCH_DEPTH_M, APPROACH_SPEED)
        self.set_prompt("press", "The hand builds up its force.")
        press_m = (self.get_numeric_setting("force_n") - TOUCH_N) / self.command.hand_stiffness
        for _ in self.iterate_fractions(PRESS_RAMP_S):
            self._pad[0] += press_m * self.dt / PRESS_RAMP_S
            self._regulate_force(gain=0.0)
            yield
        for _ in self.iterate_fractions(PRESS_S - PRESS_RAMP_S):
            self._regulate_force()
            yield
        self.set_prompt("stroke", "The robot wipes. Stay clear of the hand.")
        for row, up in enumerate(patch.row_heights):
            self.progress = 0.1 + 0.85 * (index + row / len(patch.row_heights)) / len(self._patches)
            yield from self._wipe_row(patch, up, (-1) ** (row + 1))
        for _ in self.iterate_fractions(0.4):
            self._regulate_force()
            yield

    def _estimate_normal_force(self) -> float:
        """Return it without the zero, which is mostly what stuck joints hold, and is gone once they slide."""
        return float(-self.estimate.wrench[self._arm_sites, 0].sum())

    def _move_pad(self, goal: Array, speed: float) -> Steps:
        start, start_squat = self._pad.copy(), self.command.squat
        squat_change = 0.0 if goal[2] == start[2] else self._plan.compute_squat(goal[2]) - start_squat
        distance = max(float(np.linalg.norm(goal - start)), 2 * abs(squat_change))
        for fraction in map(compute_smoothstep, self.iterate_fractions(distance / speed)):
            self._pad = start + fraction * (goal - start)
            self._command_pad_position(start_squat + fraction * squat_change)
            yield

    def _find_surface(self, search_depth_m: float, speed: float, squat: float | None = None) -> Steps:
        """Advance until the force exceeds its zero by `TOUCH_N`, and make that depth the expected one."""
        self.set_prompt("touch off", "The hand feels for the board.")
        stiffness, max_depth = self.command.hand_stiffness, self._expected_depth + search_depth_m
        while self._estimate_normal_force() - self._zero_n < TOUCH_N:
            if (
                self._estimate_hand_position()[0] > max_depth
                or self._pad[0] > max_depth + SEARCH_DEPTH_M + TOUCH_N / stiffness
            ):
                raise TaskError(
                    f"no board was found within {100 * search_depth_m:.0f} cm of its expected position"
                )
            self._pad[0] += speed * self.dt
            self._command_pad_position(squat)
            yield
        self._expected_depth = float(self._estimate_hand_position()[0])
        self._surface = self._expected_depth if self._surface is None else self._surface
        self._max_depth = self._pad[0] + self.get_numeric_setting("force_n") / stiffness + DEPTH_MARGIN_M

    def _regulate_force(self, gain: float = FORCE_GAIN, is_inward: bool = False) -> None:
        normal_n = self._estimate_normal_force()
        if normal_n > self.get_numeric_setting("max_force_n"):
            raise TaskError(
                f"the force reached {normal_n:.0f} N; the bound is {self.get_numeric_setting('max_force_n'):g} N"
            )
        error_n = self.get_numeric_setting("force_n") - normal_n + (0.0 if is_inward else OUTWARD_BIAS_N)
        self._pad[0] += gain * error_n / self.command.hand_stiffness * self.dt
        if self._pad[0] > self._max_depth:
            raise TaskError("the hand lost the board")
        self._command_pad_position()

    def _wipe_row(self, patch: Patch, up: float, direction: int) -> Steps:
        """Wipe until the estimated hand reaches the row's end, since friction makes it lag the command."""
        half_width, speed = patch.width / 2, self.get_numeric_setting("speed")
        while (
            direction * (self._estimate_hand_position()[1] - patch.left)
            < half_width - self._plan.pad_radius / 2
        ):
            if direction * (self._pad[1] - patch.left) > half_width + MAX_OVERSHOOT_M:
                break
            self._pad[1] += direction * speed * self.dt
            self._pad[2] += np.clip(up - self._pad[2], -speed * self.dt, speed * self.dt)
            self._regulate_force(is_inward=(direction > 0) == (self._side == "right"))
            yield
