"""The whole model-based estimate of one tick."""

import numpy as np

from pliant_core.compiled import Record, compiled
from pliant_core.estimation.base_state import BaseState, update_base_motion, update_odometry
from pliant_core.estimation.contact_fit import FAST, SLOW, ContactFit, fit_contact_forces
from pliant_core.estimation.readings import SensorReading, correct_reading
from pliant_core.estimation.residuals import ResidualState, Tare, update_residuals
from pliant_core.estimation.tare import BLEND_TICKS, TareState, advance_tare, compute_estimate_weight
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.sites import SITE_COUNT
from pliant_core.robot.model import RobotModel
from pliant_core.robot.vectors import mul, store_vector, to_vector


class EstimatorState(Record):
    is_running: bool
    """False makes the next tick the first."""
    reading: SensorReading
    """Corrected by the calibration."""
    base: BaseState
    residuals: ResidualState
    fit: ContactFit
    tare: Tare
    tare_state: TareState


@compiled
def update_estimator(model: RobotModel, state: EstimatorState, raw: SensorReading) -> None:
    is_first, base, residuals = not state.is_running, state.base, state.residuals
    state.is_running = True
    correct_reading(model, raw, state.reading)
    acceleration = update_base_motion(model, base, state.reading, is_first)
    update_residuals(model, base, residuals, state.tare, state.reading, acceleration, is_first)
    update_odometry(model, base, residuals.foot_wrench, is_first)
    advance_tare(model, base.pose, residuals, state.fit.force[FAST], state.tare, state.tare_state)
    if state.tare_state.remaining_ticks <= BLEND_TICKS:  # What the filters remember has just become the zero.
        weight = compute_estimate_weight(model, state.tare_state)
        for row in range(6):
            residuals.observer.wrench[row] *= weight
        for site in range(SITE_COUNT):
            store_vector(state.fit.force[SLOW, site], mul(to_vector(state.fit.force[SLOW, site]), weight))
    fit_contact_forces(model, base, residuals, state.fit, is_first)


def compute_torque_residuals(models: Array, readings: Array) -> Array:
    """Return the joint torques that the model does not explain, (rows, joints), for consecutive readings."""
    residuals = np.zeros((len(readings), models["joint_count"][0]))
    _write_torque_residuals(models, EstimatorState.zeros(), readings, residuals)
    return residuals


@compiled
def _write_torque_residuals(models: Array, states: Array, readings: Array, torques: Array) -> None:
    model, state = models[0], states[0]
    for row in range(len(readings)):
        acceleration = update_base_motion(model, state.base, readings[row], row == 0)
        update_residuals(
            model, state.base, state.residuals, state.tare, readings[row], acceleration, row == 0
        )
        for j in range(model.joint_count):
            torques[row, j] = state.residuals.torque[j]
