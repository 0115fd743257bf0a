"""Executes a `Plan`."""

import math

from pliant_core.control import intents
from pliant_core.control.plan import SETTLING_TIME_S, Plan
from pliant_core.control.supervisor import Supervisor
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, Mode
from pliant_core.link.messages import Reset

ARMING_TIMEOUT_S = 20.0


class PlanRunner:
    """Executes a plan through the same intents as an operator."""

    def __init__(self, plan: Plan, supervisor: Supervisor) -> None:
        self._plan, self._supervisor = plan, supervisor
        self._is_recording_requested = self._has_started = self._has_started_task = False
        self._start_s = self._duration_start_s = self._first_hold_s = self._last_motion_s = math.inf

    def advance_plan(self, now_s: float, has_operator: bool) -> None:
        """Execute the plan's next step. `PliantError` is raised only before the robot balances."""
        plan, supervisor = self._plan, self._supervisor
        controller, elapsed_s = supervisor.controller, supervisor.event_queue.elapsed_s
        if supervisor.is_quitting:
            return
        if not self._has_started:
            self._start_plan(now_s, has_operator)
            return
        if controller.mode in BALANCING:
            self._duration_start_s = min(self._duration_start_s, elapsed_s)
        elif plan.unattended and self._duration_start_s == math.inf:
            self._check_arming(elapsed_s)
        if controller.mode is Mode.HOLD:
            self._first_hold_s = min(self._first_hold_s, elapsed_s)
        has_held = self._first_hold_s < math.inf
        if controller.is_ready and not has_held:
            if plan.task and not (self._has_started_task or plan.is_task_deferred):
                self._has_started_task = True
                supervisor.handle_intent(plan.task, now_s)
            elif plan.posture and not self._has_started_task:
                self._has_started_task = True
                supervisor.handle_intent(plan.posture, now_s)
            elif plan.drive and not plan.task:
                supervisor.handle_intent(plan.drive, now_s)
        is_released = plan.engage and controller.mode is Mode.DAMPING and not supervisor.is_arming
        is_task_finished = plan.task and (
            elapsed_s > self._first_hold_s + SETTLING_TIME_S
            if has_held
            else self._has_started_task and not controller.trial.is_running
        )
        if plan.posture:
            posture = controller.command_filter.posture
            is_at_rest = not posture or (has_held and posture.phase == "holding")
            if not (is_at_rest and (self._has_started_task or has_held)):
                self._last_motion_s = elapsed_s
            is_task_finished = elapsed_s > self._last_motion_s + SETTLING_TIME_S
        is_expired = (
            plan.duration_s is not None and elapsed_s - self._duration_start_s >= plan.duration_s - 1e-6
        )
        if is_expired or (
            plan.unattended and (controller.mode is Mode.STOPPED or is_released or is_task_finished)
        ):
            supervisor.execute_intent(intents.Quit(), now_s)

    def _start_plan(self, now_s: float, has_operator: bool) -> None:
        plan, supervisor = self._plan, self._supervisor
        controller, recorder = supervisor.controller, supervisor.recorder
        if plan.unattended and controller.mode is Mode.STOPPED:
            raise PliantError(f"The endpoint is stopped ({controller.fault}); clear it in the console first.")
        if plan.posture:
            controller.require_posture(plan.posture.name)
        if not has_operator or (plan.unattended and not recorder):
            return
        if plan.recording and not (recorder and recorder.recording):
            if recorder and recorder.error:
                raise PliantError(recorder.error)
            if recorder and not self._is_recording_requested:
                self._is_recording_requested = True
                supervisor.execute_intent(plan.recording, now_s)
            return
        self._has_started, self._start_s = True, supervisor.event_queue.elapsed_s
        supervisor.execute_intent(plan.stiffness, now_s)
        if not plan.engage:
            self._duration_start_s = self._start_s
        elif controller.mode is Mode.DAMPING:
            supervisor.execute_intent(intents.Confirm(), now_s)
            supervisor.execute_intent(intents.Arm(), now_s)
            controller.control_request.preceding_requests = (
                [] if plan.reset_seed is None else [Reset(plan.reset_seed)]
            )

    def _check_arming(self, elapsed_s: float) -> None:
        plan, supervisor = self._plan, self._supervisor
        controller = supervisor.controller
        if not supervisor.is_arming and controller.mode is not Mode.STOPPED:
            raise PliantError(f"Arming was cancelled: {controller.fault or 'by an operator'}.")
        # On hardware the operator may need minutes to press the remote and lower the hoist.
        has_timeout = controller.info.kind == "twin" or plan.duration_s is not None
        if has_timeout and elapsed_s - self._start_s > max(ARMING_TIMEOUT_S, plan.duration_s or 0.0):
            raise PliantError(f"The robot could not be armed. {supervisor.get_prompt()}")
