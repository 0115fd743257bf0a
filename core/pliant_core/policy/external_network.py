"""An external policy's ONNX model, validated against its spec."""

import math

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.policy.onnx_session import create_session
from pliant_core.policy.spec import PolicySpec


class ExternalNetwork:
    """Runs the model for one of `count` robots at a time, since most exports fix the batch size at 1."""

    def __init__(self, model: bytes, spec: PolicySpec, count: int = 1) -> None:
        names = spec.network
        self._observation_input = names.observation_input
        self._output_names = [names.action_output, *names.state.values()]
        try:
            self._session = create_session(model)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise PliantError(f"Cannot load the ONNX model: {' '.join(str(error).split())}") from error
        shapes = self._read_input_shapes(spec)
        self._observation_shape = shapes[names.observation_input]
        self._states = {name: np.zeros((count, *shapes[name]), np.float32) for name in names.state}
        self._validate_outputs(spec)

    def reset_state(self, index: int) -> None:
        """Zero the recurrent state of robot `index`."""
        for state in self._states.values():
            state[index] = 0

    def compute_action(self, index: int, observation: Array) -> Array:
        """Return the flat action of robot `index`, and advance its recurrent state."""
        action, *next_states = self._run_session(index, observation)
        for state, next_state in zip(self._states.values(), next_states, strict=True):
            state[index] = next_state
        return action.ravel()

    def _run_session(self, index: int, observation: Array) -> list[Array]:
        inputs = {name: state[index] for name, state in self._states.items()}
        inputs[self._observation_input] = observation.reshape(self._observation_shape)
        return self._session.run(self._output_names, inputs)

    def _read_input_shapes(self, spec: PolicySpec) -> dict[str, list[int]]:
        """Return each input's shape, with symbolic dimensions set to 1."""
        shapes = {
            node.name: [size if isinstance(size, int) else 1 for size in node.shape]
            for node in self._session.get_inputs()
        }
        expected = [self._observation_input, *spec.network.state]
        if sorted(shapes) != sorted(expected):
            raise PliantError(
                f"The ONNX model's inputs are {list(shapes)}, but the spec's [network] names {expected}."
            )
        sizes = [spec.get_block_size(block) for block in spec.observations]
        if (input_size := math.prod(shapes[self._observation_input])) != spec.history_length * sum(sizes):
            blocks = ", ".join(
                f"{block.name} {size}" for block, size in zip(spec.observations, sizes, strict=True)
            )
            raise PliantError(
                f"The ONNX input {self._observation_input!r} takes {input_size} values, but the spec gives "
                f"{spec.history_length * sum(sizes)} ({blocks}; history_length {spec.history_length})."
            )
        return shapes

    def _validate_outputs(self, spec: PolicySpec) -> None:
        available = [node.name for node in self._session.get_outputs()]
        if missing := [name for name in self._output_names if name not in available]:
            raise PliantError(f"The ONNX model has no output {missing[0]!r}; choose from {available}.")
        try:
            outputs = self._run_session(0, np.zeros(self._observation_shape, np.float32))
        except Exception as error:
            raise PliantError(f"Cannot run the ONNX model: {' '.join(str(error).split())}") from error
        for name, output in zip(self._output_names, outputs, strict=True):
            if (
                not isinstance(output, np.ndarray)
                or output.dtype.kind != "f"
                or not np.isfinite(output).all()
            ):
                raise PliantError(
                    f"The ONNX output {name!r} is not a finite float tensor for an all-zero input."
                )
        if outputs[0].size != len(spec.joints):
            raise PliantError(
                f"The ONNX output {self._output_names[0]!r} has {outputs[0].size} values, "
                f"but the spec lists {len(spec.joints)} joints."
            )
        for (name, state), output in zip(self._states.items(), outputs[1:], strict=True):
            if output.shape != state.shape[1:]:
                raise PliantError(
                    f"The ONNX state input {name!r} has shape {state.shape[1:]}, "
                    f"but its output {spec.network.state[name]!r} has {output.shape}."
                )
