"""Running the controllers of one environment for a rollout."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import torch

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import ELBOW, HIP, PELVIS, SITE_COUNT
from pliant_learning.environment import Environment
from pliant_learning.networks.models import Actor, Networks

METRICS_INTERVAL_TICKS = 8
Columns = dict[str, Array]
"""Arrays of shape (steps + 1, robots, ...). The last step holds only the state in which the rollout ends."""


class RolloutRequest(NamedTuple):
    stage: int
    deterministic_count: int = 0
    """The first robots run without exploration noise, as a real one does, and train the encoder only."""
    has_retries: bool = False


class Collector:
    """Fills `Columns` with the networks on the CPU."""

    def __init__(self, environment: Environment, networks: Networks) -> None:
        self.environment, self.networks = environment, networks
        self.pipeline = environment.simulation.pipeline
        self._pending_tick: dict[str, Array] = {}
        """Computed for the value of one rollout's last state, and not yet stepped: it begins the next."""
        self._pending_stage = 0

    def get_column_shapes(self) -> dict[str, tuple[int, ...]]:
        """Return each column's shape for one step of one robot. This calls every kernel of a rollout."""
        self.environment.reference_gap.update_gaps(0, self.environment.rewards.state["reference_gap"])
        tick = self.run_controllers(RolloutRequest(1)) | self.run_controllers(RolloutRequest(2))
        return {name: values.shape[1:] for name, values in (tick | self._step_environment()).items()}

    @torch.no_grad()
    def collect_rollout(self, request: RolloutRequest, columns: Columns) -> dict[str, float]:
        """Write a rollout into `columns`, and return its metrics."""
        environment, step_count = self.environment, len(columns["reward"]) - 1
        environment.reset_states.is_enabled = request.has_retries
        if self._pending_stage != request.stage:
            if self._pending_tick:
                environment.step()
            self._pending_tick, self._pending_stage = self.run_controllers(request), request.stage
        initial_fall_count, initial_loss_count = environment.fall_count, environment.lost_posture_count
        totals: Counter[Any] = Counter()
        for step in range(step_count + 1):
            for name, values in self._pending_tick.items():
                columns[name][step] = values
            if step < step_count:
                if step % METRICS_INTERVAL_TICKS == 0:
                    totals.update(self._compute_metrics())
                for name, values in self._step_environment().items():
                    columns[name][step] = values
                self._pending_tick = self.run_controllers(request)
        sample_count = len(range(0, step_count, METRICS_INTERVAL_TICKS))
        metrics = {name: float(total / sample_count) for name, total in totals.items()}
        duration_s = step_count * environment.simulation.count * TICK_S * max(1 - metrics["retry_share"], 0.1)
        return metrics | {
            "reward": float(columns["reward"][:-1, :, 0].mean()),
            "falls_per_10_s": (environment.fall_count - initial_fall_count) / duration_s * 10,
            "lost_postures_per_10_s": (environment.lost_posture_count - initial_loss_count) / duration_s * 10,
        }

    @torch.no_grad()
    def run_controllers(self, request: RolloutRequest) -> dict[str, Array]:
        """Compute one tick, with noise on the stage's actor. The returned views are valid until the next step."""
        networks, pipeline, environment = self.networks, self.pipeline, self.environment
        window = pipeline.build_encoder_input()
        latent, wrench = (output.numpy() for output in networks.encoder(torch.from_numpy(window)))
        residual_input = pipeline.update_wrench_estimate(latent, wrench + environment.estimate_bias)
        if request.stage == 1:
            base_input = pipeline.compute_virtual_targets(pipeline.zero_shift)
            mean, action = self._sample_action(networks.base, base_input, request)
            pipeline.compute_motor_targets(action)
            tick = {"base_input": base_input, "base_mean": mean, "base_action": action}
            tick |= {
                "window": window,
                "wrench": environment.simulation.truth["wrench"] / pipeline.wrench_unit,
                "position": environment.simulation.truth["pose"]["point"][:, :SITE_COUNT],
            }
        else:
            mean, shift = self._sample_action(networks.residual, residual_input, request)
            tick = {"residual_input": residual_input, "residual_mean": mean, "residual_action": shift}
            # The critic must not see the shift that it evaluates, so it gets the previous tick's targets.
            tick["base_input"] = pipeline.base_input.copy()
            base_input = pipeline.compute_virtual_targets(shift)
            pipeline.compute_motor_targets(networks.base.mean(torch.from_numpy(base_input)).numpy())
        return tick | {"privileged_input": environment.build_privileged_input()}

    def _step_environment(self) -> dict[str, Array]:
        return dict(zip(("reward", "has_fallen", "has_timed_out"), self.environment.step(), strict=True))

    def _sample_action(
        self, actor: Actor, observation: Array, request: RolloutRequest
    ) -> tuple[Array, Array]:
        mean = actor.mean(torch.from_numpy(observation)).numpy()
        noise = self.environment.rng.standard_normal(mean.shape, np.float32)
        noise[: request.deterministic_count] = 0
        return mean, mean + actor.compute_deviation().numpy() * noise

    def _compute_metrics(self) -> dict[str, float]:
        environment, truth, state = self.environment, self.environment.simulation.truth, self.pipeline.state
        errors_cm = 100 * np.linalg.norm(truth["error"], axis=2)
        force = truth["wrench"][..., :3]
        is_pushed = np.linalg.norm(force, axis=2) > 5
        force_error = is_pushed * np.linalg.norm(state["wrench"]["filtered"][..., :3] - force, axis=2)
        velocity_error = environment.rewards.state["mean_velocity_error"][:, :2]
        return {
            "hand_error_cm": errors_cm[:, :ELBOW].mean(),
            "height_error_cm": errors_cm[:, PELVIS].mean(),
            "leg_error_cm": errors_cm[:, HIP : HIP + 4].mean(),
            "velocity_error_m_s": np.linalg.norm(velocity_error, axis=1).mean(),
            "force_error_n": force_error.sum() / max(is_pushed.sum(), 1),
            "hand_force_error_n": force_error[:, :ELBOW].sum() / max(is_pushed[:, :ELBOW].sum(), 1),
            "retry_share": np.mean(environment.reset_states.remaining_retries > 0),
            "posture_share": environment.is_posture_episode.mean(),
            "stepping_share": state["gait"]["amplitude"].mean(),
        } | {f"reward/{name}": value for name, value in environment.rewards.compute_mean_terms().items()}
