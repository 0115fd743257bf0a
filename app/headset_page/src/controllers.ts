// The sticks, buttons and vibration of a pair of controllers, in WebXR's standard layout.
import type { ActionName, Side, Vector } from "./protocol.ts";

const GRIP_BUTTON = 1;
const STICK_BUTTON = 3;
const LOWER_BUTTON = 4;
const UPPER_BUTTON = 5;
const STICK_X = 2;
const STICK_Y = 3;
const DEAD_ZONE = 0.2;
const FLICK_DEFLECTION = 0.85;
/** A vibration outlasts a frame, and ends by itself if the frames stop. */
const PULSE_MS = 60;
/** A weaker vibration cannot be felt. */
const MIN_INTENSITY = 0.1;

export interface ControllerInput {
  isPresent: boolean;
  /** Whether a grip button, the dead-man switch, is held. */
  isGripped: boolean;
  walk: Vector;
  /** Those whose button went down since the previous frame. */
  actions: ActionName[];
}

export class Controllers {
  #heldActions: ActionName[] = [];

  readInput(session: XRSession): ControllerInput {
    const left = findGamepad(session, "left");
    const right = findGamepad(session, "right");
    const stiffnessFlick = -(right?.axes[STICK_Y] ?? 0);
    const bindings: [ActionName, boolean][] = [
      ["stop", isPressed(left, STICK_BUTTON) && isPressed(right, STICK_BUTTON)],
      ["hold", isPressed(right, UPPER_BUTTON)],
      ["record", isPressed(right, LOWER_BUTTON)],
      ["good", isPressed(left, LOWER_BUTTON)],
      ["bad", isPressed(left, UPPER_BUTTON)],
      ["stiffer", stiffnessFlick > FLICK_DEFLECTION],
      ["softer", stiffnessFlick < -FLICK_DEFLECTION],
    ];
    const previous = this.#heldActions;
    this.#heldActions = bindings.filter(([, isHeld]) => isHeld).map(([name]) => name);
    return {
      isPresent: Boolean(left ?? right),
      isGripped: isPressed(left, GRIP_BUTTON) || isPressed(right, GRIP_BUTTON),
      walk: [readAxis(left, STICK_Y), readAxis(left, STICK_X), readAxis(right, STICK_X)],
      actions: this.#heldActions.filter((name) => !previous.includes(name)),
    };
  }
}

/** `cue` goes from 0 to 1. */
export function vibrateController(session: XRSession, side: Side, cue: number): void {
  if (cue <= 0) return;
  const intensity = MIN_INTENSITY + (1 - MIN_INTENSITY) * cue;
  findGamepad(session, side)?.hapticActuators?.[0]?.pulse(intensity, PULSE_MS);
}

function findGamepad(session: XRSession, side: Side): Gamepad | undefined {
  const isController = (source: XRInputSource) =>
    source.handedness === side && !source.hand && source.gamepad?.mapping === "xr-standard";
  return [...session.inputSources].find(isController)?.gamepad;
}

function isPressed(gamepad: Gamepad | undefined, button: number): boolean {
  return gamepad?.buttons[button]?.pressed ?? false;
}

/** Forward and leftward are positive. */
function readAxis(gamepad: Gamepad | undefined, axis: number): number {
  const value = -(gamepad?.axes[axis] ?? 0);
  return (Math.sign(value) * Math.max(Math.min(Math.abs(value), 1) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE);
}
