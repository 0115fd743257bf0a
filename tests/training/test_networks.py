import numpy as np
import pytest
import torch

from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.settings import DEFAULT_SETTINGS
from pliant_core.policy.bundle import TrainingRecord, load_bundle
from pliant_core.policy.inference import Inference
from pliant_core.policy.mirror import LATENT, SCALAR, VECTOR, WRENCH, build_joint_mirror
from pliant_core.policy.observation import Layout, build_layout, join_blocks
from pliant_core.policy.pipeline import Pipeline
from pliant_core.robot import SITES
from pliant_learning.config import NetworkSettings
from pliant_learning.networks import models
from pliant_learning.networks.export import export_bundle, load_weights
from pliant_learning.networks.models import Networks
from pliant_learning.networks.onnx_graphs import OnnxExporter
from pliant_learning.networks.pairs import activate_pairs


def test_onnx_runtime_matches_torch_and_training_can_continue(robot, networks, tmp_path):
    exporter = OnnxExporter(networks)
    networks.base.mean.weights[0].data *= 1.5  # The weights at the time of writing count.
    lineage = (TrainingRecord(run="test", config={}, samples=0, minutes=0),)
    export_bundle(exporter, robot, tmp_path / "policy", DEFAULT_SETTINGS, SITES, lineage)
    bundle, pipeline, rng = (
        load_bundle(tmp_path / "policy", robot),
        Pipeline(robot, 5),
        np.random.default_rng(0),
    )
    assert not any(b"site-packages" in content for content in bundle.files.values())
    inference = Inference(bundle, pipeline)
    inputs = (pipeline.encoder_input, pipeline.residual_input, pipeline.base_input)
    for array in inputs:
        array[:] = rng.normal(size=array.shape)
    inference.encoder(), inference.residual(), inference.base()
    window, residual_input, base_input = map(torch.tensor, inputs)
    torch_outputs = (
        *networks.encoder(window),
        networks.residual.mean(residual_input),
        networks.base.mean(base_input),
    )
    for actual, expected in zip(
        (inference.latent, inference.wrench, inference.shift, inference.action), torch_outputs, strict=True
    ):
        assert expected.abs().max() > 0.1
        assert actual == pytest.approx(expected.detach().numpy(), abs=1e-4)
    other = Networks(robot, NetworkSettings())
    load_weights(other, bundle)
    torch.testing.assert_close(other.get_named_weights(), networks.get_named_weights(), atol=0, rtol=0)


def test_the_networks_are_mirror_symmetric(robot, networks):
    layout, rng = build_layout(robot), np.random.default_rng(0)

    def check_symmetry(network, inputs, outputs):
        x = rng.normal(size=(3, len(inputs))).astype(np.float32)
        original, mirrored = (
            network(torch.tensor(item)).detach().flatten(1).numpy() for item in (x, inputs(x))
        )
        assert mirrored == pytest.approx(outputs(original), abs=1e-4)

    check_symmetry(networks.base.mean, join_blocks(layout.base), build_joint_mirror(robot))
    check_symmetry(lambda x: networks.encoder(x)[0], join_blocks(layout.encoder), LATENT)
    check_symmetry(lambda x: networks.encoder(x)[1], join_blocks(layout.encoder), WRENCH.per_site)


def test_uncertainty_between_torso_and_pelvis_loses_none_of_a_load(robot, networks):
    head = networks.encoder.head
    expected = torch.zeros(len(SITES), 10)
    expected[:, 0] = torch.tensor([-20.0] * 8 + [8.0, 8.0])  # The gates' logits.
    head.weights[-1].data[:] = 0
    head.get_named_weights()["even.1.bias"][:] = torch.tensor(head.outputs[0].basis) @ expected.flatten()
    window = torch.zeros(1, len(join_blocks(build_layout(robot).encoder)))
    window[0, networks.encoder.fitted_force_columns][2::3] = -2.5  # Every fit is the same load.
    wrench = networks.encoder(window)[1][0]
    assert wrench[:, 2].tolist() == pytest.approx([0] * 8 + [-1.25, -1.25], abs=1e-3)


def test_a_mirrored_robot_gives_mirrored_observations(robot):
    layout, count, rng = build_layout(robot), len(robot.joints), np.random.default_rng(1)
    pipeline = Pipeline(robot, 2)
    for name in ("centre", "point_offset"):  # Make the trunk exactly symmetric.
        pipeline.models[name][:, {"centre": [0, robot.waist[0] + 1], "point_offset": 12}[name], 1] = 0
    pipeline.models["inertia"][:] *= np.eye(3)
    pipeline.command[:, :3] = [(0.3, 0.2, 0.4), (0.3, -0.2, -0.4)]
    pipeline.command[:, 5:7] = (300, 3000)
    latent, wrench = rng.normal(size=32), 0.2 * rng.normal(size=60)
    latents = np.float32([latent, LATENT(latent)])
    wrenches = np.float32([wrench, WRENCH.per_site(wrench)]).reshape(2, -1, 6)
    for _ in range(40):
        for name, value in {"q": robot.stance, "dq": 0, "tau": 0}.items():
            value = value + 0.03 * rng.normal(size=count)
            pipeline.reading[name][:, :count] = [value, build_joint_mirror(robot)(value)]
        pipeline.reading["imu_quat_wxyz"] = [(1, 0.02, 0.03, 0.2), (1, -0.02, 0.03, -0.2)]
        pipeline.reading["gyro"] = [(0.1, 0.2, 0.3), (-0.1, 0.2, -0.3)]
        pipeline.reading["accel"] = [(0.1, 0.5, 9), (0.1, -0.5, 9)]
        inputs = (
            pipeline.build_encoder_input(),
            pipeline.update_wrench_estimate(latents, wrenches),
            pipeline.compute_virtual_targets(pipeline.zero_shift),
        )
    assert pipeline.state["gait"]["lifted"].tolist() in ([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    for (original, mirrored), blocks in zip(
        inputs, (layout.encoder, layout.residual, layout.base), strict=True
    ):
        assert mirrored == pytest.approx(
            join_blocks(blocks)(original), abs=0.02
        )  # The wrists differ a little.


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 2**-8)])
def test_the_fused_activation_is_torchs_silu_both_ways(dtype, tolerance):
    torch.manual_seed(0)
    units = (torch.randn(2, 50, 40) * torch.logspace(-2, 1.5, 40)).to(dtype).requires_grad_()
    bias = torch.randn(40, requires_grad=True)
    exact, exact_bias = (item.detach().double().requires_grad_() for item in (units, bias))
    left, right = (torch.nn.functional.silu(exact[0] + exact_bias + sign * exact[1]) for sign in (1, -1))
    expected, actual = torch.stack([left + right, left - right]), activate_pairs(units, bias)
    assert actual.dtype == dtype
    torch.testing.assert_close(actual.double(), expected, atol=1e-4, rtol=tolerance)
    gradient = torch.randn_like(units)
    actual.backward(gradient), expected.backward(gradient.double())
    torch.testing.assert_close(units.grad.double(), exact.grad, atol=1e-4, rtol=tolerance)
    torch.testing.assert_close(bias.grad.double(), exact_bias.grad, atol=1e-3, rtol=0)


def test_bfloat16_changes_outputs_and_gradients_by_about_a_hundredth(networks):
    observation = torch.randn(64, networks.base.mean.inputs[0].basis.shape[1])

    def compute_results(dtype):
        networks.set_hidden_dtype(dtype)
        action = networks.base.mean(observation)
        gradients = torch.autograd.grad(action.square().sum(), list(networks.base.mean.parameters()))
        return action.detach(), *gradients

    for rounded, exact in zip(compute_results(torch.bfloat16), compute_results(torch.float32), strict=True):
        assert rounded.dtype == torch.float32
        assert 0 < (rounded - exact).norm() < 0.02 * exact.norm()


def test_cached_weights_give_the_same_actions_and_are_released(networks):
    policy = networks.base.mean
    observation = torch.randn(4, policy.inputs[0].basis.shape[1])
    with networks.cache_weights():
        cached = policy(observation)
    assert cached.equal(policy(observation))
    policy.weights[0].data *= 2
    assert not cached.equal(policy(observation))


def test_appended_observations_start_with_zero_weights(robot, networks, monkeypatch):
    shipped, layout = load_bundle(None, robot), build_layout(robot)
    load_weights(networks, shipped)
    appended = VECTOR.per_side + SCALAR
    extended_layout = Layout(*(blocks | {"appended": appended} for blocks in vars(layout).values()))
    privileged_size = len(models.PRIVILEGED_MIRROR)
    monkeypatch.setattr(models, "build_layout", lambda robot: extended_layout)
    monkeypatch.setattr(models, "PRIVILEGED_MIRROR", models.PRIVILEGED_MIRROR + appended)
    extended = Networks(robot, NetworkSettings())
    load_weights(extended, shipped)
    window, residual, base = (torch.randn(3, len(join_blocks(blocks))) for blocks in vars(layout).values())
    privileged, extra = torch.randn(3, privileged_size), torch.randn(3, len(appended))
    for name, parts in {
        "encoder": [window],
        "residual.mean": [residual],
        "base.mean": [base],
        "critic": [base, privileged],
    }.items():
        expected = networks.get_submodule(name)(torch.cat(parts, 1))
        actual = extended.get_submodule(name)(torch.cat([x for part in parts for x in (part, extra)], 1))
        torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-4)


def test_a_bundle_of_other_widths_is_refused(robot):
    with pytest.raises(PliantError, match=r"base.mean.*\[networks\]"):
        load_weights(Networks(robot, NetworkSettings(base=(64, 64))), load_bundle(None, robot))
