// Drives headless Chromium through its DevTools pipe, with real key and mouse events.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const OPTIONS = [
  ...["--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe"],
  // The browser reaches nothing but the server under test.
  ...["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  // Chromium refuses to start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const MODIFIERS = { Ctrl: 2, Shift: 8 };
/** The keys that the browser itself acts on. */
const KEY_CODES = { Tab: 9, Enter: 13, ArrowUp: 38, ArrowDown: 40 };

export class Browser {
  /** What pages have thrown, and the addresses other than their own that they have asked for. */
  trouble = [];
  #waiting = new Map();
  #sent = 0;
  #onLoad = () => {};

  static async start(profile, downloadPath) {
    const browser = new Browser(profile);
    await browser.send("Browser.grantPermissions", { permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"] });
    await browser.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    ({ sessionId: browser.session } = await browser.send("Target.attachToTarget", { targetId, flatten: true }));
    await browser.send("Runtime.enable");
    await browser.send("Network.enable");
    await browser.send("Page.enable");
    await browser.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    return browser;
  }

  constructor(profile) {
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.child = spawn("chromium", [...OPTIONS, `--user-data-dir=${profile}`], { stdio });
    this.child.on("exit", () => this.#waiting.forEach(({ reject }) => reject(new Error("Chromium has ended"))));
    let pending = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (pending + text).split("\0");
      pending = messages.pop();
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
  }

  #receive({ id, result, error, method, params }) {
    if (error) this.#waiting.get(id)?.reject(new Error(error.message));
    else this.#waiting.get(id)?.resolve(result);
    if (method === "Page.loadEventFired") this.#onLoad();
    if (method === "Runtime.exceptionThrown") this.trouble.push(params.exceptionDetails.exception.description);
    if (method === "Network.requestWillBeSent" && !/^(data|blob):/.test(params.request.url)) {
      if (!params.request.url.startsWith(this.url)) this.trouble.push(params.request.url);
    }
  }

  send(method, params = {}, sessionId = this.session) {
    const id = ++this.#sent;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: sessionId ?? undefined })}\0`);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async stop() {
    await Promise.all([once(this.child, "exit"), this.send("Browser.close", {}, null).catch(() => {})]);
  }

  async evaluate(expression) {
    const answer = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception.description);
    return answer.result.value;
  }

  async waitFor(expression) {
    for (let tries = 0; tries < 1000; tries++) {
      if (await this.evaluate(expression)) return;
      await sleep(20);
    }
    throw new Error(`never true: ${expression}; the page says: ${await this.evaluate("document.body.innerText")}`);
  }

  async #navigate(method, params) {
    await Promise.all([new Promise((done) => (this.#onLoad = done)), this.send(method, params)]);
  }

  /** Opens a saved page by its path, or a live one by its address. */
  async open(page, hash = "") {
    await this.#navigate("Page.navigate", { url: "about:blank" });
    this.url = page.startsWith("http:") ? page : pathToFileURL(page).href;
    await this.#navigate("Page.navigate", { url: this.url + hash });
    await this.loaded();
  }

  async reload() {
    await this.#navigate("Page.reload");
    await this.loaded();
  }

  async loaded() {
    await this.waitFor(`!!document.querySelector(".bytes .row")`);
    await this.idle();
  }

  /** Waits until the page has done all that it was asked, and has drawn it. */
  idle() {
    return this.evaluate(`(async () => {
      do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      while (document.body.ariaBusy === "true");
    })()`);
  }

  /** Like the browser's Back (-1) and Forward (1). */
  async go(steps) {
    await this.evaluate(`new Promise((done) => (addEventListener("popstate", () => done()), history.go(${steps})))`);
    await this.idle();
  }

  /** A property of each element that matches. */
  all(selector, property = "textContent") {
    return this.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].map((it) => it.${property})`);
  }

  /** The box and the middle of the first element that matches and has this text. It must be in view, and on top. */
  async locate(selector, text = "") {
    const box = await this.evaluate(`{
      const found = [...document.querySelectorAll(${JSON.stringify(selector)})]
        .find((it) => it.checkVisibility() && it.textContent.includes(${JSON.stringify(text)}));
      if (found?.matches("button, input")) found.scrollIntoView({ block: "nearest" });
      const box = found?.getBoundingClientRect().toJSON();
      const [x, y] = [box?.x + box?.width / 2, box?.y + box?.height / 2];
      box && { ...box, x, y, isOnTop: found.contains(document.elementFromPoint(x, y)) };
    }`);
    if (!box) throw new Error(`no ${selector} with "${text}" among: ${await this.all(selector)}`);
    if (!box.isOnTop) throw new Error(`${selector} with "${text}" is out of view, at ${box.x}, ${box.y}`);
    return box;
  }

  mouse(type, { x, y }, more = {}) {
    return this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1, ...more });
  }

  async clickAt(point, more = {}) {
    for (const type of ["mousePressed", "mouseReleased"]) await this.mouse(type, point, more);
    await this.idle();
  }

  async click(selector, text = "") {
    await this.clickAt(await this.locate(selector, text));
  }

  async doubleClick(selector, text = "") {
    const point = await this.locate(selector, text);
    for (const clickCount of [1, 2]) await this.clickAt(point, { clickCount });
  }

  async drag(from, to, meanwhile = () => {}) {
    await this.mouse("mousePressed", from);
    await this.mouse("mouseMoved", to, { buttons: 1 });
    await meanwhile();
    await this.mouse("mouseReleased", to);
    await this.idle();
  }

  /** Presses keys such as `g`, `ArrowDown` or `Shift+Enter`. Only one that may move the focus waits for the page. */
  async press(...keys) {
    for (const name of keys) {
      const [, modifier, key] = /^(?:(Shift|Ctrl)\+)?(.+)$/.exec(name);
      const event = { key, modifiers: MODIFIERS[modifier] ?? 0, windowsVirtualKeyCode: KEY_CODES[key] ?? 0 };
      const text = key === "Enter" ? "\r" : key.length === 1 && modifier !== "Ctrl" ? key : "";
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", text, ...event });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
      if (/^(Enter|Escape|F2|\d)$/.test(key)) await this.idle();
    }
    await this.idle();
  }

  /** Types into what has the focus. */
  type(text) {
    return this.send("Input.insertText", { text });
  }

  /** The processor time that all of its processes have taken, in milliseconds. */
  async processorTime() {
    const { processInfo } = await this.send("SystemInfo.getProcessInfo", {}, null);
    return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  }

  clipboard() {
    return this.evaluate("navigator.clipboard.readText()");
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  setScheme(value) {
    return this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
  }
}
