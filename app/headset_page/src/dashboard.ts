// What floats in front of the operator: picture, status, buttons and the robot's miniature.
import {
  Color,
  Group,
  LinearFilter,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  type Quaternion,
  SRGBColorSpace,
  Texture,
  Vector3,
} from "three";
import { Buttons } from "./buttons.ts";
import { RobotFigure } from "./figure.ts";
import type { Figure, Welcome } from "./protocol.ts";
import { StatusStrips } from "./status.ts";

export const SCREEN_DISTANCE = 2.4;
const PICTURE_WIDTH = 2;
const PICTURE_HEIGHT = 1.5;
const CUE_BAR_WIDTH = 0.06;
/** The dashboard stays put while the head turns by less than this, and then returns in front of it. */
const MAX_YAW_ERROR_RAD = 0.8;
const CENTRED_YAW_ERROR_RAD = 0.05;
const TURN_FILTER_S = 0.35;

/** Its origin follows the operator's eyes. */
export class Dashboard extends Group {
  readonly buttons: Buttons;
  readonly status: StatusStrips;
  readonly #figure: RobotFigure;
  readonly #picture: Mesh<PlaneGeometry, MeshBasicMaterial>;
  readonly #cueBars: Mesh[];
  #isTurning = true;

  constructor(welcome: Welcome) {
    super();
    const { theme } = welcome;
    this.buttons = new Buttons(theme, PICTURE_HEIGHT / 2 + 0.23);
    this.status = new StatusStrips(theme, PICTURE_HEIGHT);
    this.#picture = new Mesh(new PlaneGeometry(), new MeshBasicMaterial({ color: theme.panel }));
    this.#picture.scale.set(PICTURE_WIDTH, PICTURE_HEIGHT, 1);
    this.#cueBars = [-1, 1].map((sign, index) => {
      const geometry = new PlaneGeometry(CUE_BAR_WIDTH, PICTURE_HEIGHT).translate(0, PICTURE_HEIGHT / 2, 0);
      const bar = new Mesh(
        geometry,
        new MeshBasicMaterial({ color: new Color(welcome.site_colours[index]) }),
      );
      bar.position.set((sign * (PICTURE_WIDTH + CUE_BAR_WIDTH + 0.02)) / 2, -PICTURE_HEIGHT / 2, 0);
      return bar;
    });
    const screen = new Group().add(this.#picture, this.status, this.buttons, ...this.#cueBars);
    screen.position.set(0, -0.25, -SCREEN_DISTANCE);
    // Seen from behind and to its left, so that its left is the operator's.
    this.#figure = new RobotFigure(welcome);
    this.#figure.rotation.set(-Math.PI / 2, 0, 1.45);
    this.#figure.position.set(1.4, -0.85, -2);
    this.#figure.scale.setScalar(0.7);
    this.add(screen, this.#figure);
  }

  showPicture(picture: ImageBitmap): void {
    const { material, scale } = this.#picture;
    const previous = material.map?.image as ImageBitmap | undefined;
    if (!material.map || previous?.width !== picture.width || previous.height !== picture.height) {
      material.map?.dispose();
      const map = Object.assign(new Texture(), {
        colorSpace: SRGBColorSpace,
        minFilter: LinearFilter,
        generateMipmaps: false,
      });
      material.setValues({ map, color: "white" });
      material.needsUpdate = true;
      const metresPerPixel = Math.min(PICTURE_WIDTH / picture.width, PICTURE_HEIGHT / picture.height);
      scale.set(metresPerPixel * picture.width, metresPerPixel * picture.height, 1);
    }
    Object.assign(material.map ?? {}, { image: picture, needsUpdate: true });
    previous?.close();
  }

  showFigure(figure: Figure | null): void {
    this.#figure.showFigure(figure);
    for (const [index, bar] of this.#cueBars.entries()) {
      const cue = figure?.hand_cues[index] ?? 0;
      bar.visible = cue > 0;
      bar.scale.y = Math.max(cue, 0.02);
    }
  }

  followHead(position: Vector3, orientation: Quaternion, dt: number): void {
    const right = new Vector3(1, 0, 0).applyQuaternion(orientation);
    const yaw = Math.atan2(-right.z, right.x);
    const error = MathUtils.euclideanModulo(yaw - this.rotation.y + Math.PI, 2 * Math.PI) - Math.PI;
    this.#isTurning = Math.abs(error) > (this.#isTurning ? CENTRED_YAW_ERROR_RAD : MAX_YAW_ERROR_RAD);
    if (this.#isTurning) this.rotation.y += error * Math.min(dt / TURN_FILTER_S, 1);
    this.position.copy(position);
    this.updateMatrixWorld();
  }
}
