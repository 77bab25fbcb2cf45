// Where the views get a file's values and bytes. This source has all values at hand; those of `live.js` ask for them.
/* exported Source, SavedSource */

/**
 * @typedef {object} Summary
 * @property {Counts} counts
 * @property {number} gaps
 * @property {number} overlaps
 * @property {string} share How much of the file is covered.
 */

class Source {
  /**
   * @param {Outline} outline
   * @param {Counts | null} counts
   */
  constructor(outline, counts) {
    this.outline = outline;
    this.root = outline.entry(0);
    this.regions = new Map(outline.regions.map((region) => [region.id, region]));
    this.file = outline.regions[0];
    /** Whether the outline has all values and runs. */
    this.isWhole = true;
    const count = (/** @type {number} */ usage) =>
      [...outline.runs.values()].reduce(
        (sum, { usages }) => usages.reduce((n, it) => n + Number(it === usage), sum),
        0,
      );
    /** @type {Summary | null} */
    this.summary = counts && { counts, gaps: count(Usage.gap), overlaps: count(Usage.overlap), share: this.file.share };
  }

  /** @param {number} id */
  region(id) {
    return this.regions.get(id) ?? this.file;
  }

  /** @param {Place | { region: number, start: number }} place */
  spell({ region, start }) {
    return `0x${hex(start)}${region === this.file.id ? "" : ` in ${this.region(region).name}`}`;
  }

  /** @param {Entry} parent */
  async countChildren(parent) {
    return parent.outline.family(parent.id).length;
  }

  /**
   * @param {Entry} parent
   * @param {number} position
   * @returns {Promise<Entry | null>}
   */
  async childAt(parent, position) {
    const id = parent.outline.family(parent.id)[position];
    return id === undefined ? null : parent.outline.entry(id);
  }

  /**
   * A child, and its position among its siblings.
   * @param {Entry} parent
   * @param {Step} step
   * @returns {Promise<{ entry: Entry, position: number } | null>}
   */
  async child(parent, step) {
    const [entry, ids] = [parent.child(step), parent.outline.family(parent.id)];
    return entry && { entry, position: firstWhere(ids.length, (at) => ids[at] >= entry.id) };
  }

  /**
   * The value that the most of a route leads to, and whether that is all of it.
   * @param {Step[]} route
   */
  async follow(route) {
    let entry = this.root;
    for (const step of route) {
      const child = await this.child(entry, step);
      if (!child) return { entry, isExact: false };
      entry = child.entry;
    }
    return { entry, isExact: true };
  }

  /**
   * @param {Place} place
   * @returns {Promise<Run[]>}
   */
  async runs(place) {
    return this.outline.runsOver(place);
  }

  /**
   * Where the next gap or overlap starts, in this region or a later one.
   * @param {number} usage
   * @param {{ region: number, start: number }} from
   * @param {number} direction 1 or -1.
   */
  async nextRun(usage, from, direction) {
    const regions = [...this.outline.runs];
    const first = regions.findIndex(([id]) => id === from.region);
    for (let step = 0; step <= regions.length; step++) {
      const [region, { starts, usages }] = regions[(first + direction * step + regions.length) % regions.length];
      const offset = step === 0 ? from.start + (direction > 0 ? 1 : 0) : direction > 0 ? 0 : Infinity;
      const after = firstWhere(starts.length, (run) => starts[run] >= offset);
      const run = direction > 0 ? usages.indexOf(usage, after) : usages.subarray(0, after).lastIndexOf(usage);
      if (run >= 0) return { region, start: starts[run] };
    }
    return null;
  }

  /**
   * @param {Entry | null} from
   * @param {number} direction 1 or -1.
   * @returns {Promise<Entry | null>}
   */
  async nextFault(from, direction) {
    const ids = [...this.outline.faults.keys()];
    const current = from?.id ?? -1;
    const id =
      direction > 0 ? (ids.find((it) => it > current) ?? ids[0]) : (ids.findLast((it) => it < current) ?? ids.at(-1));
    return id === undefined ? null : this.outline.entry(id);
  }

  /**
   * The first value that the end of a region cuts off.
   * @param {number} region
   */
  async cut(region) {
    const faults = [...this.outline.faults.keys()].map((id) => this.outline.entry(id));
    return faults.find((entry) => entry.isCutOff && (entry.place ?? entry.slot)?.region === region) ?? null;
  }

  /**
   * All values, in outlines whose entries from `first` on are new.
   * @returns {AsyncGenerator<{ outline: Outline, first: number, isLast: boolean }>}
   */
  async *outlines() {
    yield { outline: this.outline, first: 0, isLast: true };
  }

  /**
   * The text of what `steps` lead to in every `stride`th item before `end`.
   * @param {Entry} list
   * @param {Step[]} steps
   * @param {number} end
   * @param {number} stride
   * @returns {Promise<string[]>}
   */
  async column(list, steps, end, stride) {
    const ids = list.outline.family(list.id).filter((_, index) => index < end && index % stride === 0);
    return ids.map((id) => list.outline.entry(id).follow(steps)?.caption.text ?? "");
  }
}

/** A saved page's file. */
class SavedSource extends Source {
  /** @param {PackedFile} file */
  static async unpack(file) {
    const [outline, blocks] = await Promise.all([Outline.unpack(file.outline), Promise.all(file.bytes.map(inflate))]);
    return new SavedSource(outline, file.counts, blocks);
  }

  /**
   * @param {Outline} outline
   * @param {Counts} counts
   * @param {Uint8Array<ArrayBuffer>[]} blocks
   */
  constructor(outline, counts, blocks) {
    super(outline, counts);
    this.blocks = blocks;
  }

  /** @param {Place} place */
  async bytes({ region, start, end }) {
    return this.blocks[region].subarray(start, end);
  }

  /**
   * A picture's address, unless the page had no room for it.
   * @param {Entry} entry
   */
  async picture(entry) {
    return this.outline.pictures.get(entry.id) ?? null;
  }

  /** @param {Entry} entry */
  async json(entry) {
    return toJson(entry, this.blocks);
  }
}
