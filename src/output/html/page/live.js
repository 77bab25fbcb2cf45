// The sources of a live page, which ask the program that serves it. `cli/commands/open` answers.
/* exported ask, change, Refusal, spellProblems, LiveSource, ExcerptSource */

/**
 * @typedef {{ message: string, help: string | null, file: string | null, line: number | null }} Problem
 * @typedef {object} State
 * @property {number} serial
 * @property {number} revision The number of the last good decoding.
 * @property {string} name
 * @property {string} about
 * @property {string} stamp It changes with the file on the disk.
 * @property {Problem[]} problems Why the files as they are now cannot be decoded.
 * @property {{ name: string, text: string }[]} sources The schema's texts.
 * @property {string} schemaFile
 * @property {string | null} schemaText That file's, if the page may write to it.
 * @property {Problem[] | null} obstacle Why no field can be added.
 * @property {string[]} assignments The pending edits.
 * @property {string[]} editedPaths What they are made to.
 * @property {string} change The edits as a diff.
 * @property {string[]} warnings
 * @property {boolean} canUndo
 * @typedef {{ outline: PackedOutline, isComplete: boolean, counts: Counts | null }} Excerpt
 * @typedef {{ count: number, examples: [number, number][] }} Findings
 * @typedef {{ counts: Counts, faults: string[], share: string, gaps: Findings, overlaps: Findings }} Audit
 * @typedef {SavedSource | LiveSource} FileSource
 */

const BYTES_PAGE = 1 << 16;
const RUNS_PAGE = 1 << 12;
const ITEMS_PAGE = 32;
/** The most bytes that one request gives. */
const LONGEST_ANSWER = 16 << 20;
const ANSWERS_KEPT = 256;
/** An item's fields and theirs come with it, for its preview and its row of a table. */
const LEVELS = 3;

/** @param {Problem[]} problems */
function spellProblems(problems) {
  return problems.map(({ message, help }) => (help ? `${message}; ${help}` : message)).join("\n");
}

/** Why the program has not done what it was asked. */
class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(spellProblems(problems));
    this.problems = problems;
  }
}

/**
 * @param {string} verb
 * @param {object} parameters
 */
async function ask(verb, parameters) {
  const response = await fetch(verb, { method: "POST", body: JSON.stringify(parameters) }).catch(() => null);
  if (!response || response.status === 403)
    throw new Error("`decode open` has stopped, so this page is no longer live");
  if (response.status === 409) throw new Stale();
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/**
 * Asks for a change to the files or to the pending edits.
 * @param {string} verb
 * @param {object} parameters
 * @returns {Promise<{ said: string, state: State }>}
 */
async function change(verb, parameters) {
  return (await ask(verb, parameters)).json();
}

/**
 * The numbers of the pages that some bytes lie in.
 * @param {Place} place
 * @param {number} size
 */
function pagesOver({ start, end }, size) {
  const first = Math.floor(start / size);
  return Array.from({ length: Math.max(0, Math.ceil(end / size) - first) }, (_, at) => first + at);
}

/** One revision of a file that has few enough values to be fetched at once. Its bytes are fetched when needed. */
class LiveSource extends Source {
  /** @param {number} revision */
  static async open(revision) {
    /** @type {Excerpt | null} */
    const whole = await (await ask("whole", { revision })).json();
    if (whole) return new LiveSource(await Outline.unpack(whole.outline), whole.counts, revision);
    /** @type {Excerpt} */
    const top = await (await ask("inside", { revision, route: [], start: 0, end: 1, depth: 1 })).json();
    return new ExcerptSource(await Outline.unpack(top.outline), revision);
  }

  /**
   * @param {Outline} outline
   * @param {Counts | null} counts
   * @param {number} revision
   */
  constructor(outline, counts, revision) {
    super(outline, counts);
    this.revision = revision;
    /** @type {Map<string, Promise<any>>} The latest answers, the least recently used first. */
    this.answers = new Map();
  }

  /**
   * @param {string} verb
   * @param {object} parameters
   */
  ask(verb, parameters = {}) {
    return ask(verb, { ...parameters, revision: this.revision });
  }

  /**
   * Like `ask`, but keeps what `read` makes of the answer.
   * @template T
   * @param {string} verb
   * @param {object} parameters
   * @param {(response: Response) => Promise<T>} read
   * @returns {Promise<T>}
   */
  recall(verb, parameters, read) {
    const key = verb + JSON.stringify(parameters);
    const answer = this.answers.get(key) ?? this.ask(verb, parameters).then(read);
    this.answers.delete(key);
    this.answers.set(key, answer);
    if (this.answers.size > ANSWERS_KEPT) this.answers.delete(this.answers.keys().next().value ?? "");
    return answer;
  }

  /** @param {Place} place */
  async bytes({ region, start, end }) {
    const place = { region, start, end: clamp(end, start, this.region(region).size) };
    const bytes = new Uint8Array(Math.max(0, place.end - start));
    const read = async (/** @type {Response} */ response) => new Uint8Array(await response.arrayBuffer());
    if (bytes.length > BYTES_PAGE) {
      for (let at = start; at < place.end; at += LONGEST_ANSWER) {
        bytes.set(await read(await this.ask("bytes", { ...place, start: at })), at - start);
      }
      return bytes;
    }
    for (const from of pagesOver(place, BYTES_PAGE).map((page) => page * BYTES_PAGE)) {
      const page = await this.recall("bytes", { region, start: from, end: from + BYTES_PAGE }, read);
      bytes.set(page.subarray(Math.max(0, start - from), place.end - from), Math.max(0, from - start));
    }
    return bytes;
  }

  /**
   * @param {Entry} entry
   * @returns {Promise<string | null>}
   */
  picture(entry) {
    const read = async (/** @type {Response} */ response) => {
      const [reader, png] = [new FileReader(), new Blob([await response.blob()], { type: "image/png" })];
      await new Promise((done) => Object.assign(reader, { onload: done }).readAsDataURL(png));
      return `${reader.result}`;
    };
    return this.recall("picture", { route: entry.route }, read).catch(() => null);
  }

  /** @param {Entry} entry */
  async json(entry) {
    return (await (await this.ask("json", { route: entry.route })).text()).trimEnd();
  }
}

/** One revision of a larger file, whose values are fetched as they come into view. */
class ExcerptSource extends LiveSource {
  /**
   * @param {Outline} outline
   * @param {number} revision
   */
  constructor(outline, revision) {
    super(outline, null, revision);
    this.isWhole = false;
    /** @type {Promise<Audit> | null} */
    this.audited = null;
    this.faultIndex = -1;
  }

  /** @param {Response} response */
  async unpack(response) {
    /** @type {Excerpt} */
    const excerpt = await response.json();
    const outline = await Outline.unpack(excerpt.outline);
    for (const region of outline.regions) this.regions.set(region.id, { ...region, share: "" });
    return { outline, isComplete: excerpt.isComplete };
  }

  /**
   * The same value in an excerpt that has its fields, or the items around one.
   * @param {Entry} parent
   * @param {number} item
   */
  async filled(parent, item = 0) {
    const [route, start] = [parent.route, item - (item % ITEMS_PAGE)];
    const wanted = { route, start, end: start + ITEMS_PAGE, depth: LEVELS };
    const { outline } = await this.recall("inside", wanted, (response) => this.unpack(response));
    return outline.entry(0).follow(route) ?? parent;
  }

  /** @param {Entry} parent */
  async countChildren(parent) {
    return parent.isList ? parent.length : super.countChildren(await this.filled(parent));
  }

  /**
   * @param {Entry} parent
   * @param {number} position
   */
  async childAt(parent, position) {
    if (parent.isList) return (await this.filled(parent, position)).child(position);
    return super.childAt(await this.filled(parent), position);
  }

  /**
   * @param {Entry} parent
   * @param {Step} step
   */
  async child(parent, step) {
    if (!parent.isList) return super.child(await this.filled(parent), step);
    const isNamed = typeof step === "string";
    if (isNamed ? parent.form.kind !== "map" : step >= parent.length) return null;
    for (let item = isNamed ? 0 : step; item < parent.length; item += ITEMS_PAGE) {
      const entry = (await this.filled(parent, item)).child(step);
      if (entry || !isNamed) return entry && { entry, position: entry.index };
    }
    return null;
  }

  /**
   * @param {number} region
   * @param {number} page
   */
  runsPage(region, page) {
    const place = { region, start: page * RUNS_PAGE, end: (page + 1) * RUNS_PAGE };
    return this.recall("runs", place, async (response) => ({ place, ...(await this.unpack(response)) }));
  }

  /** @param {Place} wanted */
  async runs(wanted) {
    const pages = await Promise.all(pagesOver(wanted, RUNS_PAGE).map((page) => this.runsPage(wanted.region, page)));
    return pages.flatMap(({ place, outline, isComplete }) => {
      const part = { ...place, start: Math.max(place.start, wanted.start), end: Math.min(place.end, wanted.end) };
      const isDoubtful = (/** @type {Run} */ run) => run.usage === Usage.gap && !isComplete && this.summary?.gaps !== 0;
      return outline.runsOver(part).map((run) => (isDoubtful(run) ? { ...run, usage: Usage.unknown } : run));
    });
  }

  /** Has the program read the whole file, for its summary. */
  audit() {
    return (this.audited ??= this.ask("audit").then(async (response) => {
      /** @type {Audit} */
      const audit = await response.json();
      this.summary = {
        counts: audit.counts,
        gaps: audit.gaps.count,
        overlaps: audit.overlaps.count,
        share: audit.share,
      };
      return audit;
    }));
  }

  /**
   * It goes to one example of each kind of gap or overlap.
   * @param {number} usage
   * @param {{ region: number, start: number }} from
   * @param {number} direction
   */
  async nextRun(usage, from, direction) {
    const { gaps, overlaps } = await this.audit();
    const starts = (usage === Usage.gap ? gaps : overlaps).examples.map(([start]) => start);
    if (direction < 0) starts.reverse();
    const start = starts.find((it) => Math.sign(it - from.start) === direction) ?? starts[0];
    return start === undefined ? null : { region: this.file.id, start };
  }

  /**
   * @param {Entry | null} _
   * @param {number} direction
   */
  async nextFault(_, direction) {
    const { faults } = await this.audit();
    if (faults.length === 0) return null;
    this.faultIndex = (Math.max(this.faultIndex + direction, -1) + faults.length) % faults.length;
    return (await this.follow(parsePath(faults[this.faultIndex]) ?? [])).entry;
  }

  /** @param {number} region */
  async cut(region) {
    const { outline } = await this.runsPage(region, Math.floor(Math.max(0, this.region(region).size - 1) / RUNS_PAGE));
    return new Source(outline, null).cut(region);
  }

  async *outlines() {
    for (let route = /** @type {Step[]} */ ([]), isLast = false; !isLast;) {
      const { outline, isComplete } = await this.unpack(await this.ask("after", { route }));
      const first = (outline.entry(0).follow(route)?.id ?? outline.count) + 1;
      [route, isLast] = [outline.entry(outline.count - 1).route, isComplete];
      yield { outline, first, isLast };
      if (first >= outline.count) return;
    }
  }

  /**
   * @param {Entry} list
   * @param {Step[]} steps
   * @param {number} end
   * @param {number} stride
   * @returns {Promise<string[]>}
   */
  async column(list, steps, end, stride) {
    return (await this.ask("column", { route: list.route, steps, start: 0, end, stride })).json();
  }
}
