// A list that holds only the rows in view, and asks for their content as they come into it.
/* exported List, ChoiceList */

/** The height of a row in `style.css`. */
const ROW_HEIGHT = 22;
/** Browsers cap an element's height, so a longer list scrolls by more than a pixel a pixel. */
const TALLEST = 15_000_000;
const LIST_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

class List {
  static made = 0;

  /**
   * @param {HTMLElement} box
   * @param {(indexes: number[], old: HTMLElement[]) => Promise<HTMLElement[]> | HTMLElement[]} makeRows
   * @param {(index: number, target: HTMLElement, event: MouseEvent) => unknown} [onClick]
   */
  constructor(box, makeRows, onClick) {
    this.box = box;
    this.makeRows = makeRows;
    this.count = 0;
    /** The first row that was asked for. It outlasts a moment in which the list is too short for it. */
    this.wanted = 0;
    /** The row that stays in view when the box changes its size, or -1. */
    this.followed = -1;
    this.drawnFirst = 0;
    this.scrolledTo = 0;
    this.isDirty = false;
    /** @type {Promise<void> | null} */
    this.drawing = null;
    this.rows = Object.assign(element("div", "rows"), { id: `list${List.made++}` });
    this.spacer = element("div", "spacer");
    box.append(this.rows, this.spacer);
    new ResizeObserver(() => (this.followed < 0 ? this.scroll(this.wanted) : this.reveal(this.followed))).observe(box);
    box.addEventListener("scroll", () => {
      if (box.scrollTop === this.scrolledTo) return;
      [this.scrolledTo, this.followed] = [box.scrollTop, -1];
      this.wanted = Math.round((box.scrollTop / Math.max(1, this.scrollRange())) * this.lastFirst());
      this.draw();
    });
    box.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    // Rows are replaced while the button is down, so a click is taken from where it starts.
    this.rows.addEventListener("mousedown", (event) => {
      const { target } = event;
      if (!onClick || event.button !== 0 || !(target instanceof HTMLElement)) return;
      const index = this.drawnFirst + [...this.rows.children].findIndex((child) => child.contains(target));
      event.preventDefault();
      box.focus();
      if (index >= this.drawnFirst) act(() => onClick(index, target, event));
    });
  }

  get first() {
    return clamp(this.wanted, 0, this.lastFirst());
  }

  /** How many whole rows are in view. */
  page() {
    return Math.max(1, Math.floor(this.box.clientHeight / ROW_HEIGHT));
  }

  lastFirst() {
    return Math.max(0, this.count - this.page());
  }

  scrollRange() {
    return Math.min(TALLEST, this.lastFirst() * ROW_HEIGHT);
  }

  /**
   * In a list that is taller than its scroll bar can say, the wheel still goes by rows.
   * @param {WheelEvent} event
   */
  turnWheel(event) {
    if (this.scrollRange() < TALLEST || event.ctrlKey || !event.deltaY) return;
    event.preventDefault();
    this.followed = -1;
    this.scroll(this.first + (Math.round(event.deltaY / ROW_HEIGHT) || Math.sign(event.deltaY)));
  }

  /** @param {number} count */
  resize(count) {
    [this.count, this.followed] = [count, count === this.count ? this.followed : -1];
    this.scroll(this.wanted);
  }

  /** @param {number} first */
  scroll(first) {
    this.wanted = first;
    this.spacer.style.height = `${this.scrollRange() + this.box.clientHeight}px`;
    this.box.scrollTop = (this.first / Math.max(1, this.lastFirst())) * this.scrollRange();
    this.scrolledTo = this.box.scrollTop;
    this.draw();
  }

  /**
   * Brings a row into view: to the edge if it is next to it, and else near the top.
   * @param {number} index
   */
  reveal(index) {
    const last = this.first + this.page() - 1;
    this.followed = index;
    if (index >= this.first && index <= last) this.scroll(this.first);
    else if (index === this.first - 1) this.scroll(index);
    else if (index === last + 1) this.scroll(this.first + 1);
    else this.scroll(index - Math.floor(this.page() / 3));
  }

  /**
   * The row to which one of `LIST_KEYS` moves from `index`.
   * @param {string} key
   * @param {number} index
   */
  moved(key, index) {
    const steps = [-1, 1, -this.page(), this.page(), -Infinity, Infinity];
    return clamp(index + steps[LIST_KEYS.indexOf(key)], 0, this.count - 1);
  }

  /** Draws the rows in view. Calls that come while it waits for their content make one more round. */
  draw() {
    this.isDirty = true;
    return (this.drawing ??= track(this.drawWhileDirty()));
  }

  async drawWhileDirty() {
    await null;
    try {
      while (this.isDirty) {
        this.isDirty = false;
        await this.drawRows().catch((error) => (this.isDirty ? null : Promise.reject(error)));
      }
    } finally {
      this.drawing = null;
    }
  }

  async drawRows() {
    const { first, box } = this;
    const length = box.clientHeight > 0 ? Math.min(this.page() + 1, this.count - first) : 0;
    const old = /** @type {HTMLElement[]} */ ([...this.rows.children]);
    const indexes = Array.from({ length }, (_, row) => first + row);
    const rows = length > 0 ? await this.makeRows(indexes, old) : [];
    if (rows.length !== old.length || rows.some((row, at) => row !== old[at])) this.rows.replaceChildren(...rows);
    this.drawnFirst = first;
    const selected = rows.find((row) => row.ariaSelected === "true");
    if (selected) box.setAttribute("aria-activedescendant", (selected.id = `${this.rows.id}-selected`));
    else box.removeAttribute("aria-activedescendant");
  }
}

/** A list of options, of which one is selected by mouse or by keys. */
class ChoiceList extends List {
  /**
   * @param {HTMLElement} box
   * @param {(index: number) => HTMLElement | Promise<HTMLElement>} makeRow
   * @param {(index: number, target?: HTMLElement) => unknown} onChoose
   */
  constructor(box, makeRow, onChoose) {
    const option = async (/** @type {number} */ index) =>
      Object.assign(await makeRow(index), { role: "option", ariaSelected: `${index === this.selected}` });
    super(
      box,
      (indexes) => Promise.all(indexes.map(option)),
      (index, target) => this.choose(index, target),
    );
    this.selected = -1;
    this.onChoose = onChoose;
    onKeys(box, LIST_KEYS, (key) => this.count > 0 && this.choose(this.moved(key, this.selected)));
  }

  /** @param {number} index */
  mark(index) {
    this.selected = index;
    if (index >= 0) this.reveal(index);
    else this.draw();
  }

  /**
   * @param {number} index
   * @param {HTMLElement} [target]
   */
  choose(index, target) {
    this.mark(index);
    return this.onChoose(index, target);
  }

  /**
   * Chooses the next or the previous option, wrapping around.
   * @param {number} direction 1 or -1.
   */
  next(direction) {
    const from = this.selected < 0 && direction < 0 ? 0 : this.selected;
    return this.count > 0 && this.choose((from + direction + this.count) % this.count);
  }
}
