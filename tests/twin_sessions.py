"""Sessions of the policy driving a twin with known physics, made in this process."""

import numpy as np

from pliant_core.control.telemetry import make_row_dtype, make_standard_columns
from pliant_core.interfaces.modes import Mode
from pliant_core.link.messages import Push
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.runtime import Policy
from pliant_recordings import Header, SessionWriter
from pliant_twin.simulation.plant import Plant

SENSOR_NAMES = ("q", "dq", "tau", "imu_quat_wxyz", "gyro", "accel")


def simulate_rows(robot, physics, commands, pushes=None):
    """Return a row per command. `pushes` maps a tick to a site and the force that starts there then."""
    plant, policy = Plant(robot, physics, yaw=1.0), Policy(robot, load_bundle(None, robot))
    policy.reset()
    policy.tare_values["estimate/tare"][0] = physics.extra_mass_kg
    rows = np.zeros(len(commands), make_row_dtype(make_standard_columns(len(robot.joints))))
    for tick, (row, command) in enumerate(zip(rows, commands, strict=True)):
        if push := (pushes or {}).get(tick):
            plant.handle_request(Push("test", at=push[0], force=push[1]))
        sensors, command = plant.read_sensors(), command.clip_to_ranges(robot)
        decision = policy.step(sensors, command)
        motors = np.array([decision.q, decision.dq, robot.kp, robot.kd, decision.tau])
        row["time_s"], row["tick"], row["state/seq"] = plant.time_s, tick, tick
        row["mode"], row["motor/balancing"] = Mode.COMPLIANT, 1
        for name in SENSOR_NAMES:
            row[f"state/{name}"] = getattr(sensors, name)
        for name, values in zip(("q", "dq", "kp", "kd", "tau"), motors, strict=True):
            row[f"motor/{name}"] = values
        for name in ("wrench", "base_position", "base_quat_wxyz", "base_velocity"):
            row[f"estimate/{name}"] = getattr(decision, name)
        row["operator/velocity"] = command.forward, command.sideways, command.turn
        for name in ("squat", "lean", "hand_stiffness", "pelvis_stiffness", "posture"):
            row[f"operator/{name}"] = getattr(command, name)
        plant.step(motors, balancing=True)
    assert not plant.compute_truth().fallen
    return rows


def save_session(path, robot, rows, rate_hz=100.0):
    header = Header.create_for_robot(robot, source_kind="hardware", rate_hz=rate_hz)
    with SessionWriter(path, header, rows.dtype, units={}) as writer:
        writer.append(rows)
    return path
