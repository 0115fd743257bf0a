import numpy as np
import pytest

from pliant_core.command import Command
from pliant_core.estimation.contact_fit import FAST, SLOW
from pliant_core.interfaces.sites import HAND, KNEE, PELVIS
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.inference import Inference
from pliant_core.robot.calibration import Calibration, HandLoad
from pliant_core.robot.dynamics import HAND_PAYLOAD
from pliant_twin.batch.simulation import BatchSimulation
from pliant_twin.world.mismatch import MismatchRanges


def run_ticks(simulation, inference, ticks):
    for _ in range(ticks):
        inference.run_encoder()
        inference.run_policy()
        simulation.step()
        yield simulation.pipeline.state


def start_batch(robot, count, twin=None):
    """Start uncalibrated robots about `twin`, or by default ideal ones whose controller knows that they are."""
    ranges = MismatchRanges(uncalibrated_probability=float(bool(twin)), calibration_error=(0.0, 0.0))
    bundle, twin = load_bundle(None, robot), twin or Calibration(robot=robot.name)
    simulation = BatchSimulation(
        robot, count, np.random.default_rng(0), settings=bundle.manifest.settings, ranges=ranges, twin=twin
    )
    simulation.reset(np.arange(count), disturbance=0.0)
    return simulation, Inference(bundle, simulation.pipeline)


def test_the_tare_finds_the_mass_of_trunk_and_hands_through_friction(robot):
    hands = {"left": HandLoad(1.2)}
    physics = Calibration(extra_mass_kg=6.0, hands=hands, friction=dict.fromkeys(robot.joints, 1.2))
    simulation, inference = start_batch(robot, 8, twin=physics)
    list(run_ticks(simulation, inference, 60))
    simulation.pipeline.start_tare()
    *_, state = run_ticks(simulation, inference, simulation.pipeline.tare_ticks)
    true_kg = simulation.batch.expand("body_mass").sum(1) - robot.mass
    payload = state["estimator"]["tare"]["payload"]
    hand_kg = payload[:, HAND_PAYLOAD:]
    assert np.abs(payload[:, 0] + hand_kg.sum(1) - true_kg).mean() < 1.0
    assert hand_kg.mean(0) == pytest.approx([1.2, 0.0], abs=0.45)


def test_the_slow_fit_remembers_a_push_along_the_shin_and_averages_footfalls_away(robot):
    simulation, inference = start_batch(robot, 4)
    simulation.pipeline.command[:] = Command(forward=0.2, turn=0.3).to_vector(robot)
    pushes, sites = simulation.pushes[:, 0], [KNEE, KNEE + 1, PELVIS, PELVIS]
    pushes["site"], pushes["force"], pushes["ramp_s"], pushes["hold_s"] = sites, (20, 0, 50), 0.5, 10
    errors = [
        state["estimator"]["fit"]["force"][range(4), :, sites]
        - simulation.truth["wrench"][range(4), sites, None, :3]
        for state in run_ticks(simulation, inference, 350)
    ]
    error = np.linalg.norm(errors[200:], axis=-1).mean(0)
    assert (error[:, SLOW] < 0.8 * error[:, FAST]).all()
    assert error[:, SLOW].max() < 12


def test_a_squeeze_between_the_hands_is_estimated_at_both(robot):
    simulation, inference = start_batch(robot, 1)
    pushes, forces = simulation.pushes[0, :2], np.array([(0, 50, -25), (0, -50, -25)])
    pushes["site"], pushes["force"], pushes["ramp_s"], pushes["hold_s"] = (HAND, HAND + 1), forces, 1.0, 10
    *_, state = run_ticks(simulation, inference, 200)
    assert state["wrench"]["filtered"][0, :2, :3] == pytest.approx(forces, abs=8)


def test_a_swinging_push_keeps_its_size(robot):
    simulation, inference = start_batch(robot, 1)
    push = simulation.pushes[:, 0]
    push["site"], push["force"], push["ramp_s"], push["hold_s"] = PELVIS, (20, 0, 0), 0.1, 10
    push["rotation_rate"] = (0, np.pi / 2, 0)
    list(run_ticks(simulation, inference, 100))
    assert simulation.truth["wrench"][0, PELVIS, :3] == pytest.approx([0, 0, -20], abs=0.3)
