"""Fills the telemetry row of a tick."""

import time

import numpy as np

from pliant_core.control.client import ROW_PREFIX
from pliant_core.control.controller import Controller
from pliant_core.control.telemetry import (
    TRUTH_COLUMNS,
    Column,
    make_effector_columns,
    make_row_dtype,
    make_standard_columns,
)
from pliant_core.interfaces.modes import BALANCING, Mode
from pliant_core.interfaces.states import Sensors
from pliant_core.link.messages import State
from pliant_core.link.truth import Truth, convert_truth_to_arrays
from pliant_core.safety.guards import Health

ESTIMATING_MODES = (Mode.SHADOW, *BALANCING)


class RowWriter:
    """One reused frame. Its columns are fixed by what the first state holds."""

    def __init__(self, joint_count: int, first_state: State, effector_count: int = 0) -> None:
        optional = (
            Column("state/temperature_c", "°C", (joint_count,)),
            Column("state/motor_faults", "1", (joint_count,), "<f8"),
            Column("state/battery_pct", "%"),
            Column("state/voltage_v", "V"),
        )
        present_columns = tuple(
            column for column in optional if getattr(first_state, column.name[6:]) is not None
        )
        self.columns = (
            make_standard_columns(joint_count)
            + present_columns
            + make_effector_columns(effector_count)
            + (TRUTH_COLUMNS if first_state.truth else ())
        )
        dtype = make_row_dtype(self.columns)
        self._frame = bytearray(ROW_PREFIX + bytes(dtype.itemsize))
        row = np.frombuffer(self._frame, dtype, offset=len(ROW_PREFIX))
        self._views = views = {column.name: row[column.name] for column in self.columns}
        self._optional = [(column.name[6:], views[column.name]) for column in present_columns]
        self._truth = [views[column.name] for column in TRUTH_COLUMNS if first_state.truth]
        self._command: object = None

    def write(
        self,
        controller: Controller,
        sensors: Sensors,
        health: Health | None,
        compute_s: float,
        period_s: float,
    ) -> bytearray:
        """Return the frame of the last tick, with `sensors` as they were received."""
        row, state, decision = self._views, controller.state, controller.decision
        row["time_s"][0], row["host_time_s"][0] = controller.event_queue.time_s, time.time()
        row["tick"][0], row["state/seq"][0] = controller.event_queue.tick, state.seq & (2**63 - 1)
        row["state/q"][0], row["state/dq"][0], row["state/tau"][0] = sensors.q, sensors.dq, sensors.tau
        row["state/imu_quat_wxyz"][0] = sensors.imu_quat_wxyz
        row["state/gyro"][0], row["state/accel"][0] = sensors.gyro, sensors.accel

        # Loads from the hoist, or from the floor after a fall, are outside the training distribution.
        is_estimating = controller.mode in ESTIMATING_MODES
        row["estimate/wrench"][0] = decision.wrench if is_estimating else 0.0
        row["target/position"][0] = decision.target_position if is_estimating else decision.site_position
        row["target/residual_shift"][0] = decision.residual_shift if is_estimating else 0.0
        row["estimate/latent"][0] = decision.latent
        row["estimate/site_position"][0] = decision.site_position
        row["estimate/base_position"][0] = decision.base_position
        row["estimate/base_quat_wxyz"][0] = decision.base_quat_wxyz
        row["estimate/base_velocity"][0] = decision.base_velocity
        row["estimate/foot_position"][0] = decision.foot_position
        row["estimate/foot_wrench"][0] = decision.foot_wrench
        row["estimate/stepping"][0] = decision.stepping[0] if is_estimating else 0.0
        row["estimate/force_std"][0] = decision.force_std if is_estimating else 0.0
        row["estimate/trust"][0] = controller.policy.estimate_confidence
        row["estimate/tare_ticks"][0] = controller.policy.remaining_tare_ticks
        for path, values in controller.policy.tare_values.items():
            row[path][:] = values

        if (command := controller.command) is not self._command:
            self._command = command
            row["operator/velocity"][0] = command.forward, command.sideways, command.turn
            for name in (
                "squat",
                "lean",
                "hand_stiffness",
                "pelvis_stiffness",
                "follow",
                "posture",
                "bandwidth",
            ):
                row[f"operator/{name}"][0] = getattr(command, name)
            row["operator/legs"][0] = 0.0 if command.legs is None else command.legs
        track = controller.command_filter.track
        row["operator/pose_time_s"][0] = track.pose_time_s if track else 0.0
        motors = controller.limiter.motors
        row["motor/q"][0], row["motor/dq"][0], row["motor/tau"][0] = motors[0], motors[1], motors[4]
        row["motor/kp"][0], row["motor/kd"][0] = motors[2], motors[3]
        row["motor/authority"][0] = controller.blender.authority
        row["motor/balancing"][0] = controller.mode in BALANCING
        row["timing/compute_s"][0], row["timing/period_s"][0] = compute_s, period_s
        row["mode"][0], row["guard/level"][0] = controller.mode, controller.level

        if "state/end_effector" in row:
            row["state/end_effector"][0] = controller.end_effectors.measured
            row["motor/end_effector"][0] = controller.end_effectors.command
        for key, view in self._optional:
            value = state.voltage_v if key == "voltage_v" else getattr(health, key, None)
            view[0] = np.nan if value is None else value
        if self._truth:
            for view, value in zip(
                self._truth, convert_truth_to_arrays(state.truth or Truth()).values(), strict=True
            ):
                view[0] = value
        return self._frame
