"""The controller's loop between an endpoint and the clients."""

import gc
import time
from collections.abc import Callable

import numpy as np
import zmq

from pliant_core.control.arbiter import Arbiter
from pliant_core.control.intents import Quit, RecorderReport
from pliant_core.control.messages import Description, LinkHealth
from pliant_core.control.plan import Plan
from pliant_core.control.plan_runner import PlanRunner
from pliant_core.control.rows import RowWriter
from pliant_core.control.server import Server
from pliant_core.control.supervisor import Supervisor
from pliant_core.interfaces.constants import TICK_S
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, LIMP, ON_HOIST, Mode
from pliant_core.link.client import LinkClient
from pliant_core.link.messages import LinkError, Release, RobotInfo, State, Stop
from pliant_core.priority import enable_real_time
from pliant_core.robot import SITES, Robot
from pliant_core.robot.calibration import encode_calibration
from pliant_core.safety.guards import Health

STATUS_PERIOD_S, GC_PERIOD_S = 0.1, 10.0
POLL_TIMEOUT_MS = 20
SEND_YIELD_S = 0.001
"""The sleep after a command, which frees the cores for ZeroMQ's I/O thread and the endpoint."""
STATE_TIMEOUT_S = 3.0
"""An unattended run in a passive mode fails after this long without a valid state."""


def require_compatible_endpoint(robot: Robot, info: RobotInfo, url: str) -> None:
    """Raise `LinkError` if the endpoint's IMU link or rate differs from what the policy expects."""
    if info.imu_link != robot.profile.imu.link:
        raise LinkError(
            f'The endpoint at {url} is a different robot: its IMU is on "{info.imu_link}", '
            f'and that of {robot.name} on "{robot.profile.imu.link}".'
        )
    if not abs(info.rate_hz * TICK_S - 1) < 0.02:
        raise LinkError(
            f"The endpoint at {url} runs at {info.rate_hz:g} Hz; the policy needs {1 / TICK_S:g}."
        )


class ControlLoop:
    """Sends the command for each state first, and does all other work before the next state."""

    def __init__(self, supervisor: Supervisor, link: LinkClient, server: Server, plan: Plan) -> None:
        self._supervisor, self._link, self._server, self._plan = supervisor, link, server, plan
        self._controller, self._event_queue = supervisor.controller, supervisor.event_queue
        self._plan_runner, self._arbiter = PlanRunner(plan, supervisor), Arbiter(supervisor)
        self._rows: RowWriter | None = None
        self._described_policy: object = None
        self._last_state_s = self._last_gc_s = time.monotonic()
        self._last_status_s, self._seq, self._missed_count, self._restart_count = 0.0, 0, 0, 0
        self._has_operator = False
        self._decode_error = ""
        server.wait_for_recorder = link.info.lockstep

    def run(self, is_interrupted: Callable[[], bool]) -> None:
        """Loop until the supervisor has finished. An error leaves the robot stopped, not driven."""
        poller = zmq.Poller()
        poller.register(self._link.socket, zmq.POLLIN)
        poller.register(self._server.socket, zmq.POLLIN)
        gc.disable()  # Collection runs between ticks instead.
        if self._link.info.lockstep:
            gc.freeze()  # Otherwise each collection traverses every imported module.
        else:
            enable_real_time(pin_to_one_core=True)
        try:
            with np.errstate(all="ignore"):  # A faulty sensor may overflow a row's float32.
                while not self._supervisor.is_finished:
                    poller.poll(POLL_TIMEOUT_MS)
                    self.run_iteration()
                    if is_interrupted():
                        self._supervisor.handle_intent(Quit(), self._last_state_s)
            self._publish_reports(time.monotonic(), is_urgent=True)
        except BaseException as error:
            if self._controller.mode in ON_HOIST and isinstance(error, PliantError):
                self._link.send(Release())
            elif self._controller.mode not in LIMP:
                self._link.send(Stop(f"the controller failed: {error}"))
            raise
        finally:
            gc.enable()

    def run_iteration(self) -> None:
        """Process the newest state, if there is one, and then the clients' intents."""
        link, supervisor, now = self._link, self._supervisor, time.monotonic()
        try:
            state = link.receive()
        except LinkError as error:
            state, self._decode_error = None, str(error)
            self._event_queue.report_throttled("malformed", "link", self._decode_error)
        if link.restart_count != self._restart_count:
            self._handle_endpoint_restart()
        while link.replies:
            self._controller.handle_reply(link.replies.popleft())
        if state:
            self._run_tick(state, now)
        else:
            self._handle_missing_state(now - self._last_state_s)
        for intent in self._server.receive(now):
            self._arbiter.handle_intent(intent, now)
        supervisor.advance_sequences()
        self._send_requests()
        self._publish_reports(now, is_urgent=bool(self._event_queue.reports))

    def _run_tick(self, state: State, now: float) -> None:
        link, controller = self._link, self._controller
        period_s, self._last_state_s, self._decode_error = now - self._last_state_s, now, ""
        sensors, health = link.extract_sensors(state), self._extract_health(state)
        if controller.robot.effector_joints:
            controller.end_effectors.measured = link.extract_closures(state)
        motors = controller.step(state, sensors, health, period_s if self._rows else 0.0)
        if motors is not None:
            link.send_command(
                state.seq, motors, controller.mode in BALANCING, controller.end_effectors.command
            )
        self._send_requests()
        compute_s = time.monotonic() - now
        if not link.info.lockstep and compute_s < TICK_S / 2:
            time.sleep(SEND_YIELD_S)

        missed_count = min(max(state.seq - self._seq - 1, 0), 1000) if self._rows else 0
        self._seq, self._missed_count = state.seq, self._missed_count + missed_count
        controller.preflight.timing.add(compute_s, period_s, missed_count)
        self._rows = self._rows or RowWriter(len(link.joints), state, len(controller.robot.effector_joints))
        if self._described_policy is not controller.policy:
            self._publish_description(self._rows)
        self._server.publish_row(self._rows.write(controller, sensors, health, compute_s, period_s))
        self._plan_runner.advance_plan(now, self._has_operator)
        controller.prepare_next_tick(now)
        if now - self._last_gc_s > GC_PERIOD_S:
            self._last_gc_s = now
            gc.collect()

    def _extract_health(self, state: State) -> Health | None:
        if state.temperature_c is None and state.battery_pct is None and state.motor_faults is None:
            return None
        temperature_c, faults = (
            None if vector is None else np.array(vector, dtype=float)[self._link.order]
            for vector in (state.temperature_c, state.motor_faults)
        )
        return Health(temperature_c, state.battery_pct, faults)

    def _handle_missing_state(self, age_s: float) -> None:
        self._controller.handle_missing_state(age_s)
        if (
            self._plan.unattended
            and self._controller.mode is Mode.STOPPED
            and not self._decode_error
            and age_s > 0.5
        ):
            self._supervisor.handle_intent(Quit(), self._last_state_s)
        elif (
            (self._plan.unattended or not self._rows)
            and self._controller.mode in LIMP
            and age_s > STATE_TIMEOUT_S
        ):
            raise LinkError(self._decode_error or f"The endpoint at {self._link.url} sends no state.")

    def _handle_endpoint_restart(self) -> None:
        link, controller = self._link, self._controller
        self._restart_count = link.restart_count
        controller.handle_control_loss("the endpoint was restarted")
        previous_info, info = controller.info, link.info
        if (sorted(previous_info.joints), previous_info.kind, previous_info.lockstep) != (
            sorted(info.joints),
            info.kind,
            info.lockstep,
        ):
            raise LinkError(f'Another endpoint, the {info.kind} "{info.name}", has taken over {link.url}.')
        require_compatible_endpoint(controller.robot, info, link.url)

    def _send_requests(self) -> None:
        if requests := self._event_queue.requests:
            for request in requests:
                self._link.send(request)
            requests.clear()

    def _publish_reports(self, now: float, is_urgent: bool) -> None:
        if not is_urgent and now - self._last_status_s < STATUS_PERIOD_S:
            return
        supervisor, server, self._last_status_s = self._supervisor, self._server, now
        had_operator, self._has_operator = self._has_operator, server.has_client("operator", now)
        if had_operator and not self._has_operator:
            supervisor.handle_operator_loss()
        server.prune_clients(now)
        if supervisor.recorder and not server.has_client("recorder", now):
            last = supervisor.recorder
            supervisor.recorder = RecorderReport(path=last.path, error="The recorder does not answer.")
        for report in self._event_queue.reports:
            server.publish(report)
        self._event_queue.reports.clear()
        server.publish(
            self._arbiter.annotate_status(supervisor.build_status(self._compute_link_health(now)), now)
        )

    def _compute_link_health(self, now: float) -> LinkHealth:
        if not self._rows:
            return LinkHealth()
        compute_s, period_s, _ = self._controller.preflight.timing.columns
        return LinkHealth(
            connected=now - self._last_state_s < 0.5,
            state_age_s=now - self._last_state_s,
            rate_hz=float(len(period_s) / max(period_s.sum(), 1e-9)),
            compute_s=float(compute_s.max(initial=0.0)),
            missed_states=self._missed_count,
        )

    def _publish_description(self, rows: RowWriter) -> None:
        robot, info = self._controller.robot, self._controller.info
        self._described_policy = policy = self._controller.policy
        description = Description(
            robot=robot.name,
            mjcf=robot.mjcf,
            profile=robot.profile_text,
            joints=robot.joints,
            sites=SITES,
            source_kind=info.kind,
            endpoint=self._link.url,
            rate_hz=info.rate_hz,
            lockstep=info.lockstep,
            policy=self._supervisor.policy_directory,
            calibration=encode_calibration(policy.calibration) if policy.calibration else "",
            columns=rows.columns,
            ranges=dict(self._controller.command_filter.ranges),
            postures=self._controller.offered_postures,
        )
        self._server.publish(description)
