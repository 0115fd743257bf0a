"""A trained policy driving one robot."""

import numpy as np

from pliant_core.command import KNEE_SHARE, POSTURE, Command
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.sites import SITE_COUNT, SOLE
from pliant_core.interfaces.states import PolicyOutput, Sensors
from pliant_core.policy.bundle import Bundle
from pliant_core.policy.external import ExternalInference
from pliant_core.policy.inference import create_inference
from pliant_core.policy.pipeline import Pipeline
from pliant_core.policy.spec import build_gains, build_stance
from pliant_core.robot import Robot
from pliant_core.robot.calibration import Calibration
from pliant_core.robot.dynamics import HAND_PAYLOAD


class Policy:
    """Call `step` once per tick. Creating one loads compiled code, so create it before the loop starts."""

    def __init__(self, robot: Robot, bundle: Bundle, calibration: Calibration | None = None) -> None:
        self.robot, self.bundle, self.calibration = robot, bundle, calibration
        pipeline = self._pipeline = Pipeline(robot, 1, bundle.manifest.settings, calibration)
        self.inference = create_inference(robot, bundle, pipeline)
        spec = bundle.manifest.external
        self.stance = build_stance(spec, robot)
        """The pose in which the hoisted robot waits for this policy."""
        self.always_steps = bool(spec and spec.always_steps)
        """The policy never stands still, so it cannot be tared."""
        self.estimate_offset = np.zeros((SITE_COUNT, 6))
        """N and N m added to the wrench head's output, for testing the guards against a phantom force."""
        self.expected_mass_kg = float(pipeline.models["total_mass"][0])
        self._estimate_confidence, self._command = 1.0, Command()
        state, count, reading = pipeline.state[0], len(robot.joints), pipeline.reading[0]
        self._confidence = state["wrench"]["confidence"]
        self._is_yielding = self._confidence.copy()
        self._q, self._dq, self._tau = (reading[name][:count] for name in ("q", "dq", "tau"))
        self._quat, self._gyro, self._accel = (reading[name] for name in ("imu_quat_wxyz", "gyro", "accel"))
        base, tare = state["estimator"]["base"], state["estimator"]["tare"]
        self._remaining_tare_ticks = pipeline.state["estimator"]["tare_state"]["remaining_ticks"]
        self.is_imu_substituted = pipeline.state["balance"]["is_imu_substituted"]
        """A live view, (1,). While it is set, an external policy gets no velocity."""
        self.tare_values = {
            "estimate/tare": tare["payload"][:HAND_PAYLOAD],
            "estimate/hand_tare": tare["payload"][HAND_PAYLOAD:],
            "estimate/extra_friction": tare["extra_friction"],
            "estimate/wrench_bias": tare["wrench_bias"],
            "estimate/friction_offset": tare["friction_offset"][:count],
        }
        """Live views of the tare, by their datasets in a session. A replay writes them."""
        q, dq, tau = state["motors"]["targets"][:, :count]
        self._output = PolicyOutput(
            q=q,
            dq=dq,
            tau=tau,
            gains=build_gains(spec, robot),
            wrench=state["wrench"]["filtered"],
            force_std=state["wrench"]["force_std"],
            raw_wrench=state["wrench"]["raw"],
            latent=self.inference.latent[0],
            site_position=base["pose"]["point"][:SITE_COUNT],
            target_position=state["motors"]["target_position"],
            residual_shift=state["tank"]["shift"],
            base_position=base["position_in_odometry"],
            base_quat_wxyz=base["quat_wxyz"],
            base_velocity=base["velocity"],
            foot_position=base["pose"]["point"][SOLE : SOLE + 2],
            foot_wrench=state["estimator"]["residuals"]["foot_wrench"],
            stepping=self.inference.stepping,
            reference=state["targets"]["command"][:POSTURE],
            knee_shares=state["legs"]["value"][KNEE_SHARE : KNEE_SHARE + 2],
        )
        zeros = np.zeros(count)
        self.step(
            Sensors(robot.stance, zeros, zeros, np.eye(4)[0], np.zeros(3), np.array([0, 0, GRAVITY])),
            Command(),
        )
        self.reset()

    def reset(self) -> None:
        """Clear all but the tare and the position on the floor; the next step fills the history with its reading."""
        views = (self._output.base_position, *self.tare_values.values())
        kept = [np.nan_to_num(view, posinf=0, neginf=0) for view in views]
        self._pipeline.state.fill(0)
        for view, values in zip(views, kept, strict=True):
            view[:] = values
        self.estimate_confidence = self._estimate_confidence

    def step(self, sensors: Sensors, command: Command) -> PolicyOutput:
        """Process a finite reading, given a command that is inside the trained range."""
        self._q[:], self._dq[:], self._tau[:] = sensors.q, sensors.dq, sensors.tau
        self._quat[:], self._gyro[:], self._accel[:] = sensors.imu_quat_wxyz, sensors.gyro, sensors.accel
        if command is not self._command:
            self._command, self._pipeline.command[0] = command, command.to_vector(self.robot)
        inference = self.inference
        inference.run_encoder()
        if np.count_nonzero(self.estimate_offset):
            inference.wrench += self.estimate_offset / self._pipeline.wrench_unit
        inference.run_policy()
        return self._output

    def set_authority(self, has_authority: bool) -> None:
        """Tell the policy whether its targets reach the motors."""
        if isinstance(self.inference, ExternalInference):
            self.inference.has_authority = has_authority

    def start_tare(self) -> None:
        """Start weighing what the model lacks. The robot must stand free, with nobody touching it."""
        self._pipeline.start_tare()

    def compute_sole_tilts(self) -> Array:
        """Return each sole's angle from level in rad, by the last corrected reading."""
        model, pose = self._pipeline.models[0], self._pipeline.state["estimator"]["base"]["pose"][0]
        soles = slice(SOLE, SOLE + 2)
        rotations = pose["rotation"][model["point_body"][soles]] @ model["point_rotation"][soles]
        return np.arccos(np.minimum(rotations[:, 2, 2], 1.0))

    @property
    def remaining_tare_ticks(self) -> int:
        return int(self._remaining_tare_ticks[0])

    @property
    def is_taring(self) -> bool:
        return self.remaining_tare_ticks > 0

    @property
    def tare_kg(self) -> float:
        return float(self.tare_values["estimate/tare"][0] + self.tare_values["estimate/hand_tare"].sum())

    @property
    def estimate_confidence(self) -> float:
        """From 0 to 1: the share of the estimate that moves the virtual targets."""
        return self._estimate_confidence

    @estimate_confidence.setter
    def estimate_confidence(self, value: float) -> None:
        self._estimate_confidence, self._confidence[:] = value, value * self._is_yielding
