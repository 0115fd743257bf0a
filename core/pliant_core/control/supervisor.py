"""Executes the clients' intents, builds the status, and sequences arming and shutdown."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np

from pliant_core.control import intents
from pliant_core.control.controller import Controller
from pliant_core.control.intents import Intent, RecorderReport
from pliant_core.control.messages import QUIT_REASON, LinkHealth, Status
from pliant_core.interfaces.errors import PliantError
from pliant_core.interfaces.modes import BALANCING, LIMP, ON_HOIST, Mode
from pliant_core.interfaces.states import Check
from pliant_core.link.messages import Hoist, Release, Reset
from pliant_core.policy.bundle import load_bundle
from pliant_core.policy.runtime import Policy
from pliant_core.robot import SITES
from pliant_core.robot.active_calibration import load_control_calibration, store_active_calibration
from pliant_core.safety.preflight import STAND_CHECK_COUNT

RETRY_TICKS = 10
"""The interval between requests for control while arming."""
MOTION_INTENTS = (intents.Drive, intents.Adjust, intents.HandGoal, intents.PlayClip, intents.Track)


class Supervisor:
    """Executes intents. Like the controller, it has no socket and no clock."""

    def __init__(self, controller: Controller, policy_directory: str = "", endpoint_url: str = "") -> None:
        self.controller, self.event_queue = controller, controller.event_queue
        self.policy_directory, self._endpoint_url = policy_directory, endpoint_url
        self.recorder: RecorderReport | None = None
        self.is_arming = self.is_quitting = self.is_finished = self._is_disengaging = False
        self._is_hardware = controller.info.kind == "hardware"
        self._interruption_count = self._retry_tick = 0
        self._is_recording = False
        """Whether the operator has a recording open. The recorder's own report arrives too late."""
        self._checks: tuple[Check, ...] = ()
        self._loader = ThreadPoolExecutor(1)
        self._policy_future: Future[tuple[Policy, str]] | None = None

    def handle_intent(self, intent: Intent, now_s: float) -> None:
        """Execute `intent`, and report any exception as a `refused` event."""
        try:
            self.execute_intent(intent, now_s)
        except Exception as error:  # No input may terminate the control process.
            text = (
                str(error) if isinstance(error, PliantError) else f"{type(intent).__name__} failed: {error!r}"
            )
            if isinstance(intent, MOTION_INTENTS):  # Devices repeat these many times a second.
                self.event_queue.report_throttled("motion", "refused", text)
            else:
                self.event_queue.report_event("refused", text)

    def execute_intent(self, intent: Intent, now_s: float) -> None:
        """Execute `intent`, or raise `PliantError`."""
        controller = self.controller
        match intent:
            case intents.Drive() | intents.Adjust() | intents.HandGoal() | intents.PlayClip():
                self._execute_motion(intent, now_s)
            case intents.Track():
                self._require_movable()
                controller.follow_track(intent, now_s)
            case intents.EndTrack():
                controller.command_filter.end_track()
            case intents.TakePosture():
                self._take_posture(intent)
            case intents.Confirm():
                controller.is_confirmed = intent.confirmed
            case intents.Stand():
                self.is_arming = self._is_disengaging = False
                controller.enter_stand()
            case intents.Shadow():
                controller.enter_shadow()
            case intents.Engage():
                controller.engage_policy()
                self.is_quitting = False
            case intents.Arm():
                self._start_arming()
            case intents.Hold():
                controller.enter_hold(intent.reason)
            case intents.Hoisted():
                controller.confirm_hoisted()
                self._is_disengaging = True
            case intents.Damp():
                self.is_arming = False
                controller.enter_damping()
            case intents.Stop():
                controller.enter_stopped(intent.reason)
            case intents.Clear():
                controller.clear_stop()
            case intents.ResetTwin():
                if self._is_hardware or "reset" not in controller.info.extras:
                    raise PliantError("This endpoint cannot be reset.")
                self.event_queue.requests.append(Reset())
                controller.handle_control_loss("the twin was reset")
                controller.policy.estimate_offset[:] = 0
                self._start_arming()
            case intents.Tare():
                controller.start_tare()
            case intents.Quit():
                self.is_quitting = True
                controller.enter_hold(QUIT_REASON)
            case intents.StartTask():
                self._require_ready()
                controller.command_filter.require_no_posture()
                controller.command_filter.stop_motion()
                controller.trial.start(
                    intent,
                    controller.command_filter.command,
                    controller.command_filter.ranges,
                    record=not self._is_recording,
                )
                if not self.recorder:
                    self.event_queue.report_event(
                        "info", "No recorder is attached, so this trial is not recorded."
                    )
            case intents.Proceed():
                controller.trial.confirm_prompt()
            case intents.AbortTask():
                controller.enter_hold("the operator aborted the task")
            case intents.LoadPolicy():
                controller.require_policy_change()
                self._policy_future = self._loader.submit(self._load_policy, intent.folder)
            case intents.LoadCalibration():
                controller.require_policy_change()
                self._policy_future = self._loader.submit(self._load_calibration, intent)
            case intents.InjectPhantom():
                self._inject_phantom(intent)
            case intents.Note():
                self.event_queue.report_event("note", intent.text)
            case RecorderReport():
                self.recorder = intent
                self._is_recording &= intent.recording or not intent.error
            case _:
                if not self.recorder:
                    raise PliantError("No recorder is attached.")
                if not isinstance(intent, intents.MarkStretch | intents.RateEpisode):
                    self._is_recording = isinstance(intent, intents.StartRecording)
                self.event_queue.reports.append(intent)

    def handle_operator_loss(self) -> None:
        """Hold, since the last operator has disconnected. A twin may finish arming."""
        if self._is_hardware or not self.is_arming:
            self.controller.enter_hold("the operator's window was lost")

    def advance_sequences(self) -> None:
        """Advance arming, shutdown or the loading of a policy."""
        if self._policy_future and self._policy_future.done():
            self._apply_loaded_policy(self._policy_future)
        if self.is_quitting:
            self._advance_shutdown()
        elif self.is_arming:
            self._advance_arming()

    def build_status(self, link: LinkHealth) -> Status:
        """Return the status to publish."""
        controller, posture = self.controller, self.controller.command_filter.posture
        self._checks = (
            controller.checks_at_engage if controller.mode in BALANCING else controller.run_checks()
        )
        return Status(
            mode=controller.mode,
            time_s=self.event_queue.time_s,
            prompt=self.get_prompt(),
            fault=controller.fault,
            ready=controller.is_ready,
            settled=controller.mode in ON_HOIST and controller.is_settled,
            arming=self.is_arming,
            quitting=self.is_quitting,
            confirmed=controller.is_confirmed,
            preflight=self._checks,
            link=link,
            tare_kg=float(controller.policy.tare_kg),
            calibrated=controller.policy.calibration is not None,
            calibration_fault=controller.calibration_fault,
            clip=controller.command_filter.clip.name if controller.command_filter.clip else "",
            posture=posture.name if posture else "",
            posture_phase=posture.phase if posture else "",
            task=controller.trial.get_status(),
            recorder=self.recorder,
        )

    def _execute_motion(
        self, intent: intents.Drive | intents.Adjust | intents.HandGoal | intents.PlayClip, now_s: float
    ) -> None:
        command_filter = self.controller.command_filter
        if intent == intents.Drive() and (command_filter.clip or not self.controller.is_movable):
            return
        if not isinstance(intent, intents.Adjust) or (intent.squat, intent.lean, intent.posture) != 3 * (
            None,
        ):
            self._require_movable()
        match intent:
            case intents.Drive():
                if command_filter.clip:  # The operator's input overrides a clip.
                    command_filter.stop_motion()
                command_filter.set_drive(intent, now_s)
            case intents.Adjust():
                command_filter.adjust_goal(intent)
            case intents.HandGoal():
                command_filter.move_hand(intent)
            case intents.PlayClip():
                command_filter.play_clip(intent)

    def _take_posture(self, intent: intents.TakePosture) -> None:
        controller = self.controller
        self._require_ready()
        if intent.name:
            controller.require_posture(intent.name)
        controller.command_filter.take_posture(intent)

    def _require_movable(self) -> None:
        if not self.controller.is_movable:
            self._require_ready()

    def _require_ready(self) -> None:
        controller = self.controller
        if controller.trial.is_running:
            raise PliantError("A task is moving the robot; abort it first.")
        if not controller.is_ready:
            state = "taring" if controller.mode is Mode.COMPLIANT else f"in {controller.mode.label}"
            raise PliantError(f"The robot takes no motion commands while it is {state}.")

    def _start_arming(self) -> None:
        controller = self.controller
        if controller.mode is Mode.STOPPED:
            if self._is_hardware:
                raise PliantError("Clear the stop first, with the robot on its hoist.")
            controller.clear_stop()
        self.is_arming, self._interruption_count = True, controller.interruption_count
        self.is_quitting = self._is_disengaging = False

    def _advance_arming(self) -> None:
        controller = self.controller
        mode = controller.mode
        if controller.interruption_count != self._interruption_count:
            self.is_arming = False
        elif (
            self.event_queue.tick >= self._retry_tick
            and mode is not Mode.STOPPED
            and not controller.control_request.is_pending
        ):
            self._retry_tick = self.event_queue.tick + (RETRY_TICKS if mode is Mode.DAMPING else 1)
            steps = {Mode.DAMPING: controller.enter_stand, Mode.STAND: controller.enter_shadow}
            with suppress(PliantError):  # The pre-flight list shows the failing check.
                steps.get(mode, controller.engage_policy)()
            self.is_arming = controller.mode is not Mode.COMPLIANT

    def _advance_shutdown(self) -> None:
        controller = self.controller
        if controller.mode in LIMP:
            self.is_finished = True
        elif not self._is_hardware:
            self.event_queue.requests += (
                [Hoist(), Release()] if "hoist" in controller.info.extras else [Release()]
            )
            self.is_finished = True
        elif controller.mode in ON_HOIST and controller.blender.authority == 0:
            controller.enter_damping()

    def _load_policy(self, directory: str | None) -> tuple[Policy, str]:
        robot = self.controller.robot
        bundle = load_bundle(Path(directory) if directory else None, robot)
        return Policy(robot, bundle, self.controller.policy.calibration), str(bundle.directory)

    def _load_calibration(self, intent: intents.LoadCalibration) -> tuple[Policy, str]:
        robot = self.controller.robot
        calibration = load_control_calibration(Path(intent.path), robot) if intent.path else None
        if intent.remember:
            store_active_calibration(robot, self._endpoint_url, calibration)
        return Policy(robot, self.controller.policy.bundle, calibration), self.policy_directory

    def _apply_loaded_policy(self, future: Future[tuple[Policy, str]]) -> None:
        self._policy_future = None
        try:
            policy, directory = future.result()
            self.controller.change_policy(policy)
        except Exception as error:  # The current policy remains active.
            self.event_queue.report_event("refused", str(error))
        else:
            self.policy_directory = directory
            self.event_queue.report_event(
                "info",
                f"The policy is now {directory}, {'with' if policy.calibration else 'without'} a calibration",
            )

    def _inject_phantom(self, phantom: intents.InjectPhantom) -> None:
        if self._is_hardware:
            raise PliantError("A phantom force can be injected only on a twin.")
        if phantom.site not in SITES or not np.isfinite(phantom.force).all():
            raise PliantError(f"A phantom needs a finite force and one of the sites {', '.join(SITES)}.")
        self.controller.policy.estimate_offset[SITES.index(phantom.site), :3] = phantom.force
        self.event_queue.report_event(
            "info", f"Phantom force of {np.linalg.norm(phantom.force):.0f} N at {phantom.site}"
        )

    def get_prompt(self) -> str:
        """Return a sentence that describes the operator's next step."""
        controller = self.controller
        checks = self._checks[:STAND_CHECK_COUNT] if controller.mode is Mode.DAMPING else self._checks
        failed = next((f"{check.name}: {check.detail}." for check in checks if not check.passed), "")
        hoist_instruction = (
            "take up the hoist until the tether is taut, then confirm that the robot is hoisted."
        )
        match controller.mode:
            case Mode.DAMPING if self.is_arming and controller.control_request.refusal and not failed:
                return f"Waiting for control: {controller.control_request.refusal}"
            case Mode.DAMPING | Mode.SHADOW if failed:
                return failed
            case Mode.DAMPING:
                return "Stand ramps the hoisted robot slowly to its stance."
            case Mode.STAND if failure := controller.preflight.self_test_failure:
                return f"The self-test failed: {failure}. Damp lets the hoisted robot go limp."
            case Mode.STAND if controller.is_self_testing:
                return "Self-test: the limbs move for a few seconds. Keep clear, and keep the robot hoisted."
            case Mode.STAND if not controller.is_settled:
                return "Moving to the stance; keep clear."
            case Mode.STAND if self._is_disengaging:
                return "Damp lets the hoisted robot go limp. Shadow starts the way up again."
            case Mode.STAND:
                return "Lower the hoist until the feet carry the weight, then Shadow. Damp lets go."
            case Mode.SHADOW:
                return "Pre-flight has passed. Engage hands the robot to the policy; then slacken the tether."
            case Mode.COMPLIANT if force_n := controller.tare_sequence.tether_force_n:
                return (
                    f"The tether pulls with {force_n:.0f} N or more; slacken it. If it is slack, press Tare."
                )
            case Mode.HOLD if controller.is_lifted:
                return "The feet are unloaded, so the legs are held still. Lower the hoist, or confirm it."
            case Mode.COMPLIANT:
                return "Ready." if controller.is_ready else "Taring: keep the tether slack and hands off."
            case Mode.HOLD:
                return (
                    f"To end, {hoist_instruction}"
                    if self.is_quitting
                    else f"Engage resumes. To go down, {hoist_instruction}"
                )
        return "Hoist the robot and find the cause, then Clear."
