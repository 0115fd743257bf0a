"""An external policy in place of the three networks, beside the pipeline's estimator."""

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import LATENT_SIZE, TICK_S
from pliant_core.interfaces.sites import SITE_COUNT
from pliant_core.policy.bundle import EXTERNAL_MODEL_FILE, Bundle
from pliant_core.policy.external_network import ExternalNetwork
from pliant_core.policy.fitted_wrench import write_fitted_wrenches
from pliant_core.policy.pipeline import Pipeline
from pliant_core.policy.spec import TICK_RATE_HZ, ObservationName, PolicySpec, build_gains, build_stance
from pliant_core.robot import Robot

MIN_STEPPING_LEVEL = 0.2
"""The estimator's `stepping_level` above which the robot counts as stepping."""


class ExternalInference:
    """Has the interface of `Inference`. `latent` stays zero, and `wrench` comes from the contact fits."""

    def __init__(self, robot: Robot, bundle: Bundle, spec: PolicySpec, pipeline: Pipeline) -> None:
        count, state = len(pipeline.state), pipeline.state
        self.pipeline, self._spec, self._robot = pipeline, spec, robot
        self.latent = np.zeros((count, LATENT_SIZE), np.float32)
        self.wrench = np.zeros((count, SITE_COUNT, 6), np.float32)
        self.stepping = np.zeros(count)
        """1 while a robot steps, else 0."""
        self.has_authority = True
        """While False, `gait_phase` stays at 0, so that pre-flight measures the feedback and not the gait."""
        self._network = ExternalNetwork(bundle.files[EXTERNAL_MODEL_FILE], spec, count)
        self._joint_indices = robot.get_joint_indices(tuple(joint.name for joint in spec.joints))
        self._default_q = build_stance(spec, robot)
        self._kp = build_gains(spec, robot)[0]
        self._scales = np.concatenate(
            [np.broadcast_to(block.scale, spec.get_block_size(block)) for block in spec.observations]
        )
        self._history = np.zeros((count, spec.history_length, len(self._scales)), np.float32)
        self._action = np.zeros((count, len(spec.joints)))
        self._ticks = np.zeros(count, np.int64)
        self._max_velocity = np.array(spec.max_velocity)
        self._estimator, self._targets = (
            state["estimator"],
            state["motors"]["targets"][..., : len(robot.joints)],
        )
        self._is_imu_substituted = state["balance"]["is_imu_substituted"]
        self._encoder_offset = pipeline.models["encoder_offset"][:, : len(robot.joints)]
        state["wrench"]["confidence"] = 0.0

    def run_encoder(self) -> None:
        """Run the estimator, which leaves the fitted wrenches in `wrench`."""
        self._ticks *= self._estimator["is_running"]
        self.pipeline.build_encoder_input()
        write_fitted_wrenches(self.pipeline.state, self.pipeline.wrench_unit, self.wrench)

    def run_policy(self, with_residual: bool = True) -> None:
        """Run the network if it is due, and write the motor targets. There is no residual to switch off."""
        pipeline, spec = self.pipeline, self._spec
        pipeline.update_wrench_estimate(self.latent, self.wrench)
        pipeline.compute_virtual_targets(pipeline.zero_shift)
        velocity = np.clip(pipeline.command[:, :3], -self._max_velocity, self._max_velocity)
        velocity *= ~self._is_imu_substituted[:, None]
        self.stepping[:] = spec.always_steps or (
            velocity.any(axis=1) | (self._estimator["residuals"]["stepping_level"] > MIN_STEPPING_LEVEL)
        )
        due_indices = np.flatnonzero(self._ticks * spec.rate_hz % TICK_RATE_HZ < spec.rate_hz)
        if len(due_indices):
            self._update_actions(due_indices, velocity)
            self._write_motor_targets()
        self._ticks += 1

    def _update_actions(self, indices: Array, velocity: Array) -> None:
        self._action[self._ticks == 0] = 0
        blocks = [self._compute_block(block.name, velocity) for block in self._spec.observations]
        observations, limit = np.hstack(blocks) * self._scales, self._spec.max_action
        for index in indices:
            history = self._history[index]
            if self._ticks[index] == 0:
                self._network.reset_state(index)
                history[:] = observations[index]
            history[:-1], history[-1] = history[1:], observations[index]
            action = self._network.compute_action(index, history)
            # Clipping would hide an infinite action from the guards.
            self._action[index] = np.where(np.isfinite(action), np.clip(action, -limit, limit), np.nan)

    def _compute_block(self, name: ObservationName, velocity: Array) -> Array:
        base, reading, joints = self._estimator["base"], self._estimator["reading"], self._joint_indices
        rotation_pelvis_to_heading = base["pose"]["rotation"][:, 0]
        match name:
            case "angular_velocity":
                return np.vecmat(base["pose"]["angular_velocity"][:, 0], rotation_pelvis_to_heading)
            case "linear_velocity":
                return np.vecmat(base["velocity"], rotation_pelvis_to_heading)
            case "projected_gravity":
                return -rotation_pelvis_to_heading[:, 2]
            case "velocity_command":
                return velocity
            case "joint_positions":
                return reading["q"][:, joints] - self._default_q[joints]
            case "joint_velocities":
                return reading["dq"][:, joints]
            case "previous_action":
                return self._action
            case "gait_phase":
                angle = 2 * np.pi * TICK_S * self._ticks / (self._spec.gait_period_s or np.inf)
                angle *= self.has_authority
                return np.column_stack([np.sin(angle), np.cos(angle)])

    def _write_motor_targets(self) -> None:
        robot, unclipped = self._robot, self._default_q + self._encoder_offset
        unclipped[:, self._joint_indices] += self._action * self._spec.action_scale
        q = np.clip(unclipped, robot.lower, robot.upper)
        # The part of a target beyond the joint's range becomes the equivalent feed-forward torque.
        tau = np.clip(self._kp * (unclipped - q), -robot.torque_limit, robot.torque_limit)
        self._targets[:, 0], self._targets[:, 1], self._targets[:, 2] = q, 0.0, tau
