"""A bundle's networks on ONNX Runtime, wired to a pipeline."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import LATENT_SIZE
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.sites import SITES
from pliant_core.policy.bundle import Bundle
from pliant_core.policy.external import ExternalInference
from pliant_core.policy.onnx_session import create_session
from pliant_core.policy.pipeline import Pipeline
from pliant_core.robot import Robot


class Inference:
    """Each of `encoder`, `residual` and `base` reads its input from the pipeline and fills its outputs in place."""

    def __init__(self, bundle: Bundle, pipeline: Pipeline) -> None:
        count = len(pipeline.state)
        self.pipeline = pipeline
        self.latent = np.zeros((count, LATENT_SIZE), np.float32)
        self.wrench = np.zeros((count, len(SITES), 6), np.float32)
        self.stepping = pipeline.state["gait"]["amplitude"]
        self.shift = np.zeros_like(pipeline.zero_shift)
        self.action = np.zeros((count, len(bundle.manifest.joints)), np.float32)
        self.encoder = _bind_network(
            bundle, "encoder", pipeline.encoder_input, latent=self.latent, wrench=self.wrench
        )
        self.residual = _bind_network(bundle, "residual", pipeline.residual_input, shift=self.shift)
        self.base = _bind_network(bundle, "base", pipeline.base_input, action=self.action)
        pipeline.state["wrench"]["confidence"] = [site in bundle.manifest.yielding_sites for site in SITES]

    def run_encoder(self) -> None:
        """Run the first half of a tick, which leaves the encoder's outputs in `latent` and `wrench`."""
        self.pipeline.build_encoder_input()
        self.encoder()

    def run_policy(self, with_residual: bool = True) -> None:
        """Run the second half, which leaves the motor targets in the pipeline."""
        self.pipeline.update_wrench_estimate(self.latent, self.wrench)
        if with_residual:
            self.residual()
        self.pipeline.compute_virtual_targets(self.shift)
        self.base()
        self.pipeline.compute_motor_targets(self.action)


def create_inference(robot: Robot, bundle: Bundle, pipeline: Pipeline) -> Inference | ExternalInference:
    """Bind a bundle of either kind to `pipeline`."""
    spec = bundle.manifest.external
    return ExternalInference(robot, bundle, spec, pipeline) if spec else Inference(bundle, pipeline)


def _bind_network(bundle: Bundle, name: str, observation: Array, **outputs: Array) -> Callable[[], None]:
    # A bundle that predates appended observations reads the leading columns only.
    known = observation[:, : sum(bundle.manifest.observation_layout[name].values())]
    contiguous = np.ascontiguousarray(known)
    try:
        session = create_session(bundle.files[f"{name}.onnx"])
        binding = session.io_binding()
        binding.bind_input("input", "cpu", 0, np.float32, contiguous.shape, contiguous.ctypes.data)
        for key, array in outputs.items():
            binding.bind_output(key, "cpu", 0, np.float32, array.shape, array.ctypes.data)
        session.run_with_iobinding(binding)
    except Exception as error:  # Its errors share no narrower base.
        reason = " ".join(str(error).split())
        raise PliantError(f"The policy in {bundle.directory} is damaged: {name}.onnx: {reason}") from error
    if not all(np.isfinite(array).all() for array in outputs.values()):
        raise PliantError(
            f"The policy in {bundle.directory} is damaged: {name}.onnx gives non-finite numbers."
        )
    for array in outputs.values():
        array.fill(0)

    def copy_and_run() -> None:
        contiguous[:] = known
        session.run_with_iobinding(binding)

    return partial(session.run_with_iobinding, binding) if contiguous is known else copy_and_run
