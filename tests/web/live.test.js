// Uses the page of `decode open` as a person would.

import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import {
  LEVEL,
  browser,
  byte,
  decode,
  details,
  folder,
  live,
  offsets,
  path,
  save,
  schema,
  search,
  shows,
  text,
} from "./pages.js";

const PAIRS = `# Pairs of bytes
format: pairs
types:
  Root:
    fields:
      pairs: Pair[60]   # all of them
  Pair:
    fields:
      a: u8
      b: u8
`;

const counting = (length) => Buffer.from(Array.from({ length }, (_, at) => at));
const selectedValue = () => text('.tree [aria-selected="true"] .value');
const read = (file) => readFileSync(file, "utf8");

/** Opens a file of pairs, and sets `pairs[0].b` to 99 without saving. Gives the file and its schema. */
async function withPendingEdit() {
  const [data, yaml] = [save(counting(120)), save(PAIRS, ".yaml")];
  await live(data, "--schema", yaml);
  await search("pairs[0].b");
  await browser.press("Escape", "F2");
  await browser.type("99");
  await browser.press("Enter");
  return [data, yaml];
}

test("saving the schema or the data updates the page, which keeps its place", async () => {
  const [yaml, data] = [save(PAIRS, ".yaml"), save(counting(130))];
  await live(data, "--schema", yaml);
  await search("pairs[41].a");
  await search("pairs[40].a");
  await browser.click(".tree .name", "b");
  const rows = await browser.all(".tree .name");

  writeFileSync(yaml, PAIRS.replace("b: u8", "b: s8"));
  await shows(".schema-line", "b: s8");
  // As some programs save: the file is empty for a while, and then replaced.
  truncateSync(data);
  await shows(".next-error", "error");
  renameSync(save(Buffer.alloc(130, 0xff)), data);
  await shows(".details", "= -1");
  deepEqual([await path(), await offsets("selected"), await text(".byte.selected")], ["pairs[40].b", [81], "ff"]);
  deepEqual([await browser.all(".tree .name"), await text("#results .name")], [rows, "pairs[40].a"]);
});

test("a schema's mistake shows at its line, beside the last good tree", async () => {
  const yaml = save(PAIRS, ".yaml");
  await live(save(counting(120)), "--schema", yaml);
  await search("pairs[2].b");
  await browser.press("Escape", "4");
  match(await text('.schema [aria-selected="true"]'), /^10 +b: u8$/);
  writeFileSync(yaml, PAIRS.replace("a: u8", "a: u9x"));
  await shows("#problems", ".yaml:9: ");
  match(await text(".mistake"), /^ 9 +a: u9x← .*u9x/);
  equal(await selectedValue(), "5");
  writeFileSync(yaml, PAIRS);
  await browser.waitFor(`document.querySelector("#problems").hidden`);
});

test("a schema that is newly imported is watched too", async () => {
  const [yaml, imported] = [save(PAIRS, ".yaml"), join(folder, "other.yaml")];
  writeFileSync(imported, PAIRS.replace("format: pairs", "format: other").replace("a: u8", "first: u8"));
  await live(save(counting(120)), "--schema", yaml);
  writeFileSync(yaml, "format: a\nimports: [other]\ntypes:\n  A:\n    fields:\n      pair: other.Pair\n");
  await shows(".tree .row", "first");
  writeFileSync(imported, read(imported).replace("first: u8", "first: u9x"));
  await shows(".mistake", "first: u9x");
});

test("it starts with a schema that has a mistake, and says when the program has stopped", async () => {
  const yaml = save(PAIRS.replace("a: u8", "a: [u8"), ".yaml");
  const server = await live(save(counting(120)), "--schema", yaml);
  await browser.locate(".mistake .offset");
  writeFileSync(yaml, PAIRS);
  await shows(".tree .name", "pairs");
  server.kill();
  await shows("#problems", "has stopped");
});

test("a file of a gigabyte is browsed and tabulated in little memory", async () => {
  const types = { Root: { fields: { rows: "Row[]" } }, Row: { size: 32, fields: { id: "u32", name: "char[24]" } } };
  const data = save("");
  truncateSync(data, 2 ** 30 - 32);
  appendFileSync(data, Buffer.from("\x07\0\0\0last".padEnd(32, "\0")));
  const server = await live(data, "--schema", schema(types));
  await browser.press("ArrowDown", "ArrowRight", "End", "ArrowRight", "ArrowDown", "ArrowDown");
  deepEqual([await path(), await selectedValue()], ["rows[33554431].name", '"last"']);
  await browser.clickAt(await byte(2 ** 30 - 64));
  equal(await path(), "rows[33554430].id");
  ok((await offsets("gap")).includes(2 ** 30 - 1));
  await browser.click(".strip");
  equal(await path(), "rows[16777216].id");
  await search("rows[20000000].name");
  await browser.click(".tabs button", "Table");
  match(await text('.table [aria-selected="true"]'), /^20000000/);
  const peak = Number(/VmHWM:\s*(\d+)/.exec(read(`/proc/${server.pid}/status`))[1]);
  ok(peak < 100_000, `${peak} kB`);
});

test("a file with too many values to fetch at once is searched, checked, sorted and edited", async () => {
  const types = {
    Root: { fields: { rows: "Row[]" } },
    Row: { size: 6, fields: { id: "u32", flag: { type: "u8", valid: 0 } } },
  };
  const data = Buffer.alloc(6 * 40_000);
  for (let row = 0; row < 40_000; row++) data.writeUInt32LE(100_000 + row, 6 * row);
  data[6 * 30_000 + 4] = 1;
  await live(save(data), "--schema", schema(types));
  await shows(".next-gap", "40,000 gaps");
  await browser.press("e");
  equal(await path(), "rows[30000].flag");
  await search("139998");
  deepEqual(await browser.all("#results .name"), ["rows[39998].id"]);
  await browser.press("Escape", "F2");
  await browser.type("5");
  await browser.press("Enter");
  deepEqual([await path(), await selectedValue()], ["rows[39998].id", "5"]);
  await browser.click(".tabs button", "Table");
  await browser.click(".columns button", "id");
  deepEqual((await browser.all(".table .offset")).slice(0, 2), ["39998", "0"]);
});

async function addField(range, name, type) {
  await search(range);
  await browser.press("Escape", "a");
  await browser.type(name);
  await browser.press("Tab");
  await browser.type(type);
  await browser.press("Enter");
}

test("an unknown file is taken to a schema with no gaps in the page alone", async () => {
  const row = (id) => Buffer.from([id, 0, 0, 0, 0, 0, 0x20 + id, 0x41]);
  const data = save(Buffer.concat([Buffer.from("SAVE\x03\0\0\0"), row(1), row(2), row(3), Buffer.from("the end\0")]));
  await live(data);
  await browser.locate(".obstacle", "Select some bytes");
  await browser.drag(await byte(0), await byte(3));
  await browser.click(".field-name");
  await browser.type("tag");
  await browser.click(".field-type");
  await browser.type("char[4]");
  await browser.click("form button", "Add to the schema");
  deepEqual([await path(), await selectedValue()], ["tag", '"SAVE"']);
  equal(await text("#message"), `Added \`tag\` to \`Root\`. Started ${data}.yaml`);
  await addField("@4-7", "count", "");
  await addField("@8-F", "rows", "Row[count]");
  await addField("@C-F", "height", "f32");
  await addField("@8-B", "id", "u32");
  await browser.press("g", "a");
  await browser.type("note");
  await browser.press("Tab");
  await browser.type("cstring");
  await browser.press("Enter");
  deepEqual([await text(".share"), await text(".next-gap")], ["100% covered", ""]);
  match(
    decode("--schema", `${data}.yaml`, data, "--gaps").stdout,
    /40 of 40 bytes covered \(100%\); no gaps; no overlaps/,
  );
  equal(decode("--schema", `${data}.yaml`, data, "--get", "rows[2].id").stdout, "3\n");
});

/** Types over some words in the schema's editor. */
async function retype(old, typed) {
  const start = (await browser.all("textarea", "value"))[0].indexOf(old);
  ok(start >= 0, old);
  await browser.evaluate(`document.activeElement.setSelectionRange(${start}, ${start + old.length})`);
  await browser.type(typed);
}

test("a big-endian table with bit fields and a pool of names is worked out in the page alone", async () => {
  const hex = "504f4f4c 0002 0000 00000014 0000 21 00 0004 43 00 626f7700 72696e6700";
  const data = save(Buffer.from(hex.replaceAll(" ", ""), "hex"));
  await live(data);
  await addField("@0-3", "tag", "");
  equal(await selectedValue(), '"POOL"');
  await browser.press("s");
  await retype("\n\ntypes", "\nendian: big\n\ntypes");
  await browser.press("Ctrl+s", "Escape");
  // A click in a gap says where the field starts.
  await browser.clickAt(await byte(8));
  await browser.click(".field-name");
  await browser.type("pool");
  await browser.click(".field-type");
  await browser.type("{type: u32, show: hex}");
  await browser.press("Enter");
  await addField("@4-5", "count", "");
  await addField("@6-7", "_", "pad[2]");
  await addField("@C-F", "rows", "Row[count]");
  deepEqual(await offsets("selected"), [12, 13, 14, 15]);
  await addField("@C-D", "name", "{type: char*, width: u16, base: _root.pool, none: 0xFFFF}");
  await addField("@E", "low", "u8:4");
  await addField("@E", "high", "u8:4");
  await addField("@F", "_", "pad[1]");
  const decoded = (...args) => decode("--schema", `${data}.yaml`, data, ...args).stdout;
  match(decoded("--gaps"), /29 of 29 bytes covered .*no gaps; no overlaps/);
  deepEqual(JSON.parse(decoded("--get", "rows", "--format", "json")), [
    { name: "bow", low: 1, high: 2 },
    { name: "ring", low: 3, high: 4 },
  ]);
});

test("the schema's text is edited in the page, where a mistake is not written", async () => {
  const before = PAIRS.replaceAll("\n", "\r\n");
  const yaml = save(before, ".yaml");
  await live(save(counting(120)), "--schema", yaml);
  await browser.click(".tabs button", "Schema");
  await browser.click(".tools button", "Edit schema");
  await retype("a: u8", "first: u9x");
  await browser.click(".tools button", "Apply");
  match(await text(".schema-editor .error"), /^Line 9: .*u9x/);
  equal(read(yaml), before);
  await retype("u9x", "s8");
  await browser.click(".tools button", "Apply");
  equal(read(yaml), before.replace("a: u8", "first: s8"));
  await browser.click(".tools button", "Close");
  await browser.click("header button", "Undo");
  equal(read(yaml), before);

  await search("pairs[1].b");
  await browser.press("Escape", "s", "Enter");
  await browser.type("sum: { value: a + b }");
  await browser.press("Ctrl+s", "Escape", "Escape", "ArrowDown");
  deepEqual([await path(), await selectedValue()], ["pairs[1].sum", "5"]);
});

test("the schema's editor mends a broken file, and overwrites no other program's change", async () => {
  const yaml = save(PAIRS.replace("a: u8", "a: u9x"), ".yaml");
  await live(save(counting(120)), "--schema", yaml);
  await browser.doubleClick(".mistake .offset");
  await retype("u9x", "u8");
  await browser.press("Ctrl+s");
  deepEqual([read(yaml), await browser.all("#problems", "hidden")], [PAIRS, [true]]);
  await retype("a: u8", "mine: u8");
  const theirs = PAIRS.replace("pairs: ", "theirs: ");
  writeFileSync(yaml, theirs);
  await shows(".tree .name", "theirs");
  await browser.press("Ctrl+s");
  match(await text(".schema-editor .error"), /has changed since you began/);
  equal(read(yaml), theirs);
  match((await browser.all("textarea", "value"))[0], /mine: u8/);
});

test("markup in a file's name, its data, its schema and their errors stays text in every view", async () => {
  const markup = "<img src=x onerror=ran=1>";
  const fields = `      rows: { type: "Row[2]", doc: "${markup}" } # </textarea>${markup}\n`;
  const good = `format: a\ntypes:\n  A:\n    fields:\n${fields}  Row: { fields: { text: cstring } }\n`;
  const yaml = save(good, `${markup}.yaml`);
  await live(save(`${markup}\0`.repeat(2), markup), "--schema", yaml);
  await search("onerror");
  await shows("#results .row", markup);
  await browser.press("Escape", "F2");
  await browser.type(`${markup}!`);
  await browser.press("Enter");
  for (const tab of ["Inspector", "Table", "Schema", "Scan", "Changes"]) {
    await browser.click(".tabs button", tab);
    await shows(".pane:not([hidden])", markup);
  }
  writeFileSync(yaml, good.replace("text:", `${markup}:`));
  await shows("#problems", markup);
  await browser.press("Escape", "s");
  deepEqual(await browser.evaluate("[document.querySelectorAll('img[src]').length, typeof ran]"), [0, "undefined"]);
});

test("a field is added with the comments and the layout untouched, and taken out again", async () => {
  const before = PAIRS.replaceAll("\n", "\r\n");
  const yaml = save(before, ".yaml");
  await live(save(counting(124)), "--schema", yaml);
  await addField("@78-7B", "sum", "u33");
  match(await text(".outcome"), /u33/);
  equal(read(yaml), before);
  await browser.click(".tree .name", "_root");
  await browser.reload();
  await addField("@78-7B", "sum", "u32be");
  equal(read(yaml), before.replace("them\r\n", "them\r\n      sum: u32be\r\n"));
  await browser.press("Ctrl+z");
  equal(read(yaml), before);
});

test("what `infer` suggests for a range is shown, and accepted", async () => {
  const data = save(Buffer.concat([counting(120), readFileSync(LEVEL).subarray(32), readFileSync(LEVEL).subarray(32)]));
  const yaml = save(PAIRS, ".yaml");
  await browser.resize(640, 720);
  await live(data, "--schema", yaml);
  await browser.click(".next-gap");
  await browser.click("form button", "Suggest");
  match(await text(".outcome pre"), /gap_78:/);
  const [lines, pane] = await Promise.all(
    [".outcome pre", ".scroller"].map(async (it) => (await browser.all(it, "getBoundingClientRect().toJSON()"))[0]),
  );
  ok(lines.top + 66 < pane.bottom, "its first lines are in view");
  equal(read(yaml), PAIRS);
  await browser.click(".outcome button", "Accept");
  match(await path(), /^gap_78/);
  const accepted = read(yaml);
  await browser.click("header button", "Undo");
  await browser.press("g", "a", "Tab", "Tab", "Tab", "Enter", "Enter");
  equal(read(yaml), accepted);
  ok(PAIRS.split("\n").every((line) => read(yaml).includes(line)));
});

test("a bundled schema is not written to", async () => {
  await live(LEVEL);
  await browser.click(".tree .name", "objectnum");
  await browser.click(".tools button", "Add field");
  match(await text(".obstacle"), /decode list NAME > mine.yaml/);
  await browser.press("s");
  match(await text("#message"), /cannot be edited/);
});

test("what `scan` finds is marked on the strip", async () => {
  const stream = deflateSync("the same words again, ".repeat(200) + counting(200).toString("hex"));
  await live(save(Buffer.concat([Buffer.alloc(512), stream, Buffer.alloc(512)])));
  await shows(".finding", "zlib");
  await browser.click(".finding", "zlib");
  match(await details(), new RegExp(`${stream.length} bytes at 0x200`));
  await browser.press("Shift+F", "f");
  match(await details(), /bytes at 0x200/);
});

test("values are edited in place, undone, shown as a diff and saved as `set` saves them", async () => {
  const [data, expected] = [save(readFileSync(LEVEL), "SET.BIN"), save("")];
  decode("set", LEVEL, "objects[0].ypos=7.5", "objects[0].type=Spring", "-o", expected);
  await live(data, "--schema", "sadx_set");
  await browser.doubleClick(".tree .name", "ypos");
  await browser.type("7.5");
  await browser.press("Enter", "ArrowUp", "F2");
  await browser.type("_ + 1");
  await browser.press("Enter");
  match(await text(".pending"), /objects\[0\].xpos .*\n.*objects\[0\].ypos .* → 7.5/);
  await browser.click("header button", "Undo");
  ok(!(await text(".pending")).includes("xpos"));
  deepEqual([await offsets("differs"), await text(".tree .change-changed .name")], [[0x2c, 0x2d, 0x2e, 0x2f], "ypos"]);

  await search("objects[0].type");
  await browser.press("Escape", "Enter");
  await browser.type("Sprung");
  await browser.press("Enter");
  match(await text("#message"), /Sprung/);
  await browser.press("Escape", "F2");
  await browser.type("Spring");
  await browser.press("Enter");
  deepEqual([readFileSync(data), existsSync(`${data}.bak`)], [readFileSync(LEVEL), false]);
  await browser.press("Ctrl+s");
  deepEqual([readFileSync(data), readFileSync(`${data}.bak`)], [readFileSync(expected), readFileSync(LEVEL)]);
  deepEqual(await browser.all("header button:disabled"), ["Undo", "Save"]);
  deepEqual(await offsets("differs"), []);

  await browser.press("F2");
  await browser.type("Ring");
  await browser.press("Ctrl+s");
  equal(decode("--schema", "sadx_set", data, "--get", "objects[0].type").stdout, "Ring\n");
});

test("edited text stays text, and an edit reads no other file", async () => {
  const [data, other] = [save("old\0ab"), save("xy")];
  await live(data, "--schema", schema({ Root: { fields: { name: "cstring", raw: "bytes[2]" } } }));
  const typed = '_ + "<img src=x onerror=ran=1>\\';
  await browser.click(".tree .name", "name");
  await browser.click(".tools button", "Edit");
  await browser.type(typed);
  await browser.press("Enter", "ArrowDown", "F2");
  await browser.type(`@${other}`);
  await browser.press("Enter");
  notEqual(await text("#message.error"), "");
  await browser.click("header button", "Save");
  equal(read(data), `${typed}\0ab`);
  equal(await browser.evaluate("typeof ran"), "undefined");
});

test("pending edits are discarded, or carried over to a file that another program has changed", async () => {
  const data = save(counting(120));
  await live(data, "--schema", save(PAIRS, ".yaml"));
  for (const isDiscarded of [true, false]) {
    await search("pairs[0].b");
    await browser.press("Escape", "F2");
    await browser.type("99");
    await browser.press("Enter");
    if (isDiscarded) await browser.click(".tools button", "Discard");
    equal(await selectedValue(), isDiscarded ? "1" : "99");
  }
  writeFileSync(data, Buffer.alloc(120, 7));
  await shows(".pending", "7 → 99");
  match(await text("#message"), /^Another program has changed/);
  await browser.press("Ctrl+s");
  deepEqual([...readFileSync(data).subarray(0, 3)], [7, 99, 7]);
});

test("a pending edit of a field that has been renamed is named as the cause, and is not saved", async () => {
  const [data, yaml] = await withPendingEdit();
  writeFileSync(yaml, PAIRS.replace("b: u8", "c: u8"));
  await shows("#problems", "a pending edit no longer applies: `Pair` has no field `b`");
  await browser.press("Ctrl+s");
  deepEqual(readFileSync(data), counting(120));
  await browser.click(".tools button", "Discard");
  deepEqual(await browser.all("#problems", "hidden"), [true]);
});

test("pending edits outlast a file that is gone for a while, and a mistake in the schema", async () => {
  const [data, yaml] = await withPendingEdit();
  for (const [spoil, words, mend] of [
    [() => renameSync(data, `${data}.away`), "cannot read", () => renameSync(`${data}.away`, data)],
    [() => writeFileSync(yaml, PAIRS.replace("u8", "u9x")), "u9x", () => writeFileSync(yaml, PAIRS)],
  ]) {
    spoil();
    await shows("#problems", words);
    await browser.press("Ctrl+s");
    match(await text("#message.error"), /do not load/);
    mend();
    await browser.waitFor(`document.querySelector("#problems").hidden`);
    deepEqual([await text("#message"), readFileSync(data)], ["", counting(120)]);
  }
  await browser.click("header button", "Save");
  deepEqual([...readFileSync(data).subarray(0, 3)], [0, 99, 2]);
});

test("bytes that hold a format open on a click or on Enter", async () => {
  const wad = readFileSync("examples/data/room.wad");
  const part = { type: `bytes[${wad.length}]`, holds: "auto" };
  await live(
    save(Buffer.concat([wad, wad, Buffer.from("??")])),
    "--schema",
    schema({ Root: { fields: { a: part, b: part, c: { type: "bytes[]", holds: "auto" } } } }),
  );
  await browser.click(".tree a", "open");
  await browser.press("ArrowDown");
  match(await path(), /^a\./);
  await browser.press("End", "Enter");
  match(await text("#message"), /no format that is known/);
  await browser.press("ArrowUp", "Enter", "ArrowDown");
  match(await path(), /^b\./);
});
