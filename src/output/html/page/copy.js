// Taking the selection out of the page: as text, or as a file.
/* exported toJson, copySelection, saveSelection */

const LONGEST_COPIED = 16 << 20;
const LONGEST_SAVED = 1 << 30;
const TOO_LONG = "This page holds only the start of that value; `decode --get PATH` prints all of it";

/**
 * @param {Uint8Array} bytes
 * @param {string} separator
 */
function spellBytes(bytes, separator) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(separator);
}

/**
 * A text from its caption, in which it is quoted and escaped.
 * @param {Entry} entry
 * @returns {string}
 */
function unquote({ caption }) {
  if (!caption.text.endsWith('"')) throw new Error(TOO_LONG);
  return JSON.parse(caption.text.replace(/\\./g, (escape) => (escape === "\\x" ? "\\u00" : escape)));
}

/**
 * A value in the JSON form, from what a saved page has of it.
 * @param {Entry} entry
 * @param {Uint8Array[]} blocks
 * @returns {string}
 */
function toJson(entry, blocks, indent = "") {
  const { form, caption, place, length } = entry;
  /** @type {(open: string, parts: string[], close: string) => string} */
  const enclose = (open, parts, close) =>
    parts.length > 0
      ? `${open}\n${parts.map((it) => `${indent}  ${it}`).join(",\n")}\n${indent}${close}`
      : open + close;
  const inner = (/** @type {Entry} */ child) => toJson(child, blocks, `${indent}  `);
  const shown = [...entry.children()].filter((child) => child.form.shown || !form.shown);
  switch (form.kind) {
    case "integer":
    case "literal":
      return caption.text;
    case "float":
      return /\d/.test(caption.text) ? caption.text : JSON.stringify(caption.text);
    case "enum":
      return JSON.stringify(caption.text);
    case "flags": {
      const names = caption.text === "0" ? [] : caption.text.split(" | ");
      return `[${names.map((name) => (name.startsWith("0x") ? BigInt(name) : JSON.stringify(name))).join(", ")}]`;
    }
    case "text":
      return JSON.stringify(unquote(entry));
    case "raw":
    case "content": {
      const start = caption.text.replace(/[ …]/g, "");
      const stored =
        place && place.end - place.start === length && blocks[place.region].subarray(place.start, place.end);
      const whole = start.length === 2 * length ? start : stored && spellBytes(stored, "");
      if (typeof whole !== "string" || !whole.startsWith(start)) throw new Error(TOO_LONG);
      return `"${whole}"`;
    }
    case "reference":
      return `{"$ref": ${JSON.stringify(caption.text.replace("back to ", ""))}}`;
    case "error":
      return `{"$error": ${JSON.stringify(caption.text.replace("error: ", ""))}}`;
    case "array":
      return enclose("[", shown.map(inner), "]");
    default:
      return enclose(
        "{",
        shown.map((child) => `${JSON.stringify(child.name)}: ${inner(child)}`),
        "}",
      );
  }
}

/**
 * @param {Panel} panel
 * @param {number} most
 */
function selectedBytes({ source, range, entry }, most) {
  if (!range) throw new Error("This value has no bytes of its own");
  const size = range.end - range.start;
  if (entry?.isBytes && entry.length > size)
    throw new Error("These bytes lie in several pieces; `decode extract` joins them");
  if (size > most) throw new Error(`That takes at most ${most >> 20} MiB`);
  return source.bytes(range);
}

/**
 * @param {Panel} panel
 * @param {string} form `hex`, `value`, `path` or `JSON`. Bytes that are no field's have their text and their offset.
 */
async function copySelection(panel, form) {
  const { entry, source, range } = panel;
  const spell = async () => {
    if (form === "path") return entry?.path ?? source.spell(range ?? panel.cursor);
    if (form === "hex") return spellBytes(await selectedBytes(panel, LONGEST_COPIED), " ");
    if (!entry) {
      const bytes = await selectedBytes(panel, LONGEST_COPIED);
      return form === "JSON" ? `"${spellBytes(bytes, "")}"` : new TextDecoder().decode(bytes);
    }
    if (form === "JSON" || entry.hasChildren) return source.json(entry);
    return entry.isBytes || entry.form.kind === "text" ? JSON.parse(await source.json(entry)) : entry.text;
  };
  await navigator.clipboard.writeText(await spell());
  say(`Copied as ${form}`);
}

/** @param {Panel} panel */
async function saveSelection(panel) {
  const href = URL.createObjectURL(new Blob([await selectedBytes(panel, LONGEST_SAVED)]));
  const name = panel.entry?.path ?? `${panel.source.file.name}-${hex(panel.range?.start ?? 0)}`;
  Object.assign(element("a", ""), { href, download: `${name.replace(/[^\p{L}\p{N}_.-]+/gu, "_")}.bin` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
