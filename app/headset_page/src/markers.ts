// What marks the operator's own hands and gaze.
import {
  BufferGeometry,
  Color,
  Group,
  Line,
  LineBasicMaterial,
  Mesh,
  MeshBasicMaterial,
  type Ray,
  SphereGeometry,
  Vector3,
} from "three";
import { SCREEN_DISTANCE } from "./dashboard.ts";

const FORWARD = new Vector3(0, 0, -1);
const HALO_RADIUS_M = [0.035, 0.11] as const;

/** A dot on the hand, with a halo that grows with the force on the robot's hand, and a pointer. */
export class HandMarker extends Group {
  readonly #halo: Mesh;
  readonly #pointer: Line;

  constructor(colour: string | undefined) {
    super();
    const [color, sphere] = [new Color(colour), new SphereGeometry(1, 16, 12)];
    const dot = new Mesh(sphere, new MeshBasicMaterial({ color }));
    dot.scale.setScalar(0.012);
    this.#halo = new Mesh(sphere, new MeshBasicMaterial({ color, transparent: true, opacity: 0.4 }));
    const points = [new Vector3(), FORWARD.clone().multiplyScalar(SCREEN_DISTANCE)];
    this.#pointer = new Line(new BufferGeometry().setFromPoints(points), new LineBasicMaterial({ color }));
    this.add(dot, this.#halo, this.#pointer);
    this.visible = false;
  }

  showHand(position: Vector3 | undefined, cue: number, pointer: Ray | null): void {
    this.visible = position !== undefined;
    if (!position) return;
    this.position.copy(position);
    this.#halo.visible = cue > 0;
    this.#halo.scale.setScalar(HALO_RADIUS_M[0] + cue * (HALO_RADIUS_M[1] - HALO_RADIUS_M[0]));
    this.#pointer.visible = pointer !== null;
    if (!pointer) return;
    this.#pointer.position.subVectors(pointer.origin, position);
    this.#pointer.quaternion.setFromUnitVectors(FORWARD, pointer.direction);
  }
}

export class GazeMarker extends Mesh {
  constructor(color: string) {
    super(
      new SphereGeometry(0.012, 12, 8),
      new MeshBasicMaterial({ color, depthTest: false, transparent: true }),
    );
    this.renderOrder = 1;
    this.visible = false;
  }

  showGaze(ray: Ray | null): void {
    this.visible = ray !== null;
    ray?.at(SCREEN_DISTANCE, this.position);
  }
}
