"""The outer loop of a training run: budget, checkpoints, progress and export."""

import math
import os
import pickle
import time
from collections.abc import Callable
from itertools import compress
from pathlib import Path

import msgspec
import torch
from torch.nn.utils import parameters_to_vector
from torch.utils.tensorboard import SummaryWriter

from pliant_core.files import write_atomically
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import VERSION_1_SETTINGS
from pliant_core.policy.bundle import TrainingRecord, load_bundle
from pliant_core.robot import SITES, load_robot
from pliant_learning.config import NetworkSettings
from pliant_learning.disturbances.motions import list_trained_postures
from pliant_learning.environment import YIELDING_SITES
from pliant_learning.networks.export import export_bundle, load_weights
from pliant_learning.networks.models import Networks
from pliant_learning.networks.onnx_graphs import OnnxExporter
from pliant_learning.recorded import read_recordings
from pliant_learning.runs import RunDirectory
from pliant_learning.training import ranks
from pliant_learning.training.learner import Learner
from pliant_learning.training.pretraining import pretrain_policy


class DivergedError(PliantError):
    """The weights or losses are no longer finite."""


class Trainer:
    """Starts a run, or resumes it from its checkpoint. `close` ends its worker processes."""

    def __init__(self, run: RunDirectory) -> None:
        self.run, config = run, run.read_config()
        run.check_reward_files()
        self.rank, self.device = ranks.join_group()
        local_rank_count = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        core_count = config.threads or max((os.process_cpu_count() or 1) // local_rank_count, 1)
        self.robot = load_robot(config.robot)
        # A run of version 1 stored neither table.
        self.control_settings = config.control or VERSION_1_SETTINGS
        widths = config.networks or NetworkSettings()
        config = msgspec.structs.replace(config, control=self.control_settings, networks=widths)
        torch.manual_seed(config.seed)
        self.networks = Networks(self.robot, widths)
        self.lineage: tuple[TrainingRecord, ...] = ()
        self.samples, self.elapsed_s, self.progress = 0, 0.0, 0.0
        if checkpoint := self._load_checkpoint():
            self.samples, self.elapsed_s = checkpoint["samples"], checkpoint["elapsed_s"]
            self.progress = checkpoint["progress"]
            self.lineage = msgspec.json.decode(checkpoint["lineage"], type=tuple[TrainingRecord, ...])
        elif config.start:
            bundle = load_bundle(Path(config.start), self.robot)
            load_weights(self.networks, bundle)
            self.lineage = bundle.manifest.lineage
        self._exporter = OnnxExporter(self.networks)
        self.networks.to(self.device)
        seed = hash((config.seed, self.rank, self.samples, len(self.lineage))) % 2**31
        torch.manual_seed(seed)
        recorded = read_recordings(config.recordings, self.robot, self.control_settings)
        is_overlapped = self.device.type != "cpu"
        self.learner = Learner(self.robot, config, self.networks, recorded, seed, core_count, is_overlapped)
        self.config = self.learner.config
        if checkpoint:
            for name, optimiser in self.learner.optimisers.items():
                optimiser.load_state_dict(checkpoint["optimisers"][name])
        elif not config.start:
            pretrain_policy(self.networks.base.mean, self.robot, config.pretraining)

    def train_policy(
        self, is_interrupted: Callable[[], bool], on_metrics: Callable[[dict[str, float]], None]
    ) -> bool:
        """Train until the budget is spent, and return True; or until `is_interrupted`, and return False."""
        config = self.config
        writer = (
            None if self.rank else SummaryWriter(self.run.path / "tensorboard", purge_step=self.samples + 1)
        )
        checkpoint_time_s = previous_time_s = time.monotonic()
        is_stopping = False
        while self.progress < 1 and not is_stopping:
            stage, stage_progress = config.get_stage(self.progress)
            metrics = self.learner.run_iteration(stage, stage_progress)
            weight_sum = parameters_to_vector(self.networks.parameters()).sum().item()
            if not math.isfinite(weight_sum + metrics["kl"] + metrics["value_loss"]):
                raise DivergedError(
                    f"Training diverged after {self.samples:,} samples; its last checkpoint is kept."
                )
            # Every rank must leave the loop, and change stage, at the same iteration.
            time_s = time.monotonic()
            shared = torch.tensor([time_s - previous_time_s, is_interrupted()], device=self.device)
            ranks.average_tensors([shared])
            duration_s, is_stopping, previous_time_s = shared[0].item(), bool(shared[1] > 0), time_s
            sample_count = self.learner.samples_per_iteration * ranks.get_world_size()
            self.samples, self.elapsed_s = self.samples + sample_count, self.elapsed_s + duration_s
            self.progress = config.compute_progress(stage, self.samples, self.elapsed_s)
            if writer:
                metrics |= {
                    "stage": stage,
                    "samples": self.samples,
                    "samples_per_s": sample_count / duration_s,
                }
                for name, value in metrics.items():
                    writer.add_scalar(name, value, self.samples)
                self.run.append_metrics(metrics)
                self.run.update_status(
                    stage=stage, progress=self.progress, samples=self.samples, elapsed_s=self.elapsed_s
                )
                on_metrics(metrics)
                if time_s - checkpoint_time_s > config.schedule.checkpoint_interval_s:
                    self.save_checkpoint()
                    checkpoint_time_s = time.monotonic()
        if writer:
            writer.close()
            self.save_checkpoint()
        return self.progress >= 1

    def save_checkpoint(self) -> None:
        """Write the checkpoint and the bundle."""
        state = {
            "networks": self.networks.state_dict(),
            "optimisers": {
                name: optimiser.state_dict() for name, optimiser in self.learner.optimisers.items()
            },
            "samples": self.samples,
            "elapsed_s": self.elapsed_s,
            "progress": self.progress,
            "lineage": msgspec.json.encode(self.lineage).decode(),
        }
        with write_atomically(self.run.checkpoint, replace=True) as temporary, temporary.open("wb") as file:
            torch.save(state, file)
        # A bundle is shared with others, so it names files without their directories.
        config = msgspec.to_builtins(self.config) | {
            "robot": self.robot.name,
            "start": self.lineage[-1].run if self.lineage else None,
            "twin": self.config.twin and Path(self.config.twin).name,
            "recordings": [Path(path).name for path in self.config.recordings],
            "reward_files": [Path(path).name for path in self.config.reward_files],
        }
        record = TrainingRecord(
            run=self.run.name, config=config, samples=self.samples, minutes=round(self.elapsed_s / 60, 1)
        )
        sites = tuple(compress(SITES, YIELDING_SITES[self.config.variant]))
        export_bundle(
            self._exporter,
            self.robot,
            self.run.bundle,
            self.control_settings,
            sites,
            (*self.lineage, record),
            list_trained_postures(self.robot, self.config.disturbances.motions),
        )

    def close(self) -> None:
        self.learner.close()

    def _load_checkpoint(self) -> dict:
        """Set the networks to the checkpoint's, if there is one, and return all of it."""
        if not self.run.checkpoint.exists():
            return {}
        try:
            checkpoint = torch.load(self.run.checkpoint, map_location="cpu", weights_only=True)
            self.networks.load_state_dict(checkpoint["networks"])
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise PliantError(
                f"{self.run.checkpoint} is damaged, or from another version. "
                f"Start a new run from its policy with --policy {self.run.bundle}."
            ) from error
        return checkpoint
