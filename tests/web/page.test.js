// Uses the pages of `--format html` as a person would.

import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import {
  LEVEL,
  browser,
  byte,
  decode,
  details,
  offsets,
  open,
  path,
  save,
  schema,
  search,
  shows,
  text,
} from "./pages.js";

function openDemo() {
  const types = {
    Root: {
      fields: {
        version: { type: "u8", valid: 2, doc: "Always 2" },
        count: { type: "u8", offset: 3 },
        nodes: "Node[count]*",
        low: { type: "u8", at: 5 },
      },
    },
    Node: { fields: { name: "char[4]", next: "Node*" } },
  };
  const data = Buffer.from("\x01??\x02\x08\0\0\0Ring\x08\0\0\0ring\0\0\0\0!", "latin1");
  return open("--schema", schema(types), save(data));
}

test("a field selects its bytes, and a byte its field", async () => {
  await open(LEVEL);
  await browser.click(".tree .name", "ypos");
  equal(await path(), "objects[0].ypos");
  deepEqual(await offsets("selected"), [0x2c, 0x2d, 0x2e, 0x2f]);

  await browser.click(`.byte[data-offset="${0xc9}"]`);
  equal(await path(), "objects[5].xpos");
  deepEqual(await browser.all('.tree [aria-selected="true"] .name'), ["xpos"]);
  deepEqual(await offsets("selected"), [0xc8, 0xc9, 0xca, 0xcb]);
});

test("pointers and references are links", async () => {
  await openDemo();
  await browser.click(".tree .name", "count");
  await browser.press("ArrowDown");
  deepEqual([await offsets("slot"), await offsets("cursor")], [[4, 5, 6, 7], [4]]);
  await browser.click(".tree a", "0x8");
  deepEqual(await offsets("cursor"), [8]);
  await browser.click(".tree a", "go there");
  equal(await path(), "nodes[0]");
});

test("docs show on hover", async () => {
  await openDemo();
  ok((await browser.all(".tree .row", "title")).includes("Always 2"));
});

test("gaps, overlaps and errors are marked, and keys go to them", async () => {
  await openDemo();
  deepEqual([await offsets("gap"), await offsets("overlap"), await offsets("error")], [[1, 2, 24], [5], [0]]);
  deepEqual(await browser.all(".heading button"), ["2 gaps", "1 overlap", "1 error"]);
  await browser.press("g");
  match(await details(), /No field reads these bytes · 2 bytes at 0x1/);
  await browser.press("g");
  deepEqual(await offsets("selected"), [24]);
  await browser.press("Shift+G");
  deepEqual(await offsets("selected"), [1, 2]);
  await browser.press("o");
  deepEqual([await path(), await text(".overlaps")], ["low", "Overlaps nodes"]);
  await browser.press("e");
  match(await details(), /^version = error: /);
});

test("search finds values, names, paths and offsets", async () => {
  await openDemo();
  await search("RING");
  equal(await path(), "nodes[0].name");
  await browser.press("Enter");
  deepEqual([await path(), await browser.all("#found")], ["nodes[1].name", ["2 of 2"]]);
  await browser.press("Shift+Enter");
  equal(await path(), "nodes[0].name");
  for (const [query, found] of [
    ["coun", "count"],
    ["nodes[1].next", "nodes[1].next"],
    ["@11", "nodes[1].name"],
  ]) {
    await search(query);
    equal(await path(), found);
  }
  await search("nothing");
  deepEqual(await browser.all("#found"), ["No match"]);
});

test("search starts when typing pauses", async () => {
  await openDemo();
  await browser.click("#search");
  await browser.type("RING");
  await shows("#found", "1 of 2");
  equal(await path(), "nodes[0].name");
});

test("the keyboard moves through the tree and the bytes", async () => {
  await open(LEVEL);
  await browser.press("End", "Home", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight");
  equal(await path(), "objects[0].type");
  await browser.press("ArrowLeft", "ArrowLeft", "ArrowDown");
  equal(await path(), "objects[1]");
  await browser.press("Tab", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight");
  deepEqual([await path(), await offsets("cursor")], ["objects[0].xrot", [0x22]]);
});

test("hostile text stays text", async () => {
  const hostile = `</script><!--<img src=x onerror="window.ran=1">{{script}}&amp;`;
  const fields = { texts: { type: "cstring[1]", name: "_", doc: hostile }, note: { value: 1, show: "texts[0]" } };
  await open("--schema", schema({ Root: { fields } }), save(`${hostile}\0`, "<img src=x onerror=ran=1>"));
  ok((await browser.all(".tree .name")).includes(hostile));
  ok((await browser.all(".tree .note")).includes(`(${hostile})`));
  deepEqual(await browser.all(".tree .text"), [JSON.stringify(hostile)]);
  await browser.press("ArrowDown");
  deepEqual(await browser.all(".doc"), [hostile]);
  match(await browser.evaluate("document.title"), /<img src=x/);
  deepEqual(await browser.evaluate("[document.querySelectorAll('img[src]').length, typeof ran]"), [0, "undefined"]);
});

test("pictures are drawn", async () => {
  const pixels = "pixels=examples/data/sunset-dxt1.pixels";
  await open("--schema", "ps3_texture", "--input", pixels, "examples/data/sunset-dxt1.dat");
  await search("image");
  await browser.idle();
  deepEqual(await browser.all('.tree [aria-selected="true"] .name'), ["image"]);
  await browser.waitFor(`document.querySelector(".picture-frame img").naturalWidth > 0`);
});

test("an unpacked block has its own bytes", async () => {
  await open("examples/data/particles-pc.bundle");
  await search("muVersion");
  match(await details(), /4 bytes at 0x30 in the zlib block at 0x/);
  deepEqual(await browser.all(".byte.selected"), ["03", "00", "00", "00"]);
});

test("it follows the system's colours, until told otherwise", async () => {
  await openDemo();
  const background = () => browser.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await browser.setScheme("dark");
  notEqual(await background(), light);
  await browser.press("t");
  equal(await background(), light);
});

test("an empty file and one of no known format have pages", async () => {
  await open(save(""));
  await browser.press("ArrowDown", "g", "Tab", "End");
  await open(save("abc"));
  deepEqual(await offsets("gap"), [0, 1, 2]);
});

test("a large file is reached to its end with few elements", async () => {
  const types = { Root: { fields: { rows: "Row[]" } }, Row: { fields: { id: "u32", rest: "bytes[252]" } } };
  await open("--schema", schema(types), save(Buffer.alloc(12 << 20)));
  await browser.evaluate(`document.querySelector(".bytes").scrollTop = 1e9`);
  await browser.idle();
  await browser.click(`.byte[data-offset="${(12 << 20) - 1}"]`);
  equal(await path(), "rows[49151].rest");
  ok((await browser.all("*", "id")).length < 2000);
});

test("a diff marks its changes in both files, whose items may have other numbers", async () => {
  const types = {
    Root: { fields: { _: "pad[1]", items: { type: "Item[]", key: "id" } } },
    Item: { fields: { id: "u8", level: "u8" } },
  };
  const [before, now] = [
    [0, 1, 10, 2, 20],
    [7, 9, 90, 1, 10, 2, 21],
  ].map((bytes) => save(Buffer.from(bytes)));
  await open("diff", "--schema", schema(types), before, now);
  deepEqual(await browser.all("#changes .name"), ["items[0]", "items[2].level", ""]);
  deepEqual(await offsets("differs"), [0, 4, 0, 1, 2, 6]);
  equal(await path(), "items[0]");
  deepEqual(await browser.all(".panel:first-child .altered", "style.left"), ["0%", "80%"]);
  const [left, right] = await browser.all(".panel", "getBoundingClientRect().toJSON()");
  deepEqual([right.left, right.top], [left.right, left.top]);
  await browser.press("n");
  equal(await path(), "items[1].level and items[2].level");
  deepEqual(await browser.all(".tree .change-changed .value"), ["20", "21"]);
  await browser.click("#changes .row", "bytes");
  deepEqual(await offsets("selected"), [0, 0]);
  await browser.click(".tree .change-changed .name");
  equal(await path(), "items[1].level and items[2].level");
});

test("in a narrow window the view follows the cursor, and nothing is cut", async () => {
  await browser.resize(640, 700);
  const level = Buffer.alloc(32 * 61);
  level.writeUInt32LE(60);
  await open("--schema", "sadx_set", save(level));
  await search("objects[40].ypos");
  await browser.press("Tab", "Escape", "Tab");
  for (const width of [640, 360]) {
    await browser.resize(width, 700);
    await browser.idle();
    await browser.idle();
    for (const offset of [0x52c, 0x52f]) await Promise.all([byte(offset), byte(offset, "letter")]);
    await browser.locate('.tree [aria-selected="true"] .value');
    await browser.locate(".details .path");
    await browser.locate(".status");
    const widths = await browser.all("html, .status, .scroller", "scrollWidth");
    ok(Math.max(...widths) <= width, `${widths}`);
  }
  await browser.press("End");
  await byte(level.length - 1);
  await browser.click(".tree .name", "ypos");
  await byte((await offsets("cursor"))[0]);
  await browser.clickAt(await byte((await offsets("cursor"))[0] + 4));
  equal(await text('.tree [aria-selected="true"] .name'), "zpos");
  await search("nothing");
  deepEqual(await browser.all("#found", "scrollWidth"), await browser.all("#found", "clientWidth"));
});

test("the panes can be dragged, and moved by keys", async () => {
  await open(LEVEL);
  for (const [pane, side, axis, key] of [
    ["hex", "offsetWidth", "x", "ArrowRight"],
    ["lower", "offsetHeight", "y", "ArrowDown"],
    ["dock", "offsetWidth", "x", "ArrowRight"],
  ]) {
    const size = async () => (await browser.all(`.${pane}`, side))[0];
    const [before, bar] = [await size(), await browser.locate(`[data-pane="${pane}"]`)];
    await browser.drag(bar, { ...bar, [axis]: bar[axis] - 50 });
    equal(await size(), before + 50);
    await browser.press(key);
    equal(await size(), before + 26);
  }
});

test("in a diff the other side shows the aligned item, or says that it has none", async () => {
  const old = readFileSync(LEVEL);
  const now = Buffer.concat([old.subarray(0, 32), Buffer.alloc(32, 1), old.subarray(32)]);
  now.writeUInt32LE(7);
  now.writeFloatLE(99, 32 * 5 + 12);
  await open("diff", "--schema", "sadx_set", LEVEL, save(now));
  match(await text(".heading h2"), /^Old: SET0100S.BIN,New: \d+$/);
  await browser.click("#changes .name", "ypos");
  equal(await path(), "objects[3].ypos and objects[4].ypos");
  await browser.click(".panel:last-child .tree .change-changed .name", "ypos");
  await browser.press("ArrowUp");
  equal(await path(), "objects[3].xpos and objects[4].xpos");
  await search("objects[0].xpos");
  match(await details(), /^objects\[0\].xpos is not in this file/);
  await browser.click("#changes .row", "added");
  deepEqual(await browser.all(".panel:first-child .selected"), []);
  await browser.click(".panel:first-child .byte.cursor");
  await browser.press("ArrowDown", "ArrowDown");
  equal(await path(), "objects[4].xpos and objects[5].xpos");
});

test("search lists what it finds in values, paths and bytes", async () => {
  const fields = { size: "u16", school: "char[8]", rows: "Row[42]", rest: "bytes[]" };
  const rest = [Buffer.alloc(40), Buffer.from("Needle\xde\xad\xbe\xef", "latin1"), Buffer.from("Wide", "utf16le")];
  const data = Buffer.concat([Buffer.from("\xd0\x61", "latin1"), Buffer.from("ÉCOLE\0\0"), Buffer.alloc(42), ...rest]);
  await open("--schema", schema({ Root: { fields }, Row: { fields: { ypos: "u8" } } }), save(data));
  for (const [query, found] of [
    ["0x61d0", "size"],
    ["école", "school"],
    ["[40].ypos", "rows[40].ypos"],
    ["ws[41].y", "rows[41].ypos"],
    ["needle", "0x5C"],
    ["de ad BE ef", "0x62"],
    ["0xefbeadde", "0x62"],
    ["wide", "0x66"],
  ]) {
    await search(query);
    deepEqual(await browser.all("#results .name"), [found], query);
  }
  deepEqual(await offsets("selected"), [0x66, 0x67, 0x68, 0x69, 0x6a, 0x6b, 0x6c, 0x6d]);
  await search("rows[].ypos");
  await browser.click("#results .row", "rows[2]");
  deepEqual([await path(), await text("#found")], ["rows[2].ypos", "3 of 42"]);
  await browser.press("End");
  equal(await path(), "rows[41].ypos");
});

test("Back returns from a pointer, and each field has an address", async () => {
  const page = await openDemo();
  await browser.click(".tree a", "0x8");
  await browser.go(-1);
  deepEqual([await path(), await offsets("cursor")], ["nodes", [4]]);
  await search("nodes[0].next");
  await browser.press("Escape", "Enter");
  equal(await path(), "nodes[0]");
  await browser.go(-1);
  equal(await path(), "nodes[0].next");
  await browser.press("ArrowUp");
  await browser.waitFor(`location.hash === "#nodes[0].name"`);
  await browser.reload();
  equal(await path(), "nodes[0].name");
  await browser.open(page, "#nodes[1].name");
  equal(await path(), "nodes[1].name");
  await browser.open(page, "#@2-4");
  deepEqual(await offsets("selected"), [2, 3, 4]);
  await browser.open(page, "#gone%");
  equal(await text("#message"), "gone% is not in this file");
});

test("a range of bytes is selected by dragging or with Shift, and outlasts a scroll", async () => {
  await open(save(Buffer.from(Array.from({ length: 4096 }, (_, at) => at))));
  await browser.drag(await byte(0x0e), await byte(0x11));
  equal(await text(".status"), "Offset 0x11 (17) · 0xE to 0x11, 4 bytes (0x4)");
  equal(await browser.evaluate("`${getSelection()}`"), "");
  await browser.evaluate(`document.querySelector(".bytes").scrollTop = 2000`);
  await browser.waitFor(`!document.querySelector(".byte.selected")`);
  await browser.click(".tools button", "hex");
  equal(await browser.clipboard(), "0e 0f 10 11");
  await search("@41");
  await browser.press("Escape", "Tab", "Shift+ArrowRight", "Shift+ArrowRight", "c");
  equal(await browser.clipboard(), "ABC");
  await browser.press("Shift+ArrowUp", "Ctrl+c");
  match(await browser.clipboard(), /^33 34 .* 41$/);

  const from = await byte(0x41);
  await browser.drag(from, { x: from.x, y: 700 }, () =>
    browser.waitFor(`!document.querySelector('[data-offset="65"]')`),
  );
  match(await text(".status"), /· 0x41 to 0x\w\w1,/);
});

test("a value is copied as the command prints it", async () => {
  for (const file of [LEVEL, "examples/data/particles-pc.bundle", "examples/data/room.wad"]) {
    await open(file);
    await browser.press("j");
    deepEqual(JSON.parse(await browser.clipboard()), JSON.parse(decode(file, "--format", "json").stdout), file);
  }
  await open(LEVEL);
  await search("objects[2].ypos");
  await browser.press("Escape");
  const forms = [
    ["value", "c", "12.5"],
    ["hex", "h", "00 00 48 41"],
    ["JSON", "j", "12.5"],
    ["path", "p", "objects[2].ypos"],
  ];
  for (const isByKey of [true, false]) {
    for (const [form, key, copied] of forms) {
      await (isByKey ? browser.press(key) : browser.click(".tools button", form));
      equal(await browser.clipboard(), copied);
    }
  }
});

test("the columns have a header, an overlap names both fields, and a block's offsets are marked", async () => {
  await openDemo();
  match(await text(".hex .columns"), /^offset +000102.*0F0123456789ABCDEF$/);
  await browser.click(".next-overlap");
  deepEqual([await path(), await text(".overlaps")], ["low", "Overlaps nodes"]);
  await browser.click(".overlaps button");
  deepEqual([await path(), await text(".overlaps")], ["nodes", "Overlaps low"]);

  await open("examples/data/particles-pc.bundle");
  await search("muVersion");
  match(await text('.tree [aria-selected="true"] .offset'), /^\+0*30$/);
  match(await text(".status"), /^Offset 0x30 \(48\) in the zlib block at 0x/);
});

test("a pointer's bar names the block of the pointer, and that of its target", async () => {
  const types = {
    Root: { fields: { inner: { type: "Inner", codec: "zlib" } } },
    Inner: { fields: { next: "u8*", last: "u8" } },
  };
  await open("--schema", schema(types), save(deflateSync(Buffer.from([4, 0, 0, 0, 7]))));
  await search("inner.next");
  match(await details(), /1 byte at 0x4 in the zlib block at 0x0 · pointer at 0x0 in the zlib block at 0x0/);
});

test("a cut file marks the cut, counts errors as the command does, and shows no folders", async () => {
  for (const [file, size] of [
    [LEVEL, 0x8e],
    ["examples/data/garage-pc.bndl", 300],
    ["examples/data/room.wad", 100],
  ]) {
    const cut = save(readFileSync(file).subarray(0, size), `-${basename(file)}`);
    const args = file === LEVEL ? ["--schema", "sadx_set", cut] : [cut];
    const page = await open(...args);
    const errors = decode(...args, "--format", "none").stderr.match(/^ *(×|error)/gm).length;
    match(await text(".next-error"), new RegExp(`^${errors} error`), file);
    await browser.press("Tab", "End");
    match(await text(".bytes .end"), /the data ends in/, file);
    deepEqual(await offsets("error"), [], file);
    if (file === LEVEL) deepEqual(await offsets("cut"), [0x8c, 0x8d]);
    await browser.click(".next-error");
    match(await details(), /error: .*the data ends/, file);
    ok(!readFileSync(page, "utf8").includes(dirname(cut)));
  }
});
