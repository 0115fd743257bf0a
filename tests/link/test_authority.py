import numpy as np
import pytest

from link_helpers import StationaryDriver, make_stance_command
from pliant_core.link.authority import Authority
from pliant_core.link.limits import within_torque
from pliant_core.link.messages import MotorCommand, RefusedError


@pytest.fixture
def authority(robot):
    driver = StationaryDriver(robot)
    authority = Authority(driver, 0.1, lockstep=False, clock=driver.time_s)
    authority.register_state(0.0)
    return authority


def send_command(authority, seq=None, client=b"a", **changes):
    seq = authority.seq if seq is None else seq
    authority.apply_command(
        client, MotorCommand(**make_stance_command(authority.driver.robot, seq, **changes))
    )


def advance_ticks(authority, ticks):
    for _ in range(ticks):
        authority.driver.advance()
        authority.register_state(authority.driver.time_s())
        authority.check_watchdog()


def test_only_the_holder_commands_and_releases(authority):
    authority.acquire_control(b"a")
    for attempt in (
        authority.acquire_control,
        authority.release_control,
        lambda client: send_command(authority, client=client),
    ):
        with pytest.raises(RefusedError, match="control"):
            attempt(b"b")
    send_command(authority)
    assert authority.mode == "active"
    authority.release_control(b"a")
    assert (authority.mode, authority.driver.motors) == ("idle", None)


def test_only_an_unused_acquire_expires(authority):
    authority.acquire_control(b"a")
    advance_ticks(authority, 301)
    authority.acquire_control(b"b")
    for _ in range(400):
        send_command(authority, client=b"b")
        advance_ticks(authority, 1)
    with pytest.raises(RefusedError):
        authority.acquire_control(b"a")


def test_stop_latches_its_first_cause_and_needs_a_new_acquire(authority):
    authority.acquire_control(b"a")
    send_command(authority)
    authority.latch_stop("first")
    authority.latch_stop("second")
    assert (authority.mode, authority.fault, authority.driver.motors) == ("stopped", "first", None)
    with pytest.raises(RefusedError, match="first"):
        authority.acquire_control(b"a")
    authority.clear_stop()
    with pytest.raises(RefusedError, match="does not hold"):
        send_command(authority)


def test_clear_does_not_affect_an_active_robot(authority):
    authority.acquire_control(b"a")
    send_command(authority)
    authority.clear_stop()
    assert authority.mode == "active"


def test_refused_commands_do_not_reset_the_watchdog(authority, robot):
    authority.acquire_control(b"a")
    send_command(authority)
    for _ in range(10):
        advance_ticks(authority, 1)
        assert authority.mode == "active"
        with pytest.raises(RefusedError):
            send_command(authority, kp=[-1.0] * len(robot.joints))
    advance_ticks(authority, 1)
    assert authority.fault.startswith("watchdog")


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("kp", 900.0, "kp of left_knee_joint is 900; the limits are 0 to 375"),
        ("kd", 40.0, "kd of left_knee_joint is 40"),
        ("tau", -301.0, "tau of left_knee_joint is -301; the limits are -300 to 300 N m"),
        ("q", 7.0, "q of left_knee_joint"),
        ("dq", float("nan"), "dq of left_knee_joint is nan"),
    ],
)
def test_a_command_past_a_limit_is_refused_by_joint_value_and_limit(authority, robot, key, value, expected):
    vector = make_stance_command(robot, 1)[key].copy()
    vector[robot.joints.index("left_knee_joint")] = value
    authority.acquire_control(b"a")
    with pytest.raises(RefusedError, match=expected):
        send_command(authority, **{key: vector})
    assert (authority.mode, authority.driver.motors) == ("idle", None)


def test_delayed_reordered_and_unsent_sequence_numbers_are_refused(authority):
    authority.acquire_control(b"a")
    advance_ticks(authority, 30)
    with pytest.raises(RefusedError, match="s old"):
        send_command(authority, authority.seq - 15)
    send_command(authority, authority.seq - 2)
    for seq, expected in (
        (authority.seq - 3, "after a command"),
        (authority.seq + 1, "never sent"),
        (0, "never sent"),
    ):
        with pytest.raises(RefusedError, match=expected):
            send_command(authority, seq)


def test_driver_refusal_after_acquire_blocks_the_first_command(authority):
    authority.acquire_control(b"a")
    authority.driver.refusal_reason = "second writer"
    with pytest.raises(RefusedError, match="second writer"):
        send_command(authority)


def test_total_torque_is_clamped_to_the_limit():
    rng = np.random.default_rng(0)
    q, dq, q_now, dq_now, tau = rng.normal(0, 2, (5, 1000))
    kp, kd = rng.uniform(0, 1, (2, 1000)) * [[300], [8]] * rng.integers(0, 2, (2, 1000))

    def compute_torques(motors):
        return motors[4] + motors[2] * (motors[0] - q_now) + motors[3] * (motors[1] - dq_now)

    motors = np.array([q, dq, kp, kd, tau])
    limited = within_torque(motors, q_now, dq_now, np.full(1000, 20.0))
    np.testing.assert_allclose(compute_torques(limited), np.clip(compute_torques(motors), -20, 20), atol=1e-9)
