"""Squat with a weight hung from the pelvis, and weigh it."""

from dataclasses import replace

import numpy as np

from pliant_core.command import UPRIGHT_SQUAT
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import DEFAULT_SETTINGS
from pliant_core.interfaces.sites import PELVIS
from pliant_core.interfaces.uncertainty import INTERVAL_FACTOR
from pliant_core.link.messages import Cue, Stage
from pliant_core.robot.model import build_model
from pliant_core.tasks.observation import Observation, RunningMean
from pliant_core.tasks.records import Parameter, Score
from pliant_core.tasks.task import Steps, Task, TaskError, compute_smoothstep, make_goal_score

SATURATION_RATIO = 0.9
"""Of a joint's torque limit."""
DEPTH_TOLERANCE = 0.01
"""m by which a squat may fall short and still count."""
PAYLOAD_TOLERANCE_KG = 1.0
"""The estimate passes within this, or within its own 95% interval where that is wider."""
TRIM_GAIN = 1.5
"""1/s, the integral gain from the depth error to the commanded depth."""


class Squat(Task):
    name = "squat"
    title = "Loaded squat"
    summary = "Squat with a weight hung from the pelvis, without saturating a joint, and weigh it."
    parameters = (
        Parameter("mass_kg", 10.0, "The weight's true mass.", "kg", 1, 25),
        Parameter("depth", 0.2, "Below the loaded stance.", "m", 0.05, 0.22),
        Parameter("repeats", 5, "How many squats.", "", 1, 50),
        Parameter("stroke_s", 1.6, "The time down, and the time up.", "s", 1, 6),
    )

    def prepare(self) -> None:
        self._payload_kg, self._saturated, self._top = RunningMean(), RunningMean(), RunningMean()
        self._interval_kg = RunningMean()
        self._depths: list[float] = []
        self._zero_n = 0.0
        max_depth = DEFAULT_SETTINGS.impedance.sink_ratio * float(build_model(self.robot)["height"][0])
        sag = GRAVITY * self.get_numeric_setting("mass_kg") / self.command.pelvis_stiffness
        if sag + self.get_numeric_setting("depth") > max_depth:
            raise PliantError(
                f"The legs sink {max_depth:.2f} m at most, and the load takes {sag:.2f} m of that. "
                "Choose less depth, less mass or a stiffer pelvis."
            )

    def procedure(self) -> Steps:
        mass_kg, depth, repeats = (
            self.get_numeric_setting("mass_kg"),
            self.get_numeric_setting("depth"),
            int(self.get_numeric_setting("repeats")),
        )
        self.set_prompt("tare", "Hands off, while the robot takes its zero.", 0.0)
        yield from self.move_to()
        self._zero_n = (yield from self.average_forces(1.5))[:, 2].sum()
        weight = Stage("weight", self.seed, {"mass_kg": mass_kg})
        yield from self.ask("load", f"Ease {mass_kg:g} kg onto the pelvis' hook, and let go.", weight)
        yield from self.pause(3.0)

        self.set_prompt("weigh", "Hands off, while the robot weighs the load.", 0.1)
        yield from self.pause(1.5)
        if (estimated_kg := float(self._payload_kg.value)) < 0.3 * mass_kg:
            raise TaskError(f"the robot feels {estimated_kg:.1f} kg, not {mass_kg:g} kg")
        top, commanded_depth = self.estimate.base_position[2], depth
        for repeat in range(repeats):
            self._depths.append(0.0)
            self.set_prompt(
                "squat", f"Squat {repeat + 1} of {repeats}. Stay clear.", 0.15 + 0.8 * repeat / repeats
            )
            yield from self._squat_to(commanded_depth)
            yield from self.pause(0.5)
            for _ in self.iterate_fractions(1.5):
                depth_error = depth - (top - self.estimate.base_position[2])
                if depth_error < DEPTH_TOLERANCE / 4:
                    break
                commanded_depth = min(commanded_depth + TRIM_GAIN * depth_error * self.dt, UPRIGHT_SQUAT)
                self.command = replace(self.command, squat=commanded_depth)
                yield
            yield from self._squat_to(0.0)
            yield from self.pause(0.5)

    def restore_posture(self) -> Steps:
        yield from self.ask("unload", "Lift the weight off.", Cue("lift"))
        yield from self.pause(2.0)

    def observe(self, observation: Observation) -> None:
        if self.phase == "weigh":
            self._top.add(observation.base_position[2])
            self._payload_kg.add((self._zero_n - self.compute_net_force()[2]) / GRAVITY)
            self._interval_kg.add(INTERVAL_FACTOR * self.estimate.force_std[PELVIS, 2] / GRAVITY)
        elif self.phase == "squat":
            self._depths[-1] = max(self._depths[-1], float(self._top.value - observation.base_position[2]))
            self._saturated.add(np.abs(self.sensors.tau) > SATURATION_RATIO * self.robot.torque_limit)

    def scores(self) -> list[Score]:
        full_count = sum(
            depth >= self.get_numeric_setting("depth") - DEPTH_TOLERANCE for depth in self._depths
        )
        deepest_cm = 100 * max(self._depths) if self._depths else None
        payload_kg, saturation_ratios = self._payload_kg.to_score_value(), self._saturated.value
        error_kg = None if payload_kg is None else abs(payload_kg - self.get_numeric_setting("mass_kg"))
        worst = f" ({self.robot.joints[saturation_ratios.argmax()]})" if saturation_ratios.any() else ""
        saturation = 100 * float(saturation_ratios.max()) if self._saturated.count else None
        interval_kg = self._interval_kg.to_score_value()
        tolerance_kg = max(PAYLOAD_TOLERANCE_KG, round(interval_kg or 0.0, 1))
        return [
            make_goal_score(
                "squats",
                "Full squats",
                full_count,
                "",
                self.basis,
                at_least=self.get_numeric_setting("repeats"),
            ),
            Score("depth_cm", "Deepest squat", deepest_cm, "cm", basis=self.basis),
            make_goal_score(
                "saturation_pct", f"Time saturated{worst}", saturation, "%", "sensors", at_most=1
            ),
            Score("payload_kg", "Estimated payload", payload_kg, "kg"),
            Score("payload_interval_kg", "Its 95% interval, ±", interval_kg, "kg"),
            make_goal_score(
                "payload_error_kg", "Payload error", error_kg, "kg", "estimate", at_most=tolerance_kg
            ),
        ]

    def _squat_to(self, squat: float) -> Steps:
        start = self.command.squat
        for fraction in self.iterate_fractions(self.get_numeric_setting("stroke_s")):
            self.command = replace(self.command, squat=start + compute_smoothstep(fraction) * (squat - start))
            yield
