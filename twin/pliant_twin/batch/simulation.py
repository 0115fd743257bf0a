"""Robots and their controllers, stepped together."""

import mujoco
import mujoco.batch
import numpy as np

from pliant_core.command import SQUAT
from pliant_core.compiled import compiled
from pliant_core.estimation.base_state import compute_contact_point, store_quaternion
from pliant_core.estimation.readings import compute_encoder_error
from pliant_core.impedance.feedforward import compute_feedforward
from pliant_core.impedance.targets import advance_impedance, compute_target_posture, reset_targets
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import GRAVITY
from pliant_core.interfaces.settings import DEFAULT_SETTINGS, ControlSettings
from pliant_core.interfaces.sites import (
    HIP,
    PELVIS,
    SITE_COUNT,
)
from pliant_core.motion.leg_reference import compute_toe_weight
from pliant_core.policy.pipeline import Pipeline, reset_pipeline
from pliant_core.policy.state import PipelineState
from pliant_core.robot import Robot
from pliant_core.robot.calibration import NOMINAL, Calibration
from pliant_core.robot.model import RobotModel, build_model
from pliant_core.robot.vectors import (
    ZERO,
    fill_array,
    store_vector,
    to_vector,
)
from pliant_core.safety.guards import get_joint_ratings
from pliant_core.safety.limiter import limit_command
from pliant_twin.batch.model import SUBSTEPS, build_batch_model
from pliant_twin.batch.pushes import MAX_PUSHES, PushState, apply_pushes
from pliant_twin.batch.truth import GroundTruth, update_truth
from pliant_twin.world.builder import apply_calibration
from pliant_twin.world.floors import FLOORS, UNEVEN_FLOORS, apply_floor
from pliant_twin.world.hardware import SimulatedHardware, has_fallen
from pliant_twin.world.mismatch import (
    DEFAULT_RANGES,
    MAX_EXTRA_DELAY_S,
    MismatchRanges,
    perturb_calibration,
    sample_robot,
)

SLOPE_BEARING_STD_RAD = 0.8
INITIAL_ANGLE_STD = 0.02
INITIAL_VELOCITY_STDS = (0.15, 0.12, 0.03, 0.15, 0.15, 0.15)


class BatchSimulation:
    """`count` robots. Each tick: run `pipeline`'s four stages, then `step`.

    Write `pipeline.command` and `pushes` at any time. By default each robot is drawn from `ranges`, and its
    controller gets an imperfect calibration or none. With `twin`, the robots scatter about that one instead, as
    they would about their calibration; `NOMINAL` gives the ideal model. With `paired`, robot i + count / 2 has the
    body, start and noise of robot i. With `track_dither`, the true targets include the controller's dither and dip.
    """

    def __init__(
        self,
        robot: Robot,
        count: int,
        rng: np.random.Generator,
        *,
        settings: ControlSettings = DEFAULT_SETTINGS,
        ranges: MismatchRanges = DEFAULT_RANGES,
        twin: Calibration | None = None,
        collisions: bool = False,
        paired: bool = False,
        track_dither: bool = False,
        bump_count: int = 12,
        threads: int = 1,
    ) -> None:
        self.robot, self.count, self.rng = robot, count, rng
        self._settings, self._ranges, self._twin, self._track_dither = settings, ranges, twin, track_dither
        self._distinct_count = count // 2 if paired else count
        bump_count *= ranges.floor_probabilities[FLOORS.index("bumps") - 1] > 0
        model = build_batch_model(robot, twin or NOMINAL, collisions, bump_count)
        self.batch = mujoco.batch.Batch(model, count, threads)
        self.hardware = SimulatedHardware(
            robot, count, twin.delay_s + MAX_EXTRA_DELAY_S if twin else ranges.delay_s[1]
        )
        self.pipeline = Pipeline(robot, count, settings)
        self.truth = GroundTruth.zeros(count)
        self.truth["yielding"] = 1.0
        self.pushes = PushState.zeros((count, MAX_PUSHES))
        self.motors = np.zeros((count, 5, len(robot.joints)))
        """The limiter's last command."""
        self._limits = (
            get_joint_ratings(robot),
            np.array([robot.kp, robot.kd], dtype=float),
            np.ones(len(robot.joints)),
            robot.profile.guards.largest_step_rad,
        )
        self._controls, self._applied, self._qpos, self._qvel, self._torque, self._sensors = map(
            self.batch.bind, ("ctrl", "qfrc_applied", "qpos", "qvel", "qfrc_actuator", "sensordata")
        )
        self._biases, self._friction = map(self.batch.expand, ("actuator_biasprm", "dof_frictionloss"))

    @property
    def episode_arrays(self) -> list[Array]:
        """The live arrays, one row per robot, that together hold all that changes during an episode."""
        pipeline = self.pipeline
        return [
            self.batch.state,
            self.truth,
            self.pushes,
            self.motors,
            self.hardware.state,
            pipeline.state,
            pipeline.reading,
            pipeline.command,
        ]

    def reset(self, indices: Array, *, disturbance: float = 1.0, keep_body: bool = False) -> None:
        """Stand robots at their commands, with new bodies and floors and untared, unless `keep_body`.

        `disturbance` scales a random start.
        """
        batch, pipeline = self.batch, self.pipeline
        batch.reset(indices, stage=mujoco.mjtStage.mjSTAGE_NONE)
        seeds = self.rng.integers(2**63, size=self._distinct_count)
        stds = [INITIAL_ANGLE_STD] * len(self.robot.joints) + list(INITIAL_VELOCITY_STDS)
        offsets = np.zeros((len(indices), len(stds)))
        for row, index in enumerate(indices):
            rng = np.random.default_rng(seeds[index % self._distinct_count])
            if not keep_body:
                self._sample_body(index, rng)
            offsets[row] = disturbance * rng.uniform() * rng.normal(0, stds)
        self.pushes[indices] = 0
        tares = pipeline.state["estimator"]["tare"][indices]
        for stage in ("estimator", "dither"):
            pipeline.state[stage][indices] = 0
        if keep_body:
            pipeline.state["estimator"]["tare"][indices] = tares
        _reset_robots(
            pipeline.models,
            pipeline.state,
            pipeline.command,
            self.truth,
            indices,
            offsets,
            self._qpos,
            self._qvel,
            self.motors,
        )
        self.hardware.reset(indices, self.motors[indices])
        batch.set_const(indices)
        batch.forward(indices, stage=mujoco.mjtStage.mjSTAGE_VEL)
        # Before its first step a robot has no contact forces, so it reads as if it stood at rest.
        torque, sensors = self._torque[:, 6:].copy(), self._sensors.copy()
        torque[indices] = pipeline.state["feedforward"]["tau"][indices, : torque.shape[1]]
        sensors[indices, 7:10] = GRAVITY * self.truth["pose"]["rotation"][indices, 0, 2]
        self._read_sensors(indices, torque, sensors)

    def step(self) -> None:
        """Limit and send the pipeline's motor targets, push, advance a tick, and write the next readings."""
        pipeline = self.pipeline
        _limit_commands(pipeline.state, pipeline.reading, self.motors, *self._limits)
        self.hardware.send_command(self.motors)
        actuation = self.hardware.compute_actuation(self._qpos[:, 7:], self._qvel[:, 6:])
        self._controls[:], self._biases[..., 1:3], self._friction[:, 6:] = actuation
        _advance_truth(
            pipeline.models,
            pipeline.state,
            pipeline.command,
            self.truth,
            self.pushes,
            self._applied,
            self._track_dither,
        )
        self.batch.step(nstep=SUBSTEPS)
        self._read_sensors(slice(None), self._torque[:, 6:], self._sensors)

    def _sample_body(self, index: int, rng: np.random.Generator) -> None:
        robot, ranges, batch = self.robot, self._ranges, self.batch
        error_scale, is_calibrated = (
            rng.uniform(*ranges.calibration_error),
            rng.uniform() >= ranges.uncalibrated_probability,
        )
        if self._twin is None:
            body = sample_robot(robot, rng, ranges)
            calibration = perturb_calibration(body, robot, rng, error_scale)
        elif self._twin == NOMINAL:
            body, calibration, is_calibrated = NOMINAL, NOMINAL, False
        else:
            body, calibration = perturb_calibration(self._twin, robot, rng, error_scale), self._twin
        apply_calibration(batch.model, robot, body, lambda name: batch.expand(name)[index])
        friction, floor_rng = rng.uniform(*ranges.floor_friction), rng.spawn(1)[0]
        thresholds = np.cumsum(ranges.floor_probabilities)
        floor = FLOORS[(1 + int(np.searchsorted(thresholds, floor_rng.uniform()))) % len(FLOORS)]
        bearing_rad = floor_rng.normal(0, SLOPE_BEARING_STD_RAD)
        apply_floor(
            batch.model, floor, floor_rng, lambda name: batch.expand(name)[index], friction, bearing_rad
        )
        self.truth["is_floor_uneven"][index] = floor in UNEVEN_FLOORS
        self.hardware.configure_robot(
            index, body, self._friction[index, 6:], rng.uniform(*ranges.noise_scale)
        )
        self.pipeline.models[index] = build_model(
            robot, calibration if is_calibrated else None, self._settings
        )[0]

    def _read_sensors(self, indices: Array | slice, torque: Array, sensors: Array) -> None:
        pipeline, truth, rows = self.pipeline, self.truth, np.arange(self.count)
        noise = self.rng.standard_normal((self._distinct_count, self.hardware.noise_size), np.float32)
        reading = self.hardware.read_sensors(
            self._qpos[:, 7:], self._qvel[:, 6:], torque, sensors, noise[rows % len(noise)], indices
        )
        for name in pipeline.reading.dtype.names or ():
            values = getattr(reading, name)
            pipeline.reading[name][indices, : values.shape[1]] = values
        _update_truths(pipeline.models, truth, rows[indices], self._qpos, self._qvel, torque, sensors)
        truth["fallen"] = has_fallen(
            truth["tilt_error"], truth["error"][:, PELVIS, 2] / pipeline.models["height"]
        )


@compiled
def _reset_robots(
    models: Array,
    states: Array,
    commands: Array,
    truths: Array,
    indices: Array,
    offsets: Array,
    qpos: Array,
    qvel: Array,
    motors: Array,
) -> None:
    for row, i in enumerate(indices):
        model: RobotModel = models[i]
        state: PipelineState = states[i]
        truth: GroundTruth = truths[i]
        payload, targets = state.estimator.tare.payload, state.targets
        reset_pipeline(model, state, commands[i])
        compute_feedforward(model, targets, state.gait, state.legs, ZERO, payload, state.feedforward)
        reset_targets(model, truth.targets, state.gait, state.legs, commands[i], payload, truth.zero_shift)
        for site in range(SITE_COUNT):
            fill_array(truth.wrench[site], 0.0)
        for j in range(model.joint_count):
            qpos[i, 7 + j] = targets.q[j] + offsets[row, j]
            tau = state.feedforward.tau[j] / model.motor_gain[j]
            command = (
                targets.q[j] + compute_encoder_error(model, j, tau),
                0.0,
                model.kp[j],
                model.kd[j],
                tau,
            )
            for index, value in enumerate(command):
                motors[i, index, j] = value
        store_quaternion(qpos[i, 3:7], (targets.roll, targets.pitch, 0.0))
        for index in range(6):
            qvel[i, index] = offsets[row, model.joint_count + index]
        truth.floor_height = truth.foot_load[0] = truth.foot_load[1] = 0.0
        update_truth(model, truth, qpos[i], qvel[i])
        qpos[i, 2] = 0.0
        for side in range(2):
            contact = compute_contact_point(model, truth.pose, side, compute_toe_weight(state.legs, side))
            qpos[i, 2] = max(qpos[i, 2], -contact[2])


@compiled
def _limit_commands(
    states: Array,
    readings: Array,
    motors: Array,
    ratings: Array,
    gains: Array,
    stiffness_ratios: Array,
    max_step_rad: float,
) -> None:
    for i in range(len(states)):
        q = readings[i].q[: motors.shape[2]]
        limit_command(
            states[i].motors.targets,
            q,
            readings[i].dq,
            ratings,
            gains,
            stiffness_ratios,
            max_step_rad,
            motors[i],
        )


@compiled
def _advance_truth(
    models: Array,
    states: Array,
    commands: Array,
    truths: Array,
    pushes: Array,
    applied: Array,
    track_dither: bool,
) -> None:
    for i in range(len(states)):
        model: RobotModel = models[i]
        state: PipelineState = states[i]
        truth: GroundTruth = truths[i]
        apply_pushes(model, truth, pushes[i], model.height - truth.targets.command[SQUAT], applied[i])
        for site in range(SITE_COUNT):
            weight = truth.yielding[site] * (1 - state.estimator.base.support.kneeling_weight * (site >= HIP))
            for row in range(6):
                truth.effective_wrench[site, row] = weight * truth.wrench[site, row]
        advance_impedance(model, truth.targets, commands[i], truth.effective_wrench, ZERO)
        store_vector(
            truth.targets.pelvis_offset, to_vector(state.targets.pelvis_offset) if track_dither else ZERO
        )
        compute_target_posture(
            model, truth.targets, state.gait, state.legs, truth.zero_shift, ZERO, state.estimator.tare.payload
        )


@compiled
def _update_truths(
    models: Array, truths: Array, indices: Array, qpos: Array, qvel: Array, torque: Array, sensors: Array
) -> None:
    for i in indices:
        truth: GroundTruth = truths[i]
        update_truth(models[i], truth, qpos[i], qvel[i])
        for side in range(2):
            truth.foot_load[side], truth.knee_load[side] = sensors[i, 10 + side], sensors[i, 12 + side]
        for j in range(torque.shape[1]):
            truth.tau[j] = torque[i, j]
