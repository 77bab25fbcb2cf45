// One file: the selection, and the views that show and change it.
/* exported Panel */

/**
 * @typedef {{ region: number, start: number }} Cursor
 * @typedef {object} Spot A selection in terms that outlast a source.
 * @property {Step[] | null} route That of the selected value.
 * @property {number} within How far the cursor is into that value, or -1 if it is on its pointer.
 * @property {Cursor} cursor
 * @property {Place | null} range Bytes that the user has selected as such.
 */

/** In a lower or narrower window, the dock starts closed. */
const ROOMY = "(min-width: 900px) and (min-height: 500px)";

/** So many of a value's first bytes are looked at for an overlap. */
const OVERLAP_REACH = 256;

class Panel {
  /**
   * @param {HTMLElement} box A copy of the template.
   * @param {FileSource} source
   * @param {boolean} isAlone
   */
  constructor(box, source, isAlone) {
    this.box = box;
    this.source = source;
    /** @type {Entry | null} */
    this.entry = null;
    /** @type {Place | null} The selected bytes. */
    this.range = null;
    /** @type {Cursor} */
    this.cursor = { region: source.file.id, start: 0 };
    /** Where a range that is being extended starts. */
    this.anchor = 0;
    /** @type {Run | null} The gap, padding or overlap that is selected. */
    this.run = null;
    /** In a diff, the path of the other file's selection, if this file lacks it. */
    this.absent = "";
    /** @type {Entry[]} The values that have an edit which is not saved. */
    this.edited = [];
    /** @type {Spot} */
    this.spot = { route: [], within: 0, cursor: this.cursor, range: null };

    /** @type {(() => unknown)[]} Called after each new selection. */
    this.listeners = [];
    /** Makes a move that the browser's Back undoes. */
    this.jump = async (/** @type {() => unknown} */ move) => void (await move());
    this.onEdit = /** @type {(entry: Entry) => unknown} */ (() => {});
    this.onEnter = /** @type {(entry: Entry) => unknown} */ (() => {});

    /** @type {(selector: string) => HTMLElement} */
    const find = (selector) => part(box, selector, HTMLElement);
    this.tree = new TreeView(find(".tree"), this);
    this.bytes = new BytesView(find(".hex"), this);
    this.strip = new Strip(find(".strip"), this);
    this.details = new Details(find(".about-selection"), this);
    this.picture = new PictureView(this);
    this.dock = new Dock(find(".dock"));
    this.dock.add("Inspector", new Inspector(this));
    this.dock.add("Table", new TableView(this));
    this.dock.add("Plot", new PlotView(this));
    this.dock.add("Picture", this.picture);
    this.dock.chosen = isAlone && matchMedia(ROOMY).matches ? "Inspector" : "";
    for (const pane of ["hex", "lower", "dock"]) makeSplitter(find(`.splitter[data-pane="${pane}"]`), find(`.${pane}`));

    this.chooser = part(box, "select.regions", HTMLSelectElement);
    this.chooser.addEventListener("change", () => {
      const region = Number(this.chooser.value);
      act(() => this.jump(() => this.pick({ region, start: 0 })));
    });
    for (const noun of /** @type {const} */ (["gap", "overlap", "error"])) {
      find(`.next-${noun}`).addEventListener("click", (event) => act(() => this.next(noun, event.shiftKey ? -1 : 1)));
    }
  }

  /**
   * @param {string} name
   * @param {string} about
   */
  entitle(name, about) {
    part(this.box, "h2", HTMLElement).textContent = name;
    part(this.box, ".about", HTMLElement).textContent = about;
  }

  /**
   * Shows a source, with what was open and selected in the last one.
   * @param {FileSource} source
   */
  async adopt(source) {
    const isFirst = source === this.source;
    this.source = source;
    await this.tree.adopt(isFirst);
    await this.restore(this.spot, isFirst);
  }

  /**
   * Selects what is left of a spot. The spot is kept as it is, since the rest may come back.
   * @param {Spot} spot
   * @param {boolean} isRevealed
   */
  async restore(spot, isRevealed) {
    const { route, within, range } = spot;
    const region = this.source.region(spot.cursor.region);
    const cursor = { region: region.id, start: clamp(spot.cursor.start, 0, Math.max(0, region.size - 1)) };
    if (route) {
      const { entry } = await this.source.follow(route);
      const { place, slot } = entry;
      const inside = place && {
        ...place,
        start: place.start + clamp(within, 0, Math.max(0, place.end - place.start - 1)),
      };
      await this.takeEntry(entry, (within < 0 ? slot : null) ?? inside ?? cursor);
    } else if (range && range.region === region.id && range.end <= region.size) this.takeRange(range, cursor);
    else await this.takeByte(cursor);
    this.spot = spot;
    await this.show(isRevealed);
  }

  /**
   * @param {Entry} entry
   * @param {Cursor | null} cursor
   */
  async takeEntry(entry, cursor) {
    // An entry may come from an excerpt that has little around it.
    if (!this.source.isWhole)
      entry = await this.source.follow(entry.route).then((it) => (it.isExact ? it.entry : entry));
    const { place, slot, route } = entry;
    const { region, start } = cursor ?? slot ?? place ?? this.cursor;
    this.cursor = { region, start: Math.min(start, Math.max(0, this.source.region(region).size - 1)) };
    // An overlap is looked for at the cursor, or else in all of a value that has no parts.
    const end = cursor || slot || entry.hasChildren ? start + 1 : Math.min(place?.end ?? start, start + OVERLAP_REACH);
    const run = (await this.source.runs({ region, start, end })).find(({ other }) => other) ?? null;
    Object.assign(this, { entry, range: place, run, absent: "", anchor: start });

    const isOnSlot = slot?.region === region && slot.start <= start && start < slot.end;
    this.spot = { route, within: isOnSlot ? -1 : start - (place?.start ?? start), cursor: this.cursor, range: null };
  }

  /** @param {Cursor} cursor */
  async takeByte(cursor) {
    const [run = null] = await this.source.runs({ ...cursor, end: cursor.start + 1 });
    if (run?.entry && run.usage >= Usage.read) return this.takeEntry(run.entry, cursor);
    const range = run && { region: run.region, start: run.start, end: run.end };
    Object.assign(this, { entry: null, range, run, cursor, absent: "", anchor: cursor.start });
    this.spot = { route: null, within: 0, cursor, range: null };
  }

  /**
   * @param {Place} range
   * @param {Cursor} cursor At one of its ends.
   */
  takeRange(range, cursor) {
    const anchor = cursor.start === range.start ? range.end - 1 : range.start;
    Object.assign(this, { entry: null, range, run: null, cursor, absent: "", anchor });
    this.spot = { route: null, within: 0, cursor, range };
  }

  /**
   * Selects a value, and shows its bytes: for a pointer, those of the pointer itself.
   * @param {Entry} entry
   * @param {Cursor | null} cursor Where to put the cursor instead.
   * @param {object | null} origin The dock's view that asks for it.
   */
  async select(entry, cursor = null, origin = null) {
    await this.takeEntry(entry, cursor);
    await this.announce(origin);
  }

  /**
   * Selects what a byte belongs to.
   * @param {Cursor} cursor
   */
  async pick(cursor) {
    await this.takeByte(cursor);
    await this.announce();
  }

  /** @param {Place} range */
  async selectRange(range) {
    this.takeRange(range, { region: range.region, start: range.start });
    await this.announce();
  }

  /**
   * Selects the bytes from the anchor to an offset.
   * @param {number} offset
   */
  async extendTo(offset) {
    const { region } = this.cursor;
    const range = { region, start: Math.min(this.anchor, offset), end: Math.max(this.anchor, offset) + 1 };
    this.takeRange(range, { region, start: offset });
    await this.announce();
  }

  /** @param {string} path */
  async showAbsent(path) {
    Object.assign(this, { entry: null, range: null, run: null, absent: path });
    await this.show(false);
  }

  /** @param {Entry} entry */
  async follow(entry) {
    const { referent } = entry;
    if (entry.form.kind === "content" && this.source instanceof LiveSource) return this.onEnter(entry);
    await this.select(entry);
    await this.jump(async () => {
      if (referent) return this.select(referent);
      await this.tree.branches.open(entry.route);
      await this.select(entry, entry.place);
    });
  }

  /**
   * @param {"gap" | "overlap" | "error"} noun
   * @param {number} direction 1 or -1.
   */
  async next(noun, direction) {
    const { source } = this;
    const from = this.entry?.id === 0 && direction > 0 ? { ...this.cursor, start: this.cursor.start - 1 } : this.cursor;
    const found = await (noun === "error"
      ? source.nextFault(this.entry, direction)
      : source.nextRun(Usage[noun], from, direction));
    if (!found) return say(`There is no ${noun}`);
    await this.jump(() => (found instanceof Entry ? this.select(found) : this.pick(found)));
  }

  /** @param {object | null} origin */
  async announce(origin = null) {
    say("");
    await this.show(true, origin);
    for (const listener of this.listeners) await listener();
  }

  /**
   * Brings all views up to date.
   * @param {boolean} isRevealed Whether they scroll to the selection.
   * @param {object | null} origin
   */
  async show(isRevealed, origin = null) {
    this.bytes.show(isRevealed);
    this.showBars();
    this.dock.offer("Picture", Boolean(this.picture.subject()));
    await Promise.all([this.tree.show(this.entry, isRevealed), this.details.show(), this.dock.show(origin)]);
  }

  showBars() {
    const { source, cursor, range, chooser, box } = this;
    const { summary, regions } = source;
    const options = [...regions.values()].map(({ id, name }) => [name, `${id}`]);
    if (`${options}` !== `${[...chooser.options].map(({ textContent, value }) => [textContent, value])}`) {
      chooser.replaceChildren(...options.map(([name, id]) => new Option(name, id)));
    }
    Object.assign(chooser, { value: `${cursor.region}`, hidden: regions.size < 2 });
    const share = cursor.region === source.file.id ? summary?.share : source.region(cursor.region).share;
    part(box, ".share", HTMLElement).textContent = share ? `${share} covered` : "";

    const { errors, warnings } = summary?.counts ?? { errors: 0, warnings: 0 };
    const tally = (/** @type {number} */ count, /** @type {string} */ noun) => (count > 0 ? counted(count, noun) : "");
    const labels = {
      gap: tally(summary?.gaps ?? 0, "gap"),
      overlap: tally(summary?.overlaps ?? 0, "overlap"),
      error: [tally(errors, "error"), tally(warnings, "warning")].filter(Boolean).join(", "),
    };
    for (const [noun, label] of Object.entries(labels)) {
      Object.assign(part(box, `.next-${noun}`, HTMLElement), { textContent: label, hidden: !label });
    }

    const size = range ? range.end - range.start : 0;
    const selected =
      range && size > 0
        ? ` · 0x${hex(range.start)} to 0x${hex(range.end - 1)}, ${counted(size, "byte")} (0x${hex(size)})`
        : "";
    const where = source.spell(cursor).replace(/^\w+/, `$& (${cursor.start})`);
    part(box, ".status", HTMLElement).textContent = `Offset ${where}${selected}`;
  }
}
