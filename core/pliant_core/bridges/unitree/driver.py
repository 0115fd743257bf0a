"""The H1-2 as a `Driver`. A dedicated thread writes at 500 Hz, and damps the motors if commands stop."""

import math
import threading
import time
from contextlib import suppress
from typing import Self

import numpy as np

from pliant_core.bridges.unitree.bus import COMMAND_TOPIC, STATE_TOPIC, Bus
from pliant_core.bridges.unitree.dds import DdsError
from pliant_core.bridges.unitree.inspire import InspireHands
from pliant_core.bridges.unitree.remote import Remote
from pliant_core.bridges.unitree.validation import StateValidator
from pliant_core.bridges.unitree.wire import NO_COMMANDS_BIT, PITCH_AND_ROLL, pack_command
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.states import Sensors
from pliant_core.link.driver import Driver, Reading
from pliant_core.link.endpoint import WATCHDOG_S
from pliant_core.link.limits import damping, within_torque
from pliant_core.robot import Robot

_LEG = ("hip_yaw", "hip_pitch", "hip_roll", "knee", "ankle_pitch", "ankle_roll")
_ARM = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow", "wrist_roll", "wrist_pitch", "wrist_yaw")
MOTORS = (
    *(f"{side}_{joint}_joint" for side in ("left", "right") for joint in _LEG),
    "torso_joint",
    *(f"{side}_{joint}_joint" for side in ("left", "right") for joint in _ARM),
)
"""The joint of each motor slot."""
H1_2_MACHINE, SIMULATED_MACHINE = 6, 0
PERIOD_S = 0.002
FOREIGN_WRITER_TIMEOUT_S = 1.0
"""Control is granted only after no other participant has written commands for this long."""
FINAL_DAMPING_S = 0.25
"""How long damping is still written at shutdown, or after another writer appears."""
MAX_BATTERY_AGE_S = 5.0
ROD_MODE_FAULT = (
    "the robot reports its ankle rods' angles (mode_pr 1); "
    "hoist it and press Start on its remote to switch to pitch and roll, then clear the stop"
)


class UnitreeDriver(Driver):
    """Writes nothing until its first command. Exiting the context damps the robot."""

    clamps_torque = drives_end_effectors = True

    def __init__(
        self,
        robot: Robot,
        bus: Bus,
        machine: int = H1_2_MACHINE,
        watchdog_s: float = WATCHDOG_S,
        timeout_s: float = 5.0,
    ) -> None:
        super().__init__(robot)
        if mismatched := sorted(set(robot.joints) ^ set(MOTORS)):
            raise PliantError(
                f"This bridge drives the H1-2, and {robot.name} differs in {', '.join(mismatched[:4])}."
            )
        self._bus, self._watchdog_s, self._start_s = bus, watchdog_s, time.monotonic()
        self._to_motors = robot.get_joint_indices(MOTORS)
        self._slots = [MOTORS.index(name) for name in robot.joints]
        self._is_ankle = np.array(["ankle" in name for name in robot.joints])
        self._damping, self._torque_limit = damping(robot), robot.torque_limit
        self._remote = Remote()
        self._lock = threading.Lock()
        """Makes `damp` and a motor cycle mutually exclusive. Other shared values are replaced, never mutated."""
        self._command: tuple[Array, float] | None = None
        self._fault = ""
        self._validator = StateValidator()
        self._state_s = self._rejected_s = -math.inf
        self._rejection = ""
        """Why the state at `_rejected_s` was discarded."""
        self._state: np.void
        self._wait_for_state(timeout_s)
        self._hands = InspireHands(robot, bus.participant, timeout_s) if robot.effector_joints else None
        self._listen_start_s = self.time_s()
        self._foreign_command_s = self._battery_s = self._last_command_s = -math.inf
        self._battery_pct = 0.0
        if (reported_machine := int(self._state["mode_machine"])) not in (machine, SIMULATED_MACHINE):
            raise PliantError(
                f"The robot reports machine type {reported_machine}, and an H1-2 reports {machine}. "
                f"If it is an H1-2 all the same, pass --machine {reported_machine}."
            )
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._run_motor_loop, name="motors", daemon=True)
        self._thread.start()

    def time_s(self) -> float:
        return time.monotonic() - self._start_s

    def read(self) -> Reading:
        state, now = self._state, self.time_s()
        motors = state["motor_state"][self._slots]
        joints = np.array([motors[key] for key in ("q", "dq", "tau_est")], dtype=float)
        imu = (state["imu_state"][key].astype(float) for key in ("quaternion", "gyroscope", "accelerometer"))
        fault = self._fault if self._thread.is_alive() else "the bridge's motor thread has ended"
        if _is_in_rod_mode(state):
            joints[:, self._is_ankle] = np.nan
            fault = fault or ROD_MODE_FAULT
        return Reading(
            Sensors(*joints, *imu),
            fault=fault,
            temperature_c=motors["temperature"].max(axis=1).astype(float).tolist(),
            voltage_v=float(motors["vol"].min()) or None,
            battery_pct=self._battery_pct if now - self._battery_s < MAX_BATTERY_AGE_S else None,
            motor_faults=(motors["motorstate"] & ~np.uint32(NO_COMMANDS_BIT)).tolist(),
            end_effector=self._hands.read_closures().tolist() if self._hands else None,
        )

    def write(self, motors: Array, balancing: bool) -> None:
        self._command = motors, self.time_s()

    def write_end_effector(self, closures: Array) -> None:
        if self._hands:
            self._hands.write_closures(closures)

    def damp(self) -> None:
        with self._lock:
            self._command = None
            self._fault = ""  # A persistent fault is detected again in the next cycle.
            self._remote.revoke_grant()
        if self._hands:
            with suppress(DdsError):  # The endpoint must still latch its stop.
                self._hands.halt_fingers()

    def refusal(self) -> str:
        now = self.time_s()
        if now - self._foreign_command_s < FOREIGN_WRITER_TIMEOUT_S:
            return f"another program writes {COMMAND_TOPIC}; hoist the robot, then end it (Unitree's own: L2 + R2)"
        if now - self._listen_start_s < FOREIGN_WRITER_TIMEOUT_S:
            return "the bridge is still listening for other writers"
        return "" if self._remote.has_grant(now) else "press Start on the robot's remote to allow control"

    def close(self) -> None:
        """Damp, and stop writing."""
        self.damp()
        time.sleep(FINAL_DAMPING_S if self._last_command_s > -math.inf else 0)
        self._stop_event.set()
        self._thread.join(1.0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _wait_for_state(self, timeout_s: float) -> None:
        while self.time_s() < timeout_s:
            self._receive_state(self.time_s())
            if self._state_s > -math.inf:
                return
            time.sleep(0.01)
        if self._rejection:
            raise PliantError(
                f"No valid state arrived on {STATE_TOPIC} within {timeout_s:g} s: {self._rejection}."
            )
        raise PliantError(
            f"No robot published {STATE_TOPIC} within {timeout_s:g} s. Check the cable, --interface and --domain."
        )

    def _run_motor_loop(self) -> None:
        deadline_s = self.time_s()
        while not self._stop_event.is_set():
            with self._lock:
                for stage in (self._receive_samples, self._write_motors):
                    try:
                        stage(self.time_s())
                    except Exception as error:  # Damping must still be written.
                        self._fault = self._fault or f"the bridge failed: {error!r}"
            deadline_s = max(deadline_s + PERIOD_S, self.time_s())
            time.sleep(max(deadline_s - self.time_s(), 0.0))

    def _write_motors(self, now: float) -> None:
        command = self._command
        measured = np.array([self._state["motor_state"][key] for key in ("q", "dq")], dtype=float)[
            :, self._slots
        ]
        self._fault = self._fault or self._find_fault(now, command, measured)
        if command and not self._fault:
            motors = within_torque(command[0], measured[0], measured[1], self._torque_limit)
        elif command or self._is_damping_allowed(now):
            motors = self._damping
        else:
            return
        if command:
            self._last_command_s = now
        self._bus.write_command(pack_command(motors[:, self._to_motors], int(self._state["mode_machine"])))

    def _receive_samples(self, now: float) -> None:
        self._receive_state(now)
        if self._bus.has_foreign_command():
            self._foreign_command_s = now
        if (battery_pct := self._bus.take_battery_pct()) is not None:
            self._battery_pct, self._battery_s = battery_pct, now

    def _receive_state(self, now: float) -> None:
        if (sample := self._bus.take_state()) is None:
            return
        if not self._validator.is_intact(sample):
            self._rejection, self._rejected_s = "its crc is wrong", now
            return
        state = sample[0]
        self._remote.update_buttons(
            state["wireless_remote"].tobytes(), now
        )  # A stop counts in a stale state too.
        if self._validator.has_advanced(int(state["tick"])):
            self._state, self._state_s = state, now
        else:
            self._rejection, self._rejected_s = f"its tick is frozen at {state['tick']}", now

    def _find_fault(self, now: float, command: tuple[Array, float] | None, measured: Array) -> str:
        if self._remote.is_stop_pressed:
            return "stop from the robot's remote"
        if now - self._state_s > self._watchdog_s:
            if now - self._rejected_s < self._watchdog_s / 2:
                return f"the robot's state has been invalid for {self._watchdog_s:g} s: {self._rejection}"
            return f"the robot has sent no state for {self._watchdog_s:g} s"
        if _is_in_rod_mode(self._state):
            return ROD_MODE_FAULT
        if not command:
            return ""
        if now - command[1] > self._watchdog_s:
            return f"watchdog: the motors have had no new command for {self._watchdog_s:g} s"
        if now - self._foreign_command_s < FOREIGN_WRITER_TIMEOUT_S:
            return f"another program writes {COMMAND_TOPIC}"
        return "" if np.isfinite(measured).all() else "the robot reports a joint state that is not finite"

    def _is_damping_allowed(self, now: float) -> bool:
        """Return whether damping may be written. Two writers make the robot oscillate.

        Damping precedes the first command only to leave rod mode, which takes a command with `mode_pr` 0.
        """
        is_only_writer = now - max(self._foreign_command_s, self._listen_start_s) > FOREIGN_WRITER_TIMEOUT_S
        if self._last_command_s == -math.inf:
            return is_only_writer and _is_in_rod_mode(self._state) and self._remote.has_grant(now)
        return is_only_writer or now - self._last_command_s < FINAL_DAMPING_S


def _is_in_rod_mode(state: np.void) -> bool:
    return bool(state["mode_pr"] != PITCH_AND_ROLL)
