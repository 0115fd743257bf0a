// One immersive session: it sends the operator's poses and buttons, and returns the forces as cues.
import { Group, MathUtils, Ray, Vector3 } from "three";
import type { ButtonName } from "./buttons.ts";
import type { Connection } from "./connection.ts";
import { Controllers, vibrateController } from "./controllers.ts";
import type { Dashboard } from "./dashboard.ts";
import { GazeMarker, HandMarker } from "./markers.ts";
import { type Poses, SIDES, type Welcome } from "./protocol.ts";
import { convertPose, readHand, toQuaternion, toVector } from "./tracking.ts";

const REACH_PER_EYE_HEIGHT = 0.4;
const ESTIMATED_REACH_RANGE_M = [0.55, 0.8] as const;
const MAX_FRAME_PERIOD_S = 0.1;
/** The server's answer to an engagement arrives within this time. */
const ENGAGE_TIMEOUT_MS = 500;

/** As a group, it holds the markers of the operator's hands and gaze. */
export class Operator extends Group {
  hasControllers = false;
  readonly #connection: Connection;
  readonly #dashboard: Dashboard;
  readonly #space: XRReferenceSpace;
  readonly #reachM: number | null;
  readonly #controllers = new Controllers();
  readonly #handMarkers: HandMarker[];
  readonly #gazeMarker: GazeMarker;
  /** When bare hands engaged, or null while they have not. */
  #latchTimeMs: number | null = null;
  #previousTimeMs = 0;
  #eyeHeight = 0;
  #recentreCount = 0;

  /** With a null `reachM`, the operator's reach is estimated from their height. */
  constructor(
    connection: Connection,
    dashboard: Dashboard,
    welcome: Welcome,
    space: XRReferenceSpace,
    reachM: number | null,
  ) {
    super();
    this.#connection = connection;
    this.#dashboard = dashboard;
    this.#space = space;
    this.#reachM = reachM;
    this.#handMarkers = SIDES.map((_, index) => new HandMarker(welcome.site_colours[index]));
    this.#gazeMarker = new GazeMarker(welcome.theme.text);
    this.add(...this.#handMarkers, this.#gazeMarker);
    space.addEventListener("reset", () => this.#recentreCount++);
  }

  /** Press the button under a trigger's or a pinch's ray. While engaged, those close the robot's fingers. */
  handleSelect({ frame, inputSource }: XRInputSourceEvent): void {
    const ray = this.#connection.state?.engaged ? null : this.#readPointer(frame, inputSource);
    this.#pressButton(ray ? this.#dashboard.buttons.findButton(ray) : undefined);
  }

  handleFrame(timeMs: number, frame: XRFrame): void {
    const { session } = frame;
    const { state } = this.#connection;
    const dt = MathUtils.clamp((timeMs - this.#previousTimeMs) / 1000, 0, MAX_FRAME_PERIOD_S);
    this.#previousTimeMs = timeMs;
    const input = this.#controllers.readInput(session);
    this.hasControllers = input.isPresent;
    for (const name of input.actions) this.#connection.sendMessage({ type: "action", name });
    const viewer = frame.getViewerPose(this.#space);
    if (!viewer || viewer.emulatedPosition || session.visibilityState !== "visible") return;

    const [eyes, orientation] = [
      toVector(viewer.transform.position),
      toQuaternion(viewer.transform.orientation),
    ];
    this.#eyeHeight = Math.max(this.#eyeHeight, eyes.y);
    this.#dashboard.followHead(eyes, orientation, dt);
    const gaze = input.isPresent ? null : makeRay(viewer.transform);
    this.#gazeMarker.showGaze(gaze);
    this.#pressButton(this.#dashboard.buttons.updateGaze(gaze, dt));
    const isUnconfirmed = !state?.engaged && performance.now() - (this.#latchTimeMs ?? 0) > ENGAGE_TIMEOUT_MS;
    if (input.isPresent || isUnconfirmed) this.#latchTimeMs = null;

    const poses: Poses = {
      version: 1,
      engaged: input.isGripped || this.#latchTimeMs !== null,
      head: convertPose(eyes, orientation),
      time_s: timeMs / 1000,
      reach_m:
        this.#reachM ?? MathUtils.clamp(REACH_PER_EYE_HEIGHT * this.#eyeHeight, ...ESTIMATED_REACH_RANGE_M),
      recentre_count: this.#recentreCount,
    };
    for (const [index, side] of SIDES.entries()) {
      const hand = readHand(frame, this.#space, side);
      const cue = state?.figure?.hand_cues[index] ?? 0;
      if (hand) poses[`${side}_hand`] = hand.pose;
      vibrateController(session, side, cue);
      const pointer = hand && !state?.engaged ? this.#readPointer(frame, hand.source) : null;
      this.#handMarkers[index]?.showHand(hand?.position, cue, pointer);
    }
    // An operator who gets no state sees no forces or warnings: with no frames, the server holds the robot.
    if (!state) return;
    const walk = input.isPresent ? input.walk : this.#dashboard.buttons.walk;
    const latched = this.#latchTimeMs !== null;
    this.#connection.sendMessage({ type: "frame", poses, eye_height: this.#eyeHeight, walk, latched });
  }

  #pressButton(name: ButtonName | undefined): void {
    if (name === "engage") this.#latchTimeMs = this.#latchTimeMs === null ? performance.now() : null;
    else if (name === "walk") this.#dashboard.buttons.toggleArrows();
    else if (name) this.#connection.sendMessage({ type: "action", name });
  }

  #readPointer(frame: XRFrame, source: XRInputSource): Ray | null {
    const pose = frame.getPose(source.targetRaySpace, this.#space);
    return pose ? makeRay(pose.transform) : null;
  }
}

function makeRay({ position, orientation }: XRRigidTransform): Ray {
  return new Ray(toVector(position), new Vector3(0, 0, -1).applyQuaternion(toQuaternion(orientation)));
}
