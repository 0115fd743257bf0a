"""The evaluation's three pictures."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from pliant_core.command import RANGES, Command
from pliant_core.files import write_atomically
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import HAND, PELVIS
from pliant_core.policy.bundle import Bundle
from pliant_core.robot import Robot
from pliant_learning.disturbances.contact_class import CLASSES
from pliant_learning.disturbances.pushes import sample_direction
from pliant_learning.evaluation.latent import LatentProbe
from pliant_learning.evaluation.protocol import HOLD_END, HOLD_START, Trial, run_trials
from pliant_learning.evaluation.setup import START

COLOURS = ("#999999", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
TSNE_POINTS = 2500
PELVIS_FORCE_N = (-70.0, 0.0, -120.0)
STIFFNESS_COUNT, REPEAT_COUNT = 5, 4


def plot_latent(probe: LatentProbe, path: Path, rng: np.random.Generator) -> None:
    rows = rng.permutation(len(probe.latents))[:TSNE_POINTS]
    points = TSNE(random_state=0, max_iter=500).fit_transform(probe.latents[rows])
    figure = Figure((6, 4.5), layout="constrained")
    axes = figure.subplots()
    for index, name in enumerate(CLASSES):
        x, y = points[probe.classes[rows] == index].T
        axes.scatter(x, y, s=5, color=COLOURS[index], label=name)
    axes.set(title=f"t-SNE of {len(rows)} force latents, drawn at random", xticks=[], yticks=[])
    figure.legend(loc="outside right center", markerscale=3)
    _save_figure(figure, path)


def plot_torque(robot: Robot, bundles: dict[str, Bundle], path: Path, seed: int) -> None:
    force = np.multiply(PELVIS_FORCE_N, robot.profile.force_scale)
    trial = Trial(PELVIS, force, (Command(follow=True).clip_to_ranges(robot),))
    figure = Figure((8, 6), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True)
    for index, (name, bundle) in enumerate(bundles.items()):
        signals = run_trials(robot, bundle, [trial], np.random.default_rng(seed))
        upright = np.flatnonzero(~np.logical_or.accumulate(signals["fallen"][:, 0, 0]))[START:]
        share = (np.abs(signals["tau"][upright, 0, 0]) / robot.torque_limit)[:, robot.legs.ravel()].max(1)
        label = name + (" (fell)" if signals["fallen"][:, 0, 0].any() else "")
        top.plot(upright * TICK_S, 100 * share, color=COLOURS[1 + index % 6], label=label, lw=1)
        bottom.plot(upright * TICK_S, signals["height"][upright, 0, 0], color=COLOURS[1 + index % 6], lw=1)
    for axes in (top, bottom):
        axes.axvspan(HOLD_START * TICK_S, HOLD_END * TICK_S, color="#eeeeee", zorder=0)
    top.axhline(90, color="black", ls=":", lw=1)
    title = f"{-force[0]:.0f} N backward and {-force[2]:.0f} N down on the pelvis, follow on (hold shaded)"
    top.set(ylabel="peak leg torque, % of limit", title=title)
    bottom.set(ylabel="pelvis height, m", xlabel="time, s")
    figure.legend(loc="outside lower center", fontsize="small")
    _save_figure(figure, path)


def plot_stiffness(robot: Robot, bundle: Bundle, path: Path, rng: np.random.Generator) -> None:
    """Realised stiffness is the force over the displacement along it, in the last second of the hold."""
    figure, scale = Figure((8, 4), layout="constrained"), robot.profile.force_scale
    for axes, name, site in zip(
        figure.subplots(1, 2), ("hand_stiffness", "pelvis_stiffness"), (HAND, PELVIS), strict=True
    ):
        commanded = np.repeat(np.linspace(*RANGES[name], STIFFNESS_COUNT), REPEAT_COUNT)
        forces = scale * np.array(
            [20 * sample_direction(rng) if site == HAND else (0, 0, -150) for _ in commanded]
        )
        values: list[Any] = commanded.tolist()
        commands = [Command(**{name: value}).clip_to_ranges(robot) for value in values]
        trials = [Trial(site, force, (command,)) for force, command in zip(forces, commands, strict=True)]
        error = run_trials(robot, bundle, trials, rng)["off_command"][
            HOLD_END - 100 : HOLD_END, :, :, site
        ].mean(0)
        realised = np.sum(forces**2, axis=1) / np.sum(forces * (error[0] - error[1]), axis=1)
        axes.plot(RANGES[name], RANGES[name], color="black", ls=":", lw=1)
        axes.scatter(commanded, realised, s=14, color=COLOURS[1])
        axes.set(title=name.replace("_", " "), xlabel="commanded, N/m", ylabel="realised, N/m")
    _save_figure(figure, path)


def _save_figure(figure: Figure, path: Path) -> None:
    with write_atomically(path, replace=True) as temporary:
        figure.savefig(temporary, dpi=110)
