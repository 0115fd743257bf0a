"""Shoves, long pulls, floors, postures and clips. `docs/method.md` defines each figure."""

from collections.abc import Sequence
from functools import partial, reduce
from operator import or_

import numpy as np

from pliant_core.command import JOINTS, LEGS, Command
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY, TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.sites import HAND, PELVIS, SIDES, SOLE, TORSO
from pliant_core.motion.clips import BANDWIDTH_RAD_S, clip_commands
from pliant_core.motion.postures import POSTURES, PostureName, PosturePlayer, plan_posture
from pliant_core.motion.tracking import LinkErrorMeter
from pliant_core.policy.bundle import Bundle, format_posture_key
from pliant_core.robot import Robot
from pliant_core.robot.model import build_model
from pliant_learning.disturbances.motions import LEAD_IN_TICKS, MotionLibrary
from pliant_learning.disturbances.pushes import sample_direction
from pliant_learning.disturbances.settings import MotionSampling
from pliant_learning.evaluation.concurrency import run_concurrently
from pliant_learning.evaluation.setup import START, Conditions, create_batch, run_tick, start_tare_if_due
from pliant_twin.batch.pushes import PushState
from pliant_twin.world.floors import FLOORS, Floor

SHOVES_N_S, SHOVE_S = (45, 60, 90), 0.2
PULLS = {"chest": (TORSO, 130), "hand": (HAND, 100)}
"""The site, and N."""
WALKING_SPEED_M_S, FLOOR_SPEED_M_S = 0.4, 0.5
POSTURE_HOLD_S, HAND_PUSH_N = 6.0, 25.0
MAX_HAND_HEIGHT_RATIO, MIN_LIFT_RATIO, MAX_HEIGHT_ERROR_RATIO, MIN_KNEE_LOAD_RATIO = 0.207, 0.083, 0.04, 0.1
"""The first three are shares of the pelvis' height: 0.2 m, 8 cm and 4 cm on an H1-2. The last is of the weight."""
CLIP_SEGMENT_S = 12.0
type Figures = dict[str, float]


def _count_ticks(duration_s: float) -> int:
    return round(duration_s / TICK_S)


class WholeBodyEvaluation:
    """Each method runs `count` robots per condition, and returns its figures."""

    def __init__(self, robot: Robot, bundle: Bundle, count: int, seed: int, conditions: Conditions) -> None:
        self._robot, self._bundle, self._count, self._conditions = robot, bundle, count, conditions
        self._seed, self._stance = seed, Command().to_vector(robot)
        self._standing_height = build_model(robot)["height"][0]

    def measure_all(self, clips: Sequence[Array] = ()) -> Figures:
        parts = (
            self.measure_disturbances,
            self.measure_floors,
            self.measure_postures,
            partial(self.measure_clips, clips),
        )
        return reduce(or_, run_concurrently(parts))

    def measure_disturbances(self) -> Figures:
        """The share of robots that stay up. Half of the shoved ones walk; the pulled ones stand, with follow off."""
        rng, count = np.random.default_rng([self._seed, 1]), self._count
        cases = {f"shove_{impulse}_pct": (TORSO, impulse / SHOVE_S) for impulse in SHOVES_N_S}
        cases |= {f"pull_{name}_pct": case for name, case in PULLS.items()}
        pushes = PushState.zeros((len(cases), count))
        bearing = 2 * np.pi * (np.arange(count) + rng.uniform(size=pushes.shape)) / count
        site, force_n = np.array(list(cases.values())).T[..., None]
        pushes["site"] = site + (site == HAND) * rng.integers(2, size=pushes.shape)
        pushes["force"][..., 0], pushes["force"][..., 1] = force_n * (np.cos(bearing), np.sin(bearing))
        pushes["force"] *= self._robot.profile.force_scale
        shoves, pulls = np.split(pushes, [len(SHOVES_N_S)])
        shoves["ramp_s"], shoves["hold_s"], shoves["age_s"] = (
            TICK_S,
            SHOVE_S - TICK_S,
            -rng.uniform(2, 2.7, shoves.shape),
        )
        pulls["ramp_s"], pulls["hold_s"], pulls["age_s"] = 1.0, 3.0, -0.3
        commands = np.tile(self._stance, (*pushes.shape, 1))
        commands[: len(SHOVES_N_S), ::2, 0] = WALKING_SPEED_M_S
        tracks = np.broadcast_to(
            commands.reshape(pushes.size, -1), (_count_ticks(6.8), pushes.size, len(self._stance))
        )
        is_up = ~self._simulate_trials(tracks, pushes.ravel(), rng)["fallen"].any(0).reshape(pushes.shape)
        return dict(zip(cases, (100 * is_up.mean(1)).tolist(), strict=True))

    def measure_floors(self) -> Figures:
        """The share of robots that walk for 7 s and stay up."""
        walk = Command(forward=FLOOR_SPEED_M_S).to_vector(self._robot)
        tracks, figures = np.broadcast_to(walk, (_count_ticks(7.0), self._count, len(walk))), {}
        for floor in FLOORS[1:]:
            log = self._simulate_trials(
                tracks, PushState.zeros(self._count), np.random.default_rng([self._seed, 2]), floor
            )
            figures[f"floor_{floor}_pct"] = 100 * float(1 - log["fallen"].any(0).mean())
        return figures

    def measure_postures(self) -> Figures:
        """The share of robots that hold each posture and stand up with no step, and the error of a pushed hand.

        Every second robot is pushed on a hand during the hold's last four seconds.
        """
        names = [name for name in POSTURES if name in self._bundle.manifest.postures]
        if not names:
            return {}
        rng, count = np.random.default_rng([self._seed, 3]), self._count
        plays = {(name, side): self._play_posture(name, side) for name in names for side in SIDES}
        trials = [plays[name, SIDES[index // 2 % 2]] for name in names for index in range(count)]
        tick_count = max(len(track) for track, _ in trials) + _count_ticks(1.0)
        tracks = np.stack(
            [np.pad(track, ((0, tick_count - len(track)), (0, 0)), "edge") for track, _ in trials], 1
        )
        hold_starts = np.array([start for _, start in trials])
        pushes = self._sample_hand_pushes(len(trials), rng)
        is_pushed = np.arange(len(trials)) % count % 2 == 1
        pushes["age_s"], pushes["ramp_s"], pushes["hold_s"] = (
            -hold_starts * TICK_S - 2,
            is_pushed,
            2 * is_pushed,
        )
        log = self._simulate_trials(tracks, pushes, rng)
        has_stayed = ~(log["fallen"].any(0) | (log["stepping"] > 0).any(0))
        ticks = hold_starts + np.arange(_count_ticks(POSTURE_HOLD_S))[:, None]
        hold = {name: values[ticks, np.arange(len(trials))] for name, values in log.items()}
        errors = hold["error"][_count_ticks(4.0) : _count_ticks(5.0), np.arange(len(trials)), pushes["site"]]
        errors_cm, figures = 100 * np.linalg.norm(errors, axis=2).mean(0), {}
        for index, name in enumerate(names):
            rows = slice(index * count, (index + 1) * count)
            is_success = has_stayed[rows] & self._is_posture_held(
                name, {key: item[:, rows] for key, item in hold.items()}
            )
            key = format_posture_key(name, self._conditions.is_calibrated)
            figures[key] = 100 * float(is_success.mean())
            if (is_measured := is_pushed[rows] & has_stayed[rows]).any():
                figures[key.replace("_pct", "_hand_cm")] = float(errors_cm[rows][is_measured].mean())
        return figures

    def measure_clips(self, clips: Sequence[Array]) -> Figures:
        """Play segments of clips, each of one command vector per tick, or else generated ones.

        The link error is from the whole-body reference and, for given clips, also from their own joint angles.
        The segments are then played again with a push on a hand.
        """
        rng, lead_ticks = np.random.default_rng([self._seed, 4]), _count_ticks(2 / BANDWIDTH_RAD_S) + 1
        is_generated = not clips
        if is_generated:
            library = MotionLibrary(self._robot, MotionSampling(posture_probability=0), self._count, rng)
            clips = [library.commands[first + LEAD_IN_TICKS : end] for first, end in library.clips]
        if min(map(len, clips)) <= 2 * lead_ticks:
            raise PliantError(f"A clip to evaluate must last more than {2 * lead_ticks * TICK_S:g} s.")
        tick_count = min(_count_ticks(CLIP_SEGMENT_S), *map(len, clips))
        sources = [clips[index % len(clips)] for index in range(self._count)]
        starts = [
            round((len(clip) - tick_count) * (index + 0.5) / self._count)
            for index, clip in enumerate(sources)
        ]
        segments = np.stack(
            [clip[start : start + tick_count] for clip, start in zip(sources, starts, strict=True)], 1
        )
        tracks = np.stack([clip_commands(self._robot, segment) for segment in segments.swapaxes(0, 1)], 1)
        if "cadence" not in self._bundle.manifest.observation_layout.get("base", {}):
            tracks[..., LEGS] = 0
        # The robot takes up a segment's first pose and speed before the segment starts.
        lead_in = np.repeat(tracks[:1], _count_ticks(2.0), 0)
        lead_in[..., JOINTS.stop :] = 0
        lead_in += (self._stance - lead_in) * np.linspace(1, -0.5, len(lead_in)).clip(0)[:, None, None]
        tracks = np.concatenate([lead_in, tracks])
        log = self._simulate_trials(tracks, PushState.zeros(self._count), rng)
        is_up = ~log["fallen"].any(0)
        figures, meter = {"clip_pct": 100 * float(is_up.mean())}, LinkErrorMeter(self._robot)
        q, played = log["q"][len(lead_in) + lead_ticks :], slice(len(lead_in) + lead_ticks, None)
        references = {
            "reference_error_mm": log["target_q"][played],
            "clip_error_mm": segments[:-lead_ticks, :, JOINTS],
        }
        for name in list(references)[: 1 if is_generated else 2] if is_up.any() else ():
            rows = (angles[::3, is_up].reshape(-1, q.shape[2]) for angles in (q, references[name]))
            figures[name] = 1000 * float(meter.measure_error(*rows).mean())
        return figures | self._measure_pushed_hand(tracks, len(lead_in), rng)

    def _measure_pushed_hand(self, tracks: Array, start_tick: int, rng: np.random.Generator) -> Figures:
        """Push a hand of each robot from `start_tick` on, and return its mean error once the force has settled."""
        pushes = self._sample_hand_pushes(self._count, rng)
        pushes["age_s"], pushes["ramp_s"], pushes["hold_s"] = -start_tick * TICK_S, 1.0, np.inf
        log = self._simulate_trials(tracks[: start_tick + _count_ticks(5.0)], pushes, rng)
        errors = log["error"][start_tick + _count_ticks(2.0) :, np.arange(self._count), pushes["site"]]
        errors_cm = 100 * np.linalg.norm(errors[:, ~log["fallen"].any(0)], axis=2)
        return {"clip_hand_cm": float(errors_cm.mean())} if errors_cm.size else {}

    def _sample_hand_pushes(self, count: int, rng: np.random.Generator) -> Array:
        pushes, force_n = PushState.zeros(count), HAND_PUSH_N * self._robot.profile.force_scale
        pushes["site"] = HAND + rng.integers(2, size=count)
        pushes["force"] = [force_n * sample_direction(rng) for _ in range(count)]
        return pushes

    def _play_posture(self, name: PostureName, side: str) -> tuple[Array, int]:
        """Return the command of each tick, and the tick at which the hold starts."""
        player, rows = PosturePlayer(plan_posture(self._robot, name, Command(), side)), [self._stance] * 50
        while not player.is_at_goal:
            rows.append(player.advance_posture(TICK_S))
        hold_start, player.goal_s = len(rows), 0.0
        rows += rows[-1:] * _count_ticks(POSTURE_HOLD_S)
        while not player.is_at_goal:
            rows.append(player.advance_posture(TICK_S))
        return np.array(rows), hold_start

    def _is_posture_held(self, name: PostureName, hold: dict[str, Array]) -> Array:
        heights = (hold["points"][..., 2] + hold["height"][..., None]) / self._standing_height
        match name:
            case "floor-reach":
                return heights[: _count_ticks(2.0), :, HAND : HAND + 2].min(2).mean(0) < MAX_HAND_HEIGHT_RATIO
            case "one-leg":
                return np.abs(heights[..., SOLE] - heights[..., SOLE + 1]).min(0) > MIN_LIFT_RATIO
            case "kneel":
                return hold["knee_load"].sum(2).mean(0) > MIN_KNEE_LOAD_RATIO * GRAVITY * self._robot.mass
            case "lunge":
                return (
                    np.abs(hold["error"][..., PELVIS, 2]).max(0)
                    < MAX_HEIGHT_ERROR_RATIO * self._standing_height
                )

    def _simulate_trials(
        self, tracks: Array, pushes: Array, rng: np.random.Generator, floor: Floor = "level"
    ) -> dict[str, Array]:
        """Run `tracks`, (ticks, robots, command), after the tare. Return signals of shape (ticks, robots, ...)."""
        simulation, inference = create_batch(
            self._robot, self._bundle, len(pushes), rng, self._conditions, floor
        )
        truth = simulation.truth
        views = {name: truth[name] for name in ("fallen", "height", "error", "knee_load")}
        views |= {"points": truth["pose"]["point"], "stepping": inference.stepping}
        joints = slice(len(self._robot.joints))
        views |= {"q": truth["q"][:, joints], "target_q": truth["targets"]["q"][:, joints]}
        log = {name: np.zeros((len(tracks), *view.shape), np.float32) for name, view in views.items()}
        for tick in range(-START, len(tracks)):
            start_tare_if_due(simulation, self._bundle, tick + START)
            if tick == 0:
                simulation.pushes[:, 0] = pushes
            simulation.pipeline.command[:] = tracks[tick] if tick >= 0 else self._stance
            run_tick(simulation, inference, self._conditions)
            for name, view in views.items() if tick >= 0 else ():
                log[name][tick] = view
        return log
