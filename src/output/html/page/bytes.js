// The hex view.
/* exported BytesView, explainRun */

const TINTS = 4;
/** The width in pixels that a row of 16 bytes needs. A narrower view has 8. */
const WIDE_ROW = 600;

/**
 * What a run of bytes is, in words.
 * @param {Run} run
 */
function explainRun({ usage, entry, other }) {
  if (usage === Usage.unknown) return "No field near these bytes reads them";
  if (usage === Usage.gap || !entry) return "No field reads these bytes";
  if (usage === Usage.padding) return `Padding in ${entry.path}`;
  return `${entry.path}${other ? `, and also ${other.path}` : ""}\n${entry.form.doc}`.trim();
}

/**
 * @param {Place | null | undefined} place
 * @param {number} region
 * @param {number} offset
 */
function covers(place, region, offset) {
  return place?.region === region && place.start <= offset && offset < place.end;
}

/**
 * Changes only what differs, to spare the browser a layout.
 * @param {Element} cell
 * @param {string} className
 * @param {string} text
 */
function fill(cell, className, text) {
  const content = /** @type {Text} */ (cell.firstChild);
  if (cell.className !== className) cell.className = className;
  if (content.data !== text) content.data = text;
}

class BytesView {
  /**
   * @param {HTMLElement} pane
   * @param {Panel} panel
   */
  constructor(pane, panel) {
    const box = part(pane, ".bytes", HTMLElement);
    this.panel = panel;
    this.header = part(pane, ".columns", HTMLElement);
    this.width = 16;
    /** @type {Run[]} Those in view. */
    this.runs = [];
    /** @type {Map<number, Uint8Array>} For each region, 1 where a diff marks a byte. */
    this.differences = new Map();
    this.list = new List(box, (indexes, old) => this.rows(indexes, old));
    new ResizeObserver(() => {
      const width = pane.clientWidth < WIDE_ROW ? 8 : 16;
      if (width === this.width) return;
      this.width = width;
      this.show(true);
    }).observe(pane);
    onKeys(box, [...LIST_KEYS, "ArrowLeft", "ArrowRight"], (key, event) =>
      this.moveTo(this.moved(key), event.shiftKey),
    );
    box.addEventListener("pointerdown", (event) => this.drag(event));
    box.addEventListener("mouseover", ({ target }) => {
      if (!(target instanceof HTMLElement) || !target.dataset.offset) return;
      const run = this.runs.find((it) => covers(it, it.region, Number(target.dataset.offset)));
      target.title = run ? explainRun(run) : "";
    });
  }

  get region() {
    return this.panel.source.region(this.panel.cursor.region);
  }

  /** @param {boolean} isRevealed Whether to bring the cursor into view. */
  show(isRevealed) {
    // The row after the last byte says where a cut file ends.
    this.list.resize(Math.ceil(this.region.size / this.width) + 1);
    if (isRevealed) this.list.reveal(Math.floor(this.panel.cursor.start / this.width));
  }

  /** @param {Place} place */
  markDifferent({ region, start, end }) {
    const marks = this.differences.get(region) ?? new Uint8Array(this.panel.source.region(region).size);
    this.differences.set(region, marks.fill(1, start, end));
  }

  /** @param {string} key */
  moved(key) {
    const { start } = this.panel.cursor;
    if (key === "ArrowLeft" || key === "Home") return key === "Home" ? 0 : start - 1;
    if (key === "ArrowRight" || key === "End") return key === "End" ? Infinity : start + 1;
    return this.list.moved(key, Math.floor(start / this.width)) * this.width + (start % this.width);
  }

  /**
   * @param {number} offset
   * @param {boolean} isExtending
   */
  async moveTo(offset, isExtending) {
    const { id, size } = this.region;
    if (size === 0) return;
    const start = clamp(offset, 0, size - 1);
    await (isExtending ? this.panel.extendTo(start) : this.panel.pick({ region: id, start }));
  }

  /** @param {PointerEvent} down */
  drag(down) {
    const { box, rows } = this.list;
    const pressed = down.target instanceof HTMLElement ? down.target : null;
    if (down.button !== 0 || !pressed?.dataset.offset) return;
    let last = Number(pressed.dataset.offset);
    const [first, kind] = [last, pressed.matches(".byte") ? ".byte" : ".letter"];
    act(() => this.moveTo(first, down.shiftKey));
    if (down.pointerType === "touch") return;

    const drag = new AbortController();
    let { clientX: x, clientY: y } = down;
    // Past an edge it takes the row beyond, so that the view scrolls for as long as the pointer stays there.
    const extend = () => {
      const cells = [...(rows.firstElementChild?.querySelectorAll(kind) ?? [])];
      const column = cells.findLastIndex((cell) => cell.getBoundingClientRect().left <= x);
      const row = clamp(Math.floor((y - box.getBoundingClientRect().top) / ROW_HEIGHT), -1, this.list.page());
      const offset = (this.list.first + row) * this.width + Math.max(0, column);
      if (offset !== last) act(() => this.moveTo(offset, true));
      last = offset;
    };
    let timer = 0;
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (timer === 0 && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 4) return;
      ({ clientX: x, clientY: y } = event);
      timer ||= setInterval(extend, 60);
      extend();
    };
    box.setPointerCapture(down.pointerId);
    box.addEventListener("pointermove", move, drag);
    drag.signal.addEventListener("abort", () => clearInterval(timer));
    for (const end of ["pointerup", "pointercancel"]) box.addEventListener(end, () => drag.abort(), drag);
  }

  /**
   * @param {number} offset
   * @param {Run | undefined} run
   * @param {Entry | null} cut
   */
  classes(offset, run, cut) {
    const { cursor, range, entry, edited } = this.panel;
    const { region } = cursor;
    const reader = run && run.usage >= Usage.read ? run.entry : null;
    // What leads to an error, or only depends on one, is sound.
    const isFault = reader?.outline.faults.get(reader.id) === false;
    const classes = [
      run && reader && `tint${run.tint % TINTS}`,
      isFault && (!reader?.slot || !reader.place || covers(reader.place, region, offset)) && "error",
      run?.usage === Usage.gap && "gap",
      run?.usage === Usage.overlap && "overlap",
      (!run || run.usage === Usage.padding) && "padding",
      !reader && cut?.place?.region === region && offset >= cut.place.start && "cut",
      (this.differences.get(region)?.[offset] || edited.some(({ place }) => covers(place, region, offset))) &&
        "differs",
      covers(range, region, offset) && "selected",
      covers(entry?.slot, region, offset) && "slot",
      offset === cursor.start && "cursor",
    ];
    return classes.filter(Boolean).join(" ");
  }

  /**
   * A row has many cells, so those of the rows that stood there are used again.
   * @param {HTMLElement | undefined} old
   */
  blankRow(old) {
    const length = 1 + 2 * this.width;
    if (old?.children.length === length) return old;
    return element("div", "row", ...Array.from({ length }, () => element("span", "", " ")));
  }

  /**
   * @param {number[]} indexes
   * @param {HTMLElement[]} old
   */
  async rows(indexes, old) {
    const [{ source }, { id, size }, { width }] = [this.panel, this.region, this];
    const [start, end] = [indexes[0] * width, Math.min(size, (indexes[0] + indexes.length) * width)];
    const place = { region: id, start: Math.min(start, end), end };
    const [bytes, runs, cut] = await Promise.all([
      source.bytes(place),
      source.runs(place),
      end === size ? source.cut(id) : null,
    ]);
    if (width !== this.width) return old;
    this.runs = runs;
    const digits = Math.max(8, hex(size).length);
    const columns = Array.from({ length: width }, (_, column) => column);
    this.header.replaceChildren(
      element("span", "offset", (id === source.file.id ? "offset" : "in block").padEnd(digits)),
      ...columns.map((column) => element("span", "column", hex(column, 2))),
      element("span", "letters", columns.map((column) => hex(column)).join("")),
    );
    this.panel.strip.showView(place);

    let next = 0;
    const rows = indexes.map((index, at) => {
      if (index * width >= size) {
        return element("div", "row end", cut ? element("span", "error", `✂ the data ends in ${cut.path}`) : "");
      }
      const row = this.blankRow(old[at]);
      const cells = /** @type {HTMLElement[]} */ ([...row.children]);
      fill(cells[0], id === source.file.id ? "offset" : "offset in-block", hex(index * width, digits));
      for (const column of columns) {
        const offset = index * width + column;
        while (runs[next]?.end <= offset) next++;
        const [number, letter, byte] = [cells[1 + column], cells[1 + width + column], bytes.at(offset - start)];
        const run = runs[next]?.start <= offset ? runs[next] : undefined;
        const classes = byte === undefined ? "" : this.classes(offset, run, cut);
        const character = byte === undefined ? " " : byte >= 32 && byte < 127 ? String.fromCharCode(byte) : ".";
        fill(
          number,
          `byte ${byte === 0 ? "quiet " : ""}${classes}`,
          byte === undefined ? "  " : hex(byte, 2).toLowerCase(),
        );
        fill(letter, `letter ${character === "." && byte !== 46 ? "quiet " : ""}${classes}`, character);
        number.dataset.offset = letter.dataset.offset = byte === undefined ? "" : `${offset}`;
      }
      return row;
    });
    return rows;
  }
}
