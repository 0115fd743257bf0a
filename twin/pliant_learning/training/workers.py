"""Worker processes that each simulate a share of the robots, and write their rollouts to shared memory.

Each runs the networks on its own core, so no worker waits for another within a rollout.
"""

import atexit
import ctypes
import math
import multiprocessing
import signal
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import msgspec
import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import load_robot
from pliant_learning.config import NetworkSettings, TrainingConfig
from pliant_learning.environment import Environment
from pliant_learning.networks.models import Networks
from pliant_learning.recorded import RecordedData
from pliant_learning.training.collector import Collector, Columns, RolloutRequest

M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD = -1, -2, -3
SHUTDOWN_TIMEOUT_S = 5.0
_CONTEXT = multiprocessing.get_context("spawn")


class RolloutResult(NamedTuple):
    request: RolloutRequest
    columns: Columns
    """Views of shared memory, valid until the next request."""
    metrics: dict[str, float]


class SharedArray:
    """A float32 array that a child process inherits."""

    def __init__(self, *shape: int) -> None:
        self._shape, self._buffer = shape, _CONTEXT.RawArray(ctypes.c_float, math.prod(shape))

    def get_view(self) -> Array:
        return np.frombuffer(self._buffer, np.float32).reshape(self._shape)


@dataclass(frozen=True)
class _WorkerSpec:
    config: TrainingConfig
    """Its `robots` is one worker's share."""
    recorded: RecordedData
    seed: int
    weights: SharedArray
    columns: dict[str, SharedArray]


class WorkerPool:
    """`worker_count` processes with `config.robots` robots in all. Up to `slot_count` requests may be pending."""

    def __init__(
        self,
        config: TrainingConfig,
        networks: Networks,
        recorded: RecordedData,
        seed: int,
        worker_count: int,
        slot_count: int,
    ) -> None:
        self.networks, self.worker_count = networks, worker_count
        self.robots_per_worker = config.robots // worker_count
        self.pending: deque[tuple[int, RolloutRequest]] = deque()
        self._free_slots = deque(range(slot_count))
        # One tick here compiles the kernels into the cache, from which all workers then load them.
        shapes = _create_collector(
            msgspec.structs.replace(config, robots=2), recorded, seed
        ).get_column_shapes()
        self._spec = _WorkerSpec(
            msgspec.structs.replace(config, robots=self.robots_per_worker),
            replace(recorded, examples=[]),
            seed,
            SharedArray(slot_count, sum(parameter.numel() for parameter in networks.parameters())),
            {
                name: SharedArray(slot_count, config.steps + 1, config.robots, *shape)
                for name, shape in shapes.items()
            },
        )
        self._connections: list[Connection] = []
        self._processes: list[Any] = []
        for index in range(worker_count):
            connection, worker_connection = _CONTEXT.Pipe()
            with worker_connection:
                arguments = (self._spec, index, worker_connection)
                self._processes.append(_CONTEXT.Process(target=_run_worker, args=arguments, daemon=True))
                # A child inherits this mask. The parent handles both signals, and needs the current rollout to finish.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
                try:
                    self._processes[-1].start()
                finally:
                    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            self._connections.append(connection)
        atexit.register(self.close)  # At exit, multiprocessing would send SIGTERM and wait.
        self._receive_replies()

    def request_rollout(self, request: RolloutRequest) -> None:
        """Queue a rollout with the current weights of `networks`."""
        slot = self._free_slots.popleft()
        self._spec.weights.get_view()[slot] = parameters_to_vector(self.networks.parameters()).numpy(
            force=True
        )
        self.pending.append((slot, request))
        for connection in self._connections:
            with suppress(ConnectionError):  # `receive_rollout` reports it.
                connection.send((slot, request))

    def receive_rollout(self) -> RolloutResult:
        """Wait for the oldest pending rollout."""
        replies = self._receive_replies()
        slot, request = self.pending.popleft()
        self._free_slots.append(slot)
        columns = {name: array.get_view()[slot] for name, array in self._spec.columns.items()}
        metrics = {name: float(np.mean([reply[name] for reply in replies])) for name in replies[0]}
        return RolloutResult(request, columns, metrics)

    def close(self) -> None:
        """End the workers. They hold no state that a checkpoint needs."""
        atexit.unregister(self.close)
        for process, connection in zip(self._processes, self._connections, strict=True):
            connection.close()
            process.kill()
            process.join(SHUTDOWN_TIMEOUT_S)

    def _receive_replies(self) -> list[dict[str, float]]:
        try:
            replies = [connection.recv() for connection in self._connections]
        except (EOFError, ConnectionError) as error:
            self.close()
            raise PliantError("A rollout worker ended unexpectedly; the last checkpoint is kept.") from error
        for reply in replies:
            if isinstance(reply, PliantError):
                self.close()
                raise reply
        return replies


def configure_thread(thread_count: int) -> None:
    """Set up the calling thread for torch on `thread_count` cores."""
    torch.get_num_threads()  # A thread's first use resets its count to the last that any thread set.
    torch.set_num_threads(thread_count)
    torch.set_flush_denormal(True)
    # By default glibc returns each freed tensor to the kernel, and the page faults that follow cost 7%.
    for setting, size in ((M_TRIM_THRESHOLD, 2**30), (M_TOP_PAD, 2**26), (M_MMAP_THRESHOLD, 2**25)):
        ctypes.CDLL(None).mallopt(setting, size)


def _create_collector(config: TrainingConfig, recorded: RecordedData, seed: int) -> Collector:
    robot = load_robot(config.robot)
    networks = Networks(robot, config.networks or NetworkSettings())
    networks.set_hidden_dtype(getattr(torch, config.precision))
    return Collector(Environment(robot, config, recorded, seed), networks)


def _run_worker(spec: _WorkerSpec, index: int, connection: Connection) -> None:
    """Serve requests until the parent closes `connection`, or ends."""
    configure_thread(1)
    robots = slice(index * spec.config.robots, (index + 1) * spec.config.robots)
    with threadpool_limits(1), suppress(EOFError, ConnectionError):
        try:
            collector = _create_collector(spec.config, spec.recorded, spec.seed + index)
            connection.send({})
            while True:
                slot, request = connection.recv()
                start_s = time.perf_counter()
                networks = collector.networks
                vector_to_parameters(torch.from_numpy(spec.weights.get_view()[slot]), networks.parameters())
                columns = {name: array.get_view()[slot, :, robots] for name, array in spec.columns.items()}
                with networks.cache_weights():
                    metrics = collector.collect_rollout(request, columns)
                connection.send(metrics | {"rollout_s": time.perf_counter() - start_s})
        except PliantError as error:
            connection.send(error)
