// Values, numbered in tree order and held in flat arrays so that millions fit: all of a file's, or an excerpt.
/* exported Outline, Entry, spellName */

/**
 * @typedef {string | number} Step A field's name or an item's number. The second field called `a` goes by `a#2`.
 * @typedef {Place & { usage: number, tint: number, entry: Entry | null, other: Entry | null }} Run
 */

/**
 * What a field adds to its parent's path.
 * @param {string} name
 */
function spellName(name) {
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}

class Outline {
  static decoder = new TextDecoder();

  /** @param {PackedOutline} packed */
  static async unpack(packed) {
    const parts = [packed.values, packed.texts, ...packed.regions.map(({ runs }) => runs)];
    const [values, texts, ...runs] = await Promise.all(parts.map(inflate));
    return new Outline(packed, new Numbers(values), texts, runs);
  }

  /**
   * @param {PackedOutline} packed
   * @param {Numbers} numbers
   * @param {Uint8Array} texts
   * @param {Uint8Array[]} runs
   */
  constructor(packed, numbers, texts, runs) {
    const count = (this.count = packed.count);
    this.rootPath = packed.path;
    /** @type {Form[]} */
    this.forms = packed.forms.map(([name, type, shown, isItem, traits]) => {
      return { name, type, shown, isItem, ...packed.traits[traits] };
    });
    this.texts = texts;
    /** @type {Region[]} */
    this.regions = packed.regions.map(({ id, name, size, share }) => ({ id, name, size, share }));
    this.runs = new Map(packed.regions.map(({ id, runCount }, at) => [id, new Runs(runCount, new Numbers(runs[at]))]));
    this.references = new Map(packed.references);
    this.faults = new Map(packed.faults.sort((a, b) => a[0] - b[0]));
    this.pictures = new Map(packed.pictures);

    this.formIds = new Uint32Array(count);
    this.parents = new Int32Array(count);
    this.indexes = new Float64Array(count);
    /** The first value that is not inside each one. */
    this.afters = new Uint32Array(count).fill(count);
    this.regionIds = new Int32Array(count);
    this.starts = new Float64Array(count);
    this.sizes = new Float64Array(count);
    this.textStarts = new Uint32Array(count + 1);
    /** How many items or bytes each value has. */
    this.lengths = new Float64Array(count);
    /** @type {Map<number, Place>} Where the pointers that lead to values are stored. */
    this.slots = new Map();
    /** @type {Map<number, number[]>} The children of the values that have been asked about. */
    this.families = new Map();
    this.read(numbers);

    this.holdsError = new Set();
    for (const fault of this.faults.keys()) {
      for (let at = this.parents[fault]; at >= 0 && !this.holdsError.has(at); at = this.parents[at]) {
        this.holdsError.add(at);
      }
    }
  }

  /** @param {Numbers} numbers */
  read(numbers) {
    for (let value = 0, start = 0; value < this.count; value++) {
      let [parent, next] = [value - 1, 0];
      for (let closed = numbers.next(); closed > 0; closed--) {
        this.afters[parent] = value;
        next = this.indexes[parent] + Number(this.forms[this.formIds[parent]].isItem);
        parent = this.parents[parent];
      }
      this.parents[value] = parent;
      const form = this.forms[(this.formIds[value] = numbers.next())];
      this.indexes[value] = next + (form.isItem ? numbers.next() : 0);
      if (form.hasLength) this.lengths[value] = numbers.next();
      this.textStarts[value + 1] = this.textStarts[value] + numbers.next();
      this.regionIds[value] = this.regions[numbers.next() - 1]?.id ?? -1;
      if (this.regionIds[value] >= 0) {
        this.starts[value] = start += numbers.signed();
        this.sizes[value] = numbers.next();
      }
      const region = this.regions[numbers.next() - 1];
      if (region) {
        const slot = numbers.next();
        this.slots.set(value, { region: region.id, start: slot, end: slot + numbers.next() });
      }
    }
  }

  /** @param {number} id */
  entry(id) {
    return new Entry(this, id);
  }

  /** @param {number} parent */
  family(parent) {
    let ids = this.families.get(parent);
    if (!ids) {
      this.families.set(parent, (ids = []));
      for (let child = parent + 1; child < this.afters[parent]; child = this.afters[child]) ids.push(child);
    }
    return ids;
  }

  /**
   * The runs that have some of these bytes.
   * @param {Place} place
   * @returns {Run[]}
   */
  runsOver({ region, start, end }) {
    const runs = this.runs.get(region);
    const found = [];
    for (let run = runs?.from(start) ?? 0; runs && runs.starts[run] < end; run++) {
      const [entry, other] = [runs.values[run], runs.others.get(run) ?? -1].map((id) =>
        id < 0 ? null : this.entry(id),
      );
      found.push({
        region,
        start: runs.starts[run],
        end: runs.ends[run],
        usage: runs.usages[run],
        tint: run,
        entry,
        other,
      });
    }
    return found;
  }
}

/** One value of an outline. */
class Entry {
  /**
   * @param {Outline} outline
   * @param {number} id
   */
  constructor(outline, id) {
    this.outline = outline;
    this.id = id;
  }

  get form() {
    return this.outline.forms[this.outline.formIds[this.id]];
  }

  /** @returns {Entry | null} */
  get parent() {
    return this.id > 0 ? this.outline.entry(this.outline.parents[this.id]) : null;
  }

  get index() {
    return this.outline.indexes[this.id];
  }

  /** How many items or bytes it has. */
  get length() {
    return this.outline.lengths[this.id];
  }

  get isBytes() {
    return this.form.kind === "raw" || this.form.kind === "content";
  }

  /** Whether it has items. */
  get isList() {
    return this.form.hasLength && !this.isBytes;
  }

  get hasChildren() {
    return this.outline.afters[this.id] > this.id + 1;
  }

  get name() {
    return this.form.name ?? (this.id > 0 ? `[${this.index}]` : "_root");
  }

  /** @returns {Step} */
  get step() {
    const { outline, form } = this;
    if (form.isItem) return this.index;
    const namesakes = outline
      .family(outline.parents[this.id])
      .filter((id) => id <= this.id && outline.forms[outline.formIds[id]].name === form.name);
    return namesakes.length > 1 ? `${this.name}#${namesakes.length}` : this.name;
  }

  /** The values from the root's child down to this one. */
  get lineage() {
    const entries = [];
    for (let id = this.id; id > 0; id = this.outline.parents[id]) entries.push(this.outline.entry(id));
    return entries.reverse();
  }

  /** The steps from the root, which mean the same in every outline of a file. */
  get route() {
    return this.lineage.map((entry) => entry.step);
  }

  get path() {
    const steps = this.lineage.map(({ form, name }) => (form.name === null ? name : spellName(name)));
    return (this.outline.rootPath + steps.join("")).replace(/^\./, "").replace(/^\[/, "_[") || "_root";
  }

  /** Its text, and the note that goes beside it. */
  get caption() {
    const { texts, textStarts } = this.outline;
    const whole = Outline.decoder.decode(texts.subarray(textStarts[this.id], textStarts[this.id + 1]));
    const [text, note = ""] = whole.split("\t");
    return { text, note };
  }

  /** Its text in the chosen base. */
  get text() {
    return this.form.kind === "integer" ? Display.integer(this.caption.text) : this.caption.text;
  }

  /** @returns {Place | null} */
  get place() {
    const [region, start] = [this.outline.regionIds[this.id], this.outline.starts[this.id]];
    return region < 0 ? null : { region, start, end: start + this.outline.sizes[this.id] };
  }

  /** The bytes of the pointer that leads to it. */
  get slot() {
    return this.outline.slots.get(this.id) ?? null;
  }

  /**
   * For a reference, the value that it leads back to.
   * @returns {Entry | null}
   */
  get referent() {
    const id = this.outline.references.get(this.id);
    return id === undefined ? null : this.outline.entry(id);
  }

  /** Whether it could not be read because the data ends first. */
  get isCutOff() {
    return this.outline.faults.get(this.id) === true;
  }

  /** Those of its children that the outline has. */
  *children() {
    const { afters } = this.outline;
    for (let id = this.id + 1; id < afters[this.id]; id = afters[id]) yield this.outline.entry(id);
  }

  /** @param {Step} step */
  child(step) {
    const { outline } = this;
    if (typeof step === "number") {
      const ids = outline.family(this.id);
      const id = ids[firstWhere(ids.length, (at) => outline.indexes[ids[at]] >= step)];
      return outline.indexes[id] === step && outline.entry(id).form.isItem ? outline.entry(id) : null;
    }
    const [, name, number] = /^(.*?)(?:#(\d+))?$/s.exec(step) ?? [];
    let namesakes = 0;
    for (const child of this.children()) {
      if (child.form.name === step || (child.form.name === name && ++namesakes === Number(number))) return child;
    }
    return null;
  }

  /**
   * What some steps lead to, if the outline has it.
   * @param {Step[]} steps
   */
  follow(steps) {
    return steps.reduce((entry, step) => entry?.child(step) ?? null, /** @type {Entry | null} */ (this));
  }
}
