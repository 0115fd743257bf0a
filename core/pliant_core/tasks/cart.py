"""Push a cart along a straight line, and stop it. The hands rest in a channel along its handle."""

import math
from dataclasses import replace

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.messages import Stage
from pliant_core.tasks.hands import HANDS, measure_arm, mirror_point, place_hands
from pliant_core.tasks.observation import Observation, RunningMean
from pliant_core.tasks.odometry import YAW_GAIN, FloorFrame, stand_still
from pliant_core.tasks.records import Parameter, Score
from pliant_core.tasks.task import CONTROL, Steps, Task, TaskError, compute_smoothstep, make_goal_score

HANDLE_IN_ARMS = (0.56, 0.0, -0.68)
"""The left hand's seat from its shoulder, in arm's lengths."""
LIFT_M = 0.12
"""The hands wait this far above their seats."""
PRESS_N = 15.0
"""With which each hand rests in the channel."""
ACCELERATION = 0.15
"""m/s²."""
MAX_OVERSHOOT_M = 0.6
MAX_FORCE_N = 120.0
RESTING_SPEED, REST_S, SPEED_FILTER_S = 0.02, 1.0, 0.5
"""The cart has stopped once it has been slower than this, for this long."""
SETTLING_S = 5.0
"""After the last step, the arms' springs still move the cart for about 3 s."""
LATERAL_GAIN, MAX_CORRECTION = 0.4, 0.1
"""1/s, and m/s or rad/s: the steering back onto the line."""
TIMEOUT_MARGIN_S = 15.0
POSITION_MARGIN_M = 0.04
OPERATOR_CLEARANCE_M = 0.1


class Cart(Task):
    name = "cart"
    title = "Cart"
    summary = "Push a loaded cart along a straight line, and bring it to rest."
    parameters = (
        Parameter("mass_kg", 40.0, "The cart with its load.", "kg", 10, 80),
        Parameter("distance", 3.0, "That the cart must travel.", "m", 0.5, 6),
        Parameter("speed", 0.3, "Of the walk.", "m/s", 0.15, 0.45),
        Parameter("stiffness", 400.0, "Of the hands.", "N/m", 300, 1000),
        CONTROL,
    )

    def prepare(self) -> None:
        shoulder, arm_length = measure_arm(self.robot, 0)
        self._seat = shoulder + arm_length * np.array(HANDLE_IN_ARMS)
        self.command = replace(self.command, hand_stiffness=self.get_numeric_setting("stiffness"))
        self._lift_m, self._is_scoring = LIFT_M, False
        self._start: tuple[Array, Array] | None = None
        """The cart's position and the robot's direction at the start."""
        self._position, self._velocity = np.zeros(2), np.zeros(2)
        self._distance = self._peak_n = self._resting_s = self._released_s = 0.0
        self._force = RunningMean()

    def procedure(self) -> Steps:
        distance = self.get_numeric_setting("distance")
        self.set_prompt("arms", "The robot holds out its hands.", 0.0)
        upright = replace(self.command, squat=0.0, lean=0.0)
        yield from self.move_to(place_hands(self.robot, upright, self._compute_hand_goals()).posture)
        seat = self._seat - (0.0, 0.0, OPERATOR_CLEARANCE_M * self.is_operated)
        layout = dict(zip("xyz", seat.tolist(), strict=True)) | {
            "mass_kg": self.get_numeric_setting("mass_kg")
        }
        yield from self.ask(
            "set up",
            f"Roll the cart up, with its handle's channel {100 * (self._seat[2] + LIFT_M - seat[2]):.0f} cm "
            f"under both hands. Clear {distance + 2:g} m ahead.",
            Stage("cart", self.seed, layout),
        )
        self._is_scoring = True
        if self.is_operated:
            prompt = f"Rest both hands in the handle, push the cart {distance:g} m, and stop it."
            yield from self.delegate_to_operator(
                prompt, lambda: self._distance >= distance and self._resting_s >= REST_S
            )
        else:
            yield from self._push_cart(distance)
        self._is_scoring = False

    def restore_posture(self) -> Steps:
        self._is_scoring = False
        self.set_prompt("release", "The hands leave the handle.", 0.95)
        yield from self.pause(1.0)
        yield from self._move_hands(LIFT_M)
        yield from self.ask("clear", "Take the cart away.", Stage())
        yield from self.move_to(self.robot.stance)

    def observe(self, observation: Observation) -> None:
        if not self._is_scoring:
            return
        measures, hands = observation.measures, observation.compute_world_positions()[HANDS]
        position = np.array([measures["x"], measures["y"]]) if "x" in measures else hands.mean(axis=0)[:2]
        if self._start is None:
            self._start, self._position = (
                (position, np.array([math.cos(observation.yaw), math.sin(observation.yaw)])),
                position,
            )
        self._velocity += (position - self._position - self.dt * self._velocity) / SPEED_FILTER_S
        self._position, self._distance = position, float((position - self._start[0]) @ self._start[1])
        is_resting = math.hypot(*self._velocity) < RESTING_SPEED
        self._resting_s = self._resting_s + self.dt if is_resting else 0.0
        force_n = math.hypot(*observation.force[HANDS].sum(axis=0)[:2])
        self._peak_n = max(self._peak_n, force_n)
        if not is_resting:
            self._force.add(force_n)
            self._released_s += self.dt * (not measures.get("held", 1.0))
        self.progress = max(
            self.progress, 0.1 + 0.8 * min(self._distance / self.get_numeric_setting("distance"), 1)
        )

    def scores(self) -> list[Score]:
        basis, distance = self.basis, self.get_numeric_setting("distance")
        overshoot_m, speed = max(self._distance - distance, 0.0), math.hypot(*self._velocity)
        return [
            make_goal_score("distance_m", "Distance", self._distance, "m", basis, at_least=distance),
            make_goal_score("overshoot_m", "Overshoot", overshoot_m, "m", basis, at_most=MAX_OVERSHOOT_M),
            make_goal_score("final_speed_m_s", "Final speed", speed, "m/s", basis, at_most=RESTING_SPEED),
            make_goal_score(
                "unheld_s", "Rolling with no hand on it", self._released_s, "s", basis, at_most=0.5
            ),
            make_goal_score("peak_force_n", "Peak force", self._peak_n, "N", basis, at_most=MAX_FORCE_N),
            Score("mean_force_n", "Mean horizontal force", self._force.to_score_value(), "N", basis=basis),
        ]

    def _compute_hand_goals(self) -> Array:
        return mirror_point(np.add(self._seat, (0.0, 0.0, self._lift_m)))

    def _move_hands(self, lift_m: float) -> Steps:
        start_m = self._lift_m
        for fraction in map(compute_smoothstep, self.iterate_fractions(2.0)):
            self._lift_m = start_m + fraction * (lift_m - start_m)
            self.command = place_hands(self.robot, self.command, self._compute_hand_goals())
            yield
        yield from self.pause(0.8)

    def _push_cart(self, distance: float) -> Steps:
        self.set_prompt("grip", "The hands go down into the handle.", 0.05)
        unloaded_n = (yield from self.average_forces(0.5))[HANDS, 2].sum()
        yield from self._move_hands(-PRESS_N / self.command.hand_stiffness)
        if (yield from self.average_forces(0.5))[HANDS, 2].sum() - unloaded_n < PRESS_N / 2:
            raise TaskError("the hands do not feel the handle")

        self.set_prompt("push", "The robot pushes the cart. Keep out of its way.")
        frame, cruise_speed = FloorFrame.from_estimate(self.estimate), self.get_numeric_setting("speed")
        goal_m, speed = distance + MAX_OVERSHOOT_M / 3, 0.0
        for _ in self.iterate_fractions(goal_m / cruise_speed + TIMEOUT_MARGIN_S):
            ahead_m, left_m, _ = frame.transform_from_heading(np.zeros(3), self.estimate)
            if ahead_m > goal_m - POSITION_MARGIN_M:
                break
            speed = min(
                speed + ACCELERATION * self.dt, cruise_speed, math.sqrt(2 * ACCELERATION * (goal_m - ahead_m))
            )
            corrections = -LATERAL_GAIN * left_m, YAW_GAIN * frame.compute_yaw_error(0.0, self.estimate)
            sideways, turn = np.clip(corrections, -MAX_CORRECTION, MAX_CORRECTION).tolist()
            self.command = replace(self.command, forward=speed, sideways=sideways, turn=turn)
            yield
        else:
            raise TaskError("the cart does not move")
        self.set_prompt("stop", "The robot stops the cart.")
        yield from stand_still(self)
        yield from self.pause(SETTLING_S)
