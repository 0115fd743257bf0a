// The buttons in the scene. A pointer's ray presses them, and so does a steady gaze, which leaves bare hands free.
import { Group, type Ray, Raycaster } from "three";
import { Panel, setFont } from "./panel.ts";
import type { ActionName, State, Theme, Vector } from "./protocol.ts";

export type ButtonName = Exclude<ActionName, "hidden"> | "engage" | "walk";

const DWELL_S = 0.8;
const DWELL_OVERRIDES_S: Partial<Record<ButtonName, number>> = { hold: 0.2, stop: 1.5 };
const WALK_DWELL_S = 0.4;
/** The arrows hide after this long unused, so that a later glance cannot start a walk. */
const WALK_TIMEOUT_S = 8;
const GAZE_DEFLECTION = 0.6;
const BUTTON_WIDTH = 0.37;
const BUTTON_HEIGHT = 0.17;
const COLUMN_PITCH = 0.4075;
/** From the picture upward. `resume` and `proceed` share a position, and `stop` is far from `hold`. */
const ROWS: ButtonName[][] = [
  ["engage", "walk", "hold", "record", "resume"],
  ["softer", "stiffer", "good", "bad", "stop"],
];
const ARROWS: [label: string, x: number, y: number, walk: Vector][] = [
  ["▲ Forward", 0, 0.42, [1, 0, 0]],
  ["▼ Back", 0, -0.6, [-1, 0, 0]],
  ["◀ Left", -0.78, -0.3, [0, 1, 0]],
  ["Right ▶", 0.78, -0.3, [0, -1, 0]],
  ["Turn left", -0.78, 0.3, [0, 0, 1]],
  ["Turn right", 0.78, 0.3, [0, 0, -1]],
];

interface Appearance {
  label: string;
  colour?: string;
  isVisible?: boolean;
}

export class Buttons extends Group {
  /** What the gaze asks for. */
  walk: Vector = [0, 0, 0];
  readonly #theme: Theme;
  readonly #buttons = new Map<Panel, ButtonName>();
  readonly #arrows = new Map<Panel, [label: string, walk: Vector]>();
  readonly #raycaster = new Raycaster();
  #gazed: Panel | undefined;
  #dwellS = 0;
  #walkRemainingS = 0;

  constructor(theme: Theme, bottomY: number) {
    super();
    this.#theme = theme;
    for (const [rowIndex, row] of ROWS.entries()) {
      for (const [columnIndex, name] of row.entries()) {
        const [x, y] = [
          COLUMN_PITCH * (columnIndex - 2),
          bottomY + (BUTTON_HEIGHT + 0.04) * (rowIndex + 0.5),
        ];
        this.#buttons.set(this.#addPanel(x, y), name);
        if (name === "resume") this.#buttons.set(this.#addPanel(x, y), "proceed");
      }
    }
    for (const [label, x, y, walk] of ARROWS) this.#arrows.set(this.#addPanel(x, y), [label, walk]);
  }

  findButton(ray: Ray): ButtonName | undefined {
    const panel = this.#findPanel(ray);
    return panel && this.#buttons.get(panel);
  }

  toggleArrows(): void {
    this.#walkRemainingS = this.#walkRemainingS > 0 ? 0 : WALK_TIMEOUT_S;
  }

  /** Advance by `dt` s. Return a button once per visit, when the gaze has dwelt on it for long enough. */
  updateGaze(ray: Ray | null, dt: number): ButtonName | undefined {
    const panel = ray ? this.#findPanel(ray) : undefined;
    const previousDwellS = panel === this.#gazed ? this.#dwellS : 0;
    this.#dwellS = panel === this.#gazed ? previousDwellS + dt : 0;
    this.#gazed = panel;
    const direction = panel && this.#dwellS >= WALK_DWELL_S ? this.#arrows.get(panel)?.[1] : undefined;
    this.walk = (direction?.map((value) => GAZE_DEFLECTION * value) ?? [0, 0, 0]) as Vector;
    this.#walkRemainingS = direction ? WALK_TIMEOUT_S : this.#walkRemainingS - dt;
    const name = panel && this.#buttons.get(panel);
    return name && previousDwellS < getDwellS(name) && this.#dwellS >= getDwellS(name) ? name : undefined;
  }

  showState(state: State | null, hasControllers: boolean): void {
    const theme = this.#theme;
    if (!state?.engaged) this.#walkRemainingS = 0;
    const isWalkShown = this.#walkRemainingS > 0;
    const highlight = (condition: unknown, colour: string) => (condition ? colour : theme.raised);
    const appearances: Record<ButtonName, Appearance> = {
      engage: {
        label: state?.engaged ? "Let go" : "Engage",
        colour: theme.accent,
        isVisible: !hasControllers,
      },
      walk: { label: "Walk", colour: highlight(isWalkShown, theme.accent), isVisible: !hasControllers },
      hold: { label: "HOLD", colour: theme.warning },
      stop: { label: "STOP", colour: theme.danger },
      record: { label: state?.recording ? "End recording" : "Record" },
      resume: { label: "Resume", colour: theme.accent, isVisible: state?.resumable ?? false },
      proceed: { label: "Continue", colour: theme.accent, isVisible: state?.waiting ?? false },
      softer: { label: "Softer" },
      stiffer: { label: "Stiffer" },
      good: { label: "Good", colour: highlight(state?.rating === "good", theme.good) },
      bad: { label: "Bad", colour: highlight(state?.rating === "bad", theme.warning) },
    };
    for (const [panel, name] of this.#buttons) this.#drawButton(panel, appearances[name], getDwellS(name));
    for (const [panel, [label]] of this.#arrows) {
      this.#drawButton(panel, { label, isVisible: isWalkShown }, WALK_DWELL_S);
    }
  }

  #addPanel(x: number, y: number): Panel {
    const panel = new Panel(BUTTON_WIDTH, BUTTON_HEIGHT);
    panel.position.set(x, y, 0.02);
    this.add(panel);
    return panel;
  }

  #findPanel(ray: Ray): Panel | undefined {
    this.#raycaster.ray.copy(ray);
    const panels = this.children.filter((child) => child.visible);
    return this.#raycaster.intersectObjects<Panel>(panels, false)[0]?.object;
  }

  #drawButton(panel: Panel, appearance: Appearance, dwellS: number): void {
    const theme = this.#theme;
    const { label, colour = theme.raised, isVisible = true } = appearance;
    const progress = panel === this.#gazed ? Math.min(Math.ceil((10 * this.#dwellS) / dwellS) / 10, 1) : 0;
    panel.visible = isVisible;
    panel.drawContent([label, progress], colour, (context) => {
      const { width, height } = context.canvas;
      setFont(context, 36, colour === theme.raised ? theme.text : theme.background, 600);
      context.textAlign = "center";
      context.fillText(label, width / 2, height / 2, width - 20);
      context.fillRect(10, height - 18, progress * (width - 20), 10);
    });
  }
}

function getDwellS(name: ButtonName): number {
  return DWELL_OVERRIDES_S[name] ?? DWELL_S;
}
