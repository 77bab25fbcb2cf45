// The search box, and the list of what it finds.
/* exported SearchView */

/** @typedef {{ entry: Entry } | { place: Place, what: string }} Match */

/** How long typing must pause before a search starts, in milliseconds. */
const TYPING_PAUSE = 150;
/** Of values, and of places in the bytes. */
const MOST_MATCHES = 10_000;
/** In a large file, a search ends after so many excerpts of its values. */
const MOST_EXCERPTS = 20;
const SEARCHED_AT_ONCE = 4 << 20;

class SearchView {
  /** @param {() => Panel} activePanel */
  constructor(activePanel) {
    this.activePanel = activePanel;
    this.input = part(document, "#search", HTMLInputElement);
    this.found = part(document, "#found", HTMLOutputElement);
    this.box = part(document, "#results", HTMLElement);
    /** The search that is under way or done. One that is no longer this one stops. */
    this.current = this.blank("");
    /** The user has not closed the list. It is hidden all the same while nothing matches. */
    this.isOpen = false;
    this.list = new ChoiceList(
      this.box,
      (index) => this.row(this.current.matches[index]),
      (index) => this.go(index),
    );
    let timer = 0;
    this.input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => act(() => this.find(0)), TYPING_PAUSE);
    });
    onKeys(this.input, ["Enter", "ArrowDown", "ArrowUp"], (key, { shiftKey }) => {
      clearTimeout(timer);
      return this.find(shiftKey || key === "ArrowUp" ? -1 : 1);
    });
    for (const box of [this.input, this.box]) {
      box.addEventListener("keydown", (event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        clearTimeout(timer);
        [this.isOpen, this.box.hidden] = [false, true];
        activePanel().tree.list.box.focus();
      });
    }
  }

  /** @param {string} query */
  blank(query) {
    const panel = this.activePanel();
    const [matches, limits] = [/** @type {Match[]} */ ([]), /** @type {string[]} */ ([])];
    return { query, panel, source: panel.source, matches, limits, isDone: true, hasJumped: false };
  }

  focus() {
    this.input.focus();
    this.input.select();
  }

  /** Searches a source that has replaced the one that was searched, and leaves the selection alone. */
  refresh() {
    if (this.isOpen && this.current.query) return this.start(this.current.query, false);
    this.current = this.blank("");
    this.report();
  }

  /** @param {number} direction 1 or -1 to move on; 0 to stay. */
  async find(direction) {
    const [query, panel] = [this.input.value.trim(), this.activePanel()];
    const bytes = findOffset(panel.source, query, panel.cursor.region);
    this.isOpen = document.activeElement === this.input;
    if (bytes || !query) {
      this.current = this.blank("");
      this.report();
      if (!bytes) return;
      if (bytes.place.end > bytes.size) this.found.value = `The data ends at 0x${hex(bytes.size)}`;
      else await panel.jump(() => (bytes.isRange ? panel.selectRange(bytes.place) : panel.pick(bytes.place)));
    } else if (query !== this.current.query || panel !== this.current.panel) this.start(query, true);
    else if (direction !== 0) await this.list.next(direction);
  }

  /**
   * The search runs beside the user's actions, and lists its matches as they come.
   * @param {string} query
   * @param {boolean} isFollowed Whether to select the first match.
   */
  start(query, isFollowed) {
    const search = (this.current = { ...this.blank(query), isDone: false });
    this.list.selected = -1;
    this.list.scroll(0);
    const run = async () => {
      for await (const matches of this.matches(search)) {
        if (search !== this.current) return;
        if (isFollowed && matches.length > 0 && search.matches.length === 0)
          act(() => search === this.current && this.list.choose(0));
        search.matches.push(...matches);
        this.report();
      }
      search.isDone = true;
      if (search === this.current) this.report();
    };
    track(run());
  }

  /**
   * @param {SearchView["current"]} search
   * @returns {AsyncGenerator<Match[]>}
   */
  async *matches({ source, query, limits }) {
    const exact = /[.[]/.test(query) && !/^[.[]/.test(query) ? await findPath(source, query) : null;
    if (exact) return yield [{ entry: exact }];

    /** @type {Place[]} The bytes of the values that match, which are not listed again. */
    const listed = [];
    let [count, excerpts] = [0, 0];
    for await (const { outline, first, isLast } of source.outlines()) {
      const matches = [];
      for (const entry of findValues(outline, first, query)) {
        if (++count > MOST_MATCHES) break;
        matches.push({ entry });
        if (entry.place && !entry.hasChildren && !entry.isBytes) listed.push(entry.place);
      }
      yield matches;
      if (count > MOST_MATCHES) limits.push("more values match");
      else if (!isLast && ++excerpts === MOST_EXCERPTS)
        limits.push(`values searched up to ${outline.entry(outline.count - 1).path}`);
      if (limits.length > 0) break;
    }

    const patterns = bytePatterns(query);
    count = 0;
    for (const { id: region, size } of [...source.regions.values()]) {
      const known = listed.filter((place) => place.region === region).sort((a, b) => a.start - b.start);
      const isListed = (/** @type {Place} */ { start, end }) =>
        known[firstWhere(known.length, (at) => known[at].start > start) - 1]?.end >= end;
      for (let from = 0; from < size; from += SEARCHED_AT_ONCE) {
        // A match may reach into the next piece.
        const bytes = await source.bytes({ region, start: from, end: from + SEARCHED_AT_ONCE + 8 * query.length });
        const found = findBytes(bytes, SEARCHED_AT_ONCE, patterns, MOST_MATCHES + 1).slice(0, MOST_MATCHES + 1 - count);
        const matches = found.map(({ what, start, end }) => ({
          what,
          place: { region, start: from + start, end: from + end },
        }));
        yield matches.filter(({ place }) => !isListed(place));
        if ((count += found.length) > MOST_MATCHES) return void limits.push("more bytes match");
        if (size > SEARCHED_AT_ONCE) await new Promise((resume) => setTimeout(resume));
      }
    }
  }

  report() {
    const { query, matches, limits, isDone } = this.current;
    const total = matches.length.toLocaleString("en");
    const place =
      this.list.selected >= 0 ? `${(this.list.selected + 1).toLocaleString("en")} of ${total}` : `${total} found`;
    const words = [matches.length > 0 ? place : isDone && "No match", ...limits, !isDone && "searching…"];
    this.found.value = query ? words.filter(Boolean).join("; ") : "";
    this.box.hidden = matches.length === 0 || !this.isOpen;
    this.box.style.setProperty("--count", `${matches.length}`);
    this.list.resize(matches.length);
  }

  /** @param {number} index */
  async go(index) {
    const search = this.current;
    const [{ panel }, match] = [search, search.matches[index]];
    const move = () => ("entry" in match ? panel.select(match.entry) : panel.selectRange(match.place));
    this.report();
    // Back leads to where the search started, and not through all of its matches.
    await (search.hasJumped ? move() : panel.jump(move));
    search.hasJumped = true;
  }

  /** @param {Match | undefined} match */
  async row(match) {
    const { source } = this.current;
    if (!match) return element("div", "row");
    if ("entry" in match) {
      const { path, form, text } = match.entry;
      return element(
        "div",
        "row",
        element("span", "name", path),
        element("span", "type", form.type),
        element("span", form.kind, text),
      );
    }
    const { place, what } = match;
    const [[run], bytes] = await Promise.all([
      source.runs({ ...place, end: place.start + 1 }),
      source.bytes({ ...place, end: place.start + 32 }),
    ]);
    const letters = BYTES_AS_TEXT.decode(bytes).replace(/[^ -~]/g, ".");
    const cells = [
      element("span", "name", source.spell(place)),
      element("span", "type", what),
      element("span", "text", letters),
    ];
    return element("div", "row", ...cells, element("span", "note", run ? explainRun(run).split("\n")[0] : ""));
  }
}
