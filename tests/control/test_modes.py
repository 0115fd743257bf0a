"""The modes, the pre-flight and the guards' response, tick by tick on the simulated robot."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from control_bench import ControlHarness
from pliant_core.control import intents
from pliant_core.interfaces.modes import Mode
from pliant_core.interfaces.states import Sensors
from pliant_core.link import messages as link
from pliant_core.robot import SITES
from pliant_core.safety.guards import Health

TRIPS = ("trip", "fall", "stop")


def get_failed_checks(bench):
    return {check.name: check.detail for check in bench.status.preflight if not check.passed}


def compute_torques(rows):
    """Return the commanded torque at the measured state."""
    error, speed_error = rows["motor/q"] - rows["state/q"], rows["motor/dq"] - rows["state/dq"]
    return rows["motor/tau"] + rows["motor/kp"] * error + rows["motor/kd"] * speed_error


def test_arming_and_shutdown_give_continuous_commands(robot):
    bench = ControlHarness(robot, "hardware", yaw=np.pi / 2).run(1.0).arm().run(0.5)
    assert bench.plant.compute_truth().hoist_n == 0 and not get_failed_checks(bench)
    bench.send(intents.Hoisted(), intents.Damp(), intents.Quit())
    bench.run(1.0)
    assert len(bench.get_events("refused")) == 2
    assert (bench.mode, bench.supervisor.is_finished, bench.is_upright) == (Mode.HOLD, False, True)
    bench.plant.handle_request(link.Hoist())
    bench.run(0.5).send(intents.Hoisted())
    bench.run_until(lambda: bench.supervisor.is_finished).run(1.0)

    modes = [event.text.split(":")[0] for event in bench.get_events("mode")]
    assert modes == ["stand", "shadow", "compliant", "hold", "stand", "damping"]
    assert (
        bench.is_upright and bench.authority.mode == "idle" and not bench.refusals + bench.get_events(*TRIPS)
    )
    rows = bench.rows[bench.rows["mode"] != Mode.DAMPING]
    assert rows["motor/q"][0] == pytest.approx(rows["state/q"][0], abs=1e-3)
    assert np.abs(np.diff(rows["motor/q"], axis=0)).max() < 0.1
    torque_steps = np.abs(np.diff(compute_torques(rows), axis=0)).max(1)
    for first in np.flatnonzero(np.diff(rows["mode"])):
        # The dither's friction torque reverses with or without a change of mode.
        assert torque_steps[first] < max(3.0, torque_steps[first - 70 : first].max())


def test_shadow_has_no_authority(robot):
    bench = ControlHarness(robot).run(0.5)
    bench.send(intents.Stand())
    bench.run(2.5).send(intents.Shadow())
    bench.controller.policy.estimate_offset[0, 0] = 500.0
    bench.run(1.2).send(intents.Engage())
    rows = bench.run(0.1).rows[-100:]
    assert bench.mode is Mode.SHADOW and "left_hand" in bench.get_events("refused")[0].text
    assert rows["motor/q"] == pytest.approx(np.tile(robot.stance, (100, 1)))
    assert not rows["motor/tau"].any() and not rows["motor/balancing"].any()


def reorder_to_xyzw(sensors):
    return replace(sensors, imu_quat_wxyz=np.roll(sensors.imu_quat_wxyz, -1))


@pytest.mark.parametrize(
    ("setting", "value", "check", "expected"),
    [
        ("corrupt", reorder_to_xyzw, "IMU is plausible", "is the quaternion wxyz"),
        ("corrupt", lambda s: replace(s, accel=s.accel / 9.81), "IMU is plausible", "reads 1.0 m/s²"),
        ("compute_s", 0.008, "This host holds the timing", "100% of ticks late"),
        ("health", Health(battery_pct=5.0), "Guards are quiet", "95% empty"),
    ],
)
def test_failed_check_prevents_acquiring_control(robot, setting, value, check, expected):
    bench = ControlHarness(robot, "hardware", yaw=np.pi / 2)
    setattr(bench, setting, value)
    bench.run(1.2).send(intents.Confirm(), intents.Stand(), intents.Arm())
    assert bench.run(0.5).authority.holder is None and expected in get_failed_checks(bench)[check]
    assert expected in bench.get_events("refused")[0].text


def test_hardware_needs_confirmation_and_no_other_holder(robot):
    bench = ControlHarness(robot, "hardware")
    bench.send(intents.Arm())
    assert bench.run(1.0).mode is Mode.DAMPING and "Tether on, power cut in reach" in get_failed_checks(bench)
    bench.authority.acquire_control(b"another")
    bench.send(intents.Confirm())
    assert bench.run(1.0).mode is Mode.DAMPING and "another client holds control" in bench.status.prompt


def test_it_does_not_engage_while_the_hoist_carries_it(robot):
    bench = ControlHarness(robot)
    bench.plant.hoist.step_winch = lambda kp: None
    bench.plant.data.mocap_pos[0, 2] += 0.1
    bench.plant.data.qpos[2] += 0.1
    bench.send(intents.Arm())
    assert (
        bench.run(4.0).mode is Mode.SHADOW
        and "lower the hoist" in get_failed_checks(bench)["Feet carry the weight"]
    )


def test_the_pelvis_attitude_is_right_at_90_degrees_of_yaw_with_the_waist_turned(robot):
    bench, posture = ControlHarness(robot, yaw=np.pi / 2).arm(), robot.stance.copy()
    posture[robot.waist] = 0.6
    bench.send(intents.Adjust(lean=0.2, posture=tuple(posture)))
    row = bench.run(2.0).rows[-1]
    estimated, true = (
        Rotation.from_quat(row[f"{source}/base_quat_wxyz"], scalar_first=True)
        for source in ("estimate", "truth")
    )
    assert row["state/q"][robot.waist] > 0.5 and (estimated.inv() * true).magnitude() < 0.01
    assert not bench.get_events(*TRIPS)


@pytest.mark.parametrize(
    ("site", "force"), [("left_hand", (0, 500, 0)), ("pelvis", (-500, 0, 0)), ("torso", (0, 0, -500))]
)
def test_a_phantom_500_n_ends_upright_in_hold(robot, site, force):
    bench = ControlHarness(robot).arm()
    bench.send(intents.InjectPhantom(site, force))
    bench.run(3.0).send(intents.Engage())
    (trip,) = bench.get_events(*TRIPS)
    assert bench.mode is Mode.HOLD and bench.is_upright and trip.is_black_box_trigger
    assert trip.data["subject"] == site and trip.data["value"] == pytest.approx(500, abs=30)
    assert np.abs(compute_torques(bench.rows[-300:]) / robot.torque_limit).max() < 0.8
    bench.send(intents.InjectPhantom(site, (0, 0, 0)))
    bench.run(0.5).send(intents.Engage())
    assert (
        bench.run(1.2).controller.is_ready
        and bench.controller.policy.estimate_confidence == 1
        and bench.is_upright
    )


@pytest.mark.parametrize(("site", "force"), [("left_hand", (140, 0, 0)), ("torso", (0, 350, 0))])
def test_phantom_below_the_threshold_is_bounded_by_measured_torques(robot, site, force):
    bench = ControlHarness(robot).arm()
    bench.send(intents.InjectPhantom(site, force))
    assert bench.run(4.0).is_upright
    assert np.linalg.norm(bench.rows["estimate/wrench"][-100:, :, :3], axis=2).max() < 0.2 * max(force)


@pytest.mark.parametrize(
    ("drive", "site", "force"),
    [
        (intents.Drive(0.8), "pelvis", (0, 0, 0)),
        (intents.Drive(), "pelvis", (0, 0, -300)),
        (intents.Drive(follow=True), "pelvis", (0, 100, 0)),
        (intents.Drive(), "left_hand", (0, 45, 0)),
    ],
)
def test_guards_do_not_trip_at_the_limits_of_normal_operation(robot, drive, site, force):
    bench = ControlHarness(robot).arm()
    bench.plant.handle_request(link.Push("push", site, force=force, ramp_s=1.0))
    assert bench.run(3.5, drive).mode is Mode.COMPLIANT and not bench.get_events(*TRIPS)


def test_a_runaway_policy_is_limited_then_held_then_damped(robot):
    bench = ControlHarness(robot).arm()
    step, wrist = bench.controller.policy.step, robot.arms[0, -1]

    def step_runaway(sensors, command):
        decision = step(sensors, command)
        decision.q[wrist] = (-1) ** bench.plant.ticks
        return decision

    bench.controller.policy.step = step_runaway
    rows = bench.run_until(lambda: bench.mode is Mode.STOPPED, 1.0).rows[-35:]
    assert [event.data["level"] for event in bench.get_events("trip") if "target" in event.text] == [
        "hold",
        "damp",
    ]
    assert np.abs(np.diff(rows["motor/q"], axis=0)).max() == pytest.approx(0.3)


def test_no_sensor_values_make_a_command_that_the_endpoint_refuses(robot):
    rng, special_values = np.random.default_rng(0), [np.nan, np.inf, -np.inf, 1e308, 0.0]

    def corrupt_sensors(sensors, probability, impossible):
        def corrupt_values(values):
            corrupted = values + rng.normal(size=values.shape) * rng.choice([0.1, 1.0, 30.0])
            corrupted = np.where(
                rng.random(values.shape) < impossible, rng.choice(special_values, values.shape), corrupted
            )
            return np.where(rng.random(values.shape) < probability, corrupted, values)

        return Sensors(*(corrupt_values(getattr(sensors, name)) for name in Sensors.__slots__))

    bench = ControlHarness(robot)
    for probability, impossible in ((0.01, 0.0), (0.002, 1.0), (1.0, 0.0), (1.0, 1.0)):
        bench.arm().corrupt = lambda sensors, s=probability, i=impossible: corrupt_sensors(sensors, s, i)
        assert bench.run(1.0).mode in (Mode.HOLD, Mode.STOPPED)
        bench.corrupt = lambda sensors: sensors
        bench.send(intents.ResetTwin())
    rows = bench.rows[np.isin(bench.rows["mode"], (Mode.COMPLIANT, Mode.HOLD))]
    assert not bench.refusals and np.isfinite(rows["estimate/wrench"]).all()
    assert ((robot.lower - 1e-6 <= rows["motor/q"]) & (rows["motor/q"] <= robot.upper + 1e-6)).all()


def test_one_bad_reading_holds_and_a_dead_sensor_damps(robot):
    bench = ControlHarness(robot).arm()
    bench.corrupt = dead = lambda sensors: replace(sensors, gyro=np.full(3, np.nan))
    bench.run(0.01).corrupt = lambda sensors: sensors
    assert bench.run(1.0).mode is Mode.HOLD and bench.is_upright
    bench.corrupt = dead
    assert bench.run(0.15).mode is Mode.STOPPED and "gyro reads nan" in bench.authority.fault


def test_fall_damps_and_triggers_the_black_box(robot):
    bench = ControlHarness(robot).arm()
    bench.plant.handle_request(link.Push("shove", "torso", force=(900, 0, 0), ramp_s=0.05, duration_s=0.6))
    bench.run_until(lambda: bench.mode is Mode.STOPPED, 4.0).run(0.05)
    assert bench.authority.mode == "stopped" and bench.get_events(*TRIPS)[-1].is_black_box_trigger


def test_stop_is_latched_and_clearing_it_does_not_engage(robot):
    bench = ControlHarness(robot, "hardware").arm()
    bench.plant.handle_request(link.Hoist())
    bench.authority.latch_stop("the remote")
    bench.run(0.1).send(intents.Arm(), intents.Stand(), intents.Engage())
    assert (bench.run(0.5).mode, bench.status.fault) == (Mode.STOPPED, "the remote")
    bench.send(intents.Clear())
    assert bench.run(2.0).mode is Mode.DAMPING and bench.authority.holder is None
    assert not bench.status.confirmed and len(bench.get_events("refused")) == 3


def test_lost_input_stops_the_walk_and_then_holds(robot):
    bench = ControlHarness(robot).arm().run(0.1, intents.Drive(follow=True))
    assert bench.controller.command.follow
    assert not bench.run(0.35).controller.command.follow and bench.mode is Mode.COMPLIANT
    assert bench.run(0.7).mode is Mode.HOLD and "input was lost" in bench.status.fault
    assert not bench.run(0.5, intents.Drive(0.4)).controller.command.forward


def test_hold_unloads_a_contact_but_keeps_a_load(robot):
    bench = ControlHarness(robot).arm()
    wall = bench.plant.data.site("left_hand").xpos - (0.06, 0, 0)
    bench.plant.handle_request(link.Push("wall", "left_hand", anchor=tuple(wall), stiffness=1000.0))
    bench.plant.handle_request(link.Push("bag", "right_hand", mass_kg=2.0))

    def measure_contact_force(seconds):
        for _ in range(
            round(2 * seconds)
        ):  # The wall moves with the pelvis, so that only the arm can unload it.
            anchor = wall + bench.plant.data.qpos[:3] - start
            bench.plant.handle_request(link.Push("wall", "left_hand", anchor=tuple(anchor), stiffness=1000.0))
            bench.run(0.5)
        return np.linalg.norm(bench.rows["truth/wrench"][-20:, SITES.index("left_hand"), :3].mean(axis=0))

    start = bench.plant.data.qpos[:3].copy()
    before = measure_contact_force(2.0)
    bench.send(intents.Hold())
    assert before > 10 and measure_contact_force(2.0) < 0.5 * before
    assert bench.controller.command.posture[robot.arms[1]] == pytest.approx(robot.stance[robot.arms[1]])


def test_a_task_is_recorded_and_hold_aborts_it(robot):
    bench = ControlHarness(robot).arm()
    bench.send(intents.StartTask("squat", operator="Ada", notes="first try"))
    bench.run(0.5).send(intents.Drive(0.3), intents.Hold())
    start, end = bench.run(0.1).get_events("task")
    requests = [report for report in bench.reports if isinstance(report, intents.ForRecorder)]
    assert requests == [intents.StartRecording(None, "squat", "Ada", "first try"), intents.StopRecording()]
    assert "settings" in start.data and (end.data["outcome"], end.data["success"]) == ("aborted", False)
    assert bench.mode is Mode.HOLD and "task is moving" in bench.get_events("refused")[0].text


def test_a_task_that_raises_holds_instead_of_ending_the_controller(robot, monkeypatch):
    bench = ControlHarness(robot).arm()
    bench.send(intents.StartTask("squat"))
    monkeypatch.setattr("pliant_core.tasks.task.Task.step", lambda *_: 1 / 0)
    assert bench.run(0.5).mode is Mode.HOLD and bench.is_upright and "division by zero" in bench.status.fault


def test_a_policy_changes_under_a_twin_but_under_hardware_only_on_the_hoist(robot, tmp_path):
    real = ControlHarness(robot, "hardware").arm()
    real.send(intents.LoadPolicy(), intents.InjectPhantom("pelvis", (1, 0, 0)))
    assert ["only on" in event.text for event in real.get_events("refused")] == [True, True]
    twin = ControlHarness(robot).arm()
    first = twin.controller.policy
    twin.send(intents.LoadPolicy(str(tmp_path)))
    twin.run_until(lambda: twin.get_events("refused"), 600)
    assert twin.controller.policy is first
    twin.send(intents.LoadPolicy())
    twin.run_until(lambda: twin.controller.policy is not first, 600).run_until(
        lambda: twin.controller.is_ready
    )
    assert twin.is_upright and not twin.get_events(*TRIPS)
