"""The pipeline builds the same observations and motor targets as the release, from a rollout that it recorded."""

from pathlib import Path

import numpy as np

from pliant_core.interfaces.settings import VERSION_1_SETTINGS
from pliant_core.policy.mirror import Mirror
from pliant_core.policy.observation import BASE, ENCODER, FRAME, RESIDUAL
from pliant_core.policy.pipeline import Pipeline

TARE_TICK, SAMPLE_EVERY = 5, 10


def test_observations_and_motor_targets_match_the_release(robot):
    rollout = dict(np.load(Path(__file__).with_name("version-1-rollout.npz")))
    pipeline = Pipeline(robot, 2, VERSION_1_SETTINGS)
    for tick, command in enumerate(rollout["command"]):
        if tick == TARE_TICK:
            pipeline.start_tare()
        pipeline.command[:, : command.shape[1]] = command
        for name in pipeline.reading.dtype.names:
            pipeline.reading[name][:, : rollout[name].shape[2]] = rollout[name][tick]
        actual = {
            "encoder_input": pipeline.build_encoder_input(),
            "residual_input": pipeline.update_wrench_estimate(
                rollout["latent"][tick], rollout["wrench"][tick]
            ),
            "base_input": pipeline.compute_virtual_targets(rollout["shift"][tick]),
        }
        pipeline.compute_motor_targets(rollout["action"][tick])
        motors = pipeline.state["motors"]["targets"].swapaxes(0, 1)
        actual |= zip(("motor_q", "motor_dq", "motor_tau"), motors, strict=True)
        for name, values in actual.items() if tick % SAMPLE_EVERY == SAMPLE_EVERY - 1 else ():
            expected = rollout[name][tick // SAMPLE_EVERY]
            np.testing.assert_allclose(
                values[:, : expected.shape[1]], expected, atol=2e-4, err_msg=f"{name} at {tick}"
            )


def test_each_observation_writes_as_many_values_as_its_mirror_has(robot):
    pipeline, output = Pipeline(robot, 1), np.zeros(200, np.float32)
    pipeline.state["targets"]["command"] = 1.0
    for name, mirror, write in (*FRAME, *ENCODER, *RESIDUAL, *BASE):
        size = len(mirror if isinstance(mirror, Mirror) else mirror(robot))
        assert write(pipeline.models[0], pipeline.state[0], output, 3) == 3 + size, name
