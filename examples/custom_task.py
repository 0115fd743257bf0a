"""A task with its own scene, settings and scores: a hand holds an elastic band.

pliant run --task-file examples/custom_task.py --task band --lockstep --set tension_n=15
"""

import numpy as np

from pliant_core.interfaces.constants import TICK_S
from pliant_core.link.messages import Stage
from pliant_core.link.truth import Prop
from pliant_core.robot import SITES
from pliant_core.tasks.observation import Observation, RunningMean
from pliant_core.tasks.plugins import TaskPlugin
from pliant_core.tasks.records import Parameter, Score
from pliant_core.tasks.task import Steps, Task, make_goal_score
from pliant_twin.scenes.scene import Scene
from pliant_twin.world.props import make_rope_prop
from pliant_twin.world.pushes import Load
from pliant_twin.world.world import World

SITE = "left_hand"
HAND = SITES.index(SITE)


class Band(Scene):
    """A long band from the hand to the floor below it, whose tension builds up over a second."""

    def __init__(self, settings: dict[str, float], rng: np.random.Generator) -> None:
        self._tension_n, self._age_s = settings["tension_n"], 0.0

    def add_bodies(self, spec: object, world: World) -> None:
        self._anchor = world.data.site(SITE).xpos * (1, 1, 0)

    def compute_loads(self, world: World) -> list[Load]:
        hand = world.data.site(SITE).xpos
        tension_n = self._tension_n * min(self._age_s, 1.0)
        return [(hand, tension_n * (self._anchor - hand) / np.linalg.norm(self._anchor - hand))]

    def apply_forces(self, world: World) -> None:
        self._age_s += TICK_S
        ((position, force),) = self.compute_loads(world)
        world.apply_force(world.model.site(SITE).bodyid[0], position, force)

    def list_props(self, world: World) -> list[Prop]:
        return [make_rope_prop(world.data.site(SITE).xpos, self._anchor)]


class HoldBand(Task):
    name = "band"
    title = "Elastic band"
    summary = "Hold a band's pull with the left hand, and yield to it like a spring."
    parameters = (Parameter("tension_n", 20.0, "The band's tension.", "N", 10, 40),)

    def prepare(self) -> None:
        self._free_m, self._loaded_m = RunningMean(), RunningMean()

    def procedure(self) -> Steps:
        self.set_prompt("free", "Hands off.", 0.0)
        yield from self.pause(1.0)
        band = Stage("band", self.seed, {"tension_n": self.get_numeric_setting("tension_n")})
        yield from self.ask("attach", "Hook the band onto the left hand.", band)
        yield from self.pause(3.0)
        self.set_prompt("hold", "The robot holds the band.", 0.6)
        yield from self.pause(2.0)

    def restore_posture(self) -> Steps:
        yield from self.ask("detach", "Take the band off.", Stage())

    def observe(self, observation: Observation) -> None:
        if mean := {"free": self._free_m, "hold": self._loaded_m}.get(self.phase):
            mean.add(observation.site_position[HAND, 2])

    def scores(self) -> list[Score]:
        expected_cm = 100 * self.get_numeric_setting("tension_n") / self.command.hand_stiffness
        sag_cm = 100 * float(self._free_m.value - self._loaded_m.value) if self._loaded_m.count else None
        error_cm = None if sag_cm is None else abs(sag_cm - expected_cm)
        return [
            Score("sag_cm", "Sag", sag_cm, "cm", basis=self.basis),
            make_goal_score("sag_error_cm", "Distance from f / K", error_cm, "cm", self.basis, at_most=1.5),
        ]


band_plugin = TaskPlugin(HoldBand, scenes={"band": Band})
