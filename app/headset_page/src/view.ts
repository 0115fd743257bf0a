// Renders the dashboard: flat in the browser's window, and around the operator in an immersive session.
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import type { Connection } from "./connection.ts";
import { Dashboard } from "./dashboard.ts";
import { Operator } from "./operator.ts";
import type { State, Welcome } from "./protocol.ts";

export class View {
  readonly dashboard: Dashboard;
  readonly #connection: Connection;
  readonly #welcome: Welcome;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera(62, 1, 0.05, 20);
  #operator: Operator | null = null;

  constructor(canvas: HTMLCanvasElement, connection: Connection, welcome: Welcome) {
    this.#connection = connection;
    this.#welcome = welcome;
    this.dashboard = new Dashboard(welcome);
    this.#scene.background = new Color(welcome.theme.background);
    this.#scene.add(
      this.dashboard,
      new HemisphereLight("white", "dimgray", 2),
      new DirectionalLight("white", 1),
    );
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.xr.enabled = true;
    this.#renderer.setAnimationLoop((timeMs, frame) => this.#renderFrame(timeMs, frame));
    new ResizeObserver(() => this.#fitCanvas()).observe(canvas);
  }

  /** Start an immersive session. The browser allows this only in response to a click. */
  async enterHeadset(reachM: number | null): Promise<void> {
    if (!navigator.xr) throw new Error("This browser has no WebXR.");
    const features = { requiredFeatures: ["local-floor"], optionalFeatures: ["hand-tracking"] };
    const session = await navigator.xr.requestSession("immersive-vr", features);
    await this.#renderer.xr.setSession(session);
    const space = this.#renderer.xr.getReferenceSpace() as XRReferenceSpace;
    const operator = new Operator(this.#connection, this.dashboard, this.#welcome, space, reachM);
    this.#operator = operator;
    this.#scene.add(operator);
    session.addEventListener("selectstart", (event) => operator.handleSelect(event));
    session.addEventListener("visibilitychange", () => {
      if (session.visibilityState !== "visible") this.#reportHidden();
    });
    session.addEventListener("end", () => {
      this.#reportHidden();
      this.#scene.remove(operator);
      this.#operator = null;
      this.#fitCanvas();
    });
  }

  leaveHeadset(): void {
    void this.#renderer.xr.getSession()?.end();
  }

  #reportHidden(): void {
    this.#connection.sendMessage({ type: "action", name: "hidden" });
  }

  #fitCanvas(): void {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    if (this.#renderer.xr.isPresenting || !clientHeight) return;
    this.#renderer.setSize(clientWidth * devicePixelRatio, clientHeight * devicePixelRatio, false);
    for (const object of [this.#camera, this.dashboard]) {
      object.position.set(0, 0, 0);
      object.rotation.set(0, 0, 0);
    }
    Object.assign(this.#camera, { fov: 62, aspect: clientWidth / clientHeight }).updateProjectionMatrix();
  }

  #renderFrame(timeMs: number, frame: XRFrame | undefined): void {
    if (frame) this.#operator?.handleFrame(timeMs, frame);
    const { state } = this.#connection;
    this.dashboard.showFigure(state?.figure ?? null);
    this.dashboard.buttons.visible = this.#operator !== null;
    this.dashboard.buttons.showState(state, this.#operator?.hasControllers ?? false);
    this.dashboard.status.showState(state, this.#connection, this.#getHint(state), timeMs);
    this.#renderer.render(this.#scene, this.#camera);
  }

  /** Return how to engage, if that is the operator's next step. */
  #getHint(state: State | null): string {
    if (!this.#operator || !state || state.engaged) return "";
    if (state.resumable) return "Press Resume, and then engage again.";
    if (state.mode === "hold") return "Only the console can resume from this hold.";
    if (!state.idle) return "";
    if (!this.#operator.hasControllers) return "Raise your forearms, and look at Engage.";
    return state.must_release
      ? "Let go of both grips, and squeeze again."
      : "Squeeze and hold a grip to engage.";
  }
}
