// Reads head, controller and hand poses from WebXR, and converts them to the robot's conventions.
import { MathUtils, Quaternion, Vector3 } from "three";
import type { HandPose, Pose, Side } from "./protocol.ts";

const FINGERS = ["index", "middle", "ring", "pinky"] as const;
/** Each range goes from open to closed. */
const FINGER_CURL_RAD = [0.5, 3.6] as const;
const THUMB_CURL_RAD = [0.4, 1.5] as const;
const PINCH_GAP_M = [0.08, 0.02] as const;
/** From the thumb's last joint to the little finger's knuckle, in widths of the palm. */
const OPPOSITION_RATIO = [2.0, 1.2] as const;
export const TRIGGER_BUTTON = 0;

/** Some runtimes flag every position as emulated, so the flag means lost tracking only once it has been clear. */
let hasMeasuredController = false;

export interface TrackedHand {
  source: XRInputSource;
  pose: HandPose;
  /** In WebXR's frame. */
  position: Vector3;
}

export function toVector({ x, y, z }: DOMPointReadOnly): Vector3 {
  return new Vector3(x, y, z);
}

export function toQuaternion({ x, y, z, w }: DOMPointReadOnly): Quaternion {
  return new Quaternion(x, y, z, w);
}

/** WebXR has x to the right, y up and z backward. */
export function convertPose(position: Vector3, { x, y, z, w }: Quaternion): Pose {
  return { position: [-position.z, -position.x, position.y], quat_wxyz: [w, -z, -x, y] };
}

/** Return the hand on `side`, unless it is absent or the headset only guesses its position. */
export function readHand(frame: XRFrame, space: XRReferenceSpace, side: Side): TrackedHand | null {
  const sources = [...frame.session.inputSources].filter((source) => source.handedness === side);
  const source = sources.find((each) => each.hand) ?? sources.find((each) => each.gamepad);
  if (!source) return null;
  return source.hand ? readBareHand(frame, space, source, source.hand) : readController(frame, space, source);
}

function readController(frame: XRFrame, space: XRReferenceSpace, source: XRInputSource): TrackedHand | null {
  const grip = source.gripSpace && frame.getPose(source.gripSpace, space);
  const ray = frame.getPose(source.targetRaySpace, space);
  if (!grip || !ray) return null;
  hasMeasuredController ||= !grip.emulatedPosition;
  if (grip.emulatedPosition && hasMeasuredController) return null;
  const position = toVector(grip.transform.position);
  const pose = convertPose(position, toQuaternion(ray.transform.orientation));
  return { source, position, pose: { ...pose, grip: source.gamepad?.buttons[TRIGGER_BUTTON]?.value ?? 0 } };
}

function readBareHand(
  frame: XRFrame,
  space: XRReferenceSpace,
  source: XRInputSource,
  hand: XRHand,
): TrackedHand | null {
  const transforms = new Map<string, XRRigidTransform>();
  for (const [name, jointSpace] of hand) {
    const pose = frame.getJointPose?.(jointSpace, space);
    if (!pose) return null;
    transforms.set(name, pose.transform);
  }
  const wrist = transforms.get("wrist");
  if (!wrist) return null;
  const getJoint = (name: string) => toVector((transforms.get(name) ?? wrist).position);
  const computeCurl = (prefix: string, joints: string[]) =>
    sumBendAngles(joints.map((joint) => getJoint(`${prefix}-${joint}`)));
  const thumbJoints = ["metacarpal", "phalanx-proximal", "phalanx-distal", "tip"];
  const fingerJoints = thumbJoints.toSpliced(2, 0, "phalanx-intermediate");
  const curls = FINGERS.map((name) =>
    toClosure(computeCurl(`${name}-finger`, fingerJoints), FINGER_CURL_RAD),
  );
  const littleKnuckle = getJoint("pinky-finger-phalanx-proximal");
  const palmWidth = littleKnuckle.distanceTo(getJoint("index-finger-phalanx-proximal"));
  const opposition = littleKnuckle.distanceTo(getJoint("thumb-phalanx-distal")) / palmWidth;
  const pinch = toClosure(getJoint("thumb-tip").distanceTo(getJoint("index-finger-tip")), PINCH_GAP_M);
  // A wrist's y leaves the back of the hand; the robot's convention has the thumb up.
  const roll = ((source.handedness === "right" ? 1 : -1) * Math.PI) / 2;
  const thumbUp = new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), roll);
  const position = getJoint("middle-finger-phalanx-proximal");
  const pose = {
    ...convertPose(position, toQuaternion(wrist.orientation).multiply(thumbUp)),
    grip: Math.max(pinch, Math.min(...curls)),
    fingers: [
      toClosure(computeCurl("thumb", thumbJoints), THUMB_CURL_RAD),
      ...curls,
      toClosure(opposition, OPPOSITION_RATIO),
    ],
  };
  return { source, position, pose };
}

function sumBendAngles(joints: Vector3[]): number {
  const bones = joints.slice(1).map((joint, index) => joint.clone().sub(joints[index] ?? joint));
  return bones.slice(1).reduce((sum, bone, index) => sum + bone.angleTo(bones[index] ?? bone), 0);
}

function toClosure(value: number, [open, closed]: readonly [number, number]): number {
  return MathUtils.clamp(MathUtils.inverseLerp(open, closed, value), 0, 1) || 0;
}
