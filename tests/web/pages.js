// What the tests of the page share: one browser, files to show, and ways to open them and to read what is shown.

import { deepEqual, ok } from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach } from "node:test";

import { Browser } from "./browser.js";

export const LEVEL = "examples/data/SET0100S.BIN";
export const folder = mkdtempSync(join(tmpdir(), "decode-"));
export const browser = await Browser.start(join(folder, "profile"), folder);
const servers = [];
let files = 0;

beforeEach(() => Promise.all([browser.resize(1280, 720), browser.setScheme("light")]));
afterEach(() => {
  for (const server of servers.splice(0)) server.kill();
  deepEqual(browser.trouble.splice(0), []);
});
after(async () => {
  await browser.stop();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

export function save(content, name = "") {
  const path = join(folder, `${++files}${name}`);
  writeFileSync(path, content);
  return path;
}

export const schema = (types) => save(JSON.stringify({ format: "demo", types }), ".yaml");
export const decode = (...args) => spawnSync(process.env.DECODE, args, { encoding: "utf8" });

/** Opens a saved page. */
export async function open(...args) {
  const page = save("", ".html");
  const { status, stderr } = decode(...args, "-o", page);
  ok(status === 0 || status === 1, stderr);
  await browser.open(page);
  return page;
}

/** Starts `decode open`, until the end of the test. */
export async function serve(args, env = process.env) {
  const server = spawn(process.env.DECODE, ["open", ...args], { env });
  servers.push(server);
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "close")]);
  ok(/^http:/.test(line), `${server.stderr.read()}`);
  return Object.assign(server, { address: `${line}`.trim() });
}

/** Opens a live page. */
export async function live(...args) {
  const server = await serve([...args, "--no-browser"]);
  await browser.open(server.address);
  return server;
}

export const text = async (selector) => (await browser.all(selector)).join();
export const path = async () => (await browser.all(".details .path")).join(" and ");
export const details = () => text(".details");
export const offsets = async (kind) => (await browser.all(`.byte.${kind}`, "dataset.offset")).map(Number);
export const byte = (offset, kind = "byte") => browser.locate(`.${kind}[data-offset="${offset}"]`);

/** Waits until an element that matches has this in its text. */
export async function shows(selector, words) {
  const [matching, wanted] = [selector, words].map((it) => JSON.stringify(it));
  await browser.waitFor(`[...document.querySelectorAll(${matching})].some((it) => it.textContent.includes(${wanted}))`);
  await browser.idle();
}

/** The query is not typed, since a pause before Enter would start the search, and Enter would go to its second match. */
export async function search(query) {
  await browser.press("Escape", "/");
  await browser.evaluate(`document.activeElement.value = ${JSON.stringify(query)}`);
  await browser.press("Enter");
}
