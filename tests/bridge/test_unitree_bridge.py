"""`pliant bridge unitree` in its own process, over real DDS on loopback with multicast off."""

import json
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import numpy as np
import psutil
import pytest

from link_helpers import ANY_PORT, TIMEOUT_S, make_stance_motors, run_pliant
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import Acquire, Clear, RefusedError
from unitree_robot import DOMAIN, SELECT, START, SimulatedUnitree, build_peer, compute_bitwise_crc
from waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the loopback interface is named lo")
ON_LOOPBACK = ["bridge", "unitree", "--interface", "lo", "--domain", str(DOMAIN), "--bind", ANY_PORT]


@pytest.fixture(scope="module")
def peer_executable(tmp_path_factory):
    return build_peer(tmp_path_factory.mktemp("peer"))


@pytest.fixture
def unitree(robot, peer_executable):
    with closing(SimulatedUnitree(robot, peer_executable)) as simulated:
        yield simulated


class Operator:
    def __init__(self, robot, unitree, process):
        self.unitree, self.process, self.motors = unitree, process, make_stance_motors(robot)
        self.link = LinkClient(json.loads(process.stdout.readline())["url"], "test", robot.joints, TIMEOUT_S)

    def wait_for_state(self, condition, commanding=False):
        deadline = time.monotonic() + TIMEOUT_S
        while not condition(state := self.link.receive(TIMEOUT_S)):
            assert time.monotonic() < deadline, (state.mode, state.fault, state.blocked)
            if commanding:
                self.link.send_command(state.seq, self.motors, balancing=True)
        return state

    def engage(self):
        self.link.request(Clear(), TIMEOUT_S)
        self.wait_for_state(lambda state: "press Start" in state.blocked)
        self.unitree.buttons = START
        self.wait_for_state(lambda state: not state.blocked)
        self.unitree.buttons = 0
        self.link.request(Acquire(), TIMEOUT_S)
        self.wait_for_state(lambda state: state.mode == "active" and self.is_stiff(), commanding=True)

    def clear_stop(self):
        def is_cleared():
            self.link.request(Clear(), TIMEOUT_S)
            later_seq = self.link.receive(TIMEOUT_S).seq + 10
            return self.wait_for_state(lambda state: state.seq > later_seq).mode == "idle"

        wait_until(is_cleared)

    def is_stiff(self):
        return bool(self.unitree.command) and any(motor.kp for motor in self.unitree.command.motor_cmd)

    def expect_stop(self, words, commanding=True):
        assert words in self.wait_for_state(lambda state: state.mode == "stopped", commanding).fault
        wait_until(lambda: not self.is_stiff())
        assert all(motor.kd > 0 for motor in self.unitree.command.motor_cmd[:27])


@contextmanager
def start_bridge():
    command = [sys.executable, "-m", "pliant_app", *ON_LOOPBACK, "--watchdog", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def operator(robot, unitree):
    with start_bridge() as process:
        operator = Operator(robot, unitree, process)
        with operator.link:
            yield operator


def test_a_peer_that_starts_after_the_bridge_exchanges_both_topics(robot, peer_executable):
    with start_bridge() as process:
        wait_until(lambda: psutil.Process(process.pid).net_connections("udp"))
        with closing(SimulatedUnitree(robot, peer_executable)) as unitree:
            operator = Operator(robot, unitree, process)
            with operator.link:
                operator.engage()


def test_bridge_reports_state_accepts_commands_and_stops_on_the_remote(operator, unitree, robot):
    state = operator.wait_for_state(lambda state: "press Start" in state.blocked and state.battery_pct)
    assert (operator.link.info.kind, state.truth, state.battery_pct) == ("hardware", None, 73)
    assert state.motor_faults == [0] * 27
    assert (state.temperature_c[5], state.voltage_v) == (45, 66.5)
    with pytest.raises(RefusedError, match="press Start"):
        operator.link.request(Acquire(), TIMEOUT_S)
    assert unitree.command is None

    elbow = robot.joints.index("right_elbow_joint")
    operator.motors[0, elbow] = -0.7
    operator.engage()
    operator.wait_for_state(lambda state: state.q[elbow] < -0.5, commanding=True)
    command = unitree.command
    assert (command.mode_machine, command.crc) == (6, compute_bitwise_crc(command.data))
    np.testing.assert_allclose([motor.kp for motor in command.motor_cmd[:27]], robot.kp)

    unitree.buttons = SELECT
    operator.expect_stop("remote")
    unitree.buttons = 0
    operator.clear_stop()
    operator.engage()
    operator.expect_stop("watchdog", commanding=False)


def test_a_second_writer_blocks_arming_and_ends_control(operator, unitree):
    unitree.has_second_writer = True
    operator.wait_for_state(lambda state: "another program writes" in state.blocked)
    unitree.has_second_writer = False
    operator.engage()
    unitree.has_second_writer = True
    operator.expect_stop("another program writes")

    def has_given_way():
        unitree.command = None
        time.sleep(0.2)
        return unitree.command is None

    wait_until(has_given_way)


def test_missing_stale_and_corrupt_states_stop_with_their_cause(operator, unitree):
    for fault, expected in (
        ("silent", "no state"),
        ("frozen", "tick is frozen"),
        ("corrupt", "crc is wrong"),
    ):
        operator.engage()
        unitree.fault = fault
        operator.expect_stop(expected)
        unitree.fault = ""
        operator.clear_stop()


def test_rod_mode_gives_nan_ankle_angles_until_start_is_pressed(operator, unitree, robot):
    operator.wait_for_state(lambda state: "press Start" in state.blocked)
    unitree.mode_pr = 1
    state = operator.wait_for_state(lambda state: state.mode == "stopped")
    assert "mode_pr 1" in state.fault and unitree.command is None
    for vector in (state.q, state.dq, state.tau):
        assert np.isnan(vector).tolist() == ["ankle" in name for name in robot.joints]
    unitree.buttons = START
    operator.wait_for_state(lambda state: np.isfinite(state.q).all())
    assert unitree.command.mode_pr == 0 and not operator.is_stiff()
    unitree.buttons = 0
    operator.clear_stop()
    operator.engage()


def test_only_fault_bits_of_motorstate_are_passed_on(operator, unitree):
    unitree.motorstate |= 0x80000200
    assert operator.wait_for_state(lambda state: any(state.motor_faults)).motor_faults == [0x80000200] * 27


def test_ctrl_c_does_not_drop_a_balancing_robot_but_termination_damps_it(operator):
    operator.engage()
    operator.process.send_signal(signal.SIGINT)
    later = operator.link.receive(TIMEOUT_S).seq + 30
    assert operator.wait_for_state(lambda state: state.seq > later, commanding=True).mode == "active"
    operator.process.terminate()
    operator.expect_stop("shut down")
    assert operator.process.wait(TIMEOUT_S) == 0 and "Hoist it first" in operator.process.stderr.read()


def test_invalid_arguments_exit_with_status_2(unitree):
    for arguments, words in (
        (["bridge", "unitree", "--interface", "absent0"], 'No network interface "absent0"; choose from lo'),
        ([*ON_LOOPBACK, "--machine", "5"], "reports machine type 6"),
    ):
        result = run_pliant(*arguments)
        assert result.returncode == 2 and words in result.stderr
