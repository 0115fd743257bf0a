"""Carry one end of a bar in hooks on the forearms, led by a partner through force alone."""

import math
from dataclasses import replace

import numpy as np

from pliant_core.impedance.posture import commanded_sites, solve_hand_posture
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.link.messages import Cue, Stage
from pliant_core.robot import SIDES, SITES
from pliant_core.tasks.observation import Observation, RunningMean
from pliant_core.tasks.records import Basis, Parameter, Score
from pliant_core.tasks.task import LOAD_CELL, Steps, Task, TaskError, make_goal_score

MAX_DURATION_S, MAX_MEAN_FORCE_N = 25.0, 40.0
OVERTIME_S = 10.0
RESTING_SPEED, REST_S = 0.06, 1.5
"""The partner has arrived when the robot has been slower than this, for this long."""
MIN_LOAD_RATIO, UNLOADED_TIMEOUT_S = 0.3, 0.7
"""The bar counts as dropped when the estimated load stays below this ratio of the expected one this long."""


class Payload(Task):
    name = "payload"
    title = "Shared payload"
    summary = "Carry one end of a bar around a bend, following a partner who leads by force alone."
    parameters = (
        Parameter("mass_kg", 10.0, "The whole bar, of which the robot takes half.", "kg", 6, 16),
        Parameter("distance", 3.0, "In a straight line from start to end.", "m", 0.5, 4),
        Parameter("turn_deg", 45.0, "To the left; negative is to the right.", "°", -90, 90),
        LOAD_CELL,
    )

    def prepare(self) -> None:
        self._load_n = GRAVITY * self.get_numeric_setting("mass_kg") / 2
        self._start: tuple[Array, float, float] | None = None
        """The pelvis' position and yaw, and the time, when the partner began to lead."""
        self._force, self._cell, self._cell_zero = RunningMean(), RunningMean(), RunningMean()
        self._distance = self._turn_deg = self._elapsed_s = 0.0
        self._has_arrived = self._has_dropped = False
        self._zero = np.zeros(3)

    def procedure(self) -> Steps:
        self.set_prompt("arms", "The robot holds out its forearms.", 0.0)
        yield from self.move_to(self._compute_carrying_posture())
        self.set_prompt("tare", "Hands off, while the robot takes its zero.")
        self._zero = (yield from self.average_forces(1.0)).sum(axis=0)
        course = {name: self.get_numeric_setting(name) for name in ("mass_kg", "distance", "turn_deg")}
        prompt = "Ease the bar's handle into both hooks, and keep its far end level."
        yield from self.ask("load", prompt, Stage("bar", self.seed, course))
        yield from self.pause(3.0)
        if self._is_unloaded():
            raise TaskError("the robot does not feel the bar")

        distance, turn_deg = course["distance"], course["turn_deg"]
        bend = f"{abs(turn_deg):g}° to its {'left' if turn_deg > 0 else 'right'}"
        self.set_prompt("carry", f"Lead the robot {distance:g} m, turning {bend}. Then stand still.", 0.1)
        self.request_partner_action(Cue("lead"))
        self.command = replace(self.command, follow=True)
        yield from self._follow_partner(distance)

    def restore_posture(self) -> Steps:
        self.set_prompt("halt", "The robot stops following. Stand still.", 0.95)
        self.request_partner_action(Cue("halt"))
        yield from self.pause(1.5)
        yield from self.ask("unload", "Lift the bar out of the hooks.", Cue("lift"))
        yield from self.pause(2.0)
        self.request_partner_action(Stage())
        yield from self.move_to(self.robot.stance)

    def observe(self, observation: Observation) -> None:
        if self.phase == "tare" and observation.cell_n is not None:
            self._cell_zero.add(observation.cell_n)
        if self.phase in ("load", "carry", "halt") and observation.measures.get("dropped"):
            self._has_dropped = True
        if self.phase != "carry":
            return
        self._start = self._start or (observation.base_position, observation.yaw, self.time_s)
        origin, yaw, started_s = self._start
        self._distance = math.dist(observation.base_position[:2], origin[:2])
        side = math.copysign(1.0, self.get_numeric_setting("turn_deg"))
        self._turn_deg = side * math.degrees(math.remainder(observation.yaw - yaw, math.tau))
        if self._has_arrived:
            return
        self._elapsed_s = self.time_s - started_s
        zero = self._zero if observation.basis == "estimate" else 0.0
        self._force.add(math.hypot(*(observation.force.sum(axis=0) - zero)[:2]))
        if observation.cell_n is not None:
            self._cell.add(abs(observation.cell_n - self._cell_zero.value))
        self._has_arrived = (
            self._distance >= self.get_numeric_setting("distance")
            and self._turn_deg >= self._get_min_turn_deg()
        )

    def scores(self) -> list[Score]:
        basis, has_cell = self.basis, 0 < self._cell.count == self._force.count
        force_basis: Basis = "load cell" if has_cell else basis
        force_n = (self._cell if has_cell else self._force).to_score_value()
        return [
            make_goal_score(
                "distance_m",
                "Distance",
                self._distance,
                "m",
                basis,
                at_least=self.get_numeric_setting("distance"),
            ),
            make_goal_score(
                "turn_deg", "Turn", self._turn_deg, "°", basis, at_least=self._get_min_turn_deg()
            ),
            make_goal_score("time_s", "Time", self._elapsed_s, "s", basis, at_most=MAX_DURATION_S),
            make_goal_score(
                "mean_force_n", "Mean horizontal force", force_n, "N", force_basis, at_most=MAX_MEAN_FORCE_N
            ),
            make_goal_score("drops", "Drops", float(self._has_dropped), "", basis, at_most=0),
        ]

    def _get_min_turn_deg(self) -> float:
        """Return the required turn; a straight course requires none."""
        return abs(self.get_numeric_setting("turn_deg")) or -180.0

    def _compute_carrying_posture(self) -> Array:
        """Return arms raised by what the load will lower them, so that the forearms end up level."""
        command = replace(self.command, posture=self.robot.stance, lean=0.0)
        sites = commanded_sites(self.robot, command)
        for side in SIDES:
            hand, elbow = sites[SITES.index(f"{side}_hand")], sites[SITES.index(f"{side}_elbow")]
            goal = np.array([hand[0], hand[1], elbow[2] + self._load_n / 2 / command.hand_stiffness])
            command = replace(command, posture=solve_hand_posture(self.robot, command, side, goal))
        return np.asarray(command.posture)

    def _is_unloaded(self) -> bool:
        return bool(self._zero[2] - self.compute_net_force()[2] < MIN_LOAD_RATIO * self._load_n)

    def _follow_partner(self, distance: float) -> Steps:
        origin, velocity = self.estimate.base_position.copy(), np.zeros(3)
        resting_s = unloaded_s = 0.0
        for _ in self.iterate_fractions(MAX_DURATION_S + OVERTIME_S):
            yield
            distance_ratio = math.dist(self.estimate.base_position[:2], origin[:2]) / distance
            self.progress = 0.1 + 0.8 * min(distance_ratio, 1.0)
            velocity += self.dt / 0.7 * (self.estimate.base_velocity - velocity)
            resting_s = resting_s + self.dt if math.hypot(*velocity[:2]) < RESTING_SPEED else 0.0
            unloaded_s = unloaded_s + self.dt if self._is_unloaded() else 0.0
            if unloaded_s > UNLOADED_TIMEOUT_S:
                self._has_dropped = True
                raise TaskError("the bar left the hooks")
            if resting_s > REST_S and distance_ratio > 0.8:
                return
