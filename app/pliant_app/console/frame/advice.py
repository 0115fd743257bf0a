"""The operator's guidance for each state, and which steps to offer. No Qt."""

from dataclasses import dataclass
from enum import Enum

from pliant_core.control.messages import Status
from pliant_core.interfaces.modes import Mode

TYPICAL_START_S = 6.0
LINK_TIMEOUT_S = 2.0


class Step(Enum):
    """A button beside the guidance: its title and its tooltip."""

    START_TWIN = "Start the twin", "Run a simulated robot, standing and ready to be pushed."
    CONNECT = "Connect…", "Drive the twin or the bridge at an address."
    RETRY = "Try again", "Start the controller anew. It never engages hardware by itself."
    CONFIRM = "Tether is on, power cut in reach", "Your word, without which the robot is not powered."
    ARM = "Stand and engage", "Go through stand and shadow to compliant, as each check passes."
    STAND = "Stand", "Ramp slowly from the measured pose to the stance, on the hoist."
    SHADOW = "Shadow", "Run the networks and check them, with no authority."
    ENGAGE = "Engage", "Blend the networks in; the robot then keeps itself up."
    RESUME = "Engage again", "Leave hold, and take commands again."
    HOISTED = "Robot is hoisted", "Your word that the hoist carries the robot. It then stops balancing."
    DAMP = "Damp", "Let the motors go limp, on the hoist."
    CLEAR = "Clear the stop", "Unlatch the stop. The robot stays limp."
    RESET = "Reset the twin", "Put the twin back on its hoist and stand it up."
    PROCEED = "Done, go on", "You have done what the task asks."
    LEAVE = "Close, leave it holding", "The controller keeps the robot up. Connect again to take over."


@dataclass(frozen=True)
class Advice:
    """A sentence, how urgent it is, and the steps on offer."""

    text: str
    role: str = "notice"
    steps: tuple[Step, ...] = ()
    """The first is the usual one."""
    disabled_steps: tuple[Step, ...] = ()
    """Shown, but disabled."""


def get_offline_advice(
    error_message: str, starting_s: float | None, is_unresponsive: bool, owns_twin: bool
) -> Advice:
    """Advise while no controller describes a source."""
    if error_message:
        others = (Step.CONNECT,) if owns_twin else (Step.CONNECT, Step.START_TWIN)
        return Advice(error_message, "notice-error", (Step.RETRY, *others))
    if starting_s is not None:
        text = "Starting the twin and the controller…" if owns_twin else "Waiting for the controller…"
        delay_note = (
            f" {starting_s:.0f} s so far. The first start compiles the control code, for up to a minute."
        )
        return Advice(text + delay_note * (starting_s > TYPICAL_START_S))
    if is_unresponsive:
        text = "The controller does not answer. STOP still reaches the robot."
        return Advice(text, "notice-error", (Step.RETRY,))
    return Advice("Nothing is connected.", steps=(Step.START_TWIN, Step.CONNECT))


def get_advice(status: Status, is_twin: bool, is_robot_visible: bool, authority: float = 0.0) -> Advice:
    """Advise on a controller's status. `is_robot_visible` is whether the current view shows the live robot.

    `authority` is the policy's weight in the motor commands.
    """
    mode, text, role = status.mode, status.prompt, "notice"
    if status.fault and not status.link.connected and status.link.state_age_s > LINK_TIMEOUT_S:
        instruction = (
            "Check that the twin runs" if is_twin else "Hoist the robot, then check its bridge and cable"
        )
        text = f"The link is lost. {instruction}; Pliant goes on listening at this address."
        return Advice(text, "notice-error", (Step.CONNECT, Step.START_TWIN))
    is_blocked = any(text.startswith(check.name) for check in status.preflight if not check.passed)
    if is_blocked:
        text = f"Not passed yet · {text}"
    if mode is Mode.STOPPED and is_twin:
        text = "Reset the twin to stand it up again."
    if status.fault:
        title = {Mode.HOLD: "Holding", Mode.STOPPED: "Stopped"}.get(mode, f"Back in {mode.label}")
        text = f"{title}: {status.fault.rstrip('.')}. {text}"
        role = "notice-error" if mode is Mode.STOPPED else "notice-warning"
    if status.arming and is_twin:
        return Advice(f"The twin is standing up by itself. {text * is_blocked}")
    has_passed = all(check.passed for check in status.preflight)
    match mode:
        case Mode.DAMPING if is_twin:
            return Advice(text, role, (Step.ARM, Step.STAND, Step.RESET))
        case Mode.DAMPING:
            return Advice(
                text, role, (Step.STAND,) if status.confirmed else (Step.CONFIRM,), (Step.STAND,) * is_blocked
            )
        case Mode.STAND if authority > 0:
            return Advice(
                "The policy is handing the robot back to the hoist…", role, (Step.DAMP,), (Step.DAMP,)
            )
        case Mode.STAND:
            return Advice(text, role, (Step.SHADOW, Step.DAMP), () if status.settled else (Step.SHADOW,))
        case Mode.SHADOW:
            return Advice(text, role, (Step.ENGAGE, Step.DAMP), () if has_passed else (Step.ENGAGE,))
        case Mode.HOLD if status.quitting:
            return Advice(status.prompt, "notice-warning", (Step.HOISTED, Step.RESUME, Step.LEAVE))
        case Mode.HOLD:
            return Advice(text, role, (Step.RESUME, Step.HOISTED))
        case Mode.STOPPED:
            return Advice(text, "notice-error", (Step.RESET, Step.CLEAR) if is_twin else (Step.CLEAR,))
    if status.task and not status.task.done:
        return Advice(status.task.prompt, role, (Step.PROCEED,) if status.task.waiting else ())
    if status.ready and status.posture:
        text = f"{status.posture_phase.capitalize()} the posture {status.posture}. Keep clear of the legs."
    elif status.ready and status.clip:
        text = f"Playing the clip “{status.clip}”. Keep clear; HOLD ends it."
    elif status.ready and not is_robot_visible:
        text = f"The {'twin' if is_twin else 'robot'} is balancing. HOLD and STOP work in every view."
    elif status.ready:
        hint = "Drag the robot to push it" if is_twin else "To take it down, press HOLD first"
        text = f"Ready. Walk with W A S D and turn with Q E. {hint}."
    return Advice(text, role)
