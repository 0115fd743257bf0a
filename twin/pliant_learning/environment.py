"""The learning environment on a batch simulation: episodes, sampled commands and pushes, and rewards."""

from pathlib import Path

import numpy as np

from pliant_core.command import BANDWIDTH, FOLLOW, LEAN, SQUAT, Command
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.settings import DEFAULT_SETTINGS
from pliant_core.interfaces.sites import HIP, PELVIS, SITE_COUNT, SOLE, TORSO
from pliant_core.policy.observation_terms import FORCE_UNIT
from pliant_core.robot import Robot
from pliant_core.robot.calibration import load_calibration
from pliant_learning.config import TrainingConfig
from pliant_learning.disturbances.commands import sample_command
from pliant_learning.disturbances.motions import MotionLibrary, MotionPlayback
from pliant_learning.disturbances.playback import Playback
from pliant_learning.disturbances.pushes import PushSampler, sample_direction
from pliant_learning.recorded import RecordedData
from pliant_learning.reset_states import RETRY_TICKS, ResetStateBuffer
from pliant_learning.rewards.privileged import PRIVILEGED_MIRROR, write_privileged_inputs
from pliant_learning.rewards.reference_gap import ReferenceGap
from pliant_learning.rewards.table import RewardFunction, load_custom_terms
from pliant_twin.batch.simulation import BatchSimulation

TARE_TICK = 60
RECOVERY_TICKS = 160
"""An episode goes on this long after a step has ended its posture."""
ROBOTS_PER_MOTION, MOTION_COUNT_RANGE = 3, (4, 48)
IDLE_S = 2.0
"""The duration of a sample without any push."""
_ARMS = np.arange(SITE_COUNT) < HIP
_ALL = np.ones(SITE_COUNT, bool)
PUSHED_SITES = {
    "full": _ALL,
    "no-pelvis": np.arange(SITE_COUNT) != PELVIS,
    "stiff": _ALL,
    "upper-body": _ARMS,
}
YIELDING_SITES = {"full": _ALL, "no-pelvis": _ALL, "stiff": ~_ALL, "upper-body": _ARMS}


class Environment:
    """`config.robots` robots. Each tick: run the stages of `simulation.pipeline`, then `step`."""

    def __init__(
        self, robot: Robot, config: TrainingConfig, recorded: RecordedData, seed: int, threads: int = 1
    ) -> None:
        count, variant = config.robots, config.variant
        self.robot, self.settings, self.rng = robot, config.disturbances, np.random.default_rng(seed)
        self.simulation = simulation = BatchSimulation(
            robot,
            count,
            self.rng,
            settings=config.control or DEFAULT_SETTINGS,
            ranges=config.randomisation,
            twin=load_calibration(Path(config.twin), robot) if config.twin else None,
            track_dither=True,
            threads=threads,
        )
        simulation.truth["yielding"] = YIELDING_SITES[variant]
        simulation.pipeline.state["wrench"]["confidence"] = YIELDING_SITES[variant]
        self.push_sampler = PushSampler(robot, self.settings.pushes, PUSHED_SITES[variant], self.rng)
        self.playback = Playback(recorded, config.recorded_share, self.settings.pushes.max_load_n, simulation)
        motion_count = int(np.clip(count // ROBOTS_PER_MOTION, *MOTION_COUNT_RANGE))
        library = MotionLibrary(robot, self.settings.motions, motion_count, self.rng)
        self.motions = MotionPlayback(library, simulation.pipeline.command)
        self.is_posture_episode = np.zeros(count, bool)
        self.reference_gap = ReferenceGap(simulation)
        self.rewards = RewardFunction(simulation, config.rewards, load_custom_terms(config.reward_files))
        self.estimate_bias = np.zeros((count, SITE_COUNT, 6), np.float32)
        """To be added to the wrench head's output."""
        self.tick = 0
        self.fall_count = 0
        """Excludes falls during retries."""
        self.lost_posture_count = 0
        self.episode_ticks = max(round(self.settings.episode_s / TICK_S), 1)
        self._privileged_input = np.zeros((count, len(PRIVILEGED_MIRROR)), np.float32)
        self._foot_size = 2.1 * np.array(robot.profile.feet["left"].half_size)
        self._ticks_to_command, self._ticks_to_pushes, self._ticks_to_timeout, self._age_ticks = np.zeros(
            (4, count), int
        )
        self._restart_ticks, self._tare_ticks = np.zeros(count, int), simulation.pipeline.tare_ticks
        own_arrays = [self.rewards.state, self.estimate_bias, self._ticks_to_command, self._ticks_to_pushes]
        own_arrays += [self.motions.row, self.motions.end_row]
        self.reset_states = ResetStateBuffer(
            simulation.episode_arrays + own_arrays,
            config.schedule.retry_count,
            config.schedule.max_retry_share,
        )
        self._start_episodes(np.arange(count))
        self._ticks_to_timeout[:] = self.rng.integers(1, self.episode_ticks + 1, count)

    def build_privileged_input(self) -> Array:
        """Return a live view of what only the critic sees."""
        simulation = self.simulation
        write_privileged_inputs(
            simulation.pipeline.models,
            simulation.truth,
            self.rewards.state,
            simulation.hardware.delay_ticks,
            self._privileged_input,
        )
        return self._privileged_input

    def step(self) -> tuple[Array, Array, Array]:
        """Return the rewards, (robots, 3), and the masks of falls and of timeouts. Those episodes restart."""
        simulation = self.simulation
        simulation.step()
        self.tick += 1
        self._age_ticks += 1
        for countdown in (self._ticks_to_command, self._ticks_to_pushes, self._ticks_to_timeout):
            countdown -= 1
        simulation.pipeline.start_tare(self._age_ticks == TARE_TICK)
        self.reference_gap.update_gaps(self.tick, self.rewards.state["reference_gap"])
        rewards = self.rewards.compute_rewards()
        # Only the soles collide here, so legs that would have tripped each other count as a fall.
        soles = simulation.truth["pose"]["point"][:, SOLE : SOLE + 2]
        ahead, beside, _ = (soles[:, 0] - soles[:, 1]).T
        has_tripped = beside < np.where(np.abs(ahead) < self._foot_size[0], self._foot_size[1], 0.0)
        has_fallen = simulation.truth["fallen"] | has_tripped
        self._abandon_lost_postures()
        has_timed_out = ~has_fallen & (self._ticks_to_timeout <= 0)
        if len(ended := np.flatnonzero(has_fallen | has_timed_out)):
            self._end_episodes(ended, has_fallen)
        for index in np.flatnonzero(self._ticks_to_command <= 0).tolist():
            self._sample_command(index)
        for index in np.flatnonzero(self._ticks_to_pushes <= 0).tolist():
            self._sample_pushes(index)
        self.playback.advance_tick()
        self.motions.advance_tick()
        self.reset_states.record_snapshot(self.tick)
        return rewards, has_fallen, has_timed_out

    def _end_episodes(self, indices: Array, has_fallen: Array) -> None:
        buffer = self.reset_states
        self.fall_count += int(np.sum(has_fallen & (buffer.remaining_retries == 0)))
        is_retry = np.array(
            [buffer.restore_state(i, has_fallen[i], self.tick - self._restart_ticks[i]) for i in indices]
        )
        self._ticks_to_timeout[indices[is_retry]] = RETRY_TICKS
        indices, settings = indices[~is_retry], self.settings.motions
        is_repeat = self.is_posture_episode[indices] & (
            self._age_ticks[indices] > TARE_TICK + self._tare_ticks
        )
        is_repeat &= self.rng.uniform(size=len(indices)) < settings.repeat_probability
        if is_repeat.any():
            self._restart_in_postures(indices[is_repeat])
        if not is_repeat.all():
            self._start_episodes(indices[~is_repeat])

    def _abandon_lost_postures(self) -> None:
        """Stand up, as the live robot does. The legs' fields stay, so that the reward knows of the loss."""
        pipeline, motions = self.simulation.pipeline, self.motions
        is_lost = pipeline.state["legs"]["is_released"] & (motions.row < motions.end_row)
        for index in np.flatnonzero(is_lost).tolist():
            motions.stop_segments(index)
            pipeline.command[index, [SQUAT, LEAN, BANDWIDTH]] = 0
            self._ticks_to_timeout[index], self._ticks_to_command[index] = RECOVERY_TICKS, 2 * RETRY_TICKS
            self.lost_posture_count += 1

    def _start_posture(self, index: int, fraction: float) -> None:
        postures = self.motions.library.postures
        tick_count = self.motions.start_segment(index, postures[self.rng.integers(len(postures))], fraction)
        self._ticks_to_timeout[index], self._ticks_to_command[index] = (
            tick_count,
            tick_count + 2 * RETRY_TICKS,
        )

    def _restart_in_postures(self, indices: Array) -> None:
        for index in indices.tolist():
            is_random = self.rng.uniform() < self.settings.motions.random_start_probability
            self._start_posture(index, is_random * self.rng.uniform(0, 0.85))
        self.simulation.reset(indices, disturbance=0.0, keep_body=True)
        self.rewards.state[indices], self.estimate_bias[indices] = 0, 0
        self._ticks_to_pushes[indices] = self.rng.integers(30, 150, len(indices))
        self._restart_ticks[indices] = self.tick

    def _start_episodes(self, indices: Array) -> None:
        """Start as the live robot does: standing, and unpushed until its tare is over."""
        pipeline = self.simulation.pipeline
        pipeline.command[indices] = Command().to_vector(self.robot)
        self.simulation.reset(indices, disturbance=self.settings.initial_disturbance)
        self.playback.stop_segments(indices)
        self.motions.stop_segments(indices)
        probability = self.settings.motions.posture_probability * bool(self.motions.library.postures)
        self.is_posture_episode[indices] = self.rng.uniform(size=len(indices)) < probability
        self.is_posture_episode[indices] &= ~self.simulation.truth["is_floor_uneven"][indices]
        self._restart_ticks[indices] = self.tick
        self.rewards.state[indices], self.estimate_bias[indices] = 0, 0
        self._ticks_to_timeout[indices], self._age_ticks[indices] = self.episode_ticks, 0
        tare_end = TARE_TICK + self._tare_ticks
        self._ticks_to_command[indices] = tare_end
        self._ticks_to_pushes[indices] = tare_end + self.rng.integers(1, 100, len(indices))

    def _sample_command(self, index: int) -> None:
        rng, settings = self.rng, self.settings
        if self.is_posture_episode[index]:
            self._start_posture(index, 0.0)
            return
        if rng.uniform() < settings.motions.clip_probability:
            clips = self.motions.library.clips
            self.playback.command_row[index] = -1
            self._ticks_to_command[index] = self.motions.start_segment(index, clips[rng.integers(len(clips))])
            return
        self.motions.stop_segments(index)
        command = sample_command(self.robot, rng, settings.commands)
        self.simulation.pipeline.command[index] = command.to_vector(self.robot)
        self.playback.sample_command(index)
        self.estimate_bias[index] = 0
        if rng.uniform() < settings.estimate_bias_probability:
            magnitude = rng.uniform(0, settings.max_estimate_bias_n) / FORCE_UNIT
            self.estimate_bias[index, rng.choice([TORSO, PELVIS]), :3] = magnitude * sample_direction(rng)
        self._ticks_to_command[index] = round(rng.uniform(*settings.commands.duration_s) / TICK_S)

    def _sample_pushes(self, index: int) -> None:
        simulation, pushes = self.simulation, self.simulation.pushes[index]
        is_following = bool(simulation.pipeline.command[index, FOLLOW])
        pushes[:] = self.push_sampler.sample_pushes(simulation.truth["pose"]["point"][index], is_following)
        if self.is_posture_episode[index]:
            motions = self.settings.motions
            ratios = np.where(pushes["site"] < HIP, *motions.posture_push_ratios)
            for name in ("force", "moment", "stiffness", "damping", "max_force"):
                pushes[name].T[:] *= ratios
            if self.rng.uniform() >= motions.posture_push_probability:
                pushes[:] = 0
        else:
            self.playback.sample_pushes(index)
        duration_s = np.max(2 * pushes["ramp_s"] + pushes["hold_s"] - pushes["age_s"]) or IDLE_S
        pause_s = self.rng.uniform(*self.settings.pushes.pause_s)
        self._ticks_to_pushes[index] = round((duration_s + pause_s) / TICK_S)
