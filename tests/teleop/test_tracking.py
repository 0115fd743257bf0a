"""Retargeted frames in the controller, on a simulated robot with no sockets."""

import numpy as np
import pytest

from control_bench import ControlHarness
from pliant_app.bench.teleop import compute_displacement, fit_lag
from pliant_core.control import intents
from pliant_core.control.arbiter import Arbiter, TeleopIntent
from pliant_core.interfaces.modes import Mode
from pliant_core.teleop.session import TeleopSession
from synthetic_operator import EYE_HEIGHT, SyntheticOperator


@pytest.fixture
def harness(robot):
    return ControlHarness(robot).arm()


def make_track(robot, shoulder_pitch):
    posture = robot.stance.copy()
    posture[robot.arms[:, 0]] = shoulder_pitch
    return intents.Track(0.0, 0.0, tuple(posture))


def test_a_hand_follows_20_cm_at_half_a_hertz(harness, robot):
    session, operator, positions = TeleopSession(robot, "the test"), SyntheticOperator(), []
    for report in (harness.rows, harness.status):
        session.handle_report(report)
    centre, times_s = np.array([0.32, 0.26, 0.28]), np.arange(600) / 100
    for time_s in times_s:
        if round(100 * time_s) % 3 != 2:  # 67 Hz, out of step with the ticks.
            operator.hands[0] = centre + compute_displacement(time_s)
            harness.send(*session.handle_frame(operator.make_poses(), time_s, EYE_HEIGHT))
        positions.append(harness.plant.data.geom("left_hand").xpos.copy())
        harness.tick()
    lag_s, errors_m = fit_lag(times_s[300:], np.array(positions[300:]))
    assert lag_s < 0.1 and errors_m.max() < 0.02 and harness.mode is Mode.COMPLIANT


def test_the_lag_fit_finds_a_known_delay_and_error():
    times_s = np.arange(400) / 100
    positions = compute_displacement(times_s - 0.07) + np.outer(np.sin(5 * np.pi * times_s), (0, 0.01, 0)) + 3
    lag_s, errors_m = fit_lag(times_s, positions)
    assert (lag_s, errors_m.max()) == pytest.approx((0.07, 0.01))


def test_the_next_tick_uses_a_frame_and_a_burst_cannot_outrun_the_rate_limit(harness, robot):
    harness.send(*[make_track(robot, -1.0)] * 50)
    harness.tick()
    assert -0.05 < harness.rows["operator/posture"][-1, robot.arms[0, 0]] < -0.01
    harness.run(1.1)
    assert harness.controller.fault == "the operator's input was lost"


def test_the_console_overrides_a_teleoperator_who_resumes_only_from_their_own_hold(harness, robot):
    arbiter = Arbiter(harness.supervisor)

    def run(seconds, *messages):
        for _ in range(round(100 * seconds)):
            for message in messages:
                arbiter.handle_intent(message, harness.plant.time_s)
            harness.tick()
        return harness.controller.command

    assert (
        run(
            0.02, intents.Drive(0.1), TeleopIntent(intents.Drive(-0.3)), TeleopIntent(intents.Drive())
        ).forward
        == 0.1
    )
    track = TeleopIntent(make_track(robot, -0.5))
    assert run(0.3, intents.Drive(), track).posture[robot.arms[0, 0]] == pytest.approx(-0.5, abs=0.01)
    assert run(0.6, intents.Adjust(posture=tuple(robot.stance)), track).posture == pytest.approx(robot.stance)
    assert arbiter.annotate_status(harness.status, harness.plant.time_s).teleop_overridden

    own_hold, resume = TeleopIntent(intents.Hold()), TeleopIntent(intents.Engage())
    for messages, expected in (
        ((own_hold, own_hold, resume), Mode.COMPLIANT),
        ((own_hold, intents.Hold(), own_hold, resume), Mode.HOLD),
        ((intents.Engage(), intents.Hold(), own_hold, resume), Mode.HOLD),
        ((intents.Hoisted(), intents.Shadow(), own_hold, resume), Mode.STAND),
    ):
        harness.run_until(lambda: not harness.controller.decision.stepping[0])
        run(0.01, *messages)
        assert harness.mode is expected
