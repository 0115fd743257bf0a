"""A mismatched, uncalibrated robot that loses its IMU in mid-stride comes to a stand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from control_bench import ControlHarness
from pliant_core.control import intents
from pliant_core.interfaces.modes import Mode
from pliant_core.interfaces.states import Sensors
from pliant_core.link.messages import Fault
from pliant_core.safety.imu_substitute import ImuSubstitute
from pliant_core.safety.stuck_signals import STUCK
from pliant_twin.world.mismatch import sample_robot


def start_walking(robot, seed, drive, duration_s):
    physics = sample_robot(robot, np.random.default_rng(seed))
    return ControlHarness(robot, physics=physics, seed=seed, yaw=1.0).arm().run(duration_s, drive)


def freeze_signals(bench, names):
    """Repeat the next reading of `names`, and return the list to which each true reading is appended."""
    readings = []

    def corrupt(sensors):
        readings.append(sensors)
        return replace(sensors, **{name: getattr(readings[0], name) for name in names})

    bench.corrupt = corrupt
    return readings


def compute_up_axis(sensors):
    return Rotation.from_quat(sensors.imu_quat_wxyz, scalar_first=True).as_matrix()[2]


@pytest.mark.parametrize(
    ("seed", "velocity", "fault_at_s"),
    [
        (1, (0.4, 0.0, 0.0), 1.5),
        (2, (0.7, 0.0, 0.0), 1.68),
        (3, (-0.3, 0.0, 0.4), 1.85),
        (4, (0.0, 0.25, 0.0), 2.03),
    ],
)
def test_a_walking_robot_with_a_frozen_imu_stops_and_stays_up(robot, seed, velocity, fault_at_s):
    bench = start_walking(robot, seed, intents.Drive(*velocity), fault_at_s)
    bench.plant.handle_request(Fault("imu-frozen"))
    bench.run(6)
    assert "the IMU is stuck" in bench.get_events("trip")[0].text
    assert (bench.mode, bench.is_upright, bench.controller.decision.stepping[0]) == (Mode.HOLD, True, 0)


@pytest.mark.parametrize(
    "names", [("imu_quat_wxyz", "gyro", "accel"), ("imu_quat_wxyz",), ("gyro",), ("accel",)]
)
def test_the_substitute_tracks_the_true_imu_while_the_robot_steps(robot, names):
    bench = start_walking(robot, 5, intents.Drive(0.4, 0.0, 0.0), 1.5)
    readings, errors = freeze_signals(bench, names), []
    for _ in range(150):
        substituted, expected = bench.run(0.01).controller.sensors, readings[-1]
        tilt_error = compute_up_axis(substituted) - compute_up_axis(expected)
        errors.append([tilt_error, substituted.gyro - expected.gyro, substituted.accel - expected.accel])
    assert (np.sqrt(np.mean(np.square(errors), axis=(0, 2))) < (0.02, 0.12, 1.6)).all()


def test_a_brief_repeat_of_the_imu_does_not_interrupt_the_walk(robot):
    drive = intents.Drive(0.4, 0.0, 0.0)
    bench = start_walking(robot, 6, drive, 1.5)
    freeze_signals(bench, ("imu_quat_wxyz", "gyro", "accel"))
    assert bench.run(0.07, drive).controller.guards.is_imu_substituted
    freeze_signals(bench, ())
    assert not bench.run(2, drive).controller.guards.is_imu_substituted
    assert (bench.mode, bench.is_upright) == (Mode.COMPLIANT, True)


def test_a_hoisted_robot_is_not_estimated_to_fall(robot):
    substitute, zeros = ImuSubstitute(robot), np.zeros(len(robot.joints))
    for _ in range(300):
        sensors = Sensors(robot.stance, zeros, zeros, np.eye(4)[0], np.zeros(3), np.zeros(3))
        substitute.replace_imu_vectors(0.01, sensors, np.full(3, STUCK))
    assert compute_up_axis(sensors) == pytest.approx([0, 0, 1], abs=0.05)
    assert sensors.accel == pytest.approx([0, 0, 9.81], abs=0.5)
