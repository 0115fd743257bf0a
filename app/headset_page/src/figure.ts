// A miniature of the robot, with an arrow for each force and a marker for each virtual target.
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CircleGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  OctahedronGeometry,
  SphereGeometry,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { Figure, Placement, Shape, Welcome } from "./protocol.ts";

const ARROW_AXIS = new Vector3(0, 1, 0);
const ARROW_HEAD_M = 0.09;
/** A target nearer to its site than this is not drawn, except for the hands'. */
const MIN_TARGET_DISTANCE_M = 0.03;
const HAND_COUNT = 2;

/** Its local frame is the robot's: x forward and z up. */
export class RobotFigure extends Group {
  readonly #bodies = new Map<number, Group>();
  readonly #marks: { arrow: ForceArrow; target: Mesh }[];

  constructor({ shapes, site_colours, theme }: Welcome) {
    super();
    this.add(new Mesh(new CircleGeometry(0.45, 32), new MeshBasicMaterial({ color: theme.raised })));
    for (const shape of shapes) {
      const color = new Color().setRGB(...shape.colour, SRGBColorSpace);
      const mesh = new Mesh(createGeometry(shape), new MeshLambertMaterial({ color }));
      setPlacement(mesh, shape.pose);
      const body = this.#bodies.get(shape.body) ?? new Group();
      this.#bodies.set(shape.body, body.add(mesh));
      this.add(body);
    }
    this.#marks = site_colours.map((color) => {
      // Marks are drawn over the robot, so that no limb hides them.
      const style = { color, depthTest: false, transparent: true };
      const arrow = new ForceArrow(new MeshBasicMaterial(style));
      const target = new Mesh(
        new OctahedronGeometry(0.06),
        new MeshBasicMaterial({ ...style, wireframe: true }),
      );
      this.add(arrow, target);
      return { arrow, target };
    });
  }

  showFigure(figure: Figure | null): void {
    this.visible = figure !== null;
    if (!figure) return;
    for (const [index, placement] of figure.bodies.entries()) {
      const body = this.#bodies.get(index);
      if (body) setPlacement(body, placement);
    }
    for (const [index, { arrow, target }] of this.#marks.entries()) {
      arrow.position.fromArray(figure.sites[index] ?? []);
      arrow.setVector(new Vector3().fromArray(figure.arrows[index] ?? []));
      target.position.fromArray(figure.targets[index] ?? []);
      target.visible =
        index < HAND_COUNT || target.position.distanceTo(arrow.position) > MIN_TARGET_DISTANCE_M;
    }
  }
}

class ForceArrow extends Group {
  readonly #shaft: Mesh;
  readonly #head: Mesh;

  constructor(material: MeshBasicMaterial) {
    super();
    this.#shaft = new Mesh(new CylinderGeometry(0.014, 0.014, 1, 8).translate(0, 0.5, 0), material);
    this.#head = new Mesh(
      new ConeGeometry(0.04, ARROW_HEAD_M, 12).translate(0, -ARROW_HEAD_M / 2, 0),
      material,
    );
    this.add(this.#shaft, this.#head);
  }

  setVector(vector: Vector3): void {
    const length = vector.length();
    this.visible = length > 0;
    if (!this.visible) return;
    this.quaternion.setFromUnitVectors(ARROW_AXIS, vector.normalize());
    this.#shaft.scale.y = Math.max(length - ARROW_HEAD_M, 1e-3);
    this.#head.position.y = length;
  }
}

function setPlacement(object: Object3D, [x, y, z, w, ...vectorPart]: Placement): void {
  object.position.set(x, y, z);
  object.quaternion.set(...vectorPart, w);
}

/** MuJoCo's sizes are half extents, and its round shapes lie along z. A mesh is drawn as its bounding box. */
function createGeometry({ kind, size: [a, b, c] }: Shape): BufferGeometry {
  switch (kind) {
    case "sphere":
      return new SphereGeometry(a, 12, 8);
    case "ellipsoid":
      return new SphereGeometry(1, 12, 8).scale(a, b, c);
    case "capsule":
      return new CapsuleGeometry(a, 2 * b, 3, 12).rotateX(Math.PI / 2);
    case "cylinder":
      return new CylinderGeometry(a, a, 2 * b, 12).rotateX(Math.PI / 2);
    default:
      return new BoxGeometry(2 * a, 2 * b, 2 * c);
  }
}
