"""An endpoint's access rules: ownership of control, the latched stop, and command validation."""

import time
from collections import deque
from collections.abc import Callable

import numpy as np

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.states import Sensors
from pliant_core.link.driver import Driver
from pliant_core.link.limits import MotorLimits, within_torque
from pliant_core.link.messages import Mode, MotorCommand, RefusedError

ACQUIRE_TIMEOUT_S = 3.0
"""Another client may acquire control if the holder sends no command for this long after acquiring it."""
MAX_FAULT_LENGTH = 200
STATE_HISTORY_LENGTH = 1000


class Authority:
    """The rules of an endpoint, without its socket. A refusal raises `RefusedError` and changes nothing."""

    def __init__(
        self, driver: Driver, watchdog_s: float, lockstep: bool, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.driver = driver
        self.watchdog_s = watchdog_s
        self.lockstep = lockstep
        self.mode: Mode = "idle"
        self.fault = ""
        self.holder: bytes | None = None
        self.balancing = False
        self.seq = 0
        self.sensors: Sensors | None = None
        """The newest reading, at which a command's torque is clamped."""
        self.effector_joints = list(driver.robot.effector_joints) if driver.drives_end_effectors else []
        self._limits = MotorLimits(driver.robot)
        self._clock = clock
        # In lockstep the robot's clock waits for the controller, so the watchdog uses the host's.
        self._watchdog_clock = clock if lockstep else driver.time_s
        self._sent_s: deque[float] = deque(maxlen=STATE_HISTORY_LENGTH)
        self._answered_seq = 0
        self._acquired_s = self._last_command_s = 0.0

    @property
    def is_paced_by_commands(self) -> bool:
        """Whether a tick ends with its command instead of by the clock."""
        return self.lockstep and self.mode == "active"

    @property
    def is_state_answered(self) -> bool:
        """Whether a command has been accepted for the newest state."""
        return self._answered_seq == self.seq

    def register_state(self, time_s: float) -> int:
        """Record a state's `time_s`, and return its sequence number."""
        self.seq += 1
        self._sent_s.append(time_s)
        return self.seq

    def acquire_control(self, client: bytes) -> None:
        """Give a client control."""
        if self.mode == "stopped":
            raise RefusedError(f"it is stopped ({self.fault}); clear that first")
        is_expired = self.mode == "idle" and self._clock() - self._acquired_s > ACQUIRE_TIMEOUT_S
        if self.holder not in (None, client) and not is_expired:
            raise RefusedError("another client holds control")
        if self.mode == "idle" and (reason := self.driver.refusal()):
            raise RefusedError(reason)
        self.holder, self._acquired_s = client, self._clock()

    def apply_command(self, client: bytes, command: MotorCommand) -> None:
        """Validate `apply_command` and write it to the driver."""
        self._require_holder(client)
        motors = self._limits.validate_command(command)
        if (closures := command.end_effector) is not None and not (
            len(closures) == len(self.effector_joints) and all(0 <= closure <= 1 for closure in closures)
        ):
            raise RefusedError(f"end_effector must be {len(self.effector_joints)} closures from 0 to 1")
        seq = command.state_seq
        if not 0 < seq <= self.seq:
            raise RefusedError(f"state {seq} was never sent; the newest is {self.seq}")
        if self.is_paced_by_commands and seq != self.seq:
            return
        if self.mode == "active" and seq < self._answered_seq:
            raise RefusedError(f"it answers state {seq}, after a command for state {self._answered_seq}")
        age_s = self.driver.time_s() - self._sent_s[max(seq - self.seq - 1, -len(self._sent_s))]
        if age_s > self.watchdog_s:
            raise RefusedError(f"it answers a state {age_s:.3f} s old; the limit is {self.watchdog_s:g} s")
        if self.mode == "idle" and (reason := self.driver.refusal()):
            raise RefusedError(reason)
        self.driver.write(self._clamp_torque(motors), command.balancing)
        self.mode, self.balancing = "active", command.balancing
        self._answered_seq, self._last_command_s = seq, self._watchdog_clock()
        if closures:
            self.driver.write_end_effector(np.array(closures))

    def release_control(self, client: bytes) -> None:
        """Release control, which `client` must hold."""
        self._require_holder(client)
        self.enter_idle()

    def latch_stop(self, reason: str) -> None:
        """Damp and latch, keeping the first cause."""
        if self.mode != "stopped":
            self._end_control("stopped", reason[:MAX_FAULT_LENGTH] or "stop")

    def clear_stop(self) -> None:
        """Unlatch a stop."""
        if self.mode == "stopped":
            self.enter_idle()

    def enter_idle(self) -> None:
        """Damp, with no holder and no latched stop."""
        self._end_control("idle", "")

    def check_watchdog(self) -> None:
        """Stop if no command was accepted within `watchdog_s`."""
        if self.mode == "active" and self._watchdog_clock() - self._last_command_s > self.watchdog_s:
            self.latch_stop(f"watchdog: no command accepted for {self.watchdog_s:g} s")

    def _clamp_torque(self, motors: Array) -> Array:
        if self.driver.clamps_torque or self.sensors is None:
            return motors
        clamped = within_torque(motors, self.sensors.q, self.sensors.dq, self.driver.robot.torque_limit)
        return np.where(np.isfinite(clamped), clamped, motors)  # A non-finite reading must not reach a motor.

    def _require_holder(self, client: bytes) -> None:
        if client != self.holder:
            raise RefusedError(
                f"it is stopped ({self.fault})" if self.fault else "this client does not hold control"
            )

    def _end_control(self, mode: Mode, fault: str) -> None:
        self.driver.damp()
        self.mode, self.fault, self.holder, self.balancing = mode, fault, None, False
