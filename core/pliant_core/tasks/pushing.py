"""Ramp, hold and release a push at each chosen site, standing or walking, and report the stiffness."""

from dataclasses import dataclass, field, replace

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.link.messages import Push
from pliant_core.robot import SITES
from pliant_core.tasks.observation import Observation, RunningMean
from pliant_core.tasks.records import Basis, Parameter, Score
from pliant_core.tasks.task import LOAD_CELL, PARTNER, Steps, Task, TaskError, make_goal_score

RAMP_S = 1.0
WINDOW_S = 1.4
"""Two gait cycles, so that the sway of walking averages out."""
MIN_FORCE_RATIO = 0.4
"""The fraction of the requested force at which a push is detected."""
MIN_DISPLACEMENT_M = 0.002

COMMON_PARAMETERS: tuple[Parameter, ...] = (
    Parameter("sites", "left_hand,right_elbow,torso,pelvis", "Where to push.", choices=SITES, several=True),
    Parameter("arm_force_n", 25.0, "The push at a hand or an elbow.", "N", 5, 60),
    Parameter("body_force_n", 40.0, "The level push at the torso, a hip or a knee.", "N", 10, 120),
    Parameter("load_n", 100.0, "The downward push at the pelvis.", "N", 20, 300),
    Parameter("hold_s", 2.5, "How long each push is held.", "s", 2.4, 20),
    LOAD_CELL,
)


@dataclass
class WindowMeans:
    """Means over the interval before a push, or over its hold."""

    force: RunningMean = field(default_factory=RunningMean)
    position: RunningMean = field(default_factory=RunningMean)
    cell: RunningMean = field(default_factory=RunningMean)

    def has_cell(self) -> bool:
        return self.cell.count == self.force.count


@dataclass
class SitePush:
    """One site's push and its measurements."""

    site: str
    force: Array
    before: WindowMeans = field(default_factory=WindowMeans)
    held: WindowMeans = field(default_factory=WindowMeans)

    @property
    def is_on_arm(self) -> bool:
        return self.site.endswith(("hand", "elbow"))

    def has_cell(self) -> bool:
        return self.before.has_cell() and self.held.has_cell()

    def compute_force_and_stiffness(self) -> tuple[float | None, float | None]:
        """Return the force's magnitude in N, and its ratio to the displacement along it in N/m."""
        if not self.held.force.count:
            return None, None
        force = self.held.force.value - self.before.force.value
        direction = force / max(np.linalg.norm(force), 1e-9)
        magnitude = (
            abs(self.held.cell.value - self.before.cell.value) if self.has_cell() else force @ direction
        )
        displacement = (self.held.position.value - self.before.position.value) @ direction
        return float(magnitude), float(
            magnitude / displacement
        ) if displacement > MIN_DISPLACEMENT_M else None


class PushStanding(Task):
    name = "push-standing"
    title = "Push, standing"
    summary = "Ramp, hold and release a push at each chosen site, and report the realised stiffness."
    parameters = COMMON_PARAMETERS
    push_timeout_s = 30.0
    """The timeout for a person's push."""

    def prepare(self) -> None:
        rng = np.random.default_rng([self.seed, 2])
        self._pushes = [
            SitePush(site, self._sample_force(site, rng)) for site in str(self.settings["sites"]).split(",")
        ]
        self._active_window: tuple[SitePush, WindowMeans] | None = None

    def get_speed(self, index: int) -> float:
        """Return the forward speed during a push."""
        return 0.0

    def procedure(self) -> Steps:
        yield from self.move_to()
        for index, push in enumerate(self._pushes):
            self.progress, site_label = index / len(self._pushes), push.site.replace("_", " ")
            yield from self.ask("ready", f"Stand by to push the {site_label}, but do not touch it yet.")
            if speed := self.get_speed(index):
                self.set_prompt(
                    "walk", f"The robot walks {'forward' if speed > 0 else 'backward'}. Hands off."
                )
                self.command = replace(self.command, forward=speed)
                yield from self.pause(1.5)
            yield from self._run_push(push, site_label)
            self.command = replace(self.command, forward=0.0)
            yield from self.pause(0.8)

    def restore_posture(self) -> Steps:
        self._active_window = None
        self.request_partner_action(Push(PARTNER, ramp_s=RAMP_S))
        self.set_prompt("rest", "Hands off.")
        for _ in self.iterate_fractions(3.0):
            if self.estimate.stepping[0]:
                yield

    def observe(self, observation: Observation) -> None:
        if not self._active_window:
            return
        push, window = self._active_window
        if push.site == "pelvis":  # Its spring is vertical, and responds to the net force.
            window.force.add(observation.force.sum(axis=0) * (0, 0, 1))
            window.position.add(observation.base_position * (0, 0, 1))
        else:
            site = SITES.index(push.site)
            window.force.add(observation.force[site] if push.is_on_arm else observation.force.sum(axis=0))
            window.position.add(observation.site_position[site])
        if observation.cell_n is not None:
            window.cell.add(observation.cell_n)

    def scores(self) -> list[Score]:
        scores, held_count = [], 0
        for push in self._pushes:
            (force, stiffness), label = (
                push.compute_force_and_stiffness(),
                push.site.replace("_", " ").capitalize(),
            )
            basis: Basis = "load cell" if force is not None and push.has_cell() else self.basis
            held_count += force is not None and force >= MIN_FORCE_RATIO * float(np.linalg.norm(push.force))
            scores.append(Score(f"{push.site}_force_n", f"{label} force", force, "N", basis=basis))
            if push.is_on_arm or push.site == "pelvis":
                commanded = self.command.hand_stiffness if push.is_on_arm else self.command.pelvis_stiffness
                label = f"{label} stiffness ({commanded:.0f} asked)"
                scores.append(Score(f"{push.site}_stiffness_n_m", label, stiffness, "N/m", basis=basis))
        return [
            make_goal_score("pushes", "Pushes held", held_count, "", self.basis, at_least=len(self._pushes)),
            *scores,
        ]

    def _sample_force(self, site: str, rng: np.random.Generator) -> Array:
        """Return the simulated partner's force. A person chooses the direction for themselves."""
        if site == "pelvis":
            return np.array([0.0, 0.0, -self.get_numeric_setting("load_n")])
        direction, is_on_arm = rng.normal(size=3), site.endswith(("hand", "elbow"))
        if not site.endswith("hand"):  # An elbow cannot yield along its upper arm.
            direction[2] = 0.0
        if is_on_arm:  # Away from the trunk, which would stop the arm.
            direction[1] = abs(direction[1]) * (1 if site.startswith("left") else -1)
        return (
            direction
            / np.linalg.norm(direction)
            * self.get_numeric_setting("arm_force_n" if is_on_arm else "body_force_n")
        )

    def _run_push(self, push: SitePush, site_label: str) -> Steps:
        magnitude = float(np.linalg.norm(push.force))
        self.set_prompt("zero", "Hands off, while the robot takes its zero.")
        self._active_window = push, push.before
        zero = yield from self.average_forces(WINDOW_S)
        self._active_window = None

        direction_text = "straight down" if push.site == "pelvis" else "in one direction"
        self.set_prompt(
            "ramp", f"Push the {site_label} {direction_text}, building up to about {magnitude:.0f} N."
        )
        self.request_partner_action(Push(PARTNER, push.site, force=tuple(push.force.tolist()), ramp_s=RAMP_S))
        for _ in self.iterate_fractions(self.push_timeout_s):
            if np.linalg.norm(self.compute_net_force() - zero.sum(axis=0)) > MIN_FORCE_RATIO * magnitude:
                break
            yield
        else:
            raise TaskError(f"no push was felt at the {site_label} within {self.push_timeout_s:g} s")
        yield from self.pause((1 - MIN_FORCE_RATIO) * RAMP_S)

        self.set_prompt("hold", "Hold that force steady.")
        yield from self.pause(self.get_numeric_setting("hold_s") - WINDOW_S)
        self._active_window = push, push.held
        yield from self.pause(WINDOW_S)
        self._active_window = None

        self.set_prompt("release", "Let go gently.")
        self.request_partner_action(Push(PARTNER, ramp_s=RAMP_S))
        yield from self.pause(1.5 * RAMP_S)


class PushWalking(PushStanding):
    name = "push-walking"
    title = "Push, walking"
    summary = "The same pushes while the robot walks, forward for one site and back for the next."
    parameters = (*COMMON_PARAMETERS, Parameter("speed", 0.3, "The walking speed.", "m/s", 0.1, 0.4))
    push_timeout_s = 4.0

    def get_speed(self, index: int) -> float:
        return self.get_numeric_setting("speed") * (-1) ** index
