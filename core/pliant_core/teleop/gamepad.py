"""A gamepad, through SDL, with each button named after the one in its position on an Xbox pad."""

import ctypes
import warnings

from pliant_core.command import UPRIGHT_RANGES
from pliant_core.control.intents import Adjust, Drive, Hold, Intent, Stop, TakePosture
from pliant_core.interfaces.errors import PliantError

with warnings.catch_warnings():
    warnings.simplefilter("ignore", UserWarning)  # It announces where it found its library.
    import sdl2

DEAD_MAN, FOLLOW = sdl2.SDL_CONTROLLER_BUTTON_LEFTSHOULDER, sdl2.SDL_CONTROLLER_BUTTON_RIGHTSHOULDER
BUTTON_INTENTS: dict[int, Intent] = {
    sdl2.SDL_CONTROLLER_BUTTON_B: Hold("HOLD on the gamepad"),
    sdl2.SDL_CONTROLLER_BUTTON_BACK: Stop("STOP on the gamepad"),
}
POSTURE_BUTTONS = {
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_UP: "one-leg",
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_DOWN: "kneel",
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_LEFT: "lunge",
    sdl2.SDL_CONTROLLER_BUTTON_DPAD_RIGHT: "floor-reach",
    sdl2.SDL_CONTROLLER_BUTTON_Y: "",
}
"""With the dead-man button held. An empty name stands up."""
AXES = {
    "forward": (sdl2.SDL_CONTROLLER_AXIS_LEFTY, -1),
    "sideways": (sdl2.SDL_CONTROLLER_AXIS_LEFTX, -1),
    "turn": (sdl2.SDL_CONTROLLER_AXIS_RIGHTX, -1),
    "lean": (sdl2.SDL_CONTROLLER_AXIS_RIGHTY, -1),
    "squat": (sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1),
}
DEAD_ZONE = 0.15


class Gamepad:
    """Follows the first gamepad that is plugged in. HOLD and STOP work on any, with no dead-man button."""

    def __init__(self) -> None:
        sdl2.SDL_SetHint(sdl2.SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, b"1")
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
        # By default SDL maps a Nintendo-style pad's face buttons by label, which moves HOLD to the bottom one.
        sdl2.SDL_SetHintWithPriority(
            sdl2.SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, b"0", sdl2.SDL_HINT_OVERRIDE
        )
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER):
            raise PliantError(f"Gamepads are not available: {sdl2.SDL_GetError().decode()}")
        self._pads: dict[int, object] = {}
        self._is_driving = False
        self._pose = Adjust(squat=0.0, lean=0.0)
        for index in range(sdl2.SDL_NumJoysticks()):
            self._open_device(index)

    @property
    def name(self) -> str | None:
        """The driving gamepad's name, or None while there is none."""
        pad = next(iter(self._pads.values()), None)
        return pad and (sdl2.SDL_GameControllerName(pad) or b"gamepad").decode(errors="replace")  # type: ignore[return-value]

    def poll(self) -> list[Intent]:
        """Return the intents from the gamepad's current state. Call it at 30 Hz or more."""
        intents = self._take_events()
        pad = next(iter(self._pads.values()), None)
        was_driving, self._is_driving = (
            self._is_driving,
            bool(pad and sdl2.SDL_GameControllerGetButton(pad, DEAD_MAN)),
        )
        if not self._is_driving:
            return intents + [Drive()] * was_driving
        value = {name: _read_axis(pad, name) for name in AXES}
        follow = bool(sdl2.SDL_GameControllerGetButton(pad, FOLLOW))
        intents.append(Drive(value["forward"], value["sideways"], value["turn"], follow))
        # Only a change is sent, so that a gamepad at rest does not undo the sliders.
        if changed := {
            name: value[name] for name in ("squat", "lean") if value[name] != getattr(self._pose, name)
        }:
            self._pose = Adjust(squat=value["squat"], lean=value["lean"])
            intents.append(Adjust(squat=changed.get("squat"), lean=changed.get("lean")))
        return intents

    def close(self) -> None:
        """Close the devices."""
        while self._pads:
            sdl2.SDL_GameControllerClose(self._pads.popitem()[1])
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def _take_events(self) -> list[Intent]:
        """Return the intents from button events, so that a press between two polls is not missed."""
        intents: list[Intent] = []
        event = sdl2.SDL_Event()
        while sdl2.SDL_PollEvent(ctypes.byref(event)):
            if event.type == sdl2.SDL_CONTROLLERBUTTONDOWN and event.cbutton.button in BUTTON_INTENTS:
                intents.append(BUTTON_INTENTS[event.cbutton.button])
            elif event.type == sdl2.SDL_CONTROLLERBUTTONDOWN and event.cbutton.button in POSTURE_BUTTONS:
                if self._is_driving and event.cbutton.which == next(iter(self._pads), None):
                    intents.append(TakePosture(POSTURE_BUTTONS[event.cbutton.button]))
            elif event.type == sdl2.SDL_CONTROLLERDEVICEADDED:
                self._open_device(event.cdevice.which)
            elif event.type == sdl2.SDL_CONTROLLERDEVICEREMOVED and event.cdevice.which in self._pads:
                if self._is_driving and event.cdevice.which == next(iter(self._pads)):
                    intents.append(Hold("the gamepad was lost"))
                sdl2.SDL_GameControllerClose(self._pads.pop(event.cdevice.which))
        return intents

    def _open_device(self, index: int) -> None:
        instance = sdl2.SDL_JoystickGetDeviceInstanceID(index)
        if instance not in self._pads and (pad := sdl2.SDL_GameControllerOpen(index)):
            self._pads[instance] = pad


def _read_axis(pad: object, name: str) -> float:
    axis, sign = AXES[name]
    deflection = sign * sdl2.SDL_GameControllerGetAxis(pad, axis) / 32767
    fraction = min(1.0, max(0.0, abs(deflection) - DEAD_ZONE) / (1 - DEAD_ZONE))
    return fraction * UPRIGHT_RANGES[name][deflection > 0] + 0.0
