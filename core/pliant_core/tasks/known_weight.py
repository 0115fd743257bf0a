"""Hang a known weight on the robot, to learn how far its force estimate can be trusted today."""

import numpy as np

from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.messages import Push
from pliant_core.robot import SITES
from pliant_core.tasks.observation import Observation
from pliant_core.tasks.records import Parameter, Score
from pliant_core.tasks.task import PARTNER, Steps, Task, make_goal_score

MAX_ARM_MASS_KG = 4.5
ALLOWED_SITES = ("left_hand", "right_hand", "left_elbow", "right_elbow", "torso", "pelvis")


class KnownWeight(Task):
    name = "known-weight"
    title = "Known-weight check"
    summary = "Hang a weighed mass at a site, and see how far the force estimate can be trusted today."
    parameters = (
        Parameter("site", "left_hand", "Where the weight hangs.", choices=ALLOWED_SITES),
        Parameter("mass_kg", 2.0, "The weight's true mass.", "kg", 0.5, 25),
        Parameter("tolerance_n", 5.0, "The error that is acceptable.", "N", 1, 30),
    )

    def prepare(self) -> None:
        self._site = str(self.settings["site"])
        if self._site.endswith(("hand", "elbow")) and self.get_numeric_setting("mass_kg") > MAX_ARM_MASS_KG:
            raise PliantError(f"An arm takes at most {MAX_ARM_MASS_KG:g} kg; hang more from the pelvis.")
        self._results: dict[str, float] = {}

    def procedure(self) -> Steps:
        mass_kg, site_label = self.get_numeric_setting("mass_kg"), self._site.replace("_", " ")
        self.set_prompt("zero", "Hands off, while the robot takes its zero.", 0.0)
        yield from self.pause(0.5)
        zero = yield from self.average_forces(1.5)
        weight = Push(PARTNER, self._site, mass_kg=mass_kg, ramp_s=1.0)
        yield from self.ask("load", f"Ease {mass_kg:g} kg onto the {site_label}, and let go.", weight)
        self.set_prompt("weigh", "Hands off, while the robot weighs it.", 0.3)
        yield from self.pause(2.5)
        loaded_forces = yield from self.average_forces(2.0)
        # Joint torques cannot distinguish sites on the trunk, so the net force is used there.
        is_on_trunk = self._site in ("torso", "pelvis")
        is_loaded_site = np.array([is_on_trunk or site == self._site for site in SITES])
        change = (loaded_forces - zero)[is_loaded_site].sum(axis=0)
        self._results = {
            "estimated_kg": float(-change[2] / GRAVITY),
            "error_n": float(
                np.linalg.norm(
                    loaded_forces[is_loaded_site].sum(axis=0) + np.array([0, 0, GRAVITY * mass_kg])
                )
            ),
            "zero_n": float(np.linalg.norm(zero[is_loaded_site].sum(axis=0))),
        }
        if not is_on_trunk:
            self._results["stray_n"] = float(
                np.linalg.norm((loaded_forces - zero)[~is_loaded_site], axis=1).max()
            )

    def restore_posture(self) -> Steps:
        self.progress = 0.8
        yield from self.ask("unload", "Lift the weight off.", Push(PARTNER, ramp_s=1.0))
        yield from self.pause(1.5)

    def observe(self, observation: Observation) -> None:
        """Do nothing: `mass_kg` is the ground truth, on the twin as on hardware."""

    def scores(self) -> list[Score]:
        get_result = self._results.get
        return [
            Score("estimated_kg", "Estimated mass", get_result("estimated_kg"), "kg"),
            make_goal_score(
                "error_n",
                "Force error",
                get_result("error_n"),
                "N",
                "estimate",
                at_most=self.get_numeric_setting("tolerance_n"),
            ),
            Score("zero_n", "Force felt with no load", get_result("zero_n"), "N"),
            Score("stray_n", "Largest force felt elsewhere", get_result("stray_n"), "N"),
        ]

    def describe_outcome(self) -> str:
        max_error_n = np.ceil(max(self._results["error_n"], self._results["zero_n"]))
        return f"passed: trust the estimate at the {self._site.replace('_', ' ')} to about {max_error_n:g} N"
