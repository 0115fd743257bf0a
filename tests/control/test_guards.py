"""Each guard on a synthetic signal with a known result, and the limiter on arbitrary input."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pliant_core.command import Command
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.states import Sensors
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot import load_robot
from pliant_core.safety.guards import Guards, Health, Level
from pliant_core.safety.limiter import Limiter
from pliant_core.safety.measures import Guard

KNEE, ANKLE, ELBOW = "left_knee_joint", "left_ankle_pitch_joint", "right_elbow_joint"


def make_resting_sensors(robot):
    zeros = np.zeros(len(robot.joints))
    return Sensors(robot.stance.copy(), zeros, zeros.copy(), np.eye(4)[0], np.zeros(3), 9.81 * np.eye(3)[2])


def make_joint_sensors(robot, signal, joint, value):
    sensors = make_resting_sensors(robot)
    getattr(sensors, signal)[robot.joints.index(joint)] = value
    return sensors


def run_guards(robot, seconds, reading, target=lambda t: None, dt=0.01, **options):
    """Return (time, violation) for each violation that the guards report."""
    guards, violations = Guards(robot), []
    guards.is_monitored[:] = (
        False  # These readings vary one signal alone, so the others would count as stuck.
    )
    for time_s in np.arange(0, seconds, dt):
        guards.measure_tick(dt, guards.validate_reading(reading(time_s)), target(time_s), **options)
        guards.update_levels(dt)
        violations += [(time_s, violation) for violation in guards.take_new_violations(time_s)]
    return violations


@pytest.mark.parametrize(
    ("signal", "value", "text"),
    [
        ("q", 2.19 + 0.3, f"{KNEE} is 0.30 rad outside its range; the limit is 0.2 rad"),
        ("dq", -25.0, f"{KNEE} turns at 25.0 rad/s; the limit is 22.4 rad/s"),
        ("tau", 340.0, f"{KNEE} carries 340.0 N m; the limit is 330.0 N m"),
        ("tau", np.nan, f"tau of {KNEE} reads nan, which is not a possible value"),
        ("q", 1e30, f"q of {KNEE} reads 1e+30, which is not a possible value"),
    ],
)
def test_a_trip_names_joint_value_and_limit(robot, signal, value, text):
    (_, violation), *_ = run_guards(robot, 0.06, lambda t: make_joint_sensors(robot, signal, KNEE, value))
    assert (violation.level, violation.text) == (Level.HOLD, text)


def test_the_response_is_graded_as_torque_rises(robot):
    violations = run_guards(robot, 2, lambda t: make_joint_sensors(robot, "tau", KNEE, 300 * t))
    assert [violation.level for _, violation in violations] == [Level.LIMIT, Level.HOLD, Level.DAMP]
    assert [time_s for time_s, _ in violations] == pytest.approx([0.96, 1.11, 1.6], abs=0.021)


def test_measured_peak_ankle_speed_does_not_trip(robot):
    assert not run_guards(
        robot, 0.3, lambda t: make_joint_sensors(robot, "dq", "left_ankle_pitch_joint", 11.7)
    )


@pytest.mark.parametrize(
    ("joint", "stepping", "expected_s"), [(ANKLE, 1.0, 0.07), (ANKLE, 0.0, 0.02), (KNEE, 1.0, 0.02)]
)
def test_only_a_stepping_ankle_may_exceed_its_speed_for_a_footfall(robot, joint, stepping, expected_s):
    decision = Policy(robot, load_bundle(None, robot)).step(make_resting_sensors(robot), Command())
    decision = replace(decision, stepping=np.array([stepping]))
    speed = 2 * robot.speed_limit[robot.joints.index(joint)]
    violations = run_guards(
        robot, 0.2, lambda t: make_joint_sensors(robot, "dq", joint, speed), decision=decision
    )
    assert next(t for t, found in violations if found.guard is Guard.SPEED_RATIO) == pytest.approx(expected_s)


@pytest.mark.parametrize(
    ("delay_ticks", "gain", "is_trip_expected"),
    [(0, 1.0, False), (1, 1.0, False), (0, 0.0, True), (1, 0.4, True)],
)
def test_torque_mismatch_allows_for_latency_but_not_for_a_weak_motor(
    robot, delay_ticks, gain, is_trip_expected
):
    guards, motors, levels = Guards(robot), np.zeros((5, len(robot.joints))), []
    motors[0], motors[2] = robot.stance, robot.kp
    torques = 230 * np.sin(0.5 * np.arange(200)) if gain == 1 else 200 * np.sin(0.03 * np.arange(200))
    for tick in range(1, len(torques)):
        motors[4, robot.joints.index(KNEE)] = torques[tick]
        sensors = make_joint_sensors(robot, "tau", KNEE, gain * torques[tick - delay_ticks] + 1e-3 * tick)
        guards.measure_tick(0.01, guards.validate_reading(sensors, 0.01, motors))
        guards.update_levels(0.01)
        levels.append(guards.levels[Guard.TORQUE_MISMATCH_RATIO])
    assert (max(levels) == Level.HOLD) == is_trip_expected


def test_sustained_arm_saturation_trips_after_10_s(robot):
    violations = run_guards(robot, 11, lambda t: make_joint_sensors(robot, "tau", ELBOW, 18.0))
    assert [(round(t), f.guard) for t, f in violations] == [(0, Guard.TORQUE_RATIO), (10, Guard.SATURATION_S)]


@pytest.mark.parametrize(
    ("hz", "expected_level"),
    [(1.4, Level.NONE), (3, Level.NONE), (6, Level.HOLD), (12, Level.DAMP), (25, Level.DAMP)],
)
def test_oscillation_trips_and_stride_frequency_does_not(robot, hz, expected_level):
    violations = run_guards(
        robot, 5, lambda t: make_joint_sensors(robot, "dq", KNEE, 3 * np.sin(2 * np.pi * hz * t + 0.7))
    )
    assert max((violation.level for _, violation in violations), default=Level.NONE) == expected_level
    assert not violations or (
        violations[0][0] < 1.6 and violations[0][1].level == Level.HOLD and violations[0][1].subject == KNEE
    )


@pytest.mark.parametrize("dt", [0.002, 0.01, 0.02, 0.1])
def test_target_speed_guard_is_independent_of_the_rate(robot, dt):
    def run_with_speed(speed):
        return run_guards(
            robot, 0.25, lambda t: make_resting_sensors(robot), lambda t: robot.stance + speed * t, dt
        )

    assert not run_with_speed(10.0)
    assert run_with_speed(30.0)[0][1].guard is Guard.TARGET_STEP_RAD


def make_swaying_sensors(robot, t, gyro_in_world=False):
    turned = Rotation.from_euler("z", 90, degrees=True)
    attitude, rate = turned * Rotation.from_euler("y", 0.3 * np.sin(4 * t)), [0, 1.2 * np.cos(4 * t), 0]
    gyro = turned.apply(rate) if gyro_in_world else np.array(rate)
    sign = (-1) ** round(100 * t)  # Both signs of a quaternion are the same attitude.
    return replace(
        make_resting_sensors(robot), imu_quat_wxyz=sign * attitude.as_quat(scalar_first=True), gyro=gyro
    )


def test_a_gyro_in_the_world_frame_trips(robot):
    assert not run_guards(robot, 2, lambda t: make_swaying_sensors(robot, t))
    assert (
        run_guards(robot, 2, lambda t: make_swaying_sensors(robot, t, True))[0][1].guard
        is Guard.IMU_MISMATCH_RAD
    )


def test_tilt_holds_and_then_damps(robot):
    def make_tilted_sensors(t):
        quat = Rotation.from_euler("x", t).as_quat(scalar_first=True)
        return replace(make_resting_sensors(robot), imu_quat_wxyz=quat, gyro=np.eye(3)[0])

    assert [t for t, _ in run_guards(robot, 1.3, make_tilted_sensors)] == pytest.approx(
        [0.755, 1.075], abs=0.015
    )


def test_temperature_battery_and_motor_faults_trip(robot):
    def get_last_text(**health):
        found = run_guards(robot, 1.2, lambda t: make_resting_sensors(robot), health=Health(**health))
        return found[-1][1].text if found else ""

    one = np.array([name == KNEE for name in robot.joints], dtype=float)
    assert get_last_text(temperature_c=40 + 30 * one, battery_pct=50.0, motor_faults=0 * one) == ""
    assert get_last_text(temperature_c=40 + 60 * one) == f"{KNEE} is at 100 °C; the limit is 95 °C"
    assert get_last_text(battery_pct=7.0) == "the battery is 93% empty; the limit is 90%"
    assert get_last_text(motor_faults=512 * one) == f"{KNEE} reports the fault code 512"


def test_limits_come_from_the_profile(robot, tmp_path):
    def load_edited_robot(name, line):
        directory = shutil.copytree(robot.directory, tmp_path / name)
        text = robot.profile_text.split("[guards]")[0]
        (directory / "profile.toml").write_text(f"{text}\n[guards]\n{line}\n")
        return load_robot(str(directory))

    strict = load_edited_robot("strict", "speed_ratio = { hold = 0.1 }")
    assert run_guards(strict, 0.1, lambda t: make_joint_sensors(robot, "dq", KNEE, 2.0))[0][
        1
    ].limit == pytest.approx(1.4)
    for index, line in enumerate(["sped_ratio = { hold = 1 }", "tilt_rad = { hold = nan }"]):
        with pytest.raises(PliantError, match=line.split()[0]):
            load_edited_robot(f"wrong{index}", line)


def test_limiter_bounds_arbitrary_setpoints(robot):
    rng, limiter, guards = np.random.default_rng(0), Limiter(robot), Guards(robot)
    limiter.restart(robot.stance)
    special_values = [np.nan, np.inf, -np.inf, 1e308, -1e308, 0.0]

    def sample_extreme(*shape):
        values = rng.normal(size=shape) * 10.0 ** rng.integers(-2, 4, shape)
        return np.where(rng.random(shape) < 0.2, rng.choice(special_values, shape), values)

    count = len(robot.joints)
    for _ in range(2000):
        before = limiter.motors[0].copy()
        with np.errstate(all="ignore"):
            sensors = guards.validate_reading(
                Sensors(*sample_extreme(3, count), sample_extreme(4), sample_extreme(3), sample_extreme(3))
            )
        limiter.limit_command(
            sample_extreme(3, count), np.array([robot.kp, robot.kd], float), sensors.q, sensors.dq
        )
        q, dq, kp, kd, tau = limiter.motors
        assert np.isfinite(limiter.motors).all()
        assert ((robot.lower <= q) & (q <= robot.upper) & (np.abs(q - before) <= 0.3 + 1e-12)).all()
        assert ((kp >= 0) & (kp <= robot.kp) & (kd >= 0) & (kd <= robot.kd)).all()
        assert (np.abs(dq) <= robot.speed_limit).all() and (np.abs(tau) <= robot.torque_limit).all()
        total = tau + kp * (q - sensors.q) + kd * (dq - sensors.dq)
        assert (np.abs(total) <= robot.torque_limit * (1 + 1e-9)).all()
