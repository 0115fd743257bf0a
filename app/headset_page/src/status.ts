// The two strips of text: mode, forces and latency above the picture; prompts and warnings below it.
import { Group } from "three";
import { Panel, setFont, wrapText } from "./panel.ts";
import type { State, Theme } from "./protocol.ts";

const WIDTH = 2;
const MARGIN_PX = 22;
const REFRESH_PERIOD_MS = 200;
const MAX_ROUND_TRIP_MS = 150;

export interface Latency {
  roundTripMs: number;
  pictureAgeMs: number | null;
}

export class StatusStrips extends Group {
  readonly #theme: Theme;
  readonly #upper = new Panel(WIDTH, 0.2);
  readonly #lower = new Panel(WIDTH, 0.25);
  #refreshTimeMs = Number.NEGATIVE_INFINITY;

  constructor(theme: Theme, pictureHeight: number) {
    super();
    this.#theme = theme;
    this.#upper.position.y = pictureHeight / 2 + 0.12;
    this.#lower.position.y = -pictureHeight / 2 - 0.145;
    this.add(this.#upper, this.#lower);
  }

  showState(state: State | null, latency: Latency, hint: string, nowMs: number): void {
    if (nowMs - this.#refreshTimeMs < REFRESH_PERIOD_MS) return;
    this.#refreshTimeMs = nowMs;
    this.#drawReadings(state, latency);
    const slowNetwork = latency.roundTripMs > MAX_ROUND_TRIP_MS ? "The network is slow." : "";
    const warning = state ? state.warning || slowNetwork : "No connection to Pliant.";
    const theme = this.#theme;
    const paragraphs: [string, string][] = [
      [warning, theme.warning],
      [hint || (state?.prompt ?? ""), theme.text],
      [state?.task ?? "", theme.muted],
    ];
    this.#lower.drawContent(paragraphs, theme.panel, (context) => {
      const widthPx = context.canvas.width - 2 * MARGIN_PX;
      const shown = paragraphs.filter(([text]) => text);
      let lineIndex = 0;
      for (const [index, [text, colour]] of shown.entries()) {
        setFont(context, 32, colour);
        for (const line of wrapText(context, text, widthPx, 4 - lineIndex - (shown.length - index))) {
          context.fillText(line, MARGIN_PX, 34 + 46 * lineIndex++, widthPx);
        }
      }
    });
  }

  #drawReadings(state: State | null, { roundTripMs, pictureAgeMs }: Latency): void {
    const theme = this.#theme;
    const mode = state?.mode || "offline";
    const figure = state?.figure;
    const engagement = `${state?.engaged ? "Engaged" : "Not engaged"}${state?.recording ? "  ● REC" : ""}`;
    const readings = [
      ["Left hand", formatValue(figure?.hand_forces_n[0], "N")],
      ["Right hand", formatValue(figure?.hand_forces_n[1], "N")],
      ["Stiffness", formatValue(figure?.hand_stiffness, "N/m")],
      ["Round trip", formatValue(state && roundTripMs, "ms")],
      ["Picture age", formatValue(state && pictureAgeMs, "ms")],
    ] as const;
    this.#upper.drawContent([mode, engagement, readings], theme.panel, (context) => {
      setFont(context, 44, theme[mode] ?? theme.danger, 700);
      context.fillText(mode.toUpperCase(), MARGIN_PX, 42);
      setFont(context, 28, state?.engaged ? theme.good : theme.muted);
      context.fillText(engagement, MARGIN_PX, 94);
      for (const [index, [label, value]] of readings.entries()) {
        setFont(context, 26, theme.muted);
        context.fillText(label, 350 + 188 * index, 40);
        setFont(context, 36, theme.text, 600);
        context.fillText(value, 350 + 188 * index, 88, 160);
      }
    });
  }
}

function formatValue(value: number | null | undefined, unit: string): string {
  return typeof value === "number" ? `${value.toFixed(0)} ${unit}` : "–";
}
