"""A tiny recurrent ONNX policy and its spec, small enough to check by hand.

The state counts the network's calls, and action = observation @ WEIGHTS + 0.001 * state.
"""

import numpy as np
import pytest

SPEC = """
rate_hz = 50
always_steps = true
action_scale = [0.5, 0.25]
gait_period_s = 0.8
max_velocity = [0.3, 0.3, 0.3]
observations = [
  { name = "angular_velocity", scale = 0.25 },
  { name = "projected_gravity" },
  { name = "velocity_command", scale = [2, 2, 0.25] },
  { name = "joint_positions" },
  { name = "joint_velocities", scale = 0.05 },
  { name = "previous_action" },
  { name = "gait_phase" },
]
joints = [
  { name = "right_elbow_joint", default_rad = 0.3, kp = 50, kd = 1.5 },
  { name = "left_elbow_joint", default_rad = 0.2, kp = 30, kd = 2.5 },
]
held_joints = [{ name = "torso_joint", default_rad = 0.1, kp = 250, kd = 4 }]

[network]
observation_input = "observation"
action_output = "action"
state = { count_in = "count_out" }
"""
WEIGHTS = np.random.default_rng(0).uniform(-0.1, 0.1, (17, 2)).astype(np.float32)


def write_policy_files(directory, spec=SPEC, weights=WEIGHTS):
    """Return the paths of the model and of the spec."""
    onnx = pytest.importorskip("onnx")
    helper = onnx.helper

    def describe_tensors(**sizes):
        return [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, size])
            for name, size in sizes.items()
        ]

    constants = {"weights": weights, "one": np.float32([1]), "gain": np.float32([0.001])}
    graph = helper.make_graph(
        [
            helper.make_node("MatMul", ["observation", "weights"], ["linear"]),
            helper.make_node("Mul", ["count_in", "gain"], ["drift"]),
            helper.make_node("Add", ["linear", "drift"], ["action"]),
            helper.make_node("Add", ["count_in", "one"], ["count_out"]),
        ],
        "tiny",
        describe_tensors(observation=len(weights), count_in=1),
        describe_tensors(action=weights.shape[1], count_out=1),
        [onnx.numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model_path, spec_path = directory / "tiny.onnx", directory / "tiny.toml"
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9), model_path)
    spec_path.write_text(spec)
    return model_path, spec_path
