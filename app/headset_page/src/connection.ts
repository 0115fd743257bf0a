// The two WebSockets to the server, which reconnect for as long as the page is paired.
import type { PageMessage, ServerMessage, State, Welcome } from "./protocol.ts";

const TOKEN_KEY = "pliant-token";
const RECONNECT_DELAY_MS = 1000;
const PING_PERIOD_MS = 250;
const STATE_TIMEOUT_MS = 500;
/** Frames are skipped while more than this waits to be sent, so that they never queue. */
const MAX_BUFFERED_BYTES = 2048;
const AGE_BYTES = 4;

export interface ConnectionListener {
  handleWelcome(welcome: Welcome): void;
  handleRefusal(reason: string): void;
  handlePicture(picture: ImageBitmap): void;
}

export class Connection {
  roundTripMs = 0;
  /** From the capture of the newest picture to its decoding. */
  pictureAgeMs: number | null = null;
  readonly #listener: ConnectionListener;
  #socket: WebSocket | null = null;
  #state: State | null = null;
  #stateTimeMs = 0;
  #pingTimeMs = 0;

  constructor(listener: ConnectionListener) {
    this.#listener = listener;
  }

  /** The server's newest state, or null if that is older than `STATE_TIMEOUT_MS`. */
  get state(): State | null {
    return performance.now() - this.#stateTimeMs < STATE_TIMEOUT_MS ? this.#state : null;
  }

  /** Log in with `code`, or with the token of an earlier login in this tab. */
  connect(code = ""): void {
    const token = sessionStorage.getItem(TOKEN_KEY) ?? "";
    if (!code && !token) return;
    this.#socket?.close();
    const socket = openSocket("control", { type: "login", code, token });
    this.#socket = socket;
    socket.onmessage = (event) => this.#handleMessage(JSON.parse(event.data), socket);
    socket.onclose = () => {
      if (this.#socket !== socket) return;
      if (sessionStorage.getItem(TOKEN_KEY)) setTimeout(() => this.connect(), RECONNECT_DELAY_MS);
      else this.#listener.handleRefusal("Pliant does not answer, or this browser rejects its certificate.");
    };
  }

  sendMessage(message: PageMessage): void {
    const socket = this.#socket;
    if (socket?.readyState !== WebSocket.OPEN) return;
    if (message.type !== "frame" || socket.bufferedAmount <= MAX_BUFFERED_BYTES) {
      socket.send(JSON.stringify(message));
    }
  }

  #handleMessage(message: ServerMessage, socket: WebSocket): void {
    const nowMs = performance.now();
    switch (message.type) {
      case "welcome":
        sessionStorage.setItem(TOKEN_KEY, message.token);
        this.#listener.handleWelcome(message);
        this.#receivePictures(message.token, socket);
        break;
      case "refusal":
        sessionStorage.removeItem(TOKEN_KEY);
        this.#socket = null;
        this.#listener.handleRefusal(message.reason);
        break;
      case "ping":
        this.roundTripMs = nowMs - 1000 * message.time_s;
        break;
      case "state":
        this.#state = message;
        this.#stateTimeMs = nowMs;
        if (nowMs - this.#pingTimeMs > PING_PERIOD_MS) {
          this.#pingTimeMs = nowMs;
          this.sendMessage({ type: "ping", time_s: nowMs / 1000 });
        }
    }
  }

  /** Each picture is requested once the previous one has arrived, so a slow network lowers only the rate. */
  #receivePictures(token: string, controlSocket: WebSocket): void {
    const socket = openSocket("picture", { type: "login", token });
    socket.binaryType = "arraybuffer";
    controlSocket.addEventListener("close", () => socket.close());
    socket.onmessage = async ({ data }: MessageEvent<ArrayBuffer>) => {
      const arrivalMs = performance.now();
      try {
        const jpeg = new Blob([data.slice(AGE_BYTES)], { type: "image/jpeg" });
        this.#listener.handlePicture(await createImageBitmap(jpeg, { imageOrientation: "flipY" }));
        const ageMs = 1000 * new DataView(data).getFloat32(0, true);
        this.pictureAgeMs = ageMs + this.roundTripMs / 2 + performance.now() - arrivalMs;
      } finally {
        if (socket.readyState === WebSocket.OPEN) socket.send("next");
      }
    };
  }
}

function openSocket(path: string, login: PageMessage): WebSocket {
  const socket = new WebSocket(`wss://${location.host}/${path}`);
  socket.onopen = () => socket.send(JSON.stringify(login));
  return socket;
}
