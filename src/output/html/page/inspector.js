// The bytes at the cursor, or at the start of a range that the user has selected, read as every type.
/* exported Inspector, readUnsigned */

/** @typedef {[type: string, size: number, read: (bytes: Uint8Array, isBig: boolean) => string | Node]} Reading */

const INSPECTED_BYTES = 64;
const NO_READING = "–";

/**
 * @param {Uint8Array} bytes
 * @param {boolean} isBig
 */
function readUnsigned(bytes, isBig) {
  return (isBig ? bytes : bytes.toReversed()).reduce((number, byte) => (number << 8n) | BigInt(byte), 0n);
}

/**
 * An IEEE 754 number, as the shortest text that gives it back.
 * @param {bigint} bits
 * @param {number} exponentBits
 * @param {number} fractionBits
 * @param {boolean} [hasLeadingOne] Whether the fraction holds its leading one, as that of an `f80` does.
 */
function spellFloat(bits, exponentBits, fractionBits, hasLeadingOne = false) {
  const precision = fractionBits - Number(hasLeadingOne);
  const fraction = BigInt.asUintN(fractionBits, bits);
  const exponent = Number(BigInt.asUintN(exponentBits, bits >> BigInt(fractionBits)));
  const sign = bits >> BigInt(exponentBits + fractionBits) ? "-" : "";
  if (exponent === 2 ** exponentBits - 1) return BigInt.asUintN(precision, fraction) ? "NaN" : `${sign}Infinity`;
  const scale = 2 ** (Math.max(exponent, 1) - (2 ** (exponentBits - 1) - 1));
  const significand = Number(fraction) / 2 ** precision + Number(exponent > 0 && !hasLeadingOne);
  const number = significand && significand * scale;
  if (significand !== 0 && (number === 0 || number === Infinity)) return "beyond an f64";
  // Below a power of two, floats lie twice as close.
  const tolerance = scale / 2 ** (precision + (fraction === 0n ? 2 : 1));
  let shortest = number;
  for (let digits = 9; digits > 0 && precision < 52; digits--) {
    const rounded = Number(number.toPrecision(digits));
    if (Math.abs(rounded - number) < tolerance) shortest = rounded;
  }
  return sign + `${shortest}`.replace(/^\d+$/, "$&.0");
}

/** @param {number} milliseconds Since 1970, in UTC. */
function spellDate(milliseconds) {
  const date = new Date(milliseconds);
  const year = date.getUTCFullYear();
  return year >= 1 && year <= 9999 ? date.toISOString().slice(0, 19).replace("T", " ") : NO_READING;
}

/** @param {number} bits The date in the upper half, and the time in the lower. */
function spellDosTime(bits) {
  const field = (/** @type {number} */ shift, /** @type {number} */ width) => (bits >>> shift) & (2 ** width - 1);
  const parts = [1980 + field(25, 7), field(21, 4), field(16, 5), field(11, 5), field(5, 6), 2 * field(0, 5)];
  const text = spellDate(Date.UTC(parts[0], parts[1] - 1, ...parts.slice(2)));
  return `${text.split(/\D/).map(Number)}` === `${parts}` ? text : NO_READING;
}

/**
 * An integer of 7 bits to a byte.
 * @param {Uint8Array} bytes
 * @param {boolean} isBig
 * @param {boolean} isSigned
 */
function spellVarint(bytes, isBig, isSigned) {
  const groups = bytes.subarray(0, bytes.subarray(0, 10).findIndex((byte) => byte < 128) + 1);
  const number = (isBig ? groups : groups.toReversed()).reduce((sum, byte) => (sum << 7n) | BigInt(byte & 127), 0n);
  if (groups.length === 0) return NO_READING;
  return Display.integer(`${isSigned ? BigInt.asIntN(7 * groups.length, number) : number}`);
}

/**
 * Up to the first NUL.
 * @param {Uint8Array} bytes
 * @param {string} encoding
 */
function spellText(bytes, encoding) {
  return JSON.stringify(new TextDecoder(encoding).decode(bytes, { stream: true }).split("\0")[0]);
}

/**
 * @param {Uint8Array} bytes
 * @param {boolean} isBig Otherwise it is Microsoft's, whose first three parts are little-endian.
 */
function spellUuid(bytes, isBig) {
  const spell = (/** @type {number} */ start, /** @type {number} */ end) =>
    readUnsigned(bytes.subarray(start, end), isBig || start >= 8)
      .toString(16)
      .padStart(2 * (end - start), "0");
  return [spell(0, 4), spell(4, 6), spell(6, 8), spell(8, 10), spell(10, 16)].join("-");
}

class Inspector {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.pane = Object.assign(element("div", "pane inspector"), { tabIndex: 0 });
  }

  /** @returns {Record<string, Reading[]>} A size of 0 takes as many bytes as it needs. */
  readings() {
    /** @type {(type: string, size: number, spell: (number: bigint) => string | Node) => Reading} */
    const number = (type, size, spell) => [type, size, (bytes, isBig) => spell(readUnsigned(bytes, isBig))];
    const integers = (/** @type {number[]} */ widths) =>
      widths.flatMap((bits) => [
        number(`u${bits}`, bits / 8, (it) => Display.integer(`${it}`)),
        number(`s${bits}`, bits / 8, (it) => Display.integer(`${BigInt.asIntN(bits, it)}`)),
      ]);
    return {
      integer: integers([8, 16, 32]),
      float: [number("f16", 2, (it) => spellFloat(it, 5, 10)), number("f32", 4, (it) => spellFloat(it, 8, 23))],
      offset: [16, 32, 64].map((bits) => number(`u${bits}`, bits / 8, (it) => this.link(it))),
      wide: [...integers([64]), number("f64", 8, (it) => spellFloat(it, 11, 52))],
      text: [
        ["UTF-8", 0, (bytes, isBig) => (isBig ? "" : spellText(bytes, "utf-8"))],
        ["UTF-16", 0, (bytes, isBig) => spellText(bytes, isBig ? "utf-16be" : "utf-16le")],
        ["Latin-1", 0, (bytes, isBig) => (isBig ? "" : spellText(bytes, "latin1"))],
        ["Shift JIS", 0, (bytes, isBig) => (isBig ? "" : spellText(bytes, "shift_jis"))],
      ],
      date: [
        number("unix_time", 4, (it) => spellDate(1000 * Number(it))),
        number("unix_time 64", 8, (it) => spellDate(1000 * Number(BigInt.asIntN(64, it)))),
        number("filetime", 8, (it) => spellDate(Number(it / 10_000n) + Date.UTC(1601, 0))),
        number("dos_time", 4, (it) => spellDosTime(Number(it))),
      ],
      other: [
        number("bits", 1, (it) => it.toString(2).padStart(8, "0")),
        ...integers([24, 40, 48, 56, 128]),
        number("f80", 10, (it) => spellFloat(it, 15, 64, true)),
        ["uleb128, vlq", 0, (bytes, isBig) => spellVarint(bytes, isBig, false)],
        ["sleb128", 0, (bytes, isBig) => (isBig ? "" : spellVarint(bytes, false, true))],
        ["guid, uuid", 16, spellUuid],
      ],
    };
  }

  /** @param {bigint} offset */
  link(offset) {
    const { panel } = this;
    const { id, size } = panel.bytes.region;
    if (offset >= size) return "past the end";
    const go = () => panel.jump(() => panel.pick({ region: id, start: Number(offset) }));
    return Object.assign(button(`→ 0x${hex(Number(offset))}`, "Go there", go), { className: "link" });
  }

  async show() {
    const { source, cursor, range, entry, run } = this.panel;
    const { region, start } = range && !entry && !run ? range : cursor;
    const bytes = await source.bytes({ region, start, end: start + INSPECTED_BYTES });
    const tables = Object.entries(this.readings()).map(([group, readings]) => {
      const rows = readings.map(([type, size, read]) => {
        const cells = [false, true].map((isBig) => {
          const content = bytes.length < (size || 1) ? NO_READING : read(bytes.subarray(0, size || undefined), isBig);
          return Object.assign(element("td", group, content), { title: typeof content === "string" ? content : "" });
        });
        return element("tr", "", element("th", "type", type), ...cells);
      });
      const heads = [group, "little-endian", "big-endian"].map((text) => element("th", "note", text));
      return element("table", "", element("tr", "", ...heads), ...rows);
    });
    const hadFocus = this.pane.querySelector(":focus") !== null;
    this.pane.replaceChildren(...tables);
    if (hadFocus) this.panel.bytes.list.box.focus();
  }
}
