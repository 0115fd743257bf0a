// A rectangle in the scene that shows a canvas.
import { CanvasTexture, LinearFilter, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace } from "three";

const PIXELS_PER_METRE = 640;
const CORNER_RADIUS_PX = 14;

export class Panel extends Mesh<PlaneGeometry, MeshBasicMaterial> {
  readonly #context: CanvasRenderingContext2D;
  readonly #texture: CanvasTexture;
  #contentKey = "";

  constructor(width: number, height: number) {
    const canvas = document.createElement("canvas");
    canvas.width = width * PIXELS_PER_METRE;
    canvas.height = height * PIXELS_PER_METRE;
    const map = new CanvasTexture(canvas);
    map.colorSpace = SRGBColorSpace;
    map.minFilter = LinearFilter;
    map.generateMipmaps = false;
    super(new PlaneGeometry(width, height), new MeshBasicMaterial({ map, transparent: true }));
    this.#texture = map;
    this.#context = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  /** Call `paint` on a fresh background, unless `content` and `background` are what is shown already. */
  drawContent(
    content: unknown,
    background: string,
    paint: (context: CanvasRenderingContext2D) => void,
  ): void {
    const key = JSON.stringify([content, background]);
    if (key === this.#contentKey) return;
    this.#contentKey = key;
    const context = this.#context;
    context.reset();
    context.fillStyle = background;
    context.roundRect(0, 0, context.canvas.width, context.canvas.height, CORNER_RADIUS_PX);
    context.fill();
    context.textBaseline = "middle";
    paint(context);
    this.#texture.needsUpdate = true;
  }
}

export function setFont(
  context: CanvasRenderingContext2D,
  sizePx: number,
  colour: string,
  weight = 400,
): void {
  context.font = `${weight} ${sizePx}px system-ui, sans-serif`;
  context.fillStyle = colour;
}

/** Split `text` at spaces into at most `maxLineCount` lines; the last takes what remains. */
export function wrapText(
  context: CanvasRenderingContext2D,
  text: string,
  widthPx: number,
  maxLineCount: number,
): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const extended = `${lines.at(-1)} ${word}`;
    const isFull = context.measureText(extended).width > widthPx && lines.length < maxLineCount;
    if (!lines.length || isFull) lines.push(word);
    else lines[lines.length - 1] = extended;
  }
  return lines;
}
