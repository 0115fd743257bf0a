// Opens a page in Chromium with an emulated Quest 3, as `headset`. tests/teleop/test_headset_browser.py drives it.
// Usage: node browser.ts CHROMIUM. Each line of input is a command in JSON, answered by one line.
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

type Command = [name: "open" | "evaluate" | "screenshot" | "report", argument: string];

const EMULATOR_SETUP = `
  window.headset = new IWER.XRDevice(IWER.metaQuest3);
  headset.installRuntime({ forceInstall: true });
  headset.fovy = 1.45;
  window.pulses = { left: 0, right: 0 };
  for (const side in pulses) {
    headset.controllers[side].inputSource.gamepad.hapticActuators[0].pulse = (value) => { pulses[side] = value; };
  }`;

// With no GPU, drawing every frame would starve the controller, so only one frame in each period is drawn.
const DRAW_THROTTLE = `
  window.drawPeriod = 20;
  let frameIndex = 0;
  requestAnimationFrame(function countFrame() { frameIndex++; requestAnimationFrame(countFrame); });
  for (const name of ["clear", "drawArrays", "drawElements", "blitFramebuffer"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      if (frameIndex % drawPeriod === 0) draw.apply(this, values);
    };
  }`;

const browser = await chromium.launch({
  executablePath: process.argv[2] ?? "",
  args: ["--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const [width = 480, height = 300] = process.argv.slice(3).map(Number);
const page = await browser.newPage({ ignoreHTTPSErrors: true, viewport: { width, height } });
const report = { errors: [] as string[], requests: [] as string[] };
page.on("pageerror", (error) => report.errors.push(error.stack ?? error.message));
page.on("console", (message) => message.type() === "error" && report.errors.push(message.text()));
page.on("request", (request) => report.requests.push(request.url()));
await page.addInitScript({ path: `${import.meta.dirname}/../node_modules/iwer/build/iwer.js` });
await page.addInitScript(`${EMULATOR_SETUP};${DRAW_THROTTLE}`);

const actions: Record<Command[0], (argument: string) => Promise<unknown>> = {
  open: async (url) => (await page.goto(url))?.status(),
  evaluate: (script) => page.evaluate(script),
  screenshot: async (path) => {
    await page.evaluate("drawPeriod = 1");
    await page.screenshot({ path });
    await page.evaluate("drawPeriod = 20");
  },
  report: async () => report,
};
for await (const line of createInterface({ input: process.stdin })) {
  const [name, argument]: Command = JSON.parse(line);
  console.log(JSON.stringify((await actions[name](argument)) ?? null));
}
await browser.close();
