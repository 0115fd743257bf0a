"""Sampling external forces. Their distribution is the same throughout a run: there is no curriculum."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.sites import ELBOW, HAND, HIP, PELVIS, TORSO
from pliant_core.robot import SITES, Robot
from pliant_core.robot.kinematics import compute_points
from pliant_core.robot.model import build_model
from pliant_learning.disturbances.settings import PushSampling
from pliant_twin.batch.pushes import MAX_PUSHES, SPRING, STEADY, SURFACE, PushState

SITES_PER_KIND = (2, 2, 2, 2, 1, 1)
WORKSPACE_SAMPLE_COUNT = 512
RECOVERY_S = 1.5
UP = np.array([0.0, 0.0, 1.0])


def sample_direction(rng: np.random.Generator) -> Array:
    vector = rng.normal(size=3)
    return vector / np.linalg.norm(vector)


def sample_phong_direction(rng: np.random.Generator, exponent: float) -> Array:
    """Return a unit vector with density ∝ cosⁿθ about straight down, where n is `exponent`."""
    cos = rng.uniform() ** (1 / (exponent + 1))
    azimuth, sin = rng.uniform(0, 2 * np.pi), np.sqrt(1 - cos**2)
    return np.array([sin * np.cos(azimuth), sin * np.sin(azimuth), -cos])


class PushSampler:
    """Samples pushes at the sites that the mask `is_pushed` selects."""

    def __init__(
        self, robot: Robot, settings: PushSampling, is_pushed: Array, rng: np.random.Generator
    ) -> None:
        self.settings, self.rng, self.force_scale = settings, rng, robot.profile.force_scale
        weights = np.repeat(settings.site_weights, SITES_PER_KIND) * is_pushed
        self.site_probabilities = weights / weights.sum()
        self.max_force_n = np.repeat(settings.max_force_n, SITES_PER_KIND) * self.force_scale
        models = build_model(robot)
        low, high = (models[name][0, : len(robot.joints)] for name in ("reach_lower", "reach_upper"))
        postures = np.tile(robot.stance, (WORKSPACE_SAMPLE_COUNT, 1))
        postures[:, robot.arms] = rng.uniform(low, high, postures.shape)[:, robot.arms]
        self.reachable_points = np.array([compute_points(models, q, np.eye(3))[:HIP] for q in postures])
        """(samples, sites, 3), for the hands and elbows."""
        stance = compute_points(models, robot.stance, np.eye(3))
        self.shoulder_offset = (stance[ELBOW] - stance[TORSO]) * (0, 0.65, 0) + 0.08 * UP
        self.forearm_length = np.linalg.norm(stance[0] - stance[ELBOW])

    def sample_pushes(self, positions: Array, is_following: bool) -> Array:
        """Return one robot's `MAX_PUSHES` slots, given the `positions` of its sites."""
        rng, settings, pushes = self.rng, self.settings, PushState.zeros(MAX_PUSHES)
        has_trunk = self.site_probabilities[TORSO] > 0
        if has_trunk and rng.uniform() < settings.shove_probability:
            pushes[0] = self._sample_shove()
            pushes["hold_s"][1], pushes["ramp_s"][1] = (
                RECOVERY_S,
                TICK_S,
            )  # A push of no force delays the next.
        elif has_trunk and rng.uniform() < settings.lead_probabilities[is_following]:
            pushes[0] = self._sample_lead()
        elif has_trunk and rng.uniform() < settings.swing_probability:
            pushes[0] = self._sample_swing()
        elif rng.uniform() < settings.two_hand_probability:
            pushes[:2] = self._sample_two_hand_load()
        else:
            push_count = rng.choice(MAX_PUSHES + 1, p=settings.count_probabilities)
            for slot in range(push_count):
                pushes[slot] = self._sample_push(positions, strength=push_count**-0.5)
                pushes["age_s"][slot] = -slot * rng.integers(0, 80) * TICK_S
        return pushes

    def _sample_push(self, positions: Array, strength: float) -> np.void:
        rng, settings, scale, push = self.rng, self.settings, self.force_scale, PushState.zeros()[0]
        site = push["site"] = rng.choice(len(SITES), p=self.site_probabilities)
        is_fast = rng.uniform() < settings.fast_ramp_probability
        push["ramp_s"] = rng.uniform(*settings.fast_ramp_s if is_fast else settings.ramp_s)
        push["hold_s"] = rng.uniform(*settings.hold_s)
        max_force = push["max_force"] = self.max_force_n[site] * strength
        magnitude, direction = max_force * rng.uniform(0.08, 1.0), sample_direction(rng)
        selector = rng.uniform()
        if site < HIP and selector < 0.3:
            to_origin = self.reachable_points[rng.integers(WORKSPACE_SAMPLE_COUNT), site] - positions[site]
            distance = np.linalg.norm(to_origin)
            push["kind"], push["damping"], direction = SPRING, 6 * scale, to_origin / distance
            push["stiffness"] = min(magnitude / distance, 500 * scale)
        elif site < ELBOW and selector < 0.45:
            stiffness = rng.uniform(500, 5000) * scale
            push["kind"], push["stiffness"] = SURFACE, stiffness
            push["damping"] = 20 * scale + stiffness / 150
            magnitude = stiffness * rng.uniform(0.02, 0.08)
        elif site == TORSO and selector < 0.15:  # The hoist's rope.
            push["kind"], push["damping"], direction = SURFACE, 100 * scale, UP
            push["stiffness"], push["max_force"] = rng.uniform(1000, 5000) * scale, 250 * scale
            magnitude = rng.uniform(30, 250) * scale
        elif site == PELVIS:
            if selector < settings.load_probability:
                is_tilted = rng.uniform() < 0.6
                direction = sample_phong_direction(rng, settings.phong_exponent) if is_tilted else -UP
                load = rng.uniform(1 / 16, 1) * settings.max_load_n * scale
                magnitude = min(load, 0.8 * max_force / (np.hypot(*direction[:2]) + 1e-6))
            elif rng.uniform() < 0.4:
                direction = direction * (1, 1, 0) / np.hypot(*direction[:2])
            if rng.uniform() < 0.5:
                push["kind"], push["max_force"] = SPRING, 1.2 * magnitude
                push["stiffness"] = magnitude / rng.uniform(0.3, 1.0)
        push["force"] = magnitude * direction
        self._sample_offset(push)
        return push

    def _sample_horizontal_force(self, magnitude_n: float) -> Array:
        azimuth = self.rng.uniform(0, 2 * np.pi)
        return magnitude_n * self.force_scale * np.array([np.cos(azimuth), np.sin(azimuth), 0])

    def _sample_lead(self, has_hands: bool = True) -> np.void:
        """Return the long horizontal pull of a person who leads the robot by a hand, its torso or its pelvis."""
        rng, push = self.rng, PushState.zeros()[0]
        weights = np.multiply(
            self.settings.lead_site_weights, (has_hands, 1, self.site_probabilities[PELVIS] > 0)
        )
        kind = rng.choice(3, p=weights / weights.sum())
        push["site"] = (HAND + rng.integers(2), TORSO, PELVIS)[kind]
        push["ramp_s"], push["hold_s"] = rng.uniform(0.5, 1.2), rng.uniform(2.0, 4.0)
        push["force"] = self._sample_horizontal_force(
            rng.uniform(0.35, 1.0) * self.settings.max_lead_force_n[kind]
        )
        return push

    def _sample_shove(self) -> np.void:
        """Return a short horizontal shove on the torso."""
        rng, push = self.rng, PushState.zeros()[0]
        duration_s = rng.uniform(*self.settings.shove_duration_s)
        push["site"], push["ramp_s"], push["hold_s"] = TORSO, TICK_S, duration_s - TICK_S
        push["force"] = self._sample_horizontal_force(
            rng.uniform(*self.settings.shove_impulse_n_s) / duration_s
        )
        return push

    def _sample_swing(self) -> np.void:
        """Return a force on the trunk that rotates, as that of a swinging load does."""
        rng, push = self.rng, self._sample_lead(has_hands=False)
        axis = sample_direction(rng)
        normal = np.cross(axis, sample_direction(rng))
        push["force"] = rng.uniform(15, 55) * self.force_scale * normal / np.linalg.norm(normal)
        push["rotation_rate"] = axis * 2 * np.pi / rng.uniform(1.2, 5.0)
        push["hold_s"] = rng.uniform(3.0, 6.0)
        return push

    def _sample_two_hand_load(self) -> Array:
        """Return the nearly mirrored forces of a carried bar, a box between the hands, or a cart's handle."""
        rng, pushes = self.rng, PushState.zeros(2)
        weight, squeeze, thrust = rng.uniform(0.2, 1.0, 3) * (rng.uniform(size=3) < (0.75, 0.35, 0.35))
        direction = np.array([thrust * rng.choice([-1, 1]), squeeze, -weight]) + rng.normal(0, 0.1, (2, 3))
        direction[1, 1] *= -1
        pushes["site"] = HAND, HAND + 1
        pushes["force"] = self.max_force_n[HAND] * direction / max(np.linalg.norm(direction, axis=1).max(), 1)
        pushes["ramp_s"], pushes["hold_s"] = rng.uniform(*self.settings.ramp_s), rng.uniform(2.0, 5.0)
        if rng.uniform() < 0.5:  # On the forearms.
            pushes["offset"][:, 0] = -rng.uniform(0, 0.4) * self.forearm_length
        return pushes

    def _sample_offset(self, push: np.void) -> None:
        """Give some pushes a moment, or a point of application away from their site."""
        rng, site, selector = self.rng, push["site"], self.rng.uniform()
        if selector < 0.08:
            push["moment"] = rng.normal(0, 0.6 if site < HIP else 4.0, 3) * self.force_scale
        elif selector < 0.16:
            push["offset"] = rng.normal(0, 0.02 if site < HIP else 0.05, 3)
        elif selector < 0.3 and site == TORSO and push["kind"] == STEADY:
            push["offset"] = self.shoulder_offset * (1, rng.choice([-1, 1]), 1)
        elif selector < 0.26 and site < HIP:  # Along the forearm.
            push["offset"][0] = rng.uniform(0, 0.5) * self.forearm_length * (-1 if site < ELBOW else 1)
