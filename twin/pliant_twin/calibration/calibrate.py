"""From sessions, logs or tables of poses to a calibration file."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from datetime import datetime
from pathlib import Path

import msgspec
import numpy as np

from pliant_core.files import check_output
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import Robot, load_robot
from pliant_core.robot.calibration import NOMINAL, Calibration, save_calibration
from pliant_core.robot.model import build_model
from pliant_core.workspace import ensure_directory
from pliant_recordings.files import find_unused_path
from pliant_recordings.importing import open_any
from pliant_twin.calibration.equations import compute_hand_forces, compute_net_wrenches, compute_residuals
from pliant_twin.calibration.motors import MotorFit, fit_motors
from pliant_twin.calibration.parameters import WEAK_LEG_STD, ParameterSet
from pliant_twin.calibration.regression import fit_parameters
from pliant_twin.calibration.result import CalibrationReport, Estimate
from pliant_twin.calibration.rollouts import SOLE_INSETS, compute_prediction_gap, fit_delay, fit_sole_inset
from pliant_twin.calibration.samples import Samples, is_pose_table, read_pose_table, sample_stretches
from pliant_twin.calibration.sensors import fit_sensors
from pliant_twin.calibration.stretches import HOLD_OUT_EVERY, STRETCH_S, TOUCHED, Stretches, cut_stretches

Progress = Callable[[float, str], None]
MAX_DELAY_UNCERTAINTY_MS = 4.0
MIN_POSES = 4
CONTACT_FORCES_N = (25.0, 6.0)
"""A stretch whose mean net force, or force at a hand, exceeds this and four times the median is taken as touched."""


@dataclass(frozen=True)
class _Fit:
    calibration: Calibration
    estimates: list[Estimate]


def calibrate(
    paths: Sequence[Path],
    robot: Robot | None = None,
    weighed_kg: float | None = None,
    output: Path | None = None,
    progress: Progress = lambda fraction, text: None,
) -> CalibrationReport:
    """Fit a robot's calibration, judge it on data that the fit has not seen, and save it."""
    if not paths:
        raise PliantError("Calibration needs at least one session.")
    if output:
        check_output(output)
    progress(0.0, "Reading the sessions")
    if any(map(is_pose_table, paths)):
        return _calibrate_from_poses(paths, robot or load_robot(), output)
    with ExitStack() as stack:
        sessions = [stack.enter_context(open_any(path, robot)) for path in paths]
        robot = robot or sessions[0].robot()
        if weighed_kg is not None and not 0.8 * robot.mass <= weighed_kg <= 1.5 * robot.mass:
            raise PliantError(
                f"A weighed mass of {weighed_kg:g} kg is too far from the model's {robot.mass:.1f} kg."
            )
        stretches = cut_stretches(sessions, robot)
    progress(0.05, "Fitting the equations of motion")
    fit, samples = _fit_stretches(robot, stretches, weighed_kg)
    motors = fit_motors(robot, stretches)  # The motor law also holds during a contact.
    is_touched = (
        _find_touched_stretches(robot, fit.calibration, samples, stretches.is_whole_body)
        & ~stretches.is_verified
    )
    if is_touched.any():
        progress(0.35, "Fitting again, without the stretches in which something touched the robot")
        rejections = stretches.rejections + Counter({TOUCHED: int(is_touched.sum())})
        stretches = replace(
            stretches,
            rows=stretches.rows[~is_touched],
            is_verified=stretches.is_verified[~is_touched],
            rejections=rejections,
        )
        fit, samples = _fit_stretches(robot, stretches, weighed_kg)
    held_out = samples.select(stretches.is_held_out[samples.group])
    if stretches.is_whole_body and motors:
        progress(0.65, "Finding the delay and the soles")
        fit = _fit_twin(robot, fit, stretches, motors)
        progress(0.85, "Judging on the held-out stretches")
        gaps = [
            compute_prediction_gap(robot, each, stretches.held_out) for each in (NOMINAL, fit.calibration)
        ]
    elif motors:
        half_row_ms = 500 * stretches.period_s
        delay = Estimate.create(
            "delay", "ms", 0, max(2 * motors.lag - 1, 0) * half_row_ms, half_row_ms, False
        )
        fit, gaps = replace(fit, estimates=[delay, *fit.estimates]), [motors.gap_before, motors.gap_after]
    else:
        gaps = None
    fit = replace(fit, estimates=fit.estimates + (motors.estimates if motors else []))
    report = _save_and_report(robot, fit, held_out, stretches.is_whole_body, gaps, output)
    progress(1.0, "Done")
    return msgspec.structs.replace(
        report,
        total_mass_kg=report.total_mass_kg or weighed_kg,
        fitted_s=len(stretches.fitted) * STRETCH_S,
        held_out_s=len(stretches.held_out) * STRETCH_S,
        notes=(*stretches.notes, *report.notes, *_list_advice(report, stretches.is_whole_body, weighed_kg)),
    )


def _calibrate_from_poses(paths: Sequence[Path], robot: Robot, output: Path | None) -> CalibrationReport:
    if not all(map(is_pose_table, paths)):
        raise PliantError(
            "Tables of poses and sessions cannot be fitted together; calibrate them separately."
        )
    tables = [read_pose_table(robot, path) for path in paths]
    if (pose_count := min(len(np.unique(table.group)) for table in tables)) < MIN_POSES:
        raise PliantError(
            f"Calibration needs at least {MIN_POSES} poses in each table, and found {pose_count}."
        )
    samples = Samples(
        *(np.concatenate([getattr(table, field.name) for table in tables]) for field in fields(Samples))
    )
    is_held_out = samples.group % HOLD_OUT_EVERY == 1
    fit = _fit_samples(robot, samples.select(~is_held_out), NOMINAL, False, None)
    return _save_and_report(robot, fit, samples.select(is_held_out), False, None, output)


def _fit_stretches(robot: Robot, stretches: Stretches, weighed_kg: float | None) -> tuple[_Fit, Samples]:
    """Fit the stretches that are not held out, and return the samples of all."""
    has_base = stretches.is_whole_body
    sensors = fit_sensors(robot, stretches.fitted) if has_base else None
    base = sensors.calibration if sensors else NOMINAL
    samples = sample_stretches(robot, stretches.rows, stretches.period_s, base)
    fit = _fit_samples(
        robot,
        samples.select(~stretches.is_held_out[samples.group]),
        _remove_gears(base),
        has_base,
        weighed_kg if has_base else None,
    )
    calibration = msgspec.structs.replace(
        fit.calibration, gear_compliance=base.gear_compliance, backlash=base.backlash
    )
    return _Fit(calibration, fit.estimates + (sensors.estimates if sensors else [])), samples


def _remove_gears(calibration: Calibration) -> Calibration:
    """Samples have the gears' deflection taken out already."""
    return msgspec.structs.replace(calibration, gear_compliance={}, backlash={})


def _fit_samples(
    robot: Robot, samples: Samples, base: Calibration, has_base: bool, weighed_kg: float | None
) -> _Fit:
    parameters = ParameterSet(robot, base, weighed_kg is not None)
    fit = fit_parameters(parameters, samples, has_base, weighed_kg)
    calibration = parameters.to_calibration(fit.values)
    if not has_base:  # The trunk's tilt was fitted in its place.
        calibration = msgspec.structs.replace(calibration, imu_rotation=NOMINAL.imu_rotation)
        fit.is_determined[parameters.slices["imu_rotation"]] = False
    mass_kg = float(build_model(robot, calibration)["total_mass"][0])
    # Without a scale, the mass is only as sure as the legs' shared gain, which the fit then holds at 1.
    uncertainty_kg = np.hypot(fit.mass_uncertainty_kg, (weighed_kg is None) * 2 * WEAK_LEG_STD * mass_kg)
    mass = Estimate.create("mass", "kg", robot.mass, mass_kg, uncertainty_kg, has_base)
    rows = zip(
        parameters.names,
        parameters.units,
        parameters.mean,
        fit.values,
        fit.uncertainty,
        fit.is_determined,
        strict=True,
    )
    return _Fit(calibration, [mass, *(Estimate.create(*row) for row in rows)])


def _fit_twin(robot: Robot, fit: _Fit, stretches: Stretches, motors: MotorFit) -> _Fit:
    """Add what only the twin uses: the delay, the soles, and whether friction sticks."""
    rows = stretches.fitted
    delay_s, uncertainty_s = fit_delay(robot, fit.calibration, rows, motors.lag)
    candidates = [
        msgspec.structs.replace(fit.calibration, delay_s=delay_s, friction_sticks=sticks)
        for sticks in (True, False)
    ]
    calibration = min(candidates, key=lambda candidate: compute_prediction_gap(robot, candidate, rows, 40))
    inset, width_mm = (
        fit_sole_inset(robot, calibration, rows),
        1000 * min(robot.profile.feet["left"].half_size),
    )
    is_determined = 1000 * uncertainty_s <= MAX_DELAY_UNCERTAINTY_MS
    delay = Estimate.create(
        "delay", "ms", 1000 * NOMINAL.delay_s, 1000 * delay_s, 1000 * uncertainty_s, is_determined
    )
    sole = Estimate.create(
        "sole_inset", "mm", 0, (inset or 0) * width_mm, SOLE_INSETS[1] * width_mm, inset is not None
    )
    return _Fit(
        msgspec.structs.replace(calibration, sole_inset=inset),
        [fit.estimates[0], delay, sole, *fit.estimates[1:]],
    )


def _compute_forces(robot: Robot, calibration: Calibration | None, samples: Samples) -> tuple[Array, Array]:
    """Return each sample's net force, (samples, 3), and hand forces, (samples, 2, 3).

    An arm that was not logged has none.
    """
    residuals = compute_residuals(robot, calibration and _remove_gears(calibration), samples)
    net = compute_net_wrenches(robot, residuals, np.ones(robot.legs.size))[:, :3]
    return net, compute_hand_forces(robot, residuals) * samples.is_logged[:, robot.arms].all(axis=2)[
        ..., None
    ]


def _average_groups(values: Array, samples: Samples) -> Array:
    return np.array([values[samples.group == group].mean(axis=0) for group in np.unique(samples.group)])


def _find_touched_stretches(
    robot: Robot, calibration: Calibration, samples: Samples, has_base: bool
) -> Array:
    means = (_average_groups(forces, samples) for forces in _compute_forces(robot, calibration, samples))
    # A contact biases the first fit, and with it every stretch alike.
    net, hands = (np.linalg.norm(mean - np.median(mean, axis=0), axis=-1) for mean in means)
    limits = np.multiply(CONTACT_FORCES_N, robot.profile.force_scale)
    is_pushed = has_base & (net > max(limits[0], 4 * np.median(net)))
    return is_pushed | (hands.max(axis=1) > max(limits[1], 4 * np.median(hands.max(axis=1))))


def _save_and_report(
    robot: Robot, fit: _Fit, held_out: Samples, has_base: bool, gaps: list[float] | None, output: Path | None
) -> CalibrationReport:
    has_arm = held_out.is_logged[:, robot.arms].all(axis=2)
    net_n, hand_n, torque_gaps = [], [], []
    for calibration in (None, fit.calibration):
        net, hands = _compute_forces(robot, calibration, held_out)
        net_n.append(
            float(np.linalg.norm(_average_groups(net, held_out), axis=1).mean()) if has_base else None
        )
        hand_n.append(float(np.linalg.norm(hands, axis=2)[has_arm].mean()) if has_arm.any() else None)
        torques = compute_residuals(robot, calibration, held_out).torque[:, robot.arms][has_arm]
        torque_gaps.append(float(np.sqrt(np.mean(torques**2))) if has_arm.any() else 0.0)
    notes = (
        []
        if has_base
        else [
            "Without an IMU and whole motor commands at 100 Hz, only the arms are fitted, on an upright trunk."
        ]
    )
    if has_base or has_arm.any():
        output = output or find_unused_path(
            ensure_directory("twins"), f"{datetime.now():%Y-%m-%d_%H%M%S}", ".toml"
        )
        uncertainty = {estimate.name: estimate.uncertainty for estimate in fit.estimates}
        save_calibration(
            msgspec.structs.replace(fit.calibration, robot=robot.name, uncertainty=uncertainty), output
        )
    elif gaps:
        output, notes = None, [*notes, "No whole arm was logged, so no calibration was saved."]
    else:
        raise PliantError(
            "These logs have neither all the angles and torques of an arm, nor any joint's targets and speeds."
        )
    values, gaps = {estimate.name: estimate.value for estimate in fit.estimates}, gaps or torque_gaps
    return CalibrationReport(
        total_mass_kg=values["mass"] if has_base else None,
        delay_ms=values.get("delay", 1000 * NOMINAL.delay_s),
        gap_before=gaps[0],
        gap_after=gaps[1],
        gap_unit="rad" if has_base else "N m",
        force_before_n=net_n[0],
        force_after_n=net_n[1],
        hand_force_before_n=hand_n[0],
        hand_force_after_n=hand_n[1],
        fitted_s=0.0,
        held_out_s=0.0,
        profile=str(output) if output else None,
        estimates=tuple(fit.estimates),
        undetermined=tuple(estimate.name for estimate in fit.estimates if not estimate.determined),
        notes=tuple(notes),
    )


def _list_advice(report: CalibrationReport, has_base: bool, weighed_kg: float | None) -> list[str]:
    notes = []
    if has_base and weighed_kg is None:
        notes.append(
            "A heavier robot and weaker leg motors look alike, so the mass assumes that the legs deliver the torque "
            "that they report. Give the weighed mass to find their gain instead."
        )
    if (
        has_base
        and np.mean([each.determined for each in report.estimates if each.name.startswith("friction/")]) < 0.5
    ):
        notes.append("Many joints barely moved. The excitation routine moves them all.")
    stiffnesses = [each for each in report.estimates if each.name.startswith("stiffness/")]
    if odd := [
        each.name.removeprefix("stiffness/")
        for each in stiffnesses
        if abs(each.value / each.before - 1) > 0.1
    ]:
        notes.append(
            f"The reported torque does not follow the commanded stiffness at {', '.join(odd)}; check the driver."
        )
    return notes
