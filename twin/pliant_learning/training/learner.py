"""One iteration of either stage: receive a rollout, then update the networks."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call

import msgspec
import torch
from torch import Tensor

from pliant_core.policy.observation import build_layout, get_block_slice
from pliant_core.robot import Robot
from pliant_learning.config import TrainingConfig
from pliant_learning.networks.models import Networks
from pliant_learning.recorded import RecordedData
from pliant_learning.training import ranks
from pliant_learning.training.collector import RolloutRequest
from pliant_learning.training.encoder import EncoderLearner, Examples, ReplayBuffer, label_examples
from pliant_learning.training.ppo import Ppo, Rollout
from pliant_learning.training.workers import RolloutResult, WorkerPool, configure_thread

MIN_ROBOTS, ROBOTS_PER_WORKER = 256, 128
"""With fewer robots per worker, the interpreter's share of a tick is significant."""
MINIBATCH_SIZE, MINIBATCH_COUNT_RANGE = 8192, (4, 16)
ENCODER_BATCH_PER_ROBOT, ENCODER_BATCH_RANGE = 2, (512, 4096)
EXAMPLE_INTERVAL_TICKS, DETERMINISTIC_EXAMPLE_INTERVAL_TICKS = 4, 2


def scale_config(config: TrainingConfig, worker_count: int) -> TrainingConfig:
    """Replace the sizes that are 0 by those for `worker_count`, and round `robots` up to a multiple of it."""
    robots = config.robots or max(MIN_ROBOTS, ROBOTS_PER_WORKER * worker_count)
    robots += -robots % worker_count
    minibatches = _clip_count(round(robots * config.steps / MINIBATCH_SIZE), MINIBATCH_COUNT_RANGE)
    batch_size = _clip_count(ENCODER_BATCH_PER_ROBOT * robots // 128 * 128, ENCODER_BATCH_RANGE)
    return msgspec.structs.replace(
        config,
        robots=robots,
        minibatches=config.minibatches or minibatches,
        encoder=msgspec.structs.replace(config.encoder, batch_size=config.encoder.batch_size or batch_size),
    )


def _clip_count(count: int, bounds: tuple[int, int]) -> int:
    return min(max(count, bounds[0]), bounds[1])


class Learner:
    """Stage 1 trains the base policy by PPO and the encoder by its own losses; stage 2 trains the residual only.

    If `is_overlapped`, one core drives the update while the others collect the next rollout, with weights that are
    one update old. Otherwise all cores alternate between the two.
    """

    def __init__(
        self,
        robot: Robot,
        config: TrainingConfig,
        networks: Networks,
        recorded: RecordedData,
        seed: int,
        core_count: int,
        is_overlapped: bool = False,
    ) -> None:
        worker_count = min(max(core_count - is_overlapped, 1), config.robots or core_count)
        self.config = config = scale_config(config, worker_count)
        self.networks, self.is_overlapped = networks, is_overlapped
        self.device = networks.base.log_deviation.device
        self.samples_per_iteration = config.robots * config.steps
        self._latent_columns = get_block_slice(build_layout(robot).base, "latent")
        if self.device.type == "cpu":
            networks.set_hidden_dtype(getattr(torch, config.precision))
        ppo = config.ppo
        self.ppo = {
            1: Ppo(networks.base, networks.critic, ppo, ppo.base_lambdas, ppo.base_deviation_range, 0.0),
            2: Ppo(
                networks.residual,
                networks.critic,
                ppo,
                ppo.residual_lambdas,
                ppo.residual_deviation_range,
                config.losses.residual_shift,
            ),
        }
        recorded_buffer = ReplayBuffer(sum(len(arrays[0]) for arrays in recorded.examples))
        for arrays in recorded.examples:
            tensors = (torch.tensor(array, dtype=torch.float32, device=self.device) for array in arrays)
            recorded_buffer.add_examples(label_examples(*tensors))
        batch_size = config.encoder.batch_size
        simulated_buffer = ReplayBuffer(config.encoder.replay_batches * batch_size)
        self.encoder_learner = EncoderLearner(
            networks.encoder, config.losses, batch_size, simulated_buffer, recorded_buffer
        )
        self.optimisers = {
            "base": self.ppo[1].actor_optimiser,
            "base_critic": self.ppo[1].critic_optimiser,
            "residual": self.ppo[2].actor_optimiser,
            "residual_critic": self.ppo[2].critic_optimiser,
            "encoder": self.encoder_learner.optimiser,
        }
        update_cores = 1 if is_overlapped else core_count
        configure_thread(update_cores)
        # Two networks at a time keep the cores busier than one. Ranks must exchange their gradients in one order.
        thread_count = 1 if ranks.get_world_size() > 1 else min(update_cores, 2)
        self._executor = ThreadPoolExecutor(
            thread_count, initializer=configure_thread, initargs=(update_cores // thread_count,)
        )
        self.workers = WorkerPool(
            config, networks, recorded, seed, worker_count, slot_count=1 + is_overlapped
        )

    def run_iteration(self, stage: int, progress: float) -> dict[str, float]:
        """Return the iteration's metrics. `progress`, the share of the stage that is done, shrinks the steps."""
        config, schedule = self.config, self.config.schedule
        is_refining = stage == 1 and (bool(config.start) or progress >= schedule.refinement_progress)
        deterministic_count = int(is_refining * schedule.deterministic_share * self.workers.robots_per_worker)
        result = self._collect_rollout(RolloutRequest(stage, deterministic_count, is_refining or stage == 2))
        start_s = time.perf_counter()
        columns = {name: torch.from_numpy(array) for name, array in result.columns.items()}
        index_in_worker = torch.arange(config.robots, device=self.device) % self.workers.robots_per_worker
        is_deterministic = index_in_worker < result.request.deterministic_count
        first_kl = config.continued_kl if config.start else config.first_kl
        target_kl = first_kl + progress * (config.last_kl - first_kl)
        updates = self.ppo[stage].prepare_updates(
            self._build_rollout(stage, columns, is_deterministic),
            config.epochs,
            config.minibatches,
            target_kl * (config.ppo.residual_kl_factor if stage == 2 else 1.0),
        )
        encoder = config.encoder
        if stage == 1 and (step_count := encoder.refinement_steps if is_refining else encoder.steps):
            first_rate = encoder.continued_learning_rate if config.start else encoder.initial_learning_rate
            update_encoder = partial(
                self.encoder_learner.update_encoder,
                self._select_examples(columns, is_deterministic),
                step_count,
                first_rate * (1 - progress) ** 2 + encoder.final_learning_rate,
            )
            updates.insert(0, update_encoder)  # The longest goes first.
        for metrics in self._executor.map(call, updates):
            result.metrics.update(metrics)
        return result.metrics | {"update_s": time.perf_counter() - start_s}

    def close(self) -> None:
        self.workers.close()
        self._executor.shutdown()

    def _collect_rollout(self, request: RolloutRequest) -> RolloutResult:
        while True:
            while len(self.workers.pending) <= self.is_overlapped:
                self.workers.request_rollout(request)
            # At a change of stage, the overlapped rollout is of no use.
            if (result := self.workers.receive_rollout()).request.stage == request.stage:
                return result

    @torch.no_grad()
    def _build_rollout(self, stage: int, columns: dict[str, Tensor], is_deterministic: Tensor) -> Rollout:
        robots, critic = (~is_deterministic).nonzero()[:, 0], self.networks.critic
        actor_name = "base" if stage == 1 else "residual"

        def load_column(name: str) -> Tensor:
            return columns[name].to(self.device).index_select(1, robots)

        base_input = load_column("base_input")
        observation = base_input if stage == 1 else load_column("residual_input")
        critic_input = torch.cat([base_input, load_column("privileged_input")], 2)
        # The critic has the true wrench, and the latent's meaning drifts.
        critic_input[..., self._latent_columns] = 0
        split_critic_input = critic.split_input(critic_input.flatten(0, 1))
        return Rollout(
            observation=self.ppo[stage].actor.mean.split_input(observation[:-1].flatten(0, 1)),
            critic_input=split_critic_input,
            mean=load_column(f"{actor_name}_mean")[:-1],
            action=load_column(f"{actor_name}_action")[:-1],
            value=critic.forward_split(split_critic_input).unflatten(0, critic_input.shape[:2]),
            reward=load_column("reward")[:-1],
            has_fallen=load_column("has_fallen")[:-1] > 0,
            has_timed_out=load_column("has_timed_out")[:-1] > 0,
            is_stale=self.is_overlapped,
        )

    def _select_examples(self, columns: dict[str, Tensor], is_deterministic: Tensor) -> Examples:
        has_ended = (columns["has_fallen"] + columns["has_timed_out"])[:-1] > 0
        interval = torch.where(
            is_deterministic.cpu(), DETERMINISTIC_EXAMPLE_INTERVAL_TICKS, EXAMPLE_INTERVAL_TICKS
        )
        phase = torch.arange(len(has_ended))[:, None] + torch.arange(len(interval))
        rows = ((phase % interval == 0) & ~has_ended).flatten().nonzero()[:, 0]

        def load_rows(name: str, step_offset: int = 0) -> Tensor:
            return columns[name][step_offset:].flatten(0, 1).index_select(0, rows).to(self.device)

        return label_examples(
            load_rows("window"), load_rows("window", 1), load_rows("wrench"), load_rows("position")
        )
