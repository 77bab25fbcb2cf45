// The page's data, as `pack.rs` writes it, and its unpacking.
/* exported Usage, Numbers, inflate, Runs, firstWhere */

/**
 * @typedef {"integer" | "float" | "literal" | "enum" | "flags" | "text" | "raw" | "content" | "struct" | "picture"
 *   | "array" | "map" | "reference" | "error"} Kind `content` is bytes that hold a format which has not been opened.
 * @typedef {{ source: number, file: string, number: number, text: string }} SchemaLine
 * @typedef {{ shift: number, width: number, isBig: boolean }} Bits
 * @typedef {{ kind: Kind, doc: string, line: SchemaLine | null, bits: Bits | null, hasLength: boolean }} Traits
 * @typedef {Traits & { name: string | null, type: string, shown: boolean, isItem: boolean }} Form
 *   What many values have in common. An array's items have no name.
 * @typedef {{ id: number, name: string, size: number, share: string }} Region A file or an unpacked block.
 * @typedef {Region & { runs: string, runCount: number }} PackedRegion
 * @typedef {object} PackedOutline
 * @property {string} path The path of the first value.
 * @property {number} count
 * @property {[string | null, string, boolean, boolean, number][]} forms
 * @property {Traits[]} traits
 * @property {string} values
 * @property {string} texts
 * @property {PackedRegion[]} regions
 * @property {[number, number][]} references Values that lead back to one that holds them.
 * @property {[number, boolean][]} faults Each error once, and whether the data was cut off there.
 * @property {[number, string][]} pictures
 * @typedef {{ errors: number, warnings: number }} Counts
 * @typedef {{ name: string, about: string, counts: Counts, bytes: string[], outline: PackedOutline }} PackedFile
 * @typedef {{ region: number, start: number, end: number }} Place
 * @typedef {{ value: number | null, place: Place | null }} Side A change in one file, which may lack its value.
 * @typedef {{ kind: string, path: string, text: string, sides: Side[] }} Change
 * @typedef {{ files: PackedFile[], changes: { summary: string, list: Change[] } | null }} Packed
 */

/** What a run of bytes is to the schema. It is `unknown` where a file is too large to rule out that a field reads it. */
const Usage = Object.freeze({ unknown: -1, gap: 0, padding: 1, read: 2, overlap: 3 });

/** @param {string} base64 */
async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * The first index below `count` that passes `test`, given that all later ones do; else `count`.
 * @param {number} count
 * @param {(index: number) => boolean} test
 */
function firstWhere(count, test) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Reads LEB128 numbers. */
class Numbers {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.position = 0;
  }

  next() {
    let byte = this.bytes[this.position++];
    let number = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.position++];
      number += (byte & 127) * scale;
    }
    return number;
  }

  signed() {
    const number = this.next();
    return number % 2 ? -(number + 1) / 2 : number / 2;
  }
}

/** A region, split into runs by what reads them. */
class Runs {
  /**
   * @param {number} count
   * @param {Numbers} numbers
   */
  constructor(count, numbers) {
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.usages = new Uint8Array(count);
    /** The value that reads each run, or for a gap the one before it. */
    this.values = new Int32Array(count);
    /** @type {Map<number, number>} For an overlap, the other value that reads it. */
    this.others = new Map();
    for (let run = 0, end = 0, value = 0; run < count; run++) {
      this.starts[run] = end += numbers.next();
      this.ends[run] = end += numbers.next();
      this.usages[run] = numbers.next();
      this.values[run] = value += numbers.signed();
      if (this.usages[run] === Usage.overlap) this.others.set(run, numbers.next());
    }
  }

  /**
   * The first run that ends after an offset.
   * @param {number} offset
   */
  from(offset) {
    return firstWhere(this.ends.length, (run) => this.ends[run] > offset);
  }
}
