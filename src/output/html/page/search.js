// Finds values by their path, name, type or text, and text and numbers in the bytes.
/* exported BYTES_AS_TEXT, parsePath, findPath, findValues, bytePatterns, findBytes */

/** @typedef {{ what: string, pattern: RegExp }} BytePattern */

/** It turns each byte into one character of its own, so that a regular expression can search bytes. */
const BYTES_AS_TEXT = new TextDecoder("windows-1252");

/**
 * The steps of a path such as `objects[3]["a b"].xpos`, or null if it is none.
 * @param {string} path
 * @returns {Step[] | null}
 */
function parsePath(path) {
  const rest = path
    .replace(/^_root(?=$|[.[])/, "")
    .replace(/^_\[/, "[")
    .replace(/^(?=[^.[])/, ".");
  const steps = [...rest.matchAll(/\.([\p{L}\p{N}_]+)|\[(\d+)\]|\["((?:[^"\\]|\\.)*)"\]/guy)];
  if (steps.map(([whole]) => whole).join("") !== rest) return null;
  return steps.map(([, name, number, quoted]) => name ?? (number ? Number(number) : quoted.replace(/\\(.)/g, "$1")));
}

/**
 * The value with this very path.
 * @param {Source} source
 * @param {string} path
 */
async function findPath(source, path) {
  const { rootPath } = source.outline;
  const route = path.startsWith(rootPath) ? parsePath(path.slice(rootPath.length)) : null;
  const found = route && (await source.follow(route));
  return found?.isExact ? found.entry : null;
}

/** @param {Iterable<number>} bytes */
function bytesPattern(bytes) {
  return BYTES_AS_TEXT.decode(Uint8Array.from(bytes)).replace(/./gs, (it) => `\\u${hex(it.charCodeAt(0), 4)}`);
}

/**
 * Matches a text in any letter case.
 * @param {string} text
 * @param {(letter: string) => Iterable<number>} encode
 */
function textPattern(text, encode) {
  const cases = (/** @type {string} */ letter) => [...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])];
  const letters = [...text].map((letter) => cases(letter).map((it) => bytesPattern(encode(it))));
  return new RegExp(letters.map((choices) => `(?:${choices.join("|")})`).join(""), "g");
}

/** @param {string} text */
function utf8(text) {
  return new TextEncoder().encode(text);
}

/**
 * Says whether a value's path ends in a part such as `[40].ypos`, `cts[4` or `objects[].x`.
 * @param {Outline} outline
 * @param {string} query In lower case.
 * @returns {(id: number) => boolean}
 */
function pathTest({ forms, formIds, indexes, parents }, query) {
  const parts = query.split(/(?=[.[])/).reverse();
  const names = forms.map(({ name }) => (name === null ? null : spellName(name).toLowerCase()));
  return (id) =>
    parts.every((part, at) => {
      if (id <= 0) return false;
      const name = names[formIds[id]];
      const step = name ?? (part === "[]" || part === "[*]" ? part : `[${indexes[id]}]`);
      id = parents[id];
      return at === 0 ? step.startsWith(part) : step.endsWith(part);
    });
}

/**
 * The values from `first` on that match, in tree order.
 * @param {Outline} outline
 * @param {number} first
 * @param {string} query
 */
function* findValues(outline, first, query) {
  const { count, formIds, textStarts } = outline;
  const lower = query.toLowerCase();
  const isFormMatch = outline.forms.map(({ name, type }) => `${name ?? ""}\t${type}`.toLowerCase().includes(lower));
  const isPathMatch = /[.[]/.test(query) ? pathTest(outline, lower) : null;
  const [texts, isTextMatch] = [BYTES_AS_TEXT.decode(outline.texts), new Uint8Array(count)];
  /** @type {(pattern: RegExp, accept: (id: number) => boolean) => void} */
  const mark = (pattern, accept) => {
    for (let id = 0, match; (match = pattern.exec(texts));) {
      while (textStarts[id + 1] <= match.index) id++;
      const isInside = pattern.lastIndex <= textStarts[id + 1];
      if (isInside && accept(id)) isTextMatch[id] = 1;
      pattern.lastIndex = textStarts[id + 1];
    }
  };
  mark(textPattern(query, utf8), () => true);
  const [, sign, digits] = /^(-?)(0x[\da-f]+)$/.exec(lower) ?? [];
  if (digits) {
    const decimal = `${sign}${BigInt(digits)}`;
    const isEqual = (/** @type {number} */ id) => {
      const { caption, form } = outline.entry(id);
      return form.kind === "enum" ? caption.note === decimal : [decimal, `${decimal}.0`].includes(caption.text);
    };
    mark(new RegExp(decimal, "g"), isEqual);
  }
  for (let id = first; id < count; id++) {
    if (isFormMatch[formIds[id]] || isTextMatch[id] || isPathMatch?.(id)) yield outline.entry(id);
  }
}

/**
 * The ways in which a query may be stored.
 * @param {string} query
 * @returns {BytePattern[]}
 */
function bytePatterns(query) {
  /** @type {[string, string][]} */
  const ways = [];
  const pairs = (/** @type {string} */ digits) => (digits.match(/[\da-f]{2}/gi) ?? []).map((it) => parseInt(it, 16));
  const number = /^0x([\da-f]+)$/i.exec(query)?.[1];
  if (number) {
    const bytes = pairs(number.length % 2 ? `0${number}` : number);
    ways.push(["big-endian", bytesPattern(bytes)], ["little-endian", bytesPattern(bytes.reverse())]);
  } else if (/^((0x|\\x)?[\da-f]{2}[\s,:]*)+$/i.test(query)) {
    ways.push(["hex", bytesPattern(pairs(query.replace(/0x/gi, " ")))]);
  }
  const units = (/** @type {string} */ letter) => letter.split("").map((it) => it.charCodeAt(0));
  ways.push(["text", textPattern(query, utf8).source]);
  if (/^[ -\xff]+$/.test(query)) ways.push(["Latin-1 text", textPattern(query, units).source]);
  if (query.length > 1) {
    ways.push(["UTF-16LE text", textPattern(query, (it) => units(it).flatMap((unit) => [unit, unit >> 8])).source]);
    ways.push(["UTF-16BE text", textPattern(query, (it) => units(it).flatMap((unit) => [unit >> 8, unit])).source]);
  }
  const distinct = ways.filter(([, source], at) => ways.findIndex((way) => way[1] === source) === at);
  return distinct.map(([what, source]) => ({ what, pattern: new RegExp(source, "g") }));
}

/**
 * The first matches that start before `end`, by offset.
 * @param {Uint8Array} bytes
 * @param {number} end
 * @param {BytePattern[]} patterns
 * @param {number} most
 */
function findBytes(bytes, end, patterns, most) {
  const text = BYTES_AS_TEXT.decode(bytes);
  const found = patterns.flatMap(({ what, pattern }) => {
    const matches = [];
    for (const match of text.matchAll(pattern)) {
      if (match.index >= end || matches.push({ what, start: match.index, end: match.index + match[0].length }) >= most)
        break;
    }
    return matches;
  });
  // Letters between zeros match in both byte orders, one byte apart. The aligned reading is the likely one.
  const wide = new Set(found.filter(({ what }) => what.startsWith("UTF-16")).map(({ start }) => start));
  const isShadow = (/** @type {number} */ start) => start % 2 === 1 && (wide.has(start - 1) || wide.has(start + 1));
  return found
    .filter(({ what, start }) => !(what.startsWith("UTF-16") && isShadow(start)))
    .sort((a, b) => a.start - b.start);
}
