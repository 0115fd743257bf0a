"""The reward table, and the weighted sum of its terms for each limb group."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pliant_core.compiled import compile_closure, compiled, compose_writers
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.plugins import load_plugins
from pliant_learning.rewards import terms
from pliant_learning.rewards.terms import RewardState, Transition, update_velocity_error
from pliant_twin.batch.simulation import BatchSimulation

ENTRY_POINT_GROUP = "pliant.rewards"
MIN_REWARD = 0.05
"""A positive floor keeps every state worth more than a fall."""


@dataclass(frozen=True)
class RewardTerm:
    """A row of the table.

    A user's `function` takes the `BatchSimulation` after a tick, and returns an array of shape (robots,) for the
    group "legs" or (robots, 2) for "arms". Those of `TERMS` are kernels, which take one robot.
    """

    name: str
    function: Callable[..., Any]
    weight: float
    group: Literal["legs", "arms"] = "legs"

    def __post_init__(self) -> None:
        if self.group not in ("legs", "arms"):
            raise ValueError(f'the group of {self.name} is "{self.group}"; choose "legs" or "arms"')


TERMS = (
    RewardTerm("velocity", terms.score_velocity, 1.5),
    RewardTerm("mean_velocity", terms.score_mean_velocity, 1.0),
    RewardTerm("turn", terms.score_turn, 0.5),
    RewardTerm("mean_turn", terms.score_mean_turn, 0.6),
    RewardTerm("height", terms.score_height, 1.6),
    RewardTerm("tilt", terms.score_tilt, 1.8),
    RewardTerm("foot_height", terms.score_foot_height, 1.2),
    RewardTerm("foot_load", terms.score_foot_load, 0.8),
    RewardTerm("leg_sites", terms.score_leg_sites, 2.6),
    RewardTerm("posture", terms.score_posture, 0.6),
    RewardTerm("reference_torque", terms.score_reference_torque, 0.3),
    RewardTerm("place", terms.score_stance_position, 1.0),
    RewardTerm("work", terms.compute_work, -0.8),
    RewardTerm("slip", terms.compute_slip, -1.0),
    RewardTerm("action_change", terms.compute_action_change, -0.6),
    RewardTerm("body_rate", terms.compute_body_rate, -0.15),
    RewardTerm("saturation", terms.compute_saturation, -2.0),
    RewardTerm("crossed_feet", terms.compute_foot_crossing, -2.0),
    RewardTerm("standing_action", terms.compute_standing_action, -0.45),
    RewardTerm("lost_posture", terms.compute_posture_loss, -5.0),
    RewardTerm("hand", terms.score_hand, 2.0, "arms"),
    RewardTerm("hand_closely", terms.score_hand_precision, 1.0, "arms"),
    RewardTerm("elbow", terms.score_elbow, 1.0, "arms"),
    RewardTerm("arm_action", terms.compute_action_size, -0.15, "arms"),
    RewardTerm("arm_action_change", terms.compute_action_change, -0.3, "arms"),
    RewardTerm("arm_saturation", terms.compute_saturation, -2.0, "arms"),
)


def load_custom_terms(files: Iterable[str]) -> list[RewardTerm]:
    """Return the terms of installed packages and of `files`, which this executes."""
    return load_plugins(RewardTerm, ENTRY_POINT_GROUP, map(Path, files))


def resolve_weights(weights: dict[str, float], custom_terms: Sequence[RewardTerm]) -> dict[str, float]:
    """Return the weight of every term: that in `weights`, or else its default."""
    all_terms = [*TERMS, *custom_terms]
    names = [term.name for term in all_terms]
    if duplicates := [name for name in names if names.count(name) > 1]:
        raise PliantError(f'Two reward terms are named "{duplicates[0]}".')
    if unknown := [name for name in weights if name not in names]:
        raise PliantError(f'No reward term "{unknown[0]}"; choose from {", ".join(names)}.')
    resolved = {term.name: weights.get(term.name, term.weight) for term in all_terms}
    for group in ("legs", "arms"):
        if not any(resolved[term.name] > 0 for term in all_terms if term.group == group):
            raise PliantError(f"The rewards of the {group} need at least one positive weight.")
    return resolved


class RewardFunction:
    """Each group's reward is its weighted sum over the sum of its positive weights, from `MIN_REWARD` to 1."""

    def __init__(
        self, simulation: BatchSimulation, weights: dict[str, float], custom_terms: Sequence[RewardTerm] = ()
    ) -> None:
        self.simulation, self.state = simulation, RewardState.zeros(simulation.count)
        weights = resolve_weights(weights, custom_terms)
        self._leg_names, self._arm_names = (
            [term.name for term in (*TERMS, *custom_terms) if term.group == group]
            for group in ("legs", "arms")
        )
        self._leg_weights, self._arm_weights = (
            np.array([weights[name] for name in names]) / sum(max(weights[name], 0) for name in names)
            for names in (self._leg_names, self._arm_names)
        )
        self.leg_values = np.zeros((simulation.count, len(self._leg_names)))
        """The last tick's terms, unweighted."""
        self.arm_values = np.zeros((simulation.count, 2, len(self._arm_names)))
        self._custom_columns = [
            (term, self.leg_values[:, self._leg_names.index(term.name)])
            if term.group == "legs"
            else (term, self.arm_values[..., self._arm_names.index(term.name)])
            for term in custom_terms
        ]

    def compute_rewards(self) -> Array:
        """Advance `state` by a tick, and return (robots, 3): the legs with the waist, and each arm."""
        pipeline, truth = self.simulation.pipeline, self.simulation.truth
        _write_terms(pipeline.models, pipeline.state, truth, self.state, self.leg_values, self.arm_values)
        for term, column in self._custom_columns:
            column[:] = _call_custom_term(term, self.simulation, column.shape)
        sums = np.column_stack([self.leg_values @ self._leg_weights, self.arm_values @ self._arm_weights])
        return np.fmax(np.minimum(sums, 1.0), MIN_REWARD)

    def compute_mean_terms(self) -> dict[str, float]:
        """Return the last tick's unweighted terms, averaged over the robots."""
        means = dict(zip(self._leg_names, self.leg_values.mean(0), strict=True))
        for side, values in zip(("left", "right"), self.arm_values.mean(0), strict=True):
            names = [f"{side}_{name.removeprefix('arm_')}" for name in self._arm_names]
            means |= zip(names, values, strict=True)
        return means


def _call_custom_term(term: RewardTerm, simulation: BatchSimulation, shape: tuple[int, ...]) -> Array:
    try:
        values = np.asarray(term.function(simulation), float)
    except Exception as error:  # It is the user's code.
        raise PliantError(f'The reward term "{term.name}" raised {error!r}.') from error
    if values.shape != shape:
        raise PliantError(f'The reward term "{term.name}" returned shape {values.shape}; expected {shape}.')
    if not np.isfinite(values).all():
        raise PliantError(f'The reward term "{term.name}" returned a value that is not finite.')
    return values


def _make_writer(function: Callable[..., float]) -> Callable[..., int]:
    def write_term(model: Any, step: Transition, output: Array, offset: int) -> int:
        output[offset] = function(model, step)
        return offset + 1

    return compile_closure(write_term, function)


_write_leg_terms, _write_arm_terms = (
    compose_writers([_make_writer(term.function) for term in TERMS if term.group == group])
    for group in ("legs", "arms")
)


@compiled
def _write_terms(
    models: Array, states: Array, truths: Array, reward_states: Array, leg_values: Array, arm_values: Array
) -> None:
    for i in range(len(states)):
        model, state, truth, reward_state = models[i], states[i], truths[i], reward_states[i]
        update_velocity_error(model, state, truth, reward_state)
        reward_state.is_posture_lost = state.legs.is_released
        zero: Any = np.int64(0)  # A literal would compile each callee once more.
        legs = Transition(state, truth, reward_state, zero, zero, model.first_arm_joint)
        _write_leg_terms(model, legs, leg_values[i], zero)
        for side in range(2):
            first = model.first_arm_joint + side * model.arm_length
            arm = Transition(state, truth, reward_state, side, first, first + model.arm_length)
            _write_arm_terms(model, arm, arm_values[i, side], zero)
        for j in range(model.joint_count):
            reward_state.previous_action[j] = state.motors.action[j]
