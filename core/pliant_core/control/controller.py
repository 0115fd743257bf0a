"""The modes, and one tick of control. Nothing here touches a socket or reads a clock."""

import math

import numpy as np

from pliant_core.command import RANGES, UPRIGHT_RANGES
from pliant_core.control.blending import Blender
from pliant_core.control.calibration_check import find_calibration_faults
from pliant_core.control.claim import REPLY_TIMEOUT_S, ControlRequest, get_blocking_reason
from pliant_core.control.clock import MAX_JITTER_S, EndpointClock
from pliant_core.control.command_filter import CommandFilter
from pliant_core.control.end_effectors import EndEffectorFilter
from pliant_core.control.event_queue import EventQueue
from pliant_core.control.intents import Adjust, Track
from pliant_core.control.messages import EventKind
from pliant_core.control.tare_sequence import TareSequence
from pliant_core.control.trial import Trial
from pliant_core.estimation.tare import TARE_DELAY_S
from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, LIMP, ON_HOIST, Mode
from pliant_core.interfaces.states import Check, PolicyOutput, Sensors
from pliant_core.link import messages as link
from pliant_core.motion.postures import POSTURES
from pliant_core.policy.bundle import RELIABLE_PCT, list_reliable_postures
from pliant_core.policy.runtime import Policy
from pliant_core.robot import Robot
from pliant_core.safety.guards import (
    ESTIMATE_GUARDS,
    FALL_GUARDS,
    POLICY_GUARDS,
    Guards,
    GuardViolation,
    Health,
    Level,
)
from pliant_core.safety.limiter import Limiter
from pliant_core.safety.measures import Guard
from pliant_core.safety.preflight import STAND_CHECK_COUNT, Preflight, require_passed
from pliant_core.safety.self_test import SelfTest

CONFIDENCE_RAMP_S = 1.0
STIFFNESS_RAMP_S = 0.7
"""The time in which the knees regain their stiffness after the self-test."""
TOUCHDOWN_UNLOADED_RATIO = 0.45
"""A lifted robot balances again once its feet are unloaded by less than this fraction of its weight."""
SIMULATED_STATE_TIMEOUT_S = 3.0
"""A paused simulation is harmless, so its timeout is longer than the profile's `state_age_s`."""


class Controller:
    """For each state, call `step`, send its result, and then call `prepare_next_tick`.

    The methods that change the mode raise `PliantError` if the transition is not allowed.
    """

    def __init__(self, robot: Robot, policy: Policy, info: link.RobotInfo) -> None:
        self.robot, self.policy, self.info = robot, policy, info
        self.event_queue = EventQueue()
        self.control_request = ControlRequest(self.event_queue)
        self.guards, self.limiter = Guards(robot), Limiter(robot)
        self.blender, self.command_filter = Blender(robot), CommandFilter(robot, self.event_queue)
        self.end_effectors = EndEffectorFilter(robot)
        self.preflight, self.self_test = Preflight(robot, info, self.guards), SelfTest(robot)
        self._profile_gains = np.array([robot.kp, robot.kd], dtype=float)
        self.is_self_testing = False
        self.trial = Trial(robot, self.event_queue, simulated="stage" in info.extras)
        self.mode, self.fault = Mode.DAMPING, ""
        self.is_confirmed = False
        self.interruption_count = 0
        """The number of holds, stops and losses of control. Arming is cancelled when it changes."""
        self.command = self.command_filter.command
        self.checks_at_engage: tuple[Check, ...] = ()
        """The pre-flight results at the time of engaging."""
        self.level = 0
        """This tick's `Level`."""
        self.age_s = math.inf
        self.state: link.State
        self.sensors: Sensors
        self.decision: PolicyOutput
        self._has_control = self._is_stop_acknowledged = self._is_estimate_ignored = False
        self._is_reset_pending = True
        """The policy's history is not continuous with the next reading."""
        self._entered_s, self._dt = 0.0, TICK_S
        self.tare_sequence, self._clock = TareSequence(), EndpointClock()
        self.calibration_fault = ""
        """Why the last tare found the calibration stale, if it did."""
        self.is_lifted = False
        """The feet are unloaded, so the policy is suspended: it is unstable without ground contact."""
        self._is_real_time = info.kind == "hardware" and not info.lockstep
        self._adopt_policy_ranges()

    @property
    def offered_postures(self) -> tuple[str, ...]:
        """Those that the policy is trained in; on hardware, only those that it is evaluated to hold reliably."""
        manifest = self.policy.bundle.manifest
        if self.info.kind == "hardware":
            return list_reliable_postures(manifest, self.policy.calibration is not None)
        return manifest.postures

    @property
    def is_ready(self) -> bool:
        """Whether motion commands and tasks are accepted."""
        return self.mode is Mode.COMPLIANT and not self.tare_sequence.is_pending

    @property
    def is_movable(self) -> bool:
        """Whether the operator's motion commands are accepted."""
        return self.is_ready and not self.trial.is_commanding

    @property
    def is_settled(self) -> bool:
        """Whether the robot has reached its stance, with the self-test over and its joints stiff."""
        return (
            self.blender.is_settled
            and not self.is_self_testing
            and self.limiter.stiffness_ratios.min() == 1
            and self._has_policy_stance
        )

    @property
    def _has_policy_stance(self) -> bool:
        return np.array_equal(self.blender.stance, self.policy.stance)

    @property
    def _has_policy_authority(self) -> bool:
        return self.mode in BALANCING or self.blender.authority > 0

    def step(
        self, state: link.State, sensors: Sensors, health: Health | None = None, host_period_s: float = 0.0
    ) -> Array | None:
        """Return the motor command (rows q, dq, kp, kd and tau) for `state`, or None in a passive mode.

        `host_period_s` is the host's time since the previous state.
        """
        event_queue, guards, policy = self.event_queue, self.guards, self.policy
        dt = self._dt = self._clock.update(
            state.seq, state.time_s, host_period_s if self._is_real_time else 0.0
        )
        event_queue.tick, event_queue.elapsed_s, event_queue.time_s = (
            event_queue.tick + 1,
            event_queue.elapsed_s + dt,
            self._clock.time_s,
        )
        if abs(self._clock.step_s) > MAX_JITTER_S:
            text = (
                f"The endpoint's clock stepped by {self._clock.step_s:+.3f} s; the session's time continues."
            )
            event_queue.report_throttled("clock", "link", text)
        self.state, self.age_s = state, 0.0
        self.sensors = sensors = guards.validate_reading(
            sensors, dt, self.limiter.motors if self._has_control else None
        )
        if state.mode != "active" or not self._has_control:
            self._sync_endpoint_mode(state, sensors)
        if self._is_reset_pending:
            policy.reset()
            guards.reset_target_history()
            self._is_reset_pending = False
        policy.is_imu_substituted[0] = guards.is_imu_substituted
        policy.set_authority(self._has_policy_authority)
        self.decision = decision = policy.step(sensors, self.command)

        if self.mode in BALANCING:
            age_s = max(dt, host_period_s) if self._is_real_time else dt
            guards.measure_tick(dt, sensors, None if self.is_lifted else decision.q, decision, health, age_s)
        else:
            guards.measure_tick(dt, sensors, None, decision if self.mode is Mode.SHADOW else None, health)
        self.level = guards.update_levels(dt)
        if self.level:
            self._handle_violations()
        if self.mode in LIMP:
            return None
        if self.mode is Mode.HOLD:
            self._update_suspension()
        setpoints = self.blender.compute_setpoints(min(dt, 2 * TICK_S), decision)
        if self.is_self_testing:
            setpoints = setpoints.copy()
            setpoints[0] += self.self_test.offset
        # The ramp to the stance and the self-test need the profile's gains, whatever the policy's are.
        gains = decision.gains if self._has_policy_authority else self._profile_gains
        if self.limiter.limit_command(setpoints, gains, sensors.q, sensors.dq):
            self.level = max(self.level, Level.LIMIT)
        return self.limiter.motors

    def prepare_next_tick(self, now_s: float) -> None:
        """Run the work deferred until the command is sent. Inputs expire by the clock `now_s`."""
        policy, dt = self.policy, min(self._dt, 5 * TICK_S)
        if self.mode not in BALANCING:
            self.preflight.record_imu(self.sensors)
            if self.mode in ON_HOIST:
                self._advance_self_test(dt)
            if self.mode is Mode.SHADOW:
                self.preflight.record_policy_output(self.sensors, self.decision, self.blender.stance)
            elif not np.isfinite(self.decision.q).all():
                self._is_reset_pending = True
        elif not self._is_estimate_ignored and self.tare_sequence.advance_tare(
            policy, self.event_queue.elapsed_s
        ):
            self.calibration_fault = "; ".join(find_calibration_faults(policy)) if policy.calibration else ""
            if self.calibration_fault:
                text = f"Warning: the calibration is stale: {self.calibration_fault}. Calibrate again."
                self.event_queue.report_event("limit", text)
        if policy.estimate_confidence < 1 and self._has_policy_authority and not self._is_estimate_ignored:
            policy.estimate_confidence = min(1.0, policy.estimate_confidence + dt / CONFIDENCE_RAMP_S)
        self.end_effectors.advance_closures(dt, self.mode not in LIMP, self.is_movable)
        if self.trial.is_running:
            try:
                if command := self.trial.step(
                    dt, self.decision, self.sensors, self.state.truth, self.command
                ):
                    self.command_filter.override_command(command)
                    if self.trial.is_running and not self.trial.is_commanding:
                        self.command_filter.adjust_goal(Adjust(hand_stiffness=command.hand_stiffness))
            except Exception as error:  # An exception in a task must not terminate the control process.
                self.enter_hold(f"the task failed: {error}")
        if self.trial.is_commanding:
            self.command = self.command_filter.command
            return
        if self.command_filter.is_input_lost(now_s):
            self.enter_hold("the operator's input was lost")
        self.command_filter.observe_robot(self.sensors.q, self.decision.stepping[0] > 0)
        self.command = self.command_filter.advance_command(dt, now_s)

    def follow_track(self, track: Track, now_s: float) -> None:
        """Follow a teleoperator's frame from the next tick on."""
        self.end_effectors.set_goal(track.end_effector)
        self.command_filter.follow_track(track, now_s)
        self.command = self.command_filter.command

    def run_checks(self) -> tuple[Check, ...]:
        """Return the current pre-flight results."""
        if self.event_queue.tick < 0:
            return (Check("State is fresh", False, "no state yet"),)
        return self.preflight.run_checks(
            self.age_s, get_blocking_reason(self.state, self.mode), self.is_confirmed
        )

    def enter_stand(self) -> None:
        """From damping, request control and ramp once it is granted. From shadow, return to stand."""
        if self.mode is Mode.SHADOW:
            self._enter_mode(Mode.STAND)
        elif not self.control_request.is_pending:
            self._require_mode("Standing up", Mode.DAMPING)
            require_passed(self.run_checks()[:STAND_CHECK_COUNT])
            self.control_request.send_request()

    def enter_shadow(self) -> None:
        """Run the policy without authority, for the pre-flight checks."""
        self._require_mode("Shadow", Mode.STAND)
        if self.preflight.self_test_failure:
            raise PliantError(f"The self-test failed: {self.preflight.self_test_failure}.")
        if not self.is_settled:
            raise PliantError("The robot has not reached its stance yet.")
        self._restart_policy()
        self._enter_mode(Mode.SHADOW)

    def engage_policy(self) -> None:
        """From shadow, give the policy authority; from hold, accept commands again."""
        self._require_mode("Engaging", Mode.SHADOW, Mode.HOLD)
        if self.mode is Mode.SHADOW:
            self.checks_at_engage = self.run_checks()
            require_passed(self.checks_at_engage)
            self._activate_policy()
        elif trips := self.guards.get_violations(Level.HOLD):
            raise PliantError(f"Cannot resume while {trips[0].text}.")
        elif self.is_lifted:
            raise PliantError("Cannot resume while the feet are unloaded; lower the hoist.")
        self._is_estimate_ignored = False
        self._enter_mode(Mode.COMPLIANT)

    def enter_hold(self, reason: str) -> None:
        """Abort the current motion, task or self-test without releasing the motors."""
        self.interruption_count += 1
        self.control_request.cancel_request()
        if self.mode is Mode.COMPLIANT:
            self.trial.abort(reason)
            self.command_filter.stop_motion()
            if not self._is_estimate_ignored:
                self.command_filter.unload_arms(self.decision.wrench)
            self._enter_mode(Mode.HOLD, reason)
        elif self.mode is Mode.SHADOW:
            self._enter_mode(Mode.STAND, reason)
        elif self.is_self_testing:
            self._end_self_test(self.self_test.interrupt_test(reason))

    def confirm_hoisted(self) -> None:
        """Transition from hold to stand, once the hoist carries the robot."""
        self._require_mode("The way down", Mode.HOLD)
        if self.policy.always_steps:
            if not self.is_lifted and "hoist" not in self.info.extras:
                raise PliantError(
                    "This policy always steps; raise the hoist until the feet are unloaded, then confirm."
                )
        elif self.decision.stepping[0] > 0 and not self.is_lifted:
            raise PliantError("The robot is still stepping; confirm the hoist once it stands still.")
        if "hoist" in self.info.extras:
            self.event_queue.requests.append(link.Hoist())
        self.tare_sequence.cancel()
        if not self.is_lifted:
            self.blender.blend_out()
        self.is_lifted = False
        self._enter_mode(Mode.STAND)

    def enter_damping(self) -> None:
        """Release control while the robot is on the hoist."""
        self._require_mode("Damping", Mode.STAND, Mode.SHADOW)
        if self.blender.authority > 0:
            raise PliantError("The policy is still handing the robot back to the hoist.")
        self.event_queue.requests.append(link.Release())
        self._enter_passive_mode(Mode.DAMPING)

    def enter_stopped(self, reason: str, kind: EventKind = "stop", data: dict | None = None) -> None:
        """Damp and latch. The request is repeated until the endpoint's state shows it."""
        self.interruption_count += 1
        self.event_queue.requests.append(link.Stop(reason))
        if self.mode is not Mode.STOPPED:
            self.event_queue.report_event(kind, f"Stopped: {reason}", data)
            self._enter_passive_mode(Mode.STOPPED, reason)

    def clear_stop(self) -> None:
        """Request that the endpoint unlatch. The mode changes when its state confirms that."""
        self._require_mode("Clearing", Mode.STOPPED)
        self._is_stop_acknowledged = True
        self.event_queue.requests.append(link.Clear())

    def start_tare(self) -> None:
        """Schedule a tare, which attributes the current load to the robot's own mass."""
        self._require_mode("A tare", *BALANCING)
        if self.policy.always_steps:
            raise PliantError("A tare needs the robot standing still, and this policy always steps.")
        if self.trial.is_running or self.decision.stepping[0] > 0:
            raise PliantError("A tare needs the robot standing still, with no task running.")
        self.command_filter.require_no_posture()
        self.command_filter.stop_motion()
        self.tare_sequence.schedule_tare(self.event_queue.elapsed_s, is_checked=False)

    def require_posture(self, name: str) -> None:
        """Raise `PliantError` unless `name` is one of `offered_postures`."""
        if name not in POSTURES:
            raise PliantError(f"There is no posture {name!r}; choose from {', '.join(POSTURES)}.")
        if name not in self.policy.bundle.manifest.postures:
            raise PliantError(f"This policy is not trained in the posture {name}.")
        if name not in self.offered_postures:
            condition = "" if self.policy.calibration else " without a calibration"
            raise PliantError(
                f"{name} is not offered on hardware{condition}: this policy's evaluation does not show that it "
                f"succeeds on {RELIABLE_PCT:g}% of mismatched robots."
            )

    def change_policy(self, policy: Policy) -> None:
        """Replace the policy. A twin may be balancing meanwhile."""
        self.require_policy_change()
        self.policy, self.calibration_fault = policy, ""
        self._adopt_policy_ranges()
        self._restart_policy()
        if self.mode in BALANCING:
            self.trial.abort("the policy was changed")
            self.command_filter.stop_motion()
            self._activate_policy()

    def require_policy_change(self) -> None:
        """Raise `PliantError` if a hardware robot depends on the current policy."""
        if self.info.kind == "hardware" and (self.mode in BALANCING or self.blender.authority > 0):
            raise PliantError("On hardware the policy changes only on the hoist.")
        if self.mode in BALANCING:
            self.command_filter.require_no_posture()

    def handle_reply(self, reply: link.Reply) -> None:
        """Process the endpoint's reply to a request."""
        if reply.request == "acquire":
            self.control_request.handle_reply(reply)
        if isinstance(reply, link.Error):
            text = f"The endpoint refused {reply.request}: {reply.message}"
            self.event_queue.report_throttled("refusal", "refused", text)

    def handle_missing_state(self, age_s: float) -> None:
        """Stop if `age_s`, the time since the last state, exceeds its limit."""
        self.age_s = age_s
        limit_s = float(self.guards.limits[Guard.STATE_AGE_S, Level.DAMP - 1])
        if not self._is_real_time:
            limit_s = max(SIMULATED_STATE_TIMEOUT_S, self.info.watchdog_s)
        if age_s > limit_s and self.mode not in LIMP:
            violation = GuardViolation(Guard.STATE_AGE_S, Level.DAMP, "link", age_s, limit_s)
            self.enter_stopped(violation.text, "trip", violation.to_dict())

    def handle_control_loss(self, reason: str) -> None:
        """Enter a passive mode after the endpoint revoked control. Only the operator can engage again."""
        self.event_queue.report_event("link", f"Control was lost: {reason}")
        self.guards.reset_history()
        self.preflight.reset_samples()
        self.self_test.restart()
        self._enter_passive_mode(Mode.STOPPED if self.mode is Mode.STOPPED else Mode.DAMPING, reason)
        self._is_reset_pending = self._is_stop_acknowledged = True

    def _sync_endpoint_mode(self, state: link.State, sensors: Sensors) -> None:
        if state.mode == "stopped":
            if self.mode is not Mode.STOPPED:
                reason = state.fault or "the endpoint stopped"
                self.event_queue.report_event(
                    "link" if self.mode is Mode.DAMPING else "stop", f"Stopped: {reason}"
                )
                self._enter_passive_mode(Mode.STOPPED, reason)
            self._is_stop_acknowledged = True
        elif self.mode is Mode.STOPPED:
            if self._is_stop_acknowledged:
                self.guards.reset_history()
                self._enter_passive_mode(Mode.DAMPING)
                self._is_reset_pending = True
            else:
                self.event_queue.requests.append(link.Stop(self.fault))
        elif self.mode is Mode.DAMPING:
            if self.control_request.consume_grant():
                self.limiter.restart(sensors.q)
                self._start_self_test(state)
                stance = self.robot.stance if self.is_self_testing else self.policy.stance
                self.blender.ramp_to_stance(self.limiter.motors[0], stance)
                self._enter_mode(Mode.STAND)
        elif state.mode == "active":
            self._has_control = True
        elif self._has_control:
            self.handle_control_loss("the endpoint went idle")
        elif self.event_queue.elapsed_s - self._entered_s > REPLY_TIMEOUT_S:
            self.handle_control_loss("the endpoint accepts no command")

    def _handle_violations(self) -> None:
        guards = self.guards
        self._is_reset_pending |= bool(guards.levels[Guard.INVALID_OUTPUT])
        if self.mode in LIMP:
            return
        # In shadow the policy has no authority, so its violations only fail the pre-flight checks.
        ignored = POLICY_GUARDS if self.mode is Mode.SHADOW else ()
        self.event_queue.report_violations(guards.take_new_violations(self.event_queue.elapsed_s), ignored)
        trips = [trip for trip in guards.get_violations(Level.HOLD) if trip.guard not in ignored]
        if not trips:
            return
        if any(trip.guard in ESTIMATE_GUARDS for trip in trips):
            # The estimate may be driving a feedback loop, so it is ignored until the operator resumes.
            self.policy.estimate_confidence, self._is_estimate_ignored = 0.0, True
        worst = trips[0]
        if worst.level is Level.DAMP:
            self.enter_stopped(worst.text, "fall" if worst.guard in FALL_GUARDS else "trip", worst.to_dict())
        else:
            self.enter_hold(worst.text)

    def _start_self_test(self, state: link.State) -> None:
        """Test hardware until it has passed once, and a twin only while it simulates a fault."""
        if self.info.kind == "twin":
            self.is_self_testing = bool(state.simulated_fault)
        else:
            self.is_self_testing = self.self_test.failure != ""
        self.preflight.self_test_failure = ""
        if self.is_self_testing:
            self.self_test.restart()
        self.limiter.stiffness_ratios[:] = self.self_test.gain_ratios if self.is_self_testing else 1.0

    def _advance_self_test(self, dt: float) -> None:
        if not self.is_self_testing:
            if not self.preflight.self_test_failure:
                ratios = self.limiter.stiffness_ratios
                np.minimum(ratios + dt / STIFFNESS_RAMP_S, 1.0, out=ratios)
                if self.blender.is_settled and not self._has_policy_stance:
                    self.blender.ramp_to_stance(self.limiter.motors[0], self.policy.stance)
        elif self.blender.is_settled:
            self.self_test.advance_test(self.sensors)
            if self.self_test.failure is not None:
                self._end_self_test(self.self_test.failure)

    def _end_self_test(self, failure: str) -> None:
        self.is_self_testing, self.preflight.self_test_failure = False, failure
        if failure:
            self.interruption_count += 1
            self.fault = f"the self-test failed: {failure}"
            self.blender.ramp_to_stance(self.limiter.motors[0], self.robot.stance)
            self.event_queue.report_event("refused", f"The self-test failed: {failure}.")

    def _update_suspension(self) -> None:
        """Suspend the policy while the feet are unloaded, and restart it when they carry the robot again."""
        if self.guards.levels[Guard.UNLOADED_RATIO] >= Level.HOLD:
            if not self.is_lifted:
                self.is_lifted = True
                self.blender.suspend_policy(self.sensors.q)
        elif self.is_lifted and self.guards.values[Guard.UNLOADED_RATIO] < TOUCHDOWN_UNLOADED_RATIO:
            self.is_lifted = False
            self.command_filter.reset_to_stance()
            self.command = self.command_filter.command
            self.policy.reset()
            self.decision = self.policy.step(self.sensors, self.command)
            self.blender.blend_in()
            self.event_queue.report_event("info", "The feet carry the robot again, and it balances.")

    def _activate_policy(self) -> None:
        self._restart_policy()
        self.blender.blend_in()
        if self.policy.always_steps:
            self.tare_sequence.cancel()
            text = (
                "This policy always steps, so it is not tared: unmodelled mass and the tether read as force."
            )
            self.event_queue.report_event("info", text)
            return
        self.tare_sequence.schedule_tare(
            self.event_queue.elapsed_s + TARE_DELAY_S - TICK_S / 2, is_checked=True
        )

    def _adopt_policy_ranges(self) -> None:
        manifest = self.policy.bundle.manifest
        ranges = RANGES | manifest.command_ranges
        if "floor-reach" not in self.offered_postures:
            ranges |= {name: min(ranges[name], UPRIGHT_RANGES[name]) for name in ("squat", "lean")}
        self.command_filter.ranges = ranges
        self.command_filter.has_leg_reference = "cadence" in manifest.observation_layout.get("base", {})

    def _restart_policy(self) -> None:
        if self.mode not in BALANCING:
            self.command_filter.reset_to_stance()
            self.command = self.command_filter.command
        # The hoist's force ends when it lets go, so the targets must not lean against it in shadow.
        self.policy.estimate_confidence = float(self.mode in BALANCING)
        self._is_estimate_ignored, self._is_reset_pending = False, True
        for name in ("estimate/friction_offset", "estimate/wrench_bias"):
            self.policy.tare_values[name][:] = 0  # These adapt all the time, and are wrong after the hoist.
        self.preflight.reset_policy_samples()

    def _enter_passive_mode(self, mode: Mode, reason: str = "") -> None:
        self.trial.abort(reason)
        self.command_filter.reset_to_stance()
        self.blender.authority = 0.0
        self.limiter.motors[1:] = 0
        self.control_request.cancel_request()
        self.tare_sequence.cancel()
        self._has_control = self._is_stop_acknowledged = self.is_lifted = self.is_self_testing = False
        if reason:
            self.is_confirmed, self.interruption_count = False, self.interruption_count + 1
        self._enter_mode(mode, reason)

    def _enter_mode(self, mode: Mode, reason: str = "") -> None:
        if mode is not self.mode:
            self.event_queue.report_event("mode", f"{mode.label}: {reason}" if reason else mode.label)
            self.mode, self.fault, self._entered_s = mode, reason, self.event_queue.elapsed_s

    def _require_mode(self, action: str, *modes: Mode) -> None:
        if self.mode not in modes:
            allowed_modes = " or ".join(mode.label for mode in modes)
            raise PliantError(f"{action} needs the mode {allowed_modes}, not {self.mode.label}.")
