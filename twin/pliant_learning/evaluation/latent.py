"""How much of the contact the latent holds, on new rollouts with the pushes of training."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pliant_core.interfaces.arrays import Array
from pliant_core.policy.bundle import Bundle
from pliant_core.policy.inference import Inference
from pliant_core.robot import Robot
from pliant_learning.config import TrainingConfig
from pliant_learning.disturbances.contact_class import classify_contact
from pliant_learning.environment import Environment
from pliant_learning.recorded import RecordedData

TICK_COUNT, SAMPLE_INTERVAL_TICKS = 900, 20


@dataclass(frozen=True)
class LatentProbe:
    """Every sampled latent with its class, and a linear probe's score on the robots that it was not fitted to."""

    latents: Array
    classes: Array
    accuracy_pct: float
    balanced_accuracy_pct: float


def probe_latent(robot: Robot, bundle: Bundle, robots: int, seed: int) -> LatentProbe:
    config = TrainingConfig(robots=robots, control=bundle.manifest.settings)
    environment = Environment(robot, config, RecordedData(), seed, threads=0)
    inference = Inference(bundle, environment.simulation.pipeline)
    latents, classes = [], []
    for tick in range(1, TICK_COUNT + 1):
        inference.run_encoder()
        if tick % SAMPLE_INTERVAL_TICKS == 0:
            latents.append(inference.latent.copy())
            classes.append(
                classify_contact(environment.simulation.truth["wrench"][..., :3], robot.profile.force_scale)
            )
        inference.run_policy()
        environment.step()
    x, y = np.concatenate(latents), np.concatenate(classes)
    is_training_row = np.arange(len(x)) % robots < robots // 2
    probe = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(
        x[is_training_row], y[is_training_row]
    )
    predicted, expected = probe.predict(x[~is_training_row]), y[~is_training_row]
    return LatentProbe(
        x, y, 100 * float(np.mean(predicted == expected)), 100 * balanced_accuracy_score(expected, predicted)
    )
