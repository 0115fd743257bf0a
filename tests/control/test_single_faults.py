"""One fault in a sensor, the clock or the tether ends in a named cause and a safe robot."""

import numpy as np
import pytest

from control_bench import ControlHarness
from pliant_core.control import intents
from pliant_core.control.clock import EndpointClock
from pliant_core.interfaces.modes import Mode
from pliant_core.interfaces.states import Sensors
from pliant_core.link.messages import Fault
from pliant_core.safety.guards import Guards, Level
from pliant_core.safety.measures import Guard

WALK = intents.Drive(0.3, 0.0, 0.0)


def get_trip_texts(bench):
    return [event.text for event in bench.get_events("trip")]


@pytest.mark.parametrize(
    ("kind", "joint", "motion", "expected"),
    [
        ("imu-frozen", "", (), "the IMU is stuck"),
        ("angle-frozen", "left_knee_joint", (), "q of left_knee_joint is stuck"),
        ("angle-frozen", "right_hip_pitch_joint", (WALK,), "q of right_hip_pitch_joint is stuck"),
        ("speed-frozen", "left_ankle_pitch_joint", (WALK,), "dq of left_ankle_pitch_joint is stuck"),
        ("torque-frozen", "right_knee_joint", (WALK,), "tau of right_knee_joint is stuck"),
    ],
)
def test_a_stuck_signal_is_named_and_the_robot_holds(robot, kind, joint, motion, expected):
    bench = ControlHarness(robot).arm().run(1.3, *motion)
    bench.plant.handle_request(Fault(kind, joint))
    bench.run(0.3, *motion)
    assert expected in get_trip_texts(bench)[0]
    bench.run(4)
    assert (bench.mode, bench.is_upright, bench.rows["estimate/trust"][-1]) == (Mode.HOLD, True, 0)


def test_a_robot_without_sensors_is_stopped_before_it_falls(robot):
    bench = ControlHarness(robot).arm()
    bench.plant.handle_request(Fault("all-frozen"))
    bench.run(0.3)
    assert (bench.mode, bench.is_upright) == (Mode.STOPPED, True)
    assert "is stuck, and the other sensors cannot keep the robot up" in bench.controller.fault


@pytest.mark.parametrize(
    ("kind", "joint", "expected"),
    [
        *(
            ("reversed", f"{name}_joint", f"{name}_joint")
            for name in (
                "left_hip_yaw",
                "right_hip_roll",
                "left_knee",
                "right_ankle_pitch",
                "torso",
                "left_elbow",
            )
        ),
        ("quaternion-xyzw", "", "xyzw"),
        ("gyro-in-world", "", "world frame"),
    ],
)
def test_preflight_refuses_wrong_wiring_by_name(robot, kind, joint, expected):
    bench = ControlHarness(robot, "hardware", yaw=1.5 * (kind != "quaternion-xyzw"))
    bench.plant.handle_request(Fault(kind, joint))
    bench.send(intents.Confirm(), intents.Arm())
    bench.run(8.5)
    assert not bench.rows["motor/balancing"].any()
    assert expected in bench.status.prompt


def test_a_lifted_robot_holds_its_legs_still_and_balances_again_when_lowered(robot):
    bench, soles = ControlHarness(robot).arm(), []
    bench.plant.handle_request(Fault("lifted"))
    for _ in range(100):
        soles.append(
            [bench.plant.world.transform_point(foot.link, foot.sole) for foot in robot.profile.feet.values()]
        )
        bench.run(0.05)
    assert np.min(soles[-1], axis=0)[2] > 0.03
    assert np.linalg.norm(np.diff(soles, axis=0), axis=2).max() / 0.05 < 0.6
    assert "feet are unloaded" in bench.status.prompt
    for _ in range(200):
        bench.plant.fault._rope_anchor[2] -= 0.001
        bench.tick()
    bench.plant.handle_request(Fault())
    assert bench.run(3).is_upright and bench.mode is Mode.HOLD and not bench.controller.is_lifted


def test_a_robot_lifted_in_mid_stride_stops_loading_its_legs(robot):
    bench = ControlHarness(robot).arm().run(1.5, WALK)
    bench.plant.handle_request(Fault("lifted"))
    while bench.mode is Mode.COMPLIANT and bench.plant.time_s < 20:
        bench.run(0.01, WALK)
    controller = bench.controller
    assert controller.is_lifted
    pose = controller.sensors.q.copy()
    q, _, _, _, tau = bench.run(0.03).controller.limiter.motors
    assert q == pytest.approx(pose, abs=0.02)
    assert not tau.any()


def test_a_taut_tether_leaves_no_phantom_load(robot):
    bench = ControlHarness(robot)
    bench.send(intents.Confirm(), intents.Arm())
    bench.run_until(lambda: bench.mode is Mode.COMPLIANT).plant.handle_request(Fault("taut-tether"))
    assert "The tether pulls" in bench.run(4).status.prompt
    bench.plant.handle_request(Fault())
    bench.run_until(lambda: bench.controller.is_ready).run(2)
    assert np.linalg.norm(bench.rows["estimate/wrench"][-100:, :, :3].sum(axis=1).mean(axis=0)) < 20


@pytest.mark.parametrize("step_s", [1.0, -1.0, 86_400.0, np.nan])
def test_clock_step_is_removed(step_s):
    clock, times_s = EndpointClock(), []
    for seq in range(10):
        clock.update(seq, 5 + 0.01 * seq + (step_s if seq > 4 else 0), 0.01)
        times_s.append(clock.time_s)
    assert times_s == pytest.approx(5 + 0.01 * np.arange(10))


@pytest.mark.parametrize(("seq", "host_elapsed_s"), [(30, 0.01), (1, 0.3)])
def test_confirmed_gap_is_not_a_clock_step(seq, host_elapsed_s):
    clock = EndpointClock()
    clock.update(0, 0.0, 0.0)
    assert clock.update(seq, 0.3, host_elapsed_s) == pytest.approx(0.3)


@pytest.mark.parametrize(
    "name", ["re1_real_encode", "re2_real_no_encode", "re3_real_no_encode_tr1", "re1_mj_encode"]
)
def test_real_quantised_logs_have_no_stuck_signal(robot, shared, name):
    log = {
        key: np.load(shared / "logs/h1_2" / name / f"{key}.npy")
        for key in ("qpos", "dq", "tau", "target_dof")
    }
    guards, motors = Guards(robot), np.zeros((5, 27))
    motors[2:4, :12] = 2 * [200, 200, 200, 300, 60, 40], 2 * [5, 5, 5, 7.5, 1, 0.3]
    for row in range(1, len(log["tau"])):
        motors[0] = log["target_dof"][row - 1]
        reading = Sensors(
            log["qpos"][row], log["dq"][row], log["tau"][row], np.eye(4)[0], np.zeros(3), np.zeros(3)
        )
        guards.measure_tick(0.02, guards.validate_reading(reading, 0.02, motors))
        guards.update_levels(0.02)
        assert guards.levels[[Guard.STUCK_SENSORS, Guard.TORQUE_MISMATCH_RATIO]].max() == Level.NONE, row
