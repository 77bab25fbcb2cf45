// The views that a saved page and a live one both have. Each test runs on both.

import { deepEqual, equal, match } from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import {
  LEVEL,
  browser,
  byte,
  decode,
  folder,
  live,
  offsets,
  open,
  path,
  save,
  schema,
  search,
  text,
} from "./pages.js";

function testBoth(name, body) {
  test(`${name} (saved)`, () => body(open));
  test(`${name} (live)`, () => body(live));
}

async function readings() {
  const rows = await browser.all(".inspector tr:not(:has(.offset))", "innerText.split('\\t')");
  return Object.fromEntries(rows.map(([type, ...both]) => [type, both]));
}

testBoth("the inspector reads numbers as the command does", async (show) => {
  const file = save(Buffer.from("c0490fdb40aa81d3ff3f00112233c4d5", "hex"));
  await show(file);
  const shown = await readings();
  for (const type of ["u16", "s24", "s32", "u40", "s64", "u128", "f32", "f64", "f80"]) {
    const printed = ["le", "be"].map((order) => decode("--type", type + order, file, "--format", "json").stdout.trim());
    const read = type.startsWith("f") ? Number : (it) => it.replaceAll('"', "");
    deepEqual(shown[type].map(read), printed.map(read), type);
  }
  deepEqual(
    [shown.f16, shown["uleb128, vlq"]],
    [
      ["11.5", "-2.143"],
      ["9408", "8265"],
    ],
  );
  deepEqual(shown["guid, uuid"], ["db0f49c0-aa40-d381-ff3f-00112233c4d5", "c0490fdb-40aa-81d3-ff3f-00112233c4d5"]);
});

testBoth("the inspector reads texts and dates, and follows an offset", async (show) => {
  const parts = ["08000000", "00ca9a3b", "00803ed5deb19d01", "c3a90000", "21283c2a"];
  await show(save(Buffer.from(parts.join(""), "hex")));
  await browser.click(".inspector button", "0x8");
  equal((await readings()).filetime[0], "1970-01-01 00:00:00");
  await browser.go(-1);
  await browser.press("1", "Tab", "Enter");
  deepEqual(await offsets("cursor"), [8]);
  for (const [offset, type, reading] of [
    ["@4", "unix_time", "2001-09-09 01:46:40"],
    ["@10", "UTF-8", '"é"'],
    ["@14", "dos_time", "2001-01-28 05:01:02"],
    ["@14", "u64", "–"],
  ]) {
    await search(offset);
    equal((await readings())[type][0], reading);
  }
});

testBoth("the inspector reads a range from its start, whichever way it was selected", async (show) => {
  await show(save(Buffer.from([0, 1, 2, 3, 4, 5, 6, 7])));
  await browser.drag(await byte(2), await byte(3));
  deepEqual((await readings()).u16, ["770", "515"]);
  await browser.press("ArrowRight", "Shift+ArrowRight");
  deepEqual((await readings()).u16, ["1284", "1029"]);
});

testBoth("an array is a table that sorts, and whose cells select", async (show) => {
  const { objects } = JSON.parse(decode(LEVEL, "--format", "json").stdout);
  const sorted = [...objects.keys()].sort((a, b) => objects[a].xpos - objects[b].xpos);
  const items = async () => (await browser.all(".table .offset")).map(Number);
  await show(LEVEL);
  await browser.click(".tabs button", "Table");
  await browser.click(".columns button", "xpos");
  deepEqual(await items(), sorted);
  await browser.press("Enter");
  deepEqual(
    (await items()).map((item) => objects[item].xpos),
    sorted.map((item) => objects[item].xpos).reverse(),
  );
  await browser.press("Enter");
  deepEqual(await items(), [0, 1, 2, 3, 4, 5]);
  await browser.click(".table .float", "140.0");
  equal(await path(), "objects[2].xpos");
  await browser.press("Escape", "2", "ArrowDown");
  equal(await path(), "objects[3].xpos");
  await browser.press("ArrowRight");
  deepEqual([await path(), await text(".table .current")], ["objects[3].ypos", objects[3].ypos.toFixed(1)]);
  await browser.click(".table .offset", "1");
  equal(await path(), "objects[1]");
});

testBoth("two columns are a plot whose points select their items", async (show) => {
  const types = { Root: { fields: { spots: "Spot[]" } }, Spot: { fields: { x: "s8", y: "s8", z: "s8" } } };
  await show("--schema", schema(types), save(Buffer.from([0, 0, 0, 10, 0, -10, -10, 5, 10, 7, -5, 3])));
  await browser.click(".tabs button", "Plot");
  await browser.press("Tab", "Tab", "ArrowDown");
  deepEqual(await browser.all(".pane select", "value"), ["x", "z"]);
  const { right, bottom } = await browser.locate("canvas");
  await browser.clickAt({ x: right - 30, y: bottom - 27 });
  equal(await path(), "spots[1]");
  await browser.press("ArrowLeft");
  equal(await path(), "spots[3]");
  await browser.press("Home");
  equal(await path(), "spots[2]");
});

testBoth("a picture zooms", async (show) => {
  await show("examples/data/heart.otex");
  await search("image");
  const width = async () => (await browser.all(".picture-frame img", "width"))[0];
  const fitted = await width();
  await browser.click(".tools button", "+");
  equal(await width(), 2 * fitted);
  await browser.press("-", "-");
  equal(await width(), fitted / 2);
  await browser.press("0");
  equal(await width(), fitted);
  const over = await browser.locate(".picture-frame");
  await browser.mouse("mouseWheel", over, { button: "none", modifiers: 2, deltaX: 0, deltaY: -100 });
  await browser.waitFor(`document.querySelector(".picture-frame img").width > ${fitted}`);
});

testBoth("a bit field shows its own bits, and its line of the schema", async (show) => {
  const fields = "format: a\ntypes:\n  A:\n    fields:\n      low: u16:3\n      middle: u16:7 # seven\n";
  await show("--schema", save(fields, ".yaml"), save(Buffer.from([0b10101_111, 0b111111_01])));
  await browser.click(".tree .name", "middle");
  deepEqual([await text(".bits"), (await browser.all(".bits .own")).join("")], ["1111110110101111", "0110101"]);
  match(await text(".schema-line"), /^\d+\.yaml:6 +middle: u16:7 # seven$/);
  await browser.press("ArrowUp");
  equal((await browser.all(".bits .own")).join(""), "111");
});

testBoth("integers are in hex or in decimal", async (show) => {
  await show("--schema", schema({ Root: { fields: { a: "s8", b: "u64" } } }), save(Buffer.alloc(9, 0xfe)));
  await browser.click("#base");
  deepEqual(await browser.all(".tree .value"), ["-0x2", "0xFEFEFEFEFEFEFEFE"]);
  await browser.press("x");
  deepEqual(await browser.all(".tree .value"), ["-2", "18374403900871474942"]);
});

testBoth("a field's bytes are saved as a file", async (show) => {
  await show(LEVEL);
  await search("objects[1]");
  const saved = join(folder, "objects_1_.bin");
  for (const ask of [() => browser.click(".tools button", "Save bytes"), () => browser.press("w")]) {
    await ask();
    for (let tries = 0; tries < 1000 && !existsSync(saved); tries++) await sleep(20);
    deepEqual(readFileSync(saved), readFileSync(LEVEL).subarray(0x40, 0x60));
    rmSync(saved);
  }
});

testBoth("the strip goes to a place in the file", async (show) => {
  await show(save(Buffer.alloc(100_000)));
  await browser.click(".strip");
  deepEqual(await offsets("cursor"), [50_000]);
  await browser.press("ArrowRight");
  deepEqual(await offsets("cursor"), [51_000]);
});
