// What `decode open` lets in.

import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { basename, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { LEVEL, decode, folder, save, serve } from "./pages.js";

async function status(address, headers = {}, body = undefined) {
  const [response] = await once(request(address, { headers, method: body ? "POST" : "GET" }).end(body), "response");
  return response.resume().statusCode;
}

test("it listens on the loopback, at an address with a new token each time", async () => {
  const [first, second] = [await serve([LEVEL, "--no-browser"]), await serve([LEVEL, "--no-browser"])];
  match(first.address, /^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  notEqual(new URL(first.address).pathname, new URL(second.address).pathname);
  const port = Number(new URL(first.address).port).toString(16).toUpperCase().padStart(4, "0");
  const listening = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${port} \\S+ 0A)`, "g"));
  deepEqual(listening, ["0100007F"]);
  match(decode("open", LEVEL, "--no-browser", "--port", new URL(first.address).port).stderr, /cannot listen on port/);
});

test("it needs the token, its own host and its own origin", async () => {
  const { address } = await serve([LEVEL, "--no-browser"]);
  const { origin, port } = new URL(address);
  const state = JSON.stringify({ serial: 0 });
  deepEqual([await status(address), await status(`${address}state`, { origin }, state)], [200, 200]);
  for (const path of ["/", "//", `/${"0".repeat(32)}/`, new URL(address).pathname.replace(/.\/$/, "/")]) {
    equal(await status(origin + path), 403, path);
  }
  for (const headers of [{ host: `site.invalid:${port}` }, { origin: "http://site.invalid" }, { origin: "null" }]) {
    equal(await status(`${address}state`, headers, state), 403, JSON.stringify(headers));
  }
});

test("it serves no file, and outlasts bad requests", async () => {
  const { address } = await serve([LEVEL, "--no-browser"]);
  deepEqual([await status(`${address}Cargo.toml`), await status(`${address}save`)], [404, 404]);
  const huge = {
    revision: 1,
    route: ["objects"],
    steps: [],
    region: 4e9,
    start: 2 ** 53,
    end: 2 ** 53,
    depth: 1,
    stride: 0,
  };
  for (const verb of ["bytes", "runs", "inside", "column", "picture", "add", "rewrite", "set", "undo", "nothing"]) {
    for (const body of ["{", "[]", JSON.stringify(huge), JSON.stringify({ ...huge, region: 0 })]) {
      const answer = await fetch(address + verb, { method: "POST", body });
      ok([200, 422].includes(answer.status) && !(await answer.text()).includes("thread"), `${verb} ${body}`);
    }
  }
  equal(await status(address), 200);
});

test("a schema from the page imports no file that the one on the disk does not", async () => {
  const unnamed = save("format: other\ntypes: { Secret: u8 }\n", "other.yaml");
  const known = save("format: known\ntypes: { Known: u8 }\n", "known.yaml");
  const importing = (...names) => `format: a\nimports: ${JSON.stringify(names)}\ntypes: { A: { fields: {} } }\n`;
  const old = importing(known);
  const yaml = save(old, ".yaml");
  const { address } = await serve([LEVEL, "--schema", yaml, "--no-browser"]);
  const post = (verb, body) => fetch(address + verb, { method: "POST", body: JSON.stringify(body) });
  for (const answer of [
    await post("rewrite", { old, text: importing(known, unnamed) }),
    await post("rewrite", { old, text: importing(basename(unnamed)) }),
  ]) {
    match(await answer.text(), /names no new file/);
  }
  equal(
    (await post("add", { name: "a", type: `{type: "bytes[1]", holds: "${unnamed}"}`, start: 0, end: 1 })).status,
    422,
  );
  equal(readFileSync(yaml, "utf8"), old);
  equal((await post("rewrite", { old, text: importing(known, "png") })).status, 200);
});

test("it opens the browser at the address that it prints", async () => {
  const [programs, opened] = [join(folder, "programs"), join(folder, "opened")];
  mkdirSync(programs);
  writeFileSync(
    join(programs, "xdg-open"),
    `#!/bin/sh\necho "$1" > ${opened}.part && /bin/mv ${opened}.part ${opened}\n`,
  );
  chmodSync(join(programs, "xdg-open"), 0o755);
  const { address } = await serve([LEVEL], { PATH: programs });
  for (let tries = 0; tries < 1000 && !existsSync(opened); tries++) await sleep(20);
  equal(readFileSync(opened, "utf8"), `${address}\n`);
});

test("what cannot be opened is refused", () => {
  for (const [args, words] of [
    [[join(folder, "absent")], /absent/],
    [["-"], /not a file/],
    [[folder], /folder|directory/],
    [[save("a"), "--schema", "no_such_schema"], /no_such_schema/],
  ]) {
    const { status, stdout, stderr } = decode("open", ...args, "--no-browser");
    deepEqual([status, stdout], [2, ""]);
    match(stderr, words);
  }
});
