"""Paired rollouts, one pushed and one not, on randomised robots with full-body collisions."""

from dataclasses import dataclass, replace

import numpy as np

from pliant_core.command import RANGES, SQUAT, UPRIGHT_SQUAT, Command
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import HIP, PELVIS, SITE_COUNT
from pliant_core.policy.bundle import Bundle
from pliant_core.robot import SITES, Robot
from pliant_learning.disturbances.commands import sample_posture, sample_stiffness
from pliant_learning.disturbances.pushes import sample_direction
from pliant_learning.evaluation.setup import (
    DEFAULT_CONDITIONS,
    START,
    Conditions,
    create_batch,
    run_tick,
    start_tare_if_due,
)
from pliant_twin.batch.pushes import PushState

SITE_KINDS = ("hand", "elbow", "torso", "pelvis", "hip", "knee")
FORCE_RANGES_N = {"hand": (10, 45), "elbow": (10, 60)}
DEFAULT_FORCE_RANGE_N, LOAD_RANGE_N = (30, 100), (100, 250)
MOTIONS = ("stand", "walk", "stand", "squat", "stand", "arms")
PUSH_START, HOLD_START, HOLD_END, END = 300, 400, 700, 850
"""Ticks. A push is ramp, hold and release."""
COMMAND_INTERVAL_TICKS = 200
"""Ticks between new squat depths or arm postures."""


@dataclass(frozen=True)
class Trial:
    """One pair of rollouts. Each command lasts `COMMAND_INTERVAL_TICKS` ticks, and the last stays."""

    site: int
    force: Array
    commands: tuple[Command, ...]
    motion: str = "stand"

    @property
    def kind(self) -> str:
        return SITES[self.site].split("_")[-1]


def sample_trials(robot: Robot, count: int, rng: np.random.Generator) -> list[Trial]:
    trials = []
    for index in range(count):
        turn, kind = index // len(SITE_KINDS), SITE_KINDS[index % len(SITE_KINDS)]
        site = SITES.index(kind if kind in SITES else f"{rng.choice(['left', 'right'])}_{kind}")
        force = rng.uniform(*FORCE_RANGES_N.get(kind, DEFAULT_FORCE_RANGE_N)) * sample_direction(rng)
        if kind == "pelvis" and rng.uniform() < 0.5:
            force = np.array([0, 0, -rng.uniform(*LOAD_RANGE_N)])
        motion = MOTIONS[(turn + index % len(SITE_KINDS)) % len(MOTIONS)]
        standing = Command(follow=bool(rng.uniform() < 0.5), **sample_stiffness(rng))
        commands = [standing]
        if motion == "walk":
            forward, sideways, turning = (
                rng.uniform(*RANGES[name]) for name in ("forward", "sideways", "turn")
            )
            commands = [replace(standing, forward=forward, sideways=sideways, turn=turning)]
        elif motion == "squat":
            commands = [
                replace(standing, squat=rng.uniform(0.1, UPRIGHT_SQUAT) * (1 - k % 2)) for k in range(3)
            ]
        elif motion == "arms":
            commands = [replace(standing, posture=sample_posture(robot, rng)) for _ in range(3)]
        clipped = tuple(command.clip_to_ranges(robot) for command in commands)
        trials.append(Trial(site, force * robot.profile.force_scale, clipped, motion))
    return trials


def run_trials(
    robot: Robot,
    bundle: Bundle,
    trials: list[Trial],
    rng: np.random.Generator,
    conditions: Conditions = DEFAULT_CONDITIONS,
) -> dict[str, Array]:
    """Return signals as (ticks, 2, trials, ...) arrays: the pushed rollouts, then the unpushed."""
    count, joints = len(trials), len(robot.joints)
    simulation, inference = create_batch(robot, bundle, 2 * count, rng, conditions, paired=True)
    pipeline, truth = simulation.pipeline, simulation.truth
    pushes = PushState.zeros(count)
    pushes["site"], pushes["force"] = [trial.site for trial in trials], [trial.force for trial in trials]
    pushes["age_s"], pushes["ramp_s"] = -PUSH_START * TICK_S, (HOLD_START - PUSH_START) * TICK_S
    pushes["hold_s"] = (HOLD_END - HOLD_START) * TICK_S
    simulation.pushes[:count, 0] = pushes
    views = {
        "position": truth["pose"]["point"][:, :SITE_COUNT],
        "error": truth["error"],
        "commanded": truth["targets"]["commanded"],
        "squat": truth["targets"]["command"][:, SQUAT],
        "height": truth["height"],
        "tau": truth["tau"][:, :joints],
        "force": truth["wrench"][..., :3],
        "estimate": pipeline.state["wrench"]["filtered"][..., :3],
        "force_std": pipeline.state["wrench"]["force_std"],
        "shift": pipeline.state["tank"]["shift"],
        "latent": inference.latent,
        "fallen": truth["fallen"],
    }
    log = {name: np.zeros((END, *view.shape), np.float32) for name, view in views.items()}
    for tick in range(END):
        start_tare_if_due(simulation, bundle, tick)
        if tick >= START and (tick - START) % COMMAND_INTERVAL_TICKS == 0:
            step = (tick - START) // COMMAND_INTERVAL_TICKS
            commands = [
                trial.commands[min(step, len(trial.commands) - 1)].to_vector(robot) for trial in trials
            ]
            pipeline.command[:] = commands * 2
        run_tick(simulation, inference, conditions)
        for name, view in views.items():
            log[name][tick] = view
    signals = {name: values.reshape(END, 2, count, *values.shape[2:]) for name, values in log.items()}
    return signals | {"off_command": _compute_command_error(signals, pipeline.models["height"][0])}


def _compute_command_error(signals: dict[str, Array], stance_height: float) -> Array:
    """Return each site's position minus its command. A leg's command is its position in the unpushed rollout."""
    error = signals["position"] - signals["commanded"]
    error[..., HIP : HIP + 4, :] = (signals["position"] - signals["position"][:, 1:])[..., HIP : HIP + 4, :]
    error[..., PELVIS, :] = 0
    error[..., PELVIS, 2] = signals["height"] - (stance_height - signals["squat"])
    return error
