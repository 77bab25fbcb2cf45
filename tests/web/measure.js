// Prints the figures of docs/page.md. It is a benchmark, and asserts nothing: `DECODE=PROGRAM node tests/web/measure.js`.

import { log } from "node:console";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { performance } from "node:perf_hooks";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { LEVEL, browser, decode, live, save, schema, search } from "./pages.js";

const now = () => performance.timeOrigin + performance.now();

/** In milliseconds. Linux counts it in hundredths of a second. */
function processorTime({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return 10 * (Number(user) + Number(system));
}

/** Times `act`, which gives the server, up to the frame that a `timer` waits for. */
async function sample(act, serverBefore = 0) {
  const [browserBefore, start] = [await browser.processorTime(), now()];
  const server = await act();
  const elapsed = (await browser.evaluate("drawn")) - start;
  return {
    elapsed,
    server: processorTime(server) - serverBefore,
    browser: (await browser.processorTime()) - browserBefore,
  };
}

function report(what, samples) {
  const times = samples.map(({ elapsed }) => Math.round(elapsed)).sort((a, b) => a - b);
  const mean = (key) => Math.round(samples.reduce((sum, it) => sum + it[key], 0) / samples.length);
  log(
    `${what}: median ${times[times.length >> 1]} ms (${times[0]} to ${times.at(-1)}) at load ${loadavg()[0].toFixed(1)}`,
  );
  log(`  mean processor time: ${mean("server")} ms in the server, ${mean("browser")} ms in the browser`);
}

/** Has the page note when it has drawn the first frame in which an element has some text. */
const timer = (selector, words) => `window.drawn = new Promise((done) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(${JSON.stringify(selector)})?.textContent.includes(${JSON.stringify(words)})) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.timeOrigin + performance.now())));
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
}); null`;

test("from a save to the page", async () => {
  const [level, text] = [readFileSync(LEVEL), decode("list", "sadx_set").stdout];
  const [data, yaml] = [save(level), save(text, ".yaml")];
  const server = await live(data, "--schema", yaml);
  await search("objects[0].ypos");
  await browser.press("Escape");
  const saves = {
    data: (mark) => (level.writeFloatLE(mark, 0x2c), writeFileSync(data, level)),
    schema: (mark) => writeFileSync(yaml, text.replace("zpos: f32", `z${mark}: f32`)),
  };
  let mark = 7000;
  for (const [what, write] of Object.entries(saves)) {
    const times = [];
    while (times.length < 21) {
      await browser.evaluate(timer(".tree", `${++mark}`));
      await sleep(700);
      times.push(await sample(() => (write(mark), server), processorTime(server)));
    }
    report(`saving the ${what}`, times);
  }
});

test("from the command to the first rows", async () => {
  const fields = { id: "u32", x: "f32", y: "f32", z: "f32", name: "char[16]" };
  const yaml = schema({ Root: { fields: { rows: "Row[]" } }, Row: { fields } });
  const mebibyte = Buffer.alloc(1 << 20, "\x01\0\0\0\0\0HA\0\0 B\0\0pCa record's name\0", "latin1");
  await browser.send("Page.addScriptToEvaluateOnNewDocument", { source: timer(".bytes", "00000010") });
  for (const size of [128, 1024]) {
    const [data, times, peaks] = [save(""), [], []];
    for (let written = 0; written < size; written++) appendFileSync(data, mebibyte);
    while (times.length < 5) {
      let server;
      times.push(await sample(async () => (server = await live(data, "--schema", yaml))));
      for (const place of [1, 2, 3]) await search(`rows[${place * size * 8191}].name`);
      peaks.push(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]));
      server.kill();
    }
    report(`opening ${size} MiB`, times);
    log(`  the server's peak memory after three jumps: ${Math.round(Math.max(...peaks) / 1024)} MiB`);
    rmSync(data);
  }
});
